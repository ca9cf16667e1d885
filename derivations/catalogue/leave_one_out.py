"""Choosing the penalty: all m left-out errors of ridge from a single fit."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from derivations import terms as t
from derivations.catalogue.least_squares import stationary
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation
from derivations.catalogue.notation import J_RIDGE, ONES_COLUMN, D, X, eta, features, i, lam, m, theta, y
from derivations.catalogue.ridge import GIVEN, SYMMETRIC, invertible_with_intercept
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import matrices, order
from derivations.search import at, congruence, denial, parts, settled, show, use
from derivations.terms import Claim, Term, eq

SYSTEM = stationary(J_RIDGE, *SYMMETRIC)
A = t.named("A", SYSTEM.matrix)
S = t.named("S", X * A.inv() * X.T)
RESIDUAL = t.named("r", y - S * y)
ROW, UNIT = X[i, :], t.identity(m)[:, i]
WITHOUT = t.named(r"J_{\lambda,-i}", J_RIDGE - (ROW * theta - y[i]) ** 2 / (2 * m), theta)
ENOUGH = [*GIVEN[D], m >= 2]


def _slack(direction: Term) -> Term:
    return t.norm(X * direction - UNIT) ** 2 + lam * t.norm(D * direction) ** 2


@cache
def _slack_is_positive() -> Theorem:
    """If Dη = 0 then Xη is constant, and with two samples no constant column is a unit vector."""
    flat = _slack(eta) <= 0
    squared = (X * eta - UNIT, D * eta)
    fitted, slopes = (use(order.vanishing_square(v), flat, lam > 0, *map(order.square, squared)) for v in squared)
    ones = show(eq(X * eta - X * (D * eta), eta[0] * t.ones(m)), ONES_COLUMN)
    constant = show(eq(eta[0] * t.ones(m), UNIT), ones, fitted, congruence(slopes, lambda z: X * z))
    one = show(eq(eta[0], 1), congruence(constant, lambda z: z[i]))
    total = show(eq(m * eta[0], 1), congruence(constant, lambda z: t.ones(m).T * z))
    absurd = show(t.FALSE, show(eq(m, 1), one, total), m >= 2)
    return rules.generalise(eta, show(_slack(eta) > 0, denial(flat, absurd)))


@derivation("ridge-leave-one-out", "Leaving one sample out, for the price of one fit", uses=["ridge-solution"])
def leave_one_out() -> Iterator[Part]:
    invertible = cache(lambda: invertible_with_intercept(SYSTEM.matrix))
    u, error = t.named("u", A.inv() * ROW.T), y[i] - ROW * theta
    refitted = t.minimises(theta, WITHOUT, theta)
    yield Definition(
        r"The training error always prefers $\lambda = 0$, so a penalty must be judged on samples that the fit has not "
        "seen. Leaving out each in turn seems to take $m$ fits. Start from the ridge matrix of all the samples.",
        A,
    )
    yield Definition("The fitted values are $Sy$. The leverage $S_{ii}$ is the say that $y_i$ has in its own fit.", S)
    yield Definition("These are the ordinary residuals.", RESIDUAL)
    yield Definition(r"Now take sample $i$ out of the loss, and let $\theta$ minimise what is left.", WITHOUT)
    equation = eq(A * theta, X.T * y - error * ROW.T)

    @cache
    def equation_proof() -> Theorem:
        return show(equation, refitted)

    yield Step(
        "Its gradient is zero. These are the ridge equations for all the samples, with $y_i$ replaced by its own "
        "prediction: a sample that is fitted exactly pulls on nothing.",
        Claim(equation, [*GIVEN[D], refitted]),
        equation_proof,
    )
    scaled = eq((1 - S[i, i]) * error, RESIDUAL[i])

    @cache
    def scaled_proof() -> Theorem:
        undone = congruence(equation_proof(), lambda z: ROW * A.inv() * z)
        return settled(show(scaled, undone, parts(matrices.inverse(A))[1]), invertible())

    yield Step(
        r"Multiply by $A^{-1}$ and predict sample $i$. The ordinary residual is the left-out one, shrunk by the pull "
        "of the sample on its own fit.",
        Claim(scaled, [*GIVEN[D], refitted]),
        scaled_proof,
    )
    yield Definition("To divide, we must know that the leverage is not 1. Consider this vector.", u)
    squares = eq(1 - S[i, i], _slack(u))

    @cache
    def squares_proof() -> Theorem:
        solves = show(eq(A * u, ROW.T), parts(matrices.inverse(A))[0])
        general = t.implies(eq(A * eta, ROW.T), eq(1 - ROW * eta, _slack(eta)))
        return settled(show(squares, rules.detach(at(show(t.forall(eta, general)), u), solves)), invertible())

    yield Step("It writes the factor as a sum of two squares.", Claim(squares, GIVEN[D]), squares_proof)

    @cache
    def below_one() -> Theorem:
        return settled(show(S[i, i] < 1, squares_proof(), at(_slack_is_positive(), u)), invertible())

    yield Step(
        "If both vanished, a model with no slopes would predict 1 for sample $i$ and 0 for the others. "
        "That is impossible as soon as there is another.",
        Claim(S[i, i] < 1, ENOUGH),
        below_one,
    )
    shortcut = RESIDUAL[i] / (1 - S[i, i])

    def shortcut_proof() -> Theorem:
        a, b, c = map(t.scalar, "abc")
        divide = show(t.forall([a, b, c], t.implies(t.all_of(a < 1, eq((1 - a) * b, c)), eq(b, c / (1 - a)))))
        proof = rules.detach(at(divide, S[i, i], error, RESIDUAL[i]), rules.join(below_one(), scaled_proof()))
        return settled(proof, invertible())

    yield Step(
        "So every left-out error comes from the one fit on all the data. The higher a sample's leverage, the more its "
        "ordinary residual flatters the model.",
        Claim(eq(error, shortcut), [*ENOUGH, refitted]),
        shortcut_proof,
        result=True,
    )
    score = t.scalar("output")

    def run(select: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        fit = select(features(data), data[y], [data[lam]])
        yield {score: fit.errors[0], theta: fit.theta}

    agrees = t.all_of(eq(score, t.summation(i, shortcut**2) / m), eq(theta, SYSTEM.solution))
    yield Comparison("ridge_cv", Claim(agrees, ENOUGH), (score, theta), run, A)
