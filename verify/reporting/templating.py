"""Jinja2 environments in which every value is escaped for the format being written, unless a filter has set it.

Templates are named NAME.md.j2, NAME.tex.j2 or NAME.html.j2. LaTeX templates use `<< value >>`, `<% block %>` and
`<# comment #>`, since braces are TeX's. In all three formats the filters `math` and `display` set a LaTeX formula
inline and apart, `code` sets source text, and `quoted` sets a message whose `backticked` parts are source text.
Join filtered values with a loop: `join` and `~` would escape what stands beside them as HTML.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from verify.reporting.escaping import latex_text, markdown_code, markdown_text, printable
from verify.reporting.mathml import mathml
from verify.reporting.safe_latex import safe_math

Format = Literal["md", "tex", "html"]
FORMATS: dict[str, Format] = {".md": "md", ".markdown": "md", ".tex": "tex", ".html": "html", ".htm": "html"}


class _Writers(NamedTuple):
    text: Callable[[str], str]
    code: Callable[[str], str]
    math: Callable[[str], str]
    display: Callable[[str], str]

    def quoted(self, message: str) -> str:
        pieces = re.split(r"`([^`]+)`", message)
        return "".join(str(self.code(piece) if index % 2 else self.text(piece)) for index, piece in enumerate(pieces))


def _latex_code(text: str) -> str:
    pieces = (latex_text(character) + (r"\allowbreak{}" if character in "}),/=+-" else "") for character in text)
    # TeX reads a line into a buffer of fixed size, so long text is folded with comments.
    return r"\texttt{" + "".join(piece + "{}%\n{}" * (count % 200 == 0) for count, piece in enumerate(pieces, 1)) + "}"


def _typeset(before: str, after: str, otherwise: Callable[[str], str]) -> Callable[[str], str]:
    return lambda latex: before + formula + after if (formula := safe_math(latex)) else otherwise(latex)


_WRITERS: dict[Format, _Writers] = {
    "md": _Writers(
        markdown_text,
        markdown_code,
        _typeset("$`", "`$", markdown_code),
        _typeset("```math\n", "\n```", markdown_code),
    ),
    "tex": _Writers(latex_text, _latex_code, _typeset(r"\(", r"\)", _latex_code), _typeset(r"\[", r"\]", _latex_code)),
    "html": _Writers(
        lambda text: escape(printable(text)),
        lambda text: Markup("<code>{}</code>").format(printable(text)),
        mathml,
        lambda latex: mathml(latex, display=True),
    ),
}


def format_of(path: str | PurePath) -> Format | None:
    return FORMATS.get(PurePath(path).suffix.lower())


def _as_filter(write: Callable[[str], str]) -> Callable[[object], Markup]:
    return lambda value: value if isinstance(value, Markup) else Markup(write(str(value)))


@cache
def environment(kind: Format) -> Environment:
    writers = _WRITERS[kind]
    marks = ("<%", "%>", "<<", ">>", "<#", "#>") if kind == "tex" else ("{%", "%}", "{{", "}}", "{#", "#}")
    made = Environment(
        *marks,
        loader=PackageLoader("verify.templates", "."),
        autoescape=True,
        finalize=_as_filter(writers.text),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.filters.update({name: _as_filter(write) for name, write in writers._asdict().items()})
    made.filters["quoted"] = _as_filter(writers.quoted)
    return made


def render(name: str, kind: Format, /, **context: object) -> str:
    return environment(kind).get_template(f"{name}.{kind}.j2").render(context)
