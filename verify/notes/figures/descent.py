"""Gradient descent: its step size, its dependence on scale, and what it does without convexity."""

from contextlib import suppress

import numpy as np
from matplotlib.figure import Figure

import numerics
from numerics.inputs import Array
from verify.notes.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, contours


def _two_features(spread: float) -> tuple[Array, Array]:
    """Centred data, whose first feature varies `spread` times as widely as the second."""
    random = np.random.default_rng(4)
    X = random.standard_normal((60, 2)) @ np.array([[1.0, 0.2], [0.0, 1.0]])
    y = X @ [3.0, 2.0] + 0.5 * random.standard_normal(60)
    return (X - X.mean(axis=0)) * [spread, 1.0], y - y.mean()


def iterates(X: Array, y: Array, start: Array, step: float | None, count: int) -> Array:
    """The start and the points after it. A diverging run is refused after each step, and resumed from there."""
    path = [start]
    for _ in range(count):
        with suppress(ValueError):
            numerics.gradient_descent(
                X, y, step=step, intercept=False, start=path[-1], max_iter=1, tol=0, callback=path.append
            )
    return np.array(path)


def step_sizes(figure: Figure) -> str:
    X, y = _two_features(2.0)
    best = numerics.least_squares(X, y, intercept=False).theta
    low, high = np.linalg.eigvalsh(numerics.hessian(X, y, best, intercept=False))
    axes = figure.subplots()
    for step, label, colour, dashes in (
        (2.1 / high, "2.1/L", RED, "-"),
        (1.95 / high, "1.95/L", ORANGE, "--"),
        (0.2 / high, "0.2/L", PURPLE, ":"),
        (1 / high, "1/L", BLUE, "-."),
        (2 / (low + high), r"2/(L + \mu)", GREEN, "-"),
    ):
        losses = np.array([numerics.loss(X, y, at, intercept=False) for at in iterates(X, y, np.zeros(2), step, 30)])
        excess = losses - numerics.loss(X, y, best, intercept=False)
        axes.semilogy(excess, dashes, color=colour, label=rf"$\alpha = {label}$")
    axes.set(xlabel="steps", ylabel="loss above its minimum", xlim=(0, 30))
    figure.legend(loc="outside right upper")
    return (
        f"Gradient descent on one problem with five step sizes. The Hessian's eigenvalues are {low:.2f} and "
        f"{high:.2f}. A short step crawls, a step just under the limit is slower still because it overshoots, and "
        "one just over the limit diverges."
    )


def scaling(figure: Figure) -> str:
    X, y = _two_features(5.0)
    figure.set_figheight(3.0)
    counts, ratios = [], []
    panels = (X, "as measured"), (numerics.scale_features(X).X, "scaled")
    for axes, (columns, title) in zip(figure.subplots(1, 2), panels, strict=True):
        best = numerics.least_squares(columns, y, intercept=False).theta
        low, high = np.linalg.eigvalsh(numerics.hessian(columns, y, best, intercept=False))
        start, step = best - [1.0, 2.0], 2 / (low + high)
        contours(axes, lambda theta: numerics.loss(columns, y, theta, intercept=False), best, 2.3)  # noqa: B023
        axes.plot(*iterates(columns, y, start, step, 40).T, "o-", color=BLUE, markersize=2, linewidth=0.8)
        axes.set_title(title)
        counts.append(numerics.gradient_descent(columns, y, step=step, intercept=False, start=start).iterations)
        ratios.append(high / low)
    return (
        "Contours of the loss, and the path of gradient descent at its best fixed step. One feature is about five "
        f"times as wide as the other: the condition number is {ratios[0]:.0f}, and reaching the minimum (the star) "
        f"takes {counts[0]} steps. After scaling it is {ratios[1]:.1f}, and the same accuracy takes {counts[1]}."
    )


def local_minima(figure: Figure) -> str:
    """The model w²x₁ + wx₂ is not linear in w, so its squared loss is a quartic."""
    X, y = np.array([[1.0, 0.0], [0.0, 0.6]]), np.array([2.0, 0.55])

    def loss(w: float) -> float:
        return numerics.loss(X, y, [w * w, w], intercept=False)

    axes, grid, ends = figure.subplots(), np.linspace(-2.1, 2.1, 200), []
    axes.plot(grid, [*map(loss, grid)], color=GREY)
    for start, colour in ((-0.3, RED), (0.1, BLUE)):
        path = [start]
        for _ in range(60):
            w = path[-1]
            path.append(w - 0.15 * float(numerics.gradient(X, y, [w * w, w], intercept=False) @ [2 * w, 1]))
        axes.plot(path, [*map(loss, path)], "o", color=colour)
        for word, w in (("start", path[0]), ("end", path[-1])):
            axes.annotate(word, (w, loss(w)), (0, 8), textcoords="offset points", ha="center", color=colour)
        ends.append(loss(path[-1]))
    axes.set(xlabel="the parameter", ylabel="loss")
    return (
        "What convexity spares us. This is the squared loss of a model that is not linear in its parameter. From two "
        f"starts close together, gradient descent settles in two different minima, with losses {ends[0]:.2f} and "
        f"{ends[1]:.2f}. The slope is zero at both, so the method cannot tell that one is worse."
    )
