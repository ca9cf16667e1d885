import pytest

from verify.reading.document import Source, Span
from verify.reporting.run import Checked, Run
from verify.results import Counterexample, Fix, Outcome, Place, Result, Verdict


def place_of(source, link, blame=None):
    def span(text):
        return Span(source.text.index(text), source.text.index(text) + len(text))

    return Place(source, span(link), blame=span(blame) if blame else None)


@pytest.fixture
def ridge():
    """A file with one refuted, one proved and one skipped link."""
    source = Source("ridge.md", "# 岭\n\n梯度 $\\nabla f = X^T r$\n\n$a = a$ and $b = \\foo$\n")
    place = place_of(source, "= X^T r", "X^T r")
    example = Counterexample({"X": [["1", "0"], ["0", "1/2"]], r"\lambda": "2"}, [["2"]], [["1"]])
    refuted = Outcome(
        r"\nabla f = X^T r",
        Verdict.REFUTED,
        "the two sides differ by a factor of 2",
        "missing-factor",
        hypotheses=(r"\lambda > 0",),
        examples=3,
        counterexample=example,
    )
    results = (
        Result(refuted, place, ("f is the loss of line 1",), fix=Fix("write `2X^T r`", ((place.blame, "2X^T r"),))),
        Result(Outcome("a = a", Verdict.PROVED, examples=40), place_of(source, "= a")),
        Result(
            Outcome(r"b = \foo", Verdict.SKIPPED, r"unknown command \foo"),
            place_of(source, r"= \foo"),
            advice="pass its definition with --macros",
        ),
    )
    return Run((Checked("ridge.md", results),))


@pytest.fixture
def saying():
    """Makes a run in which every piece of text that can come from a user is the given one."""

    def run(text):
        source = Source(text + ".md", text + " = 1")
        example = Counterexample({text: text, "A": [[text]]}, text, text)
        outcome = Outcome(text, Verdict.REFUTED, text, "", (text,), (text,), 1, example)
        result = Result(outcome, Place(source, Span(0, len(text))), (text,), text, Fix(f"write `{text}` {text}"), text)
        return Run((Checked(source.path, (result,)), Checked(text, error=text)))

    return run
