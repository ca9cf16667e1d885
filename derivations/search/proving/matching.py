"""Finding the multipliers that turn a term of a premise into a given monomial."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from derivations.kernel.certificates import Problem, Row
from derivations.kernel.polynomials import Atom, Exponent, Index, Monomial, Poly, Var, atoms, single

Assignment = dict[Var, Index]


class Network(NamedTuple):
    """A monomial with its sums opened."""

    bound: list[Var]
    powers: dict[Atom, Exponent]
    diagonal: bool = False  # for a term of a premise: its second index is set to its first


def network(problem: Problem, monomial: Monomial) -> Network:
    bound, body = problem.opened(monomial)
    return Network(bound, dict(next(iter(body), ())))


def patterns(problem: Problem, row: Row) -> Iterator[Network]:
    """The terms of a premise. One such as E[εₚε_q] takes another form on the diagonal, so that is given too."""
    for term in filter(None, row.poly):
        yield network(problem, term)
        if len(row.over) == 2 and any(atom.args and {*row.over} <= atom.free.keys() for atom, _ in term):
            for merged in problem.substitute({term: Fraction(1)}, {row.over[1]: (row.over[0], 0)}):
                if [atom.outline for atom, _ in merged] != [atom.outline for atom, _ in term]:
                    yield network(problem, merged)._replace(diagonal=True)


def _assign(found: Assignment, open_: set[Var], pairs: list[tuple[Index, Index]]) -> Assignment | None:
    found = dict(found)
    for (var, offset), (other, shift) in pairs:
        wanted = (other, shift - offset)
        if (found.setdefault(var, wanted) if var in open_ else (var, 0)) != wanted:
            return None
    return found


def _unify(problem: Problem, pattern: Atom, atom: Atom, open_: set[Var], found: Assignment) -> Iterator[Assignment]:
    if pattern.outline != atom.outline:
        return
    for indices in dict.fromkeys([atom.indices, atom.indices[::-1]] if atom.symmetric else [atom.indices]):
        direct = _assign(found, open_, list(zip(pattern.indices, indices, strict=True)))
        if direct is None:
            continue
        hidden = [var for var in pattern.free if var in open_ and var not in direct]
        if not any(var in open_ for arg in pattern.args for mono in arg for part, _ in mono for var in part.free):
            yield from [direct] if pattern.args == atom.args else []
            continue
        for images in permutations(atom.free, len(hidden)):
            whole = direct | {var: (image, 0) for var, image in zip(hidden, images, strict=True)}
            if all(problem.substitute(a, whole) == b for a, b in zip(pattern.args, atom.args, strict=True)):
                yield whole


def _embeddings(
    problem: Problem,
    wanted: list[tuple[Atom, Exponent]],
    left: dict[Atom, Exponent],
    open_: set[Var],
    found: Assignment,
) -> Iterator[tuple[Assignment, dict[Atom, Exponent]]]:
    """Every way to find the wanted factors among those left, with what remains."""
    if not wanted:
        yield found, left
        return
    (pattern, exponent), *rest = wanted
    if open_.isdisjoint(pattern.free):
        choices = [(pattern, found)]
    else:
        choices = [(atom, more) for atom in left for more in _unify(problem, pattern, atom, open_, found)]
    if not choices and pattern.free.keys() & open_ <= found.keys():  # it is missing, so it must be divided out
        image = problem.substitute(single(pattern), found)
        choices = [(atom, found) for atom in atoms(image) if image == single(atom)]
    for atom, more in choices:
        remaining = left.get(atom, 0) - exponent
        if remaining >= 0 or exponent < 0 or 0 not in problem.atom_signs(atom):
            yield from _embeddings(problem, rest, left | {atom: remaining}, open_, more)


def multipliers(problem: Problem, row: Row, pattern: Network, target: Network) -> Iterator[Poly]:
    """Multipliers for the row that make `pattern`, one of its terms, into `target`."""
    wanted = [
        (atom, e) for atom, e in pattern.powers.items() if atom.kind != "delta" or not atom.free.keys() & row.over
    ]
    telling = [atom for atom, _ in wanted if atom.kind != "value"] or [atom for atom, _ in wanted]
    outlines = {atom.outline for atom in target.powers}
    if not any(atom.outline in outlines for atom in telling):
        return
    wanted.sort(key=lambda factor: (factor[0].outline not in outlines, -len(factor[0].free)))
    for found, rest in _embeddings(problem, wanted, target.powers, {*row.over, *pattern.bound}, {}):
        if pattern.diagonal and row.over[0] in found:
            found = found | {row.over[1]: found[row.over[0]]}
        if any(var not in found for var in (*row.over, *pattern.bound)):
            continue
        # What the premise sums over must be summed in the target too, and used nowhere else.
        inner = {found[var][0] for var in pattern.bound}
        outside = {found[var][0] for var in row.over}.union(*(atom.free for atom, e in rest.items() if e))
        if len(inner) == len(pattern.bound) and inner <= {*target.bound} and inner.isdisjoint(outside):
            deltas = [problem.delta((var, 0), found[var]) for var in row.over]
            body = problem.product([problem.monomial(rest), *deltas])
            yield problem.summation([var for var in target.bound if var not in inner], body)


def partial_sums(problem: Problem, row: Row, target: Network) -> Iterator[Poly]:
    """For a row that only gives a range: multipliers that make the target's sum without its first or last term."""
    for var in target.bound:
        if var.size == row.over[0].size and var.high > row.over[0].high:
            for shift in (0, 1):
                body = problem.substitute(problem.monomial(target.powers), {var: (row.over[0], shift)})
                yield problem.summation([other for other in target.bound if other != var], body)


def size_multipliers(problem: Problem, monomial: Monomial) -> Iterator[Poly]:
    """Multiples of size - 1, which is never negative, that have the monomial as a term."""
    whole = {monomial: Fraction(1)}
    for atom, exponent in monomial:
        if atom.kind == "value" and not atom.free:
            other = problem.multiply(whole, single(atom, -1 if exponent > 0 else 1))
            yield whole | {term: -c for term, c in other.items()}
