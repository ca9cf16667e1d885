"""Small problems full of ties and dependence, against exact solutions and under changes that must not matter."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import numerics

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def integers(shape, low, high):
    return arrays(np.int64, shape, elements=st.integers(low, high), fill=st.nothing()).map(lambda a: a.astype(float))


@st.composite
def problems(draw, least_rows=1):
    m, n, reach = draw(st.integers(least_rows, 9)), draw(st.integers(1, 6)), draw(st.sampled_from([9, 1, 100]))
    X, y, weights = draw(integers((m, n), -reach, reach)), draw(integers(m, -9, 9)), draw(integers(m, 0, 3))
    for target, first, second in draw(st.lists(st.tuples(*[st.integers(0, n - 1)] * 3), max_size=2)):
        X[:, target] = X[:, first] - draw(st.sampled_from([0, 1])) * X[:, second]
    weights[:least_rows] += 1
    return X, y, weights, draw(st.booleans())


def assert_close(actual, expected, rtol=1e-10):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=rtol * max(np.abs(expected).max(), 1e-3))


@seeded
@given(problems(), st.sampled_from(["auto", "normal", "qr", "svd"]))
def test_least_squares_is_the_exact_least_norm_solution(exact, problem, method):
    X, y, weights, intercept = problem
    b, w, rank = exact.ridge(X, y, 0, intercept, weights)
    fit = numerics.least_squares(X, y, method, intercept=intercept, weights=weights)
    assert fit.rank == rank
    assert_close([fit.intercept, *fit.coef], [b, *w], 1e-12)


@seeded
@given(st.integers(0, 10**6), st.sampled_from([0, 1e-9, 1]))
def test_full_rank_answers_are_correctly_rounded_whatever_the_scales_and_offsets(exact, seed, lam):
    rng = np.random.default_rng(seed)
    X = (rng.standard_normal((12, 4)) + rng.choice([0, 1e4, 1e9], 4)) * 10.0 ** rng.integers(-8, 9, 4)
    X[:, 0] = X[:, 1] + X[:, 1].std() * 1e-4 * rng.standard_normal(12)
    y, weights = rng.standard_normal(12), 10.0 ** rng.uniform(-1, 1, 12)
    b, w, _ = exact.ridge(X, y, lam, True, weights)
    np.testing.assert_allclose(numerics.ridge(X, y, lam, weights=weights).theta, [b, *w], rtol=3e-16)


@seeded
@given(problems(), st.data())
def test_ridge_is_exact_for_a_penalty_per_column(exact, problem, data):
    X, y, weights, intercept = problem
    lam = data.draw(integers(X.shape[1], 0, 3)) * data.draw(st.sampled_from([1, 1e-20, 1e6]))
    b, w, rank = exact.ridge(X, y, lam, intercept, weights)
    fit = numerics.ridge(X, y, lam, intercept=intercept, weights=weights)
    assert fit.rank == rank
    assert_close([fit.intercept, *fit.coef], [b, *w])


@seeded
@given(problems(least_rows=2))
def test_leave_one_out_equals_exact_refitting(exact, problem):
    X, y, weights, intercept = problem
    lams = [0, 1e-15, 0.5, 100]

    def left_out(lam, i):
        b, w, _ = exact.ridge(X, y, lam, intercept, weights * (np.arange(len(y)) != i))
        return y[i] - b - X[i] @ w

    rows = np.flatnonzero(weights)
    expected = [np.average([left_out(lam, i) ** 2 for i in rows], weights=weights[rows]) for lam in lams]
    fit = numerics.ridge_cv(X, y, lams, intercept=intercept, weights=weights)
    np.testing.assert_allclose(fit.errors, expected, rtol=1e-7, atol=1e-18)


@pytest.mark.parametrize("method", ["auto", "lars"])
@seeded
@given(problem=problems(), lam=st.sampled_from([1.0, 1e-6, 0.25, 4.0, 30.0]))
def test_lasso_meets_the_optimality_conditions_in_exact_arithmetic(exact, method, problem, lam):
    X, y, weights, intercept = problem
    fit = numerics.lasso(X, y, lam, method, intercept=intercept, weights=weights)
    signs = np.sign(fit.coef) * (np.abs(fit.coef) > 1e-14)
    w, correlations = exact.lasso(X, y, lam, intercept, weights, signs)
    assert (w * signs >= 0).all()
    assert np.abs(correlations).max() <= lam * (1 + 1e-6)
    assert_close(fit.coef, w)


# Each solver, and the powers of X's unit and y's unit that its penalty carries.
SOLVERS = {
    "least_squares": (lambda X, y, lam, **options: numerics.least_squares(X, y, **options), 0, 0),
    "ridge": (numerics.ridge, 2, 0),
    "lasso": (numerics.lasso, 1, 1),
    "lars": (partial(numerics.lasso, method="lars"), 1, 1),
}


@pytest.mark.parametrize("name", SOLVERS)
@settings(seeded, max_examples=30)
@given(problem=problems(), x_unit=st.sampled_from([1e-120, 1e-7, 3, 1e120]), y_unit=st.sampled_from([1e-150, 7, 1e150]))
def test_units_do_not_matter(name, problem, x_unit, y_unit):
    (X, y, weights, intercept), (solve, x_power, y_power) = problem, SOLVERS[name]
    options = {"intercept": intercept, "weights": weights}
    changed = solve(X * x_unit, y * y_unit, 2 * x_unit**x_power * y_unit**y_power, **options)
    assert_close(changed.predict(X[weights > 0] * x_unit) / y_unit, solve(X, y, 2, **options).predict(X[weights > 0]))


@seeded
@given(problems(), st.data())
def test_the_unit_of_each_column_does_not_change_the_fitted_values(problem, data):
    X, y, _, intercept = problem
    rescaled = X * 10.0 ** data.draw(integers(X.shape[1], -4, 4))
    fits = [numerics.least_squares(columns, y, intercept=intercept) for columns in (X, rescaled)]
    assert fits[0].rank == fits[1].rank
    assert_close(fits[1].predict(rescaled), fits[0].predict(X), 1e-7)


@pytest.mark.parametrize("name", SOLVERS)
@settings(seeded, max_examples=30)
@given(problem=problems(), shift=st.sampled_from([5, -1e4, 1e10]))
def test_shifts_move_only_the_intercept(name, problem, shift):
    (X, y, weights, _), solve = problem, SOLVERS[name][0]
    fit, moved = solve(X, y, 2, weights=weights), solve(X + shift, y - shift, 2, weights=weights)
    centred = (X - np.average(X, axis=0, weights=weights))[weights > 0]
    assert_close(centred @ moved.coef, centred @ fit.coef)
    assert np.average(y - shift - moved.predict(X + shift), weights=weights) == pytest.approx(0, abs=1e-12 * abs(shift))


@pytest.mark.parametrize("name", SOLVERS)
@settings(seeded, max_examples=30)
@given(problem=problems())
def test_a_weight_equals_repeating_the_row(name, problem):
    (X, y, weights, intercept), solve = problem, SOLVERS[name][0]
    rows = np.repeat(np.arange(len(y)), weights.astype(int))
    weighted, repeated = (
        solve(X, y, 2, intercept=intercept, weights=weights),
        solve(X[rows], y[rows], 2, intercept=intercept),
    )
    unique_at = X[rows] if name in ("lasso", "lars") else X
    assert_close(weighted.predict(unique_at), repeated.predict(unique_at))
