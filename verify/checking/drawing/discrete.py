"""Sizes and indices."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from derivations.terms import Term, from_size
from verify.checking.drawing.recipes import Recipe, Stream
from verify.checking.evaluator import Scope, Truth, Undefined
from verify.checking.evaluator.limits import MAX_SIDE
from verify.checking.evaluator.scope import slot

_SIZES = (1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6)
_UNEQUAL = ((3, 2, 4), (2, 3, 4), (4, 2, 3), (5, 3, 2), (2, 4, 3), (4, 3, 2), (3, 5, 2), (6, 2, 3), (3, 2, 5))
_EARLY = 52  # later recipes add variety of values, and keep to sizes up to 4, which cost far less
# Hypotheses such as m > 2n + 5 need more room than the usual sizes give.
_WIDENING = (*[0] * 20, *[12] * 40, *[MAX_SIDE] * 60)


def implied_sizes(hypotheses: Sequence[Term]) -> list[Term]:
    """A matrix with independent columns is not wide."""
    shapes = [part.args[0].shape for part in hypotheses if part.op == "full_column_rank"]
    return [from_size(shape.rows) >= from_size(shape.cols) for shape in shapes]


class Discrete:
    """The sizes and free indices of a claim, with the hypotheses that speak of nothing else."""

    def __init__(self, symbols: Sequence[Term], conditions: Sequence[Term]) -> None:
        self.sizes = [symbol for symbol in symbols if symbol.op == "size"]
        self.indices = sorted((symbol for symbol in symbols if symbol.op == "index"), key=lambda index: len(index.free))
        self._conditions = conditions
        equations = [sides for part in conditions if part.op == "eq" for sides in (part.args, part.args[::-1])]
        self._fixed = [(a, b) for a, b in equations if a.op == "size" and all(s.op == "size" for s in b.free)]

    def draw(self, recipe: Recipe, scope: Scope, chosen: Mapping[Term, int]) -> bool:
        """Put values in the scope, keeping to those already chosen; False if no values fit."""
        stream = recipe.stream("sizes")
        for attempt, limit in enumerate(_WIDENING[: 6 if chosen else None]):
            sizes = self._sizes(recipe, stream, attempt, limit)
            scope.values.update(
                {slot(size): fmpq(chosen.get(size, k)) for size, k in zip(self.sizes, sizes, strict=True)}
            )
            scope.budget.charge(4 + limit)
            try:
                if self._complete(scope, stream, chosen):
                    return True
            except Undefined:
                continue
        return False

    def _sizes(self, recipe: Recipe, stream: Stream, attempt: int, limit: int) -> list[int]:
        if limit:
            return [1 + stream.below(limit) for _ in self.sizes]
        early = recipe.number < _EARLY or attempt > 3
        if recipe.number % 3 or attempt > 3:
            return [stream.choice(_SIZES if early else _SIZES[:-3]) for _ in self.sizes]
        first = _UNEQUAL[(recipe.number // 3 + attempt) % (len(_UNEQUAL) if early else 3)]
        unequal = [*first, *(k for k in range(2, 7) if k not in first)]
        return [unequal[k % len(unequal)] for k in range(len(self.sizes))]

    def _complete(self, scope: Scope, stream: Stream, chosen: Mapping[Term, int]) -> bool:
        for size, definition in self._fixed:
            scope.memory.clear()
            if type(value := scope(definition)) is not fmpq or value.q != 1 or value < 1:
                return False
            scope.values[slot(size)] = value
        scope.memory.clear()
        for index in self.indices:
            low, high = (int(scope(limit).p) for limit in index.args)
            if low > high:
                return False
            drawn = stream.choice((low, high)) if stream.one_in(3) else low + stream.below(high - low + 1)
            scope.values[slot(index)] = fmpq(min(max(chosen.get(index, drawn), low), high))
        return all(scope(condition) is Truth.TRUE for condition in self._conditions)
