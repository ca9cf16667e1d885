import numpy as np
import pytest
from scipy import sparse

import numerics


def refitted_errors(X, y, lams, weights, intercept):
    """Leave-one-out from the hat matrix of each penalty's own QR factorisation."""
    root, n = np.sqrt(weights), X.shape[1]
    design = np.column_stack([np.ones((len(y), int(intercept))), X]) * root[:, None]
    for lam in lams:
        Q = np.linalg.qr(np.vstack([design, np.sqrt(lam) * np.eye(n + intercept)[intercept:]]))[0][: len(y)]
        yield np.sum(((root * y - Q @ (root * y @ Q)) / (1 - (Q**2).sum(axis=1))) ** 2) / weights.sum()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("m", "n", "decades"), [(3000, 20, 0), (3000, 20, 7), (180, 300, 0), (180, 300, 2)])
def test_large_ridge_cv(regression, m, n, decades, intercept):
    X, y, weights = regression(m, n)
    X *= np.logspace(-decades, decades, n)
    lams = [1e3, 0.1, 10] + [1e-12] * (m > n)
    fit = numerics.ridge_cv(X, y, lams, intercept=intercept, weights=weights)
    expected = list(refitted_errors(X, y, lams, weights, intercept))
    np.testing.assert_allclose(fit.errors, expected, rtol=1e-7)
    assert fit.lam == lams[np.argmin(expected)]
    ridge = numerics.ridge(X, y, fit.lam, intercept=intercept, weights=weights)
    np.testing.assert_allclose(fit.theta, ridge.theta, rtol=1e-7)


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_ridge_cv_with_duplicate_columns_and_a_tiny_penalty(rng, store):
    X = sparse.random_array((7000, 20), density=0.1, rng=rng).toarray()
    y = rng.standard_normal(7000)
    fit = numerics.ridge_cv(store(np.hstack([X, X])), y, [1e-14, 2])
    np.testing.assert_allclose(fit.errors, list(refitted_errors(X, y, [0, 1], np.ones(7000), True)), rtol=1e-9)


def test_a_row_that_alone_sets_a_huge_column(regression):
    X, y, _ = regression(8, 3)
    X[:, 0], X[:, 1] = 1e9 * (np.arange(8) == 2), 1e-4 * X[:, 1]
    others = [np.arange(8) != i for i in range(8)]
    errors = [y[~rows] - numerics.ridge(X[rows], y[rows], 1e-9).predict(X[~rows]) for rows in others]
    assert numerics.ridge_cv(X, y, [1e-9]).errors == pytest.approx([np.mean(np.square(errors))])


@pytest.mark.parametrize("choose", [numerics.ridge_cv, numerics.lasso_cv])
def test_the_default_grid_follows_the_units_and_holds_the_best_penalty(regression, choose):
    X, y, _ = regression(60, 30)
    fit, rescaled = choose(X, y), choose(X * 1e40, y * 1e-5)
    assert len(fit.lams) == 100
    assert fit.lams.min() < fit.lam < fit.lams.max()
    np.testing.assert_allclose(rescaled.coef * 1e45, fit.coef, atol=1e-10)


def test_lasso_cv_equals_fitting_each_fold(regression):
    X, y, weights = regression(30, 8)
    lams, rows = [0.5, 40, 5], np.arange(30)
    folds = [(rows[rows % 3 != k], rows[rows % 3 == k]) for k in range(3)]
    expected = np.zeros(3)
    for train, test in folds:
        for k, lam in enumerate(lams):
            part = numerics.lasso(
                X[train], y[train], lam * weights[train].sum() / weights.sum(), weights=weights[train]
            )
            expected[k] += weights[test] @ (y[test] - part.predict(X[test])) ** 2 / weights.sum()
    fit = numerics.lasso_cv(X, y, lams, folds, weights=weights)
    np.testing.assert_allclose(fit.errors, expected)
    np.testing.assert_allclose(fit.theta, numerics.lasso(X, y, lams[expected.argmin()], weights=weights).theta)


def test_a_fold_that_does_not_converge_spoils_the_fit(regression, rng):
    with pytest.warns(numerics.ConvergenceWarning):
        fit = numerics.lasso_cv(regression(30, 60)[0], rng.standard_normal(30), [1e9, 1e-3], max_iter=1)
    assert not fit.converged
