"""Least angle regression with the lasso modification: follow the piecewise linear solution from lam_max down.

The active columns are held as QR, not as a Gram matrix, so this is also the last resort for ill-conditioned data.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from numerics.duality import LassoProblem
from numerics.inputs import EPS, Array, Indices

TIE = 1e-12


class Homotopy:
    """With support S and signs s fixed, w_S = (A_SᵀA_S)⁻¹(A_Sᵀy − lam·s) and every correlation are affine in lam."""

    lam: float
    stalls: int  # Events since lam last fell.
    last: int | None  # The column of the last event.
    support: Indices
    signs: Array
    Q: Array
    R: Array

    def __init__(self, problem: LassoProblem, start: Array | None = None) -> None:
        self.problem, self.design = problem, problem.design
        self.y = np.concatenate([self.design.y, np.zeros(self.design.n if problem.ridge else 0)])
        self.rounding = 4 * EPS * np.sqrt(len(self.y) + 16)
        self._reset()
        if start is not None and start.any():
            self._resume(start)

    def descend(self, target: float) -> Iterator[Array]:
        """Yield w at each knot where a column enters or leaves, and last at `target`."""
        if target > self.lam * (1 + TIE):
            self._reset()
        while True:
            base, slope, knots, signs = self._segment()
            while True:
                # Among ties the lowest index goes first, which cannot cycle (Murty's rule).
                j = int(np.argmax(knots >= knots.max() * (1 - TIE)))
                lam = max(float(knots[j]), target)
                w = np.zeros(self.design.n)
                w[self.support] = np.maximum((base - lam * slope) * self.signs, 0) * self.signs + 0.0
                if knots[j] <= target:
                    self.lam = min(self.lam, target)
                    yield w
                    return
                if j in self.support:
                    w[j] = 0
                    self._remove(j)
                    break
                if self._insert(j, float(signs[j])):
                    break
                knots[j] = 0
            moved, self.lam, self.last = lam < self.lam * (1 - TIE), lam, j
            self.stalls = 0 if moved else self.stalls + 1
            if moved or self.stalls > self.design.n:
                yield w

    def _segment(self) -> tuple[Array, Array, Array, Array]:
        """w_S = base − lam·slope; the lam at which each column next enters or leaves; its sign if it enters."""
        Q, R = self.Q, self.R
        along, turned = self.y @ Q, linalg.solve_triangular(R, self.signs, trans="T", check_finite=False)
        base, slope = linalg.solve_triangular(R, np.column_stack([along, turned]), check_finite=False).T
        rest = self.y - Q @ along
        rest -= Q @ (rest @ Q)
        both = np.array([rest, Q @ turned])
        products = self.design.correlate(both[:, : self.design.m])
        if self.problem.ridge:
            products += np.sqrt(self.problem.ridge) * both[:, self.design.m :]
        # The correlations are level + lam·rate, so a column with no level never crosses ±lam.
        level, rate = products
        signs = np.sign(level)
        room = 1 - signs * rate
        knots = np.divide(np.abs(level), room, out=np.full(len(level), self.lam), where=room > 0)
        noise = EPS * self.problem.y_length
        knots[np.abs(level) <= 4 * noise * self.problem.lengths] = 0
        leaving = base * self.signs * self.problem.lengths[self.support] < -4 * noise
        crossing = np.divide(base, slope, out=np.full(len(base), self.lam), where=slope * self.signs < 0)
        knots[self.support] = np.where(leaving, crossing, 0)
        if self.last is not None and knots[self.last] >= self.lam * (1 - TIE):
            knots[self.last] = 0  # Only rounding can call for undoing the last event at once.
        return base, slope, np.minimum(knots, self.lam), signs

    def _insert(self, j: int, sign: float) -> bool:
        """Gram–Schmidt, twice. A column in the span of the support is refused: it can add nothing."""
        column = np.zeros(len(self.y))
        column[: self.design.m] = self.design.columns(np.array([j]))[:, 0]
        if self.problem.ridge:
            column[self.design.m + j] = np.sqrt(self.problem.ridge)
        along = np.zeros(len(self.support))
        for _ in range(2):
            part = column @ self.Q
            column -= self.Q @ part
            along += part
        length = np.linalg.norm(column)
        mixture = linalg.solve_triangular(self.R, along, check_finite=False)
        if length <= self.rounding * (self.problem.lengths[j] + np.abs(mixture) @ self.problem.lengths[self.support]):
            return False
        self.Q = np.vstack([self.Q.T, column / length]).T
        self.R = np.pad(self.R, (0, 1))
        self.R[:, -1] = np.append(along, length)
        self.support, self.signs = np.append(self.support, j), np.append(self.signs, sign)
        return True

    def _remove(self, j: int) -> None:
        place, size = int(np.argmax(self.support == j)), len(self.support) - 1
        Q, R = linalg.qr_delete(self.Q, self.R, place, which="col", check_finite=False) if size else (self.Q, self.R)
        self.Q, self.R = np.asarray(Q[:, :size], np.float64), np.asarray(R[:size, :size], np.float64)
        self.support, self.signs = np.delete(self.support, place), np.delete(self.signs, place)

    def _reset(self) -> None:
        self.lam, self.stalls = self.problem.lam_max, 0
        self.last = None
        self.support, self.signs = np.arange(0), np.zeros(0)
        self.Q = np.zeros((len(self.y), 0))
        self.R = np.zeros((0, 0))

    def _resume(self, start: Array) -> None:
        """Begin from `start` if it is on the path, which is to say that it solves the lasso at some penalty."""
        correlations = self.problem.measure(start)[0]
        lam, support = float(np.abs(correlations).max()), np.flatnonzero(start)
        signs = np.sign(start[support])
        on_path = np.allclose(correlations[support] * signs, lam, rtol=1e-9, atol=0)
        if on_path and all(map(self._insert, support.tolist(), signs.tolist())):
            self.lam = lam
        else:
            self._reset()
