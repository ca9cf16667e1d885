"""Edits to a formula, made on its source and on its tokens alike, so that what is checked is what is offered."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.reading.document import Formula, Span, Token
from verify.reading.files import tokenize
from verify.reading.syntax import parse, spell
from verify.reading.syntax.lexemes import cover
from verify.reading.syntax.tree import Mark, Name, Node, Parsed, Script, walk
from verify.reading.syntax.vocabulary import ACCENTS, FONTS, FRACTIONS

# New LaTeX, or a part of the formula as the author wrote it.
Piece = str | Node

_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
_TAKES_ARGUMENT = {"^", "_", r"\sqrt", *FRACTIONS, *ACCENTS}


class Change(NamedTuple):
    """Put the pieces in place of a span, which is empty for an insertion."""

    span: Span
    pieces: tuple[Piece, ...]


class Written:
    """A formula as its author typed it."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.text = formula.source.text
        self.tokens = formula.tokens
        self.parsed = parse(formula)
        self._found: dict[Span, list[range]] = {}
        self._wholes: dict[Span, Span] = {}
        self._copies: dict[Node, tuple[str, Sequence[Token]]] = {}

    # Finding things in the source

    def whole(self, span: Span) -> Span:
        r"""A node's span with its braces balanced, and with a font around it: all of `\mathbf{X^T}`, not `X^T`."""
        if span not in self._wholes:
            self._wholes[span] = self._balanced(span)
        return self._wholes[span]

    def _balanced(self, span: Span) -> Span:
        inside = self._range(span)
        if not inside:
            return span
        start, end = inside.start, inside.stop
        depth = lowest = 0
        for token in self.tokens[start:end]:
            depth += (token.text == "{") - (token.text == "}")
            lowest = min(lowest, depth)
        for _ in range(-lowest):
            start = self._with_font(self._brace(start, -1))
        for _ in range(depth - lowest):
            end = self._brace(end - 1, 1) + 1
        before, after = self._beside(start, -1), self._beside(end - 1, 1)
        if (self._text(before), self._text(after)) == ("{", "}") and self._with_font(before) < before:
            start, end = self._with_font(before), after + 1
        return cover(span, self.tokens[start].span, self.tokens[end - 1].span)

    def sign_before(self, node: Node) -> Span | None:
        """The plus or minus that stands before a term."""
        at = self._range(self.whole(node.span)).start - 1
        while at >= 0 and self.tokens[at].text not in ("+", "-", "−", "=", "(", "["):
            at -= 1
        found = at >= 0 and self.tokens[at].text in ("+", "-", "−") and not self.tokens[at].expanded
        return self.tokens[at].span if found else None

    def script(self, node: Node) -> Span:
        """A subscript or superscript with its `_` or `^` and its braces."""
        span = self.whole(node.span)
        inside = self._range(span)
        before, after = self._beside(inside.start, -1), self._beside(inside.stop - 1, 1)
        if (self._text(before), self._text(after)) == ("{", "}"):
            span, before = cover(self.tokens[before].span, self.tokens[after].span), self._beside(before, -1)
        return cover(span, self.tokens[before].span) if self._text(before) in ("^", "_") else span

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for statement in self.parsed.statements for node in walk(statement)]

    @cached_property
    def transpose(self) -> str:
        """What the author puts in a superscript to transpose."""
        for node in self.nodes:
            if isinstance(node, Script) and node.sup is not None and is_transpose(node.sup):
                if isinstance(node.sup, Mark) and node.sup.text == "'":
                    return "'"
                typed = self._range(node.sup.span)
                return _joined(token.text for token in self.tokens[typed.start : typed.stop])
        return r"\top"

    def is_typed(self, node: Node) -> bool:
        """Whether a node can be edited: it is not a mere part of what a macro expands to."""
        inside = self._range(node.span)
        if not inside:
            return False
        if not (self.tokens[inside[0]].expanded or self.tokens[inside[-1]].expanded):
            return True
        return self._reads_as(inside, node)

    # Changing it

    def edits(self, changes: Iterable[Change]) -> tuple[tuple[Span, str], ...]:
        """The changes as replacements of source text."""
        merged: list[tuple[Span, str]] = []
        for span, pieces in sorted(changes, key=lambda change: change.span):
            text = _joined(self._copy(piece)[0] for piece in self._braced(span, pieces))
            if merged and merged[-1][0].end == span.start:
                earlier, start = merged.pop()
                span, text = cover(earlier, span), _joined([start, text])
            merged.append((span, text))
        return tuple((span, self._set_off(span, text)) for span, text in merged)

    def _set_off(self, span: Span, text: str) -> str:
        before, after = self.text[max(0, span.start - 40) : span.start], self.text[span.end : span.end + 1]
        return _joined([before, text, after])[len(before) : -len(after) or None]

    def changed(self, changes: Iterable[Change]) -> list[Token]:
        """The formula's tokens after the changes. New tokens take the span of what they replace."""
        tokens = list(self.tokens)
        for change in sorted(changes, key=lambda change: change.span, reverse=True):
            new = [Token(token.text, change.span) for token in self.exchange(change)[1]]
            for run in reversed(self.runs(change.span)):
                tokens[run.start : run.stop] = new
        return tokens

    def exchange(self, change: Change) -> tuple[range, list[Token]]:
        """The tokens that a change takes out, and those that it puts in."""
        copies = (self._copy(piece)[1] for piece in self._braced(*change))
        return self._range(change.span), [token for copy in copies for token in copy]

    def read(self, tokens: Sequence[Token]) -> Parsed:
        return parse(replace(self.formula, tokens=tuple(tokens)))

    def tokens_of(self, node: Node) -> range:
        return self._range(self.whole(node.span))

    def stretch(self, node: Node) -> range | None:
        """The tokens of a node, if they read as that node when they stand alone."""
        inside = self.tokens_of(node)
        return inside if self._reads_as(inside, node) else None

    def shown(self, span: Span, edits: Sequence[tuple[Span, str]] = ()) -> str:
        """A part of the source on one line, after any edits within it."""
        text = self.text[span.start : span.end]
        for place, new in reversed(edits):
            text = text[: place.start - span.start] + new + text[place.end - span.start :]
        return " ".join(text.split())

    def _copy(self, piece: Piece) -> tuple[str, Sequence[Token]]:
        """The text and tokens of a piece: the author's own, where the formula holds a spelling that stands alone."""
        if isinstance(piece, str):
            return piece, _tokens(piece)
        if piece not in self._copies:
            spans = (self.whole(node.span) for node in self.nodes if node == piece)
            if span := next((span for span in spans if self._reads_as(self._range(span), piece)), None):
                inside = self._range(span)
                self._copies[piece] = self.text[span.start : span.end], self.tokens[inside.start : inside.stop]
            else:
                bold = next((token.text for token in self.tokens if FONTS.get(token.text) == "bold"), r"\boldsymbol")
                self._copies[piece] = self._copy(spell(piece).replace(r"\boldsymbol", bold))
        return self._copies[piece]

    def _braced(self, span: Span, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        r"""Add the braces that `x^2` and `\frac12` do without, where more than one token takes the place of one."""
        inside = self._range(span)
        if not inside or sum(len(self._copy(piece)[1]) for piece in pieces) <= 1 or self._text(inside.start) in "^_":
            return pieces
        before = self._beside(inside.start, -1)
        second = self._text(before) != "{" and self._text(self._beside(before, -1)) in FRACTIONS
        return ("{", *pieces, "}") if second or self._text(before) in _TAKES_ARGUMENT else pieces

    def _reads_as(self, inside: range, node: Node) -> bool:
        alone = self.read(self.tokens[inside.start : inside.stop])
        return [statement.body for statement in alone.statements] == [node]

    def runs(self, span: Span) -> list[range]:
        """The tokens within a span; a macro may use an argument twice. An empty span gives the places to insert at."""
        if span not in self._found:
            self._found[span] = self._find(span)
        return self._found[span]

    def _find(self, span: Span) -> list[range]:
        tokens = self.tokens
        if span.start == span.end:
            ending = next((token.span for token in tokens if token.span.end == span.start > token.span.start), None)
            if ending is not None:
                return [range(run.stop, run.stop) for run in self.runs(ending)]
            starting = next((token.span for token in tokens if token.span.start == span.start < token.span.end), None)
            return [range(run.start, run.start) for run in self.runs(starting)] if starting else []
        runs: list[range] = []
        for at, token in enumerate(tokens):
            if span.start <= token.span.start and token.span.end <= span.end:
                runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
        return runs

    def _range(self, span: Span) -> range:
        return next(iter(self.runs(span)), range(0))

    def _text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else "\0"

    def _beside(self, at: int, step: int) -> int:
        at += step
        while self._text(at) == " ":
            at += step
        return at

    def _brace(self, at: int, step: int) -> int:
        """The brace that encloses a position, to its left or its right."""
        depth = 1
        while depth and 0 <= at + step < len(self.tokens):
            at += step
            depth += step * ((self._text(at) == "{") - (self._text(at) == "}"))
        return at

    def _with_font(self, brace: int) -> int:
        before = self._beside(brace, -1)
        return before if self._text(before) in FONTS else brace


def is_transpose(script: Node | None) -> bool:
    return isinstance(script, Name | Mark) and script.text in ("T", "transpose", "'")


def _joined(texts: Iterable[str]) -> str:
    """Texts in a row, with a space wherever a letter would run into a command."""
    joined = ""
    for text in texts:
        joined += " " * bool(text[:1].isalpha() and _COMMAND_AT_END.search(joined[-40:])) + text
    return joined


@lru_cache(maxsize=1024)
def _tokens(latex: str) -> tuple[Token, ...]:
    space = (Token(" ", Span(0, 0)),)
    return space * latex.startswith(" ") + tokenize(latex).tokens + space * latex.endswith(" ")
