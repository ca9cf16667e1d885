"""Relations as statements: the conditions of cases, indicators and hypotheses."""

from dataclasses import replace

from derivations.terms import TRUE, Term, all_of, any_of, cases, indicator, relation
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, UnsupportedError
from verify.reading.meaning.names import position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import ORDERS
from verify.reading.notation.dots import run
from verify.reading.notation.rewriting import is_dots, listed, name, replaced
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Cases, Chain, Group, Items, Link, Name, Node, Number, Sum

LOEWNER = {"lt": "prec", "le": "preceq", "gt": "succ", "ge": "succeq"}
SIGNS = ORDERS | {sign: sign for sign in LOEWNER.values()} | {"equiv": "eq", ":=": "eq", "=:": "eq"}


def related(scope: Scope, sign: str, left: Term, right: Term) -> Term:
    op = SIGNS[sign]
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    if op in ("eq", "ne"):
        return relation(op, *algebra.alike(scope, "equate", left, right))
    matrices = not (left.shape.is_vector and right.shape.is_vector)
    if op in LOEWNER and matrices:
        options = [Option(True, "matrices are compared in the semidefinite order"), Option(False, "entry by entry")]
        op = LOEWNER[op] if scope.choices.choose("order of matrices", options) else op
    elif op not in LOEWNER and not matrices:
        op = next(plain for plain, curly in LOEWNER.items() if curly == op)
    if op in LOEWNER:
        if left.is_scalar != right.is_scalar and (left if left.is_scalar else right).op == "symbol":
            raise MisfitError(
                f"cannot compare {algebra.shown(scope, left)} and {algebra.shown(scope, right)}", (left, right)
            )
        return algebra.paired(scope, op, left, right)
    square = algebra.squared(scope, right if left.is_scalar else left, "compare")
    left, right = (
        side * algebra.identity_like(square.shape) if side.is_scalar and side != algebra.ZERO else side
        for side in (left, right)
    )
    return relation(op, *algebra.alike(scope, "compare", left, right))


def _operand(scope: Scope, node: Node) -> Term:
    return position(scope, node) if scope.alphabet.is_index(node) else scope.value(node)


def condition(scope: Scope, node: Node) -> Term:
    """A chain, or several that must all hold."""
    if isinstance(node, Group) and node.open in "([{":
        return condition(scope, node.body)
    if isinstance(node, Items):
        parts = [condition(scope, item) for item in node.items]
    elif isinstance(node, Chain):
        parts = [part for link in node.links for part in _link(scope, link)]
    else:
        raise UnsupportedError(f"{spell(node)} is not a condition that can be read")
    return all_of(*map(scope.sizes.fresh, parts))


def _link(scope: Scope, link: Link) -> list[Term]:
    sign = link.relation.sign
    if (pattern := run(listed(link.left))) is not None:
        return _link(scope, replace(link, left=replaced(pattern.template, {pattern.index: name("i")})))
    if sign == "in":
        return [_member(scope, _operand(scope, subject), link.right) for subject in listed(link.left)]
    if sign not in SIGNS or isinstance(link.right, Items):
        raise UnsupportedError(f"the condition {spell(link.left)} … {spell(link.right)} is not understood")
    return [related(scope, sign, _operand(scope, left), _operand(scope, link.right)) for left in listed(link.left)]


def _member(scope: Scope, value: Term, where: Node) -> Term:
    items = listed(where.body) if isinstance(where, Group) else ()
    if isinstance(where, Group) and where.open == "{" and items and not any(map(is_dots, items)):
        if not value.is_scalar:
            raise UnsupportedError("a vector with entries from a set is not drawn")
        signed = [v for item in items for v in _signed(scope, item)]
        return any_of(*(related(scope, "=", value, member) for member in signed))
    if not isinstance(where, Group) or len(items) != 2 or where.open not in "([":
        raise UnsupportedError(f"membership of {spell(where)} is not checked")
    signs = (">" if where.open == "(" else ">=", "<" if where.close == ")" else "<=")
    ends = [(sign, end) for sign, end in zip(signs, items, strict=True) if not _is_infinite(end)]
    return all_of(*(related(scope, sign, value, scope.value(end)) for sign, end in ends))


def _signed(scope: Scope, item: Node) -> list[Term]:
    if isinstance(item, Sum) and item.signs == ("pm",) and isinstance(item.terms[0], Number):
        return [scope.value(item.terms[0]), -scope.value(item.terms[0])]
    return [scope.value(item)]


def _is_infinite(node: Node) -> bool:
    node = node.terms[0] if isinstance(node, Sum) and len(node.terms) == 1 else node
    return isinstance(node, Name) and node.text == r"\infty"


def indicated(scope: Scope, node: Node) -> Term:
    return indicator(condition(scope, node))


def by_cases(scope: Scope, node: Cases) -> Term:
    values = [scope.value(case.value) for case in node.cases]
    model = next((value for value in values if value != algebra.ZERO), values[0])
    values = [algebra.alike(scope, "choose between", model, value)[1] for value in values]
    conditions = []
    for case in node.cases:
        if " or" in f" {case.words}" and isinstance(case.condition, Items):
            conditions.append(any_of(*(scope.sizes.fresh(condition(scope, item)) for item in case.condition.items)))
        elif case.condition is None and case is not node.cases[-1]:
            raise UnsupportedError("a case has no condition that can be read")
        else:
            conditions.append(TRUE if case.condition is None else condition(scope, case.condition))
    return cases(*zip(map(scope.sizes.fresh, values), map(scope.sizes.fresh, conditions), strict=True))
