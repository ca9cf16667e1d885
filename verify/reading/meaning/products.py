"""Products, and the functions that are known by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from derivations.terms import (
    Term,
    apply,
    cos,
    derivative,
    det,
    diag,
    diagonal,
    exp,
    kron,
    log,
    maximum,
    rank,
    sin,
    softmax,
    sqrt,
    trace,
)
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import application, applied, bracket_of, dummy, entrywise
from verify.reading.meaning.calculus import derivative_at
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.differentials import differential, is_differential
from verify.reading.meaning.expressions import divided, exponential, raised, with_scripts
from verify.reading.meaning.probability import moment
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, dotted, mentions, over
from verify.reading.notation.dots import run
from verify.reading.notation.kinds import Sign
from verify.reading.notation.rewriting import is_dots, listed, product
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Call, Derivative, Group, Mark, Name, Node, Number, Product, Script, Sum, walk

_ENTRYWISE = {"odot": "hadamard", "circ": "hadamard", "oslash": "div"}


def multiplied(scope: Scope, node: Product) -> Term:
    if (letter := _repeated_index(scope, node)) is not None:
        return over(scope, "sum", letter, Limits(), lambda: scope.value(node))
    if any(map(is_dots, node.factors)):
        pattern = run(node.factors)
        if pattern is None or pattern.head or pattern.tail:
            raise UnsupportedError("the pattern of the dots is not clear")
        return dotted(scope, "product", pattern)
    if (wider := _wider(scope, node)) is not None:
        return scope.value(wider)
    runs, operators = _runs(scope, node)
    sloppy = Sign.TRANSPOSED not in scope.evidence.signs.values()
    if set(operators) <= {"cdot", "times", "*"} and all(factor.is_scalar for each in runs[:-1] for factor in each):
        return algebra.chained(scope, [factor for each in runs for factor in each], sloppy=sloppy)
    result = algebra.chained(scope, runs[0], sloppy=sloppy)
    for operator, factors in zip(operators, runs[1:], strict=True):
        if operator == "/" and len(factors) > 1 and not _divides_all(scope, node, factors):
            result = algebra.chained(scope, [divided(scope, result, factors[0]), *factors[1:]])
        else:
            result = _joined(scope, operator, result, algebra.chained(scope, factors, sloppy=sloppy))
    return result


def _wider(scope: Scope, node: Product) -> Node | None:
    """In log a exp(b), the logarithm may take the whole product."""
    for at, factor in enumerate(node.factors[:-1]):
        if isinstance(factor, Call) and factor.function in ("log", "ln", "tr", "exp"):
            following, bare = node.factors[at + 1], not isinstance(factor.argument, Group)
            if bare or (isinstance(following, Group) and factor.function in ("log", "ln")):
                likely = bare and factor.function != "exp" and getattr(following, "function", "") == "exp"
                if scope.choices.either(
                    ("wider", factor), likely, f"{factor.function} takes all that follows it", cost=1.2
                ):
                    inside = product((factor.argument, *node.factors[at + 1 :]), node.operators[at:])
                    whole = replace(factor, argument=Group("(", inside, ")", span=inside.span))
                    return product((*node.factors[:at], whole), node.operators[:at])
    return None


def _repeated_index(scope: Scope, node: Product) -> Name | None:
    """An index that Einstein's convention sums over."""
    if "einstein" not in scope.context.conventions:
        return None
    letters = [part for factor in node.factors for part in dict.fromkeys(walk(factor)) if scope.alphabet.is_index(part)]
    for letter in letters:
        free = isinstance(letter, Name) and letter.text not in scope.indices and letter.text not in scope.free_indices
        if free and isinstance(letter, Name) and sum(mentions(factor, letter) for factor in node.factors) > 1:
            return letter if scope.choices.either("einstein", True, "a repeated index is summed over") else None
    return None


def _divides_all(scope: Scope, node: Product, factors: Sequence[Term]) -> bool:
    simple = all(factor.is_scalar and factor.op in ("number", "symbol", "size", "pow", "pi") for factor in factors)
    return scope.choices.either(
        ("slash", node), simple, "a slash divides by all that follows", "a slash divides by one factor"
    )


def _runs(scope: Scope, node: Product) -> tuple[list[list[Term]], list[str]]:
    """The values of the factors, in runs of neighbours with no sign between them."""
    runs: list[list[Term]] = [[]]
    operators, at = [], 0
    while at < len(node.factors):
        if at and node.operators[at - 1]:
            runs.append([])
            operators.append(node.operators[at - 1])
        following = node.factors[at + 1] if node.operators[at : at + 1] == ("",) else None
        if following is not None and is_differential(scope, node.factors[at]):
            count = 1 + _is_applied(scope, node, at + 1)
            runs[-1].append(differential(scope, product(node.factors[at + 1 : at + 1 + count], [""] * (count - 1))))
            at += 1 + count
            continue
        value = None if following is None else _application(scope, node.factors[at], following)
        runs[-1].append(scope.value(node.factors[at]) if value is None else value)
        at += 1 if value is None else 2
    return runs, operators


