"""SymPy expressions as terms. Only their structure is read: shapes are checked afresh, and nothing is asked of SymPy.

Matrices count from 0, as SymPy's do. A symbol is a size if a shape or the limit of a sum mentions it, or if it is a
positive integer; an index if a sum binds it or it picks an entry; and otherwise a real number.
"""

import numbers
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

import sympy
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.terms import statements, values
from derivations.terms.assumptions import GUESSED, SIGNS, UNASSUMING, marked
from derivations.terms.binding import fresh, substitute
from derivations.terms.exporting import CONNECTIVES, FUNCTIONS, RELATIONALS, Foreign, to_sympy
from derivations.terms.ranges import never_negative
from derivations.terms.shapes import SCALAR, Shape, ShapeError
from derivations.terms.term import OPERATORS, Term, as_term, from_size
from derivations.terms.values import apply

__all__ = ["from_sympy", "to_sympy"]

_FROM_ZERO = (0, 0)


def from_sympy(value: object) -> Term:
    """The term for a SymPy expression, matrix or statement, or for a NumPy number."""
    if isinstance(value, sympy.MatrixBase):
        value = sympy.ImmutableMatrix(value)
    if isinstance(value, sympy.Basic):
        return _scope_of(value)(value)
    if isinstance(value, numbers.Real):  # str() keeps a float32's 0.1 one tenth
        return as_term(Fraction(str(value)))
    raise TypeError(f"cannot use a value of type {type(value).__name__} as mathematics")


def _name(symbol: Any) -> str:
    name = str(symbol.name)
    return name if "\\" in name or "{" in name else str(sympy.latex(sympy.Symbol(name)))


def _mark(symbol: Any, default: str) -> str:
    return next((sign for sign in SIGNS if getattr(symbol, f"is_{sign}")), default)


@dataclass(frozen=True)
class _Scope:
    """What each symbol and each IndexedBase stands for. Calling it converts an expression."""

    meanings: Mapping[Any, Term]

    def __call__(self, expr: Any) -> Term:
        if expr in self.meanings:
            return self.meanings[expr]
        rule = next((_RULES[kind] for kind in type(expr).__mro__ if kind in _RULES), None)
        if rule is None:
            raise TypeError(f"SymPy's {type(expr).__name__} has no counterpart here: {expr}")
        return rule(self, expr)

    def shape(self, sides: Any) -> Shape:
        rows, cols = (*map(self, sides), 1)[:2]
        return values.shape_of(rows, cols, _FROM_ZERO)

    def binding(self, variable: Any, low: Any, high: Any) -> tuple[Term, "_Scope"]:
        others = [term for symbol, term in self.meanings.items() if symbol != variable]
        index = fresh(values.index(_name(variable), self(low), self(high)), others)
        return index, replace(self, meanings={**self.meanings, variable: index})


def _selections(expr: Any, limits: tuple[Any, ...] = ()) -> Iterator[tuple[Any, tuple[Any, ...], tuple[Any, ...]]]:
    """Each (array, positions), with the limits of the sums around it, innermost first."""
    if isinstance(expr, sympy.Sum | sympy.Product):
        limits = (*expr.limits, *limits)
    if isinstance(expr, sympy.Indexed | MatrixElement):
        yield expr.args[0], expr.args[1:], limits
    elif isinstance(expr, sympy.MatrixSlice):
        yield expr.parent, (expr.rowslice[0], expr.colslice[0]), limits
    for arg in expr.args:
        yield from _selections(arg, limits)


def _scope_of(expr: Any) -> _Scope:
    shaped = [part for part in expr.atoms(sympy.MatrixExpr, sympy.IndexedBase) if part.shape]
    sides = sympy.Tuple(*(side for part in shaped for side in part.shape))
    # SymPy does not count the j of a derivative by w[j] as free.
    by = sympy.Tuple(*(variable for part in expr.atoms(sympy.Derivative) for variable, _ in part.variable_count))
    free = {symbol for symbol in expr.free_symbols | by.free_symbols if isinstance(symbol, sympy.Symbol)}
    ends = sympy.Tuple(*(end for over in expr.atoms(sympy.Sum, sympy.Product) for l in over.limits for end in l[1:]))
    selections = [*_selections(expr)]
    picks = free & {position for _, positions, _ in selections for position in positions}
    sizes = sides.free_symbols | (ends.free_symbols & free) - picks
    # A symbol that ends a sum and also picks an entry, as n does in Σ up to n − 1 plus the term at n, is a size.
    sizes |= {symbol for symbol in ends.free_symbols & picks if not _picks_from_shaped(symbol, selections)}
    names = [*map(_name, free | sizes)]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise TypeError(f"two different SymPy symbols are called {twice[0]}")
    meanings = {symbol: values.size(_name(symbol)) for symbol in sizes}
    scope = _Scope(meanings)
    for base in expr.atoms(sympy.IndexedBase):
        meanings[base] = _array(scope, base, [use[1:] for use in selections if use[0] == base])
    for array, positions, _ in selections:
        for side, position in enumerate(positions):
            offset, symbol = position.as_coeff_Add()
            if symbol in free and symbol not in meanings and not (offset and symbol.is_positive):
                shape = meanings[array].shape if array in meanings else scope.shape(array.shape)
                length, first = (shape.rows, shape.cols)[side], shape.origin[side] - int(offset)
                meanings[symbol] = values.axis(_name(symbol), length, first)
    return scope


