"""The automatic prover on textbook facts, and on near misses that it must leave alone."""

import pytest

from derivations import terms as t
from derivations.kernel import judge
from derivations.search import prove
from derivations.terms import Claim, definite, derivative, det, eq, full_column_rank, invertible, norm, symmetric

m, n = t.size("m"), t.size("n")
X, H = t.matrix("X", m, n), t.matrix("H", m, n)
A, B, P = (t.matrix(name, n, n) for name in "ABP")
R, U = t.matrix("R", m, m), t.matrix("U", m, m)
u, v, w, y = t.vector("u", n), t.vector("v", n), t.vector("w", n), t.vector("y", m)
a, b, c, lam = map(t.scalar, ("a", "b", "c", r"\lambda"))
i, j, k = t.index("i", 1, m), t.index("j", 1, n), t.index("k", 1, n)
I = t.identity(n)
ridge = X.T * X + lam * I
loss = norm(X * w - y) ** 2
mean = t.summation(i, y[i]) / m
score = X[i, :] * w
p = t.sigmoid(score)
cross_entropy = -t.summation(i, y[i] * t.log(p) + (1 - y[i]) * t.log(1 - p))
noise = t.vector(r"\varepsilon", m, random=True)
white = [eq(t.expect(noise), 0), eq(t.covariance(noise), a**2 * t.identity(m))]
f = t.function("f")

LARGE = t.named("s", t.substitute(loss, {w: ridge.inv() * X.T * y}) + t.trace(ridge * ridge))

TRUE = {
    "normal equations solved": Claim(eq(w, (X.T * X).inv() * X.T * y), [eq(derivative(loss / m, w), 0)]),
    "normal equations from the solution": Claim(eq(X.T * X * w, X.T * y), [eq(w, (X.T * X).inv() * X.T * y)]),
    "ridge solved": Claim(eq(w, ridge.inv() * X.T * y), [eq(X.T * (X * w - y) + lam * w, 0), lam > 0]),
    "push through": Claim(eq(ridge.inv() * X.T, X.T * (X * X.T + lam * t.identity(m)).inv()), [lam > 0]),
    "inverse of a product": Claim(eq((A * B).inv(), B.inv() * A.inv()), [invertible(A), invertible(B)]),
    "Sherman-Morrison": Claim(eq((A + u * v.T).inv(), A.inv() - A.inv() * u * v.T * A.inv() / (1 + v.T * A.inv() * u))),
    "Kalman gain": Claim(
        eq((P.inv() + H.T * R.inv() * H).inv() * H.T * R.inv(), P * H.T * (H * P * H.T + R).inv()),
        [definite(P), definite(R)],
    ),
    "parallel sum": Claim(eq((A.inv() + B.inv()).inv(), A * (A + B).inv() * B), [definite(A), definite(B)]),
    "projection": Claim(eq(norm(y - X * t.pinv(X) * y) ** 2, y.T * y - y.T * X * t.pinv(X) * y)),
    "tall pseudo-inverse": Claim(eq(t.pinv(X) * y, (X.T * X).inv() * X.T * y), [full_column_rank(X)]),
    "rank-one determinant": Claim(eq(det(I - u * v.T), 1 - u.T * v)),
    "orthogonal": Claim(eq(norm(U * y) ** 2, norm(y) ** 2), [eq(U.T * U, t.identity(m))]),
    "log det": Claim(eq(derivative(t.log(abs(det(A))), A), A.T.inv()), [invertible(A)]),
    "log det along a ray": Claim(eq(derivative(t.log(det(A + c * B)), c), t.trace((A + c * B).inv() * B))),
    "variance": Claim(eq(t.summation(i, (y[i] - mean) ** 2), t.summation(i, y[i] ** 2) - m * mean**2)),
    "centred": Claim(eq(t.summation(i, (y[i] - a) ** 2), norm(y) ** 2 - m * a**2), [eq(a, mean)]),
    "logistic gradient": Claim(eq(derivative(cross_entropy, w[j]), t.summation(i, (p - y[i]) * X[i, j]))),
    "logistic convexity": Claim(t.convex(t.summation(i, t.log(1 + t.exp(score))), w)),
    "ridge definite": Claim(definite(ridge), [lam > 0]),
    "ridge invertible": Claim(invertible(ridge), [lam > 0]),
    "Gram invertible": Claim(invertible(X.T * X), [full_column_rank(X)]),
    "weighted Gram invertible": Claim(invertible(X.T * R * X), [full_column_rank(X), definite(R)]),
    "weighted Gram semidefinite": Claim(t.semidefinite(X.T * R * X), [definite(R)]),
    "convex": Claim(t.convex(loss, w)),
    "weighted convex": Claim(t.convex((y - X * w).T * R * (y - X * w) + w.T * P * w, w), [definite(R), definite(P)]),
    "convex in a matrix": Claim(t.convex(norm(X - H * A) ** 2, H)),
    "lasso convex": Claim(t.convex(loss / 2 + lam * norm(w, 1), w), [lam >= 0]),
    "hinge convex": Claim(t.convex(t.summation(i, t.maximum(0, 1 - y[i] * score)) / m, w)),
    "inside an exponential": Claim(eq(t.exp(u.T * A.inv() * A * v), t.exp(u.T * v / 2) ** 2)),
    "lengths": Claim(eq(norm(U * y), norm(y)), [eq(U.T * U, t.identity(m))]),
    "inside a determinant": Claim(eq(det(I + A.inv() * A * B), det(I + B))),
    "mean square": Claim(
        eq(t.expect(noise.T * noise), m * a**2), [eq(t.expect(noise * noise.T), a**2 * t.identity(m))]
    ),
    "chord": Claim(f(c * a + (1 - c) * b) <= c * f(a) + (1 - c) * f(b), [t.convex(f(lam), lam), c >= 0, c <= 1]),
    "all but the first": Claim(v.T * t.build(j, k, t.indicator(t.all_of(eq(j, k), t.ne(j, 1)))) * v >= 0),
    "an entry divided out": Claim(u[j] / w[j] > 0, [t.forall(k, eq(w[k] * v[k], u[k])), v[j] > 0]),
    "a name kept shut": Claim(eq(LARGE**4 / LARGE**3 + a, a + LARGE)),
    "log barrier": Claim(
        eq(
            t.second_derivative(-t.summation(i, t.log(y[i] - score)), w),
            t.summation(i, X[i, :].T * X[i, :] / (y[i] - score) ** 2),
        )
    ),
    "Cauchy-Schwarz squared": Claim((u.T * v) ** 2 <= norm(u) ** 2 * norm(v) ** 2),
    "minimiser": Claim(t.minimises(v, loss, w), [eq(X.T * X * v, X.T * y)]),
    "same minimisers": Claim(t.iff(t.minimises(v, loss / (2 * a**2) + b, w), t.minimises(v, loss, w)), [a > 0]),
    "square": Claim(loss >= 0),
    "hinge": Claim(eq(t.indicator(t.maximum(0, 1 - a) > 0), t.indicator(a < 1))),
    "triangle": Claim(abs(a + b) <= abs(a) + abs(b)),
    "threshold": Claim(a - lam / b > 0, [a > lam / b, b > 0]),
    "Cauchy-Schwarz": Claim(u.T * v <= norm(u) * norm(v)),
    "Bernoulli": Claim(eq(t.log(a**b * (1 - a) ** (1 - b)), b * t.log(a) + (1 - b) * t.log(1 - a)), [a > 0, a < 1]),
    "label": Claim(eq(b**2, b), [t.any_of(eq(b, 0), eq(b, 1))]),
    "inside a logarithm": Claim(eq(t.exp(a), t.exp(b) * t.exp(c)), [eq(a, b + c)]),
    "chain rule": Claim(eq(derivative(f(X * w), w), X.T * derivative(f(y), y, X * w))),
    "noise": Claim(eq(t.covariance(X.T * noise + w), a**2 * X.T * X), white),
    "off the diagonal": Claim(eq(ridge[j, k], (X.T * X)[j, k]), [t.ne(j, k)]),
    "symmetric gradient": Claim(eq(derivative(v.T * A * v, v), 2 * A * v), [symmetric(A)]),
    "blocks": Claim(eq(t.hstack(t.ones(m), X) * t.vstack(a, w), a * t.ones(m) + X * w)),
}

