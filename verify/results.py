"""Verdicts and results: data that the checkers make and only the reporters print."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from verify.reading.document import Source, Span

# An exact number as text ("-3/2"), or the rows of a matrix of them.
Shown = str | list[list[str]]
FAULT = "reader-fault"  # the code of a link that was skipped because our own code failed on it


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    ASSUMED = "assumed"
    SKIPPED = "skipped"


class InternalError(Exception):
    """The prover and the test disagree, so one of them has a fault."""


@dataclass(frozen=True)
class Counterexample:
    """Values keyed by the LaTeX of each symbol, and what the two sides of the relation come to there."""

    values: Mapping[str, Shown]
    left: Shown | None = None
    right: Shown | None = None


@dataclass(frozen=True)
class Outcome:
    """What is known of one statement. `statement` and `hypotheses` are LaTeX; `reason` is plain text."""

    statement: str
    verdict: Verdict
    reason: str = ""
    code: str = ""  # a stable name for the kind of mistake or obstacle: "shape-mismatch", "missing-factor"
    hypotheses: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    examples: int = 0
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Place:
    """Where a link stands: `span` runs from its relation sign to the end of its right side."""

    source: Source
    span: Span
    display: bool = True
    blame: Span | None = None  # the offending part, where it is known


@dataclass(frozen=True)
class Fix:
    """A repair that has itself been checked. `edits` replace spans of the source; there are none inside a macro."""

    message: str
    edits: tuple[tuple[Span, str], ...] = ()


@dataclass(frozen=True)
class Result:
    """One link of a document, one claim of a Python file, or one entry of the catalogue."""

    outcome: Outcome
    place: Place | None = None
    reading: tuple[str, ...] = ()  # the definitions and conventions that were used, as plain text
    advice: str = ""  # for a skipped link, what the author could add
    fix: Fix | None = None
    id: str | None = None
    title: str = ""
    expected: Literal["holds", "fails"] = "holds"
    solvers: tuple[str, ...] = ()
    theorems: tuple[Outcome, ...] = field(default=())
    traceback: str = field(default="", compare=False)  # of a fault

    @property
    def is_fault(self) -> bool:
        return self.outcome.code == FAULT

    @property
    def surprising(self) -> bool:
        """Refuted though it should hold, or a known mistake that was not refuted."""
        return (self.outcome.verdict is Verdict.REFUTED) != (self.expected == "fails")
