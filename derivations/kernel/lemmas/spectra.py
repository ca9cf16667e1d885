"""Rank, extreme entries and eigenvalues, and when an iteration converges."""

from typing import Annotated

from derivations import terms as t
from derivations.kernel.lemmas.table import Column, Matrix, Scalar, Square, Variable, lemma
from derivations.terms import Term

Map = Annotated[Term, "a column function of the variable", lambda term: term.shape.is_column]


@lemma("the rank is at most the number of rows")
def rank_bound(X: Matrix) -> Term:
    return t.rank(X) <= t.from_size(X.shape.rows)


@lemma("independent columns make the rank their number")
def full_rank(X: Matrix) -> Term:
    return t.implies(t.full_column_rank(X), t.eq(t.rank(X), t.from_size(X.shape.cols)))


@lemma("every entry lies between the least and the greatest")
def extremes(v: Column) -> Term:
    i = t.fresh(t.axis("i", v.shape.rows, v.shape.origin[0]), [v])
    return t.all_of(t.forall(i, t.smallest(i, v[i]) <= v[i]), t.forall(i, v[i] <= t.largest(i, v[i])))


@lemma("Rayleigh's bounds")
def rayleigh(A: Square) -> Term:
    unit = t.filled("identity", A.shape)
    bounds = t.all_of(t.semidefinite(A, t.eigmin(A) * unit), t.semidefinite(t.eigmax(A) * unit, A))
    return t.implies(t.symmetric(A), bounds)


@lemma("an eigenvalue is a root of the characteristic polynomial")
def characteristic(A: Square) -> Term:
    roots = (t.eq(t.det(A - value * t.filled("identity", A.shape)), 0) for value in (t.eigmin(A), t.eigmax(A)))
    return t.implies(t.symmetric(A), t.all_of(*roots))


@lemma("a contraction converges")
def contraction(step: Map, x: Variable, limit: Column, factor: Scalar) -> Term:
    z = t.fresh(x, [step, x, limit, factor])
    shrinks = t.norm(t.substitute(step, {x: z}) - limit) ** 2 <= factor * t.norm(z - limit) ** 2
    return t.implies(t.all_of(factor < 1, t.forall(z, shrinks)), t.converges(step, x, limit))


@lemma("a convergent linear iteration has its eigenvalues between -1 and 1")
def stability(step: Map, x: Variable, limit: Column, A: Square, value: Scalar) -> Term:
    z = t.fresh(x, [step, x, limit, A, value])
    linear = t.forall(z, t.eq(t.substitute(step, {x: z}) - limit, A * (z - limit)))
    singular = t.negation(t.invertible(A - value * t.filled("identity", A.shape)))
    return t.implies(t.all_of(linear, t.converges(step, x, limit), singular), t.all_of(value > -1, value < 1))
