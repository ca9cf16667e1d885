"""What a sentence says of the symbols in it: "a symmetric n × n matrix A", "X has rows xᵢᵀ"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from verify.reading.notation.rewriting import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import DISPLAY, INLINE, MASK, SHAPE
from verify.reading.prose.sentences import Sentence
from verify.reading.syntax.tree import Chain, Items, Name, Node, Number, Parsed, Product, Sum

_REACH = 120


@dataclass(frozen=True)
class Remark:
    """`attribute` is a key of `cues.ATTRIBUTES`, or "shape", "length", "rows", "columns", "entries" or "described"."""

    subject: Node  # a name, an expression, or a list of them
    attribute: str
    place: int
    detail: Node | None = None


@lru_cache(maxsize=256)
def masked(text: str) -> tuple[str, tuple[tuple[int, int, str], ...]]:
    """The text with each attribute blanked out, and where they were."""
    found = []
    for attribute, pattern in cues.ATTRIBUTES.items():
        for match in pattern.finditer(text):
            found.append((match.start(), match.end(), attribute))
            text = text[: match.start()] + MASK * len(match[0]) + text[match.end() :]
    return text, tuple(sorted(found))


def subject_of(parsed: Parsed) -> Node | None:
    if not parsed.statements:
        return None
    body = parsed.statements[0].body
    if len(parsed.statements) > 1 and not parsed.links:
        parts = tuple(statement.body for statement in parsed.statements)
        return tidy(Items(parts, (",",) * (len(parts) - 1), span=body.span))
    if isinstance(body, Chain):
        return tidy(body.sides[len(body.sides) == 3 and isinstance(body.sides[0], Number)])
    return tidy(body)


def _is_shape(node: Node | None, before: str, after: str) -> bool:
    if isinstance(node, Product) and node.operators == ("times",):
        return True
    counted = cues.DIMENSIONAL.match(after) or cues.OF_LENGTH.search(before)
    return counted is not None and isinstance(node, Name | Number | Sum)


def remarks(sentence: Sentence) -> Iterator[Remark]:
    text, subjects = sentence.text, dict(zip(sentence.places, map(subject_of, sentence.formulas), strict=True))
    shapes = {
        at: node
        for at, node in subjects.items()
        if text[at] == INLINE and _is_shape(node, text[max(at - 20, 0) : at], text[at + 1 : at + 20])
    }
    text, found = masked("".join(SHAPE if at in shapes else char for at, char in enumerate(text)))
    named = {at: node for at, node in subjects.items() if node is not None and at not in shapes}
    spans = [*found, *((at, at + 1, "shape" if isinstance(shapes[at], Product) else "length") for at in shapes)]
    for start, end, attribute in spans:
        if not cues.NEGATED.search(text[max(start - 30, 0) : start].replace(MASK, "")):
            for at in _owners(sentence.text, text, start, end, attribute):
                if at in named:
                    yield Remark(named[at], attribute, at, shapes.get(start))
    yield from _parts(text, named)
    yield from (Remark(node, "described", at) for at, node in named.items() if _is_described(text, at))


def _owners(original: str, text: str, start: int, end: int, attribute: str) -> list[int]:
    """The places of the formulas that an attribute belongs to."""
    if ahead := cues.FORWARD.match(text, end, end + _REACH):
        owners = [ahead.end() - 1]
        while cues.PLURAL.search(original[start : owners[0]]) and (join := cues.JOINED.match(text, owners[-1] + 1)):
            if text[join.end() : join.end() + 1] != INLINE:
                break
            owners.append(join.end())
        return owners
    last = text.rfind(INLINE, max(start - _REACH, 0), start)
    if last < 0 or not cues.BACKWARD.fullmatch(text[last + 1 : start]):
        return []
    owners = [last]
    while (
        not cues.SINGULAR.match(text, last + 1)
        and (earlier := text.rfind(INLINE, max(owners[-1] - 8, 0), owners[-1])) >= 0
    ):
        if not cues.JOINED.fullmatch(text[earlier + 1 : owners[-1]]):
            break
        owners.append(earlier)
    return owners


def _parts(text: str, named: dict[int, Node]) -> Iterator[Remark]:
    """Each mention of rows, columns or entries, with the formulas of the sentence, nearest first."""
    patterns = {"rows": cues.LINES[False], "columns": cues.LINES[True], "entries": cues.ENTRIES}
    for attribute, pattern in patterns.items():
        for match in list(pattern.finditer(text))[:4]:
            nearest = sorted((at for at in named if text[at] != DISPLAY), key=lambda at: abs(at - match.end()))
            if nearest:
                everything = Items(
                    tuple(named[at] for at in nearest), (",",) * (len(nearest) - 1), span=named[nearest[0]].span
                )
                samples = cues.SAMPLES.search(text, match.start(), match.end() + 30) is not None
                yield Remark(everything, attribute, nearest[0], everything if samples else None)


def _is_described(text: str, at: int) -> bool:
    """Whether something is said of a formula in words that were not understood."""
    if text[at] != INLINE:
        return False
    before = re.split(rf"[.,;，。{INLINE}{DISPLAY}]", text[max(at - 40, 0) : at])[-1]
    after = re.split(rf"[.,;，。{INLINE}{DISPLAY}]", text[at + 1 : at + 60])[0]
    said = cues.DESCRIPTION.match(text, at + 1, at + _REACH)
    unknown = said is not None and re.search(r"[^\W\d]", cues.HARMLESS.sub("", said[1])) is not None
    return (
        unknown or cues.HINTS.search(cues.SUPPOSING.sub("", before) + " " + cues.SUPPOSING.sub("", after)) is not None
    )
