"""What every solver accepts, and how it refuses the rest."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import numerics

SOLVERS = {
    "least_squares": numerics.least_squares,
    "ridge": partial(numerics.ridge, lam=1),
    "ridge_cv": numerics.ridge_cv,
    "gradient_descent": numerics.gradient_descent,
    "lasso": partial(numerics.lasso, lam=1),
    "lasso_path": lambda *data, **options: numerics.lasso_path(*data, **options)[-1],
    "lasso_cv": partial(numerics.lasso_cv, lams=[1, 2], folds=2),
    "elastic_net": partial(numerics.elastic_net, lam1=1, lam2=1),
}
X, Y = [[1, 0], [0, 2], [-1, 1], [2, -1]], [1, 2, 4, 3]
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)


@every_solver
def test_every_container_gives_the_same_fit(solve):
    expected = solve(np.array(X, float), np.array(Y, float)).theta
    forms = [
        (X, Y),
        (np.array(X, np.int8), np.array(Y, np.uint8)[:, None]),
        (np.array(X, np.float32, order="F"), np.array(Y, np.float32)),
        (np.repeat(X, 2, axis=1)[:, ::2], tuple(Y)),
        (pd.DataFrame(X).astype({0: "Int64"}), pd.Series(Y)),
        (sparse.coo_matrix(X), pd.DataFrame(Y)),
    ]
    for matrix, target in forms:
        np.testing.assert_allclose(solve(matrix, target).theta, expected, atol=1e-13)
    np.testing.assert_array_equal(solve([0, 1, -1, 2], Y).theta, solve([[0], [1], [-1], [2]], Y).theta)


@every_solver
@pytest.mark.parametrize("shape", [(10, 3), (9000, 4), (10, 30)])
def test_the_callers_arrays_are_never_written_to(solve, shape, rng):
    arrays = [rng.standard_normal(shape), rng.standard_normal(shape[0]), rng.uniform(1, 2, shape[0])]
    before = [array.copy() for array in arrays]
    solve(*arrays[:2])
    solve(*arrays[:2], weights=arrays[2], intercept=False)
    assert all(map(np.array_equal, arrays, before))


def test_a_sparse_matrix_keeps_its_own_order_and_duplicates():
    matrix = sparse.csr_array(([1.0, 2, 3], [1, 0, 0], [0, 3] + [3] * 999), shape=(1000, 300))
    numerics.ridge(matrix, np.arange(1000), 1)
    assert (matrix.indices.tolist(), matrix.data.tolist()) == ([1, 0, 0], [1, 2, 3])


REFUSALS = [
    ({"X": [[1, 0], [0, 2], [1, np.nan], [2, 1]]}, "X is NaN at row 2, column 1"),
    ({"X": [1, np.nan, 2, 3], "weights": [1, 0, 1, 1]}, "X is NaN at row 1, column 0"),
    ({"X": pd.DataFrame({"age": pd.array([1, None, 2, 3])})}, r"X is NaN at row 1, column 0 \('age'\)"),
    ({"X": pd.DataFrame({"city": list("1b34")})}, r"X must hold numbers, but is 'b' at row 1, column 0 \('city'\)"),
    ({"X": pd.DataFrame({"day": pd.date_range("2020", periods=4)})}, "column 'day' of X must hold real numbers"),
    ({"X": np.ma.masked_equal([1, 2, 3, 4], 3)}, "X is NaN at row 2"),
    ({"X": np.ones((4, 2)) * 1j}, "X must hold real numbers"),
    ({"X": [[1, 2], [3]]}, "X has rows of different lengths"),
    ({"X": np.ones((4, 2, 2))}, "X must have one or two dimensions"),
    ({"X": [], "y": []}, "X is empty"),
    ({"X": np.ones((4, 0))}, "X is empty: it has 4 rows and 0 columns"),
    ({"y": [1, 2, 3, -np.inf]}, "y is infinite at position 3"),
    ({"y": [1, 2, 3]}, "y has 3 entries but X has 4 rows"),
    ({"y": np.ones((4, 2))}, "y must be a vector or a single column"),
    ({"X": pd.DataFrame(X), "y": pd.Series(Y)[::-1]}, "y has the row labels of X in another order"),
    ({"weights": [1, 1, -2, 1]}, "weights must not be negative, but is -2 at position 2"),
    ({"weights": [1, 1]}, "weights has 2 entries but X has 4 rows"),
    ({"weights": [0, 0, 0, 0]}, "weights are all zero"),
    ({"intercept": "no"}, "intercept must be True or False"),
]


@pytest.mark.parametrize(("change", "message"), REFUSALS)
def test_bad_data_are_refused_by_name_and_place(change, message):
    for solve in SOLVERS.values():
        arguments = {"X": X, "y": Y} | change
        with pytest.raises(ValueError, match=message):
            solve(arguments.pop("X"), arguments.pop("y"), **arguments)


@every_solver
@pytest.mark.parametrize("store", [np.array, sparse.csc_array])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "infinite")])
def test_the_quick_routes_find_a_bad_entry_too(solve, store, value, word):
    matrix = np.eye(6000, 50)
    matrix[4321, 7] = value
    with pytest.raises(ValueError, match=f"X is {word} at row 4321, column 7"):
        solve(store(matrix), np.arange(6000))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(numerics.ridge, X, Y, -1), "lam must not be negative, but is -1"),
        (partial(numerics.ridge, X, Y, [1, -1]), "lam must not be negative, but is -1 at position 1"),
        (partial(numerics.ridge, X, Y, [1, 1, 1]), "lam has 3 entries but X has 2 columns"),
        (partial(numerics.lasso, X, Y, np.nan), "lam is NaN"),
        (partial(numerics.lasso, X, Y, [1, 2]), "lam must be one number"),
        (partial(numerics.lasso, X, Y, 1, "newton"), "method must be one of 'auto'"),
        (partial(numerics.lasso, X, Y, 1, step=0.1), "method 'auto' has no step"),
        (partial(numerics.lasso, X, Y, 1, start=[0, 0]), r"start must have 3 entries \(the intercept, then"),
        (partial(numerics.lasso, X, Y, 1, max_iter=2.5), "max_iter must be a whole number"),
        (partial(numerics.lasso_path, X, Y, [1, -2]), "lams must not be negative, but is -2 at position 1"),
        (partial(numerics.lasso_cv, X, Y), "folds is 5, but X has only 4 rows"),
        (partial(numerics.lasso_cv, X, Y, folds=[([0], [9])]), r"folds\[0\] must be a pair"),
        (partial(numerics.ridge_cv, X, Y, []), "lams must be a list of one or more"),
        (partial(numerics.ridge_cv, [1], [1]), "at least 2 rows"),
        (partial(numerics.elastic_net, X, Y, 1, -1), "lam2 must not be negative"),
        (partial(numerics.gradient_descent, X, Y, step=0), "step must be positive"),
        (partial(numerics.gradient_descent, [1e-200, 2e-200], [1, 2]), "column 0 of X are outside the range"),
        (partial(numerics.loss, X, Y, [1, 2, np.inf]), "theta is infinite at position 2"),
        (partial(numerics.soft_threshold, 1, -1), "lam must not be negative"),
        (partial(numerics.polynomial_features, np.ones((2, 50)), 20), "too many to hold"),
    ],
)
def test_bad_settings_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_predict_matches_columns_by_name_and_takes_one_row():
    table = pd.DataFrame(X, columns=["a", "b"])
    fit = numerics.ridge(table, Y, 1)
    expected = fit.intercept + np.array(X) @ fit.coef
    np.testing.assert_allclose(fit.predict(table[["b", "a"]]), expected)
    np.testing.assert_allclose(fit.predict(table[["b", "a"]].iloc[1]), expected[1])
    np.testing.assert_allclose(fit.predict(X[1]), expected[1])
    assert numerics.least_squares([1, 2], [2, 4]).predict(4) == [8]
    with pytest.raises(ValueError, match="columns fitted were"):
        fit.predict(table.rename(columns={"a": "c"}))
    with pytest.raises(ValueError, match="must have the 2 columns"):
        fit.predict(np.ones((2, 3)))


def test_the_package_needs_only_numpy_and_scipy():
    code = "import sys, numerics; numerics.least_squares([1, 2, 3], [1, 2, 4]).summary(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numerics" in loaded
    assert not {"sympy", "sklearn", "numba", "dask", "pandas", "derivations", "verify"} & set(loaded)
