"""Convexity, minimisers and subgradients as hypotheses, and arrays given by their entries."""

import pytest

SHAPES = r"Let $X \in \mathbb{R}^{m \times n}$, $y \in \mathbb{R}^m$, $w \in \mathbb{R}^n$ and $v \in \mathbb{R}^n$. "
LOSS = SHAPES + r"Define $$P(w) = \|Xw - y\|^2.$$ "
CONVEX = r"Let $f : \mathbb{R}^n \to \mathbb{R}$, $x, z, g \in \mathbb{R}^n$. Assume that $f$ is convex. "
ON_THE_LINE = r"Let $f : \mathbb{R} \to \mathbb{R}$ and $x, g \in \mathbb{R}$. Assume that $f$ is convex. "
INTERCEPT = r"Let $u \in \mathbb{R}^{n + 1}$ and $$D = \operatorname{diag}(0, 1, \dots, 1).$$ "


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (LOSS + r"If $w$ minimises $P$, then $$P(w) ? P(v)$$", r"\le", r"\ge"),
        (LOSS + r"So $$w \text{ minimises } P \iff X^T X w = ? X^T y$$", "", "2"),
        (CONVEX + r"If $g \in \partial f(x)$, then $$f(z) - f(x) ? g^T (z - x)$$", r"\ge", r"\le"),
        (ON_THE_LINE + r"So $$g \in \partial f(x) \implies g \le f'_{?}(x)$$", "+", "-"),
        (ON_THE_LINE + r"So $$f'_{+}(x) = f'(x; ?)$$", "1", "-1"),
        (r"Let $g, x \in \mathbb{R}$. So $$g \in \partial |x| \implies g x = ?|x|$$", "", "-"),
        (INTERCEPT + r"So $$u^T D u = ? \|D u\|^2$$", "", "2"),
        (SHAPES + r"Define $$Z = [2 X_{ij}]_{i=1,\dots,m;\ j=1,\dots,n}.$$ So $$Z w = ? X w$$", "2", "3"),
        (
            r"Let $u \in \mathbb{R}^{n + 1}$. For $j = ?, \dots, n$, "
            r"$$\frac{\partial}{\partial u_j} \sum_{k=1}^n u_k = 1$$",
            "1",
            "0",
        ),
    ],
)
def test_only_the_right_form_holds(verdicts, text, right, wrong):
    assert verdicts(text.replace("?", right)) == ["holds"]
    assert "holds" not in verdicts(text.replace("?", wrong))


def test_convexity_is_not_assumed_unless_it_is_stated(verdicts):
    claim = r"So $$f(x) + f(z) \ge 2 f((x + z)/2)$$"
    assert verdicts(CONVEX + claim) == ["holds"]
    assert "holds" not in verdicts(CONVEX.replace("Assume that $f$ is convex. ", "") + claim)


def test_the_values_of_a_counterexample_do_not_outlast_it(verdicts):
    example = "\n\nCounterexample. With $w = [0, 0, 0]^T$, the claim is off by 1.\n\n"
    assert verdicts(SHAPES + example + r"So $$(X w)^T y = w^T X^T y$$") == ["holds"]
