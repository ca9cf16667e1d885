"""Least squares and ridge."""

import numpy as np

from numerics.design import Design
from numerics.fits import DirectFit
from numerics.inputs import Input, read_data, read_penalties


def least_squares(
    X: Input, y: Input, method: str = "auto", *, intercept: bool = True, weights: Input = None
) -> DirectFit:
    return ridge(X, y, 0, intercept=intercept, weights=weights)


def ridge(X: Input, y: Input, lam: Input, *, intercept: bool = True, weights: Input = None) -> DirectFit:
    data = read_data(X, y, weights, intercept)
    design = Design(data)
    A = np.vstack([design.X, np.diag(np.sqrt(read_penalties(lam, data.n)))])
    b = np.concatenate([design.y, np.zeros(data.n)])
    w, _, rank, values = np.linalg.lstsq(A, b, rcond=1e-13)
    error = np.linalg.norm(A.T @ (b - A @ w)) / (values[0] * (np.linalg.norm(b) + values[0] * np.linalg.norm(w)) or 1)
    return DirectFit(
        coef=w,
        intercept=float(design.y_mean - design.x_mean @ w),
        certificate=float(error),
        tolerance=1e-12,
        method="svd",
        iterations=0,
        has_intercept=intercept,
        names=data.names,
        rank=int(rank) + intercept,
        condition=float(values[0] / values[rank - 1]) if rank else 1.0,
    )
