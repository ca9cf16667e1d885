"""Falsehoods that a plausible kernel would let through, each with the point at which it fails."""

import pytest

from derivations import terms as t
from derivations.kernel import ProofError, Unsupported, judge, rules
from derivations.kernel.certificates import Problem
from derivations.kernel.lemmas import analysis, nonsmooth
from derivations.kernel.places import Place
from derivations.kernel.polynomials import Atom, Var, constant, scale, single, total
from derivations.kernel.rules import assume, certify, specialise
from derivations.search import prove, show
from derivations.terms import Claim, eq, ne
from verify.checking import check
from verify.checking.evaluator import Truth, evaluate

n = t.size("n")
a, b, h, x = map(t.scalar, "abhx")
A, v, w = t.matrix("A", n, n), t.vector("v", n), t.vector("w", n + 1, origin=0)
every, later = t.index("k", 0, n), t.index("k", 1, n)
i, j = t.index("i", 1, n), t.index("j", 1, n)
POINT = {n: 2, w: [0, 1, 2], a: -2, h: 2, x: 0, A: [[0, 0], [0, 0]]}

shifted = w[0] * t.summation(later, 1 / w[later]) + 1  # its normal form is w₀ Σ from 0 of 1/wₖ
wrapped = w[0] * t.summation(every, t.cases((abs(1 / w[every] + 1), ne(every, 0)), (0, t.TRUE)))


@pytest.mark.parametrize(
    "claim",
    [
        # A factor is taken out of what has a value only as a whole.
        Claim(ne(t.product(every, w[every]), 0), [ne(t.product(later, w[later]), 0)]),
        Claim(ne(t.product(every, w[every]), 0), [abs(t.product(later, w[later])) > 0]),
        Claim(ne(w[0], 0), [shifted > 0]),
        Claim(eq(t.sign(shifted), 0), [eq(w[0], 0)]),
        Claim(eq(abs(shifted), 0), [eq(w[0], 0)]),
        # The square of |1/w₀ + 1|, which the sum leaves out, divides by w₀.
        Claim(wrapped**2 > 0, [eq(w[0], 0)]),
        Claim(ne(w[0], 0), [eq(wrapped**2, 0)]),
        # 1/sign(w₀) is sign(w₀) only where it is defined.
        Claim(eq(t.product(later, t.sign(w[later])), t.sign(w[0]) * t.product(every, t.sign(w[every])))),
        # What is enough for a value to exist is not needed for it.
        Claim(eq(x, 1), [eq(t.derivative(abs(x) ** 2, x), 0)]),
        Claim(t.implies(eq(t.derivative(x * abs(x) ** 2, x), 0), ne(x, 0))),
        Claim(t.invertible(A), [eq(t.derivative(t.det(A), A), 0)]),
        Claim(a > 0, [eq(a**h, 4)]),
        Claim(a > 0, [eq(t.indicator(t.all_of(a > 0, t.log(a) > 0)), 0)]),
    ],
    ids=lambda claim: str(claim.statement),
)
def test_a_proof_lists_a_condition_that_rules_the_counterexample_out(claim):
    assert evaluate(t.implies(t.all_of(*claim.given), claim.statement), POINT) is Truth.FALSE
    if theorem := prove(claim):
        assert evaluate(t.all_of(*judge(theorem, claim).conditions), POINT) is Truth.FALSE


def test_a_power_is_a_reciprocal_beyond_the_range_of_its_sum():
    polynomial = w[0] + x * t.summation(later, w[later] * x ** (later - 1))
    assert prove(Claim(ne(x, 0), [polynomial > 0])) is None


def test_an_assumed_derivative_needs_no_condition_that_the_hypotheses_settle():
    claim = Claim(eq(t.sqrt(x), 1), [x > 1 / t.as_term(2), eq(t.derivative(x * t.sqrt(x), x), 3 / t.as_term(2))])
    assert judge(prove(claim), claim).conditions == ()


def test_alternatives_about_a_random_value_are_not_cases():
    coin = t.scalar("c", random=True)
    assert prove(Claim(eq(t.expect(coin**2), t.expect(coin) ** 2), [t.any_of(eq(coin, 0), eq(coin, 1))])) is None
    folded = t.cases((coin, coin >= 0), (-coin, coin < 0))
    assert prove(Claim(eq(t.expect(folded), abs(t.expect(coin))))) is None


def test_an_index_that_is_only_shown_still_needs_a_value():
    k = t.index("k", 2, n)
    family = t.forall(k, t.named("F", a, k) > 0)
    with pytest.raises(ProofError):
        judge(specialise(assume(family), k), Claim(a > 0, [family]))


def test_a_variable_that_is_only_shown_makes_no_kink():
    shown = t.derivative(abs(t.named("F", a, x)), x)
    assert rules.defined(assume(eq(shown, 0))) == []


def test_a_name_does_not_hide_that_an_exponent_is_whole():
    with pytest.raises(ProofError, match="exponent"):
        specialise(assume(t.forall(h, t.negation(eq(a**h, a**h)))), t.named("F", 2, b))


