"""Functions of a whole matrix: inverses, determinants, and those that the normal form leaves closed."""

from abc import ABC
from fractions import Fraction
from itertools import permutations
from itertools import product as combinations

from derivations import terms as t
from derivations.kernel.differentials import slot
from derivations.kernel.places import FIRST, Place, Placed
from derivations.kernel.polynomials import (
    CONSTANT,
    ONE,
    Atom,
    Poly,
    Unsupported,
    atoms,
    scale,
    single,
    total,
)
from derivations.terms import Term

_PLAIN = ("symbol", "value", "pi", "exp", "sum")  # the scalars that are taken out of an inverse or a determinant


def structure(term: Term) -> str:
    return f"{term.op}{term.data}({','.join(map(structure, term.args))})"


class Tables(Placed, ABC):
    def _table(self, matrix: Term, place: Place) -> Poly:
        """A whole matrix as one polynomial: the sum of its entries, each times a marker of its position."""
        if matrix.is_scalar:
            return self.lower(matrix, place)
        return total(
            self.summation(over, self.multiply(at.entry("slot"), self.lower(matrix, at)))
            for over, at in self.entries(matrix.shape, place, place.at(FIRST, FIRST).taken)
        )

    def _opaque(self, term: Term, place: Place, label: str = "", args: tuple[Term, ...] | None = None) -> Poly:
        """A function that we know nothing of but that equal arguments give equal values."""
        if term.bound and args is None:
            raise Unsupported(term.op)
        args = term.args if args is None else args
        label = f"{label or term.op}{term.data}{term.shape}{[str(arg.shape) for arg in args]}"
        tables = tuple(self._table(arg, place) for arg in args)
        return single(Atom("opaque", label, args=tables)) if term.is_scalar else place.entry("opaque", label, tables)

    def _partial(self, term: Term, place: Place) -> Poly:
        call = t.instance(term.with_args(term.args[0], t.unnamed(term.body), term.args[2]), term.args[2])
        return self._opaque(term, place, f"{slot(term)}{call.data}", call.args)

    def _directional(self, term: Term, place: Place) -> Poly:
        if any(var.op in ("index", "random") for var in term.body.free):
            raise Unsupported("a one-sided derivative of a function that has an index")
        return self._opaque(term, place, structure(t.canonical(t.convex(term.body, term.args[0]))), term.args[2:])

    def _square(self, matrix: Term, place: Place) -> tuple[Poly, Poly, bool, bool]:
        """A matrix as a scalar times a table; whether the table is of its transpose; whether it is symmetric."""
        options = []
        for table in (self._table(matrix, place), self._table(matrix.T, place)):
            number, common, _ = self.factored(table) if table else (Fraction(0), {}, ONE)
            if not number:
                raise Unsupported("a zero matrix where it must be invertible")
            scalars = {atom: e for atom, e in common.items() if e > 0 and not _marks(atom) and atom.kind in _PLAIN}
            scalars |= {atom: e for atom, e in common.items() if e < 0 and atom.kind in _PLAIN}
            factor = scale(self.monomial(scalars), abs(number))
            options.append((factor, self.multiply(table, self.power(factor, -1))))
        flipped = sorted(options[1][1].items()) < sorted(options[0][1].items())
        return *options[flipped], flipped, options[0] == options[1]

    def _is_identity(self, table: Poly, matrix: Term, place: Place) -> bool:
        return table == self._table(t.filled("identity", matrix.shape), place)

    def _inverse(self, term: Term, place: Place) -> Poly:
        matrix = term.args[0]
        if matrix.is_scalar:
            return self.power(self.lower(matrix, place), -1)
        factor, table, flipped, symmetric = self._square(matrix, place)
        place = place.at(place.col, place.row) if flipped else place
        entry = place.entry("inverse", str(matrix.shape), (table,), symmetric=symmetric)
        is_unit = self._is_identity(table, matrix, place)
        return self.multiply(self.power(factor, -1), self.coincide(place.row, place.col) if is_unit else entry)

    def _det(self, term: Term, place: Place) -> Poly:
        matrix = t.unnamed(term.args[0])
        side = matrix.shape.rows
        if side.is_Integer and (count := int(side)) <= 4:
            return total(
                scale(
                    self.product(
                        [self.lower(matrix, place.at((CONSTANT, r), (CONSTANT, c))) for r, c in enumerate(order)]
                    ),
                    (-1) ** sum(order[a] > order[b] for a, b in combinations(range(count), repeat=2) if a < b),
                )
                for order in permutations(range(count))
            )
        if (rewritten := _det_rule(matrix)) is not None:
            return self.lower(rewritten, place)
        factor, table, *_ = self._square(matrix, place)
        scaling = self.raised(factor, self.lower(t.from_size(side), place))
        rest = ONE if self._is_identity(table, matrix, place) else single(Atom("det", str(matrix.shape), args=(table,)))
        return self.multiply(scaling, rest)

    def _extremum(self, term: Term, place: Place) -> Poly:
        return self._opaque(term, place, args=(t.build(term.args[0], None, term.body),))


def _det_rule(matrix: Term) -> Term | None:
    """The determinant of a power, a product, an inverse, a negative or a transpose, from those of its parts."""
    side = t.from_size(matrix.shape.rows)
    if matrix.op == "matrix_power":
        return t.det(matrix.args[0]) ** matrix.args[1]
    if matrix.op in ("mul", "inverse", "neg", "transpose") and all(arg.shape.is_square for arg in matrix.args):
        parts = [arg**side if arg.is_scalar else t.det(arg) for arg in matrix.args]
        factor = {"inverse": parts[0] ** -2, "neg": t.as_term(-1) ** side, "mul": parts[-1]}.get(matrix.op, 1)
        return parts[0] * factor
    return None


def _marks(atom: Atom) -> bool:
    return atom.kind == "slot" or (atom.kind == "sum" and any(inner.kind == "slot" for inner in atoms(atom.args[0])))
