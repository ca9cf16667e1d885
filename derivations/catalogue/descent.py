"""Gradient descent: its update, and the step sizes at which it converges."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from derivations import terms as t
from derivations.catalogue import rates
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import (
    J_SUM,
    ONES_COLUMN,
    D,
    I,
    J,
    X,
    alpha,
    at_point,
    eta,
    features,
    j,
    lam,
    m,
    n,
    optimum,
    penalised,
    slope,
    theta,
    y,
)
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import spectra
from derivations.search import applied, at, equivalence, flipped, parts, rewrite, settled, show
from derivations.search.calculus import gradient, hessian
from derivations.search.tidy import tidy
from derivations.terms import Claim, Term, eq

q, following = t.scalar("q"), t.vector(r"\theta^{+}", n + 1, origin=0)
ITERATES = 4  # compared on each example


def update(loss: Term, size: Term = alpha) -> Term:
    return theta - size * t.derivative(loss, theta)


def is_stationary(loss: Term) -> Term:
    return eq(t.derivative(loss, theta, optimum), 0)


def curvature(loss: Term) -> tuple[Term, Term, Term]:
    """The Hessian, and its least and greatest eigenvalues."""
    H = t.named("H", hessian(loss, theta).result)
    return H, t.named(r"\mu", t.eigmin(H)), t.named("L", t.eigmax(H))


def rate(loss: Term, size: Term = alpha) -> Term:
    _, least, greatest = curvature(loss)
    return t.named(r"\rho", t.maximum(abs(1 - size * least), abs(1 - size * greatest)), size)


def _path(descend: Any, data: Mapping[Term, Any], size: float | None) -> tuple[Any, list[tuple[Any, Any]]]:
    """A short run from a start that is nothing special, with each iterate beside the next."""
    path = [data[X].sum(axis=0) - data[y][0]]
    fit = descend(
        features(data), data[y], data.get(lam, 0), size, start=path[0], max_iter=ITERATES, callback=path.append
    )
    return fit, [*pairwise(path)]


def follows(formula: Term, *given: Term) -> Comparison:
    """Each iterate of `numerics.gradient_descent` is the formula's value at the one before."""

    def run(descend: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        size = data[m] / ((data[X] ** 2).sum() + data.get(lam, 0))  # at most 1/L
        for before, after in _path(descend, data, size)[1]:
            yield {alpha: size, theta: before, following: after}

    claim = Claim(eq(following, formula), [ONES_COLUMN, *given])
    return Comparison("gradient_descent", claim, (alpha, theta, following), run)


@derivation("descent-update", "Gradient descent", uses=["gradient", "hessian", "ridge-gradient"])
def descent_update(loss: Term = J, as_sum: Term = J_SUM) -> Iterator[Part]:
    ridge, k = penalised(loss, D), t.index("k", 1, n)
    plain, shrinking = (theta - alpha * gradient(f, theta, [t.symmetric(D)]).result for f in (loss, ridge))

    def coordinate(f: Term, position: Term, value: Term) -> Claim:
        return Claim(eq(theta[position] - alpha * t.derivative(f, theta[position]), value))

    def moved(position: Term) -> Term:
        return tidy(alpha * gradient(as_sum, theta[position]).result)

    yield Step(
        r"The gradient points uphill, so take a step of size $\alpha$ against it. Each coefficient moves by the "
        "errors weighted with its own feature. All of them must be computed from the same old "
        r"$\theta$: updating one before computing the next is a different method.",
        coordinate(loss, j, theta[j] - moved(j)),
        result=True,
    )
    yield Step(
        "As a vector, the step is one product with $X$ and one with its transpose. No matrix is ever inverted, "
        "which is why descent suits problems too large for the normal equations.",
        Claim(eq(update(loss), tidy(plain))),
        result=True,
    )
    yield Step(
        "With the ridge penalty the intercept moves just as before, since it is not charged for.",
        coordinate(ridge, t.as_term(0), theta[0] - moved(t.as_term(0))),
        result=True,
    )
    decay = tidy(1 - alpha * hessian(lam * t.summation(k, theta[k] ** 2) / (2 * m), theta[slope]).result)
    yield Step(
        "Every other coefficient is first multiplied by a factor just under 1, and then takes the usual step. "
        "This is why the penalty is also called weight decay.",
        coordinate(ridge, slope, decay * theta[slope] - moved(slope)),
        result=True,
    )
    yield Step("The matrix $D$ puts both cases in one line.", Claim(eq(update(ridge), tidy(shrinking))), result=True)
    H = curvature(loss)[0]
    yield Definition("To see where the steps lead we need the Hessian, which is the same at every point.", H)
    yield Step(
        r"Let $\theta^{*}$ be a minimiser. The gradient is zero there and changes at the constant rate $H$.",
        Claim(eq(t.derivative(loss, theta), H * (theta - optimum)), [is_stationary(loss)]),
    )
    yield Step(
        "So every step multiplies the error by one and the same matrix. Whether descent converges, and how fast, "
        "is a question about the powers of that matrix.",
        Claim(eq(update(loss) - optimum, (I - alpha * H) * (theta - optimum)), [is_stationary(loss)]),
        result=True,
    )
    H_ridge = t.named(r"H_\lambda", hessian(ridge, theta, given=[t.symmetric(D)]).result)
    yield Definition("The ridge loss has a constant Hessian too.", H_ridge)
    yield Step(
        "Its errors obey the same law.",
        Claim(eq(update(ridge) - optimum, (I - alpha * H_ridge) * (theta - optimum)), [is_stationary(ridge)]),
        result=True,
    )
    yield follows(plain)
    yield follows(shrinking, lam > 0)


@derivation("descent-step-size", "How large a step", uses=["descent-update", "convexity"])
def step_size(loss: Term = J) -> Iterator[Part]:
    H, mu, L = curvature(loss)
    g, rho, M = t.derivative(loss, theta), rate(loss), I - alpha * H
    error, ends = theta - optimum, (1 - alpha * mu, 1 - alpha * L)
    after, best = at_point(loss, update(loss)), 2 / (L + mu)
    given = [mu > 0, is_stationary(loss)]

    yield Definition("The loss is a bowl. Its gentlest curvature is the least eigenvalue of $H$.", mu)
    yield Definition("Its sharpest curvature is the greatest.", L)
    yield Step(
        "The loss is quadratic, so its Taylor series ends at the second order. A step gains in proportion to "
        r"$\alpha$, and the curvature takes back an amount that grows as $\alpha^2$.",
        Claim(eq(after, loss - alpha * t.norm(g) ** 2 + alpha**2 / 2 * (g.T * H * g))),
    )
    falls = after <= loss - alpha * (1 - alpha * L / 2) * t.norm(g) ** 2

    def falls_proof() -> Theorem:
        along = show(
            at_point(loss, theta - alpha * eta) <= loss - alpha * (g.T * eta) + alpha**2 * L / 2 * (eta.T * eta),
            *rates.rayleigh(H, eta),
        )
        return show(falls, at(rules.generalise(eta, along), g))

    yield Step(
        r"No direction curves more than $L$. So for $0 < \alpha < 2/L$ the loss falls at every step until the gradient "
        r"is zero, and the fall that we can promise is largest at $\alpha = 1/L$.",
        Claim(falls),
        falls_proof,
        result=True,
    )
    yield Definition(
        r"Along an eigenvector with eigenvalue $c$, a step multiplies the error by $1 - \alpha c$. "
        "The factor that is largest in size belongs to one of the two extremes.",
        rho,
    )

    symmetric = cache(lambda: show(t.symmetric(H)))
    law = cache(lambda: show(eq(update(loss) - optimum, M * error), given[1]))

    def sizes(bound: Term) -> list[Theorem]:
        return rules.split(at(rates.larger_size(), *ends, bound))

    shrinks = Claim(t.norm(update(loss) - optimum) ** 2 <= rho**2 * t.norm(error) ** 2, [alpha > 0, given[1]])

    @cache
    def shrinks_proof() -> Theorem:
        stretch = applied(
            at(rates.shrinks(), H, alpha, rho, error), symmetric(), rules.assume(alpha > 0), sizes(rho)[0]
        )
        return rewrite(flipped(law()), lambda z: t.norm(z) ** 2 <= shrinks.statement.args[1], stretch)

    yield Step(
        "Every error is a sum of such eigenvectors, at right angles to each other, so none shrinks more slowly.",
        shrinks,
        shrinks_proof,
    )
    sharp = Claim(rho <= q, [q >= 0, t.semidefinite(q**2 * I, M.T * M)])

    def sharp_proof() -> Theorem:
        return applied(
            sizes(q)[1], applied(at(rates.sharp(), H, alpha, q), symmetric(), *map(rules.assume, sharp.given))
        )

    yield Step(
        "And no smaller factor $q$ holds for every error, because the start may lie along the worst eigenvector. "
        r"So $\rho$ is exactly the worst-case rate.",
        sharp,
        sharp_proof,
    )
    safe, converges = t.all_of(alpha > 0, alpha < 2 / L), t.converges(update(loss), theta, optimum)

    def between(fact: Theorem) -> list[Theorem]:
        """The parts of a fact about any 0 < a ≤ b, at μ and L."""
        return rules.split(applied(fact, rules.assume(mu > 0), applied(at(rates.ordered(), H), symmetric())))

    def converges_proof() -> Theorem:
        _, suffices, needed = between(at(rates.safe_steps(), mu, L, alpha))
        small = applied(sizes(t.as_term(1))[2], applied(suffices, rules.assume(safe)))
        square = applied(at(rates.square_below_one(), rho, *ends), small, sizes(rho)[0])
        everywhere = rules.generalise(theta, settled(shrinks_proof(), *parts(rules.assume(safe))))
        enough = applied(spectra.contraction(update(loss), theta, optimum, rho**2), square, everywhere)
        premises = (
            rules.generalise(theta, law()),
            rules.assume(converges),
            applied(at(rates.stuck(), H, alpha), symmetric()),
        )
        inside = applied(spectra.stability(update(loss), theta, optimum, M, ends[1]), *premises)
        return equivalence(rules.suppose(converges, applied(needed, inside)), rules.suppose(safe, enough))

    yield Step(
        r"Both factors are less than 1 in size exactly when $\alpha$ is positive and below $2/L$. At $2/L$ the error "
        "along the sharpest direction flips its sign for ever, and beyond that it grows.",
        Claim(t.iff(converges, safe), given),
        converges_proof,
        result=True,
    )
    fastest = (L - mu) / (L + mu)

    def balanced() -> list[Theorem]:
        return between(at(rates.balanced(), mu, L, alpha, rho))

    yield Step(
        "A longer step helps the gentle direction and overshoots in the sharp one. The two balance where their "
        "factors are equal and opposite.",
        Claim(eq(rate(loss, best), fastest), [mu > 0]),
        lambda: balanced()[0],
        result=True,
    )
    yield Step(
        r"Any other step is worse in one of the two. The best rate is close to 1 when $L$ is many times $\mu$: "
        "a long narrow valley is slow whatever the step, and the cure is to scale the features.",
        Claim(rho >= fastest, [mu > 0]),
        lambda: applied(balanced()[1], sizes(rho)[0]),
        result=True,
    )
    value = t.scalar("output")

    def run(descend: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit, pairs = _path(descend, data, None)
        for (before, _), reached in zip(pairs, fit.history[1:], strict=True):
            yield {alpha: fit.step, q: fit.lipschitz, theta: before, value: reached}

    reported = t.all_of(eq(q, L), eq(alpha * L, 1), eq(value, after), value <= falls.args[1])
    yield Comparison("gradient_descent", Claim(reported, [ONES_COLUMN]), (alpha, q, theta, value), run)


@mistake("erratum-any-step", "A gradient step never raises a convex loss", about="descent-step-size")
def any_step() -> Iterator[Part]:
    yield Step(
        "The gradient gives a direction that goes down at first, and says nothing of how far. A step that is too long "
        "crosses the valley and lands higher up the other side.",
        Claim(at_point(J, update(J)) <= J, [alpha > 0, ONES_COLUMN]),
    )


@mistake("erratum-edge-step", "Below 2/L, a larger step always converges faster", about="descent-step-size")
def edge_step() -> Iterator[Part]:
    _, mu, L = curvature(J)
    beta = t.scalar(r"\beta")
    yield Step(
        r"The bound $2/L$ is where convergence ends, not where it is best. Close to it the iterates bounce from wall "
        r"to wall and hardly descend: past $2/(L + \mu)$ the rate $\rho$ gets worse again.",
        Claim(rate(J, beta) <= rate(J, alpha), [mu > 0, alpha > 0, alpha < beta, beta < 2 / L, ONES_COLUMN]),
    )
