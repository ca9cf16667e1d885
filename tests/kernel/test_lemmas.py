"""Every lemma is tested numerically, on arguments of the kinds that it declares."""

from itertools import count

import pytest

from derivations import terms as t
from derivations.kernel import LEMMAS, ProofError
from derivations.kernel.lemmas import order
from derivations.kernel.lemmas.table import Scalar, lemma
from verify.checking import probe

m, n = t.size("m"), t.size("n")
x = t.vector("x", n)
C, d, weight = t.matrix("C", m, n), t.vector("d", m), t.scalar("w")
FUNCTIONS = [t.norm(C * x - d) ** 2 + weight**2 * t.norm(x) ** 2, weight * t.norm(C * x) ** 2 + d.T * C * x]
KINDS = {
    "a scalar": t.scalar,
    "a column": lambda name: t.vector(name, n),
    "a square matrix": lambda name: t.matrix(name, n, n),
    "a matrix": lambda name: t.matrix(name, m, n),
    "a symbol": lambda name: x,
    "a column symbol": lambda name: x,
}
A, limit = t.matrix("A", n, n), t.vector("p", n)
ITERATIONS = [
    (limit + weight * (x - limit), x, limit, t.scalar("q")),
    (limit + A * (x - limit) / 8, x, limit, t.scalar("q")),
    (limit + A * (x - limit), x, limit, A, weight),
    (limit + weight * (x - limit), x, limit, weight * t.identity(n), weight),
]
B, D, v = t.matrix("B", n, m), t.matrix("D", m, m), t.vector("v", n)
k, row, col = t.index("k", 2, n), t.index("i", 1, n), t.index("j", 1, n)
# For lemmas whose arguments must fit one another, or whose premises few draws would satisfy.
CHOSEN = {
    "a sum of differences telescopes": [(k, v[k] - v[k - 1], v[k]), (k, k * A, k * (k + 1) * A / 2)],
    "a block triangular determinant is the product of the diagonal blocks'": [(A, B, C, D)],
    "the determinant of a Kronecker product": [(A, D)],
    "only the pseudo-inverse satisfies Penrose's conditions": [(C, t.pinv(C.T * C) * C.T), (C, B)],
    "the next power of a matrix is one more factor": [(A, m - 3)],
    "a triangular determinant is the product of the diagonal": [
        (A,),
        (t.build(row, col, t.indicator(row <= col) * A[row, col]),),
    ],
}


def instances(name):
    kinds = LEMMAS[name].kinds
    if name in CHOSEN:
        yield from (LEMMAS[name](*args) for args in CHOSEN[name])
        return
    if "a column function of the variable" in kinds:
        yield from (LEMMAS[name](*args) for args in ITERATIONS if len(args) == len(kinds))
        return
    for f in FUNCTIONS if "a scalar function of the variable" in kinds else [None]:
        names = (f"z_{k}" for k in count())
        yield LEMMAS[name](*(KINDS[kind](next(names)) if kind in KINDS else f for kind in kinds))


@pytest.mark.parametrize("name", LEMMAS)
def test_the_lemma_holds_on_drawn_data(name):
    for statement in instances(name):
        outcome = probe(t.Claim(statement), 40)
        assert (outcome.verdict, outcome.reason) == ("tested", "")


def test_a_lemma_refuses_arguments_of_another_kind():
    with pytest.raises(ProofError, match="needs a scalar"):
        order.trichotomy(x, x)


def test_a_lemma_cannot_be_added_from_outside():
    def anything(a: Scalar):
        return a > a

    with pytest.raises(ProofError, match="kernel's table"):
        lemma("anything")(anything)
