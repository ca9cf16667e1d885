"""Least squares and ridge: choose the quickest factorisation that is accurate enough for the data."""

from dataclasses import replace
from typing import Any

import numpy as np

from numerics.design import Design, Shift
from numerics.factors import cholesky_factor, norm_metric, orthogonal_factor, truncated_cholesky
from numerics.fits import DirectFit
from numerics.inference import LeastSquaresFit
from numerics.inputs import Array, Data, Input, is_dask, read_data, read_penalties, require_choice
from numerics.matrix_free import solve_dual, solve_lsqr
from numerics.reduction import Moments, cached_blocks, centre_triangle, gram_matrix, in_range, triangle
from numerics.refinement import Solution, refine_fully, refine_once
from numerics.units import SAFE_EXPONENT, Units, column_lengths, scaled

TOLERANCE = 1e-12
# Up to this many cells, QR and full refinement take a few milliseconds, so nothing is traded for speed.
SMALL_PROBLEM = 2**15
# The largest condition, and mean in standard deviations, for which one plain correction is enough.
BENIGN = 1e3
# The largest condition that the Gram matrix is trusted with: by choice, and when asked for or X is sparse.
GRAM_CONDITION, STRETCHED_GRAM_CONDITION = 1e4, 1e6
# The largest dense square matrix that is formed from a sparse X.
SPARSE_ORDER = 2000


def least_squares(
    X: Input, y: Input, method: str = "auto", *, intercept: bool = True, weights: Input = None
) -> LeastSquaresFit:
    """Minimise ½ Σ s (y − b − Xw)², taking the w of least norm when X lacks rank.

    "normal" factors the Gram matrix, "qr" and "svd" the columns themselves, and "auto" the former where that is
    as accurate. Where the Gram matrix has lost the answer, "normal" too hands over to QR; `fit.method` says what ran.
    """
    require_choice("method", method, ("auto", "normal", "qr", "svd"))
    solution, fields = _fit(X, y, 0, method, intercept, weights)
    fit = LeastSquaresFit(
        **fields,
        rows=solution.moments.rows,
        residual_length=solution.residual_length,
        y_length=solution.moments.y_length,
        x_mean=solution.moments.x_mean,
        total_weight=solution.moments.total_weight,
        factor=solution.factor,
    )
    fit.warn_unless_converged("least_squares", "the columns are too nearly dependent, or the answer is out of range")
    return fit


def ridge(X: Input, y: Input, lam: Input, *, intercept: bool = True, weights: Input = None) -> DirectFit:
    """Minimise ½ Σ s (y − b − Xw)² + ½ Σ lam w², where lam is a number or one per column."""
    fit = DirectFit(**_fit(X, y, lam, "auto", intercept, weights)[1])
    fit.warn_unless_converged("ridge", "the columns are too nearly dependent for so small a penalty")
    return fit


def _fit(
    X: Input, y: Input, lam: Input, method: str, intercept: bool, weights: Input
) -> tuple[Solution, dict[str, Any]]:
    if is_dask(X):
        from numerics.tall import reduce_rows

        penalties = read_penalties(lam, X.shape[1] if X.ndim > 1 else 1)
        reduced, moments = reduce_rows(X, y, weights, intercept)
        solution = solve_reduced(reduced, moments, penalties, method)
        return solution, fit_fields(solution, replace(reduced, intercept=bool(intercept)))
    data = read_data(X, y, weights, intercept, defer=True)
    solution = solve(data, read_penalties(lam, data.n), method)
    return solution, fit_fields(solution, data)


def fit_fields(solution: Solution, data: Data) -> dict[str, Any]:
    return {
        "coef": solution.w,
        "intercept": solution.b if data.intercept else 0.0,
        "certificate": solution.backward_error,
        "tolerance": TOLERANCE,
        "method": solution.method,
        "iterations": solution.rounds,
        "has_intercept": data.intercept,
        "names": data.names,
        "rank": solution.factor.rank + data.intercept if solution.rank_is_known else None,
        "condition": solution.factor.condition,
    }


