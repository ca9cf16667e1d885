"""Gradients and Hessians by differentials, with the steps that lead to them. Each step is still to be proved."""

from collections.abc import Iterable
from dataclasses import dataclass

from derivations.search.algebra import CHANGE
from derivations.search.differentials import NoDerivative, differential
from derivations.search.entrywise import shortened, without_indices
from derivations.search.linear import adjoint, matrix_of, unit
from derivations.search.tidy import expand, tidy
from derivations.terms import Term, TermLike, as_term, derivative, eq, fresh, inner, renamed, same

__all__ = ["Derived", "NoDerivative", "Working", "direction", "gradient", "hessian"]


@dataclass(frozen=True)
class Working:
    """A statement, with the reason for it: prose with LaTeX between dollar signs."""

    reason: str
    statement: Term


@dataclass(frozen=True)
class Derived:
    """A derivative worked out. The last step equates it with `result`."""

    steps: tuple[Working, ...]

    @property
    def statement(self) -> Term:
        return self.steps[-1].statement

    @property
    def result(self) -> Term:
        return self.statement.args[1]

    def _repr_latex_(self) -> str:
        lines = r" \\ ".join(step.statement.latex() for step in self.steps)
        return rf"$$\begin{{gathered}}{lines}\end{{gathered}}$$"


def direction(variable: Term, *avoid: Term) -> Term:
    """The free symbol dx, for a change in x."""
    return fresh(renamed(variable, CHANGE + variable.name), avoid)


def gradient(f: TermLike, x: TermLike, given: Iterable[Term] = ()) -> Derived:
    """The derivative of f by a symbol or by one of its entries. Hypotheses, such as symmetry, shorten the result.

    It has the shape of x for a scalar f, and that of f for a scalar x; of a column by a column, it is the Jacobian.
    """
    f, x = as_term(f), as_term(x)
    return Derived(tuple(_steps(derivative(f, x), f, x, tuple(given))))


def hessian(f: TermLike, x: TermLike, second: "TermLike | None" = None, given: Iterable[Term] = ()) -> Derived:
    """The derivative by `second` (x again, unless given) of the derivative by x.

    By a matrix X the Hessian has four indices, so the result is its action on a direction: the gradient of ⟨∇f, dX⟩.
    """
    f, x, given = as_term(f), as_term(x), tuple(given)
    second = x if second is None else as_term(second)
    # What holds only at the point, such as the symmetry of x, does not hold nearby and cannot be differentiated.
    moving = second.args[0] if second.op == "entry" else second
    first = gradient(f, x, [fact for fact in given if moving not in fact.free])
    sought, slope = first.statement.args
    if not (second.is_scalar or (slope.shape.is_column and second.shape.is_column)):
        change = direction(x, f)
        sought, slope = inner(sought, change), inner(slope, change)
    return Derived(tuple(_steps(derivative(sought, second), slope, second, given)))


def _steps(sought: Term, f: Term, x: Term, given: tuple[Term, ...]) -> Iterable[Working]:
    if x.is_scalar:
        yield _by_scalar(sought, f, x, given)
        return
    change = direction(x, sought)
    if not same(matrix_form := without_indices(f), f):
        yield Working("Write the sums as matrix products, which have simple rules.", eq(f, tidy(matrix_form, given)))
    moved = differential(matrix_form, x, change)
    shown = shortened(moved, given)
    if f.is_scalar:
        result = shortened(adjoint(moved, change, as_term(1)), given)
        if not x.shape.is_vector and any(part.op == "identity" for part in result.walk()):
            result = expand(result, given)  # S⁻¹ − S⁻¹AS⁻¹, not S⁻¹(I − AS⁻¹)
        left, collected = inner(sought, change), inner(result, change)
    else:
        result = shortened(matrix_of(shown, change, given), given)
        left, collected = sought * change, result * change
    yield Working(
        f"Move ${x.latex()}$ by a small ${change.latex()}$ and keep the terms of first order, "
        "by the product and chain rules.",
        eq(left, shown),
    )
    if shown.latex() != collected.latex():
        why = "A number equals its transpose" if x.shape.is_column else "A trace survives transposing and rotating"
        how = f"{why}, so every term can be turned to end in" if f.is_scalar else "Gather everything that multiplies"
        yield Working(f"{how} ${change.latex()}$.", eq(shown, collected))
    yield Working(f"This holds for every ${change.latex()}$, so the factors in front of it agree.", eq(sought, result))


def _by_scalar(sought: Term, f: Term, x: Term, given: tuple[Term, ...]) -> Working:
    if x.op != "entry":
        result = shortened(differential(f, x, as_term(1)), given)
        return Working("Differentiate term by term, by the product and chain rules.", eq(sought, result))
    whole, row, col = x.args
    basis = unit(whole.shape, row, x.data[0]) * unit(whole.shape.T, col, x.data[1]).T
    return Working(
        f"By the chain rule; the other entries of ${whole.latex()}$ stay fixed, "
        f"so only the terms with ${x.latex()}$ in them change.",
        eq(sought, shortened(differential(f, whole, basis), given)),
    )
