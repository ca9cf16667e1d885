"""How a sentence presents each of its formulas, and the order in which to take them."""

import re
from dataclasses import dataclass

from verify.reading.prose import cues
from verify.reading.prose.cues import DISPLAY, INLINE, Cue
from verify.reading.prose.remarks import masked
from verify.reading.prose.sentences import Sentence

_WINDOW = 300
_REFERS_BACK = re.compile(
    r"\W*(?:however|but|unfortunately|this|that|it|which|the above|然而|但|可是|这|上式)", re.IGNORECASE
)
_COUNTEREXAMPLE = re.compile(r"\s*(?:Counterexample|反例)(?:[:：]|[.。]\s*$)")
_OPENS_DEFINITION = re.compile(r"(?:where|with|其中|这里|式中)[\s,，:：]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    cue: Cue = Cue.NONE
    standalone: bool = False  # displayed, or a paragraph by itself
    bare: bool = False  # nothing but "Then" brings it in
    denied: bool = False
    continues: bool = False  # it comes straight after another displayed formula
    loosely: bool = False  # the text says that something is dropped or approximated
    stationary: bool = False  # the text speaks of setting a derivative to zero, or of solving
    hinted: bool = False  # words nearby may hold a hypothesis
    introduces: bool = False  # "let": its symbols are new
    structured: bool = False  # they speak of centring, normalising or the like
    confined: bool = False  # they speak of parallel vectors, binary values, a case of equality or the like
    reasoned: bool = False  # a reason is given for it, in words that were not understood
    argued: bool = False  # "so" draws it from a statement made in words alone
    otherwise: bool = False  # it is the last piece of a definition by cases
    labelled_case: bool = False
    directed: str = ""  # the verb of a directive that stands before it


def cue_of(words: str) -> Cue:
    """The last cue in some words; of two that end together, the longer."""
    found = [(m.end(), -m.start(), cue) for cue, pattern in cues.ROLES.items() for m in pattern.finditer(words)]
    last = max(found, key=lambda match: match[:2], default=(0, 0, Cue.NONE))[2]
    lasting = next((cue for cue in cues.LASTING if any(cue is match[2] for match in found)), last)
    return lasting if last in (Cue.DERIVE, Cue.DEFINE) and (lasting is Cue.REWRITE or last is Cue.DERIVE) else last


def _lead(sentence: Sentence, place: int) -> str:
    """The words before a formula, back to the last displayed formula that they do not merely continue."""
    text = sentence.text[max(place - _WINDOW, 0) : place]
    while (last := text.rfind(DISPLAY)) >= 0:
        if not cues.CONTINUING.fullmatch(text[last + 1 :]):
            return text[last + 1 :]
        text = text[:last]
    return text


def _is_hinted(words: str) -> bool:
    return cues.HINTS.search(cues.SUPPOSING.sub("", masked(words)[0])) is not None


def _is_universal(lead: str) -> bool:
    rest = cues.HARMLESS.sub("", cues.QUANTIFYING.sub("", masked(lead)[0]))
    return cues.UNIVERSAL.match(lead) is not None and re.search(r"[^\W\d]", rest) is None


def _premise(words: str) -> str:
    """The clause that a formula is drawn from: of "The graph is undirected, so", all but the last word."""
    inferences = list(cues.INFERRING.finditer(words))
    if not inferences or cues.ROLES[Cue.REWRITE].search(words, inferences[-1].end()):
        return ""
    clauses = re.split(r"[.;。；]", words[: inferences[-1].start()])
    return next((clause for clause in reversed(clauses) if cues.BARE.fullmatch(clause) is None), "")


def _is_unread(reason: str) -> bool:
    """Whether a reason may restrict the symbols, in words that were not understood."""
    if any(words.search(reason) for words in (cues.ROLES[Cue.REWRITE], cues.CALCULATING, cues.INTRODUCING)):
        return False
    return re.search(r"[^\W\d]", cues.HARMLESS.sub("", cues.QUANTIFYING.sub("", masked(reason)[0]))) is not None


def _is_spent(lead: str) -> bool:
    """In "for x > 0 the loss is", the cue belongs to the formula in between."""
    _, inline, rest = lead.rpartition(INLINE)
    return bool(inline) and cue_of(rest + DISPLAY) is Cue.NONE and not re.search(r"\b(?:and|or)\W*$|且", rest)


def _is_example(sentence: Sentence) -> bool:
    """The values after the label "Counterexample" hold for that sentence alone."""
    return _COUNTEREXAMPLE.search(sentence.before[-20:]) is not None or bool(_COUNTEREXAMPLE.match(sentence.text))


def setting_of(sentence: Sentence, place: int) -> Setting:
    text, display = sentence.text, sentence.text[place] == DISPLAY
    alone = sentence.starts_paragraph and sentence.ends_paragraph and not re.search(r"\w", text)
    lead = _lead(sentence, place)
    if (display or alone) and not re.search(r"\w", lead):
        earlier = sentence.before.rstrip()
        lead = earlier[-_WINDOW:].rpartition(DISPLAY)[2] if earlier.endswith((":", "：")) or alone else lead
    trail = text[place + 1 : place + _WINDOW].partition(DISPLAY)[0]
    clause = trail if display else re.split(rf"[;；]|{INLINE}.*{INLINE}", trail)[0]
    if (display or not re.search(r"\w", trail)) and _REFERS_BACK.match(sentence.after):
        clause += " " + re.split(rf"{DISPLAY}|(?<=[.。])\s", sentence.after)[0]
    corrected = cues.CORRECTED.search(f"{trail} {sentence.after}".partition(DISPLAY)[0]) is not None
    nearby = sentence.before[-_WINDOW:].rpartition(DISPLAY)[2]
    cue = cue_of(lead + text[place])
    if cue in (Cue.CASE, Cue.ASSUME) and display and _is_spent(lead):
        cue = Cue.NONE
    if cue is Cue.NONE and display and INLINE in lead and cues.BECAUSE.search(lead):
        cue = Cue.DERIVE
    if cue is Cue.NONE and not display and re.match(r"\s*(?:时|時|[:：])", trail):
        cue = Cue.CASE
    universal = (display or cue is Cue.DERIVE) and INLINE in lead and _is_universal(lead)
    around = f"{sentence.before} {text[max(place - _WINDOW, 0) : place]} {trail}"
    approach = f"{nearby} {text[max(place - _WINDOW, 0) : place]}".rpartition(DISPLAY)[2]
    premise = _premise(approach)
    return Setting(
        cue=Cue.DERIVE if universal else cue,
        standalone=display or alone,
        bare=universal or (cue is Cue.DERIVE and len(lead) < 60 and cues.BARE.fullmatch(lead) is not None),
        denied=sentence.asked
        or corrected
        or bool(cues.DENIED_BEFORE.search(lead) or cues.DENIED_AFTER.search(clause))
        or _is_example(sentence),
        continues=display and text[:place].rstrip().endswith(DISPLAY),
        loosely=bool(cues.LOOSELY.search(f"{lead} {trail}") or cues.HELD_FIXED.search(f"{nearby} {lead} {trail}")),
        stationary=cues.STATIONARY.search(f"{nearby} {text[max(place - _WINDOW, 0) : place]}") is not None,
        hinted=_is_hinted(around.replace(lead, "") if universal else around),
        structured=cues.STRUCTURE.search(masked(around)[0]) is not None,
        confined=cues.CONFINING.search(f"{approach} {lead} {trail}") is not None,
        reasoned=any(map(_is_unread, (premise, *cues.REASON.findall(lead), *cues.REASON.findall(trail)))),
        argued=_is_unread(premise) and INLINE not in premise and not cues.ANNOUNCING.search(premise),
        otherwise=re.match(r"\W*(?:otherwise|else|否则|其他)", trail) is not None,
        introduces=DISPLAY not in text[:place]
        and cue in (Cue.DEFINE, Cue.ASSUME, Cue.CASE)
        and bool(cues.INTRODUCING.search(lead)),
        labelled_case=cues.LABELLED_CASE.search(lead) is not None or not re.search(r"[^\W\d]", text),
    )


def _leads_on(text: str, place: int) -> bool:
    """Whether a condition after a formula belongs to the next one, as in "when i = j: …"."""
    clause, display, _ = text[place + 1 :].partition(DISPLAY)
    last = clause.rpartition(INLINE)[2]
    joins = _OPENS_DEFINITION.search(last) or re.search(r"\b(?:and|or|but|while|whereas)\b|而|否则", last)
    explains = re.match(r"\W*(?:where|here|其中|这里|式中)", clause, re.IGNORECASE)
    return bool(display) and not joins and not explains


def reading_order(sentence: Sentence) -> list[int]:
    """What follows a formula under "where" or "if" is taken before it."""
    places, text = sentence.places, sentence.text
    order: list[int] = []
    host = None  # the place in `order` of the formula that is being qualified
    conditional, qualifiers = False, 0
    for at, place in enumerate(places):
        gap = text[places[at - 1] + 1 : place] if at else ""
        if (
            at
            and host is None
            and sentence.formulas[at - 1].links
            and (cues.TRAILING.match(gap) or cues.AFTERTHOUGHT.match(gap))
        ):
            conditional, qualifiers = cue_of(gap + INLINE) is Cue.CASE, 0
            host = None if _leads_on(text, places[at - 1]) else len(order) - 1
        continues = text[place] == INLINE or _OPENS_DEFINITION.search(gap) or cues.CONTINUING.fullmatch(gap)
        signs = {link.relation.sign for link in sentence.formulas[at].links}
        if host is not None and conditional and qualifiers and "=" in signs:
            host = None  # in "… for x > 0 and f(x) = …", the second equation is no condition
        if host is not None and (not continues or cue_of(gap) in (Cue.DERIVE, Cue.REWRITE)):
            host = None
        if host is None:
            order.append(at)
        else:
            order.insert(host, at)
            host, qualifiers = host + 1, qualifiers + 1
    return order