def test_a_power_needs_an_inverse_only_at_its_negative_exponents():
    k = t.index("k", -1, n)
    defined = rules.defined(assume(eq(A**k, A**k)))
    assert [theorem.conclusion for theorem in defined] == [t.implies(k < 0, t.invertible(A))]


def test_an_equation_does_not_turn_one_index_into_another():
    i, k, hole = (t.index(name, 1, n) for name in "ikz")
    template = w[t.index("j", 1, hole)] > 0
    with pytest.raises(ProofError, match="limit"):
        rules.replace(assume(eq(i, k)), hole, template, assume(t.substitute(template, {hole: i})))


def test_a_lemma_says_nothing_of_a_matrix_with_no_entries():
    assert (t.as_term(1) <= n - 1) in nonsmooth.maximum_norm(t.zeros(n - 1), -1).hypotheses


def test_a_multiplier_is_judged_in_its_normal_form_at_every_depth():
    inner, outer = (Var(name, 0, Var("$'n'", 1), -1) for name in ("b1.0", "p0"))
    minus_one = Atom("root", args=(constant(-1),))  # to the power 1 it looks non-negative
    body = {((minus_one, 1), (Atom("symbol", repr(A.data), ((inner, 0), (outer, 0))), 2)): 1}
    goal = -t.summation(i, t.summation(j, A[i, j] ** 2 * v[j])) >= 0
    with pytest.raises(ProofError):
        certify(goal, [assume(v >= 0)], [{1: single(Atom("sum", args=(body,), bound=(inner,)))}])


whole = t.index("i", 0, n)
before, after = t.index("k", 1, i - 1), t.index("k", i + 1, n)


@pytest.mark.parametrize(
    ("others", "left_out"),
    [
        (t.summation(every, t.cases((t.sqrt(w[every]), ne(every, i)), (0, t.TRUE))), w[i]),
        (t.derivative(t.summation(every, t.cases((x * t.sqrt(w[every]), ne(every, i)), (0, t.TRUE))), x), w[i]),
        (t.ones(1, n + 1) * t.vstack(0, t.build(later, None, t.sqrt(w[later]))), w[0]),
        (t.summation(whole, t.summation(later, t.indicator(eq(later, whole)) * t.sqrt(w[later]))), w[0]),
        (t.summation(before, t.sqrt(v[before])) + t.summation(after, t.sqrt(v[after])), v[i]),
    ],
    ids=["cases", "derivative of cases", "block", "delta", "limits"],
)
def test_a_root_that_a_sum_leaves_out_need_not_be_real(others, left_out):
    """With r the root that is left out, r times the premise is r (others + r) - r² = 0."""
    goal, premise = left_out >= 0, eq(others, 0)
    problem = Problem(goal, [premise])
    root = problem.lower(t.sqrt(left_out), Place())
    with pytest.raises(Unsupported, match="switched off"):
        multipliers = {0: problem.multiply(total([problem.lower(others, Place()), root]), root), 1: scale(root, -1)}
        certify(goal, [assume(premise)], [multipliers])


def test_roots_that_are_known_to_be_real_may_be_left_out():
    others = t.summation(j, t.cases((t.sqrt(v[j]), ne(j, i)), (0, t.TRUE)))
    assert prove(Claim(eq(others + t.sqrt(v[i]), t.summation(j, t.sqrt(v[j]))), [v >= 0]))


def test_a_multiplier_of_an_inequality_has_real_roots():
    goal, premise = t.summation(i, v[i]) >= 0, t.identity(n) >= 0
    problem = Problem(goal, [premise])
    roots = [problem.lower(t.sqrt(v), Place((var, 0))) for var in problem.rows[1].over]
    with pytest.raises(ProofError):
        certify(goal, [assume(premise)], [{1: problem.product(roots)}])


def test_a_multiplier_cannot_hide_an_offset_in_a_number():
    less_five = single(Atom("value", indices=((Var("p0", 0, Var("$'n'", 1), -1), -5),)))  # it looks like p ≥ 0
    with pytest.raises(ProofError):
        certify(n * a >= 0, [assume(a * t.ones(n) >= 0)], [{1: less_five}])


def test_a_reciprocal_of_a_size_is_no_whole_exponent():
    problem = Problem(eq(a, a), [])
    assert not problem.divides_safely(problem.lower(a ** (1 / n), Place()))


def test_two_indices_of_one_name_do_not_cancel_in_an_exponent():
    assert prove(Claim(eq(A ** (i - whole), t.identity(n)))) is None


def test_a_sum_does_not_telescope_through_the_limit_of_a_free_index():
    now, earlier = t.index("j", 0, later), t.index("j", 0, later - 1)
    with pytest.raises(ProofError, match="limit"):
        analysis.telescope(later, now - earlier, now)


noisy, mean = t.scalar("y", random=True), t.scalar("m")
flat = eq(t.derivative(t.expect(noisy), mean), 0)


