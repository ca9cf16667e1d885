"""Learning kinds, shapes and properties, from `X ∈ ℝ^{m×n}` and from prose."""

from collections.abc import Iterator
from dataclasses import replace

from verify.reading.context.state import Context, Declaration, Hypothesis, Life, Tie
from verify.reading.notation.dots import Run, run
from verify.reading.notation.kinds import Kind, called
from verify.reading.notation.names import Ident, Key
from verify.reading.notation.rewriting import NOWHERE, ONE, is_dots, listed, replaced, unwrapped
from verify.reading.notation.rewriting import name as named
from verify.reading.prose.remarks import Remark
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Group, Items, Mark, Name, Node, Number, Product, Script, Sum

_KINDS = {"matrix": Kind.MATRIX, "square": Kind.MATRIX, "column": Kind.COLUMN, "vector": Kind.COLUMN}
_KINDS |= {"row": Kind.ROW, "scalar": Kind.SCALAR, "count": Kind.SCALAR}
_ENTRIES = {r"\{0,1\}": "binary", "[0,1]": "between 0 and 1"}
_ENTRIES |= dict.fromkeys((r"\{-1,1\}", r"\{-1,+1\}", r"\{+1,-1\}", r"\{1,-1\}", r"\{\pm1\}"), "signs")
_SPECIALS = ("identity", "ones", "unit", "sigmoid", "random", "function", "count")
_OF_MATRICES = (
    "symmetric",
    "definite",
    "triangular",
    "diagonal",
    "rank",
    "idempotent",
    "projection",
    "stochastic",
    "involutory",
    "traceless",
    "intercept",
)


def space(node: Node) -> tuple[Declaration, str] | None:
    """The shape of the members of ℝ, ℝⁿ or ℝ^{m×n}, with any property that the set implies."""
    base, sub, sup = (node.base, node.sub, node.sup) if isinstance(node, Script) else (node, None, None)
    if isinstance(base, Group) and sup is not None and (among := _ENTRIES.get(spell(base).replace(" ", ""))):
        return None if (found := dimensions(sup)) is None else (found, among)
    if (
        not isinstance(base, Name)
        or base.text not in ("R", "S", "N", "Z")
        or (base.text != "R" and base.font != "blackboard")
    ):
        return None
    marks = [mark for mark in (sub, sup) if mark is not None and (mark is sub or isinstance(mark, Mark))]
    strict = any(
        (isinstance(mark, Chain) and mark.relations[0].sign == ">") or mark != Mark("+", span=NOWHERE) for mark in marks
    )
    sup = None if sup in marks else sup
    if base.text == "S":
        order = "symmetric" if not marks else "positive definite" if strict else "positive semidefinite"
        return Declaration(Kind.MATRIX, sup, sup), order
    implied = (
        "count"
        if base.text == "N" or (base.text == "Z" and marks)
        else "whole"
        if base.text == "Z"
        else ""
        if not marks
        else "positive"
        if strict or sub is None
        else "non-negative"
    )
    return None if (found := dimensions(sup)) is None else (found, implied)


def dimensions(node: Node | None) -> Declaration | None:
    if node is None or node == ONE:
        return Declaration(Kind.SCALAR)
    if isinstance(node, Sum) and any(isinstance(term, Product) and "times" in term.operators for term in node.terms):
        return Declaration(Kind.MATRIX)  # m × n + 1, with its brackets left out
    sides = node.factors if isinstance(node, Product) and set(node.operators) <= {"times", "*"} else listed(node)
    if (isinstance(node, Product) and len(sides) == 3 and sides[1] == Name("x", span=NOWHERE)) or len(sides) > 2:
        return None
    if isinstance(node, Product) and len(sides) == 1:
        crossed = len(node.factors) == 3 and node.factors[1] == Name("x", span=NOWHERE)
        sides = node.factors[::2] if crossed else sides
    rows, cols = unwrapped(sides[0]), unwrapped(sides[1]) if len(sides) == 2 else ONE
    if cols == ONE:
        return Declaration(Kind.SCALAR) if rows == ONE else Declaration(Kind.COLUMN, rows)
    return Declaration(Kind.ROW, None, cols) if rows == ONE else Declaration(Kind.MATRIX, rows, cols)


