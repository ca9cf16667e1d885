"""Values that are given as the solution of a problem stated before them."""

import pytest

OPTIMA = {
    "weighted": (
        r"Let $W$ be positive definite, and $J(t) = (X t - y)^\top W (X t - y)$. It is minimised in closed form by"
        r" $$t = (X^\top W X)^{-1} X^\top %s y$$",
        "W",
        "",
    ),
    "threshold": (
        "For $c > 0$ the cost is\n\n$$f(b) = (z - b)^2 + c |b|.$$\n\nThe minimiser is a soft threshold:\n\n"
        r"$$\hat b = \operatorname{sign}(z) (|z| - %s)_+$$",
        "c / 2",
        "c",
    ),
    "named": (
        r"Let $a > 0$ and $u^* = \arg\min_u \frac{a}{2} (u - z)^2 + c u$. In closed form, $$u^* = z %s c / a$$",
        "-",
        "+",
    ),
    "newton": (
        "设 $H$ 对称正定，$q(d) = g^T d + \\frac12 d^T H d$。使 $q$ 最小的方向是 $$d^* = %s H^{-1} g$$",
        "-",
        "",
    ),
    "greatest": (r"Let $h(u) = 2 a u - u^2$. Its maximiser is $$u^* = %s a$$", "", "2"),
}


@pytest.mark.parametrize(("text", "right", "wrong"), OPTIMA.values(), ids=OPTIMA)
def test_an_optimum_is_held_to_its_problem(verdicts, text, right, wrong):
    assert verdicts(text % right) == ["holds"]
    assert verdicts(text % wrong) == ["refuted"]


def test_the_optimum_under_a_constraint_in_words_is_not_refuted(verdicts):
    text = r"Let $f(w) = \|w - a\|^2$. On the sphere the minimiser is $$w^* = a / \|a\|$$"
    assert "refuted" not in verdicts(text)


RIDGE = r"""
    The estimator is defined as $\hat b = (X^\top X)^{-1} X^\top y$.

    Let $J(b) = \|y - X b\|^2 + \lambda b^\top %s b$, so

    $$\nabla J(b) = -2 X^\top (y - X b) + \lambda (%s + {%s}^\top) b$$

    Setting this to zero gives

    $$\hat b = (X^\top X %s)^{-1} X^\top y$$"""


def test_an_old_solution_does_not_pass_for_that_of_a_new_problem(verdicts):
    assert verdicts(RIDGE % ("I", "I", "I", r"+ \lambda I")) == ["holds", "holds"]
    assert verdicts(RIDGE % ("I", "I", "I", "")) == ["holds", "refuted"]
    unpenalised = (RIDGE % ("I", "I", "I", "")).replace("Setting", "Without shrinkage, setting")
    assert verdicts(unpenalised) == ["holds", "skipped"]


def test_the_solution_of_one_case_does_not_pass_in_the_next(verdicts):
    case = "%d) $t %s 0$:\n\n$$\\frac{d}{dt} z(t) = h t - c %s l = 0 \\Rightarrow t_{\\text{best}} = (c %s l) / h$$\n\n"
    text = "Let $z(t) = h t^2 / 2 - c t + l |t|$.\n\n" + case % (1, ">", "+", "-")
    assert verdicts(text + case % (2, "<", "-", "+")) == ["holds"] * 4
    assert verdicts(text + case % (2, "<", "-", "-"))[-1] == "refuted"


def test_only_an_unknown_goes_by_another_mark(verdicts):
    text = r"We set the gradient to zero: $$\nabla_b J = A b + \lambda \tilde D b - c = 0$$"
    text += r" Hence $$\hat b = (A + \lambda %s)^{-1} c$$"
    assert verdicts(text % r"\tilde D")[-1] == "holds"
    assert verdicts(text % "D")[-1:] != ["holds"]


def test_a_step_does_not_pass_on_some_of_the_roots(verdicts):
    assert "holds" not in verdicts(r"We solve $$(x - 1)(e^x - 5) = 0$$ Hence $$x^2 = 1$$")