def _is_applied(scope: Scope, node: Product, at: int) -> bool:
    form = scope.alphabet.form(node.factors[at])
    follows = node.operators[at : at + 1] == ("",)
    return follows and form is not None and application(scope, form, bracket_of(node.factors[at + 1])) is not None


def _application(scope: Scope, head: Node, following: Node) -> Term | None:
    bracket = bracket_of(following)
    form, power = scope.alphabet.split(head)
    if isinstance(power, Mark) and power.text == "'" and form is not None and form.ident.letter in ("f", "g", "h"):
        form, power = form._replace(ident=form.ident._replace(label=form.ident.label + "'")), None
    if isinstance(head, Derivative) and isinstance(bracket, Group):
        value = derivative_at(scope, head, bracket)
    elif form is not None and (found := application(scope, form, bracket)) is not None:
        if isinstance(power, Sum):
            raise UnsupportedError(f"{spell(head)} may be an inverse function")
        value = applied(scope, found)
        value = value if power is None else raised(scope, value, power)
    else:
        return None
    return value and scripted(scope, value, following)


def scripted(scope: Scope, value: Term, node: Node) -> Term:
    """The value with the scripts that stand on the bracket of its arguments."""
    return with_scripts(scope, scripted(scope, value, node.base), node) if isinstance(node, Script) else value


def _joined(scope: Scope, operator: str, left: Term, right: Term) -> Term:
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if operator == "/":
        return divided(scope, left, right)
    if operator == "otimes":
        return kron(left, right)
    if operator in _ENTRYWISE:
        if operator == "circ" and (left.is_scalar or right.is_scalar):
            raise UnsupportedError("a composition of functions is not checked")
        return algebra.paired(scope, _ENTRYWISE[operator], left, right)
    if left.is_scalar or right.is_scalar:
        return left * right
    alike = left.shape.is_vector and right.shape.is_vector and left.shape.is_column == right.shape.is_column
    options = [Option("entries", "the product is entry by entry", 1.5, Trust.AFTER_MISFIT)]
    options.insert(operator == "*" and alike, Option("inner" if alike else "matrix"))
    how = scope.choices.choose(("product", operator, alike), options)
    if how == "entries":
        return algebra.paired(scope, "hadamard", left, right)
    return algebra.dot(scope, left, right) if how == "inner" else algebra.times(scope, left, right)


def _of_square(op: Callable[[Term], Term], verb: str) -> Callable[[Scope, Term], Term]:
    return lambda scope, value: value if value.is_scalar else op(algebra.squared(scope, value, verb))


def _diag(scope: Scope, value: Term) -> Term:
    if value.shape.is_vector:
        return diag(value)
    entries = diagonal(algebra.squared(scope, value, "take the diagonal of"))
    return diag(entries) if scope.choices.either("diag", False, "diag keeps the diagonal of a matrix") else entries


def _log(scope: Scope, value: Term) -> Term:
    if not value.shape.is_vector:
        scope.unsure.append("the logarithm of a matrix has several meanings")
    return log(value)


_determinant = _of_square(det, "take the determinant of")
FUNCTIONS: dict[str, Callable[[Scope, Term], Term]] = {
    **{op: lambda scope, value, op=op: apply(op, value) for op in ("sin", "cos", "sinh", "cosh", "tanh")},  # type: ignore[misc]
    **{op: lambda scope, value, op=op: apply(op, value) for op in ("abs", "sign", "sigmoid")},  # type: ignore[misc]
    "log": _log,
    "ln": _log,
    "exp": exponential,
    "sqrt": lambda scope, value: sqrt(value),
    "tan": lambda scope, value: sin(value) / cos(value),
    "softmax": lambda scope, value: softmax(value),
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
    if node.sub is not None and node.function == "log":
        value = value / log(exp(1) if spell(node.sub) == "e" else scope.value(node.sub))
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
    if name in ("min", "max") and len(listed(inside)) > 1 and not any(map(is_dots, listed(inside))):
        return reduce(lambda left, right: algebra.paired(scope, name, left, right), map(scope.value, listed(inside)))
    if name not in FUNCTIONS:
        raise UnsupportedError(f"the function {name} is not checked", "unknown-function")
    value = scope.value(argument if name == "diag" or inside is argument or len(listed(inside)) > 1 else inside)
    return FUNCTIONS[name](scope, scope.sizes.fresh(value))
