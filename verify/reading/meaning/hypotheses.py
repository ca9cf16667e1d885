"""The hypotheses of a reading: what the context says about the symbols that the link uses."""

from collections.abc import Callable, Iterable, Iterator

from derivations.terms import (
    ShapeError,
    Term,
    all_of,
    any_of,
    as_size,
    definite,
    eq,
    filled,
    forall,
    from_size,
    full_column_rank,
    implies,
    invertible,
    ne,
    semidefinite,
    symmetric,
)
from verify.reading.context.declaring import space
from verify.reading.context.state import Hypothesis
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, ReadingError
from verify.reading.meaning.conditions import condition
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.notation.functions import CONVEXITY, is_about_function
from verify.reading.notation.names import Ident, Key
from verify.reading.notation.rewriting import is_dots, listed
from verify.reading.syntax.tree import Chain, Group, Name, Node

Property = Callable[[Scope, Term], Term]


def _of_square(holds: Callable[[Term], Term]) -> Property:
    def rule(scope: Scope, value: Term) -> Term:
        if value.shape.is_vector:
            raise MisfitError("only a matrix has this property")
        return holds(algebra.squared(scope, value, "use as a square matrix"))

    return rule


def _zero_where(outside: Callable[[Term, Term], Term], *, square: bool = True) -> Property:
    def rule(scope: Scope, value: Term) -> Term:
        if square and scope.sizes.is_unknown(value.shape.cols):
            value = algebra.squared(scope, value, "use as a square matrix")
        row, col = algebra.across(scope, "r", value.shape.rows), algebra.across(scope, "s", value.shape.cols)
        zero = eq(algebra.entry(scope, value, row, col), 0)
        row, col = scope.sizes.fresh(row), scope.sizes.fresh(col)
        return forall([row, col], implies(outside(row, col), zero))

    return rule


def _positive_diagonal(scope: Scope, value: Term) -> Term:
    value = algebra.squared(scope, value, "use as a square matrix")
    index = algebra.across(scope, "r", value.shape.rows)
    positive = algebra.entry(scope, value, index, index) > 0
    return forall(scope.sizes.fresh(index), positive)


def _orthonormal(scope: Scope, value: Term) -> Term:
    gram = value.T * value
    return eq(gram, filled("identity", gram.shape))


def _orthogonal(scope: Scope, value: Term) -> Term:
    if value.shape.is_vector:
        raise MisfitError("a vector is orthogonal only to something")
    scope.sizes.unify(value.shape.rows, value.shape.cols)
    return _orthonormal(scope, scope.sizes.fresh(value))


def _full_rank(scope: Scope, value: Term) -> Term:
    return invertible(value) if value.shape.is_square else full_column_rank(value)


def _centred(scope: Scope, value: Term) -> Term:
    if value.is_scalar:
        raise MisfitError("a scalar is not centred")
    return eq(value.T * filled("ones", scope.sizes.shape(value.shape.rows, ONE)), 0)


PROPERTIES: dict[str, Property] = {
    "symmetric": _of_square(symmetric),
    "skew-symmetric": _of_square(lambda value: eq(value.T, -value)),
    "positive definite": _of_square(definite),
    "positive semidefinite": _of_square(semidefinite),
    "negative definite": _of_square(lambda value: definite(-value)),
    "negative semidefinite": _of_square(lambda value: semidefinite(-value)),
    "invertible": _of_square(invertible),
    "idempotent": _of_square(lambda value: eq(value * value, value)),
    "a projection": _of_square(lambda value: all_of(symmetric(value), eq(value * value, value))),
    "of full column rank": lambda scope, value: full_column_rank(value),
    "of full row rank": lambda scope, value: full_column_rank(value.T),
    "of full rank": _full_rank,
    "orthogonal": _orthogonal,
    "orthonormal": _orthonormal,
    "diagonal": _zero_where(ne),
    "lower triangular": _zero_where(lambda row, col: row < col),
    "upper triangular": _zero_where(lambda row, col: row > col),
    "strictly lower triangular": _zero_where(lambda row, col: row <= col),
    "strictly upper triangular": _zero_where(lambda row, col: row >= col),
    "positive on its diagonal": _positive_diagonal,
    "centred": _centred,
    "non-zero": lambda scope, value: ne(value, 0),
    "positive": lambda scope, value: value > 0,
    "non-negative": lambda scope, value: value >= 0,
    "negative": lambda scope, value: value < 0,
    "binary": lambda scope, value: any_of(eq(value, 0), eq(value, 1)),
}


def used_names(scope: Scope) -> set[Ident]:
    keys = {key for name in scope.sources for key in scope.sources[name]}
    names = {key.ident.plain for key in keys} | {d.form.ident.plain for d in scope.expanded}
    return names | {Ident(letter) for letter in scope.free_indices}


