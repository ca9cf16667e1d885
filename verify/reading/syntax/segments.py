"""Cuts a formula wherever one statement might end, and notes what stands at each cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from verify.reading.syntax import words
from verify.reading.syntax.brackets import pair
from verify.reading.syntax.lexemes import ENDS, INFIXES, LAYOUT, STARTS, Kind, Lexeme, has, head, split
from verify.reading.syntax.vocabulary import EVENT_FUNCTIONS

_CUTS = LAYOUT | {Kind.ARROW, Kind.QUANTIFIER, Kind.TEXT}


@dataclass
class Segment:
    lead: list[Lexeme] = field(default_factory=list)  # the layout, punctuation, arrows and words before it
    body: list[Lexeme] = field(default_factory=list)
    column: int = 0  # how many `&` of its row stand before it
    aside: bool = False  # it stood in brackets at the end of a statement

    @property
    def related(self) -> bool:
        return has(self.body, Kind.RELATION)

    @property
    def words(self) -> str:
        return " ".join(x.text for x in self.lead if x.kind in (Kind.TEXT, Kind.QUANTIFIER))

    @property
    def listed(self) -> bool:
        """Whether only a comma parts it from the segment before."""
        shown = [x.text for x in self.lead if x.kind is not Kind.GAP]
        return shown == [","]


def segments(lexemes: Sequence[Lexeme]) -> list[Segment]:
    """The last segment has no body if words or punctuation end the formula."""
    return _join_lists(list(_cut(_with_operands(_with_margins(_flattened(pair(lexemes)))))))


def _flattened(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Open the environments that only lay out statements: a braced system, or an array of equations."""
    out: list[Lexeme] = []
    for lexeme in lexemes:
        alone = not out or out[-1].kind in _CUTS or out[-1].kind is Kind.SEPARATOR or has(out[-1:], Kind.RELATION, "->")
        if lexeme.kind in (Kind.CASES, Kind.MATRIX) and alone and _is_system(lexeme):
            if has(out[-1:], Kind.RELATION, "->"):
                out[-1] = out[-1]._replace(kind=Kind.ARROW, text="implies")
            row = Lexeme(Kind.ROW, "", lexeme.span)
            out += [row, *_flattened(pair(lexeme.parts[0])), row]
        else:
            out.append(lexeme)
    return out


def _is_system(environment: Lexeme) -> bool:
    body = pair(environment.parts[0])
    if environment.kind is Kind.MATRIX:
        return has(body, Kind.RELATION)
    for at, lexeme in enumerate(body):
        if lexeme.kind is Kind.RELATION:
            before = [x for x in body[:at] if x.kind not in LAYOUT]
            return (
                bool(before) and not has(before, Kind.TEXT) and len([*filter(None, split(body[:at], *LAYOUT)[0])]) == 1
            )
    return False


def _with_margins(lexemes: list[Lexeme]) -> list[Lexeme]:
    r"""The rest of a row is a remark after `\quad | ...` or `\quad \leftarrow \text{...}`."""
    out: list[Lexeme] = []
    margin = False
    for at, lexeme in enumerate(lexemes):
        margin &= lexeme.kind is not Kind.ROW
        if margin:
            said = f"{out[-1].text} {lexeme.text}" if lexeme.kind is Kind.TEXT else out[-1].text
            out[-1] = out[-1]._replace(text=said)
            continue
        pointed = has([lexeme], Kind.RELATION, "<-") and has(lexemes[at + 1 : at + 3], Kind.TEXT)
        margin = has(out[-1:], Kind.GAP) and (pointed or has([lexeme], Kind.SEPARATOR, "|"))
        out.append(Lexeme(Kind.TEXT, "(remark)", lexeme.span) if margin else lexeme)
    return out


