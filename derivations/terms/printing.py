"""Terms as LaTeX, in the order in which they were built and with no more brackets than reading needs."""

import re
from collections.abc import Callable
from functools import reduce
from operator import mul

from derivations.terms.phrasing import STATEMENTS
from derivations.terms.pieces import (
    BARE,
    PRINTING,
    Level,
    Piece,
    called,
    function_name,
    held,
    infix,
    listed,
    mapping,
    piece,
    subject,
    text_of,
    wrapped,
)
from derivations.terms.term import SYMBOLS, Term, as_term, from_size

__all__ = ["PRINTING", "Level", "latex", "with_customary_names"]


def latex(term: Term, level: Level = Level.QUANTIFIER) -> str:
    """In brackets, if it holds together less tightly than `level`."""
    return held(with_customary_names(term), level)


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
        return Term("named", (part,), (f"{letter}_{{{_positions([*map(text_of, part.args[1:])])}}}{mark}",))

    return rename(term)


def _operand(term: Term) -> str:
    """What a derivative acts on."""
    return held(term, Level.OPEN if term.op in BARE else Level.FRACTION)


def _number(term: Term) -> Piece:
    if term.data.denominator == 1:
        return str(term.data), Level.ATOM
    return rf"\frac{{{term.data.numerator}}}{{{term.data.denominator}}}", Level.FRACTION


def _name(term: Term) -> Piece:
    shown = term.args[term.op == "named" :] if term.op in ("call", "named") else ()
    return term.name + (wrapped(listed(shown)) if shown else ""), Level.POWER if "^" in term.name else Level.ATOM


def _add(term: Term) -> Piece:
    signed = (
        f" - {held(arg.args[0], Level.OPEN)}" if arg.op == "neg" else f" + {held(arg, Level.OPEN)}"
        for arg in term.args[1:]
    )
    return held(term.args[0], Level.SUM) + "".join(signed), Level.SUM


def _mul(term: Term) -> Piece:
    first, second = term.args
    if first.op == "neg":
        return f"-{held(first.args[0] * second, Level.OPEN)}", Level.SUM
    if first.op == "mul" and first.args[0].is_scalar and _is_inner(first.args[1]) and not second.is_scalar:
        return _mul(first.args[0] * (first.args[1] * second))
    # An inner product inside a longer product keeps its brackets: xᵀy A is not xᵀ(yA).
    left, right = (
        wrapped(text_of(arg)) if _is_inner(arg) and not other.is_scalar else held(arg, level)
        for arg, other, level in ((first, second, Level.PRODUCT), (second, first, Level.OPEN))
    )
    return left + _joint(left, right) + right, Level.OPEN if piece(second)[1] == Level.OPEN else Level.PRODUCT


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
        return rf"{held(top, Level.FRACTION)} \oslash {held(bottom, Level.FRACTION)}", Level.SUM
    if top.is_scalar and not (_is_bulky(top) and _is_light(bottom)):
        return rf"\frac{{{text_of(top)}}}{{{text_of(bottom)}}}", Level.FRACTION
    light, rest = _coefficient(top)
    return _mul((reduce(mul, light or [as_term(1)]) / bottom) * rest)


def _raised(base: Term, mark: str) -> Piece:
    return f"{held(base, Level.ATOM)}^{{{mark}}}", Level.POWER


def _transpose(term: Term) -> Piece:
    text = text_of(term.args[0])
    if term.args[0].op == "derivative" and text.startswith(r"\nabla "):
        return text + r"^{\top}", Level.POWER
    return _raised(term.args[0], r"\top")


def _power(term: Term) -> Piece:
    entrywise = term.op == "pow" and not term.is_scalar
    return _raised(term.args[0], (r"\circ " if entrywise else "") + text_of(term.args[1]))


def _bare(term: Term) -> Piece:
    """log x and det A, which take brackets around anything longer than a name or when a factor follows."""
    (inside,) = term.args
    if inside.op in (*SYMBOLS, "named", "call", "entry", "number", "abs", "det") and "\\frac" not in text_of(inside):
        return f"\\{term.op} {text_of(inside)}", Level.OPEN
    return called("\\" + term.op)(term)


def _norm(term: Term) -> Piece:
    two = "" if term.args[0].shape.is_vector else "_F"
    mark = {1: "_1", 2: two, "inf": r"_\infty", "spectral": "_2"}[term.data]
    return wrapped(text_of(term.args[0]), r"\lVert", r"\rVert") + mark, Level.ATOM


