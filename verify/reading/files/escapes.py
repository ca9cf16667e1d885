"""A formula as written in Markdown, to the tokens that its author meant.

Renderers that run Markdown before the mathematics eat backslashes, so their users double them and escape `_` and `*`.
Others do not. Each formula shows by its own spelling which kind it was written for.
"""

import re
from collections.abc import Iterator
from html.entities import html5

from verify.reading.document import Span, Token
from verify.reading.files.tokens import lex

_COMMON = (
    r"frac|sum|alpha|beta|theta|lambda|sigma|mu|mathbf|mathbb|left|right|begin|hat|partial|nabla|top|cdot|times|in"
)
_DOUBLED_COMMAND = re.compile(rf"(?<!\\)\\\\(?:{_COMMON})(?![a-zA-Z])")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\(?:\\\\)*[a-zA-Z]")
_ESCAPE = re.compile(
    r"""
      (?P<text>\\(?:text[a-z]*|mathrm|mathtt|operatorname)\{[^{}\n&]*\})
    | (?P<row>\\\\\\\\|\\\\\\(?=\s))
    | \\\\(?P<doubled>[a-zA-Z]+|[{}|,;:!%#_])?
    | \\(?P<plain>[_*^[\]()<=+~'.-])
    | (?P<bar>\\\|)
    | \\.
    | (?P<entity>&(?:[a-zA-Z]{2,10}|\#\d{2,5}|\#x[0-9a-fA-F]{2,4});)
    | (?P<gap><br[ ]?/?>|\{%[ ]?(?:end)?raw[ ]?%\})
    | (?P<percent>(?<=\d)%)
    | %.*
    """,
    re.VERBOSE,
)


def markdown_tokens(text: str, span: Span, quotes: int = 0, in_table: bool = False) -> Iterator[Token]:
    """`quotes` is the depth of the block quote that the formula stands in, whose marks begin each of its lines."""
    body = text[span.start : span.end]
    if quotes:
        body = re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{quotes}}}", lambda marks: " " * len(marks[0]), body)
    spelling, start = _Spelling(body, in_table), 0
    for match in _ESCAPE.finditer(body):
        if meant := spelling.meaning(match):
            yield from lex(body, start, match.start(), span.start)
            yield Token(meant, Span(span.start + match.start(), span.start + match.end()))
            start = match.end()
    yield from lex(body, start, len(body), span.start)


class _Spelling:
    def __init__(self, body: str, in_table: bool) -> None:
        self.commands_doubled = bool(_DOUBLED_COMMAND.search(body)) and not _SINGLE_COMMAND.search(body)
        has_rows = "\\begin" in body or "&" in body
        # `\\|` may be a row break before a bar; not if there are no rows, or if they are broken by four backslashes.
        self.marks_doubled = self.commands_doubled or "\\\\\\\\" in body or not has_rows
        self.braces_doubled = ("\\\\{" in body and "\\\\}" in body) or "\\left\\\\{" in body or "\\right\\\\}" in body
        bars = body.count("\\|")
        # In a table every bar has to be escaped: a pair of them is a norm, and a lone one means "given".
        self.bars_escaped = (bars > 0 and bars == 2 * body.count("\\|\\|")) or (in_table and bars % 2 == 1)

    def meaning(self, match: re.Match[str]) -> str:
        """The token that an escape stands for, or nothing where it is ordinary TeX."""
        match match.lastgroup:
            case "row":
                return "\\\\"
            case "doubled" if match["doubled"] == "_":
                return "_"
            case "doubled" if self._is_doubled(match):
                return "\\" + match["doubled"]
            case "plain":
                return match["plain"]
            case "bar" if self.bars_escaped:
                return "|"
            case "entity":
                return _entity(match[0])
            case "gap":
                return " "
            case "percent":
                return r"\%"
        return ""

    def _is_doubled(self, match: re.Match[str]) -> bool:
        name = match["doubled"]
        if name.isalpha():
            return self.commands_doubled
        if name == "|":
            return (
                self.marks_doubled and match.string.count("\\\\|", max(match.start() - 999, 0), match.end() + 999) > 1
            )
        return self.braces_doubled if name in "{}" else self.marks_doubled


def _entity(written: str) -> str:
    if written[1] == "#":
        code = int(written[3:-1], 16) if written[2] == "x" else int(written[2:-1])
        character = chr(code) if code < 0xD800 else ""
    else:
        character = html5.get(written[1:], "")
    return " " if character.isspace() else character if len(character) == 1 else ""
