"""Terms as LaTeX, in the order in which they were built and with no more brackets than reading needs."""

import re
from collections.abc import Callable
from enum import IntEnum

from derivations.terms.binding import instance
from derivations.terms.term import SYMBOLS, Term, from_size


class Level(IntEnum):
    """How tightly a piece of LaTeX holds together."""

    QUANTIFIER, ARROW, CONNECTIVE, RELATION, SUM, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(10)


# OPEN is a product that ends in a prefix operator such as Σ, which would swallow a factor after it.
Piece = tuple[str, Level]


def latex(term: Term) -> str:
    return PRINTING[term.op](term)[0]


def _wrap(text: str, left: str = "(", right: str = ")") -> str:
    tall = any(mark in text for mark in (r"\frac", r"\sum", r"\prod", r"\begin"))
    return rf"\left{left} {text} \right{right}" if tall else f"{left}{text}{right}"


def _at(term: Term, level: Level) -> str:
    text, own = PRINTING[term.op](term)
    return text if own >= level else _wrap(text)


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(latex, terms))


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
    # An inner product inside a longer product keeps its brackets: xᵀy A is not xᵀ(yA).
    left, right = (
        _wrap(latex(arg)) if _is_inner(arg) and not other.is_scalar else _at(arg, level)
        for arg, other, level in ((first, second, Level.PRODUCT), (second, first, Level.OPEN))
    )
    joint = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else " "
    return left + joint + right, Level.OPEN if PRINTING[second.op](second)[1] == Level.OPEN else Level.PRODUCT


def _is_inner(term: Term) -> bool:
    return term.op == "mul" and term.is_scalar and not term.args[0].is_scalar


def _div(term: Term) -> Piece:
    top, bottom = term.args
    if not bottom.is_scalar:
        return rf"{_at(top, Level.FRACTION)} \oslash {_at(bottom, Level.FRACTION)}", Level.SUM
    if top.is_scalar and top.op != "sum":
        return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", Level.FRACTION
    return _mul((1 / bottom) * top)


def _raised(base: Term, mark: str) -> Piece:
    return f"{_at(base, Level.ATOM)}^{{{mark}}}", Level.POWER


def _power(term: Term) -> Piece:
    entrywise = term.op == "pow" and not term.is_scalar
    return _raised(term.args[0], (r"\circ " if entrywise else "") + latex(term.args[1]))


def _called(name: str) -> Callable[[Term], Piece]:
    return lambda term: (name + _wrap(_listed(term.args)), Level.POWER)


def _infix(sign: str, level: Level, inner: Level) -> Callable[[Term], Piece]:
    return lambda term: (f" {sign} ".join(_at(arg, inner) for arg in term.args), level)


def _norm(term: Term) -> Piece:
    two = "" if term.args[0].shape.is_vector else "_F"
    mark = {1: "_1", 2: two, "inf": r"_\infty", "spectral": "_2"}[term.data]
    return _wrap(latex(term.args[0]), r"\lVert ", r" \rVert").replace(r"\right ", r"\right") + mark, Level.ATOM


def _subscripted(base: Term, marks: list[str]) -> Piece:
    short = all(len(mark) == 1 and mark.isalpha() for mark in marks) or len(marks) == 1
    text = latex(base)
    plain = base.op in (*SYMBOLS, "named") and len(base.args) <= 1 and not re.search(r"[_^']", text)
    return f"{text if plain else _wrap(text)}_{{{('' if short else ',').join(marks)}}}", Level.ATOM


def _entry(term: Term) -> Piece:
    whole, row, col = term.args
    if whole.op == "derivative" and whole.body.is_scalar and whole.args[2] == whole.args[0]:
        return _partial(term.with_args(whole.args[0], row, col), whole.body)
    positions = [row] if whole.shape.is_column else [col] if whole.shape.is_vector else [row, col]
    return _subscripted(whole, [*map(latex, positions)])


