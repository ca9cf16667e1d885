r"""The syntax tree of a formula: what was written, with spellings unified and no meaning chosen.

Every node keeps the span it was read from. Spans take no part in `==` or `hash`, so nodes serve as keys. TeX's own
braces, spacing, colour, sizes, labels and under- or overbraces leave no node. In the examples, a letter stands for
its `Name` and a digit for its `Number`:

    \mathbf{X}^\top y           Product(Script(Name("X", "bold"), sup=Mark("transpose")), y)
    X^T      X'      X^{-\top}  Script(X, sup=T)    Script(X, sup=Mark("'"))    Script(X, sup=Sum(-Mark("transpose")))
    x_j^{(i)}                   Script(x, sub=j, sup=Group("(", i, ")"))
    x^{(i)^T}   x^{(i)T}        Script(Script(x, sup=Group(i)), sup=T)
    X_{ij}   X_{i,:}            Script(X, sub=Product(i, j))    Script(X, sub=Items(i, Mark(":")))
    \hat\beta_{\text{ols}}      Script(Accent("hat", \beta), sub=Name("ols", "roman"))
    h_\theta(x)^2               Product(Script(h, sub=\theta), Script(Group("(", x, ")"), sup=2))
    p(y|x; w)                   Product(p, Group("(", Items(y, x, w; separators "|", ";"), ")"))
    \|x\|_2^2    ||x||          Script(Group("‖", x, "‖"), sub=2, sup=2)    Group("‖", x, "‖")
    \mathbb{R}^{m \times n}     Script(Name("R", "blackboard"), sup=Product(m, n; operators "times"))
    \mathbb{E}[x]               Product(Name("E", "blackboard"), Group("[", x, "]"))
    \mathbb{1}[z < 1]           Product(Name("1", "blackboard"), Group("[", Chain(z < 1), "]"))
    \log p(x) + 1               Sum(Call("log", Product(p, Group(x))), 1)
    \log(x) y    \log(x)^2      Product(Call("log", Group(x)), y)    Script(Call("log", Group(x)), sup=2)
    \sum_{i=1}^m a_i b + c      Sum(Operator("sum", Chain(i = 1), m, Product(a_i, b)), c)
    \nabla_w f(w)^T v           Operator("nabla", w, None, Product(f, Script(Group(w), sup=T), v))
    \frac{\partial J}{\partial w}   Derivative(J, (w,), prefix=False)
    \frac{d}{dx} f(x) g + h     Sum(Derivative(Product(f, Group(x), g), (x,), prefix=True), h)
    x_1 + \cdots + x_n          Sum(x_1, Mark("dots"), x_n)
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from verify.reading.document import Formula, Span

Found = TypeVar("Found")


@dataclass(frozen=True)
class Node:
    __slots__ = ("__dict__", "_children", "_descendants", "_hash", "_tidy")  # caches, kept apart from the fields
    span: Span = field(compare=False, repr=False, kw_only=True)

    def __getstate__(self) -> dict[str, object]:
        return vars(self)


@dataclass(frozen=True)
class Number(Node):
    """Digits as written: "2", "0.50", "1e-3"; 50% is "0.50". A number with a point may have been rounded."""

    text: str


@dataclass(frozen=True)
class Name(Node):
    r"""A letter ("x", "\theta", "\ell", "\infty") or a word ("RSS", "const", "ridge").

    `font` is "", "bold", "roman", "sans", "calligraphic", "blackboard" or "fraktur". Variant letters stay distinct
    ("\epsilon", "\varepsilon"). A bold or blackboard digit, such as the vector of ones, is a name too.
    """

    text: str
    font: str = ""


@dataclass(frozen=True)
class Mark(Node):
    r"""A sign standing where an operand would.

    "transpose" (`\top`, `\intercal`, an upright or sans T in a superscript), "'" (one for each prime: "''"), "*", "+",
    "-", "dagger", "perp", "circ", ":", "cdot" (a slice or a placeholder), "dots", "vdots", "ddots", "?", "!" (a
    factorial, as a superscript) and "%" (likewise).
    """

    text: str


@dataclass(frozen=True)
class Text(Node):
    """Words among the mathematics that are not a name, as in `1[\\text{x is odd}]` or a case's "otherwise"."""

    text: str


