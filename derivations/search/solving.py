"""Solving linear equations in matrix notation, and scalar ones through SymPy. The answers are still to be proved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import sympy

from derivations.search.differentials import differential
from derivations.search.facts import plainly_nonnegative
from derivations.search.linear import matrix_of
from derivations.search.monomials import Monomial, Polynomial, content, written
from derivations.search.tidy import Algebra, tidy
from derivations.terms import Shape, Term, eq, filled, scalar, substitute
from derivations.terms.bridge import from_sympy, to_sympy


@dataclass(frozen=True)
class LinearSystem:
    """matrix · unknown = target, or unknown · matrix = target."""

    matrix: Term
    unknown: Term
    target: Term
    on_the_left: bool = True

    @property
    def equation(self) -> Term:
        return eq(self.matrix * self.unknown if self.on_the_left else self.unknown * self.matrix, self.target)

    @property
    def solution(self) -> Term:
        """The only solution, where the matrix is invertible."""
        inverse = self.matrix.inv()
        return tidy(inverse * self.target if self.on_the_left else self.target * inverse)


def _opened(term: Term, unknown: Term) -> Term:
    """With the names of what depends on the unknown written out."""
    if unknown not in term.free:
        return term
    return (
        _opened(term.args[0], unknown)
        if term.op == "named"
        else term.with_args(*(_opened(a, unknown) for a in term.args))
    )


def _degree(term: Term, unknown: Term) -> int:
    """0 for a constant, 1 for an affine function of the unknown, and more for anything else."""
    if term == unknown or unknown not in term.free:
        return int(term == unknown)
    degrees = [_degree(arg, unknown) for arg in term.args]
    if term.op in ("mul", "hadamard"):
        return sum(degrees)
    if term.op == "div":
        return degrees[0] + 2 * degrees[1]
    linear = ("add", "neg", "transpose", "trace", "diag", "diagonal", "entry", "row", "column", "sum")
    return max(degrees) if term.op in linear else 2


def linear_system(equation: Term, unknown: Term, given: Iterable[Term] = ()) -> LinearSystem | None:
    """An equation that is affine in the unknown as a square system, less any common factor; otherwise None."""
    gap = _opened(equation.args[0] - equation.args[1], unknown)
    if gap.shape != unknown.shape or _degree(gap, unknown) != 1:
        return None
    algebra = replace(Algebra.assuming(given), distributes=True)
    terms = algebra.read(gap)
    if not any(unknown in written((monomial,), gap.shape).free for monomial in terms):
        return None
    common = content(terms)
    # Only what cannot be zero is divided out.
    safe = tuple((base, power) for base, power in common.scalars if power < 0 or base.op == "size")
    leading = next(monomial for monomial in terms if unknown in written((monomial,), gap.shape).free)
    factor = Monomial(common.number if leading.number > 0 else -common.number, safe) ** -1
    terms = tuple(monomial.scaled(factor) for monomial in terms)
    whole = written(terms, gap.shape)
    zero = filled("zeros", unknown.shape)
    constant = algebra.read(substitute(whole, {unknown: zero}))
    target = written(tuple(-monomial for monomial in constant), gap.shape)
    linear = algebra.read(differential(whole, unknown, unknown))
    if unknown.is_scalar:
        return LinearSystem(tidy(substitute(written(linear, gap.shape), {unknown: 1})), unknown, target)
    if unknown.shape.is_column:
        matrix = matrix_of(written(linear, gap.shape), unknown, algebra.given)
        return LinearSystem(algebra.term(matrix), unknown, target)
    for on_the_left in (True, False):
        if one_sided := _one_sided(linear, unknown, on_the_left):
            return LinearSystem(one_sided, unknown, target, on_the_left)
    return None


def _one_sided(linear: Polynomial, unknown: Term, on_the_left: bool) -> Term | None:
    if not all(
        monomial.matrices[-1:] == (unknown,) if on_the_left else monomial.matrices[:1] == (unknown,)
        for monomial in linear
    ):
        return None
    rest = tuple(replace(one, matrices=one.matrices[:-1] if on_the_left else one.matrices[1:]) for one in linear)
    side = unknown.shape.rows if on_the_left else unknown.shape.cols
    return written(rest, Shape(side, side))


def solve_scalar(equation: Term, unknown: Term, given: Iterable[Term] = ()) -> tuple[Term, ...]:
    """The values that SymPy finds for a scalar symbol, or for a power of one such as σ²; none if it gives up."""
    variable, power = (unknown.args[0], to_sympy(unknown.args[1])) if unknown.op == "pow" else (unknown, 1)
    algebra = Algebra.assuming(given)
    gap = algebra.term(_opened(equation.args[0] - equation.args[1], variable))
    constants: dict[Term, Term] = {}

    def hidden(part: Term) -> Term:
        if variable in part.free:
            return part.with_args(*map(hidden, part.args))
        return part if part.op == "number" else constants.setdefault(part, scalar(f"\\constant{{{len(constants):03}}}"))

    if any(variable in part.free and (part.bound or not part.is_scalar) for part in gap.walk()):
        return ()
    x = (
        sympy.Dummy(positive=True)
        if power != 1 or plainly_nonnegative(variable, algebra.given)
        else sympy.Dummy(real=True)
    )
    try:
        roots = sympy.solve(to_sympy(hidden(gap)).doit().subs(to_sympy(variable), x ** (sympy.S.One / power)), x)
        found = [from_sympy(root) for root in roots]
    except (NotImplementedError, TypeError):
        return ()
    return tuple(tidy(substitute(root, {name: part for part, name in constants.items()})) for root in found)
