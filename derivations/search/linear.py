"""Reading the coefficient off a term that is linear in one symbol."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from operator import add, mul

from derivations.search.differentials import NoDerivative, apart_from, unused
from derivations.search.monomials import Monomial, factors, written
from derivations.search.tidy import Algebra
from derivations.terms import (
    SCALAR,
    Shape,
    Term,
    axis,
    build,
    diag,
    diagonal,
    filled,
    hadamard,
    inner,
    substitute,
    summation,
)


def unit(length: Shape, position: Term, origin: int) -> Term:
    """The column of the given height that is 1 at `position` and 0 elsewhere."""
    return Term("column", (filled("identity", Shape(length.rows, length.rows, (origin, origin))), position), origin)


def adjoint(term: Term, change: Term, weight: Term) -> Term:
    """G such that ⟨weight, term⟩ = ⟨G, change⟩. A subterm that occurs twice adds up its weights before passing on."""
    weights = {term: [weight]}
    found = []
    for part in _parents_first(term, change):
        if part not in weights:
            continue
        total = reduce(add, weights[part])
        if part == change:
            found.append(total)
        elif part.op in _ADJOINTS:
            for place, arg in enumerate(part.args):
                if change in arg.free:
                    weights.setdefault(arg, []).append(_ADJOINTS[part.op](part, place, total))
        else:
            found.append(_whole(apart_from(part, total), change, total))
    return reduce(add, found) if found else filled("zeros", change.shape)


def _parents_first(term: Term, change: Term) -> list[Term]:
    order: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in order and change in part.free:
            for arg in reversed(part.args if part.op in _ADJOINTS else ()):
                visit(arg)
            order[part] = None

    visit(term)
    return [*reversed(order)]


def _whole(term: Term, change: Term, weight: Term) -> Term:
    """For operators that no weight passes through: sums and cases part by part, and the rest entry by entry."""
    if term.op == "sum":
        return summation(term.args[0], adjoint(term.body, change, weight))
    if term.op == "cases":
        return term.with_args(*(arg if arg.is_statement else adjoint(arg, change, weight) for arg in term.args))
    if term.op == "expect":
        return term.with_args(adjoint(term.args[0], change, weight))
    if term.op == "named":
        return adjoint(term.args[0], change, weight)
    shape = change.shape
    row = unused(axis("i", shape.rows, shape.origin[0]), [term, weight])
    col = unused(axis("j", shape.cols, shape.origin[1]), [term, weight, row])
    basis = unit(shape, row, shape.origin[0]) * unit(shape.T, col, shape.origin[1]).T
    return build(row, col, inner(weight, substitute(term, {change: basis})))


def _scaling(part: Term, place: int, weight: Term) -> Term:
    own, other = part.args[place], part.args[1 - place]
    if own.is_scalar:
        return inner(other, weight) if not other.is_scalar else weight * other
    return other * weight if other.is_scalar else hadamard(weight, other)


def _product(part: Term, place: int, weight: Term) -> Term:
    left, right = part.args
    if left.is_scalar or right.is_scalar:
        return _scaling(part, place, weight)
    return left.T * weight if place else weight * right.T


def _quotient(part: Term, place: int, weight: Term) -> Term:
    if place:
        raise NoDerivative(f"{part} is not linear")
    share = weight / part.args[1]
    return inner(filled("ones", share.shape), share) if part.args[0].is_scalar else share


def _selection(part: Term, place: int, weight: Term) -> Term:
    shape = part.args[0].shape
    if part.op == "row":
        return unit(shape, part.args[1], part.data) * weight
    if part.op == "column":
        return weight * unit(shape.T, part.args[1], part.data).T
    return weight * (unit(shape, part.args[1], part.data[0]) * unit(shape.T, part.args[2], part.data[1]).T)


_ADJOINTS: dict[str, Callable[[Term, int, Term], Term]] = {
    "add": lambda part, place, weight: weight,
    "neg": lambda part, place, weight: -weight,
    "transpose": lambda part, place, weight: weight.T,
    "mul": _product,
    "hadamard": _scaling,
    "div": _quotient,
    "trace": lambda part, place, weight: weight * filled("identity", part.args[0].shape),
    "diag": lambda part, place, weight: diagonal(weight) if part.args[0].shape.is_column else diagonal(weight).T,
    "diagonal": lambda part, place, weight: diag(weight),
    **dict.fromkeys(("entry", "row", "column"), _selection),
}


def matrix_of(term: Term, change: Term, given: Iterable[Term] = ()) -> Term:
    """M such that term = M · change, for columns."""
    algebra = Algebra.assuming(given)
    shape = Shape(term.shape.rows, change.shape.rows, (term.shape.origin[0], change.shape.origin[0]))
    parts = [_matrix_of(monomial, term.shape, change, algebra) for monomial in algebra.read(term)]
    return reduce(add, parts) if parts else filled("zeros", shape)


def _matrix_of(monomial: Monomial, shape: Shape, change: Term, algebra: Algebra) -> Term:
    for place, (base, _) in enumerate(monomial.scalars):
        if change in base.free:
            rest = replace(monomial, scalars=monomial.scalars[:place] + monomial.scalars[place + 1 :])
            return written((rest,), shape) * adjoint(base, change, filled("ones", SCALAR)).T
    *before, last = monomial.matrices
    front = reduce(mul, before, written((monomial.coefficient,), SCALAR))
    if change not in front.free:
        if last == change:
            return front * filled(
                "identity", Shape(change.shape.rows, change.shape.rows, (change.shape.origin[0],) * 2)
            )
        if last.op == "add":
            return front * matrix_of(last, change, algebra.given)
        if last.op == "sum":
            return front * summation(last.args[0], matrix_of(last.body, change, algebra.given))
        if last.op == "hadamard":
            parts = factors(last, "hadamard")
            moving = next(part for part in parts if change in part.free)
            fixed = reduce(hadamard, [part for part in parts if part != moving])
            return front * diag(fixed) * matrix_of(moving, change, algebra.given)
        if last.op == "div":
            reciprocal = filled("ones", last.shape) / last.args[1]
            return front * matrix_of(hadamard(reciprocal, last.args[0]), change, algebra.given)
    whole = written((monomial,), shape)
    row = unused(axis("i", shape.rows, shape.origin[0]), [whole])
    picked = unit(shape, row, shape.origin[0])
    return summation(row, picked * adjoint(whole, change, picked).T)
