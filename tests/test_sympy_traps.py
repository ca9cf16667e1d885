"""Where SymPy 1.14 is silently wrong: the right answer must hold, and SymPy's must be refuted."""

import pytest
import sympy

import derivations.terms as T
from derivations.terms import Claim, ShapeError, definite, derivative, eq, invertible, negation, summation, trace
from verify.checking import check

m, n = T.size("m"), T.size("n")
X, A, B = T.matrix("X", m, n), T.matrix("A", n, n), T.matrix("B", n, n)
WIDE, TALL = T.matrix("W", 2, 3), T.matrix("T", 3, 2)
t, w, v, y = T.vector("t", n), T.vector("w", n), T.vector("v", n), T.vector("y", m)
lam, c = T.scalar(r"\lambda"), T.scalar("c")
i, j, k, s = T.index("i", 1, n), T.index("j", 1, n), T.index("k", 1, n), T.index("s", 1, m)
r, I = X * t - y, T.identity(n)
residual = summation(k, w[k] * X[s, k]) - y[s]
theta, three = T.vector(r"\theta", 3), T.index("i", 1, 3)
ORTHOGONAL = eq(A.T * A, I)

# name: (an expression, its value, what SymPy gives)
VALUES = {
    "index also bound in the sum": (derivative(summation(i, w[i] ** 2), w[i]), 2 * w[i], summation(i, 2 * w[i])),
    "same, in the loss": (
        derivative(summation(s, residual**2) / (2 * m), w[k]),
        summation(s, residual * X[s, k]) / m,
        summation(s, residual * summation(k, X[s, k])) / m,
    ),
    "free index beside a sum": (
        w[i] * summation(i, v[i]) + summation(i, w[i]),
        w[i] * summation(k, v[k]) + summation(k, w[k]),
        summation(i, (v[i] + 1) * w[i]),
    ),
    "substitution captures": (
        T.substitute(summation(i, w[i] * A[i, j]), {j: i}),
        summation(k, w[k] * A[k, i]),
        summation(i, w[i] * A[i, i]),
    ),
    "ridge loss as two traces": (derivative(trace(r.T * r) + lam * trace(t.T * t), t), 2 * X.T * r + 2 * lam * t, 0),
    "log det": (derivative(T.log(T.det(A)), A), A.inv().T, 0),
    "Gaussian kernel": (derivative(T.exp(-trace(t.T * t)), t), -2 * t * T.exp(-t.T * t), 0),
    "Gaussian kernel of residuals": (derivative(T.exp(-trace(r.T * r)), t), -2 * X.T * r * T.exp(-r.T * r), 0),
    "loss as a scalar entry": (derivative((r.T * r)[1, 1], t), 2 * X.T * r, 0),
    "sum by a vector": (derivative(summation(i, t[i] ** 2), t), 2 * t, 0),
    "product without NumPy": (A * B, T.build(i, j, summation(k, A[i, k] * B[k, j])), T.hadamard(A, B)),
    "dropped sum": (summation(i, w[i]) / (2 * n), T.ones(n).T * w / (2 * n), 1 / (2 * n)),
    "parsed subscripts": (summation(three, theta[three]), theta[1] + theta[2] + theta[3], 3 * theta[three]),
}

# name: (hypotheses, what is true, what SymPy says)
FACTS = {
    "normal equation": ([], T.exists(t, eq(X.T * X * t - X.T * y, 0)), negation(eq(X.T * X * t - X.T * y, 0))),
    "1×1 against its scalar": ([], eq(t.T * t, trace(t.T * t)), T.ne(t.T * t, trace(t.T * t))),
    "Gram invertible": ([], T.iff(invertible(X.T * X), T.full_column_rank(X)), negation(invertible(X.T * X))),
    "tall and full rank": ([T.full_column_rank(TALL)], invertible(TALL.T * TALL), negation(invertible(TALL.T * TALL))),
    "wide Gram": ([eq(T.rank(WIDE), 2)], negation(definite(WIDE.T * WIDE)), definite(WIDE.T * WIDE)),
    "orthogonal is definite": ([ORTHOGONAL], definite(A.T * A), definite(A)),
    "product of definite": ([definite(A), definite(B)], definite(A * B * A), definite(A * B)),
    "its quadratic form": ([definite(A), definite(B)], trace(A * B) > 0, t.T * A * B * t >= 0),
    "product of symmetric": ([T.symmetric(A), T.symmetric(B)], eq((A * B).T, B * A), T.symmetric(A * B)),
    "scaled invertible": ([invertible(A)], T.iff(invertible(c * A), T.ne(c, 0)), invertible(c * A)),
    "orthogonal determinant": ([ORTHOGONAL], eq(abs(T.det(A)), 1), eq(T.det(A), 1)),
    **{name: ([], eq(value, right), eq(value, wrong)) for name, (value, right, wrong) in VALUES.items()},
}


@pytest.mark.parametrize("name", FACTS)
def test_the_right_answer_holds_and_sympys_is_refuted(name):
    given, right, wrong = FACTS[name]
    assert check(Claim(right, given)).verdict in ("proved", "tested")
    assert check(Claim(wrong, given), both=True).verdict == "refuted"


def test_an_inverse_that_never_exists_is_not_cancelled():
    outcome = check(Claim(eq((WIDE.T * WIDE).inv() * WIDE.T * WIDE, T.identity(3))))
    assert (outcome.verdict, outcome.code) == ("skipped", "undefined")


@pytest.mark.parametrize(
    "build", [lambda: r.T * X.T + X.T * r, lambda: X.T + lam * I, lambda: X * X, lambda: t * I, lambda: X.inv()]
)
def test_symbolic_shapes_must_fit(build):
    with pytest.raises(ShapeError):
        build()


def test_a_deferred_derivative_is_not_left_to_sympy():
    rows, cols = sympy.symbols("m n", integer=True, positive=True)
    M, x, b = sympy.MatrixSymbol("M", rows, cols), sympy.MatrixSymbol("x", cols, 1), sympy.MatrixSymbol("b", rows, 1)
    error = M * x - b
    assert check(Claim(eq(sympy.Derivative(error.T * error, x), 2 * M.T * error))).verdict == "proved"
    with pytest.raises(ShapeError):
        T.as_term(M * M)
