"""Fonts and `\\text`: which letters make a name, and which are words."""

from collections.abc import Sequence

from verify.reading.syntax import vocabulary as known
from verify.reading.syntax import words
from verify.reading.syntax.cursor import Cursor
from verify.reading.syntax.lexemes import Kind, Lexeme, cover, extent, has


def set_font(lexer: Cursor, text: str) -> None:
    if text in known.FONT_SWITCHES:
        lexer.font = known.FONT_SWITCHES[text]
        return
    if text.startswith(r"\operatorname"):
        lexer.take("*")
    font = known.FONTS[text]
    lexemes = lexer.argument("bold" if lexer.font == "bold" and font != "blackboard" else font)
    if font == "roman" and len(lexemes) > 1 and (spelt := _spelt(lexemes)):
        lexemes = [words.phrase(spelt, extent(lexemes), font)]
    lexer.splice(_as_name(lexemes, font))


def text(lexer: Cursor, command: str) -> None:
    font = known.TEXTS[command]
    if (inside := lexer.enclosed("{")) is None:
        lexer.splice(lexer.argument(font))
        return
    start, end = inside
    cuts = [at for at in range(start, end) if lexer.texts[at] in ("$", r"\(", r"\)")]
    written = prose(lexer, start, end)
    if not written.strip():
        lexer.space += known.SPACES["~"] * bool(written)
    elif written.strip() in (",", ".", ";") or written.isdigit() or written in known.LETTERS:
        lexer.splice(_as_name(lexer.inner(start, end, font), font))
    elif not cuts or len(cuts) % 2 or written.lstrip().startswith(("(", "[")):
        lexer.push(words.phrase(written, lexer.span(), font))
    else:
        for count, (left, right) in enumerate(zip([start - 1, *cuts], [*cuts, end], strict=True)):
            if count % 2:
                lexer.out.extend(lexer.inner(left + 1, right, ""))
            elif piece := prose(lexer, left + 1, right).strip():
                lexer.push(Lexeme(Kind.TEXT, piece, cover(*lexer.tokens.spans[left + 1 : right])))


def prose(lexer: Cursor, start: int, end: int) -> str:
    unseen = (text for text in lexer.texts[start:end] if text not in ("{", "}") and not _is_font(text))
    return "".join(" " if text in known.SPACES else text.replace(r"\_", "_") for text in unseen)


def _spelt(lexemes: Sequence[Lexeme]) -> str:
    r"""The words of `\mathrm{subject\ to}` or `\mathrm{i.i.d.}`, or nothing if it holds mathematics."""
    wordy = all(x.kind is Kind.TEXT or x.text == "." or (x.kind is Kind.NAME and x.text.isalpha()) for x in lexemes)
    if not wordy or all(len(x.text) == 1 and x.text != "." for x in lexemes):
        return ""
    return " ".join(x.text for x in lexemes).replace(" . ", ".").replace(" .", ".")


def _as_name(lexemes: list[Lexeme], font: str) -> list[Lexeme]:
    """A 0 or 1 that is bold on its own is a vector, and a blackboard 1 is an indicator."""
    alone = lexemes and all(x.kind is Kind.SCRIPT for x in lexemes[1:])
    if alone and font in ("bold", "blackboard") and has(lexemes[:1], Kind.NUMBER, "0", "1"):
        return [lexemes[0]._replace(kind=Kind.NAME, detail=font), *lexemes[1:]]
    return lexemes


def _is_font(text: str) -> bool:
    return text in known.FONTS or text in known.TEXTS or text in known.FONT_SWITCHES or text in known.SILENT
