"""Making features and scaling them."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from derivations import terms as t
from derivations.catalogue.least_squares import stationary
from derivations.catalogue.model import Comparison, Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import ONES_COLUMN, J, X, at_point, eta, features, i, j, m, n, slope, theta, y
from derivations.catalogue.ridge import e0
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import order, spectra
from derivations.search import at, flipped, justified, parts, rewrite, show, transitive, use
from derivations.terms import Claim, Term, eq

x, k = t.vector("x", m), t.index("k", 1, m)
phi = t.vector(r"\varphi", n + 1, origin=0)
centre, scale = t.vector("c", n + 1, origin=0), t.vector("s", n + 1, origin=0)


@derivation("polynomial-features", "Curves from a linear model", uses=["loss-forms", "normal-equations"])
def polynomial_features() -> Iterator[Part]:
    u, a, b = t.scalar("u"), t.scalar("a"), t.scalar("b")
    curve = t.named("p", t.summation(j, theta[j] * u**j), u, theta)
    powers = t.named(r"\Phi", t.build(i, j, x[i] ** j))
    yield Definition("Take a polynomial of degree $n$ in a single input $u$.", curve)
    yield Step(
        "It bends as a function of the input, yet it is linear in its coefficients. Only that matters for fitting.",
        Claim(eq(at_point(curve, a * theta + b * eta), a * curve + b * at_point(curve, eta))),
        result=True,
    )
    yield Definition(
        "Let $x_i$ be the input of sample $i$, and make each power a feature. The zeroth is the column of ones.",
        powers,
    )
    yield Step(
        "Fitting the polynomial is then least squares with this design matrix, and all that we know of that applies. "
        "The price is conditioning: high powers of the same numbers are nearly dependent columns.",
        Claim(eq(t.summation(i, (t.substitute(curve, {u: x[i]}) - y[i]) ** 2), t.norm(powers * theta - y) ** 2)),
        result=True,
    )
    made = t.matrix("output", m, n)
    yield Comparison(
        "polynomial_features",
        Claim(eq(made, t.build(i, slope, powers[i, slope]))),
        (made,),
        lambda make, data: [{made: make(data[x].reshape(-1, 1), data[n])}],
    )


def mean(column: Term) -> Term:
    return t.named(r"\bar{x}", t.summation(k, column[k]) / m)


def spread(column: Term) -> Term:
    return t.largest(k, column[k]) - t.smallest(k, column[k])


def deviation(column: Term) -> Term:
    return t.sqrt(t.summation(k, (column[k] - mean(column)) ** 2) / m)


Z = t.named("Z", t.build(i, j, (X[i, j] - centre[j]) / scale[j]))
J_SCALED = t.named("J_Z", t.norm(Z * phi - y) ** 2 / (2 * m), phi)
MAPPED = t.named(
    r"\theta", t.build(j, None, phi[j] / scale[j]) - t.summation(j, centre[j] * phi[j] / scale[j]) * e0, phi
)
SCALING = [ONES_COLUMN, t.forall(j, scale[j] > 0), eq(centre[0], 0), eq(scale[0], 1)]


def _scales(by: str, unit: Term) -> Comparison:
    """`numerics.scale_features` gives the centred columns over the unit, and maps coefficients back."""
    column = X[:, slope]
    scaled, predicted = t.vector("scaled", m), t.vector("predicted", m)

    def run(rescale: Any, data: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
        found = rescale(features(data), by)
        slopes = found.X @ data[phi][1:]
        yield {scaled: found.X[:, data[slope] - 1], theta: found.unscale(data[phi]), predicted: slopes}

    agrees = t.all_of(
        eq(scaled, (column - mean(column) * t.ones(m)) / unit), eq(X * theta, phi[0] * t.ones(m) + predicted)
    )
    return Comparison(
        "scale_features", Claim(agrees, [ONES_COLUMN, spread(column) > 0]), (scaled, theta, predicted), run
    )


@derivation("feature-scaling", "Scaling the features", uses=["normal-equations", "descent-step-size"])
def feature_scaling() -> Iterator[Part]:
    yield Definition(
        "Features in very different units make the valley of the loss long and narrow. So take a centre $c_j$ from "
        "each column, usually its mean, and divide by a scale $s_j > 0$, its standard deviation or its range. "
        "A constant column has no such scale; the column of ones is left alone, with $c_0 = 0$ and $s_0 = 1$.",
        Z,
    )
    yield Definition(r"Fit coefficients $\varphi$ to the scaled columns.", J_SCALED)
    yield Definition(
        "To return to the original units, divide each coefficient by its scale, and let the intercept absorb what "
        "the centring took away.",
        MAPPED,
    )
    predicts = Claim(eq(X * MAPPED, Z * phi), SCALING)

    @cache
    def predicts_proof() -> Theorem:
        return show(predicts.statement, *SCALING)

    yield Step("The two models then predict the same for every sample.", predicts, predicts_proof, result=True)
    inverse = t.hadamard(scale, eta + (centre.T * eta) * e0)
    onto = Claim(eq(Z * inverse, X * eta), SCALING)
    yield Step(r"The map can be undone, so scaling loses no model: each $\eta$ has its counterpart.", onto)
    best = t.minimises(phi, J_SCALED, phi)

    @cache
    def carries_over() -> Theorem:
        def loss(z: Term) -> Term:
            return t.norm(z - y) ** 2 / (2 * m)

        lowest = at(rules.assume(best), inverse)
        lowest = rewrite(show(onto.statement, *SCALING), lambda z: loss(z) >= loss(Z * phi), lowest)
        lowest = rewrite(flipped(predicts_proof()), lambda z: loss(X * eta) >= loss(z), lowest)
        return justified(rules.fold(t.minimises(MAPPED, J, theta), rules.generalise(eta, lowest)), *SCALING, best)

    yield Step(
        "Both fits choose among the same predictions, so the best of one is the best of the other.",
        Claim(t.minimises(MAPPED, J, theta), [*SCALING, best]),
        carries_over,
        result=True,
    )
    unchanged = Claim(eq(Z * phi, X * theta), [*SCALING, best, t.minimises(theta, J, theta)])

    def unchanged_proof() -> Theorem:
        both = t.all_of(t.minimises(eta, J, theta), t.minimises(theta, J, theta))
        normal = [show(t.substitute(stationary(J).equation, {theta: point}), both) for point in (eta, theta)]
        agree = show(eq(X * eta, X * theta), use(order.vanishing_square(X * (eta - theta)), *normal))
        rule = at(rules.generalise(eta, rules.suppose(both, agree)), MAPPED)
        same = rules.detach(rule, rules.join(carries_over(), rules.assume(both.args[1])))
        return justified(transitive(flipped(predicts_proof()), same), *unchanged.given)

    yield Step(
        "All minimisers of the squared loss have the same fitted values, so scaling changes the route of descent and "
        "not its destination. That is false under a penalty, which charges for a coefficient in its own units.",
        unchanged,
        unchanged_proof,
        result=True,
    )
    average, width = mean(x), t.named("R", spread(x))
    yield Definition("Now take one column $x$ and its mean.", average)
    yield Definition("Its range is positive unless the column is constant.", width)
    ratio = (x[i] - average) / width
    bounded = Claim(t.all_of(ratio >= -1, ratio <= 1), [width > 0])

    def bounded_proof() -> Theorem:
        low, high = parts(spectra.extremes(x))
        gaps = [show(gap <= width, low, high) for gap in (x[i] - average, average - x[i])]
        a, b = t.scalar("a"), t.scalar("b")
        rule = t.forall([a, b], t.implies(t.all_of(b > 0, a <= b, -a <= b), t.all_of(a / b >= -1, a / b <= 1)))
        return use(at(show(rule), x[i] - average, width), *gaps, width > 0)

    yield Step(
        "An entry and the mean both lie between the least and the greatest entry, so they differ by at most the range.",
        bounded,
        bounded_proof,
        result=True,
    )
    yield _scales("range", spread(X[:, slope]))
    yield _scales("std", deviation(X[:, slope]))


@mistake("erratum-z-score-range", "Standardised features lie between −1 and 1", about="feature-scaling")
def z_score_range() -> Iterator[Part]:
    yield Definition("The mean of a column $x$.", mean(x))
    yield Step(
        "That bound is for division by the range. Division by the standard deviation makes the mean square 1, "
        "so unless all the entries have size 1, some are larger.",
        Claim(abs((x[i] - mean(x)) / deviation(x)) <= 1),
    )


@mistake("erratum-row-scaling", "Subtracting each sample's mean centres the features", about="feature-scaling")
def row_scaling() -> Iterator[Part]:
    other = t.index("k", 1, n)
    yield Step(
        "A feature is a column, so its mean runs over the samples. The mean of a row mixes quantities in different "
        "units, and subtracting it centres the rows instead: in NumPy, the axis is 0 and not 1.",
        Claim(eq(t.summation(i, X[i, slope] - t.summation(other, X[i, other]) / n), 0), [ONES_COLUMN]),
    )
