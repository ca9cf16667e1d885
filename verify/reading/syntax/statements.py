"""Gathers a formula's segments into statements: rows that continue a chain, conditions, and the words around."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.reading.syntax import expressions
from verify.reading.syntax.lexemes import INFIXES, PREFIXES, STARTS, Kind, Lexeme, error, extent, has, head, split
from verify.reading.syntax.segments import Segment, segments
from verify.reading.syntax.tree import Node, Statement
from verify.reading.syntax.vocabulary import CONDITION_MARKS, CONDITION_WORDS

_BOUNDS = ("!=", "<", "<=", ">", ">=", "in", "notin", "succ", "succeq")


@dataclass(eq=False)
class _Draft:
    body: list[Lexeme]
    joint: str = ""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    conditions: list["_Draft"] = field(default_factory=list)
    related: bool = False
    bound: bool = False  # it is no more than a bound on a name

    def extend(self, lexemes: list[Lexeme]) -> None:
        """Go on with the next row. A sign at the end of one row may be repeated at the start of the next."""
        last, first = self.body[-1], lexemes[0]
        if last.kind in INFIXES and (last.kind, last.text) == (first.kind, first.text):
            self.body.pop()
            if first.text == "-":
                self.body.append(error("a minus on both sides of a break may be one sign or two", first.span))
        self.body += lexemes
        self.related |= has(lexemes, Kind.RELATION)
        self.bound = False

    @property
    def unfinished(self) -> bool:
        last = head(self.body[-4:])
        return last is not None and (last.kind in INFIXES or last.kind in PREFIXES)

    def node(self) -> Node:
        return expressions.chain(self.body, extent(self.body))


def statements(lexemes: Sequence[Lexeme]) -> tuple[Statement, ...]:
    gatherer = _Gatherer()
    cut = segments(lexemes)
    for segment, following in zip(cut, [*cut[1:], Segment()], strict=True):
        gatherer.add(segment, following)
    return tuple(
        Statement(
            draft.node(),
            draft.joint,
            tuple(condition.node() for condition in draft.conditions),
            " ".join(filter(None, draft.before)),
            " ".join(filter(None, draft.after)),
            span=extent(draft.body),
        )
        for draft in gatherer.finish()
    )


class _Gatherer:
    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.last: _Draft | None = None  # the statement or condition that took the last segment
        self.on_row: _Draft | None = None  # the last statement that has a part on this row
        self.aligned: dict[int, _Draft] = {}  # the statement whose relation stands at each column
        self.waiting: list[_Draft] = []  # conditions that come before their statement
        self.opening = ""  # words on a row of their own before any statement
        self.lead: list[Lexeme] = []  # what has stood between segments since the last one with a body

    def add(self, segment: Segment, following: Segment) -> None:
        self.lead += segment.lead
        if not segment.body:
            return
        segment.lead, self.lead = self.lead, []
        ended, opening = _at_row(segment.lead)
        if has(segment.lead, Kind.ROW):
            self.remark(Segment(ended).words)
            self.settle_waiting()
            self.on_row = None
        said = Segment(opening).words
        target = self.continued(segment, following)
        if target is not None:
            target.extend(segment.body)
            target.after.append(said)
        else:
            target = self.start(segment, following, said)
        self.last = target
        if target.joint != "condition":
            self.on_row = target
            if segment.body[0].kind is Kind.RELATION:
                self.aligned[segment.column] = target
            elif segment.body[-1].kind is Kind.RELATION:
                self.aligned[segment.column] = self.aligned[segment.column + 1] = target

    def remark(self, said: str) -> None:
        if self.drafts:
            (self.on_row or self.drafts[-1]).after.append(said)
        elif said:
            self.opening = said

    def continued(self, segment: Segment, following: Segment) -> _Draft | None:
        """The statement that a segment goes on with, if it starts none."""
        first, lead = segment.body[0], segment.lead
        if self.last is None or segment.aside or has(lead, Kind.ARROW):
            return None
        if self.last.unfinished and not has(lead, Kind.SEPARATOR) and (not segment.words or has(lead, Kind.ROW)):
            return self.last
        new_row = has(lead, Kind.ROW)
        main = self.chain_at(segment.column) if new_row else self.last
        if first.kind is Kind.RELATION:
            return (
                self.aligned.get(segment.column, main) if self.last.related and len(lead) > 1 and not new_row else main
            )
        if first.kind in (Kind.TIMES, Kind.SCRIPT):
            return main
        if Segment(_at_row(lead)[1]).words or has(lead, Kind.SEPARATOR):
            return None
        related = segment.related or _leads_to_relation(following)
        indented = new_row and has(_at_row(lead)[1], Kind.COLUMN)
        if first.kind is Kind.SIGN:
            hangs = indented and main.related and any(draft is main for draft in self.aligned.values())
            return main if not related or first.text == "+" or hangs or not main.related else None
        if related or not main.related or (new_row and not indented):
            return None
        if not new_row:
            segment.body.insert(0, error("this may be a factor or a remark: a wide space parts it", first.span))
        elif following.body and following.body[0].kind is Kind.RELATION and not self.aligned:
            return None
        return main

    def chain_at(self, column: int) -> _Draft:
        """The statement that a new row continues: the one aligned with it, unless a later one follows from that."""
        assert self.last is not None
        if not self.drafts:
            return self.last
        latest = self.drafts[-1]
        if latest.joint in ("row", "implies", "impliedby", "iff"):
            return latest
        return self.aligned.get(column) or self.aligned.get(1) or latest

    def start(self, segment: Segment, following: Segment, said: str) -> _Draft:
        draft = _Draft(list(segment.body), related=segment.related, bound=_is_bound(segment.body))
        if self.is_condition(segment, following, said, draft):
            draft.joint = "condition"
            if self.on_row is not None:
                self.on_row.conditions.append(draft)
                self.on_row.after.append(said)
            else:
                draft.before.append(said)
                self.waiting.append(draft)
            return draft
        draft.joint = _joint(segment, said) if self.drafts or has(segment.lead, Kind.ARROW) else ""
        if self.waiting and self.drafts and draft.joint in (",", "text"):
            draft.joint = "row"
        draft.before = [self.opening, *(words for waiting in self.waiting for words in waiting.before), said]
        draft.conditions, self.waiting, self.opening = self.waiting, [], ""
        self.drafts.append(draft)
        return draft

    def is_condition(self, segment: Segment, following: Segment, said: str, draft: _Draft) -> bool:
        if has(segment.lead, Kind.ARROW) and not has(segment.lead, Kind.QUANTIFIER):
            return False
        if segment.aside or _brings_condition(said):
            return True
        if draft.bound and self.on_row is None and any(lexeme.detail == ":" for lexeme in following.lead):
            return True
        if has(segment.lead, Kind.ROW) or self.last is None:
            return False
        if self.last.joint == "condition" and said in ("and", "or", "且", "或"):
            return True
        timely = following.words.startswith("时")
        qualifies = bool(self.waiting) or (self.on_row is not None and not self.on_row.bound)
        return timely or (draft.bound and qualifies and not said and not _leads_to_relation(following))

    def settle_waiting(self) -> None:
        """Conditions on a row of their own qualify the statement above."""
        if self.drafts:
            self.drafts[-1].conditions += self.waiting
            self.drafts[-1].after += [words for waiting in self.waiting for words in waiting.before]
            self.waiting = []

    def finish(self) -> list[_Draft]:
        self.remark(Segment(self.lead).words)
        self.settle_waiting()
        for count, draft in enumerate(self.waiting):  # conditions with nothing to qualify
            draft.joint = "," if count else ""
            if "for all" in draft.before and draft.related and not _is_bound(draft.body):
                draft.body.insert(0, error("nothing parts the variable from its statement", draft.body[0].span))
        return self.drafts or self.waiting


def _at_row(lead: list[Lexeme]) -> tuple[list[Lexeme], list[Lexeme]]:
    """What ends the row before, and what opens this one."""
    start = max((at + 1 for at, lexeme in enumerate(lead) if lexeme.kind is Kind.ROW), default=0)
    return lead[:start], lead[start:]


def _leads_to_relation(following: Segment) -> bool:
    """Whether the next segment is the rest of this one's row and opens with a relation."""
    same_row = all(lexeme.kind in (Kind.COLUMN, Kind.GAP) for lexeme in following.lead)
    return same_row and has(following.body[:1], Kind.RELATION)


