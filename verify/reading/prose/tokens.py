"""A sentence as a run of tagged words, phrases and formulas."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.reading.prose.lexicon import ATTRIBUTES, KINDS
from verify.reading.prose.talk import IDIOMS, PROCEDURES, Tag, is_listed, tagged
from verify.reading.prose.words import CHINESE, DISPLAY, INLINE, folded

_HYPHEN = re.compile(r"(?<=[a-z])[-‐‑–](?=[a-z])")
_PIECE = re.compile(r"[a-zà-ÿ]+|\(\d+(?:\.\d+)?\)|\d+(?:\.\d+)?|[^\s]")
_LONGEST_CHINESE = 5
_ENDS_NEGATION = (Tag.AND, Tag.COMMA, Tag.THEN, Tag.IF, Tag.SINCE, Tag.STOP)


class Token(NamedTuple):
    """`text` is a word's stem or an attribute's name. `details` are the spans of an attribute's groups."""

    tag: Tag
    text: str
    start: int
    end: int
    details: tuple[tuple[int, int], ...] = ()
    negated: bool = False


def tokens(text: str) -> list[Token]:
    text = _HYPHEN.sub(" ", folded(text)[0])
    found: list[Token] = []
    at = 0
    for phrase in sorted(_phrases(text), key=lambda token: (token.start, -token.end)):
        if phrase.start >= at:
            found += (*_words(text, at, phrase.start), phrase)
            at = phrase.end
    return _negated(_named([*found, *_words(text, at, len(text))]))


def _phrases(text: str) -> Iterator[Token]:
    for tag, words in IDIOMS.items():
        yield from (Token(tag, match[0], *match.span()) for match in words.every(text))
    for name, words in ATTRIBUTES.items():
        for match in words.every(text):
            details = tuple(match.span(group) for group, held in enumerate(match.groups(), 1) if held)
            yield Token(Tag.ATTRIBUTE, name, *match.span(), details)


def _words(text: str, at: int, end: int) -> Iterator[Token]:
    while (piece := _PIECE.search(text, at, end)) is not None:
        start, word = piece.start(), piece[0]
        if CHINESE.match(word):
            longer = (text[start : min(start + length, end)] for length in range(_LONGEST_CHINESE, 1, -1))
            word = next(filter(is_listed, longer), word)
        at = start + len(word)
        if word in (INLINE, DISPLAY):
            yield Token(Tag.SYMBOL if word == INLINE else Tag.STOP, word, start, at)
        elif word in ")）":
            yield Token(Tag.FILLER, ")", start, at)
        elif word[0].isdigit() or word == "ℝ":
            yield Token(Tag.TERM, word, start, at)
        elif word[-1].isalpha() or len(word) > 1 or is_listed(word):
            yield Token(*tagged(word), start, at)


def _named(found: list[Token]) -> list[Token]:
    """The name of a procedure says nothing of the values: "the Kalman update", "Horner's rule"."""
    for at in reversed(range(len(found) - 1)):
        following = found[at + 1 + (found[at + 1].text == "s" and at + 2 < len(found))]
        if found[at].tag is Tag.UNKNOWN and following.text in PROCEDURES:
            found[at] = found[at]._replace(tag=Tag.TERM)
    return found


def _negated(found: list[Token]) -> list[Token]:
    """ "Not" reaches to the end of its clause, though a non-symmetric matrix is still a matrix."""
    negation, spent = None, False
    for at, token in enumerate(found):
        if token.tag is Tag.NOT:
            negation, spent = at, False
        elif negation is None:
            continue
        elif token.tag in _ENDS_NEGATION or token.text == ")" or (spent and found[negation].text in ("non", "非")):
            negation = None
        elif token.tag is Tag.ATTRIBUTE:
            found[at], spent = token._replace(negated=not (spent and token.text in KINDS)), True
            found[negation] = found[negation]._replace(tag=Tag.FILLER)
    return found
