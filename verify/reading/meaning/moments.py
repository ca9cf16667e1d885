"""What words state of random symbols: their means, their variances, and that they are uncorrelated."""

from collections.abc import Callable

from derivations.terms import Term, all_of, as_term, covariance, eq, expect, filled, ne
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.subjects import Property, Subject
from verify.reading.syntax.tree import Node

_LINEAR = ("add", "neg", "sum", "named", "entry", "transpose", "row", "column", "trace")


def _whole(it: Subject, node: Node) -> Term:
    """A random number or column. A family of numbers is the column of its members."""
    value = it.stack(node) or it.of(node)
    if not value.shape.is_column:
        raise UnsupportedError("the moments of a random matrix are not drawn")
    return value


def _says(it: Subject, *names: str) -> bool:
    subject = it.scope.context.names(it.said.subject)
    return any(h.property in names and it.scope.context.names(h.subject) == subject for h in it.scope.context.moments)


def _is_common(it: Subject) -> bool:
    """Whether the detail is one value for all the members."""
    return not any(key.is_family for key in it.scope.context.evidence_of(it.said.details[0]).present)


def _mean(it: Subject) -> Term:
    if not _is_common(it):
        return it.equals(it.detail(), expect(it.value))
    whole, mean = _whole(it, it.said.subject), it.detail()
    spread = mean.is_scalar and not whole.is_scalar and mean != algebra.ZERO
    return it.equals(mean * it.ones(whole) if spread else mean, expect(whole))


def _variance(it: Subject) -> Term:
    if not _is_common(it):
        return it.equals(it.detail(), covariance(it.value))
    whole, variance = covariance(_whole(it, it.said.subject)), it.detail()
    if whole.is_scalar or not variance.is_scalar:
        return it.equals(variance, whole)
    if _says(it, "uncorrelated", "independent"):
        return eq(whole, variance * filled("identity", whole.shape))
    return it.each_diagonal(whole, lambda entry: eq(entry, variance))


def _uncorrelated(it: Subject) -> Term:
    whole = _whole(it, it.said.subject)
    if whole.is_scalar:
        raise UnsupportedError("it is not said what a single number is independent of")
    return all_of() if _says(it, "with variance") and _has_common_variance(it) else it.zero_where(covariance(whole), ne)


def _has_common_variance(it: Subject) -> bool:
    others = (Subject(it.scope, h) for h in it.scope.context.moments if h.property == "with variance")
    return any(
        other.said.subject == it.said.subject and _is_common(other) and other.detail().is_scalar for other in others
    )


def _identical(it: Subject) -> Term:
    whole, parts = _whole(it, it.said.subject), []
    if not _says(it, "with mean"):
        parts.append(eq(expect(whole), it.unnamed(r"\mu") * it.ones(whole)))
    if not _says(it, "with variance"):
        parts.append(it.each_diagonal(covariance(whole), lambda entry: eq(entry, it.unnamed("v"))))
    return all_of(*parts)


def _of_pair(holds: Callable[[Subject, Term, Term], Term]) -> Property:
    return lambda it: holds(it, *(_whole(it, node) for node in it.said.nodes()))


def _apart(_: Subject, first: Term, second: Term) -> Term:
    return eq(covariance(first, second), 0)


def _alike(it: Subject, first: Term, second: Term) -> Term:
    return all_of(it.equals(expect(first), expect(second)), it.equals(covariance(first), covariance(second)))


MOMENTS: dict[str, Property] = {
    "with mean": _mean,
    "with variance": _variance,
    "uncorrelated": _uncorrelated,
    "independent": _uncorrelated,
    "identically distributed": _identical,
    "uncorrelated with": _of_pair(_apart),
    "independent of": _of_pair(_apart),
    "distributed as": _of_pair(_alike),
}


def degree(term: Term) -> float:
    """In the random symbols. Up to 2, an expectation depends on their means and covariances alone."""
    if not any(part.op == "random" for part in term.free):
        return 0
    inner = [degree(part) for part in term.args]
    if term.op == "random":
        return 1
    if term.op in ("expect", "covariance"):
        return 0 if sum(inner) <= 2 else float("inf")
    if term.op == "mul" or not any(inner):
        return sum(inner)
    if term.op == "pow" and term.args[1] == as_term(2):
        return 2 * (1 if term.args[0].op == "norm" and degree(term.args[0].args[0]) == 1 else inner[0])
    return max(inner) if term.op in _LINEAR or (term.op == "div" and not inner[1]) else float("inf")
