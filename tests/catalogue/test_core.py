"""Least squares and ridge: proved for all sizes, computed from the loss, and held against the solvers."""

import json

import numpy as np
import pytest
import sympy
from catalogue_checks import assert_proved_from_its_own_hypotheses, entry

import numerics
from derivations import terms as t
from derivations.catalogue import arguments, entries, least_squares, ridge
from derivations.catalogue.model import Step
from derivations.catalogue.notation import X, i, m, theta, variance, y
from derivations.search import prove
from verify.checking import check
from verify.checking.catalogue import check_entry
from verify.cli import main

CORE = {
    "loss-forms": {"loss"},
    "mle-least-squares": {"least_squares"},
    "gradient": {"gradient"},
    "hessian": {"hessian"},
    "convexity": {"hessian"},
    "normal-equations": {"least_squares"},
    "ridge-gradient": {"gradient"},
    "ridge-hessian": {"hessian"},
    "ridge-invertibility": {"ridge"},
    "ridge-solution": {"ridge"},
}
MISTAKES = ["ridge-gradient", "determinant", "positive-diagonal", "no-ones-column", "unique-minimum"]


@pytest.mark.parametrize("id", CORE)
def test_every_clause_is_proved_from_its_own_hypotheses_alone(id):
    assert_proved_from_its_own_hypotheses(id, CORE[id], examples=100)
    assert all(m in step.claim.free for step in entry(id).steps)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_known_mistake_has_a_counterexample_small_enough_to_check_by_hand(name):
    outcome = check_entry(entry(f"erratum-{name}")).outcome
    numbers = [number for value in outcome.counterexample.values.values() for number in np.ravel(value)]
    assert outcome.verdict == "refuted"
    assert len(numbers) <= 12
    assert set(numbers) <= {"-2", "-1", "0", "1", "2"}


@pytest.mark.parametrize("mistake", [e for e in entries() if e.expected == "fails" and e.steps], ids=lambda e: e.id)
def test_the_search_proves_no_known_mistake(mistake):
    assert [prove(step.claim) for step in mistake.steps] == [None] * len(mistake.steps)


def test_a_known_mistake_of_shape():
    outcome = check_entry(entry("erratum-transpose-shape")).outcome
    assert (outcome.verdict, outcome.code) == ("refuted", "shape-mismatch")


def test_results_are_in_textbook_order():
    assert entry("gradient").results[-1].args[1].latex() == r"\frac{1}{m} X^{\top} (X \theta - y)"
    assert entry("normal-equations").results[0].args[1].latex() == r"X^{\top} X \theta = X^{\top} y"


@pytest.mark.parametrize("derivation", entries(), ids=lambda derivation: derivation.id)
def test_results_are_at_hand_in_sympy_and_what_an_entry_uses_comes_before_it(derivation):
    assert derivation.results or derivation.expected == "fails"
    assert all(isinstance(result.sympy(), sympy.Basic) for result in derivation.results)
    ids = [other.id for other in entries()]
    assert set(derivation.uses) <= set(ids[: ids.index(derivation.id)])


def results(derivation, *args):
    return [part.claim for part in derivation.derive(*args) if isinstance(part, Step) and part.result]


def test_another_loss_gives_other_results():
    w = t.vector("w", m)
    weighted = t.named("J", (X * theta - y).T * t.diag(w) * (X * theta - y) / (2 * m), theta)
    system = results(least_squares.normal_equations, weighted)[0]
    assert t.same(system.statement.args[1], t.eq(X.T * t.diag(w) * X * theta, X.T * t.diag(w) * y))
    for claim in (system, results(least_squares.loss_hessian, weighted)[-1], results(ridge.ridge_hessian, weighted)[0]):
        assert w in claim.statement.args[1].free
        assert check(claim).verdict == "proved"


def test_another_density_does_not_give_least_squares():
    shifted = arguments.gaussian(y[i], 2 * X[i, :] * theta, variance)
    log_likelihood, agreement, _ = results(least_squares.likelihood, shifted)
    assert check(log_likelihood).verdict == "proved"
    assert check(agreement).verdict != "proved"


def with_penalised_intercept(solve):
    return lambda X, y, lam, intercept: solve(
        np.column_stack([np.ones(len(X)), X]) if intercept else X, y, lam, intercept=False
    )


def with_larger_penalty(solve):
    return lambda X, y, lam, intercept: solve(X, y, 1.01 * lam, intercept=intercept)


@pytest.mark.parametrize("planted", [with_penalised_intercept, with_larger_penalty])
def test_a_wrong_ridge_fails_the_run_and_is_named(planted, monkeypatch, capsys):
    monkeypatch.setattr(numerics, "ridge", planted(numerics.ridge))
    assert main(["check", "--only", "ridge-solution", "--format", "json"]) == 1
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert result["verdict"] == "refuted"
    assert "ridge" in result["reason"]
