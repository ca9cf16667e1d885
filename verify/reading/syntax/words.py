"""Which runs of letters are words, and what kind of word each is."""

import re

from verify.reading.document import Span
from verify.reading.syntax import vocabulary as known
from verify.reading.syntax.lexemes import Kind, Lexeme

_FUNCTION = "|".join(sorted(known.BARE_FUNCTIONS, key=lambda word: (-len(word), word)))
_AMONG_LETTERS = re.compile(rf"([A-Za-z]{{0,2}}?)({_FUNCTION})({_FUNCTION})?([A-Za-z]{{0,2}})")
_PRONOUNCEABLE = re.compile(r"(?=.*[aeiou])(?!.*[^aeiouy]{4})[A-Za-z][a-z]{4,}")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")


def word(text: str, span: Span, font: str = "roman") -> Lexeme:
    """A function, an operator or a name. A word is the same word in every font."""
    if text.lower() in known.FUNCTIONS and text != "Exp":
        return Lexeme(Kind.FUNCTION, known.FUNCTIONS[text.lower()], span)
    if text.lower() in known.OPERATOR_WORDS:
        return Lexeme(Kind.OPERATOR, known.OPERATOR_WORDS[text.lower()], span)
    return Lexeme(Kind.NAME, text, span, "roman" if len(text) > 1 else font.replace("italic", ""))


def phrase(text: str, span: Span, font: str) -> Lexeme:
    r"""What `\text` holds: a name if it is one word that does not link clauses, and text otherwise."""
    bare = " ".join(text.split())
    joined = bare.replace(" ", "").lower()
    if joined in known.FUNCTIONS or joined in known.OPERATOR_WORDS:
        return word(joined, span)
    if is_name(bare) and (bare == text or len(bare) == 1):
        return word(bare, span, font)
    return Lexeme(Kind.TEXT, bare, span)


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not is_linking(text)


def is_linking(text: str) -> bool:
    """Whether text opens with a word that joins clauses, such as "where", and so is no operand."""
    first = text.lstrip("(,;. ").partition(" ")[0].rstrip(",:.")
    return (first.lower() in known.LINKING_WORDS and not first.isupper()) or text.startswith(known.CONDITION_MARKS)


def divide(run: str, following: str, font: str) -> list[str]:
    """Cut letters typed with no space into words and single letters, given the token after them."""
    if font in ("roman", "italic") or (font == "sans" and not run.isupper()):
        return list(run) if len(run) == 2 and run[0] == "d" and run != "df" else [run]
    called = following in known.OPENERS or following in known.SIZES or following == "{"
    if run in known.BARE_NAMES or (run in known.BARE_CALLS and called) or run in ("const", "arg"):
        return [run]
    if run in known.BARE_STEMS and following in ("_", "("):
        return [run]
    if run[:2] in ("tr", "Tr") and (
        run[2:].isupper() or (not run[2:] and (following.isupper() or following in known.FONTS))
    ):
        return [run[:2], *run[2:]]
    if found := _AMONG_LETTERS.fullmatch(run):
        before, first, second, after = found.groups("")
        applied = called or after or following.isalnum() or following.startswith("\\") or following == "|"
        if len(first) > 2 or (applied if first == "ln" else called and not after):
            return [*before, first, *filter(None, [second]), *after]
    return [run] if _PRONOUNCEABLE.fullmatch(run) or run in ("if", "for", "and", "else", "when") else list(run)