def _with_operands(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Settle which words are operands, which colons cut, and which right arrows mean "implies"."""
    out = list(lexemes)
    shown = [at for at, lexeme in enumerate(lexemes) if lexeme.kind not in LAYOUT]
    coming = ""  # the next relation sign
    for count in reversed(range(len(shown))):
        lexeme = lexemes[at := shown[count]]
        before = lexemes[shown[count - 1]] if count else None
        after = lexemes[shown[count + 1]] if count + 1 < len(shown) else None
        if after is not None and has(lexemes[at : shown[count + 1]], Kind.ROW):
            after = after if at == 0 or (after.kind is Kind.RELATION and lexemes[at - 1].kind is Kind.ROW) else None
        if lexeme.kind is Kind.RELATION:
            coming = lexeme.text
        elif has([lexeme], Kind.SEPARATOR, ":") and coming not in ("->", "mapsto"):
            out[at] = lexeme._replace(text=";", detail=":")
        elif lexeme.kind is Kind.TEXT and _is_operand(before, lexeme, after):
            out[at] = Lexeme(Kind.GROUP, "", lexeme.span, parts=([lexeme],))
        elif lexeme.kind is Kind.NAME and len(lexeme.text) > 1 and lexeme.text[0] != "\\":
            apart = at == 0 or lexemes[at - 1].kind in LAYOUT
            closed = at + 1 == len(lexemes) or lexemes[at + 1].kind in LAYOUT or lexemes[at + 1].text in (":", ".")
            if apart and closed and len(shown) > 1 and not _is_operand(before, lexeme, after):
                out[at] = lexeme._replace(kind=Kind.TEXT)
    return _with_implications(out)


def _is_operand(before: Lexeme | None, text: Lexeme, after: Lexeme | None) -> bool:
    if words.is_linking(text.text) or text.text.endswith(":"):
        return False
    if before is not None and before.kind in INFIXES | {Kind.OPERATOR, Kind.FUNCTION}:
        return not text.text.startswith("(")
    if after is None:
        return False
    called = words.is_name(text.text) and after.kind is Kind.GROUP and not has(after.parts[0], Kind.RELATION)
    return called or after.kind in (Kind.SCRIPT, Kind.TIMES) or (after.kind in INFIXES and _is_term(before, after))


def _is_term(before: Lexeme | None, after: Lexeme) -> bool:
    """Whether words before a sign or a relation are part of the side that it follows."""
    opens = before is None or before.kind not in ENDS
    return after.text != "-" if opens else after.kind is Kind.SIGN


def _with_implications(lexemes: list[Lexeme]) -> list[Lexeme]:
    r"""A `\to` between two equations, or at the start of a row that holds one, is an implication."""
    marks = [at for at, x in enumerate(lexemes) if x.kind in (Kind.RELATION, Kind.ROW, Kind.SEPARATOR, Kind.TEXT)]
    for before, at, after in zip([None, *marks], marks, marks[1:], strict=False):
        if not has([lexemes[at]], Kind.RELATION, "->") or not has([lexemes[after]], Kind.RELATION, "=", "<=", ">="):
            continue
        opens = all(x.kind in LAYOUT for x in lexemes[0 if before is None else before + 1 : at])
        if opens or (before is not None and has([lexemes[before]], Kind.RELATION, "=", "<=", ">=", "<", ">")):
            lexemes[at] = lexemes[at]._replace(kind=Kind.ARROW, text="implies")
    return lexemes


def _is_cut(lexeme: Lexeme) -> bool:
    return lexeme.kind in _CUTS or (lexeme.kind is Kind.SEPARATOR and lexeme.text in (",", ";", "."))


def _cut(lexemes: list[Lexeme]) -> Iterator[Segment]:
    current, column, quantified = Segment(), 0, False
    for at, lexeme in enumerate(lexemes):
        aside = lexeme.kind is Kind.GROUP and _ends_at(lexemes, at + 1) and _is_aside(lexeme, current)
        spaced = (
            quantified and lexeme.space and lexeme.kind in STARTS and current.body and current.body[-1].kind in ENDS
        )
        if current.body and (_is_cut(lexeme) or aside or spaced):
            yield current
            current, quantified = Segment(), quantified and has([lexeme], Kind.SEPARATOR, ",")
        if aside and has(lexeme.parts[0], Kind.RELATION):
            for count, inner in enumerate(_join_lists(list(_cut(list(lexeme.parts[0]))))):
                yield Segment((current.lead if count == 0 else []) + inner.lead, inner.body, column, aside=True)
            current = Segment()
        elif aside:
            said = " ".join(x.text for x in lexeme.parts[0] if x.kind is not Kind.ERROR)
            current.lead.append(Lexeme(Kind.TEXT, f"({said})", lexeme.span))
        elif _is_cut(lexeme):
            column = 0 if lexeme.kind is Kind.ROW else column + (lexeme.kind is Kind.COLUMN)
            quantified |= lexeme.kind is Kind.QUANTIFIER
            current.lead.append(lexeme)
        else:
            current.column = current.column if current.body else column
            current.body.append(lexeme.parts[0][0] if has([lexeme], Kind.GROUP, "") else lexeme)
    yield current


def _ends_at(lexemes: list[Lexeme], at: int) -> bool:
    """Whether a cut comes next, and not just the layout before a relation."""
    if at < len(lexemes) and not _is_cut(lexemes[at]):
        return False
    while at < len(lexemes) and lexemes[at].kind in (Kind.COLUMN, Kind.GAP):
        at += 1
    return not has(lexemes[at : at + 1], Kind.RELATION)


def _is_aside(group: Lexeme, segment: Segment) -> bool:
    r"""Whether closing brackets hold a condition or a remark: `(j \ne 0)`, `\quad (1)`, but not `P(x > 0)`."""
    if group.text not in ("()", "[]") or not (inside := group.parts[0]):
        return False
    apart = not segment.body and bool(segment.lead) and not has(segment.lead, Kind.ROW)
    before = head(segment.body)
    if not apart and (before is None or before.kind not in ENDS):
        return False
    first = inside[0]
    if first.kind is Kind.QUANTIFIER or (first.kind is Kind.TEXT and (apart or words.is_linking(first.text))):
        return True
    if not has(inside, Kind.RELATION):
        tag = len(inside) == 1 and (first.kind in (Kind.NUMBER, Kind.TIMES) or first.detail == "roman")
        return tag and apart and has(segment.lead[-1:], Kind.GAP)
    if before is None or group.space > 1:
        return True
    applied = before.kind is Kind.NAME and (before.text in EVENT_FUNCTIONS or before.detail not in ("", "bold"))
    listed = has(split(inside, Kind.RELATION)[0][0], Kind.SEPARATOR, "|", ";")
    return group.text == "()" and not applied and not listed and before.text != "1" and segment.related


def _join_lists(cut: list[Segment]) -> list[Segment]:
    r"""Put back the commas of `a, b \in S` and `i = 1, \dots, n`."""
    out: list[Segment] = []
    related = False  # whether the last segment holds a relation
    for at, segment in enumerate(cut):
        if out and segment.listed and segment.body and out[-1].body and segment.aside == out[-1].aside:
            if segment.related:
                joins = not related and ((len(out) > 1 and out[-1].listed) or _is_list_of_names(out[-1], segment))
            else:
                joins = not related or not _opens_list(out[-1], cut, at)
            if joins:
                out[-1].body += [x for x in segment.lead if x.kind is Kind.SEPARATOR] + segment.body
                related |= segment.related
                continue
        out.append(segment)
        related = segment.related
    return out


def _is_list_of_names(names: Segment, segment: Segment) -> bool:
    r"""Whether a segment with no relation shares the next one's. `\forall x, f(x) = 0` does not."""
    left = split(segment.body, Kind.RELATION)[0][0]
    simple = sum(x.kind is not Kind.SCRIPT for x in left) == 1
    if has(names.lead, Kind.QUANTIFIER):
        return simple and not has(segment.body, Kind.RELATION, "=")
    return bool(left) and not has(names.body, Kind.OPERATOR)


def _ends_in_sum(segment: Segment) -> bool:
    last = takewhile(lambda x: x.kind not in (Kind.RELATION, Kind.SEPARATOR), reversed(segment.body))
    return has(list(last)[:-1], Kind.SIGN) and not has(segment.body[-12:], Kind.SEPARATOR)


def _opens_list(before: Segment, cut: list[Segment], at: int) -> bool:
    r"""Whether a name after a relation belongs with what follows, as b does in `a > 0, b, c \in S`."""
    segment = cut[at]
    after_dots = has(before.body[-1:], Kind.MARK, "dots")
    if segment.body[0].kind in (Kind.NUMBER, Kind.MARK, Kind.SIGN) or after_dots:
        return False
    if has(segment.lead, Kind.GAP) or _ends_in_sum(before):
        return True
    for later in cut[at + 1 : at + 8]:
        if not later.listed or later.related:
            return later.listed and not has(later.lead, Kind.GAP)
    return False
