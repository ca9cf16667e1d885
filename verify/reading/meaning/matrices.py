"""Vectors and matrices that are written out, in entries, in blocks or with dots."""

from collections.abc import Sequence
from contextlib import ExitStack

from derivations.terms import Size, Term, as_term, eq, filled, indicator, ne
from verify import limits
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import Option, UnsupportedError
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import Limits, counter, pattern_of
from verify.reading.meaning.sizes import ONE
from verify.reading.notation.dots import Run, Square, row_items, run, square, trimmed
from verify.reading.notation.rewriting import is_dots, listed
from verify.reading.syntax.tree import Items, Matrix, Missing, Name, Node, Number

_UNCLEAR = "the pattern of the dots is not clear"


def listed_vector(scope: Scope, node: Items) -> Term:
    """(a; b) is a column. (a, b) lies whichever way fits."""
    if set(node.separators) == {";"}:
        return _stack(scope, "vstack", node.items)
    if set(node.separators) != {","}:
        raise UnsupportedError("a list with these separators is not a vector")
    row = _stack(scope, "hstack", node.items)
    if not row.shape.is_vector:
        return row
    return row.T if scope.choices.choose(("list", node), [Option(True), Option(False, cost=0.3)]) else row


def pair(scope: Scope, node: Node) -> Term | None:
    """(x, y) of two vectors is their inner product, or one above the other. None if it is the matrix of both."""
    if not isinstance(node, Items) or node.separators != (",",):
        return None
    first, second = map(scope.value, node.items)
    if first.is_scalar or not (first.shape.is_column and second.shape.is_column):
        return None
    options = [
        Option("beside"),
        Option("inner", "(x, y) is an inner product", 0.5),
        Option("above", "(x, y) is one vector", 0.5),
    ]
    how = "above" if second.is_scalar else scope.choices.choose("pairs of vectors", options)
    if how == "inner":
        return algebra.dot(scope, first, second)
    return algebra.stacked(scope, "vstack", [first, second]) if how == "above" else None


def commutator(scope: Scope, node: Node) -> Term | None:
    """[A, B] may be AB − BA."""
    if not isinstance(node, Items) or node.separators != (",",):
        return None
    first, second = map(scope.value, node.items)
    option = Option(True, "[A, B] is AB − BA", 2)
    if (
        first.shape.is_vector
        or second.shape.is_vector
        or not scope.choices.choose("commutator", [Option(False), option])
    ):
        return None
    return algebra.plus(scope, algebra.times(scope, first, second), -algebra.times(scope, second, first))


def transposed_list(scope: Scope, node: Items) -> Term:
    return algebra.transposed(_stack(scope, "hstack", node.items))


def matrix(scope: Scope, node: Matrix) -> Term:
    rows = trimmed(node)
    if not rows or sum(map(len, rows)) > limits.MATRIX_CELLS:
        raise UnsupportedError(f"a matrix is empty or has more than {limits.MATRIX_CELLS} cells", "limit")
    if len(rows) == 1:
        return _stack(scope, "hstack", rows[0])
    items = row_items(rows)
    if all(len(row) == 1 for row in rows) and any(map(is_dots, items)):
        return _stack(scope, "vstack", items)
    if (any(map(is_dots, items)) and run(items) is None) or (
        any(is_dots(cell) for row in rows for cell in row) and not any(map(is_dots, items)) and square(rows)
    ):
        if (pattern := square(rows)) is None:
            raise UnsupportedError(_UNCLEAR)
        return _square(scope, pattern)
    if not any(is_dots(cell) for row in rows for cell in row):
        return _blocks(scope, rows)
    return _stack(scope, "vstack", items)


def by_entries(scope: Scope, entry: Node, marks: Node) -> Term | None:
    """[aᵢⱼ] with the subscript i = 1, …, m; j = 0, …, n. None if the subscript is no such thing."""
    flat = [part for mark in listed(marks) for side in getattr(mark, "sides", (mark,)) for part in listed(side)]
    spans = [flat[at : at + 4] for at in range(0, len(flat), 4)]
    if len(flat) not in (4, 8):
        return None
    indices: list[Term | None] = []
    with ExitStack() as bound:
        for letter, low, dots, high in spans:
            if not isinstance(letter, Name) or not is_dots(dots):
                return None
            indices.append(index := counter(scope, letter, Limits(low, high)))
            bound.enter_context(scope.indexing(letter.text, index))
        value = scope.value(entry)
    row, col = (*indices, None)[:2]
    return algebra.built(scope, row, col, value) if value.is_scalar else None


