"""Functions of scalars: exact where the result is rational, balls elsewhere, and each with its derivative."""

import math
from collections.abc import Callable

from flint import arb, fmpq

from verify.checking.evaluator.arithmetic import (
    HALF,
    ONE,
    ZERO,
    Jet,
    Value,
    add,
    chain,
    divide,
    entries,
    mul,
    neg,
    primal,
    reciprocal,
    signum,
    sub,
    total,
)
from verify.checking.evaluator.limits import MAX_ARGUMENT, check_bits
from verify.checking.evaluator.truth import Imprecise, Kink, Undefined


def _analytic(name: str, at_zero: int, slope: Callable[[Value, Value], Value]) -> Callable[[Value], Value]:
    """An entire function from its name in Arb, its value at 0, and its slope as a function of x and f(x)."""

    def function(x: Value) -> Value:
        if type(x) is Jet:
            result = function(x.value)
            return chain(x, result, slope(x.value, result))
        if x == 0:
            return fmpq(at_zero)
        if not abs(x) < MAX_ARGUMENT:
            raise Imprecise(f"{name} of a number past the limit of {MAX_ARGUMENT:,}")
        return getattr(arb(x), name)()

    return function


exp = _analytic("exp", 1, lambda x, y: y)
sin: Callable[[Value], Value] = _analytic("sin", 0, lambda x, y: cos(x))
cos: Callable[[Value], Value] = _analytic("cos", 1, lambda x, y: neg(sin(x)))
sinh: Callable[[Value], Value] = _analytic("sinh", 0, lambda x, y: cosh(x))
cosh: Callable[[Value], Value] = _analytic("cosh", 1, lambda x, y: sinh(x))
tanh = _analytic("tanh", 0, lambda x, y: sub(ONE, mul(y, y)))


arctan: Callable[[Value], Value] = _analytic("atan", 0, lambda x, y: reciprocal(add(ONE, mul(x, x))))


def arcsin(x: Value) -> Value:
    """By the half angle, which is defined at ±1 too."""
    return mul(fmpq(2), arctan(divide(x, add(ONE, sqrt(sub(ONE, mul(x, x)))))))


def arccos(x: Value) -> Value:
    return sub(arb.pi() / 2, arcsin(x))


def sigmoid(x: Value) -> Value:
    return reciprocal(add(ONE, exp(neg(x))))


