"""Attaches subscripts and superscripts, and takes apart those that hold two things, such as `^{(i)T}`."""

from dataclasses import replace
from decimal import Decimal

from verify.reading.document import Span
from verify.reading.syntax.lexemes import cover
from verify.reading.syntax.tree import Group, Mark, Name, Node, Number, Product, Script, Sum

_TRANSPOSES = (Name("T", "roman", span=Span(0, 0)), Name("T", "sans", span=Span(0, 0)))


def attach(base: Node, side: str, script: Node, span: Span) -> Node:
    """`base` with one more script, where `side` is "_" or "^" and `span` is the script's."""
    span = cover(base.span, span)
    if isinstance(base, Number) and isinstance(script, Mark) and script.text == "%":
        return Number(f"{Decimal(base.text).scaleb(-2):f}", span=span)
    if side == "_":
        if isinstance(base, Script) and base.sub is None:
            return replace(base, sub=script, span=span)
        return Script(base, sub=script, span=span)
    numeric = isinstance(base, Number) or (isinstance(base, Name) and base.text == "e" and base.font != "bold")
    for layer in [script] if numeric else map(_with_transposes, _layers(script)):
        if isinstance(base, Script) and base.sup is None:
            base = replace(base, sup=layer, span=span)
        elif isinstance(base, Script) and _is_prime(base.sup) and _is_prime(layer):
            assert isinstance(base.sup, Mark) and isinstance(layer, Mark)
            base = replace(base, sup=Mark(base.sup.text + layer.text, span=cover(base.sup.span, layer.span)), span=span)
        else:
            base = Script(base, sup=layer, span=span)
    return base


def _layers(script: Node) -> list[Node]:
    match script:
        case Script(Mark() as first, None, Mark() as second):
            return [first, second]
        case Script(base, None, Node() as outer) if _is_tag(base) or _is_transpose(base):
            return [base, outer]
        case Sum((Script(Number("1") as one, None, Node() as outer) | Product((Number("1") as one, outer)),), ("-",)):
            return [replace(script, terms=(one,)), outer] if _is_transpose(outer) else [script]
        case Product((first, second), ("",)) if _is_tag(first) and (_is_transpose(second) or _is_power(second)):
            return [first, second]
    return [script]


def _with_transposes(script: Node) -> Node:
    if script in _TRANSPOSES:
        return Mark("transpose", span=script.span)
    if isinstance(script, Sum) and len(script.terms) == 1:
        return replace(script, terms=(_with_transposes(script.terms[0]),))
    return script


def _is_tag(node: Node) -> bool:
    """A superscript that names and is no power: `(i)`, `(t+1)`, `[l]`, a star or a prime."""
    match node:
        case Group("(" | "[", Name() | Number() | Sum((Name(), Number()))) | Mark():
            return True
    return False


def _is_transpose(node: Node) -> bool:
    return isinstance(node, Name | Mark) and node.text in ("T", "transpose")


def _is_power(node: Node) -> bool:
    return isinstance(node, Number | Mark)


def _is_prime(node: Node | None) -> bool:
    return isinstance(node, Mark) and node.text.startswith("'")
