"""Finding a certificate: gather multiples of the premises around the goal's monomials, then solve for weights."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache

from derivations.kernel.certificates import NOUGHT, Problem, Row
from derivations.kernel.polynomials import ONE, Monomial, Poly, minus, scale, spelling, total
from derivations.kernel.signs import NONZERO, POSITIVE
from derivations.search.proving.linear import Span, Weights, add_multiple, nonnegative_combination
from derivations.search.proving.matching import multipliers, network, partial_sums, patterns, size_multipliers

ROUNDS = 4
MULTIPLES = 160  # of the premises, for one entry of the goal


def degree(monomial: Monomial) -> tuple[float, Monomial]:
    """How many entries the monomial multiplies; its spelling breaks ties."""
    sizes = (degree(next(iter(a.args[0])))[0] if a.kind == "sum" else 1 + a.height for a, _ in monomial)
    return sum(abs(float(e)) * size for (_, e), size in zip(monomial, sizes, strict=True)), monomial


class Combination:
    """The multiples found so far for one entry of the goal."""

    def __init__(self, problem: Problem, target: Row) -> None:
        self.problem, self.target = problem, target
        self.rank = cache(degree)
        self.multiples: list[tuple[int, Poly, Poly]] = []  # the row, its multiplier, and what they come to
        self.seen: set[tuple[int, str]] = set()
        self.equations: Span[Monomial] = Span(self.rank)
        self.inequalities: dict[int, bool] = {}  # whether each is strict
        usable = (NOUGHT,) if target.signs == NOUGHT else (NOUGHT, POSITIVE, NOUGHT | POSITIVE)
        self.rows = {k: row for k, row in enumerate(problem.rows) if k and row.signs in usable}
        self.patterns = [(k, pattern) for k, row in self.rows.items() for pattern in patterns(problem, row)]

    def offer(self, k: int, multiplier: Poly) -> None:
        row = self.problem.rows[k]
        for signed in (multiplier,) if row.signs == NOUGHT else (multiplier, scale(multiplier, -1)):
            if not signed or (key := (k, spelling(signed))) in self.seen:
                continue
            self.seen.add(key)
            if (signs := self.problem.bounds(row, signed)) is not None:
                weighted = self.problem.weighted(row, signed)
                if signs == NOUGHT:
                    self.equations.add(len(self.multiples), weighted)
                else:
                    self.inequalities[len(self.multiples)] = signs == POSITIVE
                self.multiples.append((k, signed, weighted))

    def surround(self, monomial: Monomial) -> None:
        target = network(self.problem, monomial)
        for k, pattern in self.patterns:
            for multiplier in multipliers(self.problem, self.rows[k], pattern, target):
                self.offer(k, multiplier)
        for k, row in self.rows.items():
            for multiplier in partial_sums(self.problem, row, target) if row.poly == ONE and row.over else ():
                self.offer(k, multiplier)
        for multiplier in size_multipliers(self.problem, monomial) if self.target.signs != NOUGHT else ():
            self.offer(0, multiplier)

    def monomials(self) -> list[Monomial]:
        polys = [self.target.poly, *(weighted for *_, weighted in self.multiples)]
        return list(dict.fromkeys(monomial for poly in polys for monomial in poly))

    def rounds(self) -> Iterator[None]:
        """Widen the search, pausing wherever it is worth trying to solve."""
        done: set[Monomial] = set()
        for k, row in self.rows.items():
            if not self.target.poly:  # a contradiction is wanted, so start from the premises
                self.offer(k, ONE)
            elif [var.size for var in row.over] == [var.size for var in self.target.over]:
                pairs = zip(row.over, self.target.over, strict=True)
                self.offer(k, self.problem.product([self.problem.delta((a, 0), (b, 0)) for a, b in pairs]))
        for _ in range(ROUNDS):
            for monomial in sorted((m for m in self.monomials() if m not in done), key=self.rank):
                # What stands between the equations and the goal comes first.
                wanted = [monomial]
                while wanted and sum(k > 0 for k, *_ in self.multiples) < MULTIPLES:
                    if (first := wanted[0]) not in done:
                        done.add(first)
                        self.surround(first)
                    rest = self.equations.reduce(self.target.poly)[0]
                    wanted = sorted((m for m in rest if m not in done), key=self.rank, reverse=True)
                    if not rest and 0 in self.target.signs:
                        yield
            yield

    def _by_inequalities(self) -> Weights | None:
        for monomial in [(), *self.monomials()]:
            self.offer(0, {monomial: Fraction(1)})
        numbers = list(self.inequalities)
        polys = [self.target.poly, *(self.multiples[number][2] for number in numbers)]
        goal, *columns = (dict[Hashable, Fraction](self.equations.reduce(poly)[0].items()) for poly in polys)
        if self.target.signs == POSITIVE:
            # (1 + stretch) goal = Σ weight × multiple, where the strict multiples weigh at least 1.
            for column, number in zip(columns, numbers, strict=True):
                column.update({"strict": Fraction(1)} if self.inequalities[number] else {})
            columns += [{key: -entry for key, entry in goal.items()}, {"strict": Fraction(-1)}]
            goal["strict"] = Fraction(1)
        if (found := nonnegative_combination(columns, goal, self.problem.spend)) is None:
            return None
        stretch = 1 + found.get(len(numbers), 0)
        return {number: found[k] / stretch for k, number in enumerate(numbers) if k in found}

    def solve(self) -> dict[int, Poly] | None:
        for _ in self.rounds():
            weights = Weights() if self.target.signs == NOUGHT else self._by_inequalities()
            if weights is None:
                continue
            used = total(scale(self.multiples[number][2], weight) for number, weight in weights.items())
            rest, more = self.equations.reduce(minus(self.target.poly, used))
            if self.problem.vanishes(rest):
                add_multiple(weights, more, Fraction(1))
                parts = [(self.multiples[n][0], scale(self.multiples[n][1], weight)) for n, weight in weights.items()]
                return {k: total(poly for row, poly in parts if row == k) for k, _ in parts}
        return None


def find_certificate(problem: Problem) -> list[dict[int, Poly]] | None:
    certificate = []
    for target in problem.targets:
        found: dict[int, Poly] | None = {} if problem.settles(target, {}) else None
        if found is None and target.signs != NONZERO:
            found = Combination(problem, target).solve()
        if found is None:
            return None
        certificate.append(found)
    return certificate
