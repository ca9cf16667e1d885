"""What is known of a link before its verdict, for an author who waits under `--watch`. It changes no result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from verify.checking.document.steps import Step
from verify.results import Place


class FirstLook(NamedTuple):
    place: Place
    holds: bool


_listener: ContextVar[Callable[[FirstLook], None]] = ContextVar("listener", default=lambda _: None)


def first_look(step: Step, *, holds: bool) -> None:
    """Say how a link has fared so far, ahead of the search for its proof or its repair."""
    _listener.get()(FirstLook(Place(step.formula.source, step.link.span, step.formula.display), holds))


@contextmanager
def looking(listener: Callable[[FirstLook], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
