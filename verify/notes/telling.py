"""A catalogue entry as blocks of text: its setting, its definitions, and each step with its hypotheses and reason."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from derivations.catalogue.model import Comparison, Definition, Derivation, Misfit, Step
from derivations.terms import Term, eq
from derivations.terms.breaking import broken
from verify.notes import evidence
from verify.notes.model import Block, Equation, Paragraph
from verify.notes.notation import introduction
from verify.notes.prose import listed, spoken
from verify.notes.scope import Scope, ranges
from verify.results import Outcome, Result, Verdict

ROOM = 33.0  # ems of a line that are left for a formula beside its number


@dataclass(frozen=True, eq=False)
class Item:
    """A part of an entry, with what the checker made of it if it claims anything."""

    part: Definition | Step | Misfit
    outcome: Outcome | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        """The statement, then its hypotheses."""
        if isinstance(self.part, Step):
            return self.part.claim.statement, *self.part.claim.given
        return (eq(self.part.term, self.part.term.args[0]),) if isinstance(self.part, Definition) else ()

    @property
    def is_result(self) -> bool:
        return isinstance(self.part, Step) and self.part.result

    @property
    def latex(self) -> str:
        if isinstance(self.part, Definition):
            return _definition(self.part.term)
        return self.part.latex if isinstance(self.part, Misfit) else broken(self.terms[0], ROOM)


def _definition(name: Term) -> str:
    """With :=, which tells what is merely named from what is claimed."""
    before, left, after = broken(eq(name, name.args[0]), ROOM).partition(name.latex())
    return before + left + after.replace("=", ":=", 1)


def items(entry: Derivation, result: Result) -> list[Item]:
    outcomes = iter(result.theorems)
    parts = (part for part in entry.parts if not isinstance(part, Comparison))
    return [Item(part, None if isinstance(part, Definition) else next(outcomes)) for part in parts]


def questions(told: Sequence[Item]) -> list[Item]:
    """The results, and the definitions that they need."""
    needed = {part.name for item in told if item.is_result for term in item.terms for part in Scope().undefined([term])}
    return [
        item for item in told if item.is_result or (isinstance(item.part, Definition) and item.part.term.name in needed)
    ]


@dataclass
class Teller:
    """`display` numbers a formula, given the item that it states, or None for a definition that was filled in."""

    scope: Scope
    display: Callable[[str, Item | None], Equation]

    def derivation(self, told: Sequence[Item], opening: str = "", reasons: bool = True) -> Iterator[Block]:
        claims = [item.outcome.hypotheses for item in told if item.outcome]
        standing = [fact for fact in claims[0] if all(fact in facts for facts in claims)] if len(claims) > 1 else []
        if isinstance(told[0].part, Definition):  # its hypotheses may speak of what it is about to define
            names = {item.part.term.name for item in told if isinstance(item.part, Definition)}
            standing = [fact for fact in standing if not _mentions(told, fact, names)]
        declared = self.scope.declare([term for item in told for term in item.terms])
        assumed = f"In this section assume that {listed(map(spoken, standing))}." if standing else ""
        if setting := " ".join(filter(None, (opening, declared, assumed))):
            yield Paragraph(f"**Setting.** {setting}")
        previous: list[str] = []
        for item in told:
            yield from self._introduce(item)
            own = [fact for fact in item.outcome.hypotheses if fact not in standing] if item.outcome else []
            reason = item.part.reason if reasons or not item.outcome else ""
            lead = _condition(item, own, previous, "" if reasons or not item.outcome else "show that")
            lead = lead[:1].upper() + lead[1:]
            yield Paragraph(" ".join(filter(None, (self.scope.declare(item.terms), reason, lead))), leads=True)
            yield self.display(item.latex, item)
            if item.outcome:
                yield from evidence.warning(item.outcome)
                previous = own

    def mistake(self, told: Sequence[Item], answered: bool = True) -> Iterator[Block]:
        for item in told:
            yield from self._introduce(item)
            if item.outcome is None:
                yield from (Paragraph(item.part.reason, leads=True), Equation(item.latex))
                continue
            standing = "is false" if item.outcome.verdict is Verdict.REFUTED else "is listed as a mistake"
            lead = f"The following claim {standing}: {_condition(item, item.outcome.hypotheses)}"
            yield Paragraph(f"{self.scope.declare(item.terms)} {lead}".strip(), leads=True)
            yield Equation(item.latex)
            if answered:
                yield from (Paragraph(item.part.reason), evidence.refutation(item.outcome))

    def _introduce(self, item: Item) -> Iterator[Block]:
        """Define the names that the item uses and the reader has not met, then note what it defines itself."""
        own = item.part.term if isinstance(item.part, Definition) else None
        for name in self.scope.undefined(own.args[:1] if own else item.terms):
            if own is None or name.name != own.name:
                yield Paragraph(f"{self.scope.declare([name])} {introduction(name)}".strip(), leads=True)
                yield self.display(_definition(name), None)
                self.scope.define(name)
        if own:
            self.scope.define(own)


def _mentions(told: Sequence[Item], fact: str, names: set[str]) -> bool:
    stated = [term for item in told for term in item.terms[1:] if term.latex() == fact]
    return any(name.name in names for name in Scope().undefined(stated))


def _condition(item: Item, own: Sequence[str], previous: Sequence[str] = (), ask: str = "") -> str:
    """The words that lead into a formula: the ranges of its indices, and its hypotheses."""
    spans = ranges(item.terms[0]) if isinstance(item.part, Step) else []
    scope = f"for {listed(spans)}" if spans else ""
    if len(previous) > 1 and {*previous} <= {*own}:
        more = [spoken(fact) for fact in own if fact not in previous]
        lead = "under the same hypotheses" + (f", and if also {listed(more)}" if more else "")
        words = [scope, lead, ask]
    elif own:
        words = [scope, f"if {listed(map(spoken, own))}", ask or "then"]
        if not any(map(ranges, item.terms[1:])):  # no hypothesis speaks of the index, so its range can wait
            words = [words[1], " ".join(filter(None, ("" if ask else "then", scope))), ask]
    else:
        words = [scope, ask]
    text = ", ".join(filter(None, words))
    return text + "," * bool(text and not text.endswith(("then", "that")))
