"""Output files: replaced whole or not at all, and never over an input or over anything that a user wrote."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

from verify.reporting.marks import has_mark, is_unedited, marked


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
    """Refuse to replace a file that holds anything but our own earlier output, as we left it."""
    with _naming(path):
        content = Path(path).read_bytes() if os.path.isfile(path) else b""
    if content and not is_unedited(content):
        cause = "has been edited since verify wrote it"
        if not has_mark(content):
            cause = "exists and was not written by verify, or has lost its mark"
        raise OutputError(f"{os.fspath(path)}: {cause}; move or delete it, or choose another name for the output")


def write_files(files: Mapping[str | Path, bytes], inputs: Iterable[str | PathLike[str]] = ()) -> None:
    """Write each file, marked, beside its target. Only when all are there, and none is refused, rename them.

    A link is followed, and an existing file keeps its permissions.
    """
    inputs = list(inputs)
    for path in files:
        check_target(path, inputs)
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(_draft(path, content)) for path, content in files.items()}
        for path in files:
            check_ours(path)
        for path, draft in drafts.items():
            with _naming(path):
                draft.replace(os.path.realpath(path))


@contextmanager
def _draft(path: str | Path, content: bytes) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".verify-{secrets.token_hex(8)}.tmp")
    with ExitStack() as stack:
        with _naming(path), draft.open("xb") as file:
            stack.callback(draft.unlink, missing_ok=True)
            if target.exists():
                shutil.copymode(target, draft)
            file.write(marked(content, Path(path).suffix))
            file.flush()
            os.fsync(file.fileno())
        yield draft


@contextmanager
def _naming(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{os.fspath(path)}: {(error.strerror or 'cannot be written').lower()}") from error
