"""Powers, absolute values, logarithms, exponentials, products and expectations of polynomials.

Each takes its argument to be in its domain: `conditions.py` records that before anything here can cancel it.
A `group` atom is a sum in a denominator, a `root` the fractional power of something non-negative, and `log` is log |x|.
"""

from collections.abc import Callable
from fractions import Fraction

from sympy import factorint

from derivations.kernel.polynomials import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Index,
    Poly,
    Unsupported,
    Var,
    constant,
    minus,
    scale,
    single,
    total,
    unused,
    value,
    variables,
)
from derivations.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signed
from derivations.kernel.sums import remembered

LARGEST_POWER = 64
Factors = list[tuple[Poly, Exponent]]


def _atom(poly: Poly) -> Atom | None:
    """The atom that the polynomial is, if it is one."""
    monomial = next(iter(poly), ())
    return monomial[0][0] if monomial and poly == single(monomial[0][0]) else None


def _primes(number: Fraction) -> Factors:
    parts = ((abs(number.numerator), 1), (number.denominator, -1))
    if any(part.bit_length() > 200 for part, _ in parts):
        raise Unsupported("a number too large to factor")
    return [(constant(int(p)), e * side) for part, side in parts for p, e in factorint(part, limit=1000).items()]


class Functions(Signed):
    def _factors(self, poly: Poly) -> tuple[int, Factors]:
        """A sign, and powers of primes, atoms and sums. A base that is a root stands for its fractional power alone."""
        number, common, rest = self.factored(poly)
        if not number:
            return 0, []
        powers = [(atom.args[0] if atom.kind == "group" else single(atom), e) for atom, e in common.items() if e]
        return (1 if number > 0 else -1), _primes(number) + powers + [(rest, 1)] * (rest != ONE)

    def _raised(self, base: Poly, exponent: Exponent, kind: str) -> Poly:
        """A power of one factor, as an atom of that kind where the factor cannot carry the exponent itself."""
        atom = _atom(base)
        if atom and (atom.kind in ("exp", "root", "abs") or (kind != "abs" and exponent.denominator == 1)):
            return self.monomial({atom: exponent})
        if base.keys() == {()} and exponent.denominator == 1:
            return constant(base[()] ** int(exponent))
        return self.monomial({Atom(kind, args=(base,)): exponent})

    def _magnitude(self, base: Poly, exponent: Exponent) -> Poly:
        """|base| to a power."""
        signs = self.signs(base)
        if signs == {0} and exponent > 0:
            return ZERO
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return self._raised(base if signs <= NONNEGATIVE else scale(base, -1), exponent, "root")
        return self._raised(base, exponent, "abs")

    def power(self, base: Poly, exponent: Exponent) -> Poly:
        if exponent == 1:
            return base
        if not -LARGEST_POWER <= exponent <= LARGEST_POWER:
            raise Unsupported(f"a power above {LARGEST_POWER}")
        if exponent.denominator == 1 and exponent >= 0:
            return self.product([base] * int(exponent))
        sign, factors = self._factors(base)
        if not sign:
            if exponent < 0:
                raise Unsupported("a division by zero")
            return ZERO
        if exponent.denominator == 1:
            powers = [self._raised(part, e * exponent, "group") for part, e in factors]
            return scale(self.product(powers), sign ** abs(int(exponent)))
        # The base is not negative, so neither is the product of the factors whose signs are open.
        known, open_ = [], []
        for part, e in factors:
            signs = self.power_signs(self.signs(part), e)
            if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
                sign *= 1 if signs <= NONNEGATIVE else -1
                known.append(self._magnitude(part, e * exponent))
            else:
                open_.append((part, e))
        if len(open_) == 1:
            known.append(self._raised(scale(open_[0][0], sign), open_[0][1] * exponent, "root"))
        elif open_:
            rest = self.product([self.power(part, e) for part, e in open_])
            known.append(self._raised(scale(rest, sign), exponent, "root"))
        return self.product(known)

    def raised(self, base: Poly, exponent: Poly) -> Poly:
        """Any power: a product where the exponent is a size, and opaque where it and the base's sign are open."""
        offset = exponent.get((), Fraction(0))
        if not (varying := minus(exponent, constant(offset))):
            return self.power(base, offset)
        if self.signs(base) == POSITIVE:
            return self.exp(self.multiply(exponent, self.log(base)))
        atom = _atom(varying)
        if atom and atom.kind == "value" and not atom.free and offset.denominator == 1 and offset >= -1:
            return self.product_over(unused(Var("", 0, atom.indices[0][0], int(offset) - 1), variables(base)), base)
        if atom and atom.kind == "value" and offset.denominator == 1 and (spare := offset + atom.indices[0][0].low) > 0:
            least = single(Atom("power", args=(base, minus(exponent, constant(spare)))))
            return self.multiply(least, self.power(base, spare))
        return single(Atom("power", args=(base, exponent)))

    def absolute(self, poly: Poly) -> Poly:
        signs = self.signs(poly)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return scale(poly, sum(signs))
        sign, factors = self._factors(poly)
        return scale(self.product([self._magnitude(part, e) for part, e in factors]), abs(sign))

    def sign(self, poly: Poly) -> Poly:
        if len(signs := self.signs(poly)) == 1:
            return constant(*signs)
        sign, factors = self._factors(poly)
        parts = [constant(sign)]
        for part, e in factors:
            signs = self.power_signs(self.signs(part), e)
            power = 2 if signs <= NONNEGATIVE else 1
            atom = _atom(part)
            inner = atom.args[0] if atom and atom.kind in ("root", "abs", "sign") else part
            if len(signs) == 1:
                parts.append(constant(*signs))
            elif signs == NONZERO:
                parts.append(self.multiply(self.absolute(part), self.power(part, -1)))
            else:
                parts.append(single(Atom("sign", args=(inner,)), power))
        return self.product(parts)

    def log(self, poly: Poly) -> Poly:
        sign, factors = self._factors(poly)
        if not sign:
            raise Unsupported("the logarithm of zero")
        return total(scale(self._log_of_factor(part), e) for part, e in factors)

    def _log_of_factor(self, part: Poly) -> Poly:
        atom = _atom(part)
        if atom and atom.kind == "exp":
            return atom.args[0]
        if atom and atom.kind in ("root", "abs"):
            return self.log(atom.args[0])
        if atom and atom.kind == "product":
            return self._linear(atom.args[0], lambda inner: inner.kind == "factor", self._log_of_term)
        return single(Atom("log", args=(part,)))

    def _log_of_term(self, term: Poly) -> Poly:
        if (atom := _atom(term)) is None:
            raise Unsupported("the logarithm of this product")
        return self.log(atom.args[0])

    def exp(self, poly: Poly) -> Poly:
        parts = []
        for monomial, coefficient in poly.items():
            unit = {monomial: Fraction(1)}
            if (atom := _atom(unit)) and atom.kind == "log" and 0 not in self.signs(atom.args[0]):
                parts.append(self.power(self.absolute(atom.args[0]), coefficient))
            else:
                parts.append(self.monomial({Atom("exp", args=(unit,)): coefficient}))
        return self.product(parts)

    def product_over(self, var: Var, poly: Poly) -> Poly:
        """A product is the exponential of a sum of logarithms: real for positive factors, formal for the others."""
        sign, factors = self._factors(poly)
        if not sign:
            raise Unsupported("a product of zeros")
        real, formal = [], []
        for part, e in factors + [(constant(-1), 1)] * (sign < 0):
            if self.power_signs(self.signs(part), e) == POSITIVE:
                real.append(scale(self._log_of_factor(part), e))
            else:
                base = self._raised(part, Fraction(1, e.denominator), "root") if e.denominator > 1 else part
                formal.append(scale(single(Atom("factor", args=(base,))), e.numerator))
        logs = [self.summation([var], total(parts)) for parts in (real, formal)]
        return self.multiply(self.exp(logs[0]), self._multiplied(logs[1]))

    def _multiplied(self, formal: Poly) -> Poly:
        parts = []
        for monomial, count in formal.items():
            unit = {monomial: Fraction(1)}
            atom = _atom(unit)
            base = atom.args[0] if atom and atom.kind == "factor" else single(Atom("product", args=(unit,)))
            parts.append(self.power(base, count))
        return self.product(parts)

    def expect(self, poly: Poly) -> Poly:
        def mean(part: Poly) -> Poly:
            return ONE if part == ONE else single(Atom("expect", args=(part,)))

        return self._linear(poly, lambda atom: atom.random, mean)

    def _linear(self, poly: Poly, moves: Callable[[Atom], bool], rule: Callable[[Poly], Poly]) -> Poly:
        """Apply a linear map, which passes through sums and through all atoms but those that `moves` picks."""
        parts = []
        for monomial, coefficient in poly.items():
            bound, body = self.opened(monomial)
            for inner, factor in body.items():
                moved = {tuple(f for f in inner if moves(f[0])): Fraction(1)}
                fixed = {tuple(f for f in inner if not moves(f[0])): coefficient * factor}
                parts.append(self.summation(bound, self.multiply(fixed, rule(moved))))
        return total(parts)

    def renewed(self, poly: Poly) -> Poly:
        """A polynomial that came from outside, in normal form at every depth."""
        return total(
            scale(self.product([self._renewed(atom, e) for atom, e in monomial]), c) for monomial, c in poly.items()
        )

    @remembered
    def _renewed(self, atom: Atom, exponent: Exponent) -> Poly:
        if atom.kind == "sum":
            bound, body = self._opened(atom, set(atom.free), {})
            return self.power(self.summation(bound, self.renewed(body)), exponent)
        return self.power(self.rebuilt(atom, atom.indices, tuple(map(self.renewed, atom.args))), exponent)

    def rebuilt(self, atom: Atom, indices: tuple[Index, ...], args: tuple[Poly, ...]) -> Poly:
        if atom.kind in _REBUILDERS:
            return _REBUILDERS[atom.kind](self, *indices, *args)
        return single(Atom(atom.kind, atom.label, indices, args, symmetric=atom.symmetric))


_REBUILDERS: dict[str, Callable[..., Poly]] = {
    "value": lambda algebra, index: value(index),
    "delta": Functions.delta,
    "order": Functions.order,
    "within": lambda algebra, index, low, top: algebra.within(index, low[1], top),
    "group": lambda algebra, base: base,  # the exponent is applied afterwards
    "root": lambda algebra, base: base,
    "power": Functions.raised,
    "abs": Functions.absolute,
    "sign": Functions.sign,
    "log": Functions.log,
    "exp": Functions.exp,
    "product": Functions._multiplied,
    "expect": Functions.expect,
}
