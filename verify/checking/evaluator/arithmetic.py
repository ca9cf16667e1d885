"""Values and their ring operations.

A value is a rational (`fmpq`), a ball (`arb`), a matrix of either, or a jet of values. A term of scalar shape has a
scalar value; any other has a matrix, even at sizes that make it 1×1.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import count
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.checking.evaluator.limits import check_unknowns
from verify.checking.evaluator.truth import Imprecise, Undefined

Value: TypeAlias = Any

ctx.prec = max(ctx.prec, 256)  # 77 digits, of which cancellation may take 47

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_LEVELS = count()
_RATIONAL = (fmpq, fmpq_mat)


class Tag:
    """One differentiation. A later tag wraps earlier ones, which keeps nested derivatives apart.

    A one-sided tag follows t ↓ 0 through corners. A tag with a list of `corners` treats each |u| as a new variable,
    numbered -1, -2, …, and records u there. One with `ties` takes from them the slope of |u| at u = 0.
    """

    __slots__ = ("corners", "level", "one_sided", "ties")

    def __init__(
        self, *, one_sided: bool = False, corners: "list[Jet] | None" = None, ties: Iterator[fmpq] | None = None
    ) -> None:
        self.level, self.one_sided, self.corners, self.ties = next(_LEVELS), one_sided, corners, ties


class Jet:
    """A value with its partial derivatives by numbered variables. Those left out are zero."""

    __slots__ = ("partials", "tag", "value")

    def __init__(self, tag: Tag, value: Value, partials: dict[int, Value]) -> None:
        self.tag, self.value, self.partials = tag, value, partials


def primal(value: Value) -> Value:
    while type(value) is Jet:
        value = value.value
    return value


def is_matrix(value: Value) -> bool:
    while type(value) is Jet:
        value = value.value
    return type(value) is fmpq_mat or type(value) is arb_mat


def is_exact(value: Value) -> bool:
    return type(value) in (fmpq, fmpq_mat)


def dimensions(value: Value) -> tuple[int, int]:
    value = primal(value)
    return (value.nrows(), value.ncols()) if is_matrix(value) else (1, 1)


def split(value: Value, tag: Tag) -> tuple[Value, dict[int, Value]]:
    return (value.value, value.partials) if type(value) is Jet and value.tag is tag else (value, {})


def _outer_tag(left: Value, right: Value) -> Tag:
    outer: Jet = left if type(left) is Jet and (type(right) is not Jet or left.tag.level > right.tag.level) else right
    return outer.tag


def add(left: Value, right: Value) -> Value:
    if type(left) is not Jet and type(right) is not Jet:
        return left + right
    tag = _outer_tag(left, right)
    (a, da), (b, db) = split(left, tag), split(right, tag)
    partials = da | db
    if len(partials) < len(da) + len(db):
        for key in da.keys() & db.keys():
            partials[key] = add(da[key], db[key])
    return Jet(tag, add(a, b), partials)


def neg(value: Value) -> Value:
    if type(value) is not Jet:
        return -value
    return Jet(value.tag, neg(value.value), {key: neg(part) for key, part in value.partials.items()})


def sub(left: Value, right: Value) -> Value:
    return add(left, neg(right))


def mul(left: Value, right: Value) -> Value:
    """The matrix product, or scaling."""
    if type(left) is not Jet and type(right) is not Jet:
        try:
            return left * right
        except TypeError:  # FLINT does not scale a rational matrix by a ball
            return arb_mat(left) * right if type(left) is fmpq_mat else arb_mat(right) * left
    tag = _outer_tag(left, right)
    (a, da), (b, db) = split(left, tag), split(right, tag)
    if type(a) in _RATIONAL and type(b) in _RATIONAL and not (da and db):
        try:  # the commonest case, without a call for each partial
            return Jet(tag, a * b, {k: x * b for k, x in da.items()} if da else {k: a * x for k, x in db.items()})
        except TypeError:
            pass
    partials = {key: mul(part, b) for key, part in da.items()}
    for key, part in db.items():
        partials[key] = add(partials[key], mul(a, part)) if key in da else mul(a, part)
    return Jet(tag, mul(a, b), partials)


def total(values: Iterable[Value]) -> Value:
    return reduce(add, values, ZERO)


def chain(jet: Jet, value: Value, slope: Value) -> Jet:
    """f(jet), from f and f′ at the jet's value."""
    return Jet(jet.tag, value, {key: mul(slope, part) for key, part in jet.partials.items()})


def signum(value: Value) -> int:
    """The certain sign of a scalar."""
    value = primal(value)
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Imprecise("a sign cannot be decided")


