"""One tree for the several ways of writing one thing."""

from dataclasses import replace
from itertools import pairwise
from operator import is_

from verify.reading.document import Span
from verify.reading.notation.rewriting import (
    BINDERS,
    NOWHERE,
    is_dots,
    is_letter,
    listed,
    mapped,
    name,
    parts,
    product,
    unwrapped,
)
from verify.reading.syntax.tree import (
    Accent,
    Call,
    Chain,
    Group,
    Items,
    Matrix,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Relation,
    Script,
    Sum,
    remembered,
    walk,
)

_DELTA = Name(r"\Delta", span=NOWHERE)
_FUNCTIONS = (*"fghFGJLlQS", r"\ell")
_TWINS = {r"\varepsilon": r"\epsilon", r"\vartheta": r"\theta"}


def _with_expectations(node: Product) -> Product:
    """An upright E before a bracket is no variable."""
    factors = list(node.factors)
    for at, (head, following) in enumerate(pairwise(node.factors)):
        if isinstance(head, Name) and (head.text, head.font) == ("E", "roman") and isinstance(following, Group):
            factors[at] = replace(head, font="blackboard")
    return replace(node, factors=tuple(factors))


def _tidy(node: Node) -> Node:
    r"""One tree for `\hat{y_i}` and `\hat{y}_i`, for `\vec x` and `\mathbf{x}`, for `{x^{(i)}}_j` and `x_j^{(i)}`."""
    node = mapped(_with_expectations(node) if isinstance(node, Product) else node, tidy)
    if isinstance(node, Name):
        font = "" if node.font in ("roman", "sans") and is_letter(node) else node.font
        text = _TWINS.get(node.text, node.text)
        return node if (text, font) == (node.text, node.font) else replace(node, text=text, font=font)
    if isinstance(node, Accent):
        return _tidy_accent(node)
    if isinstance(node, Operator) and node.name in BINDERS:
        return _tidy_binder(node)
    if isinstance(node, Operator) and node.name == "partial" and node.sub is node.sup is None:
        return _tidy_differential(node)
    if isinstance(node, Product):
        node = _tidy_arguments(_with_differentials(node))
    if isinstance(node, Product):
        node = _with_variances(node)
    if isinstance(node, Product) and any(map(_moment_letter, node.factors[:-1])):
        node = _tidy_moments(node)
    if isinstance(node, Product) and _DELTA in node.factors[:-1]:
        return _tidy_increments(node)
    return _tidy_script(node) if isinstance(node, Script) else node


# None where nothing changes: a node that held itself would be freed only by the collector.
_tidied = remembered("_tidy", lambda node: (None if (found := _tidy(node)) is node else found,))


def tidy(node: Node) -> Node:
    return _tidied(node)[0] or node


def _tidy_binder(node: Operator) -> Node:
    """Σ₁ⁿ xᵢ is Σ from i = 1, and Σ xy, with no index anywhere, is Σ xᵢyᵢ."""
    scripts = [part for part in walk(node.body) if isinstance(part, Script)]
    letters = {part for script in scripts for each in (script.sub, script.sup) if each for part in parts(each)}
    indices = [letter for letter in map(name, "ijktn") if letter in letters and letter != node.sup]
    if isinstance(node.sub, Number) and (len(indices) == 1 or name("i") in indices):
        return replace(node, sub=Chain((indices[0], node.sub), (Relation("=", span=NOWHERE),), span=node.sub.span))
    if node.sub is None:
        numbers = all(
            isinstance(script.sup, Number | None) and isinstance(script.sub, Number | None) for script in scripts
        )
        body = _observed(node.body) if numbers else node.body
        return node if body is node.body else replace(node, body=body)
    sub = _tidy_range(node.sub)
    return node if sub is node.sub else replace(node, sub=sub)


def _observed(node: Node) -> Node:
    """With the index i on each x and y."""
    letter = node.body if isinstance(node, Accent) and node.kind == "hat" else node
    if isinstance(letter, Name) and letter.text in ("x", "y", "X", "Y") and not letter.font:
        return Script(node, name("i"), span=node.span)
    if isinstance(node, Accent | Operator) or (isinstance(node, Script) and node.sub is not None):
        return node
    node = mapped(node, _observed)
    return _tidy_script(node) if isinstance(node, Script) else node


def _tidy_differential(node: Operator) -> Node:
    """∂(XY) of matrices is d(XY). Of a function, it would be a subdifferential."""
    letters = {part.text for part in parts(node.body) if isinstance(part, Name)} - {"T", r"\alpha"}
    if not letters or not letters <= set("ABUVWXYZ"):
        return node
    factors, operators = (
        (node.body.factors, node.body.operators) if isinstance(node.body, Product) else ((node.body,), ())
    )
    return Product((Name("d", span=node.span), *factors), ("", *operators), span=node.span)


def _with_differentials(node: Product) -> Product:
    """The factors of X ∂Y, in one product."""
    last = node.factors[-1]
    if isinstance(last, Product) and last.factors[0] == name("d"):
        return replace(node, factors=(*node.factors[:-1], *last.factors), operators=(*node.operators, *last.operators))
    return node


def _tidy_arguments(node: Product) -> Product:
    """f(x₁, …, xₙ) is f(x), and a column after f is its argument."""
    factors = list(node.factors)
    for at, (head, bracket) in enumerate(pairwise(node.factors), 1):
        letter = head.base if isinstance(head, Script) and head.sup is None else head
        if isinstance(bracket, Matrix) and getattr(head, "text", "") in ("f", "g") and not node.operators[at - 1]:
            factors[at] = Group("(", bracket, ")", span=bracket.span)
        if getattr(letter, "text", "") not in _FUNCTIONS or not isinstance(bracket, Group) or bracket.open != "(":
            continue
        items, marks = listed(bracket.body), getattr(bracket.body, "separators", ())
        end = next((k + 1 for k, mark in enumerate(marks) if mark != ","), len(items))
        bases = {
            item.base if isinstance(item, Script) and item.sup is None else None
            for item in items[:end]
            if not is_dots(item)
        }
        if any(map(is_dots, items[1 : end - 1])) and len(bases) == 1 and (whole := bases.pop()) is not None:
            body = Items((whole, *items[end:]), marks[end - 1 :], span=bracket.body.span) if items[end:] else whole
            factors[at] = replace(bracket, body=body)
    return node if all(map(is_, factors, node.factors)) else replace(node, factors=tuple(factors))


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


def _with_variances(node: Product) -> Product:
    """V(β̂) and V(β̂ | X) are variances."""
    factors = list(node.factors)
    for at, (head, bracket) in enumerate(pairwise(node.factors)):
        if head == name("V") and isinstance(bracket, Group) and set(getattr(bracket.body, "separators", "")) <= {"|"}:
            first = listed(bracket.body)[0]
            first = first.base if isinstance(first, Script) and first.sup is None else first
            if isinstance(first, Accent) and first.kind == "hat" and getattr(first.body, "text", "") == r"\beta":
                factors[at] = Name("V", "blackboard", span=head.span)
    return node if all(map(is_, factors, node.factors)) else replace(node, factors=tuple(factors))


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
