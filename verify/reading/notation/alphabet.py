"""Whether a mark on a letter is part of its name, an index or an operation, by the habits of the whole document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase

from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import (
    MINUS_ONE,
    NOWHERE,
    ONE,
    ZERO,
    bound_letters,
    element_letters,
    is_dots,
    is_letter,
    listed,
    name,
    step_of,
    unwrapped,
)
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Accent,
    Chain,
    Derivative,
    Group,
    Items,
    Mark,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Script,
    Sum,
    children,
    walk,
)

_FONT_COMMANDS = {"calligraphic": r"\mathcal", "blackboard": r"\mathbb", "fraktur": r"\mathfrak"}


_PI, _PRIME = name(r"\pi"), Mark("'", span=NOWHERE)


_NETWORK = ("a", "z", "h", "w", "W", "b", "A", "Z", "H", r"\delta")  # what the layers of a network have


_INNER = {pair for other in ("a", "w", r"\beta", r"\theta") for pair in ((other, "x"), ("x", other))}


_SIZED = ("0", "1", "I", "E", "O", "J", r"\mathbb{1}", r"\mathbb{I}")  # constants, whose subscript gives their shape


_INDEX_RUNS = ("abcd", "ijklmn", "pqrs", "uv")  # two letters of one run make a pair of indices


@dataclass
class Alphabet:
    """The letters that a document uses as indices and as sizes, and what it means by a prime."""

    indices: set[str] = field(default_factory=lambda: set("ijk"))
    sizes: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)  # letters that carry an index somewhere
    raised: set[tuple[str, str]] = field(default_factory=set)  # (letter, index) where `x^t` is no power
    primes_transpose: bool = False
    transposers: set[str] = field(default_factory=lambda: {"T"})  # letters that transpose, as superscripts
    layers: set[str] = field(default_factory=set)  # letters that number layers, as in W^{[l]} and a^{l-1}
    samples: set[str] = field(default_factory=lambda: {"i"})  # superscripts that number the x and the y
    numbered: set[str] = field(default_factory=set)  # letters that run w⁰, w¹, w²
    blocks: set[str] = field(default_factory=set)  # capitals whose A₁₂ or A_ab is a block, and no entry
    pi_varies: bool = False  # π is a probability or a policy
    subscripts: dict[Ident, Node] = field(default_factory=dict)  # the subscript behind each label
    # By the node's identity, since equal nodes differ in their spans.
    _forms: dict[int, tuple[tuple[Form | None, Node | None], Node]] = field(default_factory=dict)

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "Alphabet":
        alphabet, everything = cls(), [part for node in nodes for part in walk(node)]
        for part in everything:
            alphabet._note_ranges(part)
        alphabet._note_coordinates(everything)
        for part in everything:
            alphabet._note_scripts(part)
            alphabet._note_blocks(part)
        if not any(isinstance(part, Script) and alphabet.transposes(part.sup) for part in everything):
            named = {part.sides[0] for part in everything if isinstance(part, Chain)}
            products = (part for part in everything if isinstance(part, Product))
            pairs = (pair for part in products for pair in pairwise(part.factors) if pair[0] not in named)
            alphabet.primes_transpose |= any(_is_primed_factor(*pair) for pair in pairs)
        return alphabet

    def _note_ranges(self, node: Node) -> None:
        if isinstance(node, Operator) and (letters := bound_letters(node)):
            self.indices.update(letter.text for letter in letters if letter not in element_letters(node))
            self.sizes.update(_letters(node.sup))
        elif isinstance(node, Chain):
            last = listed(node.sides[-1].body if isinstance(node.sides[-1], Group) else node.sides[-1])
            if any(map(is_dots, last)) and isinstance(last[0], Number):
                self.indices.update(_letters(node.sides[0]))
                self.sizes.update(_letters(last[-1]))
            for side in node.sides:
                self._note_iterate(side)
        elif isinstance(node, Script) and isinstance(node.base, Name) and node.base.font == "blackboard":
            self.sizes.update(_letters(node.sup))
        elif isinstance(node, Script) and _ident(node.base):
            self._note_steps(node)
        elif isinstance(node, Items | Sum):
            for before, item in pairwise(node.items if isinstance(node, Items) else node.terms):
                if is_dots(before):
                    scripts = [part for part in walk(item) if isinstance(part, Script)]
                    self.sizes.update(letter for part in scripts for letter in _letters(part.sub) - self.indices)

    def _note_steps(self, node: Script) -> None:
        """In h_{t-1}, t counts steps, and in a^{l-1} or W^{[l]}, l counts layers."""
        below, above = (script and step_of(unwrapped(script)) for script in (node.sub, node.sup))
        if below and below[1] and below[0].text == "t":
            self.indices.add("t")
        if above and above[0].text in ("l", r"\ell"):
            network = getattr(node.base, "text", "") in _NETWORK
            if isinstance(node.sup, Group) or (network and (above[1] or node.sub is not None)):
                self.indices.add(above[0].text)
                self.layers.update((above[0].text, "L") if network else ())

    def _note_coordinates(self, everything: Sequence[Node]) -> None:
        """Beside x_{nd}, a derivative by w_d shows that d is an index."""
        variables = (variable for part in everything if isinstance(part, Derivative) for variable in part.variables)
        if subs := {
            v.sub
            for v in variables
            if isinstance(v, Script) and is_letter(v.sub) and v.sub is not None and not self.is_index(v.sub)
        }:
            pairs = (_split(part.sub) for part in everything if isinstance(part, Script) and part.sub is not None)
            paired = {item for pair in pairs if len(pair) == 2 and any(map(self.is_index, pair)) for item in pair}
            self.indices.update(text for sub in subs & paired for text in _letters(sub) if text in ascii_lowercase)

    def _note_iterate(self, side: Node) -> None:
        """A side such as `x_{t+1}` or `x^{k+1}` shows that t or k counts steps."""
        if isinstance(side, Script) and (base := _ident(side.base)):
            for script in (side.sub, side.sup):
                step = None if script is None else unwrapped(script)
                if isinstance(step, Sum) and step.signs == ("+", "+") and isinstance(step.terms[1], Number):
                    counters = _letters(step) & set("ijklmnrst")
                    self.indices.update(counters)
                    if script is side.sup and script is step and not base.is_capital:
                        self.raised.update((base.letter, counter) for counter in counters)

    def _note_scripts(self, node: Node) -> None:
        if isinstance(node, Script) and (base := _ident(node.base)):
            if node.sub is not None and any(isinstance(p, Number) or self.is_index(p) for p in _split(node.sub)):
                self.families.add(base.letter)
            if base.letter == "y" and isinstance(node.sup, Name) and node.sup.text in self.indices - {"k"}:
                self.samples.add(node.sup.text)
            if node.sup == ZERO and base.letter in ("w", "W", "b", r"\theta"):
                self.numbered.add(base.letter)
        elif isinstance(node, Product):
            for first, second in pairwise(node.factors):
                if isinstance(first, Script) and isinstance(first.sup, Mark) and first.sup.text == "'":
                    gram = _ident(first.base) is not None and _ident(first.base) == _ident(second)
                    self.primes_transpose |= gram or (isinstance(first.base, Group) and _is_matrix_like(first.base))
                elif isinstance(first, Script) and first.sup == name("t") and "t" not in self.indices:
                    if first.base == second:
                        self.transposers.add("t")
                elif isinstance(second, Script) and second.sup == _PRIME and second.base == first:
                    self.primes_transpose |= getattr(first, "text", "") in ("1", r"\iota", r"\epsilon")
        elif isinstance(node, Derivative):
            self.pi_varies |= _PI in node.variables
        elif isinstance(node, Sum):
            self.pi_varies |= node.terms == (ONE, _PI) and node.signs == ("+", "-")

    def _note_blocks(self, node: Node) -> None:
        """A block is transposed or inverted, or stands after something transposed."""
        found = [node] if isinstance(node, Script) and (self.transposes(node.sup) or node.sup == MINUS_ONE) else []
        for first, second in pairwise(node.factors if isinstance(node, Product) else ()):
            found += (
                [second]
                if isinstance(first, Script) and self.transposes(first.sup) and isinstance(second, Script)
                else []
            )
        for script in found:
            if (base := _ident(script.base)) and base.is_capital and self._names_a_block(script.sub):
                self.blocks.add(base.letter)

    def _names_a_block(self, sub: Node | None) -> bool:
        texts = [getattr(item, "text", "") for item in (() if sub is None else _split(sub))]
        return len(texts) == 2 and (set(texts) <= set("123") or set(texts) <= set("ab") - self.indices)

    def is_index(self, node: Node) -> bool:
        return isinstance(node, Name) and not node.font and (node.text.rstrip("'") in self.indices or "§" in node.text)

    def transposes(self, sup: Node | None) -> bool:
        """Whether a superscript is a transpose, alone or with an inverse."""
        if isinstance(sup, Sum) and sup.signs == ("-",):
            sup = sup.terms[0]
        if isinstance(sup, Mark):
            return sup.text == "transpose" or (sup.text == "'" and self.primes_transpose)
        return isinstance(sup, Name) and sup.text in self.transposers

    def form(self, node: Node) -> Form | None:
        """The name that a node is, if it is no more than a name."""
        form, operation = self.split(node)
        return form if operation is None else None

    def split(self, node: Node) -> tuple[Form | None, Node | None]:
        """The name in a node, and the superscript that operates on it."""
        if (known := self._forms.get(id(node))) is None:
            if not isinstance(node, (Name, Accent, Script)):
                return None, None
            self._forms[id(node)] = known = self._split(node), node
        return known[0]

    def _split(self, node: Node) -> tuple[Form | None, Node | None]:
        if not isinstance(node, Script):
            return (Form(ident) if (ident := _ident(node)) else None), None
        form = self.form(node.base)
        if form is None or (node.sub is not None and form.sub) or indicated_by(node) is not None:
            return None, None
        if node.sub is not None:
            form = self._with_subscript(form, node.sub)
        return (form, None) if node.sup is None else self._with_superscript(form, node.sup)

    def _with_subscript(self, form: Form, sub: Node) -> Form:
        items = _split(sub)
        if isinstance(sub, Product) and sub.operators == ("times",) and form.ident.letter not in _SIZED:
            return form  # a reminder of the shape
        if form.ident.letter in self.blocks and self._names_a_block(sub):
            return _labelled(form, f"_{{{''.join(map(spell, items))}}}")
        texts = [item.text for item in items if isinstance(item, Name)]
        paired = len(items) == 2 and any(len(texts) == 2 and set(texts) <= set(run) for run in _INDEX_RUNS)
        paired |= (
            len(texts) == len(items) == 2
            and any(map(self.is_index, items))
            and all(text in ascii_lowercase for text in texts)
        )
        placed = [paired or self._is_position(item, form.ident, len(items) > 1) for item in items]
        if isinstance(sub, Product) and not all(placed):
            items, placed = (sub,), [False]
        label = ",".join(spell(item) for item, position in zip(items, placed, strict=True) if not position)
        positions = tuple(item for item, position in zip(items, placed, strict=True) if position)
        ident = form.ident._replace(label=form.ident.label + f"_{{{label}}}") if label else form.ident
        if label:
            self.subscripts.setdefault(ident.plain, sub)
        return Form(ident, positions, form.sample)

    def _is_position(self, node: Node, base: Ident, several: bool = False) -> bool:
        if isinstance(node, Sum):
            return node.signs[0] == "+" and all(self._is_position(term, base, several) for term in node.terms)
        if isinstance(node, Name) and not node.font and (node.text in self.sizes or node.text in ("n", "m", "l")):
            return several or self.is_index(node) or base.letter in self.families
        if isinstance(node, Mark):
            return several and node.text in (":", "cdot", "*")
        return self.is_index(node) or (isinstance(node, Number) and node.text.isdigit())

    def _with_superscript(self, form: Form, sup: Node) -> tuple[Form, Node | None]:
        if isinstance(sup, Product) and len(sup.factors) == 2 and isinstance(sup.factors[0], Mark):
            marked, operation = self._with_superscript(form, sup.factors[0])
            return (marked, sup.factors[1]) if operation is None else (form, sup)
        if form.sample is None and (sample := self._sample(form.ident, sup)) is not None:
            return form._replace(sample=sample), None
        if isinstance(sup, Mark) and sup.text.startswith("'"):
            transposes = self.primes_transpose and sup.text == "'"
            return (form, sup) if transposes else (_labelled(form, sup.text), None)
        named = isinstance(sup, Name) and not is_letter(sup)
        bracketed = isinstance(sup, Group) and (sup.open == "[" or (sup.open == "(" and isinstance(sup.body, Name)))
        signed = isinstance(sup, Mark) and (sup.text in "*-" or (sup.text == "+" and not form.ident.is_capital))
        if named or bracketed or signed:
            return _labelled(form, f"^{{{spell(sup)}}}"), None
        return form, sup

    def _sample(self, base: Ident, sup: Node) -> Node | None:
        if self.layers and base.letter != "e":
            layer = unwrapped(sup)
            numbered = isinstance(sup, Group) and sup.open == "[" and isinstance(layer, Number)
            if numbered or ((step := step_of(layer)) and step[0].text in self.layers and base.letter not in _RATES):
                return layer
        if isinstance(sup, Group) and sup.open == "(":
            terms = sup.body.terms if isinstance(sup.body, Sum) and sup.body.signs[0] == "+" else (sup.body,)
            simple = all(isinstance(term, Number) or is_letter(term) for term in terms)
            return sup.body if (simple and base.letter != "e") or is_letter(sup.body) else None
        if isinstance(sup, Number) and base.letter in self.numbered:
            return sup
        counter = sup.terms[0] if isinstance(sup, Sum) and sup.signs[0] == "+" else sup
        if not isinstance(counter, Name) or base.letter == "e":
            return None
        data = base.letter in ("x", "y", "z") and counter.text in self.samples
        stepped = counter.text in {index for _, index in self.raised} and base.letter not in _RATES
        return sup if (stepped and not base.is_capital) or (sup == counter and data) else None

    def forms(self, node: Node) -> Iterator[Form]:
        """Every name in a node but for those in indices, labels and limits."""
        form, operation = self.split(node)
        if form is not None:
            yield form
        if form is None or operation is not None:
            inner = children(node) if operation is None else (operation,)
            if isinstance(node, Script) and self.transposes(node.sup) and "T" not in self.sizes:
                inner = tuple(part for part in inner if part != node.sup)
            if isinstance(node, Operator) and bound_letters(node):
                inner = (node.body,)
            for child in inner:
                yield from self.forms(child)


_RATES = (r"\gamma", r"\beta", r"\rho", r"\lambda", r"\alpha", r"\eta", "q", "r", "c")


def indicated_by(node: Script) -> Chain | None:
    """The condition of an indicator that is written as a subscript."""
    sub = node.sub.body if isinstance(node.sub, Group) else node.sub
    return sub if isinstance(sub, Chain) and getattr(node.base, "text", "") in ("1", "I", r"\chi", r"\delta") else None


def _labelled(form: Form, mark: str) -> Form:
    return form._replace(ident=form.ident._replace(label=form.ident.label + mark))


def _ident(node: Node) -> Ident | None:
    if isinstance(node, Accent):
        inner = _ident(node.body)
        return inner and inner._replace(accents=(*inner.accents, node.kind))
    if not isinstance(node, Name):
        return None
    font = _FONT_COMMANDS.get(node.font)
    return Ident(f"{font}{{{node.text}}}" if font else node.text, bold=node.font == "bold")


def _split(sub: Node) -> tuple[Node, ...]:
    if isinstance(sub, Product) and not any(sub.operators):
        return sub.factors
    return listed(sub)


def _letters(node: Node | None) -> set[str]:
    found = () if node is None else walk(node)
    return {part.text for part in found if isinstance(part, Name) and is_letter(part) and not part.font}


def _is_primed_factor(first: Node, second: Node) -> bool:
    """As in x′Ax and A′B, but not f′g or y′(t). It counts only in notes that have no other sign for a transpose."""
    if not isinstance(first, Script) or first.sup != _PRIME:
        return False
    left, right = _ident(first.base), _ident(second.base if isinstance(second, Script) else second)
    if left is None or right is None or left.letter in ("f", "g", "h", "F", "G", r"\phi", r"\sigma"):
        return False
    return right.is_capital or left.is_capital or left.bold or (left.letter, right.letter) in _INNER


def _is_matrix_like(group: Group) -> bool:
    return any(letter.isupper() for letter in _letters(group))
