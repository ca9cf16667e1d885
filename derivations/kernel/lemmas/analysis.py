"""Sums that telescope, and sines and cosines."""

from typing import Annotated

from derivations import terms as t
from derivations.kernel.lemmas.table import Matrix, Scalar, lemma
from derivations.terms import Term

Index = Annotated[Term, "an index", lambda term: term.op == "index"]


@lemma("a sum of differences telescopes")
def telescope(k: Index, summand: Matrix, total: Matrix) -> Term:
    """`summand` and `total` are terms in k."""
    low, high = k.args
    before, last, first = (t.substitute(total, {k: at}) for at in (k - 1, high, low - 1))
    premise = t.all_of(low - 1 <= high, t.forall(k, t.eq(summand, total - before)))
    return t.implies(premise, t.eq(t.summation(k, summand), last - first))


@lemma("the addition theorems of sine and cosine")
def addition(a: Scalar, b: Scalar) -> Term:
    return t.all_of(
        t.eq(t.sin(a + b), t.sin(a) * t.cos(b) + t.cos(a) * t.sin(b)),
        t.eq(t.cos(a + b), t.cos(a) * t.cos(b) - t.sin(a) * t.sin(b)),
    )


@lemma("sine and cosine lie on the unit circle, mirrored for the opposite angle")
def circle(a: Scalar) -> Term:
    return t.all_of(t.eq(t.sin(a) ** 2 + t.cos(a) ** 2, 1), t.eq(t.sin(-a), -t.sin(a)), t.eq(t.cos(-a), t.cos(a)))