def counted(pattern: Run) -> tuple[Node, int]:
    """How many items a run has, and the number of the first."""
    first = int(getattr(pattern.low, "text", "1"))
    gap = Number(str(abs(1 - first)), span=NOWHERE)
    return pattern.high if first == 1 else Sum(
        (pattern.high, gap), ("+", "+" if first < 1 else "-"), span=NOWHERE
    ), first


def _subjects(context: Context, node: Node) -> Iterator[tuple[Key, Run | None]]:
    """The names in a list. `x_1, …, x_n` is one family."""
    items = listed(unwrapped(node))
    if any(map(is_dots, items)):
        pattern = run(items)
        form = None if pattern is None else context.alphabet.form(pattern.template)
        if pattern is not None and form is not None:
            yield form.key, pattern
        items = () if pattern is None else (*pattern.head, *pattern.tail)
    for item in items:
        if (form := context.alphabet.form(item)) is not None:
            yield form.key, None
        elif (
            isinstance(item, Product)
            and len(item.factors) == 2
            and isinstance(item.factors[1], Group)
            and ((function := context.alphabet.form(item.factors[0])) is not None)
        ):
            yield called(function.key), None


def declare(context: Context, subject: Node, declaration: Declaration) -> None:
    """What was known of a name's shape stays, unless it is contradicted."""
    for key, pattern in _subjects(context, subject):
        new, old = context.dated(declaration), context.declarations.get(key)
        if pattern is not None:
            count, first = counted(pattern)
            new = replace(new, count=count, first=first)
        if old is not None and old.kind is new.kind:
            new = _merged(old, new)
        context.declarations[key] = new
        twin = context.declarations.get(key.twin)
        if twin is not None and not context.is_fresh(twin) and key.ident.is_capital:
            del context.declarations[key.twin]


def _merged(old: Declaration, new: Declaration) -> Declaration:
    """Old sizes are no fresher for the kind being said again."""
    dated = new if new.rows or new.cols or not (old.rows or old.cols) else old
    first = old.first if new.first is None else new.first
    sizes = new.rows or old.rows, new.cols or old.cols, new.square or old.square, new.count or old.count
    return Declaration(new.kind, *sizes, first, dated.section, dated.made, dated.renewed)


def introduce(context: Context, subject: Node) -> None:
    """ "Let A be …" ends what A meant. A hypothesis from the same section may still be intended."""
    for key, _ in _subjects(context, subject):
        name, old = key.ident.plain, context.declarations.pop(key, None)
        if key.pattern:
            context.hypotheses = [
                h
                for h in context.hypotheses
                if not h.property or h.section == context.section or name not in context.names(h.subject)
            ]
        else:
            restricted = any(name in context.names(hypothesis.subject) for hypothesis in context.hypotheses)
            scalars = [d for d in context.definitions.get(name, []) if d.kind is Kind.SCALAR and not d.form.ident.bold]
            # "The data are centred" may come before the data have a name.
            early = (
                [h for h in context.hypotheses if h.property and h.section == context.section] if old is None else []
            )
            context.forget(name)
            context.hypotheses += (
                h for h in early if h not in context.hypotheses and context.names(h.subject) == {name}
            )
            if old is not None and name.letter in ("x", "X"):
                context.conventions.discard("centred")
            context.definitions[name] = scalars if key.ident.bold else []
            context.specials.pop(name, None)
            if restricted and old is not None and old.section == context.section:
                context.note_unread([name], "an earlier hypothesis")


def declare_map(context: Context, chain: Chain) -> None:
    """f: ℝⁿ → ℝ."""
    left, right = chain.sides[0], chain.sides[-1]
    form = context.alphabet.form(left.items[0]) if isinstance(left, Items) and left.separators[0] == ":" else None
    if form is None or not isinstance(left, Items):
        return
    context.specials[form.ident.plain] = "function"
    context.definitions.pop(form.ident.plain, None)
    for key, where in ((Key(form.ident.plain, "(·)"), left.items[-1]), (called(form.key), right)):
        if (found := space(where)) is not None:
            context.declarations[key] = context.dated(found[0])


