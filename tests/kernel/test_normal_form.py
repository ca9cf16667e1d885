"""Seeded properties of the normal form and the derivative rules, against the evaluator."""

import cmath
import random
from itertools import product

import numpy as np
import pytest
import sympy
from random_terms import FREE, GIVEN, ONE, SYMBOLS, A, M, N, Terms, a, point_for, x

from derivations import terms as t
from derivations.kernel import Unsupported, judge
from derivations.kernel.certificates import Problem
from derivations.kernel.conditions import conditions
from derivations.kernel.differentials import DIFFERENTIALS, differential
from derivations.kernel.polynomials import variables
from derivations.search import prove
from derivations.search.tidy import expand
from verify.checking.evaluator import LimitExceeded, Truth, Undefined, evaluate
from verify.checking.evaluator.arithmetic import entries

(FREE_VARIABLE,) = variables(Problem(t.eq(FREE, 0), ()).targets[0].poly)
SIZES = [(3, 2), (1, 1), (2, 4), (1, 3), (2, 1)]


class IndexedTerms(Terms):
    """Leans towards what the normal form finds hard: ranges that differ at their ends, shifts, deltas and blocks."""

    def __call__(self, rows, cols, depth, indices=()):
        if depth == 0 or self.random.random() < 0.55:
            return super().__call__(rows, cols, depth, indices)
        pick, name = self.random.choice, "pqr"[depth % 3]

        def of(rows=ONE, cols=ONE, *more):
            return self(rows, cols, depth - 1, (*indices, *more))

        def padded():
            return t.vstack(*pick([(of(), of(N)), (of(N), of())]))  # n + 1 entries, numbered from 1

        def ranged():
            shift = pick([0, 1, -1])
            k = t.index(name, pick([1, 2]) - shift, N + pick([0, 1]) - shift)
            return t.summation(k, padded()[k + shift] * pick([lambda: k, lambda: padded()[k + shift], of])())

        def delta():
            k = self.index(N, name, pick([0, 1]))
            other = pick([FREE, t.as_term(0), t.as_term(1), N - 1, *indices])
            return t.summation(
                k, t.indicator(pick([t.eq, t.ne, t.Term.__lt__])(k + pick([0, 1]), other)) * of(ONE, ONE, k)
            )

        def built():
            row, col = self.index(rows, name + "'"), self.index(cols, name + "''")
            return t.build(
                row, col, of(ONE, ONE, *(index for index, side in ((row, rows), (col, cols)) if side != ONE))
            )

        scalars = [ranged, ranged, delta, lambda: padded().T * padded(), lambda: of(N)[FREE], lambda: of() ** N]
        return built() if self.random.random() < 0.15 else pick(scalars)() * self.leaf(rows, cols, indices)


class Meaning:
    """The value of a normal form, in floating point and by brute force. Entries out of range are noise."""

    def __init__(self, point):
        self.sizes = {f"${size.name!r}": point[size] for size in (M, N)}
        self.lengths = {t.as_size(size).name: point[size] for size in (M, N)}
        self.symbols = {repr(s.data): np.reshape(point[s], self.shape(str(s.shape))) for s in point if s.op == "symbol"}
        self.start = {"": 0, **self.sizes, FREE_VARIABLE: point[FREE]}

    def shape(self, text):
        return [int(sympy.sympify(side, self.lengths)) for side in text.split("×")]

    def poly(self, poly, at):
        return sum(
            float(c) * np.prod([self.atom(atom, at) ** float(e) for atom, e in mono]) for mono, c in poly.items()
        )

    def table(self, atom, at):
        rows, cols = self.shape(atom.label)
        return np.array([[self.poly(atom.args[0], at | {"slot": (r, c)}) for c in range(cols)] for r in range(rows)])

    def atom(self, atom, at):
        places = tuple(at[var] + offset for var, offset in atom.indices)
        if atom.kind == "sum":
            ranges = [range(var.low, at[var.size] + var.high + 1) for var in atom.bound]
            return sum(self.poly(atom.args[0], at | dict(zip(atom.bound, k, strict=True))) for k in product(*ranges))
        if atom.kind in ("symbol", "inverse"):
            values = self.symbols[atom.label] if atom.kind == "symbol" else np.linalg.inv(self.table(atom, at))
            inside = all(0 <= place < side for place, side in zip(places, values.shape, strict=False))
            return complex(values[places or (0, 0)]) if inside else 0.37 + sum(places) / 7
        if atom.kind == "det":
            return np.linalg.det(self.table(atom, at))
        rules = {
            "slot": lambda *position: float(position == at["slot"]),
            "delta": lambda left, right: float(left == right),
            "order": lambda left, right: np.sign(left - right),
            "within": lambda place, low, high: float(low <= place <= high),
            "value": float,
            "pi": lambda: np.pi,
            **dict.fromkeys(("group", "root"), complex),
            "abs": abs,
            "sign": lambda u: np.sign(round(u.real, 12)),
            "log": lambda u: np.log(abs(u)),
            "power": lambda base, exponent: complex(base) ** exponent,
            "exp": cmath.exp,
            "sin": cmath.sin,
            "cos": cmath.cos,
            "factor": cmath.log,
            "product": cmath.exp,
        }
        if atom.kind not in rules:
            raise Unsupported(atom.kind)
        return rules[atom.kind](*places, *(self.poly(arg, at) for arg in atom.args))


