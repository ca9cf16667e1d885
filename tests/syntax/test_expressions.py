import pytest

from verify.reading.files import tokenize
from verify.reading.syntax import parse, spell, tree


def read(latex):
    parsed = parse(tokenize(latex))
    assert not parsed.problems, parsed.problems
    (statement,) = parsed.statements
    return statement.body


SAME = [
    (r"X^\top", r"X^{\mathrm{T}}", r"X^\intercal", r"X^{\mathsf T}", r"X^\text{T}", "X^⊤", r"X^{\rm T}", r"X^{\!\top}"),
    (r"A^{-\top}", r"A^{-\mathsf{T}}"),
    (r"\|x\|_2^2", r"||x||^2_2", r"\lVert x \rVert_2^2", r"\left\Vert x\right\Vert_2^2", r"\vert\vert x\vert\vert_2^2"),
    (
        r"\|x\|_2^2",
        "‖x‖₂²",
        r"{\left|\left|x\right|\right|}_{2}^{2}",
        r"\big\|x\big\|_2^2",
        r"\parallel x\parallel_2^2",
    ),
    (r"\mathbf{x}_i", r"\boldsymbol{x_i}", r"{\bf x}_i", r"\bm x_i", "𝐱ᵢ", r"\textbf{x}_i", r"\pmb{x}_{i}"),
    (r"\hat{\boldsymbol\beta}", r"\boldsymbol{\hat\beta}", r"\widehat{\bm{\beta}}"),
    (r"\hat y", "ŷ", "y\u0302"),
    (r"\mathbf{Q}\mathbf{R}^T", r"\mathbf{QR}^T", r"\mathbf{QR^T}"),
    (r"\frac{1}{2}", r"\frac12", r"{1 \over 2}", r"\tfrac 1 2", "½"),
    (r"\sum_{i=1}^m x_i", r"\Sigma_{i = 1}^mx_i", r"\sum\limits^m_{i=1}{x_i}", "∑_{i=1}^m xᵢ"),
    (r"\sum_{i=1}^m x_i", r"\overset{m}{\underset{i=1}{\sum}} x_i", r"\displaystyle\sum_{i=1}^{m}\,x_{i}"),
    (r"\prod_{i=1}^m p_i", r"\Pi_{i=1}^m p_i"),
    (r"\arg\min_w f", r"\underset{w}{argmin} f", r"\operatorname*{arg\,min}_w f", r"\mathop{\arg\min}\limits_{w} f"),
    (r"\arg\min_w f", r"\text{arg min}_w f", r"\arg\underset{w}{\min}\ f", r"\argmin_w \quad f"),
    (r"\operatorname{tr}(A)", "tr(A)", r"\mathrm{Tr}\left(A\right)", r"\text{trace}(A)", r"{\rm tr}(A)"),
    (r"-m \ln(x) + \ln L", "-mln(x) + lnL"),
    (r"\mathrm{RSS}(w)", "RSS(w)", r"\text{RSS}(w)", r"\operatorname{RSS}(w)"),
    (r"w_{\text{ridge}}", "w_{ridge}", r"w_\mathrm{ridge}"),
    (r"{x^{(i)}}^T", "x^{(i)T}", "x^{(i)^T}"),
    ("f''", r"f^{\prime\prime}", "f^{''}", "f″"),
    (r"\frac{\partial J}{\partial w_j}", r"\partial J/\partial w_j", r"{\partial J \over \partial w_j}"),
    (r"\frac{d}{dx} f", r"\frac{\mathrm{d}}{\mathrm{d}x} f", r"\frac{\text{d}}{\mathrm{dx}} f", "d/dx f"),
    (r"\frac{\partial^2 f}{\partial x^2}", r"\frac{\partial^2 f}{\partial x \partial x}"),
    ("a + b", r"\underbrace{a}_{=u} + \color{red}{b} \tag{1}", r"\boxed{a \! + \textcolor{blue}{b}}\nonumber"),
    (r"\langle x, y \rangle", r"\left< x, y \right>", "<x, y>", "⟨x, y⟩"),
    (r"p(y \mid x)", "p(y|x)", r"p(y \lvert x)", r"p\left(y \middle| x\right)"),
    (r"\exp(a + b)", r"\exp{a + b}", r"\exp{(a + b)}"),
    (r"x_1 + \dots + x_n", "x_1 + ... + x_n", r"x_1 + \cdot\cdot\cdot + x_n"),
    (r"\begin{bmatrix} a \\ b \end{bmatrix}", r"\left(\begin{array}{c} a \\[2pt] b \\ \end{array}\right)"),
    (r"\left. f \right|_{x=0}", r"f \Big|_{x=0}", "f|_{x=0}"),
    (r"a := b", "a : = b", r"a \coloneqq b"),
    (
        r"\begin{cases} x & x > 0 \\ 0 & \text{else} \end{cases}",
        r"\left\{\begin{array}{ll} x, & x > 0; \\ 0, & \text{else}. \end{array}\right.",
        r"\begin{cases} x \quad (x > 0) \\ 0 \quad else \end{cases}",
    ),
]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_spellings_give_one_tree(spellings):
    first = read(spellings[0])
    assert [read(other) for other in spellings[1:]] == [first] * len(spellings[1:])
    assert read(spell(first)) == first


