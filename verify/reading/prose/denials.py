"""Whether the text stands behind a formula, or quotes it in order to deny it or to ask about it."""

import re
from collections.abc import Iterator

from verify.reading.prose import cues
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.words import DISPLAY, INLINE, Words

_REACH, _NEAR = 600, 70  # letters of the neighbouring sentences
_PREDICATE = 4  # words after a formula in which it may still be the subject
_COUNTEREXAMPLE = re.compile(r"\s*(?:Counterexample|反例)(?:[:：]|[.。]\s*$)")
# What makes a clause negative or unreal, and the negations that leave its formula asserted.
_NEGATIVE = Words(
    r"not|\w+n't|cannot|never|nor|no longer|would|were it|only (?:for|if|when|in)|rarely|seldom|hardly|unless"
    r"|miss(?:es|ing)",
    "不|没有|沒有|未|勿|别|並非|并非|无法|难道|只有|猜",
)
_HARMLESS = Words(
    r"(?:not|\w+n't|cannot|never|no longer)(?: \w+)? (?:depend|chang|matter|involv|contain|appear|affect|need|requir"
    r"|hard"
    r"|difficult|necessar|only|surpris|one|all|contribut|enter|occur|vary|negative|exceed|increas|decreas|assum|zero"
    r"|vanish)\w*"
    r"|would like",
    "不(?:难|妨|等式|变|依赖|含|包含|影响|需要?|仅|同|断|失一般性|相关|为|小于|大于|超过|过|必|要求|动点)|未知|分别"
    "|类别|特别|判别|区别|差别|识别",
)
# Verdicts, which count anywhere in the sentence and in a neighbour that has no formula of its own to judge.
_VERDICTS = Words(
    r"wrong(?:ly)?|false(?! (?:posit|negat|disc|alarm))|incorrect(?:ly)?|invalid|untrue|a (?:\w+ )?mistake"
    r"|errat(?:um|a)"
    r"|(?:not|\w+n't) (?:\w+ )?(?:true|valid|correct|right|hold)|the correction(?! (?:term|factor))"
    r"|forg[eo]t\w*|off by|violated|(?:earlier|previous|first) (?:version|draft|edition|printing)",
    "[是有写算弄搞]错|错的|错误的|有误|不对(?![称角应])|不正确|不成立",
)
_CLAUSE = Words(r"so|hence|thus|therefore|then", "[，；]|所以|因此|于是|从而|则|故")
_ASIDE = Words(
    r"^\W*(?:where|with|for|if|when|as|and|here|provided|in which|so)|since|because",
    r"^\W*(?:其中|这里|由于|因为|当|若|如果|所以|因此)",
)
_CONDITION = Words(r"^\W*(?:if|when|unless) [^,]*(?=,)", r"^\W*(?:如果|若|当)[^，]*(?=，)")
_CONTRAST = Words(r"but|however|although|though|except", "但|然而|可是")


def is_denied(sentence: Sentence, place: int, lead: str, trail: str) -> bool:
    """The words say outright that the formula is false, or is a question."""
    after, display = " ".join(sentence.later)[:_REACH], sentence.text[place] == DISPLAY
    clause = trail if display else re.split(rf"[;；]|{INLINE}.*{INLINE}", trail)[0]
    if (display or not re.search(r"\w", trail)) and cues.REFERRING.search(after):
        clause += " " + re.split(rf"{DISPLAY}|(?<=[.。])\s", after)[0]
    # The values after the label "Counterexample" hold for that sentence alone.
    example = any(_COUNTEREXAMPLE.search(text[-20:]) for text in sentence.earlier[-1:])
    return bool(
        sentence.asked
        or example
        or _COUNTEREXAMPLE.match(sentence.text)
        or any("?" in link.relation.note for link in sentence.formulas[sentence.places.index(place)].links)
        or re.fullmatch(r"\W*[?？]\W*", trail)
        or cues.CORRECTED.search(f"{trail} {after}".partition(DISPLAY)[0])
        or cues.DENIED_BEFORE.search(lead)
        or cues.DENIED_AFTER.search(clause)
    )


def is_questioned(sentence: Sentence, lead: str, trail: str) -> bool:
    """The formula stands in a negative or unreal clause, or beside a verdict. Both are without what was understood."""
    earlier = [_CONDITION.without(text)[-_NEAR:] for text in sentence.earlier[-1:] if DISPLAY not in text]
    later = [text[:_NEAR] for text in sentence.later[:1] if DISPLAY not in text]
    if re.search(r"[✗✘❌]|[?？]\W*$", sentence.text) or any(map(_VERDICTS.search, (lead, trail, *earlier, *later))):
        return True
    return any(_NEGATIVE.search(_HARMLESS.without(clause)) for clause in _own_clauses(lead, trail))


def _own_clauses(lead: str, trail: str) -> Iterator[str]:
    """The words of which the formula is the object or the subject, and any "but" that follows."""
    start = max((found.end() for found in _CLAUSE.finditer(lead)), default=0)
    own = re.split(r"[,;]\s(?=\W*\w)", lead[start:])[-1]
    if not _ASIDE.search(own) and not own.rstrip().endswith(":"):
        yield own
    if not _ASIDE.search(trail):
        yield " ".join(re.split(r"(?<=\w)[,;，；]", trail)[0].split()[:_PREDICATE])
    if contrast := _CONTRAST.search(trail):
        yield trail[contrast.end() :]
