"""TeX's first stage: characters to tokens, without comments and verbatim text."""

import re
from collections.abc import Iterable, Iterator

from verify.reading.document import Span, Token

PARAGRAPH = r"\par"
DIRECTIVE = "%verify"  # stands for a `% verify:` comment, and has the span of what follows the colon

_VERBATIM = (
    r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|pycode|python|Sinput|Soutput|pgfpicture"
)
_TOKEN = re.compile(
    rf"""
      (?P<character>[^\\%\s\u200b\u2060\ufeff])
    | (?P<space>[\s\u200b\u2060\ufeff]+)
    | (?P<verbatim>\\begin[ ]*\{{(?P<environment>{_VERBATIM})\}})
    | (?P<code>
          \\(?:url|href|path)\{{[^{{}}\n]*\}}
        | \\(?:lstinline(?:\[[^][\n]*\])?|mintinline\{{\w+\}})\{{[^{{}}\n]*\}}
        | \\(?:[vV]erb\*?|lstinline(?:\[[^][\n]*\])?|mintinline\{{\w+\}})(?P<mark>[^a-zA-Z\s{{]).*?(?:(?P=mark)|$)
      )
    | (?P<command>\\(?:[a-zA-Z@]+|\S))
    | (?P<control_space>\\\s?)
    | (?P<comment>%+[ \t]*(?:(?i:verify)[ \t]*:(?P<directive>.*)|.*)(?:\n[ \t]*(?![ \t\n]))?)
    """,
    re.VERBOSE | re.MULTILINE,
)


def lex(text: str, start: int, end: int, shift: int = 0) -> Iterator[Token]:
    """`shift` is where the text stands in its source, if it is only a part."""
    while match := _TOKEN.match(text, start, end):
        kind, span = match.lastgroup, Span(start + shift, (start := match.end()) + shift)
        if kind in ("character", "command"):
            yield Token(match[0], span)
        elif kind == "space":
            yield Token(PARAGRAPH if match[0].count("\n") > 1 else " ", span)
        elif kind == "control_space":
            yield Token("\\ ", span)
        elif kind == "verbatim":
            closer = rf"\end{{{match['environment']}}}"
            found = text.find(closer, start, end)
            start = end if found < 0 else found + len(closer)
            yield Token(PARAGRAPH, span)
        elif match["directive"] is not None:
            yield Token(DIRECTIVE, Span(match.start("directive") + shift, match.end("directive") + shift))


def made(latex: str) -> list[Token]:
    """Tokens for the body of a macro, where spans do not matter."""
    return list(lex(latex, 0, len(latex)))


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def is_command(text: str) -> bool:
    return len(text) > 1 and text[0] == "\\"


class Stream:
    """Tokens that can be looked at and put back, and TeX's ways of reading an argument from them."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = iter(tokens)
        self.pending: list[Token] = []  # in reverse order
        self.end = 0  # where the last token taken ends

    def take(self) -> Token | None:
        token = self.pending.pop() if self.pending else next(self._rest, None)
        if token:
            self.end = token.span.end
        return token

    def put_back(self, tokens: list[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self, past_spaces: bool = True) -> str:
        end, seen = self.end, []
        while token := self.take():
            if token.text != " " or not past_spaces:
                seen.append(token)
                break
            seen = [token]
        self.put_back(seen)
        self.end = end
        return token.text if token else ""

    def accept(self, text: str, past_spaces: bool = True) -> bool:
        found = self.peek(past_spaces) == text
        if found:
            self.take_visible()
        return found

    def take_visible(self) -> Token | None:
        while (token := self.take()) and token.text == " ":
            pass
        return token

    def until(self, *closers: str) -> list[Token] | None:
        """The tokens before the first closer outside braces. None if there is none; a paragraph ends the search."""
        taken: list[Token] = []
        depth = 0
        while token := self.take():
            if depth == 0 and token.text in closers:
                return taken
            if token.text == PARAGRAPH and depth == 0 and closers != ("}",):
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return None

    def argument(self) -> list[Token] | None:
        """One token, or a group without its braces."""
        if self.peek() in ("", "}", "$", PARAGRAPH):
            return None
        token = self.take_visible()
        assert token
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def name(self) -> str:
        return spelled(self.argument() or ())
