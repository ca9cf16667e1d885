"""The value of a name: a parameter, a definition, a constant, a mean, a part of an array, or a free symbol."""

from functools import lru_cache, partial

from derivations.terms import Term, eq, function
from verify.reading.meaning.choices import Unknown, UnsupportedError
from verify.reading.meaning.constants import constant, is_identity
from verify.reading.meaning.cuts import block, left_out
from verify.reading.meaning.defined import defined_value
from verify.reading.meaning.definitions import visible
from verify.reading.meaning.means import mean_of_name
from verify.reading.meaning.places import placed
from verify.reading.meaning.positions import bound_value, form_kind, is_summed, nudged, position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import (
    free_symbol,
    shape_for,
)
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import parts
from verify.reading.syntax.tree import Name

__all__ = ["aliased", "named_value", "position", "whole"]


def named_value(scope: Scope, form: Form) -> Term:
    form = aliased(scope, form)
    return nudged(scope, form, _unmoved(scope, form))


def _unmoved(scope: Scope, form: Form) -> Term:
    if (
        not form.positions
        and (not form.ident.is_decorated)
        and (not form.ident.bold)
        and ((index := (scope.indices.get(form.ident.letter) or scope.free_indices.get(form.ident.letter))) is not None)
    ):
        return index
    for source in (bound_value, defined_value, constant, block, left_out, partial(mean_of_name, value_of=named_value)):
        if (value := source(scope, form)) is not None:
            if "centred" in scope.context.conventions and form.ident.plain == Ident("x", ("bar",)):
                scope.conventions.append(eq(value, 0))
            return value
    if any(letter in scope.indices for letter in _label_letters(form.ident)):
        raise UnsupportedError(f"{form.latex} depends on an index in a way that is not understood")
    if "^" in form.ident.label and any(letter in scope.alphabet.indices for letter in _label_letters(form.ident)):
        scope.unsure.append(Unknown(f"{form.latex} may depend on its index in a way that is not understood"))
    if (place := placed(scope, form)) is not None:
        holder, kind, select = place
        return select(whole(scope, holder, kind, form.key))
    return _standing_alone(scope, form)


def aliased(scope: Scope, form: Form) -> Form:
    alias = scope.stance.aliases.get(form.ident.plain)
    return form if alias is None else form._replace(ident=alias._replace(bold=form.ident.bold))


@lru_cache(maxsize=1 << 10)
def _label_letters(ident: Ident) -> list[str]:
    return [text for text in ident.label.translate(str.maketrans("_^{}[](),-+", " " * 11)).split() if len(text) == 1]


def _standing_alone(scope: Scope, form: Form) -> Term:
    kind = form_kind(scope, form)
    letters = {part.text for node in form.positions for part in parts(node) if isinstance(part, Name)}
    if letters & scope.indices.keys() or (letters and is_summed(scope, form)):
        shape = shape_for(scope, form.key, kind, form.key.plain)
        scope.sources.setdefault(form.ident.latex, set()).add(form.key)
        return function(form.ident.latex, shape)(*(position(scope, node) for node in form.positions))
    if form.ident.letter in ("const", "constant") or (form.ident.is_word and scope.stance.differentiating):
        scope.unsure.append(f"{form.ident.letter} is not defined")
    primed = form.ident.label.endswith("'") and form.ident.letter in ("y", "u", "v")
    if scope.stance.differentiating and (primed or {"dot", "ddot"} & set(form.ident.accents)):
        scope.unsure.append(f"{form.latex} may be a derivative")
    return free_symbol(scope, form, kind)


def whole(scope: Scope, holder: Form, kind: Kind, member: Key) -> Term:
    """The vector or matrix that holds the members of a family."""
    if holder.positions:
        return named_value(scope, holder)
    arrays = any(d.kind is not Kind.SCALAR or d.form.positions for d in visible(scope, holder.ident))
    value = bound_value(scope, holder) or (defined_value(scope, holder) if arrays else None)
    if value is None and (is_identity(scope, holder) or holder.ident.plain in scope.context.specials):
        value = constant(scope, holder)
    if value is not None and not value.is_scalar and value.shape.is_vector == (kind is not Kind.MATRIX):
        return value
    return free_symbol(scope, holder, kind, member)
