"""Shapes, substitution, and the tables that every operator must be in."""

import pickle

import pytest

from derivations import terms as t
from derivations.kernel import differentials, lowering, notation
from derivations.terms.printing import PRINTING
from verify.checking.evaluator import RULES

m, n = t.size("m"), t.size("n")
X, A, v = t.matrix("X", m, n), t.matrix("A", n, n), t.vector("v", n)
i, j = t.index("i", 1, n), t.index("j", 1, n)

LEAVES = {"number", "pi", "identity", "zeros", "ones", *t.SYMBOLS}
STATEMENTS = {
    *t.RELATIONS,
    *notation.DEFINED,
    "and",
    "or",
    "implies",
    "forall",
    "exists",
    "differentiable",
    "converges",
}
# The prover treats these as unknown functions, and leaves their derivatives to the evaluator.
OPAQUE = {"pinv", "expm", "rank", "eigmax", "eigmin", "largest", "smallest", "directional", "indicator"}
ARCS = ("arcsin", "arccos", "arctan")  # only their derivatives are known
OPAQUE |= {"floor", "ceiling", "factorial", "binomial"}


def test_every_operator_has_its_shape_printing_evaluation_and_derivative_rules():
    assert t.OPERATORS.keys() == PRINTING.keys() == RULES.keys()
    with_derivative = {*differentials.DIFFERENTIALS, *notation.EXPANSIONS, "derivative"}
    assert t.OPERATORS.keys() - with_derivative - LEAVES - STATEMENTS == OPAQUE
    assert t.OPERATORS.keys() - STATEMENTS - OPAQUE - {*lowering.LOWERING, *notation.EXPANSIONS} == {"call", *ARCS}


@pytest.mark.parametrize(
    "build",
    [
        lambda: X.T + 2 * t.identity(n),
        lambda: X * X,
        lambda: v * t.identity(n),
        lambda: X.inv(),
        lambda: t.det(X),
        lambda: v + 1,
        lambda: t.eq(v, v.T),
        lambda: t.derivative(A, v),
        lambda: t.semidefinite(X),
        lambda: X[i],
        lambda: v[t.scalar("a")],
        lambda: t.substitute(A, {A: X}),
        lambda: t.Claim(v),
    ],
)
def test_shapes_that_cannot_fit_are_refused(build):
    with pytest.raises(t.ShapeError):
        build()


def test_a_one_by_one_product_is_a_scalar():
    assert ((v.T * v) * X).shape == X.shape


def test_double_equals_is_explained():
    with pytest.raises(TypeError, match=r"eq\(a, b\)"):
        t.Claim(A * v == v)
    with pytest.raises(TypeError, match="all_of"):
        t.Claim(0 < v[1] < 1)


def test_substitution_renames_a_bound_index():
    moved = t.substitute(t.summation(i, v[i] * A[i, j]), {j: i})
    k = t.index("k", 1, n)
    assert t.same(moved, t.summation(k, v[k] * A[k, i]))
    assert not t.same(moved, t.summation(k, v[k] * A[k, k]))


def test_substitution_reaches_the_limits_of_an_index():
    inner = t.index("j", 1, i)
    assert t.same(t.substitute(t.summation(inner, v[inner]), {i: n}), t.summation(j, v[j]))


def test_substitution_moves_the_point_of_a_derivative_and_not_its_variable():
    assert t.substitute(t.derivative(v.T * v, v), {v: 2 * v}) == t.derivative(v.T * v, v, 2 * v)


def test_nested_binders_keep_their_order():
    assert not t.same(t.build(i, j, A[i, j]), t.build(i, j, A[j, i]))
    assert t.same(t.build(i, j, A[i, j]), t.build(j, i, A[j, i]))


def test_a_float_is_the_decimal_that_it_prints_as():
    assert t.as_term(0.1).data * 10 == 1


def test_terms_survive_pickling():
    term = t.summation(i, X[:, i] * v[i])
    assert pickle.loads(pickle.dumps(term)) == term
