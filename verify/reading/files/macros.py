"""An author's macros, and the commands that define them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from verify.reading.document import Token
from verify.reading.files.tokens import PARAGRAPH, Stream, is_command, made, spelled


@dataclass(frozen=True)
class Parameter:
    default: tuple[Token, ...] | None = None  # makes it optional, in square brackets
    closer: str = ""  # what ends a delimited parameter of \def


@dataclass(frozen=True)
class Macro:
    body: tuple[Token | int, ...]  # a number stands for that argument, counted from 0
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what \def requires before the first parameter
    starred: bool = False  # takes a star, which changes only the size
    final: bool = False  # a \let copy of a standard command, which later redefinitions do not reach
    problem: str = ""


# Redefining one of these changes how the page looks and never what it says.
_STRUCTURAL = re.compile(
    r"\\(?:[\\{}|,;!]|begin|end|item|par|label|tag|left|right|frac|sqrt|text|input|include|chapter|(?:sub)*section"
    r"|paragraph|frametitle|(?:re)?newcommand|def|let|ensuremath)"
    r"|(?:end)?\{(?:document|frame|proof|equation|align|aligned|gather|cases|array|[pbvBV]?matrix)\*?\}"
)
# A body that uses one of these draws a symbol by hand; the macro's name says more than its expansion would.
_DRAWING = re.compile(
    r"\\(?:mathpalette|mathchoice|ooalign|raisebox|scalebox|rotatebox|vcenter|setbox|sbox|[rl]lap|bgroup|aftergroup"
    r"|mathaccent|mathchar|fontfamily|futurelet|[a-zA-Z]*@[a-zA-Z@]*)"
)
_KERNS = {r"\kern", r"\mkern", r"\hskip", r"\mskip"}
_FONTS = {r"\mathrm", r"\text", r"\textrm", r"\mathsf", r"\operatorname"}


class Macros:
    r"""Definitions by name: `\name` for a command, `{name}` and `end{name}` for the halves of an environment."""

    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.switches: set[str] = set()  # conditionals made by \newif
        self._replaced: list[dict[str, Macro]] = []

    def define(self, name: str, macro: Macro) -> None:
        if _STRUCTURAL.fullmatch(name):
            return
        if self._replaced and name in self.defined:
            self._replaced[-1].setdefault(name, self.defined[name])
        if any(isinstance(part, Token) and _DRAWING.fullmatch(part.text) for part in macro.body):
            self.defined.pop(name, None)
        else:
            self.defined[name] = macro

    def open_scope(self) -> None:
        self._replaced.append({})

    def close_scope(self) -> None:
        """Undo the scope's redefinitions. New names stay: a group may have been the argument of an unknown command."""
        if self._replaced:
            self.defined.update(self._replaced.pop())


def _body(tokens: list[Token], count: int) -> tuple[Token | int, ...]:
    body: list[Token | int] = []
    stream = Stream(tokens)
    while token := stream.take():
        following = stream.peek(past_spaces=False) if token.text == "#" else ""
        if following == "#":
            body.append(token)
            stream.take()
        elif following in set("123456789"[:count]):
            body.append(int(following) - 1)
            stream.take()
        elif token.text in _KERNS:
            _drop_length(stream)
        else:
            body.append(token)
    return tuple(body)


def _drop_length(stream: Stream) -> None:
    while stream.peek() in set("+-.0123456789"):
        stream.take_visible()
    if (unit := stream.take_visible()) and not is_command(unit.text):
        stream.take()


def _name(stream: Stream) -> str:
    if stream.accept(r"\csname"):
        return "\\" + spelled(stream.until(r"\endcsname") or ())
    return stream.name()


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    written = spelled(stream.optional() or ())
    count = int(written) if written in set("123456789") else 0
    default = stream.optional()
    first = Parameter(None if default is None else tuple(default))
    return (first, *[Parameter()] * (count - 1)) if count else ()


def _newcommand(stream: Stream, macros: Macros, replace: bool = True) -> None:
    stream.accept("*")
    name, parameters, body = _name(stream), _parameters(stream), stream.argument()
    if body is not None and is_command(name) and (replace or name not in macros.defined):
        macros.define(name, Macro(_body(body, len(parameters)), parameters))


