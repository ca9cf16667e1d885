"""Operators that are short for others, and statements that are short for others."""

from collections.abc import Callable
from functools import reduce

from derivations import terms as t
from derivations.kernel.polynomials import Unsupported
from derivations.terms import Shape, Term


def axes(shape: Shape, *avoid: Term) -> tuple[Term, Term]:
    """New indices over the rows and the columns of a shape."""
    row = t.fresh(t.axis("i", shape.rows, shape.origin[0]), avoid)
    return row, t.fresh(t.axis("j", shape.cols, shape.origin[1]), [*avoid, row])


def _entry_sum(value: Term) -> Term:
    i, j = axes(value.shape, value)
    return t.summation(i, t.summation(j, value[i, j]))


def _unit(term: Term) -> Term:
    return t.filled("ones", term.shape)


def _spread(value: Term, whole: Term) -> Term:
    return value * _unit(whole) if value.is_scalar and not whole.is_scalar else value


def _extreme(side: int) -> Callable[[Term], Term]:
    def rule(term: Term) -> Term:
        return reduce(lambda a, b: (a + b + side * abs(a - b)) / 2, (_spread(arg, term) for arg in term.args))

    return rule


def _norm(term: Term) -> Term | None:
    value = term.args[0]
    if term.data == 1:
        return _entry_sum(abs(value))
    return t.sqrt(t.inner(value, value)) if term.data == 2 else None


def factors(value: Term) -> list[tuple[Term, int]]:
    """A product of scalars and their positive whole powers, taken apart: it is zero just where a factor is."""
    if value.op == "mul" and all(arg.is_scalar for arg in value.args):
        return [factor for arg in value.args for factor in factors(arg)]
    count = value.args[1].data if value.op == "pow" and value.args[1].op == "number" else 0
    if count and count.denominator == 1 and value.args[0].op != "norm":
        return [(base, int(count) * inner) for base, inner in factors(value.args[0])]
    return [(value, 1)]


def _power(term: Term) -> Term | None:
    """A reciprocal goes factor by factor. ‖v‖² has no kink, so it is not taken as the square of a root."""
    if term.args[1] == t.as_term(-1) and (parts := factors(term.args[0])) != [(term.args[0], 1)]:
        return t.hadamard(*(t.entrywise_power(t.entrywise_power(part, -1), count) for part, count in parts))
    base, exponent = (t.canonical(arg) for arg in term.args)
    if base.op == "norm" and base.data == 2 and exponent.op == "number" and exponent.data % 2 == 0:
        value = t.unnamed(term.args[0]).args[0]
        return t.entrywise_power(t.inner(value, value), exponent.data / 2)
    return None


def _matrix_power(term: Term) -> Term | None:
    base, count = term.args[0], t.as_size(term.args[1])
    indexed = any(var.op == "index" for var in t.canonical(term.args[1]).free)  # SymPy would cancel two of one name
    if indexed or not count.is_Integer or abs(count) > 8:
        return None
    return reduce(Term.__mul__, [base if count > 0 else base.inv()] * abs(int(count)), t.filled("identity", base.shape))


def _diag(term: Term) -> Term:
    i, j = axes(term.shape, term)
    return t.build(
        i, j, term.args[0][i] * t.filled("identity", term.shape)[i, j] if not term.is_scalar else term.args[0]
    )


def _diagonal(term: Term) -> Term:
    i, _ = axes(term.shape, term)
    return t.build(i, None, Term("entry", (term.args[0], i, i), (term.shape.origin[0],) * 2))


def _line(term: Term) -> Term:
    whole, position = term.args
    (i, j), origin = axes(whole.shape, term), whole.shape.origin
    if term.op == "row":
        return t.build(None, j, Term("entry", (whole, position, j), (term.data, origin[1])))
    return t.build(i, None, Term("entry", (whole, i, position), (origin[0], term.data)))


def _cases(term: Term) -> Term:
    result = t.filled("zeros", term.shape)
    for value, condition in reversed(list(zip(term.args[::2], term.args[1::2], strict=True))):
        result = t.indicator(condition) * value + (1 - t.indicator(condition)) * result
    return result


def _covariance(term: Term) -> Term:
    left, right = (arg - t.expect(arg) for arg in term.args)
    return t.expect(left * right.T)


