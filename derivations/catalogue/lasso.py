"""The lasso: when a point is its minimiser, and its solution for a single coefficient."""

from collections.abc import Iterator
from functools import cache

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue import notation
from derivations.catalogue.convex_laws import SMALL, a, c, s, w, x, z
from derivations.catalogue.lasso_notation import (
    PENALISED,
    P,
    X,
    correlations,
    eta,
    fitted,
    j,
    loss_at,
    pull,
    soft,
    solves,
    theta,
)
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import i, lam, m, n, y
from derivations.catalogue.subgradients import abs_rule, balanced, supports_abs
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth, order
from derivations.search import (
    at,
    at_each,
    chained,
    discharge,
    each_way,
    everywhere,
    flipped,
    for_all,
    forwards,
    law,
    mirrored,
    parts,
    restated,
    rewrite,
    show,
    use,
)
from derivations.terms import Claim, Term, eq

g = t.vector("g", n)
SIZE = t.norm(theta, 1)


def is_balanced(point: Term, penalty: Term = lam) -> Term:
    """The conditions for a minimiser, coefficient by coefficient."""
    return t.forall(j, balanced(pull(point), point[j], penalty))


@cache
def _separately() -> Theorem:
    """∀g: g ∈ ∂‖θ‖₁ ⇔ each gⱼ ∈ ∂|θⱼ|."""
    whole, each = t.subgradient(g, SIZE, theta), t.forall(j, supports_abs(g[j], theta[j]))
    summed = everywhere(whole, eta, rules.generalise(j, at(rules.assume(each), j, eta[j])))
    shifted = at(rules.assume(whole), laws.along_axis(theta, j, z - theta[j]))
    single = laws.one_term_changes(lambda k, entry: abs(entry), theta, j, z - theta[j])
    return rules.generalise(g, each_way(summed, rules.generalise(j, everywhere(each.body, z, shifted, single))))


@cache
def _optimality() -> Theorem:
    """θ minimises P ⇔ c/λ ∈ ∂‖θ‖₁."""
    least, member = solves(theta), t.subgradient(correlations() / lam, SIZE, theta)
    way = eta - theta
    curve = order.square(X * way)
    enough = everywhere(least, eta, at(rules.assume(member), eta), curve, PENALISED)
    slope, bend = lam * (t.norm(eta, 1) - SIZE) - correlations().T * way, t.norm(X * way) ** 2 / 2
    chord = rules.generalise(j, rules.detach(at(laws.triangle(), theta[j], eta[j], s), rules.assume(SMALL)))
    rise = show(s * slope + s**2 * bend >= 0, at(rules.assume(least), theta + s * way), chord, PENALISED)
    first_order = use(at(laws.first_order_wins(), slope, bend), curve, for_all([s], rules.suppose(SMALL, rise)))
    return each_way(enough, everywhere(member, eta, first_order, PENALISED))


@cache
def balance() -> Theorem:
    """∀θ: θ minimises P ⇔ `is_balanced(θ)`."""
    scaled = restated(balanced(c / lam, x), balanced(c, x, lam), PENALISED)
    rule = for_all([c, x], discharge(chained(at(abs_rule(), c / lam, x), scaled), PENALISED))
    each = rewrite(
        show(eq(pull() / lam, (correlations() / lam)[j]), PENALISED),
        lambda slope: t.iff(supports_abs(slope, theta[j]), is_balanced(theta).body),
        at(rule, pull(), theta[j]),
    )
    links = chained(_optimality(), at(_separately(), correlations() / lam), at_each(j, each))
    return rules.generalise(theta, discharge(links, PENALISED))


def _zero_solves() -> Theorem:
    zero, bounded = t.zeros(n), nonsmooth.maximum_norm(X.T * y, lam)
    each = restated(is_balanced(zero).body, bounded.conclusion.args[1].body)
    return chained(at(balance(), zero), at_each(j, each), mirrored(bounded))


def ends_at(method: str, statement: Term) -> Comparison:
    """A method that ends at the exact solution gives a θ that satisfies the statement."""
    claim = Claim(statement, [PENALISED])
    return Comparison("lasso", claim, (theta,), lambda f, data: [{theta: fitted(f, data, method).theta}], X)


