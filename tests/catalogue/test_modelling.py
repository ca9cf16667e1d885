"""Descent and modelling: proved for all sizes, and held against the solvers closely enough to catch a planted bug."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from catalogue_checks import assert_proved_from_its_own_hypotheses, entry

import numerics
from derivations import terms as t
from derivations.catalogue import descent
from derivations.catalogue.model import Step
from derivations.catalogue.notation import X, m, theta, y
from numerics import gradient_descent, least_squares, polynomial_features, ridge, ridge_cv, scale_features
from verify.checking import check
from verify.checking.catalogue import check_entry
from verify.checking.comparisons import compare

SOLVERS = {
    "pseudo-inverse": "least_squares",
    "polynomial-features": "polynomial_features",
    "descent-update": "gradient_descent",
    "descent-step-size": "gradient_descent",
    "feature-scaling": "scale_features",
    "ridge-intercept": "ridge",
    "ridge-general-penalty": "ridge",
    "ridge-map": "ridge",
    "ridge-shrinkage": "ridge",
    "ridge-leave-one-out": "ridge_cv",
    "weighted-least-squares": "least_squares",
    "gauss-markov": "least_squares",
}
MISTAKES = ["any-step", "edge-step", "z-score-range", "row-scaling", "intercept-convention", "ridge-never-zero"]


@pytest.mark.parametrize("id", SOLVERS)
def test_every_clause_is_proved_from_its_own_hypotheses_alone(id):
    assert_proved_from_its_own_hypotheses(id, [SOLVERS[id]], examples=100)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_known_mistake_has_a_counterexample_small_enough_to_check_by_hand(name):
    outcome = check_entry(entry(f"erratum-{name}")).outcome
    numbers = [number for value in outcome.counterexample.values.values() for number in np.ravel(value)]
    assert outcome.verdict == "refuted"
    assert len(numbers) <= 12
    assert max(map(len, numbers)) <= 4


def test_a_known_mistake_of_shape():
    outcome = check_entry(entry("erratum-ridge-solution")).outcome
    assert (outcome.verdict, outcome.code) == ("refuted", "shape-mismatch")


def test_another_loss_gives_another_update():
    doubled = t.named("J", t.norm(X * theta - y) ** 2 / m, theta)
    claim = [part.claim for part in descent.descent_update.derive(doubled) if isinstance(part, Step)][1]
    assert claim.statement.args[1].latex() == r"\theta - \frac{2 \alpha}{m} X^{\top} (X \theta - y)"
    assert check(claim).verdict == "proved"


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def basic_solution(X, y, intercept):
    """Least norm in scaled columns: a best fit, but not the shortest."""
    lengths = np.linalg.norm(X, axis=0) + 1
    return SimpleNamespace(theta=least_squares(X / lengths, y, intercept=intercept).theta / lengths)


def descending(*, factor=1.0, in_place=False, penalises_intercept=False):
    def descend(X, y, lam, step, *, start, max_iter, callback):
        design, point = with_ones(X), start
        charged = np.r_[penalises_intercept, np.ones(X.shape[1])]
        for _ in range(max_iter):
            old, point = point, point.copy()
            for j in range(len(point)):
                at = point if in_place else old
                point[j] -= factor * step * (design[:, j] @ (design @ at - y) + lam * charged[j] * at[j]) / len(y)
            callback(point)

    return descend


def curvature_without_intercept(X, y, lam, step, **options):
    lipschitz = np.linalg.norm(X, 2) ** 2 / len(y) or 1
    return replace(gradient_descent(X, y, lam, **options), lipschitz=lipschitz)


def half_the_step(X, y, lam, step, **options):
    return gradient_descent(X, y, lam, len(y) / np.linalg.norm(with_ones(X), 2) ** 2 / 2, **options)


def history_lags(*args, **options):
    fit = gradient_descent(*args, **options)
    return replace(fit, history=np.r_[fit.history[0], fit.history[:-1]])


def sample_deviation(X, by):
    found, factor = scale_features(X, by), np.sqrt(len(X) / max(len(X) - 1, 1)) if by == "std" else 1
    return replace(found, X=found.X / factor, scale=found.scale * factor)


def forgets_the_centre(X, by):
    found = scale_features(X, by)
    return SimpleNamespace(X=found.X, unscale=lambda point: point / np.r_[1, found.scale])


def from_the_minimum(X, by):
    found = scale_features(X, by)
    return replace(found, X=(X - X.min(axis=0)) / found.scale, center=X.min(axis=0))


def training_error(X, y, lams):
    fit = ridge_cv(X, y, lams)
    return replace(fit, errors=np.array([np.mean((y - fit.predict(X)) ** 2)]))


def leverage_without_intercept(X, y, lams):
    fit, centred = ridge_cv(X, y, lams), X - X.mean(axis=0)
    leverage = np.diag(centred @ np.linalg.solve(centred.T @ centred + lams[0] * np.eye(X.shape[1]), centred.T))
    return replace(fit, errors=np.array([np.mean(((y - fit.predict(X)) / (1 - leverage)) ** 2)]))


def miscounted_freedom(X, y):
    fit = least_squares(X, y)
    return replace(fit, rows=fit.rows + 1)


BUGS = [
    ("pseudo-inverse", basic_solution),
    ("polynomial-features", lambda X, degree: polynomial_features(X, degree)[:, ::-1]),
    ("polynomial-features", lambda X, degree: np.vander(X[:, 0], degree, increasing=True)),
    ("descent-update", descending(factor=2)),
    ("descent-update", descending(in_place=True)),
    ("descent-update", descending(penalises_intercept=True)),
    ("descent-step-size", curvature_without_intercept),
    ("descent-step-size", half_the_step),
    ("descent-step-size", history_lags),
    ("feature-scaling", sample_deviation),
    ("feature-scaling", forgets_the_centre),
    ("feature-scaling", from_the_minimum),
    ("ridge-intercept", lambda X, y, lam: ridge(with_ones(X), y, lam, intercept=False)),
    ("ridge-general-penalty", lambda X, y, lam, intercept: ridge(X, y, lam.mean(), intercept=intercept)),
    ("ridge-map", lambda X, y, lam, intercept: ridge(X, y, len(y) * lam, intercept=intercept)),
    ("ridge-shrinkage", lambda X, y, lam, intercept: ridge(X, y, lam**2, intercept=intercept)),
    ("ridge-leave-one-out", training_error),
    ("ridge-leave-one-out", leverage_without_intercept),
    ("weighted-least-squares", lambda X, y, weights: least_squares(X, y, weights=weights**2)),
    ("gauss-markov", miscounted_freedom),
]


def reasons(id, solver):
    return [compare(comparison, solver).reason for comparison in entry(id).comparisons]


@pytest.mark.parametrize(("id", "planted"), BUGS)
def test_a_planted_bug_is_caught_by_its_numbers(id, planted):
    assert f"`{SOLVERS[id]}` disagrees with the formula" in reasons(id, planted)


def test_the_descent_that_carries_the_bugs_passes_without_them():
    assert set(reasons("descent-update", descending())) == {"`gradient_descent` agrees"}


def test_a_wrong_solver_refutes_its_entry(monkeypatch):
    monkeypatch.setattr(numerics, "ridge_cv", training_error)
    outcome = check_entry(entry("ridge-leave-one-out")).outcome
    assert (outcome.verdict, outcome.code) == ("refuted", "solver-mismatch")
