"""Output files: replaced whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

_MARK = b"Written by verify"
_END = 120  # bytes at either end of a file in which the mark is sought


class OutputError(Exception):
    """A file that cannot be written. The message is one line that names it and the cause."""


def check_target(path: str | PathLike[str], inputs: Iterable[str | PathLike[str]] = ()) -> None:
    """Refuse a target that cannot be used, so that a caller can do so before any long work."""
    name = os.fspath(path)
    if not os.path.isdir(os.path.dirname(os.path.realpath(name))):
        raise OutputError(f"{name}: its folder does not exist")
    if os.path.exists(name):
        if not os.path.isfile(name):
            raise OutputError(f"{name}: not a regular file")
        if any(os.path.exists(source) and os.path.samefile(name, source) for source in inputs):
            raise OutputError(f"{name}: is an input, and will not be overwritten")


def check_ours(path: str | PathLike[str]) -> None:
    """Refuse to replace a file that holds anything but our own earlier output."""
    if not os.path.isfile(path):
        return
    try:
        with open(path, "rb") as file:
            head = file.readline(_END)
            file.seek(max(os.path.getsize(path) - _END, 0))
            ours = not head or _MARK in head or _MARK + b" notes" in file.read()
    except OSError:
        ours = False
    if not ours:
        raise OutputError(f"{os.fspath(path)}: exists and was not written by verify; choose another name or delete it")


def marked(content: bytes, suffix: str) -> bytes:
    """With a closing comment by which `check_ours` knows it, whatever template it came from."""
    mark = _MARK + b" notes"
    if suffix.lower() == ".pdf":  # before the pointer to the index, so that no offset moves
        body, pointer, end = content.rpartition(b"startxref")
        return b"%s%% %s\n%s%s" % (body, mark, pointer, end)
    return content + (b"\n%% %s\n" if suffix.lower() == ".tex" else b"\n<!-- %s -->\n") % mark


def write_atomically(
    path: str | PathLike[str], content: str | bytes, inputs: Iterable[str | PathLike[str]] = ()
) -> None:
    """Write beside the target, then rename. A link is followed, and an existing file keeps its permissions."""
    check_target(path, inputs)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".verify-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            try:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{os.fspath(path)}: {(error.strerror or 'cannot be written').lower()}") from error
