"""Claims that hold must get enough examples, and their false twins a counterexample."""

from fractions import Fraction

import pytest

import derivations.terms as T
from derivations.terms import Claim, all_of, any_of, definite, eq, exists, forall, iff, implies, minimises, ne, norm
from verify.checking import check, probe, verdicts
from verify.checking.evaluator import Truth, evaluate
from verify.results import InternalError, Verdict

m, n = T.size("m"), T.size("n")
i, j, k = T.index("i", 1, m), T.index("j", 1, n), T.index("k", 1, n)
A, B, C, X, W = *(T.matrix(name, n, n) for name in "ABC"), T.matrix("X", m, n), T.matrix("W", m, m)
x, u, v, g, y = *(T.vector(name, n) for name in "xuvg"), T.vector("y", m)
a, s, t, lam = map(T.scalar, ("a", "s", "t", r"\lambda"))
noise, U, V = T.vector("e", m, random=True), T.scalar("U", random=True), T.scalar("V", random=True)
Y = T.vector("Y", m, random=True)
f, z, I = T.function("f"), T.vector("z", m), T.identity(n)
J = norm(X * x - y) ** 2 / 2
P = J + lam * norm(x, 1)
LIKELIHOOD = T.product(i, T.exp(-((y[i] - X[i, :] * x) ** 2) / (2 * s**2)) / (T.sqrt(2 * T.pi) * s))
TALL = T.full_column_rank(X)
HAT = (X.T * X).inv() * X.T
L = T.eigmax(X.T * X)


def var(z):
    return T.covariance(z)


def soft(z, by):
    return T.hadamard(T.sign(z), T.maximum(abs(z) - by * T.ones(n), 0))


