"""Where in a term the lowering stands, and the ranges of axes and indices."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from derivations import terms as t
from derivations.kernel.functions import Functions
from derivations.kernel.polynomials import (
    CONSTANT,
    Index,
    Poly,
    Unsupported,
    Var,
    atoms,
    unused,
    value,
)
from derivations.kernel.sums import steps
from derivations.terms import Term

FIRST: Index = (CONSTANT, 0)


class Place(NamedTuple):
    """An entry, and the values of the index symbols that are bound around the term."""

    row: Index = FIRST
    col: Index = FIRST
    indices: tuple[tuple[Term, Index], ...] = ()

    def at(self, row: Index, col: Index) -> "Place":
        return Place(row, col, self.indices)

    def binding(self, symbol: Term, index: Index) -> "Place":
        return Place(self.row, self.col, (*(pair for pair in self.indices if pair[0] != symbol), (symbol, index)))

    def new(self, length: Index) -> Var:
        """A variable, free nowhere here, for the positions along an axis."""
        if length[0].varies or length[0].low + length[1] < 0:
            raise Unsupported("a range that depends on an index, or that may end before it starts")
        taken = [self.row[0], self.col[0], *(var for _, (var, _) in self.indices)]
        return unused(Var("", 0, length[0], length[1] - 1), taken)


def extent(size: t.Size) -> Index:
    """A side of a shape as a size plus a number."""
    offset, rest = size.as_coeff_Add()
    if rest != 0 and not (rest.is_Symbol and rest.is_positive):
        raise Unsupported(f"the size {size}")
    return Var(f"${rest.name!r}", 1) if rest != 0 else CONSTANT, int(offset)


def widths(statements: Iterable[Term]) -> dict[Var, int]:
    found: dict[Var, int] = {}
    shapes = {part.shape for statement in statements for part in statement.walk() if not part.is_statement}
    for side in {side for shape in shapes for side in (shape.rows, shape.cols)}:
        if side.as_coeff_Add()[1].is_Symbol:
            size, offset = extent(side)
            found[size] = max(offset, found.get(size, 0))
    return found


class Placed(Functions, ABC):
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

    def positions(self, length: Index, place: Place, start: int = 0) -> Iterator[tuple[list[Var], Index]]:
        """Every position along an axis: each number where its length is one, else a variable."""
        if length[0] == CONSTANT:
            return (([], (CONSTANT, start + k)) for k in steps(0, length[1]))
        var = place.new(length)
        return iter([([var], (var, start))])

    def entries(self, shape: t.Shape, place: Place) -> Iterator[tuple[list[Var], Place]]:
        for over, row in self.positions(extent(shape.rows), place):
            for more, col in self.positions(extent(shape.cols), place.at(row, FIRST)):
                yield over + more, place.at(row, col)
