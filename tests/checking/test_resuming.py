"""An early answer to an edit is exactly what the whole document then gives."""

from pathlib import Path

import pytest

from verify.checking.document import check_document
from verify.checking.document.resuming import recheck
from verify.reading.files import read_document
from verify.reporting.run import locate

NOTES = r"""# Squares

Let $A, B \in \mathbb{R}^{n \times n}$. Define $f(x) = x^2$.

$$(AB)^T = B^T A^T$$

Then

$$f(x + 1) = x^2 + 2x + 1$$

# Cubes

Now define $f(x) = x^3$. Then

$$f(2x) = 8 x^3$$
"""
EXAMPLE = (Path(__file__).parents[2] / "examples/ridge.md").read_text("utf-8")


def told(results):
    return [(locate(r.place), locate(r.place, blame=True), r.outcome, r.reading, r.fix) for r in results]


@pytest.fixture
def edit(tmp_path):
    """Gives the early answers, each with the number of passages that the new walk had begun by then."""

    def read(text):
        (tmp_path / "a.md").write_text(text, "utf-8")
        return read_document(str(tmp_path / "a.md"))

    def run(before, *afters):
        trail = recheck(read(before), None, pytest.fail, lambda: None)[1]
        answers, begun = [], []
        for after in afters:
            document, count = read(after), len(answers)
            begun.clear()
            results, _ = recheck(document, trail, lambda r: answers.append((r, len(begun))), lambda: begun.append(1))
            assert told(results) == told(check_document(document))
            assert all(each in told(results) for early, _ in answers[count:] for each in told(early))
        return [([result.outcome.verdict for result in early], waited) for early, waited in answers]

    return run


def test_an_edited_step_is_answered_before_the_walk_with_the_definitions_of_its_place(edit):
    slip, reordered = NOTES.replace("2x + 1", "3x + 1"), NOTES.replace("2x + 1", "1 + 2x")
    assert edit(NOTES, slip, reordered) == [(["refuted"], 0), (["proved"], 0)]


def test_lines_that_only_moved_are_not_answered_but_are_cited_where_they_now_stand(edit):
    assert edit(NOTES, NOTES, "\n\n" + NOTES) == []
    assert edit(NOTES, "\n\n" + NOTES.replace("2x + 1", "3x + 1")) == [(["refuted"], 0)]


def test_an_edit_to_the_notation_of_the_document_waits_for_the_walk(edit):
    [(verdicts, waited)] = edit(NOTES, NOTES.replace("f(2x) = 8 x^3", "f(2z) = 8 z^3"))
    assert verdicts == ["proved"]
    assert waited > 0


def test_emptying_and_filling_a_document(edit):
    assert edit(NOTES, "") == []
    assert "proved" in edit("", NOTES)[0][0]


def test_mending_the_example_and_spoiling_its_definition(edit):
    mended = EXAMPLE.replace(r"\frac{1}{m} \theta", r"\frac{\lambda}{m} \theta")
    spoilt = mended.replace(r"\frac{1}{2m}", r"\frac{3}{2m}")
    assert [(verdicts[-1], waited) for verdicts, waited in edit(EXAMPLE, mended, spoilt)] == [
        ("proved", 0),
        ("refuted", 0),
    ]
