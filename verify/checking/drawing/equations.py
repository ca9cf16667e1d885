"""Solving the atoms of a hypothesis for one symbol. Whatever comes out is verified before it is used."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import cycle
from math import inf

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from derivations.terms import Term, as_term, inner, instance
from verify.checking.drawing.conditions import KINKED, SUPPORTS, Atom, bare
from verify.checking.drawing.recipes import Stream, Style
from verify.checking.evaluator import Scope, Undefined, Value
from verify.checking.evaluator.algebra import real_roots, solve
from verify.checking.evaluator.arithmetic import (
    ONE,
    ZERO,
    Tag,
    column,
    entries,
    height,
    is_exact,
    mul,
    seeded,
    shaped_like,
    sub,
    total,
)
from verify.checking.evaluator.calculus import derivative, function_of
from verify.checking.evaluator.comparing import pairs
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.elementary import power
from verify.checking.evaluator.piecewise import piecewise
from verify.checking.evaluator.quantifiers import linearised
from verify.checking.evaluator.scope import slot
from verify.checking.evaluator.truth import Truth

Row = list[Value]  # [a, b], for aᵀx = b or aᵀx ≤ b

_SLOPES = tuple(fmpq(p, 4) for p in (0, 2, -1, 4, 3, -4, -2))  # of |u| at u = 0
_PLACES = tuple(fmpq(p, 100) for p in (50, 25, 75, 10, 90, 99, 1, 60, 40))  # within an interval
_NEWTON_STEPS, _NEWTON_BITS, _NEWTON_UNKNOWNS = 6, 100, 8
_RADIUS = fmpq(1, 1 << 170)  # of a ball around a root
_HUGE = arb(2) ** 1000
_DEGREE = 4  # of the numerator and the denominator of an equation in one unknown
POLYNOMIAL_DEGREE = 12  # of an equation in one number that is known to be a polynomial


class System:
    """The atoms that one symbol must satisfy, the other symbols being fixed."""

    def __init__(self, target: Term, scope: Scope, stream: Stream) -> None:
        self.target, self.scope, self.stream = target, scope, stream
        self._slopes = stream.rotated(_SLOPES)

    def _residuals(self, atoms: Sequence[Atom], point: Value) -> Iterator[tuple[Atom, Value]]:
        """Left less right. For a minimum or a subgradient, one choice of subgradient less the slope."""
        outer = self.scope.bind({slot(self.target): point})
        for atom in atoms:
            scope, leaf = atom.within(outer), atom.leaf
            if leaf.op in SUPPORTS:
                left = derivative(function_of(leaf, scope), scope(leaf.args[2]), Tag(ties=cycle(self._slopes)))
                right = scope(leaf.args[3]) if leaf.op == "subgradient" else ZERO
            else:
                left, right = map(scope, leaf.args)
            yield from ((atom, sub(a, b)) for a, b in pairs(left, right))

    def rows(self, atoms: Sequence[Atom], point: Value) -> list[tuple[Atom, Row]]:
        tag = Tag()
        found = list(self._residuals(atoms, seeded(point, tag)))
        rows = linearised([value for _, value in found], tag, entries(point))
        return [(atom, row) for (atom, _), row in zip(found, rows, strict=True)]

    def satisfy(self, equations: Sequence[Row], bounds: Sequence[tuple[Atom, Row]], point: Value) -> tuple[Value, bool]:
        """A solution of affine equations and bounds, and whether balls in it certainly enclose a true one."""
        items = self._clipped(bounds, entries(point)) if bounds else entries(point)
        rows, enclosed = list(equations), True
        for _ in range(4):
            if rows:
                self.scope.budget.charge(len(rows) * len(items) // 2)
                if (found := solve(rows, items)) is None:
                    raise Undefined("the equations have no solution")
                items, enclosed = found[0], found[1] == len(rows)
            if not (broken := next((pair for pair in bounds if not _within(*pair, items)), None)):
                break
            atom, row = broken
            slack = ZERO if atom.leaf.op == "le" and self.stream.one_in(3) else self.stream.number(Style.FRACTION)
            rows.append([*row[:-1], _rational(row[-1]) - slack])
        return shaped_like(point, items), enclosed

    def _clipped(self, bounds: Sequence[tuple[Atom, Row]], items: list[Value]) -> list[Value]:
        """Move each entry that breaks a bound on it alone to somewhere within all such bounds."""
        own: dict[int, list[tuple[Atom, Row]]] = {}
        for atom, row in bounds:
            if len(keys := [key for key, weight in enumerate(row[:-1]) if weight != 0]) == 1:
                own.setdefault(keys[0], []).append((atom, row))
        for key, limits in own.items():
            if not all(_within(atom, row, items) for atom, row in limits):
                ends = [(row[key] > 0, row[-1] / row[key], atom.leaf.op == "le") for atom, row in limits]
                items[key] = self._between(ends, abs(_rational(items[key])) or ONE)
        return items

    def _between(self, ends: Sequence[tuple[bool, Value, bool]], size: Value) -> Value:
        """A number within (is upper, bound, is allowed) ends; on an allowed end one time in five."""
        low = max((_rational(end) for upper, end, _ in ends if not upper), default=None)
        high = min((_rational(end) for upper, end, _ in ends if upper), default=None)
        allowed = [end for _, end, closed in ends if closed and type(end) is fmpq and end in (low, high)]
        if allowed and self.stream.one_in(5):
            return self.stream.choice(allowed)
        if low is None or high is None:
            return _rounded(high - size if low is None else low + size, size)
        return _rounded(low + (high - low) * self.stream.choice(_PLACES), abs(high - low))

    def newton(self, atoms: Sequence[Atom], point: Value) -> Value:
        """Exact steps, which end at a solution where the equations are piecewise affine."""
        kinked = any(part.op in KINKED for leaf in {atom.leaf for atom in atoms} for part in leaf.walk())
        for _ in range(_NEWTON_STEPS if kinked else int(len(entries(point)) <= _NEWTON_UNKNOWNS)):
            last, (point, _) = point, self.satisfy([row for _, row in self.rows(atoms, point)], (), point)
            if not is_exact(point) or point == last or height(point) > _NEWTON_BITS:
                break
        return point

    def roots(self, atoms: Sequence[Atom], point: Value) -> Iterator[Value]:
        """Solutions in one entry of the first equation, taken to be a ratio of polynomials in it.

        A number has no other solutions, so each of its roots gets its turn. An entry takes a rational one if it can.
        """
        items = entries(point)
        key = self.stream.below(len(items))

        def placed(value: Value) -> Value:
            return shaped_like(point, [*items[:key], value, *items[key + 1 :]])

        known = max(degree(side, self.target) for side in atoms[0].leaf.args) if atoms[0].leaf.op == "eq" else inf
        most = int(known) if self.target.is_scalar and _DEGREE < known <= POLYNOMIAL_DEGREE else _DEGREE
        numerator = _numerator(lambda value: next(self._residuals(atoms, placed(value)))[1], most)
        if numerator is not None and numerator.degree() > 0 and (roots := real_roots(numerator)):
            roots = self.stream.rotated(roots)
            yield from map(placed, roots if self.target.is_scalar else sorted(roots, key=lambda x: not is_exact(x)))

    def rescaled(self, atoms: Sequence[Atom], point: Value, order: int) -> Value:
        """With the entries that each equation depends on scaled to satisfy it, if it is homogeneous of this order."""
        items = entries(point)
        scaled = list(items)
        for _, (*gradient, constant) in self.rows(atoms, point):
            if (growth := total(map(mul, gradient, items))) != 0:  # by Euler, the order times the homogeneous part
                factor = power(1 - order * (growth - constant) / growth, fmpq(1, order))
                scaled = [factor * x if slope != 0 else y for slope, x, y in zip(gradient, items, scaled, strict=True)]
        return shaped_like(point, scaled)

    def enclosure(self, equation: Term, root: Value) -> Value | None:
        """A ball that certainly holds a solution: the residual is continuous on it, and changes sign across it."""
        atoms, middle = [Atom(equation, {})], _rational(root)
        radius = _RADIUS * (1 + abs(middle))
        low, high, _ = (
            next(self._residuals(atoms, x))[1] for x in (middle - radius, middle + radius, arb(middle, radius))
        )
        return arb(middle, radius) if low * high < 0 else None

    def minimiser(self, atom: Atom, start: Value) -> Value:
        """The least point of the function as a whole, where the atom is about it or about a line through it."""
        scope = atom.within(self.scope)
        for objective in _objectives(atom.leaf, self.target):
            model = piecewise(objective, self.target, scope)
            if model and model.convex is Truth.TRUE and (best := model.minimiser(column(entries(start)))) is not None:
                return shaped_like(start, entries(best))
        raise Undefined("no minimiser was found")


def _within(atom: Atom, row: Row, items: Sequence[Value]) -> bool:
    left = sum((weight * item for weight, item in zip(row, items, strict=False)), ZERO)
    return bool(left <= row[-1] if atom.leaf.op == "le" else left < row[-1])


def _rational(value: Value) -> Value:
    if type(value) is fmpq:
        return value
    if not abs(value) < _HUGE:
        raise Undefined("a number too large to draw")
    return ZERO if abs(value.mid()) < 1 / _HUGE else value.mid().fmpq()


def _rounded(value: Value, width: Value) -> Value:
    """With a short numerator and denominator, and moved by less than a hundredth of the width."""
    if value.height_bits() <= 16 or not width:
        return value
    grid = fmpq(1 << (200 / width).ceil().bit_length())
    return (value * grid).round() / grid


def _recognised(value: Value) -> Value | None:
    """The simple fraction that a ball seems to be, as where π cancels from the derivative of log 2πσ²."""
    if type(value) is fmpq:
        return value
    middle = _rational(value)
    guess = fmpq(*Fraction(int(middle.p), int(middle.q)).limit_denominator(1 << 80).as_integer_ratio())
    return guess if guess in value else None


def _numerator(f: Callable[[Value], Value], most: int) -> fmpq_poly | None:
    """P, of the least degree such that P(t) = f(t) Q(t) at all the points tried."""
    points = []
    for k in range(1, 2 * most + 4):
        try:
            if (value := _recognised(f(t := fmpq(k, 13)))) is None:
                return None
            points.append((t, value))
        except Undefined:
            continue
    for top in range(1, most + 1):
        rows = [[factor * t**k for factor in (ONE, -value) for k in range(top + 1)] for t, value in points]
        if len(rows) > 2 * top + 1:
            basis, nullity = fmpq_mat(rows).numer_denom()[0].nullspace()
            if nullity:
                return fmpq_poly([basis[k, 0] for k in range(top + 1)])
    return None


@lru_cache(maxsize=1 << 10)
def _objectives(leaf: Term, target: Term) -> tuple[Term, ...]:
    objective = instance(leaf, leaf.args[2])
    if leaf.op == "subgradient":
        return (objective - inner(leaf.args[3], leaf.args[2]),)
    return objective, _monotone(objective, target, logarithm=False)


def _monotone(term: Term, target: Term, *, logarithm: bool) -> Term:
    """A term that should have the same minimisers: a likelihood gives way to its exponent."""
    term = bare(term)
    op, args = term.op, term.args

    def inside(part: Term) -> Term:
        return _monotone(part, target, logarithm=logarithm or op in ("log", "product"))

    if target not in term.free:
        return as_term(0)
    if op == "exp":
        return args[0]
    if op in ("log", "neg", "sqrt"):
        return -inside(args[0]) if op == "neg" else inside(args[0])
    if op == "norm" and term.data == 2:
        return term**2
    if op in ("sum", "product"):
        return Term("sum", (args[0], inside(args[1])))
    if op == "add" and not logarithm:
        return term.with_args(*map(inside, args))
    if op in ("mul", "div") and all(arg.is_scalar for arg in args):
        if logarithm or any(part.op == "exp" for part in term.walk()):
            return inside(args[0]) + inside(args[1]) if op == "mul" else inside(args[0]) - inside(args[1])
        return term.with_args(*(inside(arg) if target in arg.free else arg for arg in args))
    return term