def solve(data: Data, penalties: Array, method: str = "auto") -> Solution:
    """For data whose X has not been checked yet."""
    is_sparse = not isinstance(data.X, np.ndarray)
    quick = method == "normal" or (method == "auto" and data.m * data.n > SMALL_PROBLEM)
    fits_densely = not is_sparse or min(data.m, data.n) <= SPARSE_ORDER
    if quick and fits_densely and data.m > data.n:
        with np.errstate(all="ignore"):
            gram, moments = gram_matrix(data)
        if solution := solve_normal(data, penalties, gram, moments, stretch=is_sparse or method == "normal"):
            return solution

    data = data.checked().without_idle_rows()
    units = Units.per_column(data, penalties)
    data, penalties = units.apply(data), units.ridge_penalty(penalties)
    metric = norm_metric(penalties, units.x)
    wide = data.m <= data.n
    if quick and fits_densely and wide and not units.x.any() and (solution := solve_dual(Design(data), penalties)):
        return solution.in_original(units)
    if is_sparse and data.n > SPARSE_ORDER:
        if method != "auto":
            raise ValueError(
                f"method {method!r} would fill in a sparse X of {data.n} columns (the limit is {SPARSE_ORDER}); "
                "use method='auto'"
            )
        return solve_lsqr(Design(data), penalties, metric).in_original(units)
    shift = Shift.near_mean(data)
    R, moments = centre_triangle(triangle(data, shift), shift, data.intercept, data.total_weight, data.m)
    factor = orthogonal_factor(R[:, :-1], moments, penalties, metric, method == "svd")
    return refine_fully(data, penalties, moments, factor, "svd" if method == "svd" else "qr").in_original(units)


def solve_normal(data: Data, penalties: Array, gram: Array, moments: Moments, stretch: bool = False) -> Solution | None:
    """By the normal equations, or None where they cannot be trusted."""
    if not in_range(data, moments) or penalties.max() > 4.0**SAFE_EXPONENT:
        return None
    limit = STRETCHED_GRAM_CONDITION if stretch else GRAM_CONDITION
    factor = cholesky_factor(gram, penalties)
    if factor is None or not factor.condition <= limit:
        R = truncated_cholesky(gram, moments, limit, lambda v: _image_length(data, moments, v))
        if R is None:
            return None
        factor = orthogonal_factor(R, moments, penalties, norm_metric(penalties, np.zeros(data.n, np.int64)), False)
    varying = moments.lengths > 0
    # Where storing the values has blurred the columns enough to matter, the rank is for QR to decide.
    blur = np.linalg.norm(moments.noise[varying] / moments.lengths[varying])
    if not factor.condition <= limit or blur * factor.condition > 0.1:
        return None
    centred = (moments.raw_lengths <= BENIGN * moments.lengths)[varying].all()
    if factor.condition <= BENIGN and centred and data.m * data.n > SMALL_PROBLEM:
        return refine_once(data, penalties, gram, moments, factor)
    return refine_fully(data.checked(), penalties, moments, factor, "normal")


def solve_reduced(reduced: Data, moments: Moments, penalties: Array, method: str) -> Solution:
    """For the centred triangle of data that are no longer at hand. Their moments still decide the rank."""
    units = Units.per_column(reduced, penalties)
    data, penalties = units.apply(reduced), units.ridge_penalty(penalties)
    R = np.column_stack([data.X, data.y])
    lengths = column_lengths(R)
    local = Moments(
        Shift(np.zeros(data.n), 0.0), np.zeros(data.n), 0.0, 1.0, data.m, lengths[:-1], lengths[-1], data.y @ data.X
    )
    whole = replace(
        local, offset=scaled(moments.x_mean, -units.x), total_weight=moments.total_weight, rows=moments.rows
    )
    factor = orthogonal_factor(R[:, :-1], whole, penalties, norm_metric(penalties, units.x), method == "svd")
    solution = refine_fully(data, penalties, local, factor, "tsqr").in_original(units)
    return replace(solution, b=moments.intercept_for(solution.w), moments=moments)


def _image_length(data: Data, moments: Moments, v: Array) -> float:
    """‖Av‖."""
    blocks = (moments.shift.apply(data, rows) for rows in cached_blocks(data))
    return float(np.linalg.norm([np.linalg.norm(Z @ v - root * (moments.offset @ v)) for Z, _, root in blocks]))
