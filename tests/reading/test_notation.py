"""Each piece of notation, in a link that holds and in one that differs from it by a slip."""

import pytest

VECTORS = r"Let $x, y, w \in \mathbb{R}^n$ and $A, B \in \mathbb{R}^{n \times n}$."
SAMPLES = r"Let $X \in \mathbb{R}^{m \times n}$, $y \in \mathbb{R}^m$ and $w \in \mathbb{R}^n$."

PAIRS = {
    "inner product": (VECTORS, r"\langle Ax, y \rangle = x \cdot A^\top y", r"A^\top", "A"),
    "inner product first": (VECTORS, r"A x^T y = (y^T x) A", "x) A", "x) B"),
    "hadamard": (VECTORS, r"x \odot y = \operatorname{diag}(x) y", "(x)", "(w)"),
    "kronecker": (
        VECTORS,
        r"\operatorname{tr}(A \otimes B) = \operatorname{tr}(A) \operatorname{tr}(B)",
        "}(B)",
        "}(A)",
    ),
    "entry of a product": (VECTORS, r"(AB)_{ij} = \sum_k A_{ik} B_{kj}", "B_{kj}", "B_{jk}"),
    "row slice": (VECTORS, r"(Ax)_i = A_{i,:} x", "A_{i,:} x", "A_{i,:} y"),
    "sum with dots": (VECTORS, r"x^T y = x_1 y_1 + x_2 y_2 + \dots + x_n y_n", "x^T y", "x^T x"),
    "sum leaving one out": (VECTORS, r"x^T y = x_j y_j + \sum_{k \ne j} x_k y_k", "y_j +", "y_j -"),
    "vector with dots": (VECTORS, r"2x = [2 x_1, \dots, 2 x_n]^T", "2x =", "3x ="),
    "delta": (VECTORS, r"\frac{\partial x_i}{\partial x_j} = \delta_{ij}", r"\delta", r"2\delta"),
    "rows as samples": (SAMPLES, r"\sum_{i=1}^m (w^T x^{(i)} - y^{(i)})^2 = \|Xw - y\|^2", "Xw - y", "Xw + y"),
    "entry of a sample": (SAMPLES, r"\partial_{w_j} \sum_i w^T x^{(i)} = \sum_i x_j^{(i)}", "= ", "= 2"),
    "sum past a sign": (SAMPLES, r"\sum_{i=1}^m y_i^2 - 2 y_i = y^T y - 2 \sum_{i=1}^m y_i", "y - 2", "y + 2"),
    "mean": (SAMPLES, r"\sum_{i=1}^m (y_i - \bar y)^2 = \sum_{i=1}^m y_i^2 - m \bar y^2", "- m", "+ m"),
    "sigmoid of a vector": (SAMPLES, r"\nabla_w \sum_i \log(1 + e^{x_i^T w}) = X^T \sigma(Xw)", "(Xw)", "(-Xw)"),
    "unspecified function": (VECTORS, r"\nabla_x f(w^T x) = f'(w^T x) w", ") w", ") x"),
    "hessian": (VECTORS, r"\frac{\partial^2}{\partial x \partial x^T} x^T A x = A + A^T", "A + A^T", "A - A^T"),
    "at a point": (VECTORS, r"\left. \nabla_x \|x\|^2 \right|_{x = y} = 2y", "2y", "y"),
    "differential": (VECTORS, r"d(A^{-1}) = -A^{-1} (dA) A^{-1}", "-A^{-1} (", "A^{-1} ("),
    "remainder": (VECTORS, r"\|x + t y\|^2 = \|x\|^2 + 2t x^T y + O(t^2)", "2t", "t"),
    "semidefinite order": (VECTORS, r"A^T A + B^T B \succeq A^T A", r"\succeq", r"\preceq"),
    "cases": (
        "Let $t$ be a real number.",
        r"|t| = \begin{cases} t & t > 0 \\ -t & \text{otherwise} \end{cases}",
        "-t &",
        "0 &",
    ),
    "primed function": ("Let $t$ be a real number.", r"\tanh'(t) = 1 - \tanh^2(t)", "1 -", "1 +"),
    "by a variance": (
        "Let $v > 0$.",
        r"\frac{\partial}{\partial \sigma^2} \frac{v}{\sigma^2} = -\frac{v}{\sigma^4}",
        "= -",
        "= ",
    ),
    "density": (
        r"Let $t, \mu \in \mathbb{R}$.",
        r"\log \mathcal{N}(t \mid \mu, 1) = -\frac{1}{2} \log 2\pi - \frac{1}{2} (t - \mu)^2",
        r"(t - \mu)",
        r"(t + \mu)",
    ),
    "covariance": (
        VECTORS + r" Let $z \sim \mathcal{N}(0, I)$.",
        r"\operatorname{Cov}(Az) = A A^T",
        "A A^T",
        "A^T A",
    ),
    "up to a constant": (
        VECTORS + r" Define $f(x) = \|x - y\|^2$.",
        r"f(x) = x^T x - 2 y^T x + \text{const}",
        "- 2",
        "+ 2",
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_right_and_wrong(verdicts, name):
    opening, formula, right, wrong = PAIRS[name]
    assert right in formula
    assert verdicts(f"{opening} Then\n$${formula}$$") == ["holds"]
    assert verdicts(f"{opening} Then\n$${formula.replace(right, wrong, 1)}$$") == ["refuted"]


@pytest.mark.parametrize(
    "formula",
    [
        r"\log(1 + t) \approx t",
        r"\frac{1}{3} + t = 0.33 + t",
        r"\int_0^1 \log t \, dt = 2",
        r"t + \unknown{t} = 2t",
        r"\sum_{i=1}^n \left( t_i - \sum_{i=1}^n t_i \right) = n",
    ],
)
def test_what_is_inexact_or_unread_is_skipped_with_a_reason(results, formula):
    (result,) = results(f"Then\n$${formula}$$")
    assert result.outcome.verdict == "skipped"
    assert result.outcome.reason
    assert result.advice


def test_a_matrix_is_never_shrunk_to_make_a_step_pass(verdicts):
    assert verdicts(r"Note that $$(AB)^T = A^T B^T$$") == ["refuted"]


def test_sizes_that_the_author_named_are_rigid(results):
    *_, result = results(r"Let $X \in \mathbb{R}^{m \times n}$. Then $$(X + X^T)^T = X + X^T$$")
    assert (result.outcome.verdict, result.outcome.code) == ("refuted", "shape-mismatch")


def test_a_document_keeps_to_one_layout(verdicts):
    text = r"""
    Let $a, x \in \mathbb{R}^n$. Then $$\frac{\partial a^T x}{\partial x} = a$$
    and $$\frac{\partial x^T x}{\partial x} = 2 x^T$$
    """
    assert verdicts(text) == ["holds", "skipped"]


def test_a_dotted_matrix_may_differ_on_its_diagonal(verdicts):
    text = r"""
    Let $v \in \mathbb{R}^{n+1}$. Then
    $$v^T D v = \sum_{j=1}^n v_j^2$$
    where
    $$D = \begin{bmatrix} 0 & 0 & \cdots & 0 \\ 0 & 1 & \cdots & 0 \\
    \vdots & & \ddots & \\ 0 & 0 & \cdots & 1 \end{bmatrix}$$
    """
    assert verdicts(text) == ["holds"]
    assert verdicts(text.replace("j=1", "j=0")) == ["refuted"]
