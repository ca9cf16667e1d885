"""How a term depends on one symbol, from its structure alone. This is what makes a global decision exact."""

from functools import lru_cache
from math import inf

from derivations.terms import Term
from verify.checking.evaluator.values import squared

_LINEAR = frozenset(
    {"add", "neg", "transpose", "trace", "diag", "diagonal", "vstack", "hstack", "vec", "expect", "sum", "build"}
)
_SELECTIONS = frozenset({"entry", "row", "column", "named"})
_PRODUCTS = frozenset({"mul", "hadamard", "kron", "covariance"})


def _has_corner(term: Term) -> bool:
    if term.op in ("max", "min"):
        return len(term.args) == 2
    return term.op in ("abs", "call") or (term.op == "norm" and term.data == 1)


def degree(term: Term, variable: Term, corners: bool = False) -> float:
    """A bound on the degree of a polynomial in the variable's entries; infinite for anything else.

    With `corners`, |u|, ‖u‖₁, max(u, v) and unspecified functions count as degree 2 where u and v are affine. Then a
    term of degree 2 is a quadratic plus multiples of such terms.
    """
    return _degree(term, frozenset({variable}), corners)


def _of_derivative(term: Term, variables: frozenset[Term]) -> float:
    """Differentiating lowers by one the degree in its own variable, and also the joint degree in that and others."""
    own, others = frozenset(term.bound), variables.difference(term.bound)
    if (moved := _degree(term.args[2], variables, False)) == inf:
        return inf
    apart = _degree(term.body, others, False) + (moved and max(_degree(term.body, own, False) - 1, 0) * moved)
    return min(apart, max(_degree(term.body, others | own, False) - 1, 0) * max(moved, 1))


@lru_cache(maxsize=1 << 14)
def _degree(term: Term, variables: frozenset[Term], corners: bool) -> float:
    if variables.isdisjoint(term.free):
        return 0
    if term in variables:
        return 1
    op, args = term.op, term.args

    def of(arg: Term) -> float:
        return _degree(arg, variables, corners)

    if op in _LINEAR:
        return max(map(of, args))
    if op in _SELECTIONS:
        return of(args[0])
    if op in _PRODUCTS:
        return sum(map(of, args))
    if op == "div" and not of(args[1]):
        return of(args[0])
    if op in ("pow", "matrix_power") and args[1].op == "number" and args[1].data.denominator == 1:
        found = squared(term) if op == "pow" else None
        base = found[0].args[0] if found and found[0].op != "sqrt" and found[0].data != "spectral" else args[0]
        return of(base) * int(args[1].data) if args[1].data else inf
    if op == "cases" and all(variables.isdisjoint(test.free) for test in args[1::2]):
        return max(map(of, args[::2]))
    if op == "derivative":
        return _of_derivative(term, variables)
    if corners and _has_corner(term) and max(map(of, args)) <= 1:
        return 2
    return inf
