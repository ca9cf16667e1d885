"""Taking syntax trees apart and putting them together, and substitution of indices."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import is_
from typing import Any

from verify.reading.document import Span
from verify.reading.syntax.tree import (
    Accent,
    Chain,
    Fraction,
    Group,
    Items,
    Mark,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Script,
    Sum,
    children,
    walk,
)

NOWHERE = Span(0, 0)
ZERO, ONE, TWO = (Number(digit, span=NOWHERE) for digit in "012")
MINUS_ONE = Sum((ONE,), ("-",), span=NOWHERE)
BINDERS = ("sum", "prod")


def name(text: str, font: str = "") -> Name:
    return Name(text, font, span=NOWHERE)


def product(factors: Iterable[Node], operators: Iterable[str]) -> Node:
    """The product of one or more factors."""
    parts = tuple(factors)
    if len(parts) == 1:
        return parts[0]
    return Product(parts, tuple(operators), span=Span(parts[0].span.start, parts[-1].span.end))


def is_dots(node: Node) -> bool:
    return isinstance(node, Mark) and node.text in ("dots", "vdots", "ddots")


def is_letter(node: Node | None) -> bool:
    return isinstance(node, Name) and (len(node.text.rstrip("'")) == 1 or node.text.startswith(("\\", "§")))


def unwrapped(node: Node) -> Node:
    """Without the round or square brackets around it."""
    while isinstance(node, Group) and node.open + node.close in ("()", "[]"):
        node = node.body
    return node


def listed(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Items) else (node,)


def is_zero(node: Node) -> bool:
    return isinstance(node, Number | Name) and node.text == "0"


def halves(exponent: Node) -> int:
    """1 for the exponent 1/2, −1 for −1/2, and 0 for any other."""
    match exponent:
        case Sum((term,), ("-",)):
            return -halves(term)
        case Fraction(top, Number("2")) | Product((top, Number("2")), ("/",)):
            return 1 if top == ONE else -1 if top == MINUS_ONE else 0
    return int(isinstance(exponent, Number) and exponent.text == "0.5")


def _changed(row: tuple[Any, ...], change: Callable[[Node], Node]) -> tuple[Any, ...]:
    if not row or type(row[0]) is str:
        return row
    items = tuple([_changed(item, change) if type(item) is tuple else change(item) for item in row])
    return row if all(map(is_, items, row)) else items


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with `change` applied to each of its children: the same object, with its caches, if none changes."""
    if not children(node):
        return node
    slots: dict[str, Any] = {}
    for slot, old in vars(node).items():
        new = change(old) if isinstance(old, Node) else _changed(old, change) if type(old) is tuple else old
        if new is not old:
            slots[slot] = new
    if not slots:
        return node
    twin = object.__new__(type(node))  # as `replace` would make it, in a third of the time
    vars(twin).update(vars(node), **slots)
    return twin


def replaced(node: Node, table: Mapping[Node, Node]) -> Node:
    """Every occurrence of a key replaced by its value, outermost first."""
    return table[node] if node in table else mapped(node, lambda child: replaced(child, table))


def bound_letters(operator: Operator) -> tuple[Name, ...]:
    r"""The indices that a sum or product binds: i and j in `\sum_{i,j}`, `\sum_{ij}` and `\sum_{i=1}^n`."""
    if operator.name not in BINDERS or operator.sub is None:
        return ()
    found: list[Name] = []
    for part in listed(operator.sub):
        if isinstance(part, Chain):
            between = len(part.sides) > 2 and part.relations[0].sign in ("<", "<=")
            letters = tuple(item for side in (part.sides[1:-1] if between else part.sides[:1]) for item in listed(side))
        else:
            letters = part.factors if isinstance(part, Product) else listed(unwrapped(part))
        found += [letter for letter in letters if isinstance(letter, Name) and is_letter(letter)]
    return tuple(dict.fromkeys(found))


def element_letters(operator: Operator) -> tuple[Name, ...]:
    """Those of its letters that stand for members of a set and index nothing: x in Σₓ p(x) and in Σ_{x ∈ C} x."""
    if operator.sub is None or operator.sup is not None:
        return ()
    chains = [part for part in walk(operator.sub) if isinstance(part, Chain)]
    counted = [chain for chain in chains if chain.relations[0].sign != "in" or any(map(is_dots, walk(chain)))]
    scripts = [part for part in walk(operator.body) if isinstance(part, Script)]
    indexing = [*counted, *(s.sub for s in scripts if s.sub), *(s.sup for s in scripts if isinstance(s.sup, Group))]
    taken = {part for node in indexing for part in parts(node)}
    return tuple(x for x in bound_letters(operator) if x not in taken and x.text.rstrip("'") not in "ijklnt")


def reindexed(node: Node, table: Mapping[Node, Node]) -> Node:
    """Free indices replaced by positions. A sum that would capture one of them has its own index primed."""
    if not table or node in table:
        return table.get(node, node)
    if isinstance(node, Operator) and (letters := bound_letters(node)):
        taken = {part for position in table.values() for part in walk(position)}
        table = {index: position for index, position in table.items() if index not in letters}
        table |= {letter: name(letter.text + "'") for letter in letters if letter in taken and table}
    moved = mapped(node, lambda child: reindexed(child, table))
    return moved if moved is node else _folded(moved)


def step_of(position: Node) -> tuple[Name, int] | None:
    """The counter and the offset in t, t + 1 or t − 2."""
    match position:
        case Name():
            return position, 0
        case Sum((Name() as counter, Number(digits)), ("+", "+" | "-" as sign)) if digits.isdigit():
            return counter, int(sign + digits)
    return None


def stepped(counter: Name, offset: int) -> Node:
    if not offset:
        return counter
    return Sum((counter, Number(str(abs(offset)), span=NOWHERE)), ("+", "+-"[offset < 0]), span=NOWHERE)


def _folded(node: Node) -> Node:
    """(t + 1) − 1 is t, so that one iterate has one spelling."""
    match node:
        case Sum((Sum() as first, Number(digits)), ("+", "+" | "-" as sign)) if digits.isdigit():
            if (step := step_of(first)) is not None:
                return stepped(step[0], step[1] + int(sign + digits))
    return node


@lru_cache(maxsize=1 << 12)
def parts(node: Node) -> frozenset[Node]:
    """The names, scripts and accents in a node, for asking what it mentions."""
    return frozenset(part for part in walk(node) if isinstance(part, Name | Script | Accent))
