"""Iterative refinement: measure the gradient on the caller's own data, and correct with an approximate factor."""

import math
from dataclasses import dataclass, replace

import numpy as np

from numerics.compensated import Pair, SlicedMatrix, product, slices, total
from numerics.design import row_blocks
from numerics.factors import Factor
from numerics.inputs import EPS, Array, Data
from numerics.reduction import Moments, cached_blocks
from numerics.units import Units, column_sizes, exponents, scaled

MOST_ROUNDS = 40
SLICED_CELLS = 2**17
SLICED_ROWS = 2**13


@dataclass(frozen=True)
class Solution:
    """What a direct method found. `factor.F` has no columns when the method forms no inverse."""

    b: float
    w: Array
    factor: Factor
    moments: Moments
    residual_length: float
    backward_error: float
    method: str
    rounds: int
    rank_is_known: bool = True

    def residual_at(self, x: Array, y: float) -> float:
        """y − b − xᵀw, measured from the means so that no offset cancels."""
        moments = self.moments
        return float(y - moments.shift.y - moments.y_offset - (x - moments.shift.x - moments.offset) @ self.w)

    def in_original(self, units: Units) -> "Solution":
        """Undo a change of units, for the fields that a fit reports."""
        moments = self.moments
        moments = replace(
            moments,
            shift=replace(moments.shift, x=scaled(moments.shift.x, units.x), y=float(scaled(moments.shift.y, units.y))),
            offset=scaled(moments.offset, units.x),
            y_offset=float(scaled(moments.y_offset, units.y)),
            total_weight=float(scaled(moments.total_weight, 2 * units.root)),
            y_length=float(scaled(moments.y_length, units.y + units.root)),
        )
        return replace(
            self,
            b=float(scaled(self.b, units.y)),
            w=units.original_coef(self.w),
            factor=replace(self.factor, F=scaled(self.factor.F, -units.x[:, None] - units.root)),
            moments=moments,
            residual_length=float(scaled(self.residual_length, units.y + units.root)),
        )


def backward_error(moments: Moments, penalties: Array, b: float, w: Array, along_b: float, along_w: Array) -> float:
    """The relative change to the normal equations that makes (b, w) solve them exactly: the worst equation's.

    For coefficient j it is |aⱼᵀr − lam·wⱼ| / (‖xⱼ‖·(‖y‖ + Σ‖aₖ‖|wₖ|)), where y and the aₖ are centred, so that a large
    offset cannot hide an error, and each length includes √lam. For the intercept it is the mean residual over the
    size of the terms that make it up.
    """
    roots, weight = np.sqrt(penalties), moments.total_weight
    size = moments.y_length + np.hypot(moments.lengths, roots) @ np.abs(w)
    level = abs(moments.shift.y + moments.y_offset) + abs(b) + np.abs(moments.x_mean) @ np.abs(w)
    bounds = np.append(np.hypot(moments.raw_lengths, roots) * size, np.sqrt(weight) * size + weight * level)
    gradient = np.abs(np.append(along_w, along_b))
    return float(np.divide(gradient, bounds, out=np.zeros_like(bounds), where=gradient != 0).max())


def refine_once(data: Data, penalties: Array, gram: Array, moments: Moments, factor: Factor) -> Solution:
    """One correction in working precision, which makes the normal equations as accurate as QR if A is benign."""
    first = factor.solve(moments.cross)
    level = moments.y_offset - moments.offset @ first
    along_w, along_b, squares = -penalties * first, 0.0, 0.0
    for rows in cached_blocks(data):
        Z, r, root = moments.shift.apply(data, rows)
        r -= Z @ first + level * root
        along_w += r @ Z
        along_b += float(r @ root) * data.intercept
        squares += float(r @ r)
        del Z
    along_w -= moments.offset * along_b
    correction = factor.solve(along_w)
    w = first + correction
    change = w - first
    shifted_b = level + along_b / moments.total_weight - moments.offset @ correction
    # The intercept may be a small difference of large terms, so it is formed before w is rounded.
    b = math.fsum([moments.shift.y, shifted_b, *np.concatenate(product(-moments.shift.x, Pair(first, correction)))])
    # The gradient is affine, so its value at the corrected point needs no further pass.
    error = backward_error(moments, penalties, b, w, along_b, along_w - gram @ change - penalties * change)
    return Solution(b, w, factor, moments, float(np.sqrt(squares)), error, "normal", 1)


