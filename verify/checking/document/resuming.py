"""Checking a document again after an edit, without doing again what the edit cannot have changed.

The walk is made of pieces of work: listening to a sentence, and judging a formula. Each leaves a trace of what it read
of the context, what it wrote there and what it returned. Where the same sentence or formula meets a context that
reads the same, its trace is played back, moved to the lines on which things now stand.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from verify.checking.document.carrying import Carrier, Mark, Move, Outline, Tick, UnportableError
from verify.checking.document.haste import FirstLook, looking
from verify.checking.document.observing import Cell, Observer, Write, look, write
from verify.checking.document.walking import Walk, context_for
from verify.reading.context.state import FRESH
from verify.reading.document import Block, Directive, Document, Formula
from verify.reading.prose.sentences import Passage, Sentence, passages
from verify.reading.syntax import parse
from verify.reading.syntax.tree import Parsed
from verify.results import Result

Returned = TypeVar("Returned")

# The context's counters, each with the distance from its present value past which earlier values are all alike.
_HORIZONS = {"displays": FRESH + 1, "section": 2, "serial": 1}
_KEPT_FOR = 6  # checks that a trace outlives unused, so that undoing an edit costs nothing
_ALTERNATIVES = 24  # traces of one formula, which may stand in many places
_WRITTEN_LINE = re.compile(r"(?<![\\a-z])line\W*(\d+)")


@dataclass(eq=False)
class _Trace:
    reads: list[tuple[Cell, bool, object]]
    marks: list[Mark]
    pattern: Hashable
    writes: list[Write]
    returned: Any
    used: int  # the number of the last check that it served


@dataclass
class Memory:
    """What the checks of one document leave for the next."""

    checks: int = 0  # that came to their end
    worked: int = 0  # the formulas that the last check judged, as no trace fitted
    traces: dict[Hashable, list[_Trace]] = field(default_factory=dict)
    parses: dict[Hashable, Parsed] = field(default_factory=dict)
    contents: list[tuple[str, ...]] | None = None  # of each passage, in the last check that came to its end

    def parse(self, formula: Formula) -> Parsed:
        known = self.parses.get(formula.content)
        moved = known and Move([known.formula], [formula]).carried(known)
        self.parses[formula.content] = parsed = moved or parse(formula)
        return parsed

    def prune(self, document: Document) -> None:
        recent = ((key, [t for t in traces if self.checks - t.used < _KEPT_FOR]) for key, traces in self.traces.items())
        self.traces = {key: traces for key, traces in recent if traces}
        present = {block.content for block in document.blocks if isinstance(block, Formula)}
        self.parses = {content: parsed for content, parsed in self.parses.items() if content in present}


@dataclass
class _Edit:
    """The formulas that say something new. They are answered together, as soon as the last has been judged."""

    answer: Callable[[list[Result]], None] = lambda _: None
    foretell: Callable[[FirstLook], None] = lambda _: None
    results: dict[int, list[Result]] = field(default_factory=dict)  # by the identity of each, in their order
    done: int = 0

    def holds(self, subject: object) -> bool:
        return isinstance(subject, Parsed) and id(subject.formula) in self.results

    def judged(self, formula: Formula, results: list[Result]) -> None:
        self.results[id(formula)], self.done = results, self.done + 1
        if self.done == len(self.results):
            self.answer([result for found in self.results.values() for result in found])


@dataclass
class _Rewalk(Walk):
    memory: Memory = field(default_factory=Memory)
    written_lines: frozenset[str] = frozenset()  # the author's own "line 3" must not be taken for ours
    pause: Callable[[], None] = lambda: None
    edit: _Edit = field(default_factory=_Edit)

    def perform(self, work: Callable[..., Returned], *inputs: Any) -> Returned:
        self.pause()
        if not self.edit.holds(inputs[0]):
            return self._recalled(work, inputs)
        with looking(self.edit.foretell):
            returned = self._recalled(work, inputs)
        if isinstance(returned, list):
            self.edit.judged(inputs[0].formula, returned)
        return returned

    def _recalled(self, work: Callable[..., Returned], inputs: tuple[Any, ...]) -> Returned:
        for name in _HORIZONS:
            setattr(self.context, name, Tick(name, getattr(self.context, name)))
        state, outline = {"context": self.context, "chains": self.chains}, Outline()
        outline.marks += [getattr(self.context, name) for name in _HORIZONS]
        try:
            traces = self.memory.traces.setdefault((work, outline.of(inputs)), [])
            for trace in traces:
                if (marks := self._fitting(trace, state, outline.marks)) is not None:
                    break
            else:
                trace = self._traced(work, inputs, state, outline.marks)
                traces.sort(key=lambda other: -other.used)
                traces[:], marks = [trace, *traces[: _ALTERNATIVES - 1]], trace.marks
        except UnportableError:
            self.memory.worked += 1
            return super().perform(work, *inputs)
        trace.used, move = self.memory.checks, Move(trace.marks, marks)
        for cell, value in trace.writes:
            write(state, cell, move.carried(value))
        returned: Returned = move.carried(trace.returned)
        return returned

    def _fitting(self, trace: _Trace, state: dict[str, Any], given: list[Mark]) -> list[Mark] | None:
        """The marks that now stand for the trace's own, if the work would go exactly as it did."""
        outline = Outline()
        for cell, whole, seen in trace.reads:
            if _seen(outline, state, cell, whole) != seen:
                return None
        marks = given + outline.marks
        return marks if self._pattern(marks) == trace.pattern else None

    def _traced(self, work: Callable[..., Any], inputs: Any, state: dict[str, Any], given: list[Mark]) -> _Trace:
        observer, outline = Observer(state), Outline()
        try:
            returned = work(observer.view["context"], observer.view["chains"], *inputs)
        except Exception as error:  # it may be a stand-in's failing, so the real context has the last word
            raise UnportableError from error
        if isinstance(returned, list) and any(result.is_fault for result in returned):
            raise UnportableError
        written = [(cell, Carrier().carried(value)) for cell, value in observer.view.writes()]  # this too may read
        reads = [(cell, whole, _seen(outline, state, cell, whole)) for cell, whole in observer.reads.items()]
        marks = given + outline.marks
        cut = Move(marks, marks, cutting=True)
        self.memory.worked += isinstance(returned, list)
        writes = [(cell, cut.carried(value)) for cell, value in written]
        return _Trace(reads, marks, self._pattern(marks), writes, cut.carried(returned), 0)

    def _pattern(self, marks: list[Mark]) -> Hashable:
        """All that the work can have made of its marks: which are the same and, of counts, their order and age."""
        ticks = [(mark.counter, int(mark)) for mark in marks if isinstance(mark, Tick)]
        ranks = {tick: rank for rank, tick in enumerate(sorted(set(ticks)))}
        now = dict(ticks[: len(_HORIZONS)])
        ages = [(min(now[name] - count, _HORIZONS[name]), count > 0, ranks[name, count]) for name, count in ticks]
        lines = [mark for mark in marks if isinstance(mark, str)]
        firsts: dict[str, int] = {}
        same = [
            line if line.split()[1] in self.written_lines else firsts.setdefault(line, len(firsts)) for line in lines
        ]
        formulas = [mark for mark in marks if isinstance(mark, Formula)]
        # A span does not say which file or cell it is in, so formulas from several can only stay where they were.
        apart = len({formula.source for formula in formulas}) > 1
        return (*ages,), (*same,), apart and tuple(formula.span for formula in formulas)


