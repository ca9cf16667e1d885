"""Subgradients, the lasso, and the methods that solve it."""

from verify.notes.course.outline import Chapter, Drawn, Lesson

LASSO = Chapter(
    "lasso",
    "Corners and the lasso",
    (
        "With a thousand features, we may want to know which ten matter. Ridge will not tell us: its spring goes slack "
        "near zero, so it has no reason to finish a coefficient off. A penalty on absolute values pulls just as hard "
        "on a small coefficient as on a large one, and [[fig:paths]] shows the difference. That penalty has a corner, "
        "so we must first learn to do calculus at corners.",
        Drawn("paths"),
    ),
    (
        Lesson(
            "abs-subdifferential",
            (
                "A corner has no tangent, but it has lines that touch the graph there and nowhere rise above it. "
                "Their slopes are its *subgradients* ([[fig:subgradients]]).",
                Drawn("subgradients"),
            ),
        ),
        Lesson(
            "subdifferential-interval",
            (
                "Is the absolute value a lucky case? We would like a way to read off the subgradients of any convex "
                "function, and to know that they agree with the derivative wherever there is one.",
            ),
        ),
        Lesson(
            "subgradient-optimality",
            (
                "We used the gradient for two things: to recognise a minimum, and to find the way there. Subgradients "
                "do the first perfectly, and the second only after a fashion.",
            ),
        ),
        Lesson(
            "lasso-optimality",
            (
                "Now we can apply [[subgradient-optimality:1]] to regression. The result will take the place of the "
                "normal equations. It cannot be solved in one step, but it tells us when a coefficient is zero, and "
                "every lasso solver is a way of satisfying it. As is usual for the lasso, the loss "
                "is not divided by the number of samples.",
            ),
        ),
        Lesson(
            "soft-threshold",
            ("One case can be solved by hand, and the fast methods all reduce the general problem to it.",),
            ("[[fig:soft-threshold]] sets the two penalties side by side.", Drawn("soft-threshold")),
        ),
    ),
)

METHODS = Chapter(
    "methods",
    "Solving the lasso",
    (
        "There is no formula for the lasso, because we do not know in advance which coefficients are zero. We try "
        "four methods, each of which uses more of the problem's structure than a plain walk downhill, and one test "
        "that tells any of them when to stop. [[fig:lasso-convergence]] shows how they fare.",
        Drawn("lasso-convergence"),
    ),
    (
        Lesson(
            "subgradient-method",
            (
                "The first method asks for nothing but convexity. That makes it the one to fall back on, and the "
                "yardstick for the others.",
            ),
        ),
        Lesson(
            "lasso-coordinate-update",
            (
                "A problem that is hard in many variables may be easy in one. So solve for one coefficient exactly, by "
                "[[soft-threshold:1]], then for the next, and go round until nothing moves.",
            ),
            (
                "If the residual is kept up to date, an update reads only one column. A whole sweep then costs about "
                "as much as one gradient.",
            ),
        ),
        Lesson(
            "coordinate-minimum",
            (
                "A method that moves only along the axes has a blind spot, and [[fig:coordinate-stall]] shows it "
                "walking into one. The lasso is safe because its penalty is *separable*: a sum of terms with one "
                "coefficient in each.",
                Drawn("coordinate-stall"),
            ),
        ),
        Lesson(
            "proximal-gradient",
            (
                "The lasso loss has a smooth part, in which the coefficients interact, and a part with corners, in "
                "which they do not. We can treat each in the way that suits it: a gradient step for the first, and an "
                "exact solution for the second.",
            ),
        ),
        Lesson(
            "lasso-duality-gap",
            (
                "For least squares a small gradient shows that we have arrived. At a corner the slope need not be "
                "small however close we come, so the lasso needs another kind of evidence.",
            ),
        ),
        Lesson(
            "lars-segment",
            (
                "We seldom want one penalty; we want to try many and compare. Between the penalties at which a "
                "feature enters or leaves, the solution turns out to do something very simple.",
            ),
            (
                "Formula [[lars-segment:2]] also shows the price of selection: the features that are kept are shrunk "
                "as well. A common remedy is to let the lasso choose them, and then refit them by least squares.",
            ),
        ),
    ),
)

CHAPTERS = (LASSO, METHODS)
