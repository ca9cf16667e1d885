"""A LaTeX file, read as TeX reads it: token by token, expanding macros, so that a macro may open a formula."""

import os
import re
from itertools import islice

from verify.reading.document import Formula, Heading, Source, Span, Token, UnreadableError
from verify.reading.files import latex_commands as commands
from verify.reading.files.builder import MATH_ENVIRONMENT, Builder
from verify.reading.files.expansion import Expander, ExpansionError
from verify.reading.files.loading import Includes
from verify.reading.files.tokens import DIRECTIVE, PARAGRAPH, Stream, is_command, lex, spelled

_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}
_NEVER_IN_MATH = {r"\item", r"\[", *commands.HEADINGS}
_BEGIN_DOCUMENT = re.compile(r"^[^%\n]*\\begin *\{document\}", re.MULTILINE)
_MATH_ENVIRONMENT = re.compile(MATH_ENVIRONMENT)


def scan_latex(source: Source, builder: Builder, includes: Includes | None) -> None:
    with builder.muted(False):
        _Scanner(source, builder, includes).run()
    builder.end_paragraph(source, len(source.text))


class _Scanner:
    def __init__(self, source: Source, builder: Builder, includes: Includes | None) -> None:
        self.source, self.builder, self.includes = source, builder, includes
        self.stream = Expander(lex(source.text, 0, len(source.text)), builder.macros, builder.spend)
        self.has_preamble = bool(_BEGIN_DOCUMENT.search(source.text))  # it may also end in an included file
        self.in_preamble = False
        self.ended = False
        self.in_row = False  # of a table, where a line break ends what is being said

    def run(self) -> None:
        while not self.ended:
            try:
                token = self.stream.next()
            except ExpansionError as error:
                self.builder.problem(self.source, error.span, str(error))
                continue
            if token is None:
                return
            self.read(token)

    def read(self, token: Token) -> None:
        text, builder = token.text, self.builder
        if text in _CLOSERS or text == r"\ensuremath":
            if not builder.mute:
                self.delimited(token)
        elif text in ("{", "}", r"\begingroup", r"\endgroup"):
            self.scope(opens=text in ("{", r"\begingroup"))
        elif text == DIRECTIVE:
            self.outside_preamble(token.span)
        elif text in commands.WORDS:
            self.skip_overlay()
            ends_row = self.in_row and text == r"\\"
            self.in_row = text == "&" or (self.in_row and not ends_row)
            builder.words(self.source, token.span, "\n\n" if ends_row else commands.WORDS[text])
        elif is_command(text):
            self.command(token)
        else:
            builder.words(self.source, token.span, text)

    def scope(self, opens: bool) -> None:
        # In a preamble, braces are arguments (\AtBeginDocument, \@ifundefined) and limit nothing.
        if not self.builder.mute:
            (self.builder.macros.open_scope if opens else self.builder.macros.close_scope)()

    def outside_preamble(self, directive: Span, problem: str = "") -> None:
        """Directives and unread files matter in the document's own preamble too."""
        self.builder.mute -= self.in_preamble
        if problem:
            self.builder.problem(self.source, directive, problem)
        else:
            self.builder.directive(self.source, directive)
        self.builder.mute += self.in_preamble

    def command(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text == r"\begin":
            self.begin(token)
        elif text == r"\end":
            self.ended = stream.name() == "document"
            self.scope(opens=False)
            self.builder.end_paragraph(self.source, token.span.start)
        elif text in commands.HEADINGS:
            self.skip_options()
            self.heading(token, commands.HEADINGS[text])
        elif text in commands.DROPPED_ARGUMENTS:
            self.skip_arguments(commands.DROPPED_ARGUMENTS[text])
        elif text in commands.REFERENCES:
            self.builder.words(self.source, token.span, f"({stream.name()})")
        elif text in commands.INCLUDES | commands.IMPORTS:
            self.include(token)
        elif text in commands.PACKAGES:
            self.packages(".sty")
        elif text == r"\documentclass":
            if self.has_preamble and not self.in_preamble:
                self.builder.mute += 1
                self.in_preamble = True
            self.packages(".cls")
        elif text == r"\IfFileExists":
            name, present, absent = stream.name(), stream.argument(), stream.argument()
            exists = self.includes and self.includes.find(name, self.source.path)
            self.read_again((present if exists else absent) or [])
        elif text == r"\endinput":
            self.ended = True
        elif commands.TAKES_LENGTHS.fullmatch(text):
            self.skip_lengths()
        else:
            self.skip_overlay()

    def read_again(self, tokens: list[Token]) -> None:
        self.builder.spend(len(tokens))
        self.stream.put_back(tokens)

    def skip_overlay(self) -> None:
        """Beamer's `<2->`."""
        if self.stream.accept("<", past_spaces=False):
            while re.fullmatch(r"[-+.,\w@|:() ]", self.stream.peek(past_spaces=False)):
                self.stream.take()
            self.stream.accept(">")

    def skip_lengths(self) -> None:
        ahead = list(islice(iter(self.stream.take, None), 40))
        # Each command stands as one character, so that the match's length counts tokens.
        match = commands.LENGTHS.match("".join(token.text[0] for token in ahead))
        self.stream.put_back(ahead[match.end() if match else 0 :])

    def skip_options(self) -> None:
        self.stream.accept("*")
        self.skip_overlay()
        while self.stream.optional() is not None:
            pass

    def skip_arguments(self, count: int) -> None:
        for _ in range(count):
            self.skip_options()
            self.stream.argument()

    def heading(self, command: Token, level: int) -> None:
        """A title that holds mathematics is also read as a paragraph, since it may state a case or a claim."""
        title = self.stream.argument() or []
        text = spelled(token for token in title if not is_command(token.text) and token.text not in "{}$")
        span = Span(command.span.start, max(command.span.end, self.stream.end))
        self.builder.add(Heading(self.source, span, text, level))
        if any(token.text in _CLOSERS for token in title):
            self.read_again([*title, Token(PARAGRAPH, Span(span.end, span.end))])

    def begin(self, keyword: Token) -> None:
        opening = _group(self.stream, keyword)
        name = spelled(opening[1:]).strip("{} ")
        if _MATH_ENVIRONMENT.fullmatch(name):
            self.environment(opening, name)
            return
        if commands.PICTURES.fullmatch(name):
            self.skip_environment(name)
            return
        if name == "document":
            self.builder.mute -= self.in_preamble
            self.in_preamble = False
        self.scope(opens=True)
        self.builder.end_paragraph(self.source, keyword.span.start)
        if name in commands.FRAMES:
            self.skip_options()
            if self.stream.peek() == "{":
                self.heading(keyword, commands.HEADINGS[r"\frametitle"])
        elif title := commands.THEOREMS.get(name.rstrip("*")):
            self.builder.words(self.source, keyword.span, f"{title}. ")
        else:
            self.skip_options()
            self.skip_arguments(commands.ENVIRONMENT_ARGUMENTS.get(name, 0))

    def skip_environment(self, name: str) -> None:
        depth = 1
        while depth and (token := self.stream.take()):
            if token.text in (r"\begin", r"\end"):
                found = self.stream.name()
                depth += (found == name) * (1 if token.text == r"\begin" else -1)
                if self.builder.macros.defined.get(f"end{{{found}}}") and token.text == r"\end":
                    return  # the author's own environment opened the picture, and closes it here

    def delimited(self, opener: Token) -> None:
        stream = self.stream
        if opener.text == r"\ensuremath":
            inside = stream.argument() or []
            span = Span(opener.span.start, max(opener.span.end, stream.end))
            self.builder.add(self.builder.expand(self.source, span, inside, display=False))
            return
        double = opener.text == "$" and stream.accept("$", past_spaces=False)
        start = opener.span.start if opener.expanded else stream.end
        extent = _Extent(stream, _CLOSERS[opener.text], inline=opener.text != r"\[" and not double)
        tokens, problem = self.builder.collect(self.source, stream, extent.closes)
        if double and extent.closer:
            stream.accept("$", past_spaces=False)
        end = extent.closer.span.start if extent.closer and not extent.closer.expanded else stream.end
        self.formula(Span(start, max(start, end)), tokens, problem, extent, opener.text * (1 + double))

    def environment(self, opening: list[Token], name: str) -> None:
        self.stream.put_back(opening)
        extent = _Extent(self.stream, "", inline=name == "math")
        tokens, problem = self.builder.collect(self.source, self.stream, extent.closes)
        if extent.closer:
            tokens += tuple(_group(self.stream, extent.closer))
        start = opening[0].span.start
        self.formula(Span(start, max(start, self.stream.end)), tokens, problem, extent, rf"\begin{{{name}}}")

    def formula(
        self, span: Span, tokens: tuple[Token, ...], problem: str | None, extent: "_Extent", opener: str
    ) -> None:
        if not extent.closer:
            problem = problem or f"{opener} is never closed, or its braces do not match"
        self.builder.add(Formula(self.source, span, not extent.inline, () if problem else tokens, problem))

    def packages(self, suffix: str) -> None:
        """A package or class that lies beside the document is the author's own, and may hold their macros."""
        self.skip_options()
        for name in self.stream.name().split(","):
            path = self.includes and self.includes.find(name.strip(), self.source.path, suffix)
            if path and path.endswith(suffix):
                with self.builder.muted():
                    self.scan_file(path)

    def include(self, command: Token) -> None:
        stream = self.stream
        if stream.peek() == "{":
            name = self.file_name()
        else:
            first = stream.take_visible()
            name = spelled([first, *(stream.until(" ", PARAGRAPH) or [])]) if first else ""
        if command.text in commands.IMPORTS:
            name = os.path.join(name, self.file_name())
        span = Span(command.span.start, max(command.span.end, stream.end))
        path = self.includes and self.includes.find(name, self.source.path)
        if commands.WORDLESS_FILES.fullmatch(name) or (not path and command.text == r"\InputIfFileExists"):
            return
        if not path or not self.includes:
            problem = f"{name[:200]}: no such file"
        else:
            foreign = not self.builder.mute and not self.includes.is_in_project(path)
            with self.builder.muted(foreign):
                problem = self.scan_file(path)
            if foreign and not problem:
                problem = f"{name}: outside the project, so only its macros were read; name it to have it checked"
        if problem:
            self.outside_preamble(span, f"cannot include {problem}")

    def file_name(self) -> str:
        written = Expander(self.stream.argument() or (), self.builder.macros, self.builder.spend)
        try:
            return spelled(iter(written.next, None)).strip('"')
        except ExpansionError:
            return ""

    def scan_file(self, path: str) -> str:
        """Scan an included file, or say why not."""
        assert self.includes
        try:
            source = self.includes.enter(path)
        except UnreadableError as error:
            return str(error)
        scan_latex(source, self.builder, self.includes)
        self.includes.leave()
        return ""


def _group(stream: Stream, keyword: Token) -> list[Token]:
    r"""`\begin` or `\end` with the tokens of the name that follows, braces included."""
    tokens = [keyword]
    if stream.peek() == "{":
        while tokens[-1].text != "}" and len(tokens) < 40 and (token := stream.take_visible()):
            tokens.append(token)
    return tokens


class _Extent:
    """Finds where a formula ends: at its closer, or, if it has none, at the first sign of ordinary text."""

    def __init__(self, stream: Stream, closer: str, inline: bool) -> None:
        self.inline = inline
        self.closer: Token | None = None
        self._stream = stream
        self._expected = closer  # empty for an environment
        self._braces = self._environments = 0

    def closes(self, token: Token) -> bool:
        text = token.text
        self._braces += (text == "{") - (text == "}")
        self._environments += (text == r"\begin") - (text == r"\end")
        if self._expected:
            # A dollar inside braces belongs to a \text.
            closed = text == self._expected and (text != "$" or self._braces <= 0)
        else:
            closed = text == r"\end" and self._environments == 0
        if closed:
            self.closer = token
        elif text in _NEVER_IN_MATH or self._environments < 0 or (text == PARAGRAPH and self._ends_at_paragraph()):
            self._stream.put_back([token])
            return True
        return closed

    def _ends_at_paragraph(self) -> bool:
        return self.inline or (self._expected == "$" and self._environments == 0 and self._stream.peek() != "$")
