"""A stray symbol: a number that a failure depends on, and that stands just once in the link and in all it rests on.

Nothing can cancel it, so an edit that leaves it standing once could only mend the link by making its factor zero.
"""

from collections import Counter
from collections.abc import Sequence

from derivations.terms import Claim, Term, eq, substitute, symbol
from verify.checking.document.steps import Step
from verify.checking.verdicts import probe
from verify.reading.context.state import Context
from verify.reading.meaning.readings import Reading
from verify.reading.notation.names import Ident
from verify.reading.syntax.tree import Link, Name, Node, walk
from verify.repair.side import terms_of
from verify.results import Verdict


def stray_in(context: Context, step: Step, failed: Sequence[Reading], names: Sequence[Node]) -> str:
    """Its letter, if there is one under all these readings. `names` are those that an edit may bring in."""
    if not failed or step.sign != "=" or any(reading.term.op != "eq" for reading in failed):
        return ""
    written = _letters(step.link)
    counts = Counter(name.text.lower() for name in written)
    if step.sets_to_zero:  # a factor of the whole side is no obstacle
        sums = (part for side in (step.left, step.right) for part in walk(side) if len(terms_of(part)) > 1)
        added = {part for whole in sums for part in walk(whole)}
        written = [name for name in written if name in added]
    for name in (name for name in written if counts[name.text.lower()] == 1 and not name.font):
        lone, ident = symbol(name.text), Ident(name.text)
        if not all(_stands_apart(reading, lone) for reading in failed):
            continue
        bodies = (body for reading in failed for definition in reading.definitions for body in definition.bodies)
        others = context.reach(context.names(*names) - {ident}) | context.names(*bodies)
        if ident not in others and not context.definitions.get(ident) and _matters(failed[0], lone):
            return name.text
    return ""


def occurrences(letter: str, link: Link) -> int:
    return sum(name.text == letter for name in _letters(link))


def _letters(link: Link) -> list[Name]:
    return [part for side in (link.left, link.right) for part in walk(side) if isinstance(part, Name)]


def _stands_apart(reading: Reading, lone: Term) -> bool:
    """Whether a symbol is on one side only, and in no hypothesis."""
    return sum(lone in side.free for side in reading.term.args) == 1 and not any(lone in h.free for h in reading.given)


def _matters(reading: Reading, lone: Term) -> bool:
    """Whether the side that holds a number certainly changes with it."""
    side = next(side for side in reading.term.args if lone in side.free)
    return probe(Claim(eq(side, substitute(side, {lone: lone + 1})), reading.given)).verdict is Verdict.REFUTED
