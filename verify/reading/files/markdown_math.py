"""Where a formula in Markdown ends, and whether it is one at all: dollars are also prices and `\\[` also a bracket."""

import re
from bisect import bisect_left
from collections import defaultdict

_CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_BLANK_LINE = re.compile(r"\n(?=[ \t>]*+(?:\n|```|~~~|#{1,6} ))")
# Displays do hold blank lines, but not a fence, or a new paragraph of words.
_BARRIER = re.compile(
    rf"\n(?=[ \t>]*+(?:```|~~~++ ?\w*+\n|\n[ \t>]*+(?:#{{1,6}} |[{_CJK}]|[A-Za-z][a-z]*+,? [a-z]{{2,}}+,? [a-z$])))"
)
_ENVIRONMENT = re.compile(r"\\(begin|end) ?\{([a-zA-Z]+\\?\*?)\}")
_CLOSERS = {
    "$": re.compile(r"\\(?:text[a-z]*|mbox)\{[^{}$]*+(?:\$[^{}$]++\$[^{}$]*+)++\}|\\[\\$]|(?P<closer>\$)"),
    "$$": re.compile(r"\\[\\$]|(?P<closer>\$\$)"),
    "$`": re.compile(r"(?P<closer>`\$)"),
    r"\(": re.compile(r"\\\\|(?P<closer>\\\))"),
    r"\[": re.compile(r"\\\\|(?P<closer>\\\])"),
    r"\\(": re.compile(r"(?P<closer>\\\\\))"),
    r"\\[": re.compile(r"(?P<closer>\\\\\])"),
}
_TEX = re.compile(r"\\[a-zA-Z|{]|[\^_]")
_RELATION = re.compile(r"[=<>≤≥∈]")
_WORDS = re.compile(rf"\b(?:[a-z]{{3,}}|[A-Z][a-z]{{3,}}|to|or|is|in|of|at|an|vs)\b|[{_CJK}，。]")
_PRICE = re.compile(r"\d[\d,.]*+[kKMB]?(?:[\s,;:)/*-]++[a-zA-Z]{2}|[;:]? \(?$| ?\|[ |])")
_SAMPLE = 300  # characters that are looked at to tell mathematics from words


class Extents:
    """Searches in one text. Each remembers its last answer, so that openers with no closer cost linear time in all."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}
        self._paragraph_ends = [*(match.start() for match in _BLANK_LINE.finditer(text)), len(text)]
        self._barriers = [*(match.start() for match in _BARRIER.finditer(text)), len(text)]
        self._backticks: dict[int, list[int]] = defaultdict(list)
        for match in re.finditer("`+", text):
            self._backticks[len(match[0])].append(match.start())
        self._environment_ends = _pair_environments(text)

    def paragraph_end(self, at: int) -> int:
        return self._paragraph_ends[bisect_left(self._paragraph_ends, at)]

    def _barrier(self, at: int) -> int:
        return self._barriers[bisect_left(self._barriers, at)]

    def search(self, pattern: re.Pattern[str], start: int) -> re.Match[str] | None:
        """The first match from `start`; if the pattern has a group called closer, the first in which it took part."""
        since, match = self._found.get(pattern, (len(self._text) + 1, None))
        if since > start or (match and match.start() < start):
            matches = pattern.finditer(self._text, start)
            match = next((found for found in matches if not pattern.groupindex or found["closer"]), None)
            self._found[pattern] = (start, match)
        return match

    def code_end(self, start: int, ticks: int) -> int | None:
        """Where the run of backticks that closes a code span begins."""
        runs = self._backticks[ticks]
        index = bisect_left(runs, start)
        return runs[index] if index < len(runs) and runs[index] < self.paragraph_end(start) else None

    def environment_end(self, begin: int) -> int | None:
        end = self._environment_ends.get(begin)
        return end if end and end <= self._barrier(begin) else None

    def closer(self, opener: str, start: int) -> re.Match[str] | None:
        """The delimiter that closes the formula whose text begins at `start`."""
        match = self.search(_CLOSERS[opener], start)
        is_display = opener in ("$$", r"\[", r"\\[")
        if not match or match.start() > (self._barrier if is_display else self.paragraph_end)(start):
            return None
        sample = self._text[start : min(match.start(), start + _SAMPLE)]
        if opener == "$":
            return match if self._is_dollar_math(sample, match) else None
        if opener in (r"\(", r"\[") and not (_TEX.search(sample) or _RELATION.search(sample)):
            is_citation = opener == r"\[" and re.fullmatch(r"[\w\s,.–-]*", sample)
            return None if is_citation or _WORDS.search(sample) else match
        return match

    def _is_dollar_math(self, sample: str, closer: re.Match[str]) -> bool:
        """Pandoc's rule (no space inside either dollar, no digit after), widened to `$ a = b $` as MathJax allows."""
        if not sample.strip():
            return False
        before, after = self._text[closer.start() - 1], self._text[closer.end() : closer.end() + 1]
        has_tex = bool(_TEX.search(sample))
        if sample[0].isdigit() and not has_tex:
            is_sentence = _WORDS.search(sample) and not _RELATION.search(sample)
            if after.isdigit() or is_sentence or (before in " \n(" and _PRICE.match(sample)):
                return False
        if not sample[0].isspace() and not before.isspace():
            return True
        if before.isspace() and not sample[0].isspace() and (after.isalnum() and after.isascii()):
            return False  # the second dollar opens something: `$HOME/a_b and $x$`
        return has_tex or bool(_RELATION.search(sample)) or not _WORDS.search(sample)


def _pair_environments(text: str) -> dict[int, int]:
    r"""For the offset of each `\begin`, the offset after its `\end`."""
    ends: dict[int, int] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    for match in _ENVIRONMENT.finditer(text):
        if match[1] == "begin":
            opened[match[2]].append(match.start())
        elif opened[match[2]]:
            ends[opened[match[2]].pop()] = match.end()
    return ends
