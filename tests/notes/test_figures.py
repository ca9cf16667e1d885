"""Each figure shows what its caption says that it shows."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from verify.notes.figures import DRAWINGS, draw

pytestmark = pytest.mark.filterwarnings("ignore::numerics.ConvergenceWarning")


def panels(name):
    figure = Figure()
    DRAWINGS[name](figure)
    return figure.axes


def heights(axes):
    return [np.asarray(line.get_ydata()) for line in axes.lines]


def test_step_sizes_run_from_divergence_to_the_best():
    beyond, edge, short, safe, best = heights(*panels("step-sizes"))
    assert beyond[-1] > beyond[0] > edge[-1] > short[-1] > safe[-1] > best[-1] > 0


def test_scaling_shortens_the_path():
    before, after = ([line.get_xydata() for line in axes.lines] for axes in panels("scaling"))
    assert np.linalg.norm(after[1][10] - after[0]) < 1e-6 < 0.1 < np.linalg.norm(before[1][10] - before[0])


def test_two_starts_settle_at_different_heights():
    curve, worse, better = heights(*panels("local-minima"))
    assert worse[-2] - worse[-1] < 1e-6 < 0.1 < worse[-1] - better[-1]
    assert better[-1] == pytest.approx(curve.min(), abs=1e-3)


def test_ridge_cures_the_overfit():
    under, fit, over, cured = (np.mean((heights(axes)[1] - heights(axes)[0]) ** 2) for axes in panels("overfitting"))
    assert max(fit, cured) < min(under, over) / 5


def test_leave_one_out_picks_a_good_penalty():
    left_out, fresh, training, _ = heights(*panels("leave-one-out"))
    assert training.argmin() == 0
    assert fresh[left_out.argmin()] < 1.1 * fresh.min() < min(fresh[0], fresh[-1])


def test_only_the_lasso_path_reaches_zero():
    ridge, lasso = (np.array(heights(axes)) for axes in panels("paths"))
    assert ridge.all()
    assert lasso[:, 0].all()
    assert not lasso[:, -1].any()


def test_coordinate_descent_stalls_only_without_separability():
    apart, tied = (
        np.linalg.norm(a.lines[1].get_xydata()[-1] - a.lines[0].get_xydata()) for a in panels("coordinate-stall")
    )
    assert apart < 0.01 < 1 < tied


def test_the_lasso_methods_rank_as_the_text_says():
    subgradient, ista, fista, coordinate = (line[:101][-1] for line in heights(*panels("lasso-convergence")))
    assert subgradient > ista > fista > coordinate


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_the_same_figure_is_the_same_bytes(suffix):
    assert draw("residuals", suffix) == draw("residuals", suffix)
