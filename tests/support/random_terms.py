"""Seeded random well-shaped terms, and points at which to evaluate them."""

import random
from fractions import Fraction

from derivations import terms as t

ONE, M, N = t.as_term(1), t.size("m"), t.size("n")
LENGTHS = {ONE: 1, M: 3, N: 2}
FIRST = {ONE: 1, M: 1, N: 0}
SYMBOLS = {
    (rows, cols): [t.matrix(f"{name}_{{{rows}{cols}}}", rows, cols, origin=(FIRST[rows], FIRST[cols])) for name in "AB"]
    for rows in LENGTHS
    for cols in LENGTHS
}
S = SYMBOLS[N, N][1]
GIVEN = (t.symmetric(S),)
a, x, A = SYMBOLS[ONE, ONE][0], SYMBOLS[N, ONE][0], SYMBOLS[M, N][0]
FREE = t.index("j", 0, N - 1)


class Terms:
    """A seeded source of terms of a given shape, which lean towards one variable."""

    def __init__(self, seed, variable=None, linear=False):
        self.random, self.variable, self.linear = random.Random(seed), variable, linear

    def __call__(self, rows, cols, depth, indices=()):
        if depth == 0:
            return self.leaf(rows, cols, indices)

        def same():
            return self(rows, cols, depth - 1, indices)

        def of(rows, cols):
            return self(rows, cols, depth - 1, indices)

        def over(op, skip=0):
            index = self.index(side if side != ONE else N, "ij"[depth % 2], skip)
            inside = [other for other in indices if other.name != index.name]
            return t.apply(op, index, self(rows, cols, depth - 1, (*inside, index)))

        side, pick = self.random.choice([ONE, M, N]), self.random.choice
        options = [
            lambda: same() + same(),
            lambda: same() - same(),
            lambda: of(rows, side) * of(side, cols),
            lambda: of(rows, side) * of(side, cols),
            lambda: of(ONE, ONE) * same(),
            lambda: of(cols, rows).T,
            lambda: same() / pick([2, M]),
            lambda: t.hadamard(same(), same()),
            lambda: over("sum", pick([0, 0, 1])),
            lambda: t.named("N", same()),
        ]
        if not self.linear:
            options += [
                lambda: t.apply(pick(["div", "max", "min"]), same(), pick([same, lambda: of(ONE, ONE)])()),
                lambda: t.entrywise_power(same(), pick([2, 3, -1])),
                lambda: t.entrywise_power(t.sigmoid(same()), pick([a, Fraction(1, 2)])),
                lambda: t.apply(pick(["exp", "abs", "sigmoid", "sin", "cos", "tanh", "sinh", "cosh"]), same() / 8),
                lambda: pick([t.log, t.sqrt])(t.ones(rows, cols) + t.exp(same() / 8)),
                lambda: t.cases((same(), a > 1), (same(), t.TRUE)),
                lambda: t.pinv(self.leaf(cols, rows, indices)),
            ]
        if rows == cols and not self.linear:
            options += [lambda: same().inv(), lambda: same() ** pick([2, -1]), lambda: t.diag(of(rows, ONE))]
        if cols == ONE != rows:
            options += [lambda: t.diagonal(of(rows, rows)), lambda: of(rows, N)[:, self.position(N, indices)]]
            options += [lambda: t.softmax(same() / 8)] * (not self.linear)
        if rows == ONE != cols:
            options += [lambda: of(M, cols)[self.position(M, indices), :]] * 2
        if rows == cols == ONE:
            options += [
                lambda: t.trace(of(side, side)),
                lambda: over("sum"),
                lambda: of(M, N)[self.position(M, indices), self.position(N, indices)],
            ]
        if rows == cols == ONE and not self.linear:
            options += [
                lambda: t.det(of(N, N)),
                lambda: t.norm(of(side, pick([ONE, N])), pick([1, 2])) ** pick([1, 2]),
                lambda: over("product"),
                lambda: t.log(t.exp(same() / 8) * t.sqrt(M)),
                lambda: t.norm(t.vstack(of(N, ONE), of(M, ONE))) ** 2 + t.trace(t.kron(of(N, N), of(N, N))),
            ]
        return pick(options)()

    def index(self, side, name, skip=0):
        return t.index(name, FIRST[side] + skip, side if FIRST[side] else side - 1)

    def position(self, side, indices):
        fitting = [index for index in indices if index.args[1] == self.index(side, "").args[1]]
        return self.random.choice(fitting or [t.as_term(FIRST[side] + 1)])

    def leaf(self, rows, cols, indices):
        if indices and rows == cols == ONE and self.random.random() < 0.8:
            i, j = self.position(M, indices), self.position(N, indices)
            return self.random.choice([A[i, j], x[j], SYMBOLS[M, ONE][0][i], A[i, :] * x])
        if self.variable is not None and self.random.random() < 0.4:
            height, width = (t.from_size(side) for side in (self.variable.shape.rows, self.variable.shape.cols))
            left = self.variable if height == rows else SYMBOLS[rows, height][1] * self.variable
            return left if width == cols else left * SYMBOLS[width, cols][1]
        constants = [t.ones(rows, cols), *([t.identity(rows)] if rows == cols else [])]
        return self.random.choice(SYMBOLS[rows, cols] * 3 + constants)


def point_for(seed, *terms, m=3, n=2):
    draw = random.Random(seed)
    point = {M: m, N: n, FREE: seed % n}
    for symbol in sorted({symbol for term in terms for symbol in term.free} - set(point), key=lambda s: s.name):
        count = int((symbol.shape.rows * symbol.shape.cols).subs({t.as_size(M): m, t.as_size(N): n}))
        point[symbol] = [Fraction(draw.randint(-300, 300), 97) for _ in range(count)]
    if S in point:
        point[S] = [point[S][max(row, col) * n + min(row, col)] for row in range(n) for col in range(n)]
    return point
