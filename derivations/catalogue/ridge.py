"""Ridge regression: its derivatives, why its matrix is always invertible, and its solution."""

from collections.abc import Iterator
from functools import cache

from derivations import terms as t
from derivations.catalogue.least_squares import stationary
from derivations.catalogue.model import Comparison, Definition, Misfit, Part, Step, derivation, mistake
from derivations.catalogue.notation import (
    J_RIDGE,
    J_SUM,
    ONES_COLUMN,
    D,
    I,
    J,
    X,
    eta,
    features,
    j,
    lam,
    m,
    n,
    penalised,
    slope,
    theta,
    worked,
    y,
)
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import order
from derivations.search import denial, rewrite, show, use
from derivations.search.calculus import gradient, hessian
from derivations.terms import Claim, Term, eq

SYMMETRIC = [t.symmetric(D)]  # only to shorten the formulas: no claim assumes it
GIVEN = {D: [lam > 0, ONES_COLUMN], I: [lam > 0]}  # what each penalty needs
e0 = t.named("e_0", t.vstack(1, t.zeros(n)))


def evaluates(solver: str, formula: Term, penalty: Term) -> Comparison:
    """`numerics.gradient` or `hessian` gives the formula's value: with an intercept for D, and without one for I."""
    value = t.symbol("output", formula.shape)
    return Comparison(
        solver,
        Claim(eq(value, formula), GIVEN[penalty]),
        (value,),
        lambda f, data: [
            {
                value: f(
                    features(data) if penalty == D else data[X], data[y], data[theta], data[lam], intercept=penalty == D
                )
            }
        ],
    )


def solves(loss: Term, penalty: Term) -> Comparison:
    """`numerics.ridge` gives the solution that was derived from the loss."""
    system = stationary(penalised(loss, penalty), *SYMMETRIC)
    return Comparison(
        "ridge",
        Claim(eq(theta, system.solution), GIVEN[penalty]),
        (theta,),
        lambda f, data: [
            {theta: f(features(data) if penalty == D else data[X], data[y], data[lam], intercept=penalty == D).theta}
        ],
        system.matrix,
    )


@derivation("ridge-gradient", "The ridge loss and its gradient", uses=["gradient"])
def ridge_gradient(loss: Term = J, as_sum: Term = J_SUM) -> Iterator[Part]:
    ridge, everything = penalised(loss, D), penalised(loss, I)
    k = t.index("k", 1, n)
    ridge_sum = t.named(ridge.name, as_sum + lam * t.summation(k, theta[k] ** 2) / (2 * m), theta)
    yield Definition("The matrix $D$ is the identity with its first entry set to 0.", D)
    yield Definition("Ridge regression charges for large coefficients, but not for the intercept.", ridge)
    yield Step("In entries, the penalty is a sum that starts at 1.", Claim(eq(ridge, ridge_sum.args[0])))
    yield from worked(gradient(ridge_sum, theta[0]), lead="The intercept is not in the penalty.")
    yield from worked(
        gradient(ridge_sum, theta[slope]), lead=r"Every other coefficient gains a term, which has $\lambda$ in it."
    )
    yield from worked(derived := gradient(ridge, theta, SYMMETRIC), lead="In matrix notation $D$ covers both cases.")
    yield evaluates("gradient", derived.result, D)
    yield Definition("A model without an intercept penalises every coefficient, with $I$ in place of $D$.", everything)
    derived = gradient(everything, theta)
    yield Step("The same steps give its gradient.", Claim(derived.statement), result=True)
    yield evaluates("gradient", derived.result, I)


def ridge_matrix(penalty: Term, loss: Term = J) -> Term:
    return stationary(penalised(loss, penalty), *SYMMETRIC).matrix


def recovered(fitted: Term, slopes: Term) -> Term:
    """η from Xη and Dη: what the slopes leave of the fitted values is the intercept."""
    return eq(eta, slopes + (1 / m) * e0 * t.ones(m).T * (fitted - X * slopes))


RECOVERY = Claim(recovered(X * eta, D * eta), [ONES_COLUMN])


@cache
def definite_with_intercept(matrix: Term) -> Theorem:
    """Where the form is not positive both of its squares vanish, and then so does η."""
    form, nonzero = eta.T * matrix * eta, t.ne(eta, 0)
    squares = [order.square(part) for part in (X * eta, D * eta)]
    fitted, slopes = (use(order.vanishing_square(part), form <= 0, lam > 0, *squares) for part in (X * eta, D * eta))
    identity = rewrite(fitted, lambda z: recovered(z, D * eta), show(RECOVERY.statement, ONES_COLUMN))
    zero = show(eq(eta, 0), rewrite(slopes, lambda z: recovered(t.zeros(m), z), identity))
    positive = show(form > 0, denial(form <= 0, rules.detach(rules.unfold(rules.assume(nonzero)), zero)))
    return show(t.definite(matrix), rules.generalise(eta, rules.suppose(nonzero, positive)))


@cache
def invertible_with_intercept(matrix: Term) -> Theorem:
    return show(t.invertible(matrix), definite_with_intercept(matrix))


