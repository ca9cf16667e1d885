"""The inside of Markdown's lines: formulas, code, comments and markup."""

import html
import re

from verify.reading.document import Source, Span
from verify.reading.files.builder import MATH_ENVIRONMENT, Builder
from verify.reading.files.escapes import markdown_tokens
from verify.reading.files.macros import DEFINERS
from verify.reading.files.markdown_math import Extents
from verify.reading.files.tokens import Stream, lex

# MathJax also typesets these where they stand bare.
_INNER_ENVIRONMENT = r"aligned|alignedat|gathered|split|cases|array|[pbvBV]?matrix"
_DEFINER = "|".join(re.escape(name) for name in DEFINERS)
_MARK = re.compile(
    rf"""
      (?P<newline>\n)
    | (?P<math>\$\$|\$`?|\\\\?[(\[])
    | (?P<environment>\\begin[ ]?\{{(?:{MATH_ENVIRONMENT}|{_INNER_ENVIRONMENT})(?:\\\*)?\}})
    | (?P<definition>(?:{_DEFINER})(?![a-zA-Z]))
    | (?P<code>(?:\{{[a-z:-]{{1,20}}\}})?`++)
    | (?P<comment><!--|\{{::comment\}}|~~(?=[^\s~])|<(?:pre|code|script|style|del)(?=[\s>])
        |\{{%-?[ ]*(?:comment|highlight)\b)
    | (?P<block></?(?:p|div|li|tr|h[1-6]|blockquote|details|summary)(?:\s[^<>$\n]*+)?>)
    | (?P<markup>
          </?[a-zA-Z][a-zA-Z0-9]*+(?:\s++[a-zA-Z-]++=[^<>\n]*+|\s*/)?>
        | !\[[^][\n]*+\]\([^()\n]*+\) | \]\([^()\s]*+(?:[ ]"[^"\n]*+")?\) | <?https?://[^\s<>)\u3000-\uffff]++>?
        | \{{[:#.%][^{{}}\n]*+\}} | \[\^[^][\s]++\]:? | \[![A-Z]++\] | [][*] | (?<![^\W_])_++ | _++(?![^\W_])
        | \\(?:begin|end|label)\{{[^{{}}\n]*+\}}
      )
    | \\(?:eq)?ref\{{(?P<reference>[^{{}}\n]*+)\}}
    | (?P<space>\||\\\\)
    | \\(?P<escaped>[^\w\s]|_)
    | (?P<entity>&\#?\w{{1,10}};)
    """,
    re.VERBOSE,
)
_COMMENT_ENDS = {
    "<!--": re.compile("-->"),
    "{::comment}": re.compile(r"\{:/(?:comment)?\}"),
    "~~": re.compile("~~"),
    **{f"<{tag}": re.compile(f"</{tag}>") for tag in ("pre", "code", "script", "style", "del")},
}
_LIQUID_END = re.compile(r"\{%-? *end(?:comment|highlight) *-?%\}")
_DIRECTIVE = re.compile(r"-?\s*verify\s*:", re.IGNORECASE)
_WORDS_FOLLOW = re.compile(r"[ \t,.;:，。)*]{0,9}(?:[^\W\d]|\|)")
_LABEL = re.compile(r"[ \t]*\([\w:.-]+\)[ \t]*(?=\n|\Z)")


class InlineScanner:
    def __init__(self, source: Source, builder: Builder) -> None:
        self.source, self.builder, self.text = source, builder, source.text
        self.extents = Extents(source.text)
        self.quotes = 0
        self.in_table = False
        self._line_start = 0
        self._kramdown = False  # whether `$$` has been seen inside a sentence

    def scan_line(self, at: int) -> int:
        """Read to the end of the line, or of the line on which a formula or comment that begins here ends."""
        self._line_start = at
        while match := _MARK.search(self.text, at):
            self.words(at, match.start())
            if match.lastgroup == "newline":
                self.builder.words(self.source, Span(*match.span()), " ")
                return match.end()
            at = self._mark(match)
        self.words(at, len(self.text))
        return len(self.text)

    def words(self, start: int, end: int, text: str | None = None) -> None:
        if start < end:
            self.builder.words(self.source, Span(start, end), self.text[start:end] if text is None else text)

    def formula(self, span: Span, display: bool) -> None:
        tokens = markdown_tokens(self.text, span, self.quotes, self.in_table)
        self.builder.add(self.builder.expand(self.source, span, tokens, display))

    def definition(self, start: int, end: int) -> int:
        """Pandoc lets macros be defined outside any formula."""
        stream = Stream(lex(self.text, start, end))
        if (command := stream.take()) and command.text in DEFINERS:
            DEFINERS[command.text](stream, self.builder.macros)
        return stream.end

    def _mark(self, match: re.Match[str]) -> int:
        start, end = match.span()
        match match.lastgroup:
            case "math":
                return self._math(match)
            case "environment":
                return self._environment(match)
            case "definition":
                return self.definition(start, self.extents.paragraph_end(start))
            case "code":
                return self._code(match)
            case "comment":
                return self._comment(match)
            case "block":
                self.builder.end_paragraph(self.source, start)
            case "space":
                self.words(start, end, " ")
            case "reference":
                self.words(start, end, f"({match['reference']})")
            case "escaped":
                self.words(start, end, match["escaped"])
            case "entity":
                self.words(start, end, html.unescape(match[0]))
        return end

    def _math(self, match: re.Match[str]) -> int:
        opener, start = match[0], match.end()
        closer = self.extents.closer(opener, start)
        if not closer:
            if opener == "$$":
                self.builder.problem(self.source, Span(*match.span()), "$$ is never closed")
            if opener == "$`":
                return start - 1
            self.words(*match.span(), opener.lstrip("\\"))
            return start
        display = opener.endswith("[") or (opener == "$$" and not self._is_in_sentence(match, closer))
        self.formula(Span(start, closer.start()), display)
        label = _LABEL.match(self.text, closer.end()) if display else None
        return (label or closer).end()

    def _is_in_sentence(self, opener: re.Match[str], closer: re.Match[str]) -> bool:
        """Kramdown writes inline mathematics with `$$` too; Jupyter always sets it apart."""
        if self.source.cell or self.text.find("\n", opener.end(), closer.start()) >= 0:
            return False
        words_follow = bool(_WORDS_FOLLOW.match(self.text, closer.end()))
        self._kramdown |= words_follow
        return words_follow or (self._kramdown and opener.start() > self._line_start)

    def _environment(self, match: re.Match[str]) -> int:
        end = self.extents.environment_end(match.start())
        if end is None:
            self.builder.problem(self.source, Span(*match.span()), f"{match[0]} is never closed")
            return match.end()
        self.formula(Span(match.start(), end), display=True)
        return end

    def _code(self, match: re.Match[str]) -> int:
        ticks = match[0].count("`")
        end = self.extents.code_end(match.end(), ticks)
        if end is None:
            return match.end()
        if match[0].startswith("{math}"):
            self.formula(Span(match.end(), end), display=False)
        else:
            code = self.text[match.end() : end]
            self.words(match.start(), end + ticks, code if code.isidentifier() else " ")
        return end + ticks

    def _comment(self, match: re.Match[str]) -> int:
        closer = self.extents.search(_COMMENT_ENDS.get(match[0], _LIQUID_END), match.end())
        if not closer or (match[0] == "~~" and closer.start() > self.extents.paragraph_end(match.end())):
            return match.end()
        if match[0] == "<!--" and (directive := _DIRECTIVE.match(self.text, match.end(), closer.start())):
            self.builder.directive(self.source, Span(directive.end(), closer.start()))
        return closer.end()
