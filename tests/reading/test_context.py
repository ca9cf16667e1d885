"""Definitions, hypotheses, imposed equations and directives, carried from one link to the next."""

from itertools import pairwise

import pytest

SHAPES = r"Let $X \in \mathbb{R}^{m \times n}$, $y \in \mathbb{R}^m$, $w \in \mathbb{R}^n$ and $\lambda > 0$. "
LOSS = SHAPES + r"Define $$J(w) = \|Xw - y\|^2.$$"
RIDGE = r" Now define $$J(w) = \|Xw - y\|^2 + \lambda \|w\|^2.$$"
GRADIENT = r" Then $$\nabla J(w) = 2 X^T (Xw - y).$$"
SOLVED = r" Setting it to zero gives $$w = (X^T X)^{-1} X^T y.$$"
QUADRATIC = r"$$\nabla_x x^T A x = 2 A x$$"
SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. "


def test_a_solution_follows_from_the_gradient_and_says_so(results):
    result = results(LOSS + GRADIENT + SOLVED)[-1]
    assert result.outcome.verdict in ("proved", "tested")
    assert any("derivative on line 1 to zero" in note for note in result.reading)


def test_a_wrong_solution_is_refuted_with_a_fix(results):
    result = results(LOSS + GRADIENT + SOLVED.replace("^{-1}", ""))[-1]
    assert result.outcome.verdict == "refuted"
    assert "-1" in result.fix.message


def test_a_solution_follows_from_the_loss_alone(verdicts):
    assert verdicts(LOSS + SOLVED.replace("it", "the gradient")) == ["holds"]


def test_a_gradient_that_holds_only_for_an_older_loss_does_not_pass(verdicts):
    assert verdicts(LOSS + RIDGE + GRADIENT) == ["skipped"]


def test_what_was_imposed_lapses_with_its_loss(verdicts):
    assert verdicts(LOSS + GRADIENT + SOLVED + RIDGE + r" Hence $$X^T X w = X^T y.$$")[-1] != "holds"


def test_what_was_imposed_never_enters_a_derivative(verdicts):
    assert verdicts(LOSS + GRADIENT + SOLVED + GRADIENT.replace("2 X", "X")) == ["holds", "holds", "refuted"]


def test_a_premise_that_makes_both_sides_vanish_shows_nothing(verdicts):
    text = SHAPES + r"We want $$Xw = y.$$ Then $$\|Xw - y\|^2 = 2 (Xw - y)^T (Xw - y).$$"
    assert "holds" not in verdicts(text)


def test_a_chain_does_not_follow_from_itself(verdicts):
    text = r"The odds are $\frac{p}{1-p} = e^t$, so $$p = \frac{e^t}{1 + e^t} = \frac{1}{1 + e^t}.$$"
    assert verdicts(text)[-1] == "refuted"


def test_an_older_definition_serves_where_the_newer_does_not_fit(results):
    text = r"""
    Let $h(x) = w^T x$. A curve would be $h(x) = w_0 + w_1 x + w_2 x^2$.
    With $x \in \mathbb{R}^n$ we have $$\nabla_w h(x) = x.$$
    """
    result = results(text)[-1]
    assert result.outcome.verdict == "proved"
    assert any("earlier meaning" in note for note in result.reading)


def test_a_known_name_with_a_new_term_is_a_new_definition(verdicts):
    assert verdicts(LOSS + r" A penalty gives $$J(w) = \|Xw - y\|^2 + \|w\|_1.$$") == []


def test_a_rewriting_is_a_claim(verdicts):
    text = LOSS + r" It can be rewritten as $$J(w) = w^T X^T X w - 2 y^T X w + y^T y.$$"
    assert verdicts(text) == ["holds"]
    assert verdicts(text.replace("- 2 y", "- y")) == ["refuted"]


def test_a_wrong_row_is_blamed_once(results):
    found = results(r"$$(a + b)^2 - b^2 = a^2 - 2ab = a (a + 2b) = (a + 2b) a$$")
    assert [result.outcome.verdict for result in found] == ["refuted", "skipped", "proved"]
    assert found[1].outcome.code == "follows-mistake"


@pytest.mark.parametrize(
    "text",
    [
        "Let $A$ be symmetric. Then " + QUADRATIC,
        "For a real symmetric $n \\times n$ matrix $A$, " + QUADRATIC,
        QUADRATIC + " where $A$ is a covariance matrix.",
        QUADRATIC + "\n\nHere $A$ is positive definite.",
        "If $A = A^T$, then " + QUADRATIC,
        "设 $A$ 为对称矩阵，则 " + QUADRATIC,
        "<!-- verify: assume $A$ is symmetric -->\n" + QUADRATIC,
        "<!-- verify: assume A = A^T -->\n" + QUADRATIC,
    ],
)
def test_ways_to_state_a_hypothesis(results, text):
    result = results(text)[-1] if "where" not in text and "Here" not in text else results(text)[0]
    assert result.outcome.verdict == "proved"
    assert result.outcome.hypotheses


