"""The textbook iterations for the lasso. Each yields its iterates for ever; the caller decides when to stop."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from numerics.descent import largest_eigenvalue
from numerics.design import Design
from numerics.duality import LassoProblem, shrink
from numerics.inputs import Array


def lipschitz(design: Design) -> float:
    """L = ‖A‖₂²."""
    if design.n <= design.m:
        return largest_eigenvalue(lambda w: design.correlate(design.times(w)), design.n)
    return largest_eigenvalue(lambda r: design.times(design.correlate(r)), design.m)


def coordinate(design: Design, lam: float, w: Array) -> Iterator[Array]:
    """Sweep j = 1, …, n, setting wⱼ = soft(aⱼᵀr + ‖aⱼ‖²wⱼ, lam)/‖aⱼ‖², or 0 for a column of zeros."""
    stored = design.by_column
    if isinstance(stored, np.ndarray):
        columns = [(slice(None), column) for column in stored.T]
    else:
        columns = list(
            zip(*(np.split(part, stored.indptr[1:-1]) for part in (stored.indices, stored.data)), strict=True)
        )
    squares, offsets = design.squared_lengths.tolist(), design.offset.tolist()
    while True:
        # The residual is r + level·√s, so that an update touches only the stored entries of its column.
        r, level, values = design.y - design.times(w), 0.0, w.tolist()
        for j, (rows, column) in enumerate(columns):
            pull = float(column @ r[rows]) + level * design.total_weight * offsets[j] + squares[j] * values[j]
            best = (pull - max(-lam, min(lam, pull))) / squares[j] if squares[j] else 0.0
            if change := best - values[j]:
                r[rows] -= change * column
                level += change * offsets[j]
                values[j] = best
        w = np.array(values)
        yield w


def subgradient(design: Design, lam: float, w: Array, step: float) -> Iterator[Array]:
    """w ← w − (step/√t)·(Aᵀ(Aw − y) + lam·sign w) for t = 1, 2, …, with sign 0 = 0."""
    for t in count(1):
        w = w - step / np.sqrt(t) * (design.correlate(design.times(w) - design.y) + lam * np.sign(w))
        yield w


def ista(design: Design, lam: float, w: Array, step: float) -> Iterator[Array]:
    """w ← soft(w + step·Aᵀ(y − Aw), step·lam)."""
    while True:
        w = _proximal_step(design, lam, w, step)
        yield w


def fista(design: Design, lam: float, w: Array, step: float) -> Iterator[Array]:
    """The same step, taken from w + ((t − 1)/t′)(w − w_previous), where t starts at 1 and t′ = (1 + √(1 + 4t²))/2."""
    ahead, t = w, 1.0
    while True:
        previous, w = w, _proximal_step(design, lam, ahead, step)
        following = (1 + np.sqrt(1 + 4 * t * t)) / 2
        ahead, t = w + (t - 1) / following * (w - previous), following
        yield w


def restarted_fista(problem: LassoProblem, lam: float, w: Array) -> Iterator[Array]:
    """FISTA on columns of unit length, restarted when its momentum points uphill: for supports too large to factor."""
    design = problem.design
    scale = np.divide(1, problem.lengths, out=np.zeros(design.n), where=problem.lengths > 0)
    largest = largest_eigenvalue(
        lambda v: scale * (design.correlate(design.times(scale * v)) + problem.ridge * scale * v), design.n
    )
    steps = scale**2 / largest
    ahead, run = w * (scale > 0), 0
    while True:
        previous, w = w, shrink(ahead + steps * problem.measure(ahead)[0], steps * lam)
        run = 0 if (problem.lengths**2 * (ahead - w)) @ (w - previous) > 0 else run + 1
        ahead = w + run / (run + 3) * (w - previous)
        yield w


def _proximal_step(design: Design, lam: float, w: Array, step: float) -> Array:
    return shrink(w + step * design.correlate(design.y - design.times(w)), step * lam)
