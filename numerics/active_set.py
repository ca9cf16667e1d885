"""Solve a lasso exactly from its Gram matrix, by guessing the support and signs and correcting the guess in blocks.

The problem is ½vᵀGv − crossᵀv + Σ limitⱼ|vⱼ|, where G has a unit diagonal. On a support S with signs s its minimiser
solves G_SS·v = cross_S − limit_S·s. Every round lowers the objective, so no support comes twice.
"""

import numpy as np
from scipy.linalg import blas, lapack

from numerics.inputs import EPS, Array, Indices

# A column whose squared distance from the span of the support is below this counts as lying in it.
DEPENDENT = 1e-12


class ActiveSet:
    def __init__(self, y_length: float) -> None:
        self.y_length = y_length
        self.gram, self.cross, self.v = np.zeros((0, 0)), np.zeros(0), np.zeros(0)
        self.support, self.signs = np.arange(0), np.zeros(0)
        self.L = np.zeros((0, 0), order="F")  # LLᵀ = G_SS

    def widen(self, gram: Array, cross: Array) -> None:
        """Take a problem with more columns, after the present ones."""
        self.gram, self.cross = gram, cross
        self.v = np.concatenate([self.v, np.zeros(len(cross) - len(self.v))])

    def begin_at(self, v: Array) -> None:
        self.support, self.signs, self.L = np.arange(0), np.zeros(0), np.zeros((0, 0), order="F")
        chosen = np.flatnonzero(v)
        self._extend(chosen, np.sign(v[chosen]))
        self._place(v[self.support])

    def settle(self, limits: Array) -> None:
        """Move to the minimiser on the support, or on a part of it, without raising the objective."""
        target = self._minimiser(limits)
        if (target * self.signs > 0).all():
            return self._place(target)
        saved, present = (self.support, self.signs, self.L), self.v[self.support]
        # Dropping every wrong sign at once is usually right, and far quicker than one at a time.
        bold = target
        while not (right := bold * self.signs > 0).all():
            self._keep(right)
            bold = self._minimiser(limits)
        gain = bold @ (self.cross[self.support] - limits[self.support] * self.signs) / 2
        rooted = present @ saved[2]
        if gain > self.cross @ self.v - limits @ np.abs(self.v) - rooted @ rooted / 2:
            return self._place(bold)
        self.support, self.signs, self.L = saved
        while (wrong := target * self.signs <= 0).any():
            if not (leaving := wrong & (present == 0)).any():
                shares = np.divide(present, present - target, out=np.full(len(wrong), np.inf), where=wrong)
                present = present + shares.min() * (target - present)
                leaving = (shares == shares.min()) | (present * self.signs < 0)
            self._keep(~leaving)
            present, target = present[~leaving], self._minimiser(limits)
        return self._place(target)

    def improve(self, limits: Array) -> bool:
        """Admit columns whose correlation exceeds their limit. False if there are none."""
        if not len(self.v):
            return False
        correlations = self.cross - blas.dsymv(1.0, self.gram.T, self.v)
        excess = np.abs(correlations) - limits
        excess[self.support] = 0
        violators = np.flatnonzero(excess > 8 * EPS * (self.y_length + np.abs(self.v).sum()))
        if not len(violators):
            return False
        violators = violators[np.argsort(-excess[violators])[: 16 + len(self.support) // 2]]
        if not self._extend(violators, np.sign(correlations[violators])):
            self._exchange(int(violators[0]), float(np.sign(correlations[violators[0]])))
        self.settle(limits)
        return True

    def solve(self, right_side: Array) -> Array:
        """G_SS⁻¹·right_side."""
        if not len(right_side):
            return right_side
        return np.asarray(blas.dtrsv(self.L, blas.dtrsv(self.L, right_side, lower=1), lower=1, trans=1))

    def _minimiser(self, limits: Array) -> Array:
        return self.solve(self.cross[self.support] - limits[self.support] * self.signs)

    def _place(self, values: Array) -> None:
        self.v = np.zeros(len(self.cross))
        self.v[self.support] = values

    def _extend(self, columns: Indices, signs: Array) -> bool:
        """Border the factor with as many of the columns as are independent of the support and of each other."""
        size, rows = len(self.support), self.gram[columns]
        border, schur = rows[:, self.support], rows[:, columns]
        if size:
            border = blas.dtrsm(1.0, self.L, border, side=1, lower=1, trans_a=1)
            schur -= border @ border.T
        if not len(columns) or schur.diagonal().max() <= DEPENDENT:
            return False
        corner, failed = lapack.dpotrf(schur, lower=1)
        if failed or corner.diagonal().min() ** 2 <= 1e4 * DEPENDENT:
            corner, pivots, rank, _ = lapack.dpstrf(schur, tol=DEPENDENT, lower=1)
            chosen = pivots[:rank] - 1
            corner, border, columns, signs = (
                np.tril(corner[:rank, :rank]),
                border[chosen],
                columns[chosen],
                signs[chosen],
            )
        L = np.empty((size + len(columns),) * 2, order="F")
        L[:size, :size], L[:size, size:], L[size:, :size], L[size:, size:] = self.L, 0, border, corner
        self.L = L
        self.support, self.signs = np.concatenate([self.support, columns]), np.concatenate([self.signs, signs])
        return True

    def _keep(self, kept: np.typing.NDArray[np.bool_]) -> None:
        """Drop columns. The factor stands as far as the first of them; what follows it is triangulated again."""
        first = int(np.argmin(kept))
        later = first + np.flatnonzero(kept[first:])
        L = np.empty((first + len(later),) * 2, order="F")
        L[:first, :first], L[:first, first:] = self.L[:first, :first], 0
        if len(later):
            rows = self.L.T.take(later, axis=1)
            L[first:, :first] = rows[:first].T
            lost = rows[np.flatnonzero(~kept)]
            upper = lapack.dtpqrt(0, min(len(later), 8), rows[later], lost, overwrite_a=True, overwrite_b=True)[0]
            L[first:, first:] = upper.T
        self.L, self.support, self.signs = L, self.support[kept], self.signs[kept]

    def _exchange(self, column: int, sign: float) -> None:
        """Trade a column in the span of the support for one of the support: the fit stays and the penalty falls."""
        direction, present = -sign * self.solve(self.gram[column, self.support]), self.v[self.support]
        shrinking = direction * self.signs < -np.sqrt(DEPENDENT)
        if not shrinking.any():
            return
        distances = np.divide(-present, direction, out=np.full(len(present), np.inf), where=shrinking)
        kept = np.arange(len(present)) != distances.argmin()
        saved = self.support, self.signs, self.L
        self._keep(kept)
        if self._extend(np.array([column]), np.array([sign])):
            moved = np.append((present + distances.min() * direction)[kept], sign * distances.min())
            self._place(np.maximum(moved * self.signs, 0) * self.signs)
        else:
            self.support, self.signs, self.L = saved