def test_a_negated_property_is_no_hypothesis(verdicts):
    assert verdicts(SQUARE + "Here $A$ need not be symmetric. Then " + QUADRATIC) != ["holds"]


def test_a_missing_standard_hypothesis_is_named(results):
    result = results("Let $A$ be a kernel. Then " + QUADRATIC)[-1]
    assert (result.outcome.verdict, result.advice) == ("skipped", "add `verify: assume $A$ is symmetric`")


def test_a_symbol_that_is_introduced_again_loses_its_hypotheses(verdicts):
    assert verdicts("Let $A$ be a symmetric matrix.\n\n# Next\n\n" + SQUARE + "Then " + QUADRATIC) == ["refuted"]


def test_each_case_has_its_own_hypothesis(verdicts):
    text = r"""
    Case 1: $t > 0$.
    $$\frac{d}{dt} |t| = 1$$
    Case 2: $t < 0$.
    $$\frac{d}{dt} |t| = -1$$
    """
    assert verdicts(text) == ["holds", "holds"]
    assert verdicts(text.replace("= -1", "= 1"))[-1] != "holds"


def test_a_condition_belongs_to_the_formula_that_it_leads_to(verdicts):
    text = r"""
    定义 $$p_i = \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}}$$
    当 $i = j$ 时：$$\frac{\partial p_i}{\partial z_j} = p_i (1 - p_j)$$
    当 $i \ne j$ 时：$$\frac{\partial p_i}{\partial z_j} = -p_i p_j$$
    """
    assert verdicts(text) == ["holds", "holds"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + r"It is tempting to write $$(Ax)^T = A^T x^T.$$",
        SQUARE + r"Then $$(Ax)^T = A^T x^T.$$ However, this does not work.",
        SQUARE + r"一般地，$(Ax)^T = A^T x^T$ 不成立。",
        SQUARE + r"An eigenvector satisfies $$Ax = \lambda x.$$",
        SQUARE + r"Each step performs $$x = x - \eta A x.$$",
        SQUARE + r"$$x \leftarrow Ax$$",
    ],
)
def test_what_claims_nothing_is_assumed(verdicts, text):
    assert verdicts(text) == []


def test_an_undefined_abbreviation_is_not_a_mistake(verdicts):
    assert verdicts(SHAPES + r"Then $$\nabla_w \|Xw - y\|^2 = 2 G w - 2 X^T y.$$") == ["skipped"]


WRONG = r"$$(a + b)^2 = a^2 - 2ab + b^2$$"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (WRONG, ["refuted"]),
        (f"<!-- verify: ignore -->\n{WRONG}\n\nAlso\n{WRONG}", ["refuted"]),
        (f"<!-- verify: ignore section -->\n{WRONG}\n\n{WRONG}\n\n# Next\n{WRONG}", ["refuted"]),
        (f"<!-- verify: assume -->\n{WRONG}", []),
        ("$$a b = c$$", []),
        ("<!-- verify: assert -->\n$$a b = 1 + a + b$$", ["refuted"]),
        ("<!-- verify: assume a > 0 -->\nThen $$|a| = a$$", ["holds"]),
        ("<!-- verify: declare $A, B$ are square matrices -->\nThen $$A B = B A$$", ["refuted"]),
        ("Define $a = b + b$.\n\nThen $$a b = 2 b^2$$", ["holds"]),
        ("Define $a = b + b$.\n\n<!-- verify: reset -->\nThen $$a b = 2 b^2$$", ["skipped"]),
        ("Define $a = b + b$.\n\n<!-- verify: reset $a$ -->\nThen $$a b = 2 b^2$$", ["skipped"]),
    ],
)
def test_directives(verdicts, text, expected):
    assert verdicts(text) == expected


def test_definitions_that_double_are_cut_off(results):
    letters = "abcfghpqrsuvwyz"
    chain = (rf"$${new}(x) = {old}({old}(x))$$" for old, new in pairwise(letters))
    result = results("Define $$a(x) = x^2 + x$$\n\n" + "\n\n".join(chain) + "\n\nThen $$z(1) - 1 = 0 + 1$$")[-1]
    assert (result.outcome.verdict, result.outcome.code) == ("skipped", "limit")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $P$ be the matrix that projects onto a plane. Then $$y^T P^T P y = y^T P y.$$",
        r"The ratio is maximised when $$(w^T A w) B w = (w^T B w) A w.$$",
        r"Someone wrote $$\frac{d}{dt} e^{2t} = e^{2t}$$ and forgot the chain rule.",
        "Which of the following hold?\n\n1. $(a + b)^2 = a^2 - 2ab + b^2$",
        r"Dropping a factor of two, $$\nabla_w \|Xw - y\|^2 = X^T (Xw - y).$$",
        r"Let $L(w) = (w^T z - w^T x)^2$. With $w^T z$ held fixed, $$\nabla L = 2 (w^T x - w^T z) x.$$",
    ],
)
def test_words_that_may_excuse_a_link_keep_it_from_being_refuted(verdicts, text):
    assert not {"refuted", "holds"} & set(verdicts(text))


