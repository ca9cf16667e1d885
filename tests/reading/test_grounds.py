"""When a link that fails is refuted. Each mistake has a right twin that fails in much the same way, as read."""

import re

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


def test_a_term_lost_from_a_sum_over_samples_is_worked_out(results):
    rows = r"\partial_b \sum_i (y_i - a - b x_i)^2", r"-2 \sum_i x_i (y_i - a - b x_i)"
    found = results(chain(*rows, r"-2 \sum_i x_i y_i + 2 b \sum_i x_i^2"))
    assert re.search(r"\+ 2 a \\sum_\{i\} x_\{i\}", fix_of(found))


def test_a_product_of_numbers_is_no_cross_term_that_vanishes(verdicts):
    rows = r"F(u) = (u - p)^2 + (u - q)^2 / s", r"u^2 (1 + 1/s) - 2 u (p %s) + p^2 + q^2 / s"
    assert verdicts("Our aim is " + chain(*rows) % "+ q / s") == ["holds"]
    assert verdicts("Our aim is " + chain(*rows) % "") == ["refuted"]


def test_a_log_density_that_loses_its_exponent_is_refuted(results, verdicts):
    density = (
        r"Let $p(y \mid \mu, s) = \prod_{i=1}^n \frac{1}{\sqrt{2 \pi s^2}} e^{-(y_i - \mu)^2 / (2 s^2)}$. Its log is "
    )
    text = density + r"$$\ell(\mu, s) = \log p(y \mid \mu, s) = %s$$"
    [refuted] = [r for r in results(text % r"-\frac{n}{2} \log(2 \pi s^2)") if r.outcome.verdict == "refuted"]
    assert refuted.outcome.code == "missing-term"
    assert "refuted" not in verdicts(text % r"-\frac{1}{2 s^2} \sum_{i=1}^n (y_i - \mu)^2")


def test_a_recalled_definition_is_held_to_the_first(verdicts):
    text = "Let $$q(t) = \\frac{(t - c)^2}{2 s} + t$$\n\n# Later\n\n%s $$q(t) = \\frac{(t + c)^2}{2 s} + t$$"
    assert verdicts(text % "As before, we use") == ["refuted"]
    assert verdicts(text % "Here we use") == []


def test_a_definition_may_change_its_sign_for_a_reason_in_words(verdicts):
    text = r"The score is $$L(w) = \sum_i (y_i w x_i - e^{w x_i})$$ %s $$L(w) = \sum_i (e^{w x_i} - y_i w x_i)$$"
    assert verdicts(text % "Our solver only descends, so in code") == []
    assert verdicts(text % "That is,") == ["refuted"]


def test_a_function_compared_with_its_own_value_is_not_redefined(verdicts):
    text = r"Let $R(w) = (a w - b)^2$ and $\hat w = b / a$. Show that $$R(w) = %s a^2 (w - \hat w)^2 + R(\hat w)$$"
    assert verdicts(text % "") == ["holds"]
    assert verdicts(text % "2") == ["refuted"]


def test_a_factor_may_be_divided_out_of_a_chain_that_is_zero(verdicts):
    rows = r"2 X^\top X w - 2 X^\top y", r"X^\top (X w - y)"
    assert "refuted" not in verdicts(DATA + "There " + chain("0", *rows))
    assert "refuted" in verdicts(DATA + "There " + chain("g", *rows))


def test_a_wrong_factor_is_wrong_whatever_a_name_stands_for(verdicts):
    rows = r"c", r"e^{[k]} A B u", r"%s e^{[k]} (A B) u"
    assert verdicts("We sum over $k = 1, \\dots, n$ in " + chain(*rows) % "") == ["holds"]
    assert verdicts("We sum over $k = 1, \\dots, n$ in " + chain(*rows) % "2") == ["refuted"]


