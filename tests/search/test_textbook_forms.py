"""Derivatives, tidied terms and solutions come out as a textbook prints them."""

import pytest

from derivations import terms as t
from derivations.search.calculus import NoDerivative, gradient, hessian
from derivations.search.solving import linear_system, solve_scalar
from derivations.search.tidy import expand, tidy

m, n, p = t.size("m"), t.size("n"), t.size("p")
X, W, U, V = t.matrix("X", m, n), t.matrix("W", m, m), t.matrix("U", m, p), t.matrix("V", p, n)
S, A = t.matrix("S", n, n), t.matrix("A", n, n)
w, y, a, s = t.vector("w", n), t.vector("y", m), t.scalar("a"), t.scalar("s")
i, j, k = t.index("i", 1, m), t.index("j", 1, n), t.index("k", 1, n)
D = t.named("D", t.diag(t.vector("d", n)))
J = t.norm(y - X * w) ** 2 / (2 * m)
SUMS = t.summation(i, (t.summation(k, w[k] * X[i, k]) - y[i]) ** 2) / (2 * m)
RIDGE = J + a * (w.T * D * w) / (2 * m)
z = X[i, :] * w
LOGISTIC = -t.summation(i, y[i] * t.log(t.sigmoid(z)) + (1 - y[i]) * t.log(1 - t.sigmoid(z)))


def same_print(found, expected):
    assert found.latex() == expected.latex()


@pytest.mark.parametrize(
    ("loss", "x", "given", "expected"),
    [
        (J, w, [], 1 / m * (X.T * (X * w - y))),
        (SUMS, w, [], 1 / m * (X.T * (X * w - y))),
        (SUMS, w[j], [], 1 / m * t.summation(i, (t.summation(k, w[k] * X[i, k]) - y[i]) * X[i, j])),
        ((X * w - y).T * W * (X * w - y), w, [t.symmetric(W)], 2 * (X.T * W * (X * w - y))),
        (LOGISTIC, w, [], X.T * (t.sigmoid(X * w) - y)),
        (t.summation(i, t.log(1 + t.exp(z)) - y[i] * z), w, [], X.T * (t.sigmoid(X * w) - y)),
        (t.summation(i, t.exp(z) - y[i] * z), w, [], X.T * (t.exp(X * w) - y)),
        (t.norm(X - U * V) ** 2, U, [], 2 * ((U * V - X) * V.T)),
        (
            t.log(t.det(S)) + t.trace(S.inv() * A),
            S,
            [t.symmetric(S), t.symmetric(A)],
            S.inv() - S.inv() * A * S.inv(),
        ),
        (t.summation(j, w[j] ** 2), w[j], [], 2 * w[j]),
        (t.summation(t.index("j", 2, n), w[t.index("j", 2, n)] ** 2), w[1], [], t.as_term(0)),
    ],
)
def test_gradients(loss, x, given, expected):
    same_print(gradient(loss, x, given).result, expected)


def test_hessians():
    same_print(hessian(RIDGE, w).result, 1 / m * (X.T * X + a * D))
    same_print(hessian(t.summation(i, t.exp(z)), w).result, X.T * t.diag(t.exp(X * w)) * X)


def test_a_missing_rule_says_so():
    with pytest.raises(NoDerivative, match="rank"):
        gradient(t.rank(S), S)


def test_textbook_order():
    same_print(expand(X.T * (-y + X * w)), X.T * X * w - X.T * y)
    same_print(expand(J), 1 / (2 * m) * (y.T * y - 2 * (w.T * X.T * y) + w.T * X.T * X * w))
    same_print(tidy((A * S).T * 2 + S * A.T, [t.symmetric(S)]), 3 * (S * A.T))


def test_from_the_densities_to_the_variance():
    likelihood = t.product(i, t.exp(-((y[i] - z) ** 2) / (2 * s**2)) / (t.sqrt(2 * t.pi) * s))
    squares = t.summation(i, (y[i] - z) ** 2)
    found = expand(t.log(likelihood), [s > 0])
    same_print(found, -(1 / (2 * s**2) * squares) - m / 2 * t.log(2 * t.pi) - m * t.log(s))
    (variance,) = solve_scalar(t.eq(gradient(found, s).result, 0), s**2)
    same_print(variance, squares / m)


def test_a_logarithm_stays_whole_where_signs_are_unknown():
    assert expand(t.log(a * s)) == t.log(a * s)


def test_linear_systems():
    ridge = linear_system(t.eq(gradient(RIDGE, w).result, 0), w)
    same_print(ridge.equation, t.eq((X.T * X + a * D) * w, X.T * y))
    same_print(ridge.solution, (X.T * X + a * D).inv() * X.T * y)
    factor = linear_system(t.eq(gradient(t.norm(X - U * V) ** 2, U).result, 0), U)
    same_print(factor.solution, X * V.T * (V * V.T).inv())
    assert linear_system(t.eq(gradient(LOGISTIC, w).result, 0), w) is None
    assert linear_system(t.eq(W * U + U * V * V.T, 0), U) is None


def test_a_constant_inside_an_entrywise_product_goes_to_the_right():
    b, c = t.vector("b", n), t.vector("c", n)
    same_print(linear_system(t.eq(t.hadamard(c, w - b), 0), w).equation, t.eq(t.diag(c) * w, t.hadamard(c, b)))
