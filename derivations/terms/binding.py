"""Substitution without capture, and equality up to the names of bound symbols."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from derivations.terms.shapes import ShapeError
from derivations.terms.term import SYMBOLS, Term, TermLike, as_term


def renamed(variable: Term, name: str) -> Term:
    return Term(variable.op, variable.args, (name, *variable.data[1:]))


def fresh(variable: Term, avoid: Iterable[Term]) -> Term:
    """`variable`, primed until its name is free in none of the terms to avoid."""
    taken = {symbol.name for term in avoid for symbol in term.free}
    name = variable.name
    while name in taken:
        name += "'"
    return renamed(variable, name)


def substitute(term: Term, values: Mapping[Term, TermLike]) -> Term:
    """Replace free symbols, all at once, by terms of the same shapes."""
    replacements = {variable: as_term(value) for variable, value in values.items()}
    for variable, value in replacements.items():
        if variable.op not in SYMBOLS or variable.op == "size":
            raise ShapeError(f"{variable} is not a symbol that can be replaced")
        if variable.shape != value.shape:
            raise ShapeError(f"cannot put a {value.shape} value in place of {variable}, which is {variable.shape}")
    return _substitute(term, {variable: value for variable, value in replacements.items() if variable != value})


def _substitute(term: Term, values: dict[Term, Term]) -> Term:
    values = {variable: value for variable, value in values.items() if variable in term.free}
    if not values or term in values:
        return values.get(term, term)
    bound: list[Term] = []
    outer = term.body.free.difference(term.bound) if term.bound else frozenset()
    inside = {variable: value for variable, value in values.items() if variable in outer}
    for variable in term.bound:
        moved = variable.with_args(*(_substitute(limit, values) for limit in variable.args))
        inside[variable] = fresh(moved, [*outer.difference(inside), *inside.values()])
        bound.append(inside[variable])
    scoped = [*bound, _substitute(term.body, inside)] if bound else []
    return term.with_args(*scoped, *(_substitute(arg, values) for arg in term.args[len(scoped) :]))


def instance(binder: Term, *values: TermLike) -> Term:
    """The body of a sum, a quantifier or a function, at values of what it binds."""
    return substitute(binder.body, dict(zip(binder.bound, values, strict=True)))


def unnamed(term: Term, only: str | None = None) -> Term:
    """With every named term, or those of one name, written out."""
    if term.op == "named" and only in (None, term.name):
        return unnamed(term.args[0], only)
    return term.with_args(*(unnamed(arg, only) for arg in term.args))


_MIRRORED = {"ge": "le", "gt": "lt", "preceq": "succeq", "prec": "succ"}


@lru_cache(maxsize=1 << 14)
def canonical(term: Term) -> Term:
    """One representative of all the terms that differ only in names of bound symbols, `named`, or a ≥ b for b ≤ a."""
    if term.op == "named":
        return canonical(term.args[0])
    if term.op == "index":  # a free one keeps its limits as written, or two could become one
        return term
    if term.op in ("identity", "zeros", "ones"):  # a selection carries its own origin
        return Term(term.op, data=(*term.data[:2], (1, 1)))
    args = [canonical(arg) for arg in term.args]
    if term.op in _MIRRORED:
        return Term(_MIRRORED[term.op], (args[1], args[0]))
    if binds := len(term.bound):
        # Numbered past every binder inside, so that none of those can capture it.
        depth = sum(len(part.bound) for part in args[binds].walk())
        plain = [var.with_args(*map(canonical, var.args)) for var in args[:binds]]
        names = {var: renamed(plain[k], f"\0{depth + k}") for k, var in enumerate(args[:binds])}
        args[: binds + 1] = [*names.values(), _replace(args[binds], names)]
    return term.with_args(*args)


def _replace(term: Term, names: Mapping[Term, Term]) -> Term:
    if term in names or term.free.isdisjoint(names):
        return names.get(term, term)
    return term.with_args(*(_replace(arg, names) for arg in term.args))


def same(left: Term, right: Term) -> bool:
    return canonical(left) == canonical(right)
