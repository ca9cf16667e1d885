"""The values of numbers, sums, fractions, scripts and brackets."""

from dataclasses import replace
from fractions import Fraction as Ratio
from functools import reduce

from derivations.terms import (
    Term,
    apply,
    as_term,
    definite,
    diag,
    exp,
    expm,
    maximum,
    norm,
    pinv,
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
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, contracted, limit, over, reaching, series
from verify.reading.meaning.sets import cardinality, is_set
from verify.reading.notation.kinds import is_frobenius
from verify.reading.notation.names import Form, Ident, indicated_by
from verify.reading.notation.rewriting import MINUS_ONE, NOWHERE, TWO, halves, is_dots, listed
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
_EXACT = ("0.1", "0.2", "0.25", "0.75", "0.9", "0.01", "0.001", "0.99", "0.999")  # nobody rounds to these


def number(scope: Scope, node: Number) -> Term:
    if len(node.text) > limits.DIGITS:
        raise UnsupportedError(f"a number has more than {limits.DIGITS} digits", "limit")
    if node.text.isascii() and node.text.isdigit():
        return as_term(int(node.text))
    try:
        value = Ratio(node.text)
    except ValueError:
        raise UnsupportedError(f"{node.text} is not a number") from None
    if value.denominator > 2 and node.text.rstrip("0") not in _EXACT:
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
    return reduce(lambda left, right: algebra.plus(scope, left, right), signed)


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
    if form == Form(Ident("e")) and not _is_transposition(operation) and _is_euler(scope, form, operation):
        return exponential(scope, scope.value(operation))
    if form.sub and form.ident.is_capital and (scope.alphabet.is_index(operation) or form.ident.letter == "C"):
        scope.unsure.append(f"the superscript of {spell(node)} may be no power")
    if len(form.sub) == 2 and form.ident.is_capital and (_is_transposition(operation) or operation == MINUS_ONE):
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


def exponential(scope: Scope, power: Term) -> Term:
    if power.shape.is_vector:
        return exp(power)
    options = [Option(False, "exp acts entry by entry"), Option(True, "exp is the matrix exponential")]
    if "expm" in scope.context.conventions or scope.choices.choose("expm", options):
        return expm(algebra.squared(scope, power, "exponentiate"))
    return exp(power)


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
        and _is_transposition(sup)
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
    elif isinstance(base, Call) and base.function in ("log", "ln") and isinstance(sup, Number) and node.sub is None:
        inside = replace(base, argument=replace(node, base=base.argument))
        if scope.choices.either("log of a power", False, "the power is inside the logarithm"):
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
    if len(positions) == 2 and node.sup is not None and (_is_transposition(node.sup) or node.sup == MINUS_ONE):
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


def _is_transposition(sup: Node) -> bool:
    return (isinstance(sup, Mark) and sup.text in ("transpose", "'")) or (isinstance(sup, Name) and sup.text == "T")


def raised(scope: Scope, base: Term, sup: Node) -> Term:
    """A superscript: a transpose, an inverse or a power."""
    if _transposes(scope, base, sup):
        return algebra.transposed(base)
    if isinstance(sup, Sum) and sup.signs == ("-",) and _transposes(scope, base, sup.terms[0]):
        return algebra.transposed(algebra.inverse(scope, base))
    if sup == MINUS_ONE and (base.is_scalar or not base.shape.is_vector):
        return algebra.inverse(scope, base)
    if isinstance(sup, Mark):
        if sup.text == "+" and base.is_scalar:
            return maximum(base, 0)
        adjoint = Option(True, "† is the conjugate transpose", 1, Trust.NEVER)
        if sup.text == "dagger" and not base.shape.is_vector and scope.choices.choose("†", [Option(False), adjoint]):
            return base.T
        if sup.text in ("+", "dagger") and not base.shape.is_vector:
            return pinv(base)
        raise UnsupportedError(f"the superscript {spell(sup)} has no known meaning here")
    if isinstance(sup, Product) and isinstance(sup.factors[0], Mark) and sup.factors[0].text == "circ":
        return algebra.paired(scope, "pow", base, scope.value(sup.factors[-1]))
    return _power(scope, base, sup)


def _transposes(scope: Scope, base: Term, sup: Node) -> bool:
    if isinstance(sup, Mark) and sup.text == "'" and base.is_scalar and not scope.alphabet.primes_transpose:
        raise UnsupportedError("a prime on a bracket does not say what varies")
    if isinstance(sup, Name) and sup.text in ("t", "H", "h") and not base.is_scalar:
        if sup.text not in scope.alphabet.transposers | scope.alphabet.indices | scope.alphabet.sizes:
            raise UnsupportedError(f"the superscript {sup.text} may be a transpose or a power")
        return sup.text in scope.alphabet.transposers
    if not isinstance(sup, Name) or sup.text != "T":
        return _is_transposition(sup)
    if "T" not in scope.alphabet.sizes and scope.context.specials.get(Ident("T")) != "count":
        return True
    if base.is_scalar:
        return scope.choices.either("T on a scalar", False, "T is a transpose", "T is a power")
    return base.shape.is_vector or scope.choices.either("T on a matrix", True, no="T is a power")


def _power(scope: Scope, base: Term, sup: Node) -> Term:
    if not base.shape.is_vector:
        if isinstance(sup, Sum) and _is_transposition(sup.terms[0]) and "T" not in scope.alphabet.sizes:
            raise UnsupportedError(f"the superscript {spell(sup)} may be a transpose and an inverse, or a power")
        if halves(sup) and (root := _matrix_root(scope, base)) is not None:
            return root if halves(sup) > 0 else algebra.inverse(scope, root)
        if any(isinstance(part, Fraction) or "/" in getattr(part, "operators", ()) for part in _pieces(sup)):
            raise UnsupportedError("a fractional power of a matrix is not checked")
        return apply("matrix_power", algebra.squared(scope, base, "raise to a power"), limit(scope, sup))
    exponent = scope.value(sup)
    if not exponent.is_scalar:
        raise MisfitError(f"an exponent cannot be {algebra.shown(scope, exponent)}", (exponent,))
    if base.op == "sqrt" and isinstance(sup, Number) and sup.text in ("2", "4", "6") and base.is_scalar:
        return base.args[0] if sup.text == "2" else base.args[0] ** (int(sup.text) // 2)
    if base.is_scalar:
        return scope.sizes.fresh(base) ** scope.sizes.fresh(exponent)
    options = [Option(""), Option("entries", "a vector is raised entry by entry", 2, Trust.AFTER_MISFIT)]
    options.append(Option("length", "the square of a vector is its squared length", 2, Trust.NEVER))
    how = scope.choices.choose("power of a vector", options)
    if not how:
        raise MisfitError(f"cannot raise {algebra.shown(scope, base)} to a power", (base,))
    return algebra.paired(scope, "pow", base if how == "entries" else norm(base), exponent)


def _matrix_root(scope: Scope, matrix: Term) -> Term | None:
    """Of a diagonal matrix, or of a symbol that was made as the square of its root."""
    while matrix.op == "named":
        matrix = matrix.args[0]
    if matrix.op == "diag":
        return diag(sqrt(matrix.args[0]))
    squares = matrix.op == "mul" and matrix.args[0] == matrix.args[1]
    return matrix.args[0] if squares and definite(matrix.args[0]) in map(scope.sizes.fresh, scope.conventions) else None


def _pieces(node: Node) -> tuple[Node, ...]:
    return (node, *node.terms) if isinstance(node, Sum) else (node,)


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