def log(x: Value) -> Value:
    if type(x) is Jet:
        return chain(x, log(x.value), reciprocal(x.value))
    if signum(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return ZERO if x == 1 else arb(x).log()


def sqrt(x: Value) -> Value:
    return power(x, HALF)


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return _whole_power(reciprocal(base), -exponent)
    if exponent < 3:
        return mul(base, base) if exponent == 2 else base if exponent else ONE
    if type(base) is Jet:
        lower = _whole_power(base.value, exponent - 1)
        return chain(base, mul(lower, base.value), mul(fmpq(exponent), lower))
    if type(base) is fmpq and base in (0, 1, -1):
        return base if exponent % 2 else base * base
    check_bits(exponent * (base.height_bits() if type(base) is fmpq else 1))
    return base**exponent


def _rational_root(base: Value, degree: int) -> Value | None:
    if type(base) is not fmpq or degree > 64:
        return None
    root = fmpq(base.p.root(degree), base.q.root(degree))
    return root if root**degree == base else None


def power(base: Value, exponent: Value) -> Value:
    """0⁰ is 1. A negative base needs a whole exponent."""
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if signum(base) == 0 and signum(exponent) > 0:
        if type(base) is Jet:
            raise Kink("a root of zero")
        return ZERO
    if signum(base) <= 0:
        raise Undefined("a fractional power of a number that is not positive")
    if type(exponent) is not fmpq:
        return exp(mul(exponent, log(base)))
    if type(base) is Jet:
        result = power(base.value, exponent)
        return chain(base, result, mul(exponent, divide(result, base.value)))
    if (root := _rational_root(base, int(exponent.q))) is not None:
        return _whole_power(root, int(exponent.p))
    return arb(base).sqrt() if exponent == HALF else exp(mul(exponent, log(base)))


def side(x: Value) -> int:
    """The sign that x keeps near the point: on both sides of it, or just past it for a one-sided jet."""
    if (at_point := signum(x)) or type(x) is not Jet:
        return at_point
    if x.tag.one_sided and type(x.value) is not Jet and (heading := signum(x.partials.get(0, ZERO))):
        return heading
    raise Kink("a jump or a corner")


def sign(x: Value) -> Value:
    return fmpq(side(x))


def absolute(x: Value) -> Value:
    if type(x) is not Jet:
        return abs(x)
    if x.tag.corners is not None and x.partials:
        x.tag.corners.append(x)
        return Jet(x.tag, ZERO, {-len(x.tag.corners): ONE})
    if all(type(part) is fmpq and not part for part in x.partials.values()):
        return Jet(x.tag, absolute(x.value), {})  # |u| is flat wherever u is
    if x.tag.ties is not None and not signum(x):
        return mul(next(x.tag.ties), x)
    return x if side(x) > 0 else neg(x)


def maximum(*values: Value) -> Value:
    """max(a, b) = (a + b + |a - b|)/2, where the larger one is not plain to see."""
    result = values[0]
    for other in values[1:]:
        recording = any(type(x) is Jet and x.tag.corners is not None for x in (result, other))
        if recording or not (primal(result) > primal(other) or primal(result) < primal(other)):
            result = mul(HALF, add(add(result, other), absolute(sub(result, other))))
        elif primal(other) > primal(result):
            result = other
    return result


def minimum(*values: Value) -> Value:
    return neg(maximum(*map(neg, values)))


def floor(x: Value) -> Value:
    """Flat between whole numbers, where it jumps."""
    if type(x) is Jet:
        below = floor(primal(x))
        return below if side(sub(x, below)) > 0 else below - 1
    if type(x) is fmpq:
        return fmpq(x.floor())
    if not abs(x) < MAX_ARGUMENT or (whole := x.floor().unique_fmpz()) is None:
        raise Imprecise("a number too close to a whole number to round")
    return fmpq(whole)


def ceiling(x: Value) -> Value:
    return neg(floor(neg(x)))


def _whole(x: Value, least: int | None = None) -> int:
    if type(x) is not fmpq or x.q != 1 or (least is not None and x < least):
        raise Undefined("a factorial or a binomial coefficient of a number that is not a count")
    return int(x.p)


def factorial(x: Value) -> Value:
    count = _whole(x, 0)
    check_bits(count * (count.bit_length() - 2))
    return fmpq(math.factorial(count))


def binomial(x: Value, y: Value) -> Value:
    count, chosen = _whole(x, 0), _whole(y)
    if not 0 <= chosen <= count:
        return ZERO
    check_bits(min(count, min(chosen, count - chosen) * count.bit_length()))
    return fmpq(math.comb(count, chosen))


def length(value: Value) -> Value:
    """The 2-norm of all the entries."""
    items = entries(value)
    if len(items) == 1:
        return absolute(items[0])
    if type(value) is Jet and value.tag.one_sided and all(type(x.value) is fmpq and not x.value for x in items):
        return Jet(value.tag, ZERO, {key: length(part) for key, part in value.partials.items()})
    square = total(mul(x, x) for x in items)
    return square.nonnegative_part().sqrt() if type(square) is arb else sqrt(square)


ELEMENTWISE: dict[str, Callable[[Value], Value]] = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "abs": absolute,
    "sign": sign,
    "sigmoid": sigmoid,
    "sin": sin,
    "cos": cos,
    "tanh": tanh,
    "sinh": sinh,
    "cosh": cosh,
    "arcsin": arcsin,
    "arccos": arccos,
    "arctan": arctan,
    "floor": floor,
    "ceiling": ceiling,
}
