"""Slips in signs and constant factors."""

from verify.reading.syntax import tree
from verify.repair.side import Side, factors_of, terms_of
from verify.repair.slips.parts import as_factor, is_constant, is_size, scalable, whole_number, without_factor
from verify.repair.slips.table import Proposals, slip
from verify.repair.source import Change


@slip("wrong-sign", "a sign is wrong", 1)
def flip_sign(side: Side) -> Proposals:
    for whole in side.expressions:
        signs = whole.signs if isinstance(whole, tree.Sum) else ("+",)
        for count, (term, sign) in enumerate(zip(terms_of(whole), signs, strict=True)):
            if count == 0 and sign == "+":
                yield term, [side.before(term, "-")]
            elif sign in ("+", "-") and (place := side.written.sign_before(term)):
                yield term, [Change(place, ("-" if sign == "+" else "+" if count else "",))]


@slip("wrong-sign", "a difference is the wrong way round", 1)
def reverse_difference(side: Side) -> Proposals:
    for whole in side.expressions:
        match whole:
            case tree.Sum((first, second), ("+", "-")):
                yield whole, [side.put(first, second), side.put(second, first)]


@slip("wrong-sign", "the sign of a whole sum is wrong", 2)
def negate_sum(side: Side) -> Proposals:
    for whole in side.expressions:
        if len(terms_of(whole)) > 1:
            yield whole, side.scaled(whole, "-")


@slip("wrong-sign", "a minus was not carried through a bracket", 2)
def negate_run(side: Side) -> Proposals:
    for whole in side.expressions:
        places = [(term, side.written.sign_before(term)) for term in terms_of(whole)[1:]]
        flips = [(term, Change(at, ("-" if side.written.shown(at) == "+" else "+",))) for term, at in places if at]
        for start in range(len(flips) - 1):
            yield flips[start][0], [flip for _, flip in flips[start:]]


@slip("wrong-sign", "the sign of an exponent is wrong", 3)
def negate_exponent(side: Side) -> Proposals:
    for factor in side.factors:
        match factor:
            case tree.Script(_, _, tree.Sum((power,), ("-",)) as negative):
                yield factor, [side.put(negative, power)]
            case tree.Script(_, _, tree.Number() | tree.Fraction() | tree.Product() as power):
                yield factor, [side.put(power, "-", power)]


@slip("extra-factor", "a constant factor does not belong", 1)
def drop_constant(side: Side) -> Proposals:
    for term in side.terms:
        for factor in factors_of(term):
            if is_constant(factor) and factor is not term:
                yield factor, without_factor(side, term, factor)


@slip("wrong-factor", "a constant is wrong", 1)
def change_constant(side: Side) -> Proposals:
    for factor in side.factors:
        if (value := whole_number(factor)) is not None:
            halved = value // 2 if value % 2 == 0 else value
            for other in dict.fromkeys((2 * value, halved, value + 1, value - 1, 1, 2)):
                if other != value and (other > 0 or (other == 0 and factor in side.expressions)):
                    yield factor, [side.put(factor, str(other))]


@slip("missing-factor", "a factor of 2 is missing", 1)
def double(side: Side) -> Proposals:
    for part in scalable(side):
        if not is_constant(factors_of(part)[0]):
            yield part, side.scaled(part, "2")


@slip("missing-factor", "a factor of one half is missing", 1)
def halve(side: Side) -> Proposals:
    for part in scalable(side):
        yield part, side.scaled(part, r"\frac{1}{2}")


@slip("missing-term", "a constant term is missing", 4)
def add_one(side: Side) -> Proposals:
    for whole in side.expressions:
        if isinstance(whole, tree.Sum) and len(whole.terms) > 1:
            yield from ((whole, [side.after(whole, term)]) for term in (" + 1", " - 1"))


@slip("missing-factor", "a count is missing", 2)
def count(side: Side) -> Proposals:
    """A sum of n equal terms is n times one of them."""
    limits = {node.sup for node in side.written.nodes if isinstance(node, tree.Operator)}
    for size in (x for x in side.symbols if is_size(x) and (x in limits or getattr(x, "text", "") in "mnN")):
        for part in scalable(side):
            first, *rest = factors_of(part)
            yield part, [side.after(first, " ", size)] if rest and is_constant(first) else side.scaled(part, size, " ")


@slip("extra-symbol", "a division does not belong", 2)
def drop_denominator(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Fraction) and whole_number(factor.numerator) != 1:
            yield factor, [side.put(factor, *as_factor(factor.numerator))]


@slip("missing-factor", "a constant factor is missing", 4)
def rescale(side: Side) -> Proposals:
    for factor in ("-2", r"-\frac{1}{2}", "4", r"\frac{1}{4}", "3"):
        yield side.root, side.scaled(side.root, factor)
    for term in terms_of(side.root) if isinstance(side.root, tree.Sum) else ():
        for factor in ("4", "3"):
            yield term, side.scaled(term, factor)
