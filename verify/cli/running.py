"""Checking files, several at once. A file that fails, in whatever way, does not stop the others."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module

from verify.cli.discovery import Job
from verify.cli.errors import describe_internal, show_traceback
from verify.entropy import drawing_meanwhile
from verify.reading.document import Document, UnreadableError
from verify.reporting.run import Checked
from verify.results import Result, Verdict

_MOST_WORKERS = 4  # each holds its own SymPy caches


def _check_document(document: Document) -> list[Result]:
    from verify.checking.document import check_document

    return check_document(document)


def check_file(job: Job, check: Callable[[Document], list[Result]] = _check_document) -> Checked:
    if job.problem:
        return Checked(job.path, error=job.problem)
    includes: tuple[str, ...] = ()
    try:
        if job.is_python:
            from verify.checking.claims_file import check_claims_file

            results = check_claims_file(job.path)
        else:
            document = job.read()
            includes = document.includes
            results = [result for result in check(document) if result.is_fault or belongs(result, job)]
    except UnreadableError as error:
        return Checked(job.path, error=str(error))
    except Exception as error:
        return Checked(job.path, error=f"{job.path}: {describe_internal(error)}", internal=True, includes=includes)
    show_traceback("".join(result.traceback for result in results))
    return Checked(job.path, tuple(results), includes=includes, encoding=job.encoding, strict=job.strict)


def belongs(result: Result, job: Job) -> bool:
    """Not a standing declaration, unless something is wrong with it, nor from an included file that is excluded."""
    path = result.place.source.path if result.place else job.path
    if path == job.settings.path:
        return result.outcome.verdict is not Verdict.ASSUMED
    return path == job.path or job.settings.excludes(job.path) or not job.settings.excludes(path)


@contextmanager
def checking(jobs: Sequence[Job], workers: int | None) -> Iterator[Iterator[Checked]]:
    """Gives the files' results in the order of `jobs`. The processes start at once, before any thread does."""
    documents = [job for job in jobs if not job.is_python and not job.problem]
    allowed = workers or min(_cores(), _MOST_WORKERS)
    workers = min(allowed, len(documents))
    if documents and allowed > 1:
        with drawing_meanwhile():
            import_module("verify.checking.document")  # once, before forking the workers
        gc.freeze()  # the modules are most of the objects, and are never garbage
    if workers < 2:
        yield map(check_file, jobs)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    try:
        # The longest first, so that no core is left with a long file at the end.
        with _interrupts_held():
            futures = {job.path: pool.submit(check_file, job) for job in sorted(documents, key=_size, reverse=True)}
        yield (_outcome(job, futures[job.path]) if job.path in futures else check_file(job) for job in jobs)
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C must not reach a new worker before it has had time to ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _outcome(job: Job, future: Future[Checked]) -> Checked:
    try:
        return future.result()
    except BrokenExecutor:
        cause = "internal error: a checking process was killed, perhaps for lack of memory; try --jobs 1"
        return Checked(job.path, error=f"{job.path}: {cause}", internal=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _size(job: Job) -> int:
    try:
        size = os.path.getsize(job.path)
    except OSError:
        return 0
    return min(size, 20_000) if job.path.endswith(".ipynb") else size  # a notebook's bulk is its pictures


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # tracing what it inherited would copy those pages
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
