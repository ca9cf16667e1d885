"""What the scanners share: the blocks found so far, the macros in force, and the making of a formula."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from verify import limits
from verify.reading.document import Block, Directive, Formula, Prose, Source, Span, Token, UnreadableError
from verify.reading.files.expansion import Expander, ExpansionError
from verify.reading.files.macros import Macros
from verify.reading.files.tokens import DIRECTIVE, PARAGRAPH, lex

VERBS = ("declare", "assume", "assert", "ignore", "reset")

# Environments that are mathematics without any other delimiter.
MATH_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|dmath|displaymath|math|empheq)\*?"
)

_FRACTIONS = {r"\frac", r"\dfrac", r"\tfrac", r"\binom"}
_TAKES_ARGUMENT = re.compile(
    r"\\(?:[dt]?frac|binom|(?:wide)?(?:hat|tilde)|bar|vec|d?dot|check|sqrt|math(?:bf|rm|cal)|boldsymbol|bm|pmb"
    r"|(?:over|under)(?:line|brace))"
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_VERB = re.compile(r"\s*([^\s:$\\]*)[\s:]*")
_DELIMITED = re.compile(r"\$+([^$]+)\$+|\\\(((?:[^\\]|\\[^()])+)\\\)")
_BARE_MATH = re.compile(r"[\\=<>^∈≤≥≻⪰]")
_WORD = re.compile(r"(?<![\\{a-zA-Z])(?:is|are|has|have|and|an)\b")


class Builder:
    def __init__(self, path: str) -> None:
        self.macros = Macros()
        self.mute = 0  # while positive, definitions count and nothing else does
        self._path = path
        self._blocks: list[Block] = []
        self._standing: list[Block] = []
        self._words: list[str] = []
        self._prose: tuple[Source, int, int] | None = None
        self._tokens = self._formulas = 0

    @contextmanager
    def muted(self, mute: bool = True) -> Iterator[None]:
        before = self.mute
        self.mute += mute
        yield
        self.mute = before

    def spend(self, tokens: int) -> None:
        self._tokens += tokens
        if self._tokens > limits.DOCUMENT_TOKENS:
            raise UnreadableError(
                f"{self._path}: its formulas and macros are past the limit of {limits.DOCUMENT_TOKENS:,} tokens"
            )

    def words(self, source: Source, span: Span, text: str) -> None:
        if self.mute:
            return
        if self._prose and self._prose[0] is not source:
            self._flush()
        start, end = self._prose[1:] if self._prose else span
        self._prose = (source, min(start, span.start), max(end, span.end))
        self._words.append(text)

    def end_paragraph(self, source: Source, at: int) -> None:
        self.words(source, Span(at, at), "\n\n")

    def add(self, block: Block) -> None:
        if self.mute or (isinstance(block, Formula) and not (block.tokens or block.problem)):
            return
        self._formulas += isinstance(block, Formula | Directive)
        if self._formulas > limits.DOCUMENT_FORMULAS:
            raise UnreadableError(f"{self._path}: past the limit of {limits.DOCUMENT_FORMULAS:,} formulas")
        self._flush()
        self._blocks.append(block)
        if isinstance(block, Directive) and block.verb == "reset" and not block.body:
            self._blocks += self._standing

    def stand(self, declaration: Source) -> None:
        """Add a directive that holds throughout. It is a `declare` unless it begins with another verb."""
        text = declaration.text
        span = Span(len(text) - len(text.lstrip()), len(text))
        match = _VERB.match(text)
        verb, start = (
            (match[1].lower(), match.end()) if match and match[1].lower() in VERBS else ("declare", span.start)
        )
        directive = Directive(declaration, span, verb, tuple(self._body(declaration, start, span.end)))
        self._blocks.append(directive)
        self._standing.append(directive)

    def problem(self, source: Source, span: Span, message: str) -> None:
        """Something that was not read. It is reported as a skipped formula, so that nothing is lost in silence."""
        self.add(Formula(source, span, False, (), message))

    def finish(self) -> tuple[Block, ...]:
        self._flush()
        return tuple(self._blocks)

    def _flush(self) -> None:
        paragraphs = re.split(r"\n\n\s*", "".join(self._words).translate(_STRAIGHT_QUOTES))
        text = "\n\n".join(re.sub(r"\s+", " ", paragraph) for paragraph in paragraphs)
        if self._prose and text.strip(" "):
            self._blocks.append(Prose(self._prose[0], Span(*self._prose[1:]), text))
        self._words, self._prose = [], None

    def expand(self, source: Source, span: Span, tokens: Iterable[Token], display: bool) -> Formula:
        """A formula whose extent is already known."""
        found, problem = self.collect(source, Expander(tokens, self.macros, self.spend), lambda _: False)
        return Formula(source, span, display, found, problem)

    def collect(
        self, source: Source, stream: Expander, closes: Callable[[Token], bool]
    ) -> tuple[tuple[Token, ...], str | None]:
        """Expand a formula up to the token that `closes` it. Gives its tokens, or none and the problem."""
        tokens: list[Token] = []
        problem = None
        arguments = _Arguments()
        stream.in_math = True
        while True:
            try:
                token = stream.next(brace=arguments.expected)
            except ExpansionError as error:
                problem = problem or str(error)
                continue
            if token is None or closes(token):
                break
            if token.text == DIRECTIVE:
                self.directive(source, token.span)
            elif token.text not in (" ", PARAGRAPH):
                arguments.see(token.text)
                tokens.append(token)
            elif tokens and tokens[-1].text != " ":
                tokens.append(token if token.text == " " else token._replace(text=" "))
            if len(tokens) > limits.FORMULA_TOKENS:
                problem = problem or f"past the formula length limit of {limits.FORMULA_TOKENS:,} tokens"
                tokens.clear()
        stream.in_math = False
        if tokens and tokens[-1].text == " ":
            tokens.pop()
        self.spend(len(tokens))
        return (() if problem else tuple(tokens)), problem

    def directive(self, source: Source, span: Span) -> None:
        """Add the directive whose text, after `verify:`, is at `span`."""
        match = _VERB.match(source.text, *span)
        assert match
        verb = match[1].lower().rstrip(".,")
        if verb in VERBS:
            self.add(Directive(source, span, verb, tuple(self._body(source, match.end(), span.end))))
        else:
            self.problem(source, span, f"unknown directive '{verb[:40]}'; the directives are {', '.join(VERBS)}")

    def _body(self, source: Source, start: int, end: int) -> Iterator[Prose | Formula]:
        """Words and delimited formulas; or, as comments are often typed, one formula with no delimiters."""
        text = source.text
        spans = [Span(*match.span()) for match in _DELIMITED.finditer(text, start, end)]
        if not spans and _BARE_MATH.search(text, start, end) and not _WORD.search(text, start, end):
            spans = [Span(start, end)]
        for span in [*spans, Span(end, end)]:
            if text[start : span.start].strip():
                yield Prose(source, Span(start, span.start), re.sub(r"\s+", " ", text[start : span.start]))
            if span.start < span.end:
                match = _DELIMITED.fullmatch(text, *span)
                inner = Span(*match.span(match.lastindex or 0)) if match else span
                tokens = (token for token in lex(text, *inner) if token.text != DIRECTIVE)
                yield self.expand(source, inner, tokens, display=False)
            start = span.end


class _Arguments:
    r"""Follows a formula far enough to know whether the next token is an argument of `\hat` or `\frac`."""

    def __init__(self) -> None:
        self._owed = 0
        self._outer: list[int] = []

    @property
    def expected(self) -> bool:
        return self._owed > 0

    def see(self, text: str) -> None:
        if text == "{":
            self._outer.append(max(self._owed - 1, 0))
            self._owed = 0
        elif text == "}":
            self._owed = self._outer.pop() if self._outer else 0
        elif len(text) > 1 and _TAKES_ARGUMENT.fullmatch(text):
            self._owed = 2 if text in _FRACTIONS else 1
        elif self._owed:
            self._owed -= 1