def is_defined(term, point):
    return all(evaluate(condition, point) is Truth.TRUE for condition in conditions(term))


def keeps_its_value(seed, term):
    """At how many sizes the term could be compared with its normal form."""
    try:
        targets = Problem(t.eq(term, 0), GIVEN).targets
    except Unsupported:
        return 0
    compared = 0
    for m, n in SIZES:
        point = point_for(seed, term, *GIVEN, m=m, n=n)
        meaning = Meaning(point)
        try:
            if not is_defined(term, point):
                continue
            expected = [float(entry) for entry in entries(evaluate(term, point))]
            (target,) = targets
            places = product(*(range(meaning.start[var.size] + var.high + 1) for var in target.over))
            with np.errstate(all="raise", under="ignore"):
                at = [meaning.start | dict(zip(target.over, place, strict=True)) for place in places]
                found = [meaning.poly(target.poly, where) for where in at]
                scale = max(abs(meaning.poly({mono: c}, at[0])) for mono, c in [*target.poly.items(), ((), 1)])
        except (Undefined, LimitExceeded, Unsupported, ArithmeticError, ValueError):
            continue
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-7 * scale), (seed, m, n, term)
        compared += 1
    return compared


def some_term(source, depth):
    return source(source.random.choice([ONE, M, N]), source.random.choice([ONE, ONE, N]), depth)


@pytest.mark.parametrize("kind", [Terms, IndexedTerms])
def test_the_normal_form_keeps_the_value(kind):
    seeds = range(120)
    assert sum(keeps_its_value(seed, some_term(kind(seed), 2)) for seed in seeds) > 3 * len(seeds)


@pytest.mark.parametrize("variable", [a, x, A], ids=str)
def test_the_normal_form_of_a_derivative_keeps_the_value(variable):
    seeds = range(40)
    terms = [t.derivative(IndexedTerms(seed, variable)(ONE, ONE, 2), variable) for seed in seeds]
    assert sum(map(keeps_its_value, seeds, terms)) > 2.5 * len(seeds)


def triangular_sum(seed):
    """Σ Σ, where the inner limits follow the outer index or a free one."""
    pick = random.Random(seed).choice
    padded = t.vstack(a, x)  # n + 1 entries, numbered from 1
    outer = t.index("p", pick([1, 2]), N + pick([0, 1]))
    low, high = (pick([outer, outer, FREE + 1, end]) + pick([0, 0, 1, -1]) for end in (t.as_term(2), N))
    inner = t.index("q", low, high)
    factors = [
        padded[inner],
        padded[outer],
        inner,
        outer,
        inner**2,
        a**inner,
        t.indicator(inner < outer + pick([0, 2])),
    ]
    return t.summation(outer, t.summation(inner, pick(factors) * pick(factors)))


def compound_form(seed):
    """A scalar made of blocks, or of Kronecker products, on axes of length m + n or mn."""
    pick = random.Random(seed).choice

    def leaf(rows, cols):
        return pick(SYMBOLS[rows, cols])

    if seed % 2:
        columns = [t.vstack(leaf(M, ONE), leaf(N, ONE)) for _ in range(2)]
        square = t.block([[leaf(rows, cols) for cols in (M, N)] for rows in (M, N)])
    else:
        columns = [t.vec(leaf(N, M)), t.kron(leaf(M, ONE), leaf(N, ONE))]
        square = t.kron(leaf(M, M), leaf(N, N))
    unit = t.filled("identity", square.shape)
    first, second = (pick([square, square.T, square + unit, t.diag(columns[0]), t.sin(square)]) for _ in range(2))
    return pick([t.trace(first * second), columns[0].T * first * second * columns[1], t.norm(first - second, 1)])


