"""A verdict belongs to the mathematics: the cases keep theirs in other letters, fonts, spellings and words."""

import random
import re
from pathlib import Path

import pytest

from verify.checking.document import check_document
from verify.reading.document import Formula
from verify.reading.files import read_text
from verify.reading.syntax import parse
from verify.reading.syntax.tree import Name, walk

CASES = sorted((Path(__file__).parent / "cases").glob("*/*.md"))

# Letters with no meaning by convention, unlike x, y, i, n, e, d, I or T. A capital goes with its small letter.
LATIN, GREEK = "abcuvqs", [(r"\theta", r"\beta"), (r"\lambda", r"\gamma", r"\alpha")]
TRANSPOSE = r"\^(?:T|\\top|\\math(?:rm|sf)\{T\}|\{(?:T|\\top|\\math(?:rm|sf)\{T\})\})"
SPELLINGS = [
    (r"\\(?:mathbf|boldsymbol|bm)(?![a-z])", [r"\mathbf", r"\boldsymbol", r"\bm"]),
    (r"\\[dtc]?frac", [r"\frac", r"\dfrac", r"\tfrac"]),
    (r"\\(?:\||[lr]Vert)", [r"\|", r"\Vert "]),
    (r"\\(?:operatorname|mathrm)\{[tT]r\}", [r"\operatorname{tr}", r"\mathrm{Tr}", r"\text{trace}"]),
    (r"\\(?:log|ln)(?![a-z])", [r"\log", r"\ln"]),
    (r"\\leq?(?![a-z])", [r"\le", r"\leqslant", "≤"]),
    (r"\\sum(?:\\limits)?(?=_)", [r"\sum", r"\sum\limits", r"\displaystyle\sum"]),
    (r"\\(?:wide)?hat", [r"\hat", r"\widehat"]),
    (r"\\(?:left|right)(?=[][()])", ["", r"\big"]),
    (r"(?<=\{)align(?:ed)?(?=\})", ["aligned", "split"]),
]
DELIMITERS = [("$$", "$$", "$", "$"), (r"\[", r"\]", r"\(", r"\)"), ("$$", "$$", "$`", "`$")]
WORDING = [
    (r"\bThen\b", ["Then", "We then have", "It follows that", "One finds"]),
    (r"\bDefine\b", ["Define", "We define", "Let us define"]),
    (r"\bLet (?=\$[^$]*\$(?:(?:,| and|, and) \$[^$]*\$)*\.)", ["Let ", "Suppose that ", "Take ", "Assume "]),
    (r"\b(?:Hence|Thus|Therefore)\b", ["Hence", "Thus", "Therefore"]),
]


def formulas(text):
    return [block for block in read_text(text).blocks if isinstance(block, Formula)]


def replaced(text, edits):
    for (start, end), new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def names_in(text):
    statements = (statement for formula in formulas(text) for statement in parse(formula).statements)
    return [node for statement in statements for node in walk(statement) if isinstance(node, Name)]


def with_other_letters(text, draw):
    mapping = {}
    for family in (LATIN, *GREEK):
        mapping |= dict(zip(family, draw.sample(family, len(family)), strict=True))
    mapping |= {old.upper(): mapping[old].upper() for old in LATIN}
    edits = {}
    for name in names_in(text):
        if name.text in mapping and name.font in ("", "bold"):
            end = name.span.start + text[slice(*name.span)].rindex(name.text) + len(name.text)
            edits[end - len(name.text), end] = mapping[name.text]
    return replaced(text, edits.items())


def with_other_spellings(text, draw):
    rules = [(pattern, draw.choice(options)) for pattern, options in SPELLINGS]
    if not any(name.text == "T" for name in names_in(re.sub(TRANSPOSE, "", text))):
        rules.append((TRANSPOSE, draw.choice(["^{T}", r"^{\top}", r"^{\mathsf{T}}", r"^{\intercal}"])))
    edits = []
    for formula in formulas(text):
        latex = text[slice(*formula.span)]
        for pattern, new in rules:
            latex = re.sub(pattern, lambda _, new=new: new, latex)
        edits.append((formula.span, latex))
    return replaced(text, edits)


def with_other_words(text, draw):
    for pattern, options in WORDING:
        text = re.sub(pattern, draw.choice(options), text)
    return text


def with_other_delimiters(text, draw):
    delimiters, edits = draw.choice(DELIMITERS), []
    for formula in formulas(text):
        before, after = text[: formula.span.start].rstrip(), text[formula.span.end :].lstrip()
        old = "$$" if formula.display else "$"
        if before.endswith(old) and after.startswith(old) and before.endswith("$$") == formula.display:
            opener, closer = delimiters[:2] if formula.display else delimiters[2:]
            start, end = len(before), len(text) - len(after)
            edits += [((start - len(old), start), opener), ((end, end + len(old)), closer)]
    return replaced(text, edits)


def restyled(text, seed):
    draw = random.Random(seed)
    for change in (with_other_letters, with_other_spellings, with_other_words, with_other_delimiters):
        text = change(text, draw)
    return text


def verdicts(text):
    results = check_document(read_text(text))
    return [(r.place.source.position(r.place.span.start)[0], r.outcome.verdict.value) for r in results]


def test_there_are_cases():
    assert len(CASES) > 100


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_a_restyled_case_keeps_its_verdicts(path):
    text = path.read_text("utf-8")
    other = next(other for seed in range(20) if (other := restyled(text, f"{path.name} {seed}")) != text)
    assert verdicts(other) == verdicts(text), other
