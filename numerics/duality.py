"""The problem ½‖y − Aw‖² + lam‖w‖₁ + (ridge/2)‖w‖², and the duality gap that certifies an answer to it."""

import numpy as np
from scipy import linalg

from numerics.design import Design
from numerics.inputs import EPS, Array, Input, as_floats, require_finite, require_not_negative


def soft_threshold(z: Input, lam: Input) -> Input:
    """sign(z)·max(|z| − lam, 0), which minimises ½(x − z)² + lam·|x|. A number gives a number."""
    values, threshold = as_floats("z", z), as_floats("lam", lam)
    require_finite("z", values)
    require_finite("lam", threshold)
    require_not_negative("lam", threshold)
    return shrink(values, threshold)


def shrink(z: Array, threshold: Array | float) -> Array:
    return z - np.clip(z, -threshold, threshold)


class LassoProblem:
    """The ridge term counts as n more rows, √ridge·I with targets 0, so an elastic net is a lasso too."""

    def __init__(self, design: Design, ridge: float = 0.0) -> None:
        self.design, self.ridge = design, ridge
        self.cross = design.correlate(design.y)
        self.lam_max = float(np.abs(self.cross).max())
        self.lengths = np.sqrt(design.squared_lengths + ridge)
        self.y_length = float(np.linalg.norm(design.y))

    def measure(self, w: Array, r: Array | None = None) -> tuple[Array, Array]:
        """The correlations Aᵀr and ‖r‖², ridge rows included, for a vector or for each row of a table."""
        r = self.design.y - self.design.times(w) if r is None else r
        correlations, squares = self.design.correlate(r), np.einsum("...i,...i", r, r)
        if self.ridge:
            return correlations - self.ridge * w, squares + self.ridge * np.einsum("...i,...i", w, w)
        return correlations, squares

    def noise(self, w: Array) -> float:
        """How far rounding may move the correlation of a column of unit length with the residual at w."""
        return 4 * EPS * (self.y_length + float(self.lengths @ np.abs(w)))

    def gap(self, w: Array, lam: float, correlations: Array, squares: Array | float) -> float:
        """(P − D)/P at the dual point u = t·r, with t ≤ 1 as large as ‖Aᵀu‖∞ ≤ lam allows.

        P − D = ½‖r − u‖² + Σ(lam·|wⱼ| − wⱼ·aⱼᵀu), in which no term is negative. With no penalty only the exact
        residual is a dual point, so the largest scaled entry of the gradient stands in for the gap.
        """
        if lam == 0:
            bounds = self.lengths * (self.y_length or 1)
            return float(np.divide(np.abs(correlations), bounds, out=np.zeros(len(w)), where=bounds > 0).max())
        t = lam / max(lam, float(np.abs(correlations).max()))
        penalty = lam * float(np.abs(w).sum())
        gap = (1 - t) ** 2 * squares / 2 + max(penalty - t * float(correlations @ w), 0)
        return float(gap / (squares / 2 + penalty)) if gap else 0.0

    def sharp_gap(self, w: Array, lam: float) -> float:
        """The gap at a better dual point, for a lam so small that the rounding of w alone makes r infeasible.

        The point is the exact residual for w's support and signs. Its correlations may exceed lam by their own
        rounding, ε‖aⱼ‖‖u‖; what that could hide is added to the gap.
        """
        support = np.flatnonzero(w)
        columns, r = self.design.columns(support), self.design.y - self.design.times(w)
        if self.ridge:
            columns = np.vstack([columns, np.sqrt(self.ridge) * np.eye(len(support))])
            r = np.concatenate([r, -np.sqrt(self.ridge) * w[support]])
        Q, R = np.linalg.qr(columns)
        if len(R) < len(support) or not R.diagonal().all():
            return np.inf
        u = r - Q @ (r @ Q)
        u += Q @ (linalg.solve_triangular(R, lam * np.sign(w[support]), trans="T") - u @ Q)
        correlations = self.design.correlate(u[: self.design.m])
        correlations[support] = u @ columns
        rounding = 8 * EPS * self.lengths * np.linalg.norm(u)
        t = lam / max(lam, float((np.abs(correlations) - rounding).max()))
        penalty, miss = lam * np.abs(w).sum(), r - t * u
        gap = miss @ miss / 2 + max(penalty - t * (correlations @ w), 0) + rounding @ np.abs(w)
        return float(gap / (r @ r / 2 + penalty))