# name: (hypotheses, a true statement, a false one)
TWINS = {
    "large values": ([], T.cosh(t) <= T.exp(t**2 / 2), T.cosh(t) <= 1 + 4 * t**2),
    "a narrow window": ([t > 0], t**10 * T.exp(-t) <= 454_000, t**10 * T.exp(-t) <= 453_900),
    "a long vector": ([], norm(x, 1) <= T.sqrt(n) * norm(x), norm(x, 1) <= 4 * norm(x)),
    "many weights": ([x > 0, eq(T.summation(j, x[j]), 1)], x.T * x >= 1 / n, x.T * x >= 0.05),
    "a factor": (
        [forall([j, k], implies(j < k, eq(B[j, k], 0))), forall(j, B[j, j] > 0), definite(A), eq(A, B * B.T)],
        eq(T.log(T.det(A)), 2 * T.summation(j, T.log(B[j, j]))),
        eq(T.log(T.det(A)), T.summation(j, T.log(B[j, j]))),
    ),
    "sizes above two": ([], eq(T.det(2 * A), 2**n * T.det(A)), eq(T.det(2 * A), 2 * n * T.det(A))),
    "unequal sizes": ([], eq(T.trace(I), n), eq(T.trace(X.T * X + I), norm(X) ** 2 + m)),
    "full rank": ([TALL, eq(x, HAT * y)], eq(X.T * X * x, X.T * y), eq(X * x, y)),
    "weights": ([TALL, definite(W)], T.invertible(X.T * W * X), eq((X.T * W * X).inv() * X.T * W, HAT)),
    "a tie": ([], eq(T.indicator(t < 17), 1 - T.indicator(t >= 17)), eq(T.indicator(t < 17), T.indicator(t <= 17))),
    "balls": ([], eq(T.expm(A) * T.expm(-A), I), eq(T.expm(A) * T.expm(B), T.expm(A + B))),
    "negative values": ([], eq(norm(t * x), abs(t) * norm(x)), eq(norm(t * x), t * norm(x))),
    "low rank": ([], T.rank(A * B) <= T.rank(A), eq(T.rank(A * B), T.minimum(T.rank(A), T.rank(B)))),
    "a tiny error": ([], eq(norm(2 * x), 2 * norm(x)), eq(norm(2 * x), (2 + Fraction(1, 10**20)) * norm(x))),
    "a closed end": ([m >= n, lam >= 0], T.semidefinite(X.T * X + lam * I), definite(X.T * X + lam * I)),
    "ill-conditioning": ([*map(definite, (A, B, C))], T.trace(A * B) > 0, T.trace(A * B * C) > 0),
    "long words": (
        [],
        eq(T.trace(A * B), T.trace(B * A)),
        eq(T.trace(A**2 * B**2 * A * B), T.trace(B * A * B**2 * A**2)),
    ),
    "triangular": ([forall([j, k], implies(j <= k, eq(A[j, k], 0)))], eq(A**n, 0), eq((I - A).inv(), I + A + A**2)),
    "orthogonal": ([eq(A.T * A, I)], eq(T.det(A) ** 2, 1), eq(T.det(A), 1)),
    "orthonormal columns": ([eq(X.T * X, I)], eq(norm(X * x), norm(x)), eq(X * X.T, T.identity(m))),
    "unit vector": ([eq(norm(x), 1)], abs(x.T * u) <= norm(u), eq(norm(x, 1), 1)),
    "idempotent": ([eq(A * A, A)], eq(T.trace(A), T.rank(A)), T.symmetric(A)),
    "symmetric": ([T.symmetric(A), T.symmetric(B)], T.symmetric(A * B * A), T.symmetric(A * B)),
    "diagonal": ([eq(A, T.diag(T.diagonal(A))), definite(A)], eq(T.det(A), T.product(j, A[j, j])), eq(A * B, B * A)),
    "loewner": ([definite(B), T.semidefinite(A, B)], T.semidefinite(B.inv(), A.inv()), T.semidefinite(A * A, B * B)),
    "eigenvector": ([T.symmetric(A), eq(A * v, t * v), ne(v, 0)], t <= T.eigmax(A), eq(t, T.eigmax(A))),
    "null vector": ([eq(X * v, 0), ne(v, 0)], T.rank(X) < n, m < n),
    "ones": ([forall(i, eq(X[i, 1], 1))], eq((X.T * X)[1, 1], m), eq((X.T * X)[n, n], m)),
    "centred": ([forall(j, eq(T.summation(i, X[i, j]), 0))], eq(X.T * T.ones(m), 0), eq(X * T.ones(n), 0)),
    "labels": ([forall(i, any_of(eq(y[i], 1), eq(y[i], -1)))], eq(y.T * y, m), eq(T.summation(i, y[i]), m)),
    "simplex": ([x > 0, eq(T.summation(j, x[j]), 1)], -T.summation(j, x[j] * T.log(x[j])) <= T.log(n), x <= 0.999),
    "indices": ([ne(j, k)], eq(I[j, k], 0), j < k),
    "size bounds": ([m > 2 * n + 7], m > 9, m > 10),
    "an interval": ([1000 < t, t < 1000.5], t**2 > 10**6, t < 1000.25),
    "normal equations": ([eq(T.derivative(J, x), 0)], minimises(x, J, x), eq(X * x, y)),
    "a scalar equation": ([s > 0, eq(T.derivative(-m * T.log(s) - a / s**2, s), 0)], eq(s**2, 2 * a / m), eq(s, a / m)),
    "a root among balls": (
        [s > 0, eq(T.derivative(T.log(LIKELIHOOD), s), 0)],
        eq(s**2, 2 * J / m),
        eq(s**2, 2 * J / (m - 1)),
    ),
    "standardised": (
        [forall(j, eq(T.summation(i, X[i, j]), 0)), forall(j, eq(norm(X[:, j]) ** 2, m))],
        eq(T.trace(X.T * X), m * n),
        eq(X.T * X, m * I),
    ),
    "a quadratic": ([eq(t**2, 4)], eq(abs(t), 2), eq(t, 2)),
    "either factor": ([eq(s * t, 0)], eq((s + t) ** 2, s**2 + t**2), eq(s, 0)),
    "both directions": ([], iff(eq(t, 1), eq(t**3, 1)), iff(eq(t, 1), eq(t**2, 1))),
    "a thin premise": ([], implies(eq(7 * t, 100), t > 14), implies(eq(7 * t, 100), t > 15)),
    "two minimisers": ([minimises(u, J, x), minimises(v, J, x)], eq(X * u, X * v), eq(u, v)),
    "likelihood": ([s > 0], iff(minimises(u, -LIKELIHOOD, x), minimises(u, J, x)), minimises(u, -LIKELIHOOD, x)),
    "lasso": (
        [lam > 0],
        iff(minimises(u, P, x), T.subgradient(X.T * (y - X * u), lam * norm(x, 1), x, at=u)),
        implies(minimises(u, P, x), norm(X.T * (y - X * u), "inf") < lam),
    ),
    "lasso at zero": (
        [lam > 0],
        iff(minimises(T.zeros(n), P, x), lam >= norm(X.T * y, "inf")),
        iff(minimises(T.zeros(n), P, x), lam >= norm(X.T * y, 2)),
    ),
    "a narrow gap": (
        [lam > 0],
        implies(norm(X.T * z, "inf") <= lam, y.T * z - norm(z) ** 2 / 2 <= P),
        implies(norm(X.T * z, "inf") <= 2 * lam, y.T * z - norm(z) ** 2 / 2 <= P),
    ),
    "fixed points": ([lam > 0, a > 0, eq(u, soft(u - a * X.T * (X * u - y), a * lam))], minimises(u, P, x), eq(u, 0)),
    "step sizes": (
        [TALL],
        iff(T.converges(x - a * T.derivative(J, x), x, HAT * y), all_of(a > 0, a < 2 / L)),
        iff(T.converges(x - a * T.derivative(J, x), x, HAT * y), all_of(a > 0, a < 1 / L)),
    ),
    "subgradients": (
        [T.convex(f(x), x), T.subgradient(g, f(x), x, at=u), T.negation(minimises(u, f(x), x))],
        T.directional(f(x), x, g, at=u) > 0,
        exists(a, all_of(a > 0, f(u - a * g) < f(u))),
    ),
    "along the axes": (
        [T.convex(f(x), x), forall(j, minimises(0, f(u + t * I[:, j]), t))],
        implies(T.differentiable(f(x), x, at=u), minimises(u, f(x), x)),
        minimises(u, f(x), x),
    ),
    "any function": ([], T.symmetric(T.second_derivative(f(x), x)), eq(T.derivative(f(t), t), f(t + 1) - f(t))),
    "moments": (
        [TALL, eq(T.expect(noise), 0), eq(var(noise), s**2 * T.identity(m)), eq(Y, X * x + noise)],
        all_of(eq(T.expect(HAT * Y), x), eq(var(HAT * Y), s**2 * (X.T * X).inv())),
        eq(T.expect(norm(noise) ** 2 * noise), 0),
    ),
    "moments by entry": (
        [forall(i, eq(T.expect(noise[i] - t), 0)), forall(i, eq(T.expect((2 * noise[i]) ** 2), 4 * (s**2 + t**2)))],
        eq(T.trace(var(noise)), m * s**2),
        eq(var(noise), s**2 * T.identity(m)),
    ),
    "bounded outcomes": ([s <= U, U <= t], var(U) <= (t - s) ** 2 / 4, var(U) <= (t - s) ** 2 / 8),
    "a constant stays one": ([eq(s, 2 * U + V)], eq(var(2 * U + V), 0), eq(var(U), 0)),
    "dependence": (
        [eq(var(U), s**2), eq(var(V), t**2)],
        eq(var(U + V), s**2 + t**2 + 2 * T.covariance(U, V)),
        eq(var(U + V), s**2 + t**2),
    ),
    "support": (
        [U >= 0, a > 0],
        T.expect(T.indicator(U >= a)) <= T.expect(U) / a,
        eq(T.expect(U**2), T.expect(U) ** 2),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_true_claims_get_their_examples(name):
    given, statement, _ = TWINS[name]
    outcome = check(Claim(statement, given), examples=100)
    assert outcome.verdict in (Verdict.PROVED, Verdict.TESTED), outcome
    assert outcome.examples >= 100


@pytest.mark.parametrize("name", TWINS)
def test_false_claims_are_refuted(name):
    given, _, statement = TWINS[name]
    outcome = check(Claim(statement, given), both=True)
    assert outcome.verdict is Verdict.REFUTED, outcome
    assert outcome.counterexample.values


def test_a_counterexample_is_small_and_really_is_one():
    statement = eq(T.det(X.T * X + lam * I), T.product(j, (X.T * X + lam * I)[j, j]))
    example = check(Claim(statement, [lam > 0, s > 0])).counterexample
    assert example.values == {"m": "1", "n": "2", "X": [["1", "1"]], r"\lambda": "1"}
    assert (example.left, example.right) == ("3", "4")
    assert evaluate(statement, {m: 1, n: 2, X: [1, 1], lam: 1}) is Truth.FALSE


def test_a_function_is_shrunk_too():
    example = check(Claim(eq(T.derivative(f(t), t), f(t + 1) - f(t)), [T.convex(f(t), t)])).counterexample
    assert (example.values, example.left, example.right) == ({"t": "0", "f": "u ↦ u^2"}, "0", "1")


def test_irrational_values_are_marked():
    example = check(Claim(eq(T.exp(t), 1 + t))).counterexample
    assert (example.values, example.left, example.right) == ({"t": "1"}, "≈2.71828", "2")


NINE = T.as_term(9)


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        (Claim(eq(t, t), [t > 1, t < 0]), "no-examples"),
        (Claim(implies(t**2 < 0, eq(t, 5))), "no-examples"),
        (Claim(eq(T.log(-(t**2)), 0)), "undefined"),
        (Claim(eq((x * x.T).inv(), I / (x.T * x))), "undefined"),
        (Claim(exists(s, T.exp(s) < t)), "unconfirmed"),
        (Claim(eq(NINE ** (NINE ** (NINE**9)), t)), "limit"),
        (Claim(eq((A + B) ** 200, A)), "limit"),
        (Claim(eq(T.summation(T.index("k", 1, 10**12), t), t)), "limit"),
        (Claim(T.symmetric(T.matrix("M", 5000, 5000))), "limit"),
    ],
)
def test_what_cannot_be_decided_is_skipped(claim, code):
    outcome = check(claim)
    assert (outcome.verdict, outcome.code) == (Verdict.SKIPPED, code)


def test_points_outside_the_domain_are_not_counterexamples():
    outcome = check(Claim(eq(t / t, 1)))
    assert outcome.verdict is Verdict.PROVED
    assert outcome.hypotheses == (ne(t, 0).latex(),)


def test_a_probe_never_proves():
    assert probe(Claim(eq(t, t))).verdict is Verdict.TESTED
    assert probe(Claim(eq(t, -t))).verdict is Verdict.REFUTED


def test_a_proof_of_something_else_proves_nothing():
    other = verdicts.search.prove(Claim(eq(t, t)))
    outcome = check(Claim(eq(s + t, t + s)), lambda: other)
    assert outcome.verdict is Verdict.TESTED
    assert outcome.reason.startswith("the proof fails")


def test_a_proof_beside_a_counterexample_is_an_internal_error(monkeypatch):
    monkeypatch.setattr(verdicts.kernel, "judge", lambda theorem, claim: verdicts.kernel.Proof((), ()))
    with pytest.raises(InternalError):
        check(Claim(eq(t, t + 1)), object)
