"""The subject of a hypothesis that was given in words, as a value, a family, or the rows or columns of a matrix."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.terms import (
    Term,
    eq,
    filled,
    forall,
    from_size,
    implies,
    symbol,
)
from verify.reading.context.state import Hypothesis
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.notation.rewriting import name, reindexed
from verify.reading.syntax.tree import Node

_COUNTS, _WIDTHS = ("n", "N", "m", "M"), ("d", "D", "p")


@dataclass(frozen=True)
class Subject:
    """The subject of a hypothesis, in the several ways in which words may speak of it."""

    scope: Scope
    said: Hypothesis
    member: Term | None = None  # one of its family, which stands in for it

    def of(self, node: Node) -> Term:
        return self.scope.sizes.fresh(self.scope.value(node))

    @property
    def value(self) -> Term:
        return self.of(self.said.subject) if self.member is None else self.scope.sizes.fresh(self.member)

    def detail(self, at: int = 0) -> Term:
        return self.of(self.said.details[at])

    @property
    def square(self) -> Term:
        value = self.value
        if value.shape.is_vector or self.said.part in ("rows", "columns", "entries"):
            raise MisfitError("only a matrix has this property")
        return algebra.squared(self.scope, value, "use as a square matrix")

    def members(self, node: Node) -> tuple[Term, Term] | None:
        """For a family, a new index and the member at it."""
        scope, form = self.scope, self.scope.alphabet.form(node)
        indices = [position for position in form.positions if scope.alphabet.is_index(position)] if form else []
        if not indices:
            return None
        if len(indices) > 1:
            raise UnsupportedError("it is not said which index is meant")
        letter = f"§{len(scope.indices)}"
        index = scope.sizes.open_index(scope.index_name("r"), scope.occurrence("members"))
        with scope.indexing(letter, index):
            member = self.of(reindexed(node, {indices[0]: name(letter)}))
        return scope.sizes.fresh(index), member

    def stack(self, node: Node) -> Term | None:
        """A family as the entries of a column, or as the rows of a matrix."""
        if (found := self.members(node)) is None:
            return None
        index, member = found
        part = member.args[0] if member.op == "transpose" else member
        if part.op not in ("entry", "row", "column") or index in part.args[0].free:
            raise UnsupportedError("the members of the family are not parts of one array")
        whole = part.args[0]
        return upright(whole) if part.op == "entry" else whole.T if part.op == "column" else whole

    def lines(self, *, usually: str) -> Term:
        """The matrix whose columns are what is spoken of. `usually` that is the "samples" or the "features"."""
        part, stack = self.said.part, self.stack(self.said.subject)
        if stack is not None:
            return stack if stack.shape.is_column or (part or usually) == "features" else algebra.transposed(stack)
        value = self.value
        if value.is_scalar:
            raise MisfitError("a single number has no such property")
        if value.shape.is_vector:
            return upright(value)
        if part == "entries" or not (part or usually):
            raise UnsupportedError("it is not said whether the rows or the columns are meant")
        if part not in ("rows", "columns"):
            part = "rows" if self._has_samples_as_rows() == ((part or usually) == "samples") else "columns"
        return algebra.transposed(value) if part == "rows" else value

    def _has_samples_as_rows(self) -> bool:
        context, form = self.scope.context, self.scope.alphabet.form(self.said.subject)
        if form is None:
            return True
        ties = [tie for tie in context.ties.values() if tie.holder.plain == form.ident.plain]
        declared = context.declared(form.key)
        sides = [getattr(side, "text", "") for side in (declared.rows, declared.cols)] if declared else ["", ""]
        habit = context.habits.get(("lines", form.ident.plain))
        rows = habit != "columns" and not (sides[0] in _WIDTHS and sides[1] in _COUNTS)
        if any(tie.by_columns for tie in ties) and not any(not tie.by_columns for tie in ties):
            rows = sides[0] in _COUNTS and sides[1] in _WIDTHS
        notes = {
            True: f"the samples are the rows of {form.latex}",
            False: f"the samples are the columns of {form.latex}",
        }
        options = [Option(rows, notes[rows]), Option(not rows, notes[not rows], 0.5, Trust.NEVER)]
        return self.scope.choices.choose(("samples", form.ident.plain), options)

    def ones(self, like: Term) -> Term:
        return filled("ones", self.scope.sizes.shape(like.shape.rows, ONE))

    def count(self, like: Term) -> Term:
        return from_size(self.scope.sizes.resolved(like.shape.rows))

    def each_entry(self, value: Term, holds: Callable[[Term], Term]) -> Term:
        if value.is_scalar:
            return holds(value)
        sides = [side for side in (value.shape.rows, value.shape.cols) if side is not ONE]
        indices = [algebra.across(self.scope, letter, side) for letter, side in zip("rs", sides, strict=False)]
        statement = holds(algebra.entry(self.scope, value, *indices))
        return forall([self.scope.sizes.fresh(index) for index in indices], statement)

    def each_diagonal(self, square: Term, holds: Callable[[Term], Term]) -> Term:
        if square.is_scalar:
            return holds(square)
        index = algebra.across(self.scope, "r", square.shape.rows)
        statement = holds(algebra.entry(self.scope, square, index, index))
        return forall(self.scope.sizes.fresh(index), statement)

    def zero_where(self, value: Term, outside: Callable[[Term, Term], Term]) -> Term:
        scope = self.scope
        if scope.sizes.is_unknown(value.shape.cols):
            value = algebra.squared(scope, value, "use as a square matrix")
        row, col = algebra.across(scope, "r", value.shape.rows), algebra.across(scope, "s", value.shape.cols)
        zero = eq(algebra.entry(scope, value, row, col), 0)
        row, col = scope.sizes.fresh(row), scope.sizes.fresh(col)
        return forall([row, col], implies(outside(row, col), zero))

    def equals(self, other: Term, value: Term | None = None) -> Term:
        return eq(*algebra.alike(self.scope, "equate", self.value if value is None else value, other))

    def times(self, *factors: Term) -> Term:
        return algebra.chained(self.scope, factors)

    def unnamed(self, letter: str, like: Term | None = None) -> Term:
        """A number, or a vector that a matrix can multiply, which the text speaks of without naming it."""
        text = rf"{letter}_{{{self.value.latex()}}}"
        return symbol(text) if like is None else symbol(text, self.scope.sizes.shape(like.shape.cols, ONE))


Property = Callable[[Subject], Term]


def upright(vector: Term) -> Term:
    return algebra.transposed(vector) if vector.shape.is_vector and not vector.shape.is_column else vector
