"""How a sentence presents each of its formulas, and the order in which to take them."""

import re
from dataclasses import dataclass

from verify.reading.prose import cues
from verify.reading.prose.clauses import hearing
from verify.reading.prose.cues import Cue
from verify.reading.prose.denials import is_denied, is_questioned
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.words import DISPLAY, INLINE

_WINDOW = 300
_LETTER = re.compile(r"[^\W\d]")
_CONTINUING = re.compile(r"[\s,，、;]*(?:and|or|和|与|以及|且)?[\s,]*", re.IGNORECASE)
_OPENS_CASE = re.compile(r"\s*(?:时|時|[:：])")
_OPENS_DEFINITION = re.compile(r"(?:where|with|其中|这里|式中)[\s,，:：]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    cue: Cue = Cue.NONE
    standalone: bool = False  # displayed, or a paragraph by itself
    bare: bool = False  # nothing but "Then" brings it in
    denied: bool = False
    questioned: bool = False  # it may be denied: its clause is negative or unreal, or a verdict is near
    continues: bool = False  # it comes straight after another displayed formula
    rescaled: bool = False  # the text says that something is dropped, which may be a factor
    approximate: bool = False
    stationary: bool = False  # the text speaks of setting a derivative to zero, or of solving
    hinted: bool = False  # some word nearby was neither understood nor harmless
    introduces: bool = False  # "let": its symbols are new
    structured: bool = False  # they speak of centring, normalising or the like
    confined: bool = False  # they speak of parallel vectors, binary values, a case of equality or the like
    reasoned: bool = False  # a reason is given for it, in words that were not understood
    argued: bool = False  # "so" draws it from a statement made in words alone
    recalled: bool = False  # the text says that it was given before
    attributed: bool = False  # the text says that others write it so
    derived_as: str = ""  # a key of `cues.DERIVED_AS`
    general: bool = False  # it is said to hold for any values
    changed: bool = False  # the text says that things are different now
    otherwise: bool = False  # it is the last piece of a definition by cases
    labelled_case: bool = False
    directed: str = ""  # the verb of a directive that stands before it

    @property
    def loosely(self) -> bool:
        return self.rescaled or self.approximate


def cue_of(words: str) -> Cue:
    """The last cue in some words; of two that end together, the longer."""
    found = [(m.end(), -m.start(), cue) for cue, pattern in cues.ROLES.items() for m in pattern.finditer(words)]
    last = max(found, key=lambda match: match[:2], default=(0, 0, Cue.NONE))[2]
    lasting = next((cue for cue in cues.LASTING if any(cue is match[2] for match in found)), last)
    return lasting if last in (Cue.DERIVE, Cue.DEFINE) and (lasting is Cue.REWRITE or last is Cue.DERIVE) else last


@dataclass(frozen=True)
class _Stretch:
    """Some words three times over, letter for letter: as written, without what was heard, and only what is unread."""

    text: str = ""
    unheard: str = ""
    rest: str = ""

    @staticmethod
    def of(*plain: str, text: str = "") -> "_Stretch":
        heard = list(map(hearing, plain))
        return _Stretch(text or " ".join(plain), " ".join(h.unheard for h in heard), " ".join(h.rest for h in heard))

    def __getitem__(self, span: slice) -> "_Stretch":
        return _Stretch(self.text[span], self.unheard[span], self.rest[span])

    def __add__(self, other: "_Stretch") -> "_Stretch":
        return _Stretch(f"{self.text} {other.text}", f"{self.unheard} {other.unheard}", f"{self.rest} {other.rest}")

    @property
    def since_display(self) -> "_Stretch":
        return self[self.text.rfind(DISPLAY) + 1 :]

    def until(self, pattern: str) -> "_Stretch":
        found = re.search(pattern, self.text)
        return self[: found.start()] if found else self

    @property
    def is_unread(self) -> bool:
        return _LETTER.search(self.rest) is not None


def _lead(words: _Stretch) -> _Stretch:
    """The words before a formula, back to the last displayed formula that they do not merely continue."""
    while (last := words.text.rfind(DISPLAY)) >= 0:
        if not _CONTINUING.fullmatch(words.text[last + 1 :]):
            return words[last + 1 :]
        words = words[:last]
    return words


def is_hinted(words: str) -> bool:
    """Whether any of some words is neither understood nor harmless."""
    return _Stretch.of(words).is_unread


def _is_bare(words: str) -> bool:
    return not re.search(r"\w", cues.CONCLUDING.without(words))


def _is_universal(lead: _Stretch) -> bool:
    """ "For every real x and y," and nothing more."""
    more = _LETTER.search(cues.QUANTIFYING.without(lead.unheard))
    return INLINE in lead.text and cues.UNIVERSAL.search(lead.text) is not None and not more


def _premise(words: _Stretch) -> _Stretch:
    """The clause that a formula is drawn from: of "The graph is undirected, so", all but the last word."""
    inferences = list(cues.INFERRING.finditer(words.text))
    if not inferences or cues.ROLES[Cue.REWRITE].search(words.text, inferences[-1].end()):
        return _Stretch()
    clauses = re.finditer(r"[^.;。；]+", words.text[: inferences[-1].start()])
    return next(
        (words[slice(*found.span())] for found in reversed(list(clauses)) if not _is_bare(found[0])), _Stretch()
    )


def _reasons(words: _Stretch) -> list[_Stretch]:
    return [words[found.end() :].until(f"[.,;，。；{DISPLAY}]") for found in cues.REASON.finditer(words.text)]


def _is_unread(reason: _Stretch) -> bool:
    """Whether a reason may restrict the symbols, in words that were not understood."""
    harmless = (cues.ROLES[Cue.REWRITE], cues.CALCULATING, cues.INTRODUCING)
    return reason.is_unread and not any(words.search(reason.text) for words in harmless)


def _is_supposed(sentence: Sentence) -> bool:
    """Whether the sentence before makes an assumption in words alone, of which some were not understood."""
    before = (text for text in sentence.earlier[-1:] if INLINE not in text and DISPLAY not in text)
    return any(cues.SUPPOSING.search(text) and is_hinted(text) for text in before)


def _is_spent(lead: str) -> bool:
    """In "for x > 0 the loss is", the cue belongs to the formula in between."""
    _, inline, rest = lead.rpartition(INLINE)
    return bool(inline) and cue_of(rest + DISPLAY) is Cue.NONE and not re.search(r"\b(?:and|or)\W*$|且", rest)


def _cue(lead: str, mark: str, trail: str) -> Cue:
    cue, display = cue_of(lead + mark), mark == DISPLAY
    if cue in (Cue.CASE, Cue.ASSUME) and display and _is_spent(lead):
        cue = Cue.NONE
    if not display and cues.NEEDED_IN_CASE.search(lead):
        return Cue.CASE
    if cue is Cue.NONE and display and INLINE in lead and cues.BECAUSE.search(lead):
        return Cue.DERIVE
    return Cue.CASE if cue is Cue.NONE and not display and _OPENS_CASE.match(trail) else cue


def setting_of(sentence: Sentence, place: int) -> Setting:
    text, display = sentence.text, sentence.text[place] == DISPLAY
    alone = sentence.starts_paragraph and sentence.ends_paragraph and not re.search(r"\w", text)
    whole, earlier = _Stretch.of(sentence.plain, text=text), _Stretch.of(*sentence.earlier)
    before, nearby = whole[max(place - _WINDOW, 0) : place], earlier[-_WINDOW:].since_display
    lead, trail = _lead(before), whole[place + 1 : place + _WINDOW].until(DISPLAY)
    if (
        (display or (alone and not _OPENS_CASE.match(trail.text)))
        and not re.search(r"\w", lead.text)
        and (alone or earlier.text.rstrip().endswith((":", "：")))
    ):
        lead = nearby
    cue = _cue(cues.EXISTING.without(lead.text), text[place], trail.text)
    universal = (display or cue is Cue.DERIVE) and _is_universal(lead)
    around, approach = earlier + before + trail, (nearby + before).since_display
    premise, beside = _premise(approach), lead + trail
    sequel = " ".join((around.text, *sentence.later[:1]))
    held = cues.HELD_FIXED.search((nearby + beside).text) or cues.DETACHED.search(sequel)
    return Setting(
        cue=Cue.DERIVE if universal else cue,
        standalone=display or alone,
        bare=universal or (cue is Cue.DERIVE and len(lead.text) < 60 and _is_bare(lead.text)),
        denied=is_denied(sentence, place, lead.text, trail.text),
        questioned=is_questioned(sentence, lead.unheard, trail.unheard),
        continues=display and text[:place].rstrip().endswith(DISPLAY),
        rescaled=bool(cues.LOOSELY.search(beside.text) or held),
        approximate=cues.APPROXIMATELY.search(beside.text) is not None,
        stationary=cues.STATIONARY.search((nearby + before).unheard) is not None,
        hinted=around.is_unread,
        structured=cues.STRUCTURE.search(around.unheard) is not None,
        confined=cues.CONFINING.search((approach + beside).unheard) is not None,
        reasoned=any(map(_is_unread, (premise, *_reasons(lead), *_reasons(trail)))) or _is_supposed(sentence),
        argued=_is_unread(premise) and INLINE not in premise.text and not cues.ANNOUNCING.search(premise.text),
        recalled=cues.RECALLING.search(lead.text) is not None,
        attributed=cues.ATTRIBUTING.search((approach + trail).text) is not None,
        derived_as=next((name for name, words in cues.DERIVED_AS.items() if words.search(lead.text)), ""),
        general=_is_universal(lead),
        changed=cues.CHANGING.search(lead.text) is not None,
        otherwise=re.match(r"\W*(?:otherwise|else|否则|其他)", trail.text) is not None,
        introduces=DISPLAY not in text[:place]
        and cue in (Cue.DEFINE, Cue.ASSUME, Cue.CASE)
        and bool(cues.INTRODUCING.search(lead.text)),
        labelled_case=cues.LABELLED_CASE.search(lead.text) is not None or not _LETTER.search(text),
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
            and (cues.TRAILING.search(gap) or cues.AFTERTHOUGHT.search(gap))
        ):
            conditional, qualifiers = cue_of(gap + INLINE) is Cue.CASE, 0
            host = None if _leads_on(text, places[at - 1]) else len(order) - 1
        continues = text[place] == INLINE or _OPENS_DEFINITION.search(gap) or _CONTINUING.fullmatch(gap)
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
