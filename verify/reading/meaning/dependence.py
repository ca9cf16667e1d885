"""Names that a link differentiates but that nothing defines, as L in ∂L/∂x = Wᵀ ∂L/∂z and A in dA/dt.

Each is an unspecified function of what it is differentiated by. A variable that another is made from is left out:
with z = Wx, L depends on x through z alone.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from derivations.terms import Term
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.definitions import matching, visible
from verify.reading.meaning.names import named_value, whole
from verify.reading.meaning.places import placed
from verify.reading.meaning.positions import form_kind
from verify.reading.meaning.scope import Scope
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import bound_letters, name, reindexed, unwrapped
from verify.reading.syntax.tree import Derivative, Group, Node, Operator, Product, Sum, walk

_DEEPEST = 40  # names followed back from one variable
Table = dict[Ident, list[Form]]


def _written_out(scope: Scope, form: Form) -> Node | None:
    for definition in visible(scope, form.ident, form):
        if not definition.solved and (table := matching(scope, definition.form, form)) is not None:
            return reindexed(definition.bodies[0], table)
    return None


def _behind(scope: Scope, forms: Sequence[Form], table: Table) -> tuple[list[Form], list[Node]]:
    """Some names with all that they are made from, and the definitions on the way."""
    found, bodies = list(dict.fromkeys(forms)), []
    for form in found:  # it grows
        body = _written_out(scope, form) or (_written_out(scope, form._replace(sub=())) if form.sub else None)
        bodies += [] if body is None else [body]
        further = table.get(form.ident.plain, []) if body is None else scope.alphabet.forms(body)
        found += [other for other in dict.fromkeys(further) if other not in found and len(found) < _DEEPEST]
    return found, bodies


def _derivatives(scope: Scope, nodes: Sequence[Node]) -> Iterator[tuple[Form | None, Form]]:
    """The variable of each derivative, after what is differentiated if that is a name."""
    for part in (part for node in nodes for part in walk(node)):
        if isinstance(part, Derivative):
            variables = part.variables
        elif isinstance(part, Operator) and part.name in ("nabla", "partial") and part.sub is not None:
            variables = () if scope.alphabet.is_index(part.sub) else (part.sub,)
        else:
            continue
        for variable in variables:
            if (form := scope.alphabet.split(unwrapped(variable))[0]) is not None:
                yield _subject(scope, unwrapped(part.body), form), form


def _subject(scope: Scope, body: Node, variable: Form) -> Form | None:
    """A name, or the h of h(x) where x has nothing to do with the variable."""
    if isinstance(body, Product) and body.operators == ("",) and isinstance(bracket := body.factors[1], Group):
        function, inside = scope.alphabet.form(body.factors[0]), scope.context.reach(scope.context.names(bracket))
        plain = function is not None and function.ident.letter in ("f", "g", "h") and not function.ident.label
        return function if plain and variable.ident.plain not in inside else None
    return scope.alphabet.form(body)


def _same(first: Form, second: Form) -> bool:
    """Whether two names are one array, or parts of one."""
    steps = any(isinstance(position, Sum) for position in (*first.sub, *second.sub))
    numbered = not (first.key.is_family or second.key.is_family) and first.sub and second.sub
    return (
        first.ident.plain == second.ident.plain
        and first.sample == second.sample
        and (first.sub == second.sub or not (steps or numbered))
    )


def note_dependence(scope: Scope) -> None:
    """Only where both sides differentiate: ∂f/∂x = 2x says something of an f that was not read."""
    if scope.dependence is not None or not scope.stance.differentiating or len(scope.written) < 2:
        return
    scope.dependence = {}
    sides = [[side, *_behind(scope, list(scope.alphabet.forms(side)), {})[1]] for side in scope.written[:2]]
    found = [list(_derivatives(scope, nodes)) for nodes in sides]
    table: Table = {}
    for subject, variable in (*found[0], *found[1]) if all(found) else ():
        if subject is None or any(not d.solved for d in visible(scope, subject.ident)):
            continue
        if not any(form.ident.plain == subject.ident.plain for form in _behind(scope, [variable], table)[0]):
            variables = table.setdefault(subject.ident.plain, [])
            variables += [] if any(_same(variable, other) for other in variables) else [variable]
    summed = {
        letter
        for nodes in sides
        for node in nodes
        for part in walk(node)
        if isinstance(part, Operator)
        for letter in bound_letters(part)
    }
    dependence = {}
    for subject_name, variables in table.items():
        earlier = [form for variable in variables for form in _behind(scope, [variable], table)[0][1:]]
        nearest = [
            variable for variable in variables if not any(_same(variable, form) for form in earlier)
        ] or variables
        dependence[subject_name] = [
            partial(_argument, form=form, summed=bool(summed & set(form.positions))) for form in nearest
        ]
        both = all(subject_name in scope.context.names(*nodes) for nodes in sides)
        if len(nearest) > 1 or not both:
            scope.unsure.append(f"{subject_name.latex} is not defined")
        scope.unspecified.add(subject_name.latex)
        scope.notes.append(f"{subject_name.latex} is any function of {', '.join(form.latex for form in nearest)}")
    scope.dependence = dependence


def _argument(scope: Scope, form: Form, summed: bool) -> Term:
    """A function of one entry is a function of the whole array, and likewise of a family that is summed over."""
    is_entry = form.key.is_family and bool(form.sub) and form_kind(scope, form) is Kind.SCALAR
    if not (is_entry or summed):
        return named_value(scope, form)
    if _written_out(scope, form) is None and is_entry and (place := placed(scope, form)) is not None:
        return whole(scope, place[0], place[1], form.key)
    if len(form.sub) > 1:
        raise UnsupportedError(f"a function of all of {form.latex} is not checked")
    letter = name(f"§{len(scope.indices)}")
    index = scope.sizes.open_index(scope.index_name("i"), ("family", form.ident.plain, form.sub and form.sample))
    with scope.indexing(letter.text, index):
        member = named_value(scope, form._replace(sub=(letter,)) if form.sub else form._replace(sample=letter))
        if member.is_scalar:
            return algebra.built(scope, index, None, member)
        across = algebra.across(scope, "s", member.shape.rows)
        return algebra.built(scope, index, across, algebra.entry(scope, member, across))
