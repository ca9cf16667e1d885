"""A gradient step on the squared error, followed by soft thresholding for the penalty."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from math import sqrt
from typing import Any

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue.convex_laws import c, x
from derivations.catalogue.lasso import balance, least_of_parabola, only_minimiser, shrunk_balance
from derivations.catalogue.lasso_notation import (
    PENALISED,
    P,
    X,
    alpha,
    correlations,
    eta,
    iterates,
    j,
    loss_at,
    pull,
    soft,
    solves,
    theta,
)
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation
from derivations.catalogue.notation import lam, n, y
from derivations.catalogue.subgradients import balanced
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth
from derivations.search import at, at_each, chained, discharge, for_all, forwards, mirrored, restated, show, use
from derivations.terms import Claim, Term, eq

ITERATIONS = 5  # of the solver, in each comparison

POSITIVE = [PENALISED, alpha > 0]
SHORT = alpha * t.norm(X, "spectral") ** 2 <= 1
_way, _ahead = eta - theta, theta[j] + alpha * pull()
_plane = t.norm(X * theta - y) ** 2 / 2 - correlations().T * _way
MODEL = t.named("Q", _plane + t.norm(_way) ** 2 / (2 * alpha) + lam * t.norm(eta, 1), eta)
STEP = t.named(r"\theta^+", soft(theta + alpha * correlations(), alpha * lam))

v = t.vector("v", n)  # stands for the step in the proofs, so that its formula is never multiplied out
IS_STEP = eq(v, STEP)


def model_at(point: Term) -> Term:
    return laws.moved(MODEL, eta, point)


@cache
def _upper_bound() -> Theorem:
    slack = laws.times(1 - SHORT.args[0], t.norm(_way) ** 2, SHORT)
    return rules.generalise(eta, show(loss_at(eta) <= MODEL, nonsmooth.spectral_norm(X, _way), slack, alpha > 0))


@cache
def _entries() -> Theorem:
    """∀v: v = θ⁺ ⇔ ∀j vⱼ = S(θⱼ + αcⱼ, αλ)."""
    each = t.forall(j, eq(v[j], soft(_ahead, alpha * lam)))
    return rules.generalise(v, restated(IS_STEP, each))


@cache
def _growth() -> Theorem:
    """v = θ⁺ ⊢ ∀η: Q(η) ≥ Q(v) + ‖η − v‖²/2α."""
    entry = at(forwards(at(_entries(), v)), j)
    above = at(use(at(least_of_parabola(), 1, _ahead, alpha * lam, v[j]), entry, *POSITIVE), eta[j])
    grows = MODEL >= model_at(v) + t.norm(eta - v) ** 2 / (2 * alpha)
    return rules.generalise(eta, show(grows, rules.generalise(j, above), alpha > 0))


def _of_step(theorem: Theorem) -> Theorem:
    return discharge(use(at(rules.generalise(v, rules.suppose(IS_STEP, theorem)), STEP)), *POSITIVE)


def _descent() -> Theorem:
    falls = loss_at(v) <= P - t.norm(v - theta) ** 2 / (2 * alpha)
    return _of_step(show(falls, at(_growth(), theta), at(_upper_bound(), v), alpha > 0))


def _fixed_points() -> Theorem:
    fixed = use(at(shrunk_balance(), x, x + alpha * c, alpha * lam), *POSITIVE)
    scaled = restated(fixed.conclusion.args[1], balanced(c, x, lam), alpha > 0)
    each = at_each(j, at(for_all([x, c], chained(fixed, scaled)), theta[j], pull()))
    return chained(at(_entries(), theta), each, mirrored(at(balance(), theta)))


def _comparisons() -> Iterator[Comparison]:
    after, before, momentum = t.vector(r"\theta'", n), t.vector(r"\theta^{-}", n), t.scalar(r"\beta")

    def plain(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit, path = iterates(solver, data, "ista", ITERATIONS)
        return ({theta: old, after: new, alpha: fit.step} for old, new in pairwise(path))

    def accelerated(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        (fit, path), weight, carried = iterates(solver, data, "fista", ITERATIONS), 1.0, 0.0
        for oldest, old, new in zip([path[0], *path], path, path[1:], strict=False):
            yield {before: oldest, theta: old, after: new, alpha: fit.step, momentum: carried}
            following = (1 + sqrt(1 + 4 * weight**2)) / 2
            weight, carried = following, (weight - 1) / following

    safe = t.all_of(eq(after, STEP), SHORT, loss_at(after) <= P)
    yield Comparison("lasso", Claim(safe, [PENALISED]), (theta, after, alpha), plain)
    overshot = t.all_of(eq(after, laws.moved(STEP, theta, theta + momentum * (theta - before))), SHORT)
    yield Comparison("lasso", Claim(overshot, [PENALISED]), (before, theta, after, alpha, momentum), accelerated)


@derivation("proximal-gradient", "Proximal gradient descent", uses=["soft-threshold"])
def proximal_gradient() -> Iterator[Part]:
    safe = [*POSITIVE, SHORT]
    yield Definition(
        r"To move all the coefficients at once, replace the squared error near $\theta$ by its tangent plane plus a "
        "round bowl, and keep the penalty as it is. The columns then no longer interact.",
        MODEL,
    )
    yield Step(r"This model agrees with the loss at $\theta$.", Claim(eq(model_at(theta), P), POSITIVE))
    yield Step(
        r"Elsewhere the loss has $\lVert X(\eta - \theta) \rVert^2/2$ in place of the bowl. The spectral norm "
        r"$\lVert X \rVert_2$ is the most that $X$ stretches any vector, so for $\alpha \le 1/\lVert X \rVert_2^2$ "
        "the bowl is the steeper of the two, and the model is an upper bound.",
        Claim(loss_at(eta) <= MODEL, safe),
        lambda: at(_upper_bound(), eta),
        result=True,
    )
    yield Definition(
        "Completing the square leaves a separate one-coefficient lasso in each coordinate. So take a gradient step on "
        "the squared error, and soft-threshold every entry. Repeating this is called ISTA.",
        STEP,
    )
    least = t.minimises(eta, MODEL, eta)
    yield Step(
        "Each entry is the only minimiser of its own term, so the step is the only minimiser of the model.",
        Claim(t.iff(least, eq(eta, STEP)), POSITIVE),
        lambda: _of_step(only_minimiser(least, v, 1 / alpha, _growth(), alpha > 0)),
        result=True,
    )
    yield Step(
        "The model starts level with the loss, falls, and stays above it. So the loss falls at least as far.",
        Claim(loss_at(STEP) <= P - t.norm(STEP - theta) ** 2 / (2 * alpha), safe),
        _descent,
    )
    yield Step(
        r"The step leaves a coefficient where it is exactly if the pull $\alpha c_j$ balances the threshold "
        r"$\alpha \lambda$. Cancel $\alpha$, and these are the conditions for a minimiser: the method stops nowhere "
        "else. FISTA takes the same step from a point a little further along the last move. It gives up the steady "
        "descent, and usually needs far fewer steps.",
        Claim(t.iff(eq(theta, STEP), solves(theta)), POSITIVE),
        _fixed_points,
        result=True,
    )
    yield from _comparisons()
