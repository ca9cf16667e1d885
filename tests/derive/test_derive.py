import shutil
import subprocess

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from derivations import terms as t
from verify.checking.document import check_document
from verify.cli import main
from verify.derive import FormulaError, derive, working
from verify.reading.files import read_text
from verify.results import InternalError, Verdict

draw = np.random.default_rng(0)
X, y, w = draw.normal(size=(5, 3)), draw.normal(size=5), draw.normal(size=3)
W, Q = (root @ root.T for root in (draw.normal(size=(5, 5)), draw.normal(size=(3, 3))))
U, V = draw.normal(size=(5, 2)), draw.normal(size=(2, 3))
RIDGE = r"\|Xw - y\|^2 + \lambda \|w\|^2"

# The formula, the variable, what is given, the arguments, the loss at them, and whether it is convex.
LOSSES = {
    "weighted ridge": (
        (r"(y - Xw)^T W (y - Xw) + \lambda \|w\|^2", "w", [r"W \succeq 0", r"\lambda > 0"]),
        (w, X, W, y, 0.5),
        (y - X @ w) @ W @ (y - X @ w) + 0.5 * w @ w,
        Verdict.PROVED,
    ),
    "generalised ridge": (
        (r"J(\beta) = \|y - X\beta\|_2^2 + \beta^\top Q \beta", r"\beta", ["Q is positive definite"]),
        (w, X, Q, y),
        np.sum((y - X @ w) ** 2) + w @ Q @ w,
        Verdict.PROVED,
    ),
    "logistic": (
        (r"\sum_{i=1}^m \log(1 + e^{-y_i w^T x_i})", "w", []),
        (w, X, y),
        np.sum(np.log1p(np.exp(-y * (X @ w)))),
        Verdict.PROVED,
    ),
    "Poisson": (
        (r"\sum_i \exp(x_i^\top w) - y_i x_i^\top w", "w", []),
        (w, X, y),
        np.sum(np.exp(X @ w) - y * (X @ w)),
        Verdict.PROVED,
    ),
    "factorisation": (("‖X − UV‖²_F", "U", []), (U, X, V), np.sum((X - U @ V) ** 2), Verdict.PROVED),
    "covariance": (
        (r"\log\det S + \operatorname{tr}(S^{-1} A)", "S", []),
        (Q + np.triu(Q) / 4, np.outer(w, y[:3])),
        np.log(np.linalg.det(Q + np.triu(Q) / 4)) + y[:3] @ np.linalg.solve(Q + np.triu(Q) / 4, w),
        Verdict.REFUTED,
    ),
}


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_is_worked_out_proved_and_runs(name):
    problem, (point, *data), value, convex = LOSSES[name]
    derivation = derive(*problem)
    assert {step.outcome.verdict for finding in derivation.findings[:3] for step in finding.steps} == {Verdict.PROVED}
    assert derivation.convexity.verdict is convex

    code = {}
    exec(derivation.numpy(), code)

    def slope_of(function):
        return approx_fprime(point.ravel(), lambda at: np.ravel(code[function](at.reshape(point.shape), *data)), 1e-7)

    assert code["loss"](point, *data) == pytest.approx(value)
    close = {"rtol": 1e-3, "atol": 1e-4}
    np.testing.assert_allclose(code["gradient"](point, *data).ravel(), slope_of("loss"), **close)
    if point.ndim == 1:
        np.testing.assert_allclose(code["hessian"](point, *data), slope_of("gradient"), **close)
    else:
        change = np.arange(point.size).reshape(point.shape)
        np.testing.assert_allclose(
            code["hessian"](point, *data, change).ravel(), slope_of("gradient") @ change.ravel(), **close
        )
    assert ("stationary_point" in code) == (name in ("weighted ridge", "generalised ridge", "factorisation"))
    if "stationary_point" in code:
        np.testing.assert_allclose(code["gradient"](code["stationary_point"](*data), *data), 0, atol=1e-9)


def test_convexity_names_what_would_prove_it():
    convexity = derive(RIDGE, "w").convexity
    assert convexity.verdict is Verdict.REFUTED
    assert convexity.remark == r"It is proved convex given also $\lambda \ge 0$."


def test_convexity_is_judged_where_the_variable_was_said_to_lie():
    assert derive("x^3", "x").convexity.verdict is Verdict.REFUTED
    assert derive("x^3", "x", ["x > 0"]).convexity.verdict in (Verdict.TESTED, Verdict.PROVED)


