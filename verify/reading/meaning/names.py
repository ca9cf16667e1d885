"""The value of a name: a parameter, a constant, a definition, a part of a vector or matrix, or a free symbol."""

from collections.abc import Callable
from dataclasses import replace

from derivations.terms import Size, Term, eq, exp, filled, from_size, function, indicator, pi, summation
from verify.reading.context.state import Definition
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, UnsupportedError
from verify.reading.meaning.definitions import body_of, chosen, labelled, matching, visible, written_out
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.meaning.symbols import (
    declaration_of,
    free_symbol,
    kind_of,
    kind_of_term,
    number_from,
    shape_for,
    stated_size,
)
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import NOWHERE, mapped, name, parts
from verify.reading.syntax.tree import Group, Mark, Name, Node, Number, Script, Sum, walk

_DATA = ("x", "y", "z", "t", "e", "r", r"\epsilon", "Y", "X")  # what varies from one sample to the next
Selector = Callable[[Term], Term]


def named_value(scope: Scope, form: Form) -> Term:
    form = aliased(scope, form)
    if (
        not form.positions
        and (not form.ident.is_decorated)
        and (not form.ident.bold)
        and ((index := (scope.indices.get(form.ident.letter) or scope.free_indices.get(form.ident.letter))) is not None)
    ):
        return index
    for source in (bound_value, _defined, _constant):
        if (value := source(scope, form)) is not None:
            if "centred" in scope.context.conventions and form.ident.plain == Ident("x", ("bar",)):
                scope.conventions.append(eq(value, 0))
            return value
    if any(letter in scope.indices for letter in _label_letters(form.ident)):
        raise UnsupportedError(f"{form.latex} depends on an index in a way that is not understood")
    if (place := placed(scope, form)) is not None:
        holder, kind, select = place
        return select(whole(scope, holder, kind, form.key))
    return _standing_alone(scope, form)


def aliased(scope: Scope, form: Form) -> Form:
    alias = scope.stance.aliases.get(form.ident.plain)
    return form if alias is None else form._replace(ident=alias._replace(bold=form.ident.bold))


def _label_letters(ident: Ident) -> list[str]:
    return [text for text in ident.label.translate(str.maketrans("_^{}[](),-+", " " * 11)).split() if len(text) == 1]


def form_kind(scope: Scope, form: Form) -> Kind:
    if len(form.sub) == 2 or (form.sub and form.sample is not None and not isinstance(form.sample, Number)):
        return Kind.SCALAR
    if not form.positions and form.plain in scope.counts and not form.ident.bold:
        return Kind.SCALAR
    return kind_of(scope, form.key, form.family if form.key != form.family else None)


def bound_value(scope: Scope, form: Form) -> Term | None:
    if form in scope.bound:
        return scope.bound[form]
    twin = scope.bound.get(form._replace(ident=form.key.twin.ident))
    return twin if twin is not None and twin.is_scalar == (form_kind(scope, form) is Kind.SCALAR) else None


def position(scope: Scope, node: Node) -> Term:
    """A letter that no sum binds is a size if the link has one of that name, and otherwise any index."""
    for part in sorted(parts(node), key=repr):
        if isinstance(part, Name) and part.text not in scope.indices and part.text not in scope.free_indices:
            form = Form(Ident(part.text))
            if form in scope.counts or (part.text in scope.alphabet.sizes and not scope.alphabet.is_index(part)):
                scope.counts.add(form)
            else:
                scope.free_indices[part.text] = scope.sizes.open_index(part.text, ("free", part.text))
    return scope.value(node)


def _defined(scope: Scope, form: Form) -> Term | None:
    if form.positions and _holder_is_bound(scope, form):
        return None
    ways = {d: way for d in visible(scope, form.ident) if (way := _way(scope, d, form))}
    definition = chosen(scope, list(ways))
    return None if definition is None else ways[definition](scope, definition, form)


def _holder_is_bound(scope: Scope, form: Form) -> bool:
    holders = (Form(ident) for ident in (form.ident, form.key.twin.ident))
    return any(holder in scope.bound and not scope.bound[holder].is_scalar for holder in holders)


