"""What takes the place of the derivative at a corner."""

from collections.abc import Iterator
from functools import cache

from derivations import terms as t
from derivations.catalogue import convex_laws as laws
from derivations.catalogue.convex_laws import SMALL, s
from derivations.catalogue.model import Definition, Part, Step, derivation, mistake
from derivations.catalogue.notation import n
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth, order
from derivations.search import at, chained, each_way, everywhere, for_all, law, restated, show, use
from derivations.terms import Claim, Term, eq

f = t.function("f")

# On the line.
x, z, g, h = map(t.scalar, "xzgh")
CONVEX_ON_LINE = t.convex(f(z), z)
LEFT = t.named("f'_{-}", -t.directional(f(z), z, -1, x), x)
RIGHT = t.named("f'_{+}", t.directional(f(z), z, 1, x), x)

# In n dimensions.
point, other, optimum, slope = (t.vector(name, n) for name in ("x", "z", "x^*", "g"))
alpha = t.scalar(r"\alpha")
CONVEX = t.convex(f(other), other)
IS_OPTIMUM, IS_SUBGRADIENT = t.minimises(optimum, f(other), other), t.subgradient(slope, f(other), other, point)


def supports_abs(slope: Term, where: Term) -> Term:
    return t.subgradient(slope, abs(z), z, where)


def balanced(pull: Term, where: Term, weight: Term | None = None) -> Term:
    """The pull is at most the weight in size, and off zero it is the weight times the sign."""
    if weight is None:
        return t.all_of(abs(pull) <= 1, eq(pull * where, abs(where)))
    return t.all_of(abs(pull) <= weight, eq(pull * where, weight * abs(where)))


@cache
def abs_rule() -> Theorem:
    """∀g, x: g ∈ ∂|x| ⇔ |g| ≤ 1 and gx = |x|."""
    member, rule = supports_abs(g, x), balanced(g, x)
    lines = rules.assume(member)
    touches = show(rule.args[1], at(lines, 0), at(lines, 2 * x))
    bounded = show(rule.args[0], touches, at(lines, 1), at(lines, -1))
    below = everywhere(member, z, use(at(laws.weighted_size(), g, z, 1), rule), rules.split(rules.assume(rule))[1])
    return for_all([g, x], each_way(below, rules.join(bounded, touches)))


@derivation("abs-subdifferential", "The subgradients of the absolute value", uses=["convexity"])
def abs_subdifferential() -> Iterator[Part]:
    zero, within = t.as_term(0), t.all_of(g >= -1, g <= 1)
    yield Step(
        r"The lasso's penalty is made of absolute values, and $\lvert x \rvert$ has no derivative at 0. What we used "
        r"of a derivative, though, is that its tangent stays under a convex function. So call $g$ a subgradient of $f$ "
        r"at $x$ if $f(z) \ge f(x) + g (z - x)$ for all $z$, and write $\partial f(x)$ for the set of them. For the "
        r"absolute value, $z = 0$ and $z = 2x$ force the line through the origin, and $z = \pm 1$ then bound its "
        "slope. Any such line does stay under the graph.",
        Claim(t.iff(supports_abs(g, x), balanced(g, x))),
        lambda: at(abs_rule(), g, x),
    )
    yield Step(
        "Away from zero we can divide by $x$. One slope is left, the ordinary derivative.",
        Claim(t.iff(supports_abs(g, x), eq(g, t.sign(x))), [t.ne(x, 0)]),
        lambda: chained(at(abs_rule(), g, x), restated(balanced(g, x), eq(g, t.sign(x)), t.ne(x, 0))),
        result=True,
    )
    yield Step(
        "At zero the equation says nothing, so a whole fan of lines fits under the corner. "
        "This slack is what will let a lasso coefficient rest at exactly zero.",
        Claim(t.iff(supports_abs(g, zero), within)),
        lambda: chained(at(abs_rule(), g, 0), restated(balanced(g, zero), within)),
        result=True,
    )


