"""Markdown's blocks, in the flavours that people write mathematics in: GitHub, kramdown, MyST, Quarto, R Markdown.

A formula may begin in the middle of a line and hold lines that look like lists or headings, so blocks are recognised
only at the line starts that the inline scanner hands back.
"""

import re

from verify import limits
from verify.reading.document import Heading, Source, Span
from verify.reading.files.builder import Builder
from verify.reading.files.macros import DEFINERS
from verify.reading.files.markdown_inline import InlineScanner
from verify.reading.files.tokens import Stream, made

_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?=(?:#[^\n]*+\n|\n)*+[\w\"'.-]++ *:\s).*?\n(?:---|\.\.\.)|\+\+\+\n.*?\n\+\+\+)[ \t]*$",
    re.S | re.M,
)
_DEFINER = re.compile("|".join(re.escape(name) + r"\b" for name in DEFINERS))
_MYST_MACRO = re.compile(r"""^ +['"]?(\\[a-zA-Z]+)['"]? *: *'(.*)' *$""", re.MULTILINE)
_QUOTES = re.compile(r"(?:[ \t]*+>[ ]?)*+")
_INDENT = re.compile(r"[ \t]*+")
_ITEM = re.compile(r"(?:[-+*]|\d{1,9}[.)])(?:[ \t]{1,4}|$)")
_INDENTED_CONTAINER = re.compile(r"(?:!!!|\?\?\?\+?|===) \S|\[\^[^]]{1,40}\]:|: ")
_FENCE = re.compile(r"(`{3,}+(?=[^`]*+$)|~{3,}+|:{3,}+)[ \t]*+(.*)")
_FENCE_CLOSER = re.compile(r"^[ \t>]*+(`{3,}+|~{3,}+|:{3,}+)[ \t]*+$", re.MULTILINE)
_OPTIONS = re.compile(r"(?:\n[ \t>]*+:[\w-]+:.*|\n---\n(?:[\w-]+:.*\n)++---)*+")
_MATH_FENCE = re.compile(r"math\s*+$|\{math\}")
_CODE_DIRECTIVE = re.compile(r"\{(?:code|literalinclude|mermaid|raw)")
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:=latex|=tex|prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin"
    r"|sidebar|dropdown|toggle|card|topic|tab-set|tab-item|tabbed|grid|grid-item|div|exercise|solution|theorem|lemma"
    r"|corollary|proposition|definition|example|proof|remark|block2?)[}\s,]"
)
_ATX = re.compile(r"(#{1,6})(?:[ \t]+|$|(?=[^\x00-\x7f]))")
_HTML_HEADING = re.compile(r"<h([1-6])[^<>]*+>")
_UNDERLINE = re.compile(r"\n {0,3}(={2,}+|-{2,}+)[ \t]*+(?=\n|\Z)")
_OPENS_DISPLAY = re.compile(r"\$\$|\\begin|\\\[|<!--")
_RULE = re.compile(r"(?:[-*_=+:|][ \t]*+){3,}+$")
_COMMENT_LINE = re.compile(
    r"%+ *(?i:verify) *:(?P<directive>.*)|%(?: |%\w+$|$)|\[[^][^]++\]: ++[^\s$]++(?: [(\"'].*)?$|\([\w:.-]++\)=$"
)
_INCLUDE = re.compile(r"""(?:\{\{< *include |\{include\} |\\input\{|in[-_]header: )[ "']*([\w./-]{1,200})""")


def included_names(text: str) -> list[str]:
    """The files named by Quarto's, MyST's, Pandoc's and R Markdown's ways of including one."""
    return list(dict.fromkeys(_INCLUDE.findall(text)))[: limits.INCLUDES]


def scan_markdown(source: Source, builder: Builder) -> None:
    _Scanner(source, builder).run()
    builder.end_paragraph(source, len(source.text))


