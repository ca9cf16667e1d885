"""Standard inequalities, tried on the symbols of a goal once the hints that its form suggests have failed."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import nonsmooth, order, spectra
from derivations.search.proving.context import Context
from derivations.search.proving.hints import Hint, Prover, Source
from derivations.search.proving.steps import at
from derivations.terms import Term

_FEW = 3  # symbols of one shape, beyond which their pairs are too many to try


def _parts(goal: Term, *ops: str) -> list[Term]:
    return [part for part in t.unnamed(goal).walk() if part.op in ops and part.free <= goal.free]


def _pairs(values: list[Term]) -> list[tuple[Term, Term]]:
    pairs = [(u, v) for u, v in combinations(values, 2) if u.shape == v.shape]
    return [pair for pair in pairs if sum(value.shape == pair[0].shape for value in values) <= _FEW]


def _squares(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    """‖u ± v‖² ≥ 0, also with the weight of Young's inequality, and for the roots of the means inequality."""
    symbols = _parts(goal, "symbol")
    below = [value for part in _parts(goal, "div") for value in part.args[1].walk() if value.op == "symbol"]
    for u, v in _pairs(symbols):
        yield from (partial(order.square, gap) for gap in (u - v, u + v))
        for weight in [value for value in below if value.is_scalar and value not in (u, v)][:1]:
            yield from (partial(order.square, gap) for gap in (u - weight * v, v - weight * u))
        if u.is_scalar and _parts(goal, "sqrt"):
            yield partial(order.square, t.sqrt(u) - t.sqrt(v))
    yield from (partial(order.square, A - A.T) for A in symbols if A.shape.is_square and _parts(goal, "trace"))


def _cauchy_schwarz(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    arrays = [symbol for symbol in _parts(goal, "symbol") if not symbol.is_scalar]
    pairs = _pairs(arrays)
    if len(arrays) == 1:
        pairs = [(value, t.filled("ones", value.shape)) for value in (arrays[0], abs(arrays[0]))]
    yield from (partial(order.cauchy_schwarz, u, w) for u, v in pairs for w in (v, -v))


def _norms(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for first, second in permutations(_parts(goal, "norm")[:4], 2):
        whole, part = first.args[0], second.args[0]
        if first.data == second.data and first.data != "spectral" and whole.shape == part.shape:
            yield partial(order.triangle, part, whole - part)


def _eigenvalues(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def bound(matrix: Term, side: int, column: Term) -> Theorem:
        rule = spectra.rayleigh(matrix)
        return at(rules.split(rules.detach(rule, prove(rule.conclusion.args[0], context)))[side], column)

    for part in _parts(goal, "eigmin", "eigmax", "norm"):
        columns = [v for v in _parts(goal, "symbol") if v.shape == t.Shape(part.args[0].shape.cols)]
        if part.op != "norm":
            yield from (partial(bound, part.args[0], part.op == "eigmax", v) for v in columns)
        elif part.data == "spectral":
            yield from (partial(nonsmooth.spectral_norm, part.args[0], v) for v in columns)


def _tangents(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    """log a ≤ a - 1 at exponentials, at reciprocals, and under a sum, which is Gibbs's inequality."""

    def each(index: Term, value: Term) -> Theorem:
        bound = order.log_bound(value)
        return rules.generalise(index, prove.justified(bound, context.entered(index)))

    yield from (partial(order.log_bound, part) for part in _parts(goal, "exp") if part.is_scalar)
    yield from (partial(order.log_bound, 1 / part.args[0]) for part in _parts(goal, "log") if part.is_scalar)
    for total in _parts(goal, "sum")[:2]:
        index = context.fresh(total.args[0], goal)
        for part in t.instance(total, index).walk():
            if part.op == "log" and part.is_scalar and part.free <= goal.free | index.free:
                yield from (partial(each, index, value) for value in (part.args[0], 1 / part.args[0]))


STANDARD: tuple[Source, ...] = (_squares, _cauchy_schwarz, _norms, _eigenvalues, _tangents)
