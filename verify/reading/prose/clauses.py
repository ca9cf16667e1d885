"""Who is said to be what: each attribute of a sentence is given to its subject.

An attribute whose owner is in any doubt is not heard. It is then unread, like a word that is in no table.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from verify.reading.prose.lexicon import HAD, HARMLESS, KINDS, NOUNS, OF_NUMBERS
from verify.reading.prose.phrases import NOMINAL, OPENERS, PRONOUNS, SORTS, Phrase, certain, is_quality, phrases
from verify.reading.prose.talk import COMPUTING, SOME, Tag
from verify.reading.prose.tokens import Token, tokens
from verify.reading.prose.words import INLINE, MASK

_GOVERNING = (Tag.OF, Tag.PREPOSITION, Tag.LIMIT, Tag.FOR, Tag.WITH)
_VERBS = (Tag.BE, Tag.HAVE)
_TRANSFORMED = ("squared", "cubed", "absolute", "reciprocal", "exponentiated")  # "the squared wᵢ" are not the wᵢ
_LAWS = ("distribution", "gaussian", "normal", "law")  # their mean is that of what is drawn from them


class Subject(NamedTuple):
    """Formulas, by their places, or else a noun that may stand for one. `part` is "rows", "entries", "some", …"""

    places: tuple[int, ...] = ()
    part: str = ""
    noun: str = ""


class Said(NamedTuple):
    """`mood` is IF, SINCE or LET. A `loose` attribute stands before a list, and may be meant of its first item only."""

    subject: Subject
    attribute: Token
    mood: Tag
    loose: bool = False


@dataclass
class Hearing:
    """What was made of a sentence. `unheard` blanks out what was understood, and `rest` the harmless too."""

    said: list[Said] = field(default_factory=list)
    described: set[int] = field(default_factory=set)  # formulas of which something else was said
    vague: set[str] = field(default_factory=set)  # likewise "they", or all of a sort
    called: list[tuple[str, tuple[int, ...]]] = field(default_factory=list)  # nouns, and the formulas that they name
    unheard: str = ""
    rest: str = ""


def _subjects_of(phrase: Phrase, following: Phrase) -> list[Subject]:
    """None for "the Hessian of f", which is no symbol."""
    if Tag.OR in (phrase.link, following.link) or phrase.says(*_TRANSFORMED):
        return []
    some = phrase.says(*SOME) or phrase.having(Tag.ORDINAL)
    each = "each" if phrase.says("each", "every", "每", "每个", "每一个") or phrase.part in ("rows", "columns") else ""
    found = [Subject(tuple(phrase.places), "some" if some else each)] if phrase.places else []
    if phrase.owners and phrase.part:
        return [*found, Subject(tuple(phrase.owners), phrase.part)]
    if phrase.part and following.link is Tag.OF and following.having(Tag.NAME):
        return [Subject((), phrase.part, following.noun)]
    sorts = [word.text for word in phrase.having(Tag.ATTRIBUTE)]
    if (
        not (found or phrase.noun or phrase.owners)
        and phrase.having(Tag.EACH)
        and len(sorts) == 1
        and sorts[0] in SORTS
    ):
        return [Subject(noun=sorts[0])] if following.link is not Tag.OF else []
    qualified = phrase.owners or phrase.having(Tag.TERM, Tag.ORDINAL, Tag.PART) or any(map(is_quality, phrase.words))
    strange = any(word.tag is Tag.UNKNOWN for word in phrase.words[:-1])
    return found or ([Subject((), each, phrase.noun)] if phrase.noun and not (qualified or strange) else [])


def _lists_entries(before: Phrase, phrase: Phrase) -> bool:
    """ "A vector of positive weights"."""
    array = before.link is Tag.BE and any(word.text in ("vector", "column", "matrix") for word in before.words[-1:])
    numbers = any(word.tag is Tag.NAME or word.text == "scalar" for word in phrase.words[-1:])
    return phrase.link is Tag.OF and array and numbers and not phrase.places and phrase.says(*OF_NUMBERS)


class _Reader:
    """Goes through the phrases, keeping track of the subject and of whether anything has been said of it yet."""

    def __init__(self, text: str) -> None:
        self.text, self.hearing = text, Hearing()
        self.before = self.following = Phrase(Tag.STOP, Tag.LET)
        self.subjects: list[Subject] = []
        self.nearest: list[Subject] = []  # what "with" or "which" would be about
        self.mentioned: list[int] = []  # the formulas that unread words about the subject may concern
        self.waiting = False  # the subject has had no predicate
        self.troubled = False  # the clause has had a word that was not read
        self.verb = Tag.STOP  # BE or HAVE within a predicate
        self.understood: set[Token] = set()
        self.guessed: set[Token] = set()  # understood, but said of a noun that may name nothing

    def read(self, found: Sequence[Phrase]) -> None:
        for phrase, following in pairwise([*found, Phrase(Tag.STOP, Tag.LET)]):
            self.following = following
            self._attributive(phrase)
            _STEPS.get(phrase.link, _Reader.object)(self, phrase)
            self._note_unread(phrase)
            self.before = phrase

    def begin(self, phrase: Phrase) -> None:
        self.subjects = self.nearest = _subjects_of(phrase, self.following)
        self.mentioned, self.verb, self.troubled = phrase.places or phrase.owners, Tag.STOP, False
        self.waiting = bool(phrase.places or phrase.owners or phrase.is_nominal)
        self._of_noun(phrase)

    def object(self, phrase: Phrase) -> None:
        vacant = not (self.waiting or self.subjects or self.verb in _VERBS) and self.following.link in _VERBS
        if vacant and (phrase.link is not Tag.VERB or (phrase.having(Tag.THE) and self.before.link in _GOVERNING)):
            return self.begin(phrase)  # "in this basis A is …"
        if not any(subject.places for subject in self.subjects):
            self.mentioned = [*self.mentioned, *phrase.places, *phrase.owners]
            self.hearing.described.update(self.mentioned if self.troubled else ())
        if phrase.link is Tag.VERB:
            self.waiting, self.verb, self.subjects = not self.subjects, Tag.STOP, []
        if not phrase.says(*_LAWS):
            self.nearest = [] if phrase.link is Tag.OF else _subjects_of(phrase, self.following)
        return None

    def purpose(self, phrase: Phrase) -> None:
        """ "For symmetric A" opens a clause, and "the Hessian for w" does not."""
        (self.object if self.waiting else self.begin)(phrase)

    def attachment(self, phrase: Phrase) -> None:
        """ "With" and "of" are about what was last named."""
        if _lists_entries(self.before, phrase):
            self.subjects = self.nearest = [subject._replace(part="entries") for subject in self.nearest]
            self._give(phrase, self.subjects, is_quality)
        elif phrase.link is Tag.WITH and not self.waiting and (phrase.places or not self.nearest):
            self.begin(phrase)
        elif phrase.places:
            self.object(phrase)
        else:
            self.verb = Tag.HAVE if self.verb is not Tag.STOP or phrase.link is Tag.WITH else self.verb
            if self.nearest != self.subjects and any(map(is_quality, phrase.words)):
                self.hearing.described.update(self.mentioned)  # it may have been meant of the subject after all
            self._have(phrase, self.nearest)

    def relative(self, phrase: Phrase) -> None:
        """ "A matrix X that is …" is about X, and "it follows that X is …" starts afresh."""
        if phrase.places or phrase.owners or (phrase.noun and self.following.link in _VERBS):
            self._note_unread(replace(phrase, places=[]))
            return self.begin(phrase)
        self.subjects = self.nearest
        self.mentioned = [place for subject in self.nearest for place in subject.places] or self.mentioned
        return self._be(phrase)

    def possession(self, phrase: Phrase) -> None:
        """ "Whose rows"."""
        self.subjects = self.nearest = [each._replace(part=phrase.part) for each in self.nearest if phrase.part]
        self.waiting, self.verb = True, Tag.STOP
        if phrase.having(Tag.TERM, Tag.ATTRIBUTE) and not phrase.places:
            self.hearing.described.update(self.mentioned)

    def predicate(self, phrase: Phrase) -> None:
        self.verb, self.waiting, self.nearest = phrase.link, False, self.subjects
        if phrase.link is Tag.HAVE:
            return self._have(phrase, self.subjects)
        before = self.before
        bare = phrase.places and not phrase.words and before.link in (*OPENERS, Tag.COMMA, Tag.AND)
        if bare and not (
            before.places or before.owners or before.having(Tag.PART) or any(map(is_quality, before.words))
        ):
            self._give(before, [Subject(tuple(phrase.places))])  # "the hat matrix is H"
        return self._be(phrase)

    def neighbour(self, phrase: Phrase) -> None:
        """After "and" or a comma comes either more about the subject or a new one."""
        governed = self.before.link in _GOVERNING and self.before.places and not any(s.places for s in self.subjects)
        definite = phrase.link is Tag.AND and self.verb is Tag.STOP and phrase.having(Tag.THE)
        if phrase.link is Tag.AND and self.waiting and governed and phrase.places:
            self.object(phrase)  # "the product of A and B"
        elif phrase.link is Tag.AND and self.waiting and self._is_second_subject(phrase):
            first, mentioned = self.subjects, self.mentioned
            self.begin(phrase)
            self.subjects, self.mentioned = [*first, *self.subjects], [*mentioned, *self.mentioned]
        elif phrase.places or phrase.owners or definite or self._is_new(phrase):
            self.begin(phrase)
        elif self.verb is Tag.HAVE and (phrase.part or phrase.says(*HAD)):
            self._have(phrase, self.nearest if self.before.link in (Tag.WITH, Tag.OF) else self.subjects)
        elif phrase.words:
            self._be(phrase)
            self.waiting &= phrase.link is Tag.COMMA
        elif phrase.link is Tag.COMMA:
            self.waiting &= self.following.link in (*_VERBS, Tag.WHICH, Tag.WHOSE, Tag.WITH, Tag.AND)

    def sequel(self, phrase: Phrase) -> None:
        """Words straight after a formula or a noun: "with A symmetric", "W preserves length"."""
        before = self.before
        if before.places and before.link in (Tag.WITH, Tag.VERB) and not before.words and not phrase.places:
            self.subjects, self.mentioned = [Subject(tuple(before.places))], before.places
        if phrase.having(Tag.UNKNOWN):
            self.hearing.described.update(before.places)
        ours = any(before.places in ([], list(subject.places)) for subject in self.subjects) or before.link is Tag.OF
        if phrase.part and ours and not phrase.having(Tag.THE):
            self.subjects = self.nearest = [subject._replace(part=phrase.part) for subject in self.subjects]
        elif phrase.places or self._is_new(phrase):
            self.begin(phrase)
        elif ours and before.places and _opens_with_a_verb(self.text, phrase):
            self.waiting = False  # "X stretches any vector" does not make X one
            self.hearing.described.update(before.places)
        elif ours and (before.places or before.link not in (*_GOVERNING, Tag.VERB) or before.link is Tag.OF):
            self._be(phrase)
            self.waiting &= not phrase.having(Tag.ATTRIBUTE, Tag.UNKNOWN)
        else:
            self._give(phrase, self.nearest if not before.places else [])

    def _is_second_subject(self, phrase: Phrase) -> bool:
        """ "Both y and the columns of X", "the features and the response"."""
        nouns = not (phrase.places or phrase.owners) and any(subject.noun for subject in self.subjects)
        return self.before.link in OPENERS and (nouns or self.before.says("both"))

    def _is_new(self, phrase: Phrase) -> bool:
        verb_follows = self.following.link in (*_VERBS, Tag.SYMBOL) and not self.following.unsure
        return phrase.is_nominal and (verb_follows or not self.subjects)

    def _attributive(self, phrase: Phrase) -> None:
        """What stands before a formula is said of it."""
        if phrase.places:
            subject, nouns = Subject(tuple(phrase.places)), phrase.having(*NOMINAL, Tag.ATTRIBUTE)
            plural = any(self.text[noun.start : noun.end].endswith("s") for noun in nouns[-1:])
            if not phrase.having(Tag.PART) or phrase.link not in (Tag.HAVE, Tag.WITH):
                self._give(
                    phrase, [subject], lambda word: not _ends_in_formula(self.text, word, phrase), loose=not plural
                )
            self._name(phrase, subject)

    def _of_noun(self, phrase: Phrase) -> None:
        """ "For centred data" and "with uncorrelated errors" suppose; "the centred data are …" does not."""
        plain = not (phrase.places or phrase.owners or phrase.having(Tag.THE, Tag.TERM, Tag.UNKNOWN, Tag.PART))
        if plain and phrase.noun and phrase.link in (Tag.FOR, Tag.WITH, Tag.LET):
            self.nearest = [Subject(noun=phrase.noun)]
            self._give(replace(phrase, mood=Tag.IF) if phrase.link is Tag.FOR else phrase, self.nearest, is_quality)

    def _name(self, phrase: Phrase, subject: Subject) -> None:
        heard = any(word in self.understood and word.text in NOUNS for word in phrase.words)
        if (phrase.having(Tag.TERM) and not heard) or any(map(self.is_unread, phrase.words)):
            self.hearing.described.update(subject.places)
        if phrase.having(*NOMINAL) and subject.places and subject.part in ("", "each"):
            self.hearing.called.append((" ".join(word.text for word in phrase.having(*NOMINAL)), subject.places))

    def _be(self, phrase: Phrase) -> None:
        self._give(phrase, self.subjects)
        for subject in self.subjects:
            self._name(phrase, subject)
            if phrase.places and not phrase.words:
                self.hearing.described.update(subject.places)

    def _have(self, phrase: Phrase, owners: list[Subject]) -> None:
        if phrase.part:
            self.nearest = [subject._replace(part=phrase.part) for subject in owners]
            self._give(phrase, self.nearest, is_quality)
            self.subjects = self.nearest if self.following.link is Tag.SYMBOL and not phrase.places else self.subjects
            self.nearest = owners if self.following.link in (Tag.AND, Tag.COMMA) else self.nearest
        elif phrase.places or phrase.having(*NOMINAL) or phrase.says("matrix", "vector"):
            self.nearest = owners if phrase.says(*_LAWS) else []
            self._of_noun(phrase)
        else:
            self._give(phrase, owners, lambda word: word.text in HAD)

    def _give(
        self, phrase: Phrase, subjects: Sequence[Subject], fits: Callable[[Token], bool] = bool, *, loose: bool = False
    ) -> None:
        for word in filter(fits, certain(phrase, None if phrase.places else self.following) if subjects else ()):
            self.hearing.said += (Said(subject, word, phrase.mood, loose) for subject in subjects)
            self.understood.add(word)
            if word.text not in KINDS and not any(subject.places for subject in subjects):
                self.guessed.add(word)

    def is_unread(self, word: Token) -> bool:
        if word.tag is Tag.ATTRIBUTE:
            return word.text not in (*KINDS, *HARMLESS) and word not in self.understood
        return word.tag in (Tag.UNKNOWN, Tag.NOT) or (word.tag is Tag.HEDGE and word.text not in COMPUTING)

    def _note_unread(self, phrase: Phrase) -> None:
        if any(map(self.is_unread, phrase.words)) and not (phrase.places and phrase.link not in (*_VERBS, Tag.SYMBOL)):
            self.hearing.described.update(self.mentioned)
            self.hearing.vague.update(each.noun for each in self.subjects if each.noun in (*PRONOUNS, *SORTS))
            self.troubled = True


_STEPS: dict[Tag, Callable[[_Reader, Phrase], None]] = {
    **dict.fromkeys(OPENERS, _Reader.begin),
    **dict.fromkeys(_VERBS, _Reader.predicate),
    **dict.fromkeys((Tag.WITH, Tag.OF), _Reader.attachment),
    **dict.fromkeys((Tag.AND, Tag.COMMA, Tag.OR), _Reader.neighbour),
    Tag.FOR: _Reader.purpose,
    Tag.WHICH: _Reader.relative,
    Tag.WHOSE: _Reader.possession,
    Tag.SYMBOL: _Reader.sequel,
}


def _opens_with_a_verb(text: str, phrase: Phrase) -> bool:
    """Whether an unknown word in -s is followed by an object such as "any vector"."""
    words = phrase.words
    verb = bool(words) and words[0].tag is Tag.UNKNOWN and text[words[0].end - 1] == "s"
    return verb and any(word.text in KINDS for word in words[1:])


def _ends_in_formula(text: str, word: Token, phrase: Phrase) -> bool:
    """In "with variance σ² (σ is known)", the second formula starts something new."""
    return word is phrase.words[-1] and text[word.end - 1] == INLINE and word.text not in KINDS


def _blanked(text: str, spans: Sequence[Token]) -> str:
    letters = list(text)
    for token in spans:
        letters[token.start : token.end] = (MASK if char.isalnum() else char for char in text[token.start : token.end])
    return "".join(letters)


def _within(text: str, said: Said) -> Iterator[Said]:
    """What is said inside a detail: "an eigenvector of the symmetric matrix A"."""
    for start, end in said.attribute.details:
        for inner in hearing(text[start:end]).said if end - start > 1 and text[end - 1] == INLINE else ():
            word = inner.attribute
            details = tuple((low + start, high + start) for low, high in word.details)
            word = word._replace(start=word.start + start, end=word.end + start, details=details)
            yield Said(Subject((end - 1,)), word, said.mood)


def _deal_out(heard: Hearing, joints: Sequence[int]) -> None:
    """ "A and B are symmetric and diagonal, respectively"."""
    dealt = [said for said in heard.said if len(said.subject.places) > 1 and len(said.attribute.details) < 2]
    dealt = [said for said in dealt if said.attribute.start > said.subject.places[-1]]
    heard.said = [said for said in heard.said if said not in dealt]
    for subject in dict.fromkeys(said.subject for said in dealt):
        ours = {said: bisect(joints, said.attribute.start) for said in dealt if said.subject == subject}
        shares = sorted(set(ours.values()))
        if len(shares) == len(subject.places):
            owners = dict(zip(shares, subject.places, strict=True))
            heard.said += (said._replace(subject=subject._replace(places=(owners[at],))) for said, at in ours.items())
        else:
            heard.said += (said for said in ours if len(shares) == 1 and said.attribute.text in KINDS)
            heard.described.update(subject.places)


@lru_cache(maxsize=1 << 10)
def hearing(text: str) -> Hearing:
    found, reader = tokens(text), _Reader(text)
    reader.read(phrases(found))
    heard = reader.hearing
    if any(token.text in ("respectively", "分别") for token in found):
        _deal_out(heard, [token.start for token in found if token.tag in (Tag.AND, Tag.COMMA)])
    heard.said += [inner for said in heard.said for inner in _within(text, said)]
    for token in filter(reader.is_unread, found):
        heard.described.update(end - 1 for _, end in token.details)
    known = [token for token in found if token in reader.understood or token.text in KINDS]
    harmless = [token for token in found if not reader.is_unread(token) and token not in reader.guessed]
    return replace(heard, unheard=_blanked(text, known), rest=_blanked(text, harmless))
