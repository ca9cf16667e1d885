"""The kernel refuses each step that would let a falsehood through."""

import dataclasses
from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.kernel import Proof, ProofError, Theorem, judge, rules
from derivations.kernel.certificates import Problem
from derivations.kernel.lemmas import convexity, order
from derivations.kernel.polynomials import ONE, Atom, constant, single
from derivations.kernel.rules import assume, certify, generalise, specialise
from derivations.search import prove, show
from derivations.terms import Claim, eq

n = t.size("n")
a, b, h = t.scalar("a"), t.scalar("b"), t.scalar("h")
v = t.vector("v", n, origin=0)
j = t.index("j", 0, n - 1)
noise = t.scalar("e", random=True)


def test_a_theorem_cannot_be_made_or_changed():
    theorem = assume(a > 0)
    with pytest.raises(ProofError):
        Theorem(a > a, (), frozenset())
    with pytest.raises(ProofError):
        dataclasses.replace(theorem, hypotheses=())
    with pytest.raises(AttributeError):
        theorem.hypotheses = ()


def test_hypotheses_travel_with_a_theorem():
    theorem = show(a + b > 0, a > 0, b > 0)
    assert judge(theorem, Claim(a + b > 0, [t.all_of(b > 0, 0 < a)])) == Proof((), ())
    with pytest.raises(ProofError, match="assumes b > 0"):
        judge(theorem, Claim(a + b > 0, [a > 0]))


def test_a_theorem_proves_only_its_own_statement():
    with pytest.raises(ProofError):
        judge(order.square(a), Claim(a * a > 0))


def test_a_quotient_leaves_its_condition_though_it_cancels():
    claim = Claim(eq(a * b / a, b))
    assert judge(certify(claim.statement), claim).conditions == (t.ne(a, 0),)


@pytest.mark.parametrize(
    ("value", "condition"),
    [
        (t.log(a), a > 0),
        (t.sqrt(a), a >= 0),
        (a**b, a > 0),
        (a**-2, t.ne(a, 0)),
        (t.derivative(abs(a), a), t.ne(a, 0)),
        (t.derivative(t.sqrt(a), a), a > 0),
        (t.derivative(t.maximum(a, b), a, 2 * h), t.ne(b - 2 * h, 0)),
        (t.summation(j, 1 / v[j]), t.forall(j, t.ne(v[j], 0))),
        (v[1], 1 <= n - 1),
    ],
    ids=str,
)
def test_what_may_be_undefined_has_a_condition(value, condition):
    assert any(t.same(condition, hypothesis) for hypothesis in certify(eq(value - value, 0)).hypotheses)


def multiplier(term):
    return Problem(eq(term, 0), ()).targets[0].poly


@pytest.mark.parametrize(
    ("goal", "premise", "weight"),
    [
        (eq(b, 0), eq(a * b, 0), 1 / a),  # a may be zero
        (a * b >= 0, b >= 0, a),  # a may be negative
        (a > 0, a >= 0, t.as_term(1)),
        (a * a * b > 0, b > 0, a * a),
        (eq(a, 0), a >= 0, t.as_term(1)),
        (a >= 0, t.ne(a, 0), t.as_term(1)),
        (-a >= 0, a >= 0, t.as_term(-1)),
    ],
    ids=str,
)
def test_a_certificate_with_an_unsound_multiplier_is_refused(goal, premise, weight):
    with pytest.raises(ProofError):
        certify(goal, [assume(premise)], [{1: multiplier(weight)}])


def test_a_certificate_must_add_up():
    premises = [assume(a >= 1)]
    assert certify(2 * a > 1, premises, [{0: ONE, 1: constant(2)}]).hypotheses == (a >= 1,)
    with pytest.raises(ProofError):
        certify(2 * a > 1, premises, [{0: ONE, 1: constant(Fraction(3, 2))}])
    with pytest.raises(ProofError):
        certify(2 * a > 1, premises, [])


def test_a_symbol_in_a_hypothesis_is_not_arbitrary():
    with pytest.raises(ProofError, match="not arbitrary"):
        generalise(a, assume(a > 0))


