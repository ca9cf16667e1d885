"""Making a counterexample small enough to check by hand: first by ascending shape, then entry by entry."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice, product

from flint import fmpq

from derivations.terms import Term
from verify.checking.drawing import Point, Recipe, Sampler, Style
from verify.checking.drawing.sampler import Starts
from verify.checking.evaluator import LimitExceeded, Scope, Truth, Undefined, Value
from verify.checking.evaluator.algebra import submatrix
from verify.checking.evaluator.arithmetic import ONE, ZERO, dimensions, entries, is_exact, shaped_like
from verify.checking.evaluator.functions import Ridge, RidgeSum
from verify.checking.evaluator.limits import Budget
from verify.checking.evaluator.scope import compiled_dimensions, slot

_SHAPES, _RECIPES_PER_SHAPE, _ATTEMPTS = 16, 12, 500
_STYLES = (Style.UNIT, Style.SMALL, Style.SMALL, Style.POSITIVE)


def _weight(item: Value) -> int:
    """How tiresome a number is to calculate with."""
    if type(item) is not fmpq:
        return 100
    return int(2 * (abs(item.p).bit_length() + 2 * (item.q - 1).bit_length()) + (item < 0) + (abs(item) == 3))


class _Shrinker:
    def __init__(self, sampler: Sampler, point: Point, fails: Callable[[Point, Budget], bool]) -> None:
        self.sampler, self.best, self._fails = sampler, point, fails
        self._budget, self._attempts = Budget(), _ATTEMPTS

    def _complexity(self, point: Point) -> tuple[int, int]:
        items = [item for symbol in self.sampler.symbols for item in entries(point[symbol])]
        extent = len(items) + sum(int(point[size].p) for size in self.sampler.discrete.sizes)
        functions = [point.values[slot(name)] for name in self.sampler.functions]
        ridges = [ridge for function in functions for ridges in function.used.values() for ridge in ridges]
        items += [item for ridge in ridges for item in (ridge.weight, *entries(ridge.form))]
        return extent, sum(map(_weight, items))

    def _chosen(self) -> dict[Term, int]:
        return {s: int(self.best[s].p) for s in self.sampler.symbols if s.op in ("size", "index")}

    def _attempt(self, recipe: Recipe, chosen: Mapping[Term, int], starts: Starts) -> bool:
        self._attempts -= 1
        if self._attempts < 0:
            raise LimitExceeded("enough shrinking")
        point = self.sampler.build(recipe, chosen, starts, self._budget)
        if not point or point.truth is not Truth.TRUE or self._complexity(point) >= self._complexity(self.best):
            return False
        try:  # a function shows its formula only once it has been called, so the complexity may have grown
            if not self._fails(point, self._budget) or self._complexity(point) >= self._complexity(self.best):
                return False
        except Undefined:
            return False
        self.best = point
        return True

    def ascend(self) -> None:
        """Fresh small data, at the smallest shapes first."""
        sizes = self.sampler.discrete.sizes
        total = sum(self._chosen()[size] for size in sizes)
        shapes = sorted(islice(product(range(1, 5), repeat=len(sizes)), 1024), key=sum)
        for shape in (shape for shape in shapes[:_SHAPES] if sum(shape) <= total):
            recipes = (Recipe(k, _STYLES[k % len(_STYLES)]) for k in range(_RECIPES_PER_SHAPE))
            if any([self._attempt(recipe, dict(zip(sizes, shape, strict=True)), {}) for recipe in recipes]):  # noqa: C419
                return

    def crop(self) -> None:
        """The same data, less a last row or column."""
        for size in self.sampler.discrete.sizes:
            while (chosen := self._chosen())[size] > 1:
                chosen[size] -= 1
                scope = Scope({slot(symbol): fmpq(value) for symbol, value in chosen.items()})
                try:
                    starts: Starts = {symbol: self._cropped(symbol, scope) for symbol in self.sampler.drawn}
                except Undefined:
                    break
                if not self._attempt(self.best.recipe, chosen, starts):
                    break

    def _cropped(self, symbol: Term, scope: Scope) -> Value:
        value, (rows, cols) = self.best[symbol], compiled_dimensions(symbol)(scope)
        if rows > dimensions(value)[0] or cols > dimensions(value)[1]:
            raise Undefined("a side that grows as a size shrinks")
        return value if symbol.is_scalar else submatrix(value, range(rows), range(cols))

    def simplify(self) -> None:
        for symbol in self.sampler.drawn:
            for place in range(-1, len(entries(self.best[symbol]))):
                starts = self.sampler.starts_at(self.best)
                for value in _simpler(self.best[symbol], place):
                    if self._attempt(self.best.recipe, self._chosen(), starts | {symbol: value}):
                        break

    def prune(self) -> None:
        """Drop or simplify the terms of each function."""
        for name in self.sampler.functions:
            while any(
                self._attempt(self.best.recipe, self._chosen(), self.sampler.starts_at(self.best) | {name: function})
                for function in _simpler_functions(self.best.values[slot(name)])
            ):
                continue


def _simpler_functions(function: RidgeSum) -> Iterator[RidgeSum]:
    used = [(key, k, ridges) for key, ridges in function.used.items() for k in range(len(ridges))]
    yield from (function.changed(key, [*ridges[:k], *ridges[k + 1 :]]) for key, k, ridges in used)
    for key, k, ridges in used:
        yield from (function.changed(key, [*ridges[:k], new, *ridges[k + 1 :]]) for new in _simpler_ridges(ridges[k]))


def _simpler_ridges(ridge: Ridge) -> Iterator[Ridge]:
    yield from (replace(ridge, weight=weight) for weight in _simpler(ridge.weight, 0) if weight)
    for place in range(ridge.form.nrows()):
        yield from (replace(ridge, form=form) for form in islice(_simpler(ridge.form, place), 3))


def _simpler(value: Value, place: int) -> Iterator[Value]:
    """Simpler values for one entry, or at place -1 for the whole."""
    items, (rows, cols) = entries(value), dimensions(value)
    if place < 0:
        if len(items) > 1:
            yield shaped_like(value, [ZERO] * len(items))
            yield shaped_like(value, [fmpq(int(row == col)) for row in range(rows) for col in range(cols)])
            yield shaped_like(value, [ONE] * len(items))
        return
    item = items[place]
    options = [ZERO, ONE, -ONE, fmpq(2), fmpq(-2), fmpq(1, 2)]
    if is_exact(item):
        options += [*(fmpq((item / k).trunc()) for k in (8, 2, 1)), *(fmpq((item * k).round(), k) for k in (2, 10))]
    for option in dict.fromkeys(options):
        if _weight(option) < _weight(item):
            if rows == cols > 1 and value == value.transpose():
                row, col = divmod(place, cols)
                yield shaped_like(value, [option if k in (place, col * cols + row) else x for k, x in enumerate(items)])
            yield shaped_like(value, [*items[:place], option, *items[place + 1 :]])


def shrink(sampler: Sampler, point: Point, fails: Callable[[Point, Budget], bool]) -> Point:
    """The simplest point found that satisfies the sampler's hypotheses and still fails."""
    shrinker = _Shrinker(sampler, point, fails)
    try:
        for step in (shrinker.ascend, shrinker.crop, shrinker.simplify, shrinker.prune, shrinker.simplify):
            step()
    except LimitExceeded:
        pass  # the best so far stands
    return shrinker.best
