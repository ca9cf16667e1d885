"""Notes through Jinja2, with the built-in templates or the user's."""

import traceback
from functools import partial
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader, TemplateNotFound, TemplateSyntaxError

from verify.notes.dialects import for_browser, for_github
from verify.notes.model import Notes
from verify.notes.prose import pieces
from verify.reporting.templating import Format, environment


class NotesError(Exception):
    """Notes that cannot be made, for a reason that the user can mend. The message is one line."""


def check_templates(folder: Path, kind: Format) -> None:
    """Refuse a folder that would change nothing, since its user expects a change."""
    if not folder.is_dir():
        raise NotesError(f"{folder}: not a folder")
    names = [f"notes.{kind}.j2", *["notes.css"] * (kind == "html")]
    if not any((folder / name).is_file() for name in names):
        raise NotesError(f"{folder}: has no {' or '.join(names)}")


def render(notes: Notes, kind: Format, templates: Path | None = None) -> str:
    """A template in `templates` replaces its built-in namesake, which it can extend as `builtin/NAME`."""
    jinja = environment(kind)
    if templates and jinja.loader:
        loaders = [FileSystemLoader(templates, "utf-8-sig"), PrefixLoader({"builtin": jinja.loader}), jinja.loader]
        jinja = jinja.overlay(loader=ChoiceLoader(loaders), cache_size=0)
    name = f"notes.{kind}.j2"
    try:
        read = partial(pieces, targets=notes.targets)
        return jinja.get_template(name).render(notes=notes, pieces=read, for_github=for_github, for_browser=for_browser)
    except Exception as error:  # a template can raise anything
        if templates is None:
            raise
        raise NotesError(_describe(error, templates / name)) from error


def _describe(error: Exception, template: Path) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"{error.filename}:{error.lineno}: {error.message}"
    if isinstance(error, RecursionError):
        return f"{template}: it includes itself; the built-in template is called builtin/{template.name}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
    where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else str(template)
    return f"{where}: {'there is no template ' * isinstance(error, TemplateNotFound)}{error}"
