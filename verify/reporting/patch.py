"""`--diff`: the checked repairs as a patch against the files' own bytes, whatever their line ends or encoding."""

import json
import os
import re
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff
from itertools import pairwise
from pathlib import Path

from verify.reading.document import Source, Span
from verify.reporting.ci import relative
from verify.reporting.run import Run

Edit = tuple[Span, str]

_JSON_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?')
# What each character of a source was in the file.
_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_JSON_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


def patch(run: Run) -> tuple[bytes, list[str]]:
    """The patch, and a line for each file whose repairs it could not hold."""
    hunks, problems = [], []
    for (path, encoding), edits in _edits_by_file(run).items():
        try:
            before = Path(path).read_bytes()
            hunks.append(_unified(path, before, _repaired(before, encoding, edits)))
        except (OSError, ValueError, LookupError, TypeError):
            problems.append(f"{path}: changed while it was being checked, or its encoding cannot hold the repairs")
    return b"".join(hunks), problems


def _edits_by_file(run: Run) -> dict[tuple[str, str], list[tuple[Source, Edit]]]:
    """Of two repairs that touch the same text the first is kept: they were not checked together."""
    files: dict[tuple[str, str], list[tuple[Source, Edit]]] = {}
    for part, result in run.failures():
        if result.place and result.fix and result.fix.edits:
            source = result.place.source
            kept = files.setdefault((os.path.realpath(source.path), part.encoding), [])
            taken = [span for other, (span, _) in kept if other.cell == source.cell]
            if not any(new.start <= old.end and old.start <= new.end for new, _ in result.fix.edits for old in taken):
                kept += [(source, edit) for edit in result.fix.edits]
    return files


def _repaired(content: bytes, encoding: str, edits: list[tuple[Source, Edit]]) -> bytes:
    text = content.decode(encoding)
    places = {source: _places(text, source) for source in {source for source, _ in edits}}
    changes = []
    for source, (span, replacement) in edits:
        characters = places[source]
        start = characters[span.start].start if span.start < len(characters) else characters[-1].end
        end = characters[span.end - 1].end if span.end > span.start else start
        if source.cell:
            replacement = json.dumps(replacement, ensure_ascii=False)[1:-1]
            # A span may cross from one string of the cell's list into the next; what joins them stays.
            inside = characters[span.start : span.end]
            replacement += "".join(text[one.end : other.start] for one, other in pairwise(inside))
        elif "\r\n" in text:
            replacement = replacement.replace("\n", "\r\n")
        changes.append((start, end, replacement))
    for start, end, replacement in sorted(changes, key=lambda change: change[:2])[::-1]:
        text = text[:start] + replacement + text[end:]
    return text.encode(encoding)


def _places(text: str, source: Source) -> list[Span]:
    """For each character of the source, its span in the file's text."""
    start = int(text.startswith("\ufeff"))
    if source.cell:
        spans = [
            Span(*match.span())
            for literal in _cell_strings(text, start, source.cell)
            for match in _JSON_CHARACTER.finditer(text, literal.start + 1, literal.end - 1)
        ]
        found = json.loads('"' + "".join(text[span.start : span.end] for span in spans) + '"')
    else:
        spans, found = [Span(*match.span()) for match in _CHARACTER.finditer(text, start)], text[start:]
    if re.sub(r"\r\n?", "\n", found) != source.text:
        raise ValueError("the file is not the one that was checked")
    return spans


def _cell_strings(text: str, start: int, cell: int) -> list[Span]:
    """Where the strings of a cell's source stand: the JSON is read again with each value replaced by its span."""

    def located(match: re.Match[str]) -> str:
        return match[0] if match[2] else f'"{match.start() + start} {match.end() + start}"'

    strings = json.loads(_JSON_STRING.sub(located, text[start:]))["cells"][cell - 1]["source"]
    return [Span(*map(int, string.split())) for string in ([strings] if isinstance(strings, str) else strings)]


def _unified(path: str, before: bytes, after: bytes) -> bytes:
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before, after))
    lines: Iterator[bytes] = diff_bytes(unified_diff, old, new, _label("a", path), _label("b", path))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _label(side: str, path: str) -> bytes:
    """A file's name as git writes it: in quotes, with octal escapes, if it holds anything unusual."""
    name = os.fsencode(f"{side}/{relative(path).as_posix().lstrip('/')}")
    quoted = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % quoted if quoted != name else name + b"\t" * (b" " in name)