@derivation("ridge-invertibility", "The ridge matrix is always invertible", uses=["ridge-gradient"])
def ridge_invertibility(loss: Term = J) -> Iterator[Part]:
    plain, kept = ridge_matrix(I, loss), ridge_matrix(D, loss)
    yield Step(
        r"Take $I$ first. Along any direction $\eta$ the quadratic form is a sum of two squares.",
        Claim(eq(eta.T * plain * eta, t.norm(X * eta) ** 2 + lam * t.norm(eta) ** 2)),
    )
    yield Step(
        r"The second square is positive unless $\eta$ is zero, whatever the rank of $X$.",
        Claim(t.definite(plain), GIVEN[I]),
        result=True,
    )
    yield Step("A definite matrix sends no other vector to zero.", Claim(t.invertible(plain), GIVEN[I]), result=True)
    yield Step(
        "With $D$ there are two squares again, but the second no longer sees the intercept.",
        Claim(eq(eta.T * kept * eta, t.norm(X * eta) ** 2 + lam * t.norm(D * eta) ** 2)),
    )
    yield Definition("The first square must make up for it. Write $e_0$ for the direction of the intercept.", e0)
    yield Step(r"The column of ones lets us recover all of $\eta$ from the two vectors that are squared.", RECOVERY)
    yield Step(
        r"So both squares vanish only where $\eta$ does.",
        Claim(t.definite(kept), GIVEN[D]),
        lambda: definite_with_intercept(kept),
        result=True,
    )
    yield Step(
        "This matrix too is invertible, even with fewer samples than features.",
        Claim(t.invertible(kept), GIVEN[D]),
        lambda: invertible_with_intercept(kept),
        result=True,
    )
    yield solves(loss, D)
    yield solves(loss, I)


@derivation("ridge-hessian", "The ridge loss is strictly convex", uses=["hessian", "ridge-invertibility"])
def ridge_hessian(loss: Term = J) -> Iterator[Part]:
    ridge = penalised(loss, D)
    derived = hessian(ridge, theta, given=SYMMETRIC)
    positive = t.definite(derived.statement.args[0])

    @cache
    def curved() -> Theorem:
        return show(positive, definite_with_intercept(ridge_matrix(D, loss)))

    yield from worked(derived, lead="Differentiate the gradient once more.")
    yield Step("This is a positive multiple of the ridge matrix, which is definite.", Claim(positive, GIVEN[D]), curved)
    yield Step(
        "The loss curves upwards in every direction, so it has no flat valley.",
        Claim(t.strictly_convex(ridge, theta), GIVEN[D]),
        lambda: show(t.strictly_convex(ridge, theta), rules.generalise(theta, curved())),
        result=True,
    )
    yield evaluates("hessian", derived.result, D)


@derivation("ridge-solution", "The ridge solution", uses=["normal-equations", "ridge-hessian"])
def ridge_solution(loss: Term = J) -> Iterator[Part]:
    ridge, everything = penalised(loss, D), penalised(loss, I)
    system = stationary(ridge, *SYMMETRIC)
    only = t.iff(t.minimises(theta, ridge, theta), eq(theta, system.solution))
    yield Step(
        "Set the gradient to zero. These are the normal equations with the penalty on the diagonal.",
        Claim(t.iff(eq(t.derivative(ridge, theta), 0), system.equation)),
    )
    yield Step(
        "The matrix is invertible and the loss is convex, so the one solution is the one minimiser.",
        Claim(only, GIVEN[D]),
        lambda: show(only, invertible_with_intercept(system.matrix), lam > 0),
        result=True,
    )
    yield Step(
        "The same argument serves for $I$, and needs no column of ones.",
        Claim(t.iff(t.minimises(theta, everything, theta), eq(theta, stationary(everything).solution)), GIVEN[I]),
        result=True,
    )
    yield solves(loss, D)
    yield solves(loss, I)


@mistake("erratum-ridge-gradient", "The ridge gradient without its λ", about="ridge-gradient")
def lost_lambda() -> Iterator[Part]:
    yield Step(
        r"The penalty is multiplied by $\lambda$, and so is its derivative. The slip goes unseen at $\lambda = 1$.",
        Claim(eq(t.derivative(J_RIDGE, theta[slope]), t.derivative(J, theta[slope]) + theta[slope] / m), GIVEN[D]),
    )


@mistake("erratum-determinant", "The determinant is the product of the diagonal", about="ridge-invertibility")
def diagonal_determinant() -> Iterator[Part]:
    matrix = ridge_matrix(D)
    yield Step(
        "That rule is for triangular matrices. For a definite one the product of the diagonal is only an upper bound, "
        "so it cannot show that the determinant is positive.",
        Claim(eq(t.det(matrix), t.product(j, matrix[j, j])), GIVEN[D]),
    )


@mistake(
    "erratum-positive-diagonal",
    "A positive diagonal makes a semidefinite matrix invertible",
    about="ridge-invertibility",
)
def positive_diagonal() -> Iterator[Part]:
    A = t.matrix("A", n, n)
    yield Step(
        "The diagonal gives the curvature along the axes alone. The matrix can still be flat between them.",
        Claim(t.invertible(A), [t.semidefinite(A), t.forall(slope, A[slope, slope] > 0)]),
    )


@mistake("erratum-transpose-shape", "The ridge matrix with a factor missing", about="ridge-invertibility")
def lost_factor() -> Iterator[Part]:
    yield Misfit(
        r"The matrix is $X^\top X + \lambda D$. Alone, $X^\top$ has a column for each sample and is not even square.",
        r"X^{\top} + \lambda D \text{ is invertible}",
        lambda: Claim(t.invertible(X.T + lam * D), GIVEN[D]),
    )


@mistake("erratum-no-ones-column", "The ridge matrix is invertible for every X", about="ridge-invertibility")
def no_ones_column() -> Iterator[Part]:
    yield Step(
        "Nothing in $D$ holds the first coefficient. If the first column is zero, the data do not hold it either.",
        Claim(t.invertible(ridge_matrix(D)), [lam > 0]),
    )