def test_a_solution_does_not_pass_by_losing_the_intercept(verdicts):
    text = r"""
        Let $J(b) = \|y - X b\|^2 + c \sum_{d=1}^D b_d^2$, in which $b_0$ is the intercept. Then

        $$\nabla_b \sum_{d=1}^D b_d^2 = 2 \begin{bmatrix} 0 \\ b_1 \\ \vdots \\ b_D \end{bmatrix}$$

        Setting the gradient to zero, $$\nabla J(b) = 0 \implies b = (X^\top X + c I)^{-1} X^\top y$$"""
    assert verdicts(text) == ["holds", "skipped"]


def test_an_optimum_is_the_unknown_though_a_starting_point_has_its_letter(verdicts):
    text = r"Let $H \in \mathbb{R}^{n \times n}$ and $g, w, w_0 \in \mathbb{R}^n$. We set the gradient to zero,"
    text += r" $$g + H (w - w_0) = 0$$ so that $$w^* = w_0 %s H^{-1} g$$"
    assert verdicts(text % "-") == ["holds"]
    assert verdicts(text % "+") == ["refuted"]


WEIGHTED = r"""
    For $L(b) = \|y - X b\|^2$ the Hessian is $H = 2 X^\top X$.

    Let $W$ be symmetric, and $M(b) = (y - X b)^\top W (y - X b)$. Its Hessian is $$H = %s$$"""


def test_a_name_that_words_call_the_hessian_is_held_to_the_last_function(verdicts):
    assert verdicts(WEIGHTED % r"2 X^\top W X") == ["holds", "holds"]
    assert verdicts(WEIGHTED % r"X^\top W X") == ["holds", "refuted"]
    assert verdicts(WEIGHTED % r"2 X^\top X")[1] != "holds"
    assert verdicts(WEIGHTED % r"-2 X^\top W X") == ["holds", "skipped"]


@pytest.mark.parametrize(
    "text",
    [
        r"The slope is $\hat b = \sum_i x_i y_i / \sum_i x_i^2$. With an intercept, it is now"
        r" $$\hat b = \sum_i x_i y_i / \sum_i x_i^2$$",
        r"Let $y = X b + \varepsilon$. So far $\operatorname{Cov}(\hat b) = s^2 (X^\top X)^{-1}$."
        r" Put $\hat b = (X^\top X + I)^{-1} X^\top y$. Then $$\operatorname{Cov}(\hat b) = s^2 (X^\top X)^{-1}$$",
        r"The labels are 0 or 1. Now let $y \in \{-1, 1\}$ and $L(z) = \log(1 + e^{-y z})$."
        r" Then $$L'(z) = \sigma(z) - y$$",
    ],
)
def test_what_held_before_a_change_does_not_pass_after_it(verdicts, text):
    assert "holds" not in verdicts(text)


def test_a_solution_under_another_convention_is_not_refuted(verdicts):
    text = r"Let $J(w) = \|y - X w\|^2 + c \|w\|^2$. %s the solution is $$\hat w = (X^\top X + 2 c I)^{-1} X^\top y$$"
    assert verdicts(text % "Then") == ["refuted"]
    assert verdicts(text % "In many textbooks") == ["skipped"]


def test_a_value_of_the_loss_does_not_pass_by_being_taken_at_the_optimum(verdicts):
    text = r"Let $f(w) = (w - a)^2$, with $f'(w) = 2 (w - a)$. %s $$f(w + h) = (w - a - h)^2$$"
    assert verdicts(text % "Thus")[-1] != "holds"
    assert verdicts(text % "Setting this to zero gives")[-1] == "holds"


def test_a_solution_that_names_itself_is_no_update(verdicts):
    text = r"We set the derivative to zero: $$a w + c w - b + k = 0 \implies w = \frac{b - k}{a + %s}$$"
    assert verdicts(text % "c") == ["holds"]
    assert verdicts(text % "w") == ["refuted"]
    assert verdicts(r"We set the derivative to zero: $$a w + c w - b = 0 \implies w = (b - c w) / a$$") == []
