"""Reads TeX's tokens as TeX would: commands take their arguments, and what only changes the look is dropped."""

import re
from collections.abc import Callable, Sequence

from verify.limits import NESTING
from verify.reading.document import Span, Token
from verify.reading.syntax import fonts, layout, words
from verify.reading.syntax import vocabulary as known
from verify.reading.syntax.cursor import Cursor, Tokens
from verify.reading.syntax.lexemes import Kind, Lexeme, cover, error, head, is_bare_sum
from verify.reading.syntax.unicode import respell

_PLAIN = {
    written: (kind, meaning)
    for kind, table in (
        (Kind.RELATION, known.RELATIONS),
        (Kind.ARROW, known.ARROWS),
        (Kind.SIGN, known.SIGNS),
        (Kind.TIMES, known.TIMES),
        (Kind.MARK, known.MARKS),
        (Kind.OPERATOR, known.OPERATORS),
        (Kind.OPEN, known.OPENERS),
        (Kind.CLOSE, known.CLOSERS),
        (Kind.BAR, known.BARS),
        (Kind.SEPARATOR, known.SEPARATORS),
        (Kind.QUANTIFIER, known.QUANTIFIERS),
        (Kind.TEXT, known.SPOKEN),
        (Kind.COLUMN, {"&": "&"}),
    )
    for written, meaning in table.items()
}
_DETAILS = dict.fromkeys(known.DEFINING, "def") | {r"\mid": "middle"}
_DETAILS |= {r"\lvert": "left", r"\lVert": "left", r"\rvert": "right", r"\rVert": "right"}
_NUMBER = re.compile(r"(?:1|\d\.\d+)e-\d\d?(?!\d)|\d+(?:\{,\}\d{3}(?!\d))*(?:\.\d+)?|\.\d+")
_NUMERIC = frozenset("0123456789.{,}e-")
_LONGEST_NUMBER = 400


def lex(tokens: Sequence[Token]) -> tuple[list[Lexeme], list[str]]:
    """The lexemes of a formula, and its labels."""
    formula = Tokens(respell(tokens))
    return _Lexer(formula, 0, len(formula.texts), "", 0).read(), formula.labels


