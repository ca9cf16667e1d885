"""Gradient descent with a subgradient in place of the gradient, and what is left of its guarantees."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue import lasso_notation as lasso
from derivations.catalogue.lasso_notation import PENALISED, P, X, correlations, eta, j, loss_at, theta
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import lam, n
from derivations.catalogue.subgradients import (
    CONVEX,
    IS_OPTIMUM,
    IS_SUBGRADIENT,
    alpha,
    f,
    optimum,
    other,
    point,
    slope,
    towards_optimum,
)
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import order, spectra
from derivations.search import at, everywhere, for_all, parts, show, use
from derivations.terms import Claim, Term, eq

ITERATIONS = 4  # of the solver, compared one by one
LONG_RUN = 20  # enough for the iterates to be hopping about a corner, so that the last is seldom the best

T = t.size("T")
turn = t.index("t", 1, T)
_points, _sizes = t.matrix("Z", n, T + 1), t.vector(r"\boldsymbol{\alpha}", T)
x_first, x_last = t.named("x_1", _points[:, 1]), t.named("x_{T+1}", _points[:, T + 1])
x_now, x_next = t.named("x_t", _points[:, turn]), t.named("x_{t+1}", _points[:, turn + 1])
alpha_now = t.named(r"\alpha_t", _sizes[turn])
g_now = t.named("g_t", (x_now - x_next) / alpha_now)
RUN = [CONVEX, t.forall(turn, alpha_now > 0), t.forall(turn, t.subgradient(g_now, f(other), other, x_now))]

LASSO_SLOPE = t.named("g", lam * t.sign(theta) - correlations(), theta)


def progress(before: Term, after: Term, size: Term, direction: Term, excess: Term, target: Term) -> Term:
    """What one step does to the squared distance from the target."""
    promised = t.norm(before - target) ** 2 - 2 * size * excess + size**2 * t.norm(direction) ** 2
    return t.norm(after - target) ** 2 <= promised


ONE_STEP = progress(point, point - alpha * slope, alpha, slope, f(point) - f(optimum), optimum)
EACH_STEP = progress(x_now, x_next, alpha_now, g_now, f(x_now) - f(optimum), optimum)
WEIGHTED_EXCESS = 2 * t.summation(turn, alpha_now * (f(x_now) - f(optimum)))
BUDGET = t.norm(x_first - optimum) ** 2 + t.summation(turn, alpha_now**2 * t.norm(g_now) ** 2)
BEST = t.smallest(turn, f(x_now))
BEST_BOUND = BEST - f(optimum) <= BUDGET / (2 * t.summation(turn, alpha_now))


@cache
def _each_step() -> Theorem:
    positive, member = (at(rules.assume(hypothesis), turn) for hypothesis in RUN[1:])
    return rules.generalise(turn, show(EACH_STEP, at(member, optimum), positive))


@cache
def _telescoped() -> Theorem:
    return show(WEIGHTED_EXCESS <= BUDGET, _each_step(), order.square(x_last - optimum), RUN[1])


def _best_bound() -> Theorem:
    least = at(parts(spectra.extremes(t.build(turn, None, f(x_now))))[0], turn)
    weighted = show(alpha_now * BEST <= alpha_now * f(x_now), least, at(rules.assume(RUN[1]), turn))
    excess, bound = BEST_BOUND.args
    rule = at(laws.divided(), excess, *bound.args)
    positive, multiplied = rule.conclusion.args[0].args
    return use(rule, show(positive, RUN[1]), show(multiplied, _telescoped(), rules.generalise(turn, weighted), RUN[1]))


def _lasso_slope() -> Theorem:
    x, z = laws.x, laws.z
    sign_supports = for_all([x, z], show(abs(z) >= abs(x) + t.sign(x) * (z - x)))
    each = rules.generalise(j, at(sign_supports, theta[j], eta[j]))
    return everywhere(t.subgradient(LASSO_SLOPE, P, theta), eta, each, order.square(X * (eta - theta)), PENALISED)


def _comparisons() -> Iterator[Comparison]:
    after, count, target = t.vector(r"\theta'", n), t.scalar("t"), lasso.optimum
    size, given = alpha / t.sqrt(count), [PENALISED]

    def steps(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit, path = lasso.iterates(solver, data, "subgradient", ITERATIONS)
        shared = {alpha: fit.step, target: fit.theta}
        for number, (old, new) in enumerate(pairwise(path), 1):
            yield {theta: old, after: new, count: number, **shared}

    def late(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit, path = lasso.iterates(solver, data, "subgradient", LONG_RUN)
        return ({theta: visited, target: fit.theta} for visited in path[-ITERATIONS:])

    closer = progress(theta, after, size, LASSO_SLOPE, P - loss_at(target), target)
    stepped = t.all_of(eq(after, theta - size * LASSO_SLOPE), closer)
    yield Comparison("lasso", Claim(stepped, given), (theta, after, count, alpha, target), steps)
    yield Comparison("lasso", Claim(loss_at(target) <= P, given), (theta, target), late)


@derivation("subgradient-method", "The subgradient method", uses=["subgradient-optimality", "lasso-optimality"])
def subgradient_method() -> Iterator[Part]:
    yield Step(
        r"The plainest way to minimise a convex function with corners is to step from $x$ to $x - \alpha g$ for any "
        "subgradient $g$. That need not lower the function, so we watch the distance to a minimiser instead. Multiply "
        "out its square: the cross term is the one that the subgradient bounds. The gain is of first order in "
        r"$\alpha$ and the cost of second order, so unless $x$ is already best, a short step brings us closer.",
        Claim(ONE_STEP, [CONVEX, IS_SUBGRADIENT, IS_OPTIMUM, alpha > 0]),
        lambda: show(ONE_STEP, towards_optimum(), alpha > 0),
    )
    yield Definition("Now take $T$ steps, and keep the points that they pass through as the columns of $Z$.", x_now)
    yield Definition(
        r"Each step is $x_{t+1} = x_t - \alpha_t g_t$, with a size $\alpha_t > 0$ and a subgradient $g_t$ at $x_t$.",
        g_now,
    )
    given = [*RUN, IS_OPTIMUM]
    yield Step("The inequality holds for each of them.", Claim(t.forall(turn, EACH_STEP), given), _each_step, True)
    yield Step(
        "Add them all. Every distance but the first and the last cancels, and the last is not negative.",
        Claim(WEIGHTED_EXCESS <= BUDGET, given),
        _telescoped,
    )
    yield Step(
        "The best value so far is at most each value in that sum. With bounded subgradients, the bound tends to zero "
        "if the sum of the sizes grows without limit and outgrows the sum of their squares. With sizes that fall like "
        r"$1/\sqrt{t}$ it falls roughly like $1/\sqrt{T}$, so each further digit costs a hundred times as many steps.",
        Claim(BEST_BOUND, given),
        _best_bound,
        result=True,
    )
    yield Definition("For the lasso, take the sign as the slope of each absolute value, with 0 at zero.", LASSO_SLOPE)
    yield Step(
        "Each term of the loss lies above its own plane, so the sum does. These steps hop across zero and almost never "
        "land on it, so the method is slow and its iterates are not sparse. The next methods treat the corner exactly.",
        Claim(t.subgradient(LASSO_SLOPE, P, theta), [PENALISED]),
        _lasso_slope,
    )
    yield from _comparisons()


@mistake("erratum-subgradient-descends", "A negative subgradient points downhill", about="subgradient-method")
def subgradient_descends() -> Iterator[Part]:
    lower = t.exists(alpha, t.all_of(alpha > 0, f(point - alpha * slope) < f(point)))
    yield Step(
        "That is true of a gradient. On the floor of a sloping valley with a sharp crease, a subgradient may be the "
        "slope of one wall, and stepping against it climbs the other wall at once. It is the distance to a minimiser "
        "that a short step reduces, which is why the method must remember its best point.",
        Claim(lower, [CONVEX, IS_SUBGRADIENT, t.negation(t.minimises(point, f(other), other))]),
    )
