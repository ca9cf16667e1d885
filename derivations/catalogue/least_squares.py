"""From the Gaussian density to the squared loss, its derivatives and the normal equations.

Each entry takes its loss as an argument and computes its results from it.
"""

from collections.abc import Iterator

from derivations import terms as t
from derivations.catalogue.arguments import gaussian, log_keeps_order, most_likely
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import (
    J_SUM,
    ONES_COLUMN,
    J,
    X,
    eta,
    features,
    i,
    j,
    k,
    m,
    n,
    theta,
    theta_hat,
    variance,
    worked,
    y,
)
from derivations.kernel import Theorem
from derivations.kernel.lemmas import order
from derivations.search import at, discharge, justified, rule, show, use
from derivations.search.calculus import gradient, hessian
from derivations.search.solving import LinearSystem, linear_system, solve_scalar
from derivations.search.tidy import expand, tidy
from derivations.terms import Claim, Term, eq


def evaluates(solver: str, formula: Term) -> Comparison:
    """`numerics.loss`, `gradient` or `hessian`, with no penalty, gives the formula's value."""
    value = t.symbol("output", formula.shape)
    claim = Claim(eq(value, formula), [ONES_COLUMN])
    return Comparison(solver, claim, (value,), lambda f, data: [{value: f(features(data), data[y], data[theta])}])


def fits(statement: Term, *given: Term) -> Comparison:
    """`numerics.least_squares` gives a θ that satisfies the statement."""
    claim = Claim(statement, [ONES_COLUMN, *given])
    return Comparison("least_squares", claim, (theta,), lambda f, data: [{theta: f(features(data), data[y]).theta}], X)


def stationary(loss: Term, *given: Term) -> LinearSystem:
    """The linear system that says that the loss has gradient zero."""
    system = linear_system(eq(gradient(loss, theta, given).result, 0), theta, given)
    if system is None:
        raise ValueError(f"the gradient of {loss} is not affine in {theta}")
    return system


@derivation("loss-forms", "The model and its squared loss")
def loss_forms(loss: Term = J) -> Iterator[Part]:
    feature = t.index("j", 1, n)
    yield Step(
        "A linear model predicts an intercept plus a weighted sum of the features. Giving every sample an extra "
        "feature that is always 1 turns the intercept into one more weight, and the prediction into one inner product.",
        Claim(eq(theta[0] + t.summation(feature, theta[feature] * X[i, feature]), X[i, :] * theta), [ONES_COLUMN]),
        result=True,
    )
    yield Definition("The loss is half the mean squared error; the half cancels when we differentiate.", J_SUM)
    yield Step(
        r"The errors are the entries of the residual $X\theta - y$, so the sum of their squares is its squared length.",
        Claim(eq(J_SUM, loss.args[0])),
        result=True,
    )
    yield Step(
        "Multiply out. The two cross terms are numbers and each other's transposes, so they are equal.",
        Claim(eq(loss, expand(loss))),
        result=True,
    )
    yield evaluates("loss", expand(loss))


DENSITY = gaussian(y[i], X[i, :] * theta, variance)


@derivation("mle-least-squares", "Why squares: maximum likelihood", uses=["loss-forms"])
def likelihood(density: Term = DENSITY, loss: Term = J) -> Iterator[Part]:
    given = [variance > 0]
    L = t.named("L", t.product(i, density), theta, variance)
    log_likelihood = expand(t.log(L), given)
    yield Definition(
        r"Suppose that each target is its prediction plus independent Gaussian noise of variance $\sigma^2$. "
        "The likelihood of the data is then a product of normal densities.",
        L,
    )
    yield Step(
        "The logarithm turns the product into a sum and undoes the exponentials.",
        Claim(eq(t.log(L), log_likelihood), given),
        result=True,
    )
    squares = next(part for part in log_likelihood.walk() if part.op == "sum" and theta in part.free)
    rss = t.named(r"\mathrm{RSS}", squares, theta)
    yield Definition(r"Only one term of the log-likelihood holds $\theta$: the residual sum of squares.", rss)
    yield Step("That is the loss, up to a positive factor.", Claim(eq(rss, 2 * m * loss)))

    agreement = t.iff(t.minimises(theta_hat, -L, theta), t.minimises(theta_hat, loss, theta))

    def agreement_proof() -> Theorem:
        constant = t.substitute(log_likelihood, {theta: t.zeros(n + 1), y: t.zeros(m)})
        return most_likely(show(eq(t.log(L), tidy(constant) - m / variance * loss), *given), *given)

    yield Step(
        "The logarithm keeps order, and the sum of squares enters with a negative factor. "
        "So the most likely coefficients are exactly those of least squares, whatever the variance.",
        Claim(agreement, given),
        agreement_proof,
        result=True,
    )

    by_variance = gradient(log_likelihood, variance, given).result
    (root,) = solve_scalar(eq(by_variance, 0), variance, given)
    estimate = t.named(r"\hat{\sigma}^2", root)
    yield Step(
        "The variance can be estimated too. Differentiate the log-likelihood by it.",
        Claim(eq(t.derivative(t.log(L), variance), by_variance), given),
    )
    yield Definition("The log-likelihood is level in the variance at the mean squared residual.", estimate)
    at_estimate = t.substitute(L, {variance: estimate})
    peak = Claim(L <= at_estimate, [*given, rss > 0])

    ratio = estimate / variance
    shortfall = eq(t.log(at_estimate) - t.log(L), m / 2 * (ratio - 1 - t.log(ratio)))
    yield Step("Compare any other variance with this one.", Claim(shortfall, peak.given))

    def peak_proof() -> Theorem:
        p, best, r = variables = [*map(t.scalar, "pqr")]
        premise = t.all_of(p > 0, best > 0, r > 0, eq(t.log(best) - t.log(p), m / 2 * (r - 1 - t.log(r))))
        ordered = use(at(log_keeps_order(False), p, best), premise, discharge(order.log_bound(r), premise))
        instance = at(rule(variables, premise, ordered), L, at_estimate, ratio)
        return justified(use(instance, *peak.given), *peak.given)

    yield Step(
        r"No other variance is more likely, because $\log t \le t - 1$ for the ratio $t$ of the estimate to the other. "
        "A perfect fit must be left out: its likelihood grows without limit as the variance shrinks.",
        peak,
        peak_proof,
        result=True,
    )
    yield fits(stationary(log_likelihood, *given).equation)


