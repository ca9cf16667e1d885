"""Rewriting terms as a textbook would write them. The result equals the term wherever that is defined."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import mul

from derivations.search.algebra import ONE, RULES, Algebra, Rule, atom, preference, scaled
from derivations.search.facts import logarithm
from derivations.search.monomials import Monomial, Polynomial, factors, merged, written
from derivations.terms import (
    SCALAR,
    Shape,
    Term,
    all_of,
    as_size,
    as_term,
    entrywise_power,
    eq,
    filled,
    from_size,
    hadamard,
    indicator,
    inner,
    instance,
    log,
    substitute,
    summation,
    trace,
)
from derivations.terms.ranges import never_negative

__all__ = ["Algebra", "expand", "tidy"]


def tidy(term: Term, given: Iterable[Term] = ()) -> Term:
    """Fold constants, bring scalars to the front, push transposes in and collect like terms. Brackets stay."""
    return Algebra.assuming(given).term(term)


def expand(term: Term, given: Iterable[Term] = ()) -> Term:
    """Also multiply out, and take apart logarithms of what `given` makes positive. Squares under a Σ stay."""
    return replace(Algebra.assuming(given), distributes=True, splits=True).term(term)


def multiplied_out(term: Term, given: Iterable[Term] = ()) -> Polynomial:
    """The terms of `expand`, before their common factors are taken out."""
    return replace(Algebra.assuming(given), distributes=True, splits=True).read(term)


def _number(value: Fraction | int) -> Polynomial:
    return (Monomial(Fraction(value)),) if value else ()


def _value(polynomial: Polynomial) -> Fraction | None:
    """The number that a scalar is, if it is one."""
    if any(monomial.scalars or monomial.matrices for monomial in polynomial):
        return None
    return polynomial[0].number if polynomial else Fraction(0)


def _product(algebra: Algebra, term: Term) -> Polynomial:
    left, right = term.args
    return algebra.times(algebra.read(left), algebra.read(right), (left.shape, right.shape))


def _whole_power(algebra: Algebra, base: Polynomial, power: int) -> Polynomial:
    if power == 1 or not base:
        return base
    if algebra.distributes and len(base) > 1 and 1 < power <= 4:
        return reduce(lambda left, right: algebra.times(left, right, (SCALAR, SCALAR)), [base] * power)
    monomial = algebra.grouped(base, SCALAR) ** power
    for place, (factor, own) in enumerate(monomial.scalars):
        squares = factor.op == "sqrt" or (algebra.distributes and factor.op == "norm" and factor.data == 2)
        if squares and own % 2 == 0:
            inside = factor.args[0] if factor.op == "sqrt" else inner(factor.args[0], factor.args[0])
            rest = replace(monomial, scalars=monomial.scalars[:place] + monomial.scalars[place + 1 :])
            return algebra.read(written((rest,), SCALAR) * inside ** (own // 2))
    return (monomial,)


def _power(algebra: Algebra, term: Term) -> Polynomial:
    power = _value(algebra.read(term.args[1])) if term.args[1].is_scalar else None
    base = algebra.read(term.args[0])
    if power == 1:
        return base
    if power == 0 and (term.op == "matrix_power" or term.is_scalar):
        return ONE
    if power == 0:
        return atom(filled("ones", term.shape))
    if term.is_scalar and power is not None and power.denominator == 1 and abs(power) <= 64 and (base or power > 0):
        return _whole_power(algebra, base, int(power))
    return atom(algebra.with_tidy_arguments(term))


def _quotient(algebra: Algebra, term: Term) -> Polynomial:
    top, bottom = term.args
    if not bottom.is_scalar or not (below := replace(algebra, distributes=False).read(bottom)):
        return atom(algebra.with_tidy_arguments(term)) if algebra.read(top) else ()
    return algebra.times(algebra.read(top), _whole_power(algebra, below, -1), (top.shape, SCALAR))


def _linear(finish: Callable[[Algebra, Term, Term], Polynomial]) -> Rule:
    """The rule of an operator that is linear in its first argument; `finish` gets that without its coefficient."""

    def rule(algebra: Algebra, term: Term) -> Iterable[Monomial]:
        shape, inside = term.args[0].shape, algebra.read(term.args[0])
        if shape.is_scalar:
            return inside
        if inside and not (algebra.distributes or term.op == "trace"):
            inside = (algebra.grouped(inside, shape),)
        parts = ((one, written((Monomial(matrices=one.matrices),), shape)) for one in inside)
        return [monomial for one, bare in parts for monomial in scaled(finish(algebra, term, bare), one.coefficient)]

    return rule


def _trace(algebra: Algebra, term: Term, matrix: Term) -> Polynomial:
    if matrix.op == "identity":
        return algebra.read(from_size(matrix.shape.rows))
    chain = factors(matrix)
    turns = [(*chain[place:], *chain[:place]) for place in range(len(chain))]
    for turn in turns:
        if (shorter := algebra.chain(turn)) != (Monomial(matrices=turn),):
            side = turn[0].shape.rows
            return algebra.read(trace(written(shorter, Shape(side, side))))
    turns += [tuple(map(algebra.flipped, reversed(turn))) for turn in turns]
    return atom(min((trace(reduce(mul, turn)) for turn in turns), key=preference))


def _selection(algebra: Algebra, term: Term, whole: Term) -> Polynomial:
    at, origin = term.args[1:], term.data
    if term.op != "entry" and term.is_scalar:
        first = whole.shape.origin
        if term.op == "row":
            return algebra.read(Term("entry", (whole, at[0], as_term(first[1])), (origin, first[1])))
        return algebra.read(Term("entry", (whole, as_term(first[0]), at[0]), (first[0], origin)))
    if whole.op == "ones":
        return ONE if term.is_scalar else atom(filled("ones", term.shape))
    if whole.op == "transpose":
        if term.op == "entry":
            return algebra.read(Term("entry", (whole.args[0], at[1], at[0]), origin[::-1]))
        return algebra.read(Term("row" if term.op == "column" else "column", (whole.args[0], *at), origin).T)
    if term.op == "entry" and whole.op == "column":
        return algebra.read(Term("entry", (whole.args[0], at[0], whole.args[1]), (origin[0], whole.data)))
    if term.op == "entry" and whole.op == "row":
        return algebra.read(Term("entry", (whole.args[0], whole.args[1], at[1]), (whole.data, origin[1])))
    if term.op == "entry" and whole.op == "identity":
        return algebra.read(indicator(eq(at[0], at[1] + (origin[0] - origin[1]))))
    if term.op == "entry" and whole.op == "build":
        moved = (position + (var.args[0] - first) for position, var, first in zip(at, whole.bound, origin, strict=True))
        return algebra.read(instance(whole, *map(algebra.term, moved)))
    return atom(term.with_args(whole, *at))


def _indicator(algebra: Algebra, term: Term) -> Polynomial:
    condition = algebra.term(term.args[0])
    if condition.op == "eq" and _is_whole(condition):
        gap = condition.args[0] - condition.args[1]
        if as_size(gap).expand() == 0:
            return ONE
        if never_negative(gap - 1) or never_negative(-gap - 1):
            return ()
    return atom(indicator(condition))


def _is_whole(relation: Term) -> bool:
    return all(
        part.op in ("add", "neg", "index", "size") or (part.op == "number" and part.data.denominator == 1)
        for side in relation.args
        for part in side.walk()
    )


def _picked(monomial: Monomial, index: Term) -> tuple[Monomial, Term] | None:
    """For δ(index, position) × rest: the rest and the position."""
    for place, (base, power) in enumerate(monomial.scalars):
        if base.op == "indicator" and power > 0 and base.args[0].op == "eq" and _is_whole(base.args[0]):
            for side, position in (base.args[0].args, base.args[0].args[::-1]):
                if side == index and index not in position.free:
                    return replace(monomial, scalars=monomial.scalars[:place] + monomial.scalars[place + 1 :]), position
    return None


def _sum(algebra: Algebra, term: Term) -> Iterable[Monomial]:
    index, shape = term.args[0], term.shape
    low, high = index.args
    inner_algebra = replace(algebra.within(term), distributes=False)
    body = inner_algebra.read(term.body)
    if len(body) > 1 and not algebra.splits and not any(_picked(monomial, index) for monomial in body):
        body = (inner_algebra.grouped(body, shape),)
    for monomial in body:
        if picked := _picked(monomial, index):
            rest, position = picked
            ends = ((position - low, position >= low), (high - position, position <= high))
            if any(never_negative(-gap - 1) for gap, _ in ends):
                continue
            needed = [condition for gap, condition in ends if not never_negative(gap)]
            value = substitute(written((rest,), shape), {index: position})
            yield from algebra.read(indicator(all_of(*needed)) * value if needed else value)
            continue
        outside = tuple(pair for pair in monomial.scalars if index not in pair[0].free)
        inside = Monomial(scalars=tuple(pair for pair in monomial.scalars if pair not in outside))
        bare = written((replace(inside, matrices=monomial.matrices),), shape)
        constant = index not in bare.free and never_negative(high - low + 1)
        if not constant:
            total = atom(summation(index, bare))
        elif count := algebra.read(high - low + 1):
            total = scaled(algebra.read(bare), algebra.grouped(count, SCALAR))
        else:
            continue
        yield from scaled(total, Monomial(monomial.number, outside))


def _hadamard(algebra: Algebra, term: Term) -> Polynomial:
    if any(arg.is_scalar for arg in term.args):
        return _product(algebra, term)
    sides = [*map(algebra.read, term.args)]
    if not all(sides):
        return ()
    first, second = (algebra.grouped(side, term.shape) for side in sides)
    bare = [written((Monomial(matrices=side.matrices),), term.shape) for side in (first, second)]
    parts = [part for side in bare for part in factors(side, "hadamard") if part.op != "ones"]
    if len(parts) < 2:
        return scaled(algebra.read(parts[0] if parts else bare[0]), first.coefficient.scaled(second))
    counted = sorted(merged((part, 1) for part in parts), key=lambda pair: len(pair[0].latex()))
    parts = [part if count == 1 else entrywise_power(part, count) for part, count in counted]
    return scaled(atom(reduce(hadamard, parts)), first.coefficient.scaled(second))


def _inverse(algebra: Algebra, term: Term) -> Polynomial:
    inside = algebra.read(term.args[0])
    if not inside:
        return atom(term)
    monomial = algebra.grouped(inside, term.shape)
    bare = written((Monomial(matrices=monomial.matrices),), term.shape)
    if not monomial.matrices:
        return (monomial**-1,)
    if bare.op == "inverse":
        return scaled(algebra.read(bare.args[0]), monomial**-1)
    return scaled(atom(bare.args[0].inv().T if bare.op == "transpose" else bare.inv()), monomial**-1)


def _log(algebra: Algebra, term: Term) -> Polynomial:
    apart = logarithm(term.args[0], algebra.given) if algebra.splits or term.args[0].op == "exp" else term
    if apart.op != "log":
        return replace(algebra, distributes=False).read(apart)
    inside = replace(algebra, distributes=False).term(apart.args[0])
    return () if inside == as_term(1) else atom(log(inside))


def _named(algebra: Algebra, term: Term) -> Polynomial:
    """Expanding opens a function such as J(θ); a constant keeps its name."""
    return algebra.read(term.args[0]) if algebra.distributes and len(term.args) > 1 else atom(term)


def _diag(algebra: Algebra, term: Term, vector: Term) -> Polynomial:
    return ONE if vector.op == "ones" else atom(term.with_args(vector))


_RULES: dict[str, Rule] = {
    "number": lambda algebra, term: _number(term.data),
    "identity": lambda algebra, term: ONE,
    "zeros": lambda algebra, term: (),
    "add": lambda algebra, term: [monomial for arg in term.args for monomial in algebra.read(arg)],
    "neg": lambda algebra, term: [-monomial for monomial in algebra.read(term.args[0])],
    "transpose": lambda algebra, term: algebra.transposed(algebra.read(term.args[0])),
    "mul": _product,
    "div": _quotient,
    "pow": _power,
    "matrix_power": _power,
    "hadamard": _hadamard,
    "inverse": _inverse,
    "trace": _linear(_trace),
    "diag": _linear(_diag),
    "diagonal": _linear(lambda algebra, term, matrix: atom(term.with_args(matrix))),
    **dict.fromkeys(("entry", "row", "column"), _linear(_selection)),
    "indicator": _indicator,
    "sum": _sum,
    "log": _log,
    "named": _named,
}
RULES.update(_RULES)
