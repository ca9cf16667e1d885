"""Centring and weighting, which turn every problem into ‖y − Aw‖² with no intercept and no weights.

The mean is removed in two parts. A `shift`, near the mean, is subtracted from the data, so that a large offset
cannot cancel in a product. The small remaining `offset` is subtracted from the products, so that X need not be
copied or filled in: A = Z − √s·offsetᵀ, with Z = √s·(X − shift).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from numerics.inputs import Array, Data, Indices, Matrix, dense
from numerics.units import SAFE_EXPONENT, Units

SAMPLE_ROWS = 33
# A mean within this many deviations of zero cancels too little to be worth a subtraction.
HARMLESS_MEAN = 4


@dataclass(frozen=True)
class Shift:
    x: Array
    y: float

    @staticmethod
    def near_mean(data: Data) -> "Shift":
        """Medians of a sample of rows. Being values of the data, they turn a constant column into exact zeros."""
        shift = np.zeros(data.n)
        if not data.intercept:
            return Shift(shift, 0.0)
        quantiles = (np.arange(SAMPLE_ROWS) + 0.5) / SAMPLE_ROWS
        if data.weights is None:
            rows = (quantiles * data.m).astype(np.intp)
        else:
            cumulative = data.weights / data.weights.max()
            np.cumsum(cumulative, out=cumulative)
            rows = np.searchsorted(cumulative, quantiles * cumulative[-1])
        sample = data.X[rows]
        if not isinstance(sample, np.ndarray):
            filled = np.flatnonzero(np.bincount(sample.indices, minlength=data.n) > SAMPLE_ROWS // 2)
            shift[filled] = np.median(sample[:, filled].toarray(), axis=0)
        else:
            sample = sample.astype(np.float64, copy=False)
            with np.errstate(all="ignore"):
                mean = sample.mean(axis=0)
                harmless = (1 + HARMLESS_MEAN**-2) * mean**2 <= np.einsum("ij,ij->j", sample, sample) / SAMPLE_ROWS
            if not harmless.all():
                shift = np.median(sample, axis=0)
        return Shift(shift, float(np.median(data.y[rows])))

    def apply(self, data: Data, rows: slice = slice(None)) -> tuple[Matrix, Array, Array]:
        """Z, √s·(y − shift) and √s for some rows. Z is the caller's own memory where nothing changes."""
        X, y = data.X if rows == slice(None) else data.X[rows], data.y[rows] - self.y
        root = np.ones(len(y)) if data.weights is None else np.sqrt(data.weights[rows])
        if not isinstance(X, np.ndarray):
            if self.x.any():
                X = sparse.csr_array(X - sparse.csr_array(np.ones((len(y), 1))) @ sparse.csr_array(self.x[None]))
            return X if data.weights is None else sparse.csr_array(sparse.diags_array(root) @ X), root * y, root
        if not self.x.any():
            return np.asarray(X, dtype=np.float64) if data.weights is None else X * root[:, None], root * y, root
        Z = X - self.x
        if data.weights is not None:
            Z *= root[:, None]
        return Z, root * y, root


def row_blocks(m: int, size: int) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, m, size))


class Design:
    """The centred and weighted matrix A, by its products, and the centred and weighted y."""

    def __init__(self, data: Data) -> None:
        self.m, self.n, self.intercept = data.m, data.n, data.intercept
        self.shift = Shift.near_mean(data)
        self.Z, y, self.root = self.shift.apply(data)
        self.total_weight = data.total_weight
        share = self.root / self.total_weight
        self.offset: Array = share @ self.Z if data.intercept else np.zeros(data.n)
        self.y_offset = float(share @ y) if data.intercept else 0.0
        self.y = y - self.root * self.y_offset
        self.x_mean, self.y_mean = self.shift.x + self.offset, self.shift.y + self.y_offset

    def intercept_for(self, w: Array) -> Any:
        """The best b for w, or for each row of a table of them."""
        return (self.shift.y - w @ self.shift.x) + (self.y_offset - w @ self.offset)

    def times(self, w: Array) -> Array:
        """Aw, for a vector or for each row of a table."""
        return np.asarray(w @ self.Z.T - np.multiply.outer(w @ self.offset, self.root))

    def correlate(self, r: Array) -> Array:
        """Aᵀr, for a vector or for each row of a table."""
        return np.asarray(r @ self.Z - np.multiply.outer(r @ self.root, self.offset))

    def columns(self, chosen: Indices) -> Array:
        return dense(self.stored_columns(chosen)) - np.outer(self.root, self.offset[chosen])

    def stored_columns(self, chosen: Indices) -> Any:
        """Columns of Z, sparse if it is."""
        if not isinstance(self.Z, np.ndarray):
            return self.by_column[:, chosen]
        return self.Z.take(chosen, axis=1, mode="clip") if self.Z.flags.c_contiguous else self.Z[:, chosen]

    @cached_property
    def by_column(self) -> Any:
        return np.asfortranarray(self.Z) if isinstance(self.Z, np.ndarray) else sparse.csc_array(self.Z)

    @cached_property
    def squared_lengths(self) -> Array:
        if isinstance(self.Z, np.ndarray):
            squares = np.einsum("ij,ij->j", self.Z, self.Z)
        else:
            squares = np.bincount(self.Z.indices, self.Z.data**2, self.n)
        return np.asarray(np.maximum(squares - self.total_weight * self.offset**2, 0))

    def kernel(self, scale: Array | None = None) -> Array:
        """AAᵀ, after multiplying each column by its `scale`."""
        Z: Any = self.Z if scale is None else self.Z * scale
        kernel = dense(Z @ Z.T)
        if self.intercept:
            unit = self.root / np.sqrt(self.total_weight)
            along = kernel @ unit
            along -= unit * (unit @ along) / 2
            kernel -= np.array([unit, along]).T @ np.array([along, unit])
        return kernel


def safe_design(data: Data) -> tuple[Units, Data, Design]:
    """Check X and bring it into range. The column lengths, which are needed anyway, usually show that all is well."""
    data = data.packed()
    units = Units.shared(data, 1.0)
    if data.weights is None or data.weights.all():
        with np.errstate(all="ignore"):
            design = Design(rescaled := units.apply(data))
            if 4.0**-SAFE_EXPONENT < design.squared_lengths.max() < 4.0**SAFE_EXPONENT:
                return units, rescaled, design
    data = data.checked().without_idle_rows()
    units = Units.shared(data, max(data.X.max(), -data.X.min()))
    return units, (rescaled := units.apply(data)), Design(rescaled)
