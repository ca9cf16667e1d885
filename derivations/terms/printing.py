"""Terms as LaTeX, in the order in which they were built and with no more brackets than reading needs."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache, reduce
from operator import mul

from derivations.terms.binding import instance
from derivations.terms.term import SYMBOLS, Term, as_term, from_size


class Level(IntEnum):
    """How tightly a piece of LaTeX holds together."""

    QUANTIFIER, ARROW, CONNECTIVE, RELATION, SUM, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(10)


# OPEN is a product that ends in a prefix operator such as Σ, which would swallow a factor after it.
Piece = tuple[str, Level]


def latex(term: Term, level: Level = Level.QUANTIFIER) -> str:
    """In brackets, if it holds together less tightly than `level`."""
    return _at(with_customary_names(term), level)


def with_customary_names(term: Term) -> Term:
    """With eⱼ for a column of the identity and δⱼₖ for an entry, where the term has no other use for that letter."""
    parts = list(term.walk())
    if not any(part.op == "identity" for part in parts):
        return term
    taken = {part.name.partition("_")[0] for part in parts if part.op in (*SYMBOLS, "call", "named")}

    def rename(part: Term) -> Term:
        letter = {"column": "e", "row": "e", "entry": r"\delta"}.get(part.op)
        if letter is None or letter in taken or part.args[0].op != "identity":
            return part.with_args(*map(rename, part.args))
        mark = r"^{\top}" * (part.op == "row")
        return Term("named", (part,), (f"{letter}_{{{_positions([*map(_text, part.args[1:])])}}}{mark}",))

    return rename(term)


@lru_cache(maxsize=1 << 12)
def _piece(term: Term) -> Piece:
    return PRINTING[term.op](term)


def _text(term: Term) -> str:
    return _piece(term)[0]


def _wrap(text: str, left: str = "(", right: str = ")") -> str:
    """Brackets as tall as what they hold, and a size larger where the same bracket stands just inside."""
    gap = " " * left[-1].isalpha()
    if any(mark in text for mark in (r"\frac", r"\sum", r"\prod", r"\begin")):
        return rf"\left{left} {text} \right{right}"
    if left == "(" and re.search(r"^\(|^\\bigl\(|[^\w}]\([^()]* [-+] ", text):
        return rf"\bigl({text}\bigr)"
    return f"{left}{gap}{text}{gap}{right}"


def _at(term: Term, level: Level) -> str:
    text, own = _piece(term)
    if own >= level:
        return text
    closed = _closed(term) if level == Level.PRODUCT or term.op in _BARE else None
    return closed or _wrap(text)


def _closed(term: Term) -> str | None:
    """A product that ends in `log x`, with the brackets that let a factor follow."""
    if term.op in _BARE:
        return _called("\\" + term.op)(term)[0]
    if term.op == "mul" and term.args[0].op != "neg" and (last := _closed(term.args[1])):
        text, ending = _text(term), _text(term.args[1])
        return text.removesuffix(ending) + last if text.endswith(ending) else None
    return None


def _operand(term: Term) -> str:
    """What a derivative acts on."""
    return _at(term, Level.OPEN if term.op in _BARE else Level.FRACTION)


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(_text, terms))


def _number(term: Term) -> Piece:
    if term.data.denominator == 1:
        return str(term.data), Level.ATOM
    return rf"\frac{{{term.data.numerator}}}{{{term.data.denominator}}}", Level.FRACTION


def _name(term: Term) -> Piece:
    shown = term.args[term.op == "named" :] if term.op in ("call", "named") else ()
    return term.name + (_wrap(_listed(shown)) if shown else ""), Level.POWER if "^" in term.name else Level.ATOM


def _add(term: Term) -> Piece:
    signed = (
        f" - {_at(arg.args[0], Level.OPEN)}" if arg.op == "neg" else f" + {_at(arg, Level.OPEN)}"
        for arg in term.args[1:]
    )
    return _at(term.args[0], Level.SUM) + "".join(signed), Level.SUM


def _mul(term: Term) -> Piece:
    first, second = term.args
    if first.op == "neg":
        return f"-{_at(first.args[0] * second, Level.OPEN)}", Level.SUM
    if first.op == "mul" and first.args[0].is_scalar and _is_inner(first.args[1]) and not second.is_scalar:
        return _mul(first.args[0] * (first.args[1] * second))
    # An inner product inside a longer product keeps its brackets: xᵀy A is not xᵀ(yA).
    left, right = (
        _wrap(_text(arg)) if _is_inner(arg) and not other.is_scalar else _at(arg, level)
        for arg, other, level in ((first, second, Level.PRODUCT), (second, first, Level.OPEN))
    )
    return left + _joint(left, right) + right, Level.OPEN if _piece(second)[1] == Level.OPEN else Level.PRODUCT


def _joint(left: str, right: str) -> str:
    """A dot only where two numbers would run together, or read as the mixed number 2½."""
    if right[0].isdigit() or (left[-1].isdigit() and re.match(r"\\frac\{\d+\}", right)):
        return r" \cdot "
    return r" \, " if right.startswith(r"\mathrm{d}") else " "


def _is_inner(term: Term) -> bool:
    return term.op == "mul" and term.is_scalar and not term.args[0].is_scalar


def _is_light(term: Term) -> bool:
    """Whether it is a coefficient: arithmetic on numbers and scalar names."""
    if term.op in ("add", "mul", "neg", "pow", "sqrt"):
        return all(map(_is_light, term.args))
    return term.is_scalar and (term.op in (*SYMBOLS, "number", "pi") or (term.op == "named" and len(term.args) == 1))


def _is_bulky(term: Term) -> bool:
    """Whether it reads better beside a fraction than on top of one."""
    if term.op in ("mul", "pow"):
        return any(map(_is_bulky, term.args))
    return term.op in ("sum", "norm") or not term.is_scalar


def _coefficient(term: Term) -> tuple[list[Term], Term]:
    """The light factors that a product starts with, and the rest."""
    if term.op != "mul":
        return [], term
    first, second = term.args
    if _is_light(first):
        more, rest = _coefficient(second)
        return [first, *more], rest
    light, rest = _coefficient(first)
    return light, rest * second


def _div(term: Term) -> Piece:
    top, bottom = term.args
    if not bottom.is_scalar:
        return rf"{_at(top, Level.FRACTION)} \oslash {_at(bottom, Level.FRACTION)}", Level.SUM
    if top.is_scalar and not (_is_bulky(top) and _is_light(bottom)):
        return rf"\frac{{{_text(top)}}}{{{_text(bottom)}}}", Level.FRACTION
    light, rest = _coefficient(top)
    return _mul((reduce(mul, light or [as_term(1)]) / bottom) * rest)


def _raised(base: Term, mark: str) -> Piece:
    return f"{_at(base, Level.ATOM)}^{{{mark}}}", Level.POWER


def _transpose(term: Term) -> Piece:
    text = _text(term.args[0])
    if term.args[0].op == "derivative" and text.startswith(r"\nabla "):
        return text + r"^{\top}", Level.POWER
    return _raised(term.args[0], r"\top")


def _power(term: Term) -> Piece:
    entrywise = term.op == "pow" and not term.is_scalar
    return _raised(term.args[0], (r"\circ " if entrywise else "") + _text(term.args[1]))


def _called(name: str) -> Callable[[Term], Piece]:
    return lambda term: (name + _wrap(_listed(term.args)), Level.POWER)


def _bare(term: Term) -> Piece:
    """log x and det A, which take brackets around anything longer than a name or when a factor follows."""
    (inside,) = term.args
    if inside.op in (*SYMBOLS, "named", "call", "entry", "number", "abs", "det") and "\\frac" not in _text(inside):
        return f"\\{term.op} {_text(inside)}", Level.OPEN
    return _called("\\" + term.op)(term)


def _infix(sign: str, level: Level, inner: Level) -> Callable[[Term], Piece]:
    return lambda term: (f" {sign} ".join(_at(arg, inner) for arg in term.args), level)


def _norm(term: Term) -> Piece:
    two = "" if term.args[0].shape.is_vector else "_F"
    mark = {1: "_1", 2: two, "inf": r"_\infty", "spectral": "_2"}[term.data]
    return _wrap(_text(term.args[0]), r"\lVert", r"\rVert") + mark, Level.ATOM


def _positions(marks: list[str]) -> str:
    """ij and i0, but 1,2 and i,j + 1."""
    short = all(len(mark) == 1 and mark.isalnum() for mark in marks) and marks[0].isalpha()
    return ("" if short else ",").join(marks)


def _subscripted(base: Term, marks: list[str]) -> Piece:
    text = _text(base)
    plain = base.op in (*SYMBOLS, "named", "call", "identity") and not re.search(r"[_^']", text.partition("(")[0])
    return f"{text if plain else _wrap(text)}_{{{_positions(marks)}}}", Level.ATOM


def _entry(term: Term) -> Piece:
    whole, row, col = term.args
    if whole.op == "derivative" and whole.body.is_scalar and whole.args[2] == whole.args[0]:
        return _partial(term.with_args(whole.args[0], row, col), whole.body)
    positions = [row] if whole.shape.is_column else [col] if whole.shape.is_vector else [row, col]
    return _subscripted(whole, [*map(_text, positions)])


def _by_scalar(term: Term) -> tuple[Term, Term] | None:
    """The variable and the function, if the term is a partial derivative."""
    whole = term.args[0] if term.op == "entry" else term
    if whole.op != "derivative" or whole.args[2] != whole.args[0] or not whole.body.is_scalar:
        return None
    variable = term.with_args(whole.args[0], *term.args[1:]) if term.op == "entry" else whole.args[0]
    return (variable, whole.body) if variable.is_scalar else None


def _partial(variable: Term, value: Term) -> Piece:
    above, below = r"\partial", rf"\partial {_text(variable)}"
    if inner := _by_scalar(value):
        first, value = inner
        twice = first == variable and "^" not in below
        above, below = r"\partial^2", below + ("^2" if twice else rf" \, \partial {_text(first)}")
    if value.op in ("named", "call"):
        return rf"\frac{{{above} {_text(value)}}}{{{below}}}", Level.FRACTION
    return rf"\frac{{{above}}}{{{below}}} {_operand(value)}", Level.OPEN


def _derivative(term: Term) -> Piece:
    variable, value, point = term.args
    twice = value.op == "derivative" and value.args[0] == value.args[2] == variable and not variable.is_scalar
    operand, nabla = (value.body, r"\nabla^2") if twice else (value, r"\nabla")
    if _function_name(operand, variable) and (point != variable or not variable.is_scalar) and operand.is_scalar:
        name = f"{operand.name}'" if variable.is_scalar and "^" not in operand.name else f"{nabla} {operand.name}"
        return name + _wrap(_text(point)), Level.POWER
    if variable.is_scalar or not operand.is_scalar:
        text, level = _partial(variable, value)
    else:
        text, level = f"{nabla}_{{{_text(variable)}}} {_operand(operand)}", Level.OPEN
    if point == variable:
        return text, level
    return rf"\left. {text} \right|_{{{_text(variable)} = {_text(point)}}}", Level.POWER


def _function_name(value: Term, variable: Term) -> str | None:
    """The name f, where the value is written f(variable)."""
    return value.name if value.op in ("call", "named") and value.args[value.op == "named" :] == (variable,) else None


def _function(term: Term) -> str:
    variable, value = term.args[:2]
    return _function_name(value, variable) or _wrap(rf"{_text(variable)} \mapsto {_text(value)}")


def _over(sign: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        low, high = map(_text, term.args[0].args)
        name = term.args[0].name
        limits = (
            rf"_{{{name}={low}}}^{{{high}}}" if term.op in ("sum", "product") else rf"_{{{low} \le {name} \le {high}}}"
        )
        return f"{sign}{limits} {_at(term.body, Level.OPEN)}", Level.OPEN

    return rule


def _build(term: Term) -> Piece:
    ranges = [
        rf"{var.name}={_text(var.args[0])},\dots,{_text(var.args[1])}" for var in term.bound if len({*var.args}) > 1
    ]
    return _wrap(_text(term.body), "[", "]") + "_{" + r";\ ".join(ranges) + "}", Level.POWER


def _dotted(term: Term, dots: str) -> list[str] | None:
    """The entries of a column that is scalars followed by a run of zeros or ones."""
    if term.op != "vstack" or not term.shape.is_column or not all(arg.is_scalar for arg in term.args[:-1]):
        return None
    digit = None if term.args[-1].is_scalar else {"zeros": "0", "ones": "1"}.get(term.args[-1].op)
    return [*map(_text, term.args[:-1]), digit, dots, digit] if digit else None


def _diag(term: Term) -> Piece:
    return r"\operatorname{diag}" + _wrap(", ".join(_dotted(term.args[0], r"\dots") or [_subject(term)])), Level.POWER


def _stack(term: Term) -> Piece:
    if entries := _dotted(term, r"\cdots"):
        return r"\begin{bmatrix} " + " & ".join(entries) + r" \end{bmatrix}^{\top}", Level.POWER
    rows = term.args if term.op == "vstack" else (term,)
    lines = (" & ".join(map(_text, row.args if row.op == "hstack" else (row,))) for row in rows)
    return r"\begin{bmatrix} " + r" \\ ".join(lines) + r" \end{bmatrix}", Level.ATOM


def _cases(term: Term) -> Piece:
    lines = (
        _text(value) + " & " + (rf"\text{{if }} {_text(condition)}" if condition.args else r"\text{otherwise}")
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True)
    )
    return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}", Level.OPEN


def _ones(term: Term) -> Piece:
    rows, cols = (_text(from_size(side)) for side in (term.shape.rows, term.shape.cols))
    return r"\mathbf{1}" + ("" if term.shape.is_column else rf"_{{{rows} \times {cols}}}"), Level.ATOM


def _covariance(term: Term) -> Piece:
    return r"\operatorname{Cov}" + _wrap(_listed(term.args[: len({*term.args})])), Level.POWER


def _junction(word: str, empty: str) -> Callable[[Term], Piece]:
    joined = _infix(rf"\ \text{{ {word} }}\ ", Level.CONNECTIVE, Level.RELATION)
    return lambda term: joined(term) if term.args else (rf"\text{{{empty}}}", Level.ATOM)


def _conjunction(term: Term) -> Piece:
    """Two bounds on one value are a chain: 0 < a < 1."""
    if len(term.args) == 2 and all(arg.op in _MIRRORED or arg.op in _MIRRORED.values() for arg in term.args):
        low, high = (Term(_MIRRORED[arg.op], arg.args[::-1]) if arg.op in _MIRRORED else arg for arg in term.args)
        if low.args[1] == high.args[0]:
            return f"{_text(low)} {_SIGNS[high.op]} {_at(high.args[1], Level.SUM)}", Level.RELATION
    return _junction("and", "true")(term)


def _negation(term: Term) -> Piece:
    if term.args[0].op in ("symmetric", "invertible", "convex", "strictly_convex", "differentiable"):
        return r"\text{ is not ".join(_subject(term).rsplit(r"\text{ is ", 1)), Level.RELATION
    if term.args[0].op == "minimises" and (found := re.fullmatch(r"(.*\\text\{ )(m..imise)s( \}.*)", _subject(term))):
        return f"{found[1]}does not {found[2]}{found[3]}", Level.RELATION
    return r"\text{not } " + _wrap(_subject(term)), Level.RELATION


def _quantifier(words: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        variable, body = term.args
        if (
            term.op == "forall"
            and body.op == "differentiable"
            and body.args[2] == variable
            and variable not in body.body.free - {body.args[0]}
        ):
            return rf"{_function(body)} \text{{ is differentiable everywhere}}", Level.RELATION
        span = rf" = {_text(variable.args[0])}, \dots, {_text(variable.args[1])}" if variable.op == "index" else ""
        return rf"{_at(term.body, Level.ARROW)} \ \text{{ {words} }} {_text(variable)}{span}", Level.QUANTIFIER

    return rule


def _said(subject: Callable[[Term], str], words: str, at: int | None = None) -> Callable[[Term], Piece]:
    return lambda term: (
        rf"{subject(term)} \text{{ {words}" + ("}" if at is None else f" }} {_text(term.args[at])}"),
        Level.RELATION,
    )


def _subject(term: Term) -> str:
    return _text(term.args[0])


def _minimises(term: Term) -> Piece:
    variable, value, point = term.args
    if point == variable and not _function_name(value, variable):
        variable = Term(variable.op, data=(rf"\tilde{{{variable.name}}}", *variable.data[1:]))
    sought = _function_name(value, term.args[0])
    if sought:
        return rf"{_text(point)} \text{{ minimises }} {sought}", Level.RELATION
    if value.op == "neg" and value.args[0].op == "named":
        name, shown = value.args[0].name, value.args[0].args[1:]
        places = ", ".join(r"\cdot" if arg == term.args[0] else _text(arg) for arg in shown)
        return rf"{_text(point)} \text{{ maximises }} {name}{_wrap(places) * (len(shown) > 1)}", Level.RELATION
    operand = _at(instance(term, variable), Level.OPEN)
    return rf"{_text(point)} \in \operatorname*{{arg\,min}}_{{{_text(variable)}}} {operand}", Level.RELATION


def _subgradient(term: Term) -> Piece:
    """∂|x| at a symbol. Elsewhere the function stands apart from the point, since |0| is a constant."""
    variable, value, point, slope = term.args
    is_free = point.op in ("symbol", "entry") and point not in value.walk()
    if _function_name(value, variable) or point == variable or is_free:
        operand = _at(instance(term, point), Level.FRACTION)
    elif value.op in ("abs", "norm") and value.args == (variable,):
        operand = _text(value.with_args(Term("named", (variable,), (r"\cdot",)))) + _wrap(_text(point))
    else:
        operand = _function(term) + _wrap(_text(point))
    return rf"{_text(slope)} \in \partial {operand}", Level.RELATION


def _converges(term: Term) -> Piece:
    update = rf"{_text(term.args[0])} \leftarrow {_text(term.body)}"
    return rf"{update} \text{{ tends to }} {_text(term.args[2])} \text{{ from every start}}", Level.RELATION


_SIGNS = {"eq": "=", "ne": r"\ne", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"} | {
    name: "\\" + name for name in ("preceq", "prec", "succeq", "succ")
}
_MIRRORED = {"ge": "le", "gt": "lt"}
_COMMANDS = ("exp", "sin", "cos", "tanh", "sinh", "cosh", "max", "min")
_BARE = ("log", "det")
_WORDS = {"trace": "tr", "diagonal": "diag"} | {
    name: name for name in ("sign", "sigmoid", "softmax", "rank", "expm", "vec")
}

PRINTING: dict[str, Callable[[Term], Piece]] = {
    **dict.fromkeys((*SYMBOLS, "call", "named"), _name),
    **{op: _infix(sign, Level.RELATION, Level.SUM) for op, sign in _SIGNS.items()},
    **{op: _called("\\" + op) for op in _COMMANDS},
    **{op: _called(rf"\operatorname{{{word}}}") for op, word in _WORDS.items()},
    **dict.fromkeys(_BARE, _bare),
    "diag": _diag,
    "number": _number,
    "pi": lambda term: (r"\pi", Level.ATOM),
    "identity": lambda term: ("I", Level.ATOM),
    "zeros": lambda term: ("0", Level.ATOM),
    "ones": _ones,
    "add": _add,
    "neg": lambda term: ("-" + _at(term.args[0], Level.OPEN), Level.SUM),
    "mul": _mul,
    "div": _div,
    "pow": _power,
    "matrix_power": _power,
    "hadamard": _infix(r"\odot", Level.SUM, Level.FRACTION),
    "kron": _infix(r"\otimes", Level.SUM, Level.FRACTION),
    "sqrt": lambda term: (rf"\sqrt{{{_subject(term)}}}", Level.POWER),
    "abs": lambda term: (_wrap(_subject(term), r"\lvert", r"\rvert"), Level.ATOM),
    "floor": lambda term: (_wrap(_subject(term), r"\lfloor", r"\rfloor"), Level.ATOM),
    "ceiling": lambda term: (_wrap(_subject(term), r"\lceil", r"\rceil"), Level.ATOM),
    "factorial": lambda term: (_at(term.args[0], Level.ATOM) + "!", Level.POWER),
    "binomial": lambda term: (rf"\binom{{{_subject(term)}}}{{{_text(term.args[1])}}}", Level.POWER),
    "transpose": _transpose,
    "inverse": lambda term: _raised(term.args[0], "-1"),
    "pinv": lambda term: _raised(term.args[0], "+"),
    "eigmax": _called(r"\lambda_{\max}"),
    "eigmin": _called(r"\lambda_{\min}"),
    "norm": _norm,
    "vstack": _stack,
    "hstack": _stack,
    "entry": _entry,
    "row": lambda term: _subscripted(term.args[0], [_text(term.args[1]), ":"]),
    "column": lambda term: _subscripted(term.args[0], [":", _text(term.args[1])]),
    "build": _build,
    "sum": _over(r"\sum"),
    "product": _over(r"\prod"),
    "largest": _over(r"\max"),
    "smallest": _over(r"\min"),
    "indicator": lambda term: (r"\mathbf{1}" + _wrap(_subject(term), "[", "]"), Level.POWER),
    "cases": _cases,
    "derivative": _derivative,
    "directional": lambda term: (f"{_function(term)}'" + _wrap("; ".join(map(_text, term.args[2:]))), Level.POWER),
    "expect": lambda term: (r"\mathbb{E}" + _wrap(_subject(term), "[", "]"), Level.POWER),
    "covariance": _covariance,
    "and": _conjunction,
    "or": _junction("or", "false"),
    "not": _negation,
    "implies": _infix(r"\implies", Level.ARROW, Level.CONNECTIVE),
    "iff": _infix(r"\iff", Level.ARROW, Level.CONNECTIVE),
    "forall": _quantifier("for all"),
    "exists": _quantifier("for some"),
    "symmetric": _said(_subject, "is symmetric"),
    "invertible": _said(_subject, "is invertible"),
    "full_column_rank": _said(_subject, "has full column rank"),
    "convex": _said(_function, "is convex"),
    "strictly_convex": _said(_function, "is strictly convex"),
    "differentiable": _said(_function, "is differentiable at", 2),
    "minimises": _minimises,
    "subgradient": _subgradient,
    "converges": _converges,
}
