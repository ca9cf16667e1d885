"""Notes as files: the document, and beside Markdown or LaTeX a folder of its figures."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from derivations.catalogue.model import Derivation
from verify.notes.composing import compose
from verify.notes.figures import draw
from verify.notes.pdf import compile_latex
from verify.notes.rendering import NotesError, check_templates, render
from verify.reporting.marks import marked
from verify.reporting.output import OutputError, check_ours, check_target, write_files
from verify.reporting.templating import Format, format_of
from verify.results import Result


@dataclass
class Edition:
    """One way of writing the notes. Making it refuses what cannot work, before anything is checked or drawn."""

    path: Path
    topics: Sequence[str] = ()
    exercises: bool = False
    templates: Path | None = None
    images: dict[str, bytes] = field(default_factory=dict, init=False)  # by path from the document's folder

    def __post_init__(self) -> None:
        kind = "tex" if self._is_pdf else format_of(self.path)
        if kind is None:
            raise NotesError(f"{self.path}: the name must end in .md, .tex, .pdf or .html")
        self.kind: Format = kind
        check_target(self.path)
        check_ours(self.path)
        if self.templates:
            check_templates(self.templates, kind)

    @property
    def _is_pdf(self) -> bool:
        return self.path.suffix.lower() == ".pdf"

    def source(self, checked: Sequence[tuple[Derivation, Result]]) -> str:
        return render(compose(checked, self._illustrate, self.topics, self.exercises), self.kind, self.templates)

    def write(self, checked: Sequence[tuple[Derivation, Result]]) -> None:
        source = self.source(checked)
        if not self._is_pdf:
            self._save(self.path, source)
            return
        try:
            write_files({self.path: compile_latex(source, self.images).pdf})
        except NotesError as error:
            kept = self._spare_name(source)
            try:
                self._save(kept, source)
            except OutputError as refusal:
                raise NotesError(f"{error}; nor could the LaTeX source be kept: {refusal}") from error
            raise NotesError(f"{error}; the LaTeX source is kept as {kept}") from error

    def _illustrate(self, name: str) -> tuple[str, str]:
        suffix = "pdf" if self.kind == "tex" else "svg"
        picture = draw(name, suffix)
        if self.kind == "html":
            return f"data:image/svg+xml;base64,{b64encode(picture.content).decode()}", picture.caption
        # Only characters that mean nothing to TeX or to a link.
        path = f"{re.sub(r'[^A-Za-z0-9]+', '-', self.path.stem).strip('-') or 'notes'}-figures/{name}.{suffix}"
        self.images[path] = picture.content
        return path, picture.caption

    def _save(self, path: Path, source: str) -> None:
        figures = {path.parent / name: content for name, content in self.images.items()}
        check_ours(path)  # it may have been edited meanwhile, and a refusal leaves no new folder
        for folder in {figure.parent for figure in figures}:
            try:
                folder.mkdir(exist_ok=True)
            except OSError as error:
                raise OutputError(f"{folder}: cannot be made a folder for the figures: {error.strerror}") from error
        write_files(dict([*figures.items(), (path, source.encode())]))

    def _spare_name(self, source: str) -> Path:
        """A .tex beside the PDF that was asked for. The user did not name it, so nothing of theirs is replaced."""
        names = (self.path.with_name(f"{self.path.stem}{f'-{number}' * (number > 1)}.tex") for number in count(1))
        content = marked(source.encode(), ".tex")
        return next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == content))
