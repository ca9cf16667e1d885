"""Multiplying, transposing and bracketing sums of products of matrices, under some hypotheses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import mul

from derivations.search.facts import said_symmetric, under
from derivations.search.monomials import Monomial, Polynomial, collected, content, factors, key, written
from derivations.terms import (
    Shape,
    Term,
    conjuncts,
    filled,
    from_size,
    inner,
)

ONE: Polynomial = (Monomial(),)

CHANGE = r"\mathrm{d}"  # in front of a name, it names a small change


def atom(term: Term) -> Polynomial:
    return (Monomial(scalars=((term, 1),)) if term.is_scalar else Monomial(matrices=(term,)),)


def scaled(polynomial: Polynomial, by: Monomial) -> Polynomial:
    return tuple(replace(by.scaled(monomial), matrices=monomial.matrices) for monomial in polynomial)


def _transposes(term: Term) -> int:
    return 0 if term.op == "named" else (term.op == "transpose") + sum(map(_transposes, term.args))


def preference(term: Term) -> tuple[object, ...]:
    """The order of preference among equal scalars: gᵀdθ, 1ᵀv, tr(AB) to tr(BᵀAᵀ), few brackets, θᵀXᵀy to yᵀXθ."""
    chain, text = factors(term.args[0] if term.op == "trace" else term), term.latex()
    ends_in_change = chain[-1].op == "symbol" and chain[-1].name.startswith(CHANGE)
    turns = _transposes(term) if term.op == "trace" else 0
    return not ends_in_change, chain[-1].op == "ones", turns, text.count("("), text


def _is_unit(term: Term) -> bool:
    return term.op == "column" and term.args[0].op == "identity"


@dataclass(frozen=True)
class Algebra:
    """The rewriting rules, under some hypotheses."""

    given: tuple[Term, ...] = ()
    distributes: bool = False
    splits: bool = False

    @staticmethod
    def assuming(given: Iterable[Term]) -> "Algebra":
        return Algebra(tuple(part for hypothesis in given for part in conjuncts(hypothesis)))

    def term(self, term: Term) -> Term:
        return self.with_tidy_arguments(term) if term.is_statement else self.write(self.read(term), term.shape)

    def read(self, term: Term) -> Polynomial:
        rule = RULES.get(term.op)
        return collected(rule(self, term)) if rule else atom(self.with_tidy_arguments(term))

    def write(self, polynomial: Polynomial, shape: Shape) -> Term:
        """With a common scalar in front of the sum, unless it is a bare number in a short scalar sum."""
        if len(polynomial) > 1:
            common = content(polynomial)
            if common.scalars or (common.number != 1 and not shape.is_scalar):
                rest = written(scaled(polynomial, common**-1), shape)
                return written(scaled(atom(rest), common), shape)
        return written(polynomial, shape)

    def with_tidy_arguments(self, term: Term) -> Term:
        """The same operator, on tidied arguments."""
        if term.op in ("index", "named"):
            return term
        binds = len(term.bound)
        body = [self.within(term).term(term.body)] if binds else []
        return term.with_args(*term.bound, *body, *map(self.term, term.args[binds + len(body) :]))

    def within(self, binder: Term) -> "Algebra":
        return replace(self, given=under(binder, self.given))

    # Products.

    def grouped(self, polynomial: Polynomial, shape: Shape) -> Monomial:
        """A non-zero polynomial as one monomial, with a bracket if need be."""
        if len(polynomial) == 1:
            return polynomial[0]
        common = content(polynomial)
        if all(monomial.number < 0 for monomial in polynomial):
            common = -common
        rest = scaled(polynomial, common**-1)
        spellings = [written(rest, shape)]
        if not shape.is_scalar:
            spellings.append(written(self.transposed(rest), shape.T).T)
        if shape.is_vector:
            return scaled(atom(spellings[0 if shape.is_column else 1]), common)[0]
        return scaled(atom(min(spellings, key=_transposes)), common)[0]

    def times(self, left: Polynomial, right: Polynomial, shapes: tuple[Shape, Shape]) -> Polynomial:
        if not (left and right):
            return ()
        if not self.distributes:
            # A bare coefficient goes into a sum, so that like terms meet; `write` takes it out again.
            spreads = [self._spreads(left, shapes[1]), self._spreads(right, shapes[0])]
            left = left if spreads[1] else (self.grouped(left, shapes[0]),)
            right = right if spreads[0] else (self.grouped(right, shapes[1]),)
        products = (
            scaled(self.chain((*first.matrices, *second.matrices)), first.coefficient.scaled(second))
            for first in left
            for second in right
        )
        return collected(monomial for product in products for monomial in product)

    @staticmethod
    def _spreads(polynomial: Polynomial, other: Shape) -> bool:
        if len(polynomial) != 1 or polynomial[0].matrices:
            return False
        return not other.is_scalar or all(base.op in ("size", "symbol", "pi") for base, _ in polynomial[0].scalars)

    def chain(self, matrices: tuple[Term, ...]) -> Polynomial:
        """A product of matrices, less inverse pairs, and with each stretch that is 1×1 made a scalar."""
        for place, (left, right) in enumerate(pairwise(matrices)):
            if (pair := self.pair(left, right)) is not None:
                before, after = matrices[:place], matrices[place + 2 :]
                parts = (scaled(self.chain((*before, *one.matrices, *after)), one.coefficient) for one in pair)
                return tuple(monomial for part in parts for monomial in part)
        for end, last in enumerate(matrices, 1):
            starts = [place for place in range(end) if matrices[place].shape.T.is_column]
            if last.shape.is_column and starts:
                scalar = self._inner(matrices[starts[-1] : end])
                return scaled(self.chain((*matrices[: starts[-1]], *matrices[end:])), scalar)
        return (Monomial(matrices=matrices),)

    def pair(self, left: Term, right: Term) -> Polynomial | None:
        if any(one.op == "inverse" and key(one.args[0]) == key(other) for one, other in ((left, right), (right, left))):
            return ONE
        if _is_unit(right):
            return self.read(Term("column", (left, right.args[1]), right.data))
        if left.op == "transpose" and _is_unit(unit := left.args[0]):
            return self.read(Term("row", (right, unit.args[1]), unit.data))
        if left.op == "transpose" and left.args[0].op == "ones" and left.args[0].shape.is_column:
            if right.op == "ones" and right.shape.is_column:
                return self.read(from_size(right.shape.rows))
            if right.op == "hadamard" and right.shape.is_column:
                return self.read(inner(*right.args))
        return None

    def _inner(self, matrices: tuple[Term, ...]) -> Monomial:
        spellings = [matrices, tuple(self.flipped(matrix) for matrix in reversed(matrices))]
        return atom(min((reduce(mul, spelling) for spelling in spellings), key=preference))[0]

    # Transposes.

    def transposed(self, polynomial: Polynomial) -> Polynomial:
        return tuple(replace(one, matrices=tuple(map(self.flipped, reversed(one.matrices)))) for one in polynomial)

    def flipped(self, matrix: Term) -> Term:
        if matrix.op == "transpose":
            return matrix.args[0]
        if self._is_symmetric(matrix):
            return matrix
        return filled("ones", matrix.shape.T) if matrix.op == "ones" and not matrix.shape.is_vector else matrix.T

    def _is_symmetric(self, matrix: Term) -> bool:
        if not matrix.shape.is_square:
            return False
        if matrix.op in ("diag", "identity", "ones") or said_symmetric(matrix, self.given):
            return True
        if matrix.op in ("inverse", "pinv", "matrix_power", "expm", "named", "add"):
            inside = replace(self, distributes=False).read(matrix if matrix.op == "add" else matrix.args[0])
            return not collected((*inside, *(-monomial for monomial in self.transposed(inside))))
        return False


Rule = Callable[[Algebra, Term], Iterable[Monomial]]
RULES: dict[str, Rule] = {}  # filled by `tidy`
