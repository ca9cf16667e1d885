"""`--diff`: the checked repairs as a patch against the files' own bytes, whatever their line ends or encoding."""

import os
import re
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff

from verify.reading.document import Source
from verify.reporting.ci import relative
from verify.reporting.run import Run
from verify.reporting.stored import Edit, Stored


def patch(run: Run) -> tuple[bytes, list[str]]:
    """The patch, and a line for each file whose repairs it could not hold."""
    hunks, problems = [], []
    for (path, encoding), edits in _edits_by_file(run).items():
        try:
            stored = Stored(path, encoding)
            hunks.append(_unified(path, stored.content, _repaired(stored, edits).encode(encoding)))
        except (OSError, ValueError, LookupError):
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


def _repaired(stored: Stored, edits: list[tuple[Source, Edit]]) -> str:
    text, changes = stored.text, [stored.edit(source, *edit) for source, edit in edits]
    for (start, end), replacement in sorted(changes, key=lambda change: change[0])[::-1]:
        text = text[:start] + replacement + text[end:]
    return text


def _unified(path: str, before: bytes, after: bytes) -> bytes:
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before, after))
    lines: Iterator[bytes] = diff_bytes(unified_diff, old, new, _label("a", path), _label("b", path))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _label(side: str, path: str) -> bytes:
    """A file's name as git writes it: in quotes, with octal escapes, if it holds anything unusual."""
    name = os.fsencode(f"{side}/{relative(path).as_posix().lstrip('/')}")
    quoted = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % quoted if quoted != name else name + b"\t" * (b" " in name)
