"""Differentials: d(XY) = (dX)Y + X dY. Each dX is a free symbol, and d of anything else follows from those."""

from collections.abc import Iterator, Sequence

from derivations.terms import Term, derivative, symbol
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.definitions import visible
from verify.reading.meaning.names import named_value
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import free_symbol, kind_of_term
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import name, unwrapped
from verify.reading.syntax.tree import Node, Product, walk

_D = name("d")


def _operands(nodes: Sequence[Node]) -> Iterator[Node]:
    for product in (part for node in nodes for part in walk(node) if isinstance(part, Product)):
        pairs = zip(product.factors, product.operators, product.factors[1:], strict=False)
        yield from (operand for head, sign, operand in pairs if head == _D and not sign)


def is_differential(scope: Scope, head: Node) -> bool:
    """A d before a factor, where the document has no other use for the letter."""
    context, letter = scope.context, Ident("d")
    if head != _D or "d" in scope.indices or Form(letter) in scope.bound or not scope.written:
        return False
    if context.declared(Key(letter)) is not None or context.definitions.get(letter):
        return False
    operands = list(_operands(scope.written))
    only = sum(part == _D for node in scope.written for part in walk(node)) <= len(operands)
    if not only or len(operands) > 1:
        return only
    return "d" not in scope.alphabet.sizes and scope.choices.either("differential", True, no="d is a factor")


def _variables(scope: Scope) -> dict[Form, None]:
    found: dict[Form, None] = {}
    for operand in map(unwrapped, _operands(scope.written)):
        form = scope.alphabet.split(operand)[0]
        if form is not None and not form.positions and not any(not d.solved for d in visible(scope, form.ident)):
            found[form] = None
    return found


def differential(scope: Scope, operand: Node) -> Term:
    variables, step, moved = _variables(scope), symbol("{h}" + "'" * scope.occurrence("dummy")[1]), {}
    scope.guessed = True
    for form in variables:
        value = named_value(scope, form)
        marked = form._replace(ident=form.ident._replace(accents=(*form.ident.accents, "d")))
        value, change = algebra.alike(scope, "add", value, free_symbol(scope, marked, kind_of_term(value)))
        if scope.alphabet.form(unwrapped(operand)) == form:
            return change
        moved[form] = value + step * change
    with scope.binding(moved):
        value = scope.sizes.fresh(scope.value(operand))
    if step not in value.free:
        raise UnsupportedError("the differential does not say what varies")
    return derivative(value, step, 0)