def relevant(scope: Scope, hypotheses: Iterable[Hypothesis]) -> Iterator[Term]:
    """Those that speak only of what the link uses. One that cannot be read makes a failure doubtful."""
    used, free = used_names(scope), set(scope.free_indices.values())
    for hypothesis in hypotheses:
        if hypothesis.property in CONVEXITY or is_about_function(hypothesis.subject):
            continue  # read by `properties`
        names = scope.context.names(hypothesis.subject)
        keys = scope.context.evidence_of(hypothesis.subject).present
        if not any(key.is_family for key in keys) and any(key.pattern and not scope.evidence.has(key) for key in keys):
            continue  # it is about one entry, and the link is not
        if not names & used or not (names <= used or _is_about_constants(scope, names - used)):
            continue
        try:
            yield closed(scope, stated(scope, hypothesis), free)
        except MisfitError:
            continue  # it was said of something else of the same name
        except (ReadingError, ShapeError):
            if not names <= used:
                continue
            scope.unsure.append(f"a hypothesis on {', '.join(sorted(name.latex for name in names))} could not be read")


def moments(scope: Scope) -> Iterator[Term]:
    """The stated means and covariances of the random symbols in use."""
    used = {name for name in used_names(scope) if scope.context.specials.get(name) == "random"}
    for hypothesis in scope.context.moments if scope.stance.random else ():
        if used & scope.context.names(hypothesis.subject):
            try:
                yield closed(scope, stated(scope, hypothesis), set())
            except (ReadingError, ShapeError):
                scope.unsure.append("a stated mean or variance could not be read")


def qualifying(scope: Scope, conditions: Iterable[Node]) -> list[Term]:
    """The conditions written beside a link: `(j ≠ 0)`, `for all λ > 0`, `i = 1, …, n`."""
    found: list[Term] = []
    for node in conditions:
        if not isinstance(node, Chain) or space(node.sides[-1]) is not None:
            continue
        members = listed(node.sides[-1].body if isinstance(node.sides[-1], Group) else node.sides[-1])
        try:
            if any(map(is_dots, members)):
                found += _ranges(scope, listed(node.sides[0]), members[0], members[-1])
            else:
                found.append(condition(scope, node))
        except ReadingError:
            scope.unsure.append("a condition beside it could not be read")
    return found


def _ranges(scope: Scope, letters: Iterable[Node], first: Node, last: Node) -> Iterator[Term]:
    for letter in letters:
        if isinstance(letter, Name) and letter.text in scope.free_indices:
            index = scope.free_indices[letter.text]
            length = scope.sizes.unknown(("free", letter.text))
            for end in (first, last):
                if not is_dots(end) and scope.size(end) != ONE:  # every axis has an entry 1
                    scope.sizes.reach(length, from_size(scope.size(end)))
            if scope.value(first) != index.args[0]:
                yield index >= scope.value(first)
            if not is_dots(last) and scope.size(last) != as_size(index.args[1]):
                yield index <= scope.value(last)


def _is_about_constants(scope: Scope, names: set[Ident]) -> bool:
    return all(name.letter in ("I", "0", "1", r"\infty") or scope.context.definitions.get(name) for name in names)


def stated(scope: Scope, hypothesis: Hypothesis) -> Term:
    if not hypothesis.property:
        return condition(scope, hypothesis.subject)
    return PROPERTIES[hypothesis.property](scope, scope.sizes.fresh(scope.value(hypothesis.subject)))


def closed(scope: Scope, hypothesis: Term, free: set[Term]) -> Term:
    """What is said of xᵢ is said of every i, unless the link itself is about one i."""
    ours = {index.name for index in free}
    hypothesis = scope.sizes.fresh(hypothesis)
    indices = sorted((part for part in hypothesis.free if part.op == "index" and part.name not in ours), key=repr)
    return forall(indices, hypothesis)


def conventional(scope: Scope) -> Iterator[Term]:
    """A standard deviation is positive, and the feature numbered 0 is 1."""
    yield from scope.conventions
    for (form, _), value in list(scope.symbols.items()):
        value = scope.sizes.fresh(value)
        if form.ident.letter == r"\sigma" and value.is_scalar and scope.context.declared(form.key) is None:
            yield value > 0
        if form.ident.letter == r"\Sigma" and value.shape.is_square and not value.is_scalar:
            said = any(form.ident.plain in scope.context.names(h.subject) for h in scope.context.hypotheses)
            usual = scope.context.declared(form.key) is None and not said
            if usual and not scope.evidence.has(Key(Ident("U"))):
                scope.notes.append("Σ is a covariance matrix")
                yield definite(value)
        if form.ident.letter.lower() in {"x", *scope.context.intercepts} and 0 in value.shape.origin:
            yield from _intercept(scope, value, stated=form.ident.letter.lower() in scope.context.intercepts)


def _intercept(scope: Scope, value: Term, *, stated: bool) -> Iterator[Term]:
    if not (stated or scope.choices.either("intercept", False, "the feature numbered 0 is 1")):
        return
    zero, shape = algebra.ZERO, value.shape
    if shape.is_vector:
        yield eq(algebra.entry(scope, value, zero), 1)
        return
    by_rows = shape.origin[1] == 0
    sample = algebra.across(scope, "i", shape.rows if by_rows else shape.cols)
    first = eq(algebra.entry(scope, value, *((sample, zero) if by_rows else (zero, sample))), 1)
    yield forall(scope.sizes.fresh(sample), first)
