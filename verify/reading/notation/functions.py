"""Statements about functions, as memberships: "x minimises f" is x ∈ argmin f, like g ∈ ∂f(x)."""

import re
from collections.abc import Sequence

from verify.reading.notation.rewriting import NOWHERE
from verify.reading.notation.tidying import tidy
from verify.reading.syntax.tree import Chain, Node, Operator, Relation, Statement

CONVEXITY = ("strictly convex", "convex")
OPTIMISES = re.compile(r"\s*(?:(m(?:in|ax))imi[sz]es|(?:is|be) (?:an?|the) (m(?:in|ax))imi[sz]er of)\s*")


def optimum(point: Node, words: str, function: Node) -> Chain | None:
    """What the words between two formulas say, if it is that one minimises or maximises the other."""
    if (found := OPTIMISES.fullmatch(words)) is None:
        return None
    where = Operator(f"arg{found[1] or found[2]}", None, None, tidy(function), span=NOWHERE)
    return Chain((tidy(point), where), (Relation("in", span=NOWHERE),), span=NOWHERE)


def is_about_function(node: Node) -> bool:
    if not isinstance(node, Chain) or [relation.sign for relation in node.relations] != ["in"]:
        return False
    where = node.sides[1]
    return isinstance(where, Operator) and where.name in ("argmin", "argmax", "partial") and where.sub is None


def premise(before: Sequence[Statement]) -> Node | None:
    """The statement about a function that a formula opens with, where an arrow leads on from it."""
    arrow = next((at for at, statement in enumerate(before) if statement.joint in ("implies", "iff")), 0)
    if arrow == 2:
        return optimum(before[0].body, before[1].before, before[1].body)
    return tidy(before[0].body) if arrow == 1 and is_about_function(before[0].body) else None
