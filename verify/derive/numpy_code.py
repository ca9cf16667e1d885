"""Terms as NumPy source. A vector, row or column, is a one-dimensional array, and a scalar is a number."""

import keyword
import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import sympy

from derivations.terms import SYMBOLS, Shape, Size, Term, as_size, as_term, from_size

_DECORATIONS = ("hat", "bar", "tilde", "star", "prime")
_UNSPOKEN = {"mathbf", "boldsymbol", "bm", "mathrm", "text", "mathcal", "mathsf", "mathbb", "vec", "operatorname"}
_TAKEN = {"np", "sum", "max", "min", "range", "float", "sigmoid", "softmax", "expm", "logdet"}
_HELPERS = {
    "logdet": "def logdet(A):\n    sign, size = np.linalg.slogdet(A)\n    return np.log(sign) + size",
    "sigmoid": "def sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))",
    "softmax": "def softmax(z):\n    scaled = np.exp(z - np.max(z))\n    return scaled / np.sum(scaled)",
}


class NoCode(ValueError):
    """A term that NumPy cannot compute, such as an expectation."""


class _Binds(IntEnum):
    """How tightly an expression holds together, as in Python's grammar."""

    CHOICE = 0
    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    ATOM = 5


class _Code(NamedTuple):
    text: str
    binds: _Binds = _Binds.ATOM

    def within(self, binds: _Binds) -> str:
        return self.text if self.binds >= binds else f"({self.text})"


class Function(NamedTuple):
    name: str
    summary: str
    value: Term
    parameters: Sequence[Term]


def module(functions: Sequence[Function]) -> str:
    """The source of the functions, with the imports and helpers that they need."""
    printer = _Printer({function.name for function in functions})
    written = [printer.function(*function) for function in functions]
    helpers = [source for name, source in _HELPERS.items() if name in printer.used]
    imports = "import numpy as np" + "\nfrom scipy.linalg import expm" * ("expm" in printer.used)
    return "\n\n\n".join([imports, *helpers, *written]) + "\n"


def symbols_of(term: Term) -> list[Term]:
    """The free symbols: matrices, then vectors, then scalars, each in written order."""
    found = [part for part in term.walk() if part.op in ("symbol", "random", "index") and part in term.free]
    return sorted(found, key=lambda symbol: -_rank(symbol.shape))


def _rank(shape: Shape) -> int:
    return 0 if shape.is_scalar else 1 if shape.is_vector else 2


def _sides(shape: Shape) -> list[Size]:
    return [side for side in (shape.rows, shape.cols) if side != 1]


