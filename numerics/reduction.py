"""One pass over the rows that leaves a problem of n × n: the Gram matrix AᵀA, or the triangle R of A = QR."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from numerics.design import Design, Shift, row_blocks
from numerics.inputs import EPS, Array, Data, dense
from numerics.units import SAFE_EXPONENT, column_lengths

CACHED_CELLS = 2**16


@dataclass(frozen=True)
class Moments:
    """What is known of the centred columns A and the centred y after that pass."""

    shift: Shift
    offset: Array
    y_offset: float
    total_weight: float
    rows: int
    lengths: Array
    y_length: float
    cross: Array  # Aᵀy

    @staticmethod
    def of(design: Design) -> "Moments":
        means = design.shift, design.offset, design.y_offset
        lengths = np.sqrt(design.squared_lengths), float(np.linalg.norm(design.y))
        return Moments(*means, design.total_weight, design.m, *lengths, design.correlate(design.y))

    @property
    def x_mean(self) -> Array:
        return np.asarray(self.shift.x + self.offset)

    @property
    def raw_lengths(self) -> Array:
        """Of the weighted columns before centring."""
        return np.asarray(np.hypot(self.lengths, np.sqrt(self.total_weight) * self.x_mean))

    @property
    def noise(self) -> Array:
        """How far rounding may have moved each column: in the factorisation, and when its values were stored."""
        growth = 4 * (min(len(self.lengths), self.rows) + np.sqrt(self.rows))
        return np.asarray(EPS * (growth * self.lengths + 2 * self.raw_lengths))

    def intercept_for(self, w: Array) -> float:
        return float((self.shift.y - self.shift.x @ w) + (self.y_offset - self.offset @ w))


def counted_rows(data: Data) -> int:
    return data.m if data.weights is None else int(np.count_nonzero(data.weights))


def cached_blocks(data: Data, least: int = 16) -> list[slice]:
    """Blocks of rows that stay in the cache between two products, and take a small share of X's memory."""
    if not isinstance(data.X, np.ndarray):
        return [slice(None)]
    size = max(CACHED_CELLS // data.n, 2048 if data.X.flags.f_contiguous else least, least)
    return list(row_blocks(data.m, max(min(size, data.m // 16), 64)))


def gram_matrix(data: Data) -> tuple[Array, Moments]:
    """AᵀA, with no copy of X. Entries of X that are not finite, or too large, show in its diagonal."""
    shift, weight = Shift.near_mean(data), data.total_weight
    gram, sums, y_sums = np.zeros((data.n, data.n)), np.zeros((2, data.n)), np.zeros(2)
    for rows in cached_blocks(data, least=max(1024, 4 * data.n)):
        Z, y, root = shift.apply(data, rows)
        gram += dense(Z.T @ Z)
        pair = np.array([root, y])
        sums += pair @ Z
        y_sums += pair @ y
        del Z
    offset, y_offset = sums[0] / weight * data.intercept, float(y_sums[0] / weight * data.intercept)
    gram -= np.outer(weight * offset, offset)
    lengths = np.sqrt(np.maximum(gram.diagonal(), 0))
    y_length = float(np.sqrt(np.maximum(y_sums[1] - y_sums[0] * y_offset, 0)))
    cross = sums[1] - y_sums[0] * offset
    return gram, Moments(shift, offset, y_offset, weight, counted_rows(data), lengths, y_length, cross)


def in_range(data: Data, moments: Moments) -> bool:
    """Whether the Gram matrix met no NaN, overflow or underflow. A length of zero must come from a constant."""
    lengths = np.append(moments.lengths, [moments.y_length, np.sqrt(moments.total_weight)])
    low, high = 2.0**-SAFE_EXPONENT, 2.0**SAFE_EXPONENT
    if not ((lengths == 0) | ((low < lengths) & (lengths < high))).all():
        return False
    if moments.y_length == 0 and data.weigh(data.y - moments.shift.y).any():
        return False
    flat = np.flatnonzero(moments.lengths == 0)
    blocks = cached_blocks(data) if len(flat) else []
    return not any(abs(moments.shift.apply(data, rows)[0][:, flat]).sum() for rows in blocks)


def triangle(data: Data, shift: Shift) -> Array:
    """R of √s·[1, X − shift, y − shift], by Householder reflections on a block of rows at a time."""
    order = data.n + 1 + data.intercept
    R = np.zeros((order if data.m > order else 0, order), order="F")
    for rows in row_blocks(data.m, max(CACHED_CELLS // order, 512) if data.m > order else data.m):
        Z, y, root = shift.apply(data, rows)
        block = np.empty((len(y), order), order="F")
        block[:, 0], block[:, int(data.intercept) : -1], block[:, -1] = root, dense(Z), y
        if data.m <= order:
            return upper_triangle(block)
        R = lapack.dtpqrt(0, min(order, 16 if order < 300 else 32), R, block, overwrite_a=True, overwrite_b=True)[0]
    return R


def upper_triangle(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def centre_triangle(R: Array, shift: Shift, intercept: bool, total_weight: float, rows: int) -> tuple[Array, Moments]:
    """The triangle of the centred [A, y]: the reflection of the column of ones has left the means in the first row."""
    offsets = np.zeros(R.shape[1])
    if intercept:
        offsets, R = R[0, 1:] / R[0, 0], R[1:, 1:]
    lengths, cross = column_lengths(R), R[:, -1] @ R[:, :-1]
    return R, Moments(shift, offsets[:-1], float(offsets[-1]), total_weight, rows, lengths[:-1], lengths[-1], cross)
