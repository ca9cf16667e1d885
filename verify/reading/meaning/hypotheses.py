"""The hypotheses of a reading: what the context says about the symbols that the link uses."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from derivations.terms import TRUE, ShapeError, Term, as_size, definite, eq, forall, from_size
from verify.reading.context.construing import meaning_of
from verify.reading.context.declaring import space
from verify.reading.context.state import Hypothesis
from verify.reading.meaning import algebra
from verify.reading.meaning.attributes import PROPERTIES
from verify.reading.meaning.choices import MisfitError, ReadingError
from verify.reading.meaning.conditions import condition
from verify.reading.meaning.moments import MOMENTS, degree
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.meaning.subjects import Subject
from verify.reading.notation.functions import CONVEXITY, is_about_function
from verify.reading.notation.names import Ident, Key
from verify.reading.notation.rewriting import is_dots, listed
from verify.reading.prose.remarks import Remark
from verify.reading.syntax.tree import Chain, Group, Name, Node, Text

_OF_EACH = (
    "binary",
    "signs",
    "two-valued",
    "between 0 and 1",
    "positive",
    "non-negative",
    "non-zero",
    "of unit length",
)


def used_names(scope: Scope) -> set[Ident]:
    keys = {key for name in scope.sources for key in scope.sources[name]}
    names = {key.ident.plain for key in keys} | {d.form.ident.plain for d in scope.expanded}
    return names | {Ident(letter) for letter in scope.free_indices}


def relevant(scope: Scope, hypotheses: Iterable[Hypothesis]) -> Iterator[Term]:
    """Those that speak only of what the link uses. One that cannot be read makes a failure doubtful.

    A name whose meaning was given in words ("the hat matrix") comes first, as it brings in the names behind it.
    """
    if scope.context.adrift:
        scope.unsure.append(f"it is not clear what the text calls {scope.context.adrift}")
    used, free = used_names(scope), set(scope.free_indices.values())
    for hypothesis in sorted(hypotheses, key=lambda each: not each.property.startswith("the ")):
        yield from _of_members(scope, hypothesis)
        if not _bears(scope, hypothesis, used):
            continue
        names = scope.context.names(hypothesis.subject)
        try:
            yield from _touching(scope, hypothesis, closed(scope, stated(scope, hypothesis), free))
            used = used | (
                scope.context.names(*hypothesis.details) if hypothesis.property.startswith("the ") else set()
            )
        except (ReadingError, ShapeError) as error:
            recent = bool(hypothesis.property) and hypothesis.section == scope.context.section
            # What does not fit may have been said of something else of the same name.
            if names <= used and (not isinstance(error, MisfitError) or (recent and _is_collective(hypothesis))):
                scope.unsure.append(
                    f"a hypothesis on {', '.join(sorted(name.latex for name in names))} could not be read"
                )


def _of_members(scope: Scope, hypothesis: Hypothesis) -> Iterator[Term]:
    """What is said of each yᵢ is said of a y₁ or a yₛ that stands by itself."""
    family = scope.alphabet.form(hypothesis.subject) if hypothesis.property in _OF_EACH else None
    for (form, _), value in list(scope.symbols.items()) if family and family.key.is_family else ():
        assert family is not None
        marked = bool(form.positions) or re.fullmatch(r"_\{[a-z]\}", form.ident.label)
        if marked and form.ident._replace(label="") == family.ident.plain and not hypothesis.part:
            with suppress(ReadingError, ShapeError):
                yield PROPERTIES[hypothesis.property](Subject(scope, hypothesis, value))


def _is_collective(hypothesis: Hypothesis) -> bool:
    return bool(hypothesis.details) or hypothesis.property.startswith(("summing", "one-hot", "of unit", "mutually"))


def _bears(scope: Scope, hypothesis: Hypothesis, used: set[Ident]) -> bool:
    context, word = scope.context, hypothesis.property
    if word in CONVEXITY or is_about_function(hypothesis.subject):
        return False  # read by `properties`
    names, keys = context.names(hypothesis.subject), context.evidence_of(hypothesis.subject).present
    if not any(key.is_family for key in keys) and any(key.pattern and not scope.evidence.has(key) for key in keys):
        return False  # it is about one entry, and the link is not
    if word == "proper" and not any(
        part.op in ("det", "trace") for side in scope.sides.values() for part in side.walk()
    ):
        return False
    if word.startswith("the "):
        if scope.stance.differentiating or any(
            not d.solved for name in names for d in context.definitions.get(name, ())
        ):
            return False
    elif word and hypothesis.details and not context.names(hypothesis.details[0]) & used:
        return False
    if word.startswith("summing") and len(names) > 1:
        return len(names & used) > 1
    return bool(names & used) and (names <= used or _is_about_constants(scope, names - used))


def _touching(scope: Scope, hypothesis: Hypothesis, term: Term) -> Iterator[Term]:
    """What is said of xᵢ does not reach an x₁ that stands by itself."""
    if hypothesis.property and scope.sides:
        ours = {part.name for side in scope.sides.values() for part in side.free if part.op in ("symbol", "random")}
        if not ours & {part.name for part in term.free} and not scope.stance.following and not _is_implied(scope):
            scope.unsure.append(f"what is said to be {hypothesis.property} may be meant of a symbol in it")
    yield term


def _is_implied(scope: Scope) -> bool:
    return any(h.property.startswith("the ") for h in scope.context.hypotheses)


def moments(scope: Scope) -> Iterator[Term]:
    """The stated means and covariances of the random symbols in use."""
    used = used_names(scope) & scope.stance.random
    for hypothesis in scope.context.moments if used else ():
        names = scope.context.names(hypothesis.subject)
        paired = hypothesis.property.endswith((" of", " with", " as"))
        if not used & names or (paired and not scope.context.names(*hypothesis.details) <= used):
            continue
        if hypothesis.property and any(degree(side) > 2 for side in scope.sides.values()):
            scope.unsure.append("it may rest on more than the means and covariances")
        try:
            if (term := closed(scope, stated(scope, hypothesis), set())) != TRUE:
                yield term
        except (ReadingError, ShapeError):
            scope.unsure.append("a stated mean or variance could not be read")


def qualifying(scope: Scope, conditions: Iterable[Node]) -> list[Term]:
    """The conditions written beside a link: `(j ≠ 0)`, `for all λ > 0`, `i = 1, …, n`."""
    found: list[Term] = []
    for node in conditions:
        if not isinstance(node, Chain) or space(node.sides[-1]) is not None:
            continue
        if isinstance(word := node.sides[-1], Text):
            found += _aside(scope, node.sides[0], word.text)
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


def _aside(scope: Scope, subject: Node, word: str) -> list[Term]:
    """A property that is given in words inside the formula."""
    said = meaning_of(scope.context, Remark(subject, word, None), subject)
    found = list(relevant(scope, [each for each in said if each.property in PROPERTIES]))
    if len(found) < max(len(said), 1):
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
    return (PROPERTIES | MOMENTS)[hypothesis.property](Subject(scope, hypothesis))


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
        if scope.context.specials.get(form.ident.plain) == "count" and value.is_scalar and not form.positions:
            scope.counts.add(form)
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
