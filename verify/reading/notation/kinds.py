"""What the way a name is used says about its kind: scalar, column, row or matrix."""

from collections.abc import Iterable
from enum import Enum, IntEnum
from itertools import pairwise

from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import MINUS_ONE, halves, unwrapped
from verify.reading.syntax.tree import (
    Call,
    Fraction,
    Group,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Root,
    Script,
    Sum,
    walk,
)

_DOTTED = {("w", "x"), (r"\theta", "x"), (r"\beta", "x")}  # pairs whose · is an inner product
_MAPS = {
    "W": tuple("xhazuvXA"),
    "A": tuple("xuv"),
    "X": ("w", "W", r"\theta", r"\beta"),
}  # matrices, with their usual vectors
_FEATURES = (r"\phi", r"\varphi", r"\psi")
CALLED = "()"  # ends the pattern of a key that stands for a function's values


class Kind(Enum):
    SCALAR = "a scalar"
    COLUMN = "a column vector"
    ROW = "a row vector"
    MATRIX = "a matrix"

    __hash__ = object.__hash__  # members are keys in the innermost loops, and Enum hashes in Python


class Sign(IntEnum):
    """Evidence, from weakest to strongest."""

    INDEXED = 1  # it has entries
    BESIDE = 2  # it stands where a vector or matrix usually does
    SCALAR = 3  # it is squared, or divided by
    TRANSPOSED = 4


def is_frobenius(sub: Node) -> bool:
    return isinstance(sub, Name) and sub.text in ("F", "Fro", "fro", "Frob", "HS")


def _are_whole(matrix: Form, vector: Form) -> bool:
    return not (matrix.key.is_family and matrix.sub) and len(matrix.sub) < 2 and not vector.sub


def called(key: Key) -> Key:
    return Key(key.ident, key.pattern + CALLED)


