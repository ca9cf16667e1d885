"""A harder search against a claim that passed its trial yet has no proof.

It can fail only at sizes or values beyond the usual ones, or, if it is a bound, in a narrow window that no draw met.
"""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq

from derivations.terms import ORDERS, Claim, Term, conjuncts
from verify.checking.drawing import Point, Recipe, Sampler, Style, outliers, recipe, sampler_for
from verify.checking.evaluator import LimitExceeded, Truth, Undefined
from verify.checking.evaluator.arithmetic import entries, is_exact, shaped_like
from verify.checking.evaluator.comparing import pairs
from verify.checking.evaluator.limits import Budget
from verify.checking.trials import Witness, truth_at

_LARGE_SIZES = (12, 24, 48)
_LARGE_STYLES = (Style.CONSTANT, Style.FRACTION, Style.LONE, Style.SMALL)
_DRAWS, _CLIMBS, _TRIES = 40, 4, 80
_STEPS = (fmpq(1, 2), fmpq(1, 8), fmpq(1, 32), fmpq(1, 256))


def _large_points(sampler: Sampler) -> Iterator[tuple[Point, Budget]]:
    """One size at a time."""
    for size in sampler.discrete.sizes:
        budget = Budget()
        with suppress(LimitExceeded):
            for length in _LARGE_SIZES:
                for number, style in enumerate(_LARGE_STYLES):
                    if point := sampler.build(Recipe(number, style), {size: length}, {}, budget):
                        yield point, budget


def _slack(inequality: Term, point: Point | None, budget: Budget) -> float:
    """The least margin among the entries, relative to their size; 2, above any margin, where there is none."""
    if point is None or point.truth is not Truth.TRUE:
        return 2
    try:
        sides = [*map(point.scope(budget), inequality.args)]
    except Undefined:
        return 2
    margins = [arb(b - a) / (abs(a) + abs(b)) for a, b in pairs(*(sides if inequality.op[0] == "l" else sides[::-1]))]
    return min((float(margin) for margin in margins if margin.is_finite() and margin != 0), default=2)


def _neighbours(sampler: Sampler, point: Point, step: fmpq) -> Iterator[tuple[Term, int, fmpq]]:
    for symbol in sampler.drawn:
        for place, item in enumerate(entries(point[symbol]) if is_exact(point[symbol]) else ()):
            reach = step * max(abs(item).ceil(), 1)
            yield from ((symbol, place, reach), (symbol, place, -reach))


def _climb(sampler: Sampler, inequality: Term, point: Point, budget: Budget) -> Point:
    """Move one entry at a time for as long as that narrows the margin, by smaller and smaller steps."""
    chosen = {s: int(point[s].p) for s in sampler.symbols if s.op in ("size", "index")}
    least, tries = _slack(inequality, point, budget), _TRIES
    for step in _STEPS:
        for symbol, place, reach in _neighbours(sampler, point, step):
            while least > 0 and (tries := tries - 1) >= 0 and is_exact(point[symbol]):
                items = entries(point[symbol])
                items[place] += reach
                starts = sampler.starts_at(point) | {symbol: shaped_like(point[symbol], items)}
                moved = sampler.build(point.recipe, chosen, starts, budget)
                if moved is None or not (slack := _slack(inequality, moved, budget)) < least:
                    break
                point, least = moved, slack
    return point


def _tight_points(sampler: Sampler, inequality: Term) -> Iterator[tuple[Point, Budget]]:
    budget = Budget()
    with suppress(LimitExceeded):
        points = [point for number in range(_DRAWS) if (point := sampler.draw(recipe(number))[0])]
        for point in sorted(points, key=lambda point: _slack(inequality, point, budget))[:_CLIMBS]:
            yield _climb(sampler, inequality, point, budget), budget


def second_look(obligation: Claim) -> Witness | None:
    sampler = sampler_for(obligation)
    statement = sampler.resolved(obligation.statement)
    searches = [outliers(sampler, statement)]
    if any(part.op in ORDERS for part in statement.walk()):
        searches += [_tight_points(sampler, part) for part in conjuncts(statement) if part.op in ORDERS]
        searches.append(_large_points(sampler))
    for search in searches:
        for point, budget in search:
            with suppress(Undefined, LimitExceeded):
                if point.truth is Truth.TRUE and truth_at(statement, point, budget) is Truth.FALSE:
                    return Witness(obligation, sampler, point)
    return None
