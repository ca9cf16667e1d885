from dataclasses import replace

import pytest

from verify.reading.document import Source, Span
from verify.reporting.excerpt import excerpt
from verify.reporting.run import Checked, Run, Status
from verify.reporting.terminal import Terminal
from verify.results import Outcome, Place, Result, Verdict


@pytest.fixture
def shown(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def show(run, **options):
        terminal = Terminal(**options)
        for part in run.parts:
            terminal.part(part)
        terminal.summary(run)
        return "".join(capsys.readouterr())

    return show


def test_a_refutation_points_shows_and_helps(shown, ridge):
    assert shown(ridge).splitlines() == [
        "error[missing-factor]: the two sides differ by a factor of 2",
        " --> ridge.md:3:16",
        "  |",
        r"3 | 梯度 $\nabla f = X^T r$",
        "  |                  ^^^^^",
        r"  = step: \nabla f = X^T r",
        r"  = note: with X = [1 0; 0 1/2], \lambda = 2, the left side is [2] and the right side is [1]",
        "  = reading: f is the loss of line 1",
        r"  = assuming: \lambda > 0",
        "  = help: write `2X^T r`",
        "",
        r"skipped ridge.md:5:16: unknown command \foo",
        "run with --verbose to see what would settle these",
        "1 proved, 0 tested, 1 refuted, 0 assumed, 1 skipped",
    ]


def test_verbose_lists_every_link_with_its_advice(shown, ridge):
    text = shown(ridge, verbose=True)
    assert "proved: holds for all sizes" in text
    assert "help: pass its definition with --macros" in text


def test_strict_makes_a_skipped_link_an_error(shown, ridge):
    part = replace(ridge.parts[0], results=ridge.results[1:])
    strict = replace(part, strict=True)
    assert (part.status, strict.status) == (Status.OK, Status.FAILED)
    assert r"error[skipped]: unknown command \foo" in shown(Run((strict,)))


@pytest.mark.parametrize("verdicts", [(), (Verdict.ASSUMED, Verdict.SKIPPED)])
def test_a_run_that_decided_nothing_says_so(shown, verdicts):
    results = tuple(Result(Outcome("a = b", verdict)) for verdict in verdicts)
    assert "nothing was decided" in shown(Run((Checked("a.md", results),)))


@pytest.mark.parametrize(("verdict", "status"), [(Verdict.REFUTED, Status.OK), (Verdict.TESTED, Status.FAILED)])
def test_a_known_mistake_must_be_refuted(shown, verdict, status):
    run = Run((Checked(None, (Result(Outcome("a = b", verdict), id="slip", expected="fails"),)),))
    assert run.status is status
    assert ("error[mistake-not-refuted]" in shown(run)) is (status is Status.FAILED)


def test_the_gravest_status_wins(ridge):
    unreadable, faulty = Checked("a", error="a"), Checked("b", error="b", internal=True)
    assert [Run((*ridge.parts, *more)).status for more in ((), (unreadable,), (faulty, unreadable))] == [1, 2, 3]


def test_text_stays_text(shown, saying):
    text = shown(saying("[bold red]:smile:[/x] \x1b[2J\x9b\u202e\x07\n::error::a ##[error]"))
    assert "[bold red]:smile:[/x]" in text
    assert not set(text) & set("\x1b\x9b\u202e\x07")
    assert "##[" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())


def test_a_long_line_is_clipped_around_the_offending_part():
    source = Source("a.md", "x" * 5000 + "WRONG" + "y" * 5000)
    [line] = excerpt(Place(source, Span(0, 10_000), blame=Span(5000, 5005)))
    assert line.marked == "WRONG"
    assert len(line.before + line.after) < 130
    assert line.underline.index("^") == len(line.before)
