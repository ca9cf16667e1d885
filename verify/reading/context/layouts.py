"""Vectors and matrices whose dotted form only names their parts."""

from dataclasses import replace

from verify.reading.context.declaring import counted, tie, untransposed
from verify.reading.context.state import Context, Declaration, Tie
from verify.reading.notation.dots import Run, row_items, run, trimmed
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Key
from verify.reading.notation.rewriting import ONE, is_dots
from verify.reading.syntax.tree import Group, Items, Matrix, Node, Product, children


def _written_list(node: Node) -> tuple[list[Node], bool] | None:
    """The items of a vector or the rows of a matrix, and whether they run downwards."""
    if isinstance(node, Matrix):
        rows = trimmed(node)
        return (list(rows[0]), False) if len(rows) == 1 else (row_items(rows), True)
    if isinstance(node, Group) and isinstance(node.body, Items) and node.open in "([":
        return list(node.body.items), ";" in node.body.separators
    return None


def lay_out(context: Context, holder: Form, node: Node) -> bool:
    """Learn from `X = [x⁽¹⁾ᵀ; …; x⁽ᵐ⁾ᵀ]`, which only says how X is made. False if it is not of that sort."""
    node, flipped = untransposed(context, node)
    written = _written_list(node)
    pattern = written and run(written[0])
    if written is not None and pattern is None and _lists_its_entries(context, holder, written[0]):
        lying = written[1] == flipped and isinstance(node, Matrix)
        _declare_key(context, holder.key, Declaration(Kind.ROW if lying else Kind.COLUMN))
        return True
    if written is None or pattern is None or pattern.head or pattern.tail:
        return False
    down, (count, first) = written[1] != flipped, counted(pattern)
    if isinstance(pattern.template, Matrix) and (across := run(pattern.template.rows[0])) is not None:
        return not flipped and _lay_out_entries(context, holder, pattern, across)
    item, lying = untransposed(context, pattern.template)
    form = context.alphabet.form(item)
    if form is None or (form.positions[-1:] != (pattern.index,) and form.positions[:1] != (pattern.index,)):
        return False
    same_letter = form.ident.plain._replace(letter=form.ident.letter.lower()) == holder.ident.plain._replace(
        letter=holder.ident.letter.lower()
    )
    if not same_letter or len(form.positions) != len(holder.positions) + 1:
        return False
    known = context.declared(form.key)
    arrays = (
        lying or (form.ident.bold and not holder.positions) or (known is not None and known.kind is not Kind.SCALAR)
    )
    transposed = context.usage.signs.get(form.key, Sign.INDEXED) in (Sign.BESIDE, Sign.TRANSPOSED)
    arrays |= transposed and holder.ident.is_capital and not holder.positions
    if arrays or (
        holder.ident.is_capital
        and holder.ident.letter != "Y"
        and context.usage.has(form._replace(sub=(ONE,)).family)
        and form.sample is not None
    ):
        by_columns = (not written[1] and not lying) != flipped
        tie(context, form.key, Tie(holder.ident, by_columns), Kind.COLUMN if lying or not written[1] else Kind.ROW)
        sides = (None, count) if by_columns else (count, None)
        _declare_key(context, holder.key, Declaration(Kind.MATRIX, *sides))
        return True
    kind = Kind.ROW if not down and isinstance(node, Matrix) else Kind.COLUMN
    if not holder.positions:
        tie(context, form.key, Tie(holder.ident), Kind.SCALAR)
    sides = (None, count) if kind is Kind.ROW else (count, None)
    _declare_key(context, holder.key, Declaration(kind, sides[0], sides[1], first=first))
    return True


def _lists_its_entries(context: Context, holder: Form, items: list[Node]) -> bool:
    """Whether a dotted list is nothing but a small letter's own entries, some with no separator between them."""
    runs_on = [item for item in items if isinstance(item, Product) and not any(item.operators)]
    parts = [part for item in items for part in (children(item) if item in runs_on else (item,)) if not is_dots(part)]
    own = (
        form is not None and form.ident.letter == holder.ident.letter and len(form.positions) > len(holder.positions)
        for form in map(context.alphabet.form, parts)
    )
    return len(runs_on) == 1 and any(map(is_dots, items)) and not holder.ident.is_capital and all(own)


def _lay_out_entries(context: Context, holder: Form, down: Run, across: Run) -> bool:
    form = context.alphabet.form(across.template)
    if form is None or across.head or across.tail or set(form.positions) != {down.index, across.index}:
        return False
    if form.ident.letter.lower() != holder.ident.letter.lower():
        return False
    member = form._replace(sub=()) if form.sample is not None else form
    context.ties[member.key.plain] = Tie(holder.ident, form.positions[0] != down.index)
    (rows, _), (cols, first) = counted(down), counted(across)
    _declare_key(context, holder.key, Declaration(Kind.MATRIX, rows, cols, first=first))
    return True


def _declare_key(context: Context, key: Key, new: Declaration) -> None:
    old = context.declarations.get(key)
    if old is not None and old.kind is new.kind and context.is_fresh(old):
        new = replace(new, rows=new.rows or old.rows, cols=new.cols or old.cols)
    context.declarations[key] = context.dated(new)
    if not key.pattern:
        context.definitions.pop(key.ident.plain, None)
