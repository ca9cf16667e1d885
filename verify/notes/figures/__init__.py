"""The figures, each computed with `numerics` when the notes are built."""

import io
import warnings
from dataclasses import dataclass

import matplotlib.style
from matplotlib.figure import Figure

from numerics import ConvergenceWarning
from verify.notes.figures import descent, fitting, lasso
from verify.notes.figures.style import STYLE, WIDTH, Drawing

DRAWINGS: dict[str, Drawing] = {
    "residuals": fitting.residuals,
    "local-minima": descent.local_minima,
    "step-sizes": descent.step_sizes,
    "scaling": descent.scaling,
    "overfitting": fitting.overfitting,
    "leave-one-out": fitting.leave_one_out,
    "paths": lasso.paths,
    "subgradients": lasso.subgradients,
    "soft-threshold": lasso.thresholding,
    "coordinate-stall": lasso.stalling,
    "lasso-convergence": lasso.convergence,
}
# No dates, so that the same notes are the same bytes.
_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Picture:
    """An image file's content, and a caption that quotes the numbers which were computed for it."""

    content: bytes
    caption: str


def draw(name: str, suffix: str) -> Picture:
    """As "svg" or "pdf", whatever the user's own Matplotlib settings are."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # several figures stop a solver early to show its path
        figure, file = Figure((WIDTH, 2.5), layout="constrained"), io.BytesIO()
        caption = DRAWINGS[name](figure)
        figure.savefig(file, format=suffix, metadata=_METADATA[suffix])
    return Picture(file.getvalue(), caption)
