"""The value of a function at its arguments: defined or unspecified, primed, or applied to each entry."""

from collections.abc import Callable, Sequence

from derivations.terms import (
    Term,
    apply,
    as_term,
    derivative,
    function,
    sigmoid,
    sqrt,
    symbol,
)
from verify.reading.context.state import Definition
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import Application, arguments_for, builtin, definition_for, parameter_form
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.definitions import body_of, labelled, matching, visible, written_out
from verify.reading.meaning.densities import density, parameters_in_name
from verify.reading.meaning.names import named_value
from verify.reading.meaning.positions import position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import kind_of, shape_for
from verify.reading.notation.kinds import Kind, Sign, called
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import is_dots
from verify.reading.syntax.tree import Mark


def applied(scope: Scope, found: Application) -> Term:
    if (known := builtin(scope, found)) is not None:
        return known()
    if any(is_dots(node) or isinstance(node, Mark) for node in found.arguments):
        raise UnsupportedError(f"the arguments of {found.form.latex} are not all written out")
    if (slope := _one_sided(scope, found)) is not None:
        return slope
    meaning = definition_for(scope, found)
    if meaning is None and (features := _features(scope, found)) is not None:
        return named_value(scope, features)
    if (
        (found.primes or (meaning is not None and _is_scalar_map(scope, meaning[0])) or meaning is None)
        and len(found.arguments) == 1
        and (not found.is_density)
    ):
        return _of_one(scope, found, meaning and meaning[0])
    if found.primes:
        raise UnsupportedError("a prime on a function of several arguments does not say what varies")
    if meaning is None:
        if found.is_density:
            return density(scope, found.form, found.bracket)
        return unspecified(scope, found, [scope.value(node) for node in found.arguments])
    definition, pairs = meaning
    indices, values = arguments_for(scope, pairs)
    indices |= matching(scope, definition.form, found.form) or {}
    value = written_out(scope, definition, body_of(scope, definition), indices, values)
    return value if indices or found.separators else labelled(found.form, value, *values.values())


def _features(scope: Scope, found: Application) -> Form | None:
    """Beside a matrix Φ that has no definition, φ(xₙ) is φₙ, a line of it, and φⱼ(xₙ) is an entry."""
    form, point = found.form, scope.alphabet.form(found.bracket.body)
    if form.ident.letter != r"\phi" or found.primes or point is None or len(point.positions) != 1:
        return None
    matrix = Form(form.ident.capital)
    if not (point.key.is_family and scope.evidence.has(matrix.key)) or scope.context.definitions.get(
        matrix.ident.plain
    ):
        return None
    member = form._replace(sub=(point.positions[0], *form.sub))
    scope.evidence.present.add(member.key)
    if not form.sub:
        scope.evidence.signs[member.key] = Sign.BESIDE
    return member


def _one_sided(scope: Scope, found: Application) -> Term | None:
    """f′(x; d), f′₊(x) and f′₋(x), for a function that is left unspecified."""
    ident = found.form.ident
    sign = {"_{+}": 1, "_{-}": -1}.get(ident.label) if not found.separators else None
    plain = ident._replace(label="") if sign else ident
    if found.primes != 1 or not (sign or found.separators == (";",)) or any(visible(scope, plain)):
        return None
    point = scope.value(found.arguments[0])
    point, along = algebra.alike(scope, "move", point, as_term(sign) if sign else scope.value(found.arguments[1]))
    variable = dummy(scope, point)
    value = unspecified(scope, Application(found.form._replace(ident=plain), 0, found.bracket), [variable])
    slope = apply("directional", variable, value, point, along)
    return -slope if sign == -1 else slope


def _is_scalar_map(scope: Scope, definition: Definition) -> bool:
    """A function of one number and nothing else, such as the sigmoid. It acts on a vector entry by entry."""
    parameters = definition.parameters or ()
    form = scope.alphabet.form(parameters[0]) if len(parameters) == 1 else None
    if (
        form is None
        or form.ident.bold
        or form.ident.is_capital
        or form.positions
        or definition.kind not in (None, Kind.SCALAR)
    ):
        return False
    evidence = scope.context.evidence_of(definition.bodies[0])
    names = {key for key in evidence.present if key.ident.letter not in ("e", r"\pi")}
    return names <= {form.key} and evidence.signs.get(form.key) in (None, Sign.SCALAR)


