"""Formulas that act entry by entry: sums over samples in matrix notation, and SymPy's algebra on the entries."""

from collections.abc import Iterable
from functools import reduce
from operator import add, mul

import sympy

from derivations.search.facts import under
from derivations.search.monomials import Monomial, written
from derivations.search.tidy import Algebra, tidy
from derivations.terms import (
    ELEMENTWISE,
    SCALAR,
    Shape,
    Term,
    as_size,
    filled,
    hadamard,
    inner,
    norm,
    scalar,
    unnamed,
)
from derivations.terms.bridge import broadcast, from_sympy
from derivations.terms.exporting import FUNCTIONS

_ARITHMETIC = ("add", "neg", "div", "pow", "hadamard")


def _acts_on_entries(term: Term) -> bool:
    return term.op in (*_ARITHMETIC, *ELEMENTWISE) or (term.op == "mul" and any(arg.is_scalar for arg in term.args))


class _Stuck(Exception):
    """An index is used in a way that matrix notation cannot express."""


def without_indices(term: Term) -> Term:
    """With each sum over whole rows or columns in matrix notation, where there is one: Σ aᵢbᵢ as aᵀb."""
    if term.op == "sum" and term.is_scalar:
        try:
            return _summed(unnamed(term) if term.args[0] in _named_free(term) else term, None)
        except _Stuck:
            return term
    if term.op == "named":
        inside = without_indices(term.args[0])
        return term if inside == term.args[0] else inside
    return term if term.bound else term.with_args(*map(without_indices, term.args))


def _named_free(term: Term) -> set[Term]:
    return {symbol for part in term.walk() if part.op == "named" for symbol in part.free}


def _length(index: Term | None) -> sympy.Expr:
    return (as_size(index.args[1]) - as_size(index.args[0]) + 1).expand() if index else SCALAR.rows


def _covers(index: Term | None, position: Term, side: sympy.Expr, origin: int) -> bool:
    return index is not None and position == index and _length(index) == side and as_size(index.args[0]) == origin


def _summed(total: Term, row: Term | None) -> Term:
    """The column, over `row`, of a scalar sum; the sum itself if `row` is None."""
    index = total.args[0]
    if any(var.op == "index" for limit in index.args for var in limit.free):
        raise _Stuck
    parts = []
    for monomial in Algebra().read(total.body):
        powers = [base if power == 1 else base**power for base, power in monomial.scalars]
        outside = [factor for factor in powers if index not in factor.free]
        inside = [factor for factor in powers if index in factor.free]
        number = written((Monomial(monomial.number),), SCALAR)
        front = _array(reduce(mul, outside, number), row, None, full=False)
        rest = _contracted(inside, row, index)
        parts.append(front * rest if front.is_scalar else hadamard(front, rest))
    return reduce(add, parts) if parts else filled("zeros", Shape(_length(row)))


def _contracted(factors: list[Term], row: Term | None, index: Term) -> Term:
    ones = filled("ones", Shape(_length(index)))
    if row is None:
        if len(factors) == 1 and factors[0].op == "pow" and factors[0].args[1].data == 2:
            return norm(_array(factors[0].args[0], index, None)) ** 2
        if len(factors) == 1 and factors[0].op == "sum":
            return inner(ones, _summed(factors[0], index))
        *others, last = [_array(factor, index, None) for factor in factors] or [ones]
        return inner(reduce(hadamard, others) if others else ones, last)
    both = [_array(factor, row, index) for factor in factors if row in factor.free]
    single = [_array(factor, index, None) for factor in factors if row not in factor.free]
    left = reduce(hadamard, both) if both else filled("ones", Shape(_length(row), _length(index)))
    return left * (reduce(hadamard, single) if single else ones)


def _array(entry: Term, row: Term | None, col: Term | None, *, full: bool = True) -> Term:
    """The matrix whose entry at (row, col) is the given scalar."""
    shape = Shape(_length(row), _length(col))
    arrays: dict[Term, Term] = {}

    def formula(part: Term) -> Term:
        if row not in part.free and col not in part.free:
            return without_indices(part)
        if part.op in ("max", "min") or (_acts_on_entries(part) and all(arg.is_scalar for arg in part.args)):
            return part.with_args(*map(formula, part.args))
        stand_in = scalar(f"\0{len(arrays)}")
        arrays[stand_in] = _leaf(part, row, col)
        return stand_in

    result = broadcast(formula(entry), arrays)
    return result * filled("ones", shape) if full and result.shape != shape else result


def _leaf(entry: Term, row: Term | None, col: Term | None) -> Term:
    if col is not None and col not in entry.free:
        return _leaf(entry, row, None) * filled("ones", Shape(_length(col))).T
    if row not in entry.free:
        return filled("ones", Shape(_length(row))) * _leaf(entry, col, None).T
    if entry.op == "sum" and col is None:
        return _summed(entry, row)
    if entry.op == "entry" and row not in entry.args[0].free and col not in entry.args[0].free:
        for whole, at, origin in (
            (entry.args[0], entry.args[1:], entry.data),
            (entry.args[0].T, entry.args[:0:-1], entry.data[::-1]),
        ):
            if _covers(row, at[0], whole.shape.rows, origin[0]):
                if _covers(col, at[1], whole.shape.cols, origin[1]):
                    return whole
                if col is None and row not in at[1].free:
                    return whole if whole.shape.is_column else Term("column", (whole, at[1]), origin[1])
    if entry.op == "mul" and col is None:
        for spelling in (entry, entry.T):
            first, *rest = _chain(spelling)
            if all(row not in factor.free for factor in rest):
                return reduce(mul, rest, _rows(first, row))
    raise _Stuck


