"""Sizes by unification. A size that the author named is rigid; every other is as general as the link allows."""

from collections import defaultdict
from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, field
from functools import cache, lru_cache

import sympy

from derivations.terms import Shape, Size, Term, as_size, axis, filled, from_size
from verify.reading.meaning.choices import Choices, MisfitError, Option, Trust

ONE = sympy.Integer(1)
_SHAPED = ("symbol", "random", "call")


@dataclass
class _Axis:
    lows: list[Size] = field(default_factory=list)
    highs: list[Size] = field(default_factory=list)
    zeroth: bool = False  # the document speaks of an entry 0


class Sizes:
    """What one reading has found out about its sizes. It grows over the passes that the reading makes."""

    def __init__(self) -> None:
        self._unknowns: dict[Hashable, Size] = {}
        self._free: set[Size] = set()
        self._soft: set[Size] = set()  # the sides of an identity or a zero, which may turn out to be 1
        self._values: dict[Size, Size] = {}
        self._solved: set[Term] = set()
        self.origins: dict[Size, int] = {}
        self.bounds: list[Term] = []  # a sum that stops short of the last entry must not pass it
        self.changes = 0
        self.begin_pass()

    def copy(self) -> "Sizes":
        other = Sizes()
        other.__dict__.update({slot: copy(value) for slot, value in self.__dict__.items()})
        return other

    @property
    def progress(self) -> int:
        return self.changes + len(self._unknowns)

    def begin_pass(self) -> None:
        self._reaches: list[tuple[Size, Size, Size, bool]] = []
        self._open: dict[Term, Size] = {}
        self._stale = False  # a size has been solved since the pass began

    def unknown(self, key: Hashable, *, soft: bool = False) -> Size:
        if key not in self._unknowns:
            size = _unknown(len(self._unknowns) + 1)
            self._unknowns[key] = size
            self._free.add(size)
            if soft:
                self._soft.add(size)
        return self.resolved(self._unknowns[key])

    def is_unknown(self, size: Size) -> bool:
        return self.resolved(size) in self._free

    def resolved(self, size: Size) -> Size:
        return self._values.get(size, size) if size.is_Atom else _replaced(size, self._values)

    def origin(self, size: Size) -> int:
        return self.origins.get(self.resolved(size), 1)

    def shape(self, rows: Size, cols: Size) -> Shape:
        return Shape(self.resolved(rows), self.resolved(cols), (self.origin(rows), self.origin(cols)))

    def unify(self, left: Size, right: Size) -> bool:
        left, right = self.resolved(left), self.resolved(right)
        if left == right:
            return True
        sides = [(left, right), (right, left)]
        for unknown, value in sorted(sides, key=lambda pair: pair[0] not in self._soft):
            if unknown in self._free and not value.has(unknown):
                return self._solve(unknown, value)
        gap = left - right
        for unknown in sorted(gap.free_symbols & self._free, key=str):
            if (weight := gap.coeff(unknown)) in (1, -1) and not (value := unknown - gap / weight).has(unknown):
                return self._solve(unknown, value)
        for unknown in sorted(gap.free_symbols & self._free, key=str):  # m·n = ?·n, from a Kronecker product
            weight = (gap := gap.expand()).coeff(unknown)
            value = (unknown - gap / weight).expand() if weight != 0 else unknown
            if not value.has(unknown) and value.is_integer and value.is_positive:
                return self._solve(unknown, value)
        return bool(gap.expand() == 0) or self._crossed(left, right)

    def _crossed(self, left: Size, right: Size) -> bool:
        """?·n = m·?, as in I ⊗ A + B ⊗ I."""
        unknowns = [side.free_symbols & self._free for side in (left, right)]
        if not (left.is_Mul and right.is_Mul) or any(len(each) != 1 for each in unknowns) or unknowns[0] == unknowns[1]:
            return False
        ours, theirs = (each.pop() for each in unknowns)
        return self.unify(ours, right / theirs) and self.unify(theirs, left / ours)

    def _solve(self, unknown: Size, value: Size) -> bool:
        if value.is_number and value < (1 if unknown in self._soft else 2):
            return False
        self._values = {key: _replaced(size, {unknown: value}) for key, size in self._values.items()} | {unknown: value}
        self._free.discard(unknown)
        self._solved.add(from_size(unknown))
        self._stale = True
        if unknown in self.origins:
            self.origins.setdefault(value, self.origins[unknown])
        self.changes += 1
        return True

    def fresh(self, term: Term) -> Term:
        """The term with what has been found out since it was built."""
        if not self._stale or self._solved.isdisjoint(term.free):
            return term
        if term.op == "size":
            return from_size(self.resolved(as_size(term)))
        if term.op in ("identity", "zeros", "ones"):
            return filled(term.op, self.shape(term.shape.rows, term.shape.cols))  # type: ignore[arg-type]
        data = term.data
        if term.op in _SHAPED:
            shape = self.shape(term.shape.rows, term.shape.cols)
            data = (term.name, shape.rows, shape.cols, shape.origin)
        return Term(term.op, tuple(map(self.fresh, term.args)), data)

    def open_index(self, name: str, key: Hashable) -> Term:
        """An index with no stated limits: it runs over whatever it indexes."""
        size = self.unknown(key)
        index = axis(name, size, self.origin(size))
        self._open[index] = size
        return index

    def reach(self, size: Size, position: Term, *, zeroth: bool = False) -> None:
        """Note that an axis has an entry at a position."""
        if position in self._open:
            if not self.unify(self._open[position], size):
                raise MisfitError(f"the index {position.name} runs over axes of different lengths")
            return
        low = high = as_size(position)
        for index in sorted((part for part in position.free if part.op == "index"), key=_depth, reverse=True):
            if index in self._open:
                return
            first, last = map(as_size, index.args)
            variable = as_size(index)
            rises = low is variable or low.coeff(variable) != -1
            low, high = (
                end.xreplace({variable: first if up else last}) for end, up in ((low, rises), (high, not rises))
            )
        self._reaches.append((size, low, high, zeroth))

    def settle(self, choices: Choices) -> None:
        """Give each axis the length and the first number that its positions call for."""
        self.bounds = []
        for size, positions in self._axes().items():
            if size in self._free:
                self._stretch(size, positions, choices)
        for size, positions in self._axes().items():
            self._contain(size, positions, choices)

    def _axes(self) -> dict[Size, _Axis]:
        axes: dict[Size, _Axis] = defaultdict(_Axis)
        for size, low, high, zeroth in self._reaches:
            positions = axes[self.resolved(size)]
            positions.lows.append(self.resolved(low))
            positions.highs.append(self.resolved(high))
            positions.zeroth |= zeroth
        return axes

    def _stretch(self, size: Size, positions: _Axis, choices: Choices) -> None:
        origin = self.origins.get(size, min([1, *(int(low) for low in positions.lows if low.is_Integer)]))
        ends = _furthest([high for high in positions.highs if not high.is_number and not high.has(size)])
        if not ends:
            ends = _furthest([high for high in positions.highs if high.is_number and high > origin])
            if not ends or not choices.either(("short", size.name), True, f"vectors end at entry {ends[0]}"):
                self._set_origin(size, origin)
                return
        elif origin == 1 and positions.zeroth:
            origin -= _starts_at_zero(choices, size)
        last = choices.choose(("longest", size.name), [Option(end) for end in ends])
        if self.unify(size, last - origin + 1):
            self._set_origin(self.resolved(size), origin)

    def _set_origin(self, size: Size, origin: int) -> None:
        if self.origins.get(size, 1) != origin:
            self.origins[size] = origin
            self.changes += 1

    def _contain(self, size: Size, positions: _Axis, choices: Choices) -> None:
        lowest = min([1, *(int(low) for low in positions.lows if low.is_Integer)])
        if size not in self.origins and lowest < 1:
            self._set_origin(size, lowest)
        elif size not in self.origins and size.is_Add and set(positions.highs) == {size - 1}:
            self._set_origin(size, 1 - _starts_at_zero(choices, size))
        last = size + self.origin(size) - 1
        for high in dict.fromkeys(positions.highs):
            spare = last - high
            if (spare.is_number and spare < 0) or lowest < self.origin(size):
                raise MisfitError(f"an index runs from {lowest} to {high} over {size} entries")
            if not spare.is_nonnegative and not high.is_number and all(s.is_positive for s in spare.free_symbols):
                if getattr(choices.taken.get("declared sizes"), "answer", False):
                    raise MisfitError(f"an index runs to {high} over {size} entries")
                self.bounds.append(from_size(high) <= from_size(last))


@cache
def _unknown(number: int) -> Size:
    return sympy.Symbol(rf"\mathrm{{dim}}_{{{number}}}", integer=True, positive=True)


@lru_cache(maxsize=1 << 10)
def _symbols(size: Size) -> frozenset[Size]:
    return frozenset(size.free_symbols)


def _replaced(size: Size, values: dict[Size, Size]) -> Size:
    return size if values.keys().isdisjoint(_symbols(size)) else size.xreplace(values)


def _starts_at_zero(choices: Choices, size: Size) -> bool:
    """Once a link has held with an entry 0, one that holds only without it has lost the intercept."""
    trust = Trust.NEVER if choices.habits.get("zeroth") else Trust.ALWAYS
    options = [Option(True, "entries are numbered from 0"), Option(False, "there is no entry 0", trust=trust)]
    return choices.choose(("zeroth", str(size)), options)


def _depth(index: Term) -> tuple[int, str]:
    return sum(part.op == "index" for part in index.free), index.name


def _furthest(ends: list[Size]) -> list[Size]:
    """Those that no other is known to pass."""
    distinct = list(dict.fromkeys(ends))
    return [end for end in distinct if not any((other - end).is_number and other - end > 0 for other in distinct)]