class _Lexer(Cursor):
    """Reads one range of tokens: the formula, a pair of braces or an argument."""

    above: tuple[str, list[Lexeme], Span] | None = None  # what stood before \over or \choose

    def read(self) -> list[Lexeme]:
        if self.depth > NESTING and self.at < self.end:
            span = cover(self.tokens.spans[self.at], self.tokens.spans[self.end - 1])
            return [error(f"the formula is past the nesting limit of {NESTING}", span, "limit")]
        while self.at < self.end:
            self.first = self.at
            self.step()
        if self.above is None:
            return self.out
        command, numerator, span = self.above
        kind = Kind.FRACTION if command == r"\over" else Kind.BINOMIAL
        return [Lexeme(kind, "", cover(span, *(x.span for x in numerator + self.out)), parts=(numerator, self.out))]

    def step(self) -> None:
        text = self.texts[self.at]
        self.at += 1
        if text == " " or text in known.SILENT:
            return
        if rule := _RULES.get(text):
            rule(self, text)
        elif text in _PLAIN:
            self.emit(*_PLAIN[text], _DETAILS.get(text, ""))
        elif text.startswith("\\"):
            self.unknown(text)
        elif not text.isascii() and text.isalpha():
            self.emit(Kind.TEXT, self.run(lambda char: not char.isascii() and char.isalpha()))
        elif text.isalpha():
            self.letters()
        else:
            self.fail(f"`{text}` has no meaning here")

    def inner(self, start: int, end: int, font: str) -> list[Lexeme]:
        return _Lexer(self.tokens, start, end, font, self.depth + 1).read()

    def argument(self, font: str | None = None) -> list[Lexeme]:
        font = self.font if font is None else font
        if inside := self.enclosed("{"):
            return self.inner(*inside, font)
        while self.peek() in known.SILENT or self.peek() == r"\!":
            self.at = self.ahead() + 1
        text, start = self.peek(), self.ahead()
        if text in ("", "}", "&", "^", "_", "=") or text in known.ROWS:
            return [error(f"`{self.texts[self.first]}` lacks an argument", self.span())]
        if not text.startswith("\\") or self.depth >= NESTING:
            self.at = start + 1
            return self.inner(start, self.at, font)
        single = _Lexer(self.tokens, start, self.end, font, self.depth + 1)
        single.step()
        self.at = single.at
        return single.out

    # One rule for each kind of token

    def unknown(self, text: str) -> None:
        span = self.span()
        while self.enclosed("{"):
            pass
        self.push(error(f"unknown command `{text}`", span, "unknown-command"))

    def letters(self) -> None:
        run = self.run(lambda char: len(char) == 1 and char.isascii() and char.isalpha())
        if run == "s" and self.texts[self.at : min(self.at + 2, self.end)] == [".", "t"]:
            self.at += 2
            self.take(".")
            self.emit(Kind.TEXT, "s.t.")
            return
        at = self.first
        for piece in [run] if run in self.tokens.words else words.divide(run, self.peek(), self.font):
            span = cover(*self.tokens.spans[at : at + len(piece)])
            linking = len(piece) > 1 and words.is_linking(piece)
            font = "" if self.font == "roman" and at > self.first else self.font  # the x of \mathrm{dx}
            self.push(Lexeme(Kind.TEXT, piece, span) if linking else words.word(piece, span, font))
            at += len(piece)

    def letter(self, text: str) -> None:
        if text in known.NUMBER_SETS:
            self.emit(Kind.NAME, known.NUMBER_SETS[text], "blackboard")
        else:
            self.emit(Kind.NAME, known.LETTERS[text], "" if self.font in ("italic", "roman") else self.font)

    def named(self, text: str) -> None:
        self.push(words.word(text[1:], self.span()))

    def number(self, text: str) -> None:
        end = self.first
        while end < min(self.end, self.first + _LONGEST_NUMBER) and self.texts[end] in _NUMERIC:
            end += 1
        if found := _NUMBER.match("".join(self.texts[self.first : end])):
            self.at = self.first + found.end()
            self.emit(Kind.NUMBER, found[0].replace("{,}", ""))
        elif self.run(lambda char: char == ".") == text:
            self.emit(Kind.SEPARATOR, text)
        else:
            self.emit(Kind.MARK, "dots")

    def dot(self, text: str) -> None:
        if self.take(text):
            while self.take(text):
                pass
            self.emit(Kind.MARK, "dots")
        else:
            self.emit(Kind.TIMES, "cdot")

    def brace(self, _: str) -> None:
        self.at -= 1
        if (inside := self.enclosed("{")) is None:
            self.at += 1
            self.fail("this `{` is never closed", "unbalanced-bracket")
            return
        lexemes = self.inner(*inside, self.font)
        before = head(self.out[-3:])
        if self.texts[inside[0]] in known.BRACES and self.tokens.partners.get(inside[0] + 1) == inside[1] - 1:
            layout.drop_label(self)
        if not is_bare_sum(lexemes):
            self.splice(lexemes)
        elif before and before.kind is Kind.FUNCTION:
            self.emit(Kind.GROUP, "()", parts=(lexemes,))
        elif self.peek() == "^":
            self.fail("braces do not print, so this power may belong to the whole sum or to its last term")
        else:
            self.splice(lexemes)

    def stray(self, text: str) -> None:
        if text == r"\end":
            self.raw()  # an alignment may be closed in a later formula
        else:
            self.fail("this `}` closes nothing", "unbalanced-bracket")

    def script(self, text: str) -> None:
        # An index inside `\mathbf{x_i}` is the same i as outside.
        lexemes = self.argument("italic" if self.font == "roman" else "")
        self.space = 0
        if lexemes:
            self.emit(Kind.SCRIPT, text[-1], parts=(lexemes,))

    def postfix(self, text: str) -> None:
        if text == "!" and self.texts[self.at : self.at + 1] == ["="] and self.texts[self.first - 1] == " ":
            self.at += 1
            self.emit(Kind.RELATION, "!=")
        elif text in ("'", r"\prime") and not self.out:
            self.emit(Kind.MARK, "'")
        else:
            mark = Lexeme(Kind.MARK, {r"\prime": "'", r"\%": "%"}.get(text, text), self.span())
            self.emit(Kind.SCRIPT, "^", parts=([mark],))

    def accent(self, text: str) -> None:
        self.emit(Kind.ACCENT, known.ACCENTS[text], parts=(self.argument(),))

    def fraction(self, text: str) -> None:
        kind = Kind.FRACTION if text in known.FRACTIONS else Kind.BINOMIAL
        self.emit(kind, "", parts=(self.argument(), self.argument()))

    def over(self, text: str) -> None:
        if self.above:
            self.fail(f"a second `{text}` in the same braces is ambiguous")
        else:
            self.above, self.out = (text, self.out, self.span()), []

    def root(self, _: str) -> None:
        degree = self.inner(*inside, "") if (inside := self.enclosed("[")) else []
        if self.peek() == "(" and not degree:  # as in √(x + y)
            self.emit(Kind.FUNCTION, "sqrt")
        else:
            self.emit(Kind.ROOT, "", parts=(self.argument(), degree))

    def sized(self, text: str) -> None:
        written, side = self.peek(), known.SIZES[text]
        delimiter = {"<": r"\langle", ">": r"\rangle"}.get(written, written)
        if delimiter == ".":
            self.take(written)
            self.emit(Kind.BAR, ".", side)
        elif delimiter in _PLAIN:
            self.take(written)
            kind, meaning = _PLAIN[delimiter]
            self.emit(kind, meaning, (side or _DETAILS.get(delimiter, "")) if kind is Kind.BAR else "")

    def long_relation(self, text: str) -> None:
        below = self.raw("[")
        self.emit(Kind.RELATION, known.LONG_RELATIONS[text], self.raw() or below)

    def negated(self, _: str) -> None:
        relation = self.argument() if not self.take("=") else [Lexeme(Kind.RELATION, "=", self.span())]
        if len(relation) == 1 and relation[0].kind is Kind.RELATION and relation[0].text in known.NEGATIONS:
            self.emit(Kind.RELATION, known.NEGATIONS[relation[0].text])
        else:
            self.fail(r"`\not` is read before `=` and `\in` only")


