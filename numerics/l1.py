"""The lasso and the elastic net, for one penalty or along a path."""

from dataclasses import replace

import numpy as np
from scipy import linalg

from numerics.direct import BENIGN, SMALL_PROBLEM
from numerics.factors import cholesky_factor
from numerics.fits import Callback
from numerics.inputs import Array, Data, Input, is_dask, read_data, read_grid, read_number, require_choice
from numerics.lasso_task import STEPPED, LassoFit, LassoPath, Task
from numerics.reduction import gram_matrix, in_range

TOLERANCE = 1e-8
MAX_ITER = 10_000
METHODS = ("auto", "coordinate", *STEPPED, "lars")
# The whole Gram matrix costs about as much as checking one penalty for every this many columns.
COLUMNS_PER_PENALTY = 10


def lasso(
    X: Input,
    y: Input,
    lam: float,
    method: str = "auto",
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    start: Input = None,
    max_iter: int = MAX_ITER,
    step: float | None = None,
    callback: Callback = None,
) -> LassoFit:
    """Minimise ½ Σ s (y − b − Xw)² + lam‖w‖₁ until the relative duality gap is at most `tol`.

    "auto" and "lars" end at the exact solution. The named methods are the textbook iterations on the unscaled
    columns; an intercept is eliminated by centring, so each iterate has the best b for its w. `callback` receives a
    copy of θ after each iteration, which is a whole sweep for "coordinate" and a knot of the path for "lars".
    "ista" and "fista" take a constant `step`, and "subgradient" takes step/√t at t = 1, 2, … and returns its best
    iterate. The default step is 1/‖X‖₂². "lars" uses `start` only if it lies on the path above lam.
    """
    require_choice("method", method, METHODS)
    if step is not None and method not in STEPPED:
        raise ValueError(f"method {method!r} has no step; only {', '.join(map(repr, STEPPED))} take one")
    lam = read_number("lam", lam)
    step = None if step is None else read_number("step", step, positive=True)
    fit = _task(X, y, weights, intercept, tol, max_iter).fit(lam, method, start, step, callback)
    fit.warn_unless_converged("lasso", "raise max_iter or tol" + (", or use method='auto'" if method != "auto" else ""))
    return fit


def elastic_net(
    X: Input,
    y: Input,
    lam1: float,
    lam2: float,
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    start: Input = None,
    max_iter: int = MAX_ITER,
    callback: Callback = None,
) -> LassoFit:
    """Minimise ½ Σ s (y − b − Xw)² + lam1‖w‖₁ + (lam2/2)‖w‖², as `lasso` does with method="auto"."""
    lam1, lam2 = read_number("lam1", lam1), read_number("lam2", lam2)
    fit = _task(X, y, weights, intercept, tol, max_iter, lam2).fit(lam1, start=start, callback=callback)
    fit.warn_unless_converged("elastic_net", "raise max_iter or tol")
    return fit


def lasso_path(
    X: Input,
    y: Input,
    lams: Input = None,
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    max_iter: int = MAX_ITER,
) -> LassoPath:
    """The lasso at each of `lams`, in the order given.

    The default is 100 penalties, evenly spaced in logarithm, from lam_max (the least at which w = 0) down to
    0.001·lam_max, or to 0.01·lam_max unless X has more rows than columns.
    """
    given = None if lams is None else read_grid(lams)
    if is_dask(X):
        task = _task(X, y, weights, intercept, tol, max_iter)
    else:
        task = path_task(read_data(X, y, weights, intercept, defer=True), given, tol, max_iter)
    return task.path(task.default_grid() if given is None else given)


def path_task(data: Data, lams: Array | None, tol: float, max_iter: int) -> Task:
    """Many penalties on tall, well-conditioned data are solved on the Cholesky factor of [A, y] instead."""
    m, n = data.m, data.n
    if (
        m >= 4 * n
        and m * n > SMALL_PROBLEM
        and n <= COLUMNS_PER_PENALTY * (100 if lams is None else min(len(lams), 200))
    ):
        with np.errstate(all="ignore"):
            gram, moments = gram_matrix(data)
        if in_range(data, moments):
            whole = np.block([[gram, moments.cross[:, None]], [moments.cross, moments.y_length**2]])
            factor = cholesky_factor(whole, np.zeros(n + 1))
            if factor and factor.condition <= BENIGN:
                R = linalg.cholesky(whole, check_finite=False)
                return Task(replace(data, X=R[:, :-1], y=R[:, -1], weights=None), tol, max_iter, source=moments)
    return Task(data, tol, max_iter)


def _task(X: Input, y: Input, weights: Input, intercept: bool, tol: float, max_iter: int, ridge: float = 0.0) -> Task:
    if not is_dask(X):
        return Task(read_data(X, y, weights, intercept, defer=True), tol, max_iter, ridge)
    from numerics.tall import reduce_rows

    reduced, moments = reduce_rows(X, y, weights, intercept)
    return Task(replace(reduced, intercept=bool(intercept)), tol, max_iter, ridge, moments)
