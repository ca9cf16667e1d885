"""Data for hypotheses that are hard to meet, and for claims that fail only far from the usual points."""

from contextlib import suppress
from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.terms import Claim, eq
from verify.checking import probe
from verify.checking.drawing import outliers, sampler_for
from verify.checking.evaluator import LimitExceeded, Truth, Undefined
from verify.checking.second_look import second_look

m, n = t.size("m"), t.size("n")
a, A, X = t.scalar("a"), t.matrix("A", n, n), t.matrix("X", m, n)
k = t.index("k", 1, n)


def failures(claim):
    for point, budget in outliers(sampler_for(claim), claim.statement):
        with suppress(Undefined, LimitExceeded):
            if point.scope(budget)(claim.statement) is Truth.FALSE:
                yield point


@pytest.mark.parametrize(
    "claim",
    [
        Claim(eq(2 ** (n - 1), 1 + t.binomial(n, 2) + t.binomial(n, 4) + t.binomial(n, 6))),
        Claim(t.summation(k, 1 / k) <= 5),
        Claim(eq(t.minimum(a, 1000), a)),
        Claim(t.log(a) >= -30, [a > 0]),
        Claim(eq(abs(a - Fraction(1, 1000)), a - Fraction(1, 1000)), [a > 0]),
        Claim(eq(t.rank(A**3), t.rank(A**2))),
    ],
    ids=lambda claim: str(claim.statement),
)
def test_a_claim_that_fails_only_far_away_fails_at_an_outlier(claim):
    assert any(failures(claim))


def test_outliers_keep_to_the_hypotheses():
    assert not any(failures(Claim(t.all_of(abs(a) <= 5, n <= 20), [a * a <= 25, n * n <= 400])))


def test_columns_can_be_centred_and_of_unit_length_exactly():
    standard = [eq(X.T * t.ones(m), 0), t.forall(k, eq((X.T * X)[k, k], 1))]
    assert probe(Claim(eq(t.norm(X * t.ones(n)) ** 2, n), standard), 50).verdict == "refuted"


def test_a_local_search_among_semidefinite_matrices_ends():
    claim = Claim(t.det(t.identity(n) + A) >= 1 + t.trace(A), [t.symmetric(A), t.semidefinite(A)])
    assert second_look(claim) is None
