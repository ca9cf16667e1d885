"""Rewriting syntax trees: one spelling for each name, and substitution of indices."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from operator import is_
from typing import Any

from verify.reading.document import Span
from verify.reading.syntax.tree import (
    Accent,
    Call,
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
    remembered,
    walk,
)

NOWHERE = Span(0, 0)
ZERO, ONE, TWO = (Number(digit, span=NOWHERE) for digit in "012")
MINUS_ONE = Sum((ONE,), ("-",), span=NOWHERE)
BINDERS = ("sum", "prod")

_DELTA = Name(r"\Delta", span=NOWHERE)
_TWINS = {r"\varepsilon": r"\epsilon", r"\vartheta": r"\theta"}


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


def _changed(value: Any, change: Callable[[Node], Node]) -> Any:
    if isinstance(value, Node):
        return change(value)
    if not isinstance(value, tuple):
        return value
    items = tuple([_changed(item, change) for item in value])
    return value if all(map(is_, items, value)) else items


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with `change` applied to each of its children: the same object, with its caches, if none changes."""
    if not children(node):
        return node
    slots = {slot: new for slot, old in vars(node).items() if (new := _changed(old, change)) is not old}
    return replace(node, **slots) if slots else node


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


def _tidy(node: Node) -> Node:
    r"""One tree for `\hat{y_i}` and `\hat{y}_i`, for `\vec x` and `\mathbf{x}`, for `{x^{(i)}}_j` and `x_j^{(i)}`."""
    node = mapped(node, tidy)
    if isinstance(node, Name):
        font = "" if node.font in ("roman", "sans") and is_letter(node) else node.font
        text = _TWINS.get(node.text, node.text)
        return node if (text, font) == (node.text, node.font) else replace(node, text=text, font=font)
    if isinstance(node, Accent):
        return _tidy_accent(node)
    if isinstance(node, Operator) and node.name in BINDERS and node.sub is not None:
        sub = _tidy_range(node.sub)
        return node if sub is node.sub else replace(node, sub=sub)
    if isinstance(node, Product) and any(map(_moment_letter, node.factors[:-1])):
        node = _tidy_moments(node)
    if isinstance(node, Product) and _DELTA in node.factors[:-1]:
        return _tidy_increments(node)
    return _tidy_script(node) if isinstance(node, Script) else node


tidy: Callable[[Node], Node] = remembered("_tidy", _tidy)


def _tidy_range(sub: Node) -> Node:
    """Under a sum, xᵢ ∈ M is i ∈ M, `yᵢ = 1` is `i: yᵢ = 1`, and `1 ≤ i, j ≤ n` is one chain."""
    if isinstance(sub, Group) and sub.open == "{" and isinstance(sub.body, Items):
        return sub.body
    if isinstance(sub, Chain) and isinstance(member := sub.sides[0], Script):
        letter = member.sub or unwrapped(member.sup or member)
        if is_letter(letter) and sub.relations[0].sign == "in":
            return replace(sub, sides=(letter, *sub.sides[1:]))
        return Items((letter, sub), (":",), span=sub.span) if is_letter(letter) else sub
    match sub:
        case Items((Chain((Number() as low, first), (opens,)), Chain((second, high), (closes,))), (",",)):
            if opens.sign == closes.sign == "<=":
                both = Items((first, second), (",",), span=NOWHERE)
                return Chain((low, both, high), (opens, closes), span=sub.span)
    return sub


def _moment_letter(node: Node) -> str:
    base = node.base if isinstance(node, Script) and node.sup is None else node
    return base.text if isinstance(base, Name) and base.font == "blackboard" and base.text in ("E", "V") else ""


def _tidy_moments(node: Product) -> Node:
    """𝕍[x] is Var[x]. With no bracket, 𝔼 and 𝕍 take the factors up to the next of them."""
    factors, operators = list(node.factors), list(node.operators)
    end = len(factors)
    for at in reversed(range(len(operators))):
        if not (letter := _moment_letter(factors[at])) or operators[at]:
            continue
        following = factors[at + 1]
        bracket = following.base if isinstance(following, Script) else following
        if not (isinstance(bracket, Group) and bracket.open in "([{"):
            end = next(
                (k + 1 for k in range(at + 1, end - 1) if operators[k] in ("/", "cdot", "times")), max(end, at + 2)
            )
            inside = product(factors[at + 1 : end], operators[at + 1 : end - 1])
            following = bracket = Group("[", inside, "]", span=inside.span)
            factors[at + 1 : end], operators[at + 1 : end - 1] = [bracket], []
        if letter == "V":
            call = Call("var", bracket, span=Span(factors[at].span.start, bracket.span.end))
            factors[at : at + 2] = [replace(following, base=call) if isinstance(following, Script) else call]
            del operators[at]
        end = at
    return product(factors, operators)


def _tidy_increments(node: Product) -> Node:
    """Δx is one name."""
    factors, operators = list(node.factors), list(node.operators)
    for at in reversed(range(len(operators))):
        following = factors[at + 1]
        letter = following.base if isinstance(following, Script) else following
        if factors[at] == _DELTA and not operators[at] and isinstance(letter, Name):
            span = Span(factors[at].span.start, following.span.end)
            joined = Name(rf"\Delta {letter.text}", letter.font, span=span)
            factors[at : at + 2] = [
                replace(following, base=joined, span=span) if isinstance(following, Script) else joined
            ]
            del operators[at]
    return product(factors, operators)


def _tidy_accent(node: Accent) -> Node:
    body = node.body
    if isinstance(body, Script) and (node.kind != "bar" or body.sup is None):
        return replace(body, base=_tidy_accent(replace(node, body=body.base)), span=node.span)
    return _bold(body, node.span) if node.kind in ("vec", "underline") else node


def _bold(node: Node, span: Span) -> Node:
    if isinstance(node, Accent):
        return replace(node, body=_bold(node.body, node.body.span), span=span)
    if isinstance(node, Name | Number):
        return Name(node.text, "bold", span=span)
    return Accent("vec", node, span=span)


def _tidy_script(node: Script) -> Script:
    base = node.base
    if isinstance(base, Number) and base.text in ("0", "1") and node.sub is not None:
        node = replace(node, base=Name(base.text, "bold", span=base.span))  # a vector of ones or zeros, with its length
    if isinstance(base, Script) and (base.sub is None or node.sub is None) and (base.sup is None or node.sup is None):
        node = Script(base.base, base.sub or node.sub, base.sup or node.sup, span=node.span)
    if isinstance(node.sub, Number) and len(node.sub.text) == 2 and node.sub.text.isdigit():
        digits = tuple(Number(digit, span=node.sub.span) for digit in node.sub.text)
        node = replace(node, sub=Product(digits, ("",), span=node.sub.span))
    return replace(node, sub=_plain(node.sub), sup=_plain(node.sup))


def _plain(script: Node | None) -> Node | None:
    r"""`\mathbf{w_i^T}` makes the index and the T bold along with the letter."""
    if isinstance(script, Name) and script.font == "bold":
        if script.text.isdigit():
            return Number(script.text, span=script.span)
        return replace(script, font="") if script.text in "ijklnmtT" else script
    if isinstance(script, Group | Sum | Product):
        return mapped(script, lambda child: _plain(child) or child)
    return script


@lru_cache(maxsize=1 << 12)
def parts(node: Node) -> frozenset[Node]:
    """The names, scripts and accents in a node, for asking what it mentions."""
    return frozenset(part for part in walk(node) if isinstance(part, Name | Script | Accent))
