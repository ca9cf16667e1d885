"""Concrete functions that stand for unspecified ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from flint import fmpq

from verify.checking.evaluator.arithmetic import ONE, Value, column, dot, mul, total
from verify.checking.evaluator.elementary import absolute

Profile: TypeAlias = Literal["linear", "square", "abs", "cube"]

_PROFILES: dict[Profile, Callable[[Value], Value]] = {
    "linear": lambda u: u,
    "square": lambda u: mul(u, u),
    "abs": absolute,
    "cube": lambda u: mul(u, mul(u, u)),
}


@dataclass(frozen=True)
class Ridge:
    """weight · profile(aᵀx + t), where `form` is the column (a, t)."""

    weight: fmpq
    profile: Profile
    form: Value


class RidgeSum:
    """A function whose every output is a sum of ridges. `ridges(inputs, output)` supplies them on first use."""

    def __init__(self, ridges: Callable[[int, int], Sequence[Ridge]], *, piecewise_quadratic: bool) -> None:
        self._ridges, self.piecewise_quadratic = ridges, piecewise_quadratic
        self.used: dict[tuple[int, int], Sequence[Ridge]] = {}

    def ridges(self, inputs: int, output: int) -> Sequence[Ridge]:
        if (inputs, output) not in self.used:
            self.used[inputs, output] = self._ridges(inputs, output)
        return self.used[inputs, output]

    def __call__(self, inputs: Sequence[Value], outputs: int) -> list[Value]:
        point = column([*inputs, ONE])
        return [
            total(mul(r.weight, _PROFILES[r.profile](dot(r.form, point))) for r in self.ridges(len(inputs), output))
            for output in range(outputs)
        ]
