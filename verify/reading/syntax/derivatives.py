"""Finds Leibniz's notation in a fraction or around a slash."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.reading.syntax.lexemes import ENDS, STARTS, Kind, Lexeme, Stop, extent, has

_LONGEST_NUMERATOR = 12  # lexemes between a ∂ and its slash; it keeps the search linear


class Leibniz(NamedTuple):
    body: Sequence[Lexeme]  # empty for a prefix
    variables: list[Sequence[Lexeme]]
    partial: bool


def in_fraction(above: Sequence[Lexeme], below: Sequence[Lexeme]) -> Leibniz | None:
    """The derivative that a fraction spells, if it spells one."""
    if all(has(part[:1], Kind.NAME, r"\delta") and _starts(part[1:] or below[1:]) for part in (above, below)):
        above, below = ([part[0]._replace(text="d", detail=""), *part[1:]] for part in (above, below))
    if not above or not below or not _is_d(above[0]):
        return None
    partial = above[0].kind is Kind.OPERATOR
    order, body = _order(above[1:])
    if not _is_d(below[0]) or not _starts(_order(below[1:])[1]):
        if partial and not has(above[1:2], Kind.SCRIPT, "_"):
            raise Stop(r"this derivative has no `\partial` in its denominator", extent(below))
        return None
    if has(body[:1], Kind.SCRIPT) or has(below, Kind.SIGN) or (not partial and body and not _starts(body)):
        if partial or has(body[:1], Kind.SCRIPT, "^"):
            raise Stop("the order or the variable of this derivative is not read", extent([*above, *below]))
        return None
    cuts = [at for at, x in enumerate(below) if at == 0 or x.text == "partial" or (order > 1 and _is_d(x))]
    variables: list[Sequence[Lexeme]] = []
    for start, end in zip(cuts, [*cuts[1:], len(below)], strict=True):
        times, variable = _order(below[start + 1 : end])
        if times == 1 and len(cuts) < order and len(variable) > 1 and (power := _order(variable[-1:]))[0] > 1:
            times, variable = power[0], variable[:-1]
        if not variable:
            raise Stop("this derivative lacks a variable", below[start].span)
        variables += [variable] * times
    if len(variables) != order and order > 1:
        raise Stop("the orders above and below this derivative differ", extent([*above, *below]))
    return Leibniz(body, variables, partial)


def around_slash(lexemes: Sequence[Lexeme], start: int) -> tuple[Leibniz, int] | None:
    r"""The derivative that starts at a position, as `\partial f / \partial x` does, and where it ends."""
    if not _is_d(lexemes[start]):
        return None
    slash = start + 1
    while slash < min(len(lexemes), start + _LONGEST_NUMERATOR) and lexemes[slash].kind in ENDS | {Kind.FUNCTION}:
        slash += 1
    if not has(lexemes[slash : slash + 1], Kind.TIMES, "/"):
        return None
    end = slash + 1
    for _ in range(_order(lexemes[start + 1 : slash])[0]):
        if end + 1 < len(lexemes) and _is_d(lexemes[end]) and lexemes[end + 1].kind in STARTS:
            end += 2
            while has(lexemes[end : end + 1], Kind.SCRIPT):
                end += 1
    found = in_fraction(lexemes[start:slash], lexemes[slash + 1 : end])
    return (found, end) if found else None


def _is_d(lexeme: Lexeme) -> bool:
    if lexeme.kind is Kind.NAME:
        return lexeme.text == "d" and lexeme.detail in ("", "roman")
    return lexeme.kind is Kind.OPERATOR and lexeme.text == "partial"


def _starts(lexemes: Sequence[Lexeme]) -> bool:
    return bool(lexemes) and lexemes[0].kind in STARTS


def _order(lexemes: Sequence[Lexeme]) -> tuple[int, Sequence[Lexeme]]:
    """The one-digit power that the lexemes open with, or 1, and the rest of them."""
    if has(lexemes[:1], Kind.SCRIPT, "^") and len(power := lexemes[0].parts[0]) == 1:  # noqa: SIM102
        if has(power, Kind.NUMBER, *"123456789"):
            return int(power[0].text), lexemes[1:]
    return 1, lexemes
