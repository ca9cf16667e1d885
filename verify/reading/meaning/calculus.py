"""The notations for a derivative: what is differentiated, by what, at which point and in which layout."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from derivations.terms import Term, exp, sqrt
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import (
    Application,
    application,
    arguments_for,
    bare_call,
    bracket_of,
    definition_for,
    parameter_form,
)
from verify.reading.meaning.applying import dummy, unspecified
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.definitions import body_of, matching, visible, written_out
from verify.reading.meaning.positions import bound_value
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.varying import by, differentiate, whole_derivative
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import MINUS_ONE, NOWHERE, TWO, listed, name, product, replaced, unwrapped
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Call, Derivative, Group, Items, Name, Node, Operator, Product, Script, walk


def leibniz(scope: Scope, node: Derivative) -> Term:
    if node.prefix and (narrower := _narrower(scope, node)) is not None:
        return scope.value(narrower)
    if _may_be_one_name(scope, node.body):
        raise UnsupportedError(f"{spell(node.body)} may be one name", advice=r"write it as \mathrm{…}")
    variables = [_untransposed(scope, variable) for variable in node.variables]
    value = _differentiated(scope, node.body, [variable for variable, _ in variables])
    return _laid_out(scope, value, *variables[0]) if len(variables) == 1 else value


def _may_be_one_name(scope: Scope, body: Node) -> bool:
    """Capitals in a row, as in dLL/dp, of which one would be a function with no arguments."""
    factors = body.factors if isinstance(body, Product) and not any(body.operators) else ()
    forms = [scope.alphabet.form(factor) for factor in factors if isinstance(factor, Name)]
    names = [form.ident.plain for form in forms if form and form.ident.is_capital and not form.ident.bold]
    definitions = (d for name in names for d in scope.context.definitions.get(name, [])[:1])
    return len(names) == len(factors) and any(d.parameters is not None for d in definitions)


def derivative_at(scope: Scope, node: Derivative, bracket: Group) -> Term | None:
    """df/dx (a), where the bracket holds the function's arguments."""
    form = scope.alphabet.form(node.body)
    simple = all(scope.alphabet.form(argument) is not None for argument in listed(bracket.body))
    if form is None or node.prefix or bracket.open != "(" or not (simple or isinstance(bracket.body, Items)):
        return None
    return scope.value(replace(node, body=Product((node.body, bracket), ("",), span=NOWHERE)))


def _untransposed(scope: Scope, variable: Node) -> tuple[Node, bool]:
    variable = unwrapped(variable)
    if isinstance(variable, Script) and scope.alphabet.transposes(variable.sup):
        return (variable.base if variable.sub is None else replace(variable, sup=None)), True
    return variable, False


def _laid_out(scope: Scope, value: Term, variable: Node, transposed: bool) -> Term:
    """The author's layout of ∂f/∂x, given the gradient or the Jacobian."""
    point = scope.value(variable) if not value.is_scalar and scope.alphabet.form(variable) else None
    if point is None or point.is_scalar:
        return value
    scope.layouts += 1
    if point.shape.is_vector and not value.shape.is_vector:
        options = [
            Option(False, "a Jacobian has a row for each output"),
            Option(True, "a Jacobian has a column for each output"),
        ]
        return value.T if not transposed and scope.choices.keep_to("Jacobian", options) else value
    if transposed:
        return value.T
    options = [Option(False), Option(True, "the derivative by a vector or matrix is laid out transposed", 0.8)]
    if not point.shape.is_vector and scope.context.habits.get("layout") is not True:
        options[1] = replace(options[1], trust=Trust.NEVER)
        return value.T if scope.choices.choose("layout by a matrix", options) else value
    return value.T if scope.choices.keep_to("layout", options) else value


def _narrower(scope: Scope, node: Derivative | Operator) -> Node | None:
    """In ∇f(x)ᵀ h the operator takes f(x) alone; in ∇ xᵀ A x it takes everything."""
    factors, operators = (
        (node.body.factors, node.body.operators) if isinstance(node.body, Product) else ((node.body,), ())
    )
    head = scope.alphabet.split(factors[0])[0]
    bracket = bracket_of(factors[1]) if operators[:1] == ("",) else None
    is_call = head is not None and bracket is not None and application(scope, head, bracket) is not None
    count = 1 + is_call
    last = factors[count - 1]
    is_function = is_call or (head is not None and any(d.parameters is not None for d in visible(scope, head.ident)))
    flipped = isinstance(last, Script) and scope.alphabet.transposes(last.sup) and is_function
    if (count == len(factors) and not flipped) or not (is_function or isinstance(last, Group)):
        return None
    likely = is_function and (flipped or (isinstance(node, Operator) and node.name == "nabla"))
    if not scope.choices.either(
        ("operand", node), likely, "the derivative takes the first factor alone" * (not likely)
    ):
        return None
    if flipped and isinstance(last, Script):
        bare = last.base if last.sub is None else replace(last, sup=None)
        inner = replace(node, body=product((*factors[: count - 1], bare), operators[: count - 1]))
        first: Node = Script(Group("(", inner, ")", span=NOWHERE), None, last.sup, span=NOWHERE)
    else:
        first = Group("(", replace(node, body=product(factors[:count], operators[: count - 1])), ")", span=NOWHERE)
    return product((first, *factors[count:]), operators[count - 1 :])


