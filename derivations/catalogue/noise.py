"""What the noise does to the fit: unequal variances, and the bias and covariance of the estimates."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from derivations import terms as t
from derivations.catalogue.arguments import gaussian, most_likely
from derivations.catalogue.least_squares import stationary
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation
from derivations.catalogue.notation import (
    J_RIDGE,
    ONES_COLUMN,
    D,
    I,
    J,
    X,
    features,
    i,
    j,
    k,
    lam,
    m,
    n,
    theta,
    theta_hat,
    variance,
    y,
)
from derivations.catalogue.ridge import GIVEN, SYMMETRIC, invertible_with_intercept
from derivations.kernel import Theorem, rules
from derivations.search import at, equivalence, flipped, rewrite, settled, show
from derivations.search.calculus import gradient
from derivations.search.tidy import expand, tidy
from derivations.terms import Claim, Term, eq


@derivation("weighted-least-squares", "Samples of unequal precision", uses=["mle-least-squares", "normal-equations"])
def weighted_least_squares() -> Iterator[Part]:
    v = t.vector("v", m)
    given = [t.forall(i, v[i] > 0)]
    L = t.named("L", t.product(i, gaussian(y[i], X[i, :] * theta, v[i])), theta)
    W = t.named("W", t.diag(t.build(i, None, 1 / v[i])))
    loss = t.named("J_W", (X * theta - y).T * W * (X * theta - y) / (2 * m), theta)
    yield Definition("Let the noise of sample $i$ have a variance $v_i$ of its own, which we know.", L)
    logarithm = expand(t.log(L), given)
    yield Step(
        "In the logarithm each squared error is now divided by its variance: a miss counts for less where the "
        "measurement is poor.",
        Claim(eq(t.log(L), logarithm), given),
    )
    yield Definition("Put these weights on a diagonal.", W)
    yield Definition(r"The part that depends on $\theta$ is then a weighted loss.", loss)
    constant = tidy(t.substitute(logarithm, {theta: t.zeros(n + 1), y: t.zeros(m)}))
    falls = eq(t.log(L), constant - m * loss)
    falls_proof = cache(lambda: show(falls, *given))
    yield Step("The rest is the same for all coefficients.", Claim(falls, given), falls_proof)
    agreement = t.iff(t.minimises(theta_hat, -L, theta), t.minimises(theta_hat, loss, theta))
    yield Step(
        "As with equal variances, the most likely coefficients are those of least loss.",
        Claim(agreement, given),
        lambda: most_likely(falls_proof(), *given),
        result=True,
    )
    yield Step("The weights pass through the differentiation unchanged.", Claim(gradient(loss, theta).statement, given))
    system = stationary(loss)
    yield Step(
        "The weights are positive, so the loss is convex and its minimisers are where the gradient vanishes. These are "
        "the ordinary normal equations, after each sample has been divided by the standard deviation of its noise.",
        Claim(t.iff(t.minimises(theta, loss, theta), system.equation), given),
        result=True,
    )
    yield Comparison(
        "least_squares",
        Claim(system.equation, [ONES_COLUMN, *given]),
        (theta,),
        lambda fit, data: [{theta: fit(features(data), data[y], weights=1 / data[v]).theta}],
        system.matrix,
    )


noise = t.vector(r"\varepsilon", m, random=True)
C = t.matrix("C", n + 1, m, origin=(0, 1))
OBSERVED = t.named("y", X * theta + noise)
NOISE = [eq(t.expect(noise), 0), eq(t.covariance(noise), variance * t.identity(m))]
MEAN, SPREAD = eq(t.expect(C * OBSERVED), C * X * theta), eq(t.covariance(C * OBSERVED), variance * (C * C.T))


@cache
def _moments(of_mean: bool) -> Theorem:
    """The mean or the covariance of Cy, for every C."""
    return rules.generalise(C, show(MEAN, NOISE[0]) if of_mean else show(SPREAD, *NOISE))


@derivation("gauss-markov", "Bias, variance and the Gauss–Markov theorem", uses=["normal-equations", "ridge-solution"])
def gauss_markov() -> Iterator[Part]:
    gram, full_rank = stationary(J).matrix, t.full_column_rank(X)
    B = t.named("B", gram.inv() * X.T)
    estimate, given = t.named(theta_hat.name, B * OBSERVED), [full_rank, *NOISE]
    invertible = cache(lambda: show(t.invertible(gram), full_rank))

    def by(goal: Term, *facts: Theorem) -> Theorem:
        return settled(show(goal, invertible(), *facts), invertible())

    yield Definition(
        r"Suppose that the model is right, with true coefficients $\theta$. The noise has mean zero, and its "
        r"entries are uncorrelated and of equal variance $\sigma^2$. It need not be Gaussian.",
        OBSERVED,
    )
    yield Step(
        "A linear estimator is a fixed matrix $C$ times the targets. On average the noise drops out of it.",
        Claim(MEAN, NOISE[:1]),
    )
    yield Step("All of its scatter comes from the noise, which $C$ passes on.", Claim(SPREAD, NOISE))
    yield Definition("Least squares is one such estimator, with this matrix.", B)
    yield Definition("It is random, because the targets are.", estimate)
    unbiased, covariance = eq(t.expect(estimate), theta), eq(t.covariance(estimate), variance * gram.inv())
    yield Step(
        "Since $BX = I$, it is right on average: it has no bias.",
        Claim(unbiased, given[:2]),
        lambda: by(unbiased, at(_moments(True), B)),
        result=True,
    )

    @cache
    def covariance_proof() -> Theorem:
        return by(covariance, at(_moments(False), B), by(eq(B * B.T, gram.inv())))

    yield Step(
        "Its covariance is large in the directions in which the data hardly vary. The roots of its diagonal are the "
        "standard errors of the coefficients.",
        Claim(covariance, given),
        covariance_proof,
        result=True,
    )
    always = t.forall(theta, eq(t.expect(C * OBSERVED), theta))

    def left_inverse_proof() -> Theorem:
        column = t.build(k, None, t.indicator(eq(k, j)))
        fixed = show(eq(C * X * theta, theta), at(rules.assume(always), theta), at(_moments(True), C))
        columns = rules.generalise(j, at(rules.generalise(theta, fixed), column))
        backwards = show(always, at(_moments(True), C), eq(C * X, I))
        return equivalence(rules.suppose(always, show(eq(C * X, I), columns)), rules.suppose(eq(C * X, I), backwards))

    yield Step(
        r"A rival must be unbiased whatever $\theta$ is, since we do not know it. That pins down $CX$.",
        Claim(t.iff(always, eq(C * X, I)), NOISE[:1]),
        left_inverse_proof,
    )
    excess = eq(t.covariance(C * OBSERVED) - t.covariance(estimate), variance * ((C - B) * (C - B).T))

    @cache
    def excess_proof() -> Theorem:
        crossed = by(eq(C * B.T, gram.inv()), rules.assume(eq(C * X, I)))
        return by(excess, at(_moments(False), C), at(_moments(False), B), crossed, by(eq(B * B.T, gram.inv())))

    yield Step(
        "Then $(C - B)X = 0$, so what the rival adds to least squares is uncorrelated with it: the covariances add.",
        Claim(excess, [*given, eq(C * X, I)]),
        excess_proof,
    )
    best = Claim(
        t.semidefinite(t.covariance(C * OBSERVED), t.covariance(estimate)), [*given, variance > 0, eq(C * X, I)]
    )

    def best_proof() -> Theorem:
        gram_of_gap = at(rules.generalise(C, show(t.semidefinite(variance * (C * C.T)), variance > 0)), C - B)
        positive = rewrite(flipped(excess_proof()), t.semidefinite, gram_of_gap)
        return settled(rules.fold(best.statement, rules.unfold(positive)), invertible())

    yield Step(
        "That excess is semidefinite. No linear unbiased estimator has a smaller variance than least squares, for any "
        "coefficient or any combination of them: this is the Gauss–Markov theorem.",
        best,
        best_proof,
        result=True,
    )
    A = stationary(J_RIDGE, *SYMMETRIC).matrix
    ridge = t.named(r"\hat{\theta}_\lambda", A.inv() * X.T * OBSERVED)
    bias = eq(t.expect(ridge) - theta, -(lam * (A.inv() * D * theta)))
    scatter = eq(t.covariance(ridge), variance * (A.inv() * gram * A.inv()))

    def of_ridge(goal: Term, of_mean: bool) -> Theorem:
        exists = invertible_with_intercept(A)
        return settled(show(goal, exists, at(_moments(of_mean), A.inv() * X.T)), exists)

    yield Definition("Ridge is a linear estimator too, and needs no assumption on the rank.", ridge)
    yield Step(
        "It escapes the theorem by being biased: it pulls the slopes towards zero.",
        Claim(bias, [*GIVEN[D], NOISE[0]]),
        lambda: of_ridge(bias, True),
        result=True,
    )
    yield Step(
        "In return the penalty enters its covariance twice, both times under an inverse. Where the columns are nearly "
        "dependent, a little bias buys a large fall in variance.",
        Claim(scatter, [*GIVEN[D], *NOISE]),
        lambda: of_ridge(scatter, False),
        result=True,
    )
    errors, reported = t.vector("errors", n + 1, origin=0), t.matrix("covariance", n + 1, n + 1)
    estimated = t.norm(y - X * stationary(J).solution) ** 2 / (m - n - 1)
    formula = t.substitute(covariance.args[1], {variance: estimated})

    def run(least_squares: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit = least_squares(features(data), data[y])
        yield {errors: fit.standard_errors, reported: fit.covariance}

    agrees = t.all_of(eq(reported, formula), eq(t.hadamard(errors, errors), t.diagonal(formula)), errors >= 0)
    yield Comparison("least_squares", Claim(agrees, [ONES_COLUMN, full_rank, m > n + 1]), (errors, reported), run, gram)
