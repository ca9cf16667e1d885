"""What a name is in one reading before any definition is looked up: an index, a bound variable, or of some kind."""

from derivations.terms import Term
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import (
    kind_of,
)
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import parts
from verify.reading.syntax.tree import Name, Node, Number


def form_kind(scope: Scope, form: Form) -> Kind:
    if len(form.sub) == 2 or (form.sub and form.sample is not None and not isinstance(form.sample, Number)):
        return Kind.SCALAR
    if not form.positions and form.plain in scope.counts and not form.ident.bold:
        return Kind.SCALAR
    return kind_of(scope, form.key, form.family if form.key != form.family else None)


def bound_value(scope: Scope, form: Form) -> Term | None:
    if form in scope.bound:
        return scope.bound[form]
    twin = scope.bound.get(form._replace(ident=form.key.twin.ident))
    return twin if twin is not None and twin.is_scalar == (form_kind(scope, form) is Kind.SCALAR) else None


def position(scope: Scope, node: Node) -> Term:
    """A letter that no sum binds is a size if the link has one of that name, and otherwise any index."""
    for part in sorted(parts(node), key=repr):
        if isinstance(part, Name) and part.text not in scope.indices and part.text not in scope.free_indices:
            form = Form(Ident(part.text))
            if form in scope.counts or (part.text in scope.alphabet.sizes and not scope.alphabet.is_index(part)):
                scope.counts.add(form)
            else:
                scope.free_indices[part.text] = scope.sizes.open_index(part.text, ("free", part.text))
    return scope.value(node)