@derivation("lasso-optimality", "The lasso and its minimisers", uses=["ridge-solution", "subgradient-optimality"])
def lasso_optimality() -> Iterator[Part]:
    given, way = [PENALISED], eta - theta
    yield Definition(
        "Ridge makes coefficients small, but hardly ever zero. The lasso charges for their absolute values instead, "
        "and that drops features altogether. We leave the intercept out, since centring the data removes it. So from "
        "here on $X$ has no column of ones, and the coefficients are numbered from 1.",
        P,
    )
    yield Definition(
        "Minus the gradient of the squared error holds the correlation of each column with the residual. "
        "Think of $c_j$ as the pull of the data on the coefficient $j$.",
        correlations(),
    )
    change = lam * (t.norm(eta, 1) - SIZE) - correlations().T * way + t.norm(X * way) ** 2 / 2
    yield Step(
        r"Compare $\theta$ with any other point $\eta$. The loss changes by what the penalty charges, less what the "
        "pull gains, plus a square.",
        Claim(eq(loss_at(eta) - P, change)),
    )
    yield Step(
        r"If the penalty always charges at least what the pull gains, no $\eta$ is better; that is the definition of "
        r"a subgradient. If it does not for some $\eta$, go a small share $s$ of the way there. That keeps at least "
        "the share $s$ of the net gain but only $s^2$ of the square, so a short enough step lowers the loss.",
        Claim(t.iff(solves(theta), t.subgradient(correlations() / lam, SIZE, theta)), given),
        _optimality,
        result=True,
    )
    yield Step(
        "The penalty has one term for each coefficient. Moving one coefficient tests one term, "
        "and the inequalities of the terms add up to that of the sum.",
        Claim(t.iff(t.subgradient(g, SIZE, theta), t.forall(j, supports_abs(g[j], theta[j])))),
        lambda: at(_separately(), g),
    )
    yield Step(
        r"So at a minimiser no pull exceeds $\lambda$, and a coefficient that is not zero is pulled outwards by "
        r"exactly $\lambda$. Any weaker pull leaves its coefficient at zero.",
        Claim(t.iff(solves(theta), is_balanced(theta)), given),
        lambda: at(balance(), theta),
        result=True,
    )
    yield Step(
        r"At $\theta = 0$ the residual is $y$ and the equations hold by themselves. So from a finite penalty on, the "
        "lasso keeps no feature at all. A search for the best penalty starts there and works downwards.",
        Claim(t.iff(solves(t.zeros(n)), lam >= t.norm(X.T * y, "inf")), given),
        _zero_solves,
        result=True,
    )
    yield ends_at("auto", is_balanced(theta))
    yield ends_at("auto", t.implies(lam >= t.norm(X.T * y, "inf"), eq(theta, 0)))


@cache
def shrunk_balance() -> Theorem:
    """∀x, z, w > 0: x = S(z, w) ⇔ |z − x| ≤ w and (z − x)x = w|x|."""
    best, even = soft(z, w), balanced(z - x, x, w)
    cases = [(z > w, z - w, z > 0), (z < -w, z + w, z < 0), (t.all_of(z <= w, z >= -w), t.as_term(0), w > 0)]

    def within(case: Term, value: Term, side: Term) -> Theorem:
        facts = (case, w > 0, show(side, case, w > 0))
        there = show(balanced(z - value, value, w), *facts)
        return rules.suppose(case, rewrite(show(eq(value, best), *facts), lambda v: balanced(z - v, v, w), there))

    either = show(t.any_of(*(case for case, *_ in cases)))
    exists = rules.by_cases(either, balanced(z - best, best, w), [within(*case) for case in cases])
    # Two balanced points would each bound the other's pull, and the two bounds add up to (x - a)² ≤ 0.
    rival = balanced(z - a, a, w)
    crossed = [use(at(laws.weighted_size(), z - p, q, w), balanced(z - p, p, w).args[0]) for p, q in ((x, a), (a, x))]
    close = use(order.vanishing_square(x - a), *crossed, even.args[1], rival.args[1])
    unique = law([a], rival, eq(x, a), discharge(close, even, rival))
    balances = rewrite(flipped(rules.assume(eq(x, best))), lambda v: balanced(z - v, v, w), exists)
    return for_all([x, z, w], rules.suppose(w > 0, each_way(rules.detach(at(unique, best), exists), balances)))


def parabola(where: Term, curvature: Term, pull: Term, weight: Term) -> Term:
    return curvature * where**2 / 2 - pull * where + weight * abs(where)


@cache
def least_of_parabola() -> Theorem:
    """∀a > 0, c, w > 0, z: z = S(c, w)/a ⇒ for all x, `parabola` at x exceeds that at z by a(x − z)²/2 or more."""
    premise = t.all_of(a > 0, w > 0, eq(z, soft(c, w) / a))
    even = forwards(use(at(shrunk_balance(), a * z, c, w), premise), show(eq(a * z, soft(c, w)), premise))
    bounded, touching = parts(even)
    under = use(at(laws.weighted_size(), c - a * z, x, w), bounded)
    touching = show(eq((c - a * z) * z, w * abs(z)), touching, rules.split(rules.assume(premise))[0])
    rise = show(parabola(x, a, c, w) >= parabola(z, a, c, w) + a * (x - z) ** 2 / 2, under, touching)
    return for_all([a, c, w, z], rules.suppose(premise, rules.generalise(x, rise)))


