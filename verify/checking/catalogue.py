"""Checking catalogue entries: every step, every known mistake, and every comparison with a solver."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numerics
from derivations.catalogue.model import Comparison, Derivation, Misfit, Step
from derivations.terms import ShapeError
from verify.checking.comparisons import compare
from verify.checking.verdicts import THOROUGH, check
from verify.entropy import pool
from verify.results import Outcome, Result, Verdict

_WEAKEST_FIRST = (Verdict.REFUTED, Verdict.SKIPPED, Verdict.TESTED, Verdict.PROVED)
_WORKERS = 2  # more would pass the limit on memory

_inherited: list[Derivation] = []  # in a worker


def _check_step(step: Step, entry: Derivation) -> Outcome:
    outcome = check(step.claim, step.proof, THOROUGH, both=entry.expected == "holds")
    return replace(outcome, reason=outcome.reason or step.missing) if outcome.verdict is Verdict.TESTED else outcome


def _check_misfit(misfit: Misfit) -> Outcome:
    try:
        claim = misfit.build()
    except ShapeError as error:
        return Outcome(misfit.latex, Verdict.REFUTED, str(error), "shape-mismatch")
    return check(claim, None, THOROUGH)


def _check_comparison(comparison: Comparison) -> Outcome:
    return compare(comparison, getattr(numerics, comparison.solver))


def _overall(entry: Derivation, theorems: Sequence[Outcome], compared: Sequence[Outcome]) -> Outcome:
    """The weakest verdict; for a known mistake, `refuted` only if each of its claims is."""
    if not theorems:
        return Outcome("", Verdict.SKIPPED, "the derivation has no steps")
    if entry.expected == "fails":
        return next((outcome for outcome in theorems if outcome.verdict is not Verdict.REFUTED), theorems[0])
    problems = [outcome for outcome in compared if outcome.verdict is not Verdict.TESTED]
    weakest = min([*theorems, *problems], key=lambda outcome: _WEAKEST_FIRST.index(outcome.verdict))
    if weakest.verdict in (Verdict.REFUTED, Verdict.SKIPPED):
        return weakest
    marked = [outcome for step, outcome in zip(entry.steps, theorems, strict=False) if step.result] or theorems[-1:]
    return replace(
        weakest,
        statement=r" \qquad ".join(outcome.statement for outcome in marked),
        hypotheses=tuple(dict.fromkeys(part for outcome in marked for part in outcome.hypotheses)),
        lemmas=tuple(sorted({lemma for outcome in theorems for lemma in outcome.lemmas})),
        examples=min(outcome.examples for outcome in (*theorems, *compared)),
    )


def check_entry(entry: Derivation) -> Result:
    """`theorems` holds the outcome of each Step and Misfit, in their order."""
    theorems = tuple(
        _check_step(part, entry) if isinstance(part, Step) else _check_misfit(part)
        for part in entry.parts
        if isinstance(part, Step | Misfit)
    )
    return Result(
        _overall(entry, theorems, [*map(_check_comparison, entry.comparisons)]),
        id=entry.id,
        title=entry.title,
        expected=entry.expected,
        solvers=tuple(dict.fromkeys(comparison.solver for comparison in entry.comparisons)),
        theorems=theorems,
    )


def _adopt(entries: list[Derivation]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end quietly on Ctrl-C; the parent reports it
    _inherited[:] = entries


def _check_inherited(position: int) -> Result:
    return check_entry(_inherited[position])


def _gathered(workers: ProcessPoolExecutor, results: Iterator[Result]) -> Iterator[Result]:
    try:
        yield from results
    finally:
        workers.shutdown(cancel_futures=True)


def check_entries(entries: Iterable[Derivation]) -> Iterator[Result]:
    """In order, on two cores. Entries hold closures, which only a fork can hand to another process.

    The processes start with the call, so make it before starting any thread.
    """
    listed = list(entries)
    if sys.platform != "linux" or min(len(listed), len(os.sched_getaffinity(0))) < _WORKERS:
        return map(check_entry, listed)
    pool()  # drawn once, before forking
    workers = ProcessPoolExecutor(_WORKERS, multiprocessing.get_context("fork"), _adopt, (listed,))
    return _gathered(workers, workers.map(_check_inherited, range(len(listed))))
