"""Least squares and ridge: each route for large data against QR, and the statistics against their formulas."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import numerics
from numerics.inputs import read_data
from numerics.reduction import gram_matrix
from numerics.refinement import backward_error


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize(("m", "n", "route"), [(3000, 20, "normal"), (60, 700, "dual")])
def test_quick_routes_agree_with_qr(regression, m, n, route, weighted, intercept):
    X, y, weights = regression(m, n)
    options = {"intercept": intercept, "weights": weights if weighted else None}
    fit, careful = numerics.least_squares(X, y, **options), numerics.least_squares(X, y, "qr", **options)
    assert (fit.method, fit.rank) == (route, careful.rank)
    np.testing.assert_allclose(fit.theta, careful.theta, atol=1e-13)
    np.testing.assert_allclose(fit.standard_errors, careful.standard_errors, rtol=1e-11)


@pytest.mark.parametrize("per_column", [True, False])
@pytest.mark.parametrize(("m", "n", "route"), [(3000, 20, "normal"), (100, 400, "dual")])
def test_large_ridge_solves_its_normal_equations(regression, rng, m, n, route, per_column):
    X, y, weights = regression(m, n)
    lam = rng.uniform(1, 50, n) if per_column else 7
    fit = numerics.ridge(X, y, lam, weights=weights)
    assert fit.method == route
    np.testing.assert_allclose(numerics.gradient(X, y, fit.theta, lam, weights=weights), 0, atol=1e-12)


def test_large_dummy_columns_keep_the_quick_route_and_the_least_norm(rng):
    X = np.column_stack([np.eye(6)[rng.integers(6, size=6000)], rng.standard_normal(6000), np.full(6000, 0.1)])
    y = X @ np.arange(8) + rng.standard_normal(6000)
    fit = numerics.least_squares(X, y)
    assert (fit.method, fit.rank) == ("normal", 7)
    np.testing.assert_allclose(fit.coef, np.linalg.pinv(X - X.mean(axis=0), rtol=1e-10) @ y, atol=1e-11)


def test_a_large_nearly_dependent_column_is_not_dropped(rng):
    X = rng.standard_normal((9000, 4))
    X[:, 3] = X[:, 0] + 1e-10 * rng.standard_normal(9000)
    fit = numerics.least_squares(X, X[:, 3] - X[:, 0])
    assert (fit.method, fit.rank) == ("qr", 5)
    np.testing.assert_allclose(fit.coef, [-1, 0, 0, 1], atol=1e-9)


@pytest.mark.parametrize("m", [20, 20_000])
def test_a_column_that_differs_only_by_rounding_is_dependent(rng, m):
    celsius = rng.uniform(19, 21, m)
    fit = numerics.least_squares(np.column_stack([celsius, celsius + 273.15]), 2 * celsius + rng.standard_normal(m))
    assert fit.rank == 2
    assert fit.coef[0] == pytest.approx(fit.coef[1])


def test_a_huge_duplicate_does_not_stand_in_for_a_tiny_column(exact, rng):
    X = numerics.polynomial_features(rng.uniform(0, 1000, 20), 5)
    X, y = np.column_stack([X, X[:, -1]]), rng.standard_normal(20)
    np.testing.assert_allclose(
        numerics.least_squares(X, y).coef, exact.ridge(X, y, 0, True, np.ones(20))[1], rtol=1e-12
    )


def test_a_constant_column_stays_zero_under_a_tiny_penalty():
    assert numerics.ridge([1e9] * 3, [1, 2, 4], 1e-20, weights=[0.1, 2, 300]).coef == 0


@pytest.mark.parametrize("m", [12, 20_000])
def test_scales_at_the_ends_of_the_range(regression, m):
    X, y, _ = regression(m, 2)
    plain, fit = numerics.least_squares(X, y), numerics.least_squares(X * [1e200, 1e-200], y)
    np.testing.assert_allclose(fit.theta * [1, 1e200, 1e-200], plain.theta, rtol=1e-12)
    np.testing.assert_allclose(fit.standard_errors * [1, 1e200, 1e-200], plain.standard_errors, rtol=1e-10)


def test_an_answer_that_overflows_is_not_a_success():
    with pytest.warns(numerics.ConvergenceWarning):
        assert not numerics.least_squares([1e-300, 2e-300], [1e300, 3e300]).converged


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_backward_error_sees_a_wrong_answer(regression, offset):
    X, y, _ = regression(50, 3)
    X[:, 0] += offset
    fit = numerics.least_squares(X, y)
    w, centred = fit.coef + np.array([0, 1e-6, 0]), X - X.mean(axis=0)
    moments = gram_matrix(read_data(X, y, None, True))[1]
    gradient = centred.T @ (y - y.mean() - centred @ w)
    error = backward_error(moments, np.zeros(3), moments.intercept_for(w), w, 0, gradient)
    assert fit.certificate < 1e-15 < 1e-8 < error < 1e-6
    assert not replace(fit, certificate=error).converged
    assert not replace(fit, certificate=np.nan).converged


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("order", "CF")
def test_tall_least_squares_allocates_under_a_quarter_of_x(regression, dtype, order):
    X, y, weights = regression(40_000, 40)
    X = np.asarray(X + 50, dtype=dtype, order=order)
    tracemalloc.start()
    numerics.least_squares(X, y, weights=weights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_statistics_follow_their_formulas(regression):
    X, y, weights = regression(40, 3)
    fit, design = numerics.least_squares(X, y, weights=weights), np.column_stack([np.ones(40), X])
    rss, freedom = weights @ (y - fit.predict(X)) ** 2, np.count_nonzero(weights) - 4
    covariance = rss / freedom * np.linalg.inv(design.T * weights @ design)
    errors = np.sqrt(covariance.diagonal())
    assert fit.rss == pytest.approx(rss)
    assert fit.r_squared == pytest.approx(1 - rss / (weights @ (y - np.average(y, weights=weights)) ** 2))
    np.testing.assert_allclose(fit.covariance, covariance)
    np.testing.assert_allclose(fit.confidence_intervals(0.9).T, stats.t.interval(0.9, freedom, fit.theta, errors))
    np.testing.assert_allclose(fit.p_values, 2 * stats.t.sf(np.abs(fit.theta / errors), freedom))
    columns = (X - np.average(X, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    assert fit.condition == pytest.approx(np.linalg.cond(columns / np.linalg.norm(columns, axis=0)))


def test_only_identified_parameters_have_standard_errors(regression):
    X, y, _ = regression(30, 2)
    errors = numerics.least_squares(X, y).standard_errors
    duplicated = numerics.least_squares(X[:, [0, 1, 1]], y)
    np.testing.assert_allclose(duplicated.standard_errors, [*errors[:2], np.nan, np.nan])
    assert "dependent" in duplicated.summary()
    with_ones = numerics.least_squares(np.column_stack([X, np.ones(30)]), y)
    np.testing.assert_allclose(with_ones.standard_errors, [np.nan, *errors[1:], np.nan])


def test_one_row():
    fit = numerics.least_squares([[1, 2]], [3])
    assert fit.theta.tolist() == [3, 0, 0]
    assert "No degrees of freedom" in fit.summary()
    np.testing.assert_allclose(numerics.least_squares([[1, 2]], [5], intercept=False).coef, [1, 2])


def test_summary_keeps_the_names():
    lines = numerics.least_squares(pd.DataFrame({"area": [0, 1, 2, 3]}), [1, 3, 4, 8]).summary().splitlines()
    assert [line.split()[:2] for line in lines[3:5]] == [["intercept", "0.7"], ["area", "2.2"]]
    assert lines[6] == "R² 0.930769, residual standard deviation 0.948683 on 2 degrees of freedom"
