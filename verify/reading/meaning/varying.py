"""Letting one variable vary: a symbol, an entry, a name that has a definition, or one member of a family."""

from collections.abc import Callable, Sequence
from functools import partial

from derivations.terms import Term, derivative, diag, diagonal, eq, filled, indicator, sqrt, substitute, symbol
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import (
    parameter_form,
)
from verify.reading.meaning.applying import dummy
from verify.reading.meaning.choices import Option, UnsupportedError
from verify.reading.meaning.definitions import matching, visible
from verify.reading.meaning.names import aliased, named_value, whole
from verify.reading.meaning.places import placed
from verify.reading.meaning.positions import bound_value, is_summed, position
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form
from verify.reading.syntax.tree import Node, Sum

Body = Callable[[], Term]


def differentiate(scope: Scope, body: Body, variables: Sequence[Node]) -> Term:
    for variable in reversed(variables):
        body = partial(by, scope, body, variable)
    return body()


def by(scope: Scope, body: Body, variable: Node) -> Term:
    form, squared = parameter_form(scope, variable)
    form = aliased(scope, form)
    is_own = bound_value(scope, form) is not None or any(
        matching(scope, d.form, form) is not None and not d.solved for d in visible(scope, form.ident)
    )
    place = None if is_own or squared else placed(scope, form)
    if place is None and not squared and form not in scope.bound and _has_siblings(scope, form):
        return _by_member(scope, body, form)
    selectors = []
    while place is not None:
        holder, kind, select = place
        selectors.append(select)
        point, form = whole(scope, holder, kind, form.key), holder
        place = placed(scope, holder) if holder.positions and bound_value(scope, holder) is None else None
    if not selectors:
        point = scope.value(variable) if squared else named_value(scope, form)
    if point.op in ("size", "index"):
        raise UnsupportedError(f"{form.latex} is a whole number, and has no derivative")
    own = (point.op == "symbol" and not squared and form not in scope.bound) or point in scope.varying
    moving = point if own else dummy(scope, point, form.latex)
    outer, scope.varying = scope.varying, scope.varying | {moving}
    try:
        with scope.binding({} if own else {form: sqrt(moving) if squared else moving}):
            value = scope.sizes.fresh(body())
    finally:
        scope.varying = outer
    moving, point = scope.sizes.fresh(moving), scope.sizes.fresh(point)
    _must_vary(value, moving, form)

    def part(term: Term) -> Term:
        for select in reversed(selectors):
            term = select(term)
        return term

    if value.is_scalar or not selectors:
        slope = whole_derivative(value, moving, point)
        return part(_symmetrised(scope, form, slope) if value.is_scalar and point.shape.is_square else slope)
    return _by_entry(scope, value, moving, point, part(moving))


def _symmetrised(scope: Scope, variable: Form, slope: Term) -> Term:
    """Authors differ on the gradient by a symmetric matrix, whose entries come in pairs."""
    said = (h for h in scope.context.hypotheses if "symmetric" in h.property or "definite" in h.property)
    symmetric = variable.ident.letter == r"\Sigma" or variable.ident.plain in scope.context.names(
        *(h.subject for h in said)
    )
    if slope.is_scalar or not symmetric:
        return slope
    options = [
        Option(""),
        Option("mean", "the gradient by a symmetric matrix is symmetrised", 1.4),
        Option("pairs", "the entries of a symmetric matrix vary in pairs", 1.2),
    ]
    how = scope.choices.choose("by a symmetric matrix", options)
    return (slope + slope.T) / 2 if how == "mean" else slope + slope.T - diag(diagonal(slope)) if how else slope


def _must_vary(value: Term, moving: Term, form: Form) -> None:
    if moving not in value.free and any(part.op == "symbol" for part in value.free):
        what = "its variable" if "mathfrak" in form.latex else form.latex
        advice = "define it in a formula before this one"
        raise UnsupportedError(f"what is differentiated is not known to depend on {what}", "undefined", advice)


def _has_siblings(scope: Scope, form: Form) -> bool:
    """Whether other members of its family are in play, under a sum, as a whole vector or by another index."""
    index = form.sub[-1] if form.sub else form.sample
    if index is None or not scope.alphabet.is_index(index):
        return False
    if is_summed(scope, form):
        return True
    others = [
        other
        for node in scope.reached()
        for other in scope.alphabet.forms(node)
        if other.ident.plain == form.ident.plain
    ]
    if any(isinstance(place, Sum) for other in others for place in (other.sub if form.sub else other.positions)):
        return False  # iterates
    return bool(form.sub) and (bool(scope.dependence) or any(other.sub != form.sub for other in others))


def _by_member(scope: Scope, body: Body, form: Form) -> Term:
    """By one member of a family that is defined, or that is no part of an array: the others stay as they are."""
    point = named_value(scope, form)
    step = dummy(scope, point, form.latex)
    outer = scope.nudges
    places = tuple(position(scope, node) if scope.alphabet.is_index(node) else algebra.ZERO for node in form.positions)
    scope.nudges += ((form, places, step),)
    try:
        value = scope.sizes.fresh(body())
    finally:
        scope.nudges = outer
    step = scope.sizes.fresh(step)
    _must_vary(value, step, form)
    return whole_derivative(value, step, filled("zeros", step.shape))


def whole_derivative(value: Term, moving: Term, point: Term) -> Term:
    if value.is_scalar or moving.is_scalar:
        return derivative(value, moving, point)
    if value.shape.is_vector and moving.shape.is_vector and not moving.shape.is_column:
        upright = symbol(f"{{{moving.name}}}^{{\\top}}", moving.shape.T)
        return whole_derivative(substitute(value, {moving: upright.T}), upright, point.T)
    if not (value.shape.is_vector and moving.shape.is_column):
        raise UnsupportedError("the derivative of a matrix, or of a vector by a matrix, is not checked")
    return derivative(value if value.shape.is_column else value.T, moving, point)


def _by_entry(scope: Scope, value: Term, moving: Term, point: Term, chosen: Term) -> Term:
    """A vector or matrix differentiated by one entry: the slope along that entry's direction."""
    if chosen.op != "entry" or chosen.args[0] != moving:
        raise UnsupportedError("the derivative of a vector by a part of a matrix is not checked")
    shape = moving.shape
    row, col = (
        None if side == 1 else algebra.across(scope, letter, side)
        for side, letter in ((shape.rows, "r"), (shape.cols, "s"))
    )
    hits = [
        indicator(eq(index, at)) for index, at in zip((row, col), chosen.args[1:], strict=True) if index is not None
    ]
    step = symbol("{h}" + "'" * scope.occurrence("dummy")[1])
    direction = algebra.built(scope, row, col, algebra.chained(scope, hits))
    moved = algebra.plus(scope, point, step * direction)
    return derivative(substitute(scope.sizes.fresh(value), {scope.sizes.fresh(moving): moved}), step, 0)