def _of_one(scope: Scope, found: Application, definition: Definition | None) -> Term:
    """A function of one argument, perhaps primed, perhaps applied to each entry."""
    argument = scope.sizes.fresh(scope.value(found.arguments[0]))

    def at(point: Term) -> Term:
        if definition is None:
            return unspecified(scope, found, [point])
        form, squared = parameter_form(scope, (definition.parameters or ())[0])
        indices = matching(scope, definition.form, found.form)
        return written_out(
            scope, definition, body_of(scope, definition), indices, {form: sqrt(point) if squared else point}
        )

    def primed(point: Term, order: int = found.primes) -> Term:
        if not order:
            return at(point)
        variable = dummy(scope, point)
        return derivative(
            scope.sizes.fresh(primed(variable, order - 1)), scope.sizes.fresh(variable), scope.sizes.fresh(point)
        )

    if argument.is_scalar or not _acts_on_entries(scope, found, definition):
        return primed(argument)
    if definition is None and not found.primes and _is_sigmoid(scope, found):
        return sigmoid(argument)
    return entrywise(scope, argument, primed)


def _acts_on_entries(scope: Scope, found: Application, definition: Definition | None) -> bool:
    if definition is not None:
        return _is_scalar_map(scope, definition)
    ident = found.form.ident
    declared = scope.context.declarations.get(Key(ident.plain, "(·)"))
    if declared is not None:
        return declared.kind is Kind.SCALAR and scope.choices.choose(("entrywise", ident.plain), [Option(True)])
    likely = ident.letter == r"\sigma" or scope.context.habits.get(("entrywise", ident.plain)) is True
    for defining in scope.expanding[-1:]:  # a = f(z), where a is a vector
        whole = getattr(defining.bodies[0], "factors", ())
        likely |= len(whole) == 2 and defining.parameters is None and defining.form.key in scope.evidence.mapped
    note = f"{found.form.latex} acts entry by entry"
    options = [Option(True, note, 1.2, Trust.TO_FIT), Option(False, cost=1.2)]
    return scope.choices.choose(("entrywise", ident.plain), options if likely else options[::-1])


def entrywise(scope: Scope, argument: Term, each: Callable[[Term], Term]) -> Term:
    shape = argument.shape
    row = None if shape.rows == 1 else algebra.across(scope, "r", shape.rows)
    col = None if shape.cols == 1 else algebra.across(scope, "s", shape.cols)
    positions = [index for index in (row, col) if index is not None]
    outer = scope.indices
    scope.indices = {**outer, **{f"§{index.name}": index for index in positions}}
    try:
        return algebra.built(scope, row, col, each(algebra.entry(scope, argument, *positions)))
    finally:
        scope.indices = outer


def dummy(scope: Scope, point: Term, name: str = "u") -> Term:
    """A new variable with the shape of a point."""
    shape = scope.sizes.shape(point.shape.rows, point.shape.cols)
    return symbol(f"{{{name}}}" + "'" * scope.occurrence("dummy")[1], shape)


def _is_sigmoid(scope: Scope, found: Application) -> bool:
    ident = found.form.ident
    if scope.context.specials.get(ident.plain) == "sigmoid":
        return True
    if ident.plain != Ident(r"\sigma") or found.form.positions:
        return False
    scope.guessed = True
    return scope.choices.either("sigmoid", True, "σ is the logistic sigmoid", cost=3)


def unspecified(scope: Scope, found: Application, arguments: Sequence[Term]) -> Term:
    """A function about which nothing is known. φⱼ(x) is entry j of φ(x)."""
    form, arguments = found.form, [scope.sizes.fresh(argument) for argument in arguments]
    if len(arguments) == 1 and _is_sigmoid(scope, found):
        return apply("sigmoid", *arguments)
    scope.unspecified.add(form.ident.latex)
    hidden = (scope.dependence or {}).get(form.ident.plain, ())
    arguments += [scope.sizes.fresh(argument(scope)) for argument in hidden] or parameters_in_name(scope, form)
    entry = len(form.sub) == 1 and form.sample is None and (form.key.is_family or scope.evidence.has(form.family))
    if any(scope.alphabet.is_index(node) for node in form.positions) and not entry:
        arguments += [position(scope, node) for node in form.positions]
        form = form.bare
    whole = form.bare if entry else form
    key = called(whole.key)
    kind = Kind.COLUMN if entry else Kind.SCALAR if _on_a_number(scope, found, arguments) else kind_of(scope, key)
    shape = shape_for(scope, key, kind, key.plain)
    name = whole.plain.latex
    scope.sources.setdefault(name, set()).add(key)
    value = function(name, shape)(*arguments)
    return algebra.entry(scope, value, position(scope, form.sub[0])) if entry else value


def _on_a_number(scope: Scope, found: Application, arguments: Sequence[Term]) -> bool:
    taken = scope.choices.taken.get(("entrywise", found.form.ident.plain))
    return taken is not None and taken.answer is True and arguments[0].is_scalar
