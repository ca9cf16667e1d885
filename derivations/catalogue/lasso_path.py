"""How close a lasso fit is to the best, and how the best moves with the penalty."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue.convex_laws import a, c, w, x
from derivations.catalogue.lasso import balance, ends_at, is_balanced
from derivations.catalogue.lasso_notation import (
    PENALISED,
    P,
    X,
    correlations,
    eta,
    fitted,
    iterates,
    j,
    loss_at,
    pull,
    solves,
    theta,
)
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation
from derivations.catalogue.notation import lam, m, n, y
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth, order
from derivations.search import at, backwards, discharge, for_all, forwards, law, rewrite, show, use
from derivations.terms import Claim, Term, eq

u = t.vector("u", m)
DUAL = t.named("B", y.T * u - t.norm(u) ** 2 / 2, u)
FEASIBLE = t.norm(X.T * u, "inf") <= lam
STRONGEST = t.norm(correlations(), "inf")
SCALED_RESIDUAL = t.named(r"\hat{u}", (lam / t.maximum(lam, STRONGEST)) * (y - X * theta))
GAP = P - laws.moved(DUAL, u, SCALED_RESIDUAL)


@cache
def _weak_duality() -> Theorem:
    """∀u, θ: ‖Xᵀu‖∞ ≤ λ ⇒ B(u) ≤ P(θ)."""
    small = at(forwards(nonsmooth.maximum_norm(X.T * u, lam)), j)
    each = rules.generalise(j, use(at(laws.weighted_size(), (X.T * u)[j], theta[j], lam), small))
    return law([u, theta], FEASIBLE, DUAL <= P, each, order.square(y - X * theta - u))


@cache
def _scaling_fits() -> Theorem:
    """Shown for any divisor w that is at least λ and every correlation."""
    enough = t.all_of(w > 0, STRONGEST <= w)
    small = at(forwards(nonsmooth.maximum_norm(correlations(), w), rules.split(rules.assume(enough))[1]), j)
    bounded = nonsmooth.maximum_norm(X.T * ((lam / w) * (y - X * theta)), lam)
    each = rules.generalise(j, show(bounded.conclusion.args[1].body, small, enough, PENALISED))
    rule = for_all([w], rules.suppose(enough, discharge(backwards(bounded, each), enough)))
    larger = law([a], PENALISED, t.all_of(t.maximum(lam, a) > 0, a <= t.maximum(lam, a)))
    return use(at(rule, t.maximum(lam, STRONGEST)), use(at(larger, STRONGEST), PENALISED))


def _certified() -> Theorem:
    rule = law([u], FEASIBLE, P - loss_at(eta) <= P - DUAL, use(at(_weak_duality(), u, eta), FEASIBLE))
    return use(at(rule, SCALED_RESIDUAL), _scaling_fits())


def _no_gap() -> Theorem:
    even = at(forwards(at(balance(), theta)), j)
    bounded, touching = (rules.generalise(j, part) for part in rules.split(even))
    strongest = backwards(nonsmooth.maximum_norm(correlations(), lam), bounded)
    divisor = use(at(law([a], a <= lam, eq(lam, t.maximum(lam, a))), STRONGEST), strongest)

    def closed(by: Term) -> Term:
        return eq(P - laws.moved(DUAL, u, (lam / by) * (y - X * theta)), 0)

    return discharge(rewrite(divisor, closed, show(closed(lam), touching, PENALISED)), divisor, PENALISED)


def _certificates() -> Iterator[Comparison]:
    certificate = t.scalar(r"\mathrm{certificate}")

    def unfinished(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        for method in ("subgradient", "coordinate", "ista", "fista"):
            fit = iterates(solver, data, method, 2)[0]
            yield {theta: fit.theta, certificate: fit.certificate}

    def exact(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fits = (fitted(solver, data, method) for method in ("auto", "lars"))
        return ({theta: fit.theta, certificate: fit.certificate} for fit in fits)

    yield Comparison("lasso", Claim(eq(certificate * P, GAP), [PENALISED]), (theta, certificate), unfinished)
    yield Comparison(
        "lasso", Claim(t.all_of(eq(GAP, 0), eq(certificate, 0)), [PENALISED]), (theta, certificate), exact, X
    )


@derivation("lasso-duality-gap", "When to stop: the duality gap", uses=["lasso-optimality"])
def duality_gap() -> Iterator[Part]:
    yield Definition(
        "An iteration that has slowed down need not be near the minimum. To know how near it is we need a floor under "
        "the loss. Take any vector $u$ with an entry for each sample, as a guess at the best residual.",
        DUAL,
    )
    rest = t.norm(y - X * theta - u) ** 2 / 2 + t.summation(j, lam * abs(theta[j]) - (X.T * u)[j] * theta[j])
    yield Step("Complete the square in $u$. What is left has a term for each coefficient.", Claim(eq(P - DUAL, rest)))
    yield Step(
        r"If no column has a correlation with $u$ above $\lambda$, none of these terms is negative. "
        r"So $B(u)$ is a floor under the loss at every $\theta$, the best one included.",
        Claim(DUAL <= P, [PENALISED, FEASIBLE]),
        lambda: use(at(_weak_duality(), u, theta), FEASIBLE),
        result=True,
    )
    yield Definition("A solver has a guess at hand: its own residual, shrunk if need be.", SCALED_RESIDUAL)
    yield Step(
        r"The factor brings the largest correlation down to $\lambda$.",
        Claim(laws.moved(FEASIBLE, u, SCALED_RESIDUAL), [PENALISED]),
        _scaling_fits,
    )
    yield Step(
        r"So no point $\eta$ improves on $\theta$ by more than the gap to this floor, which can be computed without "
        "knowing the solution. The solvers return the gap as a share of the loss, and stop when that is small.",
        Claim(P - loss_at(eta) <= GAP, [PENALISED]),
        _certified,
        result=True,
    )
    yield Step(
        "At a minimiser the residual needs no shrinking and every term above vanishes, so the test can be met.",
        Claim(eq(GAP, 0), [PENALISED, solves(theta)]),
        _no_gap,
    )
    yield from _certificates()


k = t.size("k")
E, active = t.matrix("E", n, k), t.vector(r"\theta_A", k)
X_A, SIGNS = t.named("X_A", X * E), t.named("s", E.T * t.sign(theta))
GRAM = X_A.T * X_A
SUPPORT = [eq(theta, E * active), t.forall(j, t.implies(eq(theta[j], 0), eq(E[j, :], 0)))]
SEGMENT = eq(active, GRAM.inv() * (X_A.T * y - lam * SIGNS))
SYSTEM = eq(GRAM * active, X_A.T * y - lam * SIGNS)


@cache
def _tight() -> Theorem:
    """Eᵀc = λs: a row of E is zero, or else its coefficient is not and has a pull of λ times its sign."""
    column = t.index("l", 1, k)
    masked = t.all_of(eq(c * x, lam * abs(x)), t.any_of(t.ne(x, 0), eq(a, 0)))
    rule = law([c, x, a], masked, eq(a * c, lam * a * t.sign(x)))
    touching = rules.split(at(forwards(at(balance(), theta)), j))[1]
    either = show(t.any_of(t.ne(theta[j], 0), eq(E[j, column], 0)), at(rules.assume(SUPPORT[1]), j))
    each = rules.detach(at(rule, pull(), theta[j], E[j, column]), rules.join(touching, either))
    return show(eq(E.T * correlations(), lam * SIGNS), for_all([column, j], each))


@cache
def _system() -> Theorem:
    fits = rewrite(rules.assume(SUPPORT[0]), lambda point: eq(E.T * correlations(point), lam * SIGNS), _tight())
    return show(SYSTEM, fits)


@cache
def _segment() -> Theorem:
    """Shown for plain symbols, and then taken at X_A and the right side."""
    A, right = t.matrix("A", m, k), t.vector("b", k)
    premise = t.all_of(t.full_column_rank(A), eq(A.T * A * active, right))
    rule = law([A, right], premise, eq(active, (A.T * A).inv() * right), show(t.invertible(A.T * A), premise))
    return use(at(rule, X_A, SYSTEM.args[1]), t.full_column_rank(X_A), _system())


def _knots() -> Iterator[Comparison]:
    level = t.scalar(r"\mu")

    def knots(solver: Any, data: Mapping[Term, Any]) -> list[tuple[Any, float]]:
        """Each point that the solver reports, with the penalty that it belongs to: the largest correlation."""
        path = [0 * data[X][0]]
        fitted(solver, data, "lars", callback=path.append)
        return [(point, abs(data[X].T @ (data[y] - data[X] @ point)).max()) for point in path]

    def midpoints(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        for (start, high), (end, low) in pairwise(knots(solver, data)):
            yield from ({theta: end, level: low}, {theta: (start + end) / 2, level: (high + low) / 2})

    def supports(solver: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        for point, penalty in knots(solver, data):
            if len(kept := point.nonzero()[0]) == data[k]:
                picks = [[float(row == column) for column in kept] for row in range(data[n])]
                yield {theta: point, level: penalty, active: point[kept], E: picks}

    yield Comparison("lasso", Claim(is_balanced(theta, level), [PENALISED]), (theta, level), midpoints, X)
    formula = Claim(laws.moved(SEGMENT, lam, level), [PENALISED, k <= m, k <= n])
    yield Comparison("lasso", formula, (theta, level, active, E), supports, X.T * X)
    yield ends_at("lars", is_balanced(theta))


@derivation("lars-segment", "The path is piecewise linear", uses=["lasso-optimality", "normal-equations"])
def lars_segment() -> Iterator[Part]:
    given = [PENALISED, solves(theta), *SUPPORT]
    independent = [*given, t.full_column_rank(X_A)]
    yield Definition(
        r"Let $A$ be the support of a minimiser, the $k$ places where it is not zero, and let $E$ have their unit "
        r"vectors as columns. Then $\theta = E \theta_A$, and $E$ has a row of zeros wherever $\theta$ is zero; we use "
        "nothing else about it. It picks out the columns that take part.",
        X_A,
    )
    yield Definition("It also picks out the signs of their coefficients.", SIGNS)
    yield Step(
        r"On the support the absolute values have no corner, so each pull is exactly $\lambda$ times the sign.",
        Claim(eq(E.T * correlations(), lam * SIGNS), given),
        _tight,
    )
    yield Step(
        "Write out the residual. These are the normal equations of the chosen columns, with a shifted right side.",
        Claim(SYSTEM, given),
        _system,
    )
    yield Step(
        "With independent columns they have one solution. The hard part of the lasso is thus only to find the support "
        "and the signs.",
        Claim(SEGMENT, independent),
        _segment,
        result=True,
    )
    line = eq(active, GRAM.inv() * X_A.T * y - lam * GRAM.inv() * SIGNS)
    yield Step(
        r"That is least squares on the support, less $\lambda$ times a fixed direction. So the solution moves along a "
        r"straight line as $\lambda$ falls, until a coefficient reaches zero or another correlation reaches $\lambda$. "
        "Least angle regression (LARS) jumps from one such knot to the next, and so finds the whole path exactly.",
        Claim(line, independent),
        lambda: show(line, _segment()),
        result=True,
    )
    yield from _knots()
