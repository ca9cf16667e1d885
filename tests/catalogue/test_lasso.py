"""The lasso: proved for all sizes, on hypotheses that the drawn data really exercise."""

import numpy as np
import pytest
from catalogue_checks import assert_proved_from_its_own_hypotheses, entry

from derivations import terms as t
from derivations.catalogue import lasso_path, proximal_gradient, subgradient_method
from derivations.catalogue.lasso_notation import PENALISED, X, alpha, eta, loss_at, solves, theta
from derivations.catalogue.notation import m, n, y
from derivations.kernel.lemmas import nonsmooth
from verify.checking import probe
from verify.checking.catalogue import check_entry

SOLVERS = {
    "abs-subdifferential": set(),
    "subdifferential-interval": set(),
    "subgradient-optimality": set(),
    "subgradient-method": {"lasso"},
    "lasso-optimality": {"lasso"},
    "soft-threshold": {"soft_threshold"},
    "lasso-coordinate-update": {"lasso"},
    "coordinate-minimum": {"lasso"},
    "proximal-gradient": {"lasso"},
    "lasso-duality-gap": {"lasso"},
    "lars-segment": {"lasso"},
}
MISTAKES = ["penalty-sum", "difference-quotient", "subgradient-descends", "simultaneous-update", "coordinate-minimum"]


@pytest.mark.parametrize("id", SOLVERS)
def test_every_clause_is_proved_from_its_own_hypotheses_alone(id):
    assert_proved_from_its_own_hypotheses(id, SOLVERS[id], examples=30)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_known_mistake_has_a_small_counterexample(name):
    for outcome in check_entry(entry(f"erratum-{name}")).theorems:
        assert outcome.verdict == "refuted"
        assert sum(np.size(value) for value in outcome.counterexample.values.values()) <= 12


def without(id, step, hypothesis):
    claim = entry(id).steps[step].claim
    return t.Claim(claim.statement, [part for part in claim.given if part != claim.given[hypothesis]])


BOUND = subgradient_method.BEST_BOUND
NEAR_MISSES = {
    "a subgradient's angle with any point": lambda: without("subgradient-optimality", -1, -1),
    "any steps at all": lambda: without("subgradient-method", 3, 2),
    "the worst iterate": lambda: t.Claim(
        t.largest(*subgradient_method.BEST.args) + BOUND.args[0].args[1] <= BOUND.args[1],
        entry("subgradient-method").steps[3].claim.given,
    ),
    "twice the safe step": lambda: t.Claim(
        loss_at(eta) <= proximal_gradient.MODEL, [PENALISED, alpha > 0, alpha * t.norm(X, "spectral") ** 2 <= 2]
    ),
    "a residual that is not shrunk": lambda: t.Claim(
        t.substitute(lasso_path.DUAL, {lasso_path.u: y - X * theta}) <= loss_at(eta), [PENALISED, solves(eta)]
    ),
    "a segment that ignores the penalty": lambda: t.Claim(
        t.eq(lasso_path.active, lasso_path.GRAM.inv() * lasso_path.X_A.T * y),
        entry("lars-segment").steps[-1].claim.given,
    ),
    "a segment that strays off the support": lambda: without("lars-segment", -1, 3),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_the_drawn_data_tell_a_result_from_a_near_miss(name):
    assert probe(NEAR_MISSES[name](), 100).verdict == "refuted"


@pytest.mark.parametrize("length", [1, n], ids=["on the line", "in n dimensions"])
def test_the_lemmas_on_one_sided_derivatives_hold_at_corners(length):
    x, point, way = (t.vector(name, length) for name in "xpd")
    f = t.function("f")(x)
    for theorem in (
        nonsmooth.limit_bounds(f, x, point, way, t.scalar("c"), t.scalar("h")),
        nonsmooth.smooth_slope(f, x, point, way),
        nonsmooth.two_sided(f, x, point),
    ):
        outcome = probe(t.Claim(theorem.conclusion, [t.convex(f, x), *theorem.hypotheses]), 40)
        assert (outcome.verdict, outcome.reason) == ("tested", "")


def test_the_lemmas_capture_no_symbol():
    s, j, x = t.scalar("s"), t.index("j", 1, n), t.vector("x", n)
    limit = nonsmooth.limit_bounds(s**2 * t.norm(x) ** 2, x, x, x, s, s).conclusion
    quotients = limit.args[0].args[0].args[1]
    assert s in quotients.free
    assert j in nonsmooth.maximum_norm(x, x[j]).conclusion.args[1].free
    assert j in nonsmooth.two_sided(x[j] ** 2, x, x).conclusion.args[0].free


def test_scaling_a_matrix_is_not_applying_it():
    with pytest.raises(t.ShapeError, match="cannot apply"):
        nonsmooth.spectral_norm(t.matrix("A", m, n), t.scalar("c"))
