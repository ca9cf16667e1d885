"""∃ and ∀. Over an index they are finite. Over the reals a witness settles them one way; they are settled the other way
where affine equations leave at most one candidate, on the line, and for bounds on piecewise quadratics."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly

from derivations.terms import ORDERS, Term, conjuncts
from verify.checking.evaluator.algebra import real_roots, solve
from verify.checking.evaluator.arithmetic import (
    HALF,
    ZERO,
    Tag,
    Value,
    column,
    entries,
    is_exact,
    seeded,
    shaped_like,
    signum,
    split,
    sub,
)
from verify.checking.evaluator.calculus import function
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.piecewise import Piecewise, origin_of, piecewise
from verify.checking.evaluator.sampling import on_samples, samples
from verify.checking.evaluator.scope import Code, Scope, compiled, compiled_range, slot
from verify.checking.evaluator.truth import Imprecise, Truth, Undefined, every, some

_CONNECTIVES = ("and", "or", "not", "implies", "iff")
_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}


@lru_cache(maxsize=1 << 12)
def negated(statement: Term) -> Term:
    """The negation, pushed inwards."""
    op, args = statement.op, statement.args
    if op == "not":
        return args[0]
    if op in ("and", "or"):
        return Term("or" if op == "and" else "and", tuple(map(negated, args)))
    if op == "implies":
        return Term("and", (args[0], negated(args[1])))
    if op in ("forall", "exists"):
        return Term("exists" if op == "forall" else "forall", (args[0], negated(args[1])))
    if op in ("eq", "ne"):
        return Term("ne" if op == "eq" else "eq", args)
    if op in _OPPOSITES and all(arg.is_scalar for arg in args):
        return Term(_OPPOSITES[op], args)
    return Term("not", (statement,))


@lru_cache(maxsize=1 << 12)
def _difference(relation: Term) -> Term:
    """What an order says is positive, or an equation zero."""
    left, right = relation.args
    return right - left if relation.op in ("le", "lt") else left - right


def linearised(values: Sequence[Value], tag: Tag, point: Sequence[Value]) -> list[list[Value]]:
    """The rows [a b] of the equations aᵀx = b that say, to first order about the point, that the values are zero."""
    rows = []
    for item in values:
        value, partials = split(item, tag)
        row = [ZERO] * len(point) + [-value]
        for key, part in partials.items():
            row[key] = part
            row[-1] += part * point[key]
        rows.append(row)
    return rows


def _atoms(statement: Term) -> Iterator[Term]:
    if statement.op in _CONNECTIVES:
        for arg in statement.args:
            yield from _atoms(arg)
    else:
        yield statement


def _crossings(model: Piecewise) -> list[Value]:
    """The kinks and the zeros of a piecewise quadratic on the line."""
    kinks = sorted({-c.offset / c.normal[0, 0] for c in model.corners if c.normal[0, 0]})
    found = list(kinks)
    for low, high in pairwise([None, *kinks, None]):
        inside = (ZERO if high is None else high - 1) if low is None else low + 1 if high is None else (low + high) / 2
        piece = fmpq_poly([model.constant, model.slope[0, 0], model.hessian[0, 0] * HALF])
        for corner in model.corners:
            line = fmpq_poly([corner.offset, corner.normal[0, 0]])
            piece += line * (corner.weight * signum(line(inside)))
        roots = real_roots(piece) if piece.degree() > 0 else []
        found += [root for root in roots if (low is None or not root < low) and (high is None or not root > high)]
    return found


def _cells(variable: Term, body: Term, scope: Scope) -> list[Value] | None:
    """A point in every cell of the line on which no relation in the body changes its truth."""
    cuts = [ZERO]
    for atom in _atoms(body):
        if variable not in atom.free:
            continue
        if atom.op not in ("eq", "ne", *ORDERS) or not all(arg.is_scalar for arg in atom.args):
            return None
        model = piecewise(_difference(atom), variable, scope)
        if model is None or not is_exact(model.constant):
            return None
        cuts += _crossings(model)
    near = sorted({cut if type(cut) is fmpq else arb(cut).mid().fmpq() for cut in cuts})
    return [near[0] - 1, near[-1] + 1, *((a + b) / 2 for a, b in pairwise(near)), *cuts]


def _solutions(variable: Term, body: Term, scope: Scope, starts: list[Value]) -> tuple[list[Value], bool]:
    """Points that solve the affine equations among the body's conjuncts, and whether there are no others."""
    equations = [part for part in conjuncts(body) if part.op == "eq" and degree(_difference(part), variable) == 1]
    if not equations:
        return starts, False
    tag, origin = Tag(), starts[0]
    inner = scope.bind({slot(variable): seeded(origin, tag)})
    residuals = [item for part in equations for item in entries(sub(*map(inner, part.args)))]
    rows = linearised(residuals, tag, entries(origin))
    exact = all(is_exact(item) for row in rows for item in row)
    found = [solution for start in starts if (solution := solve(rows, entries(start)))]
    points = [shaped_like(origin, items) for items, _ in found]
    return (points[:1], exact) if not found or found[0][1] == len(entries(origin)) else (points, False)


def _extremes(variable: Term, body: Term, scope: Scope, origin: Value) -> tuple[list[Value], bool]:
    """The best candidates for each conjunct that is a bound or a minimum, and whether they decide the body."""
    points = []
    for part in conjuncts(body):
        model = None
        if part.op in ORDERS and all(arg.is_scalar for arg in part.args):
            model = piecewise(-_difference(part), variable, scope)
        elif part.op == "minimises" and part.args[2] == variable and variable not in part.body.free - {*part.bound}:
            model = piecewise(part.body, part.bound[0], scope)
        if model and model.convex is Truth.TRUE:
            for start in samples(origin)[:2]:
                if (best := model.minimiser(column(entries(start)))) is not None:
                    points.append(shaped_like(origin, entries(best)))
    return points, bool(points) and len(conjuncts(body)) == 1


def _exists(variable: Term, body: Term, scope: Scope) -> Truth:
    holds, origin = function(body, variable, scope), origin_of(variable, scope)
    points, complete = (cells, True) if (cells := variable.is_scalar and _cells(variable, body, scope)) else ([], False)
    if not complete:
        points, complete = _extremes(variable, body, scope, origin)
    if not complete:
        known = [scope.values[slot(other)] for other in sorted(body.free, key=str) if _is_like(other, variable, scope)]
        more, complete = _solutions(variable, body, scope, [*samples(origin), *known])
        points = more if complete else points + more
    if not complete:
        return on_samples(lambda point: holds(point).negated, points).negated

    def at(point: Value) -> Truth:
        try:
            return Truth(holds(point))
        except Imprecise:
            return Truth.UNKNOWN

    return some(map(at, points))


def _is_like(other: Term, variable: Term, scope: Scope) -> bool:
    return other.op == "symbol" and other != variable and other.shape == variable.shape and slot(other) in scope.values


def quantifier(term: Term) -> Code:
    variable, universal = term.bound[0], term.op == "forall"
    if variable.op == "index":
        scopes, body, join = compiled_range(variable), compiled(term.body), every if universal else some
        return lambda scope: join(map(body, scopes(scope)))
    sought = negated(term.body) if universal else term.body

    def code(scope: Scope) -> Truth:
        if variable.op == "random":
            raise Undefined("a quantifier over random variables")
        truth = _exists(variable, sought, scope)
        return truth.negated if universal else truth

    return code
