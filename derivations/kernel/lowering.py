"""Terms to normal forms, entry by entry."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from derivations import terms as t
from derivations.kernel.differentials import expanded
from derivations.kernel.places import FIRST, Layout, Part, Place, Position, extent, paired, plain
from derivations.kernel.polynomials import (
    CONSTANT,
    ONE,
    ZERO,
    Atom,
    Index,
    Poly,
    Unsupported,
    Var,
    constant,
    minus,
    scale,
    single,
    total,
    value,
)
from derivations.kernel.sums import remembered, steps
from derivations.kernel.tables import Tables, structure
from derivations.terms import Term

# A proof lowers the same terms under the same facts many times over.
_LOWERED: dict[Hashable, Poly] = {}
_KEPT = 20_000


class Lowering(Tables):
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
        return frozenset(self.widths.items()), frozenset(self.layouts.items()), self.symmetric, facts

    def _lowered(self, term: Term, place: Place) -> Poly:
        self.spend(1)
        if term.op == "cases" and any(var.op == "index" for test in term.args[1::2] for var in test.free):
            for arg in term.args:
                self._guarded(arg, place)
        if (plainer := expanded(term)) is not None:
            return self.lower(plainer, place)
        return LOWERING.get(term.op, Lowering._opaque)(self, term, place)

    def _guarded(self, part: Term, place: Place) -> Poly:
        """A value or a condition that need not be defined at every value of the indices."""
        return self.switchable(self.truth(part, place) if part.is_statement else self.lower(part, place))

    def _index(self, term: Term, place: Place) -> Poly:
        if term in (bound := dict(place.indices)):
            return value(plain(bound[term]))
        low, (size, count) = self.span(term, place)
        return value((Var(f"f{structure(term)}", low, size, low + count - 1), 0))

    def _symbol(self, term: Term, place: Place) -> Poly:
        if term.is_scalar:
            return single(Atom(term.op, repr(term.data)))
        return place.entry(term.op, repr(term.data), symmetric=term in self.symmetric)

    def _mul(self, term: Term, place: Place) -> Poly:
        left, right = term.args
        if left.is_scalar or right.is_scalar:
            return self._hadamard(term, place)
        return total(
            self.summation(over, self._pair(left, place.at(place.row, k), right, place.at(k, place.col)))
            for over, k in self.positions(left.shape.cols, place.taken)
        )

    def _pair(self, left: Term, here: Place, right: Term, there: Place) -> Poly:
        return self.multiply(self.lower(left, here), self.lower(right, there))

    def _hadamard(self, term: Term, place: Place) -> Poly:
        return self.product([self.lower(arg, place) for arg in term.args])

    def _pow(self, term: Term, place: Place) -> Poly:
        base, exponent = (self.lower(arg, place) for arg in term.args)
        return self.raised(base, exponent)

    def _over(self, term: Term, place: Place) -> Poly:
        symbol = term.args[0]
        if term.op == "sum" and any(var.op == "index" for var in symbol.free - {symbol}):
            return self._sum_between(term, place)
        parts = [
            (over, self.lower(term.body, place.binding(symbol, index)))
            for over, index in self.values(symbol, place, place.taken)
        ]
        if term.op == "sum":
            return total(self.summation(over, body) for over, body in parts)
        return self.product(
            [reduce(lambda body, var: self.product_over(var, body), over, body) for over, body in parts]
        )

    def _sum_between(self, term: Term, place: Place) -> Poly:
        """A sum whose limits vary runs over all that they can reach, with the terms outside them switched off."""
        low, high = (self.position(limit, place) for limit in term.args[0].args)
        start, stop = low[0].low + low[1], high[0].high + high[1]
        parts = []
        for over, index in self.run(start, (high[0].size, stop - start + 1), place.taken):
            between = [self.holds("le", *pair) for pair in ((low, plain(index)), (plain(index), high))]
            body = self._guarded(term.body, place.binding(term.args[0], index))
            parts.append(self.summation(over, self.product([*between, body])))
        return total(parts)

    def _entry(self, term: Term, place: Place) -> Poly:
        def selected(arg: Term, origin: int) -> Position:
            if isinstance(part := dict(place.indices).get(arg), Part) and t.as_size(arg.args[0]) == origin:
                return part
            return self.position(arg, place, origin)

        return self.lower(term.args[0], place.at(*map(selected, term.args[1:], term.data)))

    def _build(self, term: Term, place: Place) -> Poly:
        inside = place
        for symbol, at in zip(term.bound, place[:2], strict=True):
            index = at if isinstance(at, Part) else (at[0], at[1] + self.span(symbol, place)[0])
            inside = inside.binding(symbol, index)
        return self.lower(term.body, inside)

    def _kron(self, term: Term, place: Place) -> Poly:
        left, right = term.args
        rows = paired(place.row, left.shape.rows, right.shape.rows)
        cols = paired(place.col, left.shape.cols, right.shape.cols)
        return self._pair(left, place.at(rows[0], cols[0]), right, place.at(rows[1], cols[1]))

    def _vec(self, term: Term, place: Place) -> Poly:
        col, row = paired(place.row, term.args[0].shape.cols, term.args[0].shape.rows)
        return self.lower(term.args[0], place.at(row, col))

    def _vstack(self, term: Term, place: Place) -> Poly:
        if len(term.args) == 1:
            return self.lower(term.args[0], place)
        if isinstance(part := place.row, Part) and part.layout == Layout(False, tuple(a.shape.rows for a in term.args)):
            return self.lower(term.args[part.block], place.at(part.inner[0], place.col))
        parts, start, (var, offset) = [], t.as_size(0), (row := plain(place.row))
        for block in term.args:
            (base, first), (size, count) = extent(start), extent(block.shape.rows)
            if size == CONSTANT:
                rows = [(self.delta(row, (base, first + k)), (CONSTANT, k)) for k in steps(0, count)]
            elif base == CONSTANT:
                rows = [(self.within(row, first, (size, first + count - 1)), (var, offset - first))]
            else:
                raise Unsupported("two blocks of symbolic size in a row")
            lower = self.lower if size == CONSTANT else self._guarded
            parts += [self.multiply(chosen, lower(block, place.at(k, place.col))) for chosen, k in rows if chosen]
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
        if all(part.op in _INTEGER for arg in statement.args for part in arg.walk()):
            with suppress(Unsupported):
                return self.holds(statement.op, *(self.position(arg, place) for arg in statement.args))
        gap = minus(*(self.lower(arg, place) for arg in statement.args))
        return self._by_sign(statement.op, gap, lambda: self.sign(gap))

    def holds(self, op: str, left: Index, right: Index) -> Poly:
        """1 where two whole numbers stand in this relation, else 0."""
        gap = minus(value(left), value(right))
        if op in ("eq", "ne") and not (self.facts and self.signs(gap) == {0}):
            return self.delta(left, right) if op == "eq" else minus(ONE, self.delta(left, right))
        return self._by_sign(op, gap, lambda: self.order(left, right))

    def _by_sign(self, op: str, gap: Poly, sign_of_gap: Callable[[], Poly]) -> Poly:
        if len(outcomes := {_HOLDS[op][sign + 1] for sign in self.signs(gap)}) == 1:
            return constant(*outcomes)
        sign, (below, level, above) = sign_of_gap(), _HOLDS[op]
        even = scale(self.multiply(sign, sign), Fraction(above + below, 2) - level)
        return total([constant(level), scale(sign, Fraction(above - below, 2)), even])


def _unary(rule: Callable[[Lowering, Poly], Poly]) -> "Rule":
    return lambda algebra, term, place: rule(algebra, algebra.lower(term.args[0], place))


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
    "identity": lambda algebra, term, place: algebra.coincide(place.row, place.col),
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
    "kron": Lowering._kron,
    "vec": Lowering._vec,
    "entry": Lowering._entry,
    "build": Lowering._build,
    "sum": Lowering._over,
    "product": Lowering._over,
    "largest": Lowering._extremum,
    "smallest": Lowering._extremum,
    "indicator": lambda algebra, term, place: algebra.truth(term.args[0], place),
    "derivative": Lowering._partial,
    "directional": Lowering._directional,
}
