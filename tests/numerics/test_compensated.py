from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from numerics.compensated import Pair, SlicedMatrix, product, total

exactly = np.vectorize(Fraction, otypes=[object])


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("shape", [(3, 1023), (1023, 3)])
def test_products_have_thirty_digits(rng, store, shape):
    """Entries of one sign, all near their unit, are the worst case for the exactness of the sums."""
    units = 2.0 ** rng.integers(-40, 40, shape[1])
    X = rng.uniform(0.9, 1, shape) * units
    w, r = rng.uniform(0.9, 1, shape[1]) / units, rng.uniform(0.9, 1, shape[0])
    sliced = SlicedMatrix(store(X), units)
    for multiply, matrix, vector in [(sliced.times, X, w), (sliced.correlate, X.T, r)]:
        result = total(multiply(Pair(vector, vector * 2.0**-60)))
        expected = exactly(matrix) @ exactly(vector) * (1 + Fraction(1, 2**60))
        assert np.abs((exactly(result.high) + exactly(result.low)) / expected - 1).max() < 1e-30


def test_the_product_of_two_floats_is_exact(rng):
    a, b = rng.standard_normal((2, 50))
    high, low = product(a, Pair(b, np.zeros(50)))
    assert (exactly(high) + exactly(low) == exactly(a) * exactly(b)).all()
