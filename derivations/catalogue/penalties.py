"""More on ridge regression: what to penalise, where the penalty comes from, and what it does."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from derivations import terms as t
from derivations.catalogue.arguments import gaussian, most_likely, solved
from derivations.catalogue.least_squares import DENSITY, stationary
from derivations.catalogue.model import Comparison, Definition, Misfit, Part, Step, derivation, mistake
from derivations.catalogue.notation import (
    J_RIDGE,
    J_RIDGE_ALL,
    ONES_COLUMN,
    D,
    I,
    J,
    X,
    features,
    i,
    j,
    lam,
    m,
    n,
    slope,
    theta,
    theta_hat,
    variance,
    y,
)
from derivations.catalogue.ridge import GIVEN, SYMMETRIC, e0, invertible_with_intercept
from derivations.kernel import Theorem
from derivations.kernel.lemmas import matrices
from derivations.search import congruence, justified, parts, settled, show, transitive
from derivations.search.calculus import gradient
from derivations.search.tidy import expand, tidy
from derivations.terms import Claim, Term, eq

WITH_D, WITH_I = stationary(J_RIDGE, *SYMMETRIC), stationary(J_RIDGE_ALL)
c = t.scalar("c")
SHIFTED = y + c * t.ones(m)


def ridge_gives(formula: Term, *given: Term, penalty: Term = lam) -> Comparison:
    """`numerics.ridge`, with no intercept, gives the formula's value."""
    return Comparison(
        "ridge",
        Claim(eq(theta, formula), given),
        (theta,),
        lambda ridge, data: [{theta: ridge(data[X], data[y], data[penalty], intercept=False).theta}],
    )


