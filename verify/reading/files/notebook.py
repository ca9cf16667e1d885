"""The Markdown cells of a Jupyter notebook, numbered from 1 among all its cells."""

import json

from verify import limits
from verify.reading.document import Source, UnreadableError
from verify.reading.files.loading import source_of


def markdown_cells(notebook: Source) -> list[Source]:
    cells = []
    for number, cell in enumerate(_cells(notebook), 1):
        lines = cell.get("source", "") if isinstance(cell, dict) else None
        if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
            raise UnreadableError(f"{notebook.path}: not a valid notebook: cell {number} has no text")
        # JSON can spell half of a surrogate pair, which no report could print.
        text = "".join(lines).encode(errors="replace").decode()
        if cell.get("cell_type") == "markdown" or text.startswith(("%%latex", "%%markdown")):
            cells.append(source_of(notebook.path, text, number))
    if sum(len(cell.text) for cell in cells) > limits.FILE_BYTES:
        raise UnreadableError(f"{notebook.path}: its Markdown is past the size limit of {limits.FILE_BYTES:,} bytes")
    return cells


def _cells(notebook: Source) -> list[dict[str, object]]:
    try:
        content = json.loads(notebook.text)
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise UnreadableError(f"{notebook.path}: not a valid notebook: {cause}") from error
    cells = content.get("cells") if isinstance(content, dict) else None
    if not isinstance(cells, list):
        raise UnreadableError(f"{notebook.path}: not a notebook of format 4: it has no list of cells")
    return cells
