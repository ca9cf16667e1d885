"""The values of numbers, sums, fractions, scripts and brackets."""

from dataclasses import replace
from fractions import Fraction as Ratio

from derivations.terms import (
    Term,
    as_term,
    maximum,
    sqrt,
)
from verify import limits
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.conditions import indicated
from verify.reading.meaning.counting import factorial_of, rounded
from verify.reading.meaning.matrices import by_entries, commutator, listed_vector, pair, transposed_list
from verify.reading.meaning.means import mean_of
from verify.reading.meaning.names import named_value
from verify.reading.meaning.norms import bars, normed, raised_norm, weighted
from verify.reading.meaning.positions import position
from verify.reading.meaning.powers import exponential, is_transposition, raised
from verify.reading.meaning.reach import reaching
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, contracted, over, series
from verify.reading.meaning.sets import cardinality, is_set
from verify.reading.notation.alphabet import indicated_by
from verify.reading.notation.kinds import is_frobenius
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import MINUS_ONE, NOWHERE, TWO, is_dots, listed
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Accent,
    Call,
    Chain,
    Derivative,
    Fraction,
    Group,
    Items,
    Mark,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Relation,
    Root,
    Script,
    Sum,
    Unreadable,
    walk,
)

_PRIME = Mark("'", span=NOWHERE)
_EXACT = (
    "0.1",
    "0.2",
    "0.25",
    "0.75",
    "0.9",
    "0.01",
    "0.001",
    "0.99",
    "0.999",
)  # as coefficients, these are not rounded


def number(scope: Scope, node: Number) -> Term:
    if len(node.text) > limits.DIGITS:
        raise UnsupportedError(f"a number has more than {limits.DIGITS} digits", "limit")
    if node.text.isascii() and node.text.isdigit():
        return as_term(int(node.text))
    try:
        value = Ratio(node.text)
    except ValueError:
        raise UnsupportedError(f"{node.text} is not a number") from None
    result = value.denominator > 1 and node in scope.written[:2] and not scope.context.names(*scope.written)
    if result or (value.denominator > 2 and node.text.rstrip("0") not in _EXACT):
        scope.unsure.append(f"{node.text} may have been rounded")
    return as_term(value)


def name(scope: Scope, node: Name | Accent) -> Term:
    form = scope.alphabet.form(node)
    if form is None and isinstance(node, Accent) and node.kind == "bar" and (mean := mean_of(scope, node.body)):
        return mean
    if form is None:
        raise UnsupportedError(f"the accent on {spell(node)} has no known meaning")
    return named_value(scope, form)


def unreadable(scope: Scope, node: Unreadable) -> Term:
    raise UnsupportedError(node.message, node.code, span=node.at)


def total(scope: Scope, node: Sum) -> Term:
    if any(sign not in ("+", "-") for sign in node.signs):
        raise UnsupportedError("± and operations on sets are not checked")
    if any(map(is_dots, node.terms)):
        return series(scope, node)
    node = reaching(scope, node)
    values = [scope.value(term) for term in node.terms]
    signed = [value if sign == "+" else -value for sign, value in zip(node.signs, values, strict=True)]
    value = signed[0]
    for at, addend in enumerate(signed[1:], 1):
        try:
            value = algebra.plus(scope, value, addend)
        except MisfitError as error:
            if at > 1 and not scope.expanding and node.terms[at].span != NOWHERE:
                error.span = node.terms[at].span  # the terms before it agree
            raise
    return value


def fraction(scope: Scope, node: Fraction) -> Term:
    return divided(scope, scope.value(node.numerator), scope.value(node.denominator))


def divided(scope: Scope, top: Term, bottom: Term) -> Term:
    if not bottom.is_scalar:
        entrywise = Option(True, "division is entry by entry", 1.5, Trust.AFTER_MISFIT)
        if not bottom.shape.is_vector:
            raise UnsupportedError("division by a matrix has no one meaning")
        if not (_is_entrywise(bottom) or scope.choices.choose("entrywise", [Option(False), entrywise])):
            raise MisfitError(f"cannot divide by {algebra.shown(scope, bottom)}", (bottom,))
    return algebra.paired(scope, "div", top, bottom)


def _is_entrywise(term: Term) -> bool:
    return any(part.op == "exp" and not part.is_scalar for part in term.walk())


def root(scope: Scope, node: Root) -> Term:
    body = scope.value(node.body)
    if not body.shape.is_vector:
        raise UnsupportedError("the root of a matrix is not checked")
    return sqrt(body) if node.degree is None else algebra.paired(scope, "pow", body, 1 / scope.value(node.degree))