def _way(scope: Scope, definition: Definition, form: Form) -> Callable[[Scope, Definition, Form], Term] | None:
    """How a definition gives a name its value, if it does."""
    defined, scalar = (
        definition.form,
        definition.kind is Kind.SCALAR or (definition.kind is None and not definition.form.ident.bold),
    )
    if matching(scope, defined, form) is not None:
        if defined.ident.bold and form in scope.counts:
            return None
        if defined.ident.bold != form.ident.bold and not form.ident.is_capital:
            return _as_defined if scalar == (form_kind(scope, form) is Kind.SCALAR) else None
        stray = defined.key != form.key and scalar and form.ident.bold  # z_j is defined, and a bold z_0 is no entry
        return None if stray else _as_defined
    if definition.parameters is not None or definition.solved:
        return None
    if not defined.positions and scalar and len(form.positions) == 1 and form.key.is_family:
        lifts = defined.ident.bold == form.ident.bold and _lifted(scope, definition.bodies[0], form)
        return _for_one_sample if lifts and lifts != definition.bodies[0] else None
    if not form.positions and scalar and len(defined.positions) == 1 and scope.alphabet.is_index(defined.positions[0]):
        return _gathered if form_kind(scope, form) is Kind.COLUMN else None
    return None


def _as_defined(scope: Scope, definition: Definition, form: Form) -> Term:
    indices = matching(scope, definition.form, form)
    if definition.parameters and not scope.stance.differentiating:
        scope.unsure.append(f"{form.latex} stands without its arguments")
    return labelled(form, written_out(scope, definition, body_of(scope, definition), indices))


def _for_one_sample(scope: Scope, definition: Definition, form: Form) -> Term:
    """With ŷ = θᵀx, the prediction for sample i is θᵀx⁽ⁱ⁾."""
    return written_out(scope, definition, _lifted(scope, body_of(scope, definition), form))


def _lifted(scope: Scope, node: Node, model: Form) -> Node:
    form = scope.alphabet.form(node)
    if form is None:
        if isinstance(node, Script):
            return replace(node, base=_lifted(scope, node.base, model))
        return mapped(node, lambda child: _lifted(scope, child, model))
    if form.ident.letter not in _DATA or form.sample is not None or form.ident.label or "bar" in form.ident.accents:
        return node
    if model.sample is not None:
        sample = Group("(", model.sample, ")", span=NOWHERE)
        return replace(node, sup=sample) if isinstance(node, Script) else Script(node, None, sample, span=NOWHERE)
    return node if form.sub else Script(node, model.sub[0], span=NOWHERE)


def _gathered(scope: Scope, definition: Definition, form: Form) -> Term:
    """The vector of the defined entries."""
    letter = f"§{len(scope.indices)}"
    index = scope.sizes.open_index(scope.index_name("i"), scope.occurrence("gathered"))
    with scope.indexing(letter, index):
        value = written_out(scope, definition, body_of(scope, definition), {definition.form.positions[0]: name(letter)})
    return labelled(form, algebra.built(scope, index, None, value))


def _constant(scope: Scope, form: Form) -> Term | None:
    ident, special = form.ident, scope.context.specials.get(form.ident.plain)
    if ident.letter == r"\infty":
        raise UnsupportedError("infinity is not a value")
    if special in ("identity", "ones") or ident.letter in ("0", "1", r"\mathbb{1}"):
        return _filled(scope, form, "identity" if special == "identity" else "zeros" if ident.letter == "0" else "ones")
    if ident.accents == ("bar",) and not ident.label and len(form.positions) <= 1:
        return _mean(scope, form)
    if ident.accents or (scope.context.declared(form.key) is not None and special != "unit"):
        return None
    if _is_identity(scope, form):
        return _filled(scope, form, "identity")
    if ident.label:
        return None
    if ident.letter == r"\delta" and len(form.sub) == 2 and form.sample is None:
        return indicator(eq(*(position(scope, node) for node in form.sub)))
    if special == "unit" and len(form.positions) == 1:
        return _unit_vector(scope, form)
    if not form.positions and not ident.bold and not scope.evidence.has(Key(ident, "_•")):
        if ident.letter == r"\pi" and (ident not in scope.context.unread or scope.expanding):
            scope.guessed |= not any(isinstance(part, Number) for node in scope.written for part in walk(node))
            return pi
        if (
            ident.letter == "e"
            and Key(ident) not in scope.context.usage.signs
            and form_kind(scope, form) is Kind.SCALAR
        ):
            return exp(1) if scope.choices.either("euler", False, "e is Euler's number") else None
    return None


