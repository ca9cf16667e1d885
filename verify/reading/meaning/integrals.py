"""The definite integrals and infinite sums that have a closed form: a polynomial, alone or times an exponential.

Each is written as a finite sum of derivatives or differences of the polynomial, so nothing is integrated symbolically.
Where it diverges, it has no value. The forms are trusted, as lemmas are, so each result names the one that it used.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from math import comb, factorial
from operator import add, mul

from derivations.terms import Term, as_term, cases, derivative, exp, pi, sqrt, substitute
from verify.reading.meaning.applying import dummy
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import ONE, bound_letters, name, parts, product
from verify.reading.syntax.tree import Chain, Node, Number, Operator, Product, Sum

_HIGHEST = 6  # the degree of a polynomial
_INFINITY = name(r"\infty")
_INTEGRALS = "only a polynomial, alone or times an exponential or a Gaussian, is integrated between stated limits"
_SUMS = "of infinite sums, only a polynomial times a geometric term is checked"
_TABLED = "the {} is taken from a table of closed forms"


def degree_in(term: Term, variable: Term) -> int:
    """A bound on its degree, which is past the highest if it is no polynomial."""
    if variable not in term.free:
        return 0
    inner = [degree_in(part, variable) for part in term.args]
    if term == variable:
        return 1
    if term.op == "mul":
        return sum(inner)
    if term.op == "pow" and term.args[1] == as_term(2) and term.args[0].op == "norm" and term.args[0].data == 2:
        return 2 * degree_in(term.args[0].args[0], variable)
    if term.op == "pow" and term.args[1].op == "number" and term.args[1].data.denominator == 1:
        return inner[0] * int(term.args[1].data) if term.args[1].data >= 0 else _HIGHEST + 1
    if term.op == "sum":
        return inner[1]
    if term.op in ("neg", "named", "transpose", "trace", "entry") or (term.op == "div" and not inner[1]):
        return inner[0]
    return max(inner) if term.op == "add" else _HIGHEST + 1


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "named":
        yield from _factors(term.args[0])
    elif term.op == "mul" and all(part.is_scalar for part in term.args):
        yield from (factor for part in term.args for factor in _factors(part))
    elif term.op in ("div", "neg"):
        yield from _factors(term.args[0])
        yield 1 / term.args[1] if term.op == "div" else -as_term(1)
    else:
        yield term


def _parted(term: Term, variable: Term, problem: str) -> tuple[Term, int, list[Term]]:
    """The product of the polynomial factors, its degree, and the other factors."""
    factors = list(_factors(term)) if term.is_scalar else []
    others = [factor for factor in factors if degree_in(factor, variable) > _HIGHEST]
    polynomial = reduce(mul, [factor for factor in factors if factor not in others] or [as_term(1)])
    if not factors or (degree := degree_in(polynomial, variable)) > _HIGHEST:
        raise UnsupportedError(problem)
    return polynomial, degree, others


def _slope(term: Term, variable: Term, point: Term | int, order: int) -> Term:
    for _ in range(order - 1):
        term = derivative(term, variable)
    return derivative(term, variable, point) if order else substitute(term, {variable: point})


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _leading(power: Term, variable: Term, degree: int) -> Term:
    """The coefficient of the highest power of the variable, free of derivatives where it can be read off."""
    parts = [(part, degree_in(part, variable)) for part in power.args]
    if not degree or power == variable:
        return as_term(1) if degree else power
    if power.op in ("named", "neg", "div"):
        inner = _leading(power.args[0], variable, degree)
        if power.op == "div":
            return -(inner.args[0] / power.args[1]) if inner.op == "neg" else inner / power.args[1]
        return _negated(inner) if power.op == "neg" else inner
    if power.op == "add":
        return reduce(add, (_leading(part, variable, degree) for part, own in parts if own == degree))
    if power.op == "pow" and power.args[0].op != "norm" and parts[0][1] > 0:
        parts = [parts[0]] * int(power.args[1].data)
    elif power.op != "mul" or not all(part.is_scalar for part in power.args):
        return _slope(power, variable, 0, degree) / factorial(degree)
    factors = [_leading(part, variable, own) for part, own in parts]
    unsigned = [factor.args[0] if factor.op == "neg" else factor for factor in factors]
    whole = reduce(mul, [factor for factor in unsigned if factor != as_term(1)] or [as_term(1)])
    return -whole if sum(factor.op == "neg" for factor in factors) % 2 else whole


def _in_variable(scope: Scope, form: Form, body: Node) -> tuple[Term, Term]:
    variable = dummy(scope, as_term(0), form.latex)
    with scope.binding({form: variable}):
        return variable, scope.sizes.fresh(scope.value(body))


def _infinite(node: Node) -> int:
    """1 for ∞, −1 for −∞ and 0 for anything else."""
    if isinstance(node, Sum) and node.terms == (_INFINITY,):
        return 1 if node.signs == ("+",) else -1
    return int(node == _INFINITY)


def _integrand(body: Node) -> tuple[Node, Node]:
    """What stands before the dx, and the x."""
    if isinstance(body, Sum):
        last, letter = _integrand(body.terms[-1])
        return replace(body, terms=(*body.terms[:-1], last)), letter
    if not isinstance(body, Product) or body.factors[-2] != name("d"):
        raise UnsupportedError(_INTEGRALS)
    return product(body.factors[:-2], body.operators[:-2]) if body.factors[:-2] else ONE, body.factors[-1]


def integral(scope: Scope, node: Operator) -> Term:
    body, letter = _integrand(node.body)
    form = scope.alphabet.form(letter)
    if form is None or form.ident.bold or node.sub is None or node.sup is None:
        raise UnsupportedError(_INTEGRALS)
    variable, value = _in_variable(scope, form, body)
    polynomial, degree, others = _parted(value, variable, _INTEGRALS)
    scope.notes.append(_TABLED.format("integral"))
    ends, orders = (_infinite(node.sub), _infinite(node.sup)), range(degree + 1)
    if not others and ends == (0, 0):  # Taylor's formula, integrated term by term
        low, high = scope.value(node.sub), scope.value(node.sup)
        return reduce(
            add, (_slope(polynomial, variable, low, k) * (high - low) ** (k + 1) / factorial(k + 1) for k in orders)
        )
    if not others or any(factor.op != "exp" for factor in others):
        raise UnsupportedError(_INTEGRALS)
    power = reduce(add, (factor.args[0] for factor in others))
    if degree_in(power, variable) == 1 and ends in ((0, 0), (0, 1)):  # by parts
        rate = _negated(_leading(power, variable, 1))

        def beyond(end: Term) -> Term:
            series = reduce(add, (_slope(polynomial, variable, end, k) / rate ** (k + 1) for k in orders))
            return exp(_slope(power, variable, end, 0)) * series

        if not ends[1]:
            return beyond(scope.value(node.sub)) - beyond(scope.value(node.sup))
        return cases((beyond(scope.value(node.sub)), rate > 0))
    if degree_in(power, variable) == 2 and ends == (-1, 1):  # the moments of a Gaussian about its mean
        decay = _negated(_leading(power, variable, 2))
        precision = 2 * decay
        mean = _slope(power, variable, 0, 1) / precision
        moments = (
            _slope(polynomial, variable, mean, k) / ((2 * precision) ** (k // 2) * factorial(k // 2))
            for k in orders[::2]
        )
        return cases((sqrt(pi / decay) * exp(_slope(power, variable, mean, 0)) * reduce(add, moments), decay > 0))
    raise UnsupportedError(_INTEGRALS)


def is_endless(node: Operator) -> bool:
    return node.name == "sum" and node.sup is not None and _infinite(node.sup) == 1


def geometric(scope: Scope, node: Operator) -> Term:
    """From k = a, Σ p(k) qᵏ⁻ᵃ = Σⱼ Δʲp(a) qʲ / (1 − q)ʲ⁺¹, where Δ is the forward difference and |q| < 1."""
    letters, first = bound_letters(node), node.sub.sides[-1] if isinstance(node.sub, Chain) else None
    form = scope.alphabet.form(letters[0]) if len(letters) == 1 else None
    if form is None or not isinstance(first, Number) or letters[0].text in {*scope.indices, *scope.free_indices}:
        raise UnsupportedError(_SUMS)
    if any(letters[0] in parts(place) for each in scope.alphabet.forms(node.body) for place in each.positions):
        raise UnsupportedError(_SUMS)
    variable, value = _in_variable(scope, form, node.body)
    polynomial, degree, others = _parted(value, variable, _SUMS)
    if len(others) != 1 or others[0].op != "pow" or variable in others[0].args[0].free:
        raise UnsupportedError(_SUMS)
    (ratio, power), start = others[0].args, int(first.text)
    offset = 0 if power == variable else -1 if power == variable - 1 else 1 if power == variable + 1 else None
    if offset is None:
        raise UnsupportedError(_SUMS)
    scope.notes.append(_TABLED.format("infinite sum"))

    def difference(order: int) -> Term:
        values = (comb(order, k) * _slope(polynomial, variable, start + k, 0) for k in range(order + 1))
        return reduce(add, (each if (order - k) % 2 == 0 else -each for k, each in enumerate(values)))

    total = reduce(
        add, (difference(j) * ratio ** (start + offset + j) / (1 - ratio) ** (j + 1) for j in range(degree + 1))
    )
    return cases((total, abs(ratio) < 1))
