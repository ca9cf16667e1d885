"""The check behind every relation: goal = Σ multiplier × premise, as an identity between normal forms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from derivations import terms as t
from derivations.kernel.conditions import conditions
from derivations.kernel.lowering import Lowering
from derivations.kernel.places import Place, layouts, widths
from derivations.kernel.polynomials import ONE, ZERO, Poly, Unsupported, Var, minus, total, variables
from derivations.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, Signs
from derivations.terms import Term

NOUGHT: Signs = frozenset({0})
_SIGNS = {"eq": NOUGHT, "ne": NONZERO, "le": NONNEGATIVE, "lt": POSITIVE, "ge": NONNEGATIVE, "gt": POSITIVE}

# For each entry of the goal, the multiplier of each row that is used.
Certificate = Sequence[Mapping[int, Poly]]


class Row(NamedTuple):
    """A polynomial that has one of these signs at every value of the variables `over`."""

    over: list[Var]
    poly: Poly
    signs: Signs
    premise: int = -1


def is_entrywise(statement: Term) -> bool:
    """Whether the statement is a relation that holds entry by entry, perhaps for all values of some indices."""
    if statement.op == "forall":
        return statement.args[0].op == "index" and is_entrywise(statement.body)
    return statement.op in _SIGNS and (statement.op != "ne" or statement.args[0].is_scalar)


def is_affirmative(statement: Term) -> bool:
    """Whether the statement can be true only where all of it is defined."""
    if statement.op in ("and", "forall"):
        return all(is_affirmative(part) for part in statement.args[len(statement.bound) :])
    return statement.op not in ("or", "not", "implies", "iff", "exists")


class Problem(Lowering):
    """A goal and its premises as rows of polynomials. Row 0 is 1 > 0.

    The conditions of the goal count as facts, so whoever relies on `settles` must keep them as hypotheses.
    """

    def __init__(self, goal: Term, premises: Sequence[Term]) -> None:
        super().__init__(widths([goal, *premises]), layouts([goal, *premises]))
        implied = [c for premise in premises if is_affirmative(premise) for c in open_conditions(premise)]
        facts = dict.fromkeys(map(t.canonical, (*premises, *implied, *open_conditions(goal))))
        self.symmetric = frozenset(fact.args[0] for fact in facts if _calls_symmetric(fact))
        for fact in sorted(facts, key=lambda fact: len([*fact.walk()])):
            for row in self._readable(fact) if fact.op != "eq" or fact.args[0].is_scalar else ():
                self.learn(row.poly, row.signs, row.over)
        self.rows = [Row([], ONE, POSITIVE)]
        self.rows += [row._replace(premise=k) for k, premise in enumerate(premises) for row in self._readable(premise)]
        if goal != t.FALSE and not is_entrywise(goal):
            raise Unsupported(f"{goal.op} is not a relation between entries")
        self.targets = [Row([], ZERO, POSITIVE)] if goal == t.FALSE else [*self._rows(goal, Place(), [], "g")]
        # From here on, the work that is counted must not depend on what earlier problems left lowered.
        self.memory.clear()
        self.work = sum(len(row.poly) for row in (*self.rows, *self.targets))

    def _readable(self, statement: Term) -> list[Row]:
        with suppress(Unsupported):
            return [*self._rows(statement, Place(), [], "p")] if is_entrywise(statement) else []
        return []

    def _rows(self, statement: Term, place: Place, over: list[Var], prefix: str) -> Iterator[Row]:
        if statement.op == "forall":
            for more, index in self.values(statement.args[0], place, over, prefix):
                yield from self._rows(statement.body, place.binding(statement.args[0], index), over + more, prefix)
            return
        larger, smaller = statement.args[::-1] if statement.op in ("le", "lt") else statement.args
        for more, at in self.entries(smaller.shape if larger.is_scalar else larger.shape, place, over, prefix):
            yield Row(over + more, minus(self.lower(larger, at), self.lower(smaller, at)), _SIGNS[statement.op])

    def weighted(self, row: Row, multiplier: Poly) -> Poly:
        return self.summation(row.over, self.multiply(multiplier, row.poly))

    def bounds(self, row: Row, multiplier: Poly) -> Signs | None:
        """The signs of a weighted row, if it is known to be zero or not to be negative."""
        if not (self.divides_safely(multiplier) and self.has_real_roots(multiplier)):
            return None
        if row.signs == NOUGHT:
            return NOUGHT
        signs = self.signs(multiplier)
        if row.signs == NONZERO or not signs <= NONNEGATIVE:
            return None
        return POSITIVE if signs == row.signs == POSITIVE and not row.over else NONNEGATIVE

    def settles(self, target: Row, multipliers: Mapping[int, Poly]) -> bool:
        if not multipliers and target.signs != NOUGHT and self.signs(target.poly) <= target.signs:
            return True
        known = {*target.over, *(var for row in (target, *self.rows) for var in variables(row.poly) if var[0] == "f")}
        used = [(self.rows[k], self.renewed(multiplier)) for k, multiplier in multipliers.items()]
        if not all(variables(multiplier) <= known.union(row.over) for row, multiplier in used):
            return False
        found = {self.bounds(row, multiplier) for row, multiplier in used}
        signs = POSITIVE if POSITIVE in found else NONNEGATIVE if NONNEGATIVE in found else NOUGHT
        combination = total(self.weighted(row, multiplier) for row, multiplier in used)
        return None not in found and signs <= target.signs and self.vanishes(minus(target.poly, combination))


def _calls_symmetric(fact: Term) -> bool:
    definite = fact.op in ("succeq", "succ") and fact.args[1].op == "zeros"
    return (fact.op == "symmetric" or definite) and fact.args[0].op == "symbol" and not fact.args[0].is_scalar


@lru_cache(maxsize=1 << 12)
def is_evident(condition: Term, given: tuple[Term, ...] = ()) -> bool:
    """Whether a condition holds by its form alone, as 2m ≠ 0 and 1 + exp(z) > 0 do, where its own conditions hold.

    It may use the signs that are given outright, by hypotheses that have no conditions of their own.
    """
    if condition.op in ("forall", "implies"):
        given = tuple(fact for fact in given if fact.free.isdisjoint(condition.bound))
        return is_evident(condition.args[1], given)
    if condition.op == "symmetric":
        condition = t.eq(condition.args[0].T, condition.args[0])
    with suppress(Unsupported):
        problem = Problem(condition, [fact for whole in given for fact in t.conjuncts(whole) if not conditions(fact)])
        return all(problem.settles(target, {}) for target in problem.targets)
    return False


def open_conditions(term: Term) -> list[Term]:
    """A condition's own conditions are among those of the term, so dropping the evident ones loses nothing."""
    return [condition for condition in conditions(term) if not is_evident(condition)]