@dataclass(frozen=True)
class Missing(Node):
    """Nothing: an empty cell or pair of brackets, or the side of a relation that stands in another formula."""


@dataclass(frozen=True)
class Unreadable(Node):
    """A side that could not be read. `span` is the whole side and `at` is where reading stopped.

    `code` is "unknown-command", "unbalanced-bracket", "unexpected-token" or "limit".
    """

    code: str
    message: str
    at: Span = field(compare=False)


@dataclass(frozen=True)
class Accent(Node):
    r"""`kind` is "hat", "bar", "tilde", "vec", "dot", "ddot", "check", "breve", "ring" or "underline".

    The body is what the accent covers: `\bar{y_i}` holds the subscript and `\bar{y}_i` does not.
    """

    kind: str
    body: Node


@dataclass(frozen=True)
class Script(Node):
    """A base with a subscript, a superscript or both, in either order. A second superscript nests."""

    base: Node
    sub: Node | None = None
    sup: Node | None = None


@dataclass(frozen=True)
class Group(Node):
    r"""Brackets: "(", "[", "{", "|", "‖", "⟨", "⌊" or "⌈" with their partners; an interval may mix "(" and "]".

    `\left. f \right|_{x=0}` and `f \big|_{x=0}` have "." as `open` and "|" as `close`, under a `Script`.
    """

    open: str
    body: Node
    close: str


@dataclass(frozen=True)
class Items(Node):
    """Two or more items, with one of ",", ";", "|" (given), "‖" (as in a divergence) or ":" between neighbours."""

    items: tuple[Node, ...]
    separators: tuple[str, ...]


