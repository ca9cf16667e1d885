"""What a link states: a relation, or one up to a constant, a factor or a remainder, or an equality of minimisers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derivations.terms import Term, all_of, any_of, derivative, eq, renamed, substitute, symbol
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import Option, UnsupportedError
from verify.reading.meaning.conditions import SIGNS, related
from verify.reading.meaning.dependence import note_dependence
from verify.reading.meaning.names import named_value
from verify.reading.meaning.optima import optimum, optimum_variables, same_extreme, same_optimum
from verify.reading.meaning.scope import Scope
from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import ZERO, mapped, name, parts, replaced
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Group, Name, Node, Number, Product, Script, Sum, walk

__all__ = ["Comparison", "has_constant", "optimum_variables", "remainders_in", "statement"]

_VARIABLES = ("x", "w", "z", r"\theta", r"\beta", r"\mu")
_CONSTANTS = ("const", "constant", "Const", "const.", "cst", "cte")


@dataclass(frozen=True)
class Comparison:
    """Two sides and a sign. `variables` are what the chain is a function of, where it says."""

    left: Node
    sign: str
    right: Node
    variables: tuple[Node, ...] = ()
    arguments: tuple[Node, ...] = ()  # with those that are given


def statement(scope: Scope, link: Comparison) -> Term:
    note_dependence(scope)
    link = _naming_the_constant(scope, link)
    sides = link.left, link.right
    if twofold := [side for side in sides if any(map(_is_twofold, walk(side)))]:
        both = [
            statement(scope, replace(link, left=_signed(link.left, up), right=_signed(link.right, up)))
            for up in (True, False)
        ]
        return (all_of if len(twofold) == 2 else any_of)(*map(scope.sizes.fresh, both))
    if (alike := same_extreme(scope, link.sign, *sides)) is not None:
        return alike
    if link.sign == "propto" or any(map(has_constant, sides)):
        return _up_to(scope, link)
    if link.sign not in SIGNS:
        raise UnsupportedError(f"the relation {link.sign} is not checked")
    if remainders := [found for side in sides for found in remainders_in(side)]:
        return _expansion(scope, link, remainders)
    optima = [optimum(scope, side) for side in sides]
    if any(optima):
        return same_optimum(scope, link.sign, sides, optima)
    return related(scope, link.sign, scope.side(link.left), scope.side(link.right))


def _is_twofold(node: Node) -> bool:
    return isinstance(node, Sum) and ("pm" in node.signs or "mp" in node.signs)


def _signed(node: Node, upper: bool) -> Node:
    """With the upper or the lower sign of each ± and ∓."""
    node = mapped(node, lambda child: _signed(child, upper))
    if not isinstance(node, Sum):
        return node
    table = {"pm": "+-"[not upper], "mp": "+-"[upper]}
    return replace(node, signs=tuple(table.get(sign, sign) for sign in node.signs))


def _naming_the_constant(scope: Scope, link: Comparison) -> Comparison:
    """A last term C, of which nothing is known, may be "some constant"."""
    last = link.right.terms[-1] if isinstance(link.right, Sum) and link.sign == "=" else None
    if not isinstance(last, Name) or last.text != "C" or last.font:
        return link
    known = scope.context.definitions.get(Ident("C")) or scope.context.declared(Key(Ident("C")))
    sides = [replaced(side, {last: name("const")}) for side in (link.left, link.right)]
    added = all(
        not has_constant(side) or (isinstance(side, Sum) and not any(map(has_constant, side.terms[:-1])))
        for side in sides
    )
    if known or not added or not scope.choices.either("C", False, "C is some constant", cost=0.5):
        return link
    return replace(link, left=sides[0], right=sides[1])


def _is_constant(node: Node) -> bool:
    return getattr(node, "text", None) in _CONSTANTS


def has_constant(node: Node) -> bool:
    return any(map(_is_constant, parts(node)))


def _without_constant(node: Node) -> Node:
    if isinstance(node, Sum) and any(map(_is_constant, node.terms)):
        return replace(node, terms=tuple(ZERO if _is_constant(term) else term for term in node.terms))
    if has_constant(node):
        raise UnsupportedError("a constant is understood only where it is added")
    return node


def _up_to(scope: Scope, link: Comparison) -> Term:
    """f = g + const says that f(x) − f(x′) = g(x) − g(x′), and f ∝ g that f(x) g(x′) = g(x) f(x′)."""
    if link.sign not in ("=", "propto"):
        raise UnsupportedError("an inequality up to a constant is not checked")
    left, right = algebra.alike(
        scope, "compare", *(scope.value(_without_constant(side)) for side in (link.left, link.right))
    )
    if not left.is_scalar:
        raise UnsupportedError("only scalars are compared up to a constant")
    moving = _moving(scope, link, left, right)
    left, right = scope.sizes.fresh(left), scope.sizes.fresh(right)
    others = {variable: renamed(variable, f"{{{variable.name}}}'") for variable in map(scope.sizes.fresh, moving)}
    left_there, right_there = substitute(left, others), substitute(right, others)
    if link.sign == "propto":
        return eq(left * right_there, right * left_there)
    return eq(left - left_there, right - right_there)


def _moving(scope: Scope, link: Comparison, left: Term, right: Term) -> list[Term]:
    """What the constant must not depend on."""
    shared = sorted((part for part in left.free & right.free if part.op == "symbol"), key=lambda part: part.name)
    stated, given = (
        [part for part in shared if names & {key.ident.plain for key in scope.sources.get(part.name, ())}]
        for names in (scope.context.names(*link.variables), scope.context.names(*link.arguments))
    )
    if not shared:
        raise UnsupportedError("the two sides have no variable in common")
    if not stated:
        scope.unsure.append("the text does not say what the constant may depend on")
        usual = [
            part for part in shared if any(key.ident.letter in _VARIABLES for key in scope.sources.get(part.name, ()))
        ]
        shared = [part for part in usual if part.name != r"\mu"] or usual or shared
    groups = dict.fromkeys([tuple(stated), *((part,) for part in given)] if stated else [(part,) for part in shared])
    options = [
        Option(tuple(p.name for p in group), f"the constant does not depend on {', '.join(p.name for p in group)}")
        for group in groups
    ]
    names = scope.choices.choose("constant in", options)
    return [part for part in shared if part.name in names]


def _remainder(node: Node) -> Iterator[tuple[int, Group]]:
    if isinstance(node, Product):
        for at, (head, bracket) in enumerate(zip(node.factors, node.factors[1:], strict=False)):
            if (
                isinstance(head, Name)
                and head.text in ("O", "o")
                and isinstance(bracket, Group)
                and bracket.open == "("
            ):
                yield at, bracket


def remainders_in(node: Node) -> list[tuple[Name, Node]]:
    """Each O(·) or o(·), with what is inside it."""
    if not any(isinstance(part, Name) and part.text in ("O", "o") for part in parts(node)):
        return []
    found = (
        (part.factors[at], bracket.body)
        for part in walk(node)
        if isinstance(part, Product)
        for at, bracket in _remainder(part)
    )
    return [(head, inside) for head, inside in found if isinstance(head, Name)]


def _without_remainders(node: Node) -> Node:
    return ZERO if any(_remainder(node)) else mapped(node, _without_remainders)


def _order(alphabet: Alphabet, head: Name, inside: Node) -> tuple[Form, int]:
    """The small quantity, and the first order that is not claimed."""
    inside = inside.factors[0] if isinstance(inside, Product) else inside
    form, power = alphabet.split(inside)
    if form is None:
        base, power = (inside.base, inside.sup) if isinstance(inside, Script) else (inside, None)
        form = alphabet.form(base.body) if isinstance(base, Group) and base.open in "‖|" else None
    if (
        form is None
        or form.ident.letter in alphabet.sizes
        or not (power is None or (isinstance(power, Number) and power.text in "1234"))
    ):
        raise UnsupportedError(f"{head.text}({spell(inside)}) is not a power of something small", "approximation")
    return form, (int(power.text) if isinstance(power, Number) else 1) + (head.text == "o")


def _expansion(scope: Scope, link: Comparison, remainders: Sequence[tuple[Name, Node]]) -> Term:
    """With O(εᵏ) on a side, the sides and their first k − 1 derivatives agree where ε is 0."""
    orders = [_order(scope.alphabet, *remainder) for remainder in remainders]
    small, order = min(orders, key=lambda pair: pair[1])
    if link.sign != "=" or len({form for form, _ in orders}) > 1:
        raise UnsupportedError("this use of O(·) is not checked", "approximation")
    scale, whole = symbol(r"{\tau}"), named_value(scope, small)
    with scope.binding({small: scale if whole.is_scalar else scale * whole}):
        left, right = algebra.alike(
            scope, "equate", *(scope.value(_without_remainders(side)) for side in (link.left, link.right))
        )
    scope.notes.append(f"the sides are compared up to order {order - 1} in {small.latex}")
    parts = [eq(*(substitute(side, {scale: 0}) for side in (left, right)))]
    for _ in range(order - 1):
        parts.append(eq(derivative(left, scale, 0), derivative(right, scale, 0)))
        left, right = derivative(left, scale), derivative(right, scale)
    return all_of(*parts)
