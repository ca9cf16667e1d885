"""Commands that arrange a formula: spaces, rows, stacked symbols, labels and environments."""

import re

from verify.reading.syntax import vocabulary as known
from verify.reading.syntax.cursor import Cursor
from verify.reading.syntax.fonts import prose
from verify.reading.syntax.lexemes import ENDS, Kind, Lexeme, cover, has, head, is_bare_sum

_FACTORS = (known.LETTERS, known.FONTS, known.ACCENTS, known.FRACTIONS, known.OPENERS, known.TIMES)
_LENGTH = re.compile(r"\s*-?\s*[\d.]+\s*(pt|em|ex|mm|cm|in|mu|px)")


def spacing(lexer: Cursor, text: str) -> None:
    if text in known.SPACES:
        lexer.space += known.SPACES[text]
        return
    lexer.take("*")
    length = lexer.raw() or _length(lexer)
    lexer.space += 0 if "-" in length else 1 if length.endswith(("mu", "pt")) else known.WIDE


def _length(lexer: Cursor) -> str:
    found = _LENGTH.match("".join(text[0] for text in lexer.texts[lexer.at : min(lexer.end, lexer.at + 16)]))
    lexer.at += found.end() if found else 0
    return found[0] if found else ""


def row(lexer: Cursor, _: str) -> None:
    resume = lexer.at
    if lexer.take("[") and _length(lexer) and lexer.take("]"):
        resume = lexer.at
    lexer.at, lexer.space = resume, 0
    lexer.emit(Kind.ROW, "")


def label(lexer: Cursor, _: str) -> None:
    lexer.take("*")
    lexer.tokens.labels.append(lexer.raw().strip())


def reference(lexer: Cursor, _: str) -> None:
    lexer.emit(Kind.TEXT, f"({lexer.raw()})")


def dropped(lexer: Cursor, text: str) -> None:
    if text in (r"\color", r"\textcolor", r"\smash"):
        lexer.raw("[")
    for _ in range(known.DROPPED[text]):
        lexer.argument()


def annotated(lexer: Cursor, _: str) -> None:
    lexemes = lexer.argument()
    drop_label(lexer)
    marked_off(lexer, lexemes)


def drop_label(lexer: Cursor) -> None:
    """What is written under or over a brace."""
    lexer.take(r"\limits")
    if lexer.take("_") or lexer.take("^"):
        lexer.argument()


def boxed(lexer: Cursor, _: str) -> None:
    marked_off(lexer, lexer.argument())


def marked_off(lexer: Cursor, lexemes: list[Lexeme]) -> None:
    """A box or a brace around a sum is no bracket, but its author may mean it for one."""
    if is_bare_sum(lexemes) and not has(lexemes, Kind.RELATION):
        resume = lexer.at
        while lexer.peek() in (r"\,", r"\;", r"\!"):
            lexer.take(lexer.peek())
        coming, lexer.at = lexer.peek(), resume
        after_factor = (
            bool(lexer.out) and lexer.out[-1].kind in ENDS - {Kind.TEXT} | {Kind.TIMES} and lexer.space < known.WIDE
        )
        if after_factor or coming.isalnum() or any(coming in table for table in _FACTORS):
            lexer.fail("a factor beside a marked sum may belong to all of it or to one term")
            return
    lexer.splice(lexemes)


def stacked(lexer: Cursor, text: str) -> None:
    start = lexer.ahead()
    script = lexer.argument("")
    note = prose(lexer, start, lexer.at).strip()
    braced = any(text in known.BRACES for text in lexer.texts[lexer.ahead() : lexer.ahead() + 3])
    base = lexer.argument()
    last = head(base)
    if len(base) == 1 and base[0].kind in (Kind.RELATION, Kind.ARROW):
        defining = base[0].text == "=" and note.lower() in {*known.DEFINING_NOTES, r"\delta", r"\triangle"}
        lexer.emit(base[0].kind, ":=" if defining else base[0].text, "def" if defining else note)
    elif braced:
        lexer.splice(base)
    elif last and (last.kind is Kind.OPERATOR or has(script, Kind.TIMES, "times") or _takes_limits(last)):
        lexer.splice(base)
        lexer.emit(Kind.SCRIPT, known.STACKS[text], parts=(script,))
    elif note in (r"\sim", r"\wedge", r"\to", r"\rightarrow"):
        lexer.emit(Kind.ACCENT, {r"\sim": "tilde", r"\wedge": "hat"}.get(note, "vec"), parts=(base,))
    else:
        lexer.fail(f"`{text}` is read on relations and operators only")


def substack(lexer: Cursor, _: str) -> None:
    lexer.splice([x._replace(kind=Kind.SEPARATOR, text=",") if x.kind is Kind.ROW else x for x in lexer.argument()])


def environment(lexer: Cursor, _: str) -> None:
    close = lexer.tokens.partners.get(lexer.first, lexer.end)
    name = lexer.raw().strip().rstrip("*")
    if name in known.WITH_COLUMNS or name == "aligned":
        resume = lexer.at
        lexer.at = lexer.at if lexer.raw("[") in ("t", "b", "c") else resume
    if name in known.WITH_COLUMNS:
        lexer.raw()
    by_cases = has(lexer.out[-1:], Kind.OPEN, "{")
    if name in known.ALIGNMENTS and not by_cases:
        return
    if not lexer.at <= close < lexer.end:
        lexer.fail(f"`\\begin{{{name}}}` is never closed", "unbalanced-bracket")
        return
    body = lexer.inner(lexer.at, close, lexer.font)
    lexer.at = close + 1
    lexer.raw()
    resume = lexer.at
    if by_cases and lexer.take(r"\right") and lexer.take("."):
        opener = lexer.out.pop()
        lexer.push(Lexeme(Kind.CASES, "", cover(opener.span, lexer.span()), parts=(body,)))
        return
    lexer.at = resume
    if name in known.CASES:
        lexer.emit(Kind.CASES, "", parts=(body,))
    elif name in known.MATRICES or name in known.ALIGNMENTS:
        lexer.emit(Kind.MATRIX, "", parts=(body,))
    elif name in known.DETERMINANTS:
        matrix = Lexeme(Kind.MATRIX, "", lexer.span(), parts=(body,))
        lexer.emit(Kind.GROUP, known.DETERMINANTS[name] * 2, parts=([matrix],))
    else:
        lexer.fail(f"unknown environment `{name}`", "unknown-command")


def _takes_limits(lexeme: Lexeme) -> bool:
    return lexeme.kind is Kind.NAME and lexeme.text in ("E", r"\Sigma", r"\Pi")
