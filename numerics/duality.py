"""The problem ½‖y − Aw‖² + lam‖w‖₁ + (ridge/2)‖w‖², and the duality gap that certifies an answer to it."""

import numpy as np

from numerics.design import Design
from numerics.inputs import EPS, Array, Input, as_floats, require_finite, require_not_negative

# Rounding in Aᵀr below this share of lam is too small to hold the gap up, and is not allowed for.
NEGLIGIBLE_NOISE = 1e-11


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

        P − D = ½(1 − t)²‖r‖² + Σ(lam·|wⱼ| − t·wⱼ·aⱼᵀr), in which no term is negative and nothing large cancels.
        Where lam is so small that rounding in aⱼᵀr is comparable, that correlation is given the benefit of its rounding.
        """
        noise = self.noise(w)
        if noise * self.lengths.max() > NEGLIGIBLE_NOISE * lam:
            doubt = noise * self.lengths
            ideal = np.where(w == 0, np.clip(correlations, -lam, lam), lam * np.sign(w))
            correlations = ideal + shrink(correlations - ideal, doubt * (doubt > NEGLIGIBLE_NOISE * lam))
        largest = float(np.abs(correlations).max())
        t = 1.0 if largest <= lam else lam / largest
        penalty = lam * float(np.abs(w).sum())
        gap = (1 - t) ** 2 * squares / 2 + max(penalty - t * float(correlations @ w), 0)
        return float(gap / (squares / 2 + penalty)) if gap else 0.0

    def gap_at(self, w: Array, lam: float) -> float:
        return self.gap(w, lam, *self.measure(w))
