"""Files to documents: Markdown, LaTeX and notebooks are scanned and their macros expanded, keeping source positions."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path

from verify.reading.document import Document, Formula, Source, Span, UnreadableError
from verify.reading.files.builder import Builder
from verify.reading.files.latex import scan_latex
from verify.reading.files.loading import SUFFIXES, Includes, Kind, load, source_of
from verify.reading.files.markdown import included_names, scan_markdown
from verify.reading.files.notebook import markdown_cells
from verify.reading.files.tokens import lex

__all__ = ["SUFFIXES", "Kind", "UnreadableError", "read_document", "read_text", "tokenize"]


def read_document(
    path: str | PathLike[str],
    macros: Iterable[str | PathLike[str]] = (),
    encoding: str = "utf-8",
    declarations: Iterable[Source] = (),
) -> Document:
    """Read a file, with the definitions of the `macros` files in force. Raises `UnreadableError`.

    Each of the `declarations` is the text of a directive that stands at the top, and again after every full reset.
    """
    name = fspath(path)
    builder, includes = Builder(name), Includes(name, encoding)
    with builder.muted():
        for macro_file in (fspath(file) for file in macros):
            kind = SUFFIXES.get(Path(macro_file).suffix.lower(), "latex")
            _scan(load(macro_file, encoding), kind, builder, includes)
            includes.read.append(macro_file)
    for declaration in declarations:
        builder.stand(declaration)
    source = load(name, encoding)
    _scan(source, SUFFIXES.get(Path(name).suffix.lower(), "markdown"), builder, includes)
    return Document(name, builder.finish(), tuple(dict.fromkeys(includes.read)))


def read_text(text: str, kind: Kind = "markdown", path: str = "<text>") -> Document:
    r"""Read a document held in memory. No file is opened, so `\input` is reported as unread."""
    builder = Builder(path)
    _scan(source_of(path, text), kind, builder, None)
    return Document(path, builder.finish())


def tokenize(latex: str) -> Formula:
    """One formula, given without delimiters."""
    source = source_of("<formula>", latex)
    span = Span(0, len(source.text))
    return Builder(source.path).expand(source, span, lex(source.text, *span), display=True)


def _scan(source: Source, kind: Kind, builder: Builder, includes: Includes | None) -> None:
    if kind == "latex":
        scan_latex(source, builder, includes)
        return
    for part in markdown_cells(source) if kind == "notebook" else [source]:
        if includes:
            _take_macros(part, builder, includes)
        scan_markdown(part, builder)


def _take_macros(source: Source, builder: Builder, includes: Includes) -> None:
    """What Markdown includes gives only its macros; its text is a document of its own."""
    for name in included_names(source.text):
        if (path := includes.find(name, source.path)) and path not in includes.read:
            try:
                included = includes.enter(path, markdown=True)
            except UnreadableError:
                continue  # the formulas that need its macros will be skipped by name
            with builder.muted():
                _scan(included, SUFFIXES.get(Path(path).suffix.lower(), "latex"), builder, includes)
            includes.leave()