def _positions(marks: list[str]) -> str:
    """ij and i0, but 1,2 and i,j + 1."""
    short = all(len(mark) == 1 and mark.isalnum() for mark in marks) and marks[0].isalpha()
    return ("" if short else ",").join(marks)


def _subscripted(base: Term, marks: list[str]) -> Piece:
    text = text_of(base)
    plain = base.op in (*SYMBOLS, "named", "call", "identity") and not re.search(r"[_^']", text.partition("(")[0])
    return f"{text if plain else wrapped(text)}_{{{_positions(marks)}}}", Level.ATOM


def _entry(term: Term) -> Piece:
    whole, row, col = term.args
    if whole.op == "derivative" and whole.body.is_scalar and whole.args[2] == whole.args[0]:
        return _partial(term.with_args(whole.args[0], row, col), whole.body)
    positions = [row] if whole.shape.is_column else [col] if whole.shape.is_vector else [row, col]
    return _subscripted(whole, [*map(text_of, positions)])


def _by_scalar(term: Term) -> tuple[Term, Term] | None:
    """The variable and the function, if the term is a partial derivative."""
    whole = term.args[0] if term.op == "entry" else term
    if whole.op != "derivative" or whole.args[2] != whole.args[0] or not whole.body.is_scalar:
        return None
    variable = term.with_args(whole.args[0], *term.args[1:]) if term.op == "entry" else whole.args[0]
    return (variable, whole.body) if variable.is_scalar else None


def _partial(variable: Term, value: Term) -> Piece:
    above, below = r"\partial", rf"\partial {text_of(variable)}"
    if inner := _by_scalar(value):
        first, value = inner
        twice = first == variable and "^" not in below
        above, below = r"\partial^2", below + ("^2" if twice else rf" \, \partial {text_of(first)}")
    if value.op in ("named", "call"):
        return rf"\frac{{{above} {text_of(value)}}}{{{below}}}", Level.FRACTION
    return rf"\frac{{{above}}}{{{below}}} {_operand(value)}", Level.OPEN


def _derivative(term: Term) -> Piece:
    variable, value, point = term.args
    twice = value.op == "derivative" and value.args[0] == value.args[2] == variable and not variable.is_scalar
    operand, nabla = (value.body, r"\nabla^2") if twice else (value, r"\nabla")
    if function_name(operand, variable) and (point != variable or not variable.is_scalar) and operand.is_scalar:
        name = f"{operand.name}'" if variable.is_scalar and "^" not in operand.name else f"{nabla} {operand.name}"
        return name + wrapped(text_of(point)), Level.POWER
    if variable.is_scalar or not operand.is_scalar:
        text, level = _partial(variable, value)
    else:
        text, level = f"{nabla}_{{{text_of(variable)}}} {_operand(operand)}", Level.OPEN
    if point == variable:
        return text, level
    return rf"\left. {text} \right|_{{{text_of(variable)} = {text_of(point)}}}", Level.POWER


def _over(sign: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        low, high = map(text_of, term.args[0].args)
        name = term.args[0].name
        limits = (
            rf"_{{{name}={low}}}^{{{high}}}" if term.op in ("sum", "product") else rf"_{{{low} \le {name} \le {high}}}"
        )
        return f"{sign}{limits} {held(term.body, Level.OPEN)}", Level.OPEN

    return rule


def _build(term: Term) -> Piece:
    ranges = [
        rf"{var.name}={text_of(var.args[0])},\dots,{text_of(var.args[1])}" for var in term.bound if len({*var.args}) > 1
    ]
    return wrapped(text_of(term.body), "[", "]") + "_{" + r";\ ".join(ranges) + "}", Level.POWER


def _dotted(term: Term, dots: str) -> list[str] | None:
    """The entries of a column that is scalars followed by a run of zeros or ones."""
    if term.op != "vstack" or not term.shape.is_column or not all(arg.is_scalar for arg in term.args[:-1]):
        return None
    digit = None if term.args[-1].is_scalar else {"zeros": "0", "ones": "1"}.get(term.args[-1].op)
    return [*map(text_of, term.args[:-1]), digit, dots, digit] if digit else None


def _diag(term: Term) -> Piece:
    return r"\operatorname{diag}" + wrapped(", ".join(_dotted(term.args[0], r"\dots") or [subject(term)])), Level.POWER


def _stack(term: Term) -> Piece:
    if entries := _dotted(term, r"\cdots"):
        return r"\begin{bmatrix} " + " & ".join(entries) + r" \end{bmatrix}^{\top}", Level.POWER
    rows = term.args if term.op == "vstack" else (term,)
    lines = (" & ".join(map(text_of, row.args if row.op == "hstack" else (row,))) for row in rows)
    return r"\begin{bmatrix} " + r" \\ ".join(lines) + r" \end{bmatrix}", Level.ATOM


def _cases(term: Term) -> Piece:
    lines = (
        text_of(value) + " & " + (rf"\text{{if }} {text_of(condition)}" if condition.args else r"\text{otherwise}")
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True)
    )
    return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}", Level.OPEN


