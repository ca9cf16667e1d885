"""Who is said to be what: a sentence is cut into phrases, and each attribute is given to its subject.

An attribute whose owner is in any doubt is not heard. It is then unread, like a word that is in no table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from verify.reading.prose.lexicon import KINDS, NOUNS
from verify.reading.prose.talk import Tag
from verify.reading.prose.tokens import Token, tokens
from verify.reading.prose.words import INLINE, MASK

PRONOUN = "they"
_NOMINAL = (Tag.NAME, Tag.TERM, Tag.UNKNOWN, Tag.PART)
_UNREAD = (Tag.UNKNOWN, Tag.HEDGE, Tag.NOT)
_OPENERS = (Tag.LET, Tag.THEN, Tag.IF, Tag.SINCE, Tag.DOUBT, Tag.STOP)
_GOVERNING = (Tag.OF, Tag.PREPOSITION, Tag.LIMIT, Tag.FOR, Tag.WITH)
_PARTS = {"row": "rows", "行": "rows", "col": "columns", "列": "columns"}
_OF_NUMBERS = ("positive", "non-negative", "negative", "binary", "two-valued", "independent", "iid", "uncorrelated")
_MEASURES = ("shape", "length")
_POSSESSED = (
    "with mean",
    "with variance",
    "with deviation",
    "of unit length",
    "summing to one",
    "summing to zero",
    "positive on its diagonal",
    "traceless",
    "with an intercept",
    "of equal length",
    "length",
)
# Their sense depends on the noun after them: a negative log, a centred difference, a parallel run.
_SLIPPERY = ("positive", "negative", "centred", "independent", "parallel", "two-valued", "binary", "standardised")


class Subject(NamedTuple):
    """Formulas, by their places, or else a noun that may stand for one. `part` is "rows", "columns" or "entries"."""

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
class Phrase:
    """Words, and the formulas that they lead up to. `link` is what stands before it: SYMBOL if nothing does."""

    link: Tag
    mood: Tag
    words: list[Token] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)  # the X of "the columns of X"

    def having(self, *tags: Tag) -> list[Token]:
        return [word for word in self.words if word.tag in tags]

    @property
    def part(self) -> str:
        """ "The rows" and "each row" are all of them, and "the first row" is not."""
        parts = self.having(Tag.PART)
        if not parts or self.having(Tag.ORDINAL, Tag.UNKNOWN, Tag.TERM) or any(w.text == "some" for w in self.words):
            return ""
        word = parts[-1].text
        whole = self.having(Tag.EACH) or word.endswith("s") or not word.isascii()
        return next((part for start, part in _PARTS.items() if word.startswith(start)), "entries") if whole else ""

    @property
    def noun(self) -> str:
        nouns = self.having(*_NOMINAL)
        return PRONOUN if self.having(Tag.PRONOUN) and not nouns else nouns[-1].text if nouns else ""


@dataclass
class Hearing:
    """What was made of a sentence. `unheard` blanks out what was understood, and `rest` the harmless too."""

    said: list[Said] = field(default_factory=list)
    described: set[int] = field(default_factory=set)  # formulas of which something else was said
    called: list[tuple[str, tuple[int, ...]]] = field(default_factory=list)  # nouns, and the formulas that they name
    unheard: str = ""
    rest: str = ""


def _is_quality(token: Token) -> bool:
    return token.tag is Tag.ATTRIBUTE and token.text not in KINDS and token.text not in NOUNS


def _phrases(found: Sequence[Token]) -> list[Phrase]:
    phrases = [Phrase(Tag.STOP, Tag.DOUBT if found and found[-1].text in "?？" else Tag.LET)]
    for at, token in enumerate(found):
        last, ahead = phrases[-1], found[at + 1 : at + 4]
        if token.tag is Tag.SYMBOL:
            last.places.append(token.start)
        elif token.tag in (Tag.AND, Tag.COMMA) and _goes_on(last, ahead):
            continue
        elif token.tag.value >= Tag.BE.value:
            phrases.append(Phrase(token.tag, _mood(phrases[0].mood, last.mood, token.tag)))
        elif last.places and token.text == "的" and ahead and ahead[0].text in _POSSESSED:
            phrases.append(Phrase(Tag.SYMBOL, last.mood))
        elif last.places and token.text == "的":
            last.owners, last.places = last.places, []
        elif token.text != ")" and (last.places or _starts_predicate(last, token, ahead)):
            phrases.append(Phrase(Tag.SYMBOL, last.mood, [token]))
        elif not last.places:
            last.words.append(token)
    return _possessed(phrases)


def _mood(of_sentence: Tag, so_far: Tag, link: Tag) -> Tag:
    if Tag.DOUBT in (of_sentence, link):
        return Tag.DOUBT
    if so_far is Tag.DOUBT:
        return Tag.IF if link in (Tag.COMMA, Tag.STOP, Tag.THEN) else so_far
    if Tag.IF in (so_far, link):
        return Tag.IF
    return link if link is Tag.SINCE else Tag.LET if link in _OPENERS else so_far


def _goes_on(phrase: Phrase, ahead: Sequence[Token]) -> bool:
    """Whether "and" or a comma stays within a phrase: between two formulas, or between adjectives before a noun."""
    ahead = ahead[1:] if ahead and ahead[0].tag is Tag.AND else ahead
    if not ahead:
        return False
    if phrase.places:
        after = ahead[1] if len(ahead) > 1 else None
        singular = after is not None and (after.text in ("is", "ha", "has", "a", "an", "the", "denotes", "be an", "的"))
        governed = phrase.link in (Tag.OF, Tag.LIMIT, Tag.PREPOSITION, Tag.BE) and after and after.tag is Tag.BE
        return ahead[0].tag is Tag.SYMBOL and not singular and not (governed and phrase.link is not Tag.OF)
    predicate = phrase.link in (Tag.BE, Tag.SYMBOL, Tag.AND, Tag.COMMA) and all(map(_is_quality, phrase.words))
    return bool(phrase.words) and _is_quality(phrase.words[-1]) and ahead[0].tag is Tag.ATTRIBUTE and not predicate


def _starts_predicate(phrase: Phrase, token: Token, ahead: Sequence[Token]) -> bool:
    """In "the weights sum to one" there is no verb but the attribute."""
    named = phrase.having(Tag.NAME, Tag.PART, Tag.PRONOUN, Tag.UNKNOWN) and phrase.link not in (Tag.BE, Tag.HAVE)
    ends = not ahead or ahead[0].tag.value >= Tag.BE.value or _is_quality(ahead[0])
    return bool(named) and _is_quality(token) and ends


def _possessed(phrases: list[Phrase]) -> list[Phrase]:
    """ "The columns of X" is one phrase, and "the columns of the matrix X" says something of X as well."""
    for first, second in pairwise(phrases):
        if second.link is Tag.OF and second.places and first.words and (not first.places or first.part):
            first.owners = second.places
    return phrases


class _Reader:
    """Goes through the phrases, keeping track of the subject and of whether anything has been said of it yet."""

    def __init__(self, text: str) -> None:
        self.text, self.hearing = text, Hearing()
        self.subjects: list[Subject] = []
        self.mentioned: list[int] = []  # the formulas that unread words about the subject may concern
        self.waiting = False  # the subject has had no predicate
        self.troubled = False  # the clause has had a word that was not read
        self.verb = Tag.STOP  # BE or HAVE within a predicate
        self.understood: set[Token] = set()
        self.guessed: set[Token] = set()  # understood, but said of a noun that may name nothing

    def read(self, phrases: Sequence[Phrase]) -> None:
        for at, phrase in enumerate(phrases):
            before, later = phrases[at - 1] if at else None, phrases[at + 1 : at + 3]
            self._attributive(phrase, later)
            if phrase.link in _OPENERS or (phrase.link in (Tag.FOR, Tag.WITH) and self._opens(phrase)):
                self._begin(phrase, later)
            elif phrase.link is Tag.WHICH and before is not None:
                self._relative(phrase, before, later)
            elif phrase.link is Tag.WHOSE:
                self.subjects = [subject._replace(part=phrase.part) for subject in self.subjects if phrase.part]
                self.waiting, self.verb = True, Tag.STOP
                self._unread(phrase)
            elif phrase.link in (Tag.BE, Tag.HAVE):
                self.verb, self.waiting = phrase.link, False
                self._predicate(phrase, later, self.verb)
                if before is not None and phrase.link is Tag.BE:
                    self._inverted(before, phrase)
            elif phrase.link in (Tag.AND, Tag.COMMA, Tag.OR, Tag.SYMBOL) and before is not None:
                self._beside(phrase, before, later)
            elif phrase.link is Tag.OF and before is not None and _lists_entries(before, phrase):
                self.subjects = [subject._replace(part="entries") for subject in self.subjects]
                self._give(phrase, self.subjects, later, kinds=False)
                self._unread(phrase)
            elif phrase.link in (Tag.WITH, Tag.OF) and not (phrase.places and phrase.link is Tag.OF):
                self._predicate(phrase, later, Tag.HAVE)
            else:
                self._object(phrase)

    def _opens(self, phrase: Phrase) -> bool:
        return not self.waiting and (bool(phrase.places) or phrase.link is Tag.FOR or not self.subjects)

    def _begin(self, phrase: Phrase, later: Sequence[Phrase]) -> None:
        self.subjects = [Subject(tuple(phrase.places))] if phrase.places else []
        self.mentioned, self.verb, self.troubled = phrase.places or phrase.owners, Tag.STOP, False
        self.waiting = bool(phrase.places or phrase.noun or phrase.having(Tag.ATTRIBUTE))
        if phrase.owners and phrase.part:
            self.subjects.append(Subject(tuple(phrase.owners), phrase.part))
        elif phrase.part and later and later[0].link is Tag.OF and later[0].having(Tag.NAME):
            self.subjects = [Subject((), phrase.part, later[0].noun)]
        elif not (self.subjects or phrase.owners or phrase.having(Tag.TERM, Tag.ORDINAL, Tag.PART)) and phrase.noun:
            plain = len(phrase.having(Tag.UNKNOWN)) <= (phrase.words[-1].tag is Tag.UNKNOWN)
            self.subjects = [Subject(noun=phrase.noun)] if plain and not any(map(_is_quality, phrase.words)) else []
        if phrase.link is Tag.OR or (later and later[0].link is Tag.OR):
            self.subjects = []
        self._unread(phrase)

    def _relative(self, phrase: Phrase, before: Phrase, later: Sequence[Phrase]) -> None:
        """ "A matrix X that is …" is about X, and "it follows that X is …" starts afresh."""
        if phrase.places or phrase.owners or (phrase.noun and later and later[0].link in (Tag.BE, Tag.HAVE)):
            self._unread(replace(phrase, places=[]))
            self._begin(phrase, later)
            return
        if before.places and before.link is not Tag.OF:
            self.subjects, self.mentioned = [Subject(tuple(before.places))], before.places
        elif before.link not in (Tag.BE, Tag.COMMA, Tag.WITH) and not (before.link is Tag.SYMBOL and self.subjects):
            self.subjects = []
        self._predicate(phrase, later, Tag.BE)

    def _beside(self, phrase: Phrase, before: Phrase, later: Sequence[Phrase]) -> None:
        """After "and", a comma or a formula comes either more about the subject or a new one."""
        verb_follows = bool(later) and later[0].link in (Tag.BE, Tag.HAVE, Tag.SYMBOL)
        definite = phrase.link is Tag.AND and self.verb is Tag.STOP and phrase.having(Tag.THE)
        if phrase.link is Tag.SYMBOL and before.places and before.link in (Tag.WITH, Tag.VERB) and not before.words:
            self.subjects, self.mentioned = [Subject(tuple(before.places))], before.places
        if phrase.link is Tag.SYMBOL and phrase.having(Tag.UNKNOWN):
            self.hearing.described.update(before.places)  # "W preserves length"
        governed = before.link in _GOVERNING and before.places and not any(each.places for each in self.subjects)
        if phrase.link is Tag.AND and self.waiting and governed and phrase.places:
            self._object(phrase)  # "the product of A and B"
        elif phrase.link is Tag.SYMBOL and phrase.part and self.subjects and not phrase.having(Tag.THE):
            self.subjects = [subject._replace(part=phrase.part) for subject in self.subjects]
        elif (
            phrase.places
            or (phrase.owners and phrase.link is not Tag.SYMBOL)
            or definite
            or (
                (phrase.noun or not all(map(_is_quality, phrase.having(Tag.ATTRIBUTE))))
                and (verb_follows or not self.subjects)
            )
        ):
            self._begin(phrase, later)
        elif phrase.link is Tag.SYMBOL and before.places and not self._is_subject(before):
            self._object(phrase)
        elif phrase.words:
            self._predicate(phrase, later, Tag.HAVE if self.verb is Tag.HAVE and phrase.link is Tag.AND else Tag.BE)
            self.waiting &= phrase.link is Tag.COMMA
        elif phrase.link is Tag.COMMA and not (later and later[0].link in (Tag.WHICH, Tag.WHOSE, Tag.WITH, Tag.AND)):
            self.waiting &= verb_follows

    def _is_subject(self, phrase: Phrase) -> bool:
        return any(subject.places == tuple(phrase.places) for subject in self.subjects)

    def _object(self, phrase: Phrase) -> None:
        if not any(subject.places for subject in self.subjects):
            self.mentioned = [*self.mentioned, *phrase.places, *phrase.owners]
            self.hearing.described.update(self.mentioned if self.troubled else ())
        if phrase.link is Tag.VERB:
            self.waiting, self.verb = False, Tag.STOP
            self.subjects = self.subjects if phrase.places or phrase.noun else []
        self._unread(phrase)

    def _attributive(self, phrase: Phrase, later: Sequence[Phrase]) -> None:
        """What stands before a formula is said of it."""
        if not phrase.places:
            return
        subject, nouns = Subject(tuple(phrase.places)), phrase.having(*_NOMINAL, Tag.ATTRIBUTE)
        last = self.text[nouns[-1].start : nouns[-1].end] if nouns else ""
        loose = not (last.isascii() and last.endswith("s"))
        if not phrase.having(Tag.PART) or phrase.link not in (Tag.HAVE, Tag.WITH):
            self._give(phrase, [subject], (), loose=loose)
        self._name(phrase, subject)

    def _name(self, phrase: Phrase, subject: Subject) -> None:
        heard = any(word in self.understood and word.text in NOUNS for word in phrase.words)
        if (phrase.having(Tag.TERM) and not heard) or self._is_unread(phrase):
            self.hearing.described.update(subject.places)
        if phrase.noun and phrase.noun != PRONOUN and subject.places and not subject.part:
            self.hearing.called.append((phrase.noun, subject.places))

    def _predicate(self, phrase: Phrase, later: Sequence[Phrase], verb: Tag) -> None:
        subjects = self.subjects
        if verb is Tag.HAVE and phrase.part:
            subjects = [subject._replace(part=phrase.part) for subject in subjects]
            self._give(phrase, subjects, later, kinds=False)
            if later and later[0].link in (Tag.SYMBOL, Tag.WHICH) and not phrase.places:
                self.subjects = subjects
        elif verb is Tag.HAVE and not (phrase.places or phrase.having(*_NOMINAL)):
            self._give(phrase, subjects, later, kinds=False)
        elif verb is Tag.BE:
            self._give(phrase, subjects, later)
            for subject in subjects:
                self._name(phrase, subject)
            if phrase.places and not phrase.words:
                self.hearing.described.update(place for subject in subjects for place in subject.places)
        self._unread(phrase)

    def _inverted(self, before: Phrase, phrase: Phrase) -> None:
        """ "The hat matrix is H"."""
        bare = phrase.places and not phrase.words and before.link in (*_OPENERS, Tag.COMMA, Tag.AND)
        if bare and not (
            before.places or before.owners or before.having(Tag.PART) or any(map(_is_quality, before.words))
        ):
            self._give(before, [Subject(tuple(phrase.places))], ())

    def _give(
        self,
        phrase: Phrase,
        subjects: Sequence[Subject],
        later: Sequence[Phrase],
        *,
        kinds: bool = True,
        loose: bool = False,
    ) -> None:
        for word in _certain(phrase, later):
            if kinds or word.text in _MEASURES or _is_quality(word):
                self.hearing.said += (Said(subject, word, phrase.mood, loose) for subject in subjects)
                self.understood |= {word} if subjects else set()
                self.guessed |= {word} if _is_quality(word) and not any(each.places for each in subjects) else set()

    def _is_unread(self, phrase: Phrase) -> bool:
        return any(map(self.is_unread, phrase.words))

    def is_unread(self, word: Token) -> bool:
        if word.tag is Tag.ATTRIBUTE:
            return word.text not in KINDS and word not in self.understood
        return word.tag in _UNREAD and word not in self.understood

    def _unread(self, phrase: Phrase) -> None:
        if self._is_unread(phrase) and not (phrase.places and phrase.link not in (Tag.BE, Tag.HAVE, Tag.SYMBOL)):
            self.hearing.described.update(self.mentioned)
            self.troubled = True


def _lists_entries(before: Phrase, phrase: Phrase) -> bool:
    """ "A vector of positive weights"."""
    array = before.link is Tag.BE and any(word.text in ("vector", "column", "matrix") for word in before.words[-1:])
    numbers = any(word.tag is Tag.NAME or word.text == "scalar" for word in phrase.words[-1:])
    return array and numbers and not phrase.places and any(word.text in _OF_NUMBERS for word in phrase.words)


def _certain(phrase: Phrase, later: Sequence[Phrase]) -> Iterator[Token]:
    """The attributes of a phrase that nothing around them puts in doubt."""
    following = later[0] if later else None
    either = phrase.link is Tag.OR or (following is not None and following.link is Tag.OR)
    for at, word in enumerate(phrase.words):
        after = phrase.words[at + 1 :]
        if word.tag is not Tag.ATTRIBUTE or (either and not word.negated and not phrase.places):
            continue
        hedges = (Tag.HEDGE, *_NOMINAL, Tag.VERB) if word.text.startswith("the ") else (Tag.HEDGE,)
        hedged = any(earlier.tag in hedges for earlier in phrase.words[max(at - 1, 0) : at])
        narrowed = (
            not after
            and following is not None
            and following.link in (Tag.LIMIT, Tag.OF, Tag.WITH)
            and _narrows(word, following)
        )
        slippery = word.text in _SLIPPERY and any(other.tag in (Tag.UNKNOWN, Tag.HEDGE) for other in after)
        if word.text in KINDS or not (hedged or narrowed or slippery or phrase.mood is Tag.DOUBT):
            yield word


def _narrows(word: Token, following: Phrase) -> bool:
    """ "Centred at μ" and "independent of time" are other things; "symmetric with full rank" is two."""
    if following.link is Tag.LIMIT:
        return _is_quality(word)
    return word.text in ("independent", "uncorrelated", "commuting") and not following.having(Tag.ATTRIBUTE)


def _blanked(text: str, spans: Sequence[Token]) -> str:
    letters = list(text)
    for token in spans:
        letters[token.start : token.end] = (MASK if char.isalnum() else char for char in text[token.start : token.end])
    return "".join(letters)


@lru_cache(maxsize=1 << 10)
def hearing(text: str) -> Hearing:
    found, reader = tokens(text), _Reader(text)
    reader.read(_phrases(found))
    heard = reader.hearing
    for said in list(heard.said):
        for start, end in said.attribute.details:
            if end - start > 1 and text[end - 1] == INLINE:  # "an eigenvector of the symmetric matrix A"
                inner = hearing(text[start:end]).said
                heard.said += (_moved(each, start)._replace(mood=said.mood) for each in inner)
    for token in filter(reader.is_unread, found):
        heard.described.update(end - 1 for _, end in token.details)
    known = [token for token in found if token in reader.understood or token.text in KINDS]
    harmless = [token for token in found if not reader.is_unread(token) and token not in reader.guessed]
    return replace(heard, unheard=_blanked(text, known), rest=_blanked(text, harmless))


def _moved(said: Said, by: int) -> Said:
    word = said.attribute
    details = tuple((start + by, end + by) for start, end in word.details)
    return said._replace(
        subject=Subject(tuple(place + by for place in said.subject.places)),
        attribute=word._replace(start=word.start + by, end=word.end + by, details=details),
    )