def _is_identity(scope: Scope, form: Form) -> bool:
    letter, label = form.ident.letter, form.ident.label
    if form.sample is not None or "'" in label or "^" in label:
        return False
    sized = all(
        isinstance(node, Name) and node.text in scope.alphabet.sizes for node in scope.context.subscript_sizes(form)
    )
    if letter == "E" and sized:
        beside_matrix = bool(label or form.sub) or any(
            key.ident.is_capital and key.ident.letter != "E" for key in scope.evidence.signs
        )
        return beside_matrix and scope.choices.either("E", True, "E is the identity matrix")
    sized = not any(isinstance(node, Name) and node.text in ("i", "j") for node in form.sub)
    return letter in ("I", r"\mathbb{I}", "Id") and sized and len(form.sub) < 2


def _filled(scope: Scope, form: Form, op: str) -> Term:
    sizes, key = scope.sizes, scope.occurrence(op)
    rows = sizes.unknown((key, "rows"), soft=True)
    cols = rows if op == "identity" else sizes.unknown((key, "cols"), soft=True) if op == "zeros" else ONE
    declared = scope.context.declared(form.key)
    stated = [declared.rows, declared.cols] if declared else scope.context.subscript_sizes(form)
    if op == "ones" and len(stated) == 2 and stated[1] is not None:
        cols = sizes.unknown((key, "cols"), soft=True)
    for side, node in zip((rows, cols), stated, strict=False):
        if node is not None:
            sizes.unify(side, scope.size(node))
    return filled(op, sizes.shape(rows, cols))  # type: ignore[arg-type]


def _unit_vector(scope: Scope, form: Form) -> Term:
    length = scope.sizes.unknown(scope.occurrence("unit vector"))
    unit = filled("identity", scope.sizes.shape(length, length))
    return algebra.line(scope, unit, position(scope, form.positions[0]), column=True)


def _mean(scope: Scope, form: Form) -> Term | None:
    """A bar over the letter of a family is its mean."""
    base, usage = form.ident._replace(accents=()), scope.context.usage
    styles = [style for style in ("^•", "_•") if scope.evidence.has(Key(base, style))]
    styles += [style for style in ("_•", "^•") if usage.has(Key(base, style))]
    if not styles or not scope.choices.either(("mean", base.plain), True, f"{form.latex} is the mean", cost=2):
        return None
    letter = f"§{len(scope.indices)}"
    index = scope.sizes.open_index(scope.index_name("i"), ("mean", base.plain))
    member = Form(base, sample=name(letter)) if styles[0] == "^•" else Form(base, (name(letter),))
    with scope.indexing(letter, index):
        value = named_value(scope, member)
    count = scope.sizes.unknown(("mean", base.plain))
    scope.summed.append((count, "i"))
    mean = scope.sizes.fresh(summation(scope.sizes.fresh(index), scope.sizes.fresh(value)) / from_size(count))
    return labelled(form.bare, mean)


def _standing_alone(scope: Scope, form: Form) -> Term:
    kind = form_kind(scope, form)
    if any(isinstance(part, Name) and part.text in scope.indices for node in form.positions for part in parts(node)):
        shape = shape_for(scope, form.key, kind, form.key.plain)
        scope.sources.setdefault(form.ident.latex, set()).add(form.key)
        return function(form.ident.latex, shape)(*(position(scope, node) for node in form.positions))
    if form.ident.letter in ("const", "constant") or (form.ident.is_word and scope.stance.differentiating):
        scope.unsure.append(f"{form.ident.letter} is not defined")
    return free_symbol(scope, form, kind)


def whole(scope: Scope, holder: Form, kind: Kind, member: Key) -> Term:
    """The vector or matrix that holds the members of a family."""
    if holder.positions:
        return named_value(scope, holder)
    arrays = any(d.kind is not Kind.SCALAR or d.form.positions for d in visible(scope, holder.ident))
    value = bound_value(scope, holder) or (_defined(scope, holder) if arrays else None)
    if value is None and (_is_identity(scope, holder) or holder.ident.plain in scope.context.specials):
        value = _constant(scope, holder)
    if value is not None and not value.is_scalar and value.shape.is_vector == (kind is not Kind.MATRIX):
        return value
    return free_symbol(scope, holder, kind, member)


