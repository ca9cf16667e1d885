"""Factor (AᵀA + Λ)⁺ as FFᵀ, deciding the rank in a way that no column's unit can sway."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from numerics.inputs import Array, Indices
from numerics.reduction import Moments, upper_triangle
from numerics.units import column_lengths

EXACT_CONDITION_ORDER = 64
# Below this condition a penalty settles every direction by itself, and the rank of A is beside the point.
SETTLED_BY_PENALTY = 1e6
PRUNING_BUDGET = 10**7


@dataclass(frozen=True)
class Factor:
    F: Array
    rank: int
    condition: float
    # Which of (b, w) the data determine; None for all of them.
    identified: np.typing.NDArray[np.bool_] | None = None

    def solve(self, gradient: Array) -> Array:
        return self.F @ (gradient @ self.F)


@dataclass(frozen=True)
class Dependence:
    """A[:, dependent] = A[:, basic] @ T, to within rounding."""

    basic: Indices
    dependent: Indices
    T: Array


def cholesky_factor(gram: Array, penalties: Array) -> Factor | None:
    """From the Cholesky factor of the equilibrated AᵀA + Λ, or None if it has none."""
    lengths = np.sqrt(np.maximum(gram.diagonal() + penalties, 0))
    if not lengths.all():
        return None
    matrix = gram / lengths
    matrix /= lengths[:, None]
    np.fill_diagonal(matrix, 1)
    R, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
    if failed:
        return None
    largest = spectral_norm(R)
    inverse = lapack.dtrtri(R, overwrite_c=True)[0]
    condition = largest * spectral_norm(inverse)
    inverse /= lengths[:, None]
    return Factor(inverse, len(gram), condition)


def truncated_cholesky(
    gram: Array, moments: Moments, limit: float, length_of: Callable[[Array], float]
) -> Array | None:
    """R with RᵀR = AᵀA and a row for each independent column, or None if only QR can tell which those are.

    A Gram matrix cannot tell a dependent column from a nearly dependent one, so a random mixture v of the null
    vectors that it suggests is put to the data: `length_of(v)` is ‖Av‖.
    """
    lengths = np.where(moments.lengths > 0, moments.lengths, 1)
    matrix = gram / lengths
    matrix /= lengths[:, None]
    packed, pivots, rank, _ = lapack.dpstrf(matrix.T, tol=limit**-2, overwrite_a=True)
    R, order = np.triu(packed[:rank]), pivots - 1
    if rank == 0:
        return None
    mixture = np.random.default_rng(0).uniform(1, 2, len(gram) - rank)
    null = np.empty(len(gram))
    null[order] = np.concatenate([-linalg.solve_triangular(R[:, :rank], R[:, rank:] @ mixture), mixture])
    null /= lengths
    if length_of(null) > np.linalg.norm(moments.noise * null):
        return None
    return np.asarray(R[:, np.argsort(order)] * lengths)


def orthogonal_factor(R: Array, moments: Moments, penalties: Array, metric: Array, by_svd: bool) -> Factor:
    """From any R with RᵀR = AᵀA. Where A lacks rank, F spans the w that are least in the norm ‖w / metric‖."""
    n, roots = R.shape[1], np.sqrt(penalties)
    dependence = find_dependence(R, moments.noise, by_svd)
    if not len(dependence.dependent):
        return _invert(np.vstack([R, np.diag(roots)]) if roots.any() else R, by_svd)
    if roots.all() and n <= max(2 * len(R), 200) and (moments.lengths <= SETTLED_BY_PENALTY * roots).all():
        return _invert(np.vstack([R, np.diag(roots)]), by_svd)
    lift = _least_norm_lift(dependence, metric)
    reduced = _invert(np.vstack([R @ lift, roots[:, None] * lift]) if roots.any() else R @ lift, by_svd)
    factor = replace(reduced, F=lift @ reduced.F)
    if not roots.any():
        return replace(factor, identified=_identified(dependence, moments))
    free = roots == 0
    return replace(factor, rank=int((~free).sum()) + len(find_dependence(R[:, free], moments.noise[free]).basic))


def norm_metric(penalties: Array, unit_exponents: np.typing.NDArray[np.int64]) -> Array:
    """The scale of each coefficient in the norm that breaks ties: Σ lam·w², or ‖w‖² in the caller's units."""
    logs = unit_exponents.astype(np.float64)
    if (penalised := penalties > 0).any():
        logs[penalised] = -np.log2(penalties[penalised]) / 2
        # A coefficient without a penalty costs so much less than any other that the difference is lost in rounding.
        if not penalised.all():
            logs[~penalised] += logs[penalised].max() - logs[~penalised].min() + 100
    return np.asarray(np.exp2(np.clip(logs - (logs.max() + logs.min()) / 2, -400, 400)))


