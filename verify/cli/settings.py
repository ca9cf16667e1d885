"""`[tool.verify]` in the nearest pyproject.toml above a document."""

import os
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from verify.cli.errors import UsageError
from verify.reading.document import Source
from verify.reading.files.loading import load

_LISTS = ("macros", "exclude", "declarations")


@dataclass(frozen=True)
class Settings:
    path: str | None = None
    macros: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    declarations: tuple[Source, ...] = ()
    strict: bool = False

    def excludes(self, path: str) -> bool:
        """A pattern with a slash in it is matched from the project's folder; any other, against each name."""
        if not self.path:
            return False
        names = Path(os.path.relpath(path, os.path.dirname(self.path) or os.curdir)).parts
        prefixes = ["/".join(names[: count + 1]) for count in range(len(names))]
        for written in self.exclude:
            anchored = "/" in written.rstrip("/")
            pattern = written.removeprefix("./").strip("/")
            spellings = {pattern, pattern.replace("**/", "")}
            if any(fnmatchcase(name, glob) for name in (prefixes if anchored else names) for glob in spellings):
                return True
        return False


class SettingsFinder:
    """Reads each pyproject.toml once. A new finder sees the files as they are now."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, Settings] = {}

    def of(self, document: str) -> Settings:
        return self._of_folder(Path(os.path.abspath(document)).parent)

    def _of_folder(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            path = folder / "pyproject.toml"
            found = _read(os.path.relpath(path)) if os.path.isfile(path) else None
            is_top = folder == folder.parent or os.path.exists(folder / ".git")
            self._by_folder[folder] = found or (Settings() if is_top else self._of_folder(folder.parent))
        return self._by_folder[folder]


def _read(path: str) -> Settings | None:
    text = load(path, "utf-8").text
    if "verify" not in text:  # another tool's file, or a template of one, need not be valid
        return None
    try:
        tools = tomllib.loads(text).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from error
    if not isinstance(tools, dict) or "verify" not in tools:
        return None
    table = _validated(path, tools["verify"])
    return Settings(
        path,
        tuple(os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in table.get("macros", ())),
        tuple(table.get("exclude", ())),
        tuple(_declaration(path, text, written) for written in table.get("declarations", ())),
        table.get("strict", False),
    )


def _validated(path: str, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UsageError(f"{path}: tool.verify must be a table")
    for key, value in table.items():
        if key not in (*_LISTS, "strict"):
            raise UsageError(f"{path}: [tool.verify] has no setting '{key}'; it has {', '.join(_LISTS)} and strict")
        if key == "strict":
            if not isinstance(value, bool):
                raise UsageError(f"{path}: tool.verify.strict must be true or false")
        elif not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
            raise UsageError(f"{path}: tool.verify.{key} must be a list of strings")
        elif not all(character >= " " for entry in value for character in entry):
            raise UsageError(
                f"{path}: tool.verify.{key} holds a control character; "
                "put LaTeX in single quotes, since in double quotes \\t of \\times is a tab"
            )
    return table


def _declaration(path: str, text: str, written: str) -> Source:
    """The declaration as a source of its own, on the line where it stands in the file."""
    at = max(text.find(written), text.find(written.replace("\\", "\\\\")), 0)
    return Source(path, "\n" * text.count("\n", 0, at) + written)
