import warnings
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from flint import fmpq, fmpq_mat


@pytest.fixture(autouse=True)
def warnings_are_errors():
    """A solver that did not converge, or let an overflow through, fails the test unless it is expected to."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("error", UserWarning)
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def regression(rng):
    """Make correlated columns with means, a sparse truth, and weights of which some are zero."""

    def make(m, n):
        X = rng.standard_normal((m, n)) + 0.5 * rng.standard_normal((m, 1)) + rng.uniform(-3, 3, n)
        y = X[:, :5] @ rng.uniform(1, 2, min(n, 5)) + 4 + rng.standard_normal(m)
        return X, y, np.append(1.0, rng.choice([0, 0.5, 1, 3], m - 1))

    return make


def rational(array):
    array = np.asarray(array, dtype=float).reshape(len(array), -1)
    return fmpq_mat(*array.shape, [fmpq(*value.as_integer_ratio()) for value in array.ravel().tolist()])


def rounded(column):
    return np.array([float(Fraction(int(entry.p), int(entry.q))) for entry in column.entries()])


def centred(X, y, weights, intercept):
    ones, S = rational(np.ones(len(y))), rational(np.diag(weights))
    mean = ones.transpose() * S * int(intercept) / (ones.transpose() * S * ones)[0, 0]
    X, y = rational(X), rational(y)
    return X - ones * (mean * X), y - ones * (mean * y), S, mean * X, mean * y


def exact_ridge(X, y, lam, intercept, weights):
    """The intercept, the w of least norm, and the rank."""
    A, target, S, x_mean, y_mean = centred(X, y, weights, intercept)
    hessian = A.transpose() * S * A + rational(np.diag(lam * np.ones(X.shape[1])))
    echelon, rank = hessian.rref()
    w = rational(np.zeros(X.shape[1]))
    if rank:
        rows = fmpq_mat(echelon.tolist()[:rank])
        w = rows.transpose() * (rows * hessian * rows.transpose()).solve(rows * A.transpose() * S * target)
    return rounded(y_mean - x_mean * w)[0], rounded(w), rank + intercept


def exact_lasso(X, y, lam, intercept, weights, signs):
    """The stationary point with these signs, and its correlations: together they prove or disprove optimality."""
    A, target, S, _, _ = centred(X, y, weights, intercept)
    w = rational(np.zeros(len(signs)))
    if signs.any():
        pick = rational(np.eye(len(signs))[:, signs != 0])
        B = A * pick
        w = pick * (B.transpose() * S * B).solve(B.transpose() * S * target - rational(lam * signs[signs != 0]))
    return rounded(w), rounded(A.transpose() * S * (target - A * w))


@pytest.fixture(scope="session")
def exact():
    """Solutions in rational arithmetic, rounded once."""
    return SimpleNamespace(ridge=exact_ridge, lasso=exact_lasso)