def placed(scope: Scope, form: Form) -> tuple[Form, Kind, Selector] | None:
    """What an indexed name is a part of, the kind of that, and how to pick the part out."""
    if not form.positions or len(form.sub) > 2 or _is_iterate(scope, form):
        return None
    if form.sub and form.sample is not None:
        return _within_sample(scope, form)
    if len(form.sub) == 2:
        return _in_matrix(scope, form)
    kind = form_kind(scope, form)
    if kind is Kind.MATRIX or not (form.key.is_family or _is_member(scope, form, kind)):
        return None
    return _in_vector(scope, form) if kind is Kind.SCALAR else _as_line(scope, form, kind)


def _is_iterate(scope: Scope, form: Form) -> bool:
    """In x_{t+1}, with t free, nothing is indexed: it is the next x."""
    steps = [part for node in form.positions if isinstance(node, Sum) for part in node.terms]
    free = [step for step in steps if isinstance(step, Name) and step.text not in scope.indices]
    return any(scope.alphabet.is_index(step) and Form(Ident(step.text)) not in scope.counts for step in free)


def _is_member(scope: Scope, form: Form, kind: Kind) -> bool:
    """θ₀ is an entry of θ where the link speaks of θ or of θⱼ, and otherwise a symbol by itself."""
    if scope.evidence.has(form.family):
        family = form.family if form.family in scope.evidence.present else form.family.twin
        return kind_of(scope, family) is kind
    if kind is not Kind.SCALAR:
        return form.family.plain in scope.context.ties
    return form.ident.letter in scope.context.intercepts or _vector_holder(scope, form) is not None


def _vector_holder(scope: Scope, form: Form) -> tuple[Form, Kind] | None:
    tie = scope.context.ties.get(form.family.plain)
    own = [form.ident, form.key.twin.ident]
    for ident in [*([tie.holder] if tie else []), *own, *(ident.capital for ident in own)]:
        holder = Form(ident)
        if holder in scope.bound:
            kind = kind_of_term(scope.bound[holder])
        elif defined := [
            d for d in visible(scope, ident) if d.form == holder and d.parameters is None and not d.solved
        ]:
            kind = (
                defined[0].kind or Kind.SCALAR if ident in own or holder.key in scope.evidence.present else Kind.SCALAR
            )
        elif holder.key in scope.evidence.present or (tie and ident == tie.holder):
            kind = form_kind(scope, holder)
        else:
            continue
        if kind in (Kind.COLUMN, Kind.ROW):
            return holder, kind
    return None


def _has_zeroth(scope: Scope, ident: Ident) -> bool:
    usage = scope.context.usage
    key = Key(ident.plain, "_0")
    return key in usage.present and key not in usage.signs


def _in_vector(scope: Scope, form: Form) -> tuple[Form, Kind, Selector]:
    holder, kind = _vector_holder(scope, form) or (form.bare, Kind.COLUMN)

    def select(vector: Term) -> Term:
        _count(scope, form, vector.shape.rows if vector.shape.is_column else vector.shape.cols)
        zeroth = bool(form.sub) and _has_zeroth(scope, form.ident)
        return algebra.entry(scope, vector, position(scope, form.positions[0]), zeroth=zeroth)

    return holder, kind, select


def _count(scope: Scope, form: Form, length: Size) -> None:
    """A family that was listed has as many members as the list said."""
    declared = scope.context.declared(form.family)
    if (
        declared is not None
        and (stated := stated_size(scope, declared, declared.count)) is not None
        and (scope.sizes.is_unknown(length) or scope.sizes.resolved(length) == stated)
    ):
        scope.sizes.unify(length, stated)
        number_from(scope, stated, declared.first)


def _capital(scope: Scope, form: Form) -> Form | None:
    """The matrix of the same letter, if the link speaks of it."""
    for holder in (Form(ident.capital) for ident in (form.ident, form.key.twin.ident)):
        if holder in scope.bound:
            return holder if kind_of_term(scope.bound[holder]) is Kind.MATRIX else None
        if holder.key in scope.evidence.present and form_kind(scope, holder) is Kind.MATRIX:
            return holder
    return None


def _unseen_matrix(form: Form) -> Form:
    return Form(form.ident.capital) if form.ident.letter == "x" else form.bare


