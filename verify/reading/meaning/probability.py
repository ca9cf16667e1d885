"""Expectations, covariances and Gaussian densities."""

from derivations.terms import Term, covariance, det, exp, expect, from_size, pi, sqrt
from verify.reading.context.state import Context
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import listed
from verify.reading.syntax.tree import Group, Items, Node


def is_expectation(context: Context, form: Form, bracket: Group) -> bool:
    letter = form.ident.letter
    if letter == r"\mathbb{E}":
        return True
    taken = context.definitions.get(form.ident.plain) or context.declared(form.key) is not None
    given = "|" in getattr(bracket.body, "separators", ())
    return letter == "E" and not taken and (bracket.open != "(" or given or context.speaks_of_chance)


def moment(scope: Scope, op: str, inside: Node) -> Term:
    if isinstance(inside, Items) and (set(inside.separators) != {","} or op == "expect" or len(inside.items) > 2):
        inside = _unconditioned(scope, inside)
    values = [scope.sizes.fresh(scope.value(node)) for node in listed(inside)]
    if not any(part.op == "random" for value in values for part in value.free):
        raise UnsupportedError(
            "nothing in this expectation is known to be random",
            "undefined",
            r"say which symbols are random: verify: declare $\epsilon$ is random",
        )
    if any(scope.context.specials.get(name) != "random" for name in scope.stance.random):
        scope.unsure.append("the text does not say which symbols are random")
        scope.notes.append("what stands only inside expectations is taken to be random")
    return expect(values[0]) if op == "expect" else covariance(*values)


def _unconditioned(scope: Scope, inside: Items) -> Node:
    """Given what is not random, nothing changes."""
    given = (form for node in inside.items[1:] for form in scope.alphabet.forms(node))
    if inside.separators[0] != "|" or any(scope.context.specials.get(form.ident.plain) == "random" for form in given):
        raise UnsupportedError("a conditional expectation is not checked")
    if any(scope.context.definitions.get(name) for name in scope.context.names(*inside.items[1:])):
        raise UnsupportedError("a conditional expectation is not checked")
    return inside.items[0]


def gaussian(scope: Scope, point: Node, mean: Node, spread: Node) -> Term:
    """N(x | μ, Σ), written out."""
    offset = algebra.plus(scope, scope.value(point), -scope.value(mean))
    variance = scope.sizes.fresh(scope.value(spread))
    if offset.is_scalar and variance.is_scalar:
        if scope.choices.either("deviation", False, "the last argument of N is the standard deviation", cost=2):
            variance = variance**2
        return 1 / sqrt(2 * pi * variance) * exp(-(offset**2 / (2 * variance)))
    square = algebra.chained(scope, [offset.T, algebra.inverse(scope, variance), offset])
    variance, length = scope.sizes.fresh(variance), from_size(scope.sizes.resolved(offset.shape.rows))
    volume = variance**length if variance.is_scalar else det(variance)
    return 1 / sqrt((2 * pi) ** length * volume) * exp(-(square / 2))
