"""When a link that fails is refuted. Each mistake has a right twin that fails in much the same way, as read."""

import pytest

DATA = r"Let $X \in \mathbb{R}^{m \times n}$ hold the anthropometric survey, and $y \in \mathbb{R}^m$ the heights. "


def chain(*rows):
    return r"$$\begin{aligned} " + r" \\ &= ".join(rows) + r" \end{aligned}$$"


def fix_of(results):
    [refuted] = [result for result in results if result.outcome.verdict == "refuted"]
    return refuted.fix.message


def test_a_row_between_two_that_agree_is_blamed(verdicts):
    rows = r"(a + b)^\top M (a + b)", r"a^\top M a + 7 b^\top M M a", r"a^\top M (a + b) + b^\top M (a + b)"
    assert verdicts("The whitened template $M$ gives " + chain(*rows)) == ["refuted", "skipped"]


def test_symmetry_excuses_no_row_whose_neighbours_do_without_it(verdicts):
    first, middle = r"u^\top (A + A^\top) v", r"2 u^\top A v"
    lead = "For the Gram operator $A$, "
    assert verdicts(lead + chain(first, middle)) == ["skipped"]
    assert verdicts(lead + chain(first, middle, r"u^\top A v + v^\top A u")) == ["refuted", "skipped"]


def test_a_row_with_a_name_of_its_own_is_not_blamed(verdicts):
    rows = r"(y - X w)^\top (y - X w)", r"\hat e^\top (y - X w)", r"y^\top (y - X w) - w^\top X^\top (y - X w)"
    assert "refuted" not in verdicts(DATA + chain(*rows))


def test_a_restated_definition_is_held_to_the_row_after_it(verdicts):
    text = r"Let $f(w) = c^\top w$. Some time later we meet $$f(w) = %s c^\top w = \sum_{k=1}^n c_k w_k$$"
    assert verdicts(text % "") == ["holds", "holds"]
    assert verdicts(text % "3")[0] == "refuted"


def test_a_restated_function_that_loses_its_argument_is_a_slip(results, verdicts):
    text = r"Let $h(x) = \frac{1}{1 + e^{-w^\top x}}$. Recall our model $$h(x) = \frac{1}{1 + e^{%s}}$$"
    assert r"w^\top x" in fix_of(results(text % r"-w^\top w"))
    assert verdicts(text % r"-2 w^\top x") == []


@pytest.mark.parametrize(
    ("rows", "lost"),
    [
        ((r"\nabla_w \|X w - y\|^2", r"2 (X^\top X w - X^\top y)", r"-2 X^\top y"), r"X^{\top} X w"),
        ((r"\|X w - y\|^2", r"(X w - y)^\top (X w - y)", r"y^\top y - 2 w^\top X^\top y"), r"X^{\top} X w"),
    ],
)
def test_a_lost_term_is_worked_out(results, rows, lost):
    assert lost in fix_of(results(DATA + chain(*rows)))


@pytest.mark.parametrize(
    "rows",
    [
        (r"\|X w - y\|^2", r"(X w - y)^\top (X w - y)", r"w^\top X^\top X w - 2 w^\top X^\top y"),
        (
            r"\|y\|^2",
            r"\|y - \hat y\|^2 + 2 \hat y^\top (y - \hat y) + \|\hat y\|^2",
            r"\|y - \hat y\|^2 + \|\hat y\|^2",
        ),
    ],
    ids=["a constant", "a cross term"],
)
def test_a_term_that_may_be_meant_to_go_is_no_slip(verdicts, rows):
    assert verdicts(DATA + chain(*rows)) == ["holds", "skipped"]


def test_numbers_that_no_plain_relation_reconciles(verdicts):
    text = "With the odds $p$ of a hit and $q$ of a miss, " + chain("V", r"p q^2 + q p^2", "%s")
    assert verdicts(text % r"\frac{p q}{1 + 0} \cdot 1") == ["skipped"]
    assert verdicts(text % r"p^3 q + 5 q^4 - p / 7") == ["refuted"]


def test_a_derivative_in_its_own_symbols_needs_no_repair(verdicts):
    text = r"""
    Let $d > 0$. As a function of the clearance $k$, the exposure is
    $$c(k) = d e^{-k^2}$$
    Its slope is
    $$\frac{\partial c}{\partial k} = %s$$
    """
    assert verdicts(text % r"-2 k d e^{-k^2}") == ["holds"]
    assert verdicts(text % r"d^3 k^5 + e^{k}") == ["refuted"]
    assert verdicts(text % r"d^3 g^5 + e^{k}") == ["skipped"]


def test_a_stated_constraint_does_not_excuse_what_fails_under_it(verdicts):
    text = (
        r"Let $Q \in \mathbb{R}^{n \times k}$ with $Q^\top Q = I$, $y \in \mathbb{R}^n$ and $z \in \mathbb{R}^k$. Then "
    )
    assert verdicts(text + r"$$\|Q z\| = \|z\|$$") == ["holds"]
    assert verdicts(text + r"$$\|Q^\top y\| = \|y\|$$") == ["refuted"]


