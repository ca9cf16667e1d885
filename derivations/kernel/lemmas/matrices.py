"""Inverses and powers."""

from typing import Annotated

from derivations import terms as t
from derivations.kernel.lemmas.table import Column, Matrix, Square, lemma
from derivations.kernel.notation import axes
from derivations.terms import Term

Whole = Annotated[Term, "a whole number", lambda term: term.is_scalar and t.as_size(term) is not None]


@lemma("the inverse is two-sided")
def inverse(A: Square) -> Term:
    unit = t.filled("identity", A.shape)
    return t.all_of(t.eq(A * A.inv(), unit), t.eq(A.inv() * A, unit))


@lemma("a one-sided inverse of a square matrix is two-sided")
def one_sided(A: Square, B: Square) -> Term:
    unit = t.filled("identity", (A + B).shape)
    return t.implies(t.eq(A * B, unit), t.eq(B * A, unit))


@lemma("the inverse is unique")
def unique_inverse(A: Square, B: Square) -> Term:
    return t.implies(t.eq(A * B, t.filled("identity", (A + B).shape)), t.eq(A.inv(), B))


@lemma("a diagonal matrix is inverted entry by entry")
def diagonal_inverse(A: Square, v: Column) -> Term:
    """Said in two steps, since the second is defined only where the first holds."""
    i, _ = axes(v.shape, A, v)
    nonzero = t.forall(i, t.ne(v[i], 0))
    then = t.implies(nonzero, t.eq(A.inv(), t.diag(1 / v)))
    return t.implies(t.all_of(t.invertible(A), t.eq(A, t.diag(v))), t.all_of(nonzero, then))


def _penrose(X: Term, P: Term) -> Term:
    return t.all_of(t.eq(X * P * X, X), t.eq(P * X * P, P), t.eq((X * P).T, X * P), t.eq((P * X).T, P * X))


@lemma("Penrose's conditions")
def penrose(X: Matrix) -> Term:
    return _penrose(X, t.pinv(X))


@lemma("only the pseudo-inverse satisfies Penrose's conditions")
def unique_pseudo_inverse(X: Matrix, P: Matrix) -> Term:
    return t.implies(_penrose(X, P), t.eq(t.pinv(X), P))


@lemma("the next power of a matrix is one more factor")
def next_power(A: Square, k: Whole) -> Term:
    return t.all_of(t.eq(A ** (k + 1), A * A**k), t.eq(A ** (k + 1), A**k * A))
