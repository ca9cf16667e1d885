"""Reduce tall Dask arrays to one triangle, which holds everything that a linear fit needs to know of them."""

from dataclasses import replace
from typing import Any

import dask.array
import dask.base
import numpy as np
from dask.delayed import delayed

from numerics.design import Shift
from numerics.inputs import (
    Array,
    Data,
    Input,
    as_floats,
    is_dask,
    read_flag,
    require_finite,
    require_length,
    require_not_negative,
    require_table,
)
from numerics.reduction import Moments, centre_triangle, counted_rows, triangle

MOST_COLUMNS = 10_000
TRIANGLES_PER_TASK = 8

# Dask's own annotations are partial.
da: Any = dask.array
lazily: Any = delayed
compute: Any = dask.base.compute


def reduce_rows(X: Input, y: Input, weights: Input, intercept: bool) -> tuple[Data, Moments]:
    """A problem of at most n + 1 rows, with no intercept or weights, whose Σ r² equals that of the centred data.

    Each block of rows is checked and reduced where it lies, without forming Q, and Dask's TSQR merges the triangles.
    """
    intercept = read_flag(intercept)
    blocks = _row_blocks(X, y, weights, intercept)
    shifts = (compute(lazily(_shift)(block))[0] for block in blocks)
    shift = next((shift for shift in shifts if shift is not None), None)
    if shift is None:
        raise ValueError("weights are all zero, which leaves no data")
    order = len(shift.x) + 1 + intercept
    parts = [lazily(_reduce_block, nout=2)(block, shift.x, shift.y) for block in blocks]
    stacked = da.concatenate([da.from_delayed(part[0], (order, order), np.float64) for part in parts])
    _, lazy_R = da.linalg.tsqr(stacked.rechunk((TRIANGLES_PER_TASK * order, order)))
    R, counts = compute(lazy_R.to_delayed(optimize_graph=False)[0, 0], [part[1] for part in parts])
    total_weight, rows = np.sum(counts, axis=0)
    R, moments = centre_triangle(R, shift, intercept, float(total_weight), int(rows))
    return Data(np.ascontiguousarray(R[:, :-1]), R[:, -1].copy(), None, False), moments


def _row_blocks(X: Input, y: Input, weights: Input, intercept: bool) -> list[Any]:
    """A lazy `Data` for each block of whole rows."""
    X = _sized(X[:, None] if X.ndim == 1 else X)
    require_table(X.shape)
    if X.shape[1] > MOST_COLUMNS:
        raise ValueError(f"a Dask X must be tall, with at most {MOST_COLUMNS} columns, but its shape is {X.shape}")
    if X.numblocks[1] > 1:
        X = X.rechunk({0: "auto", 1: -1})
    # Optimised apart, X and y would each redo the work that they share.
    pieces = X.to_delayed(optimize_graph=False).ravel()
    targets = _vector_blocks("y", y, X)
    shares = [None] * len(pieces) if weights is None else _vector_blocks("weights", weights, X)
    firsts = np.cumsum([0, *X.chunks[0]]).tolist()
    return [
        lazily(_read_block)(*block, intercept)
        for size, *block in zip(X.chunks[0], pieces, targets, shares, firsts, strict=False)
        if size
    ]


def _vector_blocks(name: str, vector: Input, X: Input) -> Any:
    vector = _sized(vector) if is_dask(vector) else as_floats(name, vector)
    require_length(name, vector.shape, X.shape[0])
    vector = vector if vector.ndim == 1 else vector[:, 0]
    return da.asarray(vector).rechunk((X.chunks[0],)).to_delayed(optimize_graph=False)


def _sized(array: Input) -> Input:
    """Filtered arrays do not know their length, and finding it out changes them in place."""
    return array.copy().compute_chunk_sizes() if np.isnan(array.shape).any() else array


def _read_block(X: Input, y: Input, weights: Input, first_row: int, intercept: bool) -> Data:
    matrix, target = as_floats("X", X), as_floats("y", y)
    require_finite("X", matrix, first_row=first_row)
    require_finite("y", target, first_row=first_row)
    data = Data(matrix, target, None, intercept)
    if weights is None:
        return data
    shares = as_floats("weights", weights)
    require_finite("weights", shares, first_row=first_row)
    require_not_negative("weights", shares, first_row)
    return replace(data, weights=shares)


def _shift(block: Data) -> Shift | None:
    return Shift.near_mean(block) if block.total_weight else None


def _reduce_block(block: Data, x_shift: Array, y_shift: float) -> tuple[Array, tuple[float, int]]:
    R = triangle(block, Shift(x_shift, y_shift))
    return np.pad(R, ((0, R.shape[1] - len(R)), (0, 0))), (block.total_weight, counted_rows(block))
