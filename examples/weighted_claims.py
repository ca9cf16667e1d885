"""Weighted least squares as a file of claims. Check it with `verify check examples/weighted_claims.py`."""

import numpy as np

import verify
from derivations.terms import (
    Claim,
    derivative,
    diag,
    eq,
    full_column_rank,
    index,
    matrix,
    second_derivative,
    semidefinite,
    size,
    summation,
    vector,
)

m, n = size("m"), size("n")
X, y, w, theta = matrix("X", m, n), vector("y", m), vector("w", m), vector(r"\theta", n)
i = index("i", 1, m)
W = diag(w)
loss = summation(i, w[i] * (X[i, :] * theta - y[i]) ** 2) / 2
estimate = (X.T * W * X).inv() * X.T * W * y

matrix_form = Claim(eq(loss, (X * theta - y).T * W * (X * theta - y) / 2))
gradient = Claim(eq(derivative(loss, theta), X.T * W * (X * theta - y)))
curvature = Claim(semidefinite(second_derivative(loss, theta)), given=[w > 0])
stationary = Claim(eq(derivative(loss, theta, at=estimate), 0), given=[w > 0, full_column_rank(X)])


def fit(X, y, w):
    root = np.sqrt(w)
    return np.linalg.lstsq(root[:, None] * X, root * y)[0]


solver = verify.implements(fit, estimate, [X, y, w], given=[w > 0, full_column_rank(X)])
