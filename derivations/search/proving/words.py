"""Guesses at how a square matrix factors, made by multiplying out products of matrices. They prove nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from derivations import terms as t
from derivations.kernel import Theorem
from derivations.kernel.notation import expansion
from derivations.search.algebra import ONE
from derivations.search.monomials import Polynomial, collected, written
from derivations.search.proving.context import Context
from derivations.search.tidy import Algebra
from derivations.terms import Term


def unit_products(context: Context) -> Iterator[tuple[Term, Term, Theorem]]:
    """(A, B, the fact) for each fact AB = I."""
    for fact in context.of("eq"):
        left, right = map(t.unnamed, fact.conclusion.args)
        if left.op == "mul" and right.op == "identity" and not any(arg.is_scalar for arg in left.args):
            yield left.args[0], left.args[1], fact


@dataclass(frozen=True)
class Words(Algebra):
    """`units` are the pairs whose product is the identity."""

    units: tuple[tuple[Term, Term], ...] = ()
    invertible: frozenset[Term] = frozenset()

    @staticmethod
    def of(context: Context, symmetric: Iterable[Term]) -> "Words":
        units = [(a, b) for a, b, _ in unit_products(context)]
        units += [(b, a) for a, b in units if a.shape.is_square]
        invertible = frozenset(t.unnamed(fact.conclusion.args[0]) for fact in context.of("invertible", "succ"))
        given = tuple(theorem.conclusion for theorem in context.of("symmetric", "succ", "succeq"))
        return Words(
            (*given, *map(t.symmetric, symmetric)), distributes=True, units=tuple(units), invertible=invertible
        )

    def read(self, term: Term) -> Polynomial:
        return super().read((expansion(term) or term) if term.op == "matrix_power" else term)

    def pair(self, left: Term, right: Term) -> Polynomial | None:
        undone = [(a.args[0], b.args[0]) for a, b in [(right, left)] if a.op == b.op == "transpose"]
        if (left, right) in self.units or any(Algebra.pair(self, *pair) == ONE for pair in undone):
            return ONE
        return super().pair(left, right)

    def undo(self, factor: Term) -> Term | None:
        """The inverse of a square factor, where it is known to have one."""
        if factor.op == "identity":
            return factor
        if partner := next((b for a, b in self.units if a == factor and a.shape.is_square), None):
            return partner
        if factor.op == "inverse":
            return factor.args[0]
        if factor.op == "transpose" and (inner := self.undo(factor.args[0])):
            return self.term(inner.T)
        return factor.inv() if factor in self.invertible else None

    def equal(self, left: Term, right: Term) -> bool:
        return left.shape == right.shape and not self.read(left - right)

    def cores(self, matrix: Term) -> Iterator[tuple[Term, Term, Term]]:
        """(L, N, R) with matrix = LNR, where L and R are invertible factors that start and end some of its terms."""
        words, unit = [one.matrices for one in self.read(matrix) if one.matrices], t.filled("identity", matrix.shape)
        ends = (
            [
                (end, undone)
                for end in dict.fromkeys([unit, *(word[side] for word in words)])
                if (undone := self.undo(end))
            ]
            for side in (0, -1)
        )
        for (left, before), (right, after) in product(*ends):
            yield left, written(self.read(before * matrix * after), matrix.shape), right

    def updates(self, matrix: Term) -> Iterator[tuple[Term, Term, Term]]:
        """(A, U, V) with matrix = A(I + UV), where VU is a scalar if it can be, or else in one fixed spelling."""
        terms = self.read(matrix)
        for base, change in (terms, terms[::-1]) if len(terms) == 2 else ():
            undone = self.undo(base.matrices[0]) if len(base.matrices) == 1 else None
            if (base.matrices and not undone) or len(change.matrices) < 2:
                continue
            word = (*([undone] if undone else []), *change.matrices)
            turns = [(word[:k], word[k:]) for k in range(1, len(word) + 1)]
            first, rest = min(turns, key=lambda turn: (not turn[0][-1].shape.is_column, str(turn[1] + turn[0])))
            shape = t.Shape(matrix.shape.rows, first[-1].shape.cols)
            U = written(collected([replace(change.scaled(base**-1), matrices=first)]), shape)
            yield written((base,), matrix.shape), U, written((replace(ONE[0], matrices=rest),), shape.T)
