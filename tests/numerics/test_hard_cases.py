"""Inputs on which other solvers have been reported to fail."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import numerics

CASES = json.loads(Path(__file__).with_name("hard_cases.json").read_text())
METHODS = {"least_squares": ["auto", "normal", "qr", "svd"], "ridge": [None], "lasso": ["auto", "lars"]}
RUNS = [
    pytest.param(case, method, id=f"{case['name']}-{method}") for case in CASES for method in METHODS[case["model"]]
]


def assert_solves(case, method, store, copies):
    """Repeating every row, with the penalty, keeps the answer but sends the problem down the paths for large data."""
    X = np.tile(np.array(case["X"], dtype=case["dtype"]), (copies, 1))
    y = np.tile(np.array(case["y"], dtype=case["dtype"]), copies)
    weights = None if case["weights"] is None else np.tile(case["weights"], copies)
    options = {"intercept": case["intercept"], "weights": weights}
    if method:
        options["method"] = method
    if case["lam"] is not None:
        options["lam"] = case["lam"] * copies
    given_X, given_y = store(X), y.copy()
    fit = getattr(numerics, case["model"])(given_X, given_y, **options)

    assert fit.converged
    assert np.array_equal(given_X.toarray() if sparse.issparse(given_X) else given_X, X)
    assert np.array_equal(given_y, y)
    if case["expected_coef"] is None:
        objective = np.average((y - fit.predict(X)) ** 2, weights=weights) * len(case["y"]) / 2
        objective += case["lam"] * np.abs(fit.coef).sum()
        assert objective == pytest.approx(case["expected_objective"], rel=case["rtol"])
        return
    expected = np.array([case["expected_intercept"], *case["expected_coef"]])
    sizes = np.where(expected == 0, np.abs(expected[1:]).max() or 1, np.abs(expected))
    assert (np.abs([fit.intercept, *fit.coef] - expected) <= case["rtol"] * sizes).all()


@pytest.mark.parametrize("store", [np.array, sparse.csc_matrix])
@pytest.mark.parametrize(("case", "method"), RUNS)
def test_hard_case(case, method, store):
    assert_solves(case, method, store, copies=1)


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("case", "method"), [run for run in RUNS if run.values[1] in ("auto", "lars", None)])
def test_hard_case_at_size(case, method, store):
    assert_solves(case, method, store, copies=2**18 // np.size(case["X"]) + 1)
