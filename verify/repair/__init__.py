"""Finds the smallest edit that mends a failing link. The caller's check decides; nothing here knows any mathematics."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import chain, islice, pairwise
from typing import Literal, NamedTuple

from verify.limits import REPAIR_CANDIDATES, REPAIR_TOKENS
from verify.reading.document import Formula, Span
from verify.reading.syntax.lexemes import cover
from verify.reading.syntax.tree import Link, Node, Product, Sum, Unreadable, walk
from verify.repair.echoes import Echoes
from verify.repair.rereading import Rereader
from verify.repair.side import Side, terms_of
from verify.repair.slips import SLIPS
from verify.repair.slips.table import Slip
from verify.repair.source import Change, Piece, Written
from verify.results import Fix

__all__ = ["CODES", "COMMON", "Repair", "repair"]

Which = Literal["left", "right"]

COMMON = 3  # the rarity up to which an edit is so small that its success is evidence of a slip
CODES = frozenset(slip.code for slip in SLIPS)
_RAREST = max(slip.rarity for slip in SLIPS)
_SECOND_SIDE = 2  # how much rarer a slip is on the side that is tried second
_COMMONEST = 10  # edits tried before any are ranked
_RANKED = 2 * REPAIR_CANDIDATES
_ECHOES = 20
_OTHER_RELATIONS = {
    "<": (">", r"\le"),
    ">": ("<", r"\ge"),
    "<=": (r"\ge",),
    ">=": (r"\le",),
    "succ": (r"\succeq", r"\prec"),
    "prec": (r"\preceq", r"\succ"),
    "succeq": (r"\preceq",),
    "preceq": (r"\succeq",),
}


@dataclass(frozen=True)
class Repair:
    """`link` is the link after the edit, `code` names the kind of slip and `reason` says it in words."""

    code: str
    reason: str
    blame: Span
    fix: Fix
    link: Link


class _Proposal(NamedTuple):
    code: str
    reason: str
    blame: Span
    changes: Sequence[Change]
    side: Which | None  # None for the relation sign


def repair(
    link: Link,
    formula: Formula,
    holds: Callable[[Link], bool],
    symbols: Sequence[Node] = (),
    *,
    sides: Sequence[Which] = ("right", "left"),
    rarest: int = _RAREST,
    codes: Collection[str] | None = None,
    nearby: Sequence[Node] = (),
    lost: Iterable[Piece] = (),
    wanted: Collection[Node] = (),
    stray: str = "",
    focus: Span | None = None,
    budget: int = REPAIR_CANDIDATES,
) -> Repair | None:
    """The likeliest single edit after which `holds` accepts the link, among the first `budget`.

    `symbols` are the names in scope, likeliest first, and `nearby` the expressions that the link rests on. The right
    side may lack one of the `lost` terms, and does lack the `wanted` names. Only `sides` are edited, the first by
    preference, only where they touch the `focus`, and only for slips with one of the `codes`. Past the commonest, an
    edit must take out or bring in the `stray` letter. No edit makes the two sides the same, and `holds` is asked about
    no link twice.
    """
    written = Written(formula)
    places = [at for at, other in enumerate(written.parsed.links) if other.relation.span == link.relation.span]
    if not places:
        return None
    own = written.parsed.links[places[0]]
    slips = [slip for slip in SLIPS if slip.rarity <= rarest and (codes is None or slip.code in codes)]
    ranked = _echoes_first(written, _focused(_slips(written, own, symbols, sides, slips), focus), nearby, wanted)
    added = _lost_terms(written, own, lost if codes is None or "missing-term" in codes else ())
    proposals = chain(_relations(own), islice(ranked, _COMMONEST + _ECHOES), added, ranked)
    for proposal, edited in filter(None, islice(_candidates(written, places[0], proposals, stray), budget)):
        # A side that stands in another formula is the caller's to keep.
        left = link.left if edited.left == own.left else edited.left
        right = link.right if edited.right == own.right else edited.right
        candidate = Link(left, edited.relation, right)
        if left != right and holds(candidate) and _in_place(written, places[0], proposal.changes) == edited:
            fix = _fix(written, own, proposal.blame, proposal.changes)
            return Repair(proposal.code, proposal.reason, proposal.blame, fix, candidate)
    return None


def _candidates(
    written: Written, place: int, proposals: Iterable[_Proposal], stray: str
) -> Iterator[tuple[_Proposal, Link] | None]:
    """Each proposal with the link that it makes, or None for one that is turned down unread."""
    link = written.parsed.links[place]
    stretches = {"left": written.stretch(link.left), "right": written.stretch(link.right), None: None}
    readers = {which: Rereader(written, getattr(link, which), at) for which, at in stretches.items() if which and at}
    seen, spelt, work = {link}, set[tuple[str, ...]](), 0
    strays = sum(token.text == stray for token in written.tokens)
    for proposal in proposals:
        stretch = stretches[proposal.side]
        if (work := work + len(stretch or written.tokens)) > REPAIR_TOKENS:
            return
        if not proposal.changes or _overlap(proposal.changes):
            continue
        tokens = written.changed(proposal.changes)
        if (spelling := tuple([token.text for token in tokens])) in spelt:
            continue
        spelt.add(spelling)
        if strays and len(spelt) > _COMMONEST and spelling.count(stray) == strays:
            yield None
            continue
        if proposal.side not in readers:
            edited = _in_place(written, place, proposal.changes)
        elif (side := readers[proposal.side].read(proposal.changes, tokens)) is None:
            continue
        else:
            edited = replace(link, left=side) if proposal.side == "left" else replace(link, right=side)
        if edited and edited not in seen and not any(isinstance(x, Unreadable) for x in (edited.left, edited.right)):
            seen.add(edited)
            yield proposal, edited


def _in_place(written: Written, place: int, changes: Sequence[Change]) -> Link | None:
    """The link as it reads in the whole edited formula."""
    links = written.read(written.changed(changes)).links
    return links[place] if len(links) == len(written.parsed.links) else None


def _relations(link: Link) -> Iterator[_Proposal]:
    at = link.relation.span
    for sign in _OTHER_RELATIONS.get(link.relation.sign, ()):
        yield _Proposal("wrong-relation", "the relation is wrong", at, [Change(at, (sign,))], None)


def _lost_terms(written: Written, link: Link, lost: Iterable[Piece]) -> Iterator[_Proposal]:
    whole = written.whole(link.right.span)
    for term in lost if written.is_typed(link.right) else ():
        for sign in (" + ", " - "):
            change = Change(Span(whole.end, whole.end), (sign, term))
            yield _Proposal("missing-term", "a term is missing", whole, [change], "right")


def _slips(
    written: Written, link: Link, symbols: Sequence[Node], sides: Sequence[Which], slips: Sequence[Slip]
) -> Iterator[_Proposal]:
    views = {
        "left": Side(written, link.left, link.right, symbols),
        "right": Side(written, link.right, link.left, symbols),
    }
    plan = [(slip.rarity + _SECOND_SIDE * rank, rank, slip) for rank in range(len(sides)) for slip in slips]
    for _, rank, slip in sorted(plan, key=lambda step: (step[2].rarity > COMMON, *step[:2])):
        for blamed, changes in slip.propose(views[sides[rank]]):
            # Negating a whole side makes many a bound true, and so mends none.
            if link.relation.sign in _OTHER_RELATIONS and _negates(slip.code, blamed, views[sides[rank]]):
                continue
            yield _Proposal(slip.code, slip.reason, written.whole(blamed.span), changes, sides[rank])


def _focused(proposals: Iterator[_Proposal], focus: Span | None) -> Iterator[_Proposal]:
    return (each for each in proposals if not focus or (each.blame.start < focus.end and focus.start < each.blame.end))


def _echoes_first(
    written: Written, proposals: Iterator[_Proposal], nearby: Sequence[Node], wanted: Collection[Node]
) -> Iterator[_Proposal]:
    """After the few commonest, those that bring in a wanted name, or a side closest to what was written nearby."""
    if not wanted:
        yield from islice(proposals, _COMMONEST)
    if not (rest := list(islice(proposals, _RANKED))):
        return
    bringing = (each for each in rest if any(piece in wanted for change in each.changes for piece in change.pieces))
    echoes = Echoes(written, nearby)
    yield from nlargest(_COMMONEST, bringing, key=lambda each: echoes.gain(each.changes))
    yield from rest[: _COMMONEST * bool(wanted)]
    gains = ((echoes.gain(each.changes), -at) for at, each in enumerate(rest))
    yield from (rest[-at] for gain, at in nlargest(_ECHOES, gains) if gain)
    yield from rest


def _negates(code: str, blamed: Node, side: Side) -> bool:
    return code == "wrong-sign" and blamed is side.root and not isinstance(blamed, Sum)


def _overlap(changes: Sequence[Change]) -> bool:
    spans = sorted(change.span for change in changes)
    return any(first.end > second.start or first == second for first, second in pairwise(spans))


def _fix(written: Written, link: Link, blame: Span, changes: Sequence[Change]) -> Fix:
    """The edits, told as a rewriting of the smallest term that holds them."""
    edits = written.edits(changes)
    touched = cover(blame, *(span for span, _ in edits))
    wholes = (node for side in (link.left, link.right) for node in walk(side) if isinstance(node, Sum | Product))
    spans = (written.whole(term.span) for whole in wholes for term in terms_of(whole))
    around = [span for span in spans if span.start <= touched.start and touched.end <= span.end]
    region = min(around, key=lambda span: span.end - span.start, default=touched)
    return Fix(f"write `{written.shown(region, edits)}` in place of `{written.shown(region)}`", edits)
