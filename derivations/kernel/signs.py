"""What the facts and the form of a polynomial say of its sign, and the factoring that this rests on.

A polynomial may divide by something that can be zero, in a term that another cancels or an indicator switches off:
Σ from 1 of 1/wₖ is Σ from 0 less 1/w₀. Such a polynomial has a value only as a whole: w₀ Σ from 0 of 1/wₖ is 1 where
w₀ is 0. So nothing here may draw a conclusion from its terms, or take out a factor that can be zero.
"""

from abc import ABC
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations

from derivations.kernel.polynomials import (
    ONE,
    Atom,
    Exponent,
    Index,
    Poly,
    Var,
    atoms,
    content,
    minus,
    scale,
    single,
    spelling,
    total,
    unused,
    value,
    variables,
)
from derivations.kernel.sums import Sums, remembered

Signs = frozenset[int]  # those of -1, 0 and 1 that remain possible
ANY, NONZERO = frozenset({-1, 0, 1}), frozenset({-1, 1})
POSITIVE, NONNEGATIVE, NEGATIVE, NONPOSITIVE = frozenset({1}), frozenset({0, 1}), frozenset({-1}), frozenset({-1, 0})
WRAPPERS = ("root", "abs", "group", "sign")  # atoms that vanish exactly where their argument does
_BY_KIND = {"exp": POSITIVE, "pi": POSITIVE} | dict.fromkeys(("root", "abs", "delta", "within"), NONNEGATIVE)


def _times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _of(number: Fraction) -> Signs:
    return frozenset({(number > 0) - (number < 0)})


