"""The one node type. A term keeps its symbolic shape and its author's order, and is never simplified."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import sympy

from derivations.terms.shapes import Shape, ShapeError, Size

# A term, an exact or decimal number, or a SymPy expression.
TermLike: TypeAlias = "Term | int | float | Fraction | sympy.Basic"

SYMBOLS = frozenset({"symbol", "random", "size", "index"})


@dataclass(frozen=True)
class Operator:
    """`shape` gives None for a statement. The first `binds` arguments are symbols bound in the argument after them."""

    shape: Callable[["Term"], Shape | None]
    binds: int = 0


OPERATORS: dict[str, Operator] = {}


_MADE: "WeakValueDictionary[Hashable, Term]" = WeakValueDictionary()


class Term:
    """An operator applied to terms. `eq(a, b)` states that two values are equal; `==` compares structure.

    Terms of one structure are one object, so comparing them costs nothing and what is known of one is worked out once.
    """

    op: str
    args: tuple["Term", ...]
    data: Any
    _shape: Shape | None
    __array_ufunc__ = None  # so that NumPy scalars defer to the reflected operators

    def __new__(cls, op: str, args: tuple["Term", ...] = (), data: Hashable = None) -> "Term":
        if (term := _MADE.get(key := (op, args, data))) is None:
            term = super().__new__(cls)
            term.__dict__.update(op=op, args=args, data=data)
            term.__dict__["_shape"] = OPERATORS[op].shape(term)
            _MADE[key] = term
        return term

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[object, ...]:
        return Term, (self.op, self.args, self.data)

    def __bool__(self) -> bool:
        if self.is_statement:
            raise TypeError("a statement has no truth value until it is checked; join statements with all_of()")
        return True

    @property
    def is_statement(self) -> bool:
        return self._shape is None

    @property
    def shape(self) -> Shape:
        if self._shape is None:
            raise ShapeError("a statement stands where a value is needed")
        return self._shape

    @property
    def is_scalar(self) -> bool:
        return self._shape is not None and self._shape.is_scalar

    @property
    def name(self) -> str:
        """The LaTeX name of a symbol, an unspecified function or a named term."""
        return str(self.data[0])

    @property
    def bound(self) -> tuple["Term", ...]:
        """The symbols that this node binds in `body`."""
        return self.args[: OPERATORS[self.op].binds]

    @property
    def body(self) -> "Term":
        return self.args[OPERATORS[self.op].binds]

    @cached_property
    def free(self) -> frozenset["Term"]:
        """The free symbols, among them the sizes in shapes and in the limits of indices."""
        binds = OPERATORS[self.op].binds
        parts = [arg.free for arg in self.args]
        if binds:
            parts[: binds + 1] = [part.difference(self.bound) for part in parts[: binds + 1]]
        if self.op in SYMBOLS:
            parts.append(frozenset({self}))
        if self._shape is not None and (self.op == "call" or not self.args):
            sizes = self._shape.rows.free_symbols | self._shape.cols.free_symbols
            parts.append(frozenset(from_size(size) for size in sizes))
        return frozenset().union(*parts)

    def walk(self) -> Iterator["Term"]:
        """Every distinct subterm, parents first and left to right."""
        return iter(_subterms(self))

    def with_args(self, *args: "Term") -> "Term":
        return self if args == self.args else Term(self.op, args, self.data)

    def __add__(self, other: TermLike) -> "Term":
        return Term("add", (*(self.args if self.op == "add" else (self,)), as_term(other)))

    def __radd__(self, other: TermLike) -> "Term":
        return as_term(other) + self

    def __neg__(self) -> "Term":
        return Term("neg", (self,))

    def __sub__(self, other: TermLike) -> "Term":
        return self + -as_term(other)

    def __rsub__(self, other: TermLike) -> "Term":
        return as_term(other) - self

    def __mul__(self, other: TermLike) -> "Term":
        return Term("mul", (self, as_term(other)))

    def __rmul__(self, other: TermLike) -> "Term":
        return as_term(other) * self

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: TermLike) -> "Term":
        return Term("div", (self, as_term(other)))

    def __rtruediv__(self, other: TermLike) -> "Term":
        return as_term(other) / self

    def __pow__(self, other: TermLike) -> "Term":
        return Term("pow" if self.is_scalar else "matrix_power", (self, as_term(other)))

    def __rpow__(self, other: TermLike) -> "Term":
        return as_term(other) ** self

    def __abs__(self) -> "Term":
        return Term("abs", (self,))

    def __le__(self, other: TermLike) -> "Term":
        return Term("le", (self, as_term(other)))

    def __lt__(self, other: TermLike) -> "Term":
        return Term("lt", (self, as_term(other)))

    def __ge__(self, other: TermLike) -> "Term":
        return Term("ge", (self, as_term(other)))

    def __gt__(self, other: TermLike) -> "Term":
        return Term("gt", (self, as_term(other)))

    def __getitem__(self, key: "TermLike | tuple[TermLike | slice, TermLike | slice]") -> "Term":
        """`v[i]`, `A[i, j]`, the row `A[i, :]` or the column `A[:, j]`, numbered from the shape's origin."""
        origin = self.shape.origin
        if not isinstance(key, tuple):
            if not self.shape.is_vector:
                raise ShapeError(f"a {self.shape} matrix needs two indices")
            key = (key, origin[1]) if self.shape.is_column else (origin[0], key)
        row, col = key
        if isinstance(col, slice):
            return self if isinstance(row, slice) else Term("row", (self, as_term(row)), origin[0])
        if isinstance(row, slice):
            return Term("column", (self, as_term(col)), origin[1])
        return Term("entry", (self, as_term(row), as_term(col)), origin)

    __iter__ = None  # indexing never ends, so it must not be taken for iteration

    @property
    def T(self) -> "Term":
        return Term("transpose", (self,))

    def inv(self) -> "Term":
        return Term("inverse", (self,))

    def latex(self) -> str:
        from derivations.terms.printing import latex

        return latex(self)

    def sympy(self) -> Any:
        from derivations.terms.bridge import to_sympy

        return to_sympy(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def __repr__(self) -> str:
        return self.latex()


@lru_cache(maxsize=1 << 8)
def _subterms(whole: Term) -> tuple[Term, ...]:
    seen: dict[Term, None] = {}
    stack = [whole]
    while stack:
        if (term := stack.pop()) not in seen:
            seen[term] = None
            stack += term.args[::-1]
    return tuple(seen)


def as_term(value: TermLike) -> Term:
    """A float stands for the decimal that it prints as: 0.1 is one tenth."""
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise TypeError("got True or False where mathematics is needed; write eq(a, b), not a == b")
    if type(value) is int:
        return _whole(value)
    if isinstance(value, int | float | Fraction):
        exact = Fraction(str(value)) if isinstance(value, float) else Fraction(value)
        return -Term("number", data=-exact) if exact < 0 else Term("number", data=exact)
    from derivations.terms.bridge import from_sympy

    return from_sympy(value)


MAX_COUNT_BITS = 1024  # of a power that is the limit of a sum, or the side of a shape


def _size_power(base: Size, exponent: Size) -> Size:
    if not (base.is_Integer and exponent.is_Integer and exponent >= 0):
        raise ShapeError(f"{base}^({exponent}) is not a whole number made of sizes and indices")
    if (int(base).bit_length() - 1) * exponent > MAX_COUNT_BITS:
        raise ShapeError(f"{base}^{exponent} is past the limit of {MAX_COUNT_BITS:,} bits for a count")
    return base**exponent


@lru_cache(maxsize=1 << 10)
def _whole(number: int) -> Term:
    return as_term(Fraction(number))


_SIZE_RULES: dict[str, Callable[..., Size]] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda value: -value,
    "pow": _size_power,
    "named": lambda value, *shown: value,
}


