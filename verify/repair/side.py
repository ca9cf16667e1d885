"""One side of a link, seen as places where a slip can happen, with the ways to rewrite each."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from verify.reading.document import Span
from verify.reading.syntax import tree
from verify.reading.syntax.tree import Node
from verify.repair.source import Change, Piece, Written

_NOT_SYMBOLS = {"T", r"\infty"}


class Side:
    def __init__(self, written: Written, root: Node, other: Node, scope: Sequence[Node]) -> None:
        self.written, self.root, self.other, self.scope = written, root, other, scope

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for node in tree.walk(self.root) if self.written.is_typed(node)]

    @cached_property
    def expressions(self) -> list[Node]:
        """The side, and each bracket, argument, exponent, cell and part of a fraction within it."""
        return [node for node in _expressions(self.root) if self.written.is_typed(node)]

    @cached_property
    def terms(self) -> list[Node]:
        found = (term for whole in _expressions(self.root) for term in terms_of(whole))
        return [term for term in found if self.written.is_typed(term) and not isinstance(term, tree.Mark)]

    @cached_property
    def factors(self) -> list[Node]:
        found = (factor for whole in _expressions(self.root) for term in terms_of(whole) for factor in factors_of(term))
        return [factor for factor in found if self.written.is_typed(factor) and not isinstance(factor, tree.Mark)]

    @cached_property
    def symbols(self) -> list[Node]:
        """What a lost or mistaken symbol may be: the link's own first, then those in scope."""
        own = (without_power(factor) for side in (self.other, self.root) for factor in all_factors(side))
        limits = (node.sup for node in self._both if isinstance(node, tree.Operator) and node.sup)
        return [node for node in dict.fromkeys([*own, *limits, *self.scope]) if is_symbol(node)]

    @cached_property
    def indices(self) -> list[Node]:
        """The letters and digits that the link uses in subscripts and in tags such as `^{(i)}`."""
        subs = (node.sub for node in self._both if isinstance(node, tree.Script | tree.Operator) and node.sub)
        tags = (node.sup for node in self._both if isinstance(node, tree.Script) and isinstance(node.sup, tree.Group))
        leaves = (
            leaf for sub in (*subs, *tags) for leaf in tree.walk(sub) if isinstance(leaf, tree.Name | tree.Number)
        )
        return sorted(dict.fromkeys(x for x in leaves if len(x.text) == 1), key=lambda x: isinstance(x, tree.Number))

    @cached_property
    def _both(self) -> list[Node]:
        return [*tree.walk(self.root), *tree.walk(self.other)]

    def put(self, node: Node, *pieces: Piece) -> Change:
        return Change(self.written.whole(node.span), pieces)

    def before(self, node: Node, *pieces: Piece) -> Change:
        start = self.written.whole(node.span).start
        return Change(Span(start, start), pieces)

    def after(self, node: Node, *pieces: Piece) -> Change:
        end = self.written.whole(node.span).end
        return Change(Span(end, end), pieces)

    def remove_script(self, script: Node) -> Change:
        return Change(self.written.script(script), ())

    def raised(self, node: Node, power: Piece) -> list[Change]:
        """A factor to a power, in brackets where it needs them."""
        script: tuple[Piece, ...] = (superscript(power),) if isinstance(power, str) else ("^{", power, "}")
        plain = isinstance(node, tree.Name | tree.Accent | tree.Group | tree.Matrix | tree.Number)
        if plain or (isinstance(node, tree.Script) and node.sup is None):
            return [self.after(node, *script)]
        return [self.before(node, "("), self.after(node, ")", *script)]

    def scaled(self, node: Node, *factor: Piece) -> list[Change]:
        """A term or a sum with a factor in front."""
        if isinstance(node, tree.Sum):
            return [self.before(node, *factor, "("), self.after(node, ")")]
        digit_first = isinstance(without_power(factors_of(node)[0]), tree.Number)
        return [self.before(node, *factor, *[r" \cdot "] * digit_first)]


def superscript(text: str) -> str:
    return text if text == "'" else f"^{text}" if len(text) == 1 or text == r"\top" else f"^{{{text}}}"


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, tree.Sum) else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, tree.Product) else (node,)


def all_factors(node: Node) -> Iterator[Node]:
    return (factor for whole in _expressions(node) for term in terms_of(whole) for factor in factors_of(term))


def without_power(node: Node) -> Node:
    """A factor without its power or transpose. A tag such as `^{(i)}` or a star is part of the name."""
    if not isinstance(node, tree.Script) or node.sup is None or isinstance(node.sup, tree.Group):
        return node
    if isinstance(node.sup, tree.Mark) and node.sup.text == "*":
        return node
    return tree.Script(node.base, node.sub, span=node.span) if node.sub else node.base


def is_symbol(node: Node) -> bool:
    while isinstance(node, tree.Script | tree.Accent):
        node = node.base if isinstance(node, tree.Script) else node.body
    return isinstance(node, tree.Name) and node.text not in _NOT_SYMBOLS


def _expressions(node: Node) -> Iterator[Node]:
    if isinstance(node, tree.Missing | tree.Unreadable):
        return
    if isinstance(node, tree.Items | tree.Chain):
        for part in node.items if isinstance(node, tree.Items) else node.sides:
            yield from _expressions(part)
        return
    yield node
    for term in terms_of(node):
        for factor in factors_of(term):
            for inner in _within(factor):
                yield from _expressions(inner)


def _within(factor: Node) -> Sequence[Node]:
    match factor:
        case tree.Script(tree.Name("e"), None, Node() as exponent):
            return [exponent]
        case tree.Script(base):
            return _within(base)
        case tree.Call(_, tree.Group("(" | "[" | "{", body)) | tree.Call(_, body):
            return [body]
        case tree.Group(_, body) | tree.Root(body) | tree.Operator(_, _, _, body) | tree.Derivative(body):
            return [body]
        case tree.Fraction(above, below):
            return [above, below]
        case tree.Matrix(rows):
            return [cell for row in rows for cell in row]
        case tree.Cases(cases):
            return [case.value for case in cases]
        case tree.Sum():
            return [factor]
    return []
