"""Names that need no definition: the identity, ones and zeros, unit vectors, Kronecker's delta, π and e."""

from derivations.terms import Term, eq, exp, filled, indicator, pi
from verify.reading.context.state import FILLED, FILLED_LETTERS
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import UnsupportedError
from verify.reading.meaning.positions import form_kind, position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import name
from verify.reading.syntax.tree import Name, Number, walk


def constant(scope: Scope, form: Form) -> Term | None:
    ident, special = form.ident, scope.context.specials.get(form.ident.plain)
    if ident.letter == r"\infty":
        raise UnsupportedError("infinity is not a value")
    if ident.plain == Ident(r"\iota") and not form.positions and scope.choices.either("iota", True, "ι is all ones"):
        return _filled(scope, form, "ones")
    if special in FILLED and ident.letter not in FILLED_LETTERS:
        scope.notes.append(f"{form.latex} is {FILLED[special]}")
    if special in FILLED or ident.letter in ("0", "1", r"\mathbb{1}"):
        return _filled(scope, form, "identity" if special == "identity" else "zeros" if ident.letter == "0" else "ones")
    if ident.accents or (scope.context.declared(form.key) is not None and special != "unit"):
        return None
    if is_identity(scope, form):
        return _filled(scope, form, "identity")
    if ident.label:
        return None
    if ident.letter == r"\delta" and len(form.sub) == 2 and form.sample is None:
        return indicator(eq(*(position(scope, node) for node in form.sub)))
    if len(form.positions) == 1 and (special == "unit" or _is_unit(scope, form)):
        return _unit_vector(scope, form)
    if not form.positions and not ident.bold and not scope.evidence.has(Key(ident, "_•")):
        if (
            ident.letter == r"\pi"
            and not scope.alphabet.pi_varies
            and (ident not in scope.context.unread or scope.expanding)
        ):
            scope.guessed |= not any(isinstance(part, Number) for node in scope.written for part in walk(node))
            return pi
        if (
            ident.letter == "e"
            and Key(ident) not in scope.context.usage.signs
            and form_kind(scope, form) is Kind.SCALAR
        ):
            return exp(1) if scope.choices.either("euler", False, "e is Euler's number") else None
    return None


def _is_unit(scope: Scope, form: Form) -> bool:
    """A vector eᵢ, of which nothing is said."""
    if form.ident.letter != "e" or not form.sub or form_kind(scope, form) is not Kind.COLUMN:
        return False
    likely = form.sub[0] in (name("i"), name("j")) and not scope.evidence.has(form.bare.key)
    scope.guessed = True
    return scope.choices.either("unit vectors", likely, "eᵢ is column i of the identity")


def is_identity(scope: Scope, form: Form) -> bool:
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
    if op == "ones" and not any(stated):
        scope.summed.append((rows, "i"))  # 𝟙ᵀx is a sum with no limits
    for side, node in zip((rows, cols), stated, strict=False):
        if node is not None:
            sizes.unify(side, scope.size(node))
    return filled(op, sizes.shape(rows, cols))  # type: ignore[arg-type]


def _unit_vector(scope: Scope, form: Form) -> Term:
    length = scope.sizes.unknown(scope.occurrence("unit vector"))
    unit = filled("identity", scope.sizes.shape(length, length))
    return algebra.line(scope, unit, position(scope, form.positions[0]), column=True)
