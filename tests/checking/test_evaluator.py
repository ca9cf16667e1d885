from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
from flint import fmpq, fmpq_mat

import derivations.terms as T
from verify.checking.evaluator import RULES, LimitExceeded, Truth, Undefined, evaluate
from verify.checking.evaluator.arithmetic import dimensions, entries

m, n = T.size("m"), T.size("n")
i, j = T.index("i", 1, m), T.index("j", 1, n)
A, B, X = T.matrix("A", n, n), T.matrix("B", n, n), T.matrix("X", m, n)
x, v, y = T.vector("x", n), T.vector("v", n), T.vector("y", m)
s, t = T.scalar("s"), T.scalar("t")

a_ = np.array([[2.0, 1, 0], [-1, 3, 1], [0.5, 1, 4]])
b_ = np.array([[1.0, 2, 3], [2, 4, 6], [0, 1, -1]])
x_ = np.array([[1.0, 2, -1], [0, 1, 3]])
v_ = np.array([0.5, -2, 1.25])
POINT = {m: 2, n: 3, A: a_.tolist(), B: b_.tolist(), X: x_.tolist(), x: v_.tolist(), v: [1, 0, 2], y: [1, -1], t: 0.75}


def array(value):
    return np.array([float(item) for item in entries(value)]).reshape(dimensions(value))


def test_every_operator_has_an_evaluation_rule():
    assert RULES.keys() == T.OPERATORS.keys()


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (A * B - B.T / 2, a_ @ b_ - b_.T / 2),
        (A**-2, np.linalg.matrix_power(a_, -2)),
        (T.pinv(B), np.linalg.pinv(b_)),
        (T.pinv(X), np.linalg.pinv(x_)),
        (T.expm(A), scipy.linalg.expm(a_)),
        (T.kron(X, A), np.kron(x_, a_)),
        (T.det(A) + T.rank(B) + T.trace(A), np.linalg.det(a_) + 2 + 9),
        (T.eigmin(A + A.T), np.linalg.eigvalsh(a_ + a_.T)[0]),
        (T.eigmax(T.pi * A.T * A), np.pi * np.linalg.eigvalsh(a_.T @ a_)[-1]),
        (T.norm(X, "spectral"), np.linalg.norm(x_, 2)),
        (T.norm(x, 1) + T.norm(x, "inf") + T.norm(X), 3.75 + 2 + 4),
        (T.softmax(x), np.exp(v_)[:, None] / np.exp(v_).sum()),
        (T.hstack(X, y), np.column_stack([x_, [1, -1]])),
        (T.diag(T.diagonal(A)), np.diag(np.diag(a_))),
        (T.build(j, i, X[i, j] * j), x_.T * [[1], [2], [3]]),
        (T.summation(i, X[i, :].T * y[i]), (x_.T @ [1, -1])[:, None]),
        (T.product(j, x[j]) + T.largest(j, x[j]) * T.smallest(j, x[j]), -1.25 - 2.5),
        (T.maximum(x, 0), [[0.5], [0], [1.25]]),
        (T.cases((1, t < 0), (2, t >= 0)) + T.indicator(t > 0), 3),
    ],
    ids=str,
)
def test_values_agree_with_numpy(term, expected):
    np.testing.assert_allclose(array(evaluate(term, POINT)), expected, atol=1e-12)


SMOOTH = [
    T.norm(X * x - y) ** 2,
    T.norm(x) + T.norm(x, 1) * T.norm(x, "inf"),
    T.log(T.det(A + x * x.T)),
    T.det(B + T.diag(x - T.ones(n) / 2)),
    v.T * (A + T.diag(x)).inv() * x,
    T.trace(T.expm(x * v.T / 4)),
    T.norm(T.pinv(X + y * x.T)) ** 2,
    T.eigmax(A + A.T + x * x.T),
    T.summation(j, T.sigmoid(x[j]) * T.tanh(x[j]) + T.sin(x[j]) * T.cosh(x[j]) + T.cos(x[j]) / T.sinh(x[j])),
    T.product(j, T.sqrt(1 + x[j] ** 4)) + (x.T * x) ** x[1],
    v.T * T.softmax(x) + T.minimum(x[1], x[2]) ** 3,
]


@pytest.mark.parametrize("f", SMOOTH, ids=str)
@pytest.mark.parametrize("order", [1, 2])
def test_jets_agree_with_finite_differences(f, order):
    f = f if order == 1 else T.derivative(f, x)
    step = Fraction(1, 10**6)

    def moved(k, by):
        return array(evaluate(f, POINT | {x: [Fraction(item) + by * (k == at) for at, item in enumerate(v_)]}))

    differences = np.hstack([(moved(k, step) - moved(k, -step)) / (2 * float(step)) for k in range(3)])
    exact = array(evaluate(T.derivative(f, x), POINT))
    np.testing.assert_allclose(exact.T if order == 1 else exact, differences, rtol=1e-6, atol=1e-6)


def test_nested_derivatives_keep_their_variables_apart():
    assert evaluate(T.derivative(t * T.derivative(t + s, s, at=1), t), {t: 1}) == 1


@pytest.mark.parametrize(
    "term",
    [
        1 / t,
        T.log(t),
        T.sqrt(t - 1) ** 2,
        T.derivative(abs(t), t),
        T.derivative(T.sqrt(t**2), t),
        T.derivative(T.cases((t, t > 0), (0, t <= 0)), t),
        T.second_derivative(t * abs(t), t),
        T.directional(T.sign(t), t, 1),
        B.inv(),
        x[4],
        T.eigmax(A),
    ],
    ids=str,
)
def test_points_outside_the_domain(term):
    with pytest.raises(Undefined):
        evaluate(term, POINT | {t: 0})


