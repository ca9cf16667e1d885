"""A name followed by a bracket: a product, a defined function, or one that is left unspecified."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from derivations.terms import (
    Term,
    eigmax,
    eigmin,
    filled,
    norm,
    sqrt,
)
from verify.reading.context.state import Definition
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import Option, UnsupportedError
from verify.reading.meaning.conditions import indicated
from verify.reading.meaning.counting import gamma_of
from verify.reading.meaning.definitions import chosen, matching, visible
from verify.reading.meaning.probability import bernoulli, gaussian, is_expectation, moment
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import kind_of, shape_for
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import NOWHERE, TWO, ZERO, listed
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Group, Items, Node, Script, Sum, Text

_FUNCTION_LETTERS = (*"fghFGJLlpPq", r"\ell", r"\phi", r"\varphi", r"\psi", r"\sigma", r"\mathcal{L}", r"\mathcal{R}")
_DENSITIES = ("p", "P", "q", "Pr", r"\mathbb{P}")
_INDICATORS = ("1", "I", r"\mathbb{1}", r"\mathbb{I}", r"\delta", r"\chi")
_EXTREMES = {"max": eigmax, "min": eigmin}


@dataclass(frozen=True)
class Application:
    """A function's name, the number of primes on it, and its bracket."""

    form: Form
    primes: int
    bracket: Group

    @property
    def arguments(self) -> tuple[Node, ...]:
        return listed(self.bracket.body)

    @property
    def separators(self) -> tuple[str, ...]:
        return self.bracket.body.separators if isinstance(self.bracket.body, Items) else ()

    @property
    def is_density(self) -> bool:
        ident = self.form.ident
        event = isinstance(self.bracket.body, Chain | Items)
        labelled = ident.letter == "P" and bool(ident.label) and not event  # a penalty or a projection
        return (ident.letter in _DENSITIES and not labelled) or "|" in self.separators


def application(scope: Scope, form: Form, bracket: Node) -> Application | None:
    """The application that a name and the factor after it make, if they make one."""
    if not isinstance(bracket, Group) or bracket.open not in "([{":
        return None
    label = form.ident.label.rstrip("'")
    primes = len(form.ident.label) - len(label)
    if primes and any(d.parameters is not None for d in visible(scope, form.ident)):
        label, primes = form.ident.label, 0
    found = Application(form._replace(ident=form.ident._replace(label=label)), primes, bracket)
    if builtin(scope, found) is not None:
        return found
    return found if bracket.open == "(" and _is_function(scope, found) else None


def _is_function(scope: Scope, found: Application) -> bool:
    context, ident = scope.context, found.form.ident
    if found.form in scope.bound or (not found.form.positions and ident.letter in scope.indices):
        return False
    meanings = list(visible(scope, ident))
    if found.separators or isinstance(found.bracket.body, Chain) or context.specials.get(ident.plain) == "function":
        return True
    quantity = bool(meanings) and meanings[0].parameters is None and isinstance(found.bracket.body, Sum)
    if (ident.is_word and not quantity) or (
        meanings and meanings[0].parameters is not None and ident.plain not in context.valued
    ):
        return True
    simple = scope.alphabet.form(found.bracket.body) is not None
    declared = context.declared(found.form.key) is not None
    if meanings:
        likely = meanings[0].parameters is not None and (simple or not declared)
    elif declared:
        likely = False
    elif ident.plain not in context.valued:
        likely = simple or ident.letter in _FUNCTION_LETTERS
    else:
        likely = simple and (ident.letter in _FUNCTION_LETTERS or ident.letter in ("y", "E", "R", "H", "Q"))
        vector = ident.bold or scope.evidence.signs.get(found.form.key) is Sign.TRANSPOSED
        likely |= ident.letter in ("f", "g", "h", "J", r"\phi", r"\ell") and not vector
    if not likely and not (simple or ident.letter in _FUNCTION_LETTERS or meanings):
        return False
    name = found.form.latex
    options = [
        Option(True, f"{name} is a function" * (not likely), 2),
        Option(False, f"{name} is a factor" * likely, 2),
    ]
    return scope.choices.choose(("applied", found.form.key, found.bracket), options if likely else options[::-1])