def attribute(context: Context, subject: Node, name: str, life: Life = Life.STANDING) -> None:
    """Take one word, such as "symmetric" or "vector", as said of each name in a list."""
    keys = [key for key, _ in _subjects(context, subject)]
    if name in _KINDS:
        lying = name == "vector" and any(getattr(context.declared(key), "kind", None) is Kind.ROW for key in keys)
        narrow = name == "matrix" and any(
            getattr(context.declared(key), "kind", Kind.MATRIX) in (Kind.COLUMN, Kind.ROW) for key in keys
        )
        if not (lying or narrow):
            declare(context, subject, Declaration(_KINDS[name], square=name == "square"))
    if name in _SPECIALS:
        marked = [
            key
            for key in keys
            if name != "function" or key.pattern.endswith("()") or key.ident.plain not in context.valued
        ]
        for key in marked if name != "identity" else [key for key in marked if "'" not in key.ident.label]:
            if name != "function" or key.ident.plain not in context.specials:
                context.specials[key.ident.plain] = name
    elif name not in _KINDS:
        for item in members(subject):
            form = context.alphabet.form(item)
            if form is not None and context.declared(form.key) is None and is_of_matrices(name):
                declare(context, item, Declaration(Kind.MATRIX))
            elif form is not None and context.declared(form.key) is None and name == "whole":
                declare(context, item, Declaration(Kind.SCALAR))
            context.suppose(Hypothesis(item, name, life, section=context.section))


def is_of_matrices(word: str) -> bool:
    return any(part in word for part in _OF_MATRICES)


def members(subject: Node) -> tuple[Node, ...]:
    items = listed(subject)
    pattern = run(items) if any(map(is_dots, items)) else None
    return (
        (replaced(pattern.template, {pattern.index: named("i")}),)
        if pattern
        else tuple(item for item in items if not is_dots(item))
    )


def names_in(context: Context, subject: Node) -> set[Ident]:
    """Those that a list is made of. An expression has none."""
    return {key.ident.plain for key, _ in _subjects(context, subject)}


def is_kind(word: str) -> bool:
    """Whether an attribute is taken here, as it says what a symbol is and restricts no values."""
    return word in (*_KINDS, *_SPECIALS, "shape", "length", "space", "rows", "columns", "entries")


def take(context: Context, remark: Remark, subject: Node) -> None:
    name = remark.attribute
    if name in ("shape", "length"):
        if (found := dimensions(remark.details[0])) is not None and not remark.part:
            kinds = {getattr(context.declared(key), "kind", None) for key, _ in _subjects(context, subject)}
            if name == "length" and Kind.ROW in kinds:
                found = Declaration(Kind.ROW, None, found.rows)
            elif name == "length" and Kind.MATRIX in kinds:
                found = Declaration(Kind.MATRIX, found.rows, found.rows)
            declare(context, subject, found)
    elif name == "space":
        lying = any(getattr(context.declared(key), "kind", None) is Kind.ROW for key, _ in _subjects(context, subject))
        if (among := space(remark.details[0])) is not None and not (remark.part or lying):
            declare(context, subject, among[0])
    elif name in ("rows", "columns", "entries"):
        _take_parts(context, remark, subject)
    elif not remark.part or name == "random":
        attribute(context, subject, name)


def untransposed(context: Context, node: Node) -> tuple[Node, bool]:
    node = unwrapped(node) if not isinstance(node, Group) or not isinstance(node.body, Items) else node
    if isinstance(node, Script) and context.alphabet.transposes(node.sup):
        inner, flipped = untransposed(context, node.base if node.sub is None else replace(node, sup=None))
        return inner, not flipped
    return node, False


def _take_parts(context: Context, remark: Remark, subject: Node) -> None:
    members, wholes = [], []
    for item in listed(subject):
        for key, pattern in _subjects(context, untransposed(context, item)[0]):
            members += [(key, pattern, item)] if key.is_family else []
            wholes += [key] if not key.pattern and not context.alphabet.is_index(item) else []
    if remark.attribute == "entries":
        if members and members[0][1] is not None:
            declare(context, members[0][2], Declaration(Kind.SCALAR))
        return
    holder = next(
        (key.ident for key in wholes if key.ident.is_capital and key.ident.letter not in context.alphabet.sizes), None
    )
    members = [member for member in members if member[0].pattern.count("•") == 1]
    if holder is not None and members and members[0][0].ident.letter.lower() in (holder.letter.lower(), "x", "X"):
        tie(context, members[0][0], Tie(holder, remark.attribute == "columns"), Kind.COLUMN)
    elif holder is not None and remark.details:
        context.habits["lines", holder.plain] = remark.attribute


def tie(context: Context, family: Key, place: Tie, kind: Kind) -> None:
    context.ties[family.plain] = place
    if context.declared(family) is None:
        context.declarations[family] = context.dated(Declaration(kind))
