"""What every solver returns: the answer with its evidence."""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from numerics.inputs import Array, Input, Names, is_dask, read_features

Callback: TypeAlias = Callable[[Array], object] | None


class ConvergenceWarning(UserWarning):
    """A solver stopped with its certificate above the tolerance."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    """A linear model, and a `certificate` that is 0 for an exact solution. Each solver says what it measures."""

    coef: Array
    intercept: float
    certificate: float
    tolerance: float
    method: str
    iterations: int
    has_intercept: bool = field(repr=False)
    names: Names = field(default=None, repr=False)

    @property
    def converged(self) -> bool:
        return bool(self.certificate <= self.tolerance and np.isfinite(self.theta).all())  # False for NaN too.

    @property
    def theta(self) -> Array:
        """The intercept, if one was fitted, then the coefficients."""
        return np.concatenate([[self.intercept], self.coef]) if self.has_intercept else self.coef.copy()

    def predict(self, X: Input) -> Array:
        """b + Xw. A Dask array gives a lazy Dask array."""
        X = X[:, None] if is_dask(X) and X.ndim == 1 else X
        rows = X if is_dask(X) else read_features(X, len(self.coef), self.names)
        prediction: Array = rows @ self.coef + self.intercept
        return prediction

    def warn_unless_converged(self, solver: str, advice: str) -> None:
        if not self.converged:
            warn(
                f"{solver} did not converge: after {self.iterations} iterations of {self.method!r} its certificate is "
                f"{self.certificate:.3g}, against a tolerance of {self.tolerance:.3g}; {advice}"
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class DirectFit(Fit):
    """`certificate` is a backward error. `rank` counts the intercept; `condition` is that of the scaled columns."""

    rank: int | None
    condition: float


def warn(message: str) -> None:
    """Warn at the caller's own line, since Python shows a warning only once for each line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ConvergenceWarning, stacklevel=level)
