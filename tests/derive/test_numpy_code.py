import inspect

import numpy as np
import pytest

from derivations import terms as t
from verify.checking.evaluator import evaluate
from verify.checking.evaluator.arithmetic import entries
from verify.derive import numpy_code
from verify.derive.numpy_code import Function, NoCode, module, symbols_of

m, n = t.size("m"), t.size("n")
X, S, w, y = t.matrix("X", m, n), t.matrix("S", n, n), t.vector("w", n), t.vector("y", m)
theta = t.vector(r"\hat{\boldsymbol{\theta}}", n + 1, origin=0)
lam = t.scalar(r"\lambda")
i, j, k = t.index("i", 1, m), t.index("j", 1, n), t.index("k", 0, n)

TERMS = [
    (X * w - y).T * (X * w - y) / (2 * m) + lam * t.norm(w) ** 2,
    -(lam - (lam + 1)) - (-lam) ** 2 - lam**-2 + 0.5 / (lam / 3) * t.pi + 2 ** (-n),
    (X.T * X + lam * t.identity(n)).inv() * X.T * y,
    X.T * t.diag(t.hadamard(y, y)) * X + w * w.T * S + t.zeros(n, n),
    (w.T * w) * w * (w.T * S * w) + t.diag(w) * w + w * w.T * w,
    w.T * S.inv() * X.T,
    S**3 * t.expm(S / 10) * t.pinv(X) * t.ones(m),
    t.log(t.det(S.T * S)) + t.log(abs(t.det(S))) + t.trace(S.inv()) + t.rank(X) + t.det(S),
    t.eigmax(S + S.T) - t.eigmin(S + S.T) + t.norm(X, "spectral") + t.norm(X, 1) + t.norm(w, "inf") + t.norm(X),
    t.log(t.ones(m) + t.exp(y)) + t.log(t.sigmoid(y)) - t.log(t.ones(m) - t.sigmoid(y)) + t.softmax(y) + t.sigmoid(y),
    t.sin(w) + t.cos(w) + t.tanh(w) + t.sinh(w) + t.cosh(w) + t.sqrt(abs(w)) + t.sign(w) + t.log(abs(w)),
    t.maximum(w, 0, -w / 2) - t.minimum(w, lam) + t.entrywise_power(w, 2) + t.diagonal(S),
    t.summation(i, (X[i, :] * w - y[i]) * X[i, :].T) + t.product(j, w[j]) * X[:, 2][1] * w,
    t.summation(k, theta[k] ** 2) + theta[0] * n + t.largest(j, w[j]) - t.smallest(i, X[i, 1]),
    t.build(i, j, X[i, j] * t.indicator(t.eq(i, j))) + t.build(i, None, y[i]) * t.build(None, j, w[j]),
    t.block([[S, w], [w.T, lam]]) * t.vstack(w, 1),
    t.kron(w, X),
    t.cases((w, t.all_of(lam < 0, t.ne(lam, 1))), (-w, t.any_of(lam >= 9, t.negation(lam <= 0), lam > 9))),
    t.named("J", w.T * w, w),
]


def compiled(term):
    namespace = {}
    exec(module([Function("value", "A term.", term, symbols_of(term))]), namespace)
    return namespace["value"]


@pytest.mark.parametrize("term", TERMS, ids=range(len(TERMS)))
def test_the_code_agrees_with_the_evaluator(term):
    draw = np.random.default_rng(0)
    shapes = {X: (4, 3), S: (3, 3), w: (3,), y: (4,), theta: (4,)}
    values = {symbol: draw.integers(1, 40, shape) / 8 - 2.0625 for symbol, shape in shapes.items()} | {lam: 0.75}
    point = {m: 4, n: 3} | {symbol: np.asarray(value).tolist() for symbol, value in values.items()}
    function = compiled(term)
    sizes = [{"m": 4, "n": 3}[name] for name in inspect.signature(function).parameters if name in ("m", "n")]
    found = function(*(values[symbol] for symbol in symbols_of(term)), *sizes)
    assert np.ndim(found) == sum(side != 1 for side in (term.shape.rows, term.shape.cols))
    np.testing.assert_allclose(np.ravel(found), [float(x) for x in entries(evaluate(term, point))], rtol=1e-9)


def test_every_rule_is_compared():
    assert set(numpy_code._RULES) <= {part.op for term in TERMS for part in term.walk()}


def test_a_column_is_accepted_and_a_wrong_length_refused():
    residual = compiled(X * w - y)
    assert residual([[1, 2], [3, 4]], [[1], [1]], [[1], [2]]).tolist() == [2, 5]
    with pytest.raises(ValueError, match="reshape"):
        residual([[1, 2], [3, 4]], [1, 1], [1])


def test_large_arguments_do_not_overflow():
    assert compiled(t.log(1 + t.exp(lam)) - t.log(t.sigmoid(-lam)))(1000.0) == 2000


def test_names_never_clash():
    clashing = [t.scalar(name) for name in (r"\mathrm{np}", r"\mathrm{in}", "x", r"\mathbf{x}", r"\mathbf{1}")]
    total = sum((10**power * symbol for power, symbol in enumerate(clashing)), t.as_term(0))
    assert compiled(total)(1, 2, 3, 4, 5) == 54321


def test_what_has_no_code_is_refused():
    with pytest.raises(NoCode, match="unspecified function"):
        compiled(t.function("f")(w))