def test_capitals_are_matrices_in_notes_about_matrices(verdicts):
    assert "holds" not in verdicts(r"For two square matrices we have $$(A + B)(A - B) = A^2 - B^2.$$")


def test_a_function_that_is_defined_in_pieces_is_one_function(verdicts):
    text = r"""
    Define $f(t) = t^2$ for $t \ge 0$ and $f(t) = -t^2$ otherwise.

    Then $$f(t) + 0 = t |t|.$$
    """
    assert verdicts(text) == ["holds"]
    assert "holds" not in verdicts(text.replace("t |t|", "t^2"))


def test_a_universal_statement_is_a_claim(verdicts):
    assert verdicts(r"For every $A \in \mathbb{R}^{n \times n}$, $$\det(-A) = -\det(A).$$") == ["refuted"]


def test_a_solution_with_the_unknown_on_both_sides_is_no_update(verdicts):
    text = r"""
    Let $J(w) = \|Xw - y\|^2 + \lambda \|w\|^2$. Then $$\nabla J(w) = 2 X^T (Xw - y) + 2 \lambda w.$$
    Solving for $w$ gives $$w = (X^T X + w I)^{-1} X^T y.$$
    """
    assert verdicts(text) == ["holds", "refuted"]


def test_a_tower_of_powers_is_cut_off(results):
    tower = "x"
    for _ in range(30):
        tower = f"1 + ({tower})^2"
    (result,) = results(f"Then $$2x = {tower}$$")
    assert (result.outcome.verdict, result.outcome.code) == ("skipped", "limit")


def test_the_rows_of_a_latex_table_are_separate_remarks(verdicts):
    text = r"""
    \begin{tabular}{ll}
    $m$ & the number of samples \\
    $n$ & the number of features \\
    $X$ & the design matrix \\
    \end{tabular}
    \[ \frac{1}{m} (X w)^\top X w = \frac{1}{m} w^\top X^\top X w \]
    """
    assert verdicts(text, "latex") == ["holds"]


def test_some_function_is_not_the_one_of_an_earlier_example(verdicts):
    text = r"Let $J(w) = w^2$. Then $J(2) = 4$. Now for %s $J(w)$ we have $$J(3) = 9$$"
    assert verdicts(text % "the function") == ["holds", "holds"]
    assert verdicts(text % "a smooth function") == ["holds", "skipped"]


def test_a_declaration_stays_fresh_while_links_hold_under_it(verdicts):
    steps = "".join(f"Then\n\n$$({k} A)^\\top u = {k} A^\\top u$$\n\n" for k in range(2, 14))
    slip = r"$$s = u^\top A u + u^\top A^\top v = u^\top A u + u^\top A v$$"
    assert (
        verdicts(rf"Let $A \in \mathbb{{R}}^{{n \times n}}$ and $u, v \in \mathbb{{R}}^n$. {steps}{slip}")[-1]
        == "refuted"
    )


def test_an_upright_e_is_an_expectation(verdicts):
    assert verdicts(r"Then $$\mathrm{E}(2 X + Y) = 2 \mathrm{E}(X) + \mathrm{E}(Y)$$") == ["holds"]


def test_a_matrix_may_be_taken_square_long_after_it_was_declared(verdicts):
    declared, inverse = r"Let $W \in \mathbb{R}^{n \times m}$. ", r"Now let $$J = \operatorname{tr}(W^{-1})$$"
    steps = "".join(f"Then\n\n$$({k} W)^\\top = {k} W^\\top$$\n\n" for k in range(2, 14))
    assert verdicts(declared + inverse) == ["refuted"]
    assert verdicts(declared + steps + inverse + r" Then $$J = \operatorname{tr}(W^{-\top})$$") == ["holds"] * 13


def test_a_basis_is_not_made_square_to_let_a_step_pass(verdicts):
    text = "Let $Q \\in \\mathbb{R}^{n \\times p}$ with $Q^\\top Q = I$.\n\n# Fitted values\n\n"
    text += r"We get $$Q Q^\top Q Q^\top y = %s y$$"
    assert verdicts(text % r"Q Q^\top") == ["holds"]
    assert verdicts(text % r"Q^\top Q") != ["holds"]


def test_two_sizes_are_not_made_equal_to_let_a_step_pass(verdicts):
    text = r"We get $$\sum_{j=1}^n a_j w_j + \sum_{i=1}^n w_i a_i = 2 \sum_{j=1}^{%s} a_j w_j + 0 a^\top w$$"
    assert verdicts(text % "n") == ["holds"]
    assert verdicts(text % "m") != ["holds"]
