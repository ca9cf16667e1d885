"""The pool of bytes behind every example, drawn by Hypothesis. It is the same in every process.

This module imports nothing heavy, so that another core can draw the pool while the command imports SymPy.
"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryDirectory

_BLOCK, _BLOCKS = 4096, 4
_drawn: list[bytes] = []


def _draw_pool() -> bytes:
    from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings, strategies

    blocks: list[bytes] = []

    @seed(0)
    @settings(
        max_examples=_BLOCKS + 1,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategies.binary(min_size=_BLOCK, max_size=_BLOCK))
    def collect(block: bytes) -> None:
        blocks.append(block)

    with TemporaryDirectory() as home:  # or Hypothesis leaves .hypothesis/ in the working folder
        configuration.set_hypothesis_home_dir(home)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return b"".join(block for block in blocks if any(block))  # its first example is all zeros


def pool() -> bytes:
    if not _drawn:
        with ThreadPoolExecutor(1) as thread:  # in a thread, since the caller may itself be a Hypothesis test
            _drawn.append(thread.submit(_draw_pool).result())
    return _drawn[0]


@contextmanager
def drawing_meanwhile() -> Iterator[None]:
    """Have a forked process draw the pool while the block runs. If it fails, `pool` draws as usual.

    Enter it before any thread is started.
    """
    if _drawn or sys.platform != "linux":
        yield
        return
    inlet, outlet = os.pipe()
    if not (child := os.fork()):
        try:
            with open(outlet, "wb") as pipe:
                pipe.write(_draw_pool())
            os._exit(0)
        finally:
            os._exit(1)
    os.close(outlet)
    with open(inlet, "rb") as received:
        try:
            yield
        finally:
            content, status = received.read(), os.waitpid(child, 0)[1]
    if status == 0:
        _drawn.append(content)
