"""Determinants."""

from derivations import terms as t
from derivations.kernel.lemmas.table import Matrix, Square, lemma
from derivations.kernel.notation import axes
from derivations.terms import Term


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


@lemma("a triangular determinant is the product of the diagonal")
def triangular(A: Square) -> Term:
    i, j = axes(t.Shape(A.shape.rows, A.shape.rows, (A.shape.origin[0],) * 2), A)
    entry, pivot = (Term("entry", (A, i, col), (A.shape.origin[0],) * 2) for col in (j, i))
    empty = (t.forall([i, j], t.eq(t.indicator(side) * entry, 0)) for side in (i < j, i > j))
    return t.implies(t.any_of(*empty), t.eq(t.det(A), t.product(i, pivot)))


@lemma("a block triangular determinant is the product of the diagonal blocks'")
def block_triangular(A: Square, B: Matrix, C: Matrix, D: Square) -> Term:
    if B.shape != t.Shape(A.shape.rows, D.shape.rows) or C.shape != B.shape.T:
        raise t.ShapeError("the blocks do not line up")
    return t.implies(t.any_of(t.eq(B, 0), t.eq(C, 0)), t.eq(t.det(t.block([[A, B], [C, D]])), t.det(A) * t.det(D)))


@lemma("the determinant of a Kronecker product")
def kronecker(A: Square, B: Square) -> Term:
    return t.eq(t.det(t.kron(A, B)), t.det(A) ** t.from_size(B.shape.rows) * t.det(B) ** t.from_size(A.shape.rows))
