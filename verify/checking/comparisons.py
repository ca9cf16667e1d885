"""Comparing floating-point code with a formula.

The code's outputs are widened to balls, whose radius follows from the problem's conditioning, and the formula is
evaluated exactly on the data. The code is wrong only if no value within the balls can satisfy the claim.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import arb, fmpq

from derivations.catalogue.model import Comparison
from derivations.terms import Claim, Term, TermLike, all_of, eq, implies, symbol
from verify.checking.counterexamples import describe
from verify.checking.drawing import Point, recipe, sampler_for
from verify.checking.drawing.conditions import ordered
from verify.checking.evaluator import LimitExceeded, Scope, Truth, Undefined, Value
from verify.checking.evaluator.algebra import rank
from verify.checking.evaluator.arithmetic import as_matrix, dimensions, entries, from_entries, is_exact
from verify.checking.evaluator.limits import Budget
from verify.checking.evaluator.scope import compiled_dimensions, slot
from verify.checking.evaluator.truth import Imprecise
from verify.checking.shrinking import shrink
from verify.checking.trials import Witness
from verify.checking.verdicts import ENOUGH, THOROUGH, blank
from verify.results import Outcome, Verdict

_ROUNDING = 1000 * float(np.finfo(np.float64).eps)  # the error of a stable method on a small, well-conditioned problem
_LOOSEST = 1e-3  # an example that would need a larger relative tolerance shows nothing
_DRAWS_PER_EXAMPLE = 12


@dataclass(frozen=True)
class _Failure:
    """`point` has the outputs as well as the data, where the code gave any."""

    problem: str
    point: Point
    has_outputs: bool = False


class _Unusable(Exception):
    """The code raised, or gave something that is no value of the right shape."""


def _array(value: Value) -> Any:
    return np.array([float(item) for item in entries(value)]).reshape(dimensions(value))


def _argument(variable: Term, value: Value) -> Any:
    if variable.op in ("size", "index"):
        return int(value.p)
    return float(value) if variable.is_scalar else _array(value)[:, 0] if variable.shape.is_column else _array(value)


class _Data(dict[Term, Any]):
    """The arguments for the code. A symbol that the claim leaves out, as a Hessian does y, is unconstrained."""

    def __init__(self, point: Point, symbols: Iterable[Term]) -> None:
        super().__init__({variable: _argument(variable, point[variable]) for variable in symbols})
        self._point = point

    def __missing__(self, variable: Term) -> Any:
        raw = self._point.recipe.matrix(variable.name, *compiled_dimensions(variable)(self._point.scope()))
        return _argument(variable, raw[0, 0] if variable.is_scalar else raw)


def _condition_number(value: Value) -> float:
    """Over the singular values that are not exactly zero."""
    matrix = as_matrix(value)
    singular = np.linalg.svd(_array(matrix), compute_uv=False)[: rank(matrix) if is_exact(matrix) else None]
    return 1.0 if not singular.size else float(singular[0] / singular[-1]) if singular[-1] else np.inf


def _numbers(output: Term, value: Any, scope: Scope) -> list[float]:
    rows, cols = compiled_dimensions(output)(scope)
    try:
        array = np.asarray(value).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise _Unusable("returns something other than real numbers") from None
    if [side for side in array.shape if side != 1] != [side for side in (rows, cols) if side != 1]:
        raise _Unusable(f"returns shape {array.shape} where the formula has {rows}×{cols}")
    if not np.isfinite(array).all():
        raise _Unusable("returns a value that is not finite")
    return [*map(float, array.flat)]


class _Bench:
    def __init__(self, comparison: Comparison, function: object) -> None:
        self._comparison, self._function = comparison, function
        claim, outputs = comparison.claim, frozenset(comparison.outputs)
        self.given = [part for part in claim.given if part.free.isdisjoint(outputs)]
        guards = [part for part in claim.given if part not in self.given]
        self.statement = implies(all_of(*guards), claim.statement) if guards else claim.statement
        inputs = claim.free.union(comparison.conditioning.free if comparison.conditioning else ()) - outputs
        self.sampler = sampler_for(Claim(claim.statement, self.given), inputs)
        inverted = [part.args[0] for part in claim.statement.walk() if part.op in ("inverse", "pinv")]
        matrices = [comparison.conditioning] if comparison.conditioning else inverted
        self._matrices = [matrix for matrix in matrices if matrix.free <= inputs]

    def _outputs(self, point: Point, scope: Scope) -> list[dict[Term, list[float]]]:
        data = _Data(point, self.sampler.symbols)
        try:
            with warnings.catch_warnings(action="ignore"):
                return [
                    {output: _numbers(output, value, scope) for output, value in values.items()}
                    for values in self._comparison.run(self._function, data)
                ]
        except _Unusable:
            raise
        except Exception as error:  # whatever the code under test does wrong is the finding
            raise _Unusable(f"raises {type(error).__name__}: {error}".splitlines()[0]) from None

    def failure(self, point: Point) -> _Failure | None:
        """Raises Undefined if the point shows nothing either way."""
        scope = point.scope()
        condition = max((_condition_number(scope(matrix)) for matrix in self._matrices), default=1.0)
        if not (tolerance := (_ROUNDING + self._comparison.accuracy) * condition) <= _LOOSEST:
            raise Undefined("the problem is too ill-conditioned")
        size = max((abs(float(item)) for s in self.sampler.symbols for item in entries(point[s])), default=1.0)
        try:
            iterates = self._outputs(point, scope)
        except _Unusable as error:
            self._evaluate_formula(scope)
            return _Failure(str(error), point)
        if not iterates:
            raise Undefined("the code gave no output")
        for numbers in iterates:
            # Rounding can be as large as products of the data make it, however small the result.
            radii = {o: tolerance * max(1, *map(abs, x)) + _ROUNDING * condition * size**3 for o, x in numbers.items()}
            try:
                truth = scope.bind(_balls(numbers, radii, scope, exact_zeros=False))(self.statement)
            except Imprecise:
                truth = scope.bind(_balls(numbers, radii, scope, exact_zeros=True))(self.statement)
            if truth is Truth.FALSE:
                values = {**point.values, **_balls(numbers, dict.fromkeys(numbers, 0.0), scope, exact_zeros=True)}
                return _Failure("disagrees with the formula", replace(point, values=values), has_outputs=True)
        return None

    def _evaluate_formula(self, scope: Scope) -> None:
        """Code may fail where the formula has no value either."""
        for side in self.statement.args if self.statement.op == "eq" else ():
            if side.free.isdisjoint(self._comparison.outputs):
                scope(side)


def _balls(
    numbers: Mapping[Term, list[float]], radii: Mapping[Term, float], scope: Scope, *, exact_zeros: bool
) -> dict[int, Value]:
    """An exact zero is kept as one only where the claim turns on a sign, as the lasso's conditions do."""
    values = {}
    for output, floats in numbers.items():
        items = [fmpq(0) if exact_zeros and not x else arb(x, radii[output]) for x in floats]
        values[slot(output)] = (
            items[0] if output.is_scalar else from_entries(*compiled_dimensions(output)(scope), items)
        )
    return values


