"""Statements about a function as a whole. They are decided exactly where it is piecewise quadratic; elsewhere a witness
makes them FALSE, and the lack of one only LIKELY."""

from itertools import chain

from flint import fmpq

from derivations.terms import Term
from verify.checking.evaluator.algebra import contracts, is_definite
from verify.checking.evaluator.arithmetic import (
    HALF,
    ZERO,
    Tag,
    Value,
    add,
    column,
    dot,
    entries,
    from_entries,
    is_exact,
    is_matrix,
    mul,
    neg,
    seeded,
    split,
    sub,
    units,
    zero_like,
)
from verify.checking.evaluator.calculus import Function, derivative, directional, function_of
from verify.checking.evaluator.comparing import compare
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.piecewise import origin_of, piecewise
from verify.checking.evaluator.sampling import on_samples, samples
from verify.checking.evaluator.scope import Scope
from verify.checking.evaluator.truth import Kink, Truth, Undefined


def _directions(point: Value) -> list[Value]:
    return [*units(point), *map(neg, units(point)), *samples(point)[1:]]


def convex(term: Term, scope: Scope) -> Truth:
    strictly = term.op == "strictly_convex"
    model = piecewise(term.body, term.bound[0], scope)
    if model and model.convex is not Truth.UNKNOWN:
        return is_definite(model.hessian, strictly=strictly)
    f, points = function_of(term, scope), samples(origin_of(term.bound[0], scope))

    def below_chord(ends: tuple[Value, Value]) -> Truth:
        a, b = ends
        return compare("lt" if strictly else "le", f(mul(HALF, add(a, b))), mul(HALF, add(f(a), f(b))))

    chords = chain.from_iterable(zip(points, points[gap:], strict=False) for gap in (1, 2, 5))
    axes = ((point, add(point, unit)) for point in points[:3] for unit in units(point))
    return on_samples(below_chord, (ends for ends in chain(chords, axes) if ends[0] != ends[1]))


def _is_locally_least(f: Function, point: Value) -> Truth:
    try:
        return compare("eq", derivative(f, point), zero_like(point))
    except Kink:
        slopes = on_samples(lambda way: compare("ge", directional(f, point, way), ZERO), _directions(point))
        return Truth.LIKELY if slopes is Truth.UNKNOWN else slopes


def supports(term: Term, scope: Scope) -> Truth:
    """`subgradient`, and `minimises`, which says that zero is one."""
    point = scope(term.args[2])
    slope = scope(term.args[3]) if term.op == "subgradient" else zero_like(point)
    model = piecewise(term.body, term.bound[0], scope)
    if model and model.convex is Truth.FALSE:
        return Truth.FALSE  # negative curvature outgrows everything else
    if model and model.convex is Truth.TRUE and is_exact(point) and is_exact(slope):
        return model.tilted(column(entries(slope))).is_least_at(column(entries(point)))
    f = function_of(term, scope)

    def tilted(x: Value) -> Value:
        return sub(f(x), dot(slope, x)) if term.op == "subgradient" else f(x)

    least = tilted(point)
    if (local := _is_locally_least(tilted, point)) is Truth.FALSE:
        return local
    others = samples(point)[1:]
    others += [add(point, step) for step in others[::2]]
    return min(local, on_samples(lambda x: compare("le", least, tilted(x)), others))


def differentiable(term: Term, scope: Scope) -> Truth:
    """Where a formula has a corner, its one-sided derivatives may still be linear in the direction."""
    f, point = function_of(term, scope), scope(term.args[2])
    try:
        f(seeded(point, Tag()))
    except Kink:
        slopes = [directional(f, point, unit) for unit in units(point)]
    else:
        return Truth.TRUE

    def is_linear(way: Value) -> Truth:
        expected = zero_like(slopes[0])
        for weight, slope in zip(entries(way), slopes, strict=True):
            expected = add(expected, mul(weight, slope))
        return compare("eq", directional(f, point, way), expected)

    return is_linear(fmpq(-1)) if not is_matrix(point) else on_samples(is_linear, _directions(point))


def converges(term: Term, scope: Scope) -> Truth:
    """x ← Mx + b tends to x* from every start exactly when x* is fixed and Mᵏ → 0.

    A step that is not affine is refuted where it is continuous at the limit yet moves it, and is otherwise unknown.
    """
    step, limit = function_of(term, scope), scope(term.args[2])
    tag = Tag()
    try:
        moved, partials = split(step(seeded(limit, tag)), tag)
    except Undefined:
        return Truth.UNKNOWN
    fixed = compare("eq", moved, limit)
    if degree(term.body, term.bound[0]) > 1:
        return min(fixed, Truth.UNKNOWN)
    size = len(units(limit))
    items = [item for key in range(size) for item in entries(partials.get(key, zero_like(limit)))]
    return min(fixed, contracts(from_entries(size, size, items)))
