"""Sums of products of matrices: the form in which terms are tidied, and the way back to a term in textbook order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm
from operator import mul

from derivations.terms import Shape, Term, as_term, canonical, filled

Powers = tuple[tuple[Term, int], ...]


@dataclass(frozen=True)
class Monomial:
    """A number, times whole powers of scalars, times a product of matrices. No matrices at all is the identity."""

    number: Fraction = Fraction(1)
    scalars: Powers = ()
    matrices: tuple[Term, ...] = ()

    @property
    def coefficient(self) -> "Monomial":
        return Monomial(self.number, self.scalars)

    def scaled(self, by: "Monomial") -> "Monomial":
        return Monomial(self.number * by.number, merged((*self.scalars, *by.scalars)), self.matrices)

    def __neg__(self) -> "Monomial":
        return replace(self, number=-self.number)

    def __pow__(self, power: int) -> "Monomial":
        """Of the coefficient."""
        return Monomial(self.number**power, merged((base, own * power) for base, own in self.scalars))


Polynomial = tuple[Monomial, ...]


def factors(term: Term, op: str = "mul") -> list[Term]:
    return [factor for arg in term.args for factor in factors(arg, op)] if term.op == op else [term]


@lru_cache(maxsize=1 << 12)
def key(term: Term) -> Hashable:
    """Equal for factors that differ only in the order of a sum or an entrywise product, or in bound names."""
    if term.op in ("add", "hadamard"):
        return term.op, frozenset(Counter(map(key, factors(term, term.op))).items())
    if term.op == "named":  # a name is kept apart from what it stands for
        return term
    if term.bound or not term.args:
        return canonical(term)
    return term.op, term.data, tuple(map(key, term.args))


def merged(powers: Iterable[tuple[Term, int]]) -> Powers:
    found: dict[Hashable, tuple[Term, int]] = {}
    for base, power in powers:
        first, total = found.get(key(base), (base, 0))
        found[key(base)] = first, total + power
    return tuple((base, power) for base, power in found.values() if power)


def collected(monomials: Iterable[Monomial]) -> Polynomial:
    """With like terms added up, each in the place of the first."""
    found: dict[Hashable, Monomial] = {}
    for monomial in monomials:
        like = frozenset((key(base), power) for base, power in monomial.scalars), tuple(map(key, monomial.matrices))
        first = found.get(like)
        found[like] = replace(first, number=first.number + monomial.number) if first else monomial
    return tuple(monomial for monomial in found.values() if monomial.number)


def content(polynomial: Polynomial) -> Monomial:
    """The scalar that a textbook would write in front of the whole sum."""
    numbers = [monomial.number for monomial in polynomial]
    tables = [{key(base): power for base, power in monomial.scalars} for monomial in polynomial]
    shared = []
    for base, _ in polynomial[0].scalars:
        powers = [table.get(key(base), 0) for table in tables]
        if min(powers) > 0 or max(powers) < 0:
            shared.append((base, min(powers, key=abs)))
    below = [number.denominator for number in numbers]
    denominator = lcm(*below) if min(below) > 1 or any(power < 0 for _, power in shared) else 1
    return Monomial(Fraction(gcd(*(number.numerator for number in numbers)), denominator), tuple(shared))


def _rank(base: Term) -> int:
    """Constants come first, then sizes and plain symbols, and sums over an index last."""
    if not base.free and base.op != "log":
        return 0
    if base.op == "add" and base.free and all(var.op == "size" for var in base.free):
        return 1
    return {"size": 1, "symbol": 2, "sum": 4, "product": 4}.get(base.op, 3)


def _powers(scalars: Iterable[tuple[Term, int]]) -> list[Term]:
    ordered = sorted(scalars, key=lambda pair: _rank(pair[0]))
    return [base if power == 1 else base**power for base, power in ordered]


def _unsigned(monomial: Monomial, shape: Shape) -> Term:
    number = abs(monomial.number)
    above = _powers((base, power) for base, power in monomial.scalars if power > 0)
    below = _powers((base, -power) for base, power in monomial.scalars if power < 0)
    above = [as_term(number.numerator)] * (number.numerator != 1) + above
    below = [as_term(number.denominator)] * (number.denominator != 1) + below
    matrices = [*monomial.matrices] or [filled("identity", shape)] * (not shape.is_scalar)
    if below:
        # Under a plain denominator only plain factors go on top: (λ/m) Σ θ², not (λ Σ θ²)/m.
        stays = [all(map(_is_plain, below)) and not _is_plain(factor) for factor in above]
        top = [factor for factor, out in zip(above, stays, strict=True) if not out]
        rest = [factor for factor, out in zip(above, stays, strict=True) if out]
        above = [reduce(mul, top or [as_term(1)]) / reduce(mul, below), *rest]
    if not matrices:
        return reduce(mul, above or [as_term(1)])
    product = reduce(mul, matrices)
    return reduce(mul, above) * product if above else product


def _is_plain(factor: Term) -> bool:
    base = factor.args[0] if factor.op in ("pow", "sqrt") else factor
    return base.op in ("symbol", "size", "named", "entry") or _rank(base) <= 1


def _absorbing_sign(monomial: Monomial) -> Monomial:
    """−A(b − c) as A(c − b)."""
    brackets = [matrix.args[0] if matrix.op == "transpose" else matrix for matrix in monomial.matrices]
    if monomial.number > 0 or sum(bracket.op == "add" for bracket in brackets) > 1:
        return monomial
    for place, matrix in enumerate(monomial.matrices):
        turned = matrix.op == "transpose"
        if opposite := _opposite(matrix.args[0] if turned else matrix):
            matrices = (*monomial.matrices[:place], opposite.T if turned else opposite, *monomial.matrices[place + 1 :])
            return replace(-monomial, matrices=matrices)
    for place, (base, power) in enumerate(monomial.scalars):
        if power == 1 and (opposite := _opposite(base)):
            return replace(
                -monomial, scalars=(*monomial.scalars[:place], (opposite, 1), *monomial.scalars[place + 1 :])
            )
    return monomial


def _opposite(term: Term) -> Term | None:
    if term.op != "add" or all(arg.op != "neg" for arg in term.args):
        return None
    return _added([arg.args[0] if arg.op == "neg" else -arg for arg in term.args])


def _added(parts: Sequence[Term]) -> Term:
    """A sum that starts with a positive term, if it has one."""
    lead = next((place for place, part in enumerate(parts) if part.op != "neg"), 0)
    return Term("add", (parts[lead], *parts[:lead], *parts[lead + 1 :])) if len(parts) > 1 else parts[0]


def written(polynomial: Polynomial, shape: Shape) -> Term:
    """As a term, monomial by monomial."""
    if not polynomial:
        return filled("zeros", shape)
    if all(monomial.number < 0 for monomial in polynomial) or polynomial[0].matrices:
        polynomial = (_absorbing_sign(polynomial[0]), *polynomial[1:])
    parts = [(_unsigned(monomial, shape), monomial.number < 0) for monomial in polynomial]
    return _added([-part if negative else part for part, negative in parts])
