"""Other people's notes, where they are at hand."""

from pathlib import Path

import pytest

from verify.checking.document import check_document
from verify.reading.files import read_document

NOTES = Path(__file__).parents[3] / "shared" / "notes" / "linear-regression.zh.md"


@pytest.mark.skipif(not NOTES.exists(), reason="the shared notes are not here")
def test_linear_regression_notes():
    results = check_document(read_document(NOTES))
    lines = {verdict: {} for verdict in ("proved", "refuted")}
    for result in results:
        lines.get(result.outcome.verdict, {})[result.place.source.position(result.place.span.start)[0]] = result
    assert set(lines["refuted"]) == {450, 475}
    assert lines["refuted"][450].outcome.code == "shape-mismatch"
    assert lines["refuted"][475].outcome.counterexample is not None
    assert {161, 162, 280, 286, 474} <= set(lines["proved"])
