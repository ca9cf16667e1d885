"""The table of slips, which the rules fill."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verify.reading.syntax.tree import Node
from verify.repair.side import Side
from verify.repair.source import Change

# The part to blame, and the changes that mend it.
Proposals = Iterator[tuple[Node, Sequence[Change]]]
Rule = Callable[[Side], Proposals]


@dataclass(frozen=True)
class Slip:
    """`rarity` orders the search: 1 is the commonest kind of slip and has the fewest candidates."""

    code: str
    reason: str
    rarity: int
    propose: Rule


SLIPS: list[Slip] = []


def slip(code: str, reason: str, rarity: int) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        SLIPS.append(Slip(code, reason, rarity, rule))
        return rule

    return register