@cache
def _under_chords(side: int) -> Theorem:
    """∀h > 0: h f′(x; side) ≤ f(x + side h) − f(x)."""
    way, convex = t.as_term(side), rules.assume(CONVEX_ON_LINE)
    rise = f(x + h * way) - f(x)
    short = laws.under_chord(convex, x, x + h * way, s / h, h > 0, laws.up_to(h))
    bound = show(f(x + s * way) - f(x) <= s * (rise / h), short, h > 0)
    limit = laws.slope_bound(convex, x, way, bound, reach=h)
    return law([h], h > 0, h * t.directional(f(z), z, way, x) <= rise, limit)


@cache
def _interval() -> Theorem:
    """∀g: g ∈ ∂f(x) ⇔ f′₋(x) ≤ g ≤ f′₊(x)."""
    member, between = t.subgradient(g, f(z), z, x), t.all_of(LEFT <= g, g <= RIGHT)
    convex, limits, sides = rules.assume(CONVEX_ON_LINE), [], []
    for side in (1, -1):
        way, distance = t.as_term(side), side * (z - x)
        bound = show(f(x + s * way) - f(x) >= s * (way * g), at(rules.assume(member), x + s * way))
        limits.append(laws.slope_bound(convex, x, way, bound))
        steeper = laws.times(distance, t.directional(f(z), z, way, x) - way * g, distance > 0, between, convex)
        chord = rules.detach(at(_under_chords(side), distance), rules.assume(distance > 0))
        sides.append(rules.suppose(distance > 0, show(f(z) >= f(x) + g * (z - x), chord, steeper)))
    cases = show(t.any_of(*(side.conclusion.args[0] for side in sides), eq(z, x)), order.trichotomy(z, x))
    below = everywhere(member, z, cases, *sides)
    return rules.generalise(g, each_way(below, show(between, *limits, convex)))


@cache
def _left_below_right() -> Theorem:
    """Every chord to the left is at most as steep as every chord to the right; take one limit, then the other."""
    convex, total = rules.assume(CONVEX_ON_LINE), t.scalar("w")
    longer = t.all_of(total > h, total > 0)
    mixed = laws.under_chord(convex, x - h, x - h + total, h / total, h > 0, longer)
    mixed = show(total * f(x) <= h * f(x - h + total) + (total - h) * f(x - h), mixed, longer)
    mixed = use(at(for_all([total], rules.suppose(longer, mixed)), h + s), SMALL, h > 0)
    one = t.as_term(1)
    steeper = show(f(x + s * one) - f(x) >= s * ((f(x) - f(x - h)) / h), mixed, h > 0)
    right = laws.slope_bound(convex, x, one, steeper, h > 0)
    right = use(at(for_all([h], rules.suppose(h > 0, right)), s), SMALL)
    left = laws.slope_bound(convex, x, -one, show(f(x + s * -one) - f(x) >= s * -RIGHT, right, SMALL, convex))
    return show(LEFT <= RIGHT, left, convex)


@cache
def _derivative_is_both() -> Theorem:
    smooth, derivative = t.differentiable(f(z), z, x), t.derivative(f(z), z, x)
    slopes = [use(nonsmooth.smooth_slope(f(z), z, x, side), smooth, CONVEX_ON_LINE) for side in (1, -1)]
    return show(t.all_of(eq(LEFT, derivative), eq(RIGHT, derivative)), *slopes, smooth, CONVEX_ON_LINE)


