"""Sparse matrices too large to be treated as dense ones."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from scipy import sparse

import numerics
from numerics import direct, matrix_free

SOLVERS = {
    "least_squares": numerics.least_squares,
    "ridge": partial(numerics.ridge, lam=0.3),
    "ridge_cv": partial(numerics.ridge_cv, lams=[1, 10]),
    "lasso": partial(numerics.lasso, lam=2),
    "lars": partial(numerics.lasso, lam=2, method="lars"),
    "coordinate": partial(numerics.lasso, lam=8, method="coordinate", tol=1e-11),
    "lasso_cv": partial(numerics.lasso_cv, lams=[2, 4], folds=2),
}


def make(rng, m, n, density=0.05):
    """The last column is filled, with an offset that implicit centring alone would not survive."""
    X = sparse.random_array((m, n - 1), density=density, rng=rng, format="csc")
    y = X[:, :20] @ rng.uniform(2, 4, 20) + 0.1 * rng.standard_normal(m) + 3
    return sparse.hstack([X, 1e9 + rng.standard_normal((m, 1))], format="csc"), y, rng.integers(0, 4, m)


@pytest.mark.parametrize("shape", [(3000, 100), (150, 2100)])
@pytest.mark.parametrize("name", SOLVERS)
def test_sparse_equals_dense(rng, name, shape):
    X, y, weights = make(rng, *shape)
    fit, expected = (SOLVERS[name](matrix, y, weights=weights) for matrix in (X, X.toarray()))
    np.testing.assert_allclose(fit.coef, expected.coef, atol=1e-9)
    np.testing.assert_allclose(fit.predict(X), expected.predict(X.toarray()), atol=1e-6)


@pytest.mark.parametrize("lam", [0, 1e-12, 2])
@pytest.mark.parametrize(("m", "n", "duplicates"), [(3000, 100, 0), (3000, 100, 3), (150, 2000, 3)])
def test_lsqr_finds_the_least_norm_solution(rng, monkeypatch, m, n, duplicates, lam):
    monkeypatch.setattr(direct, "SPARSE_ORDER", 50)
    X, y, weights = make(rng, m, n)
    X = sparse.hstack([X * 2.0 ** (np.linspace(-13, 13, n).round() * (m > n)), 8 * X[:, :duplicates]])
    fit, expected = (numerics.ridge(matrix, y, lam, weights=weights) for matrix in (X, X.toarray()))
    assert fit.method == "lsqr"
    assert fit.rank == (None if duplicates and not lam else expected.rank)
    np.testing.assert_allclose(fit.coef, expected.coef, rtol=1e-7, atol=1e-11)


def test_lsqr_that_stops_early_warns(rng, monkeypatch):
    monkeypatch.setattr(direct, "SPARSE_ORDER", 50)
    monkeypatch.setattr(matrix_free, "LSQR_ITERATIONS", 8)
    with pytest.warns(numerics.ConvergenceWarning):
        assert "NOT CONVERGED" in numerics.least_squares(*make(rng, 3000, 100)[:2]).summary()


@pytest.mark.parametrize(
    ("name", "shape"),
    [*((name, (40_000, 4000)) for name in ("least_squares", "ridge", "lasso")), ("ridge_cv", (40_000, 300))],
)
def test_large_matrices_are_not_filled_in(rng, name, shape):
    X, y, weights = make(rng, *shape, density=0.002)
    tracemalloc.start()
    SOLVERS[name](X, y, weights=weights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * shape[0] * shape[1] / 5


def test_what_would_fill_in_a_large_matrix_is_refused():
    X, y = sparse.eye_array(6000), np.arange(6000)
    with pytest.raises(ValueError, match="would fill in"):
        numerics.least_squares(X, y, "qr")
    with pytest.raises(ValueError, match="the limit is 5000"):
        numerics.ridge_cv(X, y)


def test_the_textbook_functions_take_sparse_matrices(rng):
    X, y, weights = make(rng, 3000, 100)
    theta = rng.standard_normal(101)
    for function in (numerics.loss, numerics.gradient, numerics.hessian):
        np.testing.assert_allclose(
            function(X, y, theta, 2, True, weights), function(X.toarray(), y, theta, 2, True, weights)
        )
    fit = numerics.gradient_descent(X[:, :-1], y, 300)
    np.testing.assert_allclose(fit.theta, numerics.ridge(X[:, :-1], y, 300).theta, atol=1e-6)
