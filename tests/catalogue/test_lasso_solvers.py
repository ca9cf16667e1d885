"""The comparisons with the lasso's solvers bite: a plausible bug is planted in each solver in turn."""

from functools import partial
from itertools import count, islice

import numpy as np
import pytest

import numerics
from derivations.catalogue import entries
from numerics import first_order, lasso_task
from numerics.duality import LassoProblem, shrink
from numerics.lars import Homotopy
from numerics.working_set import WorkingSet
from verify.checking.comparisons import compare

descend, solve, gap, ista = Homotopy.descend, WorkingSet.descend, LassoProblem.gap, first_order.ista
iterate = lasso_task.Task._iterate


def pull(design, w):
    return design.correlate(design.y - design.times(w))


def subgradient(design, lam, w, step, *, decay=np.sqrt, sign=np.sign):
    for t in count(1):
        yield (w := w + step / decay(t) * (pull(design, w) - lam * sign(w)))


def coordinate(design, lam, w, *, stale=False, order=lambda axes: axes, threshold=lambda lam, square: lam):
    while True:
        old, w = w, w.copy()
        for j in order(range(design.n)):
            square = design.squared_lengths[j]
            own = pull(design, old if stale else w)[j] + square * w[j]
            w[j] = shrink(own, threshold(lam, square)) / square if square else 0
        yield w


def fista(design, lam, w, step, *, momentum=lambda t, following: (t - 1) / following):
    ahead, t = w, 1.0
    while True:
        previous, w = w, shrink(ahead + step * pull(design, ahead), step * lam)
        following = (1 + np.sqrt(1 + 4 * t * t)) / 2
        ahead, t = w + momentum(t, following) * (w - previous), following
        yield w


def last_iterate(task, iterates, method, *rest):
    return iterate(task, iterates, "ista", *rest)


def skips_a_knot(homotopy, target):
    knots = list(descend(homotopy, target))
    return iter(knots[:1] + knots[2:] if len(knots) > 2 else knots)


def gap_at_the_residual(problem, w, lam, correlations, squares):
    penalty = lam * np.abs(w).sum()
    return abs(penalty - correlations @ w) / (squares / 2 + penalty or 1)


STEPPED = lasso_task.STEPPED
BUGS = {
    "subgradient steps fall like 1/t": (
        "subgradient-method",
        (STEPPED, "subgradient", partial(subgradient, decay=float)),
    ),
    "subgradient takes sign 0 for 1": (
        "subgradient-method",
        (STEPPED, "subgradient", partial(subgradient, sign=lambda w: np.copysign(1, w))),
    ),
    "subgradient returns its last iterate": ("subgradient-method", (lasso_task.Task, "_iterate", last_iterate)),
    "coordinate keeps a stale residual": (
        "lasso-coordinate-update",
        (first_order, "coordinate", partial(coordinate, stale=True)),
    ),
    "coordinate sweeps backwards": (
        "lasso-coordinate-update",
        (first_order, "coordinate", partial(coordinate, order=reversed)),
    ),
    "coordinate thresholds after dividing": (
        "lasso-coordinate-update",
        (first_order, "coordinate", partial(coordinate, threshold=lambda lam, square: lam * square)),
    ),
    "coordinate never moves the first coefficient": (
        "coordinate-minimum",
        (first_order, "coordinate", partial(coordinate, order=lambda axes: islice(axes, 1, None))),
    ),
    "ista leaves the step out of the threshold": (
        "proximal-gradient",
        (STEPPED, "ista", lambda design, lam, w, step: ista(design, lam / step, w, step)),
    ),
    "the default step is too long": (
        "proximal-gradient",
        (first_order, "lipschitz", lambda design: design.squared_lengths.max()),
    ),
    "fista has no momentum": ("proximal-gradient", (STEPPED, "fista", ista)),
    "fista's momentum is a step early": (
        "proximal-gradient",
        (STEPPED, "fista", partial(fista, momentum=lambda t, following: t / following)),
    ),
    "lars skips a knot": ("lars-segment", (Homotopy, "descend", skips_a_knot)),
    "lars stops at the last knot": (
        "lars-segment",
        (Homotopy, "descend", lambda homotopy, target: iter(list(descend(homotopy, target))[:-1])),
    ),
    "auto halves the penalty": (
        "lasso-optimality",
        (WorkingSet, "descend", lambda solver, lams: solve(solver, lams / 2)),
    ),
    "the certificate does not shrink the residual": ("lasso-duality-gap", (LassoProblem, "gap", gap_at_the_residual)),
    "the certificate is halved": ("lasso-duality-gap", (LassoProblem, "gap", lambda *args: gap(*args) / 2)),
    "soft_threshold is hard": ("soft-threshold", (numerics, "soft_threshold", lambda z, lam: z * (abs(z) > lam))),
    "soft_threshold loses the sign": (
        "soft-threshold",
        (numerics, "soft_threshold", lambda z, lam: np.maximum(abs(z) - lam, 0)),
    ),
}


def outcomes(id):
    (entry,) = entries([id])
    return (compare(comparison, getattr(numerics, comparison.solver), 40) for comparison in entry.comparisons)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug, monkeypatch):
    id, (owner, name, faulty) = BUGS[bug]
    (monkeypatch.setitem if owner is STEPPED else monkeypatch.setattr)(owner, name, faulty)
    caught = next((outcome for outcome in outcomes(id) if outcome.verdict == "refuted"), None)
    assert caught and caught.reason.endswith("disagrees with the formula")


@pytest.mark.parametrize("id", sorted({id for id, _ in BUGS.values()}))
def test_the_same_code_passes_without_its_bug(id, monkeypatch):
    monkeypatch.setitem(STEPPED, "subgradient", subgradient)
    monkeypatch.setitem(STEPPED, "fista", fista)
    monkeypatch.setattr(first_order, "coordinate", coordinate)
    assert {outcome.verdict for outcome in outcomes(id)} == {"tested"}