@derivation("gradient", "The gradient", uses=["loss-forms"])
def loss_gradient(loss: Term = J, as_sum: Term = J_SUM) -> Iterator[Part]:
    derived = gradient(loss, theta)
    yield from worked(gradient(as_sum, theta[j]), lead="First take one coefficient at a time.")
    yield from worked(derived, lead="Matrix notation gives all the coefficients at once.")
    yield evaluates("gradient", derived.result)


@derivation("hessian", "The Hessian", uses=["gradient"])
def loss_hessian(loss: Term = J, as_sum: Term = J_SUM) -> Iterator[Part]:
    derived = hessian(loss, theta)
    yield from worked(hessian(as_sum, theta[j], theta[k]), lead="Differentiate one entry of the gradient once more.")
    yield from worked(derived, lead="The same for the whole gradient.")
    yield evaluates("hessian", derived.result)


@derivation("convexity", "The loss is convex", uses=["hessian"])
def convexity(loss: Term = J) -> Iterator[Part]:
    H = hessian(loss, theta)
    curvature = eta.T * H.statement.args[0] * eta
    yield Step(
        r"The curvature along any direction $\eta$ is a mean of squares.",
        Claim(eq(curvature, t.norm(X * eta) ** 2 / m)),
    )
    yield Step("So the Hessian is positive semidefinite.", Claim(t.semidefinite(H.statement.args[0])), result=True)
    yield Step("A function that nowhere curves downwards is convex.", Claim(t.convex(loss, theta)), result=True)
    yield Step(
        "A convex function lies above each of its tangent planes. Where the gradient is zero that plane is level, "
        "so nothing is lower: there are no false minima.",
        Claim(t.minimises(theta_hat, loss, theta), [eq(t.derivative(loss, theta, theta_hat), 0)]),
        result=True,
    )
    yield evaluates("hessian", H.result)


@derivation("normal-equations", "The normal equations", uses=["gradient", "convexity"])
def normal_equations(loss: Term = J) -> Iterator[Part]:
    system, full_rank = stationary(loss), t.full_column_rank(X)
    yield Step(
        "Set the gradient to zero and move the known term to the right. "
        "These equations say that the residual is orthogonal to every column.",
        Claim(t.iff(eq(t.derivative(loss, theta), 0), system.equation)),
        result=True,
    )
    yield Step(
        r"If this matrix sends $\eta$ to zero, then $X\eta$ has length zero, "
        r"and independent columns leave only $\eta = 0$.",
        Claim(t.invertible(system.matrix), [full_rank]),
    )
    yield Step(
        "A minimiser has gradient zero, and by convexity the converse holds. The system has one solution, "
        "so there is one minimiser.",
        Claim(t.iff(t.minimises(theta, loss, theta), eq(theta, system.solution)), [full_rank]),
        result=True,
    )
    yield fits(system.equation)
    yield fits(eq(theta, system.solution), full_rank)


@mistake("erratum-unique-minimum", "A convex loss has a single minimiser", about="convexity")
def unique_minimum() -> Iterator[Part]:
    yield Step(
        "Convexity rules out false minima, not ties. Where the columns are dependent, a whole line of coefficients "
        "makes the same predictions, and the loss is flat along it.",
        Claim(eq(theta, theta_hat), [ONES_COLUMN, t.minimises(theta, J, theta), t.minimises(theta_hat, J, theta)]),
    )
