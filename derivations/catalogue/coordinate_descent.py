"""Minimising in one coordinate at a time, and why that is enough for the lasso."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue.convex_laws import SMALL, a, along_axis, c, s, w, z
from derivations.catalogue.lasso import is_balanced, least_of_parabola, only_minimiser, parabola
from derivations.catalogue.lasso_notation import (
    PENALISED,
    P,
    X,
    iterates,
    j,
    loss_at,
    pull,
    soft,
    theta,
)
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import lam, n
from derivations.catalogue.subgradients import CONVEX, f, other, point
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import convexity, nonsmooth
from derivations.search import at, everywhere, for_all, restated, show, use
from derivations.terms import Claim, Term, eq

SWEEPS, PATIENCE = 3, 60  # of the solver: those that are compared one by one, and those allowed for coming to rest

u, d = t.scalar("u"), t.scalar("d")
LENGTH = t.named("a_j", t.norm(X[:, j]) ** 2)
OWN_PULL = t.named(r"\rho_j", pull() + LENGTH * theta[j])
UPDATE = t.named(r"\theta_j^+", soft(OWN_PULL, lam) / LENGTH)
SECTION = t.named("P_j", loss_at(along_axis(theta, j, u - theta[j])), u)
HAS_COLUMN = t.ne(X[:, j], 0)


def _sweeps() -> Comparison:
    """Coordinate j is updated at the point that has the new values before j, and the old ones from j on."""
    old, new, k = t.vector(r"\theta^{\mathrm{old}}", n), t.vector(r"\theta^{\mathrm{new}}", n), t.index("k", 1, n)
    midway = t.build(k, None, t.cases((new[k], k < j), (old[k], t.TRUE)))
    update = t.cases((laws.moved(UPDATE, theta, midway), HAS_COLUMN), (0, t.TRUE))

    def sweeps(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        return ({old: was, new: now} for was, now in pairwise(iterates(solver, data, "coordinate", SWEEPS)[1]))

    return Comparison("lasso", Claim(t.forall(j, eq(new[j], update)), [PENALISED]), (old, new), sweeps)


@derivation("lasso-coordinate-update", "Coordinate descent", uses=["soft-threshold"])
def coordinate_update() -> Iterator[Part]:
    given = [PENALISED, HAS_COLUMN]
    yield Definition(
        "We can solve the lasso for one coefficient, so hold all the others still. With $e_j$ for the unit vector "
        "along axis $j$, this is the loss when that coefficient is set to $u$.",
        SECTION,
    )
    yield Definition("Its curvature is the squared length of the column.", LENGTH)
    yield Definition(
        "Its pull at $u = 0$ is the correlation of the column with what the other features leave unexplained.", OWN_PULL
    )
    section = eq(SECTION - P, parabola(u, LENGTH, OWN_PULL, lam) - parabola(theta[j], LENGTH, OWN_PULL, lam))

    @cache
    def reduced() -> Theorem:
        single = laws.one_term_changes(lambda k, entry: abs(entry), theta, j, u - theta[j])
        return rules.generalise(u, show(section, single))

    yield Step(
        "Only one term of the penalty changes. Up to a constant we are left with a parabola plus an absolute value.",
        Claim(section),
        lambda: at(reduced(), u),
    )
    yield Definition("That is the problem that soft thresholding solves, with the curvature as a scale.", UPDATE)
    least = t.minimises(u, SECTION, u)

    @cache
    def curved() -> Theorem:
        return show(LENGTH > 0, HAS_COLUMN)

    def exact() -> Theorem:
        # Argued for a plain symbol z that equals the update, so that its formula is never multiplied out.
        rule = at(least_of_parabola(), LENGTH, OWN_PULL, lam, z)
        is_update = rule.conclusion.args[0].args[-1]
        above = at(use(rule, curved(), PENALISED, is_update), u)
        grows = SECTION >= laws.moved(SECTION, u, z) + LENGTH * (u - z) ** 2 / 2
        rise = rules.generalise(u, show(grows, above, at(reduced(), u), at(reduced(), z)))
        only = for_all([z], rules.suppose(is_update, only_minimiser(least, z, LENGTH, rise, curved())))
        return use(at(only, UPDATE), curved())

    yield Step(
        "So the best value has a closed form, with no step size to choose. Coordinate descent sets each coefficient to "
        "it in turn, always from the latest values of the others, and the loss never rises.",
        Claim(t.iff(least, eq(u, UPDATE)), given),
        exact,
        result=True,
    )

    def zeros() -> Theorem:
        positive = t.all_of(a > 0, w > 0)
        vanishes = rules.suppose(positive, restated(eq(soft(c, w) / a, 0), abs(c) <= w, positive))
        return use(at(for_all([a, c, w], vanishes), LENGTH, OWN_PULL, lam), curved(), PENALISED)

    yield Step(
        "A whole interval of pulls gives exactly zero. So zeros are not a coincidence of the data, as they would be "
        "for ridge: they are what happens to every feature that explains too little of what the others leave.",
        Claim(t.iff(eq(UPDATE, 0), abs(OWN_PULL) <= lam), given),
        zeros,
        result=True,
    )
    yield _sweeps()


def is_least_on_axes(function: Term, variable: Term, where: Term) -> Term:
    return t.forall(j, t.minimises(0, laws.moved(function, variable, along_axis(where, j, d)), d))


@derivation("coordinate-minimum", "Why coordinate descent cannot get stuck", uses=["lasso-coordinate-update"])
def coordinate_minimum() -> Iterator[Part]:
    smooth, k = t.function("g")(other), t.index("k", 1, n)

    def h(index: Term, value: Term) -> Term:
        return t.named(f"h_{index.name}", t.function("h")(index, value), value)

    F = t.named("F", smooth + t.summation(k, h(k, other[k])), other)
    curved, flat = t.convex(smooth, other), t.forall(other, t.differentiable(smooth, other))
    bent, stuck = t.forall(j, t.convex(h(j, u), u)), is_least_on_axes(F, other, point)
    given = [curved, flat, bent, stuck]
    yield Definition(
        "Coordinate descent stops where no single coefficient can do better. Could several together still do better? "
        "Take a smooth convex function $g$ plus a convex term $h_k$ for each coordinate, as the lasso is.",
        F,
    )
    cancels = t.subgradient(-t.derivative(smooth, other[j], point), h(j, u), u, point[j])

    @cache
    def on_one_axis() -> Theorem:
        way, charge = (u - point[j]) * t.identity(n)[:, j], h(j, u) - h(j, point[j])
        share = s * (u - point[j])
        lowest = at(rules.assume(stuck), j, share)
        chord = laws.under_chord(at(rules.assume(bent), j), point[j], u, s, SMALL)
        rise = laws.moved(smooth, other, point + s * way) - laws.moved(smooth, other, point)
        bound = show(rise >= s * -charge, lowest, laws.one_term_changes(h, point, j, share), chord)
        limit = laws.slope_bound(rules.assume(curved), point, way, bound)
        differentiable = at(rules.assume(flat), point)
        linear = use(nonsmooth.smooth_slope(smooth, other, point, way), curved, differentiable)
        return rules.generalise(j, everywhere(cancels, u, limit, linear, differentiable))

    yield Step(
        "Suppose that $x$ is best along axis $j$, and move that coordinate a share $s$ of the way to $u$. By convexity "
        "$h_j$ rises by at most that share of its whole change. Divide by $s$ and let it shrink: the change in $g$ "
        "becomes a partial derivative, and what is left says that its negative is a subgradient of $h_j$.",
        Claim(t.forall(j, cancels), given),
        on_one_axis,
    )
    least = t.minimises(point, F, other)

    def everywhere_else() -> Theorem:
        tangent = use(convexity.tangent(smooth, other, point), curved, at(rules.assume(flat), point))
        return everywhere(least, other, at(tangent, other), rules.generalise(j, at(on_one_axis(), j, other[j])))

    yield Step(
        "Add the subgradient inequalities over the coordinates of any other point. The terms $h_j$ gain at least what "
        "the tangent plane of $g$ loses, and $g$ lies above that plane. So no point is lower. The argument needs every "
        "corner of $F$ to belong to a single coordinate.",
        Claim(least, given),
        everywhere_else,
        result=True,
    )

    def at_rest(solver: Any, data: Mapping[Term, Any]) -> list[dict[Term, Any]]:
        """The last point, if the solver stopped early there or its last sweep did not move."""
        fit, path = iterates(solver, data, "coordinate", PATIENCE)
        still = fit.iterations < PATIENCE or abs(path[-1] - path[-2]).max() <= 1e-14 * abs(path[-1]).max()
        return [{theta: path[-1]}] if still else []

    yield Comparison("lasso", Claim(is_balanced(theta), [PENALISED]), (theta,), at_rest, X)


@mistake("erratum-simultaneous-update", "All the coordinates can move at once", about="lasso-coordinate-update")
def simultaneous_update() -> Iterator[Part]:
    yield Step(
        "Each update is best only while the others hold still. Columns that are alike each make up for the whole "
        "residual, so together they overshoot. Update one coefficient, and the residual, before turning to the next.",
        Claim(loss_at(t.build(j, None, UPDATE)) <= P, [PENALISED, t.forall(j, HAS_COLUMN)]),
    )


@mistake("erratum-coordinate-minimum", "Best along every axis means best", about="coordinate-minimum")
def any_convex_function() -> Iterator[Part]:
    yield Step(
        "Convexity alone is not enough. If a sharp crease runs across the axes, a move along any axis climbs one of "
        "its walls, although the floor of the crease still slopes down. A penalty on differences of coefficients has "
        "such creases.",
        Claim(t.minimises(point, f(other), other), [CONVEX, is_least_on_axes(f(other), other, point)]),
    )
