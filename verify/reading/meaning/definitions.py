"""Choosing among the definitions of a name, and writing one out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from derivations.terms import Term, named
from verify import limits
from verify.reading.context.state import FRESH, Definition
from verify.reading.meaning.choices import Option, Trust, Unknown, UnsupportedError
from verify.reading.meaning.recurrences import unrolls
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import is_dots, reindexed, step_of, stepped
from verify.reading.syntax.tree import Node, walk

_IDENTITY = Ident("I")  # like a number, it ties a definition to no later link


def visible(scope: Scope, ident: Ident, use: Form | None = None) -> Iterator[Definition]:
    """Newest first. Inside its own definition, a name means what it meant before, unless it is another iterate."""
    name = ident.plain
    if name in scope.stance.opaque:
        return
    newest = min((d.serial for d in scope.expanding if d.form.ident.plain == name), default=None)
    for definition in scope.context.definitions.get(name, ()):
        unrolled = None if use is None else unrolls(scope, definition, use)
        if unrolled is False or (unrolled is None and newest is not None and definition.serial >= newest):
            continue
        # Of y = Xβ + ε and ε = y − Xβ, an expectation needs the first and a loss the second.
        if definition.noise is None or (definition.noise == name) != (definition.noise in scope.stance.random):
            yield definition


def matching(scope: Scope, defined: Form, used: Form) -> dict[Node, Node] | None:
    """How the indices of a definition become those of a use, if they can."""
    if len(defined.sub) != len(used.sub) or (defined.sample is None) != (used.sample is None):
        return None
    table: dict[Node, Node] = {}
    for pattern, position in zip(defined.positions, used.positions, strict=True):
        ours, theirs = step_of(pattern), step_of(position)
        if ours and theirs and ours[1] and scope.alphabet.is_index(ours[0]) and scope.alphabet.is_index(theirs[0]):
            pattern, position = ours[0], stepped(theirs[0], theirs[1] - ours[1])
        general = scope.alphabet.is_index(pattern) and table.setdefault(pattern, position) == position
        if not general and pattern != position:
            return None
    return {index: position for index, position in table.items() if index != position}


def chosen(scope: Scope, candidates: Sequence[Definition]) -> Definition | None:
    """The newest definition. An older one serves only where the newer does not fit, and None leaves the name free."""
    if not candidates or (candidates[0].solved and not scope.stance.substituting):
        return None
    newest, name = candidates[0], candidates[0].form.latex
    if _is_unrelated(scope, newest):
        trust = Trust.ALWAYS if scope.context.names(newest.bodies[0]) - {_IDENTITY} else Trust.NEVER
        earlier = Option(True, "names keep their meanings from earlier on", 0.2, trust)
        if not scope.choices.choose(("earlier meanings", trust), [Option(False), earlier]):
            return None
    options: list[Option[Definition | None]] = [Option(newest)]
    for older in candidates[1:]:
        if older.bodies != newest.bodies and not older.solved:
            note = f"{name} has its earlier meaning, of {older.where}"
            options.append(Option(older, note, 0.4 + 0.1 * len(options), Trust.AFTER_MISFIT))
    trust = Trust.AFTER_MISFIT if scope.stance.differentiating and not _is_forgotten(scope, newest) else Trust.ALWAYS
    options.append(
        Option(
            None,
            f"{name} is left unspecified",
            0.5 if newest.solved else 2.2 if scope.stance.differentiating else 1.1,
            trust,
        )
    )
    choice = scope.choices.choose(("definition", newest), options)
    if choice is not None and choice not in candidates:
        return newest
    if choice is None and not newest.solved:
        scope.unsure.append(Unknown(f"the definition of {name} on {newest.where} could not be used"))
    return choice


def _is_unrelated(scope: Scope, definition: Definition) -> bool:
    """A plain letter that has long been out of use, or was defined in terms that the link has nothing to do with."""
    context, ident = scope.context, definition.form.ident
    if context.is_fresh(definition) or definition.parameters or ident.is_decorated or ident.is_word:
        return False
    if any(map(is_dots, walk(definition.bodies[0]))):
        return False
    if context.displays - definition.made > 2 * FRESH:
        return True
    letters = {name.letter for name in context.names(*scope.written)} - {ident.letter, _IDENTITY.letter}
    return not letters & {name.letter for name in context.names(definition.bodies[0])}


def _is_forgotten(scope: Scope, definition: Definition) -> bool:
    """A small letter that was defined long ago is probably a plain constant by now."""
    ident = definition.form.ident
    return not scope.context.is_fresh(definition) and ident.letter in "abcdkmuv" and not ident.is_decorated


def body_of(scope: Scope, definition: Definition) -> Node:
    """Where a name was set equal to several things in turn, a later step may follow from any of them."""
    name, last = definition.form.latex, len(definition.bodies) - 1
    options = [
        Option(at, f"{name} is taken from side {at + 2} of {definition.where}" * (at > 0), 0.3 if at == last else 0.7)
        for at in range(last + 1)
    ]
    if scope.stance.following:
        options = options[:1]
    return definition.bodies[scope.choices.choose(("side", definition), options)]


def written_out(
    scope: Scope,
    definition: Definition,
    body: Node,
    indices: Mapping[Node, Node] | None = None,
    arguments: Mapping[Form, Term] | None = None,
) -> Term:
    if len(scope.expanding) >= limits.DEFINITION_DEPTH:
        raise UnsupportedError(f"its definitions nest more than {limits.DEFINITION_DEPTH} deep", "limit")
    if definition not in scope.expanded:
        scope.expanded.append(definition)
        scope.evidence.merge(scope.context.evidence_of(body))
    scope.charge(sum(map(_weight, (arguments or {}).values())))
    outer, scope.local = scope.local, frozenset()
    scope.expanding.append(definition)
    try:
        with scope.binding(arguments or {}):
            return scope.value(reindexed(body, indices or {}))
    except UnsupportedError as error:
        if len(scope.expanding) == 1 and error.code != "limit":
            error.args = (f"in the definition of {definition.form.latex} on {definition.where}, {error}",)
        raise
    finally:
        scope.expanding.pop()
        scope.local = outer


@lru_cache(maxsize=1 << 12)
def _weight(term: Term) -> int:
    """The parts of a term, each counted as often as it occurs."""
    return 1 + sum(map(_weight, term.args))


def labelled(form: Form, value: Term, *arguments: Term) -> Term:
    """The value, shown by its name where that hides no index."""
    return value if form.positions or value.op in ("number", "sqrt") else named(form.latex, value, *arguments)
