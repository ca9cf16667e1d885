"""The differential of a term: one rule for each operator."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from operator import add

import sympy

from derivations.terms import (
    ELEMENTWISE,
    Term,
    apply,
    as_term,
    derivative,
    diag,
    entrywise_power,
    filled,
    hadamard,
    index,
    inner,
    instance,
    log,
    renamed,
    scalar,
    sign,
    summation,
    trace,
)
from derivations.terms.bridge import broadcast, from_sympy, to_sympy

Differential = Callable[[Term], Term]
Rule = Callable[[Term, Differential], Term]


class NoDerivative(ValueError):
    """The term has no derivative that can be written in matrix notation."""


def differential(term: Term, variable: Term, change: Term) -> Term:
    """The first-order change in `term` when the symbol `variable` moves by `change`, wherever it is differentiable."""

    @cache
    def d(part: Term) -> Term:
        if part == variable:
            return change
        if variable not in part.free:
            return filled("zeros", part.shape)
        if part.op not in DIFFERENTIALS:
            raise NoDerivative(f"there is no rule for the derivative of {part.op.replace('_', ' ')} in {part}")
        return DIFFERENTIALS[part.op](apart_from(part, change), d)

    return d(term)


def unused(variable: Term, avoid: Iterable[Term]) -> Term:
    """An index under a name that none of the terms uses, whether free or bound."""
    taken = {part.name for term in avoid for part in term.walk() if part.op in ("index", "size", "symbol")}
    names = [variable.name, *"klpqrs", *(f"k_{{{number}}}" for number in range(len(taken) + 1))]
    return renamed(variable, next(name for name in names if name not in taken))


def apart_from(binder: Term, other: Term) -> Term:
    """With bound indices renamed where `other` has a symbol of the same name."""
    names = {symbol.name for symbol in other.free}
    if not any(var.op == "index" and var.name in names for var in binder.bound):
        return binder
    bound: list[Term] = []
    for var in binder.bound:
        bound.append(unused(var, [binder, other, *bound]) if var.name in names else var)
    return binder.with_args(*bound, instance(binder, *bound))


def is_zero(term: Term) -> bool:
    return term == filled("zeros", term.shape)


def _total(term: Term, parts: Iterable[Term]) -> Term:
    return reduce(add, [*parts] or [filled("zeros", term.shape)])


def _linear(term: Term, d: Differential) -> Term:
    return term.with_args(d(term.args[0]), *term.args[1:])


def _each(term: Term, d: Differential) -> Term:
    return term.with_args(*map(d, term.args))


def _bilinear(term: Term, d: Differential) -> Term:
    left, right = term.args
    pairs = ((d(left), right, d(left)), (left, d(right), d(right)))
    return _total(term, (term.with_args(a, b) for a, b, change in pairs if not is_zero(change)))


def _chained(term: Term, d: Differential, *slopes: Term) -> Term:
    """Σ slope ⊙ d(argument)."""
    changes = zip(slopes, map(d, term.args), strict=True)
    return _total(term, (_times(slope, change) for slope, change in changes if not is_zero(change)))


def _times(left: Term, right: Term) -> Term:
    return left * right if left.is_scalar or right.is_scalar else hadamard(left, right)


def _quotient(term: Term, d: Differential) -> Term:
    top, bottom = term.args
    parts = [d(top) / bottom] * (not is_zero(d(top)))
    return _total(term, parts + [-_times(top / entrywise_power(bottom, 2), d(bottom))] * (not is_zero(d(bottom))))


def _power(term: Term, d: Differential) -> Term:
    base, power = term.args
    lowered = entrywise_power(base, power - filled("ones", power.shape))
    return _chained(term, d, _times(power, lowered), _times(term, log(base)))


_U = scalar("u")


@cache
def _slope(op: str) -> Term:
    """f′(u), from SymPy. The spike in the derivative of sign is left out: there is no derivative there."""
    slope = sympy.diff(to_sympy(apply(op, _U)), to_sympy(_U))
    return from_sympy(slope.replace(sympy.DiracDelta, lambda *args: sympy.S.Zero))


def _elementwise(term: Term, d: Differential) -> Term:
    return _chained(term, d, broadcast(_slope(term.op), {_U: term.args[0]}))


def _extreme(term: Term, d: Differential) -> Term:
    """max(a, b) = (a + b + |a − b|)/2, and min likewise."""
    first, second = (arg * filled("ones", term.shape) if arg.is_scalar else arg for arg in term.args)
    side, ones = sign(first - second if term.op == "max" else second - first), filled("ones", term.shape)
    return _chained(term, d, (ones + side) / 2, (ones - side) / 2)


def _softmax(term: Term, d: Differential) -> Term:
    column = term if term.shape.is_column else term.T
    jacobian = diag(column) - column * column.T
    return jacobian * d(term.args[0]) if term.shape.is_column else d(term.args[0]) * jacobian


def _norm(term: Term, d: Differential) -> Term:
    value = term.args[0]
    if term.data not in (1, 2):
        raise NoDerivative(f"there is no rule for the derivative of {term}")
    return inner(sign(value), d(value)) if term.data == 1 else inner(value, d(value)) / term


def _pinv(term: Term, d: Differential) -> Term:
    """Where the rank stays the same."""
    A, dA = term.args[0], d(term.args[0])
    left, right = (filled("identity", part.shape) - part for part in (term * A, A * term))
    return -(term * dA * term) + term * term.T * dA.T * right + left * dA.T * term.T * term


def _matrix_power(term: Term, d: Differential) -> Term:
    base, power = term.args
    if power.op == "neg":
        return d(term.with_args(base, power.args[0]).inv())
    if power.op == "number" and power.data <= 8:
        return d(reduce(lambda left, right: left * right, [base] * int(power.data), filled("identity", base.shape)))
    if power.op not in ("number", "size"):
        raise NoDerivative(f"the sign of the exponent in {term} is not known")
    k = unused(index("k", 1, power), [term, d(base)])
    return summation(k, term.with_args(base, k - 1) * d(base) * term.with_args(base, power - k))


def _over_indices(term: Term, d: Differential) -> Term:
    return term.with_args(*term.bound, d(term.body))


def _cases(term: Term, d: Differential) -> Term:
    return term.with_args(*(arg if arg.is_statement else d(arg) for arg in term.args))


def _call(term: Term, d: Differential) -> Term:
    """The chain rule, with the derivatives of the unspecified function left standing."""
    parts = []
    for place, arg in enumerate(term.args):
        if not is_zero(d(arg)):
            variable = unused(Term("symbol", data=("u", arg.shape.rows, arg.shape.cols, arg.shape.origin)), [term])
            slope = derivative(term.with_args(*term.args[:place], variable, *term.args[place + 1 :]), variable, arg)
            parts.append(inner(slope, d(arg)) if term.is_scalar else slope * d(arg))
    return _total(term, parts)


def _derivative(term: Term, d: Differential) -> Term:
    """Of a derivative left standing: the next one, if only the point moves."""
    variable, value, point = term.args
    if not all(is_zero(d(symbol)) for symbol in value.free - {variable}):
        raise NoDerivative(f"work out {term} before differentiating it again")
    slope = derivative(derivative(value, variable), variable, point)
    return inner(slope, d(point)) if term.is_scalar else slope * d(point)


DIFFERENTIALS: dict[str, Rule] = {
    **dict.fromkeys(("add", "vstack", "hstack"), _each),
    **dict.fromkeys(("neg", "transpose", "trace", "diag", "diagonal", "entry", "row", "column", "vec"), _linear),
    "expect": _linear,
    **dict.fromkeys(("mul", "hadamard", "kron", "covariance"), _bilinear),
    **dict.fromkeys(ELEMENTWISE, _elementwise),
    **dict.fromkeys(("max", "min"), _extreme),
    **dict.fromkeys(("sum", "build"), _over_indices),
    "div": _quotient,
    "pow": _power,
    "softmax": _softmax,
    "inverse": lambda term, d: -(term * d(term.args[0]) * term),
    "pinv": _pinv,
    "matrix_power": _matrix_power,
    "det": lambda term, d: term * trace(term.args[0].inv() * d(term.args[0])),
    "norm": _norm,
    "product": lambda term, d: term * summation(term.args[0], d(term.body) / term.body),
    "indicator": lambda term, d: as_term(0),
    "cases": _cases,
    "named": lambda term, d: d(term.args[0]),
    "call": _call,
    "derivative": _derivative,
}
