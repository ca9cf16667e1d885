"""Symbolic shapes. Every value is a matrix: a vector is one column, and a scalar is 1×1."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import sympy

# An expanded polynomial in size symbols, each of which is a positive integer.
Size: TypeAlias = sympy.Expr
ONE: Size = sympy.Integer(1)


class ShapeError(ValueError):
    """Shapes that cannot fit for all sizes."""


@dataclass(frozen=True)
class Shape:
    """`origin` holds the numbers of the first row and column. It labels entries and plays no part in fitting."""

    rows: Size = ONE
    cols: Size = ONE
    origin: tuple[int, int] = field(default=(1, 1), compare=False)

    @cached_property
    def is_scalar(self) -> bool:
        return self.rows is ONE and self.cols is ONE

    @property
    def is_column(self) -> bool:
        return self.cols is ONE

    @property
    def is_vector(self) -> bool:
        return self.rows is ONE or self.cols is ONE

    @property
    def is_square(self) -> bool:
        return bool(self.rows == self.cols)

    @property
    def T(self) -> "Shape":
        return Shape(self.cols, self.rows, self.origin[::-1])

    def __str__(self) -> str:
        return "×".join(f"({size})" if size.is_Add else str(size) for size in (self.rows, self.cols))


SCALAR = Shape()
