"""Factors side by side that are no plain product: how far a function reaches, and letters that are operators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.reading.meaning.applications import bracket_of
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.definitions import visible
from verify.reading.meaning.probability import is_expectation
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import implied_letters
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE, TWO, listed, parts, product
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Call,
    Fraction,
    Group,
    Mark,
    Node,
    Number,
    Operator,
    Product,
    Script,
    Sum,
)


def regrouped(scope: Scope, node: Product) -> Node | None:
    """What the author means, if it is grouped otherwise."""
    rules = (
        _wider,
        _wider_trace,
        _wider_expectation,
        _subscripted,
        _sigma_as_sum,
        _letter_as_derivative,
        _named_derivative,
        _mixed_number,
    )
    return next(filter(None, (rule(scope, node) for rule in rules)), None)


def _spliced(node: Product, start: int, end: int, factor: Node) -> Node:
    """With one factor in place of several."""
    factors = (*node.factors[:start], factor, *node.factors[end:])
    return product(factors, (*node.operators[:start], *node.operators[end - 1 :]))


def _subscripted(scope: Scope, node: Product) -> Node | None:
    """x[i] is xᵢ, and so is x(i) where x is known to be a vector or a matrix."""
    for at, (head, following) in enumerate(pairwise(node.factors)):
        bracket = following.base if isinstance(following, Script) and following.sub is None else following
        if not isinstance(bracket, Group) or bracket.open not in "([" or node.operators[at]:
            continue
        form, items = scope.alphabet.form(head), listed(bracket.body)
        if form is None or form.positions or not any(map(scope.alphabet.is_index, items)):
            continue
        if len(items) > 2 or not all(
            scope.alphabet.is_index(item) or isinstance(item, Mark | Number) for item in items
        ):
            continue
        declared = scope.context.declared(form.key)
        array = (
            declared is not None
            and declared.kind is not Kind.SCALAR
            and (declared.kind is Kind.MATRIX) == (len(items) == 2)
        )
        if array or (
            bracket.open == "["
            and not is_expectation(scope.context, form, bracket)
            and not scope.alphabet.is_index(head)
        ):
            entry: Node = Script(head, bracket.body, span=following.span)
            entry = (
                replace(following, base=Group("(", entry, ")", span=NOWHERE))
                if isinstance(following, Script)
                else entry
            )
            return _spliced(node, at, at + 2, entry)
    return None


def _mixed_number(scope: Scope, node: Product) -> Node | None:
    match node:
        case Product((Number(), Fraction(Number(), Number())) as terms, ("",)):
            if scope.choices.either("mixed numbers", False, "a whole number before a fraction is added to it"):
                return Sum(terms, ("+", "+"), span=node.span)
    return None


def note_doubts(scope: Scope, node: Product) -> None:
    """The star of A*A and the power of f²(x) have other meanings too."""
    for pair in pairwise(node.factors):
        for marked, other in (pair, pair[::-1]):
            starred = isinstance(marked, Script) and getattr(marked.sup, "text", "") == "*" and marked.base == other
            if starred and getattr(other, "text", "").isupper():
                scope.unsure.append(f"{spell(marked)} may be the adjoint of {spell(other)}")
        inside = pair[1].body if isinstance(pair[1], Group) else None
        if isinstance(inside, Product) and inside.factors[0] == pair[0] and isinstance(inside.factors[1], Group):
            powers = (part for side in scope.written for part in parts(side) if isinstance(part, Script))
            scope.unsure += [f"{spell(part)} may be a composition" for part in powers if part.base == pair[0]]


def _is_spare(scope: Scope, head: Node, letter: str) -> bool:
    """Whether a factor is a letter, perhaps with a subscript, to which the notes give no meaning."""
    if getattr(getattr(head, "base", head), "text", "") != letter or (form := scope.alphabet.form(head)) is None:
        return False
    return scope.context.declared(form.key) is None and not scope.context.definitions.get(Ident(letter))


def _sigma_as_sum(scope: Scope, node: Product) -> Node | None:
    """Σ xᵢ, typed with the Greek letter, in notes that never use that as a matrix."""
    for at, head in enumerate(node.factors[:-1]):
        if not _is_spare(scope, head, r"\Sigma") or node.operators[at] or (form := scope.alphabet.form(head)) is None:
            continue
        if form.ident.bold or scope.context.usage.signs.get(form.key, Sign.INDEXED) > Sign.INDEXED:
            continue
        rest, sub = product(node.factors[at + 1 :], node.operators[at + 1 :]), getattr(head, "sub", None)
        letters = implied_letters(scope, rest)
        if letters and sub in (None, *letters) and scope.choices.either("sigma", True, "Σ is a sum"):
            return _spliced(node, at, len(node.factors), Operator("sum", sub, None, rest, span=node.span))
    return None


def _letter_as_derivative(scope: Scope, node: Product) -> Node | None:
    """Df and Hf, of a function that is defined."""
    for at, (head, following) in enumerate(pairwise(node.factors)):
        letter = next((text for text in "DH" if _is_spare(scope, head, text)), None)
        if letter is None or node.operators[at] or getattr(following, "text", "") not in ("f", "g"):
            continue
        function = scope.alphabet.form(following)
        if function is None or not any(d.parameters for d in visible(scope, function.ident)):
            continue
        if isinstance(head, Script):
            raise UnsupportedError(f"{spell(head)} before a function is not understood")
        if scope.choices.either(("operator", letter), True, f"{letter} differentiates"):
            end = at + 2 + _is_bracket(node.factors[at + 2 : at + 3])
            body = product(node.factors[at + 1 : end], node.operators[at + 1 : end - 1])
            nabla = Operator("nabla", None, TWO if letter == "H" else None, body, span=NOWHERE)
            slope: Node = Group("(", nabla, ")", span=NOWHERE)
            if letter == "D" and scope.value(body).is_scalar and scope.choices.either("Df", True, "Df is a row"):
                slope = Script(slope, None, Mark("transpose", span=NOWHERE), span=NOWHERE)
            return _spliced(node, at, end, slope)
    return None


def _named_derivative(scope: Scope, node: Product) -> Node | None:
    """J_f(x) is the Jacobian of f and H_f(x) its Hessian, unless the notes define them."""
    for at, (head, following) in enumerate(pairwise(node.factors)):
        function, bracket = getattr(head, "sub", None), bracket_of(following)
        letter = next((text for text in "JH" if _is_spare(scope, head, text)), None)
        if (
            letter is None
            or function is None
            or getattr(function, "text", "") not in ("f", "g", "F")
            or not _is_bracket([bracket])
        ):
            continue
        if (form := scope.alphabet.form(head)) is None or scope.context.definitions.get(form.ident.plain):
            continue
        body = product((function, bracket), ("",))
        slope = Group(
            "(", Operator("nabla", None, TWO if letter == "H" else None, body, span=NOWHERE), ")", span=NOWHERE
        )
        scope.notes.append(f"{form.latex} is the {'Hessian' if letter == 'H' else 'Jacobian'} of {spell(function)}")
        return _spliced(node, at, at + 2, replace(following, base=slope) if isinstance(following, Script) else slope)
    return None


def _is_bracket(factors: Sequence[Node]) -> bool:
    return any(isinstance(factor, Group) and factor.open == "(" for factor in factors)


def _wider(scope: Scope, node: Product) -> Node | None:
    """In log a exp(b), the logarithm may take the whole product."""
    for at, factor in enumerate(node.factors[:-1]):
        if isinstance(factor, Call) and factor.function in ("log", "ln", "tr", "exp"):
            following, bare = node.factors[at + 1], not isinstance(factor.argument, Group)
            if bare or (isinstance(following, Group) and factor.function in ("log", "ln")):
                likely = bare and factor.function != "exp" and getattr(following, "function", "") == "exp"
                note = f"{factor.function} takes all that follows it"
                options = [Option(False, cost=1.2), Option(True, note, 1.2, Trust.ALWAYS if bare else Trust.NEVER)]
                if scope.choices.choose(("wider", factor), options[::-1] if likely else options):
                    inside = product((factor.argument, *node.factors[at + 1 :]), node.operators[at:])
                    whole = replace(factor, argument=Group("(", inside, ")", span=inside.span))
                    return product((*node.factors[:at], whole), node.operators[:at])
    return None


def _wider_trace(scope: Scope, node: Product) -> Node | None:
    """In tr(A − B)ᵀ(A − B), the bracket is only the first factor under the trace."""
    for at, factor in enumerate(node.factors[:-1]):
        call = factor.base if isinstance(factor, Script) else factor
        if isinstance(call, Call) and call.function == "tr" and isinstance(call.argument, Group):
            last = next(
                (
                    k
                    for k in range(at + 1, len(node.factors))
                    if isinstance(node.factors[k], Call) or node.operators[k - 1]
                ),
                len(node.factors),
            )
            flipped = isinstance(factor, Script) and scope.alphabet.transposes(factor.sup)
            if last > at + 1 and scope.choices.either(
                ("wider", factor), flipped, "tr takes all that follows it", cost=1.5
            ):
                first = replace(factor, base=call.argument) if isinstance(factor, Script) else call.argument
                inside = product((first, *node.factors[at + 1 : last]), node.operators[at : last - 1])
                return _spliced(node, at, last, replace(call, argument=Group("(", inside, ")", span=inside.span)))
    return None


def _wider_expectation(scope: Scope, node: Product) -> Node | None:
    """E(x − μ)² and E(x − μ)(x − μ)ᵀ are means of products."""
    for at, (head, following) in enumerate(pairwise(node.factors)):
        form, bracket = scope.alphabet.form(head), bracket_of(following)
        if form is None or not _is_bracketed_sum(following) or node.operators[at] or not isinstance(bracket, Group):
            continue
        end = at + 2
        while node.operators[end - 1 : end] == ("",) and _is_bracketed_sum(node.factors[end]):
            end += 1
        unclear = is_expectation(scope.context, form, bracket) and (end > at + 2 or following is not bracket)
        if unclear and scope.choices.either(("wider", following), True, no="E takes its first bracket alone"):
            inside = product(node.factors[at + 1 : end], node.operators[at + 1 : end - 1])
            factors = (*node.factors[: at + 1], Group("[", inside, "]", span=inside.span), *node.factors[end:])
            return product(factors, (*node.operators[: at + 1], *node.operators[end - 1 :]))
    return None


def _is_bracketed_sum(node: Node) -> bool:
    return isinstance(bracket := bracket_of(node), Group) and bracket.open == "(" and isinstance(bracket.body, Sum)