def _picks_from_shaped(symbol: Any, selections: list[Any]) -> bool:
    return any(array.shape and symbol in positions for array, positions, _ in selections)


def _array(scope: _Scope, base: Any, uses: list[Any]) -> Term:
    """An IndexedBase. Without a shape of its own, it has just the entries that the sums reach."""
    counts = {len(positions) for positions, _ in uses}
    if counts not in ({1}, {2}):
        raise TypeError(f"{base} must have one index everywhere, or two")
    if base.shape:
        shape, mark = scope.shape(base.shape), _mark(base, "")
        return marked(_name(base), shape, mark) if mark else values.symbol(_name(base), shape)
    spans = [_span(scope, base, [(at[side], limits) for at, limits in uses]) for side in range(counts.pop())]
    (low, rows), (first, cols) = (*spans, (0, as_term(1)))[:2]
    return marked(_name(base), values.shape_of(rows, cols, (low, first)), _mark(base, GUESSED))


def _span(scope: _Scope, base: Any, uses: list[Any]) -> tuple[int, Term]:
    ends = []
    for position, limits in uses:
        reached = {position}
        for variable, *both in limits:
            reached = {at.subs(variable, end) for at in reached for end in both}
        ends += [at for at in reached if at.free_symbols <= set(scope.meanings)]
    low = min((int(end) for end in ends if end.is_Integer), default=None)
    high = next((end for end in ends if all(never_negative(scope(end - other)) for other in ends)), None)
    if low is None or high is None:
        raise TypeError(f"cannot tell the shape of {base}; write IndexedBase('{base}', shape=...)")
    return low, scope(high - low + 1)


def _symbol(scope: _Scope, symbol: Any) -> Term:
    if symbol.is_integer and symbol.is_positive:
        return values.size(_name(symbol))
    if symbol.is_integer or symbol.is_rational:
        raise TypeError(f"the whole number {symbol} has no range; make it positive, or use index(name, low, high)")
    if symbol.is_real is False or not symbol.is_commutative:
        raise TypeError(f"{symbol} is not a real number")
    mark = _mark(symbol, "" if symbol.is_real else UNASSUMING)
    return marked(_name(symbol), SCALAR, mark) if mark else values.scalar(_name(symbol))


def _add(scope: _Scope, expr: Any) -> Term:
    parts = sorted(map(scope, expr.args), key=lambda part: part.op == "neg")
    return Term("add", tuple(parts))


