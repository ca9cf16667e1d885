"""Where a source's text stands in its file, which may have other line ends or hold it as strings of JSON."""

import json
import re
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from verify.reading.document import Source, Span

Edit = tuple[Span, str]

_CHANGED = "the file is not the one that was checked"
_JSON_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?')
# What each character of a source was in the file.
_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_JSON_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


class Stored:
    """The text of a file as it is on disk. Its methods raise ValueError if it no longer holds the source."""

    def __init__(self, path: str, encoding: str) -> None:
        self.content = Path(path).read_bytes()
        self.text = self.content.decode(encoding)
        self._start = int(self.text.startswith("\ufeff"))
        self._found: dict[int | None, list[Span]] = {}
        self._source = Source(path, self.text[self._start :])

    def position(self, offset: int) -> tuple[int, int]:
        return self._source.position(offset - self._start)

    def span(self, source: Source, span: Span) -> Span:
        characters = self._characters(source)
        start = characters[span.start].start if span.start < len(characters) else characters[-1].end
        return Span(start, characters[span.end - 1].end if span.end > span.start else start)

    def edit(self, source: Source, span: Span, replacement: str) -> Edit:
        """The edit of the file that makes this edit of the source."""
        if source.cell:
            replacement = json.dumps(replacement, ensure_ascii=False)[1:-1]
            # A span may cross from one string of the cell's list into the next; what joins them stays.
            inside = self._characters(source)[span.start : span.end]
            replacement += "".join(self.text[one.end : other.start] for one, other in pairwise(inside))
        elif "\r\n" in self.text:
            replacement = replacement.replace("\n", "\r\n")
        return self.span(source, span), replacement

    def _characters(self, source: Source) -> list[Span]:
        """For each character of the source, its span in the file's text."""
        if source.cell not in self._found:
            text = self.text
            if source.cell:
                spans = [
                    Span(*match.span())
                    for literal in self._strings(source.cell)
                    for match in _JSON_CHARACTER.finditer(text, literal.start + 1, literal.end - 1)
                ]
                found = json.loads('"' + "".join(text[span.start : span.end] for span in spans) + '"')
            else:
                spans, found = [Span(*m.span()) for m in _CHARACTER.finditer(text, self._start)], self._source.text
            if re.sub(r"\r\n?", "\n", found) != source.text:
                raise ValueError(_CHANGED)
            self._found[source.cell] = spans
        return self._found[source.cell]

    def _strings(self, cell: int) -> list[Span]:
        try:
            strings = self._outline["cells"][cell - 1]["source"]
            return [Span(*map(int, string.split())) for string in ([strings] if isinstance(strings, str) else strings)]
        except (LookupError, TypeError, AttributeError):
            raise ValueError(_CHANGED) from None

    @cached_property
    def _outline(self) -> Any:
        """A notebook's JSON, with each string value replaced by its span."""

        def located(match: re.Match[str]) -> str:
            return match[0] if match[2] else f'"{match.start() + self._start} {match.end() + self._start}"'

        return json.loads(_JSON_STRING.sub(located, self._source.text))
