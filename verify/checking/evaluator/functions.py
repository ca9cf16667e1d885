"""Concrete functions that stand for unspecified ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from flint import fmpq, fmpq_mat

from verify.checking.evaluator.arithmetic import ONE, ZERO, Value, add, column, dot, entries, mul
from verify.checking.evaluator.elementary import absolute

Profile: TypeAlias = Literal["linear", "square", "abs", "cube"]


@dataclass(frozen=True)
class Ridge:
    """weight · profile(aᵀx + t), where `form` is the column (a, t)."""

    weight: fmpq
    profile: Profile
    form: Value


class _Output:
    """One sum of ridges at p = (x, 1). The squares and the linear ones are gathered into pᵀQp."""

    def __init__(self, ridges: Sequence[Ridge], side: int) -> None:
        self._quadratic = fmpq_mat(side, side)
        self._others = [ridge for ridge in ridges if ridge.profile in ("abs", "cube")]
        self._forms = fmpq_mat([entries(ridge.form) for ridge in self._others])
        for ridge in ridges:
            if ridge.profile in ("square", "linear"):
                factor = ridge.form if ridge.profile == "square" else column([*[ZERO] * (side - 1), ONE])
                self._quadratic += ridge.form * factor.transpose() * ridge.weight

    def __call__(self, point: Value) -> Value:
        result = dot(point, mul(self._quadratic, point))
        for ridge, u in zip(self._others, entries(mul(self._forms, point)) if self._others else (), strict=True):
            result = add(result, mul(ridge.weight, absolute(u) if ridge.profile == "abs" else mul(u, mul(u, u))))
        return result


class RidgeSum:
    """A function whose every output is a sum of ridges. `ridges(inputs, output)` supplies them on first use."""

    def __init__(self, ridges: Callable[[int, int], Sequence[Ridge]], *, piecewise_quadratic: bool) -> None:
        self._ridges, self.piecewise_quadratic = ridges, piecewise_quadratic
        self.used: dict[tuple[int, int], Sequence[Ridge]] = {}
        self._outputs: dict[tuple[int, int], _Output] = {}

    def changed(self, key: tuple[int, int], ridges: Sequence[Ridge]) -> "RidgeSum":
        """With other ridges for one (inputs, output)."""
        known, supply = {**self.used, key: ridges}, self._ridges
        return RidgeSum(
            lambda *asked: known[asked] if asked in known else supply(*asked),
            piecewise_quadratic=self.piecewise_quadratic,
        )

    def _output(self, inputs: int, output: int) -> _Output:
        if (inputs, output) not in self.used:
            self.used[inputs, output] = self._ridges(inputs, output)
            self._outputs[inputs, output] = _Output(self.used[inputs, output], inputs + 1)
        return self._outputs[inputs, output]

    def __call__(self, inputs: Sequence[Value], outputs: int) -> list[Value]:
        point = column([*inputs, ONE])
        return [self._output(len(inputs), output)(point) for output in range(outputs)]
