"""The source lines of a diagnostic, with the offending part underlined."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from verify.reporting.escaping import printable
from verify.results import Place

_MOST_LINES = 6
_WIDTH = 110  # characters of a line that are shown


class Line(NamedTuple):
    number: int
    before: str
    marked: str
    after: str

    @property
    def underline(self) -> str:
        return " " * cell_len(self.before) + "^" * cell_len(self.marked)


def excerpt(place: Place) -> Iterator[Line]:
    """The lines of the link that are nearest to its offending part."""
    text = place.source.text
    start, end = place.blame or place.span
    end = max(end, start + 1)
    first, last = min(start, place.span.start), max(end, place.span.end)
    at = text.rfind("\n", 0, first) + 1
    number = place.source.position(at)[0]
    shown_from = place.source.position(start)[0] - _MOST_LINES // 2
    shown = 0
    while at < last and shown < _MOST_LINES:
        stop = text.find("\n", at)
        stop = len(text) if stop < 0 else stop
        if number >= shown_from:
            left, right = min(max(start, at), stop), max(min(end, stop), at)
            yield _clipped(number, text[at:left], text[left:right], text[max(left, right) : stop])
            shown += 1
        at, number = stop + 1, number + 1


def _clipped(number: int, before: str, marked: str, after: str) -> Line:
    indent = len(marked) - len(marked.lstrip())
    before, marked = before + marked[:indent], marked[indent:]
    if len(marked) > _WIDTH:
        marked = f"{marked[: _WIDTH // 2]} ... {marked[-_WIDTH // 2 :]}"
    room = max(_WIDTH - len(marked), 30)
    keep_before = max(room - len(after), room * 3 // 4)
    if len(before) > keep_before + 3:
        before = "..." + before[-keep_before:]
    keep_after = max(room - len(before), room // 4)
    if len(after) > keep_after + 3:
        after = after[:keep_after] + "..."
    return Line(number, *(printable("|" + piece)[1:] for piece in (before, marked, after)))
