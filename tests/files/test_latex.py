import pytest

from verify.reading.document import Directive, Formula, Heading
from verify.reading.files import tokenize


@pytest.mark.parametrize(
    ("text", "expected", "display"),
    [
        ("$a=b$", "a=b", False),
        (r"\(a=b\)", "a=b", False),
        (r"\ensuremath{a=b}", "a=b", False),
        ("$$a=b$$", "a=b", True),
        ("\\[a % c $\n=b\\]", "a=b", True),
        (r"\begin{align*}a&=b\end{align*}", r"\begin{align*}a&=b\end{align*}", True),
        (r"$a\text{ if $b$}$", r"a\text{if$b$}", False),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a\ee", r"\begin{equation}a\end{equation}", True),
        (r"\newenvironment{eq}{\[}{\]}\begin{eq}a=b\end{eq}", "a=b", True),
        (r"\newcommand{\eq}[1]{\begin{gather}#1\end{gather}}\eq{a}", r"\begin{gather}a\end{gather}", True),
        (r"\newcommand{\x}{\ensuremath{\mathbf{x}}\xspace}the vector \x is", r"\mathbf{x}", False),
        (r"\newcommand{\x}{\ensuremath{\mathbf{x}}}$2\x$", r"2\mathbf{x}", False),
    ],
)
def test_delimiters(latex, text, expected, display):
    found = latex(text)
    assert (found.latex, found.problems) == ([expected], [])
    assert found.formulas[0].display is display


@pytest.mark.parametrize(
    "text",
    [
        "% $a=b$",
        r"costs \$5 and \$6",
        r"\verb|$a=b$| \lstinline{$a$} \url{http://x/$a$%}",
        "\\begin{verbatim}\n$a=b$ %\\end{verbatim}",
        "\\begin{lstlisting}[language=R]\nx$a=y$b\n\\end{lstlisting}",
        r"\begin{comment}$a=b$\end{comment}",
        r"\iffalse $a=b$ \ifx\a\b $c$ \else $d$ \fi $e$ \fi",
        r"\begin{tikzpicture}\node at ($(a)+(b)$) {$a=b$};\end{tikzpicture}",
        r"\documentclass{article}\title{$a=b$}\begin{document}\end{document} $c=d$",
        r"one\\[2pt] two",
    ],
)
def test_not_mathematics(latex, text):
    found = latex(text + "\n\n" * ("document" not in text) + "$z$" * ("document" not in text))
    assert (found.latex, found.problems) == ([] if "document" in text else ["z"], [])


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (r"\def\({\left(}\def\){\right)}", r"\(a\)", r"\left(a\right)"),
        (r"\let\nc\newcommand\nc\a{x}", r"\a", "x"),
        (r"\newcommand\a{x}", r"\a^2", "x^2"),
        (r"\newcommand*{\p}[2]{#2/#1}", r"\p a{b+c}", "b+c/a"),
        (r"\newcommand{\s}[1][i]{x_{#1}}", r"\s+\s[j]", "x_{i}+x_{j}"),
        (r"\newcommand{\a}{x}\providecommand{\a}{y}", r"\a", "x"),
        (r"\global\long\def\p#1#2{#1-#2}", r"\p12", "1-2"),
        (r"\def\p(#1,#2){#2#1}", r"\p(a,b)", "ba"),
        (r"\let\old\phi\let\phi=\varphi\let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{\mathbf #1}}", r"\vec x", r"\vec{\mathbfx}"),
        (r"\DeclareMathOperator{\tr}{tr}", r"\tr A", r"\operatorname{tr}A"),
        (r"\DeclareMathOperator*{\am}{\mathrm{argmin}}", r"\am", r"\operatorname*{argmin}"),
        (r"\DeclarePairedDelimiter\n{\|}{\|}", r"\n*{a}\n[\big]{b}", r"\left\|a\right\|\left\|b\right\|"),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}", r"\ip ab", r"\left(a,b\right)"),
        (r"\NewDocumentCommand\p{O{2} m}{#2^#1}", r"\p{a}\p[3]{b}", "a^2b^3"),
        (r"\renewcommand{\xi}{x_i}", r"\xi", "x_i"),
        (r"\renewcommand{\left}{\mathopen{}\oldleft}", r"\left(", r"\left("),
        (r"\renewcommand{\top}{\raisebox{1pt}{$\perp$}}", r"A^\top", r"A^\top"),
        (r"\def\d{\mathrm{d}\kern-1.5pt}", r"\d x", r"\mathrm{d}x"),
        (r"\def\s{a+b}", r"\frac\s\s\hat\s", r"\frac{a+b}{a+b}\hat{a+b}"),
        (r"\ifdefined\N\def\N{a}\else\def\N{b}\fi", r"\N", "b"),
        (r"\def\m{\ifmmode a\else $b$\fi}", r"\m", "a"),
        (r"\def\a{x}\begin{proof}\def\a{y}\end{proof}{\def\a{z}}", r"\a", "x"),
        (r"\def\mk#1{\expandafter\def\csname v#1\endcsname{\vec #1}}\mk y", r"\vy", r"\vecy"),
        (
            r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\all AB\all",
            r"\cA\cB",
            r"\mathcal{A}\mathcal{B}",
        ),
    ],
)
def test_macros(latex, definitions, use, expected):
    found = latex(f"{definitions} ${use}$")
    assert (found.latex, found.problems) == ([expected], [])