def script(scope: Scope, node: Script) -> Term:
    form, operation = scope.alphabet.split(node)
    if isinstance(node.sup, Mark) and node.sup.text == "!":
        return factorial_of(scope, node.base if node.sub is None else replace(node, sup=None))
    if form is None:
        return _scripted(scope, node)
    if len(form.sub) == 2 and form.sub[0] == form.sub[1] and (letter := contracted(scope, form.sub)) is not None:
        return over(scope, "sum", letter, Limits(), lambda: scope.value(node))
    if operation is None:
        return _name_or_power(scope, node, form)
    if form == Form(Ident("e")) and not is_transposition(operation) and _is_euler(scope, form, operation):
        return exponential(scope, scope.value(operation))
    if form.sub and form.ident.is_capital and (scope.alphabet.is_index(operation) or form.ident.letter == "C"):
        scope.unsure.append(f"the superscript of {spell(node)} may be no power")
    if len(form.sub) == 2 and form.ident.is_capital and (is_transposition(operation) or operation == MINUS_ONE):
        note = f"the superscript of {form.latex} applies to the matrix"
        if scope.choices.either("script order", True, note) and not any(isinstance(p, Mark) for p in form.sub):
            return _selected(scope, raised(scope, named_value(scope, form.bare), operation), form.sub)
    return raised(scope, named_value(scope, form), operation)


def _name_or_power(scope: Scope, node: Script, form: Form) -> Term:
    if (
        form.sample is not None
        and form.sample == node.sup
        and scope.choices.either("powers", False, f"the superscript of {spell(node)} is a power")
    ):
        return raised(scope, named_value(scope, form._replace(sample=None)), form.sample)
    return named_value(scope, form)


def _is_euler(scope: Scope, form: Form, exponent: Node) -> bool:
    taken = form in scope.bound or scope.context.definitions.get(form.ident) or scope.context.declared(form.key)
    return not (taken and isinstance(exponent, Number))


def _scripted(scope: Scope, node: Script) -> Term:
    base, sup = node.base, node.sup
    if (condition := indicated_by(node)) is not None and sup is None:
        return indicated(scope, condition)
    if isinstance(base, Group) and base.open == "." and node.sub is not None and sup is None:
        return evaluated_at(scope, base.body, node.sub)
    if (
        isinstance(base, Group)
        and isinstance(base.body, Items)
        and (base.open in "([")
        and (node.sub is None)
        and (sup is not None)
        and is_transposition(sup)
        and (set(base.body.separators) == {","})
    ):
        return transposed_list(scope, base.body)
    if (
        isinstance(base, Group)
        and base.open in "(["
        and isinstance(node.sub, Items | Chain)
        and (sup is None)
        and ((table := by_entries(scope, base.body, node.sub)) is not None)
    ):
        return table
    if isinstance(base, Group) and base.open in "‖|" and node.sub is not None:
        if (power := raised_norm(scope, value := scope.value(base.body), node.sub, sup)) is not None:
            return power
        value = normed(scope, value, node.sub)
    elif isinstance(base, Group) and base.open == "⟨" and node.sub is not None and len(listed(base.body)) == 2:
        plain = is_frobenius(node.sub) or node.sub == TWO
        left, right = map(scope.value, listed(base.body))
        value = algebra.dot(scope, left, right) if plain else weighted(scope, left, right, node.sub)
    elif isinstance(base, Group) and base.open == "[" and _are_bounds(scope, node):
        raise UnsupportedError("a bracket that is evaluated between two bounds is not checked")
    elif isinstance(base, Group) and sup == _PRIME and node.sub is None and (slope := _primed(scope, base)):
        return slope
    elif (
        isinstance(base, Call) and base.function in ("log", "ln", "tr") and isinstance(sup, Number) and node.sub is None
    ):
        inside = replace(base, argument=replace(node, base=base.argument))
        if scope.choices.either(("power inside", base.function), False, f"the power is inside {base.function}"):
            return scope.value(inside)
        value = scope.value(base)
    else:
        return with_scripts(scope, scope.value(base), node)
    return value if sup is None else raised(scope, value, sup)


def _are_bounds(scope: Scope, node: Script) -> bool:
    if node.sub is None or node.sup is None or isinstance(node.sub, Mark):
        return False
    indexed = all(map(scope.alphabet.is_index, getattr(node.sub, "factors", listed(node.sub))))
    return not (indexed or scope.alphabet.transposes(node.sup) or node.sup == MINUS_ONE)


