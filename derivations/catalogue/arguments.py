"""Pieces of proof that several entries share."""

from collections.abc import Sequence
from functools import cache

from derivations import terms as t
from derivations.catalogue.least_squares import in_order, logs_in_order
from derivations.catalogue.notation import at_point, theta, theta_hat
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import matrices
from derivations.search import at, congruence, equivalence, parts, show
from derivations.search.proving.steps import cut
from derivations.terms import Term, eq


def rule(variables: Sequence[Term], premise: Term, theorem: Theorem) -> Theorem:
    """From p ⊢ q, that p ⇒ q for all values of the variables. A rule on plain symbols is quick to prove and to use."""
    theorem = rules.suppose(premise, theorem)
    for variable in reversed(variables):
        theorem = rules.generalise(variable, theorem)
    return theorem


def applied(implication: Theorem, *premises: Theorem) -> Theorem:
    """The conclusion, from a theorem for each part of the premise."""
    return rules.detach(implication, rules.join(*premises) if len(premises) > 1 else premises[0])


def settled(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Without the hypotheses that are among the conclusions of the proofs. Unlike `discharge`, it does not search."""
    for proof in proofs:
        if any(t.same(proof.conclusion, hypothesis) for hypothesis in theorem.hypotheses):
            theorem = cut(theorem, proof)
    return theorem


def solved(system: Theorem, invertible: Theorem) -> Theorem:
    """From Ax = b, A⁻¹b = x."""
    (matrix, value), target = system.conclusion.args[0].args, system.conclusion.args[1]
    A, x, b = t.symbol("A", matrix.shape), t.symbol("x", value.shape), t.symbol("b", target.shape)
    premise = t.all_of(eq(A * x, b), t.invertible(A))
    equation, exists = parts(rules.assume(premise))
    facts = congruence(equation, lambda side: A.inv() * side), parts(matrices.inverse(A))[1]
    general = rule([A, x, b], premise, settled(show(eq(A.inv() * b, x), *facts), exists))
    return settled(applied(at(general, matrix, value, target), system, invertible), invertible)


@cache
def _falling_logarithm(forwards: bool) -> Theorem:
    """Where log p = c − kJ with k > 0, the greater p goes with the lesser J, and conversely."""
    p, best, J, least, c, k = variables = [*map(t.scalar, "pqJKck")]
    known, goal = (-p >= -best, J >= least) if forwards else (J >= least, -p >= -best)
    premise = t.all_of(p > 0, best > 0, k > 0, eq(t.log(p), c - k * J), eq(t.log(best), c - k * least), known)
    ordered = (logs_in_order if forwards else in_order)(p, best, premise)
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


def justified(theorem: Theorem, *given: Term) -> Theorem:
    """With every other hypothesis, such as that a denominator is not zero, shown from the given ones."""
    return settled(theorem, *(show(hypothesis, *given) for hypothesis in theorem.hypotheses if hypothesis not in given))