def test_orthonormality_excuses_no_row_that_still_has_the_product(verdicts):
    text = r"With the whitener $R$ we get $$S = (R^\top I R)^{-1} = %s$$"
    assert verdicts(text % "I") == ["skipped"]
    assert verdicts(text % r"R^\top R") == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $Q(b) = \|y - X b\|^2 + k \|b\|^2$. Then $$\nabla Q = 2 (X^\top X + k I) b - 2 X^\top y$$"
        r" So $\hat b_k = W X^\top y$ where $W = (X^\top X + k I)^{-1}$.",
        r"$$\mathrm{E}(S) = \mathrm{E}(a a^\top) - \mathrm{E}(b b^\top)"
        r" = (\Sigma + m m^\top) - (\Sigma / 2 + m m^\top)$$",
        r"$L(p) = p^k (1-p)^r$, and $LL(p) = k \log p + r \log(1-p)$."
        r" Then $$\frac{dLL}{dp} = \frac kp - \frac{r}{1-p}$$",
        r"$$\frac{\partial}{\partial p} [c \log p - \lambda p] = \frac{c}{p} - \lambda = 0$$"
        r" Adding these up one finds $\lambda = n$, so $p = c / n$.",
        r"Let $X \in \mathbb{R}^{m \times d}$ and $c, s \in \mathbb{R}^d$. $$Z = \frac{X - c}{s}$$",
        r"Let $K \in \mathbb{R}^{n \times n}$. We omit identity matrices. $$H = K (K + \lambda)^{-1}$$",
        r"Let $L = \frac12 (t - v)^2$. $$\nabla L = (t - v)(\nabla t - \nabla v) = -(t - v) \nabla v$$"
        " The target is detached from the graph.",
        "We minimise\n\n$$B = -2 l + k \\log n$$\n\nThe tool picks the highest, so it has\n\n$$B = 2 l - k \\log n$$",
        r"Let $s^2 = \frac{e^\top e}{n - k - 1}$. Many books write it as $$s^2 = \frac{e^\top e}{n - k}$$",
        "Nothing is added. " + chain(r"\hat b = A^{-1} (A b + u)", r"b + A^{-1} u", "b"),
        r"Let $J(w) = \|X w - y\|^2 + c \|w\|^2$. Suppose every label is reproduced. One is left with"
        r" $$\nabla J(w) = 2 c w$$",
        r"Let $M = I - Z (Z^\top Z)^{-1} Z^\top$. Apply it: "
        + chain(r"r = M Z a + M B b + M \hat e", r"M B b + \hat e"),
        r"With $y_{it} = b x_{it} + a_i$, "
        + chain(r"y_{it} - \bar y_i = b (x_{it} - \bar x_i) + (a_i - \bar a_i)", r"b (x_{it} - \bar x_i)"),
        "Of the seeds " + chain(r"l(t) = \log \binom{n}{r} + r \log t + n \log(1 - t)", r"r \log t + n \log(1 - t)"),
        r"Introduce $z = x$. "
        + chain(r"x^+ = \arg\min_x \|A x - b\|^2 + \|x - z\|^2", r"(A^T A + I)^{-1} (A^T b + z)"),
        r"Both groups share one spread. $$\frac{a^2}{s_0^2} - \frac{b^2}{s_1^2} = \frac{(a - b)(a + b)}{s_0^2}$$",
        r"Normalisers never matter. $$p(t \mid k) = \binom{n}{k} t^k (1 - t)^{n - k} t = t^{k + 1} (1 - t)^{n - k}$$",
        r"$$\Delta w = -2 \eta (w^T x - y) x = -\eta (w^T x - y) x$$",
        r"$$\frac{\partial}{\partial x_k} (A_{ij} x_i x_j) = A_{kj} x_j + A_{ik} x_i$$",
        r"Take $f(x) = \frac12 x^\top Q x$, $a I \preceq Q \preceq b I$. Then $$\nabla f(x) = Q x$$",
        r"Let $v$ be an eigenvector of $S$ with eigenvalue $l$."
        r" Then $$\nabla_v (v^\top S v - l v^\top v) = 2 S v - 2 l v$$",
        r"Rows pass through $y = x W + b$. With $L = \frac12 (y - t)(y - t)^T$, put $d = y - t$."
        r" Then $$\frac{\partial L}{\partial W} = x^T d$$",
        "Let $p(t \\mid w) = e^{-(t - w u)^2}$ and $p(w) = e^{-w^2}$.\n\n# Bayes\n\n"
        r"$$p(w \mid t) \propto p(t \mid w) p(w)$$",
    ],
)
def test_customs_of_notation_raise_no_alarm(verdicts, text):
    assert "refuted" not in verdicts(text)


