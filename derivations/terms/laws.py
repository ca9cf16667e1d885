"""Derivatives by a parameter of the distribution.

Every expectation of a claim is taken under one fixed distribution, so the derivative of E[x] by μ comes out as 0.
Where μ is the mean of x, its author lets the distribution move, and that is neither proved nor refuted.
"""

from collections.abc import Iterable, Iterator

from derivations.terms.binding import canonical
from derivations.terms.operators import RELATIONS
from derivations.terms.statements import Claim
from derivations.terms.term import Term

MOVING_LAW = "a derivative by a parameter of the distribution is not checked"
_DERIVATIVES = ("derivative", "directional")


def _averages(term: Term) -> set[Term]:
    return {part for part in term.walk() if part.op in ("expect", "covariance") and _is_random(part)}


def _is_random(term: Term) -> bool:
    return any(symbol.op == "random" for symbol in term.free)


def is_by_a_moment(derivative: Term) -> bool:
    """Whether its variable stands for one moment, as in μ = E[x], and it has a moment that holds no such variable."""
    variable, value, point = derivative.args[:3]
    return len(_averages(canonical(point))) == 1 and any(variable not in part.free for part in _averages(value))


def _is_parameter(derivative: Term, premise: Term) -> bool:
    """E[x] = μ makes μ one. E[x - μ] = 0 may be a condition on μ, and is taken for that if the function mentions μ."""
    variable, value = derivative.args[:2]
    if not (_averages(value) and _averages(premise) and variable in premise.free):
        return False
    pairs = (part.args[::way] for part in premise.walk() if part.op in RELATIONS for way in (1, -1))
    return variable not in value.free or any(
        variable in side.free and not _is_random(side) and _averages(other) for side, other in pairs
    )


def _premises(parts: Iterable[Term]) -> Iterator[Term]:
    for part in parts:
        yield from part.args[: {"implies": 1, "iff": 2}.get(part.op, 0)]


def moves_the_law(claim: Claim) -> bool:
    """Whether the claim differentiates an expectation by something that it ties to the distribution."""
    if not any(symbol.op == "random" for symbol in claim.free):
        return False
    parts = [part for whole in (claim.statement, *claim.given) for part in whole.walk()]
    premises = [*claim.given, *_premises(parts)]
    return any(
        is_by_a_moment(part) or any(_is_parameter(part, premise) for premise in premises)
        for part in parts
        if part.op in _DERIVATIVES
    )
