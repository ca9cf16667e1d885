"""Slips in transposes, inverses, powers and the order of factors."""

from itertools import combinations, pairwise, product

from verify.reading.syntax import tree
from verify.repair.side import Side, factors_of, is_symbol, superscript, terms_of, without_power
from verify.repair.slips.parts import (
    as_factor,
    has_transpose,
    is_constant,
    is_inverse,
    is_size,
    matrix_like,
    occurrences,
    transposed,
    whole_number,
    without_factor,
)
from verify.repair.slips.table import Proposals, slip
from verify.repair.source import Change, is_transpose


@slip("extra-transpose", "a transpose does not belong", 1)
def drop_transpose(side: Side) -> Proposals:
    return ((factor, transposed(side, factor)) for factor in side.factors if has_transpose(factor))


@slip("missing-transpose", "a transpose is missing", 1)
def add_transpose(side: Side) -> Proposals:
    return ((factor, transposed(side, factor)) for factor in matrix_like(side) if not has_transpose(factor))


@slip("misplaced-transpose", "the transpose is on the wrong factor", 2)
def move_transpose(side: Side) -> Proposals:
    for term in side.terms:
        for first, second in pairwise(factors_of(term)):
            if has_transpose(first) != has_transpose(second) and not is_constant(first):
                yield term, [*transposed(side, first), *transposed(side, second)]


@slip("missing-transpose", "a symbol is not transposed where it should be", 3)
def transpose_throughout(side: Side) -> Proposals:
    for places in occurrences(side.factors):
        yield side.root, [change for factor in places for change in transposed(side, factor)]


@slip("extra-power", "a power or an inverse does not belong", 2)
def drop_power(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Script) and factor.sup and without_power(factor) is not factor:
            yield factor, [side.remove_script(factor.sup)]


@slip("missing-square", "a square is missing", 2)
def add_square(side: Side) -> Proposals:
    return ((factor, side.raised(factor, "2")) for factor in side.factors if not is_constant(factor))


@slip("missing-square", "squares are missing", 3)
def square_each(side: Side) -> Proposals:
    for term in side.terms:
        if len(factors := [factor for factor in factors_of(term) if not is_constant(factor)]) > 1:
            yield term, [change for factor in factors for change in side.raised(factor, "2")]


@slip("missing-square", "an entrywise square is missing", 4)
def square_entrywise(side: Side) -> Proposals:
    if any(isinstance(node, tree.Product) and "odot" in node.operators for node in side.written.nodes):
        yield from ((x, [side.after(x, r" \odot ", x)]) for x in side.factors if is_symbol(x))


@slip("wrong-power", "two powers have changed places", 3)
def swap_powers(side: Side) -> Proposals:
    for term in side.terms:
        powers = [x.sup for x in factors_of(term) if isinstance(x, tree.Script) and x.sup and without_power(x) is not x]
        for first, second in combinations(powers, 2):
            yield term, [side.put(first, second), side.put(second, first)]


@slip("missing-inverse", "an inverse is missing", 2)
def add_inverse(side: Side) -> Proposals:
    return ((factor, side.raised(factor, "-1")) for factor in matrix_like(side))