def test_a_body_has_the_span_of_its_call_and_an_argument_its_own(latex):
    text = r"\def\t{\top}\newcommand{\p}[1]{#1^\t} $y+\p{x}$"
    tokens = latex(text).formulas[0].tokens
    assert [(token.text, text[slice(*token.span)], token.expanded) for token in tokens] == [
        ("y", "y", False),
        ("+", "+", False),
        ("x", "x", False),
        ("^", r"\p{x}", True),
        (r"\top", r"\p{x}", True),
    ]


def test_structure(latex):
    found = latex(
        r"\section*{One}\label{s} \begin{frame}[t]{Two} \begin{itemize}\item<2-> a \emph{big}~cat \cite[p.~2]{k}"
        r"\item \textcolor{red}{dog} of \eqref{e}\end{itemize}\end{frame}\begin{definition} word\end{definition} end"
    )
    assert [block.text for block in found.blocks if isinstance(block, Heading)] == ["One", "Two"]
    paragraphs = [paragraph.strip() for paragraph in found.prose.split("\n\n") if paragraph.strip()]
    assert paragraphs == ["a big cat", "dog of (e)", "Definition. word", "end"]


@pytest.mark.parametrize("broken", ["$a=b", r"$\frac{a$", r"\[a=b \section{x}", r"\begin{align}a \item", "$$a"])
def test_an_unclosed_formula_is_reported_and_the_rest_is_read(latex, broken):
    found = latex(broken + "\n\nThen $c=d$.")
    assert found.latex == ["c=d"]
    assert "never closed" in found.problems[0]


def test_directives_count_in_the_preamble_and_inside_a_formula(latex):
    found = latex("\\documentclass{a}\n% verify: assume $a>0$\n\\begin{document}\\[a %verify: ignore\n\\]")
    kinds = [getattr(block, "verb", "formula") for block in found.blocks if isinstance(block, Directive | Formula)]
    assert kinds == ["assume", "ignore", "formula"]


def test_lengths_are_not_words(latex):
    found = latex(r"\fboxsep=5pt a \vrule width 2pt height 1.5em b \makebox[\linewidth][l]{c} \toprule 3 d")
    assert found.prose.split() == ["a", "b", "c", "3", "d"]


def test_tokenize():
    assert [token.text for token in tokenize(" \\alpha  x\\\\\\|1 ").tokens] == [
        r"\alpha",
        " ",
        "x",
        "\\\\",
        r"\|",
        "1",
    ]
