"""The model, its derivatives, gradient descent and the normal equations."""

from derivations.catalogue.notation import lam
from verify.notes.course.outline import Chapter, Drawn, Lesson

MODEL = Chapter(
    "model",
    "From data to a loss",
    (
        "We have some samples, say flats that were sold. Each has a few numbers that we know in advance, its "
        "*features* (floor area, age, distance from the station), and one that we want to predict, its *target* (the "
        "price). Learning from them takes two decisions: which prediction rules to allow, and how to score a rule "
        "against the data. This chapter makes both, and shows that the second is less arbitrary than it looks.",
    ),
    (
        Lesson(
            "loss-forms",
            (
                "The simplest useful rule gives each feature a fixed price per unit. No such rule fits real data "
                "exactly, so we score it by its errors, squared so that those above and below cannot cancel "
                "([[fig:residuals]]). We stack the samples as the rows of $X$, and write the score in three ways: a "
                "sum to understand it, a length to picture it, and an expansion to compute with.",
                Drawn("residuals"),
            ),
            (
                "Form [[loss-forms:2]] is the picture to keep. As $\\theta$ varies, the predictions $X\\theta$ sweep "
                "out the span of the columns of $X$, and we want the point of that span nearest to $y$.",
            ),
        ),
        Lesson(
            "mle-least-squares",
            (
                "Why square the errors, rather than take their sizes or their fourth powers? A loss is a belief about "
                "the noise in disguise. Noise that is the sum of many small, unrelated effects is close to Gaussian, "
                "so let us ask which coefficients would then make the data we saw most likely.",
            ),
            (
                "By [[mle-least-squares:2]], least squares is as good as the Gaussian assumption. That also tells us "
                "when to distrust it. A Gaussian makes large errors all but impossible, so a single wild sample will "
                "drag the whole fit towards itself.",
            ),
        ),
    ),
)

SHAPE = Chapter(
    "shape",
    "The shape of the loss",
    (
        "Think of the loss as a landscape over the coefficients, whose lowest point we want. Before searching it, we "
        "survey it. The gradient says which way is down, the Hessian says how the ground bends, and convexity "
        "promises that the bottom we reach is the lowest there is.",
    ),
    (
        Lesson(
            "gradient",
            (
                "Every method in these notes either follows the slope or solves for the place where it vanishes. We "
                "find it twice. The first way needs only the calculus of one variable. The second, by *differentials*, "
                "needs no indices, and still works when the loss is too tangled for the first.",
            ),
            (
                "Read [[gradient:2]] from the right: find the errors, then see how much each feature has in common "
                "with them. A feature that is still correlated with the errors has more to give.",
            ),
        ),
        Lesson(
            "hessian",
            (
                "A slope is good advice only nearby. How far it can be trusted depends on how quickly it changes, and "
                "that is the matrix of second derivatives, the *Hessian*.",
            ),
            (
                "Neither $\\theta$ nor $y$ appears in [[hessian:2]]. The landscape bends in the same way everywhere, "
                "and the features alone decide how. The targets only move it.",
            ),
        ),
        Lesson(
            "convexity",
            (
                "A search that only looks at the ground under its feet can end in a hollow that is not the lowest "
                "([[fig:local-minima]]). That cannot happen if the function is *convex*, which means that the chord "
                "between any two points of its graph never passes beneath the graph.",
                Drawn("local-minima"),
            ),
        ),
    ),
)

DESCENT = Chapter(
    "descent",
    "Walking downhill",
    (
        "With no false minima to fear, we can simply walk downhill. The same method trains models with billions of "
        "coefficients, where little can be proved about it. Here we can say exactly when it converges, how fast, and "
        "what to do when it is slow.",
    ),
    (
        Lesson(
            "descent-update",
            (
                "Start anywhere, improve a little, and repeat. We first write out one step, and then ask what it does "
                "to the distance that is left.",
            ),
            takes=lambda statement: lam not in statement.free,
        ),
        Lesson(
            "descent-step-size",
            (
                "The one choice left to us is the step size, or *learning rate*, and [[fig:step-sizes]] shows how much "
                "hangs on it. The matrix in [[descent-update:6]] explains every curve there.",
                Drawn("step-sizes"),
            ),
            (
                "The ratio $L/\\mu$ is called the *condition number*, and the number of steps needed grows in "
                "proportion to it. In practice, plot the loss against the steps. If it ever rises, the step is too "
                "long or the gradient is wrong.",
            ),
        ),
        Lesson(
            "feature-scaling",
            (
                "The condition number is partly our own doing: measure a floor in square feet rather than square "
                "metres and the landscape changes, though the problem does not. [[fig:scaling]] shows the cost. We "
                "should check that the remedy leaves the answer alone.",
                Drawn("scaling"),
            ),
            (
                "Take the centres and scales from the training samples, and use those same numbers for every later "
                "prediction. Scaling does not cure a valley that is narrow because two features are nearly copies of "
                "each other.",
            ),
        ),
    ),
)

EXACT = Chapter(
    "exact",
    "Solving in one step",
    (
        "Descent creeps up on the point where the gradient vanishes. But this gradient is linear in the coefficients, "
        "so we can solve for that point outright, with no step size and no scaling.",
    ),
    (
        Lesson(
            "normal-equations",
            (
                "The nearest point of a plane is found by dropping a perpendicular, or *normal*. Setting "
                "[[gradient:2]] to zero says the same thing in algebra.",
            ),
            (
                "Formula [[normal-equations:2]] is for reasoning, not for typing in. A program should solve the "
                "system by factoring, which is both faster and more accurate than forming an inverse. [[solvers]] "
                "compares the ways.",
            ),
        ),
        Lesson(
            "pseudo-inverse",
            (
                "Independent columns are easily lost. Record the same length in two units, or measure more features "
                "than there are samples, and many coefficient vectors fit equally well. We then need a rule for "
                "choosing one.",
            ),
            (
                "The predictions on the training samples are the same whichever solution we take. The coefficients "
                "are not, so do not read meaning into them.",
            ),
        ),
        Lesson(
            "weighted-least-squares",
            (
                "So far every sample has had the same vote. If one target is a careful average and another a single "
                "rough reading, that wastes what we know. The argument of [[mle-least-squares]] tells us what the "
                "votes should be.",
            ),
        ),
    ),
)

CHAPTERS = (MODEL, SHAPE, DESCENT, EXACT)