def builtin(scope: Scope, found: Application) -> Callable[[], Term] | None:
    ident, body = found.form.ident, found.bracket.body
    if ident.letter in _INDICATORS and isinstance(body, Chain | Text):
        return partial(indicated, scope, body)
    if any(d.parameters is not None and _pairs(scope, d, found) is not None for d in visible(scope, ident)):
        return None
    if is_expectation(scope.context, found.form, found.bracket):
        return partial(moment, scope, "expect", body)
    if ident.letter in ("N", r"\mathcal{N}", "Normal") and len(found.arguments) == 3:
        return partial(gaussian, scope, *found.arguments)
    if ident.letter in ("Ber", "Bern", "Bernoulli") and found.separators in (("|",), (";",)):
        return partial(bernoulli, scope, *found.arguments)
    if ident.letter == "sum" and not found.separators:
        return lambda: algebra.over_entries(scope, "sum", scope.value(body))
    extreme = next((op for word, op in _EXTREMES.items() if word in ident.label), None)
    if ident.letter == r"\lambda" and extreme is not None:
        return lambda: extreme(algebra.squared(scope, scope.value(body), "take an eigenvalue of"))
    if ident.letter == r"\sigma" and "max" in ident.label:
        return lambda: norm(scope.value(body), "spectral")
    if ident == Ident(r"\Gamma") and _is_gamma(scope, found):
        return partial(gamma_of, scope, body)
    return None


def _is_gamma(scope: Scope, found: Application) -> bool:
    plain = found.bracket.open == "(" and not (found.primes or found.separators or found.form.positions)
    return plain and found.form.ident not in scope.context.valued


def _signature(scope: Scope, node: Node) -> object:
    form = scope.alphabet.split(node)[0]
    return node if form is None else (form.ident.letter, form.ident.bold and not form.positions)


@lru_cache(maxsize=1 << 10)
def _is_loss(body: Node) -> bool:
    """A sum with a norm among the factors of a term is an objective, whatever its letter, and no density."""
    factors = (factor for term in getattr(body, "terms", ()) for factor in getattr(term, "factors", (term,)))
    return any(getattr(getattr(factor, "base", factor), "open", "") == "‖" for factor in factors)


def _pairs(scope: Scope, definition: Definition, found: Application) -> list[tuple[Node, Node]] | None:
    """Each parameter with its argument. A density is known by its arguments, and some may be left unwritten."""
    parameters, arguments = definition.parameters or (), found.arguments
    fixed = [node for node in parameters if scope.alphabet.split(node)[0] is None]
    if any(node not in arguments for node in fixed) or matching(scope, definition.form, found.form) is None:
        return None
    ours, theirs = ([_signature(scope, node) for node in nodes] for nodes in (parameters, arguments))
    loss = definition.form.ident == found.form.ident and _is_loss(definition.bodies[0])
    density = found.is_density and ("|" in found.separators or not loss)
    if len(ours) == len(theirs) and not density and "|" not in definition.separators:
        return list(zip(parameters, arguments, strict=True))
    letters, others = ({mark[0] if isinstance(mark, tuple) else mark for mark in marks} for marks in (ours, theirs))
    if len(letters) == len(ours) and ours[0] == theirs[0] and (letters <= others or others <= letters):
        given = {
            mark[0] if isinstance(mark, tuple) else mark: node for mark, node in zip(theirs, arguments, strict=True)
        }
        keys = (mark[0] if isinstance(mark, tuple) else mark for mark in ours)
        return [(node, given[key]) for node, key in zip(parameters, keys, strict=True) if key in given]
    return _spread_pairs(scope, parameters, arguments)


