"""What SymPy symbols assume. A converted symbol carries it as a mark, until a claim turns marks into hypotheses."""

from collections.abc import Sequence

from derivations.terms.shapes import Shape
from derivations.terms.term import Term, as_term

# SymPy's assumptions, strongest first, each with its relation to zero.
SIGNS = {"zero": "eq", "positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
GUESSED = "guessed"  # an IndexedBase whose shape was read from the sums over it
UNASSUMING = "unassuming"  # a Symbol that may turn out to be a size


def marked(name: str, shape: Shape, mark: str) -> Term:
    return Term("symbol", data=(name, mark, shape.rows, shape.cols, shape.origin))


def mark_of(term: Term) -> str | None:
    return term.data[1] if term.op == "symbol" and isinstance(term.data[1], str) else None


def _sign(symbol: Term) -> list[Term]:
    op = SIGNS.get(mark_of(symbol) or "")
    if op is None:
        return []
    zero = Term("zeros", data=symbol.data[-3:]) if op == "eq" and not symbol.is_scalar else as_term(0)
    return [Term("gt", (abs(symbol), zero)) if op == "ne" and not symbol.is_scalar else Term(op, (symbol, zero))]


def assumptions(*terms: Term) -> tuple[Term, ...]:
    """The signs that the free symbols had in SymPy, as statements."""
    free = {symbol for term in terms for symbol in term.free}
    return tuple(fact for symbol in sorted(free, key=lambda symbol: symbol.name) for fact in _sign(symbol))


def with_assumptions(parts: Sequence[Term]) -> tuple[Term, ...]:
    """A statement and its hypotheses in plain symbols, followed by what the marks assumed."""
    if not any(mark_of(term) for part in parts for term in part.walk()):
        return tuple(parts)
    free = frozenset().union(*(part.free for part in parts))
    sizes = {symbol.name: symbol for symbol in free if symbol.op == "size"}
    for symbol in filter(mark_of, free):
        _check_namesakes(symbol, free)

    def plain(term: Term) -> Term:
        if mark_of(term):
            unmarked = Term("symbol", data=(term.name, *term.data[-3:]))
            return sizes.get(term.name, unmarked) if term.is_scalar else unmarked
        if term.op in ("forall", "exists") and (guard := _sign(term.args[0])):
            term = term.with_args(term.args[0], Term("implies" if term.op == "forall" else "and", (*guard, term.body)))
        return term.with_args(*map(plain, term.args))

    stated = [*map(plain, parts)]
    return (*stated, *(fact for fact in map(plain, assumptions(*parts)) if fact not in stated[1:]))


def _check_namesakes(symbol: Term, free: frozenset[Term]) -> None:
    for other in free:
        if other.name != symbol.name or other == symbol or other.op == "size":
            continue
        if GUESSED in (mark_of(symbol), mark_of(other)) or other.shape != symbol.shape or other.op != "symbol":
            raise TypeError(
                f"{symbol.name} stands for two different things; give an IndexedBase its shape, "
                "or write the whole statement as one SymPy expression"
            )
        if mark_of(other):
            raise TypeError(f"two SymPy symbols are called {symbol.name}, with different assumptions")
