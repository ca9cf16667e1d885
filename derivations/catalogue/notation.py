"""The symbols, hypotheses and losses that the entries share."""

from collections.abc import Iterator, Sequence
from typing import Any

from derivations import terms as t
from derivations.catalogue.model import Step
from derivations.search.calculus import Derived
from derivations.terms import Claim, Term

m, n = t.size("m"), t.size("n")
X = t.matrix("X", m, n + 1, origin=(1, 0))
y = t.vector("y", m)
theta, theta_hat, eta = (t.vector(name, n + 1, origin=0) for name in (r"\theta", r"\hat{\theta}", r"\eta"))
lam, variance = t.scalar(r"\lambda"), t.scalar(r"\sigma^2")
alpha, optimum = t.scalar(r"\alpha"), t.vector(r"\theta^{*}", n + 1, origin=0)
i, j, k = t.index("i", 1, m), t.index("j", 0, n), t.index("k", 0, n)
slope = t.index("j", 1, n)  # any coefficient but the intercept

I = t.identity(n + 1)
D = t.named("D", t.diag(t.vstack(0, t.ones(n))))
ONES_COLUMN = t.forall(i, t.eq(X[i, 0], 1))

J = t.named("J", t.norm(X * theta - y) ** 2 / (2 * m), theta)
J_SUM = t.named("J", t.summation(i, (X[i, :] * theta - y[i]) ** 2) / (2 * m), theta)


def penalised(loss: Term, penalty: Term = D) -> Term:
    """The loss plus λθᵀPθ/2m, for P = D or I."""
    size = theta.T * D * theta if penalty == D else theta.T * theta
    return t.named(r"J_\lambda" if penalty == D else r"\tilde{J}_\lambda", loss + lam * size / (2 * m), theta)


J_RIDGE, J_RIDGE_ALL = penalised(J, D), penalised(J, I)

# For the table of notation in the study notes.
MEANINGS: dict[Term, str] = {
    m: "the number of samples",
    n: "the number of features",
    X: "the design matrix: a row for each sample, and columns numbered from 0",
    y: "the targets, one for each sample",
    theta: "the coefficients, of which $\\theta_0$ is the intercept",
    lam: "the strength of the penalty",
    variance: "the variance of the noise",
    alpha: "the size of a step",
    optimum: "a minimiser of the loss",
    D: "the identity with its first entry set to 0, which keeps the intercept out of a penalty",
    J: "the squared loss",
    J_RIDGE: "the ridge loss",
    J_RIDGE_ALL: "the ridge loss that penalises every coefficient",
}


def at_point(function: Term, point: Term) -> Term:
    """A function of θ, at another point."""
    return t.substitute(function, {theta: point})


def worked(derived: Derived, given: Sequence[Term] = (), lead: str = "") -> Iterator[Step]:
    """The steps by which a derivative was computed. The last is a result, and `lead` introduces the first."""
    for step in derived.steps:
        reason = f"{lead} {step.reason}".strip() if step is derived.steps[0] else step.reason
        yield Step(reason, Claim(step.statement, given), result=step is derived.steps[-1])


def features(data: Any) -> Any:
    """The drawn X without its column of ones, which the solvers add for themselves."""
    return data[X][:, 1:]
