"""The whole course: everything has its place, every link leads somewhere, and each format is fit to hand out."""

import re
import shutil
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from derivations.catalogue import entries
from verify.checking.document import check_document
from verify.notes import course, figures
from verify.notes.composing import compose, selection
from verify.notes.course.outline import Drawn
from verify.notes.model import Equation, Evidence, Mistake, Paragraph, Table
from verify.notes.pdf import compile_latex
from verify.notes.prose import references
from verify.notes.writing import Edition
from verify.reading.files import read_document
from verify.results import Verdict

LESSONS = [lesson for chapter in course.CHAPTERS for lesson in chapter.lessons]


def composed(checked, **options):
    return compose(checked, lambda name: (name, "A caption."), **options)


def blocks(notes):
    for section in notes.sections:
        for block in section.blocks:
            yield from (block, *getattr(block, "blocks", ()))


def test_every_entry_has_a_place_and_every_place_an_entry():
    assert {lesson.entry for lesson in LESSONS} == {entry.id for entry in entries() if entry.expected == "holds"}


def test_every_figure_is_shown_once():
    passages = [passage for chapter in course.CHAPTERS for passage in chapter.opening]
    passages += [passage for lesson in LESSONS for passage in (*lesson.before, *lesson.after)]
    assert sorted(passage.name for passage in passages if isinstance(passage, Drawn)) == sorted(figures.DRAWINGS)


def test_every_step_is_told_once_with_its_reason(checked):
    notes = composed(checked)
    for entry, result in checked:
        if entry.expected == "fails":
            (box,) = (block for block in blocks(notes) if isinstance(block, Mistake) and block.anchor == entry.id)
            assert [block.verdict for block in box.blocks if isinstance(block, Evidence)] == [Verdict.REFUTED] * len(
                result.theorems
            )
            continue
        told = [
            block
            for part in notes.sections
            if part.anchor in (entry.id, f"{entry.id}-continued")
            for block in part.blocks
        ]
        text = " ".join(block.text for block in told if isinstance(block, Paragraph))
        assert all(step.reason in text for step in entry.steps)
        assert sum(isinstance(block, Equation) and block.result for block in told) == len(entry.results)


@pytest.mark.parametrize("exercises", [False, True])
def test_no_sentence_is_lost_to_a_broken_reference(checked, exercises):
    notes = composed(checked, exercises=exercises)
    texts = [block.text for block in blocks(notes) if isinstance(block, Paragraph)]
    texts += [cell for block in blocks(notes) if isinstance(block, Table) for row in block.rows for cell in row]
    assert {key for text in texts for key in references(text)} <= set(notes.targets)


def test_every_handout_is_whole(checked):
    for entry in entries():
        chosen = selection(entries(), [entry.id])
        assert {used for part in chosen for used in part.uses} <= {part.id for part in chosen}
        notes = composed([pair for pair in checked if pair[0] in chosen], topics=[entry.id])
        anchors = [getattr(part, "anchor", "") for part in (*notes.sections, *blocks(notes))]
        assert entry.id in anchors
        assert {target.anchor for target in notes.targets.values()} <= set(anchors)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.attributes, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]

    def assert_links_resolve(self):
        assert len(set(self.values("id"))) == len(self.values("id"))
        assert {link.removeprefix("#") for link in self.values("href")} <= set(self.values("id"))


@pytest.mark.parametrize("exercises", [False, True])
def test_html_is_one_file_without_raw_tex(checked, tmp_path, exercises):
    Edition(tmp_path / "notes.html", exercises=exercises).write(checked)
    (written,) = tmp_path.iterdir()
    page = Page(written.read_text(encoding="utf-8"))
    page.assert_links_resolve()
    assert [source.startswith("data:image/svg") for source in page.values("src")] == [True] * len(figures.DRAWINGS)
    assert not re.findall(r"\\[a-zA-Z]+|\$|\*\*|\[\[", page.text)


def test_markdown_keeps_to_what_github_renders(checked, tmp_path):
    Edition(tmp_path / "my notes (1).md").write(checked)
    source = (tmp_path / "my notes (1).md").read_text(encoding="utf-8")
    html = MarkdownIt().enable("table").render(source)
    page = Page(html)
    page.assert_links_resolve()
    assert [(tmp_path / image).is_file() for image in page.values("src")] == [True] * len(figures.DRAWINGS)
    assert page.values("class").count("language-math") == sum(
        isinstance(b, Equation) for b in blocks(composed(checked))
    )
    assert not re.findall(r"\\operatorname|\\tag", source)
    assert not re.findall(r"\\[a-zA-Z]+|\*\*|\|", Page(re.sub(r"(?s)<code.*?</code>", "", html)).text)


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")
@pytest.mark.parametrize("exercises", [False, True])
def test_latex_compiles_with_no_overfull_line(checked, tmp_path, exercises):
    edition = Edition(tmp_path / "notes.tex", exercises=exercises)
    compiled = compile_latex(edition.source(checked), edition.images)
    assert compiled.pdf.startswith(b"%PDF")
    assert not re.findall(r"Overfull.*|Missing character.*|.*undefined.*|.*multiply defined.*", compiled.log)


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_the_notes_pass_their_own_checker(checked, tmp_path, name):
    Edition(tmp_path / name).write(checked)
    results = list(check_document(read_document(str(tmp_path / name))))
    assert [result.outcome.statement for result in results if result.outcome.verdict is Verdict.REFUTED] == []
    claimed = [r.outcome.verdict for r in results if r.place.display and r.outcome.verdict is not Verdict.ASSUMED]
    assert len(claimed) >= sum(len(entry.steps) for entry, _ in checked) / 2  # so that "assumed" is no way out
    assert claimed.count(Verdict.SKIPPED) <= 0.15 * len(claimed)
