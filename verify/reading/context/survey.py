"""A first look at a whole document, for its habits of notation."""

from collections.abc import Iterator

from verify.reading.context.state import Context
from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.kinds import Evidence
from verify.reading.notation.names import Ident
from verify.reading.notation.tidying import tidy
from verify.reading.syntax.tree import (
    Call,
    Chain,
    Derivative,
    Group,
    Node,
    Operator,
    Parsed,
    Product,
    Statement,
    children,
    walk,
)


def context_for(formulas: list[Parsed]) -> Context:
    """An empty context that knows a document's habits of notation."""
    nodes = [tidy(statement) for parsed in formulas for statement in parsed.statements]
    alphabet = Alphabet.of(nodes)
    valued = {
        name
        for node in nodes
        if isinstance(node, Statement) and _is_arithmetic(node)
        for name in _valued(alphabet, node.body)
    }
    varies = any(isinstance(part, Call) and part.function in ("var", "cov") for node in nodes for part in walk(node))
    return Context(alphabet, Evidence(alphabet, nodes), frozenset(valued), conventions={"moments"} if varies else set())


def _is_arithmetic(statement: Statement) -> bool:
    return isinstance(statement.body, Chain) and statement.body.relations[0].sign not in ("->", "mapsto")


def _valued(alphabet: Alphabet, node: Node) -> Iterator[Ident]:
    """The names that are used as values: not before a bracket, and not as what is differentiated."""
    form = alphabet.split(node)[0]
    inner = list(children(node))
    if form is not None:
        yield form.ident.plain
        return
    if isinstance(node, Product):
        opens = [isinstance(bracket := getattr(b, "base", b), Group) and bracket.open == "(" for b in node.factors[1:]]
        inner = [
            a for a, call in zip(node.factors, [*opens, False], strict=True) if not (call and alphabet.split(a)[0])
        ]
    elif isinstance(node, Derivative) or (isinstance(node, Operator) and node.name in ("nabla", "partial")):
        inner = [part for part in inner if part is not node.body or alphabet.split(part)[0] is None]
    for part in inner:
        yield from _valued(alphabet, part)
