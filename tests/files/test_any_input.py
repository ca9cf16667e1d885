import random

import pytest

from verify import limits
from verify.reading.document import Formula
from verify.reading.files import UnreadableError, read_text, tokenize

FRAGMENTS = r"""
$ $$ $` `$ ` ``` ~~~ ::: \( \) \[ \] \\( \\) \\ \\\\ \ { } [ ] ( ) # #1 #2 ## % & &lt; &#0; _ \_ * ~~ > - 1. | <
<!-- --> verify: assume reset {math} math {note} --- === <pre> </pre> <h2> a x 5 = θ 中 \a \b \def \let \newcommand
\newenvironment \DeclareMathOperator \DeclarePairedDelimiter \DeclarePairedDelimiterX \NewDocumentCommand \begin
\end {align} {frame} {e} {verbatim} {document} {tikzpicture} \ensuremath \iffalse \ifx \ifdefined \if \else \fi
\csname \endcsname \expandafter \input \section \item \verb \text \frac \hat \kern \par \documentclass \usepackage
\label \IfFileExists \import \def\a \def\b#1 \newcommand{\b}[2][x] \newif
"""
PIECES = [*FRAGMENTS.split(), *[" ", "\n", "\n\n", "\t", "    "] * 6]


@pytest.mark.parametrize("kind", ["markdown", "latex"])
def test_any_text_is_scanned_with_spans_inside_it(kind):
    draw = random.Random(0)
    formulas = 0
    for _ in range(1500):
        text = "".join(draw.choices(PIECES, k=draw.randrange(60)))
        for block in read_text(text, kind).blocks:
            tokens = block.tokens if isinstance(block, Formula) else ()
            formulas += bool(tokens)
            for start, end in [block.span, *(token.span for token in tokens)]:
                assert 0 <= start <= end <= len(text), text
        assert all(token.text for token in tokenize(text).tokens)
    assert formulas > 50


@pytest.mark.parametrize("kind", ["markdown", "latex"])
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (r"\def\a{\a} $\a$", "macro expansion limit"),
        (r"\def\a{x\b}\def\b{\a\a} $\a$", "macro expansion limit"),
        (r"\def\a#1{\a{#1#1}} $\a x$", "macro expansion limit"),
        (r"\def\a#1{#1#1} $\a\a$", "macro expansion limit"),
        (r"\newenvironment{e}{\begin{e}}{} $\begin{e}$", "macro expansion limit"),
        ("$$" + "x+" * limits.FORMULA_TOKENS + "$$", "formula length limit"),
        ("\\[x^" + "{" * 100_000 + "\\]", "formula length limit"),
    ],
    ids=range(7),
)
def test_past_a_limit_one_formula_is_lost(scanned, kind, text, limit):
    found = scanned(read_text(text + "\n\n$c=d$", kind))
    assert found.latex == ["c=d"]
    assert len(found.problems) == 1
    assert limit in found.problems[0]


def test_many_runaway_macros_refuse_the_file(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_TOKENS", 50_000)
    with pytest.raises(UnreadableError, match="limit of 50,000 tokens"):
        read_text(r"\def\a{\a}" + r" $\a$" * 100)


def test_many_uses_of_a_macro_are_not_a_runaway(latex):
    found = latex(r"\def\a{\b}\def\b{x}" + r"$\a$ " * (limits.MACRO_CALLS + 1))
    assert found.problems == []
