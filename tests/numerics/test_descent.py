"""The textbook loss, its derivatives, and gradient descent."""

import numpy as np
import pytest

import numerics


@pytest.mark.parametrize("intercept", [True, False])
def test_loss_and_derivatives_are_the_textbook_formulas(regression, rng, intercept):
    X, y, weights = regression(8, 3)
    full = np.column_stack([np.ones(8), X]) if intercept else X
    D, theta = np.diag([0.0] * intercept + [1, 1, 1]), rng.standard_normal(3 + intercept)
    error, arguments = full @ theta - y, (X, y, theta, 2, intercept, weights)
    assert numerics.loss(*arguments) == pytest.approx((weights @ error**2 + 2 * theta @ D @ theta) / 16)
    np.testing.assert_allclose(numerics.gradient(*arguments), (full.T @ (weights * error) + 2 * D @ theta) / 8)
    np.testing.assert_allclose(numerics.hessian(*arguments), (full.T * weights @ full + 2 * D) / 8)


def test_every_iterate_is_one_step_down_the_gradient(regression):
    X, y, _ = regression(10, 2)
    iterates = [np.array([1.0, 2, 3])]
    with pytest.warns(numerics.ConvergenceWarning, match="after 5 iterations") as caught:
        fit = numerics.gradient_descent(X, y, 2, 0.01, start=iterates[0], max_iter=5, callback=iterates.append)
    assert caught[0].filename == __file__
    assert not fit.converged
    np.testing.assert_allclose(iterates[1:], [t - 0.01 * numerics.gradient(X, y, t, 2) for t in iterates[:-1]])
    np.testing.assert_allclose(fit.history, [numerics.loss(X, y, t, 2) for t in iterates])


@pytest.mark.parametrize("n", [3, 210])
def test_the_default_step_is_one_over_l_and_reaches_ridge(regression, n):
    X, y, weights = regression(40, n)
    X -= X.mean(axis=0)
    fit = numerics.gradient_descent(X, y, 30, weights=weights)
    assert 1 / fit.step == pytest.approx(np.linalg.eigvalsh(numerics.hessian(X, y, fit.theta, 30, weights=weights))[-1])
    assert np.diff(fit.history).max() < 1e-14
    np.testing.assert_allclose(fit.theta, numerics.ridge(X, y, 30, weights=weights).theta, atol=1e-6)


def test_the_edge_of_stability():
    X, y = [2.0, -2.0], [1.0, -1.0]  # L = 4
    assert numerics.gradient_descent(X, y, step=0.49).coef == pytest.approx([0.5])
    with pytest.warns(numerics.ConvergenceWarning, match="2/L = 0.5"):
        numerics.gradient_descent(X, y, step=0.5, max_iter=20)
    with pytest.raises(ValueError, match=r"step 0\.51 diverges.*2/L = 0\.5"):
        numerics.gradient_descent(X, y, step=0.51)


@pytest.mark.parametrize("X", [[1e8 + 1, 1e8 + 2, 1e8 + 3], [1e-9, 2e-9, 3e-9]])
def test_stalling_on_an_offset_or_a_tiny_column_is_not_convergence(X):
    with pytest.warns(numerics.ConvergenceWarning, match="scale_features"):
        numerics.gradient_descent(X, [1, 2, 3], max_iter=200)
