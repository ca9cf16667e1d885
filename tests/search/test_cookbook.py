"""Identities of blocks, Kronecker products, determinants and series, each beside a near miss that has no proof."""

import pytest

from derivations import terms as t
from derivations.search import prove
from derivations.terms import Claim, block, det, eq, kron, norm, pinv, trace, vec

m, n = t.size("m"), t.size("n")
A, P, Q, L = (t.matrix(name, n, n) for name in "APQL")
B, C, D = t.matrix("B", n, m), t.matrix("C", m, n), t.matrix("D", m, m)
x, y, z = t.vector("x", n), t.vector("y", n), t.vector("z", m)
a, b, c = map(t.scalar, "abc")
i, j, k = t.index("i", 1, n), t.index("j", 1, n), t.index("k", 0, m - 1)
I, O = t.identity(n), t.zeros(m, n)
S = D - C * A.inv() * B
leverage = x.T * A.inv() * x
orthogonal = eq(Q.T * Q, I)
diagonal, lower = (t.forall([i, j], t.implies(test, eq(L[i, j], 0))) for test in (t.ne(i, j), i < j))
binary = t.forall(i, t.any_of(eq(y[i], 0), eq(y[i], 1)))
earlier = t.index("j", 1, i - 1)
total, pivots = t.summation(i, x[i]), t.summation(i, t.log(L[i, i]))


def corner(sign):
    return block([[A.inv(), sign * A.inv() * B * D.inv()], [O, D.inv()]])


# The left side, the right side, a near miss, and the hypotheses.
EQUATIONS = {
    "block product": (
        block([[A, B], [C, D]]) * t.vstack(x, z),
        *(t.vstack(A * x + B * z, C * v + D * z) for v in (x, y)),
    ),
    "block inverse": (block([[A, B], [O, D]]).inv(), corner(-1), corner(1)),
    "Schur's determinant": (det(block([[A, B], [C, D]])), det(A) * det(S), det(A) * det(D + C * A.inv() * B)),
    "mixed product": (kron(A, D) * kron(P, D), kron(A * P, D * D), kron(P * A, D * D)),
    "vec of a product": (vec(A * B * D), kron(D.T, A) * vec(B), kron(D, A) * vec(B)),
    "Kronecker trace": (trace(kron(A, D)), trace(A) * trace(D), trace(A) + trace(D)),
    "Kronecker inverse": (kron(A, D).inv(), kron(A.inv(), D.inv()), kron(D.inv(), A.inv())),
    "Kronecker determinant": (det(kron(A, D)), det(A) ** m * det(D) ** n, det(A) ** n * det(D) ** m),
    "rank-one update": (det(A + x * y.T), *(det(A) * (1 + u.T * A.inv() * v) for u, v in ((y, x), (x, y)))),
    "similar matrices": (det(P.inv() * A * P - a * I), det(A - a * I), det(A + a * I)),
    "rotated": (det(Q * A * Q.T), det(A), det(Q) * det(A), orthogonal),
    "spectral inverse": (
        (Q * L * Q.T + a * I).inv(),
        *(U * (L + a * I).inv() * U.T for U in (Q, Q.T)),
        orthogonal,
    ),
    "diagonal inverse": (trace(L.inv()), t.summation(i, 1 / L[i, i]), 1 / trace(L), diagonal),
    "Cholesky": (t.log(det(L * L.T)), 2 * pivots, pivots, lower),
    "pseudo-inverse of a transpose": (pinv(B.T), pinv(B).T, B),
    "pseudo-inverse of a Gram matrix": (pinv(B.T * B) * B.T, pinv(B), B.T),
    "leverage": (x.T * (A - x * x.T).inv() * x, leverage / (1 - leverage), leverage / (1 + leverage)),
    "swapped sums": (
        t.summation(i, t.summation(earlier, x[earlier])),
        *(t.summation(j, (r - j) * x[j]) for r in (n, n + 1)),
    ),
    "labels": (norm(y) ** 2, t.summation(i, y[i]), n, binary),
    "pairs": (
        2 * t.summation(i, t.summation(earlier, x[i] * x[earlier])),
        total**2 - norm(x) ** 2,
        total**2 + norm(x) ** 2,
    ),
    "squares": (t.summation(k, k**2), (m - 1) * m * (2 * m - 1) / 6, m * (m + 1) * (2 * m + 1) / 6),
    "geometric series": (t.summation(k, a**k), (1 - a**m) / (1 - a), (1 - a ** (m - 1)) / (1 - a)),
    "Neumann series": ((I - A) * t.summation(k, A**k), I - A**m, I - A ** (m + 1)),
    "moving average": ((1 - a) * t.summation(i, a ** (n - i)), 1 - a**n, 1 - a ** (n + 1), a > 0),
    "distance to a plane": (
        norm((x.T * y + b) / norm(x) ** 2 * x),
        abs(x.T * y + b) / norm(x),
        (x.T * y + b) / norm(x),
    ),
    "inverse of an inverse": (x.T * (A + P).inv().inv() * y, x.T * A * y + x.T * P * y, y.T * (A + P) * x),
    "angles": (t.cos(a - b), *(t.cos(a) * t.cos(b) + s * t.sin(a) * t.sin(b) for s in (1, -1))),
    "tanh layer": (
        t.derivative(z.T * t.tanh(C * x), x),
        *(C.T * t.hadamard(z, t.ones(m) + s * t.entrywise_power(t.tanh(C * x), 2)) for s in (-1, 1)),
    ),
}
weights = [x > 0, y > 0, eq(total, 1), eq(t.summation(i, y[i]), 1)]
UPPER_BOUNDS = {
    "Young": (a * b, a**2 / (2 * c) + c * b**2 / 2, a**2 / (2 * c) + c * b**2 / 4, c > 0),
    "means": (t.sqrt(a * b), (a + b) / 2, (a + b) / 3, a > 0, b > 0),
    "triangle": (norm(x - y, 1), norm(x, 1) + norm(y, 1), norm(x, 1) - norm(y, 1)),
    "1-norm": (norm(x, 1), t.sqrt(n) * norm(x), norm(x)),
    "Gibbs": (t.summation(i, x[i] * t.log(y[i] / x[i])), t.as_term(0), t.as_term(-1), *weights),
}


@pytest.mark.parametrize("name", [*EQUATIONS, *UPPER_BOUNDS])
def test_the_fact_is_proved_and_its_near_miss_is_not(name):
    left, right, miss, *given = (EQUATIONS | UPPER_BOUNDS)[name]
    op = "eq" if name in EQUATIONS else "le"
    assert prove(Claim(t.relation(op, left, right), given))
    assert prove(Claim(t.relation(op, left, miss), given)) is None
