"""A first look at a formula that has just been edited, which leaves out the search for repairs."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from verify.checking.document.steps import Step
from verify.results import SUSPECT, Result, Verdict

_put_off: ContextVar[list[Step] | None] = ContextVar("put_off", default=None)


def puts_off(step: Step) -> bool:
    """Whether the search for a repair of this link is to be left for later."""
    if (steps := _put_off.get()) is not None:
        steps.append(step)
    return steps is not None


@contextmanager
def hurrying() -> Iterator[list[Step]]:
    """Gives the links whose search is put off within the block."""
    steps: list[Step] = []
    token = _put_off.set(steps)
    try:
        yield steps
    finally:
        _put_off.reset(token)


def first_look(results: list[Result], put_off: list[Step]) -> list[Result]:
    """The links that pass, and those that fail as read. A repair may decide whether these are mistakes."""
    suspects = {step.link.span: step.skipped("it fails as read; looking for the slip", SUSPECT) for step in put_off}
    shown = (suspects.get(result.place.span, result) for result in results if result.place)
    passes = (Verdict.PROVED, Verdict.TESTED)
    return [result for result in shown if result.outcome.code == SUSPECT or result.outcome.verdict in passes]
