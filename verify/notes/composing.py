"""The course's text and the checked entries, woven into one numbered document."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from derivations.catalogue.model import Derivation
from verify.notes import course, evidence, notation
from verify.notes.course.outline import Chapter, Drawn, Lesson, Passage
from verify.notes.model import Block, Equation, Figure, Mistake, Notes, Paragraph, Section, Target
from verify.notes.prose import listed
from verify.notes.scope import Scope
from verify.notes.telling import Item, Teller, items, questions
from verify.results import Result

# From a figure's name to where its image is, and its caption.
Illustrate = Callable[[str], tuple[str, str]]


def selection(catalogue: Sequence[Derivation], only: Iterable[str]) -> list[Derivation]:
    """The entries asked for, all that they build on, and the known mistakes about any of those."""
    known, wanted = {entry.id: entry for entry in catalogue}, list(only)
    for id in wanted:
        wanted += [used for used in known[id].uses if used not in wanted]
    return [
        entry
        for entry in catalogue
        if not wanted or entry.id in wanted or (entry.expected == "fails" and entry.uses[0] in wanted)
    ]


def compose(
    checked: Sequence[tuple[Derivation, Result]],
    illustrate: Illustrate,
    topics: Sequence[str] = (),
    exercises: bool = False,
) -> Notes:
    """`topics` are the ids that a handout was asked for."""
    placed = {lesson.entry for chapter in course.CHAPTERS for lesson in chapter.lessons}
    if lost := [
        entry.id for entry, _ in checked if (entry.uses[0] if entry.expected == "fails" else entry.id) not in placed
    ]:
        raise LookupError(f"the notes have no place for {listed(lost)}")
    composer = _Composer({entry.id: (entry, result) for entry, result in checked}, illustrate, exercises)
    notes = composer.notes
    if topics:
        notes.subtitle = "; ".join(entry.title for entry, _ in checked if entry.id in topics)
    notes.summary = evidence.summary([result for _, result in checked])
    composer.front_matter()
    for chapter in course.CHAPTERS:
        composer.chapter(chapter, handout=bool(topics))
    if exercises:
        composer.solutions()
    return notes


class _Composer:
    def __init__(
        self, checked: Mapping[str, tuple[Derivation, Result]], illustrate: Illustrate, exercises: bool
    ) -> None:
        self.checked, self.illustrate, self.exercises = checked, illustrate, exercises
        self.items = {id: items(entry, result) for id, (entry, result) in checked.items()}
        self.notes = Notes(course.TITLE, course.SUBTITLE)
        self.scope = Scope()
        self.chapters, self.figures = count(1), count(1)
        self.number, self.equations = "", count(1)  # of the chapter being written
        self.numbers: dict[Item, str] = {}
        self.set: list[tuple[Section, Lesson]] = []  # the exercises, for their solutions

    def front_matter(self) -> None:
        guide = [*course.GUIDE, *course.EXERCISE_GUIDE * self.exercises]
        terms = [term for told in self.items.values() for item in told for term in item.terms]
        self.notes.sections += [
            Section(1, "", "How to read these notes", "guide", [*map(Paragraph, guide)]),
            Section(1, "", "Notation", "notation", [Paragraph(course.NOTATION, leads=True), notation.table(terms)]),
        ]

    def chapter(self, chapter: Chapter, handout: bool) -> None:
        lessons = [lesson for lesson in chapter.lessons if lesson.entry in self.checked]
        if handout and not lessons:
            return
        section = self._open(chapter.name, chapter.title)
        if len(lessons) == len(chapter.lessons):
            section.blocks += map(self._passage, chapter.opening)
        for place, lesson in enumerate(lessons, 1):
            self._lesson(lesson, f"{self.number}.{place}")

    def solutions(self) -> None:
        self._open("solutions", "Solutions")
        self.scope = Scope()
        for asked, lesson in self.set:
            section = Section(2, "", f"Solution {asked.number}: {asked.title}", f"solution-{asked.anchor}")
            self._add(section, f"Solution {asked.number}")
            section.blocks += Teller(self.scope, self._display).derivation(
                self._told(lesson), f"This solves the exercise in [[{asked.anchor}]]."
            )
            section.blocks += self._mistakes(lesson, answered=True, prefix="solution-")

    def _open(self, name: str, title: str) -> Section:
        self.number, self.equations = str(next(self.chapters)), count(1)
        return self._add(Section(1, self.number, title, name), f"Chapter {self.number}")

    def _add(self, section: Section, label: str) -> Section:
        self.notes.sections.append(section)
        self.notes.targets[section.anchor] = Target(label, section.anchor)
        return section

    def _told(self, lesson: Lesson) -> list[Item]:
        return [item for item in self.items[lesson.entry] if lesson.takes(item.terms[0])]

    def _lesson(self, lesson: Lesson, number: str) -> None:
        entry, result = self.checked[lesson.entry]
        told, teller = self._told(lesson), Teller(self.scope, self._display)
        earlier = [f"[[{id}]]" for id in ((entry.id,) if lesson.title else entry.uses) if id in self.notes.targets]
        opening = f"This builds on {listed(earlier)}." if earlier else ""
        anchor = entry.id + "-continued" * bool(lesson.title)
        blocks = self._add(
            section := Section(2, number, lesson.title or entry.title, anchor), f"Section {number}"
        ).blocks
        blocks += map(self._passage, lesson.before)
        if self.exercises:
            blocks.append(Paragraph(f"**Exercise {number}.** When you have tried it, see [[solution-{anchor}]]."))
            self.set.append((section, lesson))
        blocks += teller.derivation(questions(told) if self.exercises else told, opening, reasons=not self.exercises)
        blocks.append(evidence.verdict(result, [item.outcome for item in told if item.outcome]))
        blocks += map(self._passage, lesson.after)
        blocks += self._mistakes(lesson, answered=not self.exercises)
        results = [item for item in self.items[entry.id] if item.is_result]
        for place, item in enumerate(results, 1):
            if shown := self.numbers.get(item):
                self.notes.targets[f"{entry.id}:{place}"] = Target(f"({shown})", f"eq-{shown}")

    def _mistakes(self, lesson: Lesson, answered: bool, prefix: str = "") -> Iterator[Block]:
        for entry, _ in self.checked.values():
            if entry.expected == "fails" and entry.uses[0] == lesson.entry and not lesson.title:
                with self.scope.aside() as inside:
                    blocks = [*Teller(inside, self._unnumbered).mistake(self.items[entry.id], answered)]
                if not answered:
                    blocks.append(Paragraph("*Say why, and find the smallest case that shows it.*"))
                yield Mistake(entry.title, prefix + entry.id, tuple(blocks))

    def _display(self, latex: str, item: Item | None) -> Equation:
        """A formula that a solution repeats keeps the number that it had in the exercise."""
        is_result = item is not None and item.is_result
        if item in self.numbers:
            return Equation(latex, self.numbers[item], "", is_result)
        number = f"{self.number}.{next(self.equations)}"
        if item is not None:
            self.numbers[item] = number
        return Equation(latex, number, f"eq-{number}", is_result)

    @staticmethod
    def _unnumbered(latex: str, item: Item | None) -> Equation:
        return Equation(latex)

    def _passage(self, passage: Passage) -> Block:
        if not isinstance(passage, Drawn):
            return Paragraph(passage) if isinstance(passage, str) else passage
        number, anchor = str(next(self.figures)), f"fig-{passage.name}"
        self.notes.targets[f"fig:{passage.name}"] = Target(f"Figure {number}", anchor)
        return Figure(number, anchor, *self.illustrate(passage.name))
