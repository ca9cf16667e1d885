"""The order of the real numbers."""

from derivations import terms as t
from derivations.kernel.lemmas.table import Matrix, Scalar, lemma
from derivations.terms import Term


@lemma("trichotomy")
def trichotomy(a: Scalar, b: Scalar) -> Term:
    return t.any_of(a < b, t.eq(a, b), a > b)


@lemma("a sum of squares is not negative")
def square(X: Matrix) -> Term:
    return t.inner(X, X) >= 0


@lemma("a sum of squares vanishes only at zero")
def vanishing_square(X: Matrix) -> Term:
    return t.implies(t.inner(X, X) <= 0, t.eq(X, 0))


@lemma("a product of non-negatives is not negative")
def nonnegative_product(a: Scalar, b: Scalar) -> Term:
    return t.implies(t.all_of(a >= 0, b >= 0), a * b >= 0)


@lemma("the Cauchy-Schwarz inequality")
def cauchy_schwarz(u: Matrix, v: Matrix) -> Term:
    dot = t.inner(u, v + 0 * u)  # the sum refuses unequal shapes
    return t.all_of(dot <= t.norm(u) * t.norm(v), dot**2 <= t.norm(u) ** 2 * t.norm(v) ** 2)


@lemma("the triangle inequality")
def triangle(u: Matrix, v: Matrix) -> Term:
    return t.all_of(*(t.norm(u + v, kind) <= t.norm(u, kind) + t.norm(v, kind) for kind in (1, 2, "inf")))


@lemma("the logarithm lies under its tangent")
def log_bound(a: Scalar) -> Term:
    return t.log(a) <= a - 1