def as_size(value: TermLike) -> Size:
    """An integer term as a SymPy polynomial in its sizes and indices."""
    return _as_size(as_term(value))


@lru_cache(maxsize=1 << 12)
def _as_size(term: Term) -> Size:
    if term.op == "number" and term.data.denominator == 1:
        return sympy.Integer(term.data.numerator)
    if term.op == "size":
        return sympy.Symbol(term.name, integer=True, positive=True)
    if term.op == "index":
        return sympy.Symbol(term.name, integer=True)
    if term.op not in _SIZE_RULES:
        raise ShapeError(f"{term} is not a whole number made of sizes and indices")
    size = _SIZE_RULES[term.op](*map(as_size, term.args[:1] if term.op == "named" else term.args))
    return size.expand() if term.op == "mul" else size


@lru_cache(maxsize=1 << 12, typed=True)
def from_size(size: Size) -> Term:
    """The term for one side of a shape."""
    if size.is_Integer:
        return as_term(int(size))
    if size.is_Symbol:
        return Term("size", data=(size.name,))
    if size.could_extract_minus_sign() and not size.is_Add:
        return -from_size(-size)
    if size.is_Add:
        return Term("add", tuple(map(from_size, size.as_ordered_terms())))
    first, rest = (size.base, size.base ** (size.exp - 1)) if size.is_Pow else size.as_two_terms()
    return from_size(first) * from_size(rest)
