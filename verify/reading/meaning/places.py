"""What an indexed name is a part of: an entry of a vector or matrix, or a row or column."""

from collections.abc import Callable

from derivations.terms import Size, Term
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option
from verify.reading.meaning.definitions import visible
from verify.reading.meaning.positions import bound_value, form_kind, is_vector_iterate, position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import (
    declaration_of,
    kind_of,
    kind_of_term,
    number_from,
    stated_size,
)
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import ZERO, name, step_of
from verify.reading.syntax.tree import Mark, Name, Product, Sum, walk

Selector = Callable[[Term], Term]


def placed(scope: Scope, form: Form) -> tuple[Form, Kind, Selector] | None:
    """What an indexed name is a part of, the kind of that, and how to pick the part out."""
    if not form.positions or len(form.sub) > 2:
        return None
    if form.sub and form.sample is not None:
        return None if is_vector_iterate(scope, form) else _within_member(scope, form) or _within_sample(scope, form)
    if _is_iterate(scope, form):
        return None
    if len(form.sub) == 2:
        return _in_matrix(scope, form)
    kind = form_kind(scope, form)
    if kind is Kind.MATRIX or not (form.key.is_family or _is_member(scope, form, kind)):
        return None
    return _in_vector(scope, form) if kind is Kind.SCALAR else _as_line(scope, form, kind)


def _is_iterate(scope: Scope, form: Form) -> bool:
    """In x_{t+1}, with t free, nothing is indexed: it is the next x."""
    if form.sample is not None and (step := step_of(form.sample)) and step[0].text in scope.alphabet.layers:
        return step[0].text not in scope.indices  # layers differ in width
    steps = [part for node in form.positions if isinstance(node, Sum) for part in node.terms]
    free = [step for step in steps if isinstance(step, Name) and step.text not in scope.indices]
    return any(scope.alphabet.is_index(step) and Form(Ident(step.text)) not in scope.counts for step in free)


def _is_member(scope: Scope, form: Form, kind: Kind) -> bool:
    """θ₀ is an entry of θ where the link speaks of θ or of θⱼ, and otherwise a symbol by itself."""
    if kind is not Kind.SCALAR and form.positions == (ZERO,) and form.family.plain in scope.context.ties:
        return False  # the rows of W start at w₁, and w₀ is some point
    if scope.evidence.has(form.family):
        family = form.family if form.family in scope.evidence.present else form.family.twin
        return kind_of(scope, family) is kind
    if kind is not Kind.SCALAR:
        tie = scope.context.ties.get(form.family.plain)
        return tie is not None and scope.evidence.has(Key(tie.holder))
    if form.sub == (ZERO,) and _vector_holder(scope, form) is not None:
        note = f"{form.latex} is no entry of {form.bare.latex}"
        return not scope.choices.either(("intercept apart", form.ident.plain), _is_added(scope, form), note)
    return form.ident.letter in scope.context.intercepts or _vector_holder(scope, form) is not None


def _is_added(scope: Scope, zeroth: Form) -> bool:
    """As β₀ is to xᵀβ."""
    for terms in (part.terms for node in scope.reached() for part in walk(node) if isinstance(part, Sum)):
        products = (factor for term in terms if isinstance(term, Product) for factor in term.factors)
        wholes = {form.plain for factor in products if (form := scope.alphabet.split(factor)[0])}
        if zeroth in map(scope.alphabet.form, terms) and zeroth.bare.plain in wholes:
            return True
    return False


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
    found = _vector_holder(scope, form)
    if found is None and (diagonal := _diagonal_holder(scope, form)) is not None:
        scope.notes.append(f"{form.latex} is on the diagonal of {diagonal.latex}")
        return diagonal, Kind.MATRIX, lambda matrix: algebra.entry(scope, matrix, *[position(scope, form.sub[0])] * 2)
    holder, kind = found or (form.bare, Kind.COLUMN)

    def select(vector: Term) -> Term:
        _count(scope, form, vector.shape.rows if vector.shape.is_column else vector.shape.cols)
        zeroth = bool(form.sub) and _has_zeroth(scope, form.ident)
        return algebra.entry(scope, vector, position(scope, form.positions[0]), zeroth=zeroth)

    return holder, kind, select


def _diagonal_holder(scope: Scope, form: Form) -> Form | None:
    """D for dⱼ and Λ for λⱼ, where the link has that matrix and it is said to be diagonal."""
    said = scope.context.names(*(h.subject for h in scope.context.hypotheses if h.property == "diagonal"))
    capital = form.ident.plain.capital
    if not form.sub or capital not in said or any(visible(scope, capital)):
        return None
    return _capital(scope, form)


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
        declared = scope.context.declared(holder.key)
        spoken_of = holder.key in scope.evidence.present or (len(form.sub) == 2 and scope.context.is_fresh(declared))
        if spoken_of and form_kind(scope, holder) is Kind.MATRIX:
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
    if form.ident.letter not in ("x", "X", "a", r"\phi") or (form.ident.is_capital and form.sub == (name("j"),)):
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


def _within_member(scope: Scope, form: Form) -> tuple[Form, Kind, Selector] | None:
    """Where the link has vectors xᵢ and no x⁽ⁱ⁾, xᵢ⁽ʲ⁾ is entry j of xᵢ."""
    member, place = _in_weight(scope, form._replace(sample=None)), form.sample
    vectors = scope.evidence.signs.get(member.key) in (Sign.BESIDE, Sign.TRANSPOSED) or (
        member.ident.bold and member.key in scope.evidence.present
    )
    if place is None or len(form.sub) > 1 or not vectors or scope.evidence.has(form._replace(sub=()).family):
        return None
    return member, Kind.COLUMN, lambda vector: algebra.entry(scope, vector, position(scope, place))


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