def _seen(outline: Outline, state: dict[str, Any], cell: Cell, whole: bool) -> object:
    value = look(state, cell)
    return outline.of(value) if whole else type(value)


def recheck(
    document: Document,
    memory: Memory,
    answer: Callable[[list[Result]], None],
    pause: Callable[[], None],
    foretell: Callable[[FirstLook], None] = lambda _: None,
) -> list[Result]:
    """The results of `check_document`. `answer` is given those of the edit as soon as they are known,
    and `foretell` before that a first look at each of its links.

    `pause` is called between pieces of work, and may raise to abandon the check; what was done by then is kept.
    """
    memory.worked = 0
    memory.prune(document)
    found = passages(document.blocks, memory.parse)
    context = context_for([parsed for each in found if isinstance(each, Sentence) for parsed in each.formulas])
    words = " ".join(map(_words, document.blocks))
    walk = _Rewalk(context, memory=memory, written_lines=frozenset(_WRITTEN_LINE.findall(words)), pause=pause)
    contents = [_content(passage) for passage in found]
    edited = range(0) if memory.contents is None else _edited(memory.contents, contents)
    old = {
        part for content in (memory.contents or [])[edited.start : edited.stop - len(found) or None] for part in content
    }
    formulas = (parsed.formula for at in edited for parsed in getattr(found[at], "formulas", ()))
    walk.edit = _Edit(answer, foretell, {id(formula): [] for formula in formulas if formula.content not in old})
    walk.take(found[: edited.start])
    results = walk.take(found[edited.start : edited.stop])
    if edited and not walk.edit.results:  # only words or directives have changed
        answer(results)
    walk.take(found[edited.stop :])
    memory.contents, memory.checks = contents, memory.checks + 1
    return walk.results


def _words(block: Block) -> str:
    if isinstance(block, Directive):
        return " ".join(map(_words, block.body))
    return "".join(token.text for token in block.tokens) if isinstance(block, Formula) else block.text


def _content(passage: Passage) -> tuple[str, ...]:
    if isinstance(passage, Sentence):
        return passage.text, *(parsed.formula.content for parsed in passage.formulas)
    return getattr(passage, "verb", ""), _words(passage)


def _shared(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """The length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _edited(old: Sequence[Hashable], new: Sequence[Hashable]) -> range:
    """From the first passage that says something new to the last. One that has only moved is not edited."""
    first = _shared(old, new)
    return range(first, len(new) - _shared(old[first:][::-1], new[first:][::-1]))