def test_one_sided_derivatives_pass_through_corners():
    f = abs(t) + T.maximum(2 * t, 0)
    assert [evaluate(T.directional(f, t, way), {t: 0}) for way in (1, -1)] == [3, 1]
    assert evaluate(T.directional(T.norm(x), x, v), {n: 2, x: [0, 0], v: [3, 4]}) == 5


def test_rational_results_are_exact():
    assert evaluate(T.norm(x) ** 2 + T.sqrt(t * 3), POINT) == fmpq(93, 16) + fmpq(3, 2)
    assert evaluate(T.derivative(T.norm(x) ** 2, x), {n: 2, x: [0, 0]}) == fmpq_mat(2, 1)


LASSO = T.norm(X * x - y) ** 2 / 2 + 5 * T.norm(x, 1)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (T.eq(T.exp(T.log(t)), t), Truth.LIKELY),
        (T.exp(T.log(t)) < t, Truth.UNLIKELY),
        (T.eq(T.exp(t), T.exp(t + Fraction(1, 10**40))), Truth.FALSE),
        (T.eq((T.exp(200 * t) + t) - T.exp(200 * t), t), Truth.UNKNOWN),
        (T.semidefinite(X.T * X), Truth.TRUE),
        (T.definite(X.T * X), Truth.FALSE),
        (T.semidefinite(A), Truth.FALSE),
        (T.implies(T.invertible(B), T.eq(B.inv(), A)), Truth.TRUE),
        (T.convex(LASSO, x), Truth.TRUE),
        (T.strictly_convex(LASSO, x), Truth.FALSE),
        (T.convex(T.exp(s), s), Truth.LIKELY),
        (T.convex(s**3, s), Truth.FALSE),
        (T.convex(s**2 - abs(s), s), Truth.FALSE),
        (T.minimises(T.zeros(n), LASSO, x), Truth.TRUE),
        (T.minimises(T.zeros(n), LASSO - 2 * T.norm(x, 1), x), Truth.FALSE),
        (T.minimises(0, T.cosh(s), s), Truth.LIKELY),
        (T.minimises(0, s**2 - s**4, s), Truth.FALSE),
        (T.subgradient(t, abs(s), s, at=0), Truth.TRUE),
        (T.subgradient(2 * t, abs(s), s, at=0), Truth.FALSE),
        (T.differentiable(s * abs(s), s, at=0), Truth.TRUE),
        (T.differentiable(abs(s), s, at=0), Truth.FALSE),
        (T.converges(x - A * x / 4, x, T.zeros(n)), Truth.TRUE),
        (T.converges(-s, s, 0), Truth.FALSE),
        (T.converges(s / T.pi, s, 0), Truth.TRUE),
        (T.exists(s, T.all_of(s > 0, abs(t + s) < t)), Truth.FALSE),
        (T.exists(s, T.all_of(s > 1000, s < 1000.001)), Truth.TRUE),
        (T.exists(s, T.eq(s**2, 2)), Truth.LIKELY),
        (T.exists(s, T.exp(s) < 0), Truth.UNLIKELY),
        (T.exists(x, T.all_of(T.eq(X * x, 0), T.ne(x, 0))), Truth.TRUE),
        (T.exists(x, T.eq(B * x, v)), Truth.FALSE),
        (T.forall(x, x.T * A * x >= 0), Truth.TRUE),
        (T.forall(x, x.T * A * x > 0), Truth.FALSE),
    ],
    ids=str,
)
def test_truth(statement, expected):
    assert evaluate(statement, POINT) is expected


NINE = T.as_term(9)


@pytest.mark.parametrize(
    ("term", "limit"),
    [
        (NINE ** (NINE ** (NINE**9)), "32,768 bits"),
        (T.factorial(10**9), "32,768 bits"),
        (T.binomial(10**9, 10**8), "32,768 bits"),
        ((A + B) ** 200, "100 for an exponent"),
        (T.summation(T.index("k", 1, T.as_term(10) ** 12), t), "300,000 operations"),
        (T.trace(T.identity(10**6)), "50 rows"),
    ],
)
def test_limits_are_named(term, limit):
    with pytest.raises(LimitExceeded, match=limit):
        evaluate(term, POINT)


def test_repeated_squaring_meets_the_limit():
    term = t
    for _ in range(60):
        term = term * term
    with pytest.raises(LimitExceeded, match="bits"):
        evaluate(term, POINT)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (T.vec(X), x_.T.reshape(-1, 1)),
        (T.floor(x), [[0], [-2], [1]]),
        (T.ceiling(x), [[1], [-2], [2]]),
        (T.floor(-T.pi), [[-4]]),
        (T.derivative(t * T.floor(4 * t * t), t), [[2]]),
        (T.factorial(n + 2), [[120]]),
        (T.binomial(n + 2, m), [[10]]),
        (T.binomial(m, n) + T.binomial(m, -1), [[0]]),
    ],
)
def test_stacking_rounding_and_counting(term, expected):
    assert np.array_equal(array(evaluate(term, POINT)), expected)


@pytest.mark.parametrize("term", [T.factorial(t), T.factorial(-n), T.binomial(-n, m), T.derivative(T.floor(4 * t), t)])
def test_counts_and_rounding_have_their_domains(term):
    with pytest.raises(Undefined):
        evaluate(term, POINT)


@pytest.mark.parametrize("name", ["arcsin", "arccos", "arctan"])
@pytest.mark.parametrize("at", [-1, -0.25, 0, 0.75, 1])
def test_inverse_angles(name, at):
    assert float(evaluate(T.apply(name, at), {})) == pytest.approx(getattr(np, name)(at))
