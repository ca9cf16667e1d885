"""Least squares where the columns are dependent."""

from collections.abc import Iterator
from functools import cache

from derivations import terms as t
from derivations.catalogue.least_squares import stationary
from derivations.catalogue.model import Comparison, Part, Step, derivation
from derivations.catalogue.notation import J, X, eta, m, n, theta, y
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import matrices, order, spectra
from derivations.search import at, congruence, denial, parts, rewrite, show, use
from derivations.terms import Claim, eq

P, GRAM = t.pinv(X), X.T * X
WIDE = m < n + 1
ABSORBED = eq(GRAM * P, X.T)
KEPT = eq(X * t.pinv(GRAM) * GRAM, X)


def _singular() -> Theorem:
    invertible, null = t.invertible(GRAM), eq(X * eta, 0)
    only_zero = rules.suppose(null, use(at(rules.assume(invertible), eta), null))
    independent = rules.fold(t.full_column_rank(X), rules.generalise(eta, only_zero))
    return denial(
        invertible, show(t.FALSE, rules.detach(spectra.full_rank(X), independent), spectra.rank_bound(X), WIDE)
    )


@cache
def _absorbed() -> Theorem:
    reproduces, _, symmetric, _ = parts(matrices.penrose(X))
    return show(ABSORBED, reproduces, symmetric)


@cache
def _in_row_space() -> Theorem:
    """X⁺ = Xᵀ X⁺ᵀ X⁺."""
    _, reproduces, _, symmetric = parts(matrices.penrose(X))
    return show(eq(X.T * P.T * P, P), reproduces, symmetric)


@cache
def _recovered() -> Theorem:
    """X = X⁺ᵀ XᵀX."""
    return show(eq(P.T * GRAM, X), _absorbed())


@cache
def _kept() -> Theorem:
    reproduces = parts(matrices.penrose(GRAM))[0]
    return show(KEPT, congruence(reproduces, lambda z: P.T * z), _recovered())


def _through_gram() -> Theorem:
    G = t.pinv(GRAM)
    projects = show(eq(G * GRAM * X.T, X.T), _kept(), parts(matrices.penrose(GRAM))[3])
    fixed = show(eq(G * GRAM * P, P), congruence(projects, lambda z: z * P.T * P), _in_row_space())
    return show(eq(G * X.T, P), fixed, _absorbed())


@derivation("pseudo-inverse", "When the normal equations have many solutions", uses=["normal-equations"])
def pseudo_inverse() -> Iterator[Part]:
    normal, shortest = stationary(J).equation, P * y
    yield Step(
        "With fewer samples than coefficients, the rank of $X$ is less than the number of its columns. Some "
        "combination of them is then zero, and the matrix of the normal equations sends it to zero as well.",
        Claim(t.negation(t.invertible(GRAM)), [WIDE]),
        _singular,
        result=True,
    )
    yield Step(
        "The pseudo-inverse $X^+$ exists for every matrix. By Penrose's conditions $XX^+$ is symmetric and leaves the "
        "columns of $X$ as they are: it is the projection onto their span.",
        Claim(ABSORBED),
        _absorbed,
    )
    yield Step(
        "So $X^+ y$ solves the normal equations, whatever the rank.",
        Claim(t.substitute(normal, {theta: shortest})),
        lambda: show(t.substitute(normal, {theta: shortest}), _absorbed()),
        result=True,
    )
    pythagoras = eq(t.norm(theta) ** 2, t.norm(shortest) ** 2 + t.norm(theta - shortest) ** 2)

    @cache
    def orthogonal() -> Theorem:
        fitted = show(eq(X * theta, P.T * X.T * y), congruence(rules.assume(normal), lambda z: P.T * z), _recovered())
        weights = P.T * shortest
        spanned = show(eq(X.T * weights, shortest), _in_row_space())
        same_fit = show(eq(X * (theta - shortest), 0), fitted, parts(matrices.penrose(X))[2])
        level = show(eq((X.T * weights).T * (theta - shortest), 0), congruence(same_fit, lambda z: weights.T * z))
        return show(pythagoras, rewrite(spanned, lambda z: eq(z.T * (theta - shortest), 0), level))

    yield Step(
        "Any other solution differs from it by a vector that $X$ sends to zero, one at right angles to every row. "
        "But $X^+ y$ is a combination of the rows, so Pythagoras applies.",
        Claim(pythagoras, [normal]),
        orthogonal,
    )
    least = t.norm(shortest) ** 2 <= t.norm(theta) ** 2
    yield Step(
        "Among all the best fits, then, it is the shortest: it puts no weight on what the data cannot see.",
        Claim(least, [normal]),
        lambda: show(least, orthogonal(), order.square(theta - shortest)),
        result=True,
    )
    yield Step(
        r"Programs often write the pseudo-inverse of $X^\top X$ instead. That loses nothing, because $X^\top X$ and "
        "$X$ send the same vectors to zero.",
        Claim(KEPT),
        _kept,
    )
    yield Step(
        "So the usual formula, with a pseudo-inverse for its inverse, gives the same answer. In floating point the "
        r"right side is the safer, since forming $X^\top X$ squares the condition number.",
        Claim(eq(t.pinv(GRAM) * X.T, P)),
        _through_gram,
        result=True,
    )
    yield Comparison(
        "least_squares",
        Claim(eq(theta, shortest)),
        (theta,),
        lambda fit, data: [{theta: fit(data[X], data[y], intercept=False).theta}],
        GRAM,
    )
