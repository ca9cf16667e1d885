"""Where a term is defined: each inverse, quotient, logarithm, root, selection and kink has its condition.

To the rules, a term is defined just where its conditions hold. Some ask more than the mathematics does: det A has a
derivative at a singular A, and aʰ has a value at a = -2, h = 2. Those are the `cautions`.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from functools import partial as bind

from derivations import terms as t
from derivations.kernel.differentials import expanded, partial
from derivations.kernel.notation import axes, factors
from derivations.kernel.polynomials import Unsupported
from derivations.terms import Term

Rule = Callable[[Term], list[Term]]


def _nonzero(value: Term) -> list[Term]:
    """Every entry of every factor."""
    if (parts := factors(value)) != [(value, 1)]:
        return [condition for part, _ in parts for condition in _nonzero(part)]
    if value.op == "number" and value.data:
        return []
    i, j = axes(value.shape, value)
    over = [var for var in (i, j) if var.args[0] != var.args[1]]
    entry = value[i if i in over else i.args[0], j if j in over else j.args[0]] if over else value
    return [t.forall(over, t.ne(entry, 0))]


def _extreme(position: Term, side: int) -> t.Size:
    """The least (side 0) or the greatest (side 1) value of an integer term that rises with its indices."""
    size = t.as_size(position)
    for var in position.free:
        if var.op == "index" and size.has(symbol := t.as_size(var)):
            slope = size.diff(symbol)
            if slope.is_Integer:
                size = size.subs(
                    symbol, _extreme(var.args[side if slope > 0 else 1 - side], side if slope > 0 else 1 - side)
                )
    return size


@lru_cache(maxsize=1 << 12)
def at_most(left: Term, right: Term) -> list[Term]:
    """The condition left ≤ right between integer terms, unless the limits of their indices settle it."""
    symbols = left.free | right.free
    told_apart = len({var.name for var in symbols}) == len(symbols)  # SymPy knows them by name alone
    settled = left == right or (told_apart and (_extreme(right, 0) - _extreme(left, 1)).is_nonnegative)
    return [] if settled else [left <= right]


def _selection(term: Term) -> list[Term]:
    shape = term.args[0].shape
    lengths = {"entry": (shape.rows, shape.cols), "row": (shape.rows,), "column": (shape.cols,)}[term.op]
    origins = term.data if term.op == "entry" else (term.data,)
    return [
        condition
        for position, length, origin in zip(term.args[1:], lengths, origins, strict=True)
        for condition in at_most(t.as_term(origin), position) + at_most(position, t.from_size(length + origin - 1))
    ]


def _is_whole(exponent: Term) -> bool:
    try:
        t.as_size(exponent)
    except t.ShapeError:
        return False
    return True


def _where_negative(exponent: Term, needs: list[Term]) -> list[Term]:
    if not at_most(t.as_term(0), exponent):
        return []
    return [t.implies(exponent < 0, need) for need in needs] if at_most(exponent, t.as_term(-1)) else needs


def _power(term: Term) -> list[Term]:
    base, exponent = term.args
    if _is_whole(exponent):
        return _where_negative(exponent, _nonzero(base))
    number = t.canonical(exponent)
    positive = all(part.op in ("number", "div") and part.data != 0 for part in number.walk())
    return [base >= 0 if positive else base > 0]


def _counts(term: Term) -> list[Term]:
    whole = [t.eq(t.floor(arg), arg) for arg in term.args if not _is_whole(arg)]
    first = term.args[0]
    return whole + (at_most(t.as_term(0), first) if _is_whole(first) else [first >= 0])


_DEFINED: dict[str, Rule] = {
    "div": lambda term: _nonzero(term.args[1]),
    "pow": _power,
    "log": lambda term: [term.args[0] > 0],
    "sqrt": lambda term: [term.args[0] >= 0],
    **dict.fromkeys(("arcsin", "arccos"), lambda term: [abs(term.args[0]) <= 1]),
    "inverse": lambda term: [t.invertible(term.args[0])],
    "matrix_power": lambda term: _where_negative(term.args[1], [t.invertible(term.args[0])]),
    **dict.fromkeys(("factorial", "binomial"), _counts),
    "cases": lambda term: [] if t.TRUE in term.args else [t.any_of(*term.args[1::2])],
    **dict.fromkeys(("entry", "row", "column"), _selection),
    **dict.fromkeys(("eigmax", "eigmin"), lambda term: [t.symmetric(term.args[0])]),
    **dict.fromkeys(("largest", "smallest"), lambda term: at_most(*term.args[0].args)),
    "directional": lambda term: [t.convex(term.body, term.args[0])],  # enough for the limit to exist
}


def _apart(term: Term) -> list[Term]:
    args = [t.hadamard(arg, t.filled("ones", term.shape)) if arg.shape != term.shape else arg for arg in term.args]
    return [
        c for k in range(1, len(args)) for c in _nonzero(args[k] - (t.apply(term.op, *args[:k]) if k > 1 else args[0]))
    ]


_SMOOTH: dict[str, Rule] = {
    **dict.fromkeys(("abs", "sign"), lambda term: _nonzero(term.args[0])),
    **dict.fromkeys(("max", "min"), _apart),
    "sqrt": lambda term: [term.args[0] > 0],
    **dict.fromkeys(("arcsin", "arccos"), lambda term: [abs(term.args[0]) < 1]),
    "pow": lambda term: [] if _is_whole(term.args[1]) else [term.args[0] > 0],
    "norm": lambda term: _nonzero(term.args[0]) if term.data == 1 else [term > 0],
    "det": lambda term: [t.invertible(term.args[0])],
    "product": lambda term: [t.forall(term.args[0], t.ne(term.body, 0))],
}


def _guarded(term: Term) -> Iterator[tuple[Term, Term]]:
    """The arguments of `cases` and `implies`, each with what is known wherever it is looked at."""
    if term.op == "implies":
        yield from ((term.args[0], t.TRUE), (term.args[1], term.args[0]))
        return
    failed: list[Term] = []
    for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
        yield from ((condition, t.all_of(*failed)), (value, t.all_of(*failed, condition)))
        failed.append(t.negation(condition))


@lru_cache(maxsize=1 << 14)
def conditions(term: Term, moving: frozenset[Term] = frozenset(), *, needed: bool = False) -> tuple[Term, ...]:
    """What it takes for the term to be defined, and smooth in the symbols that are `moving`.

    With `needed`, only those without which it has no value.
    """
    moving = moving and moving & t.canonical(term).free
    of = bind(conditions, moving=moving, needed=needed)
    found: list[Term] = []
    if term.op in ("cases", "implies"):
        for part, guard in _guarded(term):
            found += [c if guard == t.TRUE else t.implies(guard, c) for c in of(part)]
    elif term.op == "derivative":
        x, value, point = term.args
        found += of(point)
        found += [t.substitute(c, {x: point}) for c in (of(value) if needed else of(value, moving=moving | {x}))]
        found += [Term("differentiable", term.args)] if needed or not _has_rules(term) else []
    elif term.bound:
        inside = () if term.op in ("exists", "differentiable") else of(term.body, moving=moving - {*term.bound})
        found += [_throughout(term, c) for c in inside]
        found += [c for arg in term.args[len(term.bound) + 1 :] for c in of(arg)]
    elif term.op == "pow" and (base := t.unnamed(term.args[0])).op == "norm" and base.data == 2 and _is_even(term):
        found += of(base.args[0])
    else:
        first_only = term.op == "named" or (needed and term.op in ("and", "or"))  # the first may settle the matter
        found += [c for arg in term.args[: 1 if first_only else None] for c in of(arg)]
    cautious = term.op == "directional" or (term.op == "pow" and not _is_whole(term.args[1]))
    found += _DEFINED[term.op](term) if term.op in _DEFINED and not (needed and cautious) else []
    found += _SMOOTH[term.op](term) if moving and term.op in _SMOOTH else []
    if term.op == "call":
        slopes = [partial(term, k) for k, arg in enumerate(term.args) if t.canonical(arg).free & moving]
        found += [Term("differentiable", slope.args) for slope in slopes]
    return tuple({t.canonical(condition): condition for condition in found}.values())


def _throughout(binder: Term, condition: Term) -> Term:
    scarce = [var for var in binder.bound if var.op == "index" and at_most(*var.args)]  # its range may be empty
    return t.forall([var for var in binder.bound if var in condition.free or var in scarce], condition)


def cautions(statement: Term, *, assumed: bool) -> list[Term]:
    """The conditions that the rules read into what is assumed, or denied, though it can be true without them."""
    op, args = statement.op, statement.args
    if op in ("forall", "exists"):
        return [_throughout(statement, c) for c in cautions(statement.body, assumed=assumed)]
    if op in ("and", "or", "not", "iff"):
        ways = {"not": (not assumed,), "iff": (True, False)}.get(op, (assumed,))
        return [c for arg in args for way in ways for c in cautions(arg, assumed=way)]
    if op == "implies":
        later = [t.implies(args[0], c) for c in cautions(args[1], assumed=assumed)]
        return cautions(args[0], assumed=not assumed) + later
    if not assumed:
        return []
    needed = {t.canonical(c) for c in conditions(statement, needed=True)}
    return [c for c in conditions(statement) if t.canonical(c) not in needed]


def _has_rules(derivative: Term) -> bool:
    """Whether the derivative can be worked out. Only then are its kinks all among those that `_SMOOTH` knows."""
    try:
        expanded(derivative)
    except Unsupported:
        return False
    return True


def _is_even(power: Term) -> bool:
    exponent = t.canonical(power.args[1])
    return exponent.op == "number" and bool(exponent.data % 2 == 0)
