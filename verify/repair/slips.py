"""The slips that people make, each as a rule that proposes the edits which would undo it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from verify.reading.document import Span
from verify.reading.syntax import tree
from verify.reading.syntax.tree import Node
from verify.repair.side import Side, all_factors, factors_of, is_symbol, superscript, terms_of, without_power
from verify.repair.source import Change, Piece, is_transpose

# The part to blame, and the changes that mend it.
Proposals = Iterator[tuple[Node, Sequence[Change]]]
Rule = Callable[[Side], Proposals]


@dataclass(frozen=True)
class Slip:
    """`rarity` orders the search: 1 is the commonest kind of slip and has the fewest candidates."""

    code: str
    reason: str
    rarity: int
    propose: Rule


SLIPS: list[Slip] = []


def slip(code: str, reason: str, rarity: int) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        SLIPS.append(Slip(code, reason, rarity, rule))
        return rule

    return register


# Signs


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


@slip("wrong-sign", "the sign of an exponent is wrong", 3)
def negate_exponent(side: Side) -> Proposals:
    for factor in side.factors:
        match factor:
            case tree.Script(_, _, tree.Sum((power,), ("-",)) as negative):
                yield factor, [side.put(negative, power)]
            case tree.Script(_, _, tree.Number() | tree.Fraction() | tree.Product() as power):
                yield factor, [side.put(power, "-", power)]


# Constant factors


@slip("extra-factor", "a constant factor does not belong", 1)
def drop_constant(side: Side) -> Proposals:
    for term in side.terms:
        for factor in factors_of(term):
            if _is_constant(factor) and factor is not term:
                yield factor, _without(side, term, factor)


@slip("wrong-factor", "a constant is wrong", 1)
def change_constant(side: Side) -> Proposals:
    for factor in side.factors:
        if (value := _whole_number(factor)) is not None:
            for other in dict.fromkeys((2 * value, value // 2 if value % 2 == 0 else value, value + 1, value - 1)):
                if other > 0 and other != value:
                    yield factor, [side.put(factor, str(other))]


@slip("missing-factor", "a factor of 2 is missing", 1)
def double(side: Side) -> Proposals:
    for part in _scalable(side):
        if not _is_constant(factors_of(part)[0]):
            yield part, side.scaled(part, "2")


@slip("missing-factor", "a factor of one half is missing", 1)
def halve(side: Side) -> Proposals:
    for part in _scalable(side):
        yield part, side.scaled(part, r"\frac{1}{2}")


@slip("missing-factor", "a constant factor is missing", 4)
def rescale(side: Side) -> Proposals:
    for factor in ("-2", r"-\frac{1}{2}", "4", r"\frac{1}{4}", "3"):
        yield side.root, side.scaled(side.root, factor)
    for term in terms_of(side.root) if isinstance(side.root, tree.Sum) else ():
        for factor in ("4", "3"):
            yield term, side.scaled(term, factor)


# Transposes, inverses and powers


@slip("extra-transpose", "a transpose does not belong", 1)
def drop_transpose(side: Side) -> Proposals:
    return ((factor, _transposed(side, factor)) for factor in side.factors if _has_transpose(factor))


@slip("missing-transpose", "a transpose is missing", 1)
def add_transpose(side: Side) -> Proposals:
    return ((factor, _transposed(side, factor)) for factor in _matrix_like(side) if not _has_transpose(factor))


@slip("misplaced-transpose", "the transpose is on the wrong factor", 2)
def move_transpose(side: Side) -> Proposals:
    for term in side.terms:
        for first, second in pairwise(factors_of(term)):
            if _has_transpose(first) != _has_transpose(second) and not _is_constant(first):
                yield term, [*_transposed(side, first), *_transposed(side, second)]


@slip("missing-transpose", "a symbol is not transposed where it should be", 3)
def transpose_throughout(side: Side) -> Proposals:
    for places in _occurrences(side.factors):
        yield side.root, [change for factor in places for change in _transposed(side, factor)]


@slip("extra-power", "a power or an inverse does not belong", 2)
def drop_power(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Script) and factor.sup and without_power(factor) is not factor:
            yield factor, [side.remove_script(factor.sup)]


@slip("missing-square", "a square is missing", 2)
def add_square(side: Side) -> Proposals:
    return ((factor, side.raised(factor, "2")) for factor in side.factors if not _is_constant(factor))


@slip("missing-inverse", "an inverse is missing", 2)
def add_inverse(side: Side) -> Proposals:
    return ((factor, side.raised(factor, "-1")) for factor in _matrix_like(side))


@slip("wrong-power", "a power is wrong", 3)
def change_power(side: Side) -> Proposals:
    for factor in side.factors:
        if not isinstance(factor, tree.Script) or factor.sup is None:
            continue
        power = factor.sup
        if (value := _whole_number(terms_of(power)[0])) is not None and len(terms_of(power)) == 1:
            for other in dict.fromkeys((value + 1, value - 1, 2 * value)):
                if other > 1 or (other == 1 and isinstance(power, tree.Sum)):
                    yield factor, [side.put(terms_of(power)[0], str(other))]
        if is_transpose(power) or _is_inverse(power):
            other_way = "-1" if is_transpose(power) else side.written.transpose
            yield factor, [Change(side.written.script(power), ("^{", other_way, "}"))]
        elif isinstance(power, tree.Name):
            yield from ((factor, [side.put(power, power, step)]) for step in ("-1", "+1"))


@slip("missing-power", "a power is missing", 4)
def add_power(side: Side) -> Proposals:
    for factor in side.factors:
        if without_power(factor) is factor:
            yield from ((factor, side.raised(factor, size)) for size in side.symbols if _is_size(size))


@slip("wrong-root", "a square root is missing or does not belong", 4)
def toggle_root(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Root):
            yield factor, [side.put(factor, *_as_factor(factor.body))]
    for whole in side.expressions:
        yield whole, [side.before(whole, r"\sqrt{"), side.after(whole, "}")]


# Order


@slip("wrong-order", "the factors are in the wrong order", 2)
def swap_factors(side: Side) -> Proposals:
    for term in side.terms:
        factors = [factor for factor in factors_of(term) if not _is_constant(factor)]
        for first, second in pairwise(factors):
            yield term, [side.put(first, second), side.put(second, first)]


@slip("wrong-order", "the factors are in the wrong order", 3)
def reorder_factors(side: Side) -> Proposals:
    for term in side.terms:
        factors = [factor for factor in factors_of(term) if not _is_constant(factor)]
        if len(factors) > 2:
            for order in (factors[::-1], factors[1:] + factors[:1], factors[-1:] + factors[:-1]):
                yield term, [side.put(old, new) for old, new in zip(factors, order, strict=True) if old != new]


@slip("swapped-symbols", "two symbols have changed places", 3)
def swap_symbols(side: Side) -> Proposals:
    for term in side.terms:
        names = [without_power(factor) for factor in factors_of(term)]
        for first, second in combinations((name for name in names if is_symbol(name) and name in side.nodes), 2):
            yield term, [side.put(first, second), side.put(second, first)]


@slip("inverted-fraction", "a fraction is upside down", 2)
def invert_fraction(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Fraction):
            above, below = factor.numerator, factor.denominator
            whole = _whole_number(above) == 1
            changes = (
                [side.put(factor, *_as_factor(below))] if whole else [side.put(above, below), side.put(below, above)]
            )
            yield factor, changes


@slip("assumed-symmetry", "this holds only for a symmetric matrix", 3)
def symmetrise(side: Side) -> Proposals:
    r"""The gradient of x^T A x is (A + A^T) x, and that of b^T X^T X c is X (b c^T + c b^T)."""
    mark = superscript(side.written.transpose)
    for term in side.terms:
        factors = factors_of(term)
        removal = _without(side, term, factors[0]) if _whole_number(factors[0]) == 2 and factors[1:] else []
        for factor in factors:
            if isinstance(factor, tree.Name):
                yield factor, [*removal, side.put(factor, "(", factor, " + ", factor, mark, ")")]
        for first, second in pairwise(factors):
            if is_symbol(first) and _has_transpose(second) and not _has_transpose(first):
                mirrored = (" + ", without_power(second), " ", first, mark, ")")
                yield term, [*removal, side.before(first, "("), side.after(second, *mirrored)]


# Indices and limits


@slip("wrong-index", "an index is wrong", 2)
def change_index(side: Side) -> Proposals:
    for factor in side.factors:
        for leaves in _index_leaves(factor):
            if len(leaves) == 2:
                yield factor, [side.put(leaves[0], leaves[1]), side.put(leaves[1], leaves[0])]
            for leaf in leaves:
                yield from ((factor, [side.put(leaf, index)]) for index in side.indices if index != leaf)


@slip("wrong-limit", "a limit of the sum is wrong", 2)
def change_limit(side: Side) -> Proposals:
    for node in side.nodes:
        if not isinstance(node, tree.Operator) or node.name not in ("sum", "prod"):
            continue
        if isinstance(node.sub, tree.Chain) and (start := _whole_number(lower := node.sub.sides[-1])) is not None:
            yield from ((node.sub, [side.put(lower, str(other))]) for other in (start - 1, start + 1) if other >= 0)
        if (upper := node.sup) is not None:
            yield from ((upper, [side.put(upper, size)]) for size in side.symbols if _is_size(size))
            if isinstance(upper, tree.Sum):
                yield upper, [side.put(upper, upper.terms[0])]
            else:
                yield from ((upper, [side.put(upper, upper, step)]) for step in ("-1", "+1"))


@slip("missing-index", "an index is missing", 3)
def add_index(side: Side) -> Proposals:
    tags = dict.fromkeys(x.sup for x in side.symbols if isinstance(x, tree.Script) and isinstance(x.sup, tree.Group))
    for factor in side.factors:
        base = factor.base if isinstance(factor, tree.Script) and factor.sub is None else factor
        if isinstance(base, tree.Name | tree.Accent):
            yield from ((factor, [side.after(base, "_", x)]) for x in side.indices if isinstance(x, tree.Name))
        if is_symbol(factor) and not (isinstance(factor, tree.Script) and factor.sup):
            yield from ((factor, side.raised(factor, tag)) for tag in tags)


@slip("extra-index", "an index does not belong", 4)
def drop_index(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Script) and factor.sub is not None and is_symbol(factor):
            yield factor, [side.remove_script(factor.sub)]


@slip("wrong-norm", "this is the wrong norm", 4)
def change_norm(side: Side) -> Proposals:
    for factor in side.factors:
        match factor:
            case tree.Script(tree.Group("‖"), Node() as kind):
                yield from ((factor, [side.put(kind, other)]) for other in ("2", "1", "F", r"\infty"))


# Symbols


@slip("missing-symbol", "a symbol is missing", 3)
def fill_numerator(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Fraction) and _whole_number(factor.numerator) == 1:
            yield from ((factor, [side.put(factor.numerator, symbol)]) for symbol in side.symbols)


@slip("extra-symbol", "a factor does not belong", 3)
def drop_factor(side: Side) -> Proposals:
    for term in side.terms:
        for factor in factors_of(term):
            if factor is not term and not _is_constant(factor):
                yield factor, _without(side, term, factor)
            if isinstance(factor, tree.Fraction) and _whole_number(factor.numerator) != 1:
                yield factor, [side.put(factor, *_as_factor(factor.numerator))]
                yield factor, [side.put(factor.numerator, "1")]


@slip("wrong-symbol", "a symbol is wrong", 4)
def change_symbol(side: Side) -> Proposals:
    for symbol in side.symbols:
        for factor in side.factors:
            name = without_power(factor)
            if isinstance(name, tree.Script) and name is not factor:  # the power stands between name and index
                name = name.base
            if is_symbol(name) and name != symbol:
                yield name, [side.put(name, symbol)]


@slip("missing-symbol", "a symbol is missing", 4)
def prepend_symbol(side: Side) -> Proposals:
    for symbol in side.symbols:
        for part in _scalable(side):
            first, *rest = factors_of(part)
            yield (
                part,
                [side.after(first, " ", symbol)] if rest and _is_constant(first) else side.scaled(part, symbol, " "),
            )


@slip("missing-factor", "a division is missing", 5)
def divide(side: Side) -> Proposals:
    for symbol in side.symbols:
        for part in dict.fromkeys([side.root, *terms_of(side.root)]) if _is_size(symbol) else ():
            yield part, side.scaled(part, r"\frac{1}{", symbol, "}")


@slip("missing-factor", "a factor is missing", 5)
def complete_logistic(side: Side) -> Proposals:
    """The derivative of the logistic function is s (1 - s)."""
    for term in side.terms:
        for first, second in pairwise(factors_of(term)):
            if isinstance(first, tree.Name) and isinstance(second, tree.Group):
                yield term, [side.after(second, " (1 - ", first, second, ")")]


@slip("missing-symbol", "a factor is missing", 5)
def insert_factor(side: Side) -> Proposals:
    written = (factor for root in (side.other, side.root) for factor in all_factors(root))
    lost = [factor for factor in written if is_symbol(factor) or isinstance(factor, tree.Group)]
    for factor in dict.fromkeys([*lost, *side.symbols]):
        for term in side.terms:
            yield term, [side.after(term, " ", factor)]
    for factor in dict.fromkeys(lost):
        for term in side.terms:
            yield from ((term, [side.before(place, factor, " ")]) for place in factors_of(term))


@slip("wrong-function", "this is the wrong function", 5)
def change_function(side: Side) -> Proposals:
    partners = {"min": "max", "max": "min", "sin": "cos", "cos": "sin", "sum": "prod", "prod": "sum"}
    for node in side.nodes:
        name = node.function if isinstance(node, tree.Call) else node.name if isinstance(node, tree.Operator) else ""
        name = name.removeprefix("arg")
        if name in partners and (at := side.written.text.find("\\" + name, node.span.start, node.span.end)) >= 0:
            yield node, [Change(Span(at, at + len(name) + 1), ("\\" + partners[name],))]


def _scalable(side: Side) -> list[Node]:
    """The side and its terms, outermost first."""
    return [side.root, *side.terms] if len(terms_of(side.root)) > 1 else side.terms


def _matrix_like(side: Side) -> list[Node]:
    return [x for x in side.factors if not isinstance(x, tree.Number | tree.Fraction | tree.Operator | tree.Root)]


def _transposed(side: Side, factor: Node) -> list[Change]:
    mark = side.written.transpose
    if isinstance(factor, tree.Script) and factor.sup is not None:
        if is_transpose(factor.sup):
            return [side.remove_script(factor.sup)]
        if _is_inverse(factor.sup) and mark != "'":
            return [Change(side.written.script(factor.sup), (f"^{{-{mark}}}",))]
        if isinstance(factor.sup, tree.Sum) and is_transpose(factor.sup.terms[0]):
            return [Change(side.written.script(factor.sup), ("^{-1}",))]
    return side.raised(factor, mark)


def _has_transpose(factor: Node) -> bool:
    return isinstance(factor, tree.Script) and factor.sup is not None and is_transpose(terms_of(factor.sup)[0])


def _is_inverse(power: Node) -> bool:
    return isinstance(power, tree.Sum) and power.signs == ("-",) and _whole_number(power.terms[0]) == 1


def _occurrences(factors: Sequence[Node]) -> list[list[Node]]:
    """The places of each symbol that stands in several."""
    places = defaultdict(list)
    for factor in factors:
        if is_symbol(factor):
            places[without_power(factor)].append(factor)
    return [found for found in places.values() if len(found) > 1]


def _without(side: Side, term: Node, factor: Node) -> list[Change]:
    """A product with one factor fewer, and without the dot that went with it."""
    factors = factors_of(term)
    at = next(count for count, other in enumerate(factors) if other is factor)
    spans = [side.written.whole(other.span) for other in factors[max(0, at - 1) : at + 2]]
    if at == 0:
        return [Change(Span(spans[0].start, spans[1].start), ())]
    return [Change(Span(spans[0].end, spans[1].end), ())]


def _as_factor(node: Node) -> tuple[Piece, ...]:
    return ("(", node, ")") if isinstance(node, tree.Sum) else (node,)


def _index_leaves(factor: Node) -> Iterator[list[Node]]:
    while isinstance(factor, tree.Script) and is_symbol(factor):
        for index in (factor.sub, factor.sup if isinstance(factor.sup, tree.Group) else None):
            if index is not None:
                yield [x for x in tree.walk(index) if isinstance(x, tree.Name | tree.Number) and len(x.text) == 1]
        factor = factor.base


def _whole_number(node: Node) -> int | None:
    return int(node.text) if isinstance(node, tree.Number) and node.text.isdigit() else None


def _is_constant(node: Node) -> bool:
    if isinstance(node, tree.Fraction):
        return _is_constant(node.numerator) and _is_constant(node.denominator)
    return isinstance(node, tree.Number)


def _is_size(node: Node) -> bool:
    """Whether a symbol is a plain Latin letter, as counts and sizes are."""
    return isinstance(node, tree.Name) and not node.font and node.text in "mnpdkqrNMDKP"
