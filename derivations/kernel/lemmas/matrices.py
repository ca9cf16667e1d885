"""Inverses and determinants."""

from derivations import terms as t
from derivations.kernel.lemmas.table import Matrix, Square, lemma
from derivations.terms import Term


@lemma("the inverse is two-sided")
def inverse(A: Square) -> Term:
    unit = t.filled("identity", A.shape)
    return t.all_of(t.eq(A * A.inv(), unit), t.eq(A.inv() * A, unit))


@lemma("Penrose's conditions")
def penrose(X: Matrix) -> Term:
    P = t.pinv(X)
    return t.all_of(t.eq(X * P * X, X), t.eq(P * X * P, P), t.eq((X * P).T, X * P), t.eq((P * X).T, P * X))


@lemma("invertible means a non-zero determinant")
def nonzero_determinant(A: Square) -> Term:
    return t.iff(t.invertible(A), t.ne(t.det(A), 0))


@lemma("a definite matrix has a positive determinant")
def positive_determinant(A: Square) -> Term:
    return t.implies(t.definite(A), t.det(A) > 0)


@lemma("Sylvester's determinant identity")
def sylvester(X: Matrix, Y: Matrix) -> Term:
    """For X and Y of one shape."""
    outer, inner = X * (Y + 0 * X).T, Y.T * X
    return t.eq(t.det(t.filled("identity", outer.shape) + outer), t.det(t.filled("identity", inner.shape) + inner))
