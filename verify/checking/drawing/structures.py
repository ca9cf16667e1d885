"""Rational matrices with a structure, each made from a raw matrix of the same shape."""

from collections.abc import Callable

from flint import fmpq, fmpq_mat

from verify.checking.drawing.recipes import Stream, Style
from verify.checking.evaluator import Value
from verify.checking.evaluator.algebra import diag, hstack, pinv, submatrix
from verify.checking.evaluator.arithmetic import HALF, ZERO, column, dot, entries, entrywise, identity, total

Structure = Callable[[Value, Stream], Value]


def eye(rows: int, cols: int) -> Value:
    return fmpq_mat(rows, cols, [int(row == col) for row in range(rows) for col in range(cols)])


def _columns(matrix: Value, count: int) -> Value:
    return submatrix(matrix, range(matrix.nrows()), range(count))


def gram(raw: Value, stream: Stream, *, strictly: bool) -> Value:
    """GGᵀ, often of low rank; shifted to be definite, that makes it ill-conditioned."""
    side = raw.nrows()
    factor = _columns(raw, stream.choice((1, 1 + stream.below(side), side, side)))
    shift = stream.choice((fmpq(1), fmpq(1), fmpq(1, 10), fmpq(1, 100))) if strictly else ZERO
    return factor * factor.transpose() + identity(side) * shift


def _orthogonal(side: int, stream: Stream) -> Value:
    """A product of reflections, with either determinant."""
    result = identity(side)
    for _ in range(2 + stream.below(2)):
        normal = stream.matrix(Style.SMALL, side, 1)
        if length := dot(normal, normal):
            result = result - normal * (normal.transpose() * result) * (2 / length)
    return result


def orthonormal(raw: Value, stream: Stream) -> Value:
    return submatrix(_orthogonal(max(raw.nrows(), raw.ncols()), stream), range(raw.nrows()), range(raw.ncols()))


def unit_columns(raw: Value, stream: Stream) -> Value:
    return hstack(*(_columns(_orthogonal(raw.nrows(), stream), 1) for _ in range(raw.ncols())))


def unit_rows(raw: Value, stream: Stream) -> Value:
    return unit_columns(raw.transpose(), stream).transpose()


def centred_unit_columns(raw: Value, stream: Stream) -> Value:
    """(½, ½, -½, -½, 0, …), reflected in ways that keep its sum. Fewer rows have no such rational column."""
    side, columns = raw.nrows(), []
    for _ in range(raw.ncols() if side >= 4 else 0):
        result = column([HALF, HALF, -HALF, -HALF, *[ZERO] * (side - 4)])
        normal = stream.matrix(Style.SMALL, side, 1)
        normal -= column([total(entries(normal)) / side] * side)
        columns.append(result - normal * (2 * dot(normal, result) / (dot(normal, normal) or 1)))
    return hstack(*columns) if columns else raw


def low_rank(raw: Value, stream: Stream) -> Value:
    side = min(raw.nrows(), raw.ncols())
    rank = side - 1 if stream.one_in(2) else stream.below(side)
    return _columns(raw, rank) * stream.matrix(Style.PARALLEL, rank, raw.ncols()) if rank else raw * 0


def signs(raw: Value, stream: Stream) -> Value:
    return entrywise(lambda item: fmpq(stream.choice((1, -1))), raw)


def bits(raw: Value, stream: Stream) -> Value:
    return entrywise(lambda item: fmpq(stream.below(2)), raw)


def projector(raw: Value, stream: Stream) -> Value:
    basis = _columns(raw, 1 + stream.below(raw.ncols()))
    return basis * pinv(basis)


def _similar(core: Value, raw: Value) -> Value:
    basis = raw if raw.det() else identity(raw.nrows())
    return basis * core * basis.inv()


def idempotent(raw: Value, stream: Stream) -> Value:
    return _similar(diag([fmpq(stream.below(2)) for _ in range(raw.nrows())]), raw)


def involution(raw: Value, stream: Stream) -> Value:
    return idempotent(raw, stream) * 2 - identity(raw.nrows())


def nilpotent(raw: Value, stream: Stream) -> Value:
    side, gap = raw.nrows(), 1 + stream.below(raw.nrows())
    return fmpq_mat(side, side, [raw[i, j] * int(j - i >= gap) for i in range(side) for j in range(side)])


# What is tried on an equation that is not affine.
ANY_SHAPE: tuple[Structure, ...] = (orthonormal, unit_columns, unit_rows, centred_unit_columns, low_rank, signs, bits)
SQUARE: tuple[Structure, ...] = (projector, idempotent, involution, nilpotent)
