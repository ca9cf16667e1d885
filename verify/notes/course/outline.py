"""What the text of the course is made of. It holds motives and advice; every formula comes from the catalogue."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from derivations.terms import Term
from verify.notes.model import Table


@dataclass(frozen=True)
class Drawn:
    """The place of a figure, by its name in `figures.DRAWINGS`."""

    name: str


# A string is a paragraph of prose.
Passage: TypeAlias = str | Drawn | Table


@dataclass(frozen=True)
class Lesson:
    """The section for a catalogue entry: the text that goes `before` its steps and `after` its verdict.

    An entry may be told in two lessons, each of which `takes` some of its statements. The later one has a `title`.
    """

    entry: str
    before: tuple[Passage, ...]
    after: tuple[Passage, ...] = ()
    takes: Callable[[Term], bool] = lambda statement: True
    title: str = ""


@dataclass(frozen=True)
class Chapter:
    """A handout leaves out the `opening`, which speaks of the whole chapter, unless it has all of the lessons."""

    name: str
    title: str
    opening: tuple[Passage, ...]
    lessons: tuple[Lesson, ...] = ()
