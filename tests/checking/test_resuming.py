"""A check after an edit gives exactly what a first check gives, and judges little more than the edit."""

import json
from pathlib import Path
from random import Random

import pytest
from random_edits import edited, told

from verify.checking.document import check_document
from verify.checking.document.carrying import EARLIER, LARGE, Carrier, Move, Outline, Tick, UnportableError
from verify.checking.document.observing import Observer, write
from verify.checking.document.resuming import Memory, recheck
from verify.checking.document.walking import Walk, context_for
from verify.reading.document import Span
from verify.reading.files import read_text
from verify.reading.prose.sentences import passages

NOTES = r"""# Squares

Let $A, B \in \mathbb{R}^{n \times n}$. Define $f(x) = x^2$.

$$(AB)^T = B^T A^T$$

Then

$$f(x + 1) = x^2 + 2x + 1$$

# Cubes

Now define $f(x) = x^3$. Then

$$f(2x) = 8 x^3$$

$$f(3x) = 9 x^3$$
"""
ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples/ridge.md").read_text("utf-8")
CASES = sorted((ROOT / "tests/cases").glob("i*/*.right.md"))


class Author:
    def __init__(self, text, kind="markdown"):
        self.memory, self.kind = Memory(), kind
        assert self.save(text) == []

    def save(self, text):
        """Gives the verdicts of the early answer."""
        answers, self.looks = [], []
        document = read_text(text, self.kind)
        results = told(recheck(document, self.memory, answers.append, lambda: None, self.looks.append))
        assert results == told(check_document(read_text(text, self.kind))), text
        [early] = answers or [[]]
        assert all(each in results for each in told(early))
        return [result.outcome.verdict for result in early]


def test_an_edited_step_is_answered_with_the_definitions_of_its_place():
    author = Author(NOTES)
    assert author.save(NOTES.replace("2x + 1", "3x + 1")) == ["refuted"]
    assert author.save(NOTES.replace("2x + 1", "1 + 2x")) == ["proved"]
    assert author.memory.worked <= 2


@pytest.mark.parametrize("opening", ["\n\n", "Some words.\n\n", "# A heading\n\n"])
def test_what_only_moved_is_not_judged_again_yet_is_cited_and_repaired_where_it_stands(opening):
    author = Author(NOTES)
    assert author.save(opening + NOTES) == []
    assert author.memory.worked == 0


def test_a_new_symbol_leaves_the_formulas_above_it_alone():
    author = Author(NOTES)
    assert author.save(NOTES.replace("f(3x) = 9 x^3", "f(3z_i) = 27 z_i^3")) == ["proved"]
    assert author.memory.worked == 1


def test_undoing_an_edit_judges_nothing():
    author = Author(NOTES)
    author.save(NOTES.replace("x^3$.", "x^4$."))
    author.save(NOTES)
    assert author.memory.worked == 0


def test_notation_further_down_changes_the_formulas_above():
    text = "$$q(2a) = 2q(a)$$\n\n"
    longer = text + "Let $b = q + 1$."
    before, after = (check_document(read_text(each))[0].outcome for each in (text, longer))
    assert before != after
    Author(text).save(longer)


def test_the_authors_own_line_number_stays_as_written():
    text = "Define $f(x) = x^2$.\n\n$$f(x) = x^2 + 1[\\text{line 1 holds}]$$"
    Author(text).save("\n\n" + text)


def test_emptying_and_filling_a_document():
    author = Author(NOTES)
    assert author.save("") == []
    assert "proved" in author.save(NOTES)


def test_mending_the_example_and_spoiling_its_definition():
    author, mended = Author(EXAMPLE), EXAMPLE.replace(r"\frac{1}{m} \theta", r"\frac{\lambda}{m} \theta")
    assert author.save(mended)[-1] == "proved"
    assert author.save(mended.replace(r"\frac{1}{2m}", r"\frac{3}{2m}")) == ["assumed"]