@pytest.mark.parametrize("make", [triangular_sum, compound_form])
def test_the_normal_form_keeps_the_value_on_ranges_that_vary_and_on_compound_axes(make):
    seeds = range(50)
    assert sum(keeps_its_value(seed, make(seed)) for seed in seeds) > 2.5 * len(seeds)


B, u, s = SYMBOLS[N, N][0], SYMBOLS[N, ONE][1], t.scalar("s")
k = t.index("k", 0, N - 1)
MOVING = B + x * u.T
RULE_EXAMPLES = {
    "add": x + u + x,
    "neg": -x,
    "transpose": MOVING.T,
    "vstack": t.vstack(x, x.T * x),
    "hstack": t.hstack(MOVING, x),
    "vec": t.vec(MOVING),
    "mul": MOVING * x,
    "hadamard": t.hadamard(x, u, x),
    "kron": t.kron(MOVING, x),
    "sum": t.summation(k, x[k] * x),
    "build": t.build(k, None, x[k] ** 3),
    "entry": MOVING[0, 1],
    "div": (x.T * u) / (x + u),
    "pow": t.entrywise_power(t.exp(x), x.T * u),
    **{op: t.apply(op, x) for op in ("exp", "abs", "sign", "sin", "cos")},
    **{op: t.apply(op, t.cosh(x)) for op in ("log", "sqrt")},
    **{op: t.apply(op, t.sin(x) / 2) for op in ("arcsin", "arccos", "arctan")},
    "inverse": MOVING.inv(),
    "det": t.det(MOVING),
    "product": t.product(k, x[k] + u[k]),
}


@pytest.mark.parametrize("op", sorted(DIFFERENTIALS.keys() - {"call", "expect"}))  # the prover's tests have those two
def test_each_derivative_rule_agrees_with_the_evaluator(op):
    term, dx = RULE_EXAMPLES[op], t.renamed(x, "dx")
    assert term.op == op
    along = t.derivative(t.substitute(term, {x: x + s * dx}), s, 0)
    for seed in range(3):
        assert evaluate(t.eq(differential(term, x, dx), along), point_for(seed, along)) >= Truth.LIKELY


def mutations(term):
    """The term with one slip in it."""
    for part in term.walk():
        if part.op == "index" or part.is_statement:
            continue
        slips = [-part, 2 * part, *(arg for arg in part.args if not arg.is_statement), part.T]
        slips += SYMBOLS.get((t.from_size(part.shape.rows), t.from_size(part.shape.cols)), [])
        if part.op == "mul" and part.shape.is_square and part.args[0].shape == part.args[1].shape:
            slips.append(part.args[1] * part.args[0])
        if part.op == "sum":
            index = part.args[0]
            shorter = index.with_args(index.args[0] + 1, index.args[1])
            slips.append(t.summation(shorter, t.substitute(part.body, {index: shorter})))
        yield from (
            replaced(term, part, slip)
            for slip in slips
            if slip.shape == part.shape and slip.free <= part.free | term.free
        )


def replaced(term, old, new):
    if term == old or term.op == "index":
        return new if term == old else term
    try:
        return term.with_args(*(replaced(arg, old, new) for arg in term.args))
    except t.ShapeError:
        return term


def is_refuted(seed, statement, provided=()):
    for m, n in SIZES:
        point = point_for(seed, statement, *GIVEN, m=m, n=n)
        try:
            if all(evaluate(c, point) is Truth.TRUE for c in provided) and evaluate(statement, point) is Truth.FALSE:
                return True
        except (Undefined, LimitExceeded):
            continue
    return False


def test_no_refuted_mutation_of_an_identity_is_proved():
    identities = refuted = 0
    for seed in range(60):
        left = some_term(IndexedTerms(seed, linear=seed % 2), 2)
        right = expand(left, GIVEN)
        if prove(t.Claim(t.eq(left, right), GIVEN)) is None:
            continue
        identities += 1
        slips = list(mutations(right))
        for slip in random.Random(seed).sample(slips, min(5, len(slips))):
            claim = t.Claim(t.eq(left, slip), GIVEN)
            if is_refuted(seed, claim.statement):
                refuted += 1
                theorem = prove(claim)
                assert theorem is None or not is_refuted(seed, claim.statement, judge(theorem, claim).conditions), claim
    assert identities > 45
    assert refuted > 100
