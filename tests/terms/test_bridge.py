"""SymPy expressions keep their meaning as terms, and terms come back from SymPy unevaluated."""

import numpy as np
import pytest
import sympy as sp

from derivations import terms as t
from derivations.terms.bridge import from_sympy, to_sympy
from verify.checking import check

m, n = sp.symbols("m n", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
X, A, B = sp.MatrixSymbol("X", m, n), sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
theta, y = sp.MatrixSymbol("theta", n, 1), sp.MatrixSymbol("y", m, 1)
lam, c = sp.Symbol("lambda", positive=True), sp.Symbol("c", real=True)
w, x = sp.IndexedBase("w"), sp.IndexedBase("x")


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (X.T * (X * theta - y) / m, r"\frac{1}{m} X^{\top} (X \theta - y)"),
        ((X.T * X + lam * sp.Identity(n)).I, r"(\lambda I + X^{\top} X)^{-1}"),
        (sp.log(sp.Determinant(A)), r"\log \det A"),
        (sp.Sum(theta[i, 0] ** 2, (i, 0, n - 1)), r"\sum_{i=0}^{n - 1} \theta_{i}^{2}"),
        (sp.Sum(w[i] * x[i, j], (j, 0, n), (i, 1, m)), r"\sum_{i=1}^{m} \sum_{j=0}^{n} w_{i} x_{ij}"),
        (sp.Eq(A * B, B * A), "A B = B A"),
        (sp.Q.positive_definite(A), r"A \succ 0"),
        (sp.Implies(c > 1, c**2 > 1), r"c > 1 \implies c^{2} > 1"),
        (1 / sp.sqrt(2 * sp.pi * lam) * sp.sqrt(2 * sp.pi), r"\frac{1}{\sqrt{\lambda}}"),
        ((X * theta).applyfunc(lambda u: 1 + sp.exp(u)), r"\mathbf{1} + \exp(X \theta)"),
        (sp.Matrix([[1, c]]), r"\begin{bmatrix} 1 & c \end{bmatrix}"),
        (np.float32(0.1), r"\frac{1}{10}"),
        (np.int64(-3), "-3"),
        (sp.Float(0.1), r"\frac{1}{10}"),
    ],
)
def test_structure_is_kept(expr, printed):
    assert from_sympy(expr).latex() == printed


def test_positions_count_from_zero():
    first = from_sympy(theta[0, 0])
    assert first.data == (0, 0) and first.args[1] == t.as_term(0)
    assert to_sympy(t.vector("v", t.size("n"))[1]) == sp.MatrixSymbol("v", n, 1)[0, 0]


def test_a_free_index_ranges_over_its_side():
    assert [var.latex() for var in from_sympy(X[i, j]).args[2].args] == ["0", "n - 1"]


def test_an_index_that_is_also_bound_stays_free_outside_the_sum():
    term = from_sympy(w[i] * sp.Sum(w[i], (i, 1, n)))
    total = next(part for part in term.walk() if part.op == "sum")
    assert {var.name for var in term.free if var.op == "index"} == {"i"}
    assert all(var.op != "index" for var in total.free)


def test_a_jacobian_keeps_sympys_layout():
    assert from_sympy(sp.Derivative(X * theta, theta)).shape == from_sympy(X.T).shape


@pytest.mark.parametrize(
    "expr", [X.T + lam * sp.Identity(n), X * X, X.I, theta[-1, 0], sp.Sum(theta[i, 0], (i, 1, n))], ids=str
)
def test_shapes_that_sympy_lets_through_are_refused(expr):
    with pytest.raises(t.ShapeError):
        from_sympy(expr)


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (sp.Eq(X.T * X * theta - X.T * y, 0), "already made False"),
        (sp.Integral(c, c), "Integral"),
        (sp.oo, "Infinity"),
        (sp.I, "ImaginaryUnit"),
        (k + 1, "no range"),
        (w[k], "shape of w"),
        (sp.Sum(c, (i, 5, n)), "backwards"),
        (sp.Q.prime(n), "Q.prime"),
        (c + sp.Symbol("c"), "two different"),
        ("x + 1", "str"),
    ],
    ids=str,
)
def test_anything_else_is_a_type_error(expr, cause):
    with pytest.raises(TypeError, match=cause):
        from_sympy(expr)


def test_a_positive_symbol_is_positive_in_a_claim():
    claim = t.Claim(t.invertible(X.T * X + lam * sp.Identity(n)))
    assert claim.given == (t.scalar(r"\lambda") > 0,)
    assert t.scalar(r"\lambda") in claim.statement.free
    assert t.Claim(t.eq(c, c)).given == ()


