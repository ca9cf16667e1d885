import numpy as np
import pytest
from scipy import sparse

import numerics


def test_polynomial_features():
    assert numerics.polynomial_features([2, -3], 3).tolist() == [[2, 4, 8], [-3, 9, -27]]
    assert numerics.polynomial_features([[2, 3]], 2).tolist() == [[2, 3, 4, 6, 9]]
    assert numerics.polynomial_features(sparse.csr_array([[2, 0]]), 2).toarray().tolist() == [[2, 0, 4, 0, 0]]
    assert numerics.polynomial_features(np.array([100], np.int8), 10)[0, -1] == 1e20
    with pytest.raises(ValueError, match="degree 2 is infinite at row 0, column 1"):
        numerics.polynomial_features([1e200], 2)


@pytest.mark.parametrize(("by", "spread"), [("std", np.std), ("range", np.ptp)])
def test_scaling_and_the_way_back(regression, by, spread):
    X, y, _ = regression(20, 3)
    scaled = numerics.scale_features(X * [1e200, 1, 1e-200], by)
    np.testing.assert_allclose(scaled.X, (X - X.mean(axis=0)) / spread(X, axis=0))
    np.testing.assert_array_equal(scaled.transform(X[:2] * [1e200, 1, 1e-200]), scaled.X[:2])
    theta = scaled.unscale(numerics.least_squares(scaled.X, y).theta)
    np.testing.assert_allclose(theta * [1, 1e200, 1, 1e-200], numerics.least_squares(X, y).theta)


def test_a_constant_column_becomes_zero():
    assert numerics.scale_features([0.1] * 7).X.tolist() == [[0]] * 7


def test_weights_count_as_repeated_rows():
    weighted, repeated = numerics.scale_features([1, 2, 9], weights=[2, 1, 0]), numerics.scale_features([1, 1, 2])
    np.testing.assert_allclose([weighted.center, weighted.scale], [repeated.center, repeated.scale])


def test_sparse_columns_and_models_without_an_intercept_are_not_centred(rng):
    X = sparse.random_array((30, 3), density=0.4, rng=rng)
    scaled, plain = numerics.scale_features(X), numerics.scale_features(X.toarray(), intercept=False)
    np.testing.assert_allclose(scaled.X.toarray(), X.toarray() / X.toarray().std(axis=0))
    np.testing.assert_allclose(plain.X, scaled.X.toarray())
    np.testing.assert_allclose(plain.unscale(plain.scale), 1)
