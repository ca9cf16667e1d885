"""Batch gradient descent on J_λ, exactly as in the textbook."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from numerics.design import Design
from numerics.fits import Callback, Fit
from numerics.inputs import EPS, Array, Data, Input, read_count, read_data, read_number, read_penalties, read_theta
from numerics.objective import hessian_matrix, loss_and_gradient
from numerics.units import column_sizes, exponents

SMALL_ORDER = 200
LARGEST_EXPONENT = 450


@dataclass(frozen=True, kw_only=True, eq=False)
class DescentFit(Fit):
    """`history[t]` is J_λ after t steps, and `lipschitz` is L, the largest eigenvalue of the Hessian."""

    history: Array = field(repr=False)
    step: float
    lipschitz: float


def gradient_descent(
    X: Input,
    y: Input,
    lam: Input = 0,
    step: float | None = None,
    *,
    intercept: bool = True,
    weights: Input = None,
    start: Input = None,
    max_iter: int = 10_000,
    tol: float = 1e-8,
    callback: Callback = None,
) -> DescentFit:
    """Repeat θ ← θ − step·∇J_λ(θ) from `start` (zero by default), on the data as given.

    The default step is 1/L. A step of 2/L or more raises a ValueError as soon as it raises the loss. `callback`
    receives a copy of θ after every step. The certificate is the largest entry of the gradient, taken for centred
    columns of unit length and relative to the length of the centred y, so that it depends on no unit or offset.
    """
    data = read_data(X, y, weights, intercept)
    penalties = read_penalties(lam, data.n)
    theta = np.zeros(data.n + data.intercept) if start is None else read_theta("start", start, data)
    max_iter, tol = read_count("max_iter", max_iter), read_number("tol", tol)
    _require_representable(data)
    lipschitz = _lipschitz(data, penalties)
    step = 1 / (lipschitz or 1) if step is None else read_number("step", step, positive=True)
    stationarity = _stationarity(data, penalties)

    value, slope = loss_and_gradient(data, theta, penalties)
    history = [value]
    while len(history) <= max_iter and stationarity(slope) > tol:
        theta = theta - step * slope
        with np.errstate(over="ignore", invalid="ignore"):
            value, slope = loss_and_gradient(data, theta, penalties)
        if callback:
            callback(theta.copy())
        if step * lipschitz >= 2 and not value <= history[-1] * (1 + 64 * EPS):
            raise ValueError(
                f"step {step:.6g} diverges: the loss rose from {history[-1]:.6g} to {value:.6g} at iteration "
                f"{len(history)}; the step must be below 2/L = {2 / lipschitz:.6g}, where L is the largest "
                "eigenvalue of the Hessian (leave it out to use 1/L)"
            )
        history.append(value)

    b, w = data.split(theta)
    fit = DescentFit(
        coef=w,
        intercept=b,
        certificate=stationarity(slope),
        tolerance=tol,
        method="gradient descent",
        iterations=len(history) - 1,
        has_intercept=data.intercept,
        names=data.names,
        history=np.array(history),
        step=step,
        lipschitz=lipschitz,
    )
    too_long = step * lipschitz >= 2 * (1 - 64 * EPS)
    advice = f"the step must be below 2/L = {2 / lipschitz:.6g}" if too_long else "use scale_features or raise max_iter"
    fit.warn_unless_converged("gradient_descent", advice)
    return fit


def largest_eigenvalue(multiply: Callable[[Array], Array], order: int) -> float:
    """Of a positive semidefinite matrix known by its products with vectors."""
    if order <= SMALL_ORDER:
        return float(np.linalg.eigvalsh([multiply(unit) for unit in np.eye(order)])[-1])
    from scipy.sparse.linalg import LinearOperator, eigsh

    start = np.random.default_rng(0).standard_normal(order)
    if not multiply(start).any():
        return 0.0
    operator = LinearOperator((order, order), matvec=multiply, dtype=np.float64)
    return float(eigsh(operator, k=1, which="LA", v0=start, return_eigenvectors=False)[0])


def _require_representable(data: Data) -> None:
    """The iteration runs on the data as given, so their squares must neither overflow nor vanish."""
    root = 1 if data.weights is None else np.sqrt(data.weights.max())
    sizes = np.append(column_sizes(data.X), np.abs(data.y).max())
    for j in np.flatnonzero(np.abs(exponents(sizes)) + np.abs(exponents(root)) > LARGEST_EXPONENT):
        name = "y" if j == data.n else f"column {j} of X"
        raise ValueError(f"the weighted squares of {name} are outside the range of float64; rescale it")


def _lipschitz(data: Data, penalties: Array) -> float:
    homogeneous = Data(data.X, np.zeros(data.m), data.weights, data.intercept)
    order = data.n + data.intercept
    if order <= SMALL_ORDER:
        return float(np.linalg.eigvalsh(hessian_matrix(data, penalties))[-1])
    return largest_eigenvalue(lambda v: loss_and_gradient(homogeneous, v, penalties)[1], order)


def _stationarity(data: Data, penalties: Array) -> Callable[[Array], float]:
    design = Design(data)
    lengths = np.sqrt(design.squared_lengths + penalties)
    lengths[lengths == 0] = np.inf
    size = float(np.linalg.norm(design.y) or np.sqrt(data.weigh(data.y) @ data.y) or 1)

    def measure(slope: Array) -> float:
        along_b, along_w = data.split(slope * data.m)
        centred = np.abs(along_w - design.x_mean * along_b) / lengths
        return float(np.maximum(centred.max(), abs(along_b) / np.sqrt(data.total_weight))) / size

    return measure