def _mul(scope: _Scope, expr: Any) -> Term:
    top, bottom, negative = [], [], False
    for factor in expr.args:
        if factor.is_Rational:
            negative ^= factor.p < 0
            top += [as_term(abs(factor.p))] * (abs(factor.p) != 1)
            bottom += [as_term(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and not factor.is_Matrix and factor.exp.is_Rational and factor.exp < 0:
            bottom.append(_power(scope, factor.base, -factor.exp))
        else:
            top.append(scope(factor))
    result = reduce(mul, top) if top else as_term(1)
    result = result / reduce(mul, bottom) if bottom else result
    return -result if negative else result


def _power(scope: _Scope, base: Any, exponent: Any) -> Term:
    if exponent.is_Rational and exponent < 0 and not base.is_Matrix:
        return 1 / _power(scope, base, -exponent)
    if exponent == sympy.S.Half and not base.is_Matrix:
        return values.sqrt(scope(base))
    return scope(base) if exponent == 1 else scope(base) ** scope(exponent)


def _checked(selection: Term) -> Term:
    """Refuse a position that leaves the array at either end of an index's range."""
    shape = selection.args[0].shape
    sides = {"entry": (shape.rows, shape.cols), "row": (shape.rows,), "column": (shape.cols,)}[selection.op]
    origins = selection.data if selection.op == "entry" else (selection.data,)
    for position, side, origin in zip(selection.args[1:], sides, origins, strict=True):
        for end in position.args if position.op == "index" else (position,):
            if never_negative(origin - 1 - end) or never_negative(end - origin - from_size(side)):
                raise ShapeError(f"{selection} leaves a {shape} array; SymPy counts from 0")
    return selection


def _indexed(scope: _Scope, expr: Any) -> Term:
    array = scope(expr.base)
    row, col = (*map(scope, expr.indices), as_term(array.shape.origin[1]))[:2]
    return _checked(array[row, col])


def _slice(scope: _Scope, expr: Any) -> Term:
    whole = [tuple(cut) == (0, side, 1) for cut, side in zip(expr.args[1:], expr.parent.shape, strict=True)]
    if all(whole):
        return scope(expr.parent)
    for op, side in (("row", 0), ("column", 1)):
        if whole[1 - side] and expr.shape[side] == 1:
            return _checked(Term(op, (scope(expr.parent), scope(expr.args[1 + side][0])), 0))
    raise TypeError(f"only whole rows and columns can be sliced out: {expr}")


def _over(op: str) -> "_Rule":
    def rule(scope: _Scope, expr: Any) -> Term:
        indices = []
        for variable, low, high in reversed(expr.limits):
            index, scope = scope.binding(variable, low, high)
            if not never_negative(index.args[1] - index.args[0] + 1):
                raise TypeError(f"the range of {variable} may run backwards, where SymPy's {op} is not the usual one")
            indices.append(index)
        return reduce(lambda body, index: apply(op, index, body), reversed(indices), scope(expr.function))

    return rule


def _derivative(scope: _Scope, expr: Any) -> Term:
    result = scope(expr.expr)
    for variable, count in expr.variable_count:
        if not count.is_Integer:
            raise TypeError(f"a derivative needs a definite order, not {count}")
        for _ in range(count):
            hessian = result.op == "derivative" and result.body.is_scalar and result.args[0] == scope(variable)
            jacobian = not (hessian or result.is_scalar or scope(variable).is_scalar)
            result = values.derivative(result, scope(variable))
            result = result.T if jacobian else result  # SymPy's derivative of Ax by x is Aᵀ
    return result


def _applied(scope: _Scope, expr: Any) -> Term:
    function, array = expr.function, scope(expr.expr)
    (variable,), body = function.variables, function.expr
    return broadcast(_Scope({**scope.meanings, variable: _ENTRY})(body), {_ENTRY: array})


_ENTRY = values.scalar("\0entry")


def broadcast(formula: Term, arrays: Mapping[Term, Term]) -> Term:
    """A scalar formula applied entry by entry, with arrays of one shape (or scalars) in place of its symbols."""
    shape = next((array.shape for array in arrays.values() if not array.is_scalar), SCALAR)
    if shape.is_scalar:
        return substitute(formula, arrays)

    def full(term: Term) -> Term:
        ones = values.filled("ones", shape)
        return term if not term.is_scalar else ones if term == as_term(1) else term * ones

    def lifted(term: Term) -> Term:
        if term in arrays or term.free.isdisjoint(arrays):
            return arrays.get(term, term)
        if term.op not in (*FUNCTIONS, "add", "neg", "mul", "div", "pow", "max", "min", "hadamard"):
            raise TypeError(f"{term.op} cannot be applied entry by entry")
        args = [*map(lifted, term.args)]
        if term.op == "add" and not all(arg.is_scalar for arg in args):
            args = [-full(arg.args[0]) if arg.op == "neg" and arg.is_scalar else full(arg) for arg in args]
        entrywise = term.op == "mul" and not any(arg.is_scalar for arg in args)
        return Term("hadamard" if entrywise else term.op, tuple(args))

    return full(lifted(formula))


def _foreign(scope: _Scope, expr: Any) -> Term:
    args = []
    inner, binds = scope, OPERATORS[expr.op].binds
    for variable in expr.args[:binds]:
        index, inner = inner.binding(*variable) if isinstance(variable, sympy.Tuple) else (scope(variable), inner)
        args.append(index)
    args += [inner(arg) for arg in expr.args[binds : binds + 1]]
    args += [statements.TRUE if arg is sympy.true else scope(arg) for arg in expr.args[binds + 1 :]]
    return Term(expr.op, tuple(args), expr.data)


def _decided(scope: _Scope, expr: Any) -> Term:
    raise TypeError(f"SymPy has already made {expr} of this statement; write eq(a, b), or pass evaluate=False")


def _piecewise(scope: _Scope, expr: Any) -> Term:
    return values.cases(*((scope(v), statements.TRUE if c is sympy.true else scope(c)) for v, c in expr.args))


def _equivalent(scope: _Scope, expr: Any) -> Term:
    first, *others = map(scope, expr.args)
    return statements.all_of(*(statements.iff(first, other) for other in others))


_PREDICATES: dict[str, Callable[..., Term]] = {
    **{name: lambda value, op=op: statements.relation(op, value, 0) for name, op in SIGNS.items()},
    **{op: lambda left, right, op=op: statements.relation(op, left, right) for op in RELATIONALS},
    "symmetric": statements.symmetric,
    "invertible": statements.invertible,
    "singular": lambda A: statements.negation(statements.invertible(A)),
    "positive_definite": statements.definite,
    "diagonal": lambda A: statements.eq(A, values.diag(values.diagonal(A))),
    "orthogonal": lambda A: statements.all_of(
        *(statements.eq(gram, values.filled("identity", A.shape)) for gram in (A.T * A, A * A.T))
    ),
    "fullrank": lambda A: statements.any_of(statements.full_column_rank(A), statements.full_column_rank(A.T)),
}


def _predicate(scope: _Scope, expr: Any) -> Term:
    if (name := str(expr.function.name)) not in _PREDICATES:
        raise TypeError(f"SymPy's Q.{name} has no counterpart here")
    return _PREDICATES[name](*map(scope, expr.arguments))


_Rule = Callable[[_Scope, Any], Term]


def _operator(op: str) -> _Rule:
    return lambda scope, expr: apply(op, *map(scope, expr.args))


def _folded(op: str) -> _Rule:
    return lambda scope, expr: reduce(lambda left, right: apply(op, left, right), map(scope, expr.args))


def _relation(op: str) -> _Rule:
    return lambda scope, expr: statements.relation(op, *map(scope, expr.args))


_RULES: dict[type, _Rule] = {
    Foreign: _foreign,
    sympy.Rational: lambda scope, expr: as_term(Fraction(expr.p, expr.q)),
    sympy.Float: lambda scope, expr: as_term(Fraction(str(expr))),
    type(sympy.pi): lambda scope, expr: values.pi,
    type(sympy.E): lambda scope, expr: values.exp(1),
    sympy.Symbol: _symbol,
    sympy.MatrixSymbol: lambda scope, expr: values.symbol(_name(expr), scope.shape(expr.shape)),
    sympy.Identity: lambda scope, expr: values.filled("identity", scope.shape(expr.shape)),
    sympy.ZeroMatrix: lambda scope, expr: values.filled("zeros", scope.shape(expr.shape)),
    sympy.OneMatrix: lambda scope, expr: values.filled("ones", scope.shape(expr.shape)),
    sympy.MatrixBase: lambda scope, expr: values.block([[*map(scope, row)] for row in expr.tolist()]),
    sympy.BlockMatrix: lambda scope, expr: values.block([[*map(scope, row)] for row in expr.blocks.tolist()]),
    sympy.Add: _add,
    sympy.Mul: _mul,
    sympy.Pow: lambda scope, expr: _power(scope, *expr.args),
    sympy.MatPow: lambda scope, expr: _power(scope, *expr.args),
    sympy.Inverse: lambda scope, expr: scope(expr.arg).inv(),
    sympy.Transpose: _operator("transpose"),
    sympy.Adjoint: _operator("transpose"),
    sympy.Trace: _operator("trace"),
    sympy.Determinant: _operator("det"),
    sympy.DiagMatrix: _operator("diag"),
    sympy.DiagonalOf: _operator("diagonal"),
    sympy.HadamardPower: _operator("pow"),
    sympy.HadamardProduct: _folded("hadamard"),
    sympy.KroneckerProduct: _folded("kron"),
    sympy.Max: _folded("max"),
    sympy.Min: _folded("min"),
    **{function: _operator(op) for op, function in FUNCTIONS.items() if op != "sqrt"},
    ElementwiseApplyFunction: _applied,
    MatrixElement: lambda scope, expr: _checked(Term("entry", tuple(map(scope, expr.args)), _FROM_ZERO)),
    sympy.Indexed: _indexed,
    sympy.MatrixSlice: _slice,
    sympy.KroneckerDelta: lambda scope, expr: values.indicator(statements.eq(*map(scope, expr.args[:2]))),
    sympy.Sum: _over("sum"),
    sympy.Product: _over("product"),
    sympy.Derivative: _derivative,
    sympy.Piecewise: _piecewise,
    sympy.core.function.AppliedUndef: lambda scope, expr: values.function(_name(expr))(*map(scope, expr.args)),
    **{kind: _relation(op) for op, kind in RELATIONALS.items()},
    **{kind: _operator(op) for op, kind in CONNECTIVES.items()},
    sympy.Equivalent: _equivalent,
    sympy.AppliedPredicate: _predicate,
    sympy.logic.boolalg.BooleanAtom: _decided,
}
