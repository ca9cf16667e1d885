"""Pairs brackets and bars into groups. One with no partner becomes an error where it stands."""

from collections.abc import Sequence
from itertools import pairwise

from verify.reading.syntax.lexemes import ENDS, INFIXES, LAYOUT, Kind, Lexeme, cover, error, has, split
from verify.reading.syntax.vocabulary import PARTNERS


def pair(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    out: list[Lexeme] = []
    opened: list[int] = []
    for lexeme in _with_angles(lexemes):
        if lexeme.kind is Kind.RELATION and (has(out[-1:], Kind.ROW) or has(out[-1:], Kind.COLUMN)):
            _abandon(out, opened)  # no bracket reaches across an aligned relation
        if lexeme.kind is Kind.OPEN:
            opened.append(len(out))
        elif lexeme.kind is Kind.CLOSE:
            lexeme = _close(out, opened, lexeme)
        out.append(lexeme)
    _abandon(out, opened)
    return _pair_bars(out)


def _with_angles(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """`<x, y>` is an inner product where one of its signs has no operand outside it."""
    out = list(lexemes)
    for start, end in pairwise(at for at, lexeme in enumerate(lexemes) if lexeme.kind is Kind.RELATION):
        if (out[start].text, out[end].text) != ("<", ">") or not has(out[start:end], Kind.SEPARATOR, ","):
            continue
        opens = start == 0 or out[start - 1].kind in INFIXES | {Kind.OPEN}
        if opens or end + 1 == len(out) or out[end + 1].kind in (Kind.RELATION, Kind.SCRIPT, Kind.CLOSE):
            out[start] = out[start]._replace(kind=Kind.OPEN, text="⟨")
            out[end] = out[end]._replace(kind=Kind.CLOSE, text="⟩")
    return out


def _abandon(out: list[Lexeme], opened: list[int]) -> None:
    while opened:
        opener = out[at := opened.pop()]
        out[at] = error(f"this `{opener.text}` is never closed", opener.span, "unbalanced-bracket")


def _close(out: list[Lexeme], opened: list[int], closer: Lexeme) -> Lexeme:
    if not opened:
        return error(f"this `{closer.text}` closes nothing", closer.span, "unbalanced-bracket")
    opener, *inside = out[opened[-1] :]
    del out[opened.pop() :]
    brackets, span = opener.text + closer.text, cover(opener.span, closer.span)
    if PARTNERS[opener.text] == closer.text or (brackets in ("(]", "[)") and has(inside, Kind.SEPARATOR, ",")):
        return Lexeme(Kind.GROUP, brackets, span, parts=(_pair_bars(inside),), space=opener.space)
    return error(f"`{opener.text}` is closed by `{closer.text}`", span, "unbalanced-bracket")


def _pair_bars(lexemes: list[Lexeme]) -> list[Lexeme]:
    """No pair of bars holds a relation."""
    runs, signs = split(lexemes, Kind.RELATION, Kind.ARROW)
    out = _pair_side(runs[0])
    for sign, run in zip(signs, runs[1:], strict=True):
        out += [sign, *_pair_side(run)]
    return out


def _pair_side(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Take the first reading that leaves fewest bars over: `||x||` is a norm, but `||a| - |b||` is not."""
    if not has(lexemes, Kind.BAR):
        return lexemes
    readings = []
    for doubling, trusting in ((True, True), (True, False), (False, True)):
        readings.append(_read_bars(lexemes, doubling, trusting))
        if not has(readings[-1], Kind.BAR):
            break
    best = min(readings, key=lambda reading: sum(x.kind is Kind.BAR for x in reading))
    return [_left_over(best, at) if x.kind is Kind.BAR else x for at, x in enumerate(best)]


def _read_bars(lexemes: list[Lexeme], doubling: bool, trusting: bool) -> list[Lexeme]:
    """A bar after an operand closes the last open one of its kind; any other opens."""
    out: list[Lexeme] = []
    opened: list[int] = []
    at = 0
    while at < len(lexemes):
        lexeme = lexemes[at]
        at += 1
        if lexeme.kind is not Kind.BAR:
            out.append(lexeme)
            continue
        top = out[opened[-1]].text if opened else ""
        side = lexeme.detail if trusting or lexeme.text == "." else ""
        ended = bool(out) and (out[-1].kind in ENDS or out[-1].kind in LAYOUT or out[-1].text in ("cdot", "."))
        closes = side == "right" or (side != "left" and ended)
        if doubling and lexeme.text == "|" and has(lexemes[at : at + 1], Kind.BAR, "|") and not (closes and top == "|"):
            lexeme = lexeme._replace(text="‖", span=cover(lexeme.span, lexemes[at].span))
            at += 1
        evaluated = top == "." and side == "right" and has(lexemes[at : at + 1], Kind.SCRIPT, "_")
        if lexeme.text == "." and side != "left":
            if top == ".":
                opened.pop()
        elif closes and (top == lexeme.text or evaluated):
            opener, *inside = out[opened[-1] :]
            del out[opened.pop() :]
            body = [_left_over(inside, k) if x.kind is Kind.BAR else x for k, x in enumerate(inside) if _shows(x)]
            span = cover(opener.span, lexeme.span)
            group = Lexeme(Kind.GROUP, opener.text + lexeme.text, span, parts=(body,), space=opener.space)
            doubled = group.text == "||" and len(body) == 1 and has(body, Kind.GROUP, "||")
            out.append(group._replace(text="‖‖", parts=body[0].parts) if doubled else group)
        else:
            if side != "right":
                opened.append(len(out))
            out.append(lexeme)
    return [lexeme for lexeme in out if _shows(lexeme)]


def _shows(lexeme: Lexeme) -> bool:
    return lexeme.kind is not Kind.BAR or lexeme.text != "."


def _left_over(lexemes: Sequence[Lexeme], at: int) -> Lexeme:
    """A single bar evaluates what stands before it, if it has a subscript, and otherwise means "given"."""
    bar = lexemes[at]
    if bar.text == "|" and has(lexemes[at + 1 : at + 2], Kind.SCRIPT, "_"):
        return bar
    if 0 < at < len(lexemes) - 1 and lexemes[at - 1].kind in ENDS | LAYOUT:
        return bar._replace(kind=Kind.SEPARATOR)
    return error(f"this `{bar.text}` has no partner", bar.span, "unbalanced-bracket")
