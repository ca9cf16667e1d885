"""From the paths on the command line to the files to check."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.cli.settings import Settings, SettingsFinder
from verify.reading.document import Document, UnreadableError
from verify.reading.files import SUFFIXES, read_document

_REPORT_MARK = b"Written by verify check --report"
_NOT_THE_AUTHORS = {"node_modules", "site-packages", "__pycache__", "_build", "_site", "_book", "_freeze"}


@dataclass(frozen=True)
class Job:
    """One file, with all that its results depend on apart from what it includes."""

    path: str
    settings: Settings
    macros: tuple[str, ...]
    encoding: str
    strict: bool
    problem: str = ""  # why there is nothing to check at this path

    @property
    def is_python(self) -> bool:
        return self.path.lower().endswith(".py")

    def read(self) -> Document:
        return read_document(self.path, self.macros, self.encoding, self.settings.declarations)


@dataclass(frozen=True)
class Request:
    paths: Sequence[str]
    macros: Sequence[str] = ()
    encoding: str = "utf-8"
    strict: bool = False
    force_exclude: bool = False

    def jobs(self) -> list[Job]:
        finder = SettingsFinder()
        jobs: dict[str, Job] = {}
        for path in self.paths:
            if self.force_exclude and finder.of(path).excludes(path):
                continue
            if os.path.isdir(path):
                found = _without_included([self._job(finder, *entry) for entry in _walk(path, finder)])
                found = found or [self._job(finder, path, f"{path}: no Markdown, LaTeX or notebook files to check")]
            else:
                found = [self._job(finder, path)]
            for job in found:
                jobs.setdefault(os.path.abspath(job.path), job)
        return list(jobs.values())

    def _job(self, finder: SettingsFinder, path: str, problem: str = "") -> Job:
        settings = finder.of(path)
        macros = (*settings.macros, *self.macros)
        return Job(path, settings, macros, self.encoding, self.strict or settings.strict, problem)


def is_report(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return _REPORT_MARK in file.readline(100)
    except OSError:
        return False


def _walk(top: str, finder: SettingsFinder) -> Iterator[tuple[str, str]]:
    """Each document with no problem, and each folder that cannot be listed with its own. Python files are left out."""
    failures: list[OSError] = []
    is_asked_for = finder.of(top).excludes(top)
    for folder, folders, names in os.walk(top, onerror=failures.append):
        paths = {name: os.path.join(folder, name) for name in sorted(folders + names) if not name.startswith(".")}
        if top == os.curdir:
            paths = {name: os.path.normpath(path) for name, path in paths.items()}
        kept = {name: path for name, path in paths.items() if is_asked_for or not finder.of(path).excludes(path)}
        subfolders = set(folders)
        folders[:] = [name for name, path in kept.items() if name in subfolders and _is_authors(name, path)]
        yield from ((path, "") for path in kept.values() if _is_document(path, top))
    yield from ((error.filename, f"{error.filename}: {str(error.strerror).lower()}") for error in failures)


def _is_authors(name: str, folder: str) -> bool:
    return name not in _NOT_THE_AUTHORS and not os.path.exists(os.path.join(folder, "pyvenv.cfg"))


def _is_document(path: str, top: str) -> bool:
    """A link that leads out of the folder is not followed, since its target would be quoted in the report."""
    return (
        Path(path).suffix.lower() in SUFFIXES
        and os.path.isfile(path)
        and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(top))
        and not is_report(path)
    )


def _without_included(jobs: list[Job]) -> list[Job]:
    """A chapter is checked as part of the book that includes it, with its macros, and not again alone."""
    latex = [job for job in jobs if SUFFIXES.get(Path(job.path).suffix.lower()) == "latex"]
    includes = {job.path: _includes(job) for job in latex} if len(latex) > 1 else {}
    covered: set[str] = set()
    dropped = set()
    for path in sorted(includes, key=lambda path: -len(includes[path])):
        if os.path.realpath(path) in covered:
            dropped.add(path)
        else:
            covered |= includes[path]
    return [job for job in jobs if job.path not in dropped]


def _includes(job: Job) -> set[str]:
    try:
        return set(map(os.path.realpath, job.read().includes))
    except UnreadableError:
        return set()
