"""Overfitting, ridge regression, and what its penalty means."""

from derivations.catalogue.notation import lam
from verify.notes.course.outline import Chapter, Drawn, Lesson

RIDGE = Chapter(
    "ridge",
    "Overfitting and ridge regression",
    (
        "We can now make the loss as small as it can be, and the next lesson is that we may not want to. What matters "
        "is the error on samples that we have not seen. A flexible model can lower its loss by memorising noise, "
        "and one more term in the loss is enough to restrain it.",
    ),
    (
        Lesson(
            "polynomial-features",
            (
                "Nothing says that features must be measured. We may compute new ones from old, and so give a linear "
                "model as much freedom as we like.",
            ),
            (
                "[[fig:overfitting]] shows where that leads. With too little freedom the curve misses the pattern: it "
                "*underfits*. With too much it passes through the noise and swings wildly between the samples: it "
                "*overfits*. The swings are made by huge coefficients that nearly cancel, which suggests the cure.",
                Drawn("overfitting"),
            ),
        ),
        Lesson(
            "ridge-gradient",
            (
                "Instead of removing features, keep them all and put a price on using them. A coefficient may then "
                "grow only if it pays for itself in a better fit. The number $\\lambda$ sets the exchange rate: at "
                "zero we have least squares, and as it grows the model flattens to a constant.",
            ),
            (
                "Compare [[ridge-gradient:3]] with [[gradient:2]]. The one new term is a spring that pulls each slope "
                "towards zero. It pulls on a coefficient whatever its units, so scale the features before you "
                "penalise them.",
            ),
        ),
        Lesson(
            "descent-update",
            ("Gradient descent needs nothing but a gradient, so it carries over at once.",),
            (
                "So all of [[descent-step-size]] applies with the new Hessian. The penalty lifts the floor of the "
                "flattest valleys, which usually makes descent faster.",
            ),
            takes=lambda statement: lam in statement.free,
            title="Descent with a penalty",
        ),
        Lesson(
            "ridge-invertibility",
            (
                "The penalty brings a second gift. The normal equations could have many solutions, and those of ridge "
                "never do. This is often asserted, and often with a wrong proof, as the boxes below show. The sound "
                "one shows that the matrix is *positive definite*: its quadratic form is positive in every direction.",
            ),
        ),
        Lesson(
            "ridge-hessian",
            ("The same fact can be seen in the landscape. Least squares may be a trough; ridge is always a bowl.",),
        ),
        Lesson(
            "ridge-solution",
            ("We now have all that we need to solve ridge regression in one step.",),
            (
                "Beside [[normal-equations:2]], formula [[ridge-solution:1]] has one more term and no condition on the "
                "rank. That raised diagonal is a handy way to remember the name.",
            ),
        ),
    ),
)

MEANING = Chapter(
    "penalty",
    "What the penalty means",
    (
        "Ridge works, but so far it is a trick. This chapter asks what it should apply to, what it assumes, what it "
        "does to the data and what it costs. It ends with how to choose its strength.",
    ),
    (
        Lesson(
            "ridge-intercept",
            (
                "Sparing the intercept has cost us the matrix $D$ and a longer proof. The reason is that the zero of "
                "the target's scale is a convention, and a fit should not depend on a convention.",
            ),
        ),
        Lesson(
            "ridge-general-penalty",
            (
                "If one coefficient can be spared, so can others: a feature that theory says must matter should not "
                "pay as much as one that we added on a hunch.",
            ),
        ),
        Lesson(
            "ridge-map",
            (
                "The squared error turned out to be a belief about the noise. The penalty is a belief too, about the "
                "coefficients, and saying so gives $\\lambda$ a meaning.",
            ),
        ),
        Lesson(
            "ridge-shrinkage",
            (
                "Ridge does not shrink everything alike. To see what it singles out, turn to axes along which the "
                "features are uncorrelated. There the problem falls apart into one small problem for each axis.",
            ),
        ),
        Lesson(
            "gauss-markov",
            (
                "Imagine collecting the targets again and again, with fresh noise each time. An estimate can then be "
                "wrong in two ways: it can be off on average, which is *bias*, or it can scatter, which is "
                "*variance*. Least squares and ridge settle this trade differently.",
            ),
            (
                "The expected squared error of the coefficients is the squared bias plus the variance. Least squares "
                "is the best of the unbiased linear estimators, but nothing obliges us to be unbiased.",
            ),
        ),
        Lesson(
            "ridge-leave-one-out",
            (
                "The best trade depends on the noise and on the true coefficients, and we know neither. So we let the "
                "data decide, by *cross-validation*: hide a sample, fit the rest, and see how well it is predicted.",
            ),
            (
                "Average the squares of [[ridge-leave-one-out:1]] over the samples, for penalties spaced evenly on a "
                "logarithmic scale, and take the best ([[fig:leave-one-out]]).",
                Drawn("leave-one-out"),
            ),
        ),
    ),
)

CHAPTERS = (RIDGE, MEANING)
