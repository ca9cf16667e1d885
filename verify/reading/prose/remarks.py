"""What a sentence says of the symbols in it: "a symmetric n × n matrix A", "X has rows xᵢᵀ"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from verify.reading.notation.rewriting import NOWHERE, ONE, ZERO, name
from verify.reading.notation.tidying import tidy
from verify.reading.prose import cues
from verify.reading.prose.clauses import Said, hearing
from verify.reading.prose.lexicon import KINDS
from verify.reading.prose.phrases import PRONOUNS
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.talk import Tag
from verify.reading.prose.words import DISPLAY, INLINE, SHAPE
from verify.reading.syntax.tree import Chain, Items, Name, Node, Number, Parsed, Product, Script, Sum, walk

# "The xᵢ are centred" is about their mean, and "each xᵢ is centred" about the mean of its entries.
_AVERAGING = ("centred", "standardised", "with mean", "with variance", "summing to zero")
_SPELLED = dict.fromkeys(("zero", "0", "零"), ZERO) | dict.fromkeys(("one", "1", "unit", "一", "单位"), ONE)


@dataclass(frozen=True)
class Remark:
    """`attribute` is a key of `lexicon.ATTRIBUTES`, or "rows", "columns", "entries" or "described".

    Without a `subject`, it is said of whatever `noun` stands for. `place` is that of the subject's formula.
    """

    subject: Node | None  # a name, an expression, or a list of them
    attribute: str
    place: int | None
    details: tuple[Node, ...] = ()
    part: str = ""
    noun: str = ""
    mood: Tag = Tag.LET
    negated: bool = False


def together(nodes: list[Node]) -> Node:
    items = tuple(item for node in nodes for item in (node.items if isinstance(node, Items) else (node,)))
    return nodes[0] if len(nodes) == 1 else Items(items, (",",) * (len(items) - 1), span=nodes[0].span)


def subject_of(parsed: Parsed) -> Node | None:
    if not parsed.statements:
        return None
    body = parsed.statements[0].body
    if len(parsed.statements) > 1 and not parsed.links:
        return tidy(together([statement.body for statement in parsed.statements]))
    if isinstance(body, Chain):
        return tidy(body.sides[len(body.sides) == 3 and isinstance(body.sides[0], Number)])
    return tidy(body)


def subjects(sentence: Sentence) -> dict[int, Node]:
    """What each formula is about, by its place."""
    found = zip(sentence.places, map(subject_of, sentence.formulas), strict=True)
    return {place: node for place, node in found if node is not None}


def remarks(sentence: Sentence) -> Iterator[Remark]:
    heard, nodes = hearing(sentence.plain), subjects(sentence)
    for said in heard.said:
        yield from _remark(sentence.plain, said, nodes)
    measures = {start for said in heard.said if said.attribute.text == "length" for start, _ in said.attribute.details}
    named = {at: node for at, node in nodes.items() if sentence.plain[at] == INLINE and at not in measures}
    yield from (Remark(None, "described", None, noun=noun) for noun in sorted(heard.vague))
    yield from _parts(heard.unheard, named)
    yield from (Remark(named[at], "described", at) for at in sorted(heard.described) if at in named)


def _remark(text: str, said: Said, nodes: Mapping[int, Node]) -> Iterator[Remark]:
    word, (places, part, noun) = said.attribute, said.subject
    details = [
        nodes.get(end - 1)
        if text[end - 1] in (INLINE, SHAPE, "ℕ", "ℝ")
        else _SPELLED.get(text[start:end].lower(), name("I"))
        for start, end in word.details
    ]
    known = tuple(detail for detail in details if detail is not None)
    if len(known) < len(details) or (word.text == "length" and not isinstance(known[0], Name | Number | Sum)):
        return
    if word.text == "shape" and len(known) == 2:
        known = (Product(known, ("times",), span=NOWHERE),)
    if noun in PRONOUNS and (earlier := [place for place in nodes if place < word.start and text[place] == INLINE]):
        places, noun = tuple(earlier) if noun == "they" or len(earlier) == 1 else (), ""
        if len({_case(nodes[place]) for place in earlier}) > 1 or len(earlier) > 2 or not places:
            yield from (Remark(nodes[place], "described", place) for place in earlier)
            return
    places = tuple(place for place in places if place in nodes)
    if part == "each" and word.text not in _AVERAGING:
        part = ""
    if part == "some":
        if word.text not in KINDS and any(isinstance(nodes[place], Script | Items) for place in places):
            yield from (Remark(nodes[place], "described", place) for place in places)
            return
        part = ""
    if said.loose:
        alike = tuple(place for place in places if _case(nodes[place]) == _case(nodes[places[0]]))
        yield from (Remark(nodes[place], "described", place) for place in places if place not in alike)
        places = alike
    if places or noun:
        subject = together([nodes[place] for place in places]) if places else None
        yield Remark(subject, word.text, places[0] if places else None, known, part, noun, said.mood, word.negated)


def _case(node: Node) -> bool:
    return next((part.text.lstrip("\\")[:1].isupper() for part in walk(node) if isinstance(part, Name)), False)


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
                samples = cues.SAMPLES.search(text[match.start() : match.end() + 30]) is not None
                yield Remark(everything, attribute, nearest[0], (everything,) * samples)