def _primed(scope: Scope, bracket: Group) -> Term | None:
    """(x² + 1)′ is the derivative by the bracket's only letter, or else by x."""
    if scope.alphabet.primes_transpose:
        return None
    forms = {form for form in scope.alphabet.forms(bracket) if form == form.bare}
    letters = {form.ident for form in forms if form.ident.letter not in ("e", "f", "g", "h", r"\sigma")}
    variable = Ident("x") if Ident("x") in letters else letters.pop() if len(letters) == 1 else None
    if variable is None or variable != Ident(variable.letter) or not scope.value(bracket).is_scalar:
        return None
    scope.guessed = True
    scope.notes.append(f"the prime is a derivative by {variable.latex}")
    return scope.value(Derivative(bracket, (Name(variable.letter, span=NOWHERE),), False, span=NOWHERE))


def with_scripts(scope: Scope, value: Term, node: Script) -> Term:
    """The scripts of a bracket, applied to its value."""
    positions = () if node.sub is None else node.sub.factors if isinstance(node.sub, Product) else listed(node.sub)
    if len(positions) == 2 and node.sup is not None and (is_transposition(node.sup) or node.sup == MINUS_ONE):
        return _selected(scope, raised(scope, value, node.sup), positions)
    if isinstance(node.sub, Mark) and node.sub.text == "+":
        value = maximum(value, 0)
    elif isinstance(node.sub, Product) and node.sub.operators == ("times",):
        pass  # a reminder of the shape
    elif positions:
        value = _selected(scope, value, positions)
    return value if node.sup is None else raised(scope, value, node.sup)


def _selected(scope: Scope, whole: Term, positions: tuple[Node, ...]) -> Term:
    slices = [isinstance(node, Mark) for node in positions]
    if len(positions) > 2 or not all(isinstance(node, Mark | Number | Name | Sum) for node in positions):
        raise UnsupportedError("a subscript on a bracket is not an index")
    if any(slices) and len(positions) == 2:
        return algebra.line(scope, whole, position(scope, positions[slices[0]]), column=slices[0])
    if len(positions) == 1 and not whole.shape.is_vector:
        column = scope.choices.either("one index", False, "one index picks a column", "one index picks a row")
        return algebra.line(scope, whole, position(scope, positions[0]), column=column)
    return algebra.entry(scope, whole, *(position(scope, node) for node in positions))


def evaluated_at(scope: Scope, body: Node, places: Node) -> Term:
    values = {}
    slopes = [part for part in walk(body) if isinstance(part, Derivative | Operator)]
    variables = {v for part in slopes for v in (part.variables if isinstance(part, Derivative) else (part.sub,))}
    if not isinstance(places, Chain | Items) and len(variables) == 1 and (variable := variables.pop()) is not None:
        places = Chain((variable, places), (Relation("=", span=NOWHERE),), span=NOWHERE)
    for place in listed(places):
        if not isinstance(place, Chain) or len(place.sides) != 2 or not (form := scope.alphabet.form(place.sides[0])):
            raise UnsupportedError("write the point of evaluation as x = a")
        values[form] = algebra.alike(scope, "evaluate at", *map(scope.value, place.sides))[1]
    with scope.binding(values):
        return scope.value(body)


def group(scope: Scope, node: Group) -> Term:
    body = node.body
    if node.open == "[" and isinstance(body, Chain):
        return indicated(scope, body)  # Iverson's bracket
    if node.open == "[" and (commuted := commutator(scope, body)) is not None:
        return commuted
    if node.open == "(" and (paired := pair(scope, body)) is not None:
        return paired
    if node.open == "⟨" and isinstance(body, Items) and len(body.items) == 2:
        return algebra.dot(scope, *map(scope.value, body.items))
    if node.open == "|" and is_set(scope, body):
        return cardinality(scope, body)
    if node.open in "⌊⌈":
        return rounded(scope, body, up=node.open == "⌈")
    if node.open == "‖":
        return normed(scope, scope.value(body))
    if node.open == "|" and node.close == "|":
        return bars(scope, scope.value(body))
    if node.open not in "([{" or (isinstance(body, Items) and node.open == "{"):
        raise UnsupportedError(f"the brackets {node.open} {node.close} have no known meaning here")
    return listed_vector(scope, body) if isinstance(body, Items) else scope.value(body)
