"""The numeric test: evaluate a claim at drawn points, and keep count of what that showed."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from flint import ctx

from derivations.terms import Claim, Term, all_of
from verify.checking.drawing import Point, Recipe, Sampler, Style, recipe, sampler_for
from verify.checking.evaluator import LimitExceeded, Truth, Undefined, Value
from verify.checking.evaluator.limits import Budget
from verify.checking.evaluator.scope import Scope, slot
from verify.checking.obligations import hunts, obligations

MAX_WORK = 600_000  # operations for one obligation, and `_WORK_PER_EXAMPLE` more for each example that counts
_WORK_PER_EXAMPLE = 10_000
_PATIENCE = 80  # draws, before hypotheses that none satisfied are given up
_WORK_PER_ATTEMPT = 2_500  # and operations for each of those draws, on average
_DRAWS_PER_EXAMPLE = 25
_HIGH_PRECISION = 4096
_GENERAL = 2


@dataclass(frozen=True)
class Witness:
    """A point at which every hypothesis is certainly true and the statement certainly false."""

    claim: Claim
    sampler: Sampler
    point: Point


@dataclass
class Trial:
    """What the draws showed of one obligation."""

    claim: Claim
    satisfied: int = 0  # points at which the hypotheses hold
    examples: int = 0  # those of them at which the statement holds too, exactly or to 30 digits
    doubts: int = 0  # those at which it seems not to, without that being certain
    exhaustive: bool = False  # the claim has no symbols, so one example is all there is
    reached: int = 0  # the generality of the sizes in the best example
    attainable: int = 0  # and of the best sizes that the hypotheses are known to allow
    obstacle: str = ""  # why the statement had no value
    limit: str = ""
    witness: Witness | None = None
    work: int = 0
    draws: Counter[Style] = field(default_factory=Counter)
    fruitful: set[Style] = field(default_factory=set)


def truth_at(statement: Term, point: Point, budget: Budget) -> Truth:
    """With more digits where the usual ones leave the statement in doubt."""
    truth: Truth = point.scope(budget)(statement)
    if truth in (Truth.UNLIKELY, Truth.UNKNOWN):
        with ctx.workprec(_HIGH_PRECISION):
            return Truth(point.scope(budget)(statement))
    return truth


def _generality(sampler: Sampler, values: Mapping[int, Value]) -> int:
    """0 where a size is 1, then 1 where all the sizes are equal, and otherwise `_GENERAL`."""
    sizes = [int(values[slot(size)].p) for size in sampler.discrete.sizes]
    return 0 if 1 in sizes else 1 if len(set(sizes)) < min(len(sizes), 2) else _GENERAL


@lru_cache(maxsize=1 << 9)
def _evaluated(statement: Term, sampler: Sampler, turn: Recipe) -> tuple[Truth | Undefined | LimitExceeded, int]:
    """What a statement comes to at a recipe's point, and the work. A full test begins as its quick ones did."""
    point, budget = sampler.draw(turn)[0], Budget()
    assert point
    try:
        return truth_at(statement, point, budget), budget.spent
    except (Undefined, LimitExceeded) as error:
        return error.with_traceback(None), budget.spent


def _record(trial: Trial, sampler: Sampler, statement: Term, point: Point) -> None:
    generality = _generality(sampler, point.values)
    trial.satisfied += 1
    trial.attainable = max(trial.attainable, generality)
    truth, work = _evaluated(statement, sampler, point.recipe)
    trial.work += work
    if isinstance(truth, Undefined):
        trial.obstacle = trial.obstacle or str(truth)
    elif isinstance(truth, LimitExceeded):
        raise truth
    elif truth is Truth.FALSE and point.truth is Truth.TRUE:
        trial.witness = Witness(trial.claim, sampler, point)
    elif truth >= Truth.LIKELY:
        trial.examples += 1
        trial.reached = max(trial.reached, generality)
        trial.fruitful.add(point.recipe.style)
    elif truth is Truth.UNKNOWN:
        trial.obstacle = trial.obstacle or "it cannot be decided to 30 digits"
    elif not point.recipe.style.is_extreme:
        trial.doubts += 1


def _run(claim: Claim, examples: int, patience: int, most: int) -> Trial:
    trial, sampler = Trial(claim), sampler_for(claim)
    trial.exhaustive = not sampler.symbols and not sampler.functions
    statement, exceeded = sampler.resolved(claim.statement), 0
    for number in range(1 if trial.exhaustive else most):
        turn = recipe(number)
        if trial.draws[turn.style] >= 6 and turn.style not in trial.fruitful and trial.fruitful and number % 5:
            continue  # this style of data lies outside the hypotheses or the domain
        trial.draws[turn.style] += 1
        try:
            point, work = sampler.draw(turn)
            trial.work += work
            if point:
                _record(trial, sampler, statement, point)
        except LimitExceeded as error:
            trial.limit, exceeded = str(error), exceeded + 1
        if trial.witness or (trial.examples >= examples and (trial.reached == _GENERAL or number >= patience)):
            break
        if trial.work > MAX_WORK + _WORK_PER_EXAMPLE * trial.examples or exceeded > 12 + 2 * trial.examples:
            trial.limit = trial.limit or f"the limit of {MAX_WORK:,} operations for one claim"
            break
        if number >= patience and not trial.examples and not trial.doubts:
            break
        if not trial.satisfied and trial.work > _WORK_PER_ATTEMPT * patience:
            break
    if trial.examples and not trial.reached and sampler.discrete.draw(recipe(0), sizes := Scope({}), {}):
        trial.attainable = max(trial.attainable, min(_generality(sampler, sizes.values), 1))
    return trial


def run_trials(claim: Claim, examples: int) -> list[Trial]:
    """A trial for each obligation, ending at the first that has a witness."""
    trials = []
    for obligation in obligations(claim):
        trials.append(trial := _run(obligation, examples, min(_PATIENCE, 4 * examples), _DRAWS_PER_EXAMPLE * examples))
        for hunt in hunts(obligation) if not trial.limit and not trial.exhaustive else ():
            draws = 4 + min(examples // 6, 9)
            trial.witness = trial.witness or _run(hunt, draws, draws, draws).witness
        if trial.witness:
            break
    return trials


def evades(mended: Claim, failed: Term, draws: int) -> bool:
    """Whether a claim has no value at any drawn point where the statement that it replaces is false."""
    sampler, undefined = sampler_for(Claim(all_of(mended.statement, failed), mended.given)), False
    before, after = sampler.resolved(failed), sampler.resolved(mended.statement)
    with suppress(LimitExceeded):
        for turn in map(recipe, range(draws)):
            if sampler.draw(turn)[0] and _evaluated(before, sampler, turn)[0] is Truth.FALSE:
                if not isinstance(_evaluated(after, sampler, turn)[0], Undefined):
                    return False
                undefined = True
    return undefined
