"""Derivatives by jets, which share nothing with the prover's rules."""

from collections.abc import Callable
from typing import TypeAlias

from derivations.terms import Term
from verify.checking.evaluator.arithmetic import (
    ZERO,
    Jet,
    Tag,
    Value,
    dimensions,
    entries,
    from_entries,
    is_matrix,
    primal,
    seeded,
    shaped_like,
    split,
    transpose,
    zero_like,
)
from verify.checking.evaluator.comparing import compare
from verify.checking.evaluator.scope import Scope, compiled, slot
from verify.checking.evaluator.truth import Kink, Truth

Function: TypeAlias = Callable[[Value], Value]


def function(body: Term, variable: Term, scope: Scope) -> Function:
    code, place = compiled(body), slot(variable)
    return lambda point: code(scope.bind({place: point}))


def function_of(binder: Term, scope: Scope) -> Function:
    return function(binder.body, binder.bound[0], scope)


def derivative(f: Function, point: Value, tag: Tag | None = None) -> Value:
    """Shaped like the point for a scalar f; like f for a scalar point; otherwise the Jacobian."""
    tag = tag or Tag()
    value, partials = split(f(seeded(point, tag)), tag)
    rows, cols = dimensions(point)
    if not is_matrix(value):
        return shaped_like(point, [partials.get(key, ZERO) for key in range(rows * cols)])
    zero = zero_like(value)
    if not is_matrix(point):
        return partials.get(0, zero)
    items = [item for key in range(rows) for item in entries(partials.get(key, zero))]
    return transpose(from_entries(rows, dimensions(value)[0], items))


def directional(f: Function, point: Value, direction: Value) -> Value:
    """The limit of (f(point + t direction) - f(point))/t as t ↓ 0."""
    tag = Tag(one_sided=True)
    value, partials = split(f(Jet(tag, point, {0: direction})), tag)
    if compare("eq", primal(value), primal(f(point))) < Truth.LIKELY:
        raise Kink("a jump")
    return partials.get(0, zero_like(value))
