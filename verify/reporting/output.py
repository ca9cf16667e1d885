"""Output files: replaced whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable
from os import PathLike
from pathlib import Path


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
