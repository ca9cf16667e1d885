"""Arithmetic on terms whose sizes are still being found: each operation first makes its operands fit."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from derivations.terms import Shape, Size, Term, apply, as_term, build, filled, identity, inner
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE

ZERO, ONE_TERM = as_term(0), as_term(1)


def shown(scope: Scope, term: Term) -> str:
    """A shape in words, with a question mark for a size that has no name."""
    shape = scope.sizes.fresh(term).shape
    return "a scalar" if shape.is_scalar else f"{_side(shape.rows)}×{_side(shape.cols)}"


@lru_cache(maxsize=1 << 10)
def _side(size: Size) -> str:
    return "?" if "dim" in str(size) else f"({size})" if size.is_Add else str(size)


def fitted(scope: Scope, verb: str, left: Term, right: Term, *pairs: tuple[Size, Size]) -> tuple[Term, Term]:
    if not all(scope.sizes.unify(*pair) for pair in pairs):
        raise MisfitError(f"cannot {verb} {shown(scope, left)} and {shown(scope, right)}", (left, right), plain=True)
    return scope.sizes.fresh(left), scope.sizes.fresh(right)


def alike(scope: Scope, verb: str, left: Term, right: Term) -> tuple[Term, Term]:
    """Two operands of one shape. A plain 0 takes the shape of the other."""
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if left == ZERO or right == ZERO:
        zeros = filled("zeros", (right if left == ZERO else left).shape)
        return (zeros, right) if left == ZERO else (left, zeros)
    return fitted(scope, verb, left, right, (left.shape.rows, right.shape.rows), (left.shape.cols, right.shape.cols))


def paired(scope: Scope, op: str, left: Term, right: Term) -> Term:
    """An operation entry by entry, in which a scalar meets every entry."""
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if not (left.is_scalar or right.is_scalar):
        left, right = alike(scope, "pair the entries of", left, right)
    return apply(op, left, right)


def plus(scope: Scope, left: Term, right: Term) -> Term:
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if left.is_scalar != right.is_scalar and ZERO not in (left, right):
        number, array = (left, right) if left.is_scalar else (right, left)
        if not _is_constant(array) and (spread := _spread(scope, number, array)) is not None:
            left, right = (spread, right) if left.is_scalar else (left, spread)
    elif left.shape.is_vector != right.shape.is_vector and not (left.is_scalar or right.is_scalar):
        left, right = (
            (_repeated(scope, left, right), right) if left.shape.is_vector else (left, _repeated(scope, right, left))
        )
    try:
        left, right = alike(scope, "add", left, right)
    except MisfitError as error:
        error.plain = not _broadcasts(scope, left, right)
        raise
    return left + right


def _broadcasts(scope: Scope, *operands: Term) -> bool:
    """Whether a plain vector has one entry for each row or column of a matrix, so that NumPy could add them."""
    vector, matrix = sorted(map(scope.sizes.fresh, operands), key=lambda term: not term.shape.is_vector)
    named = all(part.op in ("symbol", "neg", "transpose") for part in vector.walk())
    fits = vector.shape.rows * vector.shape.cols in (matrix.shape.rows, matrix.shape.cols)
    return named and fits and vector.shape.is_vector and not matrix.shape.is_vector


def _repeated(scope: Scope, vector: Term, matrix: Term) -> Term:
    """The b of XW + b and the μ of X − μ meet each row or each column, if nothing else fits."""
    name = vector.args[0] if vector.op == "neg" else vector
    while name.op == "mul" and _is_row(name.args[0]):  # a bias that has gone through further layers
        name = name.args[0]
    name = name.args[0] if name.op == "transpose" else name
    keys = scope.sources.get(name.name, ()) if name.op == "symbol" else ()
    if not any(key.ident.letter in ("b", r"\mu") or "bar" in key.ident.accents for key in keys):
        return vector
    if matrix.op == "mul" and any(factor.is_scalar for factor in matrix.args):
        return vector  # some vector was taken for a scalar
    ways = ("row", "column") if _is_row(vector) else ("column", "row")
    options = [Option(way, f"{name.name} is added to each {way}", 0.8, Trust.TO_FIT) for way in ways]
    way = scope.choices.choose(("repeated", name.name), [Option(""), *options])
    column = transposed(vector) if _is_row(vector) else vector
    if way == "row":
        return filled("ones", scope.sizes.shape(matrix.shape.rows, ONE)) * column.T
    return column * filled("ones", scope.sizes.shape(matrix.shape.cols, ONE)).T if way else vector


def _is_constant(term: Term) -> bool:
    """A multiple of an identity whose size is unknown may itself be a scalar."""
    return any(part.op == "identity" for part in term.walk()) and all(
        part.is_scalar for part in term.walk() if part.op in ("symbol", "call")
    )


def _spread(scope: Scope, number: Term, array: Term) -> Term | None:
    """A scalar added to every entry. That is usual for a number, and otherwise only if nothing else fits."""
    if array.shape.is_vector:
        note = "a scalar is added to each entry of a vector"
        options = [Option(""), Option("ones", note, 1.5, Trust.TO_FIT)]
        how = "ones" if not number.free else scope.choices.choose("spread over vectors", options)
    else:
        tacit = Trust.TO_FIT if "tacit identity" in scope.context.conventions else Trust.NEVER
        options = [
            Option(""),
            Option("identity", "a scalar added to a matrix stands for a multiple of the identity", 2, tacit),
            Option("ones", "a scalar is added to each entry of a matrix", 2, Trust.TO_FIT),
        ]
        how = scope.choices.choose("spread over matrices", options if number.free else options[:0:-1])
    if how == "identity":
        return number * identity_like(squared(scope, array, "add a multiple of the identity to").shape)
    return number * filled("ones", array.shape) if how else None


def identity_like(shape: Shape) -> Term:
    return filled("identity", shape) if not shape.is_scalar else identity(1)


def squared(scope: Scope, term: Term, verb: str) -> Term:
    """The operand of an operation that needs a square matrix."""
    if not scope.sizes.unify(term.shape.rows, term.shape.cols):
        raise MisfitError(f"cannot {verb} {shown(scope, term)}, which is not square", (term,), plain=True)
    return scope.sizes.fresh(term)


def inverse(scope: Scope, term: Term) -> Term:
    term = scope.sizes.fresh(term)
    return 1 / term if term.is_scalar else squared(scope, term, "invert").inv()


def transposed(term: Term) -> Term:
    return term if term.is_scalar else term.args[0] if term.op == "transpose" else term.T


def times(scope: Scope, left: Term, right: Term) -> Term:
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if not (left.is_scalar or right.is_scalar):
        left, right = fitted(scope, "multiply", left, right, (left.shape.cols, right.shape.rows))
    return left * right


def chained(scope: Scope, factors: Sequence[Term], *, sloppy: bool = False) -> Term:
    """Factors side by side. In A xᵀy the inner product is taken first. With `sloppy`, w x may be an inner product."""
    result = scope.sizes.fresh(factors[0])
    for at, factor in enumerate(map(scope.sizes.fresh, factors[1:]), 1):
        if _is_row(factor) and result.shape.cols is not ONE and at + 1 < len(factors):
            end = next((k for k in range(at + 1, len(factors)) if _is_column(factors[k])), None)
            if end is not None:
                return chained(scope, [result, chained(scope, factors[at : end + 1]), *factors[end + 1 :]])
        dotted = Option(True, "two vectors side by side are an inner product", 2, Trust.NEVER)
        if (
            sloppy
            and _is_column(result)
            and _is_column(factor)
            and scope.choices.choose("sloppy", [Option(False), dotted])
        ):
            result = dot(scope, result, factor)
            continue
        result = times(scope, result, factor)
    return result


def _is_row(term: Term) -> bool:
    return term.shape.rows is ONE and not term.is_scalar


def _is_column(term: Term) -> bool:
    return term.shape.is_column and not term.is_scalar


def dot(scope: Scope, left: Term, right: Term) -> Term:
    """The inner product, of vectors that may lie either way."""
    left, right = (transposed(term) if _is_row(term) else term for term in (left, right))
    return inner(*alike(scope, "take the inner product of", left, right))


def entry(scope: Scope, whole: Term, *positions: Term, zeroth: bool = False) -> Term:
    """An entry of a vector or of a matrix."""
    whole = scope.sizes.fresh(whole)
    if whole.is_scalar or whole.shape.is_vector != (len(positions) == 1):
        raise MisfitError(f"{shown(scope, whole)} cannot take {len(positions)} indices", (whole,))
    if len(positions) == 1:
        positions = (positions[0], as_term(1)) if whole.shape.is_column else (as_term(1), positions[0])
    for size, position in zip((whole.shape.rows, whole.shape.cols), positions, strict=True):
        if size is not ONE:
            scope.sizes.reach(size, position, zeroth=zeroth)
    origin = scope.sizes.origin(whole.shape.rows), scope.sizes.origin(whole.shape.cols)
    return scope.sizes.fresh(Term("entry", (whole, *positions), origin))


def line(scope: Scope, whole: Term, position: Term, *, column: bool) -> Term:
    """A column or a row of a matrix, as it lies."""
    whole = scope.sizes.fresh(whole)
    if whole.shape.is_vector:
        raise MisfitError(f"{shown(scope, whole)} has no rows and columns to pick from", (whole,))
    size = whole.shape.cols if column else whole.shape.rows
    scope.sizes.reach(size, position)
    return scope.sizes.fresh(Term("column" if column else "row", (whole, position), scope.sizes.origin(size)))


def built(scope: Scope, row: Term | None, col: Term | None, value: Term) -> Term:
    fresh = scope.sizes.fresh
    return build(row and fresh(row), col and fresh(col), fresh(value))


def across(scope: Scope, letter: str, size: Size) -> Term:
    """An index over an axis."""
    index = scope.sizes.open_index(scope.index_name(letter), scope.occurrence("across"))
    scope.sizes.reach(size, index)
    return index


def over_entries(scope: Scope, op: str, vector: Term, each: Callable[[Term], Term] = lambda value: value) -> Term:
    """The sum, the largest or the smallest of a function of the entries."""
    if not vector.shape.is_vector:
        raise UnsupportedError("this may run along the rows of a matrix, its columns or both")
    index = across(scope, "i", vector.shape.rows * vector.shape.cols)
    value = each(entry(scope, vector, index))
    return apply(op, scope.sizes.fresh(index), value)


def stacked(scope: Scope, op: str, blocks: Sequence[Term]) -> Term:
    """Blocks side by side or one above another."""
    for block in blocks[1:]:
        first, other = (term.shape.cols if op == "vstack" else term.shape.rows for term in (blocks[0], block))
        if not scope.sizes.unify(first, other):
            raise MisfitError(f"blocks {shown(scope, blocks[0])} and {shown(scope, block)} clash", (blocks[0], block))
    return apply(op, *map(scope.sizes.fresh, blocks)) if len(blocks) > 1 else blocks[0]
