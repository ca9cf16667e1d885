"""Facts about absolute values and convex functions that the lasso's proofs share. All are derived; none is trusted.

A law is proved once for plain symbols and then taken `at` larger terms, which keeps the normal forms small.
"""

from collections.abc import Callable
from functools import cache

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth, order
from derivations.search import at, discharge, for_all, law, parts, show, use
from derivations.terms import Term, TermLike, eq

a, b, c, s, w, x, z = map(t.scalar, "abcswxz")


def up_to(reach: TermLike) -> Term:
    """The steps s over which a limit is taken."""
    return t.all_of(s > 0, s <= reach)


SMALL = up_to(1)


def times(first: Term, second: Term, *facts: Theorem | Term) -> Theorem:
    """The product of two values that the facts show not to be negative is not negative."""
    return use(order.nonnegative_product(first, second), *facts)


@cache
def divided() -> Theorem:
    """∀a, b, w: w > 0 and wa ≤ b ⇒ a ≤ b/w."""
    return law([a, b, w], t.all_of(w > 0, w * a <= b), a <= b / w)


@cache
def weighted_size() -> Theorem:
    """∀c, x, w: |c| ≤ w ⇒ cx ≤ w|x|."""
    return law([c, x, w], abs(c) <= w, c * x <= w * abs(x))


@cache
def triangle() -> Theorem:
    """∀a, b, s: for 0 < s ≤ 1, |a + s(b − a)| ≤ |a| + s(|b| − |a|)."""
    above = for_all([x], show(t.all_of(abs(x) - x >= 0, abs(x) + x >= 0)))
    least = law([x, w], t.all_of(x <= w, -x <= w), abs(x) <= w)
    shares = [
        times(share, gap.conclusion.args[0], gap, SMALL)
        for share, end in ((1 - s, a), (s, b))
        for gap in parts(at(above, end))
    ]
    bound = use(at(least, a + s * (b - a), abs(a) + s * (abs(b) - abs(a))), *shares)
    return for_all([a, b, s], rules.suppose(SMALL, bound))


@cache
def first_order_wins() -> Theorem:
    """∀a, b: if b ≥ 0 and sa + s²b ≥ 0 for all small s, then a ≥ 0. Otherwise s = a/(a − b) would break it."""
    premise = t.all_of(b >= 0, t.forall(s, t.implies(SMALL, s * a + s**2 * b >= 0)))
    curved, bound = parts(rules.assume(premise))
    negative, gap = a < 0, t.all_of(w > 0, eq(w, b - a))
    absurd = show(t.FALSE, use(at(bound, -a / w), gap, negative, curved), gap, negative)
    absurd = use(at(for_all([w], rules.suppose(gap, absurd)), b - a), negative, curved)
    result = show(a >= 0, rules.fold(t.negation(negative), rules.suppose(negative, absurd)))
    return for_all([a, b], rules.suppose(premise, result))


def moved(function: Term, variable: Term, point: TermLike) -> Term:
    return t.substitute(function, {variable: point})


def under_chord(convex: Theorem, start: Term, end: Term, share: Term, *facts: Theorem | Term) -> Theorem:
    """A convex function, this share of the way from start to end, is at most the mix of its values there."""
    return use(at(convex, end, start, share), *facts)


def slope_bound(
    convex: Theorem, point: Term, direction: Term, bound: Theorem, *facts: Term, reach: TermLike = 1
) -> Theorem:
    """From f(point + s direction) − f(point) ≥ sc for s `up_to` the reach, f′(point; direction) ≥ c. Likewise for ≤."""
    (variable, function), limit = convex.conclusion.args, bound.conclusion.args[1].args[1]
    positive = discharge(rules.assume(t.as_term(reach) > 0))
    lemma = nonsmooth.limit_bounds(function, variable, point, direction, limit, reach)
    sides = parts(discharge(lemma, convex, positive, *facts))
    premise = rules.join(positive, for_all([s], rules.suppose(up_to(reach), bound)))
    return rules.detach(sides[bound.conclusion.op == "le"], premise)


def along_axis(point: Term, j: Term, distance: Term) -> Term:
    """The point, moved by a distance in coordinate j."""
    return point + distance * t.named(f"e_{j.name}", t.filled("identity", (point * point.T).shape)[:, j])


def one_term_changes(term: Callable[[Term, Term], Term], point: Term, j: Term, distance: Term) -> Theorem:
    """Σₖ term(k, pointₖ) changes only in its j-th term when the point moves along axis j."""
    k = t.fresh(t.renamed(j, "k"), [point, j, distance])
    after, unit = along_axis(point, j, distance), t.indicator(eq(k, j))
    change = term(j, point[j] + distance) - term(j, point[j])
    each = eq(term(k, after[k]), term(k, point[k]) + unit * change)
    here = rules.replace(rules.assume(eq(j, k)), k, each, show(t.substitute(each, {k: j})))
    cases = [show(each, j < k), here, show(each, j > k)]
    order_ = order.trichotomy(j, k)
    branches = [rules.suppose(case, proof) for case, proof in zip(order_.conclusion.args, cases, strict=True)]
    total = eq(t.summation(k, term(k, after[k])), t.summation(k, term(k, point[k])) + change)
    return show(total, rules.generalise(k, rules.by_cases(order_, each, branches)))