EXPANSIONS: dict[str, Callable[[Term], Term | None]] = {
    "named": lambda term: term.args[0],
    "sigmoid": lambda term: 1 / (_unit(term) + t.exp(-term.args[0])),
    "softmax": lambda term: t.exp(term.args[0]) / _entry_sum(t.exp(term.args[0])),
    "sinh": lambda term: (t.exp(term.args[0]) - t.exp(-term.args[0])) / 2,
    "cosh": lambda term: (t.exp(term.args[0]) + t.exp(-term.args[0])) / 2,
    "tanh": lambda term: t.sinh(term.args[0]) / t.cosh(term.args[0]),
    "max": _extreme(1),
    "min": _extreme(-1),
    "norm": _norm,
    "pow": _power,
    "matrix_power": _matrix_power,
    "inverse": lambda term: inner.args[0] if (inner := t.unnamed(term.args[0])).op == "inverse" else None,
    "trace": lambda term: _entry_sum(t.diagonal(term.args[0])),
    "diag": _diag,
    "diagonal": _diagonal,
    "row": _line,
    "column": _line,
    "cases": _cases,
    "covariance": _covariance,
}


def expansion(term: Term) -> Term | None:
    """The same value in plainer operators, if there are any."""
    return EXPANSIONS[term.op](term) if term.op in EXPANSIONS else None


def _new(name: str, shape: Shape, *avoid: Term) -> Term:
    return t.fresh(t.symbol(name, shape), avoid)


def _loewner(statement: Term) -> Term:
    larger, smaller = statement.args if statement.op in ("succeq", "succ") else statement.args[::-1]
    gap = larger if smaller.op == "zeros" else larger - smaller
    v = _new("v", Shape(gap.shape.rows, origin=(gap.shape.origin[0], 1)), statement)
    form = v.T * gap * v
    return t.all_of(
        t.symmetric(gap), t.forall(v, form >= 0 if "eq" in statement.op else t.implies(t.ne(v, 0), form > 0))
    )


def _independent_columns(statement: Term) -> Term:
    matrix = statement.args[0]
    v = _new("v", Shape(matrix.shape.cols, origin=(matrix.shape.origin[1], 1)), statement)
    return t.forall(v, t.implies(t.eq(matrix * v, 0), t.eq(v, 0)))


def _convex(statement: Term) -> Term:
    u = _new("u", statement.args[0].shape, statement)
    v = _new("v", u.shape, statement, u)
    s = _new("s", t.SCALAR, statement, u, v)
    between = t.instance(statement, s * u + (1 - s) * v)
    chord = s * t.instance(statement, u) + (1 - s) * t.instance(statement, v)
    if statement.op == "convex":
        return t.forall([u, v, s], t.implies(t.all_of(s >= 0, s <= 1), between <= chord))
    return t.forall([u, v, s], t.implies(t.all_of(s > 0, s < 1, t.ne(u, v)), between < chord))


def _supporting(statement: Term) -> Term:
    """`minimises` and `subgradient`: the function lies above a plane through the point."""
    x, point = t.fresh(statement.args[0], [statement]), statement.args[2]
    floor = t.instance(statement, point)
    if statement.op == "subgradient":
        floor += t.inner(statement.args[3], x - point)
    return t.forall(x, t.instance(statement, x) >= floor)


_STATEMENTS: dict[str, Callable[[Term], Term]] = {
    "iff": lambda statement: t.all_of(t.implies(*statement.args), t.implies(*statement.args[::-1])),
    "not": lambda statement: t.implies(statement.args[0], t.FALSE),
    "ne": lambda statement: t.implies(t.eq(*statement.args), t.FALSE),
    "symmetric": lambda statement: t.eq(statement.args[0].T, statement.args[0]),
    **dict.fromkeys(t.LOEWNER, _loewner),
    "full_column_rank": _independent_columns,
    "invertible": _independent_columns,  # for a square matrix
    "convex": _convex,
    "strictly_convex": _convex,
    "minimises": _supporting,
    "subgradient": _supporting,
}
DEFINED = frozenset(_STATEMENTS)


def definition(statement: Term) -> Term:
    if statement.op not in _STATEMENTS:
        raise Unsupported(f"{statement.op} has no definition")
    return _STATEMENTS[statement.op](statement)
