"""Factorials, binomial coefficients and the gamma function."""

from derivations.terms import Term, binomial, ceiling, exp, factorial, floor, function
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.positions import position
from verify.reading.meaning.scope import Scope
from verify.reading.notation.rewriting import is_letter, name, unwrapped
from verify.reading.syntax.tree import Node, Number, Product, Sum

_LONGEST_SHIFT = 8


def _is_whole(scope: Scope, node: Node) -> bool:
    """Whether a node is made of whole numbers and of letters that can be counts."""
    node = unwrapped(node)
    if isinstance(node, Sum | Product):
        items = node.terms if isinstance(node, Sum) else node.factors
        return "/" not in getattr(node, "operators", ()) and all(_is_whole(scope, item) for item in items)
    if isinstance(node, Number):
        return node.text.isdigit()
    form = scope.alphabet.form(node)
    return (
        is_letter(node)
        and form is not None
        and form not in scope.bound
        and not scope.context.definitions.get(form.ident)
    )


def _whole(scope: Scope, node: Node) -> Term:
    scope.size(node)
    return position(scope, node)


def factorial_of(scope: Scope, node: Node) -> Term:
    """The factorial of a datum such as xᵢ is a positive function of which only its recurrence is used."""
    return (
        factorial(_whole(scope, node)) if _is_whole(scope, node) else _recurrent(scope, node, r"\mathrm{factorial}", 1)
    )


def gamma_of(scope: Scope, node: Node) -> Term:
    return _recurrent(scope, node, r"\Gamma", 0)


def _recurrent(scope: Scope, node: Node, text: str, offset: int) -> Term:
    """f(z + 1) = (z + offset) f(z)."""
    node, shift = unwrapped(node), 0
    if isinstance(node, Sum) and len(node.terms) > 1 and (digits := getattr(node.terms[-1], "text", "")).isdigit():
        shift = int(node.signs[-1] + digits)
        rest = Sum(node.terms[:-1], node.signs[:-1], span=node.span)
        node = rest.terms[0] if rest.signs == ("+",) else rest
    point = scope.value(node)
    if not point.is_scalar or abs(shift) > _LONGEST_SHIFT:
        raise UnsupportedError(f"this argument of {text} is not checked")
    arguments = scope.arguments.setdefault(text, set())
    arguments.add(node)
    if len(arguments) > 1 or not point.free:
        scope.unsure.append(f"only the recurrence of {text} is known")
    value = exp(function(rf"\log{text}")(point))
    for step in range(shift):
        value = (point + (step + offset) if step + offset else point) * value
    for step in range(-shift):
        value = value / (point - (step + 1 - offset) if step + 1 - offset else point)
    return value


def chosen_from(scope: Scope, top: Node, bottom: Node) -> Term:
    if _is_whole(scope, top) and _is_whole(scope, bottom):
        return binomial(_whole(scope, top), _whole(scope, bottom))
    rest = Sum((top, bottom), ("+", "-"), span=top.span)
    return factorial_of(scope, top) / (factorial_of(scope, bottom) * factorial_of(scope, rest))


def rounded(scope: Scope, node: Node, *, up: bool) -> Term:
    """A floor or a ceiling. Its letters may be whole numbers even where the text does not say so."""
    for form in scope.alphabet.forms(node):
        if scope.context.specials.get(form.ident) == "count" or form.latex in (*scope.alphabet.sizes, "n", "m", "N"):
            scope.counts.add(form)
        elif not scope.alphabet.is_index(name(form.latex)):
            scope.unsure.append(f"{form.latex} may be a whole number")
    return (ceiling if up else floor)(scope.value(node))
