"""Values apart from their place in a document, so that work done on one version of it can serve the next.

A value holds places in three ways: formulas with their spans, the words "line 12", and counts such as that of the
displays so far. An `Outline` parts these from the rest, and a `Carrier` copies the value with others put in.
"""

import re
from collections.abc import Mapping, Set
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any

from derivations.terms import Size, Term
from verify.reading.context.state import where
from verify.reading.document import Formula, Source, Span
from verify.reading.notation.names import Ident, Key
from verify.reading.notation.rewriting import NOWHERE
from verify.reading.syntax.tree import Node, Parsed

MEMOS = ("evidence", "_forms")  # fields that only save work
LARGE = 100  # entries of a dictionary or a set
EARLIER = Span(-1, -1)  # of a node from a formula before the one being checked

_LINE = re.compile(r"\bline \d+(?: of cell \d+)?")
_PLAIN = (type(None), type(...), int, float, Fraction, Enum, Term, Size, Ident, Key)


class UnportableError(Exception):
    """A value whose dependence on its place is not known."""


class Tick(int):
    """A value of one of the context's counters, which can be told from other numbers wherever it is stored."""

    counter: str

    def __new__(cls, counter: str, count: int) -> "Tick":
        tick = super().__new__(cls, count)
        tick.counter = counter
        return tick

    def __add__(self, step: int) -> "Tick":
        return Tick(self.counter, int(self) + step)

    def __sub__(self, other: int) -> int:
        return int(self) - int(other) if isinstance(other, Tick) else self + -other


Mark = Formula | str | Tick


@cache
def _sort(kind: type) -> type:
    """The one of a few classes that says how to treat a value."""
    if kind is Tick or not issubclass(kind, _PLAIN):
        known = (Tick, str, Node, Span, Formula, Source, tuple, list, Set, Mapping)
        fallback = object if kind.__module__.startswith("verify.") else UnportableError
        return next((sort for sort in known if issubclass(kind, sort)), fallback)
    return int


