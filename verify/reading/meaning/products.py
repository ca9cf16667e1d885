"""Products: factors side by side, applications among them, and the signs between."""

from collections.abc import Sequence

from derivations.terms import (
    Term,
    kron,
)
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import application, bracket_of
from verify.reading.meaning.applying import applied
from verify.reading.meaning.calculus import derivative_at
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.conditions import indicated
from verify.reading.meaning.differentials import differential, is_differential
from verify.reading.meaning.expressions import divided, with_scripts
from verify.reading.meaning.powers import raised
from verify.reading.meaning.regrouping import note_doubts, regrouped
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, contracted, dotted, over
from verify.reading.notation.dots import run
from verify.reading.notation.kinds import Sign
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import ONE, is_dots, product
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Derivative, Group, Mark, Node, Product, Script, Sum

_ENTRYWISE = {"odot": "hadamard", "circ": "hadamard", "oslash": "div"}


def multiplied(scope: Scope, node: Product) -> Term:
    if (letter := contracted(scope, node.factors)) is not None:
        return over(scope, "sum", letter, Limits(), lambda: scope.value(node))
    if any(map(is_dots, node.factors)):
        pattern = run(node.factors)
        if pattern is None or pattern.head or pattern.tail:
            raise UnsupportedError("the pattern of the dots is not clear")
        return dotted(scope, "product", pattern)
    if (wider := regrouped(scope, node)) is not None:
        return scope.value(wider)
    note_doubts(scope, node)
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
    if head == ONE and isinstance(following, Group) and isinstance(following.body, Chain):
        return indicated(scope, following.body)
    form, power = scope.alphabet.split(head)
    if isinstance(power, Mark) and power.text == "'" and form is not None and form.ident.letter in ("f", "g", "h"):
        form, power = form._replace(ident=form.ident._replace(label=form.ident.label + "'")), None
    if isinstance(head, Derivative) and isinstance(bracket, Group):
        value = derivative_at(scope, head, bracket)
    elif form is not None and power is not None and _is_variance(scope, form, bracket):
        return None
    elif form is not None and (found := application(scope, form, bracket)) is not None:
        if isinstance(power, Sum):
            raise UnsupportedError(f"{spell(head)} may be an inverse function")
        value = applied(scope, found)
        value = value if power is None else raised(scope, value, power)
    else:
        return None
    return value and scripted(scope, value, following)


def _is_variance(scope: Scope, form: Form, bracket: Node) -> bool:
    """σ²(I − H) is a product, unless the notes have made σ a function."""
    name, context = form.ident.plain, scope.context
    defined = any(d.parameters is not None for d in context.definitions.get(name, ()))
    simple = scope.alphabet.form(getattr(bracket, "body", bracket)) is not None
    return name.letter == r"\sigma" and not (defined or simple or name in context.specials)


def scripted(scope: Scope, value: Term, node: Node) -> Term:
    """The value with the scripts that stand on the bracket of its arguments."""
    return with_scripts(scope, scripted(scope, value, node.base), node) if isinstance(node, Script) else value


def _joined(scope: Scope, operator: str, left: Term, right: Term) -> Term:
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if operator == "/":
        return divided(scope, left, right)
    if operator == "otimes":
        columns = not (left.is_scalar or right.is_scalar) and left.shape.is_column and right.shape.is_column
        outer = columns and scope.choices.either("outer", False, "⊗ of two vectors is their outer product", cost=0.5)
        return left * right.T if outer else kron(left, right)
    if operator in _ENTRYWISE:
        if operator == "circ" and (left.is_scalar or right.is_scalar):
            raise UnsupportedError("a composition of functions is not checked")
        return algebra.paired(scope, _ENTRYWISE[operator], left, right)
    if left.is_scalar or right.is_scalar:
        return left * right
    alike = left.shape.is_vector and right.shape.is_vector and left.shape.is_column == right.shape.is_column
    if alike and operator == "times":
        raise UnsupportedError("× between two vectors may be a cross product")
    options = [Option("entries", "the product is entry by entry", 1.5, Trust.AFTER_MISFIT)]
    options.insert(operator == "*" and alike, Option("inner" if alike else "matrix"))
    if operator == "cdot" and not (left.shape.is_vector or right.shape.is_vector):
        options.append(Option("inner", "a dot between matrices is their inner product", 1.5, Trust.TO_FIT))
    how = scope.choices.choose(("product", operator, alike), options)
    if how == "entries":
        return algebra.paired(scope, "hadamard", left, right)
    return algebra.dot(scope, left, right) if how == "inner" else algebra.times(scope, left, right)
