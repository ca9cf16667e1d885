"""Terms as SymPy objects. Nothing is evaluated, so SymPy cancels nothing; positions count from 0, as SymPy's do."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean
from sympy.matrices import expressions as matrices

from derivations.terms.assumptions import SIGNS, mark_of
from derivations.terms.term import Term, as_size


class sigmoid(sympy.Function):  # type: ignore[misc]
    """1/(1 + exp(−x))."""

    is_positive = True

    def fdiff(self, argindex: int = 1) -> Any:
        return self * (1 - self)

    def _eval_evalf(self, precision: int) -> Any:
        return (1 / (1 + sympy.exp(-self.args[0])))._eval_evalf(precision)


FUNCTIONS: dict[str, Any] = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "sign", "sin", "cos", "tanh", "sinh", "cosh")},
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "sigmoid": sigmoid,
}
RELATIONALS = {"eq": sympy.Eq, "ne": sympy.Ne, "le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt}
CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies, "iff": sympy.Equivalent}


class Foreign:
    """An operator that SymPy lacks. It holds its arguments, and converts back to the term that it came from."""

    op: str
    data: Any
    label: str
    args: tuple[Any, ...]

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        listed = rf"\left({', '.join(map(printer._print, self.args))}\right)" if self.args else ""
        return self.label + listed + (f"^{{{exp}}}" if exp else "")

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(map(printer._print, self.args))})"


@cache
def _foreign_class(op: str, data: Any, sides: tuple[Any, Any] | None) -> Any:
    name = data[0] if op in ("call", "random") else op if op != "norm" else f"norm_{data}"
    label = name if op in ("call", "random") else rf"\operatorname{{{name.replace('_', ' ')}}}"
    members = {"op": op, "data": data, "label": label}
    if sides is None:
        return type(name, (Foreign, Boolean), members)
    if sides == (1, 1):
        return type(name, (Foreign, sympy.Expr), members | {"is_commutative": True, "is_number": False})
    entry = {"_entry": lambda self, i, j, **hints: matrices.matexpr.MatrixElement(self, i, j)}
    return type(name, (Foreign, sympy.MatrixExpr), members | entry | {"shape": sides})


def _foreign(term: Term) -> Any:
    sides = None if term.is_statement else _sides(term)
    bound = [_limits(var) if var.op == "index" else to_sympy(var) for var in term.bound]
    return _foreign_class(term.op, term.data, sides)(*bound, *map(to_sympy, term.args[len(bound) :]))


def _sides(term: Term) -> tuple[Any, Any]:
    return term.shape.rows, term.shape.cols


def _limits(index: Term) -> Any:
    return sympy.Tuple(as_size(index), *map(as_size, index.args))


def _matrix(term: Term) -> Any:
    """As a SymPy matrix, even if it is 1×1."""
    return sympy.ImmutableMatrix([[to_sympy(term)]]) if term.is_scalar else to_sympy(term)


def _symbol(term: Term) -> Any:
    if not term.is_scalar:
        return sympy.MatrixSymbol(term.name, *_sides(term))
    mark = mark_of(term)
    return sympy.Symbol(term.name, **{mark if mark and mark in SIGNS else "real": True})


def _times(left: Any, right: Any) -> Any:
    if not (left.is_Matrix or right.is_Matrix):
        return sympy.Mul(left, right, evaluate=False)
    factors = [part for side in (left, right) for part in (side.args if side.is_MatMul else (side,))]
    product = sympy.MatMul(*sorted(factors, key=lambda factor: bool(factor.is_Matrix)))
    return matrices.matexpr.MatrixElement(product, 0, 0) if product.shape == (1, 1) else product


def _add(term: Term) -> Any:
    return (sympy.Add if term.is_scalar else sympy.MatAdd)(*map(to_sympy, term.args), evaluate=False)


def _neg(term: Term) -> Any:
    value = to_sympy(term.args[0])
    return -value if value.is_Number else _times(sympy.S.NegativeOne, value)


def _div(term: Term) -> Any:
    top, bottom = map(to_sympy, term.args)
    if bottom.is_Matrix:
        return _foreign(term)
    reciprocal = sympy.Pow(bottom, -1, evaluate=False)
    return reciprocal if top is sympy.S.One else _times(top, reciprocal)


def _hadamard(term: Term) -> Any:
    left, right = map(to_sympy, term.args)
    return sympy.HadamardProduct(left, right) if left.is_Matrix and right.is_Matrix else _times(left, right)


def _elementwise(term: Term) -> Any:
    function, value = FUNCTIONS[term.op], to_sympy(term.args[0])
    if term.is_scalar:
        return function(value, evaluate=False)
    entry = sympy.Dummy("d", real=True)
    return value.applyfunc(sympy.Lambda(entry, function(entry)))


def _selection(term: Term) -> Any:
    whole = _matrix(term.args[0])
    origins = term.data if term.op == "entry" else (term.data,)
    at = [as_size(position) - origin for position, origin in zip(term.args[1:], origins, strict=True)]
    if term.is_scalar:
        return matrices.matexpr.MatrixElement(whole, *{"row": (*at, 0), "column": (0, *at)}.get(term.op, at))
    one, every = (at[0], at[0] + 1, 1), (0, whole.cols if term.op == "row" else whole.rows, 1)
    return sympy.MatrixSlice(whole, *((one, every) if term.op == "row" else (every, one)))


def _stack(term: Term) -> Any:
    blocks = [*map(_matrix, term.args)]
    if all(isinstance(block, sympy.MatrixBase) for block in blocks):
        stacked = getattr(sympy.ImmutableMatrix, term.op)(*blocks)
        return stacked[0, 0] if term.is_scalar else stacked
    return sympy.BlockMatrix([[block] for block in blocks] if term.op == "vstack" else [blocks])


def _derivative(term: Term) -> Any:
    variable, value, point = term.args
    if variable.is_scalar and value.is_scalar and point == variable:
        return sympy.Derivative(to_sympy(value), to_sympy(variable), evaluate=False)
    return _foreign(term)


Rule = Callable[[Term], Any]


def _where(fits: Callable[[Term], bool], make: Callable[..., Any], **options: bool) -> Rule:
    """SymPy's own class, where every argument suits it."""
    return lambda term: make(*map(to_sympy, term.args), **options) if all(map(fits, term.args)) else _foreign(term)