@pytest.mark.parametrize("fact", ["A is symmetric", "$A$ is symmetric", r"A \text{ symmetric}", "A = A^T", "A^T = A"])
def test_a_hypothesis_is_used_however_it_is_put(fact):
    assert derive(r"\frac12 x^T A x", "x", [fact]).hessian.result.latex() == "A"


def test_an_equation_is_a_hypothesis_and_one_that_does_not_fit_is_named():
    derivation = derive(RIDGE, "w", [r"X^\top X = I", "z > 0"])
    assert [fact.latex() for fact in derivation.given] == [r"X^{\top} X = I"]
    assert derivation.reading == ("$z > 0$ was not used, as it does not fit the symbols of the formula",)


def test_inferred_sizes_get_letters_and_samples_a_matrix():
    text = derive(r"\sum_i (w^T x_i - y_i)^2", "w").text()
    assert r"X \in \mathbb{R}^{m \times n}" in text
    assert "X has the samples as its rows" in text


def test_a_wrong_derivation_is_never_shown(monkeypatch):
    real = working.gradient
    monkeypatch.setattr(working, "hessian", lambda f, x, given: _doubled(real(f, x, given)))
    with pytest.raises(InternalError):
        derive(RIDGE, "w")


def _doubled(derived):
    last = derived.steps[-1]
    return type(derived)((type(last)(last.reason, t.eq(last.statement.args[0], 2 * derived.result)),))


def test_terms_are_taken_too_and_display_as_mathematics():
    v = t.vector("v", t.size("n"))
    derivation = derive(t.norm(v) ** 2, v)
    assert derivation.gradient.result.latex() == "2 v"
    assert "$$\n" in derivation._repr_markdown_()
    assert "`" not in derivation._repr_markdown_()
    assert "= 2 v" in derivation.gradient._repr_latex_()
    with pytest.raises(TypeError, match="all as LaTeX"):
        derive(t.norm(v) ** 2, "v")


def test_the_markdown_passes_the_checker():
    results = check_document(read_text(derive(RIDGE, "w", [r"\lambda > 0"]).markdown()))
    verdicts = [result.outcome.verdict for result in results]
    assert Verdict.REFUTED not in verdicts
    assert verdicts.count(Verdict.PROVED) >= 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    (tmp_path / "d.tex").write_text(derive(RIDGE, "w").latex())
    subprocess.run(["pdflatex", "-halt-on-error", "d.tex"], cwd=tmp_path, check=True, capture_output=True, timeout=120)
    assert "Overfull" not in (tmp_path / "d.log").read_text()


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "cause", "marked"),
    [
        (r"w^T w + \foo w", "w", [], "unknown command", r"\foo"),
        ("(w^T w", "w", [], "never closed", "("),
        (r"\|wX\|", "w", [r"X \in \mathbb{R}^{m \times n}", r"w \in \mathbb{R}^n"], "cannot multiply", "wX"),
        ("w^T w", "z", [], "does not depend", "z"),
        ("w^T w = 0", "w", [], "only the name", "w^T w"),
        (r"w^T w \le 1", "w", [], "one expression", r"\le"),
        ("w^T w", "w", [r"w \in \foo"], "unknown command", r"\foo"),
        ("w^T w", "w", ["$w$ is lovely"], "not understood", "$w$ is lovely"),
    ],
)
def test_what_cannot_be_used_gets_a_caret(formula, wrt, given, cause, marked):
    with pytest.raises(FormulaError, match=cause) as caught:
        derive(formula, wrt, given)
    quoted, carets = str(caught.value).split("\n")[1:3]
    assert quoted[carets.index("^") : carets.rindex("^") + 1] == marked


def test_the_command(capsys):
    assert main(["derive", RIDGE, "--wrt", "w", "--given", r"\lambda > 0"]) == 0
    assert r"w = (X^{\top} X + \lambda I)^{-1} X^{\top} y" in capsys.readouterr().out
    assert main(["derive", "-w^Tw", "--wrt", "w", "--format", "numpy"]) == 0
    assert "return -2 * w" in capsys.readouterr().out
    assert main(["derive", "(w", "--wrt", "w"]) == 2
    assert capsys.readouterr().err == "error: this `(` is never closed\n  | (w\n  | ^\n"
    assert main(["derive", "f(w) + w^T w", "--wrt", "w", "--format", "numpy"]) == 2
    assert "unspecified function" in capsys.readouterr().err
