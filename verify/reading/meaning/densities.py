"""Probabilities and densities that the notes never define.

Each set of variables has a joint density, positive and otherwise arbitrary, and p(a | b) is p(a, b) / p(b). What holds
for all of those holds for real densities. The converse fails, since they need not sum to 1 or be independent.
"""

from collections.abc import Sequence

from derivations.terms import Term, exp, function
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import listed
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Group, Items, Node, Operator, Sum, walk

_PARAMETERS = (r"\theta", r"\phi", r"\psi", r"\beta", "w")


def parameters_in_name(scope: Scope, form: Form) -> list[Term]:
    """The θ of f_θ, in a link that differentiates."""
    sub = scope.alphabet.subscripts.get(form.ident.plain)
    varies = scope.stance.differentiating and sub is not None and getattr(sub, "text", "") in _PARAMETERS
    return [scope.sizes.fresh(scope.value(sub))] if varies and sub is not None else []


def density(scope: Scope, form: Form, bracket: Group) -> Term:
    items = listed(bracket.body)
    marks = (*(bracket.body.separators if isinstance(bracket.body, Items) else ()), "|", ";")
    end = marks.index(";") + 1
    given = min(marks.index("|") + 1, end)
    lone = len(items) == 1 and not isinstance(items[0], Chain)
    factor = lone and (form.ident.plain in scope.context.valued or scope.alphabet.form(items[0]) is None)
    if "‖" in marks or ":" in marks or marks.count("|") > 2 or (factor and "cap" not in getattr(items[0], "signs", ())):
        raise UnsupportedError(f"{form.latex}{spell(bracket)} is not defined", "undefined", "define it in a formula")
    scope.unspecified.add(form.ident.latex)
    scope.notes.append(f"{form.ident.latex} is a probability or a density, and is not zero")
    if not _is_formal(scope, bracket):
        scope.unsure.append(f"{form.latex}{spell(bracket)} is not defined")
    parameters = [*map(scope.value, items[end:]), *parameters_in_name(scope, form)]
    joint = _joint(scope, form, items[:end], parameters)
    return joint / _joint(scope, form, items[given:end], parameters) if items[given:end] else joint


def _is_formal(scope: Scope, bracket: Group) -> bool:
    """Whether a density stands on both sides of a link with no sum, so that the step needs nothing known of it."""
    sides = [list(walk(side)) for side in scope.written[:2]]
    summed = any(isinstance(part, Operator) and part.name == "sum" for side in sides for part in side)
    return len(sides) == 2 and not summed and all(bracket in side for side in sides)


def _joint(scope: Scope, form: Form, items: Sequence[Node], parameters: Sequence[Term]) -> Term:
    events = (item.terms if isinstance(item, Sum) and set(item.signs[1:]) == {"cap"} else (item,) for item in items)
    variables = sorted({event for each in events for event in each}, key=spell)
    named = [_variable(scope, variable) for variable in variables]
    ident = form.ident.plain._replace(letter="p") if form.ident.letter == "P" else form.ident.plain
    name = rf"\log {ident.latex}[{', '.join(text for text, _ in named)}]"
    values = [value for _, each in named for value in each]
    return exp(function(name)(*map(scope.sizes.fresh, (*values, *parameters))))


def _variable(scope: Scope, node: Node) -> tuple[str, list[Term]]:
    """What a density is of, and where it is taken: x and x for `x`, Y and 1 for `Y = 1`."""
    if isinstance(node, Chain) and len(node.sides) == 2:
        left, right = node.sides
        if node.relations[0].sign == "=" and (form := scope.alphabet.form(left)) is not None:
            return form.ident.plain.latex, [scope.value(right), *map(scope.value, form.positions)]
        return f"{spell(left)} {node.relations[0].sign}", [scope.value(left), scope.value(right)]
    form = scope.alphabet.form(node)
    return spell(node) if form is None else form.ident.plain.latex, [scope.value(node)]
