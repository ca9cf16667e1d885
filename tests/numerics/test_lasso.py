"""The lasso's methods against the textbook, its certificate against the definition, and its paths."""

import numpy as np
import pytest
from sklearn import linear_model

import numerics
from numerics import working_set

METHODS = ["auto", "coordinate", "subgradient", "ista", "fista", "lars"]


def soft(z, lam):
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0)


def objective(X, y, lam, w):
    return np.sum((y - X @ w) ** 2) / 2 + lam * np.abs(w).sum()


def relative_gap(X, y, lam, w):
    r = y - X @ w
    u = r * min(1, lam / np.abs(X.T @ r).max())
    return 1 - (y @ u - u @ u / 2) / objective(X, y, lam, w)


def centre(X, y, weights):
    root = np.sqrt(weights)
    return (X - np.average(X, axis=0, weights=weights)) * root[:, None], (y - np.average(y, weights=weights)) * root


def textbook(method, X, y, lam, w, step):
    ahead, t = w, 1
    for k in range(1, 7):
        previous, w = w, w.copy()
        if method == "coordinate":
            for j, column in enumerate(X.T):
                w[j] = soft(column @ (y - X @ w + column * w[j]), lam) / (column @ column)
        elif method == "subgradient":
            w -= step / np.sqrt(k) * (X.T @ (X @ w - y) + lam * np.sign(w))
        else:
            w = soft(ahead - step * X.T @ (X @ ahead - y), step * lam)
            following = (1 + np.sqrt(1 + 4 * t**2)) / 2
            ahead, t = w + (method == "fista") * (t - 1) / following * (w - previous), following
        yield w


@pytest.mark.parametrize(
    ("method", "step"), [("coordinate", None), *((method, step) for method in METHODS[2:5] for step in (None, 1e-3))]
)
def test_iterates_are_the_textbook_ones(regression, rng, method, step):
    X, y, _ = regression(12, 5)
    start, seen = rng.standard_normal(5), []
    with pytest.warns(numerics.ConvergenceWarning):
        fit = numerics.lasso(X, y, 3, method, intercept=False, start=start, step=step, max_iter=6, callback=seen.append)
    np.testing.assert_allclose(seen, list(textbook(method, X, y, 3, start, step or np.linalg.norm(X, 2) ** -2)))
    assert (fit.iterations, fit.converged) == (6, False)
    assert fit.certificate == pytest.approx(relative_gap(X, y, 3, fit.coef))


def test_the_subgradient_method_keeps_its_best_iterate():
    X, y, seen = np.eye(2), np.array([3, 0.1]), []
    with pytest.warns(numerics.ConvergenceWarning):
        fit = numerics.lasso(X, y, 1, "subgradient", intercept=False, max_iter=40, callback=seen.append)
    values = [objective(X, y, 1, w) for w in seen]
    assert objective(X, y, 1, fit.coef) == min(values) < values[-1]


def test_lars_visits_the_knots_of_the_path_and_resumes_from_one(regression):
    X, y, _ = regression(15, 12)
    alphas, _, knots = linear_model.lars_path(X, y, method="lasso", alpha_min=1e-3)
    assert (np.diff(knots != 0) & (knots[:, 1:] == 0)).any(), "some column should leave"
    seen, resumed = [], []
    numerics.lasso(X, y, 15e-3, "lars", intercept=False, callback=seen.append)
    np.testing.assert_allclose(seen, knots.T[1:], atol=1e-9)
    start = numerics.lasso(X, y, 15 * alphas[5:7].mean(), intercept=False).coef
    numerics.lasso(X, y, 15e-3, "lars", intercept=False, start=start, callback=resumed.append)
    np.testing.assert_allclose(resumed, seen[5:], atol=1e-9)


@pytest.mark.parametrize("method", ["coordinate", "ista", "fista", "lars"])
def test_methods_agree_with_an_intercept_weights_and_a_start(regression, method):
    X, y, weights = regression(40, 6)
    X[:, 5], seen = 2, []
    fit = numerics.lasso(X, y, 9, method, 1e-12, weights=weights, start=np.ones(7), callback=seen.append)
    np.testing.assert_allclose(fit.theta, numerics.lasso(X, y, 9, weights=weights).theta, atol=1e-8)
    np.testing.assert_array_equal(seen[-1], fit.theta)


@pytest.mark.parametrize("method", METHODS)
def test_running_out_of_iterations_warns(regression, method):
    X, y, _ = regression(30, 60)
    seen = []
    with pytest.warns(numerics.ConvergenceWarning, match="did not converge"):
        fit = numerics.lasso(X, y, 0.01, method, max_iter=1, callback=seen.append)
    assert (fit.converged, fit.iterations, len(seen)) == (False, 1, 1)


