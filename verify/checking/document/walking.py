"""The walk through a document. Each heading, directive, sentence and link leaves its mark on the context."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from verify.checking.document.carrying import Cut
from verify.checking.document.chains import Chains
from verify.reading.context.listening import hear
from verify.reading.context.state import Context
from verify.reading.context.survey import context_for
from verify.reading.document import Directive, Document, Heading, Source
from verify.reading.notation.tidying import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import Cue
from verify.reading.prose.sentences import Passage, Sentence, passages
from verify.reading.prose.settings import Setting, reading_order, setting_of
from verify.reading.syntax.tree import Parsed
from verify.results import Result, Verdict

__all__ = ["Walk", "check_document", "context_for"]

_FOR_THE_NEXT_FORMULA = ("assume", "assert", "ignore")
_SURVEYED = ("alphabet", "usage", "valued", "evidence")

Returned = TypeVar("Returned")


@dataclass
class Walk:
    context: Context
    results: list[Result] = field(default_factory=list)
    directed: str = ""  # the verb that waits for the next formula
    section_setting: str = ""  # "ignore" or "denied", until the next heading
    chains: Chains = field(default_factory=Chains)
    source: Source | None = None  # the file or cell of the last sentence with a formula
    cut: Cut = field(default_factory=Cut)

    def perform(self, work: Callable[..., Returned], *inputs: Any) -> Returned:
        """A piece of work, which depends on the context, the chains and its inputs alone."""
        return work(self.context, self.chains, *inputs)

    def take(self, run: Iterable[Passage]) -> list[Result]:
        """Walk on through these passages, and give their results."""
        before = len(self.results)
        for passage in run:
            if isinstance(passage, Heading):
                self.heading(passage)
            elif isinstance(passage, Directive):
                self.directive(passage)
            else:
                self.sentence(passage)
        return self.results[before:]

    def heading(self, heading: Heading) -> None:
        self.context.end_section()
        self.section_setting = "denied" if cues.DENYING_HEADING.search(heading.text) else ""
        self.chains = Chains()

    def directive(self, directive: Directive) -> None:
        sentences = [passage for passage in passages(directive.body) if isinstance(passage, Sentence)]
        formulas = [parsed for sentence in sentences for parsed in sentence.formulas]
        if directive.verb == "reset":
            self._reset(formulas)
        elif directive.verb == "ignore" and any("section" in sentence.text for sentence in sentences):
            self.section_setting = "ignore"
        elif directive.verb in _FOR_THE_NEXT_FORMULA and not formulas:
            self.directed = directive.verb
        elif directive.verb != "ignore":
            kept, start = directive.verb == "assert", len(self.results)
            for sentence in sentences:
                self.sentence(sentence, "assert" if kept else "assume")
            self.results[start:] = [r for r in self.results[start:] if kept or r.outcome.verdict is not Verdict.ASSUMED]

    def _reset(self, formulas: list[Parsed]) -> None:
        old = self.context
        if not formulas:
            self.context = Context(old.alphabet, old.usage, old.valued, old.section + 1)
        for name in old.names(*(tidy(statement) for parsed in formulas for statement in parsed.statements)):
            old.erase(name)

    def sentence(self, sentence: Sentence, verb: str = "") -> None:
        places = sentence.places
        for parsed in sentence.formulas[:1]:
            self._enter(parsed.formula.source)
        settings = self.perform(_listen, sentence, verb, self.section_setting)
        first = next((place for place, parsed in zip(places, sentence.formulas, strict=True) if parsed.links), None)
        if self.directed and first is not None and not verb:
            settings[first], self.directed = replace(settings[first], directed=self.directed), ""
        found = {
            at: self.perform(_judge, sentence.formulas[at], settings[places[at]]) for at in reading_order(sentence)
        }
        self.results += [result for at in sorted(found) for result in found[at]]
        if sentence.ends_paragraph and not verb:
            self.context.end_paragraph()

    def _enter(self, source: Source) -> None:
        """Spans from another file or cell must not be taken for places in this one."""
        if self.source not in (None, source):
            learnt = {name: value for name, value in vars(self.context).items() if name not in _SURVEYED}
            learnt, self.chains = self.cut.carried((learnt, self.chains))
            vars(self.context).update(learnt)
        self.source = source


def _listen(context: Context, _: Chains, sentence: Sentence, verb: str, section: str) -> dict[int, Setting]:
    """Gives the setting of each formula, by its place."""
    settings = {place: _setting(sentence, place, verb, section) for place in sentence.places}
    if section != "ignore":
        hear(context, sentence, settings)
    return settings


def _judge(context: Context, chains: Chains, parsed: Parsed, setting: Setting) -> list[Result]:
    return chains.formula(context, parsed, setting)


def _setting(sentence: Sentence, place: int, verb: str, section: str) -> Setting:
    if verb:
        return Setting(Cue.DERIVE if verb == "assert" else Cue.DEFINE, directed=verb)
    setting = setting_of(sentence, place)
    if section == "ignore":
        return replace(setting, directed="ignore")
    return replace(setting, denied=True) if section else setting


def check_document(document: Document) -> list[Result]:
    """A result for each link, in the order of the document."""
    found = passages(document.blocks)
    formulas = [parsed for passage in found if isinstance(passage, Sentence) for parsed in passage.formulas]
    walk = Walk(context_for(formulas))
    return walk.take(found)
