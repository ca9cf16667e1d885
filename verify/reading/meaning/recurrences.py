"""How far a recurrence such as x_{k+1} = x_k − η g_k is unrolled.

It is written out as long as that brings in no step beyond those that the link or the recurrence itself speaks of. This
depends on the iterate alone and not on where it stands, so one iterate has one value throughout a link.
"""

from collections.abc import Iterable

from verify.reading.context.state import Definition
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import step_of
from verify.reading.syntax.tree import Name, Node


def _offsets(forms: Iterable[Form], counter: Name) -> set[int]:
    steps = (step_of(position) for form in forms for position in form.positions)
    return {step[1] for step in steps if step is not None and step[0] == counter}


def _forms(scope: Scope, *nodes: Node) -> list[Form]:
    return [form for node in nodes for form in scope.alphabet.forms(node)]


def unrolls(scope: Scope, definition: Definition, use: Form) -> bool | None:
    """Whether a recurrence is written out at a use. None if it is no recurrence, or the use is at no counted step."""
    defined, context = definition.form, scope.context
    if not use.positions or len(defined.positions) != len(use.positions) or definition.parameters is not None:
        return None
    ours, theirs = step_of(defined.positions[0]), step_of(use.positions[0])
    if ours is None or theirs is None or not all(scope.alphabet.is_index(step[0]) for step in (ours, theirs)):
        return None
    body = definition.bodies[0]
    behind = sorted(context.reach(context.names(body)))
    others = [d for name in behind for d in context.definitions.get(name, [])[:1]]
    cycle = [form for d in (definition, *others) for form in (d.form, *_forms(scope, d.bodies[0]))]
    if not ours[1] and (defined.ident.plain not in behind or _offsets(cycle, ours[0]) == {0}):
        return None
    stated = _offsets([defined, *_forms(scope, body)], ours[0])
    written = _offsets(_forms(scope, *scope.written), theirs[0])
    known, shift = written | (stated if ours[0] == theirs[0] or not written else set()), theirs[1] - ours[1]
    within = min(known) <= min(stated) + shift and max(stated) + shift <= max(known)
    return within and use.plain not in scope.unrolling
