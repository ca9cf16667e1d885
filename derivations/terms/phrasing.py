"""Statements as LaTeX, with words where there is no sign."""

import re
from collections.abc import Callable

from derivations.terms.binding import instance
from derivations.terms.pieces import (
    Level,
    Piece,
    function_name,
    held,
    infix,
    mapping,
    subject,
    text_of,
    wrapped,
)
from derivations.terms.term import Term


def _junction(word: str, empty: str) -> Callable[[Term], Piece]:
    joined = infix(rf"\ \text{{ {word} }}\ ", Level.CONNECTIVE, Level.RELATION)
    return lambda term: joined(term) if term.args else (rf"\text{{{empty}}}", Level.ATOM)


def _conjunction(term: Term) -> Piece:
    """Two bounds on one value are a chain: 0 < a < 1."""
    if len(term.args) == 2 and all(arg.op in _MIRRORED or arg.op in _MIRRORED.values() for arg in term.args):
        low, high = (Term(_MIRRORED[arg.op], arg.args[::-1]) if arg.op in _MIRRORED else arg for arg in term.args)
        if low.args[1] == high.args[0]:
            return f"{text_of(low)} {_SIGNS[high.op]} {held(high.args[1], Level.SUM)}", Level.RELATION
    return _junction("and", "true")(term)


def _negation(term: Term) -> Piece:
    if term.args[0].op in ("symmetric", "invertible", "convex", "strictly_convex", "differentiable"):
        return r"\text{ is not ".join(subject(term).rsplit(r"\text{ is ", 1)), Level.RELATION
    if term.args[0].op == "minimises" and (found := re.fullmatch(r"(.*\\text\{ )(m..imise)s( \}.*)", subject(term))):
        return f"{found[1]}does not {found[2]}{found[3]}", Level.RELATION
    return r"\text{not } " + wrapped(subject(term)), Level.RELATION


def _quantifier(words: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        variable, body = term.args
        if (
            term.op == "forall"
            and body.op == "differentiable"
            and body.args[2] == variable
            and variable not in body.body.free - {body.args[0]}
        ):
            return rf"{mapping(body)} \text{{ is differentiable everywhere}}", Level.RELATION
        span = rf" = {text_of(variable.args[0])}, \dots, {text_of(variable.args[1])}" if variable.op == "index" else ""
        return rf"{held(term.body, Level.ARROW)} \ \text{{ {words} }} {text_of(variable)}{span}", Level.QUANTIFIER

    return rule


def _said(subject: Callable[[Term], str], words: str, at: int | None = None) -> Callable[[Term], Piece]:
    return lambda term: (
        rf"{subject(term)} \text{{ {words}" + ("}" if at is None else f" }} {text_of(term.args[at])}"),
        Level.RELATION,
    )


def _minimises(term: Term) -> Piece:
    variable, value, point = term.args
    if point == variable and not function_name(value, variable):
        variable = Term(variable.op, data=(rf"\tilde{{{variable.name}}}", *variable.data[1:]))
    sought = function_name(value, term.args[0])
    if sought:
        return rf"{text_of(point)} \text{{ minimises }} {sought}", Level.RELATION
    if value.op == "neg" and value.args[0].op == "named":
        name, shown = value.args[0].name, value.args[0].args[1:]
        places = ", ".join(r"\cdot" if arg == term.args[0] else text_of(arg) for arg in shown)
        return rf"{text_of(point)} \text{{ maximises }} {name}{wrapped(places) * (len(shown) > 1)}", Level.RELATION
    operand = held(instance(term, variable), Level.OPEN)
    return rf"{text_of(point)} \in \operatorname*{{arg\,min}}_{{{text_of(variable)}}} {operand}", Level.RELATION


def _subgradient(term: Term) -> Piece:
    """∂|x| at a symbol. Elsewhere the function stands apart from the point, since |0| is a constant."""
    variable, value, point, slope = term.args
    is_free = point.op in ("symbol", "entry") and point not in value.walk()
    if function_name(value, variable) or point == variable or is_free:
        operand = held(instance(term, point), Level.FRACTION)
    elif value.op in ("abs", "norm") and value.args == (variable,):
        operand = text_of(value.with_args(Term("named", (variable,), (r"\cdot",)))) + wrapped(text_of(point))
    else:
        operand = mapping(term) + wrapped(text_of(point))
    return rf"{text_of(slope)} \in \partial {operand}", Level.RELATION


def _converges(term: Term) -> Piece:
    update = rf"{text_of(term.args[0])} \leftarrow {text_of(term.body)}"
    return rf"{update} \text{{ tends to }} {text_of(term.args[2])} \text{{ from every start}}", Level.RELATION


_SIGNS = {"eq": "=", "ne": r"\ne", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"} | {
    name: "\\" + name for name in ("preceq", "prec", "succeq", "succ")
}

_MIRRORED = {"ge": "le", "gt": "lt"}

STATEMENTS: dict[str, Callable[[Term], Piece]] = {
    **{op: infix(sign, Level.RELATION, Level.SUM) for op, sign in _SIGNS.items()},
    "and": _conjunction,
    "or": _junction("or", "false"),
    "not": _negation,
    "implies": infix(r"\implies", Level.ARROW, Level.CONNECTIVE),
    "iff": infix(r"\iff", Level.ARROW, Level.CONNECTIVE),
    "forall": _quantifier("for all"),
    "exists": _quantifier("for some"),
    "symmetric": _said(subject, "is symmetric"),
    "invertible": _said(subject, "is invertible"),
    "full_column_rank": _said(subject, "has full column rank"),
    "convex": _said(mapping, "is convex"),
    "strictly_convex": _said(mapping, "is strictly convex"),
    "differentiable": _said(mapping, "is differentiable at", 2),
    "minimises": _minimises,
    "subgradient": _subgradient,
    "converges": _converges,
}
