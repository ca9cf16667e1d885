"""`--watch`: check again what a change can have affected, in one process whose caches stay warm."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple

import watchfiles

from verify.checking.document.haste import FirstLook
from verify.checking.document.resuming import Memory, recheck
from verify.cli.discovery import Job
from verify.cli.errors import UsageError
from verify.cli.running import belongs, check_file
from verify.cli.session import Session
from verify.reading.document import Document, UnreadableError
from verify.reading.files import SUFFIXES
from verify.reporting.output import OutputError
from verify.reporting.run import Checked, Status, locate
from verify.results import Result

Stamp = tuple[int, int, int, int] | None

_MOST_MEMORIES = 8  # documents whose traces are kept, the last to be checked
_SETTLE_MS = 10  # an editor's save is several events
_PATIENCE = 0.3  # seconds without a verdict, after which the first looks are shown
_LOOKS = {
    True: (("likely  ", "green"), "it holds on the first examples"),
    False: (("suspect ", "red"), "as read, it is no identity"),
}
_POLL_MS = 200  # included files may lie outside the watched folders


class _Overtaken(BaseException):
    """The file was saved again while it was being checked. Like Ctrl-C, this is no failure of the check."""


class _Interim:
    """Shows first looks if the verdict keeps the author waiting. It is a thread, since a search can take seconds."""

    def __init__(self, show: Callable[[FirstLook], None]) -> None:
        self._show, self._over = show, Event()
        self.looks: SimpleQueue[FirstLook | None] = SimpleQueue()
        self._thread = Thread(target=self._wait, daemon=True)
        self._thread.start()

    def _wait(self) -> None:
        if self._over.wait(_PATIENCE):
            return
        shown = set()
        with suppress(OSError):  # the report will meet the closed pipe too
            for look in iter(self.looks.get, None):
                if look not in shown:
                    shown.add(look)
                    self._show(look)

    def close(self) -> None:
        self._over.set()
        self.looks.put(None)
        self._thread.join()


class _Known(NamedTuple):
    job: Job
    stamps: dict[str, Stamp]  # of the files that the results depend on, from before they were read
    part: Checked

    @property
    def is_current(self) -> bool:
        return self.stamps == _stamps(self.stamps)


def _stamps(paths: Iterable[str]) -> dict[str, Stamp]:
    stamps: dict[str, Stamp] = {}
    for path in paths:
        try:
            status = os.stat(path)
            stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        except OSError:
            stamps[path] = None
    return stamps


class _Watcher:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.known: dict[str, _Known] = {}
        self.memories: dict[str, Memory] = {}
        self.problem = ""
        self.unfinished = False  # the screen holds no whole report

    def refresh(self, changed: set[str]) -> None:
        """Report again if any result may differ. `changed` holds the paths that the system has named."""
        settled = not changed and not self.problem and not self.unfinished
        if settled and all(known.is_current for known in self.known.values()):
            return
        try:
            jobs = self.session.jobs()
        except (UsageError, UnreadableError, OutputError) as error:
            if str(error) != self.problem:
                self.session.terminal.error(str(error))
            self.problem, self.known = str(error), {}
            return
        self.problem = ""
        current = {job.path: known for job in jobs if (known := self._current(job, changed))}
        if self.unfinished or len(current) < len(jobs) or len(current) < len(self.known):
            self.report(jobs, current)

    def _current(self, job: Job, changed: set[str]) -> _Known | None:
        known = self.known.get(job.path)
        if not known or not known.is_current or known.job.settings.path != job.settings.path:
            return None
        # A new TeX file may be one that this document failed to include.
        if SUFFIXES.get(Path(job.path).suffix.lower()) == "latex":
            read = {os.path.realpath(path) for other in self.known.values() for path in other.stamps}
            if any(path.endswith((".tex", ".sty")) and os.path.realpath(path) not in read for path in changed):
                return None
        return known

    def report(self, jobs: list[Job], current: dict[str, _Known]) -> None:
        """Edited documents are checked before the report begins, so that their early answers stay until it does."""
        before, self.known, terminal = self.known, current, self.session.terminal
        terminal.clear("checking...")
        self.unfinished = True
        try:
            for job in jobs:
                if job.path not in self.known and job.path in self.memories:
                    self.known[job.path] = self._check(job, before.get(job.path), is_edit=True)
        except _Overtaken:
            return

        def parts() -> Iterator[Checked]:
            for job in jobs:
                if job.path not in self.known:
                    self.known[job.path] = self._check(job, before.get(job.path), is_edit=False)
                yield self.known[job.path].part

        terminal.clear()
        self.session.report(parts(), len(jobs), "files", jobs)
        self.unfinished = False
        terminal.line(("watching for changes; Ctrl-C to stop", "dim"), error=True)
        gc.collect(1)  # while nobody waits, so that the next check need not

    def _check(self, job: Job, earlier: _Known | None, *, is_edit: bool) -> _Known:
        settings = [job.settings.path] if job.settings.path else []
        stamps = _stamps([job.path, *job.macros, *settings, *(earlier.part.includes if earlier else ())])
        if not earlier and not job.is_python and not job.problem:
            with suppress(UnreadableError):  # check_file reports it
                stamps = _stamps(job.read().includes) | stamps

        def pause() -> None:
            if is_edit and stamps != _stamps(stamps):
                raise _Overtaken

        def answer(results: list[Result]) -> None:
            interim.close()
            pause()
            self._answer(job, results)

        def check(document: Document) -> list[Result]:
            memory = self.memories.pop(job.path, None) or Memory()
            self.memories = dict([*self.memories.items(), (job.path, memory)][-_MOST_MEMORIES:])
            return recheck(document, memory, answer, pause, interim.looks.put)

        with closing(_Interim(partial(self._foretell, job))) as interim:
            part = check_file(job, check)
        return _Known(job, _stamps(part.includes) | stamps, part)

    def _answer(self, job: Job, results: list[Result]) -> None:
        """Formats for programs get whole reports only."""
        shown = tuple(result for result in results if belongs(result, job))
        if shown and self.session.is_text:
            self.session.terminal.edited(Checked(job.path, shown, strict=job.strict))
            self.session.terminal.line(("rechecking the rest...", "dim"), error=True)

    def _foretell(self, job: Job, look: FirstLook) -> None:
        path = look.place.source.path
        if self.session.is_text and (path == job.path or not job.settings.excludes(path)):
            label, words = _LOOKS[look.holds]
            place = str(locate(look.place)), "bold"
            self.session.terminal.line(label, place, f": {words}; the verdict follows", error=True)


def watch(session: Session) -> int:
    """Runs until interrupted. Folders are watched, not files, since editors save by renaming."""
    paths = session.arguments.paths
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or os.curdir for path in paths}
    if missing := sorted(folder for folder in folders if not os.path.isdir(folder)):
        raise UsageError(f"{missing[0]}: no such folder to watch")
    watcher = _Watcher(session)
    report = session.arguments.report and os.path.realpath(session.arguments.report)
    watcher.report(session.jobs(), {})
    for changes in watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: Path(path).suffix.lower() in {*SUFFIXES, ".py", ".sty", ".toml", ""},
        step=_SETTLE_MS,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        recursive=any(map(os.path.isdir, paths)),
        ignore_permission_denied=True,
    ):
        watcher.refresh({path for _, path in changes if os.path.realpath(path) != report})
    return Status.OK