def refine_fully(data: Data, penalties: Array, moments: Moments, factor: Factor, method: str) -> Solution:
    """Correct until the rounded answer stops changing, carrying θ, the residual and the gradient in double-double.

    Each round shrinks ‖A(θ − θ*)‖ by about ε·condition for a factor from QR. Because the residual is never rounded
    to a float, this reaches the limit of Björck's refinement without storing Q.
    """
    units = scaled(1.0, exponents(column_sizes(data.X)))
    first = factor.solve(moments.cross)
    theta = Pair(np.append(first, moments.intercept_for(first)), np.zeros(data.n + 1))
    lengths = np.append(np.hypot(moments.raw_lengths, np.sqrt(penalties)), np.sqrt(moments.total_weight))
    rounds, previous = 0, np.inf
    while rounds < MOST_ROUNDS:
        along_b, along_w, squares = _exact_gradient(data, penalties, moments, units, theta)
        whitened = along_w @ factor.F
        size = np.hypot(np.linalg.norm(whitened), along_b / lengths[-1])
        change = factor.F @ whitened
        change = np.append(change, along_b / moments.total_weight - moments.x_mean @ change)
        if not size < previous:
            break
        theta, rounds, previous = total([*theta, change]), rounds + 1, size
        shares = lengths * np.abs(theta.high)
        if (lengths * np.abs(change) <= EPS / 4 * np.maximum(shares, 2**-30 * shares.max())).all():
            break
    # What is left of a zero is noise from the last digits of the double-double residual.
    shares = lengths * np.abs(theta.high)
    rounded = np.where((shares < 16 * EPS**2 * shares.max()) & (np.append(penalties, 0) == 0), 0.0, theta.high)
    along_b, along_w, last = _exact_gradient(data, penalties, moments, units, Pair(rounded, np.zeros_like(rounded)))
    b, w = float(rounded[-1]), rounded[:-1]
    error = backward_error(moments, penalties, b, w, along_b, along_w)
    return Solution(b, w, factor, moments, float(np.sqrt(min(squares, last))), error, method, rounds)


def _exact_gradient(
    data: Data, penalties: Array, moments: Moments, units: Array, theta: Pair
) -> tuple[float, Array, float]:
    """Σ s r, Aᵀ(√s r) − Λw and Σ s r² at θ = (w, b), each rounded only at the end."""
    w, b = Pair(theta.high[:-1], theta.low[:-1]), Pair(theta.high[-1], theta.low[-1])
    along_w, along_b, squares = -product(penalties, w), Pair(0.0, 0.0), 0.0
    size = SLICED_ROWS
    if isinstance(data.X, np.ndarray):
        size = max(min(SLICED_CELLS // data.n, SLICED_ROWS), 64)
    for rows in row_blocks(data.m, size):
        block = SlicedMatrix(data.X[rows], units)
        r = total([data.y[rows], *-b, *block.times(-w)])
        weighted = r if data.weights is None else product(data.weights[rows], r)
        along_w = total([*along_w, *block.correlate(weighted)])
        if data.intercept:
            along_b = total([*along_b, *slices(weighted).sum(axis=1)])
        squares += float(weighted.high @ r.high)
    centred = total([*along_w, *product(-moments.shift.x, along_b), *product(-moments.offset, along_b)])
    # A constant column's gradient is exactly zero, and a tiny penalty would magnify any trace of rounding in it.
    return float(along_b.high), np.where(moments.lengths > 0, centred.high, 0), squares
