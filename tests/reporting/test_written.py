import random
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from verify.reporting.mathml import mathml
from verify.reporting.run import Run
from verify.reporting.safe_latex import safe_math
from verify.reporting.written import written_report

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.words += data


def compile_latex(folder, text):
    (folder / "report.tex").write_text(text, "utf-8")
    call = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    run = subprocess.run(call, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout[-1500:]
    return run.stdout


def test_html_shows_each_formula_with_its_verdict(ridge):
    report = written_report(ridge, "html")
    articles = report.split("<article class=")[1:]
    assert [article.split('"')[1] for article in articles] == ["refuted", "proved", "skipped"]
    assert all("<math" in article for article in articles)
    assert "<code>2X^T r</code>" in report


@pytest.mark.parametrize(
    "text",
    [
        "<script>a()</script><img src=x onerror=a()>",
        r"\text{</math><script>a()</script>&#60;img src=x&#62;}",
        r"\href{javascript:a()}{x} \style{position:fixed}{x} \class{c}{x}",
        "`\n```\n<img src=x>\n\n[a](javascript:a()) ![a](x) `$ <img src=x> $`",
    ],
)
def test_text_stays_text_in_html_and_markdown(saying, text):
    run = saying(text)
    for page in Page(written_report(run, "html")), Page(MarkdownIt().render(written_report(run, "md"))):
        assert not page.tags & {"script", "img"}
        assert not any("javascript" in value or "fixed" in value for _, value in page.attributes if value)
        assert " ".join(text.split()) in " ".join(page.words.split())


@needs_tex
def test_text_stays_text_in_latex(tmp_path, ridge, saying):
    (tmp_path / "private.tex").write_text(r"\typeout{WAS READ}")
    texts = [
        r"\input{private}",
        r"\text{\input{private}}",
        r"^^5cinput{private}",
        r"}\)\]\immediate\write18{touch x}\end{document}",
        "100% & #1 ~ _ $ [a] é θ ≤ 中 😀 \x00",
        "x+" * 3000,
    ]
    run = Run((*ridge.parts, *(part for text in texts for part in saying(text).parts)))
    report = written_report(run, "tex")
    assert r"\(\nabla f = X^T r\)" in report
    assert r"\write" not in report
    assert "WAS READ" not in compile_latex(tmp_path, report)


FRAGMENTS = r"""
x 1 { } {x} {} ^ _ ' ^2 _i & \\ [ ] ( ) . ~ * # % $ θ ᵀ \left( \right) \big \frac \sqrt \hat \mathbf \mathrm \top \sum
\limits \text{a} \operatorname* \mathop \underbrace \dots \, \begin{cases} \end{cases} \begin{aligned} \end{aligned}
\begin{pmatrix} \end{pmatrix} \bm \displaystyle \overset \colon \iff \vec
"""


@needs_tex
def test_whatever_is_accepted_as_mathematics_compiles(tmp_path):
    draw, pieces = random.Random(0), FRAGMENTS.split()
    frames = [
        "@",
        "@",
        r"\begin{aligned} @ \end{aligned}",
        r"\begin{cases} @ \end{cases}",
        r"\left( @ \right)",
        "a^{@}",
    ]
    bodies = (draw.choice(["", " "]).join(draw.choices(pieces, k=draw.randint(1, 6))) for _ in range(30_000))
    accepted = {formula for body in bodies if (formula := safe_math(draw.choice(frames).replace("@", body)))}
    assert len(accepted) > 1000
    lines = "\n".join(rf"\({formula}\)\par" for formula in sorted(accepted))
    compile_latex(
        tmp_path, rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{lines}\end{{document}}"
    )


@pytest.mark.parametrize("latex", ["{" * 5000, r"\frac", r"\def\a{\a\a}\a", "x^1^2"], ids=range(4))
def test_what_cannot_be_converted_is_shown_as_source(latex):
    assert mathml(latex).startswith("<code>")


def test_aligned_rows_become_a_table():
    assert mathml(r"\begin{aligned} a &= b \\ &= c \end{aligned}").count("<mtr>") == 2


def test_no_command_name_is_shown_in_place_of_its_symbol():
    assert "\\" not in mathml(r"\arg\min_w \symbf{w} \mathbbm{1} \label{a} \notag")