def find_dependence(R: Array, noise: Array, by_svd: bool = False) -> Dependence:
    """A column is dependent if it lies within its own rounding `noise` of the span of the others."""
    n = R.shape[1]
    if not R.size:
        return Dependence(np.arange(0), np.arange(n), np.zeros((0, n)))
    noise = np.where(noise > 0, noise, 1)
    pivoted, order = linalg.qr(R / noise, mode="r", pivoting=True)
    pivoted = np.asarray(pivoted, dtype=np.float64)
    rank = int(np.count_nonzero((linalg.svdvals(pivoted) if by_svd else np.abs(pivoted.diagonal())) > 1))
    basic, dependent = order[:rank].astype(np.intp), order[rank:].astype(np.intp)
    if rank in (0, n):
        return Dependence(basic, dependent, np.zeros((rank, n - rank)))
    T = _sparsest_solution(pivoted[:rank, :rank], pivoted[:rank, rank:])
    return Dependence(basic, dependent, T * noise[dependent] / noise[basic, None])


def _sparsest_solution(basis: Array, targets: Array) -> Array:
    """basis⁻¹·targets, with exact zeros where a column of the basis is needed only to explain noise (of size 1).

    Left in, such an entry would let a huge duplicated column stand in for a tiny unrelated one.
    """
    T: Array = linalg.solve_triangular(basis, targets)
    doubt = np.linalg.norm(lapack.dtrtri(basis)[0], axis=1)
    needed = np.abs(T) > np.outer(doubt, 1 + np.linalg.norm(T, axis=0))
    for j in np.flatnonzero(~needed.all(axis=0)):
        kept = np.flatnonzero(needed[:, j])
        if len(kept) ** 2 * T.shape[1] > PRUNING_BUDGET:
            continue
        entries = np.zeros(0)
        if len(kept):
            rotated, upper = linalg.qr_multiply(basis[:, kept], targets[:, j])
            entries = np.asarray(linalg.solve_triangular(upper, rotated), dtype=np.float64)
        if np.linalg.norm(basis[:, kept] @ entries - targets[:, j]) <= 1 + np.linalg.norm(entries):
            T[:, j] = 0
            T[kept, j] = entries
    return T


def _least_norm_lift(dependence: Dependence, metric: Array) -> Array:
    """The map from coefficients u on the basic columns to the least w with [I T]w = u.

    Elimination keeps unrelated columns exactly apart and leaves a well-conditioned L, however the columns are
    scaled (Peters and Wilkinson): [I T]ᵀ = LU, so the pseudo-inverse is L(LᵀL)⁻¹U⁻ᵀ.
    """
    rank = len(dependence.basic)
    lift = np.zeros((len(metric), rank))
    lift[dependence.basic, np.arange(rank)] = 1
    tied = np.flatnonzero(dependence.T.any(axis=1))
    if len(tied):
        lift[dependence.dependent] = dependence.T.T
        order, L, U = linalg.lu(lift[:, tied] * metric[:, None], p_indices=True)
        inner = linalg.cho_solve(linalg.cho_factor(L.T @ L), lapack.dtrtri(U)[0].T)
        lift[:, tied] = (L @ inner)[order] * metric[:, None]
    return lift


def _identified(dependence: Dependence, moments: Moments) -> np.typing.NDArray[np.bool_]:
    """A parameter is identified if no null vector of [1, X] moves it."""
    basic, dependent, T, mean = dependence.basic, dependence.dependent, dependence.T, moments.x_mean
    identified = np.zeros(len(mean), dtype=bool)
    identified[basic] = ~T.any(axis=1)
    sizes = moments.raw_lengths / np.sqrt(moments.total_weight)
    drift = np.abs(mean[dependent] - mean[basic] @ T)
    return np.concatenate([[(drift <= 1e-12 * (sizes[dependent] + sizes[basic] @ np.abs(T))).all()], identified])


def _invert(matrix: Array, by_svd: bool) -> Factor:
    """For a matrix of full column rank."""
    rank = matrix.shape[1]
    if rank == 0:
        return Factor(np.zeros((0, 0)), 0, 1.0)
    lengths = column_lengths(matrix)
    if by_svd:
        _, values, right = linalg.svd(matrix / lengths, full_matrices=False)
        return Factor(right.T / values / lengths[:, None], rank, float(values[0] / values[-1]))
    R = upper_triangle(matrix / lengths)
    inverse = lapack.dtrtri(R)[0]
    return Factor(inverse / lengths[:, None], rank, spectral_norm(R) * spectral_norm(inverse))


def spectral_norm(matrix: Array) -> float:
    """Exact for a small matrix; for a large one, a few steps of power iteration, which come close from below."""
    if not np.isfinite(matrix.sum()):
        return np.inf
    if len(matrix) <= EXACT_CONDITION_ORDER:
        return float(np.linalg.norm(matrix, 2))
    vector = np.random.default_rng(0).standard_normal(matrix.shape[1:])
    for _ in range(6):
        image = matrix @ (vector / linalg.norm(vector, check_finite=False))
        vector = (image / linalg.norm(image, check_finite=False)) @ matrix
    return float(linalg.norm(vector, check_finite=False))