def only_minimiser(least: Term, best: Term, curvature: Term, rise: Theorem, *facts: Theorem | Term) -> Theorem:
    """`least` (x minimises f) ⇔ x = best, from ∀x: f(x) ≥ f(best) + curvature ‖x − best‖²/2."""
    variable, function, point = least.args
    square = order.square(point - best)
    distance, positive = square.conclusion.args[0], show(curvature > 0, *facts)
    growth = laws.times(curvature, distance, square, positive)
    lowest = everywhere(t.minimises(best, function, variable), point, at(rise, point), growth, *facts)
    none = show(curvature * distance <= 0, at(rise, point), at(rules.assume(least), best), *facts)
    close = use(order.vanishing_square(point - best), use(at(laws.divided(), distance, 0, curvature), none, positive))
    there = rewrite(flipped(rules.assume(eq(point, best))), lambda p: t.minimises(p, function, variable), lowest)
    return each_way(there, show(eq(point, best), close))


@derivation("soft-threshold", "One coefficient: soft thresholding", uses=["lasso-optimality"])
def soft_threshold() -> Iterator[Part]:
    given, best = [PENALISED], soft(z, lam)
    loss = t.named("p", (x - z) ** 2 / 2 + lam * abs(x), x)
    yield Definition("The smallest lasso has one coefficient $x$, which the data would like to be $z$.", loss)
    yield Definition(r"Its solution will be $z$ moved towards zero by $\lambda$, stopping when it gets there.", best)
    yield Step(
        "Written out, that is three cases, of which the middle one is flat.",
        Claim(eq(best, t.cases((z - lam, z > lam), (z + lam, z < -lam), (0, t.TRUE))), given),
    )
    yield Step(
        r"The pull on $x$ is $z - x$. For $x > 0$ it must equal $\lambda$, which needs $z > \lambda$. For $x < 0$ it "
        r"must equal $-\lambda$, which needs $z < -\lambda$. For $x = 0$ it need only be at most $\lambda$ in size. "
        "Each $z$ falls under exactly one case.",
        Claim(t.iff(eq(x, best), balanced(z - x, x, lam)), given),
        lambda: use(at(shrunk_balance(), x, z, lam), PENALISED),
    )
    grows = loss >= laws.moved(loss, x, best) + (x - best) ** 2 / 2

    def rise() -> Theorem:
        return rules.generalise(x, show(grows, at(use(at(least_of_parabola(), 1, z, lam, best), PENALISED), x)))

    yield Step(
        "There the slopes of the two terms cancel, and the curvature of the square is left.",
        Claim(grows, given),
        lambda: at(rise(), x),
    )
    least = t.minimises(x, loss, x)
    yield Step(
        "So every other point is strictly worse. Ridge would divide $z$ by a constant, which never gives zero unless "
        "$z$ is zero; the lasso subtracts a constant, which does.",
        Claim(t.iff(least, eq(x, best)), given),
        lambda: only_minimiser(least, best, t.as_term(1), rise()),
        result=True,
    )
    yield Comparison("soft_threshold", Claim(eq(x, best), given), (x,), lambda f, data: [{x: f(data[z], data[lam])}])
    yield Comparison(
        "soft_threshold",
        Claim(eq(theta, soft(eta, lam)), given),
        (theta,),
        lambda f, data: [{theta: f(data[eta], data[lam])}],
    )


@mistake("erratum-penalty-sum", "The penalty loses its λ when written as a sum", about="lasso-optimality")
def penalty_sum() -> Iterator[Part]:
    errors = t.summation(i, (X[i, :] * theta - y[i]) ** 2) / 2
    yield Step(
        r"The norm is the sum of the absolute values, and $\lambda$ multiplies all of it. "
        "Without it there is no way to choose how much the penalty counts.",
        Claim(eq(P, errors + t.summation(j, abs(theta[j]))), [PENALISED]),
    )
    squares = t.summation(notation.slope, notation.theta[notation.slope] ** 2)
    yield Step(
        r"The same slip is made with ridge. Either one goes unseen at $\lambda = 1$.",
        Claim(eq(notation.J_RIDGE, notation.J_SUM.args[0] + squares / (2 * m)), [PENALISED]),
    )