@pytest.mark.parametrize("method", ["ista", "fista"])
def test_a_diverging_step_is_an_error(method):
    with pytest.raises(ValueError, match=r"diverges.*1/L = 0\.25"):
        numerics.lasso([2.0], [1.0], 0.1, method, intercept=False, step=3)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(("m", "n"), [(60, 400), (3000, 60), (6000, 100)])
def test_single_fits_and_paths_close_the_gap(regression, m, n, copies):
    X, y, weights = regression(m, n)
    X = np.tile(X, copies)
    A, target = centre(X, y, weights)
    path = numerics.lasso_path(X, y, weights=weights)
    assert path.lams[0] == pytest.approx(np.abs(A.T @ target).max())
    assert path.coefs.shape == (100, n * copies)
    assert path.converged
    assert not path.coefs[0].any()
    assert max(relative_gap(A, target, lam, w) for lam, w in zip(path.lams, path.coefs, strict=True)) < 1e-10
    fit = numerics.lasso(X, y, path.lams[70], weights=weights)
    assert fit.method == "active set"
    np.testing.assert_allclose(fit.predict(X), path.predict(X)[70], atol=1e-9)


def test_a_path_keeps_the_order_given_and_ends_in_least_squares(regression):
    X, y, _ = regression(30, 4)
    path = numerics.lasso_path(X, y, [1, 0, 50, 1])
    expected = [numerics.lasso(X, y, lam, "lars").theta for lam in (1, 0, 50, 1)]
    np.testing.assert_allclose([fit.theta for fit in path], expected, atol=1e-11)
    np.testing.assert_allclose(path[1].theta, numerics.least_squares(X, y).theta)


def test_a_path_that_does_not_converge_warns(regression):
    with pytest.warns(numerics.ConvergenceWarning, match="at 1 of 2 penalties"):
        assert not numerics.lasso_path(*regression(30, 60)[:2], [1e9, 0.01], max_iter=1).converged


def test_a_warm_start_saves_work(regression):
    X, y, _ = regression(50, 200)
    cold = numerics.lasso(X, y, 1)
    warm = numerics.lasso(X, y, 1, start=cold.theta)
    assert warm.iterations == 0 < cold.iterations
    np.testing.assert_allclose(warm.theta, cold.theta, atol=1e-11)


def test_a_tiny_penalty_is_solved_from_any_start_and_truly_certified(regression, rng):
    X, y, _ = regression(8, 20)
    sparsest = np.abs(numerics.lasso(X, y, 1e-6).coef).sum()
    assert np.abs(numerics.lasso(X, y, 1e-12, start=rng.standard_normal(21)).coef).sum() == pytest.approx(
        sparsest, 1e-5
    )
    with pytest.warns(numerics.ConvergenceWarning):
        numerics.lasso(X, y, 1e-12, "coordinate", start=numerics.least_squares(X, y).theta, max_iter=5)


def test_columns_too_dependent_for_a_gram_matrix(exact, rng):
    x = rng.uniform(0, 10, 60)
    X, y = numerics.polynomial_features(x, 10), np.sin(x)
    fit = numerics.lasso(X, y, 0.01)
    w, correlations = exact.lasso(X, y, 0.01, True, np.ones(60), np.sign(fit.coef))
    assert np.abs(correlations).max() <= 0.01
    np.testing.assert_allclose(fit.coef, w, rtol=1e-6)


def test_a_support_too_large_to_factor(regression, monkeypatch):
    X, y, _ = regression(80, 40)
    expected = numerics.elastic_net(X, y, 1, 2)
    monkeypatch.setattr(working_set, "MOST_COLUMNS", 10)
    fit = numerics.elastic_net(X, y, 1, 2, 1e-11)
    assert fit.method == "fista"
    np.testing.assert_allclose(fit.theta, expected.theta, atol=1e-7)


@pytest.mark.parametrize("shape", [(40, 6), (15, 50)])
def test_the_elastic_net_is_a_lasso_with_more_rows(regression, shape):
    X, y, weights = regression(*shape)
    A, target = centre(X, y, weights)
    w = numerics.elastic_net(X, y, 2, 9, weights=weights).coef
    assert relative_gap(np.vstack([A, 3 * np.eye(len(w))]), np.append(target, 0 * w), 2, w) < 1e-12
    np.testing.assert_allclose(numerics.elastic_net(X, y, 0, 9).theta, numerics.ridge(X, y, 9).theta)


def test_soft_threshold():
    assert numerics.soft_threshold([-3, -1, 0, 0.5, 2], 1).tolist() == [-2, 0, 0, 0, 1]
    assert numerics.soft_threshold([3, 3], [1, 5]).tolist() == [2, 0]
    assert isinstance(numerics.soft_threshold(3, 1), float)
