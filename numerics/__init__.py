"""Solvers for linear regression that return each answer with its certificate.

With r = y − b − Xw and sample weights s, the objective is ½ Σ s r², plus (lam/2)‖w‖² for ridge and lam‖w‖₁ for the
lasso. X has no column of ones, and the intercept b is never penalised.
"""

from numerics.descent import DescentFit, gradient_descent
from numerics.direct import least_squares, ridge
from numerics.duality import soft_threshold
from numerics.features import ScaledFeatures, polynomial_features, scale_features
from numerics.fits import ConvergenceWarning, DirectFit, Fit
from numerics.folds import LassoCVFit, lasso_cv
from numerics.inference import LeastSquaresFit
from numerics.l1 import elastic_net, lasso, lasso_path
from numerics.lasso_task import LassoFit, LassoPath
from numerics.leave_one_out import RidgeCVFit, ridge_cv
from numerics.objective import gradient, hessian, loss

__all__ = [
    "ConvergenceWarning",
    "DescentFit",
    "DirectFit",
    "Fit",
    "LassoCVFit",
    "LassoFit",
    "LassoPath",
    "LeastSquaresFit",
    "RidgeCVFit",
    "ScaledFeatures",
    "elastic_net",
    "gradient",
    "gradient_descent",
    "hessian",
    "lasso",
    "lasso_cv",
    "lasso_path",
    "least_squares",
    "loss",
    "polynomial_features",
    "ridge",
    "ridge_cv",
    "scale_features",
    "soft_threshold",
]