def test_an_edit_that_annuls_an_unread_symbol_shows_nothing(verdicts):
    text = DATA + r"Let $M = I - X (X^\top X)^{-1} X^\top$. The leftover is $$r = y - X \tilde b = M y$$"
    assert "refuted" not in verdicts(text)


def test_a_label_may_be_a_sign_even_in_an_imposed_equation(verdicts):
    text = r"On the margin we require $$y_s (w^\top x_s + b) = 1$$ and hence $$b = y_s - w^\top x_s$$"
    assert "refuted" not in verdicts(text)


def test_a_row_is_not_refuted_for_being_written_as_a_column(verdicts):
    product = r"\begin{pmatrix} a & b \end{pmatrix} \begin{pmatrix} 1 & 0 \\ 1 & 1 \end{pmatrix}"
    text = "$$" + product + r" = \begin{pmatrix} %s \end{pmatrix}$$"
    assert verdicts(text % "a + b & b") == ["holds"]
    assert verdicts(text % r"a + b \\ b") == ["skipped"]


def test_a_side_with_a_narrower_domain_does_not_pass(verdicts):
    assert verdicts(r"Let $r \in \mathbb{R}$. Then $$\log(r^2) = 2 \log r$$") == ["skipped"]
    assert verdicts(r"Let $r > 0$. Then $$\log(r^2) = 2 \log r$$") == ["holds"]
    assert verdicts(r"Then $$\log(a b) = \log a + \log b$$") == ["holds"]


def test_a_repair_is_tried_under_the_reading_that_the_link_needs(results):
    text = r"Let $V \in \mathbb{R}^{n \times n}$ be positive definite. Then " + chain(
        r"\log \det(\sigma^2 V)", r"\log(\sigma^{2n} \det V)", r"n \log \sigma^2 - \log \det V"
    )
    assert "+" in fix_of(results(text))


def test_a_name_on_both_sides_is_not_defined(verdicts):
    assert verdicts(r"Let $A \in \mathbb{R}^{n \times n}$. Then $$(A^\top)_{ji} = A_{ij}$$") == ["holds"]


def test_a_difference_set_to_zero_is_not_mended_by_cancelling_it(verdicts):
    assert "refuted" not in verdicts("The groups are then indistinguishable. Hence\n\n$$\\mu_1 - \\mu_2 = 0$$")


def test_a_function_without_its_brackets_is_no_mistake(verdicts):
    text = r"Let $h(x) = w^\top x$. " + chain("J", r"\sum_i (h x^{(i)} - y_i)^2", r"\sum_i (w^\top x^{(i)} - y_i)^2")
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    ("lead", "rows"),
    [
        (
            "A share $a$ goes to rent and the rest $b$ to food.",
            (r"\frac{d}{da} (a \ln a + b \ln b)", r"\ln a + 1 - \ln b - 1"),
        ),
        (
            "Write $t$ for the cached hyperbolic tangent of $x$.",
            (r"\frac{d}{dx} (x t)", r"t + x (1 - t) (1 + t)"),
        ),
        (
            "Of $n$ bulbs, $u$ failed and $v$ survived.",
            (
                r"\frac{d}{dr} (u \ln r + v \ln(1 - r))",
                r"\frac{u - u r - v r}{r (1 - r)}",
                r"\frac{u - n r}{r (1 - r)}",
            ),
        ),
        (
            "The predictors were whitened beforehand.",
            ("b", r"(X^\top X + c I)^{-1} X^\top y", r"(I + c I)^{-1} X^\top y"),
        ),
    ],
    ids=["a symbol that depends on the variable", "an edit that switches a term off", "a relation", "a square X"],
)
def test_what_words_alone_explain_is_not_refuted(verdicts, lead, rows):
    found = verdicts(f"{lead}\n{chain(*rows)}")
    assert "skipped" in found
    assert "refuted" not in found


def test_a_function_may_be_changed_in_words(verdicts):
    text = "Let $f(x) = e^{3x}$. Then\n\n$$f'(x) = 3 e^{3x}$$\n\n%s\n\n$$f'(x) = 6 e^{3x}$$"
    assert verdicts(text % "Thus") == ["holds", "refuted"]
    assert verdicts(text % "Doubling the amplitude in the second exercise yields") == ["holds", "skipped"]


@pytest.mark.parametrize("cost", [r"m k^2 + k^3 = O(m k^2)", r"k^3 = O(k)"])
def test_a_rate_of_growth_is_neither_refuted_nor_passed(verdicts, cost):
    assert verdicts(f"The work is\n\n$${cost}$$") == ["skipped"]


def test_then_in_the_same_sentence_states_a_fact(verdicts):
    assert verdicts("Let $B \\in \\mathbb{R}^{n \\times n}$, then\n\n$$\\operatorname{tr}(B^3 B) \\ge 0$$") == [
        "refuted"
    ]


def test_a_variance_before_a_bracket_is_no_sigmoid(verdicts):
    text = "With noise of variance $\\sigma^2$,\n\n$$\\sigma^2 (I - H) (I + H) = \\sigma^2 (I %s H^2)$$"
    assert verdicts(text % "-") == ["holds"]
    assert verdicts(text % "+") == ["refuted"]
