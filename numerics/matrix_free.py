"""Least squares and ridge without an n × n matrix: the dual form for wide X, and LSQR for large sparse X."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from numerics.design import Design
from numerics.factors import Factor, cholesky_factor
from numerics.inputs import EPS, Array
from numerics.reduction import Moments
from numerics.refinement import Solution, backward_error

DUAL_CONDITION = 1e4
LSQR_ITERATIONS = 20_000
# A penalty above this share of its column's squared length is one that LSQR can feel.
FELT_PENALTY = 1e-3


def solve_dual(design: Design, penalties: Array, factor: Factor | None = None) -> Solution | None:
    """w = Λ⁻¹Aᵀ(AΛ⁻¹Aᵀ + I)⁻¹y, or its limit Aᵀ(AAᵀ)⁻¹y; None if that m × m system is ill-conditioned.

    A caller that has already factored (AAᵀ + λI)⁻¹ passes that in.
    """
    lam = float(penalties.max())
    if lam and penalties.min() < EPS**2 * lam:
        return None
    freedom = lam / penalties if lam else np.ones(design.n)
    if factor is None:
        kernel = design.kernel(None if (freedom == 1).all() else np.sqrt(freedom))
        if design.intercept:
            # Centring makes √s a null vector, which y has no part along: any eigenvalue will do for it.
            kernel += np.outer(design.root, design.root * (kernel.diagonal().mean() / design.total_weight))
        factor = cholesky_factor(kernel, np.full(design.m, lam))
    if factor is None or not factor.condition <= DUAL_CONDITION:
        return None
    dual, w, r = np.zeros(design.m), np.zeros(design.n), design.y
    for _ in range(2):
        change = factor.solve(r - lam * dual)
        dual += change
        w += freedom * design.correlate(change)
        r = design.y - design.times(w)
    rank = design.n if lam else design.m - design.intercept
    return _solution(design, penalties, w, rank, factor.condition, "dual", 1)


def solve_lsqr(design: Design, penalties: Array, metric: Array) -> Solution:
    """LSQR on columns of unit length, which converges whatever their units but favours no particular solution.

    So a random vector is then recovered from its image. The entries that do not come back belong to dependent
    columns, and those are solved again in the norm ‖w / metric‖.
    """
    lengths = np.sqrt(design.squared_lengths + penalties)
    scale = np.divide(1, lengths, out=np.zeros(design.n), where=design.squared_lengths > 0)
    target = np.concatenate([design.y, np.zeros(design.n)])
    w, iterations, condition = _Stacked(design, np.sqrt(penalties)).solve(target, scale)
    unfelt, tied = penalties < FELT_PENALTY * design.squared_lengths, np.zeros(design.n, dtype=bool)
    felt = _Stacked(design, np.sqrt(penalties) * ~unfelt)
    if unfelt.any():
        probe = scale * np.random.default_rng(0).standard_normal(design.n)
        tied = np.abs(felt.solve(felt.times(probe), scale)[0] - probe) > 1e-9 * scale
    if tied.any():
        least, more, _ = felt.solve(felt.times(w * tied), tied * metric / (metric * lengths)[tied].max())
        w, iterations = np.where(tied, least, w), iterations + more
    rank = None if tied.any() and not penalties.all() else int(np.count_nonzero(lengths))
    return _solution(design, penalties, w, rank, condition, "lsqr", iterations)


@dataclass(frozen=True)
class _Stacked:
    """A on top of diag(roots)."""

    design: Design
    roots: Array

    def times(self, w: Array) -> Array:
        return np.concatenate([self.design.times(w), self.roots * w])

    def correlate(self, r: Array) -> Array:
        return self.design.correlate(r[: self.design.m]) + self.roots * r[self.design.m :]

    def solve(self, target: Array, scale: Array) -> tuple[Array, int, float]:
        """The least-squares w that is least in ‖w / scale‖, refined once; the iterations; a rough condition."""
        from scipy.sparse.linalg import LinearOperator, lsqr

        operator = LinearOperator(
            shape=(len(target), len(scale)),
            dtype=np.dtype(np.float64),
            matvec=lambda v: self.times(scale * v),
            rmatvec=lambda r: scale * self.correlate(r),
        )
        size, most = float(linalg.norm(target)) or 1.0, LSQR_ITERATIONS // 2
        first = lsqr(operator, target / size, atol=1e-10, btol=1e-10, conlim=0, iter_lim=most)
        second = lsqr(operator, target / size, atol=EPS, btol=EPS, conlim=0, iter_lim=most, x0=first[0])
        return size * scale * second[0], int(first[2] + second[2]), max(float(first[6]), 1.0)


def _solution(
    design: Design, penalties: Array, w: Array, rank: int | None, condition: float, method: str, rounds: int
) -> Solution:
    moments = Moments.of(design)
    b, r = moments.intercept_for(w), design.y - design.times(w)
    along_b = float(design.root @ r) * design.intercept
    error = backward_error(moments, penalties, b, w, along_b, design.correlate(r) - penalties * w)
    factor = Factor(np.zeros((design.n, 0)), rank or 0, condition, np.zeros(design.n + 1, dtype=bool))
    return Solution(b, w, factor, moments, float(np.linalg.norm(r)), error, method, rounds, rank is not None)
