"""The search for readings of a link: the likeliest answers first, then others, at a rising cost and within a budget."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count

from derivations.terms import ShapeError, Term, as_size, size
from verify import limits
from verify.reading.context.state import Context, Definition, Hypothesis
from verify.reading.meaning import (
    calculus,
    conditions,
    expressions,
    functions,
    integrals,
    matrices,
    optima,
    products,
    series,
)
from verify.reading.meaning.choices import Choices, MisfitError, Option, ReadingError, Trust, UnsupportedError
from verify.reading.meaning.hypotheses import conventional, moments, relevant
from verify.reading.meaning.probability import held_fixed
from verify.reading.meaning.properties import of_functions
from verify.reading.meaning.scope import Rule, Scope, Stance
from verify.reading.meaning.sizes import Sizes
from verify.reading.notation.kinds import Evidence, Kind
from verify.reading.notation.names import COUNT_LETTERS, SIZE_LETTERS, Form, Ident, Key
from verify.reading.notation.rewriting import BINDERS
from verify.reading.syntax import tree
from verify.reading.syntax.tree import Node

_PASSES = 6
_DEAREST = 4.5  # the cost of the least likely reading that is still tried
_FURTHER = 2.3  # and how much dearer than the first that fits


def _operator(scope: Scope, node: tree.Operator) -> Term:
    if node.name in ("nabla", "partial"):
        return calculus.nabla(scope, node)
    if node.name == "int":
        return integrals.integral(scope, node)
    if integrals.is_endless(node):
        return integrals.geometric(scope, node)
    if (optima.is_extreme(scope, node) or node.name in ("argmin", "argmax")) and node.sub is not None:
        return optima.of_quadratic(scope, node)
    if node.name in ("sum", "prod", "min", "max"):
        return series.operator(scope, node)
    what = "limits" if node.name == "lim" else f"{node.name} inside an expression"
    raise UnsupportedError(f"{what} cannot be checked")


def _counting_ahead(rule: Rule) -> Rule:
    """In (1/m) Σᵢ₌₁ᵐ, m is a size. To learn that only at the sum would cost another pass."""

    def counting(scope: Scope, node: Node) -> Term:
        for limit in _upper_limits(node):
            if not scope.alphabet.is_index(limit) and limit.text not in scope.indices:
                scope.counts.add(Form(Ident(limit.text)))
        return rule(scope, node)

    return counting


@lru_cache(maxsize=1 << 10)
def _upper_limits(node: Node) -> tuple[tree.Name, ...]:
    sums = (part for part in tree.walk(node) if isinstance(part, tree.Operator) and part.name in BINDERS)
    ends = (part.sup for part in sums if isinstance(part.sub, tree.Chain))
    return tuple(
        {end: None for end in ends if isinstance(end, tree.Name) and end.text in SIZE_LETTERS and not end.font}
    )


RULES: dict[type, Rule] = {
    tree.Number: expressions.number,
    tree.Name: expressions.name,
    tree.Accent: expressions.name,
    tree.Script: expressions.script,
    tree.Group: expressions.group,
    tree.Sum: _counting_ahead(expressions.total),
    tree.Fraction: expressions.fraction,
    tree.Root: expressions.root,
    tree.Unreadable: expressions.unreadable,
    tree.Product: _counting_ahead(products.multiplied),
    tree.Call: functions.call,
    tree.Operator: _operator,
    tree.Derivative: calculus.leibniz,
    tree.Matrix: matrices.matrix,
    tree.Cases: conditions.by_cases,
}


@dataclass(frozen=True)
class Task:
    """What to read. `build` gives the term and its own hypotheses; `nodes` are all that it reads."""

    nodes: Sequence[Node]
    build: Callable[[Scope], tuple[Term, list[Term]]]
    stance: Stance = field(default_factory=Stance)
    hypotheses: Sequence[Hypothesis] = ()


@dataclass(frozen=True)
class Reading:
    """One meaning of a link. It is not `trusted` if holding under it alone would not be a pass."""

    term: Term
    given: tuple[Term, ...]
    scope: Scope
    decided: Mapping[Hashable, Hashable]
    trusted: bool = True
    cost: float = 0

    @property
    def departures(self) -> list[str]:
        """How it differs from the likeliest reading."""
        taken = self.scope.choices.taken
        return [taken[question].note for question in self.decided if question in taken and taken[question].note]

    @property
    def definitions(self) -> list[Definition]:
        return self.scope.expanded

    @property
    def notes(self) -> tuple[str, ...]:
        defined = (f"{d.form.latex} as defined on {d.where}" for d in self.definitions)
        conventions = (option.note for option in self.scope.choices.taken.values() if option.note)
        return tuple(dict.fromkeys((*defined, *conventions, *self.scope.notes)))


@dataclass(frozen=True)
class Failure:
    error: ReadingError
    scope: Scope
    decided: Mapping[Hashable, Hashable]


def evidence_for(context: Context, nodes: Sequence[Node]) -> Evidence:
    """Of the link, and of the newest definitions of what it names."""
    evidence, seen = Evidence(context.alphabet), set[Ident]()
    pending = list(nodes)
    while pending and len(seen) < limits.READING_ATTEMPTS:
        found = context.evidence_of(pending.pop(0))
        evidence.merge(found)
        for name in sorted({key.ident.plain for key in found.present} - seen):
            seen.add(name)
            newest = context.definitions.get(name, [])[:1]
            pending += [definition.bodies[0] for definition in newest if not definition.solved]
            for definition in newest:
                evidence.note_parameters(definition.parameters or (), context.evidence_of(definition.bodies[0]))
    return evidence


def attempt(context: Context, task: Task, decided: Mapping[Hashable, Hashable]) -> Reading | Failure:
    """Read with the given answers, again and again until the sizes stop changing."""
    sizes, counts = Sizes(), set[Form]()
    evidence, choices = evidence_for(context, task.nodes), Choices(decided, context.habits)
    if task.stance.random and (fixed := held_fixed(context, task.nodes)):
        task = replace(task, stance=replace(task.stance, random=task.stance.random - fixed))
    for _ in range(_PASSES):
        scope = Scope(context, task.stance, RULES, choices, evidence, sizes, counts, written=task.nodes)
        sizes.begin_pass()
        before = sizes.changes, len(counts), len(evidence.present)
        try:
            term, given = _one_pass(scope, task)
        except ReadingError as error:
            if (len(counts), len(evidence.present)) == before[1:] or not _counted_late(scope):
                return Failure(error, scope, decided)
            sizes = Sizes()
            continue
        if before[0] == sizes.changes and not _counted_late(scope):
            return Reading(term, given, scope, decided)
    return Failure(UnsupportedError("its sizes do not settle"), scope, decided)


def edited(reading: Reading, build: Callable[[Scope], Term]) -> Term | None:
    """What a slightly different link states under the same answers and sizes, or None if that takes a new reading."""
    sizes = None
    for _ in range(2):
        scope = reading.scope.resumed()
        scope.sizes = sizes = sizes or scope.sizes
        before = sizes.changes
        term = build(scope)
        if sizes.changes == before:
            return None if _counted_late(scope) else term
    return None


def _counted_late(scope: Scope) -> bool:
    """Whether a name was taken for a real number before it turned out to be a size."""
    return any(
        form in scope.counts and kind is Kind.SCALAR and term.op != "size"
        for (form, kind), term in scope.symbols.items()
    )


def _one_pass(scope: Scope, task: Task) -> tuple[Term, tuple[Term, ...]]:
    try:
        term, given = task.build(scope)
        given += of_functions(scope, task.hypotheses)
        given += (*relevant(scope, task.hypotheses), *moments(scope))
        scope.sizes.settle(scope.choices)
        _count_the_samples(scope)
        _name_a_size(scope)
        given += (*conventional(scope), *scope.sizes.bounds)
        if scope.sizes.bounds and scope.summed:
            scope.unsure.append("a sum with no limits may run over fewer entries than it was taken to")
    except ShapeError as error:
        raise MisfitError(str(error)) from None
    except RecursionError:
        raise UnsupportedError("it is nested too deeply", "limit") from None
    return term, tuple(dict.fromkeys(given))


def _count_the_samples(scope: Scope) -> None:
    """A sum with no limits has n terms, if the link speaks of an n that is the size of nothing else."""
    sides = {side for term in scope.symbols.values() for side in (term.shape.rows, term.shape.cols)}
    taken = {symbol.name for side in sides for symbol in scope.sizes.resolved(side).free_symbols}
    for length, letter in scope.summed:
        habit = scope.context.ranges.get(letter)
        letters = [getattr(habit[1], "text", "")] if habit else []
        for text in (*letters, *COUNT_LETTERS):
            form = Form(Ident(text))
            if scope.sizes.is_unknown(length) and (form, Kind.SCALAR) in scope.symbols and text not in taken:
                scope.counts.add(form)
                scope.sizes.unify(length, as_size(size(text)))
                scope.guessed = True
                taken.add(text)


def _name_a_size(scope: Scope) -> None:
    """In (2π)ⁿ det Σ, with no shapes stated, n may be the size of Σ."""
    sides = {
        (form, at): side
        for (form, _), term in scope.symbols.items()
        for at, side in enumerate((term.shape.rows, term.shape.cols))
    }
    taken = {symbol.name for side in sides.values() for symbol in scope.sizes.resolved(side).free_symbols}
    for form, kind in list(scope.symbols):
        if kind is Kind.SCALAR and form.latex in SIZE_LETTERS and form.latex not in taken:
            nameless = {
                scope.sizes.resolved(side): place for place, side in sides.items() if scope.sizes.is_unknown(side)
            }
            options: list[Option[tuple[Form, int] | None]] = [Option(None)]
            options += (Option(side, f"{form.latex} is a size of {side[0].latex}", 0.9) for side in nameless.values())
            options.sort(key=lambda option: option.answer != scope.context.habits.get(("size of", form)))
            if (place := scope.choices.choose(("size of", form), options)) is not None and place in sides:
                scope.counts.add(form)
                scope.sizes.unify(sides[place], as_size(size(form.latex)))


def _worth_changing(question: Hashable, outcome: Reading | Failure) -> bool:
    """After a failure, only the kinds of the symbols that failed to fit are reconsidered."""
    if isinstance(outcome, Reading) or not (isinstance(question, tuple) and question[0] == "kind"):
        return True
    if not isinstance(outcome.error, MisfitError):
        return False
    key: Key = question[1]
    blamed = {
        source.ident.letter.lower() for name in outcome.error.culprits for source in outcome.scope.sources.get(name, ())
    }
    hidden = not outcome.error.culprits <= outcome.scope.sources.keys()  # a variable stands for other symbols
    return hidden or not blamed or key.ident.letter.lower() in blamed


def readings(context: Context, task: Task, attempts: int = limits.READING_ATTEMPTS) -> Iterator[Reading | Failure]:
    """Each distinct reading and each failure, the cheapest first."""
    order, parts = count(), sum(1 for node in task.nodes for _ in tree.walk(node))
    attempts = min(attempts, 1 + limits.READING_WORK // (1 + parts))
    if any(isinstance(node, tree.Unreadable) for node in task.nodes[:2]):
        attempts = 1  # no answer gives it a value
    queue: list[tuple[float, int, dict[Hashable, Hashable], bool]] = [(0, next(order), {}, True)]
    tried: set[frozenset[tuple[Hashable, Hashable]]] = set()
    found: set[tuple[Term, tuple[Term, ...]]] = set()
    first: Reading | None = None
    made: list[Reading | Failure] = []
    while queue and attempts:
        cost, _, decided, trusted = heapq.heappop(queue)
        if first is not None and cost > first.cost + _FURTHER:
            return
        attempts -= 1
        if alike := next((earlier for earlier in made if _answers_alike(earlier, decided)), None):
            outcome = replace(alike, decided=decided)
        else:
            made.append(outcome := attempt(context, task, decided))
        if isinstance(outcome, Reading):
            if (outcome.term, outcome.given) in found:
                continue
            found.add((outcome.term, outcome.given))
            first = first or (outcome if trusted else None)
            trusted = trusted and first is not None and not _falls_back(outcome, first)
            outcome = Reading(outcome.term, outcome.given, outcome.scope, decided, trusted, cost)
        yield outcome
        if isinstance(outcome, Failure) and outcome.error.code == "limit":
            return
        misfit = isinstance(outcome, Failure) and isinstance(outcome.error, MisfitError)
        for question, options in outcome.scope.choices.others.items():
            for option in options if _worth_changing(question, outcome) else ():
                if option.trust in (Trust.EXCUSE, Trust.TO_FIT) and (first is not None or not misfit):
                    continue
                further = {**decided, question: option.answer}
                if cost + option.cost <= _DEAREST and (mark := frozenset(further.items())) not in tried:
                    tried.add(mark)
                    heapq.heappush(
                        queue, (cost + option.cost, next(order), further, trusted and _holds_up(option, misfit))
                    )


def _answers_alike(earlier: Reading | Failure, decided: Mapping[Hashable, Hashable]) -> bool:
    """Whether the answers differ only on questions that an earlier attempt never came to, and so lead to the same."""
    differing = {question for question, _ in decided.items() ^ earlier.decided.items()}
    return differing.isdisjoint(earlier.scope.choices.taken)


def _holds_up(option: Option[Hashable], after_misfit: bool) -> bool:
    return option.trust is Trust.ALWAYS or (option.trust in (Trust.AFTER_MISFIT, Trust.TO_FIT) and after_misfit)


def _falls_back(reading: Reading, first: Reading) -> bool:
    """Whether it takes a last resort that a likelier reading did without."""
    taken = reading.scope.choices.taken
    return any(
        question in taken and taken[question].trust is not Trust.ALWAYS and first.decided.get(question, taken) != answer
        for question, answer in reading.decided.items()
    )
