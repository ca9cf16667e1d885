"""The lines that authors draw in a matrix to show that an item is a whole row or column."""

from collections.abc import Sequence

from verify.reading.syntax.lexemes import LAYOUT, Kind, Lexeme

Cell = list[Lexeme]


def _is_dash(lexeme: Lexeme) -> bool:
    return lexeme.kind in (Kind.SIGN, Kind.TEXT) and set(lexeme.text) <= set("-–— ")


def _bare(cell: Cell) -> Cell:
    """Nothing if the cell is a line, and else without the dashes on both sides of it."""
    shown = [lexeme for lexeme in cell if lexeme.kind not in LAYOUT]
    if all(_is_dash(lexeme) or lexeme.kind is Kind.BAR for lexeme in shown):
        return []
    if not (_is_dash(shown[0]) and _is_dash(shown[-1])):
        return cell
    kept = [at for at, lexeme in enumerate(shown) if not _is_dash(lexeme)]
    return shown[kept[0] : kept[-1] + 1]


def unruled(rows: Sequence[Sequence[Cell]]) -> Sequence[Sequence[Cell]]:
    """The cells without such lines, and without the rows and columns that held nothing else."""
    bare = [[_bare(cell) for cell in row] for row in rows]
    if all(
        new == old or not old
        for row, written in zip(bare, rows, strict=True)
        for new, old in zip(row, written, strict=True)
    ):
        return rows
    filled = {at for row in bare for at, cell in enumerate(row) if cell}
    return [[cell for at, cell in enumerate(row) if at in filled] for row in bare if any(row)]
