"""Sets of phrases, in English and in Chinese, each compiled only once a text comes close to holding it.

In a sentence's text a formula is one character. A pattern writes `@` for an inline formula, `#` for a displayed one
and `~` for a shape such as m × n. Patterns are in lower case, and English ones match whole words.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from string import ascii_lowercase, ascii_uppercase

INLINE, DISPLAY, SHAPE, MASK = "\ue000", "\ue001", "\ue002", "\ue003"
CHINESE = re.compile("[\u4e00-\u9fff]")

_MARKS = str.maketrans("@#~", INLINE + DISPLAY + SHAPE)
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
# What is no literal text, from the inside out.
_ESCAPES_AND_SETS = re.compile(r"\\.|\[(?:\\.|[^\]])*\]")
_GROUP = re.compile(r"\([^()]*\)")
_REPEATS = re.compile(r".(?:[?*]|\{[\d,]*\})\??|[.+^$]")


@lru_cache(maxsize=1 << 10)
def folded(text: str) -> tuple[str, bool]:
    """The text in lower case, letter for letter, and whether it has any Chinese."""
    return text.translate(_LOWER), CHINESE.search(text) is not None


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def alternatives(source: str, *, whole_words: bool) -> list[tuple[str, str]]:
    """Each alternative of a pattern, after the longest piece of text that all its matches hold."""
    source = source.translate(_MARKS)
    outline, groups = _ESCAPES_AND_SETS.sub(_blank, source), 1
    while groups:
        outline, groups = _GROUP.subn(_blank, outline)
    found, start = [], 0
    for piece in _REPEATS.sub(_blank, outline).split("|") if source else ():
        phrase = source[start : start + len(piece)]
        found.append((max(piece.split("\0"), key=len), f"(?<![a-z]){phrase}(?![a-z])" if whole_words else phrase))
        start += len(piece) + 1
    return found


compiled = cache(re.compile)


class Words:
    """Matches are found in the text in lower case, at the same offsets."""

    def __init__(self, english: str, chinese: str = "") -> None:
        self._sources = english, chinese

    @cached_property
    def english(self) -> list[tuple[str, str]]:
        return alternatives(self._sources[0], whole_words=True)

    @cached_property
    def both(self) -> list[tuple[str, str]]:
        return self.english + alternatives(self._sources[1], whole_words=False)

    def every(self, text: str, start: int = 0) -> list[re.Match[str]]:
        """The matches of each phrase, which may overlap."""
        text, chinese = folded(text)
        phrases = self.both if chinese else self.english
        return [match for clue, phrase in phrases if clue in text for match in compiled(phrase).finditer(text, start)]

    def finditer(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        """From left to right, and of two that start together the longer."""
        for match in sorted(self.every(text, start), key=lambda match: (match.start(), -match.end())):
            if match.start() >= start:
                start = match.end()
                yield match

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return next(self.finditer(text, start), None)

    def without(self, text: str) -> str:
        """The text with each match blanked out."""
        for match in self.finditer(text):
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
        return text