def outline(node):
    """The tree with leaves spelt out: `Sum(a, Product(b, c))`."""
    below = [child for child in tree.children(node) if not isinstance(child, tree.Relation)]
    if not below:
        return spell(node)
    name = {tree.Group: lambda: node.open + node.close, tree.Call: lambda: node.function}.get(type(node))
    return f"{name() if name else type(node).__name__}({', '.join(map(outline, below))})"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\sum_i a b + c", "Sum(Operator(i, Product(a, b)), c)"),
        (r"\sum_i -a - b", "Sum(Operator(i, Sum(a)), b)"),
        (r"\Sigma_k^{-1} x", r"Product(Script(\Sigma, k, Sum(1)), x)"),
        (r"U \Sigma V", r"Product(U, \Sigma, V)"),
        (r"\log p(x) \log q", "Product(log(Product(p, ()(x))), log(q))"),
        (r"\log(x) y", "Product(log(()(x)), y)"),
        (r"\log \det A", "log(det(A))"),
        (r"\max(0, x) y", "Product(max(()(Items(0, x))), y)"),
        (r"\min (a)^T (a)", "Operator(Product(Script(()(a), T), ()(a)))"),
        (r"\lambda_{\max}", r"Script(\lambda, \mathrm{max})"),
        ("a_{ln} t r", "Product(Script(a, Product(l, n)), t, r)"),
        ("|a||b|", "Product(||(a), ||(b))"),
        ("||a| - |b||", "||(Sum(||(a), ||(b)))"),
        ("||a|| ||b||", "Product(‖‖(a), ‖‖(b))"),
        (r"\{x | |x| < 1\}", "{}(Items(x, Chain(||(x), 1)))"),
        ("P(Y = 1 | X = x)", "Product(P, ()(Items(Chain(Y, 1), Chain(X, x))))"),
        (r"\sum_{i, j = 1} a", "Operator(Chain(Items(i, j), 1), a)"),
        ("[0, 1)", "[)(Items(0, 1))"),
        ("X_{i,:} X_{:j}", "Product(Script(X, Items(i, :)), Script(X, Product(:, j)))"),
        ("e^{(x)^2}", "Script(e, Script(()(x), 2))"),
        (r"88\% + 2.5\%", "Sum(0.88, 0.025)"),
        ("x^23", "Product(Script(x, 2), 3)"),
        (r"\frac{d}{2}", "Fraction(d, 2)"),
        (r"\frac{d_1}{d_2}", "Fraction(Script(d, 1), Script(d, 2))"),
        (r"\frac{\partial f}{\partial \sigma^2}", r"Derivative(f, Script(\sigma, 2))"),
        (r"\frac{\partial}{\partial x} f g + h", "Sum(Derivative(Product(f, g), x), h)"),
        (r"\mathbf{1}^T \mathbf{2x}", r"Product(Script(\boldsymbol{1}, T), 2, \boldsymbol{x})"),
        (r"1{,}000.5 + 1e-3", "Sum(1000.5, 1e-3)"),
    ],
)
def test_structure(latex, expected):
    assert outline(read(latex)) == expected


def test_spans_point_at_the_source():
    latex = r"\frac{1}{2} \left\| \mathbf{X} w \right\|^2 + \hat\beta_j"
    pieces = {latex[slice(*node.span)] for node in tree.walk(read(latex))}
    assert {r"\frac{1}{2}", r"\left\| \mathbf{X} w \right\|^2", r"\mathbf{X}", r"\hat\beta_j", r"\hat\beta"} <= pieces


@pytest.mark.parametrize(
    ("latex", "code", "at"),
    [
        (r"a + \foo{b} c", "unknown-command", r"\foo"),
        ("a (b + c", "unbalanced-bracket", "("),
        ("a b) + c", "unbalanced-bracket", ")"),
        ("(a + b]", "unbalanced-bracket", "(a + b]"),
        (r"\| a", "unbalanced-bracket", r"\|"),
        ("a +", "unexpected-token", "+"),
        ("{a + b}^2", "unexpected-token", "{a + b}"),
        (r"[1 \; 2]", "unexpected-token", "2"),
        (r"\frac{\partial f}{x}", "unexpected-token", "x"),
        (r"\frac{\partial^3 f}{\partial x \partial y}", "unexpected-token", r"\partial^3 f}{\partial x \partial y"),
    ],
)
def test_what_is_not_read_says_where(latex, code, at):
    (problem,) = parse(tokenize(latex)).problems
    assert (problem.code, latex[slice(*problem.at)]) == (code, at)
