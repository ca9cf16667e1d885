"""The textbook loss J_λ(θ) = (Σ s r² + Σ lam w²) / 2m and its derivatives.

X has no column of ones. With an intercept θ = (b, w) and b is not penalised; without one θ = w.
"""

import numpy as np

from numerics.inputs import Array, Data, Input, dense, read_data, read_penalties, read_theta


def loss(X: Input, y: Input, theta: Input, lam: Input = 0, intercept: bool = True, weights: Input = None) -> float:
    """J_λ(θ) = (‖Xθ − y‖² + λθᵀDθ) / 2m, where m is the number of rows."""
    data = read_data(X, y, weights, intercept)
    return loss_and_gradient(data, read_theta("theta", theta, data), read_penalties(lam, data.n))[0]


def gradient(X: Input, y: Input, theta: Input, lam: Input = 0, intercept: bool = True, weights: Input = None) -> Array:
    """∇J_λ(θ) = (Xᵀ(Xθ − y) + λDθ) / m."""
    data = read_data(X, y, weights, intercept)
    return loss_and_gradient(data, read_theta("theta", theta, data), read_penalties(lam, data.n))[1]


def hessian(X: Input, y: Input, theta: Input, lam: Input = 0, intercept: bool = True, weights: Input = None) -> Array:
    """∇²J_λ = (XᵀX + λD) / m, the same at every θ."""
    data = read_data(X, y, weights, intercept)
    read_theta("theta", theta, data)
    return hessian_matrix(data, read_penalties(lam, data.n))


def loss_and_gradient(data: Data, theta: Array, penalties: Array) -> tuple[float, Array]:
    b, w = data.split(theta)
    error = data.X @ w + b - data.y
    weighted = data.weigh(error)
    value = float(weighted @ error + (penalties * w) @ w) / (2 * data.m)
    return value, data.join(weighted.sum(), data.X.T @ weighted + penalties * w) / data.m


def hessian_matrix(data: Data, penalties: Array) -> Array:
    weights = data.weigh(np.ones(data.m))
    rooted = data.X if data.weights is None else data.X * np.sqrt(weights)[:, None]
    matrix = dense(rooted.T @ rooted) + np.diag(penalties)
    if data.intercept:
        sums = data.X.T @ weights
        matrix = np.block([[weights.sum(), sums], [sums[:, None], matrix]])
    return matrix / data.m
