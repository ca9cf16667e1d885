"""Terms print as a textbook sets them, and different groupings never print alike."""

import re

import pytest

from derivations import terms as t
from derivations.terms.breaking import broken, width

m, n = t.size("m"), t.size("n")
X, S = t.matrix("X", m, n), t.matrix("S", n, n)
w, v, y, e = t.vector("w", n), t.vector("v", n), t.vector("y", m), t.vector("e", n)
a, b, lam = t.scalar("a"), t.scalar("b"), t.scalar(r"\lambda")
i, j, k = t.index("i", 1, m), t.index("j", 1, n), t.index("k", 1, n)
I = t.identity(n)
J = t.named("J", t.norm(X * w - y) ** 2, w)
f = t.named("f", a**3, a)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (t.log(J), r"\log J(w)"),
        (t.log(t.det(S)), r"\log \det S"),
        (t.log(a * b), r"\log(a b)"),
        (t.log(a) * b, r"\log(a) b"),
        (b * t.log(a) * b, r"b \log(a) b"),
        (I[:, j], "e_{j}"),
        (I[j, :] * w, r"e_{j}^{\top} w"),
        (I[j, k], r"\delta_{jk}"),
        (I[:, j] + e, "I_{:,j} + e"),
        (X[i, 1], "X_{i1}"),
        (X[1, 2], "X_{1,2}"),
        (lam * t.summation(j, w[j] ** 2) / (2 * m), r"\frac{\lambda}{2 m} \sum_{j=1}^{n} w_{j}^{2}"),
        (lam * (w.T * S * w) / (2 * m), r"\frac{\lambda}{2 m} w^{\top} S w"),
        (t.norm(w) ** 2 / 2, r"\frac{1}{2} \lVert w \rVert^{2}"),
        (w.T * v / (v.T * v), r"\frac{w^{\top} v}{v^{\top} v}"),
        (a * (1 / b), r"a \frac{1}{b}"),
        (2 * (t.as_term(1) / 2), r"2 \cdot \frac{1}{2}"),
        (a * 2, r"a \cdot 2"),
        (t.derivative(J, w).T * v, r"\nabla J(w)^{\top} v"),
        (t.derivative(J, w[j]), r"\frac{\partial J(w)}{\partial w_{j}}"),
        (t.derivative(t.derivative(J, w[j]), w[k]), r"\frac{\partial^2 J(w)}{\partial w_{k} \, \partial w_{j}}"),
        (t.derivative(t.derivative(a * b, a), a), r"\frac{\partial^2}{\partial a^2} (a b)"),
        (t.derivative(f, a, b), "f'(b)"),
        (t.diag(t.vstack(0, t.ones(n))), r"\operatorname{diag}(0, 1, \dots, 1)"),
        (t.all_of(a > 0, a <= b), r"0 < a \le b"),
        (t.forall(a, t.differentiable(f, a)), r"f \text{ is differentiable everywhere}"),
        (t.negation(t.minimises(b, f, a)), r"b \text{ does not minimise } f"),
        (t.negation(t.invertible(S)), r"S \text{ is not invertible}"),
        (t.subgradient(b, abs(a), a), r"b \in \partial \lvert a \rvert"),
        (t.subgradient(b, abs(a), a, 0), r"b \in \partial \lvert \cdot \rvert(0)"),
        (a * (w.T * v) * w, r"a (w^{\top} v) w"),
        (t.named("c", S * w, w)[j], "c(w)_{j}"),
        (a * ((a + b) * b + a), r"a \bigl((a + b) b + a\bigr)"),
    ],
)
def test_textbook_forms(term, expected):
    assert term.latex() == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (t.log(a) * b, t.log(a * b)),
        (t.log(a) ** 2, t.log(a**2)),
        (t.det(S) * S, t.det(S * S)),
        (t.summation(j, w[j]) * a, t.summation(j, w[j] * a)),
        (t.summation(j, w[j]) + a, t.summation(j, w[j] + a)),
        (t.summation(j, w[j]) / 2 * a, t.summation(j, w[j] * a) / 2),
        (t.derivative(t.log(a), a) * a, t.derivative(t.log(a) * a, a)),
        (t.subgradient(b, abs(a), a, 2 * a), t.subgradient(b, abs(2 * a), a)),
        (a - (b - a), a - b - a),
        ((-a) ** 2, -(a**2)),
        ((a**b) ** a, a ** (b**a)),
    ],
)
def test_different_groupings_print_differently(one, other):
    assert one.latex() != other.latex()


LONG = t.norm(X * w - y) ** 2 - 2 * (w.T * X.T * y) + lam * t.norm(w, 1) - t.summation(j, w[j] * v[j]) + t.log(a + b)


@pytest.mark.parametrize(
    "statement",
    [t.eq(J, LONG), LONG <= LONG + 1, t.iff(LONG > 0, t.all_of(LONG < 1, a > 0)), t.forall(w, t.eq(LONG, 0))],
)
def test_rows_fit_and_lose_nothing(statement):
    rows = broken(statement, 18)
    assert width(statement.latex()) > 18 >= width(rows) - 4
    assert re.sub(r"\\(begin|end)\{aligned\}|\\q?quad|\\\\|&| ", "", rows) == statement.latex().replace(" ", "")


def test_what_fits_or_cannot_break_stays_on_one_row():
    assert broken(t.eq(J, LONG), 100) == t.eq(J, LONG).latex()
    assert broken(t.exp(LONG), 10) == t.exp(LONG).latex()
