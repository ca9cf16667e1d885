"""Points far from the usual ones: a formula in n can hold up to n = 6, and a bound can fail only beyond a million."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq, fmpq_mat

from derivations.terms import Term, from_size
from verify.checking.drawing.recipes import Recipe, Style
from verify.checking.drawing.sampler import Point, Sampler, Starts
from verify.checking.evaluator import LimitExceeded, Value
from verify.checking.evaluator.arithmetic import identity, mul
from verify.checking.evaluator.limits import Budget

_SIDES = (7, 9, 13)  # for a size that is both a number in the formula and the side of a matrix
_COUNTS = (*_SIDES, 8, 24, 41, 64, 100, 1000, 10**6)
_SCALES = tuple(fmpq(10) ** power for power in (4, -4, 12, -12, 40, -40))
_SYMBOLS = 4  # that are scaled, one at a time
_RECIPE = Recipe(0, Style.GENERIC)


def _special_squares(side: int) -> list[Value]:
    """A shift, which is nilpotent of the highest order; a Jordan block; a cycle; and -I."""
    shift, cycle = (
        fmpq_mat(side, side, [int(col == (row + 1) % wrap) for row in range(side) for col in range(side)])
        for wrap in (side + 1, side)
    )
    return [shift, shift + identity(side), cycle, -identity(side)]


def _choices(sampler: Sampler, statement: Term) -> Iterator[tuple[dict[Term, int], Starts]]:
    parts = [part for part in statement.walk() if not part.is_statement]
    sides = {size for part in parts for side in (part.shape.rows, part.shape.cols) for size in from_size(side).free}
    for size in (size for size in sampler.discrete.sizes if size in parts):
        yield from (({size: count}, {}) for count in (_SIDES if size in sides else _COUNTS))
    if (usual := sampler.draw(_RECIPE)[0]) is None:
        return
    sizes = {symbol: int(usual[symbol].p) for symbol in sampler.symbols if symbol.op in ("size", "index")}
    starts = sampler.starts_at(usual)
    for symbol in [symbol for symbol in sampler.drawn if symbol in starts and symbol in statement.free][:_SYMBOLS]:
        for scale in (*_SCALES, *(-scale for scale in _SCALES if symbol.is_scalar)):
            yield sizes, starts | {symbol: mul(scale, starts[symbol])}
        if symbol.shape.is_square and not symbol.is_scalar:
            yield from ((sizes, starts | {symbol: matrix}) for matrix in _special_squares(starts[symbol].nrows()))


def outliers(sampler: Sampler, statement: Term) -> Iterator[tuple[Point, Budget]]:
    """Each with its budget. A statement that is costly to evaluate gets fewer scaled points."""
    spent = 0
    with suppress(LimitExceeded):
        for sizes, starts in _choices(sampler, statement):
            budget = Budget()
            with suppress(LimitExceeded):
                if point := sampler.build(_RECIPE, sizes, starts, budget):
                    yield point, budget
            spent += budget.spent if starts else 0
            if spent > Budget().left // 4:
                return
