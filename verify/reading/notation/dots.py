r"""The pattern behind an ellipsis: `\theta_1 x_1 + \cdots + \theta_n x_n` is θₖxₖ for k from 1 to n."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import count

from verify.reading.notation.rewriting import NOWHERE, ONE, ZERO, is_dots, is_letter, mapped, name, parts, replaced
from verify.reading.syntax.tree import (
    Matrix,
    Missing,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Script,
    Sum,
    children,
    walk,
)

Rows = Sequence[Sequence[Node]]


@dataclass(frozen=True)
class Run:
    """The items `head`, then `template` for each value of `index` from `low` to `high`, then `tail`."""

    head: tuple[Node, ...]
    template: Node
    index: Name
    low: Node
    high: Node
    tail: tuple[Node, ...]


@dataclass(frozen=True)
class Square:
    """A square matrix with one pattern off its diagonal and another on it, after some `corner` entries.

    The limits are None where every entry is a constant.
    """

    row: Name
    col: Name
    off: Node
    on: Node
    corner: tuple[Node, ...]
    low: Node | None
    high: Node | None


def fresh_index(*nodes: Node) -> Name:
    taken = frozenset().union(*map(parts, nodes))
    return next(index for number in count(1) if (index := name(f"§{number}")) not in taken)


def number(value: int) -> Number:
    return Number(str(value), span=NOWHERE)


def _is_count(node: Node) -> bool:
    if isinstance(node, Sum):
        return all(map(_is_count, node.terms))
    return (isinstance(node, Number) and node.text.isdigit()) or is_letter(node)


@lru_cache(maxsize=1 << 10)
def _outline(node: Node) -> tuple[object, ...]:
    blank = mapped(node, lambda child: ZERO)
    return type(node), *(getattr(blank, slot.name) for slot in fields(node)[1:] if slot.compare)


def _generalised(first: Node, last: Node, index: Name, pairs: set[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if isinstance(last, Script) and last.base == first and last.sub is None and last.sup is not None:
        pairs.add((number(1), last.sup))  # x is x¹
        return Script(first, None, index, span=NOWHERE)
    if (isinstance(first, Number) and _is_count(last)) or _outline(first) != _outline(last):
        pairs.add((first, last))
        return index
    others = iter(children(last))
    return mapped(first, lambda child: _generalised(child, next(others), index, pairs))


def _pattern(first: Node, last: Node, index: Name) -> tuple[Node, int, Node] | None:
    """What two items have in common, where they differ in one counter alone."""
    pairs: set[tuple[Node, Node]] = set()
    template = _generalised(first, last, index, pairs)
    if len(pairs) != 1:
        return None
    low, high = pairs.pop()
    return (
        (template, int(low.text), high) if isinstance(low, Number) and low.text.isdigit() and _is_count(high) else None
    )


def run(items: Sequence[Node]) -> Run | None:
    """The pattern of a list with one ellipsis in it."""
    gaps = [at for at, item in enumerate(items) if is_dots(item)]
    if not gaps or gaps[0] == 0 or gaps[-1] == len(items) - 1 or gaps[-1] - gaps[0] >= len(gaps):
        return None
    *head, before = items[: gaps[0]]
    after, *tail = items[gaps[-1] + 1 :]
    index = fresh_index(*items)
    found = _pattern(before, after, index)
    earlier = _pattern(head[-1], after, index) if head and not tail and not isinstance(after, Matrix) else None
    counted = earlier is not None and not isinstance(earlier[2], Number)
    if earlier is not None and counted and (found is None or (found[0] == earlier[0] and found[1] <= earlier[1])):
        # One item departs from the pattern that its neighbours set. It stays as written.
        return Run((*head, before), earlier[0], index, number(earlier[1] + 2), earlier[2], ())
    if found is None:
        return None
    template, low, high = found
    while head and low > 0 and head[-1] in _spellings(replaced(template, {index: number(low - 1)})):
        head.pop()
        low -= 1
    if head and (earlier := _pattern(head[-1], after, index)) is not None and earlier[0] == template:
        return None  # it goes in steps of more than one
    return Run(tuple(head), template, index, number(low), high, tuple(tail))


def departing(items: Sequence[Node]) -> tuple[Run, Run] | None:
    """Of `first, …, last` that differ in one place beside the index: the pattern of the last, then that of the first.

    In each, the other item stays as written.
    """
    if len(items) != 3 or not is_dots(items[1]) or is_dots(items[0]) or is_dots(items[2]):
        return None
    first, last, index = items[0], items[2], fresh_index(*items)
    lows = [low for low in (ZERO, ONE) if low in _in_subscripts(first)]
    highs = [high for high in _in_subscripts(last) if is_letter(high) and _at(first, high, index) == first]
    if len(lows) != 1 or len(highs) != 1 or _places(first, _at(last, highs[0], lows[0])) != 1:
        return None
    (low,), (high,) = lows, highs
    before_last = Sum((high, ONE), ("+", "-"), span=NOWHERE)
    return (
        Run((first,), _at(last, high, index), index, number(1 + (low == ONE)), high, ()),
        Run((), _at(first, low, index), index, low, before_last, (last,)),
    )


def _at(node: Node, label: Node, value: Node) -> Node:
    """The item with another value of its label. The limits of a sum inside it stay."""
    if isinstance(node, Operator):
        return replace(node, body=_at(node.body, label, value))
    return value if node == label else mapped(node, lambda child: _at(child, label, value))


def _in_subscripts(node: Node) -> set[Node]:
    return {mark for part in walk(node) if isinstance(part, Script) and part.sub for mark in walk(part.sub)}


def _places(first: Node, second: Node, *, scripted: bool = False) -> int:
    """In how many places two items differ, where 2 stands for any more than 1. Arithmetic on an index is more."""
    if first == second:
        return 0
    ours, theirs = list(children(first)), list(children(second))
    if (not ours and not theirs) or (not scripted and _are_other_names(first, second)):
        return 1
    if _outline(first) == _outline(second):
        return sum(
            _places(one, other, scripted=scripted or (isinstance(first, Script) and at > 0))
            for at, (one, other) in enumerate(zip(ours, theirs, strict=True))
        )
    if isinstance(first, Product) and isinstance(second, Product):
        short, long = sorted((ours, theirs), key=len)
        added = any(short == long[:at] + long[at + 1 :] for at in range(len(long)))
    else:
        added = (first in theirs and len(theirs) < 3) or (second in ours and len(ours) < 3)
    return 1 if added and not scripted else 2


def _are_other_names(*nodes: Node) -> bool:
    first, second = (node.base if isinstance(node, Script) and node.sup is None else node for node in nodes)
    return isinstance(first, Name) and isinstance(second, Name) and first.text != second.text


def _spellings(item: Node) -> tuple[Node, ...]:
    """x¹ may be written x, and x⁰ 1 or I."""
    if isinstance(item, Script) and item.sub is None and item.sup in (ZERO, ONE):
        return (item, item.base) if item.sup == ONE else (item, ONE, name("I"), name("I", "bold"))
    return (item,)


def trimmed(matrix: Matrix) -> list[tuple[Node, ...]]:
    """The rows without empty ones, a row of dots as a single mark, and no empty cell after the last column."""
    rows = []
    for row in matrix.rows:
        filled = [cell for cell in row if not isinstance(cell, Missing)]
        if filled:
            rows.append((filled[0],) if all(map(is_dots, filled)) else row)
    while (long := [row for row in rows if len(row) > 1]) and all(isinstance(row[-1], Missing) for row in long):
        rows = [row[:-1] or row for row in rows]
    return rows


def row_items(rows: Rows) -> list[Node]:
    """Each row as one item."""
    return [row[0] if len(row) == 1 else Matrix((tuple(row),), span=NOWHERE) for row in rows]


def square(rows: Rows) -> Square | None:
    """The pattern of a dotted square matrix whose diagonal is unlike the rest."""
    dotted = next((at for at, row in enumerate(rows) if len(row) == 1 or any(map(_is_slanted, row))), None)
    if dotted != len(rows) - 2 or not dotted:
        return None
    full = [[*row, *[ZERO] * (len(rows) - len(row))] for at, row in enumerate(rows) if at != dotted]
    grid = [[ZERO if isinstance(cell, Missing) else cell for cell in (*row[:dotted], row[-1])] for row in full]
    if any(len(row) != len(rows) for row in full) or any(is_dots(cell) for row in grid for cell in row):
        return None
    row = fresh_index(*(cell for line in grid for cell in line))
    col = fresh_index(row, *(cell for line in grid for cell in line))
    diagonal = [line[at] for at, line in enumerate(grid)]
    others = {cell for r, line in enumerate(grid) for c, cell in enumerate(line) if r != c}
    if diagonal[-1] == diagonal[-2] and len(others) == 1:
        return Square(row, col, others.pop(), diagonal[-1], _corner(diagonal, diagonal[-1], row, 0), None, None)
    if (found := _pattern(diagonal[-2], diagonal[-1], row)) is None or (low := found[1] - dotted + 1) < 0:
        return None
    labels = [*(number(low + at) for at in range(dotted)), found[2]]
    off = others.pop() if len(others) == 1 else _off_diagonal(grid, labels, row, col)
    return (
        None
        if off is None
        else Square(row, col, off, found[0], _corner(diagonal, found[0], row, low), number(low), found[2])
    )


def _is_slanted(cell: Node) -> bool:
    return getattr(cell, "text", "") in ("ddots", "vdots")


def _corner(diagonal: list[Node], template: Node, index: Name, low: int) -> tuple[Node, ...]:
    head = diagonal[:-1]
    while head and head[-1] == replaced(template, {index: number(low + len(head) - 1)}):
        head.pop()
    return tuple(head)


def _off_diagonal(grid: Rows, labels: list[Node], row: Name, col: Name) -> Node | None:
    cells = [(labels[r], labels[c], cell) for r, line in enumerate(grid) for c, cell in enumerate(line) if r != c]
    for by_row in _abstractions(grid[-1][0], labels[-1], row):
        for template in _abstractions(by_row, labels[0], col):
            if all(replaced(template, {row: r, col: c}) == cell for r, c, cell in cells):
                return template
    return None


def _abstractions(node: Node, label: Node, index: Name) -> Iterator[Node]:
    """The node with each choice of occurrences of a label turned into an index."""
    occurrences = min(sum(part == label for part in walk(node)), 4)

    def turned(part: Node, chosen: list[bool]) -> Node:
        if part == label:
            return index if chosen and chosen.pop() else part
        return mapped(part, lambda child: turned(child, chosen))

    for choice in range(2**occurrences - 1, 0, -1):
        yield turned(node, [bool(choice >> bit & 1) for bit in range(occurrences)])
