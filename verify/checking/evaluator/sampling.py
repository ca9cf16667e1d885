"""Fixed points at which a statement about all real values is tried."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from random import Random
from typing import TypeVar

from flint import fmpq

from verify.checking.evaluator.arithmetic import Value, dimensions, is_matrix, shaped_like, zero_like
from verify.checking.evaluator.truth import Truth, Undefined, every

Item = TypeVar("Item")

_SCALES = tuple(fmpq(*pair) for pair in ((1, 1), (1, 4), (3, 1), (1, 50), (20, 1)))


@cache
def _numbers(count: int) -> tuple[tuple[fmpq, ...], ...]:
    stream = Random(count)
    rows = [tuple(scale * (stream.randint(-2, 2) or count == 1) for _ in range(count)) for scale in _SCALES]
    positive = tuple(fmpq(stream.randint(1, 6), 7) for _ in range(count))
    return (*rows, *(tuple(-item for item in row) for row in rows), positive)


def samples(model: Value) -> list[Value]:
    """Zero, and values of the same shape at several scales, in opposite pairs."""
    rows, cols = dimensions(model)
    zero = zero_like(model)
    return [zero, *(shaped_like(zero, row) if is_matrix(zero) else row[0] for row in _numbers(rows * cols))]


def where_defined(test: Callable[[Item], Truth], items: Iterable[Item]) -> Iterator[Truth]:
    for item in items:
        try:
            yield test(item)
        except Undefined:
            continue


def on_samples(test: Callable[[Item], Truth], items: Iterable[Item]) -> Truth:
    """FALSE on a witness, and at best LIKELY."""
    informative = False

    def results() -> Iterator[Truth]:
        nonlocal informative
        for truth in where_defined(test, items):
            if truth is not Truth.UNKNOWN:
                informative = True
                yield truth

    truth = every(results())
    return min(truth, Truth.LIKELY) if informative else Truth.UNKNOWN
