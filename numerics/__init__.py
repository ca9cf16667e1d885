"""Solvers for linear regression that return each answer with its certificate."""

from numerics.descent import gradient_descent
from numerics.direct import least_squares, ridge
from numerics.features import polynomial_features, scale_features
from numerics.fits import ConvergenceWarning, Fit
from numerics.objective import gradient, hessian, loss

__all__ = [
    "ConvergenceWarning",
    "Fit",
    "gradient",
    "gradient_descent",
    "hessian",
    "least_squares",
    "loss",
    "polynomial_features",
    "ridge",
    "scale_features",
]