def _providecommand(stream: Stream, macros: Macros) -> None:
    _newcommand(stream, macros, replace=False)


def _newenvironment(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, parameters, opening, closing = stream.name(), _parameters(stream), stream.argument(), stream.argument()
    if opening is not None and closing is not None:
        macros.define(f"{{{name}}}", Macro(_body(opening, len(parameters)), parameters))
        macros.define(f"end{{{name}}}", Macro(_body(closing, 0)))


def _def(stream: Stream, macros: Macros) -> None:
    name, pattern = _name(stream), stream.until("{")
    body = None if pattern is None else stream.until("}")
    if pattern is None or body is None or not is_command(name):
        return
    pieces: list[list[str]] = [[]]
    for part in _body(pattern, 9):
        if isinstance(part, int):
            pieces.append([])
        elif part.text != " ":
            pieces[-1].append(part.text)
    parameters = tuple(Parameter(closer="".join(piece)) for piece in pieces[1:])
    problem = "its parameters have long delimiters" if any(len(piece) > 1 for piece in pieces[1:]) else ""
    macros.define(name, Macro(_body(body, len(parameters)), parameters, tuple(pieces[0]), problem=problem))


def _let(stream: Stream, macros: Macros) -> None:
    name = _name(stream)
    stream.accept("=")
    meaning = stream.argument()
    if not meaning or not is_command(name):
        return
    if meaning[0].text in (r"\relax", r"\undefined"):
        macros.defined.pop(name, None)
    else:
        copy = Macro((meaning[0],), final=meaning[0].text not in DEFINERS)
        macros.define(name, macros.defined.get(meaning[0].text, copy))


def _math_operator(stream: Stream, macros: Macros) -> None:
    star = "*" if stream.accept("*") else ""
    name, word = stream.name(), stream.argument()
    if word is None or not is_command(name):
        return
    if word and word[0].text in _FONTS and [token.text for token in word].count("{") == 1 and word[-1].text == "}":
        word = Stream(word[1:]).argument() or word
    macros.define(name, Macro((*made(rf"\operatorname{star}{{"), *_body(word, 0), *made("}"))))


def _paired_delimiter(stream: Stream, macros: Macros, with_body: bool = False) -> None:
    name = stream.name()
    parameters = _parameters(stream) if with_body else (Parameter(),)
    left, right = stream.argument(), stream.argument()
    inside = _body(stream.argument() or [], len(parameters)) if with_body else (0,)
    if left is None or right is None or not is_command(name):
        return
    # The first parameter is the optional size, as in \norm[\big]{x}.
    shifted = [
        part + 1 if isinstance(part, int) else part
        for part in inside
        if isinstance(part, int) or part.text != r"\delimsize"
    ]
    body = (*made(r"\left"), *(left or made(".")), *shifted, *made(r"\right"), *(right or made(".")))
    macros.define(name, Macro(body, (Parameter(default=()), *parameters), starred=True))


def _paired_delimiter_with_body(stream: Stream, macros: Macros) -> None:
    _paired_delimiter(stream, macros, with_body=True)


def _document_command(stream: Stream, macros: Macros) -> None:
    name, signature, body = stream.name(), Stream(stream.argument() or ()), stream.argument()
    parameters, problem = [], ""
    while kind := signature.take_visible():
        if kind.text == "O":
            parameters.append(Parameter(default=tuple(signature.argument() or ())))
        elif kind.text == "m":
            parameters.append(Parameter())
        elif kind.text not in ("+", PARAGRAPH):
            problem = "only the argument types m and O are read"
    if body is not None and is_command(name):
        macros.define(name, Macro(_body(body, len(parameters)), tuple(parameters), problem=problem))


def _newif(stream: Stream, macros: Macros) -> None:
    macros.switches.add(stream.name())


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"), _newcommand),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _newenvironment),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys((r"\let", r"\LetLtxMacro", r"\NewCommandCopy"), _let),
    **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command),
    r"\providecommand": _providecommand,
    r"\DeclareMathOperator": _math_operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": _paired_delimiter_with_body,
    r"\newif": _newif,
}