@slip("wrong-power", "a power is wrong", 3)
def change_power(side: Side) -> Proposals:
    for factor in side.factors:
        if not isinstance(factor, tree.Script) or factor.sup is None:
            continue
        power = factor.sup
        if (value := whole_number(terms_of(power)[0])) is not None and len(terms_of(power)) == 1:
            for other in dict.fromkeys((value + 1, value - 1, 2 * value, value // 2)):
                if other > 1 or (other == 1 and isinstance(power, tree.Sum)):
                    yield factor, [side.put(terms_of(power)[0], str(other))]
        if is_transpose(power) or is_inverse(power):
            other_way = "-1" if is_transpose(power) else side.written.transpose
            yield factor, [Change(side.written.script(power), ("^{", other_way, "}"))]
        elif isinstance(power, tree.Name):
            yield from ((factor, [side.put(power, power, step)]) for step in ("-1", "+1"))


@slip("wrong-power", "a fractional power is wrong", 3)
def change_fractional_power(side: Side) -> Proposals:
    for factor in side.factors:
        match terms_of(factor.sup)[0] if isinstance(factor, tree.Script) and factor.sup else None:
            case tree.Fraction(tree.Number() as above, below) | tree.Product((tree.Number() as above, below), ("/",)):
                value, step = whole_number(above) or 0, whole_number(below) or 0
                yield from ((factor, [side.put(above, str(x))]) for x in (value + step, value - step) if x > 0)


@slip("wrong-power", "a power is on the wrong side of a bracket", 3)
def move_power(side: Side) -> Proposals:
    for factor in side.factors:
        match factor:
            case tree.Script(tree.Group("(", body), None, tree.Node() as power):
                for part in (*terms_of(body), *factors_of(body)):
                    yield factor, [*side.raised(part, power), side.remove_script(power)]


@slip("missing-power", "a power is missing", 4)
def add_power(side: Side) -> Proposals:
    for factor in side.factors:
        if without_power(factor) is factor:
            yield from ((factor, side.raised(factor, size)) for size in side.symbols if is_size(size))


@slip("wrong-root", "a square root is missing or does not belong", 4)
def toggle_root(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Root):
            yield factor, [side.put(factor, *as_factor(factor.body))]
    for whole in side.expressions:
        yield whole, [side.before(whole, r"\sqrt{"), side.after(whole, "}")]


@slip("wrong-order", "the factors are in the wrong order", 2)
def swap_factors(side: Side) -> Proposals:
    for term in side.terms:
        factors = [factor for factor in factors_of(term) if not is_constant(factor)]
        for first, second in pairwise(factors):
            yield term, [side.put(first, second), side.put(second, first)]


@slip("wrong-order", "the factors are in the wrong order", 3)
def reorder_factors(side: Side) -> Proposals:
    for term in side.terms:
        factors = [factor for factor in factors_of(term) if not is_constant(factor)]
        if len(factors) > 2:
            for order in (factors[::-1], factors[1:] + factors[:1], factors[-1:] + factors[:-1]):
                yield term, [side.put(old, new) for old, new in zip(factors, order, strict=True) if old != new]


@slip("swapped-symbols", "two symbols have changed places", 3)
def swap_symbols(side: Side) -> Proposals:
    for term in side.terms:
        names = [without_power(factor) for factor in factors_of(term)]
        for first, second in combinations((name for name in names if is_symbol(name) and name in side.nodes), 2):
            yield term, [side.put(first, second), side.put(second, first)]


@slip("swapped-symbols", "two symbols have changed places", 4)
def swap_between_terms(side: Side) -> Proposals:
    for whole in side.expressions:
        for terms in pairwise(terms_of(whole)):
            ours, theirs = ([x for x in factors_of(term) if is_symbol(x) and x in side.nodes] for term in terms)
            yield from ((whole, [side.put(a, b), side.put(b, a)]) for a, b in product(ours, theirs))


@slip("inverted-fraction", "a fraction is upside down", 2)
def invert_fraction(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Fraction):
            above, below = factor.numerator, factor.denominator
            whole = whole_number(above) == 1
            changes = (
                [side.put(factor, *as_factor(below))] if whole else [side.put(above, below), side.put(below, above)]
            )
            yield factor, changes


@slip("assumed-symmetry", "this holds only for a symmetric matrix", 3)
def symmetrise(side: Side) -> Proposals:
    r"""The gradient of x^T A x is (A + A^T) x, and that of b^T X^T X c is X (b c^T + c b^T)."""
    mark = superscript(side.written.transpose)
    for term in side.terms:
        factors = factors_of(term)
        removal = without_factor(side, term, factors[0]) if whole_number(factors[0]) == 2 and factors[1:] else []
        for factor in factors:
            if isinstance(factor, tree.Name):
                yield factor, [*removal, side.put(factor, "(", factor, " + ", factor, mark, ")")]
        for first, second in pairwise(factors):
            if is_symbol(first) and has_transpose(second) and not has_transpose(first):
                mirrored = (" + ", without_power(second), " ", first, mark, ")")
                yield term, [*removal, side.before(first, "("), side.after(second, *mirrored)]