class _Printer:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken | _TAKEN
        self.names: dict[tuple[str, str], str] = {}
        self.used: set[str] = set()

    def name(self, symbol: Term) -> str:
        if (key := (symbol.op, symbol.name)) not in self.names:
            spelt = symbol.name.replace("*", " star").replace("'", " prime").replace(r"\lambda", " lam ")
            words = [word for word in re.findall("[A-Za-z0-9]+", spelt) if word not in _UNSPOKEN]
            name = "_".join(sorted(words, key=lambda word: word in _DECORATIONS))
            name = name if name.isidentifier() else f"value_{name}"
            while name in self.taken or keyword.iskeyword(name):
                name += "_"
            self.taken.add(name)
            self.names[key] = name
        return self.names[key]

    def function(self, name: str, summary: str, term: Term, symbols: Sequence[Term]) -> str:
        body = f"return {self.code(term).text}"
        lines: list[str] = []
        known: set[Term] = set()
        for symbol in sorted(symbols, key=lambda symbol: -_rank(symbol.shape)):
            lines += self.accept(symbol, known)
        loose = sorted((x for x in term.free - known if x.op == "size"), key=lambda size: size.name)
        parameters = ", ".join(map(self.name, [*symbols, *loose]))
        return "\n    ".join([f"def {name}({parameters}):", f'"""{summary}"""', *_needed(lines, body), body])

    def accept(self, symbol: Term, known: set[Term]) -> list[str]:
        """The lines that make an array of an argument and read the sizes off it. A column is flattened."""
        name, sides = self.name(symbol), _sides(symbol.shape)
        if not sides:
            return []
        lines = [f"{name} = np.asarray({name}, dtype=float)"]
        if len(sides) == 1:
            fixed = from_size(sides[0]).free <= known
            lines[0] += f".reshape({self.size(sides[0]) if fixed else -1})"
        for axis, side in enumerate(sides):
            unknown = [size for size in from_size(side).free if size not in known]
            if len(unknown) == 1 and (extra := sympy.expand(side - as_size(unknown[0]))).is_Integer:
                known.add(unknown[0])
                lines.append(f"{self.name(unknown[0])} = {name}.shape[{axis}]{_shifted(-int(extra))}")
        return lines

    def code(self, term: Term) -> _Code:
        if term.op in SYMBOLS:
            return _Code(self.name(term))
        if term.op not in _RULES:
            raise NoCode(f"there is no NumPy code for {term.op.replace('call', 'an unspecified function')}")
        self.used.add(term.op)
        return _RULES[term.op](self, term)

    def call(self, function: str, *terms: Term) -> _Code:
        return _Code(f"{function}({', '.join(self.code(term).text for term in terms)})")

    def size(self, side: Size) -> str:
        return self.code(from_size(side)).text

    def dimensions(self, shape: Shape) -> str:
        sides = [self.size(side) for side in _sides(shape)]
        return sides[0] if len(sides) == 1 else f"({', '.join(sides)})"

    def matrix(self, term: Term) -> str:
        """The value as a two-dimensional array."""
        code = self.code(term)
        if _rank(term.shape) == 2:
            return code.text
        return f"np.reshape({code.text}, {'(-1, 1)' if term.shape.is_column else '(1, -1)'})"

    def position(self, term: Term, origin: int) -> str:
        return self.code(from_size(as_size(term) - origin)).text if term.op == "number" else self.moved(term, -origin)

    def moved(self, term: Term, by: int) -> str:
        return self.code(term).within(_Binds.SUM) + _shifted(by)

    def loop(self, index: Term) -> str:
        return f"for {self.name(index)} in range({self.code(index.args[0]).text}, {self.moved(index.args[1], 1)})"


def _shifted(by: int) -> str:
    return f" {'+' if by > 0 else '-'} {abs(by)}" if by else ""


def _needed(lines: list[str], body: str) -> list[str]:
    """Only the assignments that something later reads."""
    kept: list[str] = []
    for line in reversed(lines):
        if re.search(rf"(?<![.\w]){line.partition(' ')[0]}\b", " ".join([body, *kept])):
            kept.insert(0, line)
    return kept


def _lowered(code: str, shape: Shape) -> _Code:
    """A two-dimensional array brought to the rank of its shape."""
    return _Code(code + ("[0, 0]", ".ravel()", "")[_rank(shape)])


def _infix(left: _Code, sign: str, right: _Code) -> _Code:
    return _Code(f"{left.within(_Binds.PRODUCT)} {sign} {right.within(_Binds.SIGN)}", _Binds.PRODUCT)


def _number(_: _Printer, term: Term) -> _Code:
    whole = term.data.denominator == 1
    return _Code(str(term.data).replace("/", " / "), _Binds.ATOM if whole else _Binds.PRODUCT)


def _add(printer: _Printer, term: Term) -> _Code:
    text = printer.code(term.args[0]).within(_Binds.SUM)
    for part in term.args[1:]:
        sign, part = ("-", part.args[0]) if part.op == "neg" else ("+", part)
        text += f" {sign} {printer.code(part).within(_Binds.PRODUCT)}"
    return _Code(text, _Binds.SUM)


def _negated(code: _Code) -> _Code:
    return _Code(f"-{code.within(_Binds.PRODUCT)}", _Binds.PRODUCT)


def _factors(term: Term) -> list[Term]:
    return [x for arg in term.args for x in (_factors(arg) if arg.op == "mul" and not arg.is_scalar else [arg])]