def test_an_instance_avoids_capture():
    instance = specialise(assume(t.forall(a, t.exists(b, b > a))), b).conclusion
    assert t.same(instance, t.exists(h, h > b))


def test_an_instance_must_be_in_range_and_defined():
    assert (n <= n - 1) in specialise(assume(t.forall(j, v[j] > 0)), n).hypotheses
    assert t.ne(b, 0) in specialise(assume(t.forall(a, a <= abs(a))), 1 / b).hypotheses


def test_an_empty_range_proves_nothing():
    k = t.index("k", 2, n)
    assert (t.as_term(2) <= n) in specialise(assume(t.forall(k, t.FALSE)), k).hypotheses


def test_a_witness_stays_inside_its_argument():
    with pytest.raises(ProofError, match="depends on"):
        rules.choose(assume(t.exists(a, a > 0)), generalise(a, rules.suppose(a > 0, assume(a > 0))))


def test_what_holds_of_every_number_need_not_hold_of_a_random_one():
    constant_mean = generalise(a, certify(eq(t.expect(a), a)))
    with pytest.raises(ProofError, match="random"):
        specialise(constant_mean, noise)
    with pytest.raises(ProofError, match="random"):
        order.trichotomy(noise, 0)


def test_a_real_exponent_says_nothing_of_a_whole_one():
    with pytest.raises(ProofError, match="exponent"):
        specialise(assume(t.forall(h, t.negation(eq(a**h, a**h)))), 2)


@pytest.mark.parametrize("f", [t.norm(v, "inf"), t.largest(j, v[j]), t.cases((v[0], v[0] > 0), (0, t.TRUE))], ids=str)
def test_a_kink_that_has_no_rule_is_not_taken_for_smooth(f):
    assert t.implies(t.convex(f, v), t.differentiable(f, v)) in convexity.tangent(f, v, v).hypotheses


def test_only_what_is_affirmed_is_defined():
    assert [theorem.conclusion for theorem in rules.defined(assume(t.log(a) <= b))] == [a > 0]
    assert rules.defined(assume(t.negation(t.log(a) <= b))) == []


# Σ from 1 is written as Σ from 0 less its first term, and a case as a product with its indicator.
# Either way the normal form holds a term at a point where it may be undefined, and must conclude nothing from it.
w = t.vector("w", n + 1, origin=0)
k = t.index("k", 1, n)
reciprocals, product = t.summation(k, 1 / w[k]), t.product(k, w[k])
guarded = t.cases((1 / a, t.ne(a, 0)), (1, t.TRUE))


@pytest.mark.parametrize(
    "claim",
    [
        Claim(product <= 0, [eq(w[0], 0)]),
        Claim(product >= 0, [w[0] >= 0, w[0] * product >= 0]),
        Claim(t.ne(w[0], 0), [t.ne(product, 0)]),
        Claim(t.ne(w[0], 0), [t.ne(reciprocals, 0)]),
        Claim(w[0] * reciprocals < 0, [eq(w[0], 0)]),
        Claim(abs(w[0]) * t.exp(t.summation(k, t.log(w[k]))) > 0),
        Claim(t.ne(a, 0), [guarded > 0]),
        Claim(a ** (n - 1) <= 0, [eq(a, 0)]),
        Claim(a > 0, [t.forall(t.index("k", 2, n), a > 0)]),
    ],
    ids=lambda claim: str(claim.statement),
)
def test_nothing_follows_from_a_term_outside_its_range(claim):
    assert prove(claim) is None


def test_a_multiplier_is_judged_in_its_normal_form():
    root = single(Atom("root", args=(constant(-1),)))  # the root of -1 to the power 1 looks non-negative
    with pytest.raises(ProofError):
        certify(t.as_term(-1) >= 0, [], [{0: root}])


def test_indices_with_one_name_are_still_two():
    other = t.index("j", 0, n + 1 - 2)
    assert prove(Claim(eq(v[other], 0), [eq(v[j], 0)])) is None


def test_the_chain_rule_needs_more_than_a_derivative_by_each_argument():
    f = t.function("f")
    parts = t.derivative(f(b, a), b, a) + t.derivative(f(a, b), b, a)
    assert prove(Claim(eq(t.derivative(f(a, a), a), parts))) is None
