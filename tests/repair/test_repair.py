import random

import pytest

from verify.reading.document import Formula
from verify.reading.files import read_text, tokenize
from verify.reading.syntax import parse
from verify.reading.syntax.tree import walk
from verify.repair import COMMON, repair
from verify.repair.slips import SLIPS


def only_link(latex):
    (link,) = parse(tokenize(latex)).links
    return link


def applied(text, fix):
    for span, new in reversed(fix.edits):
        text = text[: span.start] + new + text[span.end :]
    return text


def last_link(text):
    formula = [block for block in read_text(text).blocks if isinstance(block, Formula)][-1]
    return formula, parse(formula).links[-1]


MENDS = [
    ("wrong-relation", r"\mathbb{1}[z \le 1]", r"\mathbb{1}[z < 1]"),
    ("wrong-sign", "a + b c", "a - b c"),
    ("wrong-sign", "-2 a", "2 a"),
    ("wrong-sign", r"X^T(y - X\theta)", r"X^T(X\theta - y)"),
    ("wrong-sign", "a + b", "-(a + b)"),
    ("wrong-sign", r"\sigma^2 a", r"\sigma^{-2} a"),
    ("extra-factor", r"2 \cdot a b", "a b"),
    ("wrong-factor", r"\frac12 a", r"\frac14 a"),
    ("wrong-factor", r"\frac18 a", r"\frac1{16} a"),
    ("missing-factor", r"a + \lambda w", r"a + 2\lambda w"),
    ("missing-factor", "a + b", r"\frac{1}{2}(a + b)"),
    ("missing-factor", r"\sum_{i=1}^m x_i", r"\frac{1}{m}\sum_{i=1}^m x_i"),
    ("missing-factor", "s(z) x", "s(z) (1 - s(z)) x"),
    ("missing-transpose", r"A^\top B C", r"A^\top B^\top C"),
    ("missing-transpose", r"A^{\mathsf{T}} B^{-1}", r"A^{\mathsf{T}} B^{-\mathsf{T}}"),
    ("missing-transpose", "X'X b", "X'X' b"),
    ("missing-transpose", r"x^{(i)} w", r"(x^{(i)})^\top w"),
    ("missing-transpose", "A^T X + X B", "A^T X^T + X^T B"),
    ("extra-transpose", r"\mathbf{X}^{T}\mathbf{w}", r"\mathbf{X}\mathbf{w}"),
    ("misplaced-transpose", "a^T b", "a b^T"),
    ("missing-square", r"\|r\|_2", r"\|r\|_2^2"),
    ("missing-inverse", "(A + B) c", "(A + B)^{-1} c"),
    ("extra-power", "a^2_i b", "a_i b"),
    ("wrong-power", "a^2 b", "a^3 b"),
    ("missing-power", "c B", "c^{n} B"),
    ("wrong-root", r"\frac{a}{b}", r"\frac{a}{\sqrt{b}}"),
    ("wrong-order", r"X\theta", r"\theta X"),
    ("wrong-order", r"\mathbf{QR}", r"\mathbf{\mathbf{R}\mathbf{Q}}"),
    ("wrong-order", "A B C", "C B A"),
    ("swapped-symbols", "A x y^T", "A y x^T"),
    ("inverted-fraction", r"\frac{a + b}{c}", r"\frac{c}{a + b}"),
    ("assumed-symmetry", "2 A^T B x", "A^T (B + B^T) x"),
    ("wrong-index", "a_{ji} x_j", "a_{ij} x_j"),
    ("wrong-index", "x_j^{(i)} y^{(j)}", "x_j^{(i)} y^{(i)}"),
    ("missing-index", "x_j w", "x_j w_j"),
    ("extra-index", "x_j w_j", "x_j w"),
    ("wrong-limit", r"\sum_{j=1}^n w_j", r"\sum_{j=0}^n w_j"),
    ("wrong-limit", r"\sum_{j=1}^n w_j", r"\sum_{j=1}^{n-1} w_j"),
    ("wrong-norm", r"\|w\|_1", r"\|w\|_2"),
    ("missing-symbol", r"\frac{1}{m}\theta_j", r"\frac{\lambda}{m}\theta_j"),
    ("missing-symbol", "a + 2 w", r"a + 2 \lambda w"),
    ("missing-symbol", "V^{-1} X", "V^{-1} X V^{-1}"),
    ("extra-symbol", r"\frac{\eta}{b} w", r"\eta w"),
    ("wrong-symbol", r"A + \theta I", r"A + \lambda I"),
    ("wrong-factor", "1", "0"),
    ("missing-square", r"\frac{a}{\|b\| \|c\|}", r"\frac{a}{\|b\|^2 \|c\|^2}"),
    ("missing-square", r"c \odot (1 - h)", r"c \odot (1 - h \odot h)"),
    ("wrong-power", "a^p b^q", "a^q b^p"),
    ("wrong-symbol", "a - 1", "a - n"),
    ("wrong-operation", "a + b", r"a \cdot b"),
    ("missing-term", r"\frac{\exp(a_i)}{a_j + b_j}", r"\frac{\exp(a_i + b_{i})}{a_j + b_j}"),
    ("wrong-function", r"\min(a, b)", r"\max(a, b)"),
    ("wrong-function", r"\exp(a) + \log a", r"\exp(a) + \log \exp(a)"),
    ("wrong-sign", "a + b - c", "a - b + c"),
    ("missing-factor", r"\sum_{i=1}^K x_i - c", r"\sum_{i=1}^K x_i - K c"),
    ("missing-term", "a - b", "a - b - 1"),
    ("wrong-power", "s^{-1/2} a", "s^{-3/2} a"),
    ("wrong-power", "c (1 - a)^2", "c (1 - a^{2})"),
    ("swapped-symbols", "a x + b y", "b x + a y"),
    ("wrong-symbol", r"\mathbf{w} + a_k a_k", r"\mathbf{w} + a_k w_k"),
]


