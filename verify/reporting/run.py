"""What one run of `verify check` found, and what follows from it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from verify.results import Place, Result, Verdict


class Status(IntEnum):
    OK = 0
    FAILED = 1
    UNUSABLE = 2
    INTERNAL_ERROR = 3


class Location(NamedTuple):
    path: str
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int  # of the first character after the span

    def __str__(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.path}{cell}:{self.line}:{self.column}"


def locate(place: Place, blame: bool = False) -> Location:
    """Where the link stands or, with `blame`, its offending part if that is known."""
    source = place.source
    start, end = (blame and place.blame) or place.span
    end_line, last_column = source.position(max(start, end - 1))
    return Location(source.path, source.cell, *source.position(start), end_line, last_column + 1)


@dataclass(frozen=True)
class Checked:
    """One file, or with no path, entries of the catalogue."""

    path: str | None
    results: tuple[Result, ...] = ()
    error: str = ""  # why it could not be checked, as one line that names it
    internal: bool = False  # the error is the tool's fault
    includes: tuple[str, ...] = ()
    encoding: str = "utf-8"
    strict: bool = False

    def fails(self, result: Result) -> bool:
        return result.surprising or (self.strict and result.outcome.verdict is Verdict.SKIPPED)

    @property
    def errors(self) -> list[str]:
        """A line for all that went unchecked through an error: the whole file, or steps on which our code failed."""
        faults = [
            f"{locate(result.place) if result.place else self.path}: {result.outcome.reason}; the step was skipped "
            "through a fault of verify, not of the document; set VERIFY_TRACEBACK=1 to see where"
            for result in self.results
            if result.is_fault
        ]
        return [self.error] if self.error else faults

    @property
    def status(self) -> Status:
        if self.internal or any(result.is_fault for result in self.results):
            return Status.INTERNAL_ERROR
        if self.error:
            return Status.UNUSABLE
        return Status.FAILED if any(map(self.fails, self.results)) else Status.OK


@dataclass(frozen=True)
class Run:
    parts: tuple[Checked, ...]

    @property
    def results(self) -> list[Result]:
        return [result for part in self.parts for result in part.results]

    @property
    def errors(self) -> list[str]:
        return [error for part in self.parts for error in part.errors]

    def failures(self) -> Iterator[tuple[Checked, Result]]:
        return ((part, result) for part in self.parts for result in part.results if part.fails(result))

    @property
    def status(self) -> Status:
        return max((part.status for part in self.parts), default=Status.OK)


def tally(results: Iterable[Result]) -> dict[str, int]:
    """The count of every verdict, zeros included."""
    counts = Counter(result.outcome.verdict for result in results)
    return {verdict.value: counts[verdict] for verdict in Verdict}
