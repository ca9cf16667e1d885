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

    def gain(self, changes: Sequence[Change]) -> int:
        """Positive if the changes both add phrases that stand elsewhere and remove some that do not."""
        familiar = strange = 0
        for change in changes:
            run, new = self.written.exchange(change)
            start, end = self.counts[run.start], self.counts[run.stop]
            before, after = self.words[max(start - _LONGEST + 1, 0) : start], self.words[end : end + _LONGEST - 1]
            lost = [self.heard[phrase] > 1 for phrase in _phrases(before, self.words[start:end], after)]
            won = [phrase in self.heard for phrase in _phrases(before, _words(new), after)]
            familiar += sum(won) - sum(lost)
            strange += lost.count(False) - won.count(False)
        return familiar + strange if familiar >= 0 and strange > 0 else 0
