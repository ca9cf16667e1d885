"""The notes' own markup: `$mathematics$`, `*emphasis*`, `**bold**`, code in backticks, and `[[references]]`.

A reference is `[[ID]]` for the section of an entry, `[[ID:2]]` for its second result, `[[fig:NAME]]` for a figure or
`[[NAME]]` for a chapter. A sentence that refers to something which a handout leaves out is left out with it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from verify.notes.model import Target

_MARKUP = re.compile(
    r"\$(?P<math>[^$]+)\$|`(?P<code>[^`]+)`|\*\*(?P<strong>[^*$]+)\*\*|\*(?P<emphasis>\w[^*$]*)\*"
    r"|\[\[(?P<reference>[\w:.-]+)\]\]"
)
_SENTENCE = re.compile(r"(?:\$[^$]*\$|.)+?(?:[.?](?= [A-Z\[*$`])|\Z)", re.DOTALL)


class Piece(NamedTuple):
    kind: str  # "text", or the name of a group of _MARKUP
    text: str
    anchor: str = ""


def references(text: str) -> list[str]:
    return [found["reference"] for found in _MARKUP.finditer(text) if found["reference"]]


def resolvable(text: str, targets: Mapping[str, Target]) -> str:
    """The sentences all of whose references lead somewhere."""
    return "".join(part for part in _SENTENCE.findall(text) if all(key in targets for key in references(part))).strip()


def pieces(text: str, targets: Mapping[str, Target]) -> Iterator[Piece]:
    text, at = resolvable(text, targets), 0
    for found in _MARKUP.finditer(text):
        yield Piece("text", _curled(text[at : found.start()]))
        kind, at = str(found.lastgroup), found.end()
        target = targets[found[kind]] if kind == "reference" else None
        yield Piece(kind, target.label, target.anchor) if target else Piece(kind, found[kind])
    yield Piece("text", _curled(text[at:]))


def listed(items: Iterable[str]) -> str:
    """a, b and c; with a comma before "and" where a quantifier could be taken to run on."""
    *most, last = items
    return f"{', '.join(most)}{',' * any(' for all ' in item for item in most)} and {last}" if most else last


def _curled(text: str) -> str:
    return re.sub(r'(?<![^ (])"(?=\w)', "“", text).replace('"', "”")


def spoken(formula: str) -> str:
    r"""A statement as part of a sentence: the words of its outermost `\text` commands become prose."""
    parts, depth, at = [], 0, 0
    for found in re.finditer(r"\\text\{([^{}]*)\}|\\begin|\\end|\\.|[][(){}]", formula):
        if found[1] is not None and not depth:
            parts += [_inline(formula[at : found.start()]), found[1].strip()]
            at = found.end()
        depth += (found[0] in ("(", "[", "{", r"\begin")) - (found[0] in (")", "]", "}", r"\end"))
    return " ".join(filter(None, [*parts, _inline(formula[at:])]))


def _inline(formula: str) -> str:
    bare = re.sub(r"^(?:\\ | )+|(?:\\ | )+$", "", formula)
    return f"${bare}$" if bare else ""
