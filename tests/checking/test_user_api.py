import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy

import derivations.terms as T
import verify
from verify.checking.claims_file import check_claims_file
from verify.reading.document import UnreadableError

ROOT = Path(__file__).parents[2]
m, n = T.size("m"), T.size("n")
X, y, lam = T.matrix("X", m, n), T.vector("y", m), T.scalar(r"\lambda")
RIDGE = (X.T * X + lam * T.identity(n)).inv() * X.T * y
HEADER = (
    'from derivations.terms import *\nA, B = matrix("A", size("m"), size("n")), matrix("B", size("n"), size("n"))\n'
)


def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def checked(tmp_path, text):
    path = tmp_path / "claims.py"
    path.write_text(HEADER + text)
    return [(r.place.source.position(r.place.span.start)[0], r.outcome.verdict) for r in check_claims_file(str(path))]


def test_the_examples_in_the_manual_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/claims.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) == 4
    exec("\n".join(blocks), {})


def test_the_worked_example_holds():
    verdicts = [result.outcome.verdict for result in check_claims_file(str(ROOT / "examples/weighted_claims.py"))]
    assert verdicts[:2] == ["proved", "proved"]
    assert len(verdicts) == 5
    assert set(verdicts) <= {"proved", "tested"}


def test_a_failed_assertion_shows_the_counterexample():
    with pytest.raises(AssertionError, match=r"(?s)refuted: the two sides differ.*\\lambda = -1.*right side = -1"):
        verify.assert_holds(T.eq(abs(lam), lam))
    assert verify.assert_holds(T.eq(abs(lam), lam), [lam > 0]).examples >= 100


def test_a_skipped_claim_does_not_pass():
    with pytest.raises(verify.ClaimError, match="skipped"):
        verify.assert_holds(T.eq(lam, 1), [lam > 1, lam < 0])


def test_code_is_never_proved():
    with pytest.raises(verify.ClaimError, match="tested"):
        verify.assert_holds(verify.implements(ridge, RIDGE, [X, y, lam], given=[lam > 0]), proved=True)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda X, y, lam: ridge(X, y, lam * (1 + 1e-7)), "disagrees"),
        (lambda X, y, lam: ridge(X, y, lam).astype(np.float32), "disagrees"),
        (lambda X, y, lam: X @ ridge(X, y, lam), "shape"),
        (lambda X, y, lam: ridge(X, y, lam) * np.nan, "finite"),
        (lambda X, y, lam: None, "real numbers"),
        (lambda X, y, lam: np.linalg.solve(X, y), "raises LinAlgError"),
    ],
)
def test_wrong_code_is_refuted(function, reason):
    outcome = verify.implements(function, RIDGE, [X, y, lam], given=[lam > 0]).check()
    assert outcome.verdict == "refuted"
    assert reason in outcome.reason
    assert "X" in outcome.counterexample.values


def test_accuracy_allows_single_precision():
    def single(X, y, lam):
        return ridge(X, y, lam).astype(np.float32)

    verify.assert_holds(verify.implements(single, RIDGE, [X, y, lam], given=[lam > 0], accuracy=1e-6))


def test_code_may_fail_outside_the_domain_of_the_formula():
    verify.assert_holds(verify.implements(np.log, T.log(lam), [lam]))


def test_code_is_compared_with_a_sympy_formula():
    rows, cols = sympy.symbols("m n", integer=True, positive=True)
    A, b, c = sympy.MatrixSymbol("A", rows, cols), sympy.MatrixSymbol("b", rows, 1), sympy.Symbol("c", positive=True)
    verify.assert_holds(verify.implements(ridge, (A.T * A + c * sympy.Identity(cols)).I * A.T * b, [A, b, c]))


def test_a_missing_argument_is_named():
    with pytest.raises(ValueError, match="depends on y"):
        verify.implements(ridge, RIDGE, [X, lam])


def test_claims_keep_their_lines(tmp_path):
    text = """right = Claim(eq((A * B).T, B.T * A.T))
alias, hypothesis = right, symmetric(B)
listed = [
    Claim(hypothesis),
]
misfit = A * A
Claim(eq(misfit, A))
eq(B.T.T, B)
import verify
verify.assert_holds(symmetric(B))
"""
    expected = [(3, "proved"), (5, "refuted"), (8, "refuted"), (9, "skipped"), (10, "proved"), (12, "refuted")]
    assert checked(tmp_path, text) == expected


def test_a_loop_loses_none_of_its_claims(tmp_path):
    text = "for k in (2, 1):\n    claim = Claim(eq(k * A, A))\n    eq(k * B, B + B)\n"
    assert [verdict for _, verdict in checked(tmp_path, text)] == ["refuted", "proved", "proved", "refuted"]


def test_a_derivation_in_a_file(tmp_path):
    text = """from derivations.catalogue.model import Step, derivation
@derivation("mine", "Mine")
def mine():
    yield Step("Transposing twice.", Claim(eq(A.T.T, A)))
@derivation("misfit", "Misfit")
def misfit():
    yield Step("No such product.", Claim(eq(A * A, A)))
"""
    assert checked(tmp_path, text) == [(4, "proved"), (9, "refuted")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f():\n    return 1 / 0\nf()\n", ":4: ZeroDivisionError"),
        ("Claim(A == A)\n", ":3: TypeError: got True or False"),
        ("x = (\n", ":3: "),
        ("raise SystemExit(0)\n", ":3: the file exits"),
        ("\0", "null bytes"),
        ("", "holds no claims"),
    ],
)
def test_a_broken_file_gets_one_line(tmp_path, text, message):
    with pytest.raises(UnreadableError, match=message):
        checked(tmp_path, text)


def test_a_neighbour_is_imported_afresh_and_leaves_nothing(tmp_path, capsys):
    for factor, verdict in ((2, "proved"), (30, "refuted")):
        (tmp_path / "neighbour.py").write_text(f"factor = {factor}\nprint('loaded')\n")
        assert checked(tmp_path, "from neighbour import factor\neq(A + A, factor * A)\n") == [(4, verdict)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["claims.py", "neighbour.py"]
    assert capsys.readouterr().out == ""


def test_every_process_finds_the_same_and_writes_nothing(tmp_path):
    code = """import sys, verify
assert "sympy" not in sys.modules
from derivations.terms import *
A, B, C = (matrix(name, size("n"), size("n")) for name in "ABC")
print(verify.check(Claim(trace(A * B * C) > 0, map(definite, (A, B, C)))))"""
    runs = {subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) for _ in range(2)}
    assert len(runs) == 1
    assert "refuted" in runs.pop()
    assert not list(tmp_path.iterdir())
