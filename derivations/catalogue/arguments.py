"""Pieces of proof that several entries share."""

from functools import cache

from derivations import terms as t
from derivations.catalogue.notation import at_point, theta, theta_hat
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import matrices, order
from derivations.search import (
    applied,
    at,
    congruence,
    discharge,
    equivalence,
    justified,
    parts,
    rule,
    settled,
    show,
    use,
)
from derivations.terms import Term, eq


def solved(system: Theorem, invertible: Theorem) -> Theorem:
    """From Ax = b, A⁻¹b = x."""
    (matrix, value), target = system.conclusion.args[0].args, system.conclusion.args[1]
    A, x, b = t.symbol("A", matrix.shape), t.symbol("x", value.shape), t.symbol("b", target.shape)
    premise = t.all_of(eq(A * x, b), t.invertible(A))
    equation, exists = parts(rules.assume(premise))
    facts = congruence(equation, lambda side: A.inv() * side), parts(matrices.inverse(A))[1]
    general = rule([A, x, b], premise, settled(show(eq(A.inv() * b, x), *facts), exists))
    return settled(applied(at(general, matrix, value, target), system, invertible), invertible)


def gaussian(value: Term, mean: Term, spread: Term) -> Term:
    """The normal density of the given mean and variance."""
    return (1 / t.sqrt(2 * t.pi * spread)) * t.exp(-((value - mean) ** 2 / (2 * spread)))


@cache
def log_keeps_order(forwards: bool) -> Theorem:
    """For all positive a and b: a ≤ b ⇒ log a ≤ log b, or else the converse."""
    a, b = t.scalar("a"), t.scalar("b")
    known, goal = (a <= b, t.log(a) <= t.log(b)) if forwards else (t.log(a) <= t.log(b), a <= b)
    premise = t.all_of(a > 0, b > 0, known)
    bound = order.log_bound(a / b if forwards else b / a)
    return rule([a, b], premise, discharge(show(goal, premise, bound), premise))


@cache
def _falling_logarithm(forwards: bool) -> Theorem:
    """Where log p = c − kJ with k > 0, the greater p goes with the lesser J, and conversely."""
    p, best, J, least, c, k = variables = [*map(t.scalar, "pqJKck")]
    known, goal = (-p >= -best, J >= least) if forwards else (J >= least, -p >= -best)
    premise = t.all_of(p > 0, best > 0, k > 0, eq(t.log(p), c - k * J), eq(t.log(best), c - k * least), known)
    ordered = use(at(log_keeps_order(forwards), p, best), premise)
    return rule(variables, premise, settled(show(goal, premise, ordered), *parts(rules.assume(premise))))


def most_likely(logarithm: Theorem, *given: Term) -> Theorem:
    """From log p(θ) = c − kJ(θ), that the maximisers of p are the minimisers of J."""
    density, (*fixed, falling) = logarithm.conclusion.args[0].args[0], logarithm.conclusion.args[1].args
    constant, (factor, loss) = t.apply("add", *fixed), falling.args[0].args
    positive, steep = show(density > 0, *given), show(factor > 0, *given)
    here = settled(show(eq(t.log(density), t.apply("add", constant, -(factor * loss))), logarithm), positive)
    positive_there, there = (at(rules.generalise(theta, fact), theta_hat) for fact in (positive, here))
    values = density, at_point(density, theta_hat), loss, at_point(loss, theta_hat), constant, factor
    sides = t.minimises(theta_hat, -density, theta), t.minimises(theta_hat, loss, theta)

    def direction(known: Term, goal: Term) -> Theorem:
        instance = at(_falling_logarithm(known is sides[0]), *values)
        anywhere = applied(instance, positive, positive_there, steep, here, there, at(rules.assume(known), theta))
        return rules.suppose(known, rules.fold(goal, rules.generalise(theta, anywhere)))

    return justified(equivalence(direction(*sides), direction(*sides[::-1])), *given)
