"""Products, Kronecker deltas, sums and index substitution, each returning a normal form.

Every sum over a size runs over one range, that of the longest axis of that size; any other range adds or takes away
its end terms. A sum is split into its connected parts, so a product of sums is a product of atoms.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import reduce, wraps
from math import comb, floor, inf
from typing import Any, TypeVar, cast

from derivations.kernel.labelling import orders
from derivations.kernel.polynomials import (
    CONSTANT,
    ONE,
    UNIT,
    ZERO,
    Atom,
    Exponent,
    Index,
    Monomial,
    Poly,
    TooLarge,
    Unsupported,
    Var,
    constant,
    minus,
    scale,
    single,
    times,
    total,
    unused,
    value,
)

WORK = 40_000  # products of monomials
UNROLLED = 12  # the most terms that a range, or the gap between two ranges, is written out in
PERIODS = {"root": 1, "abs": 2}  # that power of the atom is that power of its argument

Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    @wraps(method)
    def lookup(self: "Sums", *args: Hashable) -> Any:
        key = (method, *args)
        if key not in self.memory:
            self.memory[key] = method(self, *args)
        return self.memory[key]

    return cast(Method, lookup)


def steps(start: int, stop: int) -> range:
    if stop - start > UNROLLED:
        raise Unsupported(f"a range of more than {UNROLLED} terms")
    return range(start, stop)


def _below(left: Index, right: Index) -> bool:
    top = left[0].high + left[1]
    if left[0].size == CONSTANT:
        return top < right[0].low + right[1]
    return left[0].size == right[0] and top < right[1]


class Sums(ABC):
    def __init__(self, widths: Mapping[Var, int]) -> None:
        self.widths = widths  # how much longer than each size its longest axis is
        self.memory: dict[Hashable, Any] = {}
        self.work, self.limit = 0, WORK

    @abstractmethod
    def power(self, base: Poly, exponent: Exponent) -> Poly: ...

    @abstractmethod
    def rebuilt(self, atom: Atom, indices: tuple[Index, ...], args: tuple[Poly, ...]) -> Poly:
        """The normal form of an atom with other indices and arguments."""

    @abstractmethod
    def differ(self, left: Index, right: Index) -> bool:
        """Whether the facts say that two indices are unequal."""

    @abstractmethod
    def has_real_roots(self, poly: Poly) -> bool:
        """Whether each root in a factor that varies with an index is known to be real at every value of it."""

    def switchable(self, poly: Poly) -> Poly:
        """A value that counts at only some values of an index.

        Σ over l ≠ i of √wₗ is the whole sum less √wᵢ. Both would pass for real and not negative, though wᵢ may be -1.
        """
        if not self.has_real_roots(poly):
            raise Unsupported("a root that may not be real where it is switched off")
        return poly

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise TooLarge("the normal form is too large")

    def monomial(self, powers: Mapping[Atom, Exponent]) -> Poly:
        """A product of powers of atoms."""
        kept, expanded = [], []
        for atom, exponent in powers.items():
            if not exponent:
                continue
            if atom.kind in ("delta", "within", "sign", "order"):
                if exponent < 0:
                    raise Unsupported("a division by a sign or an indicator")
                exponent = 2 - exponent % 2 if atom.kind in ("sign", "order") else 1
                if atom.kind == "order" and exponent == 2:
                    expanded.append(minus(ONE, self.delta(*atom.indices)))
                    continue
            elif atom.kind in PERIODS or (atom.kind == "group" and exponent > 0):
                period = PERIODS.get(atom.kind, 1)
                if whole := floor(exponent / period) * period:
                    expanded.append(self.power(atom.args[0], whole))
                    exponent -= whole
            if exponent:
                kept.append((atom, int(exponent) if exponent.denominator == 1 else exponent))
        return self.product([self._aligned(tuple(sorted(kept))), *expanded])

    def reduced(self, poly: Poly) -> Poly:
        """A polynomial that was put together by hand, in normal form."""
        return total(scale(self.monomial(dict(monomial)), c) for monomial, c in poly.items())

    def _aligned(self, monomial: Monomial) -> Poly:
        """δ(a, b) f(b) = δ(a, b) f(a), where a sorts first."""
        for delta, _ in monomial:
            if delta.kind == "delta":
                kept, (var, offset) = delta.indices
                if any(var in atom.free and atom is not delta for atom, _ in monomial):
                    rest = {tuple(factor for factor in monomial if factor[0] is not delta): UNIT}
                    return self.multiply(single(delta), self._picked(rest, var, (kept[0], kept[1] - offset)))
        return {monomial: UNIT}

    def _picked(self, poly: Poly, var: Var, point: Index) -> Poly:
        """The value at the point that a delta picks, which may lie beyond the variable's range."""
        picked = self.substitute(poly, {var: point})
        if not self.has_real_roots(picked) and self.within(point, var.low, (var.size, var.high)) != ONE:
            varying = {tuple(factor for factor in term if var in factor[0].free): UNIT for term in poly}
            self.switchable(self.substitute(varying, {var: point}))
        return picked

    @remembered
    def _times(self, left: Monomial, right: Monomial) -> Poly:
        powers = dict(left)
        for atom, exponent in right:
            powers[atom] = powers.get(atom, 0) + exponent
        return self.monomial(powers)

    def multiply(self, left: Poly, right: Poly) -> Poly:
        self.spend(len(left) * len(right))
        return total(
            scale(self._times(first, second), times(a, b)) if first and second else {first or second: times(a, b)}
            for first, a in left.items()
            for second, b in right.items()
        )

    def product(self, factors: list[Poly]) -> Poly:
        return reduce(self.multiply, factors) if factors else ONE

    @remembered
    def delta(self, left: Index, right: Index) -> Poly:
        if left[0] == right[0]:
            return constant(int(left[1] == right[1]))
        if _below(left, right) or _below(right, left) or self.differ(left, right):
            return ZERO
        (first, a), (second, b) = sorted((left, right))
        return single(Atom("delta", indices=((first, a - b), (second, 0)), symmetric=True))

    @remembered
    def order(self, left: Index, right: Index) -> Poly:
        """The sign of left - right. Each step of 1 in the difference changes it at two points."""
        (first, a), (second, b) = left, right
        if first == second:
            return constant((a > b) - (a < b))
        if first > second:
            return scale(self.order(right, left), -1)
        if _below(left, right) or _below(right, left):
            return constant(-1 if _below(left, right) else 1)
        # Where the ranges overlap at their ends alone, the steps lead to a difference whose sign is known.
        down = [-k for k in (1, 2) if _below((first, a - k), right)]
        lean = [*down, *(k for k in (1, 2) if _below(right, (first, a + k))), b - a][0]
        if not lean or abs(lean) > UNROLLED:
            return single(Atom("order", indices=((first, a - b), (second, 0)), symmetric=True))
        step = 1 if lean > 0 else -1
        points = total(self.delta((first, a + k), right) for k in (0, step))
        return minus(self.order((first, a + step), right), scale(points, step))

    def within(self, index: Index, low: int, top: Index) -> Poly:
        """1 where low ≤ index ≤ top, else 0. The range must not end before low - 1."""
        var, offset = index
        if var.size not in (top[0], CONSTANT):
            return single(Atom("within", indices=(index, (CONSTANT, low), top)))
        highest = var.high + offset - (top[0].low if var.size == CONSTANT else 0)
        outside = [(CONSTANT, k) for k in steps(var.low + offset, low)]
        outside += [(top[0], k) for k in steps(top[1] + 1, highest + 1)]
        return minus(ONE, total(self.delta(index, point) for point in outside))

    def substitute(self, poly: Poly, values: Mapping[Var, Index]) -> Poly:
        parts = []
        for monomial, coefficient in poly.items():
            factors = [{tuple(f for f in monomial if f[0].free.keys().isdisjoint(values)): coefficient}]
            for atom, exponent in monomial:
                if changes := tuple((var, values[var]) for var in atom.free if var in values):
                    factors.append(self.power(self._moved(atom, changes), exponent))
            parts.append(self.product(factors))
        return total(parts)

    @remembered
    def _moved(self, atom: Atom, changes: tuple[tuple[Var, Index], ...]) -> Poly:
        values = dict(changes)
        if atom.kind == "sum":
            bound, body = self._opened(atom, {*atom.free, *(var for var, _ in values.values())}, values)
            return self.summation(bound, body)
        indices = tuple((values[v][0], values[v][1] + k) if v in values else (v, k) for v, k in atom.indices)
        return self.rebuilt(atom, indices, tuple(self.substitute(arg, values) for arg in atom.args))

    def _opened(self, atom: Atom, taken: set[Var], values: Mapping[Var, Index]) -> tuple[list[Var], Poly]:
        bound: list[Var] = []
        for var in atom.bound:
            bound.append(unused(var, [*taken, *bound]))
        renaming = {old: (new, 0) for old, new in zip(atom.bound, bound, strict=True)}
        return bound, self.substitute(atom.args[0], {**values, **renaming})

    def opened(self, monomial: Monomial, taken: Iterable[Var] = ()) -> tuple[list[Var], Poly]:
        """A product of sums as one sum: its variables, which are new, and its body."""
        taken = {*taken, *(var for atom, _ in monomial for var in atom.free)}
        bound: list[Var] = []
        factors = [{tuple((atom, e) for atom, e in monomial if atom.kind != "sum" or e < 0): UNIT}]
        for atom, exponent in monomial:
            for _ in range(int(exponent) if atom.kind == "sum" else 0):
                more, body = self._opened(atom, taken.union(bound), {})
                bound += more
                factors.append(body)
        return bound, self.product(factors)

    def summation(self, bound: Iterable[Var], poly: Poly) -> Poly:
        """The sum over each variable's own range, which must not end before its low - 1."""
        for var in bound:
            poly = total(
                self.multiply(
                    {tuple(factor for factor in monomial if var not in factor[0].free): coefficient},
                    self._summed(var, tuple(factor for factor in monomial if var in factor[0].free)),
                )
                for monomial, coefficient in poly.items()
            )
        return poly

    @remembered
    def _summed(self, var: Var, monomial: Monomial) -> Poly:
        def at(index: Index) -> Poly:
            return self.substitute({monomial: UNIT}, {var: index})

        if var.size == CONSTANT:
            return total(at((CONSTANT, k)) for k in steps(var.low, var.high + 1))
        if (closed := self._power_sum(var, monomial)) is not None:
            return closed
        for atom, _ in monomial:
            if atom.kind == "delta":
                (_, mine), (other, theirs) = sorted(atom.indices, key=lambda index: index[0] != var)
                point = (other, theirs - mine)
                inside = self.within(point, var.low, (var.size, var.high))
                return self.multiply(inside, self._picked({monomial: UNIT}, var, point))
        least = min(atom.free[var] for atom, _ in monomial)
        shift, top = -var.low if least == inf else int(least), self.widths.get(var.size, 0) - 1
        if (shift, var.low, var.high) == (0, 0, top):
            inner, body = self.opened(monomial)
            own = [tuple(factor for factor in term if var in factor[0].free) for term in body]
            if inner and all(self._power_sum(var, factors) is not None for factors in own):
                return self.summation([var, *inner], body)
            return self._closed([var, *inner], body)
        usual = unused(Var("", 0, var.size, top), (free for atom, _ in monomial for free in atom.free))
        low, high = var.low + shift, var.high + shift
        added = [*((CONSTANT, k) for k in steps(low, 0)), *((var.size, k) for k in steps(top + 1, high + 1))]
        removed = [*((CONSTANT, k) for k in steps(0, low)), *((var.size, k) for k in steps(high + 1, top + 1))]
        if removed and any(atom.kind != "member" and "root" in atom.outline for atom, _ in monomial):
            raise Unsupported("a root that may not be real beyond the range of its sum")
        ends = [total(at((base, k - shift)) for base, k in points) for points in (added, removed)]
        return total([self.summation([usual], at((usual, -shift))), minus(*ends)])

    def _power_sum(self, var: Var, monomial: Monomial) -> Poly | None:
        """Σ kᵖ, perhaps times the sign of k - i for an i within the range."""
        degree = dict(monomial).get(Atom("value", indices=((var, 0),)), 0)
        others = [atom for atom, _ in monomial if atom.kind != "value"]
        if degree not in range(UNROLLED) or [atom.kind for atom in others] not in ([], ["order"]):
            return None

        def below(index: Index) -> Poly:
            """Σ kᵖ over 0 ≤ k < x, from xᵖ⁺¹ = Σ ((k + 1)ᵖ⁺¹ - kᵖ⁺¹)."""
            sums: list[Poly] = []
            for p in range(int(degree) + 1):
                lower = total(scale(part, comb(p + 1, q)) for q, part in enumerate(sums))
                sums.append(scale(minus(self.power(value(index), p + 1), lower), Fraction(1, p + 1)))
            return sums[-1]

        start, stop = below((CONSTANT, var.low)), below((var.size, var.high + 1))
        if not others:
            return minus(stop, start)
        (_, mine), (other, theirs) = pair = sorted(others[0].indices, key=lambda index: index[0] != var)
        if self.within((other, theirs - mine), var.low, (var.size, var.high)) != ONE:
            return None
        signed = minus(total([stop, start]), total(below((other, theirs - mine + k)) for k in (0, 1)))
        return signed if pair[0] == others[0].indices[0] else scale(signed, -1)

    def _closed(self, bound: list[Var], body: Poly) -> Poly:
        """The atom for one connected sum. Its variables are named by its height, so no sum inside can capture them."""
        monomial, coefficient = _only(body)
        height = 1 + max(atom.height for atom, _ in monomial)
        while any(var.startswith(f"b{height}.") for atom, _ in monomial for var in atom.free):
            height += 1
        namings = []
        for order in orders(monomial, bound):
            names = tuple(var.called(f"b{height}.{k}") for k, var in enumerate(order))
            renaming = {old: (new, 0) for old, new in zip(order, names, strict=True)}
            namings.append((*_only(self.substitute({monomial: coefficient}, renaming)), names))
        best, factor, names = min(namings)
        if (best, -factor, names) in namings:  # renaming its indices changes its sign
            return ZERO
        return scale(single(Atom("sum", args=({best: UNIT},), bound=names)), factor)


def _only(poly: Poly) -> tuple[Monomial, Fraction]:
    if len(poly) != 1:
        raise Unsupported("a sum whose form depends on the name of its index")
    return next(iter(poly.items()))