def test_a_verdict_within_a_condition_denies_nothing(verdicts):
    text = r"If these conditions do not hold, the term is dropped. We see that $$\frac{d}{dx} (a - x)^2 = 2 (a - x)$$"
    assert verdicts(text) == ["refuted"]


def test_a_strange_symbol_is_not_mended_by_cancelling_it(results):
    rows = (
        r"\frac{1}{m} \sum_{i=1}^m (a_i + a_i)",
        r"\frac{2}{m} \sum_{i=1}^m a_i",
        r"\frac{\kappa}{m} \sum_{i=1}^m 2 a_i",
    )
    assert [result.fix for result in results("We sum " + chain(*rows))] == [None, None]


def test_a_condition_that_is_wrong_at_its_edge_is_mended(results):
    text = r"Let $t \in \mathbb{R}$. Then $$\mathbb{1}[t < 1] + \mathbb{1}[t %s 1] = 1$$"
    assert r"\le" in fix_of(results(text % ">"))


def test_minimisers_of_quadratics_are_compared_exactly(results, verdicts):
    first = r"\arg\min_w \frac{\|y - X w\|^2}{2 s^2} + \frac{\|w\|^2}{2 t^2}"
    text = "The mode is " + chain(first, r"\arg\min_w \|y - X w\|^2 + \frac{%s} \|w\|^2")
    assert verdicts(text % "s^2}{t^2") == ["holds"]
    assert r"write `\frac{s^2}{t^2}" in fix_of(results(text % "t^2}{s^2"))
    assert verdicts(r"Then $$\arg\min_w (w - a)^2 + (w - b)^2 = \arg\min_w |2 w - a - b|^3 + 0 w$$") == ["holds"]
    assert verdicts(r"Then $$\arg\min_w \|w - a\|^2 = \arg\min_w \|w - a\|_1$$") == ["skipped"]


def test_a_minimiser_may_stand_within_an_expression(verdicts):
    text = DATA + r"Then $$X \arg\min_w \|y - X w\|^2 = %s X (X^\top X)^{-1} X^\top y$$"
    assert verdicts(text % "") == ["holds"]
    assert verdicts(text % "2") == ["refuted"]


def test_an_approximation_excuses_a_small_term_and_no_sign(verdicts):
    text = r"Let $f(v) = g v + v^2$. For the linear approximation we need $$\frac{df}{dv} = %s$$"
    assert verdicts(text % "g") == ["skipped"]
    assert verdicts(text % "g - 2 v") == ["refuted"]


def test_an_entry_is_put_back_where_another_symbol_stands(results):
    rows = r"J = w^\top A w", r"(A^\top w)^\top w", r"\sum_{i=1}^n \sum_{j=1}^n w_i n w_j"
    assert "w_i A_{ij} w_j" in fix_of(results("We expand " + chain(*rows)))


def test_a_value_that_both_sides_carry_hides_no_lost_term(verdicts):
    rows = r"F(u) = J(a) + (u + v)^2 + u^4", r"J(a) + u^4 + (v + u)^2", r"J(a) + (v + u)^2"
    assert verdicts("We have " + chain(*rows)) == ["holds", "refuted"]


def test_a_short_equation_that_was_not_decided_may_be_relied_on(verdicts):
    text = r"""
        Let $P = Z (Z^\top Z)^{-1} Z^\top$ and $Q = W (W^\top W)^{-1} W^\top$. The models are nested, hence
        $$P Q = Q P = Q$$
        It follows that $$(P - Q)^2 = P - 2 Q + Q = P - Q$$"""
    assert "refuted" not in verdicts(text)


