"""A closed form of a sum, checked by its differences."""

from collections.abc import Iterator
from functools import partial

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import analysis
from derivations.search.proving.context import Context
from derivations.search.proving.hints import Prover
from derivations.search.proving.relations import Attempt, replaced
from derivations.terms import Term


def _counts_down(total: Term, size: Term) -> bool:
    return replaced(total.body, total.args[0], t.as_term(0)).free >= {size}


def closed_forms(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """One side is linear in a sum up to a size, and the other side is a function of that size."""

    def attempt(side: Term, total: Term, closed: Term, size: Term) -> Theorem:
        """Terms that depend on the size, as βᵗ⁻ⁱ does, are taken from the last to the first."""
        k = context.fresh(total.args[0], goal)
        summand = replaced(side, total, t.instance(total, k))
        forwards, backwards = (replaced(closed, size, at) for at in (k + size - k.args[1], size - k + k.args[0] - 1))
        rule = analysis.telescope(k, summand, -backwards if _counts_down(total, size) else forwards)
        summed = prove.justified(rules.detach(rule, prove(rule.conclusion.args[0], context)), context)
        return prove(goal, context.extended([summed]))

    sides = [t.unnamed(side) for side in goal.args]
    shapes = [part.shape for side in sides for part in side.walk() if not part.is_statement]
    lengths = {size for shape in shapes for side in (shape.rows, shape.cols) for size in t.from_size(side).free}
    for side, closed in (sides, sides[::-1]):
        sums = [part for part in side.walk() if part.op == "sum" and part.free <= goal.free]
        if len(sums) == 1 and len(sizes := sums[0].args[0].args[1].free - lengths) == 1 and sizes <= closed.free:
            yield partial(attempt, side, sums[0], closed, *sizes)