def _multiply(printer: _Printer, term: Term) -> _Code:
    """From the right, so that a matrix meets a vector; an inverse is a solve, and a diagonal matrix is never built."""
    factors = _factors(term)
    chain = [factor for factor in factors if not factor.is_scalar]
    codes = [printer.code(factor) for factor in factors if factor.is_scalar]
    if chain:
        right, shape = printer.code(chain[-1]), chain[-1].shape
        for left in reversed(chain[:-1]):
            right = _times(printer, left, right, shape)
            shape = left.shape if shape.is_scalar else Shape(left.shape.rows, shape.cols)
        codes.append(right)
    product = codes[0]
    for code in codes[1:]:
        product = _Code(f"{product.within(_Binds.PRODUCT)} * {code.within(_Binds.SIGN)}", _Binds.PRODUCT)
    return product


def _times(printer: _Printer, left: Term, right: _Code, shape: Shape) -> _Code:
    if shape.is_scalar:
        return _infix(printer.code(left), "*", right)
    if left.shape.is_column:
        return _Code(f"np.outer({printer.code(left).text}, {right.text})")
    if left.op == "inverse":
        return _Code(f"np.linalg.solve({printer.code(left.args[0]).text}, {right.text})")
    if left.op == "diag":
        weights = printer.code(left.args[0])
        return _infix(weights if shape.is_column else _Code(f"{weights.within(_Binds.ATOM)}[:, None]"), "*", right)
    return _infix(printer.code(left), "@", right)


def _power(printer: _Printer, term: Term) -> _Code:
    base, exponent = map(printer.code, term.args)
    return _Code(f"{base.within(_Binds.ATOM)} ** {exponent.within(_Binds.SIGN)}", _Binds.POWER)


def _is_one(term: Term) -> bool:
    return term.op == "ones" or term == as_term(1)


def _log(printer: _Printer, term: Term) -> _Code:
    """The forms that overflow when computed as written have stable routines."""
    (inside,) = term.args
    zero = as_term(0)
    if inside.op == "det":
        printer.used.add("logdet")
        return _Code(f"logdet({printer.matrix(inside.args[0])})")
    if inside.op == "abs" and inside.args[0].op == "det":
        return _Code(f"np.linalg.slogdet({printer.matrix(inside.args[0].args[0])}).logabsdet")
    if inside.op == "sigmoid":
        return _negated(printer.call("np.logaddexp", zero, -inside.args[0]))
    if inside.op == "add" and len(inside.args) == 2:
        one, other = sorted(inside.args, key=_is_one, reverse=True)
        if _is_one(one) and other.op == "exp":
            return printer.call("np.logaddexp", zero, other.args[0])
        if _is_one(one) and other.op == "neg" and other.args[0].op == "sigmoid":
            return _negated(printer.call("np.logaddexp", zero, other.args[0].args[0]))
    return printer.call("np.log", inside)


def _norm(printer: _Printer, term: Term) -> _Code:
    if term.data == "spectral":
        return _Code(f"np.linalg.norm({printer.matrix(term.args[0])}, 2)")
    forms = {1: "np.sum(np.abs({}))", 2: "np.linalg.norm({})", "inf": "np.max(np.abs({}))"}
    return _Code(forms[term.data].format(printer.code(term.args[0]).text))


def _select(printer: _Printer, term: Term) -> _Code:
    whole, *places = term.args
    origins = term.data if term.op == "entry" else (term.data,)
    positions = [printer.position(place, origin) for place, origin in zip(places, origins, strict=True)]
    keys = {"entry": positions, "row": [*positions, ":"], "column": [":", *positions]}[term.op]
    kept = [key for key, side in zip(keys, (whole.shape.rows, whole.shape.cols), strict=True) if side != 1]
    code = printer.code(whole)
    return _Code(f"{code.within(_Binds.ATOM)}[{', '.join(kept)}]") if kept else code


def _over(form: str) -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: _Code(
        form.format(f"{printer.code(term.body).within(_Binds.SUM)} {printer.loop(*term.bound)}")
    )


def _build(printer: _Printer, term: Term) -> _Code:
    text = printer.code(term.body).within(_Binds.SUM)
    for index in reversed(term.bound):
        text = f"[{text} {printer.loop(index)}]"
    return _lowered(f"np.array({text})", term.shape)


def _cases(printer: _Printer, term: Term) -> _Code:
    pairs = zip(term.args[::2], term.args[1::2], strict=True)
    chosen = (f"{printer.code(value).within(_Binds.SUM)} if {printer.code(when).text} else " for value, when in pairs)
    return _Code("".join(chosen) + "np.nan", _Binds.CHOICE)


