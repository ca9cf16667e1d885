import pytest

import derivations.terms as T
import numerics
from derivations.catalogue.model import Comparison, Derivation, Misfit, Step
from derivations.terms import Claim, eq
from verify.checking.catalogue import check_entries, check_entry

m, n = T.size("m"), T.size("n")
X, y, w, b, lam = T.matrix("X", m, n), T.vector("y", m), T.vector("w", n), T.scalar("b"), T.scalar(r"\lambda")
TRUE = Step("", Claim(eq(X.T.T, X)), result=True)
UNPROVED = Step("", Claim(T.cosh(lam) <= T.exp(lam**2 / 2)), missing="a power series")
FALSE = Step("", Claim(eq(X, -X)))
VACUOUS = Step("", Claim(eq(lam, 1), [lam < 0, lam > 0]))
MISFIT = Misfit("", "X X", lambda: Claim(eq(X * X, X)))


def entry(*parts, expected="holds"):
    return Derivation("id", "Title", lambda: parts, expected=expected)


def fitted(solve, data):
    fit = solve(data[X], data[y], data[lam])
    yield {w: fit.coef, b: fit.intercept}


residual = X * w + b * T.ones(m) - y
RIDGE = Comparison(
    "ridge",
    Claim(T.all_of(eq(X.T * residual + lam * w, 0), eq(T.ones(m).T * residual, 0)), [lam > 0]),
    (w, b),
    fitted,
    conditioning=X.T * X + lam * T.identity(n),
)


def test_entries_take_their_weakest_verdict_and_keep_their_order():
    results = list(check_entries([entry(TRUE), entry(TRUE, UNPROVED), entry(VACUOUS, TRUE), entry(VACUOUS, FALSE)]))
    assert [result.outcome.verdict for result in results] == ["proved", "tested", "skipped", "refuted"]
    assert [theorem.verdict for theorem in results[1].theorems] == ["proved", "tested"]
    assert (results[1].outcome.reason, results[1].outcome.examples) == ("a power series", 100)


def test_a_known_mistake_needs_each_claim_refuted():
    assert not check_entry(entry(FALSE, MISFIT, expected="fails")).surprising
    assert check_entry(entry(FALSE, TRUE, expected="fails")).surprising
    assert check_entry(entry(Misfit("", "", lambda: TRUE.claim), expected="fails")).surprising


def test_a_sound_solver_leaves_the_entry_proved():
    result = check_entry(entry(TRUE, RIDGE))
    assert (result.outcome.verdict, result.outcome.examples, result.solvers) == ("proved", 100, ("ridge",))


@pytest.mark.parametrize("factor", [1.01, 1 + 1e-7])
def test_a_wrong_solver_is_named(monkeypatch, factor):
    sound = numerics.ridge
    monkeypatch.setattr(numerics, "ridge", lambda X, y, lam: sound(X, y, factor * lam))
    for result in check_entries([entry(TRUE, RIDGE)] * 2):
        assert result.outcome.verdict == "refuted"
        assert "`ridge`" in result.outcome.reason
        assert result.outcome.counterexample.values["n"] == "1"
