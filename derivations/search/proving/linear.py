"""Exact linear algebra on sparse vectors: spans, and combinations with weights that may not be negative."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Weights = dict[int, Fraction]
_ENTRIES_PER_STEP = 16  # of a pivot, that cost as much as one product of monomials


def add_multiple(vector: dict[Key, Fraction], other: Mapping[Key, Fraction], factor: Fraction) -> None:
    for key, entry in other.items():
        if value := vector.get(key, 0) + factor * entry:
            vector[key] = value
        else:
            vector.pop(key, None)


class Span(Generic[Key]):
    """The span of numbered vectors. Reducing by it removes the keys of highest rank first."""

    def __init__(self, rank: Callable[[Key], Any]) -> None:
        self.rank = rank
        self.pivots: dict[Key, tuple[dict[Key, Fraction], Weights]] = {}

    def reduce(self, vector: Mapping[Key, Fraction]) -> tuple[dict[Key, Fraction], Weights]:
        """(rest, weights), with vector = rest + Σ weight × the vector of that number."""
        rest, weights = dict(vector), Weights()
        while reducible := [key for key in rest if key in self.pivots]:
            factor = rest[key := max(reducible, key=self.rank)]
            add_multiple(rest, self.pivots[key][0], -factor)
            add_multiple(weights, self.pivots[key][1], factor)
        return rest, weights

    def add(self, number: int, vector: Mapping[Key, Fraction]) -> None:
        rest, weights = self.reduce(vector)
        if rest:
            lead = rest[key := max(rest, key=self.rank)]
            combination = {number: 1 / lead} | {k: -weight / lead for k, weight in weights.items()}
            self.pivots[key] = {k: entry / lead for k, entry in rest.items()}, combination


def nonnegative_combination(
    columns: Sequence[Mapping[Key, Fraction]], goal: Mapping[Key, Fraction], spend: Callable[[int], None]
) -> Weights | None:
    """Weights ≥ 0 that combine the columns into the goal: the first phase of the simplex method, by Bland's rule."""
    right = len(columns)
    table: dict[Key, Weights] = {}
    for number, column in enumerate([*columns, goal]):
        for key, entry in column.items():
            table.setdefault(key, {})[number] = -entry if goal.get(key, 0) < 0 else entry
    rows = list(table.values())
    basis = list(range(right + 1, right + 1 + len(rows)))
    cost = Weights()
    for row in rows:
        add_multiple(cost, row, Fraction(1))
    while right in cost:
        entering = min((number for number, gain in cost.items() if number < right and gain > 0), default=None)
        if entering is None:
            return None
        *_, leaving = min(
            (row.get(right, 0) / row[entering], basis[k], k) for k, row in enumerate(rows) if row.get(entering, 0) > 0
        )
        lead = rows[leaving][entering]
        rows[leaving] = pivot = {number: entry / lead for number, entry in rows[leaving].items()}
        basis[leaving] = entering
        spend(len(pivot) * sum(entering in row for row in rows) // _ENTRIES_PER_STEP)
        for row in (*rows, cost):
            if row is not pivot and entering in row:
                add_multiple(row, pivot, -row[entering])
    return {number: row[right] for number, row in zip(basis, rows, strict=True) if number < right and right in row}
