"""Bytes to sources, and the rules on what a document may include."""

import os
import stat
from pathlib import Path
from typing import Literal

from verify import limits
from verify.reading.document import Source, UnreadableError

Kind = Literal["markdown", "latex", "notebook"]

SUFFIXES: dict[str, Kind] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
    ".tex": "latex",
    ".ltx": "latex",
    ".ipynb": "notebook",
}
_TEX_SUFFIXES = {".tex", ".ltx", ".sty", ".cls", ".def"}


def source_of(path: str, text: str, cell: int | None = None) -> Source:
    return Source(path, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), cell)


def load(path: str, encoding: str) -> Source:
    limit = limits.NOTEBOOK_BYTES if path.lower().endswith(".ipynb") else limits.FILE_BYTES
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise UnreadableError(f"{path}: not a regular file")
        with open(path, "rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UnreadableError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    if len(content) > limit:
        raise UnreadableError(f"{path}: larger than the file size limit of {limit:,} bytes")
    refusal = f"{path}: binary, or not {encoding} text; name another encoding with --encoding"
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise UnreadableError(refusal) from error
    if "\0" in text:
        raise UnreadableError(refusal)
    return source_of(path, text)


class Includes:
    """Finds and opens the files that one document names.

    Whatever is scanned can end up quoted in a report. So only TeX files are opened, judged after following links, and
    one that lies outside the document's project gives its macros and nothing else.
    """

    def __init__(self, document: str, encoding: str) -> None:
        self.read: list[str] = []
        self._folder = os.path.dirname(document)
        self._encoding = encoding
        self._open = [os.path.realpath(document)]
        self._characters = 0

    def find(self, name: str, including: str, suffix: str = ".tex") -> str | None:
        """TeX looks beside the main file; chapters checked alone also expect their own folder and its parent."""
        for folder in (self._folder, os.path.dirname(including), os.path.join(self._folder, os.pardir)):
            for candidate in (name + suffix, name):
                path = os.path.normpath(os.path.join(folder, candidate))
                if os.path.isfile(path):
                    return path
        return None

    def is_in_project(self, path: str) -> bool:
        """The project is the document's git repository, else the working folder that holds it, else its folder."""
        folder = Path(os.path.realpath(self._folder))
        root = next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), None)
        if root is None:
            root = Path.cwd() if folder.is_relative_to(Path.cwd()) else folder
        return Path(os.path.realpath(path)).is_relative_to(root)

    def enter(self, path: str, markdown: bool = False) -> Source:
        real = os.path.realpath(path)
        suffix = Path(real).suffix.lower()
        if suffix not in _TEX_SUFFIXES and not (markdown and SUFFIXES.get(suffix) == "markdown"):
            raise UnreadableError(f"{path}: only TeX files are included")
        if real in self._open:
            raise UnreadableError(f"{path}: includes itself, in a cycle")
        if len(self._open) > limits.INCLUDE_DEPTH:
            raise UnreadableError(f"{path}: past the include depth limit of {limits.INCLUDE_DEPTH}")
        if len(self.read) >= limits.INCLUDES:
            raise UnreadableError(f"{path}: past the limit of {limits.INCLUDES:,} included files")
        if self._characters > limits.DOCUMENT_CHARACTERS:
            raise UnreadableError(f"{path}: past the limit of {limits.DOCUMENT_CHARACTERS:,} included characters")
        self.read.append(path)
        source = load(path, self._encoding)
        self._characters += len(source.text)
        self._open.append(real)
        return source

    def leave(self) -> None:
        self._open.pop()