@pytest.mark.parametrize(("code", "wrong", "right"), MENDS)
def test_a_slip_is_mended_in_the_authors_notation(code, wrong, right):
    latex, wanted = f"u = {wrong}", only_link(f"u = {right}")
    symbols = only_link(r"u = \lambda n").right.factors
    found = repair(only_link(latex), tokenize(latex), wanted.__eq__, symbols)
    assert (found.code, applied(latex, found.fix)) == (code, f"u = {right}")
    assert found.blame.start >= len("u = ")


def test_every_code_has_an_example():
    assert {slip.code for slip in SLIPS} == {code for code, _, _ in MENDS}


def test_the_relation_and_the_left_side_are_mended_too():
    for wrong, right in ((r"a \leq b", r"a \ge b"), ("a + b = c", "a - b = c")):
        found = repair(only_link(wrong), tokenize(wrong), only_link(right).__eq__)
        assert applied(wrong, found.fix) == right
    assert repair(only_link(wrong), tokenize(wrong), only_link(right).__eq__, sides=["right"]) is None


def test_the_message_quotes_the_term():
    latex = r"g = a + \frac{1}{m}\theta_j + \lambda"
    found = repair(only_link(latex), tokenize(latex), only_link(latex.replace("{1}", r"{\lambda}")).__eq__)
    assert found.fix.message == r"write `\frac{\lambda}{m}\theta_j` in place of `\frac{1}{m}\theta_j`"


def test_one_side_is_never_copied_over_the_other():
    latex = "A B = B A"
    assert repair(only_link(latex), tokenize(latex), lambda link: link.left == link.right) is None


def test_a_bound_is_not_mended_by_negating_a_side():
    latex = r"a^2 \ge b^2"
    assert repair(only_link(latex), tokenize(latex), only_link(r"a^2 \ge -b^2").__eq__) is None


