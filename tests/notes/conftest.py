"""The catalogue is checked once, and each figure drawn once, for all the tests of the notes."""

from functools import cache

import pytest

from derivations.catalogue import entries
from verify.checking.catalogue import check_entries
from verify.notes import figures, writing

_draw = cache(figures.draw)


@pytest.fixture(scope="session")
def checked():
    return list(zip(entries(), check_entries(entries()), strict=True))


@pytest.fixture(autouse=True)
def drawn_once(monkeypatch):
    monkeypatch.setattr(writing, "draw", _draw)
