"""Raw material for examples. Hypothesis draws one pool of bytes per process; a recipe reads sizes and entries off it.

Its own defaults would make two sizes in three equal 1, and a fresh run for each claim would cost more than the check.
So the recipes take turns at the styles of data that expose mistakes, and every claim shares them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from hashlib import blake2b
from typing import TypeVar

from flint import fmpq, fmpq_mat

from verify.checking.evaluator.arithmetic import Value, identity
from verify.entropy import pool

Item = TypeVar("Item")


class Style(Enum):
    GENERIC = auto()  # fractions with no zeros and few ties
    SMALL = auto()
    UNIT = auto()  # 0 and ±1 in every symbol at once: ties and kinks
    POSITIVE = auto()  # and square matrices definite, for formulas with logarithms and roots
    PARALLEL = auto()  # deficient rank, and vectors that are multiples of one another
    LARGE = auto()
    SPARSE = auto()
    FRACTION = auto()  # between 0 and 1
    MIXED = auto()  # magnitudes far apart
    LONE = auto()  # one or two entries that are not zero, so that products vanish
    CONSTANT = auto()  # all ones, where many bounds are tight; for large sizes only

    __hash__ = object.__hash__  # members are keys in the innermost loops, and Enum hashes in Python

    @property
    def is_extreme(self) -> bool:
        return self in (Style.LARGE, Style.MIXED)


def _fractions(numerators: Sequence[int], denominators: Sequence[int] = (1,), *, signed: bool = True) -> list[fmpq]:
    signs = (1, -1) if signed else (1,)
    return [fmpq(sign * p, q) for p in numerators for q in denominators for sign in signs]


_ENTRIES = {
    Style.GENERIC: _fractions(range(1, 10), (1, 2, 3, 5)),
    Style.SMALL: _fractions((0, 1, 1, 2, 2, 3, 3)),
    Style.UNIT: [fmpq(0), fmpq(1), fmpq(-1), fmpq(1), fmpq(0)],
    Style.POSITIVE: _fractions(range(1, 9), (1, 1, 2), signed=False),
    Style.PARALLEL: _fractions((1, 1, 2, 3)),
    Style.LARGE: _fractions((7, 12, 19, 30, 55, 101, 400)),
    Style.SPARSE: _fractions((0, 0, 0, 0, 1, 2, 3, 5), (1, 2)),
    Style.FRACTION: _fractions(range(1, 12), (12, 13, 40), signed=False),
    Style.MIXED: _fractions((1, 1, 3, 20, 500), (1, 10, 1000)),
    Style.CONSTANT: _fractions((1,), signed=False),
    Style.LONE: _fractions((1, 1, 2)),
}
# A prime number of turns, so that no other cycle keeps step with them.
_TURNS = (*(style for style in Style if style is not Style.CONSTANT), Style.GENERIC, Style.SMALL, Style.UNIT)


class Stream:
    """The pool, read from a place and at a stride that the key decides."""

    def __init__(self, key: str) -> None:
        digest = int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=6).digest())
        self._pool = pool()
        self._stride, self._place = divmod(digest, len(self._pool))
        self._stride |= 1

    def below(self, bound: int) -> int:
        self._place = (self._place + self._stride) % len(self._pool)
        return (self._pool[self._place] << 8 | self._pool[self._place - 1]) % bound

    def one_in(self, odds: int) -> bool:
        return not self.below(odds)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def rotated(self, items: Sequence[Item]) -> list[Item]:
        first = self.below(len(items))
        return [*items[first:], *items[:first]]

    def matrix(self, style: Style, rows: int, cols: int) -> Value:
        table = _ENTRIES[style]
        return fmpq_mat(rows, cols, [table[self.below(len(table))] for _ in range(rows * cols)])

    def number(self, style: Style) -> fmpq:
        return self.choice(_ENTRIES[style])


@dataclass(frozen=True)
class Recipe:
    """All the choices behind one example. A symbol's raw value depends on its name and shape alone."""

    number: int
    style: Style

    def stream(self, purpose: str) -> Stream:
        return Stream(f"{self.number} {purpose}")

    @lru_cache(maxsize=1 << 13)  # noqa: B019 (recipes are plain values)
    def matrix(self, name: str, rows: int, cols: int) -> Value:
        stream = self.stream(name)
        if self.style is Style.PARALLEL and rows * cols > 1:
            if min(rows, cols) == 1:
                return self.stream("").matrix(Style.SMALL, rows, cols) * stream.number(self.style)
            rank = 1 + stream.below(min(rows, cols) - 1)
            return stream.matrix(self.style, rows, rank) * stream.matrix(self.style, rank, cols)
        if self.style is Style.LONE:
            places = {stream.below(rows * cols) for _ in range(1 + stream.one_in(3))}
            return fmpq_mat(rows, cols, [stream.number(self.style) if k in places else 0 for k in range(rows * cols)])
        raw = stream.matrix(self.style, rows, cols)
        if self.style is Style.POSITIVE and rows == cols > 1:
            return raw * raw.transpose() / 8 + identity(rows)
        return raw


def recipe(number: int) -> Recipe:
    return Recipe(number, _TURNS[number % len(_TURNS)])
