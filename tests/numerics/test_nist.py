"""NIST's certified regressions, read from the shared folder beside the checkout."""

import re
from pathlib import Path

import numpy as np
import pytest

import numerics

NIST = Path(__file__).parents[3] / "shared" / "solvers" / "nist"
NAMES = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius", *(f"Wampler{k}" for k in range(1, 6))]

pytestmark = pytest.mark.skipif(not NIST.is_dir(), reason="needs NIST's data")


def load(name):
    text = (NIST / f"{name}.dat").read_text()
    certified = np.array(re.findall(r"^\s*B(\d+)\s+(\S+)\s+(\S+)", text, re.MULTILINE), dtype=float)
    table = np.loadtxt(text.splitlines()[60:])
    X = table[:, 1:] if table.shape[1] > 2 else numerics.polynomial_features(table[:, 1], int(certified[-1, 0]))
    return X, table[:, 0], bool(certified[0, 0] == 0), certified[:, 1], certified[:, 2], text


@pytest.mark.parametrize("method", ["auto", "normal", "qr", "svd"])
@pytest.mark.parametrize("name", NAMES)
def test_coefficients(name, method):
    X, y, intercept, theta, _, _ = load(name)
    fit = numerics.least_squares(X, y, method, intercept=intercept)
    np.testing.assert_allclose(fit.theta, theta, rtol=10**-7.5 if name == "Filip" else 1e-13)
    assert fit.rank == len(theta)


@pytest.mark.parametrize("name", NAMES)
def test_statistics(name):
    X, y, intercept, _, errors, text = load(name)
    fit = numerics.least_squares(X, y, intercept=intercept)
    rtol = 1e-7 if name == "Filip" else 1e-12
    sigma, r_squared = (float(re.search(rf"{label} +(\d\S*)", text)[1]) for label in ("Deviation", "R-Squared"))
    np.testing.assert_allclose(fit.standard_errors, errors, rtol=rtol, atol=0 if sigma else 1e-13)
    assert fit.sigma == pytest.approx(sigma, rel=rtol, abs=0 if sigma else 1e-13)
    assert fit.r_squared == pytest.approx(r_squared, rel=rtol)


@pytest.mark.parametrize("name", NAMES)
def test_coefficients_with_every_row_repeated(name):
    """At this size "auto" may refine in working precision, which is good to the last digit of y but no further."""
    X, y, intercept, theta, _, _ = load(name)
    copies, rtol = 2**16 // X.size, 10**-7.5 if name == "Filip" else 1e-13
    X, y = np.tile(X, (copies, 1)), np.tile(y, copies)
    np.testing.assert_allclose(numerics.least_squares(X, y, "qr", intercept=intercept).theta, theta, rtol=rtol)
    fit = numerics.least_squares(X, y, intercept=intercept)
    np.testing.assert_allclose(fit.coef, theta[intercept:], rtol=rtol)
    assert fit.intercept == pytest.approx(theta[0] * intercept, rel=rtol, abs=np.spacing(np.abs(y).max()))