@derivation("ridge-intercept", "Why the intercept is not penalised", uses=["ridge-solution"])
def ridge_intercept() -> Iterator[Part]:
    A, fit = WITH_D.matrix, t.named(theta_hat.name, WITH_D.solution, y)
    yield Definition("Look at the ridge solution as a function of the targets.", fit)
    column = Claim(eq(A * e0, X.T * t.ones(m)), [ONES_COLUMN])
    yield Step(
        "The direction $e_0$ of the intercept predicts 1 for every sample, and $D$ charges nothing for it. "
        "So it solves the ridge equations for targets that are all 1.",
        column,
    )
    moves = Claim(eq(t.substitute(fit, {y: SHIFTED}), fit + c * e0), GIVEN[D])

    def moves_proof() -> Theorem:
        invertible = invertible_with_intercept(A)
        unit = solved(show(column.statement, ONES_COLUMN), invertible)
        return show(moves.statement, unit, invertible)

    yield Step(
        "The solution is linear in the targets. So adding a constant to them, as when kelvins replace degrees Celsius, "
        "moves the intercept and no slope. A penalty on the intercept would make the slopes depend on that choice.",
        moves,
        moves_proof,
        result=True,
    )

    def run(ridge: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        yield {theta: ridge(features(data), data[y] + data[c], data[lam]).theta}

    yield Comparison("ridge", Claim(eq(theta, moves.statement.args[1]), GIVEN[D]), (theta,), run, A)


@derivation("ridge-general-penalty", "A penalty for each coefficient", uses=["ridge-solution"])
def general_penalty(loss: Term = J) -> Iterator[Part]:
    strengths = t.vector(r"\ell", n + 1, origin=0)
    Lambda = t.named(r"\Lambda", t.diag(strengths))
    general = t.named(r"J_\Lambda", loss + theta.T * Lambda * theta / (2 * m), theta)
    system, nonnegative = stationary(general), t.forall(j, strengths[j] >= 0)
    yield Definition(
        r"Give coefficient $j$ its own strength $\ell_j \ge 0$. Both $\lambda I$ and $\lambda D$ are of this kind, "
        "and so is a penalty that allows for the units of each feature.",
        Lambda,
    )
    yield Definition("The loss is built as before.", general)
    yield Step(
        "A diagonal matrix is symmetric, so the penalty is differentiated just as it was with $D$.",
        Claim(gradient(general, theta).statement),
    )
    yield Step(
        "No strength is negative, so the penalty only adds curvature.", Claim(t.convex(general, theta), [nonnegative])
    )
    yield Step(
        "The minimisers are therefore the points of zero gradient. Invertibility must now be assumed: it fails if the "
        "columns that go unpenalised are dependent.",
        Claim(
            t.iff(t.minimises(theta, general, theta), eq(theta, system.solution)),
            [nonnegative, t.invertible(system.matrix)],
        ),
        result=True,
    )
    yield ridge_gives(system.solution, nonnegative, t.invertible(system.matrix), penalty=strengths)


@derivation("ridge-map", "Ridge from a Gaussian prior", uses=["mle-least-squares", "ridge-solution"])
def ridge_map(density: Term = DENSITY) -> Iterator[Part]:
    width = t.scalar(r"\tau^2")
    given = [variance > 0, width > 0]
    prior = t.product(j, gaussian(theta[j], t.as_term(0), width))
    joint = t.named("p", t.product(i, density) * prior, theta)
    logarithm = expand(t.log(joint), given)
    ridge = t.named(J_RIDGE_ALL.name, t.substitute(J_RIDGE_ALL.args[0], {lam: variance / width}), theta)
    yield Definition(
        r"Believe, before seeing the data, that the coefficients are independent and Gaussian, with mean 0 and "
        r"variance $\tau^2$. By Bayes's rule the posterior density is proportional to the likelihood times this prior.",
        joint,
    )
    yield Step(
        "The logarithm has two sums of squares: one from the noise, and one from the prior.",
        Claim(eq(t.log(joint), logarithm), given),
    )
    constant = tidy(t.substitute(logarithm, {theta: t.zeros(n + 1), y: t.zeros(m)}))
    yield Definition(r"They are in the proportion of the ridge loss with $\lambda = \sigma^2/\tau^2$.", ridge)
    falls = eq(t.log(joint), constant - m / variance * ridge)
    falls_proof = cache(lambda: show(falls, *given))
    yield Step(r"The rest does not depend on $\theta$.", Claim(falls, given), falls_proof)
    agreement = t.iff(t.minimises(theta_hat, -joint, theta), t.minimises(theta_hat, ridge, theta))
    yield Step(
        "So the most probable coefficients are those of ridge. Noisy data or a confident prior call for a strong "
        "penalty, and as the prior widens, least squares returns.",
        Claim(agreement, given),
        lambda: most_likely(falls_proof(), *given),
        result=True,
    )
    yield Comparison(
        "ridge",
        Claim(eq(theta, stationary(logarithm, *given).solution), given),
        (theta,),
        lambda fit, data: [{theta: fit(data[X], data[y], data[variance] / data[width], intercept=False).theta}],
    )


@derivation("ridge-shrinkage", "What ridge shrinks", uses=["ridge-solution"])
def ridge_shrinkage() -> Iterator[Part]:
    r, A = t.size("r"), WITH_I.matrix
    U, V, s, k = t.matrix("U", m, r), t.matrix("V", n + 1, r, origin=(0, 1)), t.vector("s", r), t.index("k", 1, r)
    svd = [lam > 0, eq(X, U * t.diag(s) * V.T), eq(U.T * U, t.identity(r)), eq(V.T * V, t.identity(r))]
    coefficients = t.summation(k, s[k] / (s[k] ** 2 + lam) * (U[:, k].T * y) * V[:, k])
    fitted = t.summation(k, s[k] ** 2 / (s[k] ** 2 + lam) * (U[:, k].T * y) * U[:, k])

    invertible = cache(lambda matrix: show(t.invertible(matrix), lam > 0))

    @cache
    def coefficients_proof() -> Theorem:
        return justified(solved(show(eq(A * coefficients, X.T * y), *svd), invertible(A)), *svd)

    def fitted_proof() -> Theorem:
        moved = congruence(coefficients_proof(), lambda z: X * z)
        image = transitive(moved, show(eq(X * coefficients, fitted), *svd))
        return justified(show(eq(X * WITH_I.solution, fitted), image), *svd)

    yield Step(
        "Every matrix has a singular value decomposition, with orthonormal columns in $U$ and $V$. Along column $k$ of "
        r"$V$ the ridge matrix just multiplies by $s_k^2 + \lambda$, so the equations can be solved one direction at a "
        "time. Least squares would divide by $s_k$, and blow up the noise where that is small.",
        Claim(eq(A.inv() * (X.T * y), coefficients), svd),
        coefficients_proof,
    )
    yield Step(
        "The fit keeps a fraction of the component of $y$ along each column of $U$. Directions in which the data vary "
        r"much, with $s_k^2$ far above $\lambda$, are barely touched; those in which they hardly vary are "
        "nearly dropped.",
        Claim(eq(X * WITH_I.solution, fitted), svd),
        fitted_proof,
        result=True,
    )
    kernel = X * X.T + lam * t.identity(m)
    dual = X.T * kernel.inv() * y

    def dual_proof() -> Theorem:
        undone = congruence(parts(matrices.inverse(kernel))[0], lambda z: X.T * z * y)
        solution = solved(show(eq(A * dual, X.T * y), undone), invertible(A))
        return settled(show(eq(WITH_I.solution, dual), solution), invertible(A), invertible(kernel))

    yield Step(
        r"There is a second way to write the solution. Multiplied out, both sides here are the same two terms.",
        Claim(eq(A * X.T, X.T * kernel)),
    )
    yield Step(
        "Both brackets are invertible, so each can be taken to the other side. This form solves a system with one "
        "equation for each sample: the cheaper one when features outnumber samples, and the start of kernel methods.",
        Claim(eq(WITH_I.solution, dual), [lam > 0]),
        dual_proof,
        result=True,
    )
    yield ridge_gives(dual, lam > 0)
    yield ridge_gives(coefficients, *svd)


@mistake("erratum-intercept-convention", "Penalising the intercept leaves the slopes alone", about="ridge-intercept")
def intercept_convention() -> Iterator[Part]:
    yield Step(
        "A penalised intercept cannot follow a shift in the targets all the way, so the slopes are bent to make up "
        "the rest. The formula with $I$ is for data that have been centred.",
        Claim(eq(t.substitute(WITH_I.solution, {y: SHIFTED})[slope], WITH_I.solution[slope]), GIVEN[D]),
    )


@mistake("erratum-ridge-solution", "The ridge solution with θ in place of λ", about="ridge-solution")
def misprinted_solution() -> Iterator[Part]:
    yield Misfit(
        r"The identity is scaled by the number $\lambda$. The column $\theta$ cannot multiply it from the left, "
        "and a solution cannot have its own unknown on the right.",
        r"\theta = (X^{\top} X + \theta I)^{-1} X^{\top} y",
        lambda: Claim(eq(theta, (X.T * X + theta * I).inv() * X.T * y)),
    )


@mistake("erratum-ridge-never-zero", "A ridge coefficient is never exactly zero", about="ridge-shrinkage")
def never_zero() -> Iterator[Part]:
    yield Step(
        "Ridge does not push coefficients to zero as the lasso does, but one can still land there, or pass through "
        "zero as the penalty changes. What is true is that they cannot all be zero.",
        Claim(t.ne(WITH_I.solution[j], 0), [lam > 0, t.ne(X.T * y, 0), t.ne(X[:, j], 0)]),
    )
