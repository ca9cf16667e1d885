"""The evaluation rule of each operator that has a value."""

from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, fmpq, fmpq_mat

from derivations.terms import Term
from derivations.terms.laws import MOVING_LAW, is_by_a_moment
from verify.checking.evaluator import algebra, elementary
from verify.checking.evaluator.arithmetic import (
    ONE,
    ZERO,
    Jet,
    Value,
    add,
    as_matrix,
    column,
    dimensions,
    divide,
    dot,
    entries,
    entry,
    entrywise,
    from_entries,
    height,
    identity,
    is_matrix,
    mul,
    neg,
    primal,
    signum,
    sub,
    total,
    transpose,
)
from verify.checking.evaluator.calculus import derivative, directional, function_of
from verify.checking.evaluator.limits import check_bits, check_exponent, check_side
from verify.checking.evaluator.scope import (
    Code,
    Scope,
    compiled,
    compiled_dimensions,
    compiled_integer,
    compiled_matrix,
    compiled_range,
    slot,
)
from verify.checking.evaluator.truth import Undefined

Rule = Callable[[Term], Code]


def _applied(operation: Callable[..., Value], codes: Sequence[Code]) -> Code:
    if len(codes) == 1:
        (only,) = codes
        return lambda scope: operation(only(scope))
    if len(codes) == 2:
        left, right = codes
        return lambda scope: operation(left(scope), right(scope))
    return lambda scope: operation(*[code(scope) for code in codes])


def _fitted(term: Term, code: Code) -> Code:
    """Where the term is a scalar, take the entry of a 1×1 result."""
    if not term.is_scalar:
        return code
    return lambda scope: entry(result, 0, 0) if is_matrix(result := code(scope)) else result


def _plain(operation: Callable[..., Value]) -> Rule:
    return lambda term: _applied(operation, [*map(compiled, term.args)])


def _on_matrices(operation: Callable[..., Value]) -> Rule:
    return lambda term: _fitted(term, _applied(operation, [*map(compiled_matrix, term.args)]))


def _entrywise(operation: Callable[..., Value]) -> Rule:
    return lambda term: _plain(operation if term.is_scalar else lambda *values: entrywise(operation, *values))(term)


def _number(term: Term) -> Code:
    value = fmpq(term.data.numerator, term.data.denominator)
    check_bits(value.height_bits())
    return lambda scope: value


def _symbol(term: Term) -> Code:
    place = slot(term)
    return lambda scope: scope.values[place]


def _constant(make: Callable[[int, int], Value]) -> Rule:
    return lambda term: _fitted(term, _applied(lambda sides: make(*sides), [compiled_dimensions(term)]))


def _add(term: Term) -> Code:
    return _plain(add if len(term.args) == 2 else lambda *values: reduce(add, values))(term)


def _mul(term: Term) -> Code:
    code = _plain(mul)(term)
    return code if term.args[0].is_scalar else _fitted(term, code)


def _div(term: Term) -> Code:
    return (_plain if term.args[1].is_scalar else _entrywise)(divide)(term)


