"""The value that a definition gives a name: as written, for one sample, or as the vector of its defined entries."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from derivations.terms import Term, diag
from verify.reading.context.state import Definition
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import Unknown
from verify.reading.meaning.definitions import body_of, chosen, labelled, matching, visible, written_out
from verify.reading.meaning.positions import form_kind, nudged
from verify.reading.meaning.scope import Scope
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import NOWHERE, mapped, name
from verify.reading.syntax.tree import Group, Node, Script

_DATA = ("x", "y", "z", "t", "e", "r", r"\epsilon", "Y", "X")  # what varies from one sample to the next


def defined_value(scope: Scope, form: Form) -> Term | None:
    if form.positions and _holder_is_bound(scope, form):
        return None
    ways = {d: way for d in visible(scope, form.ident, form) if (way := _way(scope, d, form))}
    definition = chosen(scope, list(ways))
    return None if definition is None else ways[definition](scope, definition, form)


def _holder_is_bound(scope: Scope, form: Form) -> bool:
    holders = (Form(ident) for ident in (form.ident, form.key.twin.ident))
    return any(holder in scope.bound and not scope.bound[holder].is_scalar for holder in holders)


def _way(scope: Scope, definition: Definition, form: Form) -> Callable[[Scope, Definition, Form], Term] | None:
    """How a definition gives a name its value, if it does."""
    defined, scalar = (
        definition.form,
        definition.kind is Kind.SCALAR or (definition.kind is None and not definition.form.ident.bold),
    )
    if matching(scope, defined, form) is not None:
        if defined.ident.bold and form in scope.counts:
            return None
        if defined.ident.bold != form.ident.bold and not form.ident.is_capital:
            return _as_defined if scalar == (form_kind(scope, form) is Kind.SCALAR) else None
        stray = defined.key != form.key and scalar and form.ident.bold  # z_j is defined, and a bold z_0 is no entry
        return None if stray else _as_defined
    if definition.parameters is not None or definition.solved:
        return None
    if not defined.positions and scalar and len(form.positions) == 1 and form.key.is_family:
        lifts = defined.ident.bold == form.ident.bold and _lifted(scope, definition.bodies[0], form)
        return _for_one_sample if lifts and lifts != definition.bodies[0] else None
    if not form.positions and scalar and len(defined.positions) == 1 and scope.alphabet.is_index(defined.positions[0]):
        return gathered if form_kind(scope, form) is Kind.COLUMN else None
    if (
        not form.positions
        and scalar
        and len(defined.sub) == 2
        and form.ident.is_capital
        and all(map(scope.alphabet.is_index, defined.sub))
    ):
        return _tabulated if defined.sample is None and _is_tabulated(scope, definition) else None
    return None


def _as_defined(scope: Scope, definition: Definition, form: Form) -> Term:
    indices = matching(scope, definition.form, form)
    if definition.parameters and not scope.stance.differentiating:
        scope.unsure.append(Unknown(f"{form.latex} stands without its arguments"))
    outer, scope.unrolling = scope.unrolling, scope.unrolling | {form.plain}
    try:
        return labelled(form, written_out(scope, definition, body_of(scope, definition), indices))
    finally:
        scope.unrolling = outer


def _for_one_sample(scope: Scope, definition: Definition, form: Form) -> Term:
    """With ŷ = θᵀx, the prediction for sample i is θᵀx⁽ⁱ⁾."""
    return written_out(scope, definition, _lifted(scope, body_of(scope, definition), form))


def _lifted(scope: Scope, node: Node, model: Form) -> Node:
    form = scope.alphabet.form(node)
    if form is None:
        if isinstance(node, Script):
            return replace(node, base=_lifted(scope, node.base, model))
        return mapped(node, lambda child: _lifted(scope, child, model))
    if form.ident.letter not in _DATA or form.sample is not None or form.ident.label or "bar" in form.ident.accents:
        return node
    if model.sample is not None:
        sample = Group("(", model.sample, ")", span=NOWHERE)
        return replace(node, sup=sample) if isinstance(node, Script) else Script(node, None, sample, span=NOWHERE)
    return node if form.sub else Script(node, model.sub[0], span=NOWHERE)


def gathered(scope: Scope, definition: Definition, form: Form) -> Term:
    """The vector of the defined entries."""
    letter = f"§{len(scope.indices)}"
    index = scope.sizes.open_index(scope.index_name("i"), scope.occurrence("gathered"))
    with scope.indexing(letter, index):
        value = written_out(scope, definition, body_of(scope, definition), {definition.form.positions[0]: name(letter)})
        member = form._replace(sub=(name(letter),)) if definition.form.sub else form._replace(sample=name(letter))
        value = nudged(scope, member, value)
    return labelled(form, algebra.built(scope, index, None, value))


def _tabulated(scope: Scope, definition: Definition, form: Form) -> Term:
    """The matrix of the defined entries. Of one that is defined on its diagonal alone, the others are zero."""
    letters: dict[Node, Node] = {}
    indices = []
    with ExitStack() as bound:
        for place in dict.fromkeys(definition.form.sub):
            letters[place] = letter = name(f"§{len(scope.indices)}")
            indices.append(scope.sizes.open_index(scope.index_name("i"), scope.occurrence("gathered")))
            bound.enter_context(scope.indexing(letter.text, indices[-1]))
        value = written_out(scope, definition, body_of(scope, definition), letters)
    if len(indices) == 2:
        return labelled(form, algebra.built(scope, indices[0], indices[1], value))
    return labelled(form, diag(algebra.built(scope, indices[0], None, value)))


def _is_tabulated(scope: Scope, definition: Definition) -> bool:
    """Hᵢᵢ = xᵢᵀ(XᵀX)⁻¹xᵢ and Sᵢᵢ = pᵢ(1 − pᵢ) look alike, but only S is said to be diagonal."""
    said = scope.context.names(*(h.subject for h in scope.context.hypotheses if h.property == "diagonal"))
    return len(set(definition.form.sub)) == 2 or definition.form.ident.plain in said