def _compare(sign: str, gather: str = "np.all") -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: _Code(
        f"{gather}({f' {sign} '.join(printer.code(side).within(_Binds.SUM) for side in term.args)})"
    )


def _joined(word: str, empty: str) -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: _Code(f"({f' {word} '.join(printer.code(x).text for x in term.args) or empty})")


def _calling(function: str) -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: printer.call(function, *term.args)


def _folding(function: str) -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: reduce(
        lambda a, b: _Code(f"{function}({a.text}, {b.text})"), map(printer.code, term.args)
    )


def _entrywise(sign: str) -> Callable[[_Printer, Term], _Code]:
    return lambda printer, term: reduce(lambda a, b: _infix(a, sign, b), map(printer.code, term.args))


def _on_matrices(form: str, lower: bool = True) -> Callable[[_Printer, Term], _Code]:
    def rule(printer: _Printer, term: Term) -> _Code:
        text = form.format(", ".join(map(printer.matrix, term.args)))
        return _lowered(text, term.shape) if lower else _Code(text)

    return rule


def _transpose(printer: _Printer, term: Term) -> _Code:
    code = printer.code(term.args[0])
    return _Code(f"{code.within(_Binds.ATOM)}.T") if _rank(term.shape) == 2 else code


def _diag(printer: _Printer, term: Term) -> _Code:
    return printer.code(term.args[0]) if term.is_scalar else printer.call("np.diag", term.args[0])


_RULES: dict[str, Callable[[_Printer, Term], _Code]] = {
    "number": _number,
    "pi": lambda printer, term: _Code("np.pi"),
    "identity": lambda printer, term: _Code(f"np.eye({printer.size(term.shape.rows)})"),
    "zeros": lambda printer, term: _Code(f"np.zeros({printer.dimensions(term.shape)})"),
    "ones": lambda printer, term: _Code(f"np.ones({printer.dimensions(term.shape)})"),
    "named": lambda printer, term: printer.code(term.args[0]),
    "add": _add,
    "neg": lambda printer, term: _negated(printer.code(term.args[0])),
    "mul": _multiply,
    "div": _entrywise("/"),
    "hadamard": _entrywise("*"),
    "pow": _power,
    "max": _folding("np.maximum"),
    "min": _folding("np.minimum"),
    "log": _log,
    **{name: _calling(f"np.{name}") for name in ("exp", "sqrt", "abs", "sign", "sin", "cos", "tanh", "sinh", "cosh")},
    **{name: _calling(name) for name in ("sigmoid", "softmax")},
    "transpose": _transpose,
    "inverse": _on_matrices("np.linalg.inv({})"),
    "pinv": _on_matrices("np.linalg.pinv({})"),
    "expm": _on_matrices("expm({})"),
    "kron": _on_matrices("np.kron({})"),
    "vstack": _on_matrices("np.vstack([{}])"),
    "hstack": _on_matrices("np.hstack([{}])"),
    "matrix_power": _calling("np.linalg.matrix_power"),
    "trace": _on_matrices("np.trace({})", lower=False),
    "det": _on_matrices("np.linalg.det({})", lower=False),
    "rank": _on_matrices("np.linalg.matrix_rank({})", lower=False),
    "eigmax": _on_matrices("np.linalg.eigvalsh({})[-1]", lower=False),
    "eigmin": _on_matrices("np.linalg.eigvalsh({})[0]", lower=False),
    "norm": _norm,
    "diag": _diag,
    "diagonal": _diag,
    **dict.fromkeys(("entry", "row", "column"), _select),
    "build": _build,
    "sum": _over("sum({})"),
    "product": _over("np.prod([{}])"),
    "largest": _over("max({})"),
    "smallest": _over("min({})"),
    "indicator": _calling("float"),
    "cases": _cases,
    "ne": _compare("!=", "np.any"),
    **{op: _compare(sign) for op, sign in (("eq", "=="), ("le", "<="), ("lt", "<"), ("ge", ">="), ("gt", ">"))},
    "and": _joined("and", "True"),
    "or": _joined("or", "False"),
    "not": _calling("np.logical_not"),
}
