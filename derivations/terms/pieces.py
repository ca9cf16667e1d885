"""Pieces of LaTeX, and the brackets that one needs inside another."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

from derivations.terms.term import Term


class Level(IntEnum):
    """How tightly a piece of LaTeX holds together."""

    QUANTIFIER, ARROW, CONNECTIVE, RELATION, SUM, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(10)


# OPEN is a product that ends in a prefix operator such as Σ, which would swallow a factor after it.
Piece = tuple[str, Level]

BARE = ("log", "det")
PRINTING: dict[str, Callable[[Term], Piece]] = {}  # filled by `printing`


@lru_cache(maxsize=1 << 12)
def piece(term: Term) -> Piece:
    return PRINTING[term.op](term)


def text_of(term: Term) -> str:
    return piece(term)[0]


def wrapped(text: str, left: str = "(", right: str = ")") -> str:
    """Brackets as tall as what they hold, and a size larger where the same bracket stands just inside."""
    gap = " " * left[-1].isalpha()
    if any(mark in text for mark in (r"\frac", r"\sum", r"\prod", r"\begin")):
        return rf"\left{left} {text} \right{right}"
    if left == "(" and re.search(r"^\(|^\\bigl\(|[^\w}]\([^()]* [-+] ", text):
        return rf"\bigl({text}\bigr)"
    return f"{left}{gap}{text}{gap}{right}"


def held(term: Term, level: Level) -> str:
    text, own = piece(term)
    if own >= level:
        return text
    closed = _closed(term) if level == Level.PRODUCT or term.op in BARE else None
    return closed or wrapped(text)


def _closed(term: Term) -> str | None:
    """A product that ends in `log x`, with the brackets that let a factor follow."""
    if term.op in BARE:
        return called("\\" + term.op)(term)[0]
    if term.op == "mul" and term.args[0].op != "neg" and (last := _closed(term.args[1])):
        text, ending = text_of(term), text_of(term.args[1])
        return text.removesuffix(ending) + last if text.endswith(ending) else None
    return None


def listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(text_of, terms))


def called(name: str) -> Callable[[Term], Piece]:
    return lambda term: (name + wrapped(listed(term.args)), Level.POWER)


def infix(sign: str, level: Level, inner: Level) -> Callable[[Term], Piece]:
    return lambda term: (f" {sign} ".join(held(arg, inner) for arg in term.args), level)


def subject(term: Term) -> str:
    return text_of(term.args[0])


def function_name(value: Term, variable: Term) -> str | None:
    """The name f, where the value is written f(variable)."""
    return value.name if value.op in ("call", "named") and value.args[value.op == "named" :] == (variable,) else None


def mapping(term: Term) -> str:
    variable, value = term.args[:2]
    return function_name(value, variable) or wrapped(rf"{text_of(variable)} \mapsto {text_of(value)}")
