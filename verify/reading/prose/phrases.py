"""A sentence cut into phrases, and the attributes of each that nothing around them puts in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.reading.prose.lexicon import HAD, KINDS, NOUNS, SLIPPERY
from verify.reading.prose.talk import OPERATING, SOME, Tag
from verify.reading.prose.tokens import Token

PRONOUNS = ("it", "they")
SORTS = ("vector", "matrix")  # as in "all vectors have unit length"
NOMINAL = (Tag.NAME, Tag.TERM, Tag.UNKNOWN, Tag.PART)
OPENERS = (Tag.LET, Tag.THEN, Tag.IF, Tag.SINCE, Tag.DOUBT, Tag.STOP)
_LONGEST = 24  # words in a phrase; a longer run is cut, which keeps the work linear
_PARTS = {"row": "rows", "行": "rows", "col": "columns", "列": "columns"}
_SINGULAR = ("is", "has", "a", "an", "the", "denotes", "represents", "的")
_ABSTRACT = ("symmetric", "orthogonal", "idempotent", "independent")
_RELATIVE = ("independent", "uncorrelated", "commuting", "orthogonal", "centred", "standardised")
_UNSURE = ("can", "may", "could", "might", "usually", "often", "typically", "commonly", "可以", "可能", "通常")


@dataclass
class Phrase:
    """Words, and the formulas that they lead up to. `link` is what stands before it: SYMBOL if nothing does."""

    link: Tag
    mood: Tag
    words: list[Token] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)  # the X of "the columns of X"
    unsure: bool = False  # its verb is "may be", "seems to be" or the like

    def having(self, *tags: Tag) -> list[Token]:
        return [word for word in self.words if word.tag in tags]

    def says(self, *texts: str) -> bool:
        return any(word.text in texts for word in self.words)

    @property
    def part(self) -> str:
        """ "The rows" and "each row" are all of them, and "the first row" is not."""
        parts = self.having(Tag.PART)
        if not parts or self.having(Tag.ORDINAL, Tag.UNKNOWN, Tag.TERM) or self.says(*SOME, "two"):
            return ""
        word = parts[-1].text
        whole = self.having(Tag.EACH) or word.endswith("s") or not word.isascii()
        return next((part for start, part in _PARTS.items() if word.startswith(start)), "entries") if whole else ""

    @property
    def noun(self) -> str:
        if nouns := self.having(*NOMINAL):
            return nouns[-1].text
        return next((PRONOUNS[word.text not in ("it", "它")] for word in self.having(Tag.PRONOUN)), "")

    @property
    def is_nominal(self) -> bool:
        return bool(self.noun) or not all(map(is_quality, self.having(Tag.ATTRIBUTE)))


def is_quality(token: Token) -> bool:
    return token.tag is Tag.ATTRIBUTE and token.text not in KINDS and token.text not in NOUNS


def _links(token: Token) -> bool:
    return token.tag.value >= Tag.BE.value


def phrases(found: Sequence[Token]) -> list[Phrase]:
    made = [Phrase(Tag.STOP, Tag.DOUBT if _is_open(found) else Tag.LET)]
    for at, token in enumerate(found):
        last, ahead = made[-1], found[at + 1 : at + 4]
        if token.tag is Tag.SYMBOL:
            last.places.append(token.start)
        elif token.tag in (Tag.AND, Tag.COMMA) and _goes_on(last, ahead):
            continue
        elif _links(token) and not _is_label(made, token):
            reported = token.text == "that" and not last.places and last.having(Tag.UNKNOWN) and _has_subject(ahead)
            mood = _mood(made[0].mood, last.mood, Tag.DOUBT if reported else token.tag)
            made.append(Phrase(token.tag, mood, unsure=token.tag in (Tag.BE, Tag.HAVE) and _is_unsure(last)))
        elif last.places and token.text == "的" and ahead and ahead[0].text in HAD:
            made.append(Phrase(Tag.HAVE, last.mood))
        elif last.places and (_is_label(made, token) or (token.text == "的" and ahead and _is_abstract(ahead))):
            made.append(Phrase(Tag.BE, last.mood))
        elif last.places and token.text == "的":
            last.owners, last.places = last.places, []
        elif token.text != ")" and (last.places or _starts_predicate(last, token, ahead)):
            made.append(Phrase(Tag.SYMBOL, last.mood, [token]))
        elif _starts_object(last, token) or len(last.words) >= _LONGEST:
            made.append(Phrase(Tag.VERB, last.mood, [token]))
        elif not last.places:
            last.words.append(token)
    for first, second in pairwise(made):
        if second.link is Tag.OF and second.places and first.words and (not first.places or first.part):
            first.owners = second.places
    return made


def _is_label(made: Sequence[Phrase], token: Token) -> bool:
    """ "A: a symmetric matrix", as in a list of symbols."""
    return token.text in (":", "：") and len(made) == 1 and bool(made[0].places) and not made[0].words


def _is_abstract(ahead: Sequence[Token]) -> bool:
    """A 的对称性 is that A is symmetric."""
    return is_quality(ahead[0]) and ahead[0].end - ahead[0].start == 3 and ahead[0].text in _ABSTRACT


def _is_open(found: Sequence[Token]) -> bool:
    """A question, or a sentence that ends by taking itself back: "…, but we do not"."""
    ending = [token for token in found[-2:] if token.text not in (".", "。")][-1:]
    return any(token.text in ("?", "？") or token.tag is Tag.NOT for token in ending)


def _has_subject(ahead: Sequence[Token]) -> bool:
    return any(token.tag in (Tag.SYMBOL, Tag.THE, Tag.EACH) for token in ahead[:1])


def _mood(of_sentence: Tag, so_far: Tag, link: Tag) -> Tag:
    if Tag.DOUBT in (of_sentence, link):
        return Tag.DOUBT
    if so_far is Tag.DOUBT:
        return Tag.IF if link in (Tag.COMMA, Tag.STOP, Tag.THEN) else so_far
    if Tag.IF in (so_far, link):
        return Tag.IF
    return link if link is Tag.SINCE else Tag.LET if link in OPENERS else so_far


def _is_unsure(before_verb: Phrase) -> bool:
    adverbial = before_verb.link in (Tag.SYMBOL, Tag.BE) and before_verb.having(Tag.UNKNOWN, Tag.HEDGE)
    return bool(adverbial and not before_verb.places) or before_verb.says(*_UNSURE)


def _goes_on(phrase: Phrase, ahead: Sequence[Token]) -> bool:
    """Whether "and" or a comma stays within a phrase: between two formulas, or between adjectives before a noun."""
    ahead = ahead[1:] if ahead and ahead[0].tag is Tag.AND else ahead
    if not ahead:
        return False
    if phrase.places:
        singular = any(after.text in _SINGULAR for after in ahead[1:2])
        clause = phrase.link in (Tag.LIMIT, Tag.PREPOSITION, Tag.BE) and any(w.tag is Tag.BE for w in ahead[1:2])
        return ahead[0].tag is Tag.SYMBOL and not singular and not clause
    predicate = phrase.link in (Tag.BE, Tag.SYMBOL, Tag.AND, Tag.COMMA) and all(map(is_quality, phrase.words))
    return bool(phrase.words) and is_quality(phrase.words[-1]) and ahead[0].tag is Tag.ATTRIBUTE and not predicate


def _starts_predicate(phrase: Phrase, token: Token, ahead: Sequence[Token]) -> bool:
    """In "the weights sum to one" there is no verb but the attribute."""
    named = phrase.having(Tag.NAME, Tag.PART, Tag.PRONOUN, Tag.UNKNOWN) and phrase.link not in (Tag.BE, Tag.HAVE)
    return bool(named) and is_quality(token) and (not ahead or _links(ahead[0]) or is_quality(ahead[0]))


def _starts_object(phrase: Phrase, token: Token) -> bool:
    """In "the sigmoid squashes a vector x", the article shows that a verb went before."""
    article = token.text in ("a", "an", "the") and bool(phrase.having(*NOMINAL, Tag.ATTRIBUTE))
    return article and not phrase.says(*OPERATING)


def certain(phrase: Phrase, following: Phrase | None) -> Iterator[Token]:
    """`following` is the next phrase, if that may bear on this one."""
    either = not phrase.places and Tag.OR in (phrase.link, following and following.link)
    unsure = phrase.mood is Tag.DOUBT or phrase.unsure or phrase.says(*OPERATING, *_UNSURE * (not phrase.places))
    for at, word in enumerate(phrase.words):
        if word.tag is not Tag.ATTRIBUTE or (either and not word.negated) or _is_possessor(phrase.words[at:]):
            continue
        if word.text == "space" and not any(w.text in ("vector", "matrix", "column", "point") for w in phrase.words):
            continue  # "a subspace of ℝⁿ"
        altered = _is_hedged(phrase, at) or _is_altered(word, phrase.words[at + 1 :], following)
        if word.text in KINDS or not (altered or (unsure and not word.negated)):
            yield word


def _is_possessor(words: Sequence[Token]) -> bool:
    """In 对称矩阵的乘积 it is not the product that is symmetric, or a matrix."""
    return any(noun.text in ("matrix", "vector", "square") and mark.text == "的" for noun, mark in pairwise(words))


def _is_hedged(phrase: Phrase, at: int) -> bool:
    """ "Block diagonal" is not diagonal, nor is "the ridge least squares estimate" the usual one."""
    hedges = [Tag.HEDGE]
    if phrase.words[at].text.startswith("the "):
        hedges += (*NOMINAL, Tag.VERB)
    elif at == 1 and phrase.link in (Tag.BE, Tag.SYMBOL):
        hedges.append(Tag.UNKNOWN)
    return any(earlier.tag in hedges for earlier in phrase.words[max(at - 1, 0) : at])


def _is_altered(word: Token, after: Sequence[Token], following: Phrase | None) -> bool:
    """ "Centred at μ", "independent of time" and "binary entropy" are other things."""
    if after:
        return word.text in SLIPPERY and any(w.tag in (Tag.UNKNOWN, Tag.HEDGE, Tag.TERM) for w in after)
    if following is None:
        return False
    if not is_quality(word):
        return word.text.startswith("the ") and following.link in (Tag.WITH, Tag.LIMIT)
    related = following.link in (Tag.OF, Tag.WITH, Tag.PREPOSITION, Tag.FOR) and not following.having(Tag.ATTRIBUTE)
    return following.link is Tag.LIMIT or (related and word.text in _RELATIVE and not following.having(Tag.EACH))
