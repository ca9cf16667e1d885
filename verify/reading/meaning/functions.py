"""The functions that are known by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from derivations.terms import (
    Term,
    apply,
    cos,
    cosh,
    derivative,
    det,
    diag,
    diagonal,
    exp,
    log,
    maximum,
    rank,
    sin,
    sinh,
    softmax,
    sqrt,
    trace,
    vec,
)
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import bracket_of
from verify.reading.meaning.applying import dummy, entrywise
from verify.reading.meaning.choices import MisfitError, Option, UnsupportedError
from verify.reading.meaning.counting import chosen_from
from verify.reading.meaning.positions import position
from verify.reading.meaning.powers import exponential, raised
from verify.reading.meaning.probability import moment
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, counter, dotted, implied_letters
from verify.reading.notation.dots import run
from verify.reading.notation.rewriting import is_dots, listed, product
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Call, Group, Mark, Node, Number, Product, Script, Sum


def _of_square(op: Callable[[Term], Term], verb: str) -> Callable[[Scope, Term], Term]:
    return lambda scope, value: value if value.is_scalar else op(algebra.squared(scope, value, verb))


def _entrywise(op: str) -> Callable[[Scope, Term], Term]:
    return lambda scope, value: apply(op, value)


def _diag(scope: Scope, value: Term) -> Term:
    if value.shape.is_vector:
        return diag(value)
    entries = diagonal(algebra.squared(scope, value, "take the diagonal of"))
    return diag(entries) if scope.choices.either("diag", False, "diag keeps the diagonal of a matrix") else entries


def _log(scope: Scope, value: Term) -> Term:
    if not value.shape.is_vector:
        scope.unsure.append("the logarithm of a matrix has several meanings")
    return log(value)


def _softmax(scope: Scope, value: Term) -> Term:
    if value.is_scalar:
        raise MisfitError("softmax takes a vector", (value,))
    if not value.shape.is_vector:
        raise UnsupportedError("the softmax of a matrix may run along its rows or its columns")
    return softmax(value)


def _log_sum_exp(scope: Scope, value: Term) -> Term:
    if value.is_scalar:
        raise MisfitError("logsumexp takes a vector", (value,))
    return log(algebra.over_entries(scope, "sum", value, exp))


_determinant = _of_square(det, "take the determinant of")
FUNCTIONS: dict[str, Callable[[Scope, Term], Term]] = {
    **{op: _entrywise(op) for op in ("sin", "cos", "sinh", "cosh", "tanh", "abs", "sign", "sigmoid")},
    **{op: _entrywise(op) for op in ("arcsin", "arccos", "arctan")},
    "log": _log,
    "ln": _log,
    "exp": exponential,
    "sqrt": lambda scope, value: sqrt(value),
    "tan": lambda scope, value: sin(value) / cos(value),
    "cot": lambda scope, value: cos(value) / sin(value),
    "sec": lambda scope, value: 1 / cos(value),
    "csc": lambda scope, value: 1 / sin(value),
    "coth": lambda scope, value: cosh(value) / sinh(value),
    "sech": lambda scope, value: 1 / cosh(value),
    "logsumexp": _log_sum_exp,
    "vec": lambda scope, value: value if value.shape.is_column else vec(value),
    "adj": lambda scope, value: _determinant(scope, value) * algebra.inverse(scope, value),
    "softmax": _softmax,
    "softplus": lambda scope, value: log(algebra.plus(scope, exp(value), algebra.ONE_TERM)),
    "relu": lambda scope, value: maximum(value, 0),
    "logit": lambda scope, value: log(value / algebra.plus(scope, algebra.ONE_TERM, -value)),
    "tr": _of_square(trace, "take the trace of"),
    "det": _determinant,
    "logdet": lambda scope, value: log(_determinant(scope, value)),
    "rank": lambda scope, value: rank(value),
    "diag": _diag,
}


def call(scope: Scope, node: Call) -> Term:
    if isinstance(node.argument, Product) and (narrower := _narrower(scope, node, node.argument)) is not None:
        return scope.value(narrower)
    if isinstance(node.sup, Mark) and node.sup.text == "'" and node.function in FUNCTIONS:
        return _primed(scope, node)
    value = _called(scope, node)
    if node.sub is not None and node.function == "softmax" and scope.alphabet.is_index(node.sub):
        value = algebra.entry(scope, value, position(scope, node.sub))
    elif node.sub is not None and node.function == "log":
        value = value / log(exp(1) if spell(node.sub) == "e" else scope.value(node.sub))
    elif node.function == "log" and not scope.context.names(*scope.written):
        bases = [Option(0), *(Option(base, f"logarithms are to base {base}") for base in (2, 10))]
        value = value / log(base) if (base := scope.choices.choose("base", bases)) else value
    elif node.sub is not None and node.function not in ("var", "cov"):
        raise UnsupportedError(f"the subscript on {node.function} has no known meaning")
    if isinstance(node.sup, Sum):
        raise UnsupportedError(f"the superscript on {node.function} may mean an inverse function")
    return value if node.sup is None else raised(scope, value, node.sup)


def _primed(scope: Scope, node: Call) -> Term:
    def slope(point: Term) -> Term:
        variable = dummy(scope, point)
        return derivative(FUNCTIONS[node.function](scope, variable), variable, scope.sizes.fresh(point))

    argument = scope.value(node.argument)
    return slope(argument) if argument.is_scalar else entrywise(scope, argument, slope)


def _narrower(scope: Scope, node: Call, argument: Product) -> Node | None:
    """With no brackets, log x y may be (log x) y."""
    factors = argument.factors
    first = 1 + (isinstance(bracket_of(factors[1]), Group) and scope.alphabet.form(factors[0]) is not None)
    if first == len(factors) or isinstance(factors[0], Number):
        return None
    likely = node.function in ("det", "sign", "rank") and any(argument.operators[first - 1 : first])
    if not scope.choices.either(("argument", node), likely, f"{node.function} takes one factor"):
        return None
    inner = replace(node, argument=product(factors[:first], argument.operators[: first - 1]))
    return product((inner, *factors[first:]), argument.operators[first - 1 :])


def _called(scope: Scope, node: Call) -> Term:
    name, argument = node.function, node.argument
    inside = argument.body if isinstance(argument, Group) and argument.open in "([{" else argument
    if name in ("var", "cov"):
        return moment(scope, "covariance", inside)
    if name == "corr" and len(listed(inside)) == 2:
        spreads = [moment(scope, "covariance", item) for item in listed(inside)]
        return moment(scope, "covariance", inside) / sqrt(algebra.times(scope, *spreads))
    if name == "binom":
        return chosen_from(scope, *listed(inside))
    if name == "diag" and (entries := _listed_entries(scope, inside)) is not None:
        return diag(entries)
    if name in ("min", "max") and len(listed(inside)) > 1 and not any(map(is_dots, listed(inside))):
        return reduce(lambda left, right: algebra.paired(scope, name, left, right), map(scope.value, listed(inside)))
    if name in ("min", "max") and (pattern := run(listed(inside))) and not (pattern.head or pattern.tail):
        return dotted(scope, "largest" if name == "max" else "smallest", pattern)
    if name in ("min", "max") and not (value := scope.value(inside)).is_scalar:
        return algebra.over_entries(scope, "largest" if name == "max" else "smallest", value)
    if name == "softmax" and isinstance(inside, Script) and inside.sub is not None and scope.value(inside).is_scalar:
        whole = inside.base if inside.sup is None else replace(inside, sub=None)
        return algebra.entry(scope, _softmax(scope, scope.value(whole)), position(scope, inside.sub))
    if name not in FUNCTIONS:
        raise UnsupportedError(f"the function {name} is not checked", "unknown-function")
    value = scope.value(argument if name == "diag" or inside is argument or len(listed(inside)) > 1 else inside)
    return FUNCTIONS[name](scope, scope.sizes.fresh(value))


def _listed_entries(scope: Scope, inside: Node) -> Term | None:
    """diag(w₁, …, wₙ) in any brackets, and diag(wᵢ), where nothing else binds i."""
    if len(listed(inside)) > 1:
        entries = scope.value(Group("(", inside, ")", span=inside.span))
        if not entries.shape.is_vector:
            raise UnsupportedError("a diagonal of blocks is not checked")
        return entries
    letters = implied_letters(scope, inside)
    if len(letters) != 1 or any(form.ident.bold for form in scope.alphabet.forms(inside)):
        return None
    if not scope.choices.either(("diag of", inside), True, "diag lists an entry for each value of its index"):
        return None
    index = counter(scope, letters[0], Limits())
    with scope.indexing(letters[0].text, index):
        return algebra.built(scope, index, None, scope.value(inside))
