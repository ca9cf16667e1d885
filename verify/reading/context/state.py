"""The context of a link. Everything in it is syntax, and is given a value afresh in each reading of each link."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from verify.reading.document import Formula
from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.kinds import Evidence, Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.syntax.tree import Case, Node, Product

CANDIDATES = 8  # definitions kept for one name
FRESH = 8  # displayed formulas after which a symbol may be in use for something else
REMEMBERED = 60  # hypotheses, and likewise equations, kept in all
# What a formula does not show by itself, so that saying it of a defined name restricts the symbols in the definition.
_RESTRICTING = ("invertible", "definite", "rank", "symmetric", "positive", "negative", "non-zero", "convex", "diagonal")
FILLED = {"identity": "the identity matrix", "ones": "all ones"}  # special meanings that give a letter its value
FILLED_LETTERS = ("I", r"\mathbb{I}", "Id", "E", "1", r"\mathbb{1}", "e", r"\iota")  # which keep them past a heading


class Life(Enum):
    """How long a hypothesis lasts."""

    STANDING = auto()  # until its symbol is declared again
    CASE = auto()  # until the next case or heading
    PASSING = auto()  # until the end of its paragraph


@dataclass(eq=False)
class Definition:
    """`bodies` are the sides that the name was set equal to. A `solved` name was already in use as a variable."""

    form: Form
    parameters: tuple[Node, ...] | None
    bodies: list[Node]
    where: str
    section: int
    solved: bool = False
    separators: tuple[str, ...] = ()
    kind: Kind | None = None
    noise: Ident | None = None  # in y = Xβ + ε and its converse, the ε
    serial: int = 0
    pieces: tuple[Case, ...] = ()  # of a function that is defined by cases, so far
    made: int = 0  # the number of displayed formulas before it was last stated or used


@dataclass(frozen=True)
class Declaration:
    """A stated kind. A size that was not stated is None; `count` is the number of members of a family."""

    kind: Kind
    rows: Node | None = None
    cols: Node | None = None
    square: bool = False
    count: Node | None = None
    first: int | None = None  # the number of the first entry or member
    section: int = 0
    made: int = 0  # the number of displayed formulas before it was last stated, or a link held under it
    renewed: bool = False  # by a link, and not by the author


@dataclass(frozen=True)
class Tie:
    """The members of a family are the rows or the columns of a matrix, or the entries of a vector."""

    holder: Ident
    by_columns: bool = False


@dataclass(frozen=True)
class Hypothesis:
    """A relation, or the named property of a subject, or of a `part` of it such as its "rows"."""

    subject: Node
    property: str = ""
    life: Life = Life.STANDING
    details: tuple[Node, ...] = ()  # the A and the λ of "an eigenvector of A with eigenvalue λ"
    part: str = ""
    section: int = field(default=0, compare=False)

    def nodes(self) -> tuple[Node, ...]:
        return self.subject, *self.details


@dataclass(frozen=True)
class Equation:
    """An equation that is no identity. Those that were derived from one another share a `group`."""

    left: Node
    right: Node
    told: str  # how a result speaks of it
    group: Hashable
    root: bool = True  # it was imposed, not derived
    life: Life = Life.STANDING
    constraint: bool = False  # it restricts its symbols for good, as QᵀQ = I does
    variables: tuple[Node, ...] = ()  # what was differentiated to get it
    particular: bool = False  # its indices are the link's own, and do not run over all values
    serial: int = 0


@dataclass(frozen=True)
class Slope:
    """A derivative that the document worked out, and may yet set to zero."""

    head: Node
    value: Node
    variables: tuple[Node, ...]
    where: str
    serial: int = 0
    sound: bool = True  # the value was confirmed


def where(formula: Formula, offset: int | None = None) -> str:
    """A place in words: "line 12", or "line 3 of cell 5"."""
    source = formula.source
    line = source.position(formula.span.start if offset is None else offset)[0]
    return f"line {line}" + ("" if source.cell is None else f" of cell {source.cell}")


def word(ident: Ident) -> str:
    """One key for y, Y and their bold forms."""
    return ident._replace(letter=ident.letter.lower(), bold=False).latex


@dataclass
class Context:
    alphabet: Alphabet
    usage: Evidence  # of the whole document
    valued: frozenset[Ident] = frozenset()  # names that stand somewhere with no bracket after them
    section: int = 0
    displays: int = 0
    undecided: int = 0  # the claims in a row, just before, that were not decided
    serial: int = 0
    definitions: dict[Ident, list[Definition]] = field(default_factory=dict)
    declarations: dict[Key, Declaration] = field(default_factory=dict)
    ties: dict[Key, Tie] = field(default_factory=dict)
    specials: dict[Ident, str] = field(default_factory=dict)  # "identity", "ones", "random", "function", "count"
    hypotheses: list[Hypothesis] = field(default_factory=list)
    moments: list[Hypothesis] = field(default_factory=list)  # stated means and covariances
    equations: list[Equation] = field(default_factory=list)
    loss: tuple[Node, tuple[Node, ...]] | None = None  # the last function that could be minimised, and its parameters
    optima: dict[Ident, Node] = field(default_factory=dict)  # names that were defined as an argmin or argmax
    lapsed: tuple[list[Hypothesis], list[Equation]] = field(default_factory=lambda: ([], []))
    qualifiers: dict[Node, Node] = field(default_factory=dict)  # the ranges of indices, for this paragraph
    slopes: list[Slope] = field(default_factory=list)
    variables: list[Node] = field(default_factory=list)  # of derivatives and functions, newest first
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # the last limits of each index
    intercepts: set[str] = field(default_factory=set)  # letters whose entry 0 is 1
    conventions: set[str] = field(default_factory=set)  # "einstein", "expm", "centred"
    habits: dict[Hashable, object] = field(default_factory=dict)  # the choices that have served so far
    together: dict[str, set[str]] = field(default_factory=dict)  # letters that have stood in one expression
    oblong: set[Ident] = field(default_factory=set)  # matrices that have been used with unequal sides
    misshapen: set[Ident] = field(default_factory=set)  # names already blamed for their shapes in this section
    unread: dict[Ident, str] = field(default_factory=dict)  # names of which something was said, and where
    nouns: dict[str, Node] = field(default_factory=dict)  # the symbols that "the weights" and the like stand for
    topic: Node | None = None  # what "it" or "they" would stand for
    family: Node | None = None  # the last that the prose named, as xᵢ
    adrift: str = ""  # a property that this paragraph gave to something which was not identified
    evidence: dict[Node, Evidence] = field(default_factory=dict)

    @property
    def speaks_of_chance(self) -> bool:
        """Whether E(·) is more likely an expectation than an error function."""
        return "moments" in self.conventions or "random" in self.specials.values()

    def evidence_of(self, node: Node) -> Evidence:
        if node not in self.evidence:
            self.evidence[node] = Evidence(self.alphabet, [node])
        return self.evidence[node]

    def subscript_sizes(self, form: Form) -> list[Node | None]:
        r"""The sizes in `I_n` or `1_{m \times n}`."""
        sub = self.alphabet.subscripts.get(form.ident.plain) or (form.sub[0] if form.sub else None)
        crossed = isinstance(sub, Product) and sub.operators == ("times",)
        return [] if sub is None else list(sub.factors) if isinstance(sub, Product) and crossed else [sub]

    def declared(self, key: Key) -> Declaration | None:
        """The declaration of a name, or of the same capital or indexed letter in the other weight."""
        if key in self.declarations:
            return self.declarations[key]
        twin = self.declarations.get(key.twin)
        if twin is None or (twin.kind is Kind.SCALAR and key.ident.bold):
            return None
        return twin if key.ident.bold or key.ident.is_capital or twin.kind is Kind.SCALAR else None

    def is_fresh(self, declaration: Declaration | Definition | None) -> bool:
        return (
            declaration is not None
            and declaration.section == self.section
            and self.displays - declaration.made <= FRESH
        )

    def dated(self, declaration: Declaration) -> Declaration:
        return replace(declaration, section=self.section, made=self.displays, renewed=False)

    def define(self, definition: Definition) -> None:
        self.serial += 1
        definition.serial, definition.made = self.serial, self.displays
        if not definition.solved and definition.noise is None:
            self._supersede(definition.form.ident.plain)
        older = self.definitions.get(definition.form.ident.plain, [])
        self.definitions[definition.form.ident.plain] = [definition, *older[: CANDIDATES - 1]]

    def _supersede(self, name: Ident) -> None:
        """In "the centred data z = …" the words only describe the formula, which must speak for itself."""
        self.hypotheses = [
            h
            for h in self.hypotheses
            if not h.property or any(word in h.property for word in _RESTRICTING) or self.names(h.subject) != {name}
        ]
        if name.is_decorated or self.definitions.get(name):  # the variance of one estimator is not that of the next
            self.moments = [h for h in self.moments if name not in self.names(*h.nodes())]

    def forget(self, ident: Ident) -> None:
        """The name now stands for something new."""
        name = ident.plain
        for noise in {d.noise for d in self.definitions.pop(name, []) if d.noise is not None}:
            self.definitions.pop(noise, None)
        self.moments = [h for h in self.moments if name not in self.names(*h.nodes())]
        self.slopes = [slope for slope in self.slopes if name not in self.names(slope.value)]
        self.oblong.discard(name)
        self.optima.pop(name, None)
        self.together.pop(word(name), None)
        self.habits.pop(("kind", Key(ident)), None)
        self.hypotheses = [h for h in self.hypotheses if name not in self.names(*h.nodes())]
        self.equations = [e for e in self.equations if name not in self.names(e.left, e.right)]
        self.unread.pop(name, None)

    def erase(self, ident: Ident) -> None:
        """Nothing at all is known of the name any more."""
        self.forget(ident)
        self.specials.pop(ident, None)
        self.declarations = {key: known for key, known in self.declarations.items() if key.ident.plain != ident}
        self.ties = {key: tie for key, tie in self.ties.items() if ident not in (key.ident, tie.holder.plain)}

    def names(self, *nodes: Node) -> set[Ident]:
        return {key.ident.plain for node in nodes for key in self.evidence_of(node).present}

    def reach(self, names: set[Ident]) -> set[Ident]:
        """With the names in their definitions."""
        for _ in range(2):
            newest = (d for name in names for d in self.definitions.get(name, [])[:1] if not d.solved)
            names = names | self.names(*(definition.bodies[0] for definition in newest))
        return names

    def suppose(self, hypothesis: Hypothesis) -> None:
        self.hypotheses = [*(h for h in self.hypotheses[-REMEMBERED:] if h != hypothesis), hypothesis]

    def impose(self, equation: Equation) -> None:
        self.serial += 1
        self.equations = [*self.equations[-REMEMBERED:], replace(equation, serial=self.serial)]

    def just_imposed(self) -> bool:
        """Whether the last thing said is a step in solving an equation, so that the next row may follow from it."""
        last = self.equations[-1] if self.equations else None
        return last is not None and last.serial == self.serial and bool(last.variables or not last.root)

    def note_unread(self, names: Iterable[Ident], where: str) -> None:
        self.unread.update(dict.fromkeys(names, where))

    def note_variable(self, variable: Node) -> None:
        self.variables = [variable, *(older for older in self.variables[:8] if older != variable)]

    def lapse(self, life: Life) -> None:
        for hypothesis in (*self.hypotheses, *self.moments):
            if hypothesis.life is life:
                self.note_unread(self.names(hypothesis.subject), "an earlier case")
        self.moments = [h for h in self.moments if h.life is not life]
        ended = [h for h in self.hypotheses if h.life is life], [e for e in self.equations if e.life is life]
        if any(ended):
            self.lapsed = ended
            self.hypotheses = [h for h in self.hypotheses if h.life is not life]
            self.equations = [e for e in self.equations if e.life is not life]

    def revive(self) -> None:
        """ "Under the same hypotheses"."""
        self.hypotheses = [*self.hypotheses, *(h for h in self.lapsed[0] if h not in self.hypotheses)]
        self.equations = [*self.equations, *(e for e in self.lapsed[1] if e not in self.equations)]

    def end_paragraph(self) -> None:
        self.qualifiers, self.adrift = {}, ""
        self.lapse(Life.PASSING)

    def end_section(self) -> None:
        self.section += 1
        self.misshapen, self.optima = set(), {}
        self.end_paragraph()
        self.lapse(Life.CASE)
        self.lapsed = [], []
        self.equations = [equation for equation in self.equations if equation.constraint or equation.variables]
        self.conventions -= {"einstein"}
        self.topic = None
        lent = [name for name, word in self.specials.items() if word in FILLED and name.letter not in FILLED_LETTERS]
        self.specials = {name: word for name, word in self.specials.items() if name not in lent}
        self.note_unread(lent, "an earlier section")