def _chain(term: Term) -> list[Term]:
    """The factors of a row times a column, or of its transpose."""
    if term.op == "transpose":
        return [part.args[0] if part.op == "transpose" else part.T for part in reversed(_chain(term.args[0]))]
    splits = term.op == "mul" and not any(arg.is_scalar for arg in term.args)
    return [factor for arg in term.args for factor in _chain(arg)] if splits else [term]


def _rows(term: Term, row: Term | None) -> Term:
    """The matrix that has the given row at `row`."""
    if term.op == "transpose" and term.args[0].op == "column":
        term = Term("row", (term.args[0].args[0].T, term.args[0].args[1]), term.args[0].data)
    if term.op != "row" or row in term.args[0].free:
        raise _Stuck
    if not _covers(row, term.args[1], term.args[0].shape.rows, term.data):
        raise _Stuck
    return term.args[0]


def _length_in_print(term: Term) -> int:
    return 1 if term.op in ("named", "index") else 1 + sum(map(_length_in_print, term.args))


def shortened(term: Term, given: Iterable[Term] = ()) -> Term:
    """Tidied, with fractions and products of entries cancelled and factored wherever that is shorter."""
    given = tuple(given)
    return tidy(_shortened(tidy(term, given), given), given)


def _shortened(term: Term, given: tuple[Term, ...]) -> Term:
    if term.op in ("named", "index") or not term.args:
        return term
    given = under(term, given)
    if term.is_statement or not _acts_on_entries(term):
        return term.with_args(*(_shortened(arg, given) for arg in term.args))
    arrays: dict[Term, sympy.Symbol] = {}
    formula = _formula(term, arrays)
    stand_ins = {scalar(symbol.name): _shortened_leaf(array, given) for array, symbol in arrays.items()}
    options = [_with_leaves(term, dict(zip(arrays, stand_ins.values(), strict=True)))]
    curved = any(part.op in ("hadamard", *ELEMENTWISE) or _divides(part) for part in _formula_parts(term, arrays))
    if curved and sympy.count_ops(formula) <= 60 and not formula.has(sympy.nan, sympy.zoo):
        for spelling in {formula: None, _with_sigmoids(formula): None}:
            for simpler in (sympy.factor(spelling), sympy.expand(sympy.cancel(spelling), power_exp=False)):
                result = broadcast(from_sympy(simpler), stand_ins)
                options.append(tidy(result if result.shape == term.shape else result * filled("ones", term.shape)))
    return min(options, key=_length_in_print)


def _divides(part: Term) -> bool:
    return part.op == "div" and any(symbol.op != "size" for symbol in part.args[1].free)


def _formula_parts(term: Term, leaves: dict[Term, sympy.Symbol]) -> list[Term]:
    return [] if term in leaves else [term, *(part for arg in term.args for part in _formula_parts(arg, leaves))]


def _with_leaves(term: Term, leaves: dict[Term, Term]) -> Term:
    return leaves[term] if term in leaves else term.with_args(*(_with_leaves(arg, leaves) for arg in term.args))


def _shortened_leaf(leaf: Term, given: tuple[Term, ...]) -> Term:
    if _acts_on_entries(leaf):
        return leaf.with_args(*(_shortened(arg, given) for arg in leaf.args))
    return _shortened(leaf, given)


_FIELD = {
    "add": sympy.Add,
    "neg": lambda value: -value,
    "mul": sympy.Mul,
    "hadamard": sympy.Mul,
    "div": lambda top, bottom: top / bottom,
}


def _formula(term: Term, leaves: dict[Term, sympy.Symbol]) -> sympy.Expr:
    """One entry as a rational function of leaves, and of exponentials and sigmoids of leaves."""
    if term.op in ("number", "ones"):
        return sympy.Rational(term.data) if term.op == "number" else sympy.S.One
    if term.op in _FIELD and _acts_on_entries(term):
        return _FIELD[term.op](*(_formula(arg, leaves) for arg in term.args))
    if term.op == "pow" and term.args[1].op == "number" and term.args[1].data in range(5):
        return _formula(term.args[0], leaves) ** int(term.args[1].data)
    if term.op in ("exp", "sigmoid"):
        negated = term.args[0].op == "neg"
        inside = _stand_in(term.args[0].args[0] if negated else term.args[0], leaves)
        return FUNCTIONS[term.op](-inside if negated else inside)
    return _stand_in(term, leaves)


def _stand_in(term: Term, leaves: dict[Term, sympy.Symbol]) -> sympy.Symbol:
    return leaves.setdefault(term, sympy.Symbol(f"\\leaf{{{len(leaves):03}}}", real=True))


def _with_sigmoids(formula: sympy.Expr) -> sympy.Expr:
    """exp(u) = s/(1 − s), with s the sigmoid of u."""
    sigmoid = FUNCTIONS["sigmoid"]
    powers = {power: power.args[0].as_coeff_Mul() for power in formula.atoms(sympy.exp)}
    odds = {}
    for power, (count, inside) in powers.items():
        if count.is_Integer and inside.is_Symbol:
            share = sigmoid(inside * sympy.sign(count))
            odds[power] = (share / (1 - share)) ** abs(count)
    return formula.xreplace(odds)
