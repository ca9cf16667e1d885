"""Building and scaling columns."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from scipy import sparse

from numerics.inputs import (
    Array,
    Input,
    Matrix,
    Names,
    column_names,
    dense,
    read_count,
    read_features,
    read_matrix,
    read_vector,
    read_weights,
    require_choice,
    require_finite,
)

MOST_CELLS = 2**31
MOST_TERMS = 10**6


def polynomial_features(X: Input, degree: int) -> Matrix:
    """Every product of 1 to `degree` columns, by rising degree: x, x², … for one column; a, b, a², ab, b², … for two.

    There is no column of ones, because the solvers fit the intercept. Sparse input gives sparse output.
    """
    matrix, degree = read_matrix(X), read_count("degree", degree, least=1)
    require_finite("X", matrix, column_names(X))
    m, n = matrix.shape
    count = comb(n + degree, degree) - 1
    if count > MOST_TERMS or (isinstance(matrix, np.ndarray) and m * count > MOST_CELLS):
        raise ValueError(f"degree {degree} on {n} columns makes {count} columns of {m} rows, which is too many to hold")
    terms = [term for size in range(1, degree + 1) for term in combinations_with_replacement(range(n), size)]
    with np.errstate(over="ignore", invalid="ignore"):
        features = _dense_products(matrix, terms) if isinstance(matrix, np.ndarray) else _sparse_products(matrix, terms)
    require_finite(f"X raised to degree {degree}", features)
    return features


def _dense_products(X: Array, terms: list[tuple[int, ...]]) -> Array:
    features = np.ones((len(X), len(terms)), order="F")
    for place, term in enumerate(terms):
        for column in set(term):
            # One power rounds once; repeated multiplication would round at every factor.
            features[:, place] *= X[:, column] ** term.count(column)
    return features


def _sparse_products(X: Matrix, terms: list[tuple[int, ...]]) -> Matrix:
    columns = sparse.csc_array(X)
    blocks = []
    for size in range(1, len(terms[-1]) + 1):
        first, *others = np.array([term for term in terms if len(term) == size]).T
        block = columns[:, first]
        for factors in others:
            block = block * columns[:, factors]
        blocks.append(block)
    return sparse.csr_array(sparse.hstack(blocks))


@dataclass(frozen=True, eq=False)
class ScaledFeatures:
    """The columns `X` = (original − center) / scale, and the way back."""

    X: Matrix
    center: Array
    scale: Array
    names: Names = None

    def transform(self, X: Input) -> Matrix:
        """Scale new rows in the same way."""
        return _rescale(read_features(X, len(self.scale), self.names), self.center, self.scale)

    def unscale(self, theta: Input) -> Array:
        """Map θ fitted on the scaled columns to the θ that predicts the same from the original ones."""
        n = len(self.scale)
        if np.size(theta) == n and not self.center.any():
            return read_vector("theta", theta, n) / self.scale
        if np.size(theta) != n + 1:
            raise ValueError(f"theta must have {n + 1} entries (the intercept, then one per column of X)")
        vector = read_vector("theta", theta, n + 1)
        coef = vector[1:] / self.scale
        return np.concatenate([[vector[0] - self.center @ coef], coef])


def scale_features(X: Input, by: str = "std", *, intercept: bool = True, weights: Input = None) -> ScaledFeatures:
    """Centre each column on its mean and divide it by its standard deviation ("std", over m) or its "range".

    A constant column keeps the scale 1. Columns are not centred with intercept=False, since only an intercept can
    undo the shift, nor when X is sparse, since that would fill it in.
    """
    require_choice("by", by, ("std", "range"))
    matrix, names = read_matrix(X), column_names(X)
    require_finite("X", matrix, names)
    shares = read_weights(weights, matrix.shape[0])
    counted = matrix if shares is None else matrix[np.flatnonzero(shares)]
    shares = np.ones(matrix.shape[0]) if shares is None else shares[shares > 0]
    shares = shares / shares.sum()
    low, high = dense(counted.min(axis=0)).ravel(), dense(counted.max(axis=0)).ravel()
    mean = np.clip(counted.T @ shares, low, high)
    scale = np.where(high > low, high - low, 1.0)
    if by == "std":
        scale = np.where(high > low, scale * np.sqrt(_variance(counted, shares, mean, scale)), 1.0)
    center = mean if intercept and isinstance(matrix, np.ndarray) else np.zeros_like(mean)
    return ScaledFeatures(_rescale(matrix, center, scale), center, scale, names)


def _variance(X: Matrix, shares: Array, mean: Array, unit: Array) -> Array:
    """Each column's variance in its own unit, so that the squares neither overflow nor vanish."""
    if isinstance(X, np.ndarray):
        return np.asarray(shares @ ((X - mean) / unit) ** 2)
    rows, columns = X.tocoo().coords
    stored = np.bincount(columns, shares[rows] * ((X.data - mean[columns]) / unit[columns]) ** 2, len(mean))
    has_zeros = np.bincount(columns, minlength=len(mean)) < len(shares)
    share_of_zeros = np.maximum(1 - np.bincount(columns, shares[rows], len(mean)), 0) * has_zeros
    return np.asarray(stored + share_of_zeros * (mean / unit) ** 2)


def _rescale(X: Matrix, center: Array, scale: Array) -> Matrix:
    if isinstance(X, np.ndarray) or center.any():
        return (dense(X) - center) / scale
    return sparse.csr_array((X.data / scale[X.indices], X.indices, X.indptr), shape=X.shape)
