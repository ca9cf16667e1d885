"""The solvers as scikit-learn estimators, with scikit-learn's names and its scaling of `alpha`.

Each keeps its `numerics` fits, one per target, in `fits_`, and the worst of their certificates in `certificate_`.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.metrics import r2_score
    from sklearn.model_selection import check_cv
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("numerics.estimators needs scikit-learn: pip install 'derivation-verifier[sklearn]'") from error

from numerics.direct import least_squares, ridge
from numerics.fits import Fit
from numerics.folds import fold_errors
from numerics.inputs import Array, Data, Indices, Input, read_count, read_data, read_grid, read_number, read_weights
from numerics.l1 import MAX_ITER, TOLERANCE, elastic_net, lasso
from numerics.lasso_task import Task
from numerics.leave_one_out import ridge_cv

__all__ = ["ElasticNet", "Lasso", "LassoCV", "LinearRegression", "Ridge", "RidgeCV"]

SPARSE_FORMATS = ("csr", "csc", "coo")


class _Linear(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    _multi_output = True
    fit_intercept: bool

    def fit(self, X: Input, y: Input, sample_weight: Input = None) -> Self:
        X, y = validate_data(self, X, y, accept_sparse=SPARSE_FORMATS, y_numeric=True, multi_output=self._multi_output)
        if isinstance(sample_weight, int | float):
            sample_weight = np.full(len(y), sample_weight)
        weights = read_weights(sample_weight, len(y))
        self.fits_ = self._solve(X, list(y.T) if y.ndim == 2 else [y], weights)
        self.coef_ = np.array([fit.coef for fit in self.fits_]) if y.ndim == 2 else self.fits_[0].coef
        self.intercept_ = np.array([fit.intercept for fit in self.fits_]) if y.ndim == 2 else self.fits_[0].intercept
        self.certificate_ = float(np.max([fit.certificate for fit in self.fits_]))
        self.n_iter_ = max(1, *(fit.iterations for fit in self.fits_))
        return self

    def predict(self, X: Input) -> Array:
        check_is_fitted(self)
        return np.asarray(
            validate_data(self, X, accept_sparse=SPARSE_FORMATS, reset=False) @ self.coef_.T + self.intercept_
        )

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        raise NotImplementedError

    def _each(
        self, solver: Callable[..., Fit], X: Input, targets: list[Array], weights: Input, **options: Any
    ) -> list[Any]:
        return [solver(X, y, intercept=self.fit_intercept, weights=weights, **options) for y in targets]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = self._multi_output
        return tags


class LinearRegression(_Linear):
    """Minimises Σ s r². `rank_` is that of the centred X."""

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        fits = self._each(least_squares, X, targets, weights)
        self.rank_ = None if fits[0].rank is None else fits[0].rank - self.fit_intercept
        return fits


class Ridge(_Linear):
    """Minimises Σ s r² + alpha‖w‖². As in scikit-learn, an array of `alpha` has one entry per target."""

    def __init__(self, alpha: Input = 1.0, *, fit_intercept: bool = True) -> None:
        self.alpha, self.fit_intercept = alpha, fit_intercept

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        alphas = read_grid(self.alpha, "alpha")
        if len(alphas) not in (1, len(targets)):
            raise ValueError(f"alpha has {len(alphas)} entries but y has {len(targets)} targets")
        pairs = zip(targets, np.broadcast_to(alphas, len(targets)), strict=True)
        return [ridge(X, y, alpha, intercept=self.fit_intercept, weights=weights) for y, alpha in pairs]


class RidgeCV(_Linear):
    """Ridge at the best of `alphas` over all targets: by leave-one-out, or by mean R² over the folds of `cv`.

    With leave-one-out, `alphas=None` is the default grid of `ridge_cv`.
    """

    def __init__(self, alphas: Input = (0.1, 1.0, 10.0), *, fit_intercept: bool = True, cv: Input = None) -> None:
        self.alphas, self.fit_intercept, self.cv = alphas, fit_intercept, cv

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        fits = []
        if self.cv is None:
            given = None if self.alphas is None else read_grid(self.alphas, "alphas")
            fits = self._each(ridge_cv, X, targets, weights, lams=given)
            # scikit-learn divides the weighted sum of squares by the number of rows.
            scores = -np.mean([fit.errors for fit in fits], axis=0) * _total_weight(X, weights) / X.shape[0]
            alphas = fits[0].lams
        else:
            alphas = read_grid(self.alphas, "alphas")
            problems = [read_data(X, y, weights, self.fit_intercept) for y in targets]
            splits = check_cv(self.cv).split(X, targets[0])
            scores = np.mean([_r_squared(data, split, alphas) for split in splits for data in problems], axis=0)
        self.alpha_, self.best_score_ = float(alphas[scores.argmax()]), float(scores.max())
        return fits if len(fits) == 1 else self._each(ridge, X, targets, weights, lam=self.alpha_)


class ElasticNet(_Linear):
    """Minimises Σ s r² / 2Σs + alpha·l1_ratio·‖w‖₁ + alpha·(1 − l1_ratio)·‖w‖²/2. `tol` bounds the relative gap."""

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        max_iter: int = MAX_ITER,
        tol: float = TOLERANCE,
    ) -> None:
        self.alpha, self.l1_ratio, self.fit_intercept = alpha, l1_ratio, fit_intercept
        self.max_iter, self.tol = max_iter, tol

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        lam = read_number("alpha", self.alpha) * _total_weight(X, weights)
        if (ratio := read_number("l1_ratio", self.l1_ratio)) > 1:
            raise ValueError(f"l1_ratio must lie between 0 and 1, but it is {ratio:g}")
        penalties = {"lam1": lam * ratio, "lam2": lam * (1 - ratio)}
        return self._each(elastic_net, X, targets, weights, **penalties, tol=self.tol, max_iter=self.max_iter)


class Lasso(_Linear):
    """Minimises Σ s r² / 2Σs + alpha‖w‖₁. `tol` bounds the relative duality gap."""

    def __init__(
        self, alpha: float = 1.0, *, fit_intercept: bool = True, max_iter: int = MAX_ITER, tol: float = TOLERANCE
    ) -> None:
        self.alpha, self.fit_intercept, self.max_iter, self.tol = alpha, fit_intercept, max_iter, tol

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        lam = read_number("alpha", self.alpha) * _total_weight(X, weights)
        return self._each(lasso, X, targets, weights, lam=lam, tol=self.tol, max_iter=self.max_iter)


class LassoCV(_Linear):
    """The lasso at the best of `alphas`: a list, or how many to space from alpha_max down to `eps` of it."""

    _multi_output = False

    def __init__(
        self,
        *,
        alphas: Input = 100,
        eps: float = 1e-3,
        cv: Input = None,
        fit_intercept: bool = True,
        max_iter: int = MAX_ITER,
        tol: float = TOLERANCE,
    ) -> None:
        self.alphas, self.eps, self.cv, self.fit_intercept = alphas, eps, cv, fit_intercept
        self.max_iter, self.tol = max_iter, tol

    def _solve(self, X: Input, targets: list[Array], weights: Array | None) -> list[Any]:
        data = read_data(X, targets[0], weights, self.fit_intercept)
        if np.ndim(self.alphas):
            self.alphas_ = np.sort(read_grid(self.alphas, "alphas"))[::-1]
        else:
            count, depth = read_count("alphas", self.alphas, least=1), read_number("eps", self.eps, positive=True)
            self.alphas_ = Task(data, self.tol, self.max_iter).default_grid(count, depth) / data.total_weight
        lams = self.alphas_ * data.total_weight
        errors, unit, _, _ = fold_errors(data, lams, check_cv(self.cv).split(X, data.y), self.tol, self.max_iter)
        best = errors.mean(axis=0).argmin()
        self.mse_path_, self.alpha_ = errors.T * unit * unit, float(self.alphas_[best])
        return self._each(lasso, X, targets, weights, lam=lams[best], tol=self.tol, max_iter=self.max_iter)


def _r_squared(data: Data, split: tuple[Indices, Indices], alphas: Array) -> list[float]:
    seen, held = map(data.rows, split)
    fits = (ridge(seen.X, seen.y, alpha, intercept=data.intercept, weights=seen.weights) for alpha in alphas)
    return [r2_score(held.y, fit.predict(held.X), sample_weight=held.weights) for fit in fits]


def _total_weight(X: Input, weights: Array | None) -> float:
    return float(X.shape[0] if weights is None else weights.sum())