class Outline:
    """`of` gives what a value is wherever it stands, and adds the places that it holds to `marks`."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []

    @classmethod
    def are_equal(cls, first: Any, second: Any) -> bool:
        one, other = cls(), cls()
        return one.of(first) == other.of(second) and one.marks == other.marks

    def of(self, value: Any) -> Any:
        kind: Any = type(value)
        sort = _sort(kind)
        if sort is int or sort is Node:
            return value
        if sort is str:
            self.marks += (lines := _LINE.findall(value))
            return tuple(_LINE.split(value)) if lines else str(value)
        if sort is Tick:
            self.marks.append(value)
            return Tick, value.counter
        if sort is tuple or sort is list:
            return kind, *map(self.of, value)
        if sort in (Mapping, Set) and len(value) > 2 * LARGE:
            raise UnportableError("too large to keep for each formula")
        if sort is Mapping:
            return dict, *map(self.of, value.items())
        if sort is Set:
            count, members = len(self.marks), frozenset(map(self.of, value))
            if len(self.marks) == count:  # marks must come in one order
                return members
        if sort is Formula or kind is Parsed:
            return self._formula(value if sort is Formula else value.formula)
        if sort is object:
            return kind, *[self.of(item) for name, item in vars(value).items() if name not in MEMOS]
        raise UnportableError(kind.__name__)

    def _formula(self, formula: Formula) -> str:
        start, end = formula.extent
        breaks = (match.end() + start for match in re.finditer("\n", formula.source.text[start:end]))
        self.marks += [formula, *(where(formula, offset) for offset in (start, *breaks))]
        return formula.content


class Carrier:
    """Makes copies that share only what cannot change. This one leaves every place as it is."""

    moves_nodes = False

    def words(self, text: str) -> str:
        return text

    def tick(self, tick: Tick) -> Tick:
        return tick

    def span(self, span: Span) -> Span:
        return span

    def anchor(self, anchor: Formula | Source) -> Formula | Source:
        return anchor

    def carried(self, value: Any) -> Any:
        kind: Any = type(value)
        sort = _sort(kind)
        if sort is int:
            return value
        if sort is Node:
            return self._node(value) if self.moves_nodes else value
        if sort is str:
            return self.words(value) if kind is str else value
        if sort is tuple or sort is list:
            return getattr(kind, "_make", kind)(map(self.carried, value))
        if sort is Mapping:
            return {self.carried(key): self.carried(item) for key, item in value.items()}
        if sort is Set:
            return (frozenset if kind is frozenset else set)(map(self.carried, value))
        if sort is Tick:
            return self.tick(value)
        if sort is Span:
            if (span := self.span(value)) is EARLIER:
                raise UnportableError("a span in another formula")
            return span
        if sort is Formula or sort is Source:
            return self.anchor(value)
        if sort is not object:
            raise UnportableError(kind.__name__)
        twin = self._vessel(value)
        vars(twin).update({name: {} if name in MEMOS else self.carried(item) for name, item in vars(value).items()})
        return twin

    def _vessel(self, value: object) -> object:
        return object.__new__(type(value))

    def _node(self, node: Node) -> Node:
        if node.span is EARLIER:
            return node
        twin = object.__new__(type(node))
        vars(twin).update({name: self._part(part) for name, part in vars(node).items()})
        object.__setattr__(twin, "_hash", getattr(node, "_hash", None))
        return twin

    def _part(self, part: Any) -> Any:
        if (kind := type(part)) is Span:
            return part if part == NOWHERE else self.span(part)
        if kind is tuple:
            return tuple(map(self._part, part))
        return self._node(part) if isinstance(part, Node) else part


class Move(Carrier):
    """Puts each new mark for its old one. A count that is not among them keeps its distance from the first that is.

    With `cutting`, nodes from outside these formulas lose their spans, which would mean nothing in another version.
    """

    def __init__(self, old: list[Mark], new: list[Mark], *, cutting: bool = False) -> None:
        self._lines: dict[str, str] = {}
        self._ticks: dict[str, dict[int, int]] = {}
        self._anchors: dict[int, Formula | Source] = {}
        self._shifts: dict[Span, int] = {}
        for before, after in zip(old, new, strict=True):
            if isinstance(before, Formula) and isinstance(after, Formula):
                self._anchors |= {id(before): after, id(before.source): after.source}
                self._shifts[before.extent] = after.span.start - before.span.start
            elif isinstance(before, Tick) and isinstance(after, Tick):
                self._ticks.setdefault(before.counter, {})[int(before)] = int(after)
            elif before != after:
                self._lines[str(before)] = str(after)
        self.moves_nodes = cutting or any(self._shifts.values())

    def words(self, text: str) -> str:
        return _LINE.sub(lambda line: self._lines.get(line[0], line[0]), text) if self._lines else text

    def tick(self, tick: Tick) -> Tick:
        counts = self._ticks[tick.counter]
        before, after = next(iter(counts.items()))
        return Tick(tick.counter, counts.get(tick, int(tick) + after - before))

    def span(self, span: Span) -> Span:
        for (start, end), shift in self._shifts.items():
            if start <= span.start and span.end <= end:
                return Span(span.start + shift, span.end + shift)
        return EARLIER

    def anchor(self, anchor: Formula | Source) -> Formula | Source:
        if id(anchor) not in self._anchors:
            raise UnportableError("another formula")
        return self._anchors[id(anchor)]


class Cut(Carrier):
    """For going on to another file or cell, in which the spans of the nodes so far would point at other text."""

    moves_nodes = True

    def __init__(self) -> None:
        self._done: dict[int, Any] = {}  # the values of each large dictionary as they were left, by their identity

    def carried(self, value: Any) -> Any:
        """Of a large dictionary only the entries that were set since, or each cell would cost as much as all before."""
        if type(value) is not dict or len(value) <= LARGE:
            return super().carried(value)
        for key in [key for key, item in value.items() if id(item) not in self._done]:
            value[key] = item = self.carried(value[key])
            self._done[id(item)] = item
        return value

    def _vessel(self, value: object) -> object:
        """What is compared by identity, as a definition is, stays the same object."""
        return value if type(value).__hash__ is object.__hash__ else super()._vessel(value)

    def _part(self, part: Any) -> Any:
        return EARLIER if type(part) is Span and part != NOWHERE else super()._part(part)
