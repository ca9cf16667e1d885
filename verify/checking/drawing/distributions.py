"""Finite distributions for random symbols.

Where hypotheses speak of a symbol's mean or covariance, those become ordinary symbols and are drawn as such; outcomes
are then laid out to have exactly these moments. Nothing makes two symbols independent.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from derivations.terms import Shape, Term, semidefinite, symbol
from verify.checking.drawing.conditions import bare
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


def _part(term: Term) -> tuple[Term, Term | None] | None:
    """(ε, None) for a random column ε, and (ε, i) for its entry i, counted from its origin."""
    term = bare(term)
    if term.op == "random" and term.shape.is_column:
        return term, None
    if term.op == "entry" and (whole := bare(term.args[0])).op == "random" and whole.shape.is_column:
        return (whole, term.args[1]) if term.data == whole.shape.origin else None
    return None


def _mean(term: Term) -> Term | None:
    if (part := _part(term)) is None:
        return None
    return mean_of(part[0]) if part[1] is None else mean_of(part[0])[part[1]]


def _covariance(left: Term, right: Term) -> Term | None:
    first, second = _part(left), _part(right)
    if first is None or second is None or first[0] != second[0]:
        return None
    if first[1] is None or second[1] is None:
        return covariance_of(first[0]) if first[1] is second[1] else None
    return covariance_of(first[0])[first[1], second[1]]


def _expectation(term: Term) -> Term | None:
    """E uvᵀ = Cov(u, v) + (E u)(E v)ᵀ."""
    term = bare(term)
    if term.op == "pow" and term.args[1].op == "number" and term.args[1].data == 2:
        left = right = term.args[0]
    elif term.op == "mul" and (term.args[1].op == "transpose" or term.args[1].is_scalar):
        left, right = term.args[0], term.args[1].args[0] if term.args[1].op == "transpose" else term.args[1]
    else:
        return _mean(term)
    spread, first, second = _covariance(left, right), _mean(left), _mean(right)
    return spread + first * second.T if spread and first and second else None


def in_moments(term: Term) -> Term:
    """With the first and second moments of each random column written as symbols."""
    if not is_random(term):
        return term
    found = _expectation(*term.args) if term.op == "expect" else None
    found = _covariance(*term.args) if term.op == "covariance" else found
    return found or term.with_args(*map(in_moments, term.args))


def is_random(term: Term) -> bool:
    return any(variable.op == "random" for variable in term.free)


def is_exposed(term: Term) -> bool:
    """Whether its value depends on the outcome."""
    if term.op in ("expect", "covariance") or not is_random(term):
        return False
    return term.op == "random" or any(map(is_exposed, term.args))


@dataclass(frozen=True)
class Moments:
    """The random symbols that are drawn through their moments, and the hypotheses on those."""

    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]

    @staticmethod
    def of(hypotheses: Sequence[Term], variables: Sequence[Term]) -> "Moments":
        averaged = [part for h in hypotheses for part in h.walk() if part.op in ("expect", "covariance")]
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
