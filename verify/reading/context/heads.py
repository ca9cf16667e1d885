"""The side of an equation that could be what it defines: `ŷᵢ`, `J(θ)`, `σ̂²` or `S⁻¹`."""

from dataclasses import dataclass

from verify.reading.context.state import Context
from verify.reading.notation.names import Form, Key
from verify.reading.notation.rewriting import MINUS_ONE, NOWHERE, TWO, is_dots, listed
from verify.reading.syntax.tree import Chain, Group, Items, Node, Product, Root, Script

_NEVER = ("0", "1", r"\mathbb{E}", r"\infty", r"\mathcal{O}", "const")


@dataclass(frozen=True)
class Head:
    form: Form
    parameters: tuple[Node, ...] | None = None
    separators: tuple[str, ...] = ()
    power: Node | None = None

    def solved(self, value: Node) -> Node:
        """What the name itself is, when the head equals a value."""
        if self.power is None:
            return value
        if self.power == TWO:
            return Root(value, span=NOWHERE)
        return Script(Group("(", value, ")", span=NOWHERE), None, MINUS_ONE, span=NOWHERE)


def head_of(context: Context, node: Node) -> Head | None:
    alphabet = context.alphabet
    bracket = node.factors[1] if isinstance(node, Product) and node.operators == ("",) else None
    form, power = alphabet.split(node.factors[0] if isinstance(node, Product) and bracket else node)
    if form is None or form.ident.letter in _NEVER or (alphabet.is_index(node) and not context.declared(form.key)):
        return None
    squared = power == TWO and (form.ident.letter in (r"\sigma", "s", "R", r"\tau") or form.ident.is_decorated)
    inverted = (
        power == MINUS_ONE and form.ident.is_capital and form.ident.is_decorated | (form.ident.letter == r"\Sigma")
    )
    if power is not None and not (squared or inverted):
        return None
    if bracket is None:
        return Head(form, power=power)
    if (
        not isinstance(bracket, Group)
        or bracket.open != "("
        or ("'" in form.ident.label and _is_function(context, form))
    ):
        return None
    parameters = listed(bracket.body)
    named = [alphabet.split(p)[0] is not None and alphabet.split(p)[1] in (None, TWO) for p in parameters]
    events = form.ident.letter in ("p", "P") and all(
        ok or isinstance(p, Chain) for ok, p in zip(named, parameters, strict=True)
    )
    if not (all(named) or events) or any(map(is_dots, parameters)) or len(set(parameters)) < len(parameters):
        return None
    chance = context.speaks_of_chance or "|" in getattr(bracket.body, "separators", ())
    if form.ident.letter == "O" or (form.ident.letter == "E" and not form.ident.label and chance):
        return None
    return Head(form, parameters, bracket.body.separators if isinstance(bracket.body, Items) else (), power)


def _is_function(context: Context, primed: Form) -> bool:
    """f′(x) is no new name where f is a function."""
    name = primed.ident.plain._replace(label=primed.ident.label.rstrip("'"))
    defined = any(d.parameters is not None for d in context.definitions.get(name, ()))
    defined |= context.usage.has(Key(name)) and name not in context.valued
    return defined or context.specials.get(name) in ("function", "sigmoid") or name.letter in ("f", "g", "h", r"\sigma")
