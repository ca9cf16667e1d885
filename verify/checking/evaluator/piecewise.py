"""Functions c + bᵀx + ½xᵀHx + Σ wₖ|aₖᵀx + tₖ|, whose convexity and minimisers are decided exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from flint import fmpq, fmpq_mat

from derivations.terms import Term, canonical
from verify.checking.evaluator.algebra import is_definite, solve
from verify.checking.evaluator.arithmetic import (
    ZERO,
    Jet,
    Tag,
    Value,
    column,
    dot,
    entries,
    identity,
    seeded,
    signum,
    split,
    units,
)
from verify.checking.evaluator.calculus import function
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.scope import Scope, compiled_dimensions, slot
from verify.checking.evaluator.truth import Truth

_PATTERNS = 150  # sign patterns tried in the search for a minimiser


@dataclass(frozen=True)
class Corner:
    """weight · |normalᵀx + offset|."""

    weight: Value
    normal: Value
    offset: Value

    def at(self, point: Value) -> Value:
        return dot(self.normal, point) + self.offset


@dataclass(frozen=True)
class Piecewise:
    """Points are columns here, whatever the shape of the variable. All but the constant is rational."""

    constant: Value
    slope: Value
    hessian: Value
    corners: tuple[Corner, ...]

    @cached_property
    def convex(self) -> Truth:
        curved = is_definite(self.hessian, strictly=False)
        return curved if all(corner.weight > 0 for corner in self.corners) else min(curved, Truth.UNKNOWN)

    def tilted(self, slope: Value) -> "Piecewise":
        """Less the linear function with this gradient."""
        return replace(self, slope=self.slope - slope)

    def subdifferential(self, point: Value) -> tuple[Value, list[Corner]]:
        """g and the corners through the point: the subgradients are g + Σ uₖaₖ with |uₖ| ≤ wₖ."""
        centre = self.hessian * point + self.slope
        for corner in self.corners:
            centre += corner.normal * (corner.weight * signum(corner.at(point)))
        return centre, [corner for corner in self.corners if not corner.at(point)]

    def is_least_at(self, point: Value) -> Truth:
        """For a convex function: the least of f′(point; d) + ½‖d‖² is at d = 0."""
        centre, corners = self.subdifferential(point)
        origin = centre * 0
        if not corners or centre == origin:
            return Truth.of(centre == origin)
        local = Piecewise(ZERO, centre, identity(centre.nrows()), tuple(replace(c, offset=ZERO) for c in corners))
        step = local.minimiser(origin)
        return Truth.UNKNOWN if step is None else Truth.of(step == origin)

    def minimiser(self, start: Value) -> Value | None:
        """A minimiser of a convex function, near `start` in the directions that are flat; None if none is found.

        A pattern puts each corner on its kink (0) or on one side of it. That makes optimality a linear system, and
        what its solution violates says which patterns to try next.
        """
        stack = [(0,) * len(self.corners)]
        seen: set[tuple[int, ...]] = set()
        while stack and len(seen) < _PATTERNS:
            if (pattern := stack.pop()) in seen:
                continue
            seen.add(pattern)
            if (found := self._stationary(pattern, start)) is None:
                moves = [(k, new) for k, old in enumerate(pattern) for new in ((0,) if old else (1, -1))]
                stack[:0] = [(*pattern[:k], new, *pattern[k + 1 :]) for k, new in moves]
            elif moves := list(self._violations(pattern, *found)):
                stack += [(*pattern[:k], new, *pattern[k + 1 :]) for k, new in sorted(moves, key=lambda m: not m[1])]
            else:
                return found[0]
        return None

    def _stationary(self, pattern: Sequence[int], start: Value) -> tuple[Value, list[Value]] | None:
        """x and the multipliers u of the corners on their kinks."""
        active = [corner for corner, side in zip(self.corners, pattern, strict=True) if not side]
        slope, size = self.slope, start.nrows()
        for corner, side in zip(self.corners, pattern, strict=True):
            slope = slope + corner.normal * (corner.weight * side)
        padding = [ZERO] * len(active)
        rows = [[*row, *(c.normal[k, 0] for c in active), -slope[k, 0]] for k, row in enumerate(self.hessian.tolist())]
        rows += [[*entries(corner.normal), *padding, -corner.offset] for corner in active]
        found = solve(rows, entries(start) + padding)
        return found and (column(found[0][:size]), found[0][size:])

    def _violations(self, pattern: Sequence[int], point: Value, multipliers: list[Value]) -> Iterator[tuple[int, int]]:
        remaining = iter(multipliers)
        for k, (corner, side) in enumerate(zip(self.corners, pattern, strict=True)):
            if side:
                if side * corner.at(point) < 0:
                    yield k, 0
            elif abs(multiplier := next(remaining)) > corner.weight:
                yield k, signum(multiplier)


@lru_cache(maxsize=1 << 12)
def _functions_of(body: Term, variable: Term) -> tuple[int, ...]:
    return tuple(slot(part.name) for part in body.walk() if part.op == "call" and variable in part.free)


def origin_of(variable: Term, scope: Scope) -> Value:
    return ZERO if variable.is_scalar else fmpq_mat(*compiled_dimensions(variable)(scope))


@lru_cache(maxsize=1 << 12)
def _identity_of(body: Term, variable: Term) -> tuple[int, frozenset[int]] | None:
    """A number for the function, whatever its variable is called, and the slots that it reads."""
    if variable.op != "symbol" or degree(body, variable, True) > 2:
        return None
    whole = canonical(Term("convex", (variable, body)))
    return slot(whole), frozenset(map(slot, (body.free | variable.free) - {variable}))


def piecewise(body: Term, variable: Term, scope: Scope) -> Piecewise | None:
    """The body as a function of the variable, if its structure shows it to be of this kind."""
    if (found := _identity_of(body, variable)) is None:
        return None
    key, memory = found[0], scope.home(found[1]).memory
    if key not in memory:
        memory[key] = _expanded(body, variable, scope)
    model: Piecewise | None = memory[key]
    return model


def _expanded(body: Term, variable: Term, scope: Scope) -> Piecewise | None:
    if not all(getattr(scope.values[place], "piecewise_quadratic", False) for place in _functions_of(body, variable)):
        return None
    f, origin = function(body, variable, scope), origin_of(variable, scope)
    size = len(units(origin))

    def expand(point: Value) -> tuple[Value, dict[int, Value], list[Jet]]:
        corners: list[Jet] = []
        tag = Tag(corners=corners)
        return *split(f(seeded(point, tag)), tag), corners

    def dense(partials: dict[int, Value]) -> list[Value]:
        return [partials.get(key, ZERO) for key in range(size)]

    constant, partials, inner = expand(origin)
    slope = dense(partials)
    corners = [(partials.get(-k, ZERO), dense(u.partials), u.value) for k, u in enumerate(inner, 1)]
    gradients = [item for unit in units(origin) for item in dense(expand(unit)[1])]
    numbers = [*slope, *gradients, *(item for weight, normal, offset in corners for item in (weight, *normal, offset))]
    if any(type(item) is not fmpq for item in numbers):
        return None
    hessian = fmpq_mat(size, size, gradients) - fmpq_mat(size, size, slope * size)
    return Piecewise(constant, column(slope), hessian, tuple(Corner(w, column(a), t) for w, a, t in corners if w))
