"""The data of the normal form: polynomials with rational coefficients in indexed atoms.

Variables and atoms are strings that spell out their whole structure, so they hash, compare and sort natively.
A polynomial is never changed once it has been returned.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, inf, lcm
from typing import Self


class Unsupported(Exception):
    """The term is outside what the normal form can express."""


class TooLarge(Unsupported):
    """The normal form would take more than its budget of work."""


class Var(str):
    """An integer from `low` to `size + high`. A size is its own upper limit, and so is the constant 0."""

    low: int
    size: "Var"
    high: int

    def __new__(cls, name: str, low: int = 0, size: "Var | None" = None, high: int = 0) -> Self:
        var = super().__new__(cls, name if size is None else f"{name}[{low},{size},{high}]")
        var.low, var.size, var.high = low, var if size is None else size, high
        return var

    @property
    def varies(self) -> bool:
        return self.size is not self

    def called(self, name: str) -> "Var":
        return Var(name, self.low, self.size, self.high)


CONSTANT = Var("")
Index = tuple[Var, int]  # the variable plus an offset; positions in a matrix count from 0
Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]
Poly = dict[Monomial, Fraction]


class Atom(str):
    """A factor: an entry, a delta, a function of polynomials, or the sum of one monomial over `bound`.

    `free` maps each variable to the least offset at which it selects an entry. `outline` is what renaming leaves alone.
    """

    kind: str
    label: str
    indices: tuple[Index, ...]
    args: tuple[Poly, ...]
    bound: tuple[Var, ...]
    symmetric: bool
    free: dict[Var, float]
    height: int
    outline: str
    random: bool

    def __new__(
        cls,
        kind: str,
        label: str = "",
        indices: tuple[Index, ...] = (),
        args: tuple[Poly, ...] = (),
        bound: tuple[Var, ...] = (),
        symmetric: bool = False,
    ) -> Self:
        indices = tuple(sorted(indices)) if symmetric else indices
        head = f"{kind}{label!r}{'~' * symmetric}"
        places = ",".join(f"{var}{offset:+}" for var, offset in indices)
        atom = super().__new__(cls, f"{head}<{places}|{','.join(bound)}>({';'.join(map(spelling, args))})")
        atom.kind, atom.label, atom.indices, atom.args = kind, label, indices, args
        atom.bound, atom.symmetric = bound, symmetric
        inner = [part for arg in args for part in atoms(arg)]
        uses = [(var, inf if kind in ("delta", "order", "value") else offset) for var, offset in indices if var.varies]
        atom.free = {}
        for var, offset in uses + [use for part in inner for use in part.free.items()]:
            if var not in bound:
                atom.free[var] = min(offset, atom.free.get(var, inf))
        atom.height = bool(bound) + max((part.height for part in inner), default=0)
        atom.outline = f"{head}({','.join(sorted(part.outline for part in inner))})"
        atom.random = kind == "random" or (kind != "expect" and any(part.random for part in inner))
        return atom


ZERO: Poly = {}
UNIT = Fraction(1)
ONE: Poly = {(): UNIT}


def times(left: Fraction, right: Fraction) -> Fraction:
    """Most coefficients are 1, and fractions are slow to multiply."""
    return right if left is UNIT else left if right is UNIT else left * right


def spelling(poly: Poly) -> str:
    return "+".join(sorted(f"{c}" + "".join(f"*{atom}^{e}" for atom, e in mono) for mono, c in poly.items()))


def atoms(poly: Poly) -> list[Atom]:
    return [atom for monomial in poly for atom, _ in monomial]


def variables(poly: Poly) -> set[Var]:
    return {var for atom in atoms(poly) for var in atom.free}


def constant(value: int | Fraction) -> Poly:
    return {(): Fraction(value)} if value else ZERO


def single(atom: Atom, exponent: Exponent = 1) -> Poly:
    return {((atom, exponent),): UNIT}


def scale(poly: Poly, factor: int | Fraction) -> Poly:
    if factor is UNIT or factor == 1:
        return poly
    factor = factor if isinstance(factor, Fraction) else Fraction(factor)
    return {monomial: times(coefficient, factor) for monomial, coefficient in poly.items()} if factor else ZERO


def total(parts: Iterable[Poly]) -> Poly:
    result: Poly = {}
    for part in parts:
        for monomial, coefficient in part.items():
            if monomial not in result:
                result[monomial] = coefficient
            elif value := result[monomial] + coefficient:
                result[monomial] = value
            else:
                del result[monomial]
    return result


def minus(left: Poly, right: Poly) -> Poly:
    return total([left, scale(right, -1)])


def content(poly: Poly) -> Fraction:
    """The number that leaves coprime integer coefficients, the first of them positive."""
    size = Fraction(gcd(*(c.numerator for c in poly.values())), lcm(*(c.denominator for c in poly.values())))
    return size if poly[min(poly)] > 0 else -size


def value(index: Index) -> Poly:
    """An index or a size used as a number."""
    var, offset = index
    return total([single(Atom("value", indices=((var, 0),))) if var else ZERO, constant(offset)])


def unused(like: Var, taken: Iterable[Var], prefix: str = "t") -> Var:
    """A variable with the range of `like` and a name that no taken variable has."""
    names = {var.partition("[")[0] for var in taken}
    return like.called(next(name for k in range(len(names) + 1) if (name := f"{prefix}{k}") not in names))
