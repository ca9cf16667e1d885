"""Builders of statements, and the claim: a statement with its hypotheses. `<`, `<=`, `>` and `>=` build them too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from derivations.terms.assumptions import with_assumptions
from derivations.terms.shapes import ShapeError
from derivations.terms.term import Term, TermLike, as_term
from derivations.terms.values import apply, filled

TRUE, FALSE = Term("and"), Term("or")


def relation(op: str, left: TermLike, right: TermLike) -> Term:
    """Any relation, in which a bare 0 takes the shape of the other side."""
    left, right, zero = as_term(left), as_term(right), as_term(0)
    if right == zero:
        right = filled("zeros", left.shape)
    elif left == zero:
        left = filled("zeros", right.shape)
    return Term(op, (left, right))


def eq(left: TermLike, right: TermLike) -> Term:
    return relation("eq", left, right)


def ne(left: TermLike, right: TermLike) -> Term:
    return relation("ne", left, right)


def semidefinite(left: TermLike, right: TermLike = 0) -> Term:
    """left ⪰ right: the difference is symmetric and positive semidefinite."""
    return relation("succeq", left, right)


def definite(left: TermLike, right: TermLike = 0) -> Term:
    """left ≻ right: the difference is symmetric and positive definite."""
    return relation("succ", left, right)


def all_of(*parts: TermLike) -> Term:
    return as_term(parts[0]) if len(parts) == 1 else apply("and", *parts)


def any_of(*parts: TermLike) -> Term:
    return as_term(parts[0]) if len(parts) == 1 else apply("or", *parts)


def negation(statement: TermLike) -> Term:
    return apply("not", statement)


def implies(premise: TermLike, conclusion: TermLike) -> Term:
    return apply("implies", premise, conclusion)


def iff(left: TermLike, right: TermLike) -> Term:
    return apply("iff", left, right)


def _quantified(op: str, variables: Term | Sequence[Term], statement: TermLike) -> Term:
    result = as_term(statement)
    for variable in reversed([variables] if isinstance(variables, Term) else variables):
        result = apply(op, variable, result)
    return result


def forall(variables: Term | Sequence[Term], statement: TermLike) -> Term:
    return _quantified("forall", variables, statement)


def exists(variables: Term | Sequence[Term], statement: TermLike) -> Term:
    return _quantified("exists", variables, statement)


def symmetric(value: TermLike) -> Term:
    return apply("symmetric", value)


def invertible(value: TermLike) -> Term:
    return apply("invertible", value)


def full_column_rank(value: TermLike) -> Term:
    return apply("full_column_rank", value)


def convex(value: TermLike, variable: TermLike) -> Term:
    return apply("convex", variable, value)


def strictly_convex(value: TermLike, variable: TermLike) -> Term:
    return apply("strictly_convex", variable, value)


def differentiable(value: TermLike, variable: TermLike, at: "TermLike | None" = None) -> Term:
    return apply("differentiable", variable, value, variable if at is None else at)


def minimises(point: TermLike, value: TermLike, variable: TermLike) -> Term:
    """`value`, as a function of `variable`, is nowhere smaller than at `point`."""
    return apply("minimises", variable, value, point)


def subgradient(slope: TermLike, value: TermLike, variable: TermLike, at: "TermLike | None" = None) -> Term:
    """slope ∈ ∂value(at)."""
    return apply("subgradient", variable, value, variable if at is None else at, slope)


def converges(step: TermLike, variable: TermLike, limit: TermLike) -> Term:
    """Repeating variable ← step tends to `limit` from every start."""
    return apply("converges", variable, step, limit)


def conjuncts(statement: Term) -> list[Term]:
    return [part for arg in statement.args for part in conjuncts(arg)] if statement.op == "and" else [statement]


@dataclass(frozen=True, init=False)
class Claim:
    """For all sizes and values of the free symbols that satisfy `given`, the statement holds where it is defined."""

    statement: Term
    given: tuple[Term, ...]
    name: str

    def __init__(self, statement: TermLike, given: Iterable[TermLike] = (), name: str = "") -> None:
        parts = with_assumptions([*map(as_term, (statement, *given))])
        for part in parts:
            if not part.is_statement:
                raise ShapeError(f"{part} is a value; a claim needs a statement, such as eq(left, right)")
        self.__dict__.update(statement=parts[0], given=parts[1:], name=name)

    @property
    def free(self) -> frozenset[Term]:
        return self.statement.free.union(*(hypothesis.free for hypothesis in self.given))

    def _repr_latex_(self) -> str:
        given = r" \quad \text{given } " + r",\ ".join(part.latex() for part in self.given) if self.given else ""
        return f"$\\displaystyle {self.statement.latex()}{given}$"
