"""The lasso: its paths, the corner that causes its zeros, and its solvers."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

import numerics
from numerics.inputs import Array
from verify.notes.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, contours

_USEFUL = (3.0, -2.0, 1.2)


def _sparse_problem(rows: int, columns: int) -> tuple[Array, Array]:
    """Correlated features, of which only the first few matter."""
    random = np.random.default_rng(3)
    X = random.standard_normal((rows, columns)) + 0.6 * random.standard_normal((rows, 1))
    return X, X[:, : len(_USEFUL)] @ _USEFUL + 1.5 * random.standard_normal(rows)


def paths(figure: Figure) -> str:
    X, y = _sparse_problem(40, 8)
    lams = np.geomspace(0.1, 1e4, 150)
    ridge = np.array([numerics.ridge(X, y, lam, intercept=False).coef for lam in lams])
    lasso = numerics.lasso_path(X, y, lams, intercept=False).coefs
    panels = figure.subplots(1, 2, sharey=True)
    for axes, coefs, title in zip(panels, (ridge, lasso), ("ridge", "lasso"), strict=True):
        axes.semilogx(lams, coefs[:, len(_USEFUL) :], color=GREY, linewidth=0.8)
        for column, colour in enumerate((BLUE, RED, GREEN)):
            axes.semilogx(lams, coefs[:, column], color=colour)
        axes.set(title=title, xlabel=r"penalty $\lambda$")
    panels[0].set_ylabel("coefficients")
    return (
        f"The coefficients of {X.shape[1]} features as the penalty grows; only the {len(_USEFUL)} in colour affect the "
        "target. Ridge shrinks them all towards zero. The lasso sets them to zero one after another, and from a "
        f"penalty of {np.abs(X.T @ y).max():.0f} on, none is left."
    )


def subgradients(figure: Figure) -> str:
    lines, slopes = figure.subplots(1, 2)
    x = np.linspace(-2, 2, 201)
    for slope in np.linspace(-0.75, 0.75, 5):
        lines.plot(x, slope * x, color=ORANGE, linewidth=0.8)
    lines.plot(x, np.abs(x), color=BLUE, linewidth=2)
    lines.set(title="lines under $|x|$ that touch it at 0", xlabel="$x$")
    # What soft thresholding takes off z is a subgradient at the point that it returns, and every one arises so.
    z = np.linspace(-3, 3, 301)
    points = np.asarray(numerics.soft_threshold(z, 1.0))
    slopes.plot(points, z - points, color=BLUE, linewidth=2)
    slopes.plot(points[points == 0], z[points == 0], color=ORANGE, linewidth=2.4)
    slopes.set(title="the subgradients at each point", xlabel="$x$", ylabel="slope", yticks=(-1, 0, 1))
    return (
        "Away from zero the absolute value has one tangent. At the corner a whole fan of lines fits beneath it "
        "(left), and their slopes fill the jump in the derivative (right)."
    )


def thresholding(figure: Figure) -> str:
    z = np.linspace(-3, 3, 121)
    ridge = [numerics.ridge([[1.0]], [value], 1.0, intercept=False).coef[0] for value in z]
    figure.set_figheight(2.2)
    axes = figure.subplots()
    axes.plot(z, z, ":", color=GREY, label="no penalty")
    axes.plot(z, ridge, "--", color=GREEN, label="ridge")
    axes.plot(z, numerics.soft_threshold(z, 1.0), color=BLUE, label="lasso")
    axes.set(xlabel="the coefficient without a penalty", ylabel="with a penalty")
    axes.legend()
    return (
        "One coefficient under a penalty of strength 1. Ridge takes away a fixed share of it. The lasso takes away a "
        "fixed amount, so that everything small becomes exactly zero."
    )


def _staircase(start: Array, best: Callable[[Array, int], float], sweeps: int) -> Array:
    path = [start]
    for axis in (0, 1) * sweeps:
        path.append(path[-1].copy())
        path[-1][axis] = best(path[-2], axis)
    return np.array(path)


def stalling(figure: Figure) -> str:
    figure.set_figheight(3.0)
    apart, tied = figure.subplots(1, 2)
    X, y, lam = np.array([[1.0, 0.75], [0.0, 0.66]]), np.array([2.2, 0.8]), 0.3

    def separable(theta: Array) -> float:
        return len(y) * numerics.loss(X, y, theta, intercept=False) + lam * float(np.abs(theta).sum())

    def best_alone(theta: Array, axis: int) -> float:
        rest = y - X[:, 1 - axis] * theta[1 - axis]
        return float(numerics.lasso(X[:, [axis]], rest, lam, intercept=False).coef[0])

    contours(apart, separable, numerics.lasso(X, y, lam, intercept=False).coef, 2.3)
    apart.plot(*_staircase(np.array([-0.8, -1.0]), best_alone, 12).T, "o-", color=BLUE, markersize=2, linewidth=1)
    apart.set_title(r"penalty on $|\theta_1| + |\theta_2|$")

    target, tie = np.ones(2), 2.0

    def joined(theta: Array) -> float:
        return 2 * numerics.loss(np.eye(2), target, theta, intercept=False) + tie * abs(float(theta[0] - theta[1]))

    def best_tied(theta: Array, axis: int) -> float:
        return float(theta[1 - axis] + numerics.soft_threshold(target[axis] - theta[1 - axis], tie))

    path = _staircase(np.array([2.6, -0.5]), best_tied, 12)
    contours(tied, joined, target, 2.3)
    tied.plot(*path.T, "o-", color=RED, linewidth=1)
    tied.annotate("stuck", path[-1], (4, -12), textcoords="offset points", color=RED)
    tied.set_title(r"penalty on $|\theta_1 - \theta_2|$")
    return (
        "Coordinate descent on two convex functions. With a separable penalty the creases run along the axes, and it "
        "reaches the minimum (the star). With a penalty that ties two coordinates the crease is diagonal: the method "
        f"stops where neither axis leads downhill, {joined(path[-1]) - joined(target):.2f} above the minimum."
    )


def convergence(figure: Figure) -> str:
    X, y = _sparse_problem(60, 40)
    lam, count = 0.05 * np.abs(X.T @ y).max(), 300

    def objective(theta: Array) -> float:
        return len(y) * numerics.loss(X, y, theta, intercept=False) + float(lam * np.abs(theta).sum())

    exact = numerics.lasso(X, y, lam, "lars", intercept=False)
    axes = figure.subplots()
    for method, label, colour, dashes in (
        ("subgradient", "subgradient", RED, ":"),
        ("ista", "ISTA", ORANGE, "--"),
        ("fista", "FISTA", PURPLE, "-."),
        ("coordinate", "coordinate", BLUE, "-"),
    ):
        path: list[Array] = [np.zeros(X.shape[1])]
        numerics.lasso(X, y, lam, method, 1e-13, intercept=False, max_iter=count, callback=path.append)
        excess = np.array([*map(objective, path)]) / objective(exact.coef) - 1
        axes.semilogy(np.maximum(excess, 1e-16), dashes, color=colour, label=label)
    axes.set(xlabel="passes over the data", ylabel="relative excess of the loss", xlim=(0, count), ylim=(1e-12, 30))
    figure.legend(loc="outside right upper")
    return (
        f"Four methods on one lasso problem with {len(y)} samples and {X.shape[1]} correlated features. A pass is one "
        "step, or one sweep over the coordinates. FISTA's momentum makes it ripple. Following the path instead (LARS) "
        f"reaches the exact answer in {exact.iterations} segments."
    )
