"""One-sided derivatives, which are defined for convex functions, and the norms that are maxima."""

from derivations import terms as t
from derivations.kernel.lemmas.table import Column, Function, Matrix, Scalar, Variable, lemma
from derivations.terms import Term


@lemma("a one-sided derivative keeps the bounds of its difference quotients")
def limit_bounds(f: Function, x: Variable, point: Column, direction: Column, bound: Scalar, reach: Scalar) -> Term:
    """A limit as s ↓ 0 lies on whichever side of the bound all the quotients for 0 < s ≤ reach do."""
    s = t.fresh(t.scalar("s"), [f, x, point, direction, bound, reach])
    rise = t.substitute(f, {x: point + s * direction}) - t.substitute(f, {x: point})
    slope, small = t.directional(f, x, direction, point), t.all_of(s > 0, s <= reach)
    return t.all_of(
        t.implies(t.all_of(reach > 0, t.forall(s, t.implies(small, rise >= s * bound))), slope >= bound),
        t.implies(t.all_of(reach > 0, t.forall(s, t.implies(small, rise <= s * bound))), slope <= bound),
    )


@lemma("a gradient gives every one-sided derivative")
def smooth_slope(f: Function, x: Variable, point: Column, direction: Column) -> Term:
    linear = t.eq(t.directional(f, x, direction, point), t.inner(t.derivative(f, x, point), direction))
    return t.implies(t.differentiable(f, x, point), linear)


@lemma("a convex function is differentiable where its one-sided partial derivatives agree")
def two_sided(f: Function, x: Variable, point: Column) -> Term:
    def agree(axis: Term) -> Term:
        return t.eq(-t.directional(f, x, -axis, point), t.directional(f, x, axis, point))

    j = t.fresh(t.index("j", 1, t.from_size(x.shape.rows)), [f, x, point])
    premise = agree(t.as_term(1)) if x.is_scalar else t.forall(j, agree(t.identity(j.args[1])[:, j]))
    return t.implies(premise, t.differentiable(f, x, point))


@lemma("the maximum norm is the least bound on the entries")
def maximum_norm(v: Column, bound: Scalar) -> Term:
    j = t.fresh(t.axis("j", v.shape.rows, v.shape.origin[0]), [v, bound])
    return t.iff(t.norm(v, "inf") <= bound, t.forall(j, abs(v[j]) <= bound))


@lemma("no vector is stretched by more than the spectral norm")
def spectral_norm(X: Matrix, v: Column) -> Term:
    if X.shape.cols != v.shape.rows:  # scaling by a 1×1 `v` would give a matrix, of which this is false
        raise t.ShapeError(f"cannot apply a {X.shape} matrix to a {v.shape} column")
    return t.norm(X * v) ** 2 <= t.norm(X, "spectral") ** 2 * t.norm(v) ** 2