def _refuted(comparison: Comparison, bench: _Bench, found: _Failure, examples: int) -> Outcome:
    def fails_alike(point: Point, budget: Budget) -> bool:
        return (failure := bench.failure(point)) is not None and failure.has_outputs == found.has_outputs

    failure = bench.failure(shrink(bench.sampler, found.point, fails_alike)) or found
    shown = bench.statement if failure.has_outputs else all_of(*(eq(s, s) for s in bench.sampler.symbols))
    _, counterexample = describe(Witness(Claim(shown, bench.given), bench.sampler, failure.point))
    reason = f"`{comparison.solver}` {failure.problem}"
    return replace(
        blank(comparison.claim, Verdict.REFUTED, reason, "solver-mismatch", examples), counterexample=counterexample
    )


def compare(comparison: Comparison, function: object, examples: int = THOROUGH) -> Outcome:
    """`tested` or `refuted`, or `skipped` if too few examples could be drawn."""
    bench, counted, obstacle = _Bench(comparison, function), 0, "none satisfies the hypotheses"
    for number in range(_DRAWS_PER_EXAMPLE * examples):
        if recipe(number).style.is_extreme:  # sound code overflows there, and iterations crawl
            continue
        try:
            if (point := bench.sampler.draw(recipe(number))[0]) is None:
                continue
            if found := bench.failure(point):
                return _refuted(comparison, bench, found, counted + 1)
        except Undefined as error:
            obstacle = str(error)
            continue
        except LimitExceeded as error:
            return blank(comparison.claim, Verdict.SKIPPED, f"past {error}", "limit", counted)
        if (counted := counted + 1) == examples:
            break
    if counted < min(ENOUGH, examples):
        reason = f"`{comparison.solver}` was compared on only {counted} examples: {obstacle}"
        return blank(comparison.claim, Verdict.SKIPPED, reason, "too-few-examples", counted)
    return blank(comparison.claim, Verdict.TESTED, f"`{comparison.solver}` agrees", examples=counted)


@dataclass(frozen=True)
class Implementation:
    """The claim that a function computes a formula."""

    function: Callable[..., Any]
    comparison: Comparison

    def check(self, examples: int = THOROUGH) -> Outcome:
        return compare(self.comparison, self.function, examples)


def implements(
    function: Callable[..., Any],
    formula: TermLike,
    arguments: Iterable[TermLike],
    *,
    given: Iterable[TermLike] = (),
    accuracy: float = 0.0,
) -> Implementation:
    """`function(*arguments)` equals `formula`, up to rounding, wherever `given` holds.

    It gets floats for scalars, ints for sizes and indices, 1-D arrays for columns and 2-D arrays for matrices. The
    tolerance grows with the condition number of what the formula inverts. `accuracy` is a relative error allowed on top
    of rounding, for code that iterates or works in single precision.
    """
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "function"
    # Stated as one claim, so that SymPy's symbols become the same terms throughout and bring their assumptions.
    whole = Claim(Term("and", tuple(eq(part, part) for part in (formula, *arguments))), given)
    value, *variables = (part.args[0] for part in whole.statement.args)
    output = symbol(r"\texttt{" + name.replace("_", r"\_") + "}", value.shape)
    claim = Claim(eq(output, value), whole.given)
    if unknown := [variable for variable in variables if variable not in claim.free]:
        raise ValueError(f"the argument {unknown[0]} is in neither the formula nor its hypotheses")
    defined = sampler_for(claim).defined
    if missing := ordered(s for s in value.free if s.op != "size" and s not in variables and s not in defined):
        raise ValueError(f"the formula depends on {missing[0]}, which is not among the arguments")

    def run(code: Any, data: Mapping[Term, Any]) -> list[dict[Term, Any]]:
        return [{output: code(*(data[variable] for variable in variables))}]

    return Implementation(function, Comparison(name, claim, (output,), run, accuracy=accuracy))
