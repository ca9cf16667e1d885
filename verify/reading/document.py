"""A document after scanning and macro expansion: prose, formulas, headings and directives, in order."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Span(NamedTuple):
    """Offsets into `Source.text`, the end excluded."""

    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one file, or of one notebook cell, with every line end as a line feed."""

    path: str
    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(at + 1 for at, char in enumerate(self.text) if char == "\n")]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


class Token(NamedTuple):
    r"""One TeX token: a command (`\frac`, `\\`, `\|`), a single character, or " " for a run of white space.

    A token from a macro's body has the span of the whole call and `expanded` set; one from an argument keeps its own.
    """

    text: str
    span: Span
    expanded: bool = False


@dataclass(frozen=True)
class Formula:
    r"""Mathematics without its delimiters. A bare environment keeps its `\begin` and `\end`."""

    source: Source
    span: Span
    display: bool
    tokens: tuple[Token, ...]
    problem: str | None = None  # why it has no tokens: a limit that was passed, a macro that cannot expand

    @property
    def problem_code(self) -> str:
        return "unknown-directive" if (self.problem or "").startswith("unknown directive") else "limit"

    @property
    def text(self) -> str:
        return self.source.text[self.span.start : self.span.end]

    @cached_property
    def extent(self) -> Span:
        """Its span, with the calls of any macros that open or close it."""
        spans = [self.span, *(token.span for token in self.tokens)]
        return Span(min(span.start for span in spans), max(span.end for span in spans))

    @cached_property
    def content(self) -> str:
        """The same for two formulas that differ only in where they stand."""
        start, end = self.extent
        tokens = [(text, span.start - start, span.end - start, expanded) for text, span, expanded in self.tokens]
        text = self.source.text[max(start - 1, 0) : end + 1]  # a repair keeps a letter from running into its neighbour
        return repr((text, self.span.start - start, self.span.end - start, self.display, self.problem, tokens))


@dataclass(frozen=True)
class Prose:
    """The words between formulas, without markup. A blank line in `text` ends a paragraph or a list item."""

    source: Source
    span: Span
    text: str


@dataclass(frozen=True)
class Heading:
    source: Source
    span: Span
    text: str
    level: int


@dataclass(frozen=True)
class Directive:
    """A `verify:` comment: its first word, and the rest as a document's own prose and formulas."""

    source: Source
    span: Span
    verb: str
    body: tuple[Prose | Formula, ...]


Block = Formula | Prose | Heading | Directive


@dataclass(frozen=True)
class Document:
    path: str
    blocks: tuple[Block, ...]
    includes: tuple[str, ...] = ()  # the other files that were read for it, macro files among them


class UnreadableError(Exception):
    """A file that cannot be used. The message is one line that names it and the cause."""