class Signed(Sums, ABC):
    def __init__(self, widths: Mapping[Var, int]) -> None:
        super().__init__(widths)
        # For each polynomial without a constant term, the signs of its difference from given numbers.
        self.facts: dict[str, list[tuple[Fraction, Signs]]] = {}
        self.families = False

    def factored(self, poly: Poly) -> tuple[Fraction, dict[Atom, Exponent], Poly]:
        """A non-zero polynomial as a number, times powers of atoms, times 1 or a sum with no common factor."""
        rows = [dict(monomial) for monomial in poly]
        lowest = {atom: min(row.get(atom, 0) for row in rows) for atom in sorted({*atoms(poly)})}
        formal = any(lowest.values()) and not self.divides_safely(poly)
        common = {atom: e for atom, e in lowest.items() if e and self._is_real(atom, -1 if formal else e)}
        rest = poly
        if common:
            rest = total(
                scale(self.monomial({atom: row.get(atom, 0) - common.get(atom, 0) for atom in (*row, *common)}), c)
                for row, c in zip(rows, poly.values(), strict=True)
            )
        if not rest:
            return Fraction(0), {}, ONE
        if common and len(rest) < len(poly):  # terms met once a denominator was multiplied out
            number, more, rest = self.factored(rest)
            return number, {atom: common.get(atom, 0) + more.get(atom, 0) for atom in (*common, *more)}, rest
        return content(rest), common, scale(rest, 1 / content(rest))

    def learn(self, poly: Poly, signs: Signs, over: Iterable[Var] = ()) -> None:
        """Take as a fact that the polynomial has one of these signs, at every value of the variables `over`."""
        over = list(over)
        self._record(poly, signs, over)
        if not poly:
            return
        number, common, rest = self.factored(poly)
        factors = [(single(atom), exponent) for atom, exponent in common.items()] + [(rest, 1)] * (rest != ONE)
        if 0 not in signs:
            for atom in common:
                if atom.kind in WRAPPERS:
                    self.learn(atom.args[0], NONZERO, over)
            for base, _ in factors:
                self._record(base, NONZERO, over)
        known = [(base, exponent, self.power_signs(self.signs(base), exponent)) for base, exponent in factors]
        if len(doubts := [(base, e) for base, e, found in known if found not in (POSITIVE, NEGATIVE)]) == 1:
            flips = sum(found == NEGATIVE for *_, found in known) + (number < 0)
            if number and doubts[0][1] % 2 == 1:
                self._record(doubts[0][0], _times(signs, NEGATIVE if flips % 2 else POSITIVE), over)

    def _record(self, poly: Poly, signs: Signs, over: list[Var]) -> None:
        varying = {monomial: c for monomial, c in poly.items() if monomial}
        vacuous = any(var.size.low + var.high < var.low for var in over if var not in variables(poly))
        if varying and not vacuous and not self.signs(poly) <= signs:
            over = [var for var in over if var in variables(poly)]
            self.families |= bool(over)
            for unit in (content(varying), -content(varying)):
                fact = (-poly.get((), Fraction(0)) / unit, _times(signs, _of(unit)))
                self.facts.setdefault(self._key(scale(varying, 1 / unit), over), []).append(fact)
            self.memory.clear()

    def _key(self, poly: Poly, over: list[Var]) -> str:
        """A family of polynomials is keyed by the formal sum of its members."""
        if not over:
            return spelling(poly)
        names: dict[Var, Var] = {}
        for var in over:
            names[var] = unused(var, [*variables(poly), *names.values()])
        member = Atom("member", args=(self.substitute(poly, {old: (new, 0) for old, new in names.items()}),))
        return spelling(self.summation(names.values(), single(member)))

    def _recorded(self, poly: Poly) -> Signs:
        varying = {monomial: c for monomial, c in poly.items() if monomial}
        if not varying or not (self.facts or atoms(varying)[0].kind == "value"):
            return ANY
        unit = content(varying)
        varying, mark = scale(varying, 1 / unit), -poly.get((), Fraction(0)) / unit
        facts = list(self.facts.get(self._key(varying, []), ()))
        if self.families and (free := sorted(variables(varying))):
            for over in (free, [var for var in free if not var.startswith("f")]):
                facts += self.facts.get(self._key(varying, over), ()) if over else ()
        if (first := atoms(varying)[0]).kind == "value" and varying == single(first):
            facts.append((Fraction(first.indices[0][0].low), NONNEGATIVE))
        found = ANY
        for point, signs in facts:
            if point == mark:
                found &= signs
            elif signs <= (NONNEGATIVE if point > mark else NONPOSITIVE):
                found &= _of(point - mark)
        return _times(found, _of(unit))

    def signs(self, poly: Poly) -> Signs:
        if not self.divides_safely(poly):
            return self._recorded(poly)
        terms = []
        for monomial, coefficient in poly.items():
            terms.append(_of(coefficient))
            for atom, exponent in monomial:
                terms[-1] = _times(terms[-1], self.power_signs(self.atom_signs(atom), exponent))
        found = frozenset({0}).union(*terms)
        if found >= NONZERO:
            found = terms[0] if len(terms) == 1 else ANY
        elif any(0 not in term for term in terms):
            found -= {0}
        found &= self._recorded(poly)
        if len(found) > 1 and len(poly) > 1:
            number, common, rest = self.factored(poly)
            if common:
                found &= _times(self.signs({tuple(sorted(common.items())): number}), self.signs(rest))
        return found

    @staticmethod
    def power_signs(signs: Signs, exponent: Exponent) -> Signs:
        return frozenset(map(abs, signs)) if exponent % 2 == 0 else signs

    @remembered
    def atom_signs(self, atom: Atom) -> Signs:
        found = _BY_KIND.get(atom.kind, ANY) & self._recorded(single(atom))
        if atom.kind in WRAPPERS:
            inner = self.signs(atom.args[0])
            return found & (frozenset(map(abs, inner)) if atom.kind in ("root", "abs") else inner)
        if atom.kind in ("sum", "expect") and not (inner := self.signs(atom.args[0])) >= NONZERO:
            return found & inner  # the one range of a sum is never empty
        return found & NONNEGATIVE if len(atom.bound) > 1 and self._sums_squares(atom) else found

    def _sums_squares(self, atom: Atom) -> bool:
        """Whether summing over all but one or two variables leaves a square, as it does in vᵀXᵀXv."""
        doubtful = Counter(
            part.outline for part, e in next(iter(atom.args[0])) if not self.signs(single(part, e)) <= NONNEGATIVE
        )
        if any(count % 2 for count in doubtful.values()):
            return False
        bound, body = self.opened(((atom, 1),))
        for kept in (*combinations(bound, 1), *combinations(bound, 2)):
            if len(kept) < len(bound):
                inner = self.summation([var for var in bound if var not in kept], body)
                odd = [part for monomial in inner for part, e in monomial if e % 2]
                even = all(a.kind != "sum" and self.atom_signs(a) <= NONNEGATIVE for a in odd)
                if even and all(c > 0 for c in inner.values()):
                    return True
        return False

    def differ(self, left: Index, right: Index) -> bool:
        return bool(self.facts) and 0 not in self.signs(minus(value(left), value(right)))

    def divides_safely(self, poly: Poly) -> bool:
        """Whether everything that the polynomial divides by is known not to be zero."""
        return all(self._is_real(atom, exponent) for monomial in poly for atom, exponent in monomial)

    @remembered
    def _is_real(self, atom: Atom, exponent: Exponent) -> bool:
        # A division may come out of any function: |u|² is u², and log(exp u + k) is u at k = 0.
        if not all(map(self.divides_safely, atom.args)):
            return False
        if atom.kind == "power":  # at some values of an index it may turn into a root or a reciprocal
            base, power = atom.args
            whole = all(
                c.denominator == 1 and all(a.kind == "value" and e > 0 for a, e in term) for term, c in power.items()
            )
            if not whole or (0 in self.signs(base) and not self.signs(power) <= NONNEGATIVE):
                return False
        return exponent > 0 or 0 not in self.atom_signs(atom)

    def has_real_roots(self, poly: Poly) -> bool:
        return all(self._has_real_roots(atom) for atom in atoms(poly) if atom.free)

    def _has_real_roots(self, atom: Atom) -> bool:
        """Even a root that does not vary counts here, since |√a + j| |√a + k| is a where j and k are 0."""
        return "root" not in atom.outline or (
            (atom.kind != "root" or self.signs(atom.args[0]) <= NONNEGATIVE)
            and all(self._has_real_roots(inner) for arg in atom.args for inner in atoms(arg))
        )

    def vanishes(self, poly: Poly) -> bool:
        """Whether the polynomial is zero once its non-zero denominators are multiplied out."""
        while groups := [atom for atom in atoms(poly) if atom.kind == "group" and 0 not in self.atom_signs(atom)]:
            group = max(groups, key=len)
            clearing = single(group, -min(dict(monomial).get(group, 0) for monomial in poly))
            poly = self.reduced(self.multiply(poly, clearing))
        return not poly