_RULES: dict[str, Callable[[_Lexer, str], None]] = {
    written: rule
    for spellings, rule in (
        (known.LETTERS | known.NUMBER_SETS, _Lexer.letter),
        ([f"\\{word}" for word in known.WORD_COMMANDS], _Lexer.named),
        ("0123456789.", _Lexer.number),
        ([r"\cdot"], _Lexer.dot),
        ("{", _Lexer.brace),
        (["}", r"\end"], _Lexer.stray),
        (["^", "_", r"\_"], _Lexer.script),
        (["'", "!", r"\prime", r"\%"], _Lexer.postfix),
        (known.FONTS | known.FONT_SWITCHES, fonts.set_font),
        (known.TEXTS, fonts.text),
        (known.ACCENTS, _Lexer.accent),
        (known.FRACTIONS | known.BINOMIALS, _Lexer.fraction),
        ([r"\over", r"\choose"], _Lexer.over),
        ([r"\sqrt"], _Lexer.root),
        (known.SIZES, _Lexer.sized),
        ([*known.SPACES, r"\hspace", r"\mspace", r"\kern", r"\mkern", r"\hskip"], layout.spacing),
        (known.ROWS, layout.row),
        ([r"\label", r"\tag"], layout.label),
        ([r"\ref", r"\eqref", r"\cref"], layout.reference),
        (known.DROPPED, layout.dropped),
        (known.BRACES, layout.annotated),
        ([r"\boxed"], layout.boxed),
        (known.STACKS, layout.stacked),
        (known.LONG_RELATIONS, _Lexer.long_relation),
        ([r"\not"], _Lexer.negated),
        ([r"\substack"], layout.substack),
        ([r"\begin"], layout.environment),
    )
    for written in spellings
}
