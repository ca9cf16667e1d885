"""What a name is in one reading before any definition is looked up: an index, a bound variable, or of some kind."""

from derivations.terms import Term, eq, indicator
from verify.reading.meaning import algebra
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import (
    kind_of,
)
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import BINDERS, bound_letters, parts, step_of
from verify.reading.syntax.tree import Name, Node, Number, Operator, walk


def form_kind(scope: Scope, form: Form) -> Kind:
    if form.sample is not None and not form.sub and scope.evidence.has(Key(form.ident, "^•_•_•")):
        return Kind.MATRIX
    if is_vector_iterate(scope, form):
        return Kind.COLUMN
    if len(form.sub) == 2 or (form.sub and form.sample is not None and not isinstance(form.sample, Number)):
        return Kind.SCALAR
    if not form.positions and form.plain in scope.counts and not form.ident.bold:
        return Kind.SCALAR
    return kind_of(scope, form.key, form.family if form.key != form.family else None)


def is_vector_iterate(scope: Scope, form: Form) -> bool:
    """μₖ⁽ᵗ⁾ is the vector μₖ at step t, where that is bold or stands as a vector."""
    step = None if form.sample is None or len(form.sub) != 1 else step_of(form.sample)
    if step is None or step[0].text != "t":
        return False
    member = form._replace(sample=None).key
    declared = scope.context.declared(member)
    return (
        form.ident.bold
        or (declared is not None and declared.kind is Kind.COLUMN)
        or scope.context.usage.signs.get(member) in (Sign.BESIDE, Sign.TRANSPOSED)
    )


def bound_value(scope: Scope, form: Form) -> Term | None:
    if form in scope.bound:
        return scope.bound[form]
    twin = scope.bound.get(Form(form.key.twin.ident, form.sub, form.sample)) if scope.bound else None
    return twin if twin is not None and twin.is_scalar == (form_kind(scope, form) is Kind.SCALAR) else None


def position(scope: Scope, node: Node) -> Term:
    """A letter that no sum binds is a size if the link has one of that name, and otherwise any index."""
    for part in [node] if isinstance(node, Name) else sorted(parts(node), key=repr):
        if isinstance(part, Name) and part.text not in scope.indices and part.text not in scope.free_indices:
            form = Form(Ident(part.text))
            if form in scope.counts or (part.text in scope.alphabet.sizes and not scope.alphabet.is_index(part)):
                scope.counts.add(form)
            else:
                scope.free_indices[part.text] = scope.sizes.open_index(part.text, ("free", part.text))
    return scope.value(node)


def is_summed(scope: Scope, form: Form) -> bool:
    """Whether a sum in the link, or in a definition that it uses, runs over the members of a family."""
    sums = (part for node in scope.reached() for part in walk(node) if isinstance(part, Operator))
    return any(
        other.family.plain == form.family.plain and set(other.positions) & set(bound_letters(operator))
        for operator in sums
        if operator.name in BINDERS
        for other in scope.alphabet.forms(operator.body)
    )


def nudged(scope: Scope, form: Form, value: Term) -> Term:
    """Under a derivative by zⱼ, each zₖ has the step added to it where k is j."""
    for varying, places, step in scope.nudges:
        if varying.family.plain != form.family.plain:
            continue
        pairs = list(zip(varying.positions, form.positions, places, strict=True))
        if any(not scope.alphabet.is_index(ours) and ours != theirs for ours, theirs, _ in pairs):
            continue
        if form.sub and form.sample != varying.sample and getattr(varying.sample, "text", "") in scope.alphabet.layers:
            continue
        for here, there in (
            (position(scope, theirs), place) for ours, theirs, place in pairs if scope.alphabet.is_index(ours)
        ):
            here, there = scope.sizes.fresh(here), scope.sizes.fresh(there)
            step = step if here == there else indicator(eq(here, there)) * scope.sizes.fresh(step)
        value = algebra.plus(scope, value, step)
    return value
