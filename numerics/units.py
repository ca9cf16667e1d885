"""Exact changes of unit, by powers of two, that keep squares and products inside the range of float64."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from numerics.inputs import Array, Data, Matrix

# Magnitudes within 2^±100 need no rescaling: products of several of them still fit.
SAFE_EXPONENT = 100
HUGE_PENALTY = 1e200


@dataclass(frozen=True)
class Units:
    """X is measured in 2^x (one exponent, or one per column), y in 2^y, and the roots of the weights in 2^root."""

    x: NDArray[np.int64]
    y: int
    root: int

    @staticmethod
    def per_column(data: Data, penalties: Array) -> "Units":
        root = _root_exponent(data)
        sizes = exponents(column_sizes(data.X))
        sizes = np.where(penalties > 0, np.maximum(sizes, exponents(np.sqrt(penalties)) - root), sizes)
        return Units(_unless_safe(sizes), int(_unless_safe(exponents(np.abs(data.y).max()))), root)

    @staticmethod
    def shared(data: Data, size: float) -> "Units":
        """One unit for all of X, whose entries reach about `size`, so that the coefficients keep one penalty."""
        return Units(
            _unless_safe(exponents(size)), int(_unless_safe(exponents(np.abs(data.y).max()))), _root_exponent(data)
        )

    def apply(self, data: Data) -> Data:
        X = data.X
        if self.x.any() and isinstance(X, np.ndarray):
            X = np.ldexp(X, -self.x)
        elif self.x.any():
            X = with_entries(X, np.ldexp(X.data, -np.broadcast_to(self.x, data.n)[X.indices]))
        weights = None if data.weights is None else np.ldexp(data.weights, -2 * self.root)
        return replace(data, X=X, y=np.ldexp(data.y, -self.y), weights=weights)

    def ridge_penalty(self, lam: Array | float) -> Array:
        return np.minimum(scaled(lam, -2 * (self.x + self.root)), HUGE_PENALTY)

    def lasso_penalty(self, lam: Array | float) -> Array:
        return np.minimum(scaled(lam, -self.x - self.y - 2 * self.root), HUGE_PENALTY)

    def original_coef(self, w: Array) -> Array:
        return scaled(w, self.y - self.x)


def scaled(values: Array | float, exponent: Any) -> Array:
    if not np.count_nonzero(exponent):
        return np.array(values, dtype=np.float64)
    with np.errstate(over="ignore", under="ignore"):
        return np.asarray(np.ldexp(values, exponent))


def exponents(values: Array | float) -> NDArray[np.int64]:
    """The least e with |value| < 2^e, and 0 for zero."""
    return np.asarray(np.frexp(values)[1], dtype=np.int64)


def column_sizes(X: Matrix) -> Array:
    """The largest magnitude in each column."""
    if isinstance(X, np.ndarray):
        return np.asarray(np.maximum(X.max(axis=0, initial=0), -X.min(axis=0, initial=0)))
    sizes = np.zeros(X.shape[1])
    np.maximum.at(sizes, X.indices, np.abs(X.data))
    return sizes


def column_lengths(X: Array) -> Array:
    """Euclidean lengths whose squares need not be representable."""
    unit = exponents(column_sizes(X))
    return scaled(np.linalg.norm(np.ldexp(X, -unit), axis=0), unit)


def with_entries(X: Matrix, entries: Array) -> Matrix:
    return sparse.csr_array((entries, X.indices, X.indptr), shape=X.shape)


def _root_exponent(data: Data) -> int:
    return 0 if data.weights is None else int(_unless_safe(exponents(data.weights.max()))) // 2


def _unless_safe(exponent: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.where(np.abs(exponent) > SAFE_EXPONENT, exponent, 0)