def squared(term: Term) -> tuple[Term, int] | None:
    """(u, k) where the term is u to the power 2k, and u is a norm, a root or an absolute value."""
    base, exponent = term.args
    while base.op == "named":
        base = base.args[0]
    if exponent.op == "number" and exponent.data % 2 == 0 and base.op in ("norm", "sqrt", "abs") and base.is_scalar:
        return None if base.data in (1, "inf") else (base, int(exponent.data) // 2)
    return None


def _non_negative(value: Value) -> Value:
    if signum(value) < 0:
        raise Undefined("the root of a negative number")
    return value


def _spectral_square(value: Value) -> Value:
    matrix = as_matrix(value)
    rows, cols = dimensions(matrix)
    return algebra.eigmax(mul(transpose(matrix), matrix) if rows >= cols else mul(matrix, transpose(matrix)))


def _pow(term: Term) -> Code:
    """‖v‖² is taken as vᵀv, so that it is rational, and smooth at zero."""
    base, exponent = term.args
    if base.free and exponent.op == "number" and exponent.data.denominator == 1:
        check_exponent(int(exponent.data))
    if (found := squared(term)) is None:
        return _entrywise(elementary.power)(term)
    root, half = found
    square = _non_negative if root.op == "sqrt" else _spectral_square if root.data == "spectral" else _own_dot
    return _plain(lambda value: elementary.power(square(value), fmpq(half)))(root)


def _own_dot(value: Value) -> Value:
    return dot(value, value)


_NORMS: dict[object, Callable[[Value], Value]] = {
    1: lambda value: total(map(elementary.absolute, entries(value))),
    2: elementary.length,
    "inf": lambda value: elementary.maximum(*map(elementary.absolute, entries(value))),
    "spectral": lambda value: elementary.sqrt(_spectral_square(value)),
}


def _softmax(vector: Value) -> Value:
    powers = entrywise(elementary.exp, vector)
    return divide(powers, total(entries(powers)))


def _matrix_power(term: Term) -> Code:
    return _fitted(
        term, _applied(algebra.matrix_power, [compiled_matrix(term.args[0]), compiled_integer(term.args[1])])
    )


def _within(position: int, length: int) -> int:
    if not 0 <= position < length:
        raise Undefined("an index out of range")
    return position


def _entry(term: Term) -> Code:
    whole, row, col = compiled_matrix(term.args[0]), *map(compiled_integer, term.args[1:])
    first_row, first_col = term.data

    def code(scope: Scope) -> Value:
        matrix, i, j = whole(scope), row(scope) - first_row, col(scope) - first_col
        if type(matrix) is not Jet and 0 <= i < matrix.nrows() and 0 <= j < matrix.ncols():
            return matrix[i, j]
        plain = primal(matrix)
        return entry(matrix, _within(i, plain.nrows()), _within(j, plain.ncols()))

    return code


def _line(term: Term) -> Code:
    def select(matrix: Value, position: int) -> Value:
        rows, cols = dimensions(matrix)
        if term.op == "row":
            return algebra.submatrix(matrix, [_within(position - term.data, rows)], range(cols))
        return algebra.submatrix(matrix, range(rows), [_within(position - term.data, cols)])

    return _fitted(term, _applied(select, [compiled_matrix(term.args[0]), compiled_integer(term.args[1])]))


def _build(term: Term) -> Code:
    rows, cols, body, sides = *map(compiled_range, term.bound), compiled(term.body), compiled_dimensions(term)
    return _fitted(
        term, lambda scope: from_entries(*sides(scope), [body(at) for row in rows(scope) for at in cols(row)])
    )


def _sum(term: Term) -> Code:
    scopes, body, sides = compiled_range(term.bound[0]), compiled(term.body), compiled_dimensions(term)
    if term.is_scalar:
        return lambda scope: total(map(body, scopes(scope)))
    return lambda scope: reduce(add, map(body, scopes(scope)), fmpq_mat(*sides(scope)))


def _product(factors: list[Value]) -> Value:
    check_bits(sum(map(height, factors)))
    return reduce(mul, factors, ONE)


def _extreme(choose: Callable[..., Value]) -> Callable[[list[Value]], Value]:
    def combine(values: list[Value]) -> Value:
        if not values:
            raise Undefined("the extreme of an empty range")
        return choose(*values)

    return combine


def _over_index(combine: Callable[[list[Value]], Value]) -> Rule:
    def rule(term: Term) -> Code:
        scopes, body = compiled_range(term.bound[0]), compiled(term.body)
        return lambda scope: combine([*map(body, scopes(scope))])

    return rule


def _cases(term: Term) -> Code:
    branches = [(compiled(value), compiled(test)) for value, test in zip(term.args[::2], term.args[1::2], strict=True)]

    def code(scope: Scope) -> Value:
        for value, test in branches:
            if test(scope).certainly():
                return value(scope)
        raise Undefined("no case applies")

    return code


def _call(term: Term) -> Code:
    place, arguments, sides = slot(term.name), [*map(compiled, term.args)], compiled_dimensions(term)

    def code(scope: Scope) -> Value:
        inputs = [item for argument in arguments for item in entries(argument(scope))]
        rows, cols = sides(scope)
        check_side(len(inputs))
        scope.budget.charge(rows * cols * (2 + len(inputs)) * (6 if Jet in map(type, inputs) else 2))
        outputs = scope.values[place](inputs, rows * cols)
        return outputs[0] if term.is_scalar else from_entries(rows, cols, outputs)

    return code


def _moving_law(scope: Scope) -> Value:
    raise Undefined(MOVING_LAW)


def _derivative(term: Term) -> Code:
    if is_by_a_moment(term):
        return _moving_law
    point = compiled(term.args[2])
    return lambda scope: derivative(function_of(term, scope), point(scope))


def _directional(term: Term) -> Code:
    if is_by_a_moment(term):
        return _moving_law
    point, direction = map(compiled, term.args[2:])
    return lambda scope: directional(function_of(term, scope), point(scope), direction(scope))


def _by_outcome(code: Code, scope: Scope) -> list[Value]:
    return [code(scope.bind(outcome)) for outcome in scope.distribution.outcomes]


def _mean(values: Sequence[Value], scope: Scope) -> Value:
    return reduce(add, map(mul, scope.distribution.probabilities, values))


def _expect(term: Term) -> Code:
    body = compiled(term.args[0])
    return lambda scope: _mean(_by_outcome(body, scope), scope)


def _covariance(term: Term) -> Code:
    """Cov(u, v) = E uvᵀ - (E u)(E v)ᵀ."""
    left, right = map(compiled_matrix, term.args)

    def code(scope: Scope) -> Value:
        columns, rows = _by_outcome(left, scope), [*map(transpose, _by_outcome(right, scope))]
        return sub(_mean([*map(mul, columns, rows)], scope), mul(_mean(columns, scope), _mean(rows, scope)))

    return _fitted(term, code)


RULES: dict[str, Rule] = {
    "number": _number,
    "pi": lambda term: lambda scope: arb.pi(),
    **dict.fromkeys(("symbol", "random", "size", "index"), _symbol),
    "identity": _constant(lambda rows, cols: identity(rows)),
    "zeros": _constant(fmpq_mat),
    "ones": _constant(lambda rows, cols: fmpq_mat(rows, cols, [1] * (rows * cols))),
    "add": _add,
    "neg": _plain(neg),
    "mul": _mul,
    "div": _div,
    "pow": _pow,
    "hadamard": _entrywise(lambda *factors: reduce(mul, factors)),
    "max": _entrywise(elementary.maximum),
    "min": _entrywise(elementary.minimum),
    **{name: _entrywise(function) for name, function in elementary.ELEMENTWISE.items()},
    "factorial": _plain(elementary.factorial),
    "binomial": _plain(elementary.binomial),
    "softmax": _plain(_softmax),
    "transpose": lambda term: compiled(term.args[0]) if term.is_scalar else _plain(transpose)(term),
    "inverse": _on_matrices(algebra.inverse),
    "pinv": _on_matrices(algebra.pinv),
    "matrix_power": _matrix_power,
    "expm": _on_matrices(algebra.expm),
    "trace": _on_matrices(algebra.trace),
    "det": _on_matrices(algebra.det),
    "rank": _on_matrices(lambda matrix: fmpq(algebra.rank(matrix))),
    "eigmax": _on_matrices(algebra.eigmax),
    "eigmin": _on_matrices(lambda matrix: neg(algebra.eigmax(neg(matrix)))),
    "norm": lambda term: _plain(_NORMS[term.data])(term),
    "diag": _on_matrices(lambda vector: algebra.diag(entries(vector))),
    "diagonal": _on_matrices(lambda matrix: column(algebra.diagonal(matrix))),
    "kron": _on_matrices(algebra.kron),
    "vec": _on_matrices(algebra.vec),
    "vstack": _on_matrices(algebra.vstack),
    "hstack": _on_matrices(algebra.hstack),
    "entry": _entry,
    "row": _line,
    "column": _line,
    "build": _build,
    "sum": _sum,
    "product": _over_index(_product),
    "largest": _over_index(_extreme(elementary.maximum)),
    "smallest": _over_index(_extreme(elementary.minimum)),
    "indicator": _plain(lambda truth: ONE if truth.certainly() else ZERO),
    "cases": _cases,
    "call": _call,
    "named": lambda term: compiled(term.args[0]),
    "derivative": _derivative,
    "directional": _directional,
    "expect": _expect,
    "covariance": _covariance,
}
