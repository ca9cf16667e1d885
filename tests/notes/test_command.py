"""`verify notes` as its users run it, on small handouts."""

import shutil
from dataclasses import replace

import pytest

import numerics
from derivations import catalogue
from derivations import terms as t
from derivations.catalogue import least_squares
from derivations.catalogue.model import Step
from derivations.catalogue.notation import J, X, m, theta, y
from derivations.kernel import ProofError
from verify.cli import main

needs_latex = pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")


@pytest.fixture
def notes(tmp_path, monkeypatch, capsys):
    """Gives the exit status, what was written, and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(name, *options, only="gradient"):
        status = main(["notes", "-o", name, "--only", only, *options])
        written = (tmp_path / name).read_text("utf-8", "replace") if (tmp_path / name).is_file() else None
        return status, written, capsys.readouterr().err

    return run


def swap(monkeypatch, id, derive):
    changed = [replace(entry, derive=derive) if entry.id == id else entry for entry in catalogue.entries()]
    monkeypatch.setattr(catalogue, "entries", lambda: changed)


def test_a_handout_has_what_it_builds_on_and_no_more(notes):
    status, text, _ = notes("a.md")
    assert status == 0
    assert r"\nabla J(\theta) = \frac{1}{m} X^{\top} (X \theta - y)" in text
    assert "1.1 The model and its squared loss" in text
    assert text.count("**Proved**") == 2
    assert not any(word in text for word in ("Hessian", "ridge", "lasso", "[["))


def test_formulas_follow_the_loss(notes, monkeypatch):
    def derive():
        parts = least_squares.loss_gradient.derive(t.named("J", t.norm(X * theta - y) ** 2 / m, theta))
        return [part for part in parts if isinstance(part, Step)]

    swap(monkeypatch, "gradient", derive)
    assert r"\nabla J(\theta) = \frac{2}{m} X^{\top} (X \theta - y)" in notes("a.md")[1]


def test_exercises_keep_the_steps_and_counterexamples_for_the_end(notes):
    questions, solutions = notes("a.md", "--exercises", only="convexity")[1].split('<a id="solutions">')
    for hidden in ("A number equals its transpose", r"\mathrm{d}\theta", "**Counterexample.**"):
        assert hidden in solutions
        assert hidden not in questions
    assert all(r"\nabla^2 J(\theta) \succeq 0} \qquad \text{(2.5)}" in part for part in (questions, solutions))


def test_a_false_step_is_marked_and_fails_the_command(notes, monkeypatch):
    swap(monkeypatch, "gradient", lambda: [Step("Surely.", t.Claim(t.eq(J, 0)), result=True)])
    status, text, errors = notes("a.md")
    assert status == 1
    assert "gradient" in errors
    assert "**This step failed its check.**" in text
    assert "1 **failed their check**" in text
    assert text.count("**Proved**") == 1


def test_a_step_without_a_proof_is_not_called_proved(notes, monkeypatch):
    def no_proof():
        raise ProofError("nobody has found one")

    swap(monkeypatch, "gradient", lambda: [Step("Surely.", t.Claim(J >= 0), no_proof, result=True)])
    status, text, _ = notes("a.md")
    assert status == 0
    assert "1 tested but not proved" in text
    assert text.count("**Tested, not proved.**") == 2
    assert text.count("**Proved**") == 1


def test_a_wrong_solver_fails_the_command(notes, monkeypatch):
    right = numerics.gradient
    monkeypatch.setattr(numerics, "gradient", lambda *data: 1.01 * right(*data))
    status, text, _ = notes("a.md")
    assert status == 1
    assert "**Failed its check.**" in text
    assert "Agrees with `numerics.gradient`" not in text


def test_a_mistake_that_stands_fails_the_command(notes, monkeypatch):
    swap(monkeypatch, "erratum-unique-minimum", lambda: [Step("Surely not.", t.Claim(J >= 0))])
    status, text, _ = notes("a.md", only="convexity")
    assert status == 1
    assert "**Not refuted.**" in text
    assert "is false" not in text


def test_an_entry_without_a_place_is_an_error(notes, monkeypatch):
    monkeypatch.setattr(catalogue, "entries", lambda: [replace(least_squares.loss_forms, id="new")])
    status, text, errors = notes("a.md", only="new")
    assert (status, text) == (3, None)
    assert "no place for new" in errors


def test_templates_replace_or_extend_the_built_in_ones(notes, tmp_path):
    (look := tmp_path / "look").mkdir()
    (look / "notes.css").write_text("body { color: teal }")
    (look / "notes.md.j2").write_text('{% extends "builtin/notes.md.j2" %}{% block title %}# Week 3\n{% endblock %}')
    assert "color: teal" in notes("a.html", "--templates", "look")[1]
    text = notes("a.md", "--templates", "look")[1]
    assert text.startswith("# Week 3\n")
    assert "**Proved**" in text
    assert "color: teal" not in notes("a.html")[1]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("\n{% if %}", "notes.md.j2:2: "),
        ("\n\n{{ nothing }}", "notes.md.j2:3: 'nothing' is undefined"),
        ('{% include "other.j2" %}', "there is no template other.j2"),
        ('{% extends "notes.md.j2" %}', "builtin/notes.md.j2"),
    ],
)
def test_a_broken_template_is_named_and_nothing_is_written(notes, tmp_path, template, message):
    (tmp_path / "notes.md.j2").write_text(template)
    status, text, errors = notes("a.md", "--templates", ".")
    assert (status, text, errors.count("\n")) == (2, None, 1)
    assert message in errors


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.docx"], "must end in .md, .tex, .pdf or .html"),
        (["nowhere/a.md"], "its folder does not exist"),
        (["a.md", "nonsense"], "no built-in derivation is called nonsense"),
        (["a.md", "--templates", "nowhere"], "nowhere: not a folder"),
        (["a.pdf", "--templates", "."], "has no notes.tex.j2"),
    ],
)
def test_unusable_calls_get_one_line(notes, tmp_path, words, message):
    status, _, errors = notes(*words)
    assert (status, errors.count("\n"), [*tmp_path.iterdir()]) == (2, 1, [])
    assert message in errors


@needs_latex
def test_a_pdf_leaves_nothing_else_behind(notes, tmp_path):
    status, text, _ = notes("week 3 & 50%.pdf")
    assert (status, text[:4], len([*tmp_path.iterdir()])) == (0, "%PDF", 1)


@needs_latex
def test_latex_runs_without_shell_escape_and_its_errors_are_reported(notes, tmp_path):
    (tmp_path / "notes.tex.j2").write_text(r"\errmessage{shell escape is \the\pdfshellescape}")
    status, text, errors = notes("a.pdf", "--templates", ".")
    assert (status, text) == (2, None)
    assert "shell escape is 0" in errors


def test_without_latexmk_the_source_is_kept_and_replaces_nothing(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.tex").write_text("mine")
    for _ in range(2):
        status, text, errors = notes("a.pdf")
        assert (status, text) == (2, None)
        assert "apt install latexmk" in errors
        assert "kept as a-2.tex" in errors
    assert (tmp_path / "a.tex").read_text() == "mine"
    assert r"\begin{document}" in (tmp_path / "a-2.tex").read_text()
    assert (tmp_path / "a-figures" / "residuals.pdf").is_file()


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.html", "a.pdf", "a-figures/residuals.svg"])
def test_a_file_that_verify_did_not_write_is_never_replaced(notes, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    status, _, errors = notes("a.md" if "/" in name else name)
    assert (status, (tmp_path / name).read_text()) == (2, "mine")
    assert "was not written by verify" in errors


@pytest.mark.parametrize("name", ["a.md", "a.tex", pytest.param("a.pdf", marks=needs_latex)])
def test_earlier_notes_are_replaced(notes, name):
    assert [notes(name)[0] for _ in range(2)] == [0, 0]


def files_in(folder):
    return {path: (path.stat().st_ino, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "edited"),
    [("a.md", "a.md"), ("a.md", "a-figures/residuals.svg"), ("a.tex", "a-figures/residuals.pdf"), ("a.html", "a.html")],
)
def test_edited_notes_are_kept_and_nothing_else_is_written(notes, tmp_path, name, edited):
    notes(name)
    (tmp_path / edited).write_bytes((tmp_path / edited).read_bytes() + b"mine")
    before = files_in(tmp_path)
    status, _, errors = notes(name, only="convexity")
    assert (status, files_in(tmp_path)) == (2, before)
    assert f"{edited}: has been edited" in errors


def test_notes_that_are_edited_during_the_run_are_kept(notes, tmp_path, monkeypatch):
    def derive():
        (tmp_path / "a.md").write_text("mine")
        return [Step("Surely.", t.Claim(J >= 0), result=True)]

    swap(monkeypatch, "gradient", derive)
    assert notes("a.md")[:2] == (2, "mine")
    assert [path.name for path in tmp_path.iterdir()] == ["a.md"]


def test_an_edited_figure_does_not_hide_why_latex_failed(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a-figures").mkdir()
    (tmp_path / "a-figures/residuals.pdf").write_text("mine")
    status, _, errors = notes("a.pdf")
    assert (status, len(files_in(tmp_path))) == (2, 1)
    assert all(part in errors for part in ("latexmk was not found", "residuals.pdf: exists"))
