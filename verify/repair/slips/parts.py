"""What the rules ask of terms and factors, and the edits that several of them share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify.reading.document import Span
from verify.reading.syntax import tree
from verify.reading.syntax.tree import Node
from verify.repair.side import Side, factors_of, is_symbol, terms_of, without_power
from verify.repair.source import Change, Piece, is_transpose


def scalable(side: Side) -> list[Node]:
    """The side and its terms, outermost first."""
    return [side.root, *side.terms] if len(terms_of(side.root)) > 1 else side.terms


def matrix_like(side: Side) -> list[Node]:
    return [x for x in side.factors if not isinstance(x, tree.Number | tree.Fraction | tree.Operator | tree.Root)]


def transposed(side: Side, factor: Node) -> list[Change]:
    mark = side.written.transpose
    if isinstance(factor, tree.Script) and factor.sup is not None:
        if is_transpose(factor.sup):
            return [side.remove_script(factor.sup)]
        if is_inverse(factor.sup) and mark != "'":
            return [Change(side.written.script(factor.sup), (f"^{{-{mark}}}",))]
        if isinstance(factor.sup, tree.Sum) and is_transpose(factor.sup.terms[0]):
            return [Change(side.written.script(factor.sup), ("^{-1}",))]
    return side.raised(factor, mark)


def has_transpose(factor: Node) -> bool:
    return isinstance(factor, tree.Script) and factor.sup is not None and is_transpose(terms_of(factor.sup)[0])


def is_inverse(power: Node) -> bool:
    return isinstance(power, tree.Sum) and power.signs == ("-",) and whole_number(power.terms[0]) == 1


def occurrences(factors: Sequence[Node]) -> list[list[Node]]:
    """The places of each symbol that stands in several."""
    places = defaultdict(list)
    for factor in factors:
        if is_symbol(factor):
            places[without_power(factor)].append(factor)
    return [found for found in places.values() if len(found) > 1]


def without_factor(side: Side, term: Node, factor: Node) -> list[Change]:
    """A product with one factor fewer, and without the dot that went with it."""
    factors = factors_of(term)
    at = next(count for count, other in enumerate(factors) if other is factor)
    spans = [side.written.whole(other.span) for other in factors[max(0, at - 1) : at + 2]]
    if at == 0:
        return [Change(Span(spans[0].start, spans[1].start), ())]
    return [Change(Span(spans[0].end, spans[1].end), ())]


def as_factor(node: Node) -> tuple[Piece, ...]:
    return ("(", node, ")") if isinstance(node, tree.Sum) else (node,)


def index_leaves(factor: Node) -> Iterator[list[Node]]:
    while isinstance(factor, tree.Script) and is_symbol(factor):
        for index in (factor.sub, factor.sup if isinstance(factor.sup, tree.Group) else None):
            if index is not None:
                yield [x for x in tree.walk(index) if isinstance(x, tree.Name | tree.Number) and len(x.text) == 1]
        factor = factor.base


def whole_number(node: Node) -> int | None:
    return int(node.text) if isinstance(node, tree.Number) and node.text.isdigit() else None


def is_constant(node: Node) -> bool:
    if isinstance(node, tree.Fraction):
        return is_constant(node.numerator) and is_constant(node.denominator)
    return isinstance(node, tree.Number)


def is_size(node: Node) -> bool:
    """Whether a symbol is a plain Latin letter, as counts and sizes are."""
    return isinstance(node, tree.Name) and not node.font and node.text in "mnpdkqrNMDKP"