def test_a_worked_example_is_not_mended_by_dropping_a_symbol(verdicts):
    text = r"Here $b = 3$ and $s^2 = \frac{e}{n - 2} = 1$. Solving, we get $$t = \frac{b \sqrt{2}}{s} = 3 \sqrt{2}$$"
    assert "refuted" not in verdicts(text)


def test_a_condition_of_existence_makes_no_hypothesis_of_a_formula(verdicts):
    text = r"For a matrix $A$, whenever both sides exist, $$(I + A)^{-1} = I %s A (I + A)^{-1}$$"
    assert verdicts(text % "-") == ["holds"]
    assert verdicts(text % "+") == ["refuted"]


def test_what_is_said_of_any_matrix_is_not_excused_by_words_elsewhere(verdicts):
    text = r"These crop up constantly. For any $A \in \mathbb{R}^{n \times n}$, $\nabla_x x^\top A x = 2 A x$."
    assert verdicts(text) == ["refuted"]


def test_a_name_with_a_variance_of_its_own_is_random(verdicts):
    text = r"The gap has spread $$\mathrm{Var}(X - Y) = \mathrm{Var}(X) %s \mathrm{Var}(Y) - 2 \mathrm{Cov}(X, Y)$$"
    assert verdicts(text % "+") == ["holds"]
    assert verdicts(text % "-") == ["refuted"]


def test_repeated_indices_and_labels_are_read_by_custom(verdicts):
    summed = r"Let $f = A_{ij} x_i x_j$. Then $$\frac{\partial f}{\partial x_k} = A_{kj} x_j + A_{ik} x_i$$"
    assert verdicts(summed) == ["holds"]
    labels = "With the label vector $y$, so " + chain(r"g = \sum_k y_k p_j - y_j", r"p_j \sum_k y_k - y_j", "p_j - y_j")
    assert verdicts(labels) == ["holds", "skipped"]


def test_symmetry_excuses_no_triangular_matrix(verdicts):
    text = r"Let $R$ be %s. Some labour gives $$s = (R v)^\top u + 0 = u^\top R^\top v$$"
    assert verdicts(text % "the whitener") == ["skipped"]
    assert verdicts(text % "upper triangular") == ["refuted"]


def test_dots_whose_last_item_has_another_name_are_read(results, verdicts):
    text = r"For $u, v \in \mathbb{R}^n$ we have $$u^\top v = u_1 v_1 + \dots + u_n %s$$"
    assert verdicts(text % "v_n") == ["holds"]
    assert verdicts(text % "u_n") == ["refuted"]
    assert "pattern" not in results(text % "c")[-1].outcome.reason


def test_a_slip_between_gradients_does_not_pass_by_another_variable(verdicts):
    rows = r"\nabla (w^\top X^\top X w - 2 y^\top X w)", r"\nabla (%s w^\top X^\top X w - 2 w^\top X^\top y)"
    text = r"Let $J(w) = \|X w - y\|^2$. We have " + chain(*rows)
    assert verdicts(text % "") == ["holds"]
    assert verdicts(text % "3") != ["holds"]


def test_a_logarithm_with_its_own_bracket_passes_nothing_by_taking_more(verdicts):
    assert verdicts(r"Let $a, b > 0$. Then $$\log(a) (1 + b) = \log(a) + \log(1 + b)$$") == ["skipped"]


def test_orthogonality_excuses_no_determinant(verdicts):
    text = r"The normalised $V$ has $$s = \log \det(V V) + a b = b a %s 2 \log |\det V|$$"
    assert verdicts(text % "+") == ["holds"]
    assert verdicts(text % "-") == ["refuted"]


def test_a_step_length_is_no_label(verdicts):
    assert verdicts("We get " + chain(r"d = \|t g\|^2 + \|g\|^2", r"(t + 1) \|g\|^2")) == ["refuted"]