def _matrix_of(scope: Scope, form: Form) -> tuple[Form, bool]:
    """The matrix whose rows or columns a family of vectors is, and whether they are its columns."""
    tie = scope.context.ties.get(form.family.plain)
    if tie is not None:
        return Form(tie.holder), tie.by_columns
    holder = _capital(scope, form)
    if holder is None:
        return _unseen_matrix(form), False
    what = form._replace(sub=(name("i"),) * len(form.sub), sample=form.sample and name("i")).latex
    options = [
        Option("rows", f"{what} is row i of {holder.latex}"),
        Option("columns", f"{what} is column i of {holder.latex}"),
    ]
    if form.ident.letter not in ("x", "X", "a", r"\phi"):
        options.reverse()
    habit = scope.context.habits.get(("lines", holder.ident.plain))
    options.sort(key=lambda option: option.answer != habit)
    if not form.ident.is_capital:
        options.append(Option("apart", f"{what} is no part of {holder.latex}", 2))
    answer = scope.choices.choose(("lines", holder.ident.plain), options)
    scope.guessed = True
    return (form.bare if answer == "apart" else holder), answer == "columns"


def _as_line(scope: Scope, form: Form, kind: Kind) -> tuple[Form, Kind, Selector]:
    holder, by_columns = _matrix_of(scope, form)

    def select(matrix: Term) -> Term:
        count, length = (matrix.shape.cols, matrix.shape.rows)[:: 1 if by_columns else -1]
        _count(scope, form, count)
        declared = declaration_of(scope, form.key, form.family)
        if (
            declared
            and (stated := stated_size(scope, declared, declared.rows or declared.cols)) is not None
            and (not scope.sizes.unify(length, stated))
        ):
            raise MisfitError(f"{form.latex} is not as long as a line of {holder.latex}", (matrix,))
        part = algebra.line(scope, matrix, position(scope, form.positions[0]), column=by_columns)
        return part if by_columns == (kind is Kind.COLUMN) else part.T

    return holder, Kind.MATRIX, select


def _within_sample(scope: Scope, form: Form) -> tuple[Form, Kind, Selector] | None:
    sample = form._replace(sub=())
    if (kind := form_kind(scope, sample)) is Kind.SCALAR:
        raise MisfitError(f"{sample.latex} is a scalar, and has no entries")

    def select(part: Term) -> Term:
        zeroth = len(form.sub) == 1 and _has_zeroth(scope, form.ident)
        return algebra.entry(scope, part, *(position(scope, node) for node in form.sub), zeroth=zeroth)

    return sample, kind, select


def _in_matrix(scope: Scope, form: Form) -> tuple[Form, Kind, Selector]:
    first, second = form.sub
    member = form._replace(sub=(first,))
    slices = [isinstance(node, Mark) for node in form.sub]
    is_defined = any(len(d.form.sub) == 1 and d.kind is Kind.COLUMN for d in visible(scope, form.ident))
    if not any(slices) and not form.ident.is_capital and (is_defined or _is_bound_line(scope, member)):
        member = member if bound_value(scope, member) and member in scope.bound else _in_weight(scope, member)
        return member, Kind.COLUMN, lambda vector: algebra.entry(scope, vector, position(scope, second))
    tie = scope.context.ties.get(form.family.plain)
    tie = tie or scope.context.ties.get(member.family.plain)
    holder = Form(tie.holder) if tie else _capital(scope, form) or _unseen_matrix(form)
    flipped = tie is not None and tie.by_columns
    if tie is None and not form.ident.is_capital and scope.evidence.has(member.family) and not any(slices):
        flipped = _matrix_of(scope, _in_weight(scope, member))[1]
        flipped ^= scope.choices.either(("order", holder.ident.plain), False, f"{form.latex} names the entry first")

    def select(matrix: Term) -> Term:
        if any(slices):
            return algebra.line(scope, matrix, position(scope, second if slices[0] else first), column=slices[0])
        return algebra.entry(scope, matrix, *(position(scope, node) for node in form.sub[:: -1 if flipped else 1]))

    return holder, Kind.MATRIX, select


def _in_weight(scope: Scope, form: Form) -> Form:
    """The name in bold, if that is how the link writes it."""
    bold = form._replace(ident=form.ident._replace(bold=True))
    return bold if bold.family in scope.evidence.present else form


def _is_bound_line(scope: Scope, member: Form) -> bool:
    return any(form.plain == member.plain and not term.is_scalar for form, term in scope.bound.items())