def _partial(variable: Term, value: Term) -> Piece:
    operand, below = _at(value, Level.FRACTION), rf"\partial {latex(variable)}"
    inner = re.fullmatch(r"\\frac\{\\partial\}\{(\\partial .*?)\} (.*)", latex(value), re.DOTALL)
    if inner and value.op in ("entry", "derivative"):
        return rf"\frac{{\partial^2}}{{{below} \, {inner[1]}}} {inner[2]}", Level.OPEN
    return rf"\frac{{\partial}}{{{below}}} {operand}", Level.OPEN


def _derivative(term: Term) -> Piece:
    variable, value, point = term.args
    twice = value.op == "derivative" and value.args[0] == value.args[2] == variable and not variable.is_scalar
    operand, nabla = (value.body, r"\nabla^2") if twice else (value, r"\nabla")
    if _function_name(operand, variable) and (point != variable or not variable.is_scalar) and operand.is_scalar:
        return f"{nabla} {operand.name}{_wrap(latex(point))}", Level.POWER
    if variable.is_scalar or not operand.is_scalar:
        text = _partial(variable, value)[0]
    else:
        text = f"{nabla}_{{{latex(variable)}}} {_at(operand, Level.FRACTION)}"
    if point == variable:
        return text, Level.OPEN
    return rf"\left. {text} \right|_{{{latex(variable)} = {latex(point)}}}", Level.POWER


def _function_name(value: Term, variable: Term) -> str | None:
    """The name f, where the value is written f(variable)."""
    return value.name if value.op in ("call", "named") and value.args[value.op == "named" :] == (variable,) else None


def _function(term: Term) -> str:
    variable, value = term.args[:2]
    return _function_name(value, variable) or _wrap(rf"{latex(variable)} \mapsto {latex(value)}")


def _over(sign: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        low, high = map(latex, term.args[0].args)
        name = term.args[0].name
        limits = (
            rf"_{{{name}={low}}}^{{{high}}}" if term.op in ("sum", "product") else rf"_{{{low} \le {name} \le {high}}}"
        )
        return f"{sign}{limits} {_at(term.body, Level.OPEN)}", Level.OPEN

    return rule


def _build(term: Term) -> Piece:
    ranges = [
        rf"{var.name}={latex(var.args[0])},\dots,{latex(var.args[1])}" for var in term.bound if len({*var.args}) > 1
    ]
    return _wrap(latex(term.body), "[", "]") + "_{" + r";\ ".join(ranges) + "}", Level.POWER


def _stack(term: Term) -> Piece:
    rows = term.args if term.op == "vstack" else (term,)
    lines = (" & ".join(map(latex, row.args if row.op == "hstack" else (row,))) for row in rows)
    return r"\begin{bmatrix} " + r" \\ ".join(lines) + r" \end{bmatrix}", Level.ATOM


def _cases(term: Term) -> Piece:
    lines = (
        latex(value) + " & " + (rf"\text{{if }} {latex(condition)}" if condition.args else r"\text{otherwise}")
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True)
    )
    return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}", Level.OPEN


def _ones(term: Term) -> Piece:
    rows, cols = (latex(from_size(side)) for side in (term.shape.rows, term.shape.cols))
    return r"\mathbf{1}" + ("" if term.shape.is_column else rf"_{{{rows} \times {cols}}}"), Level.ATOM


def _covariance(term: Term) -> Piece:
    return r"\operatorname{Cov}" + _wrap(_listed(term.args[: len({*term.args})])), Level.POWER


def _junction(word: str, empty: str) -> Callable[[Term], Piece]:
    joined = _infix(rf"\ \text{{ {word} }}\ ", Level.CONNECTIVE, Level.RELATION)
    return lambda term: joined(term) if term.args else (rf"\text{{{empty}}}", Level.ATOM)


def _quantifier(words: str) -> Callable[[Term], Piece]:
    def rule(term: Term) -> Piece:
        variable = term.args[0]
        span = rf" = {latex(variable.args[0])}, \dots, {latex(variable.args[1])}" if variable.op == "index" else ""
        return rf"{_at(term.body, Level.ARROW)} \ \text{{ {words} }} {latex(variable)}{span}", Level.QUANTIFIER

    return rule


