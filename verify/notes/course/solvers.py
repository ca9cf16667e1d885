"""Advice on which penalty and which method to use."""

from verify.notes.course.outline import Chapter
from verify.notes.model import Table

_HEADER, _WIDTHS = ("Method", "Cost", "Prefer it when", "Beware"), (0.21, 0.15, 0.33, 0.31)

CHAPTER = Chapter(
    "solvers",
    "Which method, when",
    (
        "**First choose the penalty.** With many more samples than features, and no two features nearly alike, use "
        "none. To predict from many or correlated features, use ridge. If you expect few features to matter, or must "
        "name them, use the lasso; but of several near copies it tends to keep one, and which one can change with the "
        "noise. With either penalty, scale the features first and choose the strength by cross-validation.",
        "**For least squares and ridge,** solve directly whenever the data fit in memory and there are no more than a "
        "few thousand features. The costs below are orders of growth, for at least as many samples as features. With "
        "fewer, the dual form [[ridge-shrinkage:2]] exchanges the two sizes.",
        Table(
            _HEADER,
            (
                (
                    "Normal equations, [[normal-equations]]",
                    "$m n^2$",
                    "the columns are far from dependent, or there is a penalty; it is the fastest direct method",
                    "it loses twice as many digits to rounding as the data warrant",
                ),
                (
                    "QR factors of $X$",
                    "$m n^2$",
                    "accuracy matters, as with polynomial features",
                    "it takes about twice as long",
                ),
                (
                    "Singular values, [[pseudo-inverse]]",
                    "$m n^2$",
                    "the columns may be dependent, or many penalties are to be tried",
                    "it is the slowest of the three",
                ),
                (
                    "Gradient descent, [[descent-update]]",
                    "$m n$ a step",
                    "the data are too large to factor, or sparse, or a rough answer will do",
                    "it needs scaled features and a safe step",
                ),
            ),
            _WIDTHS,
        ),
        "**For the lasso,** start with coordinate descent. Work down from the penalty in [[lasso-optimality:3]], begin "
        "each fit at the one before, and stop on the gap in [[lasso-duality-gap:2]].",
        Table(
            _HEADER,
            (
                (
                    "Coordinate descent, [[lasso-coordinate-update]]",
                    "$m n$ a sweep",
                    "the solution is sparse and single columns are cheap to read",
                    "it slows down on strongly correlated columns",
                ),
                (
                    "ISTA and FISTA, [[proximal-gradient]]",
                    "$m n$ a step",
                    "products with $X$ are fast or can run in parallel",
                    "the step depends on the largest singular value",
                ),
                (
                    "LARS, [[lars-segment]]",
                    "$m n$ or more a segment",
                    "you want the whole path exactly, and few features enter",
                    "there can be many segments, and ties need care",
                ),
                (
                    "Subgradients, [[subgradient-method]]",
                    "$m n$ a step",
                    "the loss has no structure to use",
                    "it is very slow, and gives no exact zeros",
                ),
            ),
            _WIDTHS,
        ),
        "All of these are in the `numerics` package that drew the figures: `least_squares`, `ridge`, `ridge_cv`, "
        "`gradient_descent` and `lasso`. Each returns a certificate with its answer. Whatever you use, look at that, "
        "and judge the model on samples that it has not seen.",
    ),
)
