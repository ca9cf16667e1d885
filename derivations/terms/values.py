"""Builders of symbols and values. Names are LaTeX: `scalar(r"\\lambda")`."""

from collections.abc import Callable, Sequence
from typing import Literal

from derivations.terms import operators as operators  # fills the table that Term reads
from derivations.terms.shapes import SCALAR, Shape, ShapeError, Size
from derivations.terms.term import Term, TermLike, as_size, as_term, from_size

pi = Term("pi")


def apply(op: str, *args: TermLike) -> Term:
    """Any operator that carries no data."""
    return Term(op, tuple(map(as_term, args)))


def shape_of(rows: TermLike = 1, cols: TermLike = 1, origin: tuple[int, int] = (1, 1)) -> Shape:
    if any(var.op != "size" for side in (rows, cols) for var in as_term(side).free):
        raise ShapeError("a shape is made of sizes and whole numbers")
    return Shape(as_size(rows), as_size(cols), origin)


def _fields(shape: Shape) -> tuple[Size, Size, tuple[int, int]]:
    return shape.rows, shape.cols, shape.origin


def size(name: str) -> Term:
    """A positive integer."""
    return Term("size", data=(name,))


def index(name: str, low: TermLike, high: TermLike) -> Term:
    """An integer from `low` to `high`. Where it is free in a claim, the claim is about each of its values."""
    return Term("index", (as_term(low), as_term(high)), (name,))


def axis(name: str, length: Size, origin: int = 1) -> Term:
    """An index over one side of a shape."""
    return index(name, origin, from_size(length + origin - 1))


def symbol(name: str, shape: Shape = SCALAR, *, random: bool = False) -> Term:
    return Term("random" if random else "symbol", data=(name, *_fields(shape)))


def scalar(name: str, *, random: bool = False) -> Term:
    return symbol(name, random=random)


def vector(name: str, length: TermLike, *, origin: int = 1, random: bool = False) -> Term:
    """A column whose entries are numbered from `origin`."""
    return symbol(name, shape_of(length, 1, (origin, 1)), random=random)


def matrix(name: str, rows: TermLike, cols: TermLike, *, origin: tuple[int, int] = (1, 1)) -> Term:
    return symbol(name, shape_of(rows, cols, origin))


def filled(op: Literal["identity", "zeros", "ones"], shape: Shape) -> Term:
    """A constant matrix, or the number that it is when 1×1."""
    return as_term(int(op != "zeros")) if shape.is_scalar else Term(op, data=_fields(shape))


def identity(side: TermLike) -> Term:
    return filled("identity", shape_of(side, side))


def zeros(rows: TermLike, cols: TermLike = 1) -> Term:
    return filled("zeros", shape_of(rows, cols))


def ones(rows: TermLike, cols: TermLike = 1) -> Term:
    return filled("ones", shape_of(rows, cols))


def function(name: str, shape: Shape = SCALAR) -> Callable[..., Term]:
    """An unspecified function with values of the given shape: a claim about it is about every such function."""
    return lambda *args: Term("call", tuple(map(as_term, args)), (name, *_fields(shape)))


def named(name: str, value: TermLike, *shown: TermLike) -> Term:
    """`value`, printed as `name` or as `name(shown, ...)`."""
    return Term("named", tuple(map(as_term, (value, *shown))), (name,))


def _operator(op: str) -> Callable[..., Term]:
    return lambda *args: apply(op, *args)


exp, log, sqrt, sign, sigmoid, softmax = map(_operator, ("exp", "log", "sqrt", "sign", "sigmoid", "softmax"))
sin, cos, tanh, sinh, cosh = map(_operator, ("sin", "cos", "tanh", "sinh", "cosh"))
trace, det, rank, pinv, expm = map(_operator, ("trace", "det", "rank", "pinv", "expm"))
eigmax, eigmin, diag, diagonal, kron = map(_operator, ("eigmax", "eigmin", "diag", "diagonal", "kron"))
hadamard, entrywise_power, maximum, minimum = map(_operator, ("hadamard", "pow", "max", "min"))
vstack, hstack, indicator, expect = map(_operator, ("vstack", "hstack", "indicator", "expect"))
vec, floor, ceiling, factorial, binomial = map(_operator, ("vec", "floor", "ceiling", "factorial", "binomial"))
arcsin, arccos, arctan = map(_operator, ("arcsin", "arccos", "arctan"))
# Each of these takes an index and the term that depends on it.
summation, product, largest, smallest = map(_operator, ("sum", "product", "largest", "smallest"))


def norm(value: TermLike, kind: Literal[1, 2, "inf", "spectral"] = 2) -> Term:
    """The 1-, 2- or ∞-norm of all the entries (the 2-norm of a matrix is Frobenius's), or the spectral norm."""
    return Term("norm", (as_term(value),), kind)


def inner(left: Term, right: Term) -> Term:
    """The sum of the products of matching entries."""
    if left.is_scalar and right.is_scalar:
        return left * right
    return left.T * right if left.shape.is_column and right.shape.is_column else trace(left.T * right)


def build(row: Term | None, col: Term | None, entry: TermLike) -> Term:
    """The matrix with the given entry at (row, col). None stands for a side of length one."""
    return apply("build", row or index("1", 1, 1), col or index("1'", 1, 1), entry)


def block(rows: Sequence[Sequence[TermLike]]) -> Term:
    """A matrix written out, in entries or in blocks."""
    return vstack(*(hstack(*row) if len(row) > 1 else row[0] for row in rows))


def cases(*pairs: tuple[TermLike, TermLike]) -> Term:
    """The value of the first (value, condition) whose condition holds."""
    return apply("cases", *(part for pair in pairs for part in pair))


def derivative(value: TermLike, variable: TermLike, at: "TermLike | None" = None) -> Term:
    """The gradient of a scalar, the derivative by a scalar, or the Jacobian of a column by a column.

    The variable may be an entry of a symbol, such as `theta[j]`.
    """
    value, variable = as_term(value), as_term(variable)
    if variable.op != "entry":
        return apply("derivative", variable, value, variable if at is None else at)
    whole = derivative(value, variable.args[0], at)
    return (
        variable.with_args(whole, *variable.args[1:])
        if value.is_scalar
        else Term("column", (whole, variable.args[1]), variable.data[0])
    )


def second_derivative(value: TermLike, variable: TermLike, at: "TermLike | None" = None) -> Term:
    """The Hessian."""
    return derivative(derivative(value, variable), variable, at)


def directional(value: TermLike, variable: Term, direction: TermLike, at: "TermLike | None" = None) -> Term:
    """The one-sided derivative along a direction."""
    return apply("directional", variable, value, variable if at is None else at, direction)


def covariance(left: TermLike, right: "TermLike | None" = None) -> Term:
    return apply("covariance", left, left if right is None else right)