@derivation("subdifferential-interval", "Subgradients fill the gap between two slopes", uses=["abs-subdifferential"])
def subdifferential_interval() -> Iterator[Part]:
    given, smooth, member = [CONVEX_ON_LINE], t.differentiable(f(z), z, x), t.subgradient(g, f(z), z, x)
    yield Definition(
        r"Any convex function on the line behaves like this. Write $f'(x; d)$ for the limit of $(f(x + s d) - f(x))/s$ "
        "as $s$ falls to 0. With $d = 1$ it is the slope just to the right of $x$.",
        RIGHT,
    )
    yield Definition("The slope just to the left needs a minus sign, since we then walk backwards.", LEFT)
    chords = t.all_of(f(x) - f(x - h) <= h * LEFT, h * RIGHT <= f(x + h) - f(x))
    yield Step(
        "A convex function lies under its chords, so a chord from $x$ to the right only gets flatter as it gets "
        "shorter, and is never flatter than its limit. To the left it is the other way round.",
        Claim(chords, [*given, h > 0]),
        lambda: show(chords, *(use(at(_under_chords(side), h), h > 0) for side in (1, -1)), *given),
    )
    yield Step(
        "A line through the graph at $x$ stays under it exactly if it is no steeper than any chord to the right and "
        "no flatter than any chord to the left. The shortest chords are the hardest test, so the limits decide.",
        Claim(t.iff(member, t.all_of(LEFT <= g, g <= RIGHT)), given),
        lambda: at(_interval(), g),
        result=True,
    )
    yield Step(
        "No chord to the left is steeper than one to the right, so the interval is never empty.",
        Claim(LEFT <= RIGHT, given),
        _left_below_right,
    )

    def agreement() -> Theorem:
        meet = eq(LEFT, RIGHT)
        return each_way(use(nonsmooth.two_sided(f(z), z, x), meet, *given), show(meet, _derivative_is_both()))

    yield Step(
        "The interval is a single point when its ends meet, and that is what having a derivative means. "
        "So there are several subgradients exactly at the corners.",
        Claim(t.iff(smooth, eq(LEFT, RIGHT)), given),
        agreement,
        result=True,
    )
    only = eq(g, t.derivative(f(z), z, x))
    yield Step(
        "Where there is a derivative, it is that point: subgradients add nothing new.",
        Claim(t.iff(member, only), [*given, smooth]),
        lambda: chained(at(_interval(), g), restated(t.all_of(LEFT <= g, g <= RIGHT), only, _derivative_is_both())),
        result=True,
    )


def towards_optimum() -> Theorem:
    """gᵀ(x − x*) ≥ f(x) − f(x*)."""
    return show(slope.T * (point - optimum) >= f(point) - f(optimum), at(rules.assume(IS_SUBGRADIENT), optimum))


@derivation("subgradient-optimality", "A minimum is where zero is a subgradient", uses=["subdifferential-interval"])
def subgradient_optimality() -> Iterator[Part]:
    yield Step(
        r"In $n$ dimensions the line becomes a plane: $g$ is a subgradient at $x$ if "
        r"$f(z) \ge f(x) + g^\top (z - x)$ for all $z$. With $g = 0$ this says that no value is lower than $f(x)$. "
        'So "the gradient is zero" becomes "zero is among the subgradients", which also finds minima at corners.',
        Claim(t.iff(IS_OPTIMUM, t.subgradient(t.zeros(n), f(other), other, optimum)), [CONVEX]),
        result=True,
    )
    yield Step(
        "At any other point, write the same inequality with a minimiser in place of $z$.",
        Claim(towards_optimum().conclusion, [CONVEX, IS_SUBGRADIENT]),
        towards_optimum,
    )
    acute = (-slope).T * (optimum - point) >= 0
    yield Step(
        "The right side is not negative, so $-g$ makes at most a right angle with the way to the minimiser. "
        "A subgradient rules out half of the space, even where it does not point downhill.",
        Claim(acute, [CONVEX, IS_SUBGRADIENT, IS_OPTIMUM]),
        lambda: show(acute, towards_optimum(), at(rules.assume(IS_OPTIMUM), point)),
        result=True,
    )


@mistake("erratum-difference-quotient", "The derivative is the difference quotient", about="subdifferential-interval")
def difference_quotient() -> Iterator[Part]:
    yield Step(
        "The quotient is the slope of a chord, and the derivative is its limit as $h$ shrinks. "
        "Without the limit the two agree for every $h$ only if the graph is a straight line.",
        Claim(
            eq(t.derivative(f(z), z, x), (f(x + h) - f(x)) / h),
            [CONVEX_ON_LINE, t.forall(x, t.differentiable(f(z), z, x)), h > 0],
        ),
    )