def nabla(scope: Scope, node: Operator) -> Term:
    """∇ and ∂ with a subscript. The gradient has the shape of its variable."""
    if (narrower := _narrower(scope, node)) is not None:
        return scope.value(narrower)
    if node.name == "partial" and node.sub is None:
        raise UnsupportedError("subdifferentials are not checked")
    if node.sup not in (None, TWO):
        raise UnsupportedError("only the first and second gradients are checked")
    order, entry = 1 + (node.sup is not None), node.sub is not None and scope.alphabet.is_index(node.sub)
    found = _as_application(scope, node.body)
    if node.sub is None and found is not None and not found.is_density and definition_for(scope, found) is None:
        return unspecified_gradient(scope, found, order)
    variables = _variables(scope, node.body) if node.sub is None or entry else listed(unwrapped(node.sub))
    if entry and len(variables) == 1 and node.sub is not None:
        variables = (Script(variables[0], node.sub, span=NOWHERE),)
    if len(variables) == 1 and isinstance(variables[0], Product) and variables[0].operators == ("",):
        return _differentiated(scope, node.body, variables[0].factors[::-1])  # ∇ₓᵧ has a row for each x
    if len(variables) > 1:
        return _by_several(scope, node.body, variables, order)
    variable, transposed = _untransposed(scope, variables[0])
    value = _differentiated(scope, node.body, [variable] * order, at_point=node.sub is None)
    if order == 1 and not value.is_scalar and not transposed:
        note = "∇ is laid out transposed"
        is_jacobian = not value.shape.is_vector and scope.value(variable).shape.is_vector
        flipped = Option(True, note, 1.5, Trust.ALWAYS if is_jacobian else Trust.AFTER_MISFIT)
        transposed = (is_jacobian or value.shape.is_vector) and scope.choices.keep_to(
            ("∇", is_jacobian), [Option(False), flipped]
        )
    return algebra.transposed(value) if transposed else value


def _by_several(scope: Scope, body: Node, variables: Sequence[Node], order: int) -> Term:
    if order == 1:
        return algebra.stacked(scope, "vstack", [_differentiated(scope, body, [variable]) for variable in variables])
    rows = [[_differentiated(scope, body, [column, row]) for column in variables] for row in variables]
    return algebra.stacked(scope, "vstack", [algebra.stacked(scope, "hstack", row) for row in rows])


def _as_application(scope: Scope, body: Node) -> Application | None:
    body = unwrapped(body)
    if (form := scope.alphabet.form(body)) is not None and bound_value(scope, form) is None:
        newest = next((d for d in visible(scope, form.ident) if matching(scope, d.form, form) is not None), None)
        return bare_call(form, newest) if newest is not None and newest.parameters else None
    if isinstance(body, Product) and body.operators == ("",) and (form := scope.alphabet.form(body.factors[0])):
        found = application(scope, form, body.factors[1])
        return found if found is not None and not found.primes else None
    return None


def _variables(scope: Scope, body: Node) -> tuple[Node, ...]:
    """What a bare ∇ differentiates by."""
    if (found := _as_application(scope, body)) is not None:
        meaning = definition_for(scope, found)
        if meaning is None:
            return found.arguments[:1]
        parameters, separators = meaning[0].parameters or (), meaning[0].separators
        count = next((at + 1 for at, separator in enumerate(separators) if separator != ","), len(parameters))
        if count > 1 and not scope.choices.either(("∇ by", found.form), True, no="∇ is by the first argument"):
            count = 1
        return parameters[:count]
    names = {form.plain for form in scope.alphabet.forms(body)}
    names |= {
        form.plain
        for name_ in scope.context.names(body)
        for d in visible(scope, name_)
        for form in scope.alphabet.forms(d.bodies[0])
    }
    known = [node for node in scope.context.variables if (form := scope.alphabet.form(node)) and form.plain in names]
    others = [part for part in _name_nodes(scope, body) if part not in known]
    if not known and not others:
        raise UnsupportedError("∇ does not say what varies", advice=r"write the variable under it, as in \nabla_w")
    scope.guessed = True
    if not known:
        others.sort(key=lambda part: spell(part).strip("\\mathbf{}") not in ("x", "w", r"\theta", "theta"))
    # Between two gradients, a variable that nothing has named could hide a slip in the terms that lack it.
    both = all(any(isinstance(x, Operator) and x.name == "nabla" for x in walk(side)) for side in scope.written[:2])
    trust = Trust.NEVER if known and both and len(scope.written) > 1 else Trust.ALWAYS
    options = [Option(node, f"∇ is by {spell(node)}", 0.6) for node in known]
    options += (Option(node, f"∇ is by {spell(node)}", 0.6, trust) for node in others)
    return (scope.choices.choose(("∇ by", body), options[:4]),)


