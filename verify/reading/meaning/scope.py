"""The state of one pass over a link: what is bound, which symbols were made, and what the author should be told."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from derivations.terms import ShapeError, Size, Term, as_size
from verify import limits
from verify.reading.context.state import Context, Definition
from verify.reading.meaning.choices import Choices, MisfitError, ReadingError, UnsupportedError
from verify.reading.meaning.sizes import Sizes
from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.kinds import Evidence, Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import NOWHERE
from verify.reading.syntax.tree import Node, Number

Rule = Callable[["Scope", Any], Term]


@dataclass(frozen=True)
class Stance:
    """How a link is being tried."""

    substituting: bool = False  # names that were solved for stand for their solutions
    following: bool = False  # it has premises, which the sides of a definition must not be made to contradict
    differentiating: bool = False
    random: frozenset[Ident] = frozenset()  # the random symbols, if it speaks of expectations
    aliases: Mapping[Ident, Ident] = field(default_factory=dict)  # β̂ is the β of an imposed equation
    opaque: frozenset[Ident] = frozenset()  # names whose definitions are not to be used


@dataclass
class Scope:
    context: Context
    stance: Stance
    rules: Mapping[type, Rule]
    choices: Choices
    evidence: Evidence
    sizes: Sizes
    counts: set[Form]  # names that this reading knows to be sizes
    bound: dict[Form, Term] = field(default_factory=dict)  # parameters and variables
    indices: dict[str, Term] = field(default_factory=dict)
    local: frozenset[str] = frozenset()  # the indices bound in the formula being read
    free_indices: dict[str, Term] = field(default_factory=dict)
    expanding: list[Definition] = field(default_factory=list)
    expanded: list[Definition] = field(default_factory=list)
    symbols: dict[tuple[Form, Kind], Term] = field(default_factory=dict)
    sources: dict[str, set[Key]] = field(default_factory=dict)  # the names behind each symbol
    summed: list[tuple[Size, str]] = field(default_factory=list)  # sums with no limits, and their indices
    conventions: list[Term] = field(default_factory=list)  # hypotheses that the notation itself carries
    notes: list[str] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)  # why a failure would not show the author to be wrong
    unspecified: set[str] = field(default_factory=set)  # functions
    arguments: dict[str, set[Node]] = field(default_factory=dict)  # of the functions that are known in part
    guessed: bool = False  # some notation has a meaning that the document never gave it
    varying: frozenset[Term] = frozenset()  # the variables of the derivatives being taken
    unrolling: frozenset[Form] = frozenset()  # the names whose definitions are being written out
    dependence: Mapping[Ident, Sequence[Callable[["Scope"], Term]]] | None = None  # the arguments of undefined names
    nudges: tuple[tuple[Form, tuple[Term, ...], Term], ...] = ()  # a family, the member that varies, and by how much
    layouts: int = 0  # derivatives whose layout is a convention
    occurrences: Counter[Hashable] = field(default_factory=Counter)
    work: int = 0
    memo: dict[Hashable, Term] | None = None  # shared by the copies of a finished pass, which looked as `settled` says
    settled: tuple[int, int, int] | None = None
    written: Sequence[Node] = ()  # all that is being read
    sides: dict[Node, Term] = field(default_factory=dict)  # the values of the link's own sides
    _reached: list[Node] = field(default_factory=list)

    @property
    def alphabet(self) -> Alphabet:
        return self.context.alphabet

    def value(self, node: Node) -> Term:
        if self.memo is None or self.expanding or isinstance(node, Number):
            return self._value(node)
        key = node, *self.indices.items(), *self.bound.items()
        if (known := self.memo.get(key)) is None:
            before = self.sizes.progress, len(self.symbols), len(self.free_indices)
            known = self._value(node)
            if before == (self.sizes.progress, len(self.symbols), len(self.free_indices)) == self.settled:
                self.memo[key] = known
        return known

    def _value(self, node: Node) -> Term:
        if self.expanding:
            self.charge(1)
        try:
            rule = self.rules.get(type(node))
            if rule is None:
                raise UnsupportedError("a part of it is not an expression")
            try:
                return rule(self, node)
            except ShapeError as error:
                raise MisfitError(str(error)) from None
        except ReadingError as error:
            if isinstance(error, MisfitError) and self.expanding and error.within is None:
                error.within = self.expanding[-1].form.latex
            if error.span is None and not self.expanding and node.span != NOWHERE:
                error.span = node.span
            raise

    def charge(self, parts: int) -> None:
        self.work += parts
        if self.work > limits.READING_NODES:
            raise UnsupportedError(f"its definitions come to more than {limits.READING_NODES:,} parts", "limit")

    def side(self, node: Node) -> Term:
        if node not in self.sides:
            self.sides[node] = self.value(node)
        return self.sides[node]

    def resumed(self) -> "Scope":
        """A copy in which an edited side can be read without reading the rest again."""
        if self.memo is None:
            self.memo, self.settled = {}, (self.sizes.progress, len(self.symbols), len(self.free_indices))
        other = copy(self)
        for slot in ("counts", "free_indices", "expanded", "symbols", "summed", "conventions", "notes", "unsure"):
            setattr(other, slot, copy(getattr(self, slot)))
        other.sizes, other.choices, other.evidence = self.sizes.copy(), self.choices.copy(), self.evidence.copy()
        other.arguments = {name: set(nodes) for name, nodes in self.arguments.items()}
        other.sources = {name: set(keys) for name, keys in self.sources.items()}
        other.sides, other.unspecified, other.occurrences = (
            dict(self.sides),
            set(self.unspecified),
            self.occurrences.copy(),
        )
        other.work = 0
        return other

    def size(self, node: Node) -> Size:
        """The value of a limit or a dimension. Its names are sizes from here on."""
        self.counts.update(form.plain for form in self.alphabet.forms(node) if form.ident.letter not in self.indices)
        try:
            return as_size(value := self.value(node))
        except ShapeError as error:
            if not value.free:
                raise UnsupportedError(str(error), "limit") from None
            raise UnsupportedError("a size or limit is not a whole number made of sizes") from None

    def reached(self) -> list[Node]:
        """What is being read, with the newest definitions of the names in it."""
        if not self._reached:
            names = sorted(self.context.reach(self.context.names(*self.written)))
            newest = (d for name in names for d in self.context.definitions.get(name, [])[:1])
            self._reached = [*self.written, *(definition.bodies[0] for definition in newest)]
        return self._reached

    def occurrence(self, what: Hashable) -> tuple[Hashable, int]:
        """A key that is the same in each pass and differs between occurrences."""
        self.occurrences[what] += 1
        return what, self.occurrences[what]

    @contextmanager
    def binding(self, values: Mapping[Form, Term]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **values}
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def indexing(self, letter: str, index: Term) -> Iterator[None]:
        outer = self.indices, self.local
        self.indices, self.local = {**self.indices, letter: index}, self.local | {letter}
        try:
            yield
        finally:
            self.indices, self.local = outer

    def index_name(self, letter: str) -> str:
        """A name for a new bound index that captures none of those in use."""
        text = "k" if "§" in letter else letter
        taken = {index.name for index in (*self.indices.values(), *self.free_indices.values())}
        taken |= {part.name for term in self.bound.values() for part in term.free}
        taken |= {form.latex for form in self.counts}
        while text in taken:
            text += "'"
        return text