def test_a_quantifier_keeps_to_the_sign():
    plain = t.scalar(r"\lambda")
    claim = t.Claim(t.exists(t.as_term(lam), t.as_term(lam) < 0))
    assert claim.statement == t.exists(plain, t.all_of(plain > 0, plain < 0))


def test_a_plain_symbol_in_a_shape_is_that_size_on_both_sides():
    p = sp.Symbol("p")
    claim = t.Claim(t.eq(sp.Trace(sp.Identity(p)), p))
    assert claim.free == {t.size("p")}


def test_guessed_shapes_must_agree():
    with pytest.raises(TypeError, match="shape"):
        t.Claim(t.eq(sp.Sum(w[i], (i, 0, n)), sp.Sum(w[i], (i, 1, n))))


def test_nothing_cancels_on_the_way_out():
    M, s = t.matrix("M", t.size("n"), t.size("n")), t.scalar("s")
    assert to_sympy(M.inv() * M).has(sp.Inverse)
    assert to_sympy(s / s) != 1 and to_sympy(s - s) != 0
    assert to_sympy(t.eq(M, M)) is not sp.true
    assert to_sympy(M.inv() * M).doit() == sp.Identity(n)


def _one_of_each():
    side = t.size("n")
    M, v, s = t.matrix("M", side, side), t.vector("v", side), t.scalar("s")
    a, b, e = t.index("i", 1, side), t.index("j", 1, side), t.vector("e", side, random=True)
    f, P, Q = t.norm(v) ** 2, s > 0, s < 1
    of_matrix = ("transpose", "inverse", "pinv", "expm", "trace", "det", "rank", "eigmax", "eigmin", "diagonal", "neg")
    pairs = ("add", "mul", "div", "pow", "hadamard", "max", "min", "kron", "vstack", "hstack", *t.RELATIONS)
    properties = ("symmetric", "invertible", "full_column_rank")
    return [
        *(t.apply(op, value) for op in (*of_matrix, *t.ELEMENTWISE, *properties) for value in (M, s)),
        *(t.apply(op, value, value.T) for op in pairs for value in (M, s)),
        *(t.apply(op, a, v[a]) for op in ("sum", "product", "largest", "smallest")),
        *(t.apply(op, P, Q) for op in ("and", "or", "implies", "iff")),
        *(t.pi, t.identity(side), t.zeros(side), t.ones(side), M**2, t.softmax(v), t.diag(v), M[a, :], M[:, b]),
        *(t.summation(a, M[:, a]), t.build(a, b, M[b, a]), t.indicator(P), t.cases((v, P), (-v, t.TRUE))),
        *(t.function("g")(v), t.named("N", M), t.derivative(f, v), t.derivative(s**2, s), t.directional(f, v, v)),
        *(t.arcsin(s), t.arccos(s), t.arctan(M)),
        *(t.expect(e), t.covariance(e), t.negation(P), t.forall(a, v[a] > 0), t.exists(s, P), t.convex(f, v)),
        *(t.strictly_convex(f, v), t.differentiable(f, v), t.minimises(v, f, v), t.subgradient(v, f, v)),
        *(t.converges(v / 2, v, t.zeros(side)), t.vec(M), t.floor(M), t.ceiling(s), t.factorial(s), t.binomial(s, 2)),
    ]


def test_every_operator_is_covered():
    assert {part.op for term in _one_of_each() for part in term.walk()} == set(t.OPERATORS)


@pytest.mark.parametrize("term", _one_of_each(), ids=lambda term: term.op)
def test_every_operator_goes_there_and_back(term):
    expr = to_sympy(term)
    assert sp.latex(expr) and str(expr)
    back = from_sympy(expr)
    assert back.is_statement if term.is_statement else back.shape == term.shape


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [
        (sp.Derivative(sp.Sum(w[i] ** 2, (i, 1, n)), w[i]), 2 * w[i], "proved"),
        (sp.Derivative(sp.Sum(w[i] ** 2, (i, 1, n)), w[i]), sp.Sum(2 * w[i], (i, 1, n)), "refuted"),
        (sp.Derivative(sp.Sum(theta[i, 0] ** 2, (i, 0, n - 1)), theta[j, 0]), 2 * theta[j, 0], "proved"),
        (sp.Derivative(sp.log(sp.Determinant(A)), A), 0 * A, "refuted"),
        (sp.Derivative(theta.T * A * theta, theta, theta), A + A.T, "proved"),
    ],
)
def test_derivatives_that_sympy_gets_wrong(left, right, verdict):
    assert check(t.Claim(sp.Eq(left, right, evaluate=False))).verdict == verdict