def test_edits_that_echo_the_other_side_come_early():
    row = r"\sum_i (y_i - a - b x_i - c z_i) (u_i + v_i + w_i) + \sum_i p_i q_i r_i"
    latex, asked = f"2 ({row}) = {row.replace('c z_i', 'c u_i')}", []
    wanted = only_link(f"2 ({row}) = {row}")
    assert repair(only_link(latex), tokenize(latex), lambda link: asked.append(link) or link == wanted)
    assert len(asked) < 20


def test_edits_that_bring_in_a_wanted_name_come_first():
    latex, asked = r"g = \sum_i (a_i - b_i) x_i + \frac{1}{m} w", []
    mended, rate = only_link(latex.replace("{1}", "{r}")), only_link("u = r").right
    found = repair(only_link(latex), tokenize(latex), lambda x: asked.append(x) or x == mended, [rate], wanted=[rate])
    assert (found.code, len(asked)) == ("missing-symbol", 1)


def test_only_the_given_kinds_of_slip_are_tried():
    latex, wanted = "u = a + b", only_link("u = a - b")
    assert repair(only_link(latex), tokenize(latex), wanted.__eq__, codes=["wrong-sign"])
    assert repair(only_link(latex), tokenize(latex), wanted.__eq__, codes=["wrong-order"]) is None


def test_budgets_count_candidates():
    latex, asked = r"u = \sum_{i=1}^m (w^T x_i - y_i)^2", []
    assert repair(only_link(latex), tokenize(latex), asked.append, budget=25) is None
    assert len(set(asked)) == len(asked) == 25
    wanted = only_link(latex.replace("w^T", "u^T"))
    assert repair(only_link(latex), tokenize(latex), wanted.__eq__, rarest=COMMON) is None


@pytest.mark.parametrize(
    "text",
    [
        r"$\newcommand{\n}[1]{\|#1\|^2}\newcommand{\w}{\mathbf{w}}\newcommand{\s}{\sum_{i=1}^n}$ $$u = \s \n{X\w}\w$$",
        r"$\newcommand{\sq}[1]{#1^T #1}$ $$u = 2\sq{a} - b$$",
        "$$\\begin{aligned} u &= a \\\\\n &= \\left( b \\right. \\\\\n & \\left. - \\alpha c \\right) \\end{aligned}$$",
        r"$$\mathbf{X^T}y = {\frac12}\theta x^2_i - \boldsymbol{w_i}$$",
    ],
)
def test_what_is_checked_is_what_the_edited_file_says(text):
    formula, link = last_link(text)
    asked = []
    repair(link, formula, asked.append, budget=150)
    found = [repair(link, formula, wanted.__eq__) for wanted in asked[::8]]
    assert sum(mend is not None for mend in found) >= len(found) - 2
    for mend in filter(None, found):
        assert last_link(applied(text, mend.fix))[1] == mend.link, mend.fix.message


def test_any_formula_can_be_searched():
    pieces = r"a x^T 2 + - ( ) { } ^ _ | \frac \sum \log \mathbf \left( \right) \\ & , ' \cdot".split()  # noqa: SIM905
    draw, tried = random.Random(0), []
    for _ in range(150):
        formula = tokenize("u = " + " ".join(draw.choices(pieces, k=draw.randint(1, 6))))
        for link in parse(formula).links:
            repair(link, formula, tried.append, budget=20)
    assert len(tried) > 500


def test_past_the_commonest_only_edits_that_move_a_stray_name_are_read():
    formula, link = last_link(r"$$a (b + c)^2 = k a b^2 + 2 a b c + a c^2$$")

    def asked(**options):
        links = []
        repair(link, formula, links.append, **options)
        return links

    def count(each):
        return sum(getattr(part, "text", "") == "k" for side in (each.left, each.right) for part in walk(side))

    everything, few = asked(), asked(stray="k")
    assert few[:10] == everything[:10]
    assert few[10:] == [each for each in everything[10:] if count(each) != 1][: len(few) - 10]
    assert only_link("a (b + c)^2 = a b^2 + 2 a b c + a c^2") in few
    assert len(few) < len(everything) / 3
