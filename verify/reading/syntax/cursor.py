"""A position in a formula's tokens, with the lexemes that have been read up to it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from verify.reading.document import Span, Token
from verify.reading.syntax import vocabulary as known
from verify.reading.syntax.lexemes import Kind, Lexeme, cover, error


class Tokens:
    """A formula's tokens, with the partner of each brace and of each `\\begin`."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.texts = [token.text for token in tokens]
        self.spans = [token.span for token in tokens]
        self.labels: list[str] = []
        counts = known.CONFUSION_COUNTS & set(
            re.findall(r"[A-Za-z]+", "".join(t if len(t) == 1 else " " for t in self.texts))
        )
        self.words = counts if len(counts) > 1 else frozenset()  # runs of letters that are names in this formula
        self.partners: dict[int, int] = {}
        for opener, closer in (("{", "}"), (r"\begin", r"\end"), ("[", "]")):
            opened = []
            for at, text in enumerate(self.texts):
                if text == opener:
                    opened.append(at)
                elif text == closer and opened:
                    self.partners[opened.pop()] = at


class Cursor(ABC):
    def __init__(self, tokens: Tokens, start: int, end: int, font: str, depth: int) -> None:
        self.tokens, self.texts = tokens, tokens.texts
        self.at, self.end, self.font, self.depth = start, end, font, depth
        self.first = start  # where the lexeme being read began
        self.space = 0
        self.out: list[Lexeme] = []

    @abstractmethod
    def inner(self, start: int, end: int, font: str) -> list[Lexeme]:
        """The lexemes of a range of tokens."""

    @abstractmethod
    def argument(self, font: str | None = None) -> list[Lexeme]:
        """A pair of braces, or one token with the arguments that it takes itself."""

    # Moving through the tokens

    def span(self) -> Span:
        return cover(self.tokens.spans[self.first], self.tokens.spans[self.at - 1])

    def ahead(self) -> int:
        at = self.at
        while at < self.end and self.texts[at] == " ":
            at += 1
        return at

    def peek(self) -> str:
        return self.texts[at] if (at := self.ahead()) < self.end else ""

    def take(self, text: str) -> bool:
        if found := self.peek() == text:
            self.at = self.ahead() + 1
        return found

    def run(self, belongs: Callable[[str], bool]) -> str:
        start = self.at - 1
        while self.at < self.end and belongs(self.texts[self.at]):
            self.at += 1
        return "".join(self.texts[start : self.at])

    def enclosed(self, opener: str) -> tuple[int, int] | None:
        """Step over a pair of braces or square brackets, if one comes next, and give the range inside."""
        start = self.ahead()
        if self.peek() != opener or (close := self.tokens.partners.get(start, self.end)) >= self.end:
            return None
        self.at = close + 1
        return start + 1, close

    def raw(self, opener: str = "{") -> str:
        inside = self.enclosed(opener)
        return "".join(self.texts[slice(*inside)]) if inside else ""

    # Writing lexemes

    def emit(self, kind: Kind, text: str, detail: str = "", parts: tuple[list[Lexeme], ...] = ()) -> None:
        self.push(Lexeme(kind, text, self.span(), detail, parts))

    def fail(self, message: str, code: str = "unexpected-token") -> None:
        self.push(error(message, self.span(), code))

    def push(self, lexeme: Lexeme) -> None:
        if self.space >= known.WIDE:
            self.out.append(Lexeme(Kind.GAP, "", Span(lexeme.span.start, lexeme.span.start)))
        elif self.out and (joined := _joined(self.out[-1], lexeme)):
            self.out[-1], self.space = joined, 0
            return
        self.out.append(lexeme._replace(space=self.space) if self.space else lexeme)
        self.space = 0

    def splice(self, lexemes: list[Lexeme]) -> None:
        """Braces and fonts leave no trace in print, so their contents join the list around them."""
        if len(lexemes) == 1:
            lexemes = [lexemes[0]._replace(span=cover(self.span(), lexemes[0].span))]
        if lexemes:
            self.push(lexemes[0])
            self.out.extend(lexemes[1:])


def _joined(first: Lexeme, second: Lexeme) -> Lexeme | None:
    """The one lexeme that two neighbours make, such as `:=`, `<=` or `\\arg\\min`."""
    kinds, texts = (first.kind, second.kind), (first.text, second.text)
    if texts in known.DIGRAPHS and {*kinds} <= {Kind.RELATION, Kind.SEPARATOR}:
        joined = first._replace(kind=Kind.RELATION, text=known.DIGRAPHS[texts])
    elif texts == ("=", ">") and kinds == (Kind.RELATION, Kind.RELATION):
        joined = first._replace(kind=Kind.ARROW, text="implies")
    elif first.text == "arg" and second.text in ("min", "max"):
        joined = first._replace(kind=Kind.OPERATOR, text="arg" + second.text)
    else:
        return None
    return joined._replace(span=cover(first.span, second.span))