FALSE = {
    "fitted values": Claim(eq(X * w, y), [eq(X.T * X * w, X.T * y)]),
    "inverse in the wrong order": Claim(eq((A * B).inv(), A.inv() * B.inv())),
    "Gram definite": Claim(definite(X.T * X)),
    "no penalty": Claim(invertible(ridge), [lam >= 0]),
    "cancelling what may be zero": Claim(eq(b, c), [eq(a * b, a * c)]),
    "dividing by what may be negative": Claim(b >= 0, [a * b >= 0, t.ne(a, 0)]),
    "root of a square": Claim(eq(t.sqrt(a**2), a)),
    "product of definite matrices": Claim(t.semidefinite(A * B), [definite(A), definite(B)]),
    "one entry for all": Claim(eq(u, 0), [eq(u[1], 0)]),
    "on the diagonal": Claim(eq(ridge[j, k], (X.T * X)[j, k])),
    "mean of a square": Claim(eq(t.expect(noise.T * noise), t.expect(noise).T * t.expect(noise))),
    "zero mean is not zero": Claim(eq(noise, 0), white),
    "sizes may be one": Claim(n >= 2),
    "every case counts": Claim(eq(t.cases((a / a, t.ne(a, 0)), (0, t.TRUE)), 1)),
    "undefined somewhere": Claim(t.forall(a, eq(a / a, 1))),
    "negative penalty": Claim(t.convex(lam * norm(w, 1), w)),
    "concave": Claim(t.convex(-loss, w)),
}


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    theorem = prove(TRUE[name])
    assert theorem is not None
    judge(theorem, TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_does_not_prove(name):
    assert prove(FALSE[name]) is None


def test_the_search_gives_up_on_a_normal_form_that_is_too_large():
    sums = [t.apply("add", *(t.scalar(f"x_{row}{col}") for col in range(4))) for row in range(9)]
    assert prove(Claim(eq(t.hadamard(*sums), t.hadamard(*sums[::-1])))) is None


def test_a_cancelled_inverse_leaves_its_condition():
    claim = Claim(eq((X.T * X).inv() * X.T * X, I))
    assert judge(prove(claim), claim).conditions == (invertible(X.T * X),)


@pytest.mark.parametrize("name", ["ridge solved", "push through", "inverse of a product", "tall pseudo-inverse"])
def test_conditions_that_follow_are_not_listed(name):
    assert judge(prove(TRUE[name]), TRUE[name]).conditions == ()


def test_only_the_lemmas_used_are_named():
    claim = TRUE["projection"]
    assert judge(prove(claim), claim).lemmas == ("Penrose's conditions",)
