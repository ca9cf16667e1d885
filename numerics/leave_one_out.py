"""Choose the ridge penalty by exact leave-one-out: the residual of row i, fitted without it, is rᵢ/(1 − Sᵢᵢ).

One decomposition of A serves every penalty, since S = U·diag(σ²/(σ² + λ))·Uᵀ plus the intercept's share.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from numerics.design import Design, Shift, row_blocks, safe_design
from numerics.direct import SMALL_PROBLEM, fit_fields, solve, solve_normal
from numerics.factors import Factor, cholesky_factor
from numerics.fits import DirectFit, warn
from numerics.inputs import EPS, Array, Data, Input, read_data, read_grid
from numerics.matrix_free import solve_dual
from numerics.reduction import Moments, centre_triangle, gram_matrix, triangle
from numerics.refinement import Solution
from numerics.units import scaled

# The relative error in a left-out residual that is accepted from a Gram matrix, and that is worth a warning.
ACCURATE, DOUBTFUL = 1e-8, 1e-4
SPARSE_ORDER = 5000
BLOCK_ROWS = 1024

# The fit at one penalty from the work already done, or None where that is not accurate enough.
Finish: TypeAlias = Callable[[Array], Solution | None]


@dataclass(frozen=True, kw_only=True, eq=False)
class RidgeCVFit(DirectFit):
    """The ridge fit at `lam`, the one of `lams` with the least of `errors`, the mean squared left-out errors."""

    lam: float
    lams: Array = field(repr=False)
    errors: Array = field(repr=False)


def ridge_cv(X: Input, y: Input, lams: Input = None, *, intercept: bool = True, weights: Input = None) -> RidgeCVFit:
    """Fit ridge at the penalty whose leave-one-out error is least. A row is left out with all of its weight.

    The default is 100 penalties, evenly spaced in logarithm, from 100 times the sum of the centred columns' squared
    lengths down to 10⁻⁶ of the smallest of them.
    """
    given = None if lams is None else read_grid(lams)
    original = read_data(X, y, weights, intercept, defer=True)
    units, data, design = safe_design(original)
    _require_feasible(data)
    grid = _default_grid(design.squared_lengths) if given is None else units.ridge_penalty(given)
    lams = scaled(grid, 2 * (units.x + units.root)) if given is None else given
    if given is None and not (np.isfinite(lams).all() and lams.all()):
        raise ValueError("the penalties that suit X are outside the range of float64; rescale X")

    sums, doubt, finish = np.zeros(0), np.inf, None
    if data.m * data.n > SMALL_PROBLEM:
        sums, doubt, finish = _from_gram(data, grid) if data.m > data.n else _from_kernel(design, grid)
    if not doubt <= ACCURATE and isinstance(data.X, np.ndarray):
        sums, doubt = _by_jacobi(data, design, grid), 0.0
    elif not doubt <= ACCURATE and data.m > data.n:
        sums, doubt = _by_triangle(data, grid)
    if doubt > DOUBTFUL:
        warn("ridge_cv: the errors at the smallest penalties are inexact for this sparse X; raise them or scale X")

    best = int(np.nanargmin(sums))
    solution = finish(np.full(data.n, grid[best])) if finish and not (units.x or units.y or units.root) else None
    fields = fit_fields(solution or solve(original, np.full(data.n, lams[best])), original)
    fit = RidgeCVFit(**fields, lam=float(lams[best]), lams=lams, errors=scaled(sums / data.total_weight, 2 * units.y))
    fit.warn_unless_converged("ridge_cv", "the columns are too nearly dependent for so small a penalty")
    return fit


def _require_feasible(data: Data) -> None:
    if data.m < 2:
        raise ValueError("leave-one-out needs at least 2 rows of positive weight, but X has 1 sample")
    if not isinstance(data.X, np.ndarray) and min(data.m, data.n) > SPARSE_ORDER:
        raise ValueError(
            f"exact leave-one-out needs a dense square matrix of order {min(data.m, data.n)} for this sparse X, "
            f"and the limit is {SPARSE_ORDER}; compare ridge fits on held-out rows instead"
        )


def _default_grid(squares: Array) -> Array:
    squares = squares[squares > 0] if squares.any() else np.ones(1)
    return np.geomspace(100 * squares.sum(), 1e-6 * squares.min(), 100)


def _from_gram(data: Data, grid: Array) -> tuple[Array, float, Finish]:
    gram, moments = gram_matrix(data)
    values, vectors = np.linalg.eigh(gram)
    amplification = _spread(values, grid)
    factor = cholesky_factor(gram, np.zeros(data.n)) if EPS * amplification.max() > ACCURATE / 10 else None
    if factor and EPS * factor.condition**2 < ACCURATE / 10:
        # The columns differ only in scale, so the equilibrated factor still holds the small eigenvalues.
        inverses, right = _jacobi_svd(factor.F)
        values, vectors = inverses**-2.0, factor.F @ right / inverses
        amplification = np.full(len(grid), factor.condition**2)
    sums, least = _by_columns(data, moments, values, vectors, grid)
    return sums, float(EPS * (amplification / least).max()), lambda lam: solve_normal(data, lam, gram, moments)


def _spread(values: Array, grid: Array) -> Array:
    """The condition of AᵀA + λI for each penalty."""
    top = values.max() + grid
    return np.asarray(top / np.maximum(values.min() + grid, EPS**2 * top + np.finfo(float).tiny))


def _by_columns(data: Data, moments: Moments, values: Array, vectors: Array, grid: Array) -> tuple[Array, Array]:
    """Σ s e² and the least 1 − Sᵢᵢ for each penalty, from the eigenvectors of AᵀA."""
    shifted = values[:, None] + grid
    shrink = 1 / np.where(shifted > 0, shifted, np.inf)
    rotated_coefs = shrink * (moments.cross @ vectors)[:, None]
    sums, least = np.zeros(len(grid)), np.ones(len(grid))
    for rows in row_blocks(data.m, BLOCK_ROWS):
        Z, y, root = moments.shift.apply(data, rows)
        rotated = Z @ vectors
        rotated -= np.outer(root, moments.offset @ vectors)
        residuals = (y - root * moments.y_offset)[:, None] - rotated @ rotated_coefs
        rotated *= rotated
        slack = (1 - data.intercept * root**2 / moments.total_weight)[:, None] - rotated @ shrink
        np.maximum(slack, EPS, out=slack)
        least = np.minimum(least, slack.min(axis=0))
        residuals /= slack
        sums += np.einsum("ij,ij->j", residuals, residuals)
    return sums, least


def _by_triangle(data: Data, grid: Array) -> tuple[Array, float]:
    """For a tall sparse X, whose U is too large to hold: singular values of R lose half the digits that AᵀA does."""
    shift = Shift.near_mean(data)
    R, moments = centre_triangle(triangle(data, shift), shift, data.intercept, data.total_weight, data.m)
    _, values, right = linalg.svd(R[:, :-1], full_matrices=False)
    kept = values > np.linalg.norm(right * moments.noise, axis=1)
    kept[0] = True
    sums, least = _by_columns(data, moments, values[kept] ** 2, right[kept].T, grid)
    return sums, float(EPS * (np.sqrt(_spread(values[kept] ** 2, grid)) / least).max())


def _from_kernel(design: Design, grid: Array) -> tuple[Array, float, Finish]:
    """From the eigenvectors of AAᵀ. Both rᵢ and 1 − Sᵢᵢ carry a factor λ, which cancels, so nothing is subtracted."""
    kernel = design.kernel()
    if design.intercept:
        # Lift the null vector √s above the rest of the spectrum, to tell it from other null vectors.
        lift = 2 * np.linalg.norm(kernel) or 1
        kernel += np.outer(design.root, design.root * (lift / design.total_weight))
    values, vectors = np.linalg.eigh(kernel)
    top = values[-1] or 1
    if design.intercept:
        values, vectors = values[:-1], vectors[:, :-1]
    shifted = np.maximum(values[:, None] + grid, EPS**2 * top)
    shrink = shifted.min(axis=0) / shifted
    squares = vectors**2
    left_out = vectors @ (shrink * (design.y @ vectors)[:, None]) / (squares @ shrink)

    def finish(penalties: Array) -> Solution | None:
        roots = np.sqrt(np.maximum(values + penalties[0], EPS**2 * top))
        condition = float(np.sqrt(top + penalties[0]) / roots[0])
        return solve_dual(design, penalties, Factor(vectors / roots, len(roots), condition))

    doubt = EPS * top / shifted.min() / np.sqrt(squares.sum(axis=1).min())
    return (left_out**2).sum(axis=0), float(doubt), finish


def _by_jacobi(data: Data, design: Design, grid: Array) -> Array:
    """Accurate for columns of any scale, any rank, and rows of leverage 1, down to λ = 0."""
    ones = (design.root / np.sqrt(design.total_weight))[:, None][:, : int(design.intercept)]
    U, values = _left_singular(design, ones)
    basis = np.hstack([ones, U])
    # The parts of 1 − Sᵢᵢ and rᵢ that lie outside the columns' span, and so are the same for every penalty.
    slack = 1 - np.einsum("ij,ij->i", basis, basis)
    outside = design.y - basis @ (design.y @ basis)
    close = np.flatnonzero(slack < 1e-3)
    normals = -basis[close] @ basis.T
    normals[np.arange(len(close)), close] += 1
    normals -= normals @ basis @ basis.T
    slack[close], outside[close] = np.einsum("ij,ij->i", normals, normals), normals @ outside
    inside = slack <= (16 * EPS) ** 2 * design.m * basis.shape[1]
    slack[inside], outside[inside] = 0, 0
    # A row inside the span has only terms with a factor λ, which cancels: so λ = 0 is any λ too small to matter.
    lams = np.maximum(grid, EPS**3 * values.min(initial=1.0) ** 2)
    shrink = lams / (values[:, None] ** 2 + lams)
    slacks = slack[:, None] + U**2 @ shrink
    left_out = (outside[:, None] + U @ (shrink * (design.y @ U)[:, None])) / slacks
    # Where even this quotient is mostly rounding, as for the only row to set a huge column, the row is really left out.
    rounding = EPS * (~inside[:, None] + shrink.max(axis=0, initial=0))
    for row, k in np.argwhere(rounding > ACCURATE * slacks):
        fit = solve(data.rows(np.delete(np.arange(data.m), row)), np.full(data.n, grid[k]))
        left_out[row, k] = design.root[row] * fit.residual_at(data.X[row], data.y[row])
    return np.asarray((left_out**2).sum(axis=0))


def _left_singular(design: Design, ones: Array) -> tuple[Array, Array]:
    """U and σ of A, without the directions that are only rounding noise, each σ accurate relative to itself."""
    A = design.columns(np.arange(design.n))
    A -= ones @ (ones.T @ A)
    noise = Moments.of(design).noise
    noise[noise == 0] = 1
    Q, R, order = linalg.qr(A / noise, mode="economic", pivoting=True)
    rank = min(int(np.count_nonzero(np.abs(R.diagonal()) > 1)), design.m - design.intercept)
    if rank == 0:
        return np.zeros((design.m, 0)), np.zeros(0)
    values, right = _jacobi_svd((R[:rank] * noise[order]).T)
    return Q[:, :rank] @ right, values


def _jacobi_svd(matrix: Array) -> tuple[Array, Array]:
    """Singular values and right vectors. Full pivoting (joba=2) keeps them accurate under any scaling."""
    values, _, right, work, _, failed = lapack.dgejsv(matrix, joba=2, jobu=3, jobv=0, jobr=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("the singular value decomposition of X did not converge")
    return values * (work[0] / work[1]), right
