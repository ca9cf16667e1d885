"""The default lasso solver: solve exactly on a growing set of likely columns, then check the answer against all."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from numerics.active_set import ActiveSet
from numerics.design import Design
from numerics.duality import LassoProblem
from numerics.inputs import Array, Data, Indices, Matrix, dense

# Penalties down to this share of the last one solved are checked together, in one pass over X.
BATCH_SPAN = 0.5
# The ratio of one stage to the last, on the way down to a distant penalty.
STAGE = 0.5
# A column joins the working set when its correlation is expected to reach this share of the penalty.
NEARLY = 0.9
MOST_COLUMNS = 4000
# One run of rows in this many is enough to guess the support, if that leaves a few rows for each column.
SAMPLING, RUN = 10, 100
# Below this Cholesky pivot the Gram matrix has lost digits, which refinement on the columns themselves restores.
WEAK_PIVOT = 0.05


class TooManyColumns(Exception):
    """The support is too large for a dense factor."""


class WorkingSet:
    """`iterations` counts changes of support; `observe` sees w after each, and `budget` bounds them per penalty."""

    def __init__(self, problem: LassoProblem, budget: int, observe: Callable[[Array], None] | None = None) -> None:
        self.problem, self.design, self.budget, self.observe = problem, problem.design, budget, observe
        self.iterations = self.allowed = 0
        self.lam, self.correlations = problem.lam_max, problem.cross
        self.drift = np.zeros(self.design.n)  # Of the correlations, per unit of lam.
        self.columns, self.lengths = np.arange(0), np.zeros(0)
        self.blocks: list[Matrix] = []
        self.outside = problem.lengths > 0
        self.active = ActiveSet(problem.y_length)

    def begin_at(self, w: Array, lam: float) -> None:
        self._admit(np.flatnonzero(w * self.problem.lengths))
        self.active.begin_at(w[self.columns] * self.lengths)
        self.lam, self.correlations = lam, self.problem.measure(w)[0]

    def descend(self, lams: Array) -> Iterator[tuple[Array, float]]:
        """Yield w and its gap for each of the falling penalties."""
        done = 0
        while done < len(lams):
            size = max(int(np.count_nonzero(lams[done:] >= BATCH_SPAN * self.lam)), 1)
            self.allowed = self.iterations + self.budget * size
            if len(self.columns) or not self._rehearse(float(lams[done])):
                self._approach(float(lams[done]))
                self._admit(self._likely(float(lams[done + size - 1])))
            yield from self._solve_batch(lams[done : done + size])
            done += size

    def _rehearse(self, lam: float) -> bool:
        """Begin with the support found on a sample of the rows of a tall X, where each column read is costly."""
        design = self.design
        if design.m < 2 * SAMPLING * design.n or design.n < 100 or lam > STAGE * self.lam or sparse.issparse(design.Z):
            return False
        # Runs of rows, not single ones, so that the sample is quick to read in either memory order.
        runs = [slice(first, first + RUN) for first in range(0, design.m, RUN * SAMPLING)]
        X, y = (np.concatenate([whole[run] for run in runs]) for whole in (design.Z, design.y))
        sample, share = Design(Data(X, y, None, design.intercept)), len(y) / design.m
        solver = WorkingSet(LassoProblem(sample, self.problem.ridge * share), self.budget)
        w, _ = next(solver.descend(np.array([NEARLY * lam * share])))
        self._admit(np.flatnonzero(w * self.outside))
        return True

    def _approach(self, lam: float) -> None:
        """Come down to a distant penalty in stages, which keeps the working set near the size of the support."""
        floor = max(lam, 1e-12 * self.problem.lam_max)
        while floor < STAGE**1.5 * self.lam and self.iterations < self.allowed:
            stage = STAGE * self.lam
            self._admit(self._likely(stage))
            self._advance(stage, self._measure(self._solve(stage)[None])[0][0])

    def _solve_batch(self, lams: Array) -> Iterator[tuple[Array, float]]:
        coefs, correlations = np.zeros((2, len(lams), self.design.n))
        squares, pending = np.zeros(len(lams)), np.arange(len(lams))
        while len(pending):
            coefs[pending] = [self._solve(lam) for lam in lams[pending]]
            correlations[pending], squares[pending] = self._measure(coefs[pending])
            if self.iterations >= self.allowed:
                break
            excess = np.abs(correlations[pending]) - lams[pending, None]
            excess -= self.problem.noise(coefs[pending[-1]]) * self.problem.lengths
            excess[:, ~self.outside] = 0
            pending, worst = pending[(excess > 0).any(axis=1)], excess.max(axis=0)
            if len(pending):
                self._admit(self._strongest(np.where(self.outside, worst + (1 - NEARLY) * lams[-1], 0), worst > 0))
                pending = pending[::-1]
        self._advance(float(lams[-1]), correlations[-1])
        for w, lam, row, square in zip(coefs, lams, correlations, squares, strict=True):
            yield w, self.problem.gap(w, lam, row, square)

    def _solve(self, lam: float) -> Array:
        """The minimiser over the working set."""
        limits = lam / self.lengths
        if self.iterations < self.allowed:
            self.active.settle(limits)
        seen = set()  # Only rounding can bring a pattern of signs back.
        while (
            self.iterations < self.allowed and (pattern := np.sign(self.active.v).astype(np.int8).tobytes()) not in seen
        ):
            seen.add(pattern)
            if not self.active.improve(limits):
                break
            self.iterations += 1
            if self.observe:
                self.observe(self._spread(self.active.v))
        v, support = self.active.v.copy(), self.active.support
        if self.iterations < self.allowed and np.abs(self.active.L.diagonal()).min(initial=1) < WEAK_PIVOT:
            for _ in range(2):
                r = self._residuals((v / self.lengths)[None])[0]
                pull = np.concatenate([r @ block for block in self.blocks]) - self.problem.ridge * v / self.lengths
                pull -= (r @ self.design.root) * self.design.offset[self.columns]
                v[support] += self.active.solve((pull / self.lengths)[support] - limits[support] * self.active.signs)
        return self._spread(v)

    def _spread(self, v: Array) -> Array:
        w = np.zeros(self.design.n)
        w[self.columns] = v / self.lengths
        return w

    def _residuals(self, coefs: Array) -> Array:
        r = np.multiply.outer(coefs @ self.design.offset[self.columns], self.design.root)
        r += self.design.y
        first = 0
        for block in self.blocks:
            part, first = coefs[:, first : first + block.shape[1]], first + block.shape[1]
            if part.any():
                r -= part @ block.T
        return r

    def _measure(self, coefs: Array) -> tuple[Array, Array]:
        return self.problem.measure(coefs, self._residuals(coefs[:, self.columns]))

    def _advance(self, lam: float, correlations: Array) -> None:
        if lam < self.lam:
            self.drift = (self.correlations - correlations) / (self.lam - lam)
            self.lam, self.correlations = lam, correlations

    def _likely(self, lam: float) -> Indices:
        expected = np.abs(self.correlations - (self.lam - lam) * self.drift)
        return self._strongest(np.where(self.outside, expected - NEARLY * lam, 0), np.zeros(self.design.n, bool))

    def _strongest(self, scores: Array, urgent: np.typing.NDArray[np.bool_]) -> Indices:
        """The columns of positive score, as many as the support could plausibly take up."""
        columns, most = np.flatnonzero(scores > 0), 64 + len(self.active.support)
        if len(columns) > most:
            ranks = np.where(urgent[columns], np.inf, 1.0) * scores[columns] / self.problem.lengths[columns]
            columns = np.sort(columns[np.argpartition(-ranks, most)[:most]])
        return columns

    def _admit(self, new: Indices) -> None:
        """Border the cached Gram matrix, of columns scaled to unit length, with new columns."""
        if not len(new):
            return
        old = len(self.columns)
        if old + len(new) > MOST_COLUMNS:
            raise TooManyColumns
        block = self.design.stored_columns(new)
        self.blocks.append(block)
        self.columns = np.concatenate([self.columns, new])
        self.outside[new] = False
        self.lengths, offset = self.problem.lengths[self.columns], self.design.offset[self.columns]
        border = np.hstack([dense(block.T @ other) for other in self.blocks])
        border -= np.outer(self.design.total_weight * offset[old:], offset)
        border /= self.lengths
        border /= self.lengths[old:, None]
        gram = np.empty((len(self.columns),) * 2)
        gram[:old, :old], gram[old:], gram[:old, old:] = self.active.gram, border, border[:, :old].T
        np.fill_diagonal(gram, 1)
        self.active.widen(gram, self.problem.cross[self.columns] / self.lengths)
