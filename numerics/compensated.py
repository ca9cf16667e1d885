"""Double-double arithmetic: a number is the unevaluated sum of a high and a low float, about 32 digits in all."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from numerics.inputs import Array, Matrix
from numerics.units import exponents, with_entries

MATRIX_BITS = 26


class Pair(NamedTuple):
    high: Any
    low: Any

    def __neg__(self) -> "Pair":
        return Pair(-self.high, -self.low)


def two_sum(a: Any, b: Any) -> Pair:
    """a + b exactly (Knuth)."""
    high = a + b
    part = high - a
    return Pair(high, (a - (high - part)) + (b - part))


def total(terms: Iterable[Any]) -> Pair:
    high = low = 0.0
    for term in terms:
        high, error = two_sum(high, term)
        low = low + error
    return two_sum(high, low)


def product(a: Any, b: Pair) -> Pair:
    """a·b, whose leading part is exact because halves of 26 bits multiply without rounding (Dekker)."""
    (a1, a2), (b1, b2) = _halves(a), _halves(b.high)
    high = a * b.high
    return Pair(high, ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2 + a * b.low)


class SlicedMatrix:
    """A matrix cut into slices so short that BLAS multiplies them by slices of a vector without rounding (Ozaki).

    Column j must be at most `units[j]`, a power of two, in size. Products come as terms for `total`, and are
    accurate to about 2⁻¹⁰⁴ of the largest product of a unit and an entry of the vector.
    """

    def __init__(self, X: Matrix, units: Array) -> None:
        self.units = units
        rest, grid = (X, units) if isinstance(X, np.ndarray) else (X.data, units[X.indices])
        first = _round_to(rest, grid * 2.0**-MATRIX_BITS)
        rest = rest - first
        second = _round_to(rest, grid * 2.0 ** (-2 * MATRIX_BITS))
        rest -= second
        self.first, self.second, self.rest = (
            part if isinstance(X, np.ndarray) else with_entries(X, part) for part in (first, second, rest)
        )

    def times(self, w: Pair) -> list[Array]:
        pieces = slices(Pair(w.high * self.units, w.low * self.units)) / self.units
        return [*(pieces @ self.first.T), *(pieces @ self.second.T), self.rest @ w.high]

    def correlate(self, r: Pair) -> list[Array]:
        pieces = slices(r)
        return [*(pieces @ self.first), *(pieces @ self.second), r.high @ self.rest]


def slices(vector: Pair) -> Array:
    """Rows that add up to the vector. All but the last, which is tiny, can be summed against a matrix slice exactly."""
    bits = 53 - MATRIX_BITS - len(vector.high).bit_length()
    rest, top = vector.high, int(exponents(np.abs(vector.high).max()))
    pieces = []
    for used in range(bits, 53 + bits, bits):
        pieces.append(_round_to(rest, 2.0 ** (top - used)))
        rest = rest - pieces[-1]
    return np.array([*pieces, rest + vector.low])


def _round_to(values: Array, grid: Array | float) -> Array:
    lever = 1.5 * 2.0**52 * grid
    rounded = values + lever
    rounded -= lever
    return rounded


def _halves(a: Any) -> Pair:
    lifted = a * (2.0**27 + 1)
    high = lifted - (lifted - a)
    return Pair(high, a - high)
