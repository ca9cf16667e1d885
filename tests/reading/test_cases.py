"""The labelled pairs: no false alarm on a right document, and the wrong line of its twin refuted."""

from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases"
PASSES = {"proved", "tested"}
# In this one the line that differs is a definition, which claims nothing once its shapes fit.
DEFINITIONS = {"two-class-softmax-lost-transpose"}


def on_line(results, line):
    def lines(place):
        return range(place.source.position(place.span.start)[0], place.source.position(place.span.end - 1)[0] + 1)

    return {result.outcome.verdict.value for result in results if line in lines(result.place)}


@pytest.mark.parametrize("wrong", sorted(CASES.glob("*/*.wrong.md")), ids=lambda path: path.name[:-9])
def test_pair(results, wrong):
    right_text, wrong_text = (
        path.read_text("utf-8") for path in (Path(str(wrong).replace(".wrong.", ".right.")), wrong)
    )
    line = next(
        k for k, (a, b) in enumerate(zip(right_text.split("\n"), wrong_text.split("\n"), strict=True), 1) if a != b
    )
    right = results(right_text)
    assert not [result.outcome.statement for result in right if result.outcome.verdict == "refuted"]
    assert on_line(right, line) - {"assumed"} <= PASSES
    assert on_line(right, line) & PASSES or wrong.name[:-9] in DEFINITIONS
    assert "refuted" in on_line(results(wrong_text), line)


@pytest.mark.parametrize("path", sorted(CASES.glob("innocent/*.md")), ids=lambda path: path.name[:-9])
def test_innocent(verdicts, path):
    found = verdicts(path.read_text("utf-8"))
    assert "refuted" not in found
    assert "holds" in found or path.name.startswith("update-")
