"""How sure an evaluation is, and the ways in which it can come to nothing."""

from collections.abc import Iterable
from enum import IntEnum


class Undefined(Exception):
    """The point lies outside the formula's domain, so it is neither an example nor a counterexample."""


class Kink(Undefined):
    """A derivative met a corner or a jump."""


class Imprecise(Undefined):
    """A ball straddles the value on which the result turns."""


class LimitExceeded(Exception):
    """Too much work. The message names the limit."""


class Truth(IntEnum):
    """Kleene's three values, with two leanings: LIKELY is true to 30 digits or at every point that was sampled.

    Only TRUE and FALSE are certain, so only they can make a counterexample.
    """

    FALSE = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    TRUE = 2

    @staticmethod
    def of(holds: bool) -> "Truth":
        return Truth.TRUE if holds else Truth.FALSE

    @property
    def negated(self) -> "Truth":
        return Truth(-self)

    def certainly(self) -> bool:
        if self is not Truth.TRUE and self is not Truth.FALSE:
            raise Imprecise("a condition cannot be decided")
        return self is Truth.TRUE


def every(parts: Iterable[Truth]) -> Truth:
    """The conjunction. It stops at the first falsehood, so that an earlier part can guard a later one."""
    result = Truth.TRUE
    for part in parts:
        if part is Truth.FALSE:
            return part
        result = min(result, part)
    return result


def some(parts: Iterable[Truth]) -> Truth:
    return every(part.negated for part in parts).negated
