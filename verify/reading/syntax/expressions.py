"""Precedence climbing over paired lexemes: items, then relations, sums, products, prefixes and scripts."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.limits import NESTING
from verify.reading.document import Span
from verify.reading.syntax import derivatives, words
from verify.reading.syntax.brackets import pair
from verify.reading.syntax.lexemes import ENDS, LAYOUT, PREFIXES, STARTS, Kind, Lexeme, Stop, cover, extent, has, split
from verify.reading.syntax.rules import unruled
from verify.reading.syntax.scripts import attach
from verify.reading.syntax.tree import (
    Accent,
    Call,
    Case,
    Cases,
    Chain,
    Derivative,
    Fraction,
    Group,
    Items,
    Mark,
    Matrix,
    Missing,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Relation,
    Root,
    Script,
    Sum,
    Text,
    Unreadable,
)

_BIG_LETTERS = {r"\Sigma": "sum", r"\Pi": "prod"}
_PLACEHOLDERS = ("cdot", "*", ":", ".", "circ")


def side(lexemes: Sequence[Lexeme], where: Span) -> Node:
    """One side of a relation, or an `Unreadable`. `where` places it if it is empty."""
    try:
        return _items(_tidy(lexemes), where, 0, _expression)
    except Stop as stop:
        return Unreadable(stop.code, stop.message, stop.at, span=extent(lexemes))


def chain(lexemes: Sequence[Lexeme], where: Span, read: Callable[[Sequence[Lexeme], Span], Node] = side) -> Node:
    """Sides with their relations, or the one side if there is no relation."""
    runs, signs = split(lexemes, Kind.RELATION, Kind.ARROW)
    if not signs:
        return read(lexemes, where)
    places = [Span(signs[0].span.start, signs[0].span.start), *(Span(x.span.end, x.span.end) for x in signs)]
    relations = tuple(Relation(sign.text, sign.detail, span=sign.span) for sign in signs)
    return Chain(tuple(map(read, runs, places)), relations, span=extent(lexemes))


def _nested(lexemes: Sequence[Lexeme], where: Span, depth: int, limits: bool = False) -> Node:
    """What brackets or an argument hold. Commas bind looser than relations, except in limits such as `i, j = 1`."""
    _check_depth(depth, where)
    lexemes = _tidy(lexemes)
    if limits and sum(x.kind is Kind.RELATION for x in lexemes) == 1 and not has(lexemes, Kind.SEPARATOR, ":", "|"):
        return chain(lexemes, where, lambda run, at: _items(run, at, depth, _expression))
    return _items(lexemes, where, depth, _clause)


def _clause(lexemes: Sequence[Lexeme], where: Span, depth: int) -> Node:
    return chain(lexemes, where, lambda run, at: _expression(run, at, depth))


def _items(
    lexemes: Sequence[Lexeme], where: Span, depth: int, read: Callable[[Sequence[Lexeme], Span, int], Node]
) -> Node:
    runs, cuts = split(lexemes, Kind.SEPARATOR)
    if not cuts:
        return read(lexemes, where, depth)
    for run, cut in zip(runs, [*cuts, cuts[-1]], strict=True):
        if not run or cut.text == ".":
            raise Stop(f"unexpected `{cut.text}`", cut.span)
    items = tuple(read(run, where, depth) for run in runs)
    return Items(items, tuple(cut.text for cut in cuts), span=extent(lexemes))


def _expression(lexemes: Sequence[Lexeme], where: Span, depth: int) -> Node:
    if not lexemes:
        return Missing(span=where)
    if len(lexemes) == 1 and lexemes[0].kind in (Kind.SIGN, Kind.TIMES):
        return Mark(lexemes[0].text, span=lexemes[0].span)
    parser = _Parser(lexemes, depth)
    node = parser.sum()
    if parser.next:
        raise parser.unexpected()
    return node


def _tidy(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """Drop layout, and make marks of the signs that have no operand to work on, as in `X_{i:}` and `f(\\cdot)`."""
    if len(lexemes) == 1 and has(lexemes, Kind.RELATION, "perp"):
        return [lexemes[0]._replace(kind=Kind.MARK)]
    shown = [(at, lexeme) for at, lexeme in enumerate(lexemes) if lexeme.kind not in LAYOUT]
    out: list[Lexeme] = []
    for count, (at, lexeme) in enumerate(shown):
        after_operand = bool(out) and out[-1].kind in ENDS
        if lexeme.kind in (Kind.TIMES, Kind.SEPARATOR) and lexeme.text in _PLACEHOLDERS:
            following = shown[count + 1][1].kind if count + 1 < len(shown) else None
            needed = following in STARTS or following in (Kind.SIGN, Kind.QUANTIFIER)
            if not (needed and (after_operand or has(out[-1:], Kind.OPERATOR))):
                lexeme = lexeme._replace(kind=Kind.MARK, text=lexeme.text.replace(".", "cdot"))
        elif lexeme.kind is Kind.QUANTIFIER:
            lexeme = lexeme._replace(kind=Kind.TEXT)
        elif after_operand and lexeme.kind in STARTS and _is_parted(lexemes[shown[count - 1][0] : at + 1], out):
            out.append(Lexeme(Kind.SEPARATOR, ",", lexeme.span))
        out.append(lexeme)
    return out


def _is_parted(between: Sequence[Lexeme], before: Sequence[Lexeme]) -> bool:
    """Whether a wide space or a bare line break makes two items of neighbours, as in `[A \\quad B]`."""
    if len(between) == 2 or has(between, Kind.TEXT) or has(before[-3:], Kind.OPERATOR):
        return False
    return not (has(between, Kind.ROW) and has(between, Kind.COLUMN))


def _check_depth(depth: int, where: Span) -> None:
    if depth > NESTING:
        raise Stop(f"the formula is past the nesting limit of {NESTING}", where, "limit")


class _Parser:
    """Reads a run of lexemes that holds no separator and no relation."""

    def __init__(self, lexemes: Sequence[Lexeme], depth: int) -> None:
        self.lexemes, self.at, self.depth = lexemes, 0, depth

    @property
    def next(self) -> Lexeme | None:
        return self.lexemes[self.at] if self.at < len(self.lexemes) else None

    @property
    def kind(self) -> Kind | None:
        return self.lexemes[self.at].kind if self.at < len(self.lexemes) else None

    def take(self) -> Lexeme:
        self.at += 1
        return self.lexemes[self.at - 1]

    def since(self, start: int) -> Span:
        return extent(self.lexemes[start : self.at])

    def unexpected(self) -> Stop:
        if self.next is None:
            return Stop("the expression ends too soon", self.lexemes[-1].span)
        return Stop(f"unexpected `{self.next.text}`", self.next.span)

    def deeper(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        _check_depth(self.depth, self.lexemes[self.at - 1].span)
        node = read()
        self.depth -= 1
        return node

    def part(self, lexemes: Sequence[Lexeme], where: Span, limits: bool = False) -> Node:
        return _nested(pair(lexemes), where, self.depth + 1, limits)

    def sum(self) -> Node:
        signed = self.kind is Kind.SIGN
        signs = [self.take().text if signed else "+"]
        terms = [self.signed(self.product)]
        while self.kind is Kind.SIGN:
            signs.append(self.take().text)
            terms.append(self.signed(self.product))
        return Sum(tuple(terms), tuple(signs), span=self.since(0)) if signed or len(terms) > 1 else terms[0]

    def signed(self, read: Callable[[], Node]) -> Node:
        if self.kind is not Kind.SIGN:
            return read()
        sign = self.take()
        operand = self.deeper(read)
        return Sum((operand,), (sign.text,), span=cover(sign.span, operand.span))

    def product(self, stops: frozenset[Kind] = frozenset()) -> Node:
        start = self.at
        factors, operators = [self.factor()], []
        while self.kind not in stops:
            if self.kind is Kind.TIMES:
                operators.append(self.take().text)
                factors.append(self.signed(self.factor))
            elif self.kind in STARTS:
                if self.kind is Kind.NUMBER and isinstance(factors[-1], Number):
                    raise Stop("two numbers stand side by side", self.take().span)
                operators.append("")
                factors.append(self.factor())
            else:
                break
        node = Product(tuple(factors), tuple(operators), span=self.since(start)) if operators else factors[0]
        if self.kind is Kind.BAR and not stops:
            self.take()
            return self.scripts(Group(".", node, "|", span=self.since(start)))
        return node

    def factor(self) -> Node:
        if self.kind not in STARTS:
            raise self.unexpected()
        start = self.at
        if slashed := derivatives.around_slash(self.lexemes, start):
            found, self.at = slashed
            return self.derivative(found, self.since(start))
        lexeme = self.take()
        if lexeme.kind is Kind.FRACTION and (leibniz := derivatives.in_fraction(*map(_bare, lexeme.parts))):
            return self.scripts(self.derivative(leibniz, lexeme.span))
        if lexeme.kind in PREFIXES:
            return self.prefix(lexeme)
        node = self.scripts(_ATOMS[lexeme.kind](self, lexeme))
        if self.kind in STARTS or self.kind is Kind.SIGN:
            match node:
                case Script(Name(text), sub, sup) if text in _BIG_LETTERS and _are_limits(sub, sup):
                    body = self.operand()
                    return Operator(_BIG_LETTERS[text], sub, sup, body, span=self.since(start))
        return node

    def scripts(self, node: Node) -> Node:
        count = 0
        while self.kind is Kind.SCRIPT:
            script = self.take()
            _check_depth(self.depth + (count := count + 1), script.span)
            written = self.part(script.parts[0], script.span, limits=script.text == "_")
            node = attach(node, script.text, written, script.span)
        return node

    def operand(self) -> Node:
        """What a prefix operator works on: the rest of the product."""
        if self.next is None:
            return Missing(span=Span(end := self.lexemes[-1].span.end, end))
        return self.deeper(lambda: self.signed(self.product))

    def prefix(self, lexeme: Lexeme) -> Node:
        start = self.at - 1
        name = Name(lexeme.text, "roman", span=lexeme.span)
        scripted = self.scripts(name)
        if isinstance(scripted, Script) and scripted.base is not name:
            raise Stop(f"`{lexeme.text}` has too many scripts", scripted.span)
        sub, sup = (scripted.sub, scripted.sup) if isinstance(scripted, Script) else (None, None)
        bracketed = self.next is not None and self.kind is Kind.GROUP and self.next.text[0] in "([{"
        extreme = lexeme.text in ("min", "max") and sub is None
        if self.next is None and (extreme or lexeme.kind is Kind.FUNCTION):
            return scripted
        if lexeme.kind is Kind.OPERATOR and not (extreme and bracketed and self.lists_next()):
            body = self.operand()
            return Operator(lexeme.text, sub, sup, body, span=self.since(start))
        if bracketed:
            argument = self.group(self.take())
        else:
            argument = self.deeper(lambda: self.signed(lambda: self.product(PREFIXES | {Kind.TIMES})))
        if lexeme.text == "sqrt" and scripted is name:
            return self.scripts(Root(argument, span=self.since(start)))
        return self.scripts(Call(lexeme.text, argument, sub, sup, span=self.since(start)))

    def lists_next(self) -> bool:
        """Whether the group after `\\min` is all that it takes, unlike in `\\min (y - Xw)^T (y - Xw)`."""
        alone = self.at + 1 == len(self.lexemes) or self.lexemes[self.at + 1].kind is Kind.SIGN
        return alone or has(self.lexemes[self.at].parts[0], Kind.SEPARATOR)

    def derivative(self, found: derivatives.Leibniz, span: Span) -> Node:
        read = {id(variable): variable for variable in found.variables}
        nodes = {key: _nested(variable, span, self.depth + 1) for key, variable in read.items()}
        variables = tuple(nodes[id(variable)] for variable in found.variables)
        if found.body:
            return Derivative(_nested(found.body, span, self.depth + 1), variables, False, found.partial, span=span)
        if has(self.lexemes[self.at : self.at + 1], Kind.TIMES, "cdot"):
            self.take()
        body = self.operand()
        return Derivative(body, variables, True, found.partial, span=cover(span, body.span))

    def group(self, lexeme: Lexeme) -> Node:
        body = _nested(lexeme.parts[0], lexeme.span, self.depth + 1)
        if isinstance(body, Matrix) and lexeme.text in ("()", "[]", "{}"):
            return replace(body, span=lexeme.span)
        return Group(lexeme.text[0], body, lexeme.text[1], span=lexeme.span)

    def filled(self, lexemes: Sequence[Lexeme], where: Span) -> Node:
        if not lexemes:
            raise Stop("an argument is empty", where)
        return self.part(lexemes, where)

    def accent(self, lexeme: Lexeme) -> Node:
        return Accent(lexeme.text, self.filled(lexeme.parts[0], lexeme.span), span=lexeme.span)

    def fraction(self, lexeme: Lexeme) -> Node:
        span = lexeme.span
        above, below = (self.filled(part, span) for part in lexeme.parts)
        if lexeme.kind is Kind.FRACTION:
            return Fraction(above, below, span=span)
        return Call("binom", Group("(", Items((above, below), (",",), span=span), ")", span=span), span=span)

    def root(self, lexeme: Lexeme) -> Node:
        body, degree = lexeme.parts
        span = lexeme.span
        return Root(self.filled(body, span), self.part(degree, span) if degree else None, span=span)

    def matrix(self, lexeme: Lexeme) -> Node:
        rows = [tuple(self.part(_unpunctuated(cell), lexeme.span) for cell in row) for row in unruled(_cells(lexeme))]
        if not rows:
            raise Stop("this matrix is empty", lexeme.span)
        return Matrix(tuple(rows), span=lexeme.span)

    def cases(self, lexeme: Lexeme) -> Node:
        return Cases(tuple(self.case(row) for row in _cells(lexeme)), span=lexeme.span)

    def case(self, cells: list[list[Lexeme]]) -> Case:
        """The value runs up to the first column, wide space, comma or linking word."""
        row = pair([x for cell in cells if cell for x in (*cell, Lexeme(Kind.GAP, "", cell[-1].span))])
        span = extent(row)
        while row[0].kind is Kind.GAP and len(row) > 1:
            del row[0]
        cut = next((at for at, x in enumerate(row) if at and _ends_value(x)), len(row))
        said = [x for x in row[cut:] if _is_said(x)]
        rest = [x._replace(kind=Kind.SEPARATOR, text=",") if _is_said(x) else x for x in row[cut:]]
        clauses = [_unpunctuated(run) for run in split(rest, Kind.SEPARATOR)[0]]
        found = [self.part(_unwrapped(run), span) for run in clauses if run]
        condition = Items(tuple(found), (",",) * (len(found) - 1), span=span) if found[1:] else next(iter(found), None)
        value = _nested(row[:cut], span, self.depth + 1)
        return Case(value, condition, " ".join(x.text for x in said), span=span)


def _refuse(_: _Parser, lexeme: Lexeme) -> Node:
    raise Stop(lexeme.text, lexeme.span, lexeme.detail)


def _text(_: _Parser, lexeme: Lexeme) -> Node:
    if words.is_name(lexeme.text):
        return Name(lexeme.text, "roman", span=lexeme.span)
    return Text(lexeme.text, span=lexeme.span)


_ATOMS: dict[Kind, Callable[[_Parser, Lexeme], Node]] = {
    Kind.NAME: lambda _, lexeme: Name(lexeme.text, lexeme.detail, span=lexeme.span),
    Kind.NUMBER: lambda _, lexeme: Number(lexeme.text, span=lexeme.span),
    Kind.MARK: lambda _, lexeme: Mark(lexeme.text, span=lexeme.span),
    Kind.TEXT: _text,
    Kind.ACCENT: _Parser.accent,
    Kind.FRACTION: _Parser.fraction,
    Kind.BINOMIAL: _Parser.fraction,
    Kind.ROOT: _Parser.root,
    Kind.MATRIX: _Parser.matrix,
    Kind.CASES: _Parser.cases,
    Kind.GROUP: _Parser.group,
    Kind.ERROR: _refuse,
}


def _are_limits(sub: Node | None, sup: Node | None) -> bool:
    r"""Whether the scripts of a \Sigma or \Pi make it an operator: `_{i=1}`, `_{i \in S}` or `_i^n`."""
    counted = isinstance(sup, Name) and sup.text != "T" and len(sup.text) == 1
    return isinstance(sub, Chain) or (isinstance(sub, Name | Number) and counted)


def _bare(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    return [lexeme for lexeme in pair(lexemes) if lexeme.kind not in LAYOUT]


def _cells(environment: Lexeme) -> list[list[list[Lexeme]]]:
    rows = (split(row, Kind.COLUMN)[0] for row in split(environment.parts[0], Kind.ROW)[0])
    return [row for row in rows if any(row)]


def _unpunctuated(lexemes: list[Lexeme]) -> list[Lexeme]:
    end = len(lexemes)
    while end and (lexemes[end - 1].kind in LAYOUT or has(lexemes[end - 1 : end], Kind.SEPARATOR, ",", ".", ";")):
        end -= 1
    return lexemes[:end]


def _unwrapped(lexemes: Sequence[Lexeme]) -> Sequence[Lexeme]:
    shown = [lexeme for lexeme in lexemes if lexeme.kind not in LAYOUT]
    return shown[0].parts[0] if len(shown) == 1 and has(shown, Kind.GROUP, "()") else lexemes


def _ends_value(lexeme: Lexeme) -> bool:
    return lexeme.kind in (Kind.GAP, Kind.TEXT) or has([lexeme], Kind.SEPARATOR, ",", ";", ":")


def _is_said(lexeme: Lexeme) -> bool:
    return lexeme.kind in (Kind.TEXT, Kind.QUANTIFIER)