def _ones(term: Term) -> Piece:
    rows, cols = (text_of(from_size(side)) for side in (term.shape.rows, term.shape.cols))
    return r"\mathbf{1}" + ("" if term.shape.is_column else rf"_{{{rows} \times {cols}}}"), Level.ATOM


def _covariance(term: Term) -> Piece:
    return r"\operatorname{Cov}" + wrapped(listed(term.args[: len({*term.args})])), Level.POWER


_COMMANDS = ("exp", "sin", "cos", "tanh", "sinh", "cosh", "arcsin", "arccos", "arctan", "max", "min")

_WORDS = {"trace": "tr", "diagonal": "diag"} | {
    name: name for name in ("sign", "sigmoid", "softmax", "rank", "expm", "vec")
}

_VALUES: dict[str, Callable[[Term], Piece]] = {
    **dict.fromkeys((*SYMBOLS, "call", "named"), _name),
    **{op: called("\\" + op) for op in _COMMANDS},
    **{op: called(rf"\operatorname{{{word}}}") for op, word in _WORDS.items()},
    **dict.fromkeys(BARE, _bare),
    "diag": _diag,
    "number": _number,
    "pi": lambda term: (r"\pi", Level.ATOM),
    "identity": lambda term: ("I", Level.ATOM),
    "zeros": lambda term: ("0", Level.ATOM),
    "ones": _ones,
    "add": _add,
    "neg": lambda term: ("-" + held(term.args[0], Level.OPEN), Level.SUM),
    "mul": _mul,
    "div": _div,
    "pow": _power,
    "matrix_power": _power,
    "hadamard": infix(r"\odot", Level.SUM, Level.FRACTION),
    "kron": infix(r"\otimes", Level.SUM, Level.FRACTION),
    "sqrt": lambda term: (rf"\sqrt{{{subject(term)}}}", Level.POWER),
    "abs": lambda term: (wrapped(subject(term), r"\lvert", r"\rvert"), Level.ATOM),
    "floor": lambda term: (wrapped(subject(term), r"\lfloor", r"\rfloor"), Level.ATOM),
    "ceiling": lambda term: (wrapped(subject(term), r"\lceil", r"\rceil"), Level.ATOM),
    "factorial": lambda term: (held(term.args[0], Level.ATOM) + "!", Level.POWER),
    "binomial": lambda term: (rf"\binom{{{subject(term)}}}{{{text_of(term.args[1])}}}", Level.POWER),
    "transpose": _transpose,
    "inverse": lambda term: _raised(term.args[0], "-1"),
    "pinv": lambda term: _raised(term.args[0], "+"),
    "eigmax": called(r"\lambda_{\max}"),
    "eigmin": called(r"\lambda_{\min}"),
    "norm": _norm,
    "vstack": _stack,
    "hstack": _stack,
    "entry": _entry,
    "row": lambda term: _subscripted(term.args[0], [text_of(term.args[1]), ":"]),
    "column": lambda term: _subscripted(term.args[0], [":", text_of(term.args[1])]),
    "build": _build,
    "sum": _over(r"\sum"),
    "product": _over(r"\prod"),
    "largest": _over(r"\max"),
    "smallest": _over(r"\min"),
    "indicator": lambda term: (r"\mathbf{1}" + wrapped(subject(term), "[", "]"), Level.POWER),
    "cases": _cases,
    "derivative": _derivative,
    "directional": lambda term: (f"{mapping(term)}'" + wrapped("; ".join(map(text_of, term.args[2:]))), Level.POWER),
    "expect": lambda term: (r"\mathbb{E}" + wrapped(subject(term), "[", "]"), Level.POWER),
    "covariance": _covariance,
}
PRINTING.update(_VALUES | STATEMENTS)
