"""On random well-shaped terms, whatever search computes has the value that the evaluator finds by itself."""

import pytest
from random_terms import FREE, GIVEN, ONE, SYMBOLS, A, M, N, S, Terms, a, point_for, x

from derivations import terms as t
from derivations.search.calculus import direction, gradient, hessian
from derivations.search.differentials import DIFFERENTIALS
from derivations.search.entrywise import shortened, without_indices
from derivations.search.solving import linear_system
from derivations.search.tidy import expand, tidy
from derivations.terms.bridge import from_sympy, to_sympy
from verify.checking.evaluator import LimitExceeded, Truth, Undefined, evaluate


def agrees(seed, statement):
    """Whether the equation could be evaluated. It must not be false."""
    point = point_for(seed, statement)
    try:
        truth = evaluate(statement, point)
    except (Undefined, LimitExceeded):
        return False
    assert truth not in (Truth.of(False), Truth.UNLIKELY), (seed, statement)
    return truth is not Truth.UNKNOWN


SEEDS = range(100)


@pytest.mark.parametrize("rewrite", [tidy, expand, shortened, lambda term, given: without_indices(term)])
def test_rewriting_keeps_the_value(rewrite):
    checked = 0
    for seed in SEEDS:
        terms = Terms(seed)
        term = terms(terms.random.choice([ONE, M, N]), terms.random.choice([ONE, N]), 3)
        checked += agrees(seed, t.eq(term, rewrite(term, GIVEN)))
    assert checked > 0.8 * len(SEEDS)


def test_the_way_through_sympy_keeps_the_value():
    checked = 0
    for seed in SEEDS:
        term = Terms(seed)(ONE, ONE, 2)
        back = from_sympy(to_sympy(term))
        back = t.substitute(
            back, {new: old for new in back.free for old in term.free if new.name == old.name and new.op == "symbol"}
        )
        checked += agrees(seed, t.eq(term, t.Claim(t.eq(back, 0)).statement.args[0]))
    assert checked > 0.8 * len(SEEDS)


@pytest.mark.parametrize(
    ("variable", "rows"),
    [(a, ONE), (a, M), (x, ONE), (x, M), (A, ONE), (x[FREE], ONE), (SYMBOLS[ONE, N][0], ONE)],
    ids=str,
)
def test_every_step_of_a_gradient_is_true(variable, rows):
    checked = 0
    for seed in SEEDS[: len(SEEDS) // 2]:
        f = Terms(seed, variable.args[0] if variable.op == "entry" else variable)(rows, ONE, 2 + seed % 2)
        checked += all([agrees(seed, step.statement) for step in gradient(f, variable, GIVEN).steps])  # noqa: C419
    assert checked > 0.35 * len(SEEDS)


@pytest.mark.parametrize("variable", [a, x, A, S, x[FREE]], ids=str)
def test_every_step_of_a_hessian_is_true(variable):
    checked = 0
    for seed in SEEDS[: len(SEEDS) // 4]:
        f = Terms(seed, variable.args[0] if variable.op == "entry" else variable)(ONE, ONE, 2)
        checked += all([agrees(seed, step.statement) for step in hessian(f, variable, given=GIVEN).steps])  # noqa: C419
    assert checked > 0.17 * len(SEEDS)


def test_a_solution_solves_its_equation():
    checked = 0
    for seed in SEEDS:
        gap = Terms(seed, x, linear=True)(N, ONE, 2) - SYMBOLS[N, ONE][1]
        if system := linear_system(t.eq(gap, 0), x, GIVEN):
            checked += agrees(seed, t.eq(t.substitute(gap, {x: system.solution}), 0))
    assert checked > 0.15 * len(SEEDS)


def test_a_direction_is_a_new_symbol():
    assert direction(x, direction(x)) not in (x, direction(x))


def test_the_operators_that_lack_a_rule():
    leaves = {"number", "pi", "identity", "zeros", "ones", *t.SYMBOLS}
    statements = {*t.RELATIONS, "and", "or", "not", "implies", "iff", "forall", "exists", "converges", "minimises"}
    properties = {"symmetric", "invertible", "full_column_rank", "convex", "strictly_convex", "differentiable"}
    lacking = set(t.OPERATORS) - set(DIFFERENTIALS) - leaves - statements - properties - {"subgradient"}
    assert lacking - {"arcsin", "arccos", "arctan", "floor", "ceiling", "factorial", "binomial"} == {
        "rank",
        "eigmax",
        "eigmin",
        "largest",
        "smallest",
        "directional",
        "expm",
    }
