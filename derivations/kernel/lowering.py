"""Terms to normal forms, entry by entry."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import permutations
from itertools import product as combinations
from typing import NamedTuple

from derivations import terms as t
from derivations.kernel.differentials import expanded, slot
from derivations.kernel.functions import Functions
from derivations.kernel.polynomials import (
    CONSTANT,
    ONE,
    ZERO,
    Atom,
    Index,
    Poly,
    Unsupported,
    Var,
    atoms,
    constant,
    minus,
    scale,
    single,
    total,
    unused,
    value,
)
from derivations.kernel.sums import remembered, steps
from derivations.terms import Term

FIRST: Index = (CONSTANT, 0)

# A proof lowers the same terms under the same facts many times over.
_LOWERED: dict[Hashable, Poly] = {}
_KEPT = 20_000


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


def _spelling(term: Term) -> str:
    return f"{term.op}{term.data}({','.join(map(_spelling, term.args))})"


class Lowering(Functions):
    symmetric: frozenset[Term] = frozenset()  # the symbols that the facts call symmetric

    def lower(self, term: Term, place: Place) -> Poly:
        """One entry of the term. A scalar is the same at every entry."""
        row, col = (FIRST, FIRST) if term.is_scalar else place[:2]
        place = Place(row, col, tuple(pair for pair in place.indices if pair[0] in term.free))
        key = (self._setting(), term, place)
        if (poly := _LOWERED.get(key)) is None:
            if len(_LOWERED) > _KEPT:
                _LOWERED.clear()
            poly = _LOWERED[key] = self._lowered(term, place)
        return poly

    @remembered
    def _setting(self) -> Hashable:
        """All that a normal form depends on besides its term and its place."""
        facts = frozenset((key, *fact) for key, known in self.facts.items() for fact in known)
        return frozenset(self.widths.items()), self.symmetric, facts

    def _lowered(self, term: Term, place: Place) -> Poly:
        self.spend(1)
        if (plainer := expanded(term)) is not None:
            return self.lower(plainer, place)
        return LOWERING.get(term.op, Lowering._opaque)(self, term, place)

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

    def _index(self, term: Term, place: Place) -> Poly:
        if term in (bound := dict(place.indices)):
            return value(bound[term])
        low, (size, count) = self.span(term, place)
        return value((Var(f"f{_spelling(term)}", low, size, low + count - 1), 0))

    def _symbol(self, term: Term, place: Place) -> Poly:
        indices = () if term.is_scalar else place[:2]
        return single(Atom(term.op, repr(term.data), indices, symmetric=term in self.symmetric))

    def _mul(self, term: Term, place: Place) -> Poly:
        left, right = term.args
        if left.is_scalar or right.is_scalar:
            return self._hadamard(term, place)
        return total(
            self.summation(over, self._pair(left, place.at(place.row, k), right, place.at(k, place.col)))
            for over, k in self.positions(extent(left.shape.cols), place)
        )

    def _pair(self, left: Term, here: Place, right: Term, there: Place) -> Poly:
        return self.multiply(self.lower(left, here), self.lower(right, there))

    def _hadamard(self, term: Term, place: Place) -> Poly:
        return self.product([self.lower(arg, place) for arg in term.args])

    def _pow(self, term: Term, place: Place) -> Poly:
        base, exponent = (self.lower(arg, place) for arg in term.args)
        return self.raised(base, exponent)

    def _over(self, term: Term, place: Place) -> Poly:
        low, length = self.span(term.args[0], place)
        parts = [
            (over, self.lower(term.body, place.binding(term.args[0], index)))
            for over, index in self.positions(length, place, low)
        ]
        if term.op == "sum":
            return total(self.summation(over, body) for over, body in parts)
        return self.product([self.product_over(over[0], body) if over else body for over, body in parts])

    def _entry(self, term: Term, place: Place) -> Poly:
        row, col = (self.position(arg, place, origin) for arg, origin in zip(term.args[1:], term.data, strict=True))
        return self.lower(term.args[0], place.at(row, col))

    def _build(self, term: Term, place: Place) -> Poly:
        inside = place
        for symbol, (var, offset) in zip(term.bound, place[:2], strict=True):
            inside = inside.binding(symbol, (var, offset + self.span(symbol, place)[0]))
        return self.lower(term.body, inside)

    def _vstack(self, term: Term, place: Place) -> Poly:
        parts, start, (var, offset) = [], t.as_size(0), place.row
        for block in term.args:
            (base, first), (size, count) = extent(start), extent(block.shape.rows)
            if size == CONSTANT:
                rows = [(self.delta(place.row, (base, first + k)), (CONSTANT, k)) for k in steps(0, count)]
            elif base == CONSTANT:
                rows = [(self.within(place.row, first, (size, first + count - 1)), (var, offset - first))]
            else:
                raise Unsupported("two blocks of symbolic size in a row")
            parts += [self.multiply(chosen, self.lower(block, place.at(k, place.col))) for chosen, k in rows if chosen]
            start += block.shape.rows
        return total(parts)

    def truth(self, statement: Term, place: Place) -> Poly:
        """1 where a statement about scalars holds, else 0."""
        if statement.op in ("and", "or", "not"):
            parts = [self.truth(arg, place) for arg in statement.args]
            if statement.op == "and":
                return self.product(parts)
            none = self.product([minus(ONE, part) for part in parts])
            return none if statement.op == "not" else minus(ONE, none)
        if statement.op not in ("eq", "ne", *t.ORDERS) or not all(arg.is_scalar for arg in statement.args):
            raise Unsupported(f"the indicator of {statement}")
        if statement.op in ("eq", "ne") and all(
            part.op in _INTEGER for part in statement.walk() if part.op != statement.op
        ):
            equal = self.delta(*(self.position(arg, place) for arg in statement.args))
            return equal if statement.op == "eq" else minus(ONE, equal)
        gap = minus(*(self.lower(arg, place) for arg in statement.args))
        holds = _HOLDS[statement.op]
        if len(outcomes := {holds[sign + 1] for sign in self.signs(gap)}) == 1:
            return constant(*outcomes)
        sign, (below, level, above) = self.sign(gap), holds
        even = scale(self.multiply(sign, sign), Fraction(above + below, 2) - level)
        return total([constant(level), scale(sign, Fraction(above - below, 2)), even])

    def _table(self, matrix: Term, place: Place) -> Poly:
        """A whole matrix as one polynomial: the sum of its entries, each times a marker of its position."""
        if matrix.is_scalar:
            return self.lower(matrix, place)
        return total(
            self.summation(over, self.multiply(single(Atom("slot", indices=at[:2])), self.lower(matrix, at)))
            for over, at in self.entries(matrix.shape, place.at(FIRST, FIRST))
        )

    def _opaque(self, term: Term, place: Place, label: str = "", args: tuple[Term, ...] | None = None) -> Poly:
        """A function that we know nothing of but that equal arguments give equal values."""
        if term.bound and args is None:
            raise Unsupported(term.op)
        args = term.args if args is None else args
        label = f"{label or term.op}{term.data}{term.shape}{[str(arg.shape) for arg in args]}"
        tables = tuple(self._table(arg, place) for arg in args)
        return single(Atom("opaque", label, () if term.is_scalar else place[:2], tables))

    def _partial(self, term: Term, place: Place) -> Poly:
        call = t.instance(term.with_args(term.args[0], t.unnamed(term.body), term.args[2]), term.args[2])
        return self._opaque(term, place, f"{slot(term)}{call.data}", call.args)

    def _directional(self, term: Term, place: Place) -> Poly:
        if any(var.op in ("index", "random") for var in term.body.free):
            raise Unsupported("a one-sided derivative of a function that has an index")
        return self._opaque(term, place, _spelling(t.canonical(t.convex(term.body, term.args[0]))), term.args[2:])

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
        indices = (place.col, place.row) if flipped else (place.row, place.col)
        entry = single(Atom("inverse", str(matrix.shape), indices, (table,), symmetric=symmetric))
        return self.multiply(
            self.power(factor, -1), self.delta(*indices) if self._is_identity(table, matrix, place) else entry
        )

    def _det(self, term: Term, place: Place) -> Poly:
        matrix = t.unnamed(term.args[0])
        size, count = extent(matrix.shape.rows)
        if size == CONSTANT and count <= 4:
            return total(
                scale(
                    self.product([self.lower(matrix, place.at((size, r), (size, c))) for r, c in enumerate(order)]),
                    (-1) ** sum(order[a] > order[b] for a, b in combinations(range(count), repeat=2) if a < b),
                )
                for order in permutations(range(count))
            )
        if (rewritten := _det_rule(matrix)) is not None:
            return self.lower(rewritten, place)
        factor, table, *_ = self._square(matrix, place)
        scaling = self.raised(factor, value((size, count)))
        rest = ONE if self._is_identity(table, matrix, place) else single(Atom("det", str(matrix.shape), args=(table,)))
        return self.multiply(scaling, rest)


def _det_rule(matrix: Term) -> Term | None:
    """The determinant of a product, an inverse, a negative or a transpose, from those of its parts."""
    side = t.from_size(matrix.shape.rows)
    if matrix.op in ("mul", "inverse", "neg", "transpose") and all(arg.shape.is_square for arg in matrix.args):
        parts = [arg**side if arg.is_scalar else t.det(arg) for arg in matrix.args]
        factor = {"inverse": parts[0] ** -2, "neg": t.as_term(-1) ** side, "mul": parts[-1]}.get(matrix.op, 1)
        return parts[0] * factor
    return None


def _marks(atom: Atom) -> bool:
    return atom.kind == "slot" or (atom.kind == "sum" and any(inner.kind == "slot" for inner in atoms(atom.args[0])))


def _unary(rule: Callable[[Lowering, Poly], Poly]) -> "Rule":
    return lambda algebra, term, place: rule(algebra, algebra.lower(term.args[0], place))


def _extremum(algebra: Lowering, term: Term, place: Place) -> Poly:
    return algebra._opaque(term, place, args=(t.build(term.args[0], None, term.body),))


_PLAIN = ("symbol", "value", "pi", "exp", "sum")  # the scalars that are taken out of an inverse or a determinant
_INTEGER = ("index", "size", "number", "add", "neg")
_HOLDS = {"lt": (1, 0, 0), "le": (1, 1, 0), "eq": (0, 1, 0), "ne": (1, 0, 1), "ge": (0, 1, 1), "gt": (0, 0, 1)}

Rule = Callable[[Lowering, Term, Place], Poly]
LOWERING: dict[str, Rule] = {
    "number": lambda algebra, term, place: constant(term.data),
    "pi": lambda algebra, term, place: single(Atom("pi")),
    "symbol": Lowering._symbol,
    "random": Lowering._symbol,
    "size": lambda algebra, term, place: value(extent(t.as_size(term))),
    "index": Lowering._index,
    "identity": lambda algebra, term, place: algebra.delta(place.row, place.col),
    "zeros": lambda algebra, term, place: ZERO,
    "ones": lambda algebra, term, place: ONE,
    "add": lambda algebra, term, place: total(algebra.lower(arg, place) for arg in term.args),
    "neg": _unary(lambda algebra, poly: scale(poly, -1)),
    "mul": Lowering._mul,
    "hadamard": Lowering._hadamard,
    "div": lambda algebra, term, place: algebra._pair(term.args[0], place, t.entrywise_power(term.args[1], -1), place),
    "pow": Lowering._pow,
    "exp": _unary(Lowering.exp),
    "log": _unary(Lowering.log),
    "sqrt": _unary(lambda algebra, poly: algebra.power(poly, Fraction(1, 2))),
    "abs": _unary(Lowering.absolute),
    "sign": _unary(Lowering.sign),
    "sin": _unary(lambda algebra, poly: single(Atom("sin", args=(poly,)))),
    "cos": _unary(lambda algebra, poly: single(Atom("cos", args=(poly,)))),
    "expect": _unary(Lowering.expect),
    "transpose": lambda algebra, term, place: algebra.lower(term.args[0], place.at(place.col, place.row)),
    "inverse": Lowering._inverse,
    "det": Lowering._det,
    "vstack": Lowering._vstack,
    "hstack": lambda algebra, term, place: algebra.lower(t.vstack(*(arg.T for arg in term.args)).T, place),
    "entry": Lowering._entry,
    "build": Lowering._build,
    "sum": Lowering._over,
    "product": Lowering._over,
    "largest": _extremum,
    "smallest": _extremum,
    "indicator": lambda algebra, term, place: algebra.truth(term.args[0], place),
    "derivative": Lowering._partial,
    "directional": Lowering._directional,
}
