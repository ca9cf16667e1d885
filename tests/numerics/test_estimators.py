import numpy as np
import pytest
from sklearn import linear_model
from sklearn.utils.estimator_checks import check_estimator

from numerics import estimators

SETTINGS = {
    "LinearRegression": {},
    "Ridge": {"alpha": 3.0},
    "RidgeCV": {"alphas": [0.1, 3.0, 100.0]},
    "Lasso": {"alpha": 0.1, "tol": 1e-12},
    "ElasticNet": {"alpha": 0.1, "l1_ratio": 0.3, "tol": 1e-12},
    "LassoCV": {"alphas": 12, "cv": 3, "tol": 1e-12},
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", estimators.__all__)
def test_check_estimator(name):
    results = check_estimator(getattr(estimators, name)(), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("name", SETTINGS)
def test_alpha_means_what_it_does_in_scikit_learn(regression, name, weighted, fit_intercept):
    X, y, weights = regression(60, 7)
    options = (
        SETTINGS[name] | {"fit_intercept": fit_intercept} | ({"max_iter": 10**5} if "tol" in SETTINGS[name] else {})
    )
    ours, theirs = (
        getattr(module, name)(**options).fit(X, y, weights + 0.5 if weighted else None)
        for module in (estimators, linear_model)
    )
    for field in ("coef_", "intercept_", "alpha_", "alphas_", "mse_path_", "best_score_", "rank_"):
        if hasattr(theirs, field):
            np.testing.assert_allclose(getattr(ours, field), getattr(theirs, field), atol=1e-7, err_msg=field)


@pytest.mark.parametrize(
    ("name", "options"), [("Ridge", {"alpha": np.array([1.0, 50.0])}), ("RidgeCV", {}), ("RidgeCV", {"cv": 3})]
)
def test_several_targets(regression, name, options):
    X, y, _ = regression(30, 4)
    targets = np.column_stack([y, y[::-1]])
    ours, theirs = (getattr(module, name)(**options).fit(X, targets) for module in (estimators, linear_model))
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
