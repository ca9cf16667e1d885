"""Norms, bars and inner products, with what their subscripts say."""

from derivations.terms import Term, det, indicator, largest, ne, norm, sqrt
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import Option, Trust, UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.notation.kinds import is_frobenius
from verify.reading.notation.rewriting import TWO
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Name, Node, Number, Script


def bars(scope: Scope, value: Term) -> Term:
    if value.is_scalar:
        return abs(value)
    if value.shape.is_vector:
        length = scope.choices.either("bars", True, "bars on a vector are its length", "bars act entry by entry")
        return norm(value) if length else abs(value)
    entries = Option(False, "bars on a matrix are its norm", 3, Trust.NEVER)
    if scope.choices.choose("bars on a matrix", [Option(True), entries]):
        return det(algebra.squared(scope, value, "take the determinant of"))
    return norm(value)


def normed(scope: Scope, value: Term, sub: Node | None = None) -> Term:
    if isinstance(sub, Script) and sub.sup is None and getattr(sub.base, "text", "") in (r"\ell", "l", "L"):
        sub = sub.sub
    mark = "" if sub is None else sub.text if isinstance(sub, Name | Number) else spell(sub)
    if (sub is not None and is_frobenius(sub)) or (mark in ("", "2", "op") and value.shape.is_vector):
        return norm(value)
    if mark in ("", "2", "op"):
        notes = "the norm of a matrix is the spectral norm", "the norm of a matrix is Frobenius's"
        return norm(value, "spectral" if scope.choices.either(("norm", mark), mark != "", *notes) else 2)
    if mark in ("1", r"\infty"):
        notes = f"the {mark}-norm of a matrix is the induced one", f"the {mark}-norm of a matrix runs over its entries"
        if not value.shape.is_vector and scope.choices.either(("norm", mark), mark != "1", *notes):
            index = algebra.across(scope, "j", value.shape.cols if mark == "1" else value.shape.rows)
            line = algebra.line(scope, value, index, column=mark == "1")
            return largest(scope.sizes.fresh(index), norm(line, 1))
        return norm(value, 1 if mark == "1" else "inf")
    assert sub is not None
    if mark == "0" and value.shape.is_vector and not value.is_scalar:
        return algebra.over_entries(scope, "sum", value, lambda entry: indicator(ne(entry, 0)))
    if _is_order(sub):
        return powered(scope, value, sub) ** (1 / scope.value(sub))
    return sqrt(weighted(scope, value, value, sub))


def _is_order(sub: Node) -> bool:
    return isinstance(sub, Name | Number) and (sub.text in ("p", "q", "r") or sub.text in "3456789")


def raised_norm(scope: Scope, value: Term, sub: Node, sup: Node | None) -> Term | None:
    """‖x‖ₚᵖ, with no root to take."""
    return powered(scope, value, sub) if sub == sup != TWO and _is_order(sub) else None


def powered(scope: Scope, value: Term, order: Node) -> Term:
    """Σ |xᵢ|ᵖ."""
    exponent = scope.value(order)
    if not value.shape.is_vector or not exponent.is_scalar:
        raise UnsupportedError(f"the {spell(order)}-norm of a matrix is not checked")
    if exponent.free:
        scope.conventions.append(exponent >= 1)
    if value.is_scalar:
        return abs(value) ** exponent
    return algebra.over_entries(scope, "sum", value, lambda entry: abs(entry) ** exponent)


def weighted(scope: Scope, left: Term, right: Term, sub: Node) -> Term:
    """⟨x, y⟩ with a matrix A for its subscript is xᵀAy."""
    forms = list(scope.alphabet.forms(sub))
    named = bool(forms) and all(form.ident.is_capital and "mathcal" not in form.ident.letter for form in forms)
    if not named or not left.shape.is_column or (weight := scope.value(sub)).shape.is_vector:
        raise UnsupportedError(f"the norm with subscript {spell(sub)} is not checked")
    notes = "a matrix under a norm weights it", "a matrix under a norm weights it by its inverse"
    if not scope.choices.either(("norm", "weighted"), True, *notes):
        weight = algebra.inverse(scope, weight)
    scope.guessed = True
    return algebra.chained(scope, [algebra.transposed(left), weight, right])
