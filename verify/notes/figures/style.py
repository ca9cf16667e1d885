"""The look that the figures share: the text's typeface, and colours that survive colour blindness."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from numerics.inputs import Array

# Draws on an empty figure and returns the caption.
Drawing: TypeAlias = Callable[[Figure], str]

WIDTH = 6.0  # inches: the width of the text, so that lettering is printed at its own size
BLUE, ORANGE, GREEN, RED, PURPLE, GREY = "#0072B2", "#E69F00", "#009E73", "#C8401E", "#A05195", "#8A8F98"
STYLE: dict[Any, Any] = {
    "font.family": "cmr10",
    "font.size": 10,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.titlesize": 10,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "svg.hashsalt": "notes",
}


def contours(axes: Axes, height: Callable[[Array], float], centre: Array, reach: float) -> None:
    """Level curves in a square about a minimum, drawn to equal scales and spaced evenly on a quadratic."""
    across, up = (np.linspace(middle - reach, middle + reach, 61) for middle in centre)
    heights = np.array([[height(np.array([a, b])) for a in across] for b in up])
    levels = heights.min() + np.ptp(heights) * np.linspace(0.06, 1, 13) ** 2
    axes.contour(across, up, heights, levels, colors=GREY, linewidths=0.5)
    axes.plot(*centre, "*", color="black", markersize=8, zorder=5)
    axes.set(aspect="equal", xlabel=r"$\theta_1$", ylabel=r"$\theta_2$")
