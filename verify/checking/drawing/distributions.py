"""Finite distributions for random symbols.

Where hypotheses speak of a symbol's mean or covariance, those become ordinary symbols and are drawn as such; outcomes
are then laid out to have exactly these moments. Nothing makes two symbols independent.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from derivations.terms import Shape, ShapeError, Term, as_term, covariance, filled, semidefinite, symbol
from verify.checking.drawing.conditions import AVERAGES, is_exposed, is_random
from verify.checking.drawing.recipes import Recipe, Stream
from verify.checking.evaluator import Scope, Undefined, Value
from verify.checking.evaluator.algebra import submatrix
from verify.checking.evaluator.arithmetic import ONE, ZERO, add, as_matrix, entries, is_exact, shaped_like
from verify.checking.evaluator.scope import slot

# (d, l): a share d·llᵀ of the covariance, where l has a part for each symbol that moves.
Spread = tuple[fmpq, dict[Term, Value]]


def mean_of(variable: Term) -> Term:
    return symbol(f"\0mean {variable.name}", variable.shape)


def covariance_of(variable: Term) -> Term:
    rows, origin = variable.shape.rows, variable.shape.origin[0]
    return symbol(f"\0covariance {variable.name}", Shape(rows, rows, (origin, origin)))


def _linearly(term: Term, moment: Callable[[Term], Term]) -> Term:
    """A moment that is linear in the term, taken inside one linear operation. Raises LookupError at any other."""
    op, args = term.op, term.args
    if op == "named":
        return moment(args[0])
    if op in ("add", "neg"):
        return term.with_args(*map(moment, args))
    if op == "sum":
        return term.with_args(args[0], moment(args[1]))
    if op == "mul" and not is_exposed(args[0]):
        return in_moments(args[0]) * moment(args[1])
    if op in ("mul", "div") and args[1].is_scalar and not is_exposed(args[1]):
        return term.with_args(moment(args[0]), in_moments(args[1]))
    raise LookupError


def _covariance(left: Term, right: Term, turned: bool = False) -> Term:
    if not is_exposed(left) or not is_exposed(right):
        return filled("zeros", covariance(left, right).shape)
    if left.op == "entry" and left.args[0].shape.is_column:
        return Term("row", (_covariance(left.args[0], right), left.args[1]), left.data[0])
    if left.op != "random":
        if left.op == "sum" and left.bound[0] in right.free:
            raise LookupError
        return _linearly(left, lambda part: _covariance(part, right))
    if left == right:
        return covariance_of(left)
    if turned:
        raise LookupError
    return _covariance(right, left, True).T


def _mean(term: Term) -> Term:
    """E uvᵀ = Cov(u, v) + (E u)(E v)ᵀ."""
    op, args = term.op, term.args
    if not is_exposed(term):
        return in_moments(term)
    if op == "random" and term.shape.is_column:
        return mean_of(term)
    if op in ("entry", "transpose"):
        return term.with_args(_mean(args[0]), *args[1:])
    if op == "pow" and term.is_scalar and args[1] == as_term(2):
        return _mean(args[0] * args[0])
    if op == "mul" and all(map(is_exposed, args)) and (args[1].op == "transpose" or args[1].is_scalar):
        left, right = args[0], args[1].args[0] if args[1].op == "transpose" else args[1]
        return _covariance(left, right) + _mean(left) * _mean(right).T
    return _linearly(term, _mean)


def in_moments(term: Term) -> Term:
    """With the first and second moments of each random column written as symbols, wherever linearity allows."""
    if not is_random(term):
        return term
    if term.op not in AVERAGES:
        return term.with_args(*map(in_moments, term.args))
    try:
        return _mean(*term.args) if term.op == "expect" else _covariance(term.args[0], term.args[1])
    except (LookupError, ShapeError):
        return term


@dataclass(frozen=True)
class Moments:
    """The random symbols that are drawn through their moments, and the hypotheses on those."""

    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]

    @staticmethod
    def of(hypotheses: Sequence[Term], variables: Sequence[Term]) -> "Moments":
        averaged = [part for h in hypotheses for part in h.walk() if part.op in AVERAGES]
        chosen = tuple(v for v in variables if v.shape.is_column and any(v in part.free for part in averaged))
        written = [moments for h in hypotheses if not is_random(moments := in_moments(h))]
        return Moments(chosen, (*written, *(semidefinite(covariance_of(v)) for v in chosen)))

    def lay_out(self, scope: Scope, recipe: Recipe) -> tuple[list[fmpq], list[dict[int, Value]]]:
        """Each spread gets two outcomes, +2cl and -cl, with probabilities p and 2p, so that 6pc² = d."""
        stream = recipe.stream("outcomes")
        if not self.variables:
            weights = [1 + stream.below(4) for _ in range(2 + stream.below(3))]
            return [fmpq(weight, sum(weights)) for weight in weights], [{} for _ in weights]
        means = {variable: scope(mean_of(variable)) for variable in self.variables}
        spreads: list[Spread] = []
        for variable in self.variables:
            own = [(d, {variable: column}) for d, column in _squares(as_matrix(scope(covariance_of(variable))))]
            spreads = [*_correlated(spreads, own, stream)] if recipe.number % 2 else spreads + own
        probabilities, outcomes = [], []
        for weight, directions in spreads:
            reach = (weight * len(spreads) / 2).ceil().isqrt() + 1
            for share, step in ((1, 2 * reach), (2, -reach)):
                probabilities.append(share * weight / (6 * reach * reach))
                outcomes.append(_displaced(means, directions, step))
        return [*probabilities, ONE - sum(probabilities, ZERO)], [*outcomes, _displaced(means, {}, 0)]


def _squares(matrix: Value) -> Iterator[tuple[fmpq, Value]]:
    """A semidefinite matrix as Σ d·llᵀ."""
    if not is_exact(matrix):
        raise Undefined("an irrational covariance")
    for k in range(matrix.nrows()):
        if pivot := matrix[k, k]:
            column = submatrix(matrix, range(matrix.nrows()), [k]) / pivot
            yield pivot, column
            matrix = matrix - column * column.transpose() * pivot


def _correlated(earlier: Sequence[Spread], own: Sequence[Spread], stream: Stream) -> Iterator[Spread]:
    """Let the spreads of a new symbol share outcomes with earlier ones, which leaves each covariance as it was."""
    for (d, directions), (e, more) in zip(earlier, own, strict=False):
        ratio = min(e / d, ONE) * fmpq(stream.choice((1, -1)), 2)
        yield d, directions | {variable: column * ratio for variable, column in more.items()}
        yield e - d * ratio * ratio, more
    yield from (*earlier[len(own) :], *own[len(earlier) :])


def _displaced(means: Mapping[Term, Value], directions: Mapping[Term, Value], step: Value) -> dict[int, Value]:
    return {
        slot(v): add(mean, shaped_like(mean, entries(directions[v] * step))) if v in directions else mean
        for v, mean in means.items()
    }
