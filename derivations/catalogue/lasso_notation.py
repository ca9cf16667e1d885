"""The symbols of the lasso, which has no intercept here, and how its solver is run for a comparison."""

from collections.abc import Mapping
from typing import Any

from derivations import terms as t
from derivations.catalogue.notation import lam, m, n, y
from derivations.terms import Term, TermLike

X = t.matrix("X", m, n)
theta, eta, optimum = (t.vector(name, n) for name in (r"\theta", r"\eta", r"\theta^*"))
alpha = t.scalar(r"\alpha")
j = t.index("j", 1, n)
PENALISED = lam > 0

P = t.named("P", t.norm(X * theta - y) ** 2 / 2 + lam * t.norm(theta, 1), theta)


def loss_at(point: Term) -> Term:
    return t.substitute(P, {theta: point})


def solves(point: Term) -> Term:
    return t.minimises(point, P, theta)


def correlations(point: Term = theta) -> Term:
    """Of each column with the residual: minus the gradient of the squared error."""
    return t.named("c", X.T * (y - X * point), point)


def pull(point: Term = theta) -> Term:
    """The correlation of column j."""
    return t.named("c_j", correlations(point)[j], point)


def soft(value: Term, threshold: TermLike) -> Term:
    """Soft thresholding, entry by entry."""
    if value.is_scalar:
        return t.named("S", t.sign(value) * t.maximum(abs(value) - threshold, 0), value, threshold)
    excess = t.maximum(abs(value) - threshold * t.filled("ones", value.shape), 0)
    return t.named("S", t.hadamard(t.sign(value), excess), value, threshold)


# For the table of notation in the study notes.
MEANINGS: dict[Term, str] = {
    P: "the lasso loss, for a model without an intercept",
    correlations(): "the correlation of each column with the residual",
    soft(t.scalar("z"), lam): "soft thresholding: $z$ moved towards 0 by $\\lambda$, and no further than 0",
}


def fitted(lasso: Any, data: Mapping[Term, Any], method: str, **options: Any) -> Any:
    return lasso(data[X], data[y], data[lam], method, intercept=False, **options)


def iterates(lasso: Any, data: Mapping[Term, Any], method: str, count: int, **options: Any) -> tuple[Any, list[Any]]:
    """The fit after `count` iterations, and every point on the way, from a start with both signs and a zero."""
    path = [[(1.0, -2.0, 0.0)[k % 3] for k in range(data[n])]]
    return fitted(lasso, data, method, tol=0, start=path[0], max_iter=count, callback=path.append, **options), path
