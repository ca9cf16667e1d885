"""Expectations, covariances and Gaussian densities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations.terms import Term, covariance, definite, det, exp, expect, from_size, pi, sqrt
from verify.reading.context.state import Context
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import listed, parts
from verify.reading.syntax.tree import Call, Chain, Group, Items, Name, Node, Product, walk


def is_expectation(context: Context, form: Form, bracket: Group) -> bool:
    letter = form.ident.letter
    if letter == r"\mathbb{E}":
        return True
    taken = context.definitions.get(form.ident.plain) or context.declared(form.key) is not None
    given = "|" in getattr(bracket.body, "separators", ())
    return letter == "E" and not taken and (bracket.open != "(" or given or context.speaks_of_chance)


def moment(scope: Scope, op: str, inside: Node) -> Term:
    inside, given = _conditioned(inside)
    if isinstance(inside, Items) and (set(inside.separators) != {","} or op == "expect" or len(inside.items) > 2):
        raise UnsupportedError("what this expectation is of is not understood")
    _keep_to_one_law(scope)
    with scope.binding(_fixed(scope, given)):
        values = [scope.sizes.fresh(scope.value(node)) for node in listed(inside)]
    if not any(part.op == "random" for value in values for part in value.free):
        raise UnsupportedError(
            "nothing in this expectation is known to be random",
            "undefined",
            r"say which symbols are random: verify: declare $\epsilon$ is random",
        )
    if any(scope.context.specials.get(name) != "random" for name in scope.stance.random - _varied(scope)):
        scope.unsure.append("the text does not say which symbols are random")
        scope.notes.append("what stands only inside expectations is taken to be random")
    return expect(values[0]) if op == "expect" else covariance(*values)


def _varied(scope: Scope) -> set[Ident]:
    """The names whose own variance a link speaks of, as nobody does of a constant."""
    calls = (part for node in scope.written for part in walk(node) if isinstance(part, Call) and part.function == "var")
    forms = (scope.alphabet.form(getattr(call.argument, "body", call.argument)) for call in calls)
    return {form.ident.plain for form in forms if form is not None}


def _conditioned(inside: Node) -> tuple[Node, tuple[Node, ...]]:
    """What stands before the bar, and what after it."""
    if not isinstance(inside, Items) or "|" not in inside.separators:
        return inside, ()
    at = inside.separators.index("|")
    before = Items(inside.items[: at + 1], inside.separators[:at], span=inside.span) if at else inside.items[0]
    return before, inside.items[at + 1 :]


def _fixed(scope: Scope, given: Sequence[Node]) -> dict[Form, Term]:
    """Given what is not random, nothing changes, and X = x puts x in the place of X."""
    context, values = scope.context, {}
    if any(context.specials.get(name) == "random" or context.definitions.get(name) for name in context.names(*given)):
        raise UnsupportedError("a conditional expectation is not checked")
    for chain in (node for node in given if isinstance(node, Chain)):
        form = scope.alphabet.form(chain.sides[0])
        if form is None or [relation.sign for relation in chain.relations] != ["="]:
            raise UnsupportedError("an expectation given an event is not checked")
        values[form] = scope.value(chain.sides[1])
    return values


def _moments(nodes: Sequence[Node]) -> Iterator[tuple[Node | None, tuple[Node, ...]]]:
    """The subscript of each expectation or variance, and what it is given."""
    for part in (part for node in nodes for part in walk(node)):
        if isinstance(part, Call) and part.function in ("var", "cov"):
            yield part.sub, _conditioned(getattr(part.argument, "body", part.argument))[1]
        for head, following in pairwise(part.factors if isinstance(part, Product) else ()):
            bracket = getattr(following, "base", following)
            if getattr(getattr(head, "base", head), "text", "") == "E" and isinstance(bracket, Group):
                yield getattr(head, "sub", None), _conditioned(bracket.body)[1]


def held_fixed(context: Context, nodes: Sequence[Node]) -> set[Ident]:
    """What every moment of a link is given, unless the notes call it random."""
    givens = {given for _, given in _moments(nodes)}
    names = context.names(*givens.pop()) if len(givens) == 1 else set()
    return {name for name in names if context.specials.get(name) != "random"}


def _keep_to_one_law(scope: Scope) -> None:
    """All moments of a link are taken under one distribution, which must not move with a variable."""
    found = list(_moments(scope.reached()))
    subs, givens = {sub for sub, _ in found if sub is not None}, {given for _, given in found}
    conditions = scope.context.names(*(node for given in givens for node in given))
    if len(subs) > 1 or len(givens - {()}) > 1 or (len(givens) > 1 and conditions & scope.stance.random):
        raise UnsupportedError("expectations under different distributions are not checked")
    laws = [*subs, *(node for hypothesis in scope.context.moments for node in hypothesis.nodes())]
    letters = {part.text for law in laws for part in parts(law) if isinstance(part, Name)}
    if letters & {key.ident.letter for moving in scope.varying for key in scope.sources.get(moving.name, ())}:
        raise UnsupportedError("a derivative by a parameter of the distribution is not checked")
    named = scope.context.names(*subs) & scope.stance.random
    if named and (scope.context.reach(scope.context.names(*scope.written)) & scope.stance.random) - named:
        scope.unsure.append("its expectation is over only some of what is random")


def gaussian(scope: Scope, point: Node, mean: Node, spread: Node) -> Term:
    """N(x | μ, Σ), written out."""
    offset = algebra.plus(scope, scope.value(point), -scope.value(mean))
    variance = scope.sizes.fresh(scope.value(spread))
    if offset.is_scalar and variance.is_scalar:
        if scope.choices.either("deviation", False, "the last argument of N is the standard deviation", cost=2):
            variance = variance**2
        return 1 / sqrt(2 * pi * variance) * exp(-(offset**2 / (2 * variance)))
    if variance.op == "symbol" and not variance.shape.is_vector:
        scope.conventions.append(definite(variance := algebra.squared(scope, variance, "use as a covariance")))
    square = algebra.chained(scope, [offset.T, algebra.inverse(scope, variance), offset])
    variance, length = scope.sizes.fresh(variance), from_size(scope.sizes.resolved(offset.shape.rows))
    volume = variance**length if variance.is_scalar else det(variance)
    return 1 / sqrt((2 * pi) ** length * volume) * exp(-(square / 2))


def bernoulli(scope: Scope, point: Node, mean: Node) -> Term:
    outcome, chance = scope.value(point), scope.value(mean)
    if not (outcome.is_scalar and chance.is_scalar):
        raise UnsupportedError("a Bernoulli distribution is read for one number only")
    return chance**outcome * (1 - chance) ** (1 - outcome)
