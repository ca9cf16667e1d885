"""The units between TeX's tokens and the tree: spellings are unified, and arguments are nested."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from verify.reading.document import Span


class Kind(Enum):
    NAME = auto()
    NUMBER = auto()
    MARK = auto()
    TEXT = auto()
    FUNCTION = auto()
    OPERATOR = auto()
    ACCENT = auto()
    FRACTION = auto()
    BINOMIAL = auto()
    ROOT = auto()
    MATRIX = auto()
    CASES = auto()
    GROUP = auto()  # brackets once paired; the text is both of them
    SCRIPT = auto()  # "^" or "_"; a prime is a superscript
    SIGN = auto()
    TIMES = auto()
    RELATION = auto()
    ARROW = auto()
    QUANTIFIER = auto()
    SEPARATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    ROW = auto()
    COLUMN = auto()
    GAP = auto()
    ERROR = auto()  # the text is the message and the detail is the code

    __hash__ = object.__hash__  # members are keys in the innermost loops, and Enum hashes in Python


class Lexeme(NamedTuple):
    kind: Kind
    text: str
    span: Span
    detail: str = ""  # a name's font, a relation's note, or the side that a bar says it is on
    parts: tuple[Sequence["Lexeme"], ...] = ()
    space: int = 0  # the width of the spacing commands before it


LAYOUT = frozenset({Kind.ROW, Kind.COLUMN, Kind.GAP})
ATOMS = frozenset(
    {
        *(Kind.NAME, Kind.NUMBER, Kind.MARK, Kind.TEXT, Kind.ACCENT, Kind.FRACTION, Kind.BINOMIAL, Kind.ROOT),
        *(Kind.MATRIX, Kind.CASES, Kind.GROUP, Kind.ERROR),
    }
)
PREFIXES = frozenset({Kind.FUNCTION, Kind.OPERATOR})
STARTS = ATOMS | PREFIXES
ENDS = ATOMS | {Kind.SCRIPT}
INFIXES = frozenset({Kind.SIGN, Kind.TIMES, Kind.RELATION})


class Stop(Exception):
    """Reading cannot go on. The side in which this is raised becomes an `Unreadable`."""

    def __init__(self, message: str, at: Span, code: str = "unexpected-token") -> None:
        super().__init__(message)
        self.message, self.at, self.code = message, at, code


def error(message: str, span: Span, code: str = "unexpected-token") -> Lexeme:
    return Lexeme(Kind.ERROR, message, span, code)


def cover(*spans: Span) -> Span:
    """The least span that holds them all. Those from a macro's arguments need not be in order."""
    start, end = spans[0]
    for first, last in spans:
        start, end = first if first < start else start, last if last > end else end
    return Span(start, end)


def extent(lexemes: Iterable[Lexeme]) -> Span:
    return cover(*(lexeme.span for lexeme in lexemes))


def has(lexemes: Iterable[Lexeme], kind: Kind, *texts: str) -> bool:
    for lexeme in lexemes:  # noqa: SIM110 (a generator costs more than the few lexemes do)
        if lexeme.kind is kind and (not texts or lexeme.text in texts):
            return True
    return False


def split(lexemes: Sequence[Lexeme], *kinds: Kind) -> tuple[list[list[Lexeme]], list[Lexeme]]:
    """The runs between lexemes of the given kinds, and those lexemes."""
    runs: list[list[Lexeme]] = [[]]
    cuts = []
    for lexeme in lexemes:
        if lexeme.kind in kinds:
            cuts.append(lexeme)
            runs.append([])
        else:
            runs[-1].append(lexeme)
    return runs, cuts


def head(lexemes: Sequence[Lexeme]) -> Lexeme | None:
    """The last lexeme that is not a script."""
    return next((lexeme for lexeme in reversed(lexemes) if lexeme.kind is not Kind.SCRIPT), None)


def is_bare_sum(lexemes: Sequence[Lexeme]) -> bool:
    """Whether there is a plus or minus between two terms, outside all brackets."""
    if has(lexemes, Kind.BAR):
        return False
    depth = 0
    for lexeme in lexemes[:-1]:
        depth += (lexeme.kind is Kind.OPEN) - (lexeme.kind is Kind.CLOSE)
        if lexeme.kind is Kind.SIGN and depth == 0 and lexeme is not lexemes[0]:
            return True
    return False
