"""Curves through noisy points: a line, too much freedom, and the penalty that tames it."""

import numpy as np
from matplotlib.figure import Figure

import numerics
from numerics.inputs import Array
from verify.notes.figures.style import BLUE, GREEN, GREY, RED

_HIGH_DEGREE = 11


def _truth(x: Array) -> Array:
    return np.sin(np.pi * x)


def _sample(count: int, seed: int) -> tuple[Array, Array]:
    random = np.random.default_rng(seed)
    x = np.linspace(-1, 1, count)
    return x, _truth(x) + 0.25 * random.standard_normal(count)


def _powers(x: Array, degree: int = _HIGH_DEGREE) -> Array:
    return np.asarray(numerics.polynomial_features(x[:, None], degree))


_TRAINING, _FRESH = _sample(13, 1), _sample(2000, 0)


def _error(fit: numerics.Fit, sample: tuple[Array, Array]) -> float:
    x, y = sample
    return float(np.mean((fit.predict(_powers(x, len(fit.coef))) - y) ** 2))


def residuals(figure: Figure) -> str:
    random = np.random.default_rng(2)
    x = np.linspace(0.5, 9.5, 16)
    y = 1 + 0.6 * x + 0.8 * random.standard_normal(len(x))
    fit = numerics.least_squares(x[:, None], y)
    figure.set_figheight(2.1)
    axes = figure.subplots()
    axes.plot(x, y, "o", color="black", label="samples", zorder=3)
    axes.plot(x, fit.predict(x[:, None]), color=BLUE, label="predictions")
    axes.vlines(x, y, fit.predict(x[:, None]), color=RED, linewidth=1, label="errors")
    axes.set(xlabel="feature", ylabel="target")
    axes.legend()
    return (
        f"Least squares with one feature and {len(x)} samples. Of all lines, this one (intercept {fit.intercept:.2f}, "
        f"slope {fit.coef[0]:.2f}) makes the sum of the squared vertical errors least."
    )


def overfitting(figure: Figure) -> str:
    x, y = _TRAINING
    fits: dict[str, numerics.Fit] = {
        "degree 1: underfit": numerics.least_squares(_powers(x, 1), y),
        "degree 3: fit": numerics.least_squares(_powers(x, 3), y),
        f"degree {_HIGH_DEGREE}: overfit": numerics.least_squares(_powers(x), y),
        f"degree {_HIGH_DEGREE} with ridge": numerics.ridge(_powers(x), y, 0.01),
    }
    figure.set_figheight(3.9)
    grid, panels = np.linspace(-1, 1, 300), figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, (title, fit), colour in zip(panels, fits.items(), (BLUE, BLUE, RED, GREEN), strict=True):
        axes.plot(grid, _truth(grid), "--", color=GREY, linewidth=1)
        axes.plot(grid, fit.predict(_powers(grid, len(fit.coef))), color=colour)
        axes.plot(x, y, "o", color="black")
        errors = f"training error {_error(fit, _TRAINING):.3f}\nerror on new data {_error(fit, _FRESH):.3f}"
        axes.text(0.98, 0.04, errors, transform=axes.transAxes, ha="right", fontsize=9)
        axes.set(title=title, ylim=(-2.2, 2.2), xticks=(-1, 0, 1))
    wild, tamed = (np.abs(fit.coef).max() for fit in list(fits.values())[2:])
    return (
        f"Polynomials fitted to {len(x)} noisy samples of the dashed curve, with their mean squared errors. More "
        "freedom lowers the training error, but past a point it fits the noise. A small ridge penalty brings the "
        f"largest coefficient down from {wild:.0f} to {tamed:.1f}, and the curve back to the truth."
    )


def leave_one_out(figure: Figure) -> str:
    random, rows, columns = np.random.default_rng(1), 50, 40
    X = random.standard_normal((4000, columns))
    y = X @ (0.3 * random.standard_normal(columns)) + random.standard_normal(len(X))
    chosen = numerics.ridge_cv(X[:rows], y[:rows], np.geomspace(1e-2, 1e3, 61))
    squares = np.array([(numerics.ridge(X[:rows], y[:rows], lam).predict(X) - y) ** 2 for lam in chosen.lams])
    axes = figure.subplots()
    axes.semilogx(chosen.lams, chosen.errors, color=BLUE, label="leave-one-out error")
    axes.semilogx(chosen.lams, squares[:, rows:].mean(axis=1), "--", color=GREEN, label="error on new data")
    axes.semilogx(chosen.lams, squares[:, :rows].mean(axis=1), ":", color=RED, label="training error")
    axes.plot(chosen.lam, chosen.errors.min(), "o", color=BLUE, markersize=6)
    axes.set(xlabel=r"penalty $\lambda$", ylabel="mean squared error")
    figure.legend(loc="outside right upper")
    return (
        f"Choosing the penalty for {columns} features and only {rows} samples. The training error always prefers no "
        "penalty. The leave-one-out error uses the same samples, yet it falls and rises with the error on new data; "
        f"it is least at a penalty of {chosen.lam:.2g} (the dot)."
    )