def test_an_abandoned_check_keeps_its_work():
    memory, turns = Memory(), iter(range(8))
    with pytest.raises(StopIteration):
        recheck(read_text(NOTES), memory, pytest.fail, lambda: next(turns))
    done = memory.worked
    assert told(recheck(read_text(NOTES), memory, pytest.fail, lambda: None)) == told(check_document(read_text(NOTES)))
    assert (done > 0, done + memory.worked) == (True, 7)


def test_many_abandoned_checks_lose_nothing():
    author = Author(NOTES)
    for _ in range(10):
        with pytest.raises(StopIteration):
            recheck(read_text(NOTES), author.memory, pytest.fail, iter(()).__next__)
    author.save(NOTES)
    assert author.memory.worked == 0


def test_a_long_notebook_forgets_the_spans_of_earlier_cells():
    cells = [f"Let $g_{{{k}a}} = {k} x$." for k in range(100, 120 + LARGE)]
    found = passages(read_text(notebook(["\n\n".join(cells)]), "notebook").blocks)
    walk = Walk(context_for([parsed for sentence in found for parsed in sentence.formulas]))
    walk.take(found)
    cut = [definition.bodies[0].span is EARLIER for [definition] in walk.context.definitions.values()]
    assert cut == [True] * (len(cells) - 1) + [False]


def notebook(lines):
    cells = "\n".join(lines).split("\n\n")
    return json.dumps({"cells": [{"cell_type": "markdown", "source": cell} for cell in cells]})


@pytest.mark.parametrize("seed", range(4))
def test_no_verdict_is_stale_after_random_edits(seed):
    random, (kind, saved) = Random(seed), [("markdown", "\n".join), ("notebook", notebook)][seed % 2]
    lines = "\n".join([EXAMPLE, *(case.read_text("utf-8") for case in random.sample(CASES, 3))]).split("\n")
    author, versions, worked = Author(saved(lines), kind), [lines], []
    first = author.memory.worked
    for _ in range(10):
        versions.append(edited(random.choice(versions[-3:]), random))
        author.save(saved(versions[-1]))
        worked.append(author.memory.worked)
    assert sum(worked) < first * len(worked) / 2


def test_a_stand_in_holds_back_its_writes_and_notes_only_what_was_read():
    state = {"lists": {"a": [1], "b": [2], "c": [3]}, "sets": {"s": {1, 2}}}
    expected, observer = Carrier().carried(state), Observer(state)
    for each in expected, observer.view:
        each["lists"]["b"].append(4)
        each["lists"]["a"] = each["lists"].pop("a")
        each["sets"]["s"] |= {3}
        assert 1 in each["sets"]["s"]
    assert state["lists"]["b"] == [2]
    assert {cell for cell, whole in observer.reads.items() if whole} == {
        ("lists", "a"),
        ("lists", "b"),
        ("sets", "s", 1),
    }
    for cell, value in list(observer.view.writes()):
        write(state, cell, value)
    assert (state, list(state["lists"])) == (expected, ["b", "c", "a"])


def test_a_value_is_carried_to_other_lines_and_counts():
    old, new = Outline(), Outline()
    value, moved = ["as on line 3", Tick("displays", 2), 2], ["as on line 12", Tick("displays", 5), 2]
    assert old.of(value) == new.of(moved)
    assert Move(old.marks, new.marks).carried(value) == moved
    with pytest.raises(UnportableError):
        Move(old.marks, new.marks).carried(Span(3, 4))


def test_only_an_edited_link_gets_a_first_look():
    author, text = Author(NOTES), NOTES.replace("x^2 + 2x + 1$$", "(x + 1)^2 = x^2 + 3x + 1$$")
    assert author.looks == []
    assert author.save(text) == ["proved", "refuted"]
    assert {text[slice(*look.place.span)] for look in author.looks if not look.holds} == {"= x^2 + 3x + 1"}
