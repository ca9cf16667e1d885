"""Random claims with hypotheses, full of what may be zero or undefined: none that fails at a small point is proved."""

import random
from fractions import Fraction

from derivations import terms as t
from derivations.kernel import ProofError, Unsupported, judge
from derivations.search import show
from verify.checking.evaluator import LimitExceeded, Truth, Undefined, evaluate

n = t.size("n")
a, b = t.scalar("a"), t.scalar("b")
w = t.vector("w", n + 1, origin=0)
j = t.index("j", 0, n)
RANGES = [t.index("k", low, high) for low, high in ((0, n), (1, n), (1, n), (2, n), (0, n - 1))]
RELATIONS = ["eq", "ne", *t.ORDERS]


class Claims:
    """Hypotheses and goal share their parts, so that they bear on one another."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.parts = [a, w[0], self.pick([b, w[j], w[n]])]
        for _ in range(3):
            self.parts.append(self.value(self.parts, self.pick([1, 2])))

    def value(self, leaves, depth):
        if depth == 0:
            return self.pick(leaves)
        pick, k = self.pick, self.pick(RANGES)

        def part(*more):
            return self.value([*leaves, *more * len(leaves)], depth - 1)

        def over(op):
            shaped = pick(
                [
                    *(t.sqrt, t.log, t.sign, abs, lambda u: u, lambda u: 1 / u, lambda u: u * u),
                    *(lambda u: u * pick(leaves), lambda u: u * pick(leaves) ** (k - 1), lambda u: u ** (k / 2)),
                ]
            )
            return t.apply(op, k, shaped(w[k]) * pick([1, 1, t.indicator(pick([t.eq, t.ne])(k, j))]))

        options = [
            lambda: part() + part(),
            lambda: part() - part(t.as_term(1)),
            lambda: part() * part(),
            lambda: part() / part(),
            lambda: t.apply(pick(["abs", "sign", "sqrt", "log", "exp"]), part()),
            lambda: part() ** pick([2, -1, -2, Fraction(1, 2), n, n - 1, j]),
            lambda: pick([t.maximum, t.minimum])(part(), part(t.as_term(0))),
            lambda: t.cases((pick([t.sqrt, t.log, lambda u: 1 / u])(u := part()), u > 0), (part(t.as_term(1)), t.TRUE)),
            lambda: over("sum"),
            lambda: over("product"),
            lambda: pick([w[0], a]) * over(pick(["sum", "product"])) + pick([0, 1, w[0]]),
            lambda: t.summation(k, t.summation(up := t.index("l", 1, k), pick([t.sqrt, abs, lambda u: 1 / u])(w[up]))),
        ]
        return pick(options)()

    def relation(self):
        left = self.value(self.parts, self.pick([0, 0, 1]))
        return t.relation(self.pick(RELATIONS), left, self.pick([0, 0, 0, 1, *self.parts]))

    def hypothesis(self):
        k = self.pick(RANGES)
        family = t.forall(k, t.relation(self.pick(RELATIONS), self.pick([w[k], a * w[k], a]), 0))
        return self.pick([self.relation(), self.relation(), family])


def points(seed):
    draw = random.Random(seed)
    for _ in range(40):
        size, values = (
            draw.choice([1, 1, 2, 3]),
            draw.choice([(0, 1), (-1, 0, 1), (0, 1, 4), (-1, 0, Fraction(1, 4), 4)]),
        )
        yield {n: size, j: draw.randint(0, size), w: draw.choices(values, k=size + 1)} | {
            x: draw.choice(values) for x in (a, b)
        }


def fails_at(point, statement, given):
    try:
        return all(evaluate(part, point) is Truth.TRUE for part in given) and evaluate(statement, point) is Truth.FALSE
    except (Undefined, LimitExceeded):
        return False


def is_false_and_unproved(seed):
    source = Claims(seed)
    claim = t.Claim(source.relation(), [source.hypothesis() for _ in range(seed % 3)])
    failures = [point for point in points(seed) if fails_at(point, claim.statement, claim.given)]
    if not failures:
        return False
    try:
        proof = judge(show(claim.statement, *claim.given, work=1500), claim)
    except (ProofError, Unsupported):
        return True
    assert not any(fails_at(point, claim.statement, proof.conditions) for point in failures), (seed, claim, failures[0])
    return True


def test_no_false_claim_is_proved():
    assert sum(map(is_false_and_unproved, range(150))) > 75
