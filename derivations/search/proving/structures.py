"""Inverses and determinants of matrices with a structure, written out in those of their parts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, Unsupported, rules
from derivations.kernel.lemmas import determinants, matrices
from derivations.search.proving.context import Context
from derivations.search.proving.hints import Hint, Prover
from derivations.search.proving.patterns import patterned
from derivations.search.proving.relations import Attempt, replaced, rewritten
from derivations.search.proving.steps import congruence, flipped, transitive
from derivations.search.proving.words import Words
from derivations.terms import Term


def _blocks(matrix: Term) -> list[Term] | None:
    rows = matrix.args if matrix.op == "vstack" else ()
    found = [block for row in rows if row.op == "hstack" and len(row.args) == 2 for block in row.args]
    return found if len(rows) == 2 and len(found) == 4 and found[0].shape.is_square else None


def _is_zero(block: Term) -> bool:
    return block == t.filled("zeros", block.shape) or block.op == "zeros"


def _is_outer_product(matrix: Term) -> bool:
    matrix = matrix.args[0] if matrix.op == "neg" else matrix
    return matrix.op == "mul" and matrix.args[0].shape.is_column and not matrix.args[0].is_scalar


def _less(corner: Term, product: Term) -> Term:
    return -product if _is_zero(corner) else corner - product


@dataclass(frozen=True)
class Structures:
    """Each method gives ways to a theorem `inverse = …` or `determinant = …`, the likeliest first."""

    goal: Term
    context: Context
    prove: Prover

    @cached_property
    def words(self) -> Words:
        return Words.of(
            self.context, (A for A, op in patterned(self.context).items() if op == "ne" and A.shape.is_square)
        )

    def use(self, lemma: Theorem) -> Theorem:
        return rules.detach(lemma, self.prove(lemma.conclusion.args[0], self.context))

    def by_factors(self, matrix: Term, left: Term, right: Term, *known: Theorem) -> Theorem:
        """det(matrix) = det(left) det(right), with those of the two that are known written out."""
        split = congruence(self.prove(t.eq(matrix, left * right), self.context), t.det)
        result = transitive(split, rules.certify(t.eq(t.det(left * right), t.det(left) * t.det(right))))
        for equation in known:
            side = partial(replaced, result.conclusion.args[1], equation.conclusion.args[0])
            result = transitive(result, congruence(equation, side))
        return result

    def is_triangular(self, matrix: Term, kinds: tuple[str, ...] = ("ne", *t.ORDERS)) -> bool:
        if matrix.op in ("add", "neg", "mul", "div", "transpose", "matrix_power"):
            kinds = ("ne",) if matrix.op == "mul" and not any(arg.is_scalar for arg in matrix.args) else kinds
            return all(arg.is_scalar or self.is_triangular(arg, kinds) for arg in matrix.args)
        return matrix.op in ("diag", "identity") or patterned(self.context).get(matrix) in kinds

    def factorings(self, op: str, matrix: Term) -> Iterator[tuple[Term, Term, Term]]:
        """matrix = LNR, where N is a plain symbol or what the goal also takes the inverse or the determinant of."""
        others = [p.args[0] for p in t.unnamed(self.goal).walk() if p.op == op and p.args[0] != matrix]
        others = [other for other in others if (len(str(other)), str(other)) < (len(str(matrix)), str(matrix))]
        cores = [*self.words.cores(matrix)] if matrix.op in ("add", "mul") else []
        self.context.budget.spend(20 * len(cores))
        for left, core, right in sorted(cores, key=lambda found: found[1].op != "identity"):
            known = core.op == "identity" or (core.op in ("symbol", "diag") and (op == "det" or self.words.undo(core)))
            if same := next((other for other in others if self.words.equal(core, other)), core if known else None):
                yield left, same, right

    def inverses(self, matrix: Term) -> Iterator[Hint]:
        def checked(guess: Term) -> Theorem:
            return self.use(matrices.unique_inverse(matrix, guess))

        if matrix.op == "kron" and all(arg.shape.is_square for arg in matrix.args):
            yield partial(checked, t.kron(*(arg.inv() for arg in matrix.args)))
        if self.is_triangular(matrix, ("ne",)):
            yield partial(self._diagonal_inverse, matrix)
        for left, core, right in self.factorings("inverse", matrix):
            after, before = (self.words.undo(side) or side for side in (left, right))
            yield partial(checked, before * (core if core.op == "identity" else core.inv()) * after)
        if (blocks := _blocks(matrix)) and (_is_zero(blocks[1]) or _is_zero(blocks[2])):
            A, B, C, D = blocks
            yield partial(checked, t.block([[A.inv(), -A.inv() * B * D.inv()], [-D.inv() * C * A.inv(), D.inv()]]))
        for base, change in (matrix.args, matrix.args[::-1]) if matrix.op == "add" and len(matrix.args) == 2 else ():
            if _is_outer_product(change) and (undone := self.words.undo(base)):  # Sherman and Morrison's formula
                yield partial(checked, undone - undone * change * undone / (1 + t.trace(undone * change)))

    def pseudo_inverses(self, matrix: Term) -> Iterator[Hint]:
        guesses = [t.pinv(matrix.args[0]).T] if matrix.op == "transpose" else []
        if matrix.op == "mul" and matrix.args[0] == matrix.args[1].T:
            guesses.append(t.pinv(matrix.args[1]) * t.pinv(matrix.args[1]).T)
        if matrix.op == "mul" and matrix.args[1] == matrix.args[0].T:
            guesses.append(t.pinv(matrix.args[0]).T * t.pinv(matrix.args[0]))
        return (partial(self.use, matrices.unique_pseudo_inverse(matrix, guess)) for guess in guesses)

    def _diagonal_inverse(self, matrix: Term) -> Theorem:
        bare = {A: t.diag(t.diagonal(A)) for A in patterned(self.context) if A.op == "symbol" and A.shape.is_square}
        is_listed = matrix.op == "diag" and matrix.args[0].shape.is_column
        entries = matrix.args[0] if is_listed else t.diagonal(t.substitute(matrix, bare))
        nonzero, then = rules.split(self.use(matrices.diagonal_inverse(matrix, entries)))
        return rules.detach(then, nonzero)

    def determinants(self, matrix: Term) -> Iterator[Hint]:
        if matrix.op == "kron" and all(arg.shape.is_square for arg in matrix.args):
            yield partial(determinants.kronecker, *matrix.args)
        if blocks := _blocks(matrix):
            yield from self._block_determinants(*blocks)
        yield from (partial(self._conjugated, matrix, *found) for found in self.factorings("det", matrix))
        if self.is_triangular(matrix):
            yield partial(self.use, determinants.triangular(matrix))
        if matrix.op == "mul" and all(arg.shape == matrix.shape and self.is_triangular(arg) for arg in matrix.args):
            yield partial(self._of_triangles, matrix)
        if matrix.op == "add":
            yield from (partial(self._updated, matrix, *found) for found in self.words.updates(matrix))

    def _of_triangles(self, product: Term) -> Theorem:
        left, right = product.args
        return self.by_factors(product, left, right, *(self.use(determinants.triangular(a)) for a in (left, right)))

    def _block_determinants(self, A: Term, B: Term, C: Term, D: Term) -> Iterator[Hint]:
        """Eliminating by an invertible corner leaves two block triangular factors."""

        def factored(*factors: tuple[Term, ...]) -> Theorem:
            lower, upper = (t.block([blocks[:2], blocks[2:]]) for blocks in factors)
            known = [self.use(determinants.block_triangular(*blocks)) for blocks in factors]
            return self.by_factors(t.block([[A, B], [C, D]]), lower, upper, *known)

        if _is_zero(B) or _is_zero(C):
            yield partial(self.use, determinants.block_triangular(A, B, C, D))
        I, J = (t.filled("identity", corner.shape) for corner in (A, D))
        above, below = (t.filled("zeros", side.shape) for side in (B, C))
        seen = {*t.unnamed(self.goal).walk()}
        plain = [corner.is_scalar or corner.op == "identity" for corner in (A, D)]
        if A.inv() in seen or (plain[0] and D.inv() not in seen):
            yield partial(factored, (I, above, C * A.inv(), J), (A, B, below, _less(D, C * A.inv() * B)))
        if D.inv() in seen or plain[1]:
            yield partial(factored, (I, B * D.inv(), below, J), (_less(A, B * D.inv() * C), above, C, D))

    def _conjugated(self, matrix: Term, left: Term, core: Term, right: Term) -> Theorem:
        if matrix.op == "mul" and all(arg.shape.is_square for arg in matrix.args) and not self.words.units:
            raise ProofError("the normal form takes this product apart by itself")
        split = congruence(self.prove(t.eq(matrix, left * core * right), self.context), t.det)
        if self.words.undo(left) != right:
            return split
        return transitive(split, self.prove(t.eq(split.conclusion.args[1], t.det(core)), self.context))

    def _updated(self, matrix: Term, base: Term, U: Term, V: Term) -> Theorem:
        turned = determinants.sylvester(U, V.T)
        return self.by_factors(matrix, base, turned.conclusion.args[0].args[0], turned)

    def equations(self, part: Term) -> Iterator[Hint]:
        ways = {"inverse": self.inverses, "pinv": self.pseudo_inverses, "det": self.determinants}
        if part.op in ways and not part.args[0].is_scalar and part.free <= self.goal.free:
            yield from ways[part.op](part.args[0])


def written_out(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """The goal, with each such inverse and determinant replaced. That reaches inside logarithms and other inverses."""
    structures, equations = Structures(goal, context, prove), []
    for part in t.unnamed(goal).walk():
        with suppress(ProofError, Unsupported, t.ShapeError):
            for way in structures.equations(part):
                with suppress(ProofError, Unsupported):
                    equations.append(prove.justified(way(), context))
                    break
    if equations:
        yield partial(rewritten, goal, context, prove, equations)


def characterised(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """An inverse or a pseudo-inverse is whatever satisfies the equations that define it."""
    lemmas = {"inverse": matrices.unique_inverse, "pinv": matrices.unique_pseudo_inverse}

    def attempt(named: Term, other: Term, turn: bool) -> Theorem:
        theorem = Structures(goal, context, prove).use(lemmas[named.op](named.args[0], other))
        return flipped(theorem) if turn else theorem

    for turn, (side, other) in enumerate((goal.args, goal.args[::-1])):
        if (named := t.unnamed(side)).op in lemmas and not side.is_scalar:
            yield partial(attempt, named, other, bool(turn))
            return
