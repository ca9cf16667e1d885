"""Where in a term the lowering stands, and the ranges of axes and indices."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from derivations import terms as t
from derivations.kernel.functions import Functions
from derivations.kernel.polynomials import CONSTANT, Atom, Index, Poly, Unsupported, Var, atoms, single, unused, value
from derivations.kernel.sums import steps
from derivations.terms import Term

FIRST: Index = (CONSTANT, 0)


class Layout(NamedTuple):
    """An axis of length m + n as blocks of those sizes, or one of length mn as pairs, the first varying slowest."""

    pairs: bool
    sizes: tuple[t.Size, ...]


@dataclass(frozen=True)
class Part:
    """A position along such an axis: one within the block of that number, or a pair of them."""

    layout: Layout
    block: int
    inner: "tuple[Position, ...]"


Position = Index | Part
Positions = Iterator[tuple[list[Var], Position]]


def plain(position: Position) -> Index:
    if isinstance(position, Part):
        raise Unsupported("a position among blocks or pairs, where a number is needed")
    return position


def _spelled(position: Position) -> tuple[str, tuple[Index, ...]]:
    if not isinstance(position, Part):
        return "", (position,)
    labels, indices = zip(*map(_spelled, position.inner), strict=True)
    return f"{position.layout}{position.block}{labels}", sum(indices, ())


class Place(NamedTuple):
    """An entry, and the values of the index symbols that are bound around the term.

    A symbol whose value is a `Part` counts from its own first value.
    """

    row: Position = FIRST
    col: Position = FIRST
    indices: tuple[tuple[Term, Position], ...] = ()

    def at(self, row: Position, col: Position) -> "Place":
        return Place(row, col, self.indices)

    def binding(self, symbol: Term, index: Position) -> "Place":
        return Place(self.row, self.col, (*(pair for pair in self.indices if pair[0] != symbol), (symbol, index)))

    @property
    def taken(self) -> list[Var]:
        positions = (self.row, self.col, *(position for _, position in self.indices))
        return [var for position in positions for var, _ in _spelled(position)[1]]

    def entry(self, kind: str, label: str = "", args: tuple[Poly, ...] = (), *, symmetric: bool = False) -> Poly:
        """This entry of a matrix that the normal form leaves closed."""
        (above, rows), (beside, cols) = _spelled(self.row), _spelled(self.col)
        parts = f"{above};{beside}" if above or beside else ""
        return single(Atom(kind, label + parts, rows + cols, args, symmetric=symmetric and not parts))


def is_plain(size: t.Size) -> bool:
    rest = size.as_coeff_Add()[1]
    return bool(rest == 0 or (rest.is_Symbol and rest.is_positive))


def extent(size: t.Size) -> Index:
    """A side of a shape as a size plus a number."""
    if not is_plain(size):
        raise Unsupported(f"the size {size}")
    offset, rest = size.as_coeff_Add()
    return Var(f"${rest.name!r}", 1) if rest != 0 else CONSTANT, int(offset)


def widths(statements: Iterable[Term]) -> dict[Var, int]:
    found: dict[Var, int] = {}
    shapes = {part.shape for statement in statements for part in statement.walk() if not part.is_statement}
    for side in {side for shape in shapes for side in (shape.rows, shape.cols)}:
        if side.as_coeff_Add()[1].is_Symbol:
            size, offset = extent(side)
            found[size] = max(offset, found.get(size, 0))
    return found


def layouts(statements: Iterable[Term]) -> dict[t.Size, Layout]:
    """How the terms divide their axes. Any layout reaches each position once, so a poor one only loses proofs."""
    found: dict[t.Size, Layout] = {}
    for part in (part for whole in statements for part in whole.walk() if part.op in _LAID_OUT):
        shapes = [arg.shape for arg in part.args]
        rows, cols = tuple(shape.rows for shape in shapes), tuple(shape.cols for shape in shapes)
        axes = {"vstack": (rows, ()), "hstack": ((), cols), "kron": (rows, cols), "vec": (cols + rows, ())}[part.op]
        for side, sizes in zip((part.shape.rows, part.shape.cols), axes, strict=True):
            if sizes and side not in sizes and not is_plain(side):
                found.setdefault(side, Layout(_LAID_OUT[part.op], sizes))
    return found


_LAID_OUT = {"vstack": False, "hstack": False, "kron": True, "vec": True}


class Placed(Functions, ABC):
    def __init__(self, widths: Mapping[Var, int], layouts: Mapping[t.Size, Layout]) -> None:
        super().__init__(widths)
        self.layouts = layouts

    @abstractmethod
    def lower(self, term: Term, place: Place) -> Poly: ...

    def position(self, term: Term, place: Place, origin: int = 0) -> Index:
        poly = self.lower(term, place)
        offset = poly.get((), Fraction(0))
        index = (
            atoms(poly)[0].indices[0][0] if atoms(poly) and atoms(poly)[0].kind == "value" else CONSTANT,
            int(offset),
        )
        if poly != value(index):
            raise Unsupported(f"the index {term}")
        return index[0], index[1] - origin

    def span(self, symbol: Term, place: Place) -> tuple[int, Index]:
        """The first value of an index symbol, and how many values it has."""
        (base, low), (size, high) = (self.position(limit, place) for limit in symbol.args)
        if base != CONSTANT or size.varies:
            raise Unsupported("a range that starts at a symbol or ends at an index")
        return low, (size, high - low + 1)

    def values(self, symbol: Term, place: Place, taken: list[Var], prefix: str = "t") -> Positions:
        """Every value of an index symbol."""
        low, high = map(t.as_size, symbol.args)
        if not is_plain(count := (high - low + 1).expand()) and all(var.op == "size" for var in symbol.free - {symbol}):
            return self.positions(count, taken, prefix)
        start, length = self.span(symbol, place)
        return self.run(start, length, taken, prefix)

    @staticmethod
    def run(start: int, length: Index, taken: list[Var], prefix: str = "t") -> Positions:
        """Each number, where the length is a constant; else a variable that is not taken."""
        if length[0] == CONSTANT:
            return (([], (CONSTANT, start + k)) for k in steps(0, length[1]))
        if length[0].low + length[1] < 0:
            raise Unsupported("a range that may end before it starts")
        var = unused(Var("", 0, length[0], length[1] - 1), taken, prefix)
        return iter([([var], (var, start))])

    def positions(self, size: t.Size, taken: list[Var], prefix: str = "t") -> Positions:
        """Every position along an axis, with the variables that it runs over."""
        if is_plain(size):
            yield from self.run(0, extent(size), taken, prefix)
            return
        layout = self.layouts.get(size) or Layout(not size.is_Add, tuple(map(t.as_size, t.from_size(size).args)))
        if len(layout.sizes) < 2 or any(part.is_negative for part in layout.sizes):
            raise Unsupported(f"the size {size}")
        for block, part in enumerate(layout.sizes[:1] if layout.pairs else layout.sizes):
            for over, first in self.positions(part, taken, prefix):
                if not layout.pairs:
                    yield over, Part(layout, block, (first,))
                    continue
                for more, second in self.positions(layout.sizes[1], taken + over, prefix):
                    yield over + more, Part(layout, 0, (first, second))

    def entries(
        self, shape: t.Shape, place: Place, taken: list[Var], prefix: str = "t"
    ) -> Iterator[tuple[list[Var], Place]]:
        for over, row in self.positions(shape.rows, taken, prefix):
            for more, col in self.positions(shape.cols, taken + over, prefix):
                yield over + more, place.at(row, col)

    def coincide(self, left: Position, right: Position) -> Poly:
        """1 where two positions are the same, else 0."""
        if not (isinstance(left, Part) and isinstance(right, Part) and left.layout == right.layout):
            return self.delta(plain(left), plain(right))
        return self.product([*map(self.coincide, left.inner, right.inner)]) if left.block == right.block else {}


def paired(position: Position, outer: t.Size, inner: t.Size) -> tuple[Position, ...]:
    """The quotient and the remainder of a position along an axis of length outer × inner."""
    if outer == 1 or inner == 1:
        return (FIRST, position) if outer == 1 else (position, FIRST)
    if isinstance(position, Part) and position.layout == Layout(True, (outer, inner)):
        return position.inner
    var, offset = plain(position)
    if var != CONSTANT or not inner.is_Integer:
        raise Unsupported("pairs that are laid out in two ways")
    return tuple((CONSTANT, k) for k in divmod(offset, int(inner)))