class _Scanner:
    def __init__(self, source: Source, builder: Builder) -> None:
        self.source, self.builder, self.text = source, builder, source.text
        self.inline = InlineScanner(source, builder)
        self.in_paragraph = False
        self.margins: list[int] = []  # the columns at which the text of the open list items begins
        self.containers: list[str] = []  # the fences of the open admonitions

    def run(self) -> None:
        at = self.front_matter()
        while at < len(self.text):
            at = self.line(at)

    def front_matter(self) -> int:
        """Nothing in it is prose, but it may define macros."""
        match = _FRONT_MATTER.match(self.text)
        if not match or (self.source.cell or 1) > 1:
            return 0
        at = 0
        while definer := _DEFINER.search(self.text, at, match.end()):
            at = self.inline.definition(definer.start(), match.end())
        for name, body in _MYST_MACRO.findall(match[0]):
            count = max(re.findall(r"#(\d)", body), default="0")
            DEFINERS[r"\newcommand"](Stream(made(f"{name}[{count}]{{{body}}}")), self.builder.macros)
        return match.end()

    def line(self, start: int) -> int:
        """Read the block that begins on this line, and give the start of the next line to look at."""
        text = self.text
        end = self.line_end(start)
        inside = _end_of(_QUOTES, text, start, end)
        self.inline.quotes = text.count(">", start, inside)
        at = _end_of(_INDENT, text, inside, end)
        if not text[at:end].strip():
            return self.skip(start, end)
        column = len(text[inside:at].expandtabs(4))
        item = None if _RULE.match(text, at, end) else _ITEM.match(text, at, end)
        if item or not self.in_paragraph:
            while self.margins and column < self.margins[-1]:
                self.margins.pop()
        if not self.in_paragraph and column >= 4 + (self.margins[-1] if self.margins else 0):
            return self.skip(start, end)
        if item or _INDENTED_CONTAINER.match(text, at, end):
            self.margins.append(column + (len(item[0]) if item else 4))
            self.skip(start, end)
            if item:
                at = _end_of(_QUOTES, text, item.end(), end)
                self.inline.quotes += text.count(">", item.end(), at)
        return self.block(at, end)

    def block(self, at: int, end: int) -> int:
        text = self.text
        if fence := _FENCE.match(text, at, end):
            return self.fence(fence)
        if _RULE.match(text, at, end):
            return self.skip(at, end)
        if comment := _COMMENT_LINE.match(text, at, end):
            if comment["directive"] is not None:
                self.builder.directive(self.source, Span(*comment.span("directive")))
            return end + 1
        if marks := _ATX.match(text, at, end):
            return self.heading(Span(marks.end(), end), len(marks[1]), end)
        if marks := _HTML_HEADING.match(text, at, end):
            return self.heading(Span(marks.end(), end), int(marks[1]), end)
        underline = _UNDERLINE.match(text, end)
        if underline and not self.in_paragraph and not _OPENS_DISPLAY.search(text, at, end):
            return self.heading(Span(at, end), 1 if "=" in underline[1] else 2, underline.end())
        self.inline.in_table = text.startswith("|", at)
        if self.inline.in_table:
            self.builder.end_paragraph(self.source, at)
        self.in_paragraph = True
        return self.inline.scan_line(at)

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def skip(self, start: int, end: int) -> int:
        self.builder.end_paragraph(self.source, start)
        self.in_paragraph = False
        return end + 1

    def heading(self, span: Span, level: int, end: int) -> int:
        """A title that holds mathematics is also read as a paragraph, since it may state a case or a claim."""
        title = self.text[span.start : span.end]
        words = re.sub(r"\{[#.][^{}]*\}|</?\w+>|[*`$]", "", title).strip("# \t")
        self.builder.add(Heading(self.source, span, words, level))
        self.in_paragraph = False
        if not re.search(r"\$|\\\(|<!--", title):
            return end + 1
        after = self.inline.scan_line(span.start)
        return self.skip(min(after, len(self.text)), max(after - 1, end))

    def fence(self, match: re.Match[str]) -> int:
        fence, info = match[1], match[2].strip()
        if not info and self.containers and fence.startswith(self.containers[-1]):
            self.containers.pop()
            return self.skip(*match.span())
        body = _end_of(_OPTIONS, self.text, match.end(), len(self.text)) if info.startswith("{") else match.end()
        is_math = _MATH_FENCE.match(info)
        if not is_math and (_PROSE_DIRECTIVE.match(info) or (fence[0] == ":" and not _CODE_DIRECTIVE.match(info))):
            if info:
                self.containers.append(fence)
            return self.skip(match.start(), body)
        closers = _FENCE_CLOSER.finditer(self.text, body)
        closer = next((found for found in closers if found[1].startswith(fence)), None)
        stop, end = closer.span() if closer else (len(self.text), len(self.text))
        if not is_math:
            return self.skip(match.start(), end)
        if info != "{math}" and is_math[0] == "{math}":
            self.inline.formula(Span(match.start(2) + len("{math}"), match.end()), display=True)
        self.displays(body, stop, apart=is_math[0] == "{math}")
        self.in_paragraph = False
        return end + 1

    def displays(self, start: int, end: int, apart: bool) -> None:
        """In MyST's math directive a blank line separates formulas; GitHub's math fence tolerates dollars."""
        body = self.text[start:end]
        if body.count("$$") == 2 and body.strip().startswith("$$") and body.strip().endswith("$$"):
            start, end = start + body.index("$$") + 2, start + body.rindex("$$")
        if apart and "\\begin" not in body:
            for gap in re.compile(r"\n[ \t]*+\n").finditer(self.text, start, end):
                self.inline.formula(Span(start, gap.start()), display=True)
                start = gap.end()
        self.inline.formula(Span(start, end), display=True)


def _end_of(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start