def _said(subject: Callable[[Term], str], words: str, at: int | None = None) -> Callable[[Term], Piece]:
    return lambda term: (
        rf"{subject(term)} \text{{ {words}" + ("}" if at is None else f" }} {latex(term.args[at])}"),
        Level.RELATION,
    )


def _subject(term: Term) -> str:
    return latex(term.args[0])


def _minimises(term: Term) -> Piece:
    variable, value, point = term.args
    if point == variable and not _function_name(value, variable):
        variable = Term(variable.op, data=(rf"\tilde{{{variable.name}}}", *variable.data[1:]))
    sought = _function_name(value, term.args[0])
    if sought:
        return rf"{latex(point)} \text{{ minimises }} {sought}", Level.RELATION
    if value.op == "neg" and value.args[0].op == "named":
        return rf"{latex(point)} \text{{ maximises }} {value.args[0].name}", Level.RELATION
    operand = _at(instance(term, variable), Level.OPEN)
    return rf"{latex(point)} \in \operatorname*{{arg\,min}}_{{{latex(variable)}}} {operand}", Level.RELATION


def _subgradient(term: Term) -> Piece:
    return rf"{latex(term.args[3])} \in \partial {_at(instance(term, term.args[2]), Level.FRACTION)}", Level.RELATION


def _converges(term: Term) -> Piece:
    update = rf"{latex(term.args[0])} \leftarrow {latex(term.body)}"
    return rf"{update} \text{{ tends to }} {latex(term.args[2])} \text{{ from every start}}", Level.RELATION


_SIGNS = {"eq": "=", "ne": r"\ne", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"} | {
    name: "\\" + name for name in ("preceq", "prec", "succeq", "succ")
}
_COMMANDS = ("exp", "log", "sin", "cos", "tanh", "sinh", "cosh", "det", "max", "min")
_WORDS = {"trace": "tr", "diagonal": "diag"} | {
    name: name for name in ("sign", "sigmoid", "softmax", "rank", "diag", "expm")
}

PRINTING: dict[str, Callable[[Term], Piece]] = {
    **dict.fromkeys((*SYMBOLS, "call", "named"), _name),
    **{op: _infix(sign, Level.RELATION, Level.SUM) for op, sign in _SIGNS.items()},
    **{op: _called("\\" + op) for op in _COMMANDS},
    **{op: _called(rf"\operatorname{{{word}}}") for op, word in _WORDS.items()},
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
    "abs": lambda term: (_wrap(_subject(term), r"\lvert ", r" \rvert").replace(r"\right ", r"\right"), Level.ATOM),
    "transpose": lambda term: _raised(term.args[0], r"\top"),
    "inverse": lambda term: _raised(term.args[0], "-1"),
    "pinv": lambda term: _raised(term.args[0], "+"),
    "eigmax": _called(r"\lambda_{\max}"),
    "eigmin": _called(r"\lambda_{\min}"),
    "norm": _norm,
    "vstack": _stack,
    "hstack": _stack,
    "entry": _entry,
    "row": lambda term: _subscripted(term.args[0], [latex(term.args[1]), ":"]),
    "column": lambda term: _subscripted(term.args[0], [":", latex(term.args[1])]),
    "build": _build,
    "sum": _over(r"\sum"),
    "product": _over(r"\prod"),
    "largest": _over(r"\max"),
    "smallest": _over(r"\min"),
    "indicator": lambda term: (r"\mathbf{1}" + _wrap(_subject(term), "[", "]"), Level.POWER),
    "cases": _cases,
    "derivative": _derivative,
    "directional": lambda term: (f"{_function(term)}'" + _wrap("; ".join(map(latex, term.args[2:]))), Level.POWER),
    "expect": lambda term: (r"\mathbb{E}" + _wrap(_subject(term), "[", "]"), Level.POWER),
    "covariance": _covariance,
    "and": _junction("and", "true"),
    "or": _junction("or", "false"),
    "not": lambda term: (r"\text{not } " + _wrap(_subject(term)), Level.RELATION),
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
