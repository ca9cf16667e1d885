"""How far a sum, an integral or a derivative reaches past the signs after it."""

from collections.abc import Sequence
from dataclasses import replace

from verify.reading.meaning.choices import Option, Trust
from verify.reading.meaning.scope import Scope
from verify.reading.notation.rewriting import (
    BINDERS,
    NOWHERE,
    ONE,
    bound_letters,
    name,
    parts,
)
from verify.reading.syntax.tree import (
    Derivative,
    Name,
    Node,
    Operator,
    Product,
    Sum,
    children,
)


def mentions(node: Node, letter: Name) -> bool:
    """Whether an index is free in a node."""
    if isinstance(node, Operator) and letter in bound_letters(node):
        return False
    return node == letter or any(mentions(child, letter) for child in children(node))


def _last_operator(node: Node) -> Operator | Derivative | None:
    last = node.factors[-1] if isinstance(node, Product) else node
    return last if isinstance(last, Operator) or (isinstance(last, Derivative) and last.prefix) else None


def reaching(scope: Scope, node: Sum) -> Sum:
    """The sum with its later terms moved under a prefix operator that reaches them."""
    for at, term in enumerate(node.terms[:-1]):
        operator = _last_operator(term)
        end = at if operator is None else _reach(scope, operator, node.terms, at)
        if operator is not None and end > at:
            signs = ("+", *node.signs[at + 1 : end + 1])
            wider = replace(operator, body=Sum((operator.body, *node.terms[at + 1 : end + 1]), signs, span=NOWHERE))
            whole = replace(term, factors=(*term.factors[:-1], wider)) if isinstance(term, Product) else wider
            terms = (*node.terms[:at], whole, *node.terms[end + 1 :])
            return reaching(scope, replace(node, terms=terms, signs=node.signs[: at + 1] + node.signs[end + 1 :]))
    return node


def _letters_along(operator: Operator | Derivative | None) -> tuple[Name, ...]:
    """The indices of an operator and of those that end its body, but for one that a derivative is taken by."""
    if operator is None or (isinstance(operator, Operator) and operator.name not in (*BINDERS, "nabla", "partial")):
        return ()
    inner = _letters_along(_last_operator(operator.body))
    if isinstance(operator, Operator) and operator.name in BINDERS:
        return (*bound_letters(operator), *inner)
    variables = operator.variables if isinstance(operator, Derivative) else (operator.sub or ONE,)
    return tuple(letter for letter in inner if not any(mentions(variable, letter) for variable in variables))


def _reach(scope: Scope, operator: Operator | Derivative, terms: Sequence[Node], at: int) -> int:
    last, question = len(terms) - 1, ("reach", operator)
    letters = [letter for letter in _letters_along(operator) if letter.text not in scope.indices]
    if using := [k for k in range(at + 1, len(terms)) if any(mentions(terms[k], letter) for letter in letters)]:
        return using[-1] if scope.choices.either(question, True, "the sum reaches as far as its index") else at
    if isinstance(operator, Derivative) or operator.name in ("nabla", "partial"):
        alone = at == 0 and not any(map(_last_operator, terms[1:]))
        past = Option(True, "the derivative reaches past the sign after it", 1.5)
        return last if alone and scope.choices.choose(question, [Option(False), past]) else at
    if operator.name == "int":  # as far as its dx
        ends = (k for k in range(at, len(terms)) if name("d") in parts(terms[k]))
        return next(ends, last)
    if operator.name not in ("sum", "prod"):
        return last
    past = Option(True, "the sum reaches past the sign after it", 2, Trust.NEVER)
    alone = operator.name == "sum" and not any(map(_last_operator, terms[at + 1 :]))
    return last if alone and scope.choices.choose(question, [Option(False), past]) else at