def _of_scalars(make: Callable[..., Any]) -> Rule:
    return _where(lambda arg: arg.is_scalar, make, evaluate=False)


def _of_matrices(make: Callable[..., Any]) -> Rule:
    return _where(lambda arg: not arg.is_scalar, make)


def _over(make: Callable[..., Any]) -> Rule:
    return lambda term: make(to_sympy(term.body), _limits(term.args[0])) if term.is_scalar else _foreign(term)


EXPORTS: dict[str, Rule] = {
    "number": lambda term: sympy.Rational(term.data.numerator, term.data.denominator),
    "pi": lambda term: sympy.pi,
    "symbol": _symbol,
    "size": as_size,
    "index": as_size,
    "identity": lambda term: sympy.S.One if term.is_scalar else sympy.Identity(term.shape.rows),
    "zeros": lambda term: sympy.S.Zero if term.is_scalar else sympy.ZeroMatrix(*_sides(term)),
    "ones": lambda term: sympy.S.One if term.is_scalar else sympy.OneMatrix(*_sides(term)),
    "named": lambda term: to_sympy(term.args[0]),
    "add": _add,
    "neg": _neg,
    "mul": lambda term: _times(*map(to_sympy, term.args)),
    "div": _div,
    "hadamard": _hadamard,
    "pow": _of_scalars(sympy.Pow),
    "max": _of_scalars(sympy.Max),
    "min": _of_scalars(sympy.Min),
    **dict.fromkeys(FUNCTIONS, _elementwise),
    "transpose": lambda term: to_sympy(term.args[0]) if term.is_scalar else sympy.Transpose(to_sympy(term.args[0])),
    "inverse": _of_matrices(sympy.Inverse),
    "matrix_power": lambda term: (
        _foreign(term) if term.is_scalar else sympy.MatPow(to_sympy(term.args[0]), as_size(term.args[1]))
    ),
    "trace": _of_matrices(sympy.Trace),
    "det": _of_matrices(sympy.Determinant),
    "diag": _of_matrices(sympy.DiagMatrix),
    "diagonal": _of_matrices(sympy.DiagonalOf),
    **dict.fromkeys(("entry", "row", "column"), _selection),
    **dict.fromkeys(("vstack", "hstack"), _stack),
    "sum": _over(sympy.Sum),
    "product": _over(sympy.Product),
    "derivative": _derivative,
    **{op: _of_scalars(make) for op, make in RELATIONALS.items()},
    "eq": _where(lambda arg: True, sympy.Eq, evaluate=False),
    **{op: _where(lambda arg: True, make, evaluate=False) for op, make in CONNECTIVES.items()},
    "symmetric": _of_matrices(sympy.Q.symmetric),
    "invertible": _of_matrices(sympy.Q.invertible),
}


def to_sympy(term: Term) -> Any:
    """An `Expr` for a scalar, a matrix expression for a matrix, and a `Boolean` for a statement."""
    return EXPORTS.get(term.op, _foreign)(term)