class Evidence:
    """The signs that some formulas give of each name's kind."""

    def __init__(self, alphabet: Alphabet, nodes: Iterable[Node] = ()) -> None:
        self.alphabet = alphabet
        self.signs: dict[Key, Sign] = {}
        self.present: set[Key] = set()
        self.mapped: frozenset[Key] = frozenset()  # the W and the x of Wx
        self.rooted: frozenset[Ident] = frozenset()  # capitals of which a square root is taken
        for node in nodes:
            self.add(node)

    def add(self, node: Node) -> None:
        for form in self.alphabet.forms(node):
            self.present.add(form.key)
            self._note_indices(form)
        everything = list(walk(node))
        pairs = [pair for part in everything if isinstance(part, Product) for pair in pairwise(part.factors)]
        features = {id(after): head for head, after in pairs if getattr(head, "text", "") in _FEATURES}
        for part in everything:
            head = self.alphabet.form(features[id(part)]) if id(part) in features else None
            if head is not None and self._transposed(part) and self._opens_call(getattr(part, "base", part)):
                self._mark(called(head.key), Sign.BESIDE)  # in φ(x)ᵀ, the vector is φ(x) and need not be x
            else:
                self._note(part)
        for part in everything:
            if isinstance(part, Product):
                self._note_neighbours(part)
        for part in everything if self.mapped else ():
            if isinstance(part, Sum):
                self._note_offsets(part)

    def copy(self) -> "Evidence":
        other = Evidence(self.alphabet)
        other.signs, other.present, other.rooted = dict(self.signs), set(self.present), self.rooted
        other.mapped = self.mapped
        return other

    def merge(self, other: "Evidence") -> None:
        self.present |= other.present
        self.rooted |= other.rooted
        self.mapped |= other.mapped
        for key, sign in other.signs.items():
            self._mark(key, sign)

    def note_parameters(self, parameters: Iterable[Node], body: "Evidence") -> None:
        """In f(x) = x₁² + x₂, x is a vector."""
        for form in filter(None, map(self.alphabet.form, parameters)):
            if (
                not form.positions
                and not body.has(form.key)
                and all(body.has(Key(form.ident, p)) for p in ("_1", "_2"))
            ):
                self.present.add(form.key)
                self._mark(form.key, Sign.INDEXED)

    def has(self, key: Key) -> bool:
        """Whether a name occurs, in either weight."""
        return key in self.present or key.twin in self.present

    def _mark(self, key: Key, sign: Sign) -> None:
        if key.ident.letter not in self.alphabet.sizes or key.ident.bold or sign > Sign.BESIDE:
            self.signs[key] = max(sign, self.signs.get(key, sign))

    def _note_indices(self, form: Form) -> None:
        if form.sample is not None and form.sub:
            self._mark(form._replace(sub=()).key, Sign.BESIDE)
        elif len(form.sub) == 2 and not form.ident.is_capital:
            self._mark(form._replace(sub=form.sub[:1]).key, Sign.INDEXED)
        elif form.key.is_family and form.sub:
            self._mark(form.bare.key, Sign.INDEXED)

    def _note(self, node: Node) -> None:
        if isinstance(node, Script):
            self._note_script(node)
        elif isinstance(node, Group) and node.open in "‖⟨":
            for operand in getattr(node.body, "items", (node.body,)):
                self._operand(operand)
        elif isinstance(node, Call) and node.function in ("tr", "det", "rank", "logdet", "vec", "adj"):
            self._capitals(node.argument)
        elif isinstance(node, Call) and node.function in ("diag", "softmax", "logsumexp"):
            member = self.alphabet.form(unwrapped(node.argument))
            if member is None or not member.sub:  # softmax(zᵢ) and diag(wᵢ) may name a typical entry
                self._operand(node.argument)
        elif isinstance(node, Operator) and node.name == "nabla" and node.sub is not None:
            if form := self.alphabet.form(node.sub):
                self._mark(form.key, Sign.INDEXED)
        elif isinstance(node, Fraction | Root):
            inside = node.denominator if isinstance(node, Fraction) else node.body
            if form := self.alphabet.form(inside):
                self._mark(form.key, Sign.SCALAR)

    def _note_script(self, node: Script) -> None:
        form, operation = self.alphabet.split(node)
        if form is not None and form.ident.is_capital and operation is not None and halves(operation):
            self.rooted |= {form.ident.plain}
        if (
            isinstance(node.base, Group)
            and node.base.open in "‖⟨"
            and node.sub is not None
            and not is_frobenius(node.sub)
        ):
            self._capitals(node.sub)
        if self.alphabet.transposes(operation if form else node.sup):
            counted = isinstance(node.sup, Name) and "T" in self.alphabet.sizes
            if form is not None and len(form.positions) < 2:
                self._mark(form.key, Sign.INDEXED if counted else Sign.TRANSPOSED)
            elif inner := self.alphabet.form(unwrapped(node.base)):
                self._mark(inner.key, Sign.TRANSPOSED)
            elif not counted:
                self._operand(node.base)
        elif node.sup == MINUS_ONE:
            self._capitals(node.base)
        elif form is not None and isinstance(operation, Number) and not (form.ident.is_capital or form.ident.bold):
            self._mark(form.key, Sign.SCALAR)

    def _capitals(self, node: Node) -> None:
        for form in self.alphabet.forms(node):
            if form.ident.is_capital and len(form.positions) < 2:
                self._mark(form.key, Sign.BESIDE)

    def _operand(self, node: Node) -> None:
        """The node is a vector or a matrix, and so are the ends of its terms."""
        node = unwrapped(node)
        if isinstance(node, Sum):
            for term in node.terms:
                self._operand(term)
        elif isinstance(node, Product):
            if any(self._transposed(factor) for factor in node.factors):
                return
            self._capitals(node)
            *_, before, last = node.factors
            function = self.alphabet.form(before) if isinstance(last, Group) and len(node.factors) == 2 else None
            if function is not None and not function.ident.is_capital:
                self._mark(called(function.key), Sign.BESIDE)
            elif node.operators[-1] != "/":
                self._operand(last)
        elif (form := self.alphabet.form(node)) and len(form.positions) < 2:
            self._mark(form.key, Sign.BESIDE)

    def _transposed(self, node: Node) -> bool:
        form, operation = self.alphabet.split(node)
        return isinstance(node, Script) and self.alphabet.transposes(operation if form else node.sup)

    def _is_array(self, node: Node) -> bool:
        form = self.alphabet.form(node)
        known = form is not None and (form.ident.bold or self.signs.get(form.key) in (Sign.BESIDE, Sign.TRANSPOSED))
        return known or self._transposed(node)

    def _note_offsets(self, node: Sum) -> None:
        """The b of Wx + b is a vector if x is."""
        lasts = (self.alphabet.form(term.factors[-1]) for term in node.terms if isinstance(term, Product))
        if any(form is not None and form.key in self.mapped and not form.ident.is_capital for form in lasts):
            forms = filter(None, map(self.alphabet.form, node.terms))
            self.mapped |= {
                form.key for form in forms if form.ident.letter in ("b", "y") and not form.key.pattern.endswith("_•")
            }

    def _note_neighbours(self, node: Product) -> None:
        for at, (first, second) in enumerate(pairwise(node.factors)):
            if node.operators[at] not in ("", "cdot"):
                continue
            left, right = self.alphabet.form(first), self.alphabet.form(second)
            rest = node.factors[at + 2 :]
            if node.operators[at] == "cdot" and left and right and (left.latex, right.ident.letter) in _DOTTED:
                self._mark(left.key, Sign.INDEXED)
                self._mark(right.key, Sign.INDEXED)
            if left and right and right.ident.letter in _MAPS.get(left.ident.letter, ()) and _are_whole(left, right):
                self.mapped |= {left.key, right.key}
            if left is not None and left.ident.is_capital and self._is_array(second):
                self._capitals(first)
            after_matrix = left is not None and left.ident.is_capital and self._is_array(first)
            if right is not None and right.ident.is_capital:
                if self._is_array(first):
                    self._capitals(second)
            elif right is not None and rest and self._opens_call(rest[0]) and self._transposed(first):
                self._mark(called(right.key), Sign.BESIDE)
            elif not rest and (self._transposed(first) or (after_matrix and right is not None)):
                self._operand(second)

    @staticmethod
    def _opens_call(node: Node) -> bool:
        return isinstance(node, Group) and node.open == "("
