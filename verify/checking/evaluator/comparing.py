"""Relations between values. Two balls that overlap are neither equal nor unequal; agreeing to 30 digits is LIKELY."""

from flint import arb

from verify.checking.evaluator.arithmetic import Jet, Value, entries, is_exact, is_matrix, sub
from verify.checking.evaluator.elementary import side
from verify.checking.evaluator.truth import Truth, every

_AGREEMENT = arb(10) ** -30

# The signs of left - right at which each relation holds.
SIGNS = {"eq": (0,), "le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,)}


def _scalars(op: str, left: Value, right: Value) -> Truth:
    if type(left) is Jet or type(right) is Jet:
        return Truth.of(side(sub(left, right)) in SIGNS[op])
    if left < right:
        return Truth.of(-1 in SIGNS[op])
    if left > right:
        return Truth.of(1 in SIGNS[op])
    if left == right:
        return Truth.of(0 in SIGNS[op])
    radius = arb(left - right).rad()
    if radius < _AGREEMENT or radius < _AGREEMENT * abs(left):
        return Truth.LIKELY if 0 in SIGNS[op] else Truth.UNLIKELY
    return Truth.UNKNOWN


def pairs(left: Value, right: Value) -> list[tuple[Value, Value]]:
    """Matching entries; a scalar goes with every entry."""
    lefts, rights = entries(left), entries(right)
    if not is_matrix(left):
        lefts *= len(rights)
    elif not is_matrix(right):
        rights *= len(lefts)
    return list(zip(lefts, rights, strict=True))


def compare(op: str, left: Value, right: Value) -> Truth:
    """An equation or an order, entry by entry; two matrices are `ne` when some entry differs."""
    if op == "ne":
        return compare("eq", left, right).negated
    if op == "eq" and type(left) is type(right) and is_exact(left):
        return Truth.of(left == right)
    if not is_matrix(left) and not is_matrix(right):
        return _scalars(op, left, right)
    return every(_scalars(op, a, b) for a, b in pairs(left, right))