def reciprocal(value: Value) -> Value:
    if type(value) is Jet:
        result = reciprocal(value.value)
        return chain(value, result, neg(mul(result, result)))
    if not signum(value):
        raise Undefined("division by zero")
    return 1 / value


def divide(left: Value, right: Value) -> Value:
    return mul(left, reciprocal(right))


def linear(operation: Callable[[Value], Value], value: Value) -> Value:
    """Apply a linear map, which acts alike on a value and on its derivatives."""
    if type(value) is not Jet:
        return operation(value)
    partials = {key: linear(operation, part) for key, part in value.partials.items()}
    return Jet(value.tag, linear(operation, value.value), partials)


def transpose(matrix: Value) -> Value:
    return linear(lambda plain: plain.transpose(), matrix)


def entry(matrix: Value, row: int, col: int) -> Value:
    if type(matrix) is not Jet:
        return matrix[row, col]
    partials = {}
    for key, part in matrix.partials.items():
        item = entry(part, row, col) if type(part) is Jet else part[row, col]
        if type(item) is not fmpq or item:
            partials[key] = item
    return Jet(matrix.tag, entry(matrix.value, row, col), partials)


def entries(value: Value) -> list[Value]:
    """Row by row. A scalar is its own only entry."""
    if type(value) is not Jet:
        return value.entries() if type(value) in (fmpq_mat, arb_mat) else [value]
    if not is_matrix(value):
        return [value]
    jets = [Jet(value.tag, item, {}) for item in entries(value.value)]
    for key, part in value.partials.items():
        for jet, item in zip(jets, entries(part), strict=True):
            if type(item) is not fmpq or item:
                jet.partials[key] = item
    return jets


def from_entries(rows: int, cols: int, items: Sequence[Value]) -> Value:
    kinds = set(map(type, items))
    if Jet not in kinds:
        return (arb_mat if arb in kinds else fmpq_mat)(rows, cols, items)
    tag = max((item.tag for item in items if type(item) is Jet), key=lambda tag: tag.level)
    values, partials = zip(*(split(item, tag) for item in items), strict=True)
    keys = sorted(set().union(*partials))
    slopes = {key: from_entries(rows, cols, [part.get(key, ZERO) for part in partials]) for key in keys}
    return Jet(tag, from_entries(rows, cols, values), slopes)


def shaped_like(model: Value, items: Sequence[Value]) -> Value:
    return from_entries(*dimensions(model), items) if is_matrix(model) else items[0]


def as_matrix(value: Value) -> Value:
    return value if is_matrix(value) else from_entries(1, 1, [value])


def column(items: Sequence[Value]) -> Value:
    return from_entries(len(items), 1, items)


def entrywise(operation: Callable[..., Value], *values: Value) -> Value:
    """Pair up the entries of matrices; a scalar goes with every entry."""
    model = next(filter(is_matrix, values), None)
    if model is None:
        return operation(*values)
    rows, cols = dimensions(model)
    lists = [entries(value) if is_matrix(value) else [value] * (rows * cols) for value in values]
    return from_entries(rows, cols, list(map(operation, *lists)))


def dot(left: Value, right: Value) -> Value:
    """The sum of the products of matching entries."""
    if type(left) is Jet and left is right:  # d(vᵀv) = 2vᵀdv
        twice = mul(left.value, fmpq(2))
        return Jet(left.tag, dot(left.value, left.value), {k: dot(twice, part) for k, part in left.partials.items()})
    if type(left) is fmpq_mat and type(right) is fmpq_mat and left.ncols() == 1:
        return (left.transpose() * right)[0, 0]
    if is_matrix(left) and primal(left).ncols() == 1:
        return entry(mul(transpose(left), right), 0, 0)
    return total(map(mul, entries(left), entries(right)))


@cache
def identity(side: int) -> Value:
    return fmpq_mat(side, side, [int(row == col) for row in range(side) for col in range(side)])


@lru_cache(maxsize=64)
def _units(rows: int, cols: int) -> tuple[Value, ...]:
    check_unknowns(rows * cols)
    return tuple(fmpq_mat(rows, cols, [int(k == place) for k in range(rows * cols)]) for place in range(rows * cols))


def units(model: Value) -> tuple[Value, ...]:
    """The standard basis of the values shaped like `model`."""
    return _units(*dimensions(model)) if is_matrix(model) else (ONE,)


def zero_like(model: Value) -> Value:
    return fmpq_mat(*dimensions(model)) if is_matrix(model) else ZERO


def seeded(point: Value, tag: Tag) -> Jet:
    """`point`, with each entry as a variable."""
    return Jet(tag, point, dict(enumerate(units(point))))


def height(value: Value) -> int:
    """The bits of the largest numerator or denominator."""
    value = primal(value)
    return max(item.height_bits() for item in entries(value)) if is_exact(value) else 0
