"""The mark in every file that we write. It holds a digest, by which an untouched file is told from an edited one."""

import codecs
import hashlib
import re

_WORDS = b"Written by verify, which replaces this file only while it is unedited. sha256:"
_MARK = re.compile(re.escape(_WORDS) + rb"([0-9a-f]{64})")


def _digest(content: bytes) -> bytes:
    """Blind to what git, its hooks and editors change unasked: line ends, blanks before them, a byte order mark."""
    lines = content.removeprefix(codecs.BOM_UTF8).rstrip().splitlines()
    return hashlib.sha256(b"\n".join(line.rstrip() for line in lines)).hexdigest().encode()


def marked(content: bytes, suffix: str) -> bytes:
    """With the mark as a closing comment, whatever template the content came from."""
    if suffix.lower() == ".pdf":  # before the pointer to the index, so that no offset moves
        body, pointer, end = content.rpartition(b"startxref")
        before, after = body + b"% " + _WORDS, b"\n" + pointer + end
    elif suffix.lower() == ".tex":
        before, after = content + b"\n% " + _WORDS, b"\n"
    else:
        before, after = content + b"\n<!-- " + _WORDS, b" -->\n"
    return before + _digest(before + after) + after


def has_mark(content: bytes) -> bool:
    return _MARK.search(content) is not None


def is_unedited(content: bytes) -> bool:
    """Only the last mark counts, since a report may quote another."""
    marks = list(_MARK.finditer(content))
    return any(mark[1] == _digest(content[: mark.start(1)] + content[mark.end(1) :]) for mark in marks[-1:])
