"""Formulas that hold for a reason which is given only in words."""

import pytest

VECTORS = r"Let $u, v \in \mathbb{R}^n$. "
NUMBERS = r"Let $a, b \in \mathbb{R}$. "
MATRIX = r"Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. "
PYTHAGORAS = r" $$\|u + v\|^2 = \|u\|^2 + \|v\|^2$$"


@pytest.mark.parametrize(
    ("declared", "reason", "formula"),
    [
        (VECTORS, "The bound is tight for parallel vectors, where", r" $$|u^T v| = \|u\| \|v\|$$"),
        (VECTORS, "No word occurs in both texts. Hence", PYTHAGORAS),
        (VECTORS, "As the texts share no word, we have", PYTHAGORAS),
        (VECTORS, "No word occurs in both $u$ and $v$, so", PYTHAGORAS),
        (VECTORS, "由于两段文本没有相同的词，有", PYTHAGORAS),
        (VECTORS, "The texts share no word, and we obtain", PYTHAGORAS),
        (r"Let $A, B \in \mathbb{R}^{n \times n}$. ", "Owing to shift invariance we have", " $$(AB)^2 = A^2 B^2$$"),
        (NUMBERS, "In a fair game we have", " $$a (1 - b) = b (1 - a)$$"),
        (NUMBERS, "Working modulo 2, we have", " $$(a + b)^2 = (a - b)^2$$"),
        (MATRIX, "Every road runs both ways, which gives", r" $$\nabla_x x^T A x = 2 A x$$"),
        (MATRIX, "Smoothing twice changes nothing, so", " $$(I - A)^2 = I - A$$"),
    ],
)
def test_a_formula_is_refuted_only_without_its_reason(verdicts, declared, reason, formula):
    assert verdicts(declared + reason + formula) == ["skipped"]
    assert verdicts(declared + "Then" + formula) == ["refuted"]


@pytest.mark.parametrize("reason", ["Expanding the square, we get", "The inner product is bilinear, so"])
def test_a_rule_of_calculation_excuses_nothing(verdicts, reason):
    assert verdicts(VECTORS + reason + PYTHAGORAS) == ["refuted"]


def test_a_reason_does_not_excuse_a_wrong_sign(verdicts):
    text = r"The cross terms cancel, so $$(u + v)^T (u - v) = \|u\|^2 + \|v\|^2$$"
    assert verdicts(VECTORS + text) == ["refuted"]


def test_a_function_as_an_argument_still_varies(verdicts):
    text = r"Let $f(x) = x^2$ and $g(x) = 3x$. Then $$\frac{d f(g)}{dx} = %s$$"
    assert verdicts(text % "18 x") == ["holds"]
    assert "holds" not in verdicts(text % "6 x")


def test_to_get_draws_a_consequence(verdicts):
    text = r"""
    Let $V(w) = a^2 w^2 + b^2 (1 - w)^2$. We solve $$V'(w) = 2 a^2 w - 2 b^2 (1 - w) = 0$$
    to get $$w = \frac{b^2}{a^2 %s b^2}$$
    """
    assert verdicts(text % "+") == ["holds", "holds"]
    assert verdicts(text % "-") == ["holds", "refuted"]


def test_random_variables_are_declared_together(verdicts):
    text = r"For any random variables $X$ and $Y$, $$Var(X - Y) = Var(X) + Var(Y) %s 2 Cov(X, Y)$$"
    assert verdicts(text % "-") == ["holds"]
    assert verdicts(text % "+") == ["refuted"]
