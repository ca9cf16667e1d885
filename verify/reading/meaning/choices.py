"""Ambiguity as data: each reading of a link is a set of answers to the questions that its notation raises."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar, cast

from derivations.terms import Term
from verify.reading.document import Span

Answer = TypeVar("Answer", bound=Hashable)


class ReadingError(Exception):
    """A reading that leads to no claim. The message stands alone."""

    def __init__(self, message: str, code: str = "not-understood", advice: str = "", span: Span | None = None) -> None:
        super().__init__(message)
        self.code, self.advice, self.span = code, advice, span


class UnsupportedError(ReadingError):
    """Notation to which no meaning is given."""


class MisfitError(ReadingError):
    """Shapes that cannot fit. It is `plain` when it comes from adding, multiplying, equating or inverting."""

    def __init__(self, message: str, operands: Iterable[Term] = (), *, plain: bool = False) -> None:
        super().__init__(message, "shape-mismatch")
        self.culprits = {symbol.name for term in operands for symbol in term.free if symbol.op in ("symbol", "random")}
        self.culprits |= {part.name for term in operands for part in term.walk() if part.op == "call"}
        self.plain = plain
        self.within: str | None = None  # the definition in which it arose


class Unknown(str):
    """A doubt about what one name stands for. It does not bear on a step that holds whatever that is."""

    __slots__ = ()


class Overstated(str):
    """A doubt that comes from reading a link as something stronger, which an exact reading would lift."""

    __slots__ = ()


class Trust(Enum):
    """Whether a link that holds only under an answer has passed."""

    ALWAYS = auto()
    AFTER_MISFIT = auto()  # only if the likelier answer gives shapes that do not fit
    TO_FIT = auto()  # likewise, and it is not even tried otherwise
    NEVER = auto()
    EXCUSE = auto()  # never, and it is not even tried unless the likelier answer gives shapes that do not fit


@dataclass(frozen=True)
class Option(Generic[Answer]):
    """`note` tells the author of the answer; `cost` is how unlikely it is."""

    answer: Answer
    note: str = ""
    cost: float = 1
    trust: Trust = Trust.ALWAYS


class Choices:
    """Answers the questions of one reading, and remembers what else could have been said."""

    def __init__(self, decided: Mapping[Hashable, Hashable], habits: Mapping[Hashable, object]) -> None:
        self.decided, self.habits = decided, habits
        self.taken: dict[Hashable, Option[Hashable]] = {}
        self.others: dict[Hashable, list[Option[Hashable]]] = {}

    def copy(self) -> "Choices":
        other = Choices(self.decided, self.habits)
        other.taken = dict(self.taken)
        return other

    def choose(self, question: Hashable, options: Sequence[Option[Answer]]) -> Answer:
        """The first option, unless this reading is one that departs from it."""
        if question not in self.taken:
            chosen = next((o for o in options if question in self.decided and o.answer == self.decided[question]), None)
            offered = cast("list[Option[Hashable]]", list(options))
            self.taken[question] = cast("Option[Hashable]", chosen or options[0])
            self.others[question] = [] if question in self.decided else offered[1:]
        return cast("Answer", self.taken[question].answer)

    def keep_to(self, question: Hashable, options: Sequence[Option[Answer]]) -> Answer:
        """A convention: once the document has used one answer, a link that needs another does not pass."""
        used = [option for option in options if option.answer == self.habits.get(question)]
        others = (Option(o.answer, o.note, o.cost, Trust.NEVER) for o in options if o not in used)
        return self.choose(question, [*used, *others] if used else options)

    def either(self, question: Hashable, likely: bool, yes: str = "", no: str = "", cost: float = 1) -> bool:
        """A question of yes or no. The answer that has served the document so far is the likelier."""
        likely = bool(self.habits.get(question, likely))
        options = [Option(True, yes, cost), Option(False, no, cost)]
        return self.choose(question, options if likely else options[::-1])
