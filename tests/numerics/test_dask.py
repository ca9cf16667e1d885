"""Dask arrays on a cluster of worker processes, against the same data in memory."""

from functools import partial

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import numerics

SOLVERS = {
    "least_squares": numerics.least_squares,
    "ridge": partial(numerics.ridge, lam=np.arange(6)),
    "lasso": partial(numerics.lasso, lam=40),
    "lars": partial(numerics.lasso, lam=40, method="lars"),
    "lasso_path": lambda *data, **options: numerics.lasso_path(*data, **options)[60],
}


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("name", SOLVERS)
def test_the_answer_is_the_one_in_memory(regression, name, plain):
    X, y, weights = regression(600, 6)
    weights[:3] = 0
    options = {"intercept": False} if plain else {"weights": weights}
    lazy = {"intercept": False} if plain else {"weights": da.from_array(weights, 250)}
    fit = SOLVERS[name](da.from_array(X, ((3, 0, 297, 300), 6)), da.from_array(y, 170), **lazy)
    assert fit.converged
    np.testing.assert_allclose(fit.theta, SOLVERS[name](X, y, **options).theta, atol=1e-11)


def test_statistics_rank_and_offsets_survive_many_blocks(regression):
    X, y, weights = regression(2000, 3)
    X = np.column_stack([X + np.array([1e9, 0, 0]), X[:, 1] + 273.15, np.full(2000, 0.1)])
    lazy = da.from_array(X, (100, 5))
    fit, expected = numerics.least_squares(lazy, y, weights=weights), numerics.least_squares(X, y, weights=weights)
    assert (fit.method, fit.rank, fit.rows) == ("tsqr", 4, expected.rows)
    for field in ("theta", "standard_errors", "r_squared", "sigma"):
        np.testing.assert_allclose(getattr(fit, field), getattr(expected, field), rtol=1e-10)
    np.testing.assert_allclose(fit.predict(lazy).compute(), fit.predict(X), atol=1e-6)


def test_filtered_rows_split_columns_and_one_dimension(regression):
    X, y, _ = regression(300, 4)
    lazy_X, lazy_y, kept = da.from_array(X, (100, 2)), da.from_array(y, 100), y > np.median(y)
    chosen = lazy_y > np.median(y)
    fit = numerics.least_squares(lazy_X[chosen], lazy_y[chosen])
    np.testing.assert_allclose(fit.theta, numerics.least_squares(X[kept], y[kept]).theta)
    np.testing.assert_allclose(fit.predict(lazy_X[chosen]).compute(), fit.predict(X[kept]))
    np.testing.assert_allclose(numerics.ridge(lazy_X[:, 0], y, 1).theta, numerics.ridge(X[:, 0], y, 1).theta)


def test_the_rows_are_made_once_even_when_y_is_made_from_them(regression):
    made = []

    def make(block):
        made.append(len(block))
        return block

    X = da.from_array(regression(1000, 3)[0], (100, 3)).map_blocks(make, meta=np.zeros((0, 0)))
    with dask.config.set(scheduler="synchronous"):
        numerics.least_squares(X, X.sum(axis=1))
    assert sum(made) == 1100  # The first block also gives the shift.


def test_refusals_name_the_row_in_the_whole_array(regression):
    X, y, weights = regression(300, 4)
    weights[222] = -1
    with pytest.raises(ValueError, match="weights must not be negative, but is -1 at position 222"):
        numerics.ridge(da.from_array(X, 100), y, 1, weights=weights)
    X[250, 1] = np.nan
    with pytest.raises(ValueError, match="X is NaN at row 250, column 1"):
        numerics.least_squares(da.from_array(X, 100), y)
    with pytest.raises(ValueError, match="y has 299 entries but X has 300 rows"):
        numerics.lasso(da.from_array(X, 100), y[1:], 1)
    with pytest.raises(ValueError, match="X is a Dask array"):
        numerics.ridge_cv(da.from_array(X, 100), y)
