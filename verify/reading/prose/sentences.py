"""A document as a run of sentences, each with its formulas in place."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from verify.reading.document import Block, Directive, Formula, Heading, Prose
from verify.reading.notation.rewriting import listed, name
from verify.reading.prose.asides import off_the_diagonal, with_asides
from verify.reading.prose.cues import AFTERTHOUGHT, ASKING, CONDITIONAL, OTHERWISE, TRAILING, TURNING
from verify.reading.prose.words import DISPLAY, INLINE, SHAPE
from verify.reading.syntax import parse, spell
from verify.reading.syntax.tree import Group, Number, Parsed, Product, Script, Sum

_LONGEST = 40  # formulas in one sentence; a longer run is cut, which keeps the work linear
_QUESTIONS = 12  # sentences and list items that a question is taken to cover
_PLACEHOLDERS = re.compile("[\ue000-\ue003]")
_ENDS = re.compile(
    r"(\n\n|[。！？]|(?<!\be\.g)(?<!\bi\.e)(?<!\bs\.t)(?<!\bw\.r\.t)(?<!\b[Ee]q)(?<!\bi\.i\.d)[.!?](?=\s|$))"
)
_SPACES = re.compile(r"\s+")
_BESIDE_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) | (?=[\u3000-\u9fff\uff00-\uffef])")
_SMALL_VALUES = {"0": "0", "1": "1", "+1": "1", "-1": "−", r"\pm1": "±", r"\{0,1\}": "⊙", r"\{\pm1\}": "±"}
_SMALL_VALUES |= dict.fromkeys((r"\{-1,1\}", r"\{-1,+1\}", r"\{+1,-1\}", r"\{1,-1\}"), "±")
_LEADS_ON = re.compile(r"[\s,]*(?:[a-z]|[,，])")


@dataclass
class Sentence:
    """`text` has one placeholder for each formula."""

    text: str = ""
    formulas: list[Parsed] = field(default_factory=list)
    plain: str = ""  # the text, with a mark of its own for a formula that is a shape, or 0, 1 or the like
    starts_paragraph: bool = False
    ends_paragraph: bool = False
    earlier: tuple[str, ...] = ()  # the plain text of the sentences that lead up to it
    asked: bool = False  # an earlier sentence of its section asks which formulas are true
    later: tuple[str, ...] = ()  # and of the next two

    @property
    def places(self) -> list[int]:
        return [match.start() for match in _PLACEHOLDERS.finditer(self.text)]


Passage = Sentence | Heading | Directive


def _mark(parsed: Parsed) -> str:
    body = parsed.statements[0].body if len(parsed.statements) == 1 else None
    if parsed.formula.display:
        return DISPLAY
    if isinstance(body, Product) and body.operators == ("times",):
        return SHAPE
    if isinstance(body, Product) and len(body.factors) == 2 and getattr(body.factors[0], "text", "") == "N":
        return "ℕ" if len(listed(getattr(body.factors[1], "body", body))) == 2 else INLINE
    if isinstance(body, Script) and body.base == name("R", "blackboard"):
        return "ℝ"
    small = isinstance(body, Number | Sum | Group) and len(parsed.formula.tokens) < 16
    return _SMALL_VALUES.get(spell(body).replace(" ", ""), INLINE) if small and body else INLINE


def _finished(sentence: Sentence) -> Iterator[Sentence]:
    """With its spaces tidied, and cut where it turns to another case: "… in general, and 2Ax if A is symmetric"."""
    text = _BESIDE_CHINESE.sub("", _SPACES.sub(" ", sentence.text))
    formulas, starts = sentence.formulas, sentence.starts_paragraph
    for turn in TURNING.finditer(text) if len(formulas) > 1 else ():
        at = len(text) - len(turn.string) + turn.start()
        count = len(_PLACEHOLDERS.findall(text, 0, at))
        if formulas[count:] and _turns(text, at, formulas[:count]):
            yield _sentence(text[:at], formulas[:count], starts=starts)
            text, formulas, starts = text[at:], formulas[count:], False
    yield _sentence(text, formulas, starts=starts)


def _turns(text: str, at: int, done: list[Parsed]) -> bool:
    """Whether a new condition follows a finished formula. "f = 1 if x > 0 and f = 0 if not" is one statement."""
    linked = [place.start() for place, parsed in zip(_PLACEHOLDERS.finditer(text), done, strict=False) if parsed.links]
    trailing = bool(linked) and CONDITIONAL.search(text[:at], linked[0]) is not None
    leading = bool(linked) and CONDITIONAL.search(text[: linked[0]]) is not None
    opens = CONDITIONAL.search(text[at:]) or (OTHERWISE.search(text[at:]) if leading else None)
    return (
        bool(linked)
        and opens is not None
        and not trailing
        and (leading or opens.start() > 0 or ";" in text[:at][-2:] or "；" in text[:at][-2:])
    )


def _sentence(text: str, formulas: list[Parsed], *, starts: bool) -> Sentence:
    marks = map(_mark, formulas)
    return Sentence(text, formulas, _PLACEHOLDERS.sub(lambda _: next(marks), text), starts)


class _Cutter:
    """A blank line beside a displayed formula ends nothing: the formula belongs to the words around it."""

    def __init__(self, parser: Callable[[Formula], Parsed]) -> None:
        self.parser = parser
        self.passages: list[Passage] = []
        self.current = Sentence(starts_paragraph=True)
        self.broken = False  # a blank line has been seen, and what follows will show what it ends

    def cut(self, *, paragraph: bool) -> None:
        if self.current.text.strip():
            self.passages += _finished(self.current)
            self.current = Sentence()
        if paragraph:
            self.current.starts_paragraph = True
            last = next((passage for passage in reversed(self.passages[-3:]) if isinstance(passage, Sentence)), None)
            if last is not None:
                last.ends_paragraph = True
        self.broken = False

    def add_words(self, text: str) -> None:
        for piece in _ENDS.split(_PLACEHOLDERS.sub(" ", text)):
            if piece == "\n\n":
                self.broken = True
            elif _ENDS.fullmatch(piece):
                self.current.text += piece
            elif piece.strip():
                self._before_words(piece)
                self.current.text += piece
            elif self.current.text:
                self.current.text += piece

    def _before_words(self, words: str) -> None:
        text = self.current.text.rstrip()
        if text.rstrip(".。").endswith(DISPLAY):
            belongs = AFTERTHOUGHT.search(words) or (
                text.endswith(DISPLAY) and (TRAILING.search(words) or _LEADS_ON.match(words))
            )
            if not belongs:
                self.cut(paragraph=self.broken and words.lstrip()[:1].isupper())
        elif text.rstrip(".。").endswith(INLINE) and self.current.formulas[-1].links and AFTERTHOUGHT.search(words):
            pass
        elif self.broken or (
            text.endswith(tuple(".。!?！？")) and _ENDS.search(text[-8:] + " ", max(len(text[-8:]) - 1, 0))
        ):
            self.cut(paragraph=self.broken)
        self.broken = False

    def add_formula(self, formula: Formula) -> None:
        if not formula.display:
            ended = self.current.text.rstrip().endswith(DISPLAY)
            self.cut(paragraph=self.broken) if ended else self._before_words("")
        if len(self.current.formulas) >= _LONGEST:
            self.cut(paragraph=False)
        self.broken = False
        lead = _PLACEHOLDERS.split(self.current.text[-80:])[-1]
        self.current.text += DISPLAY if formula.display else INLINE
        self.current.formulas.append(off_the_diagonal(with_asides(self.parser(formula)), lead))


def passages(blocks: Iterable[Block], parser: Callable[[Formula], Parsed] = parse) -> list[Passage]:
    cutter = _Cutter(parser)
    for block in blocks:
        if isinstance(block, Prose):
            cutter.add_words(block.text)
        elif isinstance(block, Formula):
            cutter.add_formula(block)
        else:
            cutter.cut(paragraph=isinstance(block, Heading))
            cutter.passages.append(block)
    cutter.cut(paragraph=True)
    for run in _runs(cutter.passages):
        asked = None
        for at, sentence in enumerate(run):
            asked = at if ASKING.search(sentence.text) else asked
            sentence.asked = asked is not None and at - asked <= _QUESTIONS
            sentence.earlier = tuple(other.plain for other in run[max(at - 3, 0) : at])
            sentence.later = tuple(other.plain for other in run[at + 1 : at + 3])
    return cutter.passages


def _runs(found: list[Passage]) -> Iterator[list[Sentence]]:
    """The sentences between one heading and the next."""
    run: list[Sentence] = []
    for passage in found:
        if isinstance(passage, Heading):
            yield run
            run = []
        elif isinstance(passage, Sentence):
            run.append(passage)
    yield run
