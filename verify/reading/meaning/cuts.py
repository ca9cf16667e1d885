"""Names for what is cut out of an array: the blocks of a partitioned matrix, and X₋ⱼ."""

import re

from derivations.terms import Term, indicator, ne, symmetric
from verify.reading.meaning import algebra
from verify.reading.meaning.positions import form_kind, position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import free_symbol
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import name

_BLOCK = re.compile(r"_\{([123ab])([123ab])\}")
_LEFT_OUT = re.compile(r"_\{\(?-([a-z])\)?\}")
_ROW_LEFT_OUT = re.compile(r"_\{\((i)\)\}")


def block(scope: Scope, form: Form) -> Term | None:
    """Σ₂₁ is Σ₁₂ᵀ in a covariance or a precision matrix. Any other matrix may be symmetric without saying so."""
    found = _BLOCK.fullmatch(form.ident.label)
    if found is None or form.positions or form.ident.letter not in scope.alphabet.blocks:
        return None
    row, col = found.groups()
    if form.ident.letter not in (r"\Sigma", r"\Lambda") or form_kind(scope, form) is not Kind.MATRIX:
        scope.unsure += [f"{form.ident.letter} may be symmetric"] * (row > col)
        return None
    scope.notes.append(f"{form.ident.letter} is symmetric")
    upper = form._replace(ident=form.ident._replace(label=f"_{{{min(row, col)}{max(row, col)}}}"))
    value = free_symbol(scope, upper, Kind.MATRIX, form.key)
    if row == col:
        scope.conventions.append(symmetric(value := algebra.squared(scope, value, "use as a diagonal block")))
    return value.T if row > col else value


def left_out(scope: Scope, form: Form) -> Term | None:
    """X₋ⱼ and β₋ⱼ, in a link that has the whole of some such array. What is left out is set to zero instead."""
    if not (ident := form.ident).label:
        return None
    found = _LEFT_OUT.fullmatch(ident.label) or (_ROW_LEFT_OUT.fullmatch(ident.label) if ident.letter == "X" else None)
    whole = Form(ident._replace(label=""))
    if found is None or form.positions or ident.accents or not scope.evidence.has(whole.key):
        return None
    if (kind := form_kind(scope, whole)) is Kind.SCALAR or scope.context.definitions.get(whole.ident.plain):
        return None
    scope.unsure.append(f"{form.latex} may be something other than {whole.latex} with a part left out")
    value, place = free_symbol(scope, whole, kind), position(scope, name(found[1]))
    row, col = (
        None if side == 1 else algebra.across(scope, letter, side)
        for side, letter in ((value.shape.rows, "r"), (value.shape.cols, "s"))
    )
    notes = f"{form.latex} lacks a row", f"{form.latex} lacks a column"
    by_row = col is None or (row is not None and scope.choices.either(("lacks", ident.plain), found[1] == "i", *notes))
    scope.sizes.reach(value.shape.rows if by_row else value.shape.cols, place)
    kept = indicator(ne(scope.sizes.fresh((row if by_row else col) or place), scope.sizes.fresh(place)))
    return algebra.built(scope, row, col, kept * algebra.entry(scope, value, *filter(None, (row, col))))