def _name_nodes(scope: Scope, node: Node) -> list[Node]:
    forms = set(scope.alphabet.forms(node))
    named = (
        part.base if isinstance(part, Script) and part.sub is None and scope.alphabet.form(part) is None else part
        for part in walk(node)
    )
    return list(dict.fromkeys(part for part in named if scope.alphabet.form(part) in forms))


def _differentiated(scope: Scope, body: Node, variables: Sequence[Node], *, at_point: bool = False) -> Term:
    """The derivatives of a node by each variable, the last written being taken first."""
    for variable in variables:
        if scope.alphabet.split(variable)[1] not in (None, TWO) or scope.alphabet.split(variable)[0] is None:
            return _by_expression(scope, body, variables)
    found = _as_application(scope, body)
    meaning = None if found is None else definition_for(scope, found)
    if found is not None and meaning is not None and _by_parameters(scope, meaning[1], variables, at_point):
        definition, pairs = meaning
        indices, values = arguments_for(scope, pairs)
        indices |= matching(scope, definition.form, found.form) or {}
        with scope.binding(values):
            return differentiate(
                scope, partial(written_out, scope, definition, body_of(scope, definition), indices), variables
            )
    return differentiate(scope, partial(scope.value, body), variables)


def _by_parameters(scope: Scope, pairs: Sequence[tuple[Node, Node]], variables: Sequence[Node], likely: bool) -> bool:
    """In dL(β̂)/dβ and ∇f(x + h), a parameter varies and the argument is the point."""
    varying = scope.context.names(*variables)
    for parameter, argument in pairs:
        if parameter != argument and varying & scope.context.names(parameter):
            if varying & _implied_parameters(scope, argument) and not likely:
                return False
            if varying & scope.context.names(argument):
                return scope.choices.either(("at", argument), likely, "the derivative is taken at the argument")
            return True
    return False


def _implied_parameters(scope: Scope, argument: Node) -> set[Ident]:
    """In df(g)/dx, with g(x) defined, the bare g still varies with x: this is a composition, and g is no point."""
    written = scope.context.names(argument)
    newest = (d for ident in written for d in islice(visible(scope, ident), 1))
    return scope.context.names(*(parameter for d in newest for parameter in d.parameters or ())) - written


def _by_expression(scope: Scope, body: Node, variables: Sequence[Node]) -> Term:
    """The derivative by wᵀw: it is given a name."""
    if len(variables) > 1:
        raise UnsupportedError("the variable of this derivative is not a name")
    stand_in = name(r"\zeta", "fraktur")
    inner, inverted = replaced(body, {variables[0]: stand_in}), _inverted(scope, unwrapped(variables[0]))
    if inverted is None and scope.context.reach(scope.context.names(inner)) & scope.context.names(variables[0]):
        scope.unsure.append(f"the text does not say what stays fixed while {spell(variables[0])} varies")

    def value() -> Term:
        with scope.binding({} if inverted is None else {inverted[0]: inverted[1](scope.value(stand_in))}):
            return scope.value(inner)

    with scope.binding({parameter_form(scope, stand_in)[0]: scope.value(variables[0])}):
        return by(scope, value, stand_in)


def _inverted(scope: Scope, variable: Node) -> tuple[Form, Callable[[Term], Term]] | None:
    """The name in Σ⁻¹ or log σ, and how to get it back."""
    form, power = scope.alphabet.split(variable)
    if form is not None and power == MINUS_ONE:
        return form, partial(algebra.inverse, scope)
    if isinstance(variable, Call) and variable.function in ("log", "ln") and variable.sub is variable.sup is None:
        form, power = scope.alphabet.split(unwrapped(variable.argument))
        if form is not None and power in (None, TWO):
            return form, lambda value: exp(value) if power is None else sqrt(exp(value))
    return None


def unspecified_gradient(scope: Scope, found: Application, order: int) -> Term:
    """∇f at any point, for a function about which nothing is known."""
    point, *rest = map(scope.value, found.arguments)

    def at(place: Term, left: int) -> Term:
        if not left:
            return unspecified(scope, found, [place, *rest])
        moving = dummy(scope, place)
        return whole_derivative(*map(scope.sizes.fresh, (at(moving, left - 1), moving, place)))

    return at(point, order)
