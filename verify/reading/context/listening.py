"""What a sentence tells the context before any of its links is checked."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from verify.reading.context.declaring import attribute, declare, introduce, space, take
from verify.reading.context.state import Context, Hypothesis, Life, where
from verify.reading.notation.functions import optimum
from verify.reading.notation.rewriting import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import Cue
from verify.reading.prose.remarks import remarks, subject_of
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.settings import Setting
from verify.reading.syntax.tree import (
    Chain,
    Node,
    Parsed,
)

_INTRODUCTIONS = ("matrix", "vector", "column", "row", "scalar", "shape")


_SUPPOSING = (Cue.DEFINE, Cue.ASSUME, Cue.CASE)


def _memberships(parsed: Parsed) -> Iterator[tuple[Node, Node]]:
    """Each name that is said to lie in a set, with the set. Shapes count for the whole of their sentence."""
    for chain in (node for statement in parsed.statements for node in (statement.body, *statement.conditions)):
        for at, link in enumerate(chain.links) if isinstance(chain, Chain) else ():
            if link.relation.sign == "in" and isinstance(chain, Chain):
                yield from (
                    (tidy(subject), tidy(link.right)) for subject in {0: chain.sides[0], at: link.left}.values()
                )


def _is_conditional(sentence: Sentence, place: int) -> bool:
    return cues.CONDITIONAL.search(sentence.text[max(place - 80, 0) : place]) is not None


def _declare_member(context: Context, subject: Node, place: Node) -> None:
    if (found := space(place)) is not None:
        for name in context.names(subject):
            context.definitions[name] = [
                d for d in context.definitions.get(name, []) if context.is_fresh(d) or name.is_decorated
            ]
        declare(context, subject, found[0])
        if found[1]:
            attribute(context, subject, found[1])


def hear(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Take in its conventions, shapes and properties. `settings` are those of its formulas, by their places."""
    _conventions(context, sentence.text)
    formulas = dict(zip(sentence.places, sentence.formulas, strict=True))
    said = list(remarks(sentence)) if formulas else []
    members = {place: list(_memberships(parsed)) for place, parsed in formulas.items()}
    shaped = [(remark.place, remark.subject) for remark in said if remark.attribute in _INTRODUCTIONS]
    shaped += [(place, subject) for place in formulas for subject, among in members[place][:1] if space(among)]
    for place, subject in shaped:
        if settings[place].introduces:
            introduce(context, subject)
    for subject, among in (member for found in members.values() for member in found):
        _declare_member(context, subject, among)
    for remark in said:
        supposed = settings[remark.place].cue in _SUPPOSING
        life = Life.PASSING if _is_conditional(sentence, remark.place) else Life.STANDING
        take(context, remark, life if supposed else None, where(formulas[remark.place].formula))
    _optima(context, sentence, settings)


def _conventions(context: Context, text: str) -> None:
    stated = {name for name, pattern in cues.CONVENTIONS.items() if pattern.search(text)}
    context.conventions |= stated
    if cues.SAME_HYPOTHESES.search(text):
        context.revive()
    if len(layouts := stated & {"numerator", "denominator"}) == 1:
        context.habits |= {"layout": "numerator" in layouts, "Jacobian": "denominator" in layouts}


def _optima(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Suppose what "if x minimises f" supposes."""
    for (start, first), (end, second) in pairwise(zip(sentence.places, sentence.formulas, strict=True)):
        point, function = subject_of(first), subject_of(second)
        if point is None or function is None or settings[start].cue not in _SUPPOSING:
            continue
        if (chain := optimum(point, sentence.text[start + 1 : end], function)) is not None:
            context.suppose(Hypothesis(chain, life=Life.PASSING if _is_conditional(sentence, start) else Life.CASE))
