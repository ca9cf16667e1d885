"""TeX's second stage: definitions are recorded, macros replaced and conditionals decided."""

from collections.abc import Callable, Iterable

from verify import limits
from verify.reading.document import Span, Token
from verify.reading.files.macros import DEFINERS, Macro, Macros, Parameter
from verify.reading.files.tokens import Stream, spelled

_SILENT = {r"\global", r"\long", r"\protect", r"\protected", r"\relax", r"\xspace", r"\makeatletter", r"\makeatother"}
_CONDITIONALS = {
    rf"\if{test}"
    for test in ("", "x", "true", "false", "mmode", "defined", "num", "dim", "odd", "case", "csname", "pdf", "vmode")
}


class ExpansionError(Exception):
    """A macro that cannot be expanded; `span` is where it was used."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class Expander(Stream):
    """A stream whose `next` gives only tokens that are not the author's macros."""

    def __init__(self, tokens: Iterable[Token], macros: Macros, spend: Callable[[int], None]) -> None:
        super().__init__(tokens)
        self.in_math = False
        self._macros = macros
        self._spend = spend
        self._use: Token | None = None  # the macro in the source on whose behalf others are being expanded
        self._calls = self._produced = 0
        self._decided: list[bool] = []  # for each open conditional, whether only one branch is read

    def next(self, brace: bool = False) -> Token | None:
        r"""With `brace`, a macro is an argument, as in `\hat\x`, and its expansion is kept together."""
        while token := self.take():
            text = token.text
            if text[0] != "\\":
                return token
            name = self._environment(token) if text in (r"\begin", r"\end") else text
            if macro := self._macros.defined.get(name):
                if macro.final and isinstance(macro.body[0], Token):
                    return Token(macro.body[0].text, token.span, True)
                self._expand(token, name, macro, brace)
            elif text in DEFINERS:
                DEFINERS[text](self, self._macros)
            elif not self._control(token):
                return token
        return None

    def _environment(self, keyword: Token) -> str:
        """The key of the environment that follows. Its name is consumed only if the author defined it."""
        end = self.end
        seen: list[Token] = []
        while len(seen) < 40 and (token := self.take()):
            seen.append(token)
            if token.text == "}":
                break
        key = ("end" if keyword.text == r"\end" else "") + spelled(seen)
        if key in self._macros.defined and key.endswith("}"):
            return key
        self.put_back(seen)
        self.end = end
        return keyword.text

    def _expand(self, call: Token, name: str, macro: Macro, brace: bool) -> None:
        if not self._use or not (call.expanded or self._inside_use(call)):
            self._use, self._calls, self._produced = call, 0, 0
        arguments = self._arguments(call, name, macro)
        span = Span(call.span.start, max(call.span.end, self.end))
        if not call.expanded and call is self._use:
            self._use = call._replace(span=span)
        size = sum(len(arguments[part]) if isinstance(part, int) else 1 for part in macro.body)
        self._charge(size)
        tokens: list[Token] = []
        for part in macro.body:
            tokens += arguments[part] if isinstance(part, int) else [Token(part.text, span, True)]
        if not name.startswith("\\") and not self.in_math:
            edge = [Token(r"\par", span, True)]
            tokens = tokens + edge if name.startswith("end") else edge + tokens
        elif brace and len(tokens) > 1:
            tokens = [Token("{", span, True), *tokens, Token("}", span, True)]
        self.put_back(tokens)

    def _inside_use(self, call: Token) -> bool:
        return self._use is not None and call.span.start < self._use.span.end

    def _charge(self, size: int) -> None:
        assert self._use
        self._calls += 1
        self._produced += size
        if self._calls > limits.MACRO_CALLS:
            passed = f"{limits.MACRO_CALLS:,} calls; does it call itself?"
        elif self._produced > limits.MACRO_TOKENS:
            passed = f"{limits.MACRO_TOKENS:,} tokens"
        else:
            self._spend(size + 2)
            return
        use, self._use = self._use, None
        self.pending = [token for token in self.pending if not token.expanded and token.span.start >= use.span.end]
        raise ExpansionError(f"{use.text} is past the macro expansion limit of {passed}", use.span)

    def _arguments(self, call: Token, name: str, macro: Macro) -> list[list[Token]]:
        if macro.problem:
            raise ExpansionError(f"the macro {name} cannot be expanded: {macro.problem}", call.span)
        if macro.starred:
            self.accept("*")
        arguments = []
        if all(self.accept(text) for text in macro.prefix):
            for parameter in macro.parameters:
                if (argument := self._argument(call, parameter)) is None:
                    break
                arguments.append(argument)
            else:
                return arguments
        raise ExpansionError(f"the macro {name} lacks an argument", call.span)

    def _argument(self, call: Token, parameter: Parameter) -> list[Token] | None:
        if parameter.closer:
            return self.until(parameter.closer)
        if parameter.default is None:
            return self.argument()
        if self.peek() == "[":
            return self.optional()
        return [Token(token.text, call.span, True) for token in parameter.default]

    def _control(self, token: Token) -> bool:
        """Carry out a command that only steers TeX, and say whether it was one."""
        text = token.text
        if text == r"\ensuremath" and self.in_math:
            inside = self.argument() or []
            self._spend(len(inside))
            self.put_back(inside)
        elif text == r"\expandafter":
            first = self.take()
            if self.accept(r"\fi") and self._decided:
                self._decided.pop()
            self.put_back([first] if first else [])
        elif self._is_conditional(text):
            return self._branch(self._test(text))
        elif text in (r"\else", r"\fi") and self._decided:
            if text == r"\fi" or (self._decided[-1] and self._skip_branch(r"\fi")):
                self._decided.pop()
        else:
            return text in _SILENT
        return True

    def _is_conditional(self, text: str) -> bool:
        return text in _CONDITIONALS or text in self._macros.switches

    def _test(self, conditional: str) -> bool | None:
        if conditional == r"\ifdefined":
            return self.name() in self._macros.defined
        if conditional == r"\ifx":
            first, second = (getattr(self.take_visible(), "text", "") for _ in range(2))
            if r"\undefined" in (first, second):
                return first not in self._macros.defined and second not in self._macros.defined
            return first == second
        if conditional == r"\if" and self.accept("0"):
            return self.accept("0", past_spaces=False)
        return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": self.in_math}.get(conditional)

    def _branch(self, holds: bool | None) -> bool:
        """Where the test is unknown, prose is read in both branches and a formula keeps the unknown command."""
        if holds is not False or self._skip_branch(r"\else", r"\fi") == r"\else":
            self._decided.append(holds is not None)
        return holds is not None or not self.in_math

    def _skip_branch(self, *closers: str) -> str:
        depth = 0
        while token := self.take():
            if depth == 0 and token.text in closers:
                return token.text
            depth += self._is_conditional(token.text) - (token.text == r"\fi")
        return ""
