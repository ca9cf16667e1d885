"""Which symbol is built to satisfy which hypothesis.

Symbols get their values in some order, and each hypothesis falls to the last of its symbols. Several orders are kept:
Xv = 0 solved for v says little about a tall X, while solved for X it finds the matrices of deficient rank.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeAlias

from derivations.terms import Shape, Term
from verify.checking.drawing.conditions import EQUATIONS, SUPPORTS, bare, is_affine, leaves, simplified
from verify.checking.drawing.repair import Repair

Plan: TypeAlias = tuple[Repair, ...]

_ORDERS, _KEPT, _SLACK = 10, 3, 4.0


def _entries(shape: Shape) -> int:
    count = shape.rows * shape.cols
    return int(count.xreplace(dict.fromkeys(count.free_symbols, 3)) if count.free_symbols else count)


def _leaf_cost(leaf: Term, target: Term) -> float:
    """Roughly, how unlikely the target is to be made to satisfy the leaf."""
    if leaf.op in SUPPORTS and bare(leaf.args[2]) == target:
        return 0
    if leaf.op in EQUATIONS:
        shape = leaf.args[0].shape
        if leaf.op == "eq" and target in map(bare, leaf.args) and is_affine(leaf, target):
            return 0
        shortage = 5 if _entries(target.shape) < _entries(shape) else 0.5 * (target.shape != shape)
        return shortage + (1 if is_affine(leaf, target) else 5 if target.is_scalar else 7)
    if leaf.op in ("le", "lt"):
        return (0 if is_affine(leaf, target) else 2) + (0 if target.is_scalar else 1)
    if leaf.op in ("succeq", "succ", "converges"):
        return 0 if target == leaf.args[0] else 1 if target.is_scalar else 2
    return 0


def _cost(target: Term, shared: Sequence[Term], own: Sequence[Term]) -> float:
    """Equations compete with one another, and with whatever else is asked of the same symbol."""
    asked = [leaf for part in shared for leaf in leaves(simplified(part), target)]
    equations = sum(leaf.op in EQUATIONS for leaf in asked)
    rivals = [leaf for part in own for leaf in leaves(simplified(part), target)]
    rivalry = sum(1 if is_affine(leaf, target) else 6 if leaf.op == "eq" else 2 for leaf in rivals)
    wanted = sum(_entries(leaf.args[0].shape) for leaf in asked if leaf.op in EQUATIONS)
    others = len(asked) - 1 + 3 * (equations > 1 and wanted > _entries(target.shape))
    overworked = target.is_scalar and any(part.op == "forall" for part in shared)
    return sum(_leaf_cost(leaf, target) for leaf in asked) + (equations and rivalry + 2 * others + 8 * overworked)


def plans(symbols: Sequence[Term], hypotheses: Sequence[Term]) -> list[Plan]:
    """The likeliest first. Every hypothesis must mention one of the symbols."""
    own = {s: [h for h in hypotheses if h.free.intersection(symbols) == {s}] for s in symbols}
    shared = [h for h in hypotheses if len(h.free.intersection(symbols)) > 1]
    costs: dict[tuple[Term, tuple[Term, ...]], float] = {}
    found: dict[frozenset[object], tuple[float, list[tuple[Term, tuple[Term, ...]]]]] = {}
    for attempt in range(_ORDERS if shared else 1):
        noise, remaining, order = Random(attempt), shared, []
        while remaining:
            options = [(s, due) for s in symbols if (due := tuple(h for h in remaining if s in h.free))]
            costs.update({option: _cost(*option, own[option[0]]) for option in options if option not in costs})
            last = min(options, key=lambda option: costs[option] + noise.random() * min(attempt, 6))
            order.append(last)
            remaining = [h for h in remaining if h not in last[1]]
        found.setdefault(frozenset(order), (sum(costs[step] for step in order), order[::-1]))
    ranked = sorted(found.values(), key=lambda item: item[0])
    return [
        (
            *(Repair(s, own[s]) for s in symbols if s not in dict(order)),
            *(Repair(s, [*own[s], *due]) for s, due in order),
        )
        for cost, order in ranked[:_KEPT]
        if cost <= ranked[0][0] + _SLACK
    ]