@dataclass(frozen=True)
class Sum(Node):
    """Terms, each with its sign: "+", "-", "pm" or "mp", or "cup", "cap", "setminus" or "oplus".

    A leading term with no sign has "+". A negation is a sum of one term.
    """

    terms: tuple[Node, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Product(Node):
    """Two or more factors, with an operator between neighbours.

    "" is juxtaposition, which may be a function's application. The others are "cdot", "times", "*", "/", "odot",
    "circ", "otimes" and "oslash". The list is flat: whether `1/2m` divides by m is left open.
    """

    factors: tuple[Node, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Fraction(Node):
    numerator: Node
    denominator: Node


@dataclass(frozen=True)
class Root(Node):
    body: Node
    degree: Node | None = None


@dataclass(frozen=True)
class Call(Node):
    r"""A function that is known by name, however it was spelled: see `vocabulary.FUNCTIONS`.

    The argument is the `Group` that follows the name. With no bracket, it is the juxtaposed factors up to the next
    function or operator, of which the author may mean only the first. `sub` and `sup` stand on the name: `\log_2`,
    `\sin^2`. A function with no argument is a roman `Name`; `\binom{n}{k}` is "binom" of a group of two items.
    """

    function: str
    argument: Node
    sub: Node | None = None
    sup: Node | None = None


@dataclass(frozen=True)
class Operator(Node):
    r"""A prefix operator over the rest of its product; the author may mean it to reach less far, or past a "+".

    `name` is "sum", "prod", "int", "lim", "min", "max", "sup", "inf", "argmin", "argmax", "bigcup", "bigcap", "nabla"
    or "partial" (`\partial_w f`, or the subdifferential `\partial f`). `\min(a, b)` with no limit is a `Call`.
    A sign right after the operator belongs to its body.
    """

    name: str
    sub: Node | None
    sup: Node | None
    body: Node


@dataclass(frozen=True)
class Derivative(Node):
    r"""Leibniz's notation, with \partial or d, as a fraction or with a slash.

    `variables` are in written order, one for each order: `\partial x^2` gives (x, x), and `\partial x \partial x^T`
    gives (x, Script(x, sup=T)). With `prefix`, the body followed the fraction and reaches as an `Operator`'s does.
    """

    body: Node
    variables: tuple[Node, ...]
    prefix: bool
    partial: bool = True


@dataclass(frozen=True)
class Matrix(Node):
    """Rows of cells, perhaps ragged where there are dots. Its brackets leave no node; a determinant's are a `Group`."""

    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Case(Node):
    """A row of `Cases`. `words` is its text ("if", "or", "otherwise"); `condition` is a `Chain`, `Items` or None."""

    value: Node
    condition: Node | None
    words: str = ""


@dataclass(frozen=True)
class Cases(Node):
    """A value by cases. A braced system of equations that stands alone is read as statements instead."""

    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Relation(Node):
    r"""A relation sign. `note` is what stands over or under it, such as "def", "!" or "i.i.d.".

    `sign` is "=", "!=", "<", "<=", ">", ">=", ":=" (also `\triangleq` and "def" over "=", with "def" as the note),
    "=:", "equiv", "approx", "sim", "propto", "in", "notin", "ni", "subset", "supset", "succ", "succeq", "prec",
    "preceq", "<<", ">>", "<-", "->", "mapsto" or "perp". Within brackets it may also be "implies", "impliedby" or
    "iff".
    """

    sign: str
    note: str = ""


@dataclass(frozen=True)
class Link:
    """One relation sign with the sides around it."""

    left: Node
    relation: Relation
    right: Node

    @property
    def span(self) -> Span:
        """From the sign to the end of the right side."""
        return Span(self.relation.span.start, max(self.relation.span.end, self.right.span.end))


@dataclass(frozen=True)
class Chain(Node):
    r"""Sides with a relation between neighbours. In `a, b \in S` and `i = 1, \dots, n` one side is `Items`."""

    sides: tuple[Node, ...]
    relations: tuple[Relation, ...]

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(map(Link, self.sides, self.relations, self.sides[1:]))


@dataclass(frozen=True)
class Statement(Node):
    r"""A `Chain`, over as many rows as it takes, or an expression that stands alone.

    `joint` is how it follows the statement before: "" for the first, "row", "," (also ";" and a wide space), "text",
    "implies", "impliedby" or "iff". A formula may open with an arrow. `before` and `after` are the words around it
    ("where", "s.t.", "(by symmetry)"), with the source of any mathematics that remarks hold.

    `conditions` are the chains or bare names that qualify it: `(j \ne 0)`, `\forall x`, `\text{if } x > 0`,
    `, \quad i = 1, \dots, n`. The words that bring them in are in `after` or `before`, `\forall` as "for all" and
    `\exists` as "there exists".
    """

    body: Node
    joint: str = ""
    conditions: tuple[Node, ...] = ()
    before: str = ""
    after: str = ""

    @property
    def links(self) -> tuple[Link, ...]:
        return self.body.links if isinstance(self.body, Chain) else ()


@dataclass(frozen=True)
class Parsed:
    r"""All of a formula. `labels` are the arguments of its `\label` and `\tag` commands."""

    formula: Formula
    statements: tuple[Statement, ...]
    labels: tuple[str, ...] = ()

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(link for statement in self.statements for link in statement.links)

    @property
    def problems(self) -> tuple[Unreadable, ...]:
        return tuple(node for top in self.statements for node in walk(top) if isinstance(node, Unreadable))


def remembered(slot: str, work: Callable[[Node], Found]) -> Callable[[Node], Found]:
    """A function of a node whose value is kept in one of the node's slots."""

    def lookup(node: Node) -> Found:
        if (found := getattr(node, slot, None)) is None:
            object.__setattr__(node, slot, found := work(node))
        return found

    return lookup


for _kind in Node.__subclasses__():
    _kind.__hash__ = remembered("_hash", _kind.__hash__)  # type: ignore[assignment, method-assign]

# The nodes directly under a node.
children = remembered("_children", lambda node: _nodes_in(vars(node).values()))


def _nodes_in(values: Iterable[object]) -> tuple[Node, ...]:
    found: list[Node] = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif type(value) is tuple:
            found += _nodes_in(value)
    return tuple(found)


def walk(node: Node) -> Iterator[Node]:
    """A node and all that is under it, parents first."""
    return chain((node,), _descendants(node))


def _gathered(node: Node) -> tuple[Node, ...]:
    found, pending = [], list(children(node)[::-1])
    while pending:
        found.append(current := pending.pop())
        pending += children(current)[::-1]
    return tuple(found)


_descendants = remembered("_descendants", _gathered)
