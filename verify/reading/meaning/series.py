"""Sums and products over an index, whether written with Σ and Π or with dots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from derivations.terms import Term, apply, from_size, index, indicator, relation, size
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.positions import position
from verify.reading.meaning.scope import Scope
from verify.reading.notation.dots import Run, run
from verify.reading.notation.rewriting import NOWHERE, ONE, bound_letters, is_dots, listed, product
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Derivative, Group, Items, Name, Node, Operator, Product, Sum, children

ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne", "=": "eq"}
_OPS = {"sum": "sum", "prod": "product", "max": "largest", "min": "smallest"}


@dataclass(frozen=True)
class Limits:
    low: Node | None = None
    high: Node | None = None
    members: Node | None = None  # the set that the index runs over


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


def _reach(scope: Scope, operator: Operator | Derivative, terms: Sequence[Node], at: int) -> int:
    last, question = len(terms) - 1, ("reach", operator)
    if isinstance(operator, Derivative) or operator.name in ("nabla", "partial"):
        alone = at == 0 and not any(map(_last_operator, terms[1:]))
        past = Option(True, "the derivative reaches past the sign after it", 1.5)
        return last if alone and scope.choices.choose(question, [Option(False), past]) else at
    if operator.name not in ("sum", "prod"):
        return last
    letters = [letter for letter in bound_letters(operator) if letter.text not in scope.indices]
    using = [k for k in range(at + 1, len(terms)) if any(mentions(terms[k], letter) for letter in letters)]
    if using:
        return using[-1] if scope.choices.either(question, True, "the sum reaches as far as its index") else at
    past = Option(True, "the sum reaches past the sign after it", 2, Trust.NEVER)
    alone = operator.name == "sum" and not any(map(_last_operator, terms[at + 1 :]))
    return last if alone and scope.choices.choose(question, [Option(False), past]) else at


def operator(scope: Scope, node: Operator) -> Term:
    """Σ, Π, or the largest or smallest over an index."""
    letters = bound_letters(replace(node, name="sum"))
    if node.sub is None and node.name in ("sum", "prod"):
        letters = _implied_letters(scope, node.body)
    if not letters or (node.name in ("min", "max") and not all(map(scope.alphabet.is_index, letters))):
        raise UnsupportedError(f"what {spell(replace(node, body=ONE))[:-1].strip()} runs over is not understood")
    if split := _split_at_repeat(node, letters):
        return scope.value(split)
    limits, conditions = _limits(node, letters)
    body: Callable[[], Term] = lambda: _guarded(scope, node, conditions)  # noqa: E731
    for letter in reversed(letters):
        body = _nested(scope, _OPS[node.name], letter, limits[letter], body)
    return body()


def _implied_letters(scope: Scope, body: Node) -> tuple[Name, ...]:
    found = {p for form in scope.alphabet.forms(body) for p in form.positions if scope.alphabet.is_index(p)}
    free = [p for p in found if isinstance(p, Name) and p.text not in scope.indices and mentions(body, p)]
    return tuple(free) if len(free) == 1 else tuple(p for p in free if p.text == "i")


def _split_at_repeat(node: Operator, letters: tuple[Name, ...]) -> Node | None:
    """Σᵢ xᵢ Σᵢ yᵢ is a product of two sums."""
    body = node.body
    if (
        isinstance(body, Product)
        and isinstance((last := body.factors[-1]), Operator)
        and (last.name == node.name)
        and ((last.sub is None and node.sub is None) or set(bound_letters(last)) & set(letters))
    ):
        first = replace(node, body=product(body.factors[:-1], body.operators[:-1]))
        return Product((first, last), body.operators[-1:], span=node.span)
    return None


def _limits(node: Operator, letters: tuple[Name, ...]) -> tuple[dict[Name, Limits], list[Chain]]:
    high = node.sup.sides[-1] if isinstance(node.sup, Chain) else node.sup
    if isinstance(node.sup, Chain) and len(letters) > 1:
        raise UnsupportedError("a sum with several indices names only one in its upper limit")
    limits, conditions = dict.fromkeys(letters, Limits(None, high)), []
    shared: list[Name] = []
    for part in () if node.sub is None else listed(node.sub):
        if not isinstance(part, Chain):
            shared += [part] if isinstance(part, Name) else []
            continue
        signs = [link.relation.sign for link in part.links]
        if (stated := _stated_limits(part, signs, high)) is not None:
            subjects = (*shared, *listed(part.sides[len(signs) - 1]))
            if not all(isinstance(subject, Name) for subject in subjects):
                raise UnsupportedError(f"a sum over {spell(part)} is not understood")
            limits |= {subject: stated for subject in subjects if isinstance(subject, Name)}
            shared = []
        elif all(sign in ORDERS for sign in signs) and isinstance(part.sides[0], Name):
            conditions.append(part)
        else:
            raise UnsupportedError(f"a sum over {spell(part)} is not understood")
    return limits, conditions


def _stated_limits(chain: Chain, signs: list[str], high: Node | None) -> Limits | None:
    last = chain.sides[-1]
    items = listed(last.body if isinstance(last, Group) else last)
    if signs in (["="], ["in"]) and any(map(is_dots, items)):
        return Limits(items[0], items[-1])
    if signs == ["="]:
        return Limits(last, high)
    if signs == ["<=", "<="]:
        return Limits(chain.sides[0], last)
    if signs == ["in"] and isinstance(last, Group) and last.open == "[" and not isinstance(last.body, Items):
        return Limits(ONE, last.body)
    return Limits(members=last) if signs == ["in"] and isinstance(last, Name) and last.font != "blackboard" else None


def _guarded(scope: Scope, node: Operator, conditions: list[Chain]) -> Term:
    body = scope.value(node.body)
    for link in (link for chain in conditions for link in chain.links):
        holds = indicator(relation(ORDERS[link.relation.sign], position(scope, link.left), position(scope, link.right)))
        if node.name not in ("sum", "prod"):
            raise UnsupportedError("a condition under max or min is not checked")
        body = algebra.times(scope, holds, body)
        body = body if node.name == "sum" else body + (1 - scope.sizes.fresh(holds))
    return body


def _nested(scope: Scope, op: str, letter: Name, limits: Limits, body: Callable[[], Term]) -> Callable[[], Term]:
    return lambda: over(scope, op, letter, limits, body)


def counter(scope: Scope, letter: Name, limits: Limits) -> Term:
    """A new bound index."""
    text = scope.index_name(letter.text)
    if limits.members is not None:
        return index(text, 1, size(rf"\lvert {spell(limits.members)} \rvert"))
    if limits.low is not None and limits.high is not None:
        return index(text, limit(scope, limits.low), limit(scope, limits.high))
    key = scope.occurrence(("open", letter.text))
    found = scope.sizes.open_index(text, key)
    length = scope.sizes.unknown(key)
    scope.summed.append((length, letter.text))
    for end in (limits.low, limits.high):
        if end is not None:
            scope.sizes.reach(length, limit(scope, end))
    return found


def limit(scope: Scope, node: Node) -> Term:
    """A limit, which may depend on another index."""
    for form in scope.alphabet.forms(node):
        letter = form.ident.letter
        if letter in "ijk" and letter not in scope.alphabet.sizes - {"i", "j"} and form == form.bare:
            return position(scope, node)
    if any(form.ident.letter in scope.indices for form in scope.alphabet.forms(node)):
        scope.size(node)
        return scope.value(node)
    return from_size(scope.size(node))


def over(scope: Scope, op: str, letter: Name, limits: Limits, body: Callable[[], Term]) -> Term:
    if letter.text in scope.local:
        scope.unsure.append(f"the index {letter.text} is bound twice, one sum inside the other")
    bound = counter(scope, letter, limits)
    with scope.indexing(letter.text, bound):
        value = scope.sizes.fresh(body())
    if op != "sum" and not value.is_scalar:
        raise (UnsupportedError if op == "product" else MisfitError)(f"each term of this {op} must be a scalar")
    return apply(op, scope.sizes.fresh(bound), value)


def dotted(scope: Scope, op: str, pattern: Run) -> Term:
    return over(scope, op, pattern.index, Limits(pattern.low, pattern.high), lambda: scope.value(pattern.template))


def series(scope: Scope, node: Sum) -> Term:
    """A sum written with dots."""
    pattern = run(node.terms)
    if pattern is None or len(set(node.signs[max(len(pattern.head), 1) : len(node.signs) - len(pattern.tail)])) > 1:
        raise UnsupportedError("the pattern of the dots is not clear")
    first, count = len(pattern.head), len(pattern.tail)
    if first == 0 and node.signs[0] != node.signs[1]:
        raise UnsupportedError("the pattern of the dots is not clear")
    values = [*map(scope.value, pattern.head), dotted(scope, "sum", pattern), *map(scope.value, pattern.tail)]
    signs = (*node.signs[: first + 1], *node.signs[len(node.signs) - count :])
    signed = [value if sign == "+" else -value for sign, value in zip(signs, values, strict=True)]
    return reduce(lambda left, right: algebra.plus(scope, left, right), signed)