@pytest.mark.parametrize(
    "claim",
    [
        Claim(flat, [eq(t.expect(noisy), mean)]),
        Claim(flat, [eq(t.expect(noisy - mean), 0)]),
        Claim(t.implies(eq(mean, t.expect(noisy)), flat)),
        Claim(eq(t.derivative(a * t.expect(noisy**2), a), t.expect(noisy**2)), [eq(t.covariance(noisy), a**2)]),
        Claim(eq(t.derivative(t.expect(noisy), a, t.named("m", t.expect(noisy))), 0)),
    ],
    ids=str,
)
def test_a_derivative_by_a_parameter_of_the_distribution_is_not_proved(claim):
    with pytest.raises(ProofError, match="parameter of the distribution"):
        judge(show(claim.statement, *claim.given), claim)
    assert check(claim).verdict == "skipped"


@pytest.mark.parametrize("slope", [0, 1])
def test_a_derivative_by_a_moment_has_no_value(slope):
    outcome = check(Claim(eq(t.derivative(t.expect(noisy), a, t.named("m", t.expect(noisy))), slope)))
    assert outcome.verdict == "skipped"
    assert "parameter of the distribution" in outcome.reason


@pytest.mark.parametrize(
    "claim",
    [
        Claim(eq(t.expect(t.derivative((noisy - mean) ** 2, mean)), 0), [eq(t.expect(noisy), mean)]),
        Claim(eq(t.derivative(t.expect((noisy - a) ** 2), a), 2 * (a - mean)), [eq(t.expect(noisy), mean)]),
        Claim(eq(t.derivative(t.expect((noisy - a) ** 2), a, t.expect(noisy)), 0)),
    ],
    ids=str,
)
def test_a_derivative_under_a_fixed_distribution_is_proved(claim):
    assert check(claim).verdict == "proved"


def test_cases_that_do_not_move_are_differentiated_one_by_one():
    slope = t.derivative(t.cases((x**2, a > 0), (b * x, t.TRUE)), x)
    assert check(Claim(eq(slope, t.cases((2 * x, a > 0), (b, t.TRUE))))).verdict == "proved"


only_first = t.indicator(eq(i, 1))


def in_row(problem, term):
    """The normal form of a term in i and j, as a multiplier of the first premise."""
    place = Place()
    for symbol, var in zip((i, j), problem.rows[1].over, strict=False):
        place = place.binding(symbol, (var, 1))
    return problem.lower(term, place)


@pytest.mark.parametrize(
    ("goal", "multiplier"),
    [
        (eq(t.as_term(1), 0), lambda lower, p: lower(t.log(t.exp(1 / a) + i - 1))),
        (eq(1 + a, 0), lambda lower, p: single(Atom("power", args=(lower(1 / a + 1), lower(i))))),
        (
            eq(t.as_term(1), 0),
            lambda lower, p: single(Atom("power", args=(lower(a), single(Atom("value", indices=((p, -1),)))))),
        ),
    ],
    ids=["logarithm", "base", "offset in an exponent"],
)
def test_a_multiplier_cannot_hide_a_division_in_a_function(goal, multiplier):
    """The premise says that a is 0, and at i = 1 each multiplier divides by a."""
    premise = t.forall(i, eq(a * only_first, 0))
    problem = Problem(goal, [premise])
    hiding = multiplier(lambda term: in_row(problem, term), problem.rows[1].over[0])
    with pytest.raises(ProofError):
        certify(goal, [assume(premise)], [{1: hiding}])


@pytest.mark.parametrize(
    ("goal", "premise", "multipliers"),
    [
        (
            t.summation(i, v[i]) >= 0,
            eq(t.identity(n), t.ones(n, n)),
            {1: t.sqrt(v[i]) * t.sqrt(v[j]), 0: t.summation(i, t.sqrt(v[i])) ** 2},
        ),
        (
            a >= 0,
            t.forall([i, j], only_first * t.indicator(eq(j, 1)) >= 0),
            {1: abs(t.sqrt(a) + b * (i - 1)) * abs(t.sqrt(a) + b * (j - 1))},
        ),
    ],
    ids=["of an equation", "within a function"],
)
def test_no_multiplier_squares_a_root_that_may_not_be_real(goal, premise, multipliers):
    problem = Problem(goal, [premise])
    with pytest.raises(ProofError):
        certify(goal, [assume(premise)], [{row: in_row(problem, term) for row, term in multipliers.items()}])


@pytest.mark.parametrize("possible", [noisy > 0, eq(noisy, 0)], ids=str)
def test_what_is_not_sure_may_still_happen(possible):
    assert prove(Claim(t.negation(possible), [t.expect(noisy) < 0])) is None


def test_two_indices_that_differ_only_in_the_name_of_a_limit_are_two():
    twin = t.index("j", 1, t.named("N", n))
    assert prove(Claim(v[j] >= 0, [v[twin] >= 0])) is None
    assert prove(Claim(eq(t.summation(j, v[twin]), t.summation(j, v[j])))) is None
    assert t.same(t.summation(twin, v[twin]), t.summation(j, v[j]))