def _blocks(scope: Scope, rows: Sequence[Sequence[Node]]) -> Term:
    """A 0 among blocks is as large as its row and column need."""
    if len({len(row) for row in rows}) > 1 or any(isinstance(cell, Missing) for row in rows for cell in row):
        raise UnsupportedError("a matrix has empty cells")
    cells = [[scope.value(cell) for cell in row] for row in rows]
    arrays = any(not cell.is_scalar for row in cells for cell in row)

    def unstated() -> Size:
        return scope.sizes.unknown(scope.occurrence("zero block"), soft=True) if arrays else ONE

    for row in cells:
        for at, cell in enumerate(row):
            if cell == algebra.ZERO:
                height = next((other.shape.rows for other in row if other != algebra.ZERO), None) or unstated()
                width = next((line[at].shape.cols for line in cells if line[at] != algebra.ZERO), None) or unstated()
                row[at] = filled("zeros", scope.sizes.shape(height, width))
    return algebra.stacked(scope, "vstack", [algebra.stacked(scope, "hstack", row) for row in cells])


def _stack(scope: Scope, op: str, items: Sequence[Node]) -> Term:
    if not any(map(is_dots, items)):
        return algebra.stacked(scope, op, [scope.value(item) for item in items])
    pattern = pattern_of(scope, items)
    written = [item for item in items if not is_dots(item)]
    if pattern is None and len(set(written)) == 1 and isinstance(items[0], Number):
        return _repeated(scope, op, items[0])
    if pattern is None and len(written) == len(items) - 1 > 1 and is_dots(items[-2]) and items[-3] == items[-1]:
        return algebra.stacked(scope, op, [*map(scope.value, items[:-3]), _repeated(scope, op, items[-1])])
    if pattern is None:
        raise UnsupportedError(_UNCLEAR)
    blocks = [*map(scope.value, pattern.head), _run(scope, op, pattern), *map(scope.value, pattern.tail)]
    return algebra.stacked(scope, op, blocks)


def _repeated(scope: Scope, op: str, item: Node) -> Term:
    """(c, …, c), of whatever length fits."""
    if not (value := scope.value(item)).is_scalar:
        raise UnsupportedError(_UNCLEAR)
    length = scope.sizes.unknown(scope.occurrence("constant list"))
    column = value * filled("ones", scope.sizes.shape(length, ONE))
    return column if op == "vstack" else column.T


def _run(scope: Scope, op: str, pattern: Run) -> Term:
    index = counter(scope, pattern.index, Limits(pattern.low, pattern.high))
    with scope.indexing(pattern.index.text, index):
        item = scope.sizes.fresh(scope.value(pattern.template))
        if item.is_scalar:
            return (
                algebra.built(scope, index, None, item) if op == "vstack" else algebra.built(scope, None, index, item)
            )
        if not item.shape.is_vector:
            raise UnsupportedError("a list of matrices is not checked")
        other = algebra.across(scope, "j", item.shape.rows if item.shape.is_column else item.shape.cols)
        as_columns = item.shape.is_column and op == "hstack"
        value = algebra.entry(scope, item, other)
        return algebra.built(scope, *((other, index) if as_columns else (index, other)), value)


def _square(scope: Scope, pattern: Square) -> Term:
    if pattern.low is None:
        side = scope.sizes.unknown(scope.occurrence("dotted square"))
        row, col = (algebra.across(scope, letter, side) for letter in ("r", "s"))
    else:
        row = counter(scope, pattern.row, Limits(pattern.low, pattern.high))
        with scope.indexing(pattern.row.text, row):
            col = counter(scope, pattern.col, Limits(pattern.low, pattern.high))
    with scope.indexing(pattern.row.text, row), scope.indexing(pattern.col.text, col):
        off, on = scope.value(pattern.off), scope.value(pattern.on)
        corner = [scope.value(cell) for cell in pattern.corner]
    if not all(value.is_scalar for value in (off, on, *corner)):
        raise UnsupportedError("a dotted matrix of blocks is not checked")
    for offset, value in enumerate(corner):
        place = row.args[0] + offset if offset else row.args[0]
        on = (
            _where(ne(row, place), on)
            if value == algebra.ZERO
            else _where(ne(row, place), on) + _where(eq(row, place), value)
        )
    diagonal = _where(eq(row, col), on)
    return algebra.built(scope, row, col, diagonal if off == algebra.ZERO else diagonal + _where(ne(row, col), off))


def _where(condition: Term, value: Term) -> Term:
    return indicator(condition) if value == as_term(1) else indicator(condition) * value