def _spread_pairs(
    scope: Scope, parameters: Sequence[Node], arguments: Sequence[Node]
) -> list[tuple[Node, Node]] | None:
    """f(x₁, x₂) applied to a vector x."""
    forms = [scope.alphabet.form(node) for node in parameters]
    whole = scope.alphabet.form(arguments[0])
    if len(arguments) != 1 or len(forms) < 2 or whole is None or whole.positions:
        return None
    if not all(form is not None and form.ident.plain == whole.ident.plain and len(form.sub) == 1 for form in forms):
        return None
    return []


def definition_for(scope: Scope, found: Application) -> tuple[Definition, list[tuple[Node, Node]]] | None:
    ident = found.form.ident
    names = [ident]
    if ident.letter in ("p", "P"):
        names.append(ident._replace(letter=ident.letter.swapcase()))
    if not scope.context.definitions.get(ident.plain):
        # h and h_θ are one function.
        labels = (r"_{\theta}", "_{w}", r"_{\beta}", "")
        names += [ident._replace(label=label) for label in labels if ident.label in labels]
    meanings = [d for name in names for d in visible(scope, name) if d.parameters is not None]
    fitting = {d: pairs for d in meanings if (pairs := _pairs(scope, d, found)) is not None}
    if found.is_density:  # the prior p(w) is not the posterior p(w | t), where t has a density of its own
        drawn = {_signature(scope, d.parameters[0]) for d in meanings if d.parameters}
        observed = {_signature(scope, node) for node in found.arguments[1:]} & drawn
        conditioned = {d: {_signature(scope, node) for node in d.parameters or ()} for d in fitting}
        fitting = {d: pairs for d, pairs in fitting.items() if d.separators or observed <= conditioned[d]}
    if not fitting and found.is_density and "|" not in found.separators:
        fitting = _by_position(scope, found, meanings)
    definition = chosen(scope, sorted(fitting, key=lambda d: -d.serial))
    return None if definition is None else (definition, fitting[definition])


def _by_position(
    scope: Scope, found: Application, meanings: Sequence[Definition]
) -> dict[Definition, list[tuple[Node, Node]]]:
    """A P that fits no density may be an ordinary function, such as a polynomial or a primal objective."""
    alike = [d for d in meanings if d.form == found.form and d.separators == found.separators][:1]
    scope.unsure += [f"{found.form.latex} may be another density" for _ in alike]
    return {d: list(zip(d.parameters or (), found.arguments, strict=True)) for d in alike}


def parameter_form(scope: Scope, node: Node) -> tuple[Form, bool]:
    """The name in a parameter, and whether the parameter is its square, as σ² is."""
    form, operation = scope.alphabet.split(node)
    if form is None or operation not in (None, TWO):
        raise UnsupportedError(f"{spell(node)} is not a variable")
    return form, operation is not None


def arguments_for(scope: Scope, pairs: Sequence[tuple[Node, Node]]) -> tuple[dict[Node, Node], dict[Form, Term]]:
    """The indices to rename and the values to bind, in order to apply a definition."""
    indices: dict[Node, Node] = {}
    values = {}
    for parameter, argument in pairs:
        if parameter == argument:
            continue
        (form, squared), given = parameter_form(scope, parameter), scope.alphabet.form(argument)
        if given is not None and given.ident == form.ident and (table := matching(scope, form, given)) is not None:
            indices |= table
        elif not form.positions and scope.alphabet.is_index(parameter) and scope.alphabet.is_index(argument):
            indices[parameter] = argument
        elif argument == ZERO and (kind := kind_of(scope, form.key)) is not Kind.SCALAR:
            values[form] = filled("zeros", shape_for(scope, form.key, kind, (form.plain, kind)))
        else:
            values[form] = sqrt(scope.value(argument)) if squared else scope.value(argument)
    return indices, values


def bare_call(form: Form, definition: Definition) -> Application:
    """A function's name alone stands for the function at its own parameters."""
    parameters = definition.parameters or ()
    body = parameters[0] if len(parameters) == 1 else Items(parameters, definition.separators, span=NOWHERE)
    return Application(form, 0, Group("(", body, ")", span=NOWHERE))


def bracket_of(node: Node) -> Node:
    """The bracket under any scripts."""
    return bracket_of(node.base) if isinstance(node, Script) else node
