"""The derivative along a direction, with one rule per operator, and from it the entries of any derivative."""

from collections.abc import Callable
from functools import lru_cache

from derivations import terms as t
from derivations.kernel.notation import axes, expansion
from derivations.kernel.polynomials import Unsupported
from derivations.terms import Term

Differential = Callable[[Term], Term]


def _linear(term: Term, d: Differential) -> Term:
    return term.with_args(*map(d, term.args))


def _selection(term: Term, d: Differential) -> Term:
    return term.with_args(d(term.args[0]), *term.args[1:])


def _under_indices(term: Term, d: Differential) -> Term:
    return term.with_args(*term.bound, d(term.body))


def _bilinear(term: Term, d: Differential) -> Term:
    args = term.args
    return t.apply("add", *(term.with_args(*args[:k], d(arg), *args[k + 1 :]) for k, arg in enumerate(args)))


def _chain(slope: Callable[[Term], Term]) -> Callable[[Term, Differential], Term]:
    return lambda term, d: t.hadamard(slope(term.args[0]), d(term.args[0]))


def _beside_square(u: Term, sign: int) -> Term:
    return t.filled("ones", u.shape) + sign * t.hadamard(u, u)


def _quotient(term: Term, d: Differential) -> Term:
    top, bottom = term.args
    return t.hadamard(d(top), t.filled("ones", term.shape)) / bottom - t.hadamard(term, d(bottom)) / bottom


def _power(term: Term, d: Differential) -> Term:
    base, exponent = term.args
    if t.canonical(exponent) == t.as_term(0):
        return t.filled("zeros", term.shape)
    lowered = t.entrywise_power(base, exponent - t.filled("ones", exponent.shape))
    result = t.hadamard(exponent, lowered, d(base))
    if (change := d(exponent)) != t.filled("zeros", exponent.shape):
        result += t.hadamard(term, t.log(base), change)
    return result


def _product(term: Term, d: Differential) -> Term:
    return term * t.summation(term.args[0], d(term.body) / term.body)


def _call(term: Term, d: Differential) -> Term:
    """The chain rule. Through two arguments at once it would need more than the derivative by each."""
    changes = [(k, change) for k, arg in enumerate(term.args) if (change := d(arg)) != t.filled("zeros", arg.shape)]
    if len(changes) != 1:
        raise Unsupported("the chain rule through several arguments")
    slope, change = partial(term, changes[0][0]), changes[0][1]
    return t.inner(slope, change) if term.is_scalar else slope * change


def partial(call: Term, k: int) -> Term:
    z = t.fresh(t.symbol("z", call.args[k].shape), [call])
    return t.derivative(call.with_args(*call.args[:k], z, *call.args[k + 1 :]), z, call.args[k])


def slot(derivative: Term) -> int | None:
    """Which argument of an unspecified function this is the derivative by, if it is no more than that."""
    x, call = derivative.args[0], t.canonical(derivative.body)
    places = [k for k, arg in enumerate(call.args) if x in arg.free] if call.op == "call" else []
    return places[0] if len(places) == 1 and call.args[places[0]] == x else None


DIFFERENTIALS: dict[str, Callable[[Term, Differential], Term]] = {
    **dict.fromkeys(("add", "neg", "transpose", "vstack", "hstack", "vec", "expect"), _linear),
    **dict.fromkeys(("mul", "hadamard", "kron"), _bilinear),
    **dict.fromkeys(("sum", "build"), _under_indices),
    "entry": _selection,
    "div": _quotient,
    "pow": _power,
    "exp": _chain(t.exp),
    "log": _chain(lambda u: 1 / u),
    "sqrt": _chain(lambda u: 1 / (2 * t.sqrt(u))),
    "abs": _chain(t.sign),
    "sign": _chain(lambda u: 0 * u),
    "sin": _chain(t.cos),
    "cos": _chain(lambda u: -t.sin(u)),
    "arcsin": _chain(lambda u: 1 / t.sqrt(_beside_square(u, -1))),
    "arccos": _chain(lambda u: -1 / t.sqrt(_beside_square(u, -1))),
    "arctan": _chain(lambda u: 1 / _beside_square(u, 1)),
    "inverse": lambda term, d: -(term * d(term.args[0]) * term),
    "det": lambda term, d: term * t.trace(term.args[0].inv() * d(term.args[0])),
    "product": _product,
    "call": _call,
}


def differential(term: Term, x: Term, dx: Term) -> Term:
    """The derivative of the term as x moves along dx, wherever `conditions` has it smooth."""

    def d(part: Term) -> Term:
        if x not in t.canonical(part).free or part == x:
            return dx if part == x else t.filled("zeros", part.shape)
        if part.op == "cases" and all(x not in t.canonical(test).free for test in part.args[1::2]):
            return t.cases(*zip(map(d, part.args[::2]), part.args[1::2], strict=True))  # each keeps its guard
        if (plainer := expanded(part)) is not None:
            return d(plainer)
        if part.op not in DIFFERENTIALS:
            raise Unsupported(f"the derivative of {part.op}")
        for var in part.bound:
            if var in dx.free:
                new = t.fresh(var, [part.body, dx, *part.bound])
                part = part.with_args(
                    *(new if old == var else old for old in part.bound), t.substitute(part.body, {var: new})
                )
        return DIFFERENTIALS[part.op](part, d)

    return d(term)


@lru_cache(maxsize=1 << 12)
def expanded(term: Term) -> Term | None:
    """`expansion`, and for a derivative its entries: the differentials along the unit matrices."""
    if term.op != "derivative":
        return expansion(term)
    if slot(term) is not None:
        return None
    x, value, point = term.args
    if x.is_scalar:
        return t.substitute(differential(value, x, t.as_term(1)), {x: point})
    i, j = axes(x.shape, term, value)
    rows, cols = axes(x.shape, i, j)
    unit = t.build(rows, cols, t.indicator(t.all_of(t.eq(rows, i), t.eq(cols, j))))
    change = t.substitute(differential(value, x, unit), {x: point})
    if value.is_scalar:
        return t.build(i, j, change)
    k, _ = axes(change.shape, change, i)
    return t.build(k, i, t.summation(j, change[k]))
