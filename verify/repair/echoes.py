"""Which edits to try first: those that make a side repeat what its author wrote nearby."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from verify.reading.document import Token
from verify.reading.files import tokenize
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Node
from verify.reading.syntax.vocabulary import FONTS
from verify.repair.source import Change, Written

_LONGEST = 4  # tokens in a phrase
_SILENT = {" ", "{", "}", "^", "_", "&", r"\left", r"\right", r"\hat", r"\cdot", r"\,", r"\limits", *FONTS}
_SAME = {r"\top": "T", "'": "T", "[": "(", "]": ")"}

Phrase = tuple[str, ...]


def _words(tokens: Iterable[Token]) -> list[str]:
    return [_SAME.get(token.text, token.text) for token in tokens if token.text not in _SILENT]


def _phrases(before: Sequence[str], middle: Sequence[str], after: Sequence[str]) -> Iterator[Phrase]:
    """The runs of words that take in some of the middle, or that span it where it is empty."""
    words, start = (*before, *middle, *after), len(before)
    for first in range(start + len(middle)):
        for end in range(max(first, start) + 1, min(first + _LONGEST, len(words)) + 1):
            yield words[first:end]


class Echoes:
    """The phrases of a formula and of the expressions that it rests on."""

    def __init__(self, written: Written, nearby: Sequence[Node]) -> None:
        self.written, self.words = written, _words(written.tokens)
        self.counts = [0, *accumulate(token.text not in _SILENT for token in written.tokens)]
        texts = [self.words, *(_words(tokenize(spell(node)).tokens) for node in nearby)]
        self.heard = Counter(phrase for words in texts for phrase in _phrases((), words, ()))
        self._tallies: dict[tuple[int, int, Phrase | None], tuple[int, int]] = {}

    def gain(self, changes: Sequence[Change]) -> int:
        """Positive if the changes both add phrases that stand elsewhere and remove some that do not."""
        familiar = strange = 0
        for change in changes:
            run, new = self.written.exchange(change)
            start, end = self.counts[run.start], self.counts[run.stop]
            lost, won = self._tally(start, end, None), self._tally(start, end, tuple(_words(new)))
            familiar += won[0] - lost[0]
            strange += lost[1] - won[1]
        return familiar + strange if familiar >= 0 and strange > 0 else 0

    def _tally(self, start: int, end: int, new: Phrase | None) -> tuple[int, int]:
        """How many phrases around some words stand elsewhere too, and how many do not: as written, or with new ones."""
        if (key := (start, end, new)) not in self._tallies:
            before, after = self.words[max(start - _LONGEST + 1, 0) : start], self.words[end : end + _LONGEST - 1]
            phrases = _phrases(before, self.words[start:end] if new is None else new, after)
            known = [self.heard.get(phrase, 0) > (new is None) for phrase in phrases]
            self._tallies[key] = sum(known), known.count(False)
        return self._tallies[key]