def _joint(segment: Segment, said: str) -> str:
    if arrows := [lexeme.text for lexeme in segment.lead if lexeme.kind is Kind.ARROW]:
        return arrows[-1]
    return "row" if has(segment.lead, Kind.ROW) else "text" if said else ","


def _brings_condition(said: str) -> bool:
    spoken = said.lower().replace(",", " ").replace("(", " ").split()
    if "only" in spoken or "iff" in spoken:
        return False
    return bool(CONDITION_WORDS.intersection(spoken[:1] + spoken[-2:])) or said.startswith(CONDITION_MARKS)


def _is_bound(body: Sequence[Lexeme]) -> bool:
    r"""Whether a statement only confines names: `\lambda > 0`, `x, y \in S`, `i = 1, \dots, n`."""
    sides, relations = split(body, Kind.RELATION)
    if not relations:
        return False
    if len(relations) == 1 and relations[0].text in ("=", "in"):
        ranges = relations[0].text == "in" or (has(sides[1], Kind.MARK, "dots") and _is_range(sides[1]))
        return ranges and _is_plain(sides[0])
    return all(relation.text in _BOUNDS for relation in relations) and all(map(_is_plain, sides))


def _is_range(side: Sequence[Lexeme]) -> bool:
    return side[0].kind is Kind.NUMBER and (has(side, Kind.SEPARATOR, ",") or len(side) == 3)


def _is_plain(side: Sequence[Lexeme]) -> bool:
    """Whether each item of a side is one name or number, with its sign and scripts."""
    items = [[x for x in item if x.kind in STARTS] for item in split(side, Kind.SEPARATOR)[0]]
    return all(len(item) == 1 and item[0].kind in (Kind.NAME, Kind.NUMBER, Kind.ACCENT, Kind.MARK) for item in items)
