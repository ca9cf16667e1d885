"""The lasso and the elastic net, for one penalty or along a path."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from numerics import first_order
from numerics.design import Design
from numerics.duality import LassoProblem
from numerics.fits import Callback, Fit, warn
from numerics.inputs import (
    Array,
    Data,
    Input,
    is_dask,
    read_count,
    read_data,
    read_features,
    read_grid,
    read_number,
    read_theta,
    require_choice,
)
from numerics.lars import Homotopy
from numerics.units import Units, scaled
from numerics.working_set import TooManyColumns, WorkingSet

TOLERANCE = 1e-8
MAX_ITER = 10_000
STEPPED = {"subgradient": first_order.subgradient, "ista": first_order.ista, "fista": first_order.fista}
METHODS = ("auto", "coordinate", *STEPPED, "lars")


@dataclass(frozen=True, kw_only=True, eq=False)
class LassoFit(Fit):
    """`certificate` is the duality gap over the objective, so the objective is within that share of its minimum."""

    lam: float
    step: float | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class LassoPath:
    """A row of `coefs` for each of `lams`. `path[k]` is the whole fit at `lams[k]`."""

    lams: Array
    coefs: Array
    intercepts: Array
    certificates: Array
    fits: tuple[LassoFit, ...] = field(repr=False)

    @property
    def converged(self) -> bool:
        return all(fit.converged for fit in self.fits)

    def __len__(self) -> int:
        return len(self.fits)

    def __getitem__(self, k: int) -> LassoFit:
        return self.fits[k]

    def predict(self, X: Input) -> Array:
        """A row of predictions for each penalty."""
        rows = read_features(X, self.coefs.shape[1], self.fits[0].names)
        return np.asarray(self.coefs @ rows.T + self.intercepts[:, None])


def lasso(
    X: Input,
    y: Input,
    lam: float,
    method: str = "auto",
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    start: Input = None,
    max_iter: int = MAX_ITER,
    step: float | None = None,
    callback: Callback = None,
) -> LassoFit:
    """Minimise ½ Σ s (y − b − Xw)² + lam‖w‖₁ until the relative duality gap is at most `tol`.

    "auto" and "lars" end at the exact solution. The named methods are the textbook iterations on the unscaled
    columns; an intercept is eliminated by centring, so each iterate has the best b for its w. `callback` receives a
    copy of θ after each iteration, which is a whole sweep for "coordinate" and a knot of the path for "lars".
    "ista" and "fista" take a constant `step`, and "subgradient" takes step/√t at t = 1, 2, … and returns its best
    iterate. The default step is 1/‖X‖₂². "lars" uses `start` only if it lies on the path above lam.
    """
    require_choice("method", method, METHODS)
    if step is not None and method not in STEPPED:
        raise ValueError(f"method {method!r} has no step; only {', '.join(map(repr, STEPPED))} take one")
    lam = read_number("lam", lam)
    step = None if step is None else read_number("step", step, positive=True)
    fit = Task.read(X, y, weights, intercept, 0.0, tol, max_iter).fit(lam, method, start, step, callback)
    fit.warn_unless_converged("lasso", "raise max_iter or tol" + (", or use method='auto'" if method != "auto" else ""))
    return fit


def elastic_net(
    X: Input,
    y: Input,
    lam1: float,
    lam2: float,
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    start: Input = None,
    max_iter: int = MAX_ITER,
    callback: Callback = None,
) -> LassoFit:
    """Minimise ½ Σ s (y − b − Xw)² + lam1‖w‖₁ + (lam2/2)‖w‖², as `lasso` does with method="auto"."""
    lam1, lam2 = read_number("lam1", lam1), read_number("lam2", lam2)
    fit = Task.read(X, y, weights, intercept, lam2, tol, max_iter).fit(lam1, "auto", start, None, callback)
    fit.warn_unless_converged("elastic_net", "raise max_iter or tol")
    return fit


def lasso_path(
    X: Input,
    y: Input,
    lams: Input = None,
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    max_iter: int = MAX_ITER,
) -> LassoPath:
    """The lasso at each of `lams`, in the order given.

    The default is 100 penalties, evenly spaced in logarithm, from lam_max (the least at which w = 0) down to
    0.001·lam_max, or to 0.01·lam_max unless X has more rows than columns.
    """
    given = None if lams is None else read_grid(lams)
    task = Task.read(X, y, weights, intercept, 0.0, tol, max_iter)
    return task.path(task.default_grid() if given is None else given)


class Answer(NamedTuple):
    w: Array
    gap: float
    method: str
    iterations: int


class Task:
    """A problem in safe units, and the way back to the caller's."""

    def __init__(self, data: Data, ridge: float, tol: float, max_iter: int) -> None:
        self.data, self.tol, self.max_iter = data, read_number("tol", tol), read_count("max_iter", max_iter)
        self.units = Units.shared(data)
        self.scaled = self.units.apply(data.without_idle_rows())
        self.design = Design(self.scaled)
        self.problem = LassoProblem(self.design, float(self.units.ridge_penalty(ridge)))
        self.intercept_for: Callable[[Array], float] = self._intercept_for
        self.rows = self.design.m

    @staticmethod
    def read(X: Input, y: Input, weights: Input, intercept: bool, ridge: float, tol: float, max_iter: int) -> "Task":
        if not is_dask(X):
            return Task(read_data(X, y, weights, intercept), ridge, tol, max_iter)
        from numerics.tall import reduce_rows

        reduced, moments = reduce_rows(X, y, weights, intercept)
        task = Task(reduced, ridge, tol, max_iter)
        task.data, task.rows = replace(reduced, intercept=bool(intercept)), moments.rows
        task.intercept_for = moments.intercept_for
        return task

    def default_grid(self, count: int = 100, depth: float | None = None) -> Array:
        depth = depth or (1e-3 if self.rows > self.data.n else 1e-2)
        units = self.units
        top = scaled(self.problem.lam_max, units.x + units.y + 2 * units.root) if self.problem.lam_max else 1.0
        if not 0 < top * depth < np.inf:
            raise ValueError("the penalties that suit X and y are outside the range of float64; rescale them")
        return top * np.geomspace(1, depth, count)

    def fit(self, lam: float, method: str, start: Input, step: float | None, callback: Callback) -> LassoFit:
        units, penalty = self.units, float(self.units.lasso_penalty(lam))
        w = np.zeros(self.data.n)
        if start is not None:
            w = scaled(self.data.split(read_theta("start", start, self.data))[1], units.x - units.y)

        def observe(iterate: Array) -> None:
            if callback:
                coef = units.original_coef(iterate)
                callback(self.data.join(self.intercept_for(coef), coef))

        if method == "auto":
            answer = next(self._solve(np.array([penalty]), w, observe if callback else None))
        elif method == "lars":
            answer = self._follow(Homotopy(self.problem, w), penalty, w, observe)
        elif method == "coordinate":
            answer = self._iterate(first_order.coordinate(self.design, penalty, w), method, penalty, w, observe)
        else:
            exponent, lipschitz = 2 * (units.x + units.root), first_order.lipschitz(self.design)
            length = 1 / (lipschitz or 1) if step is None else float(scaled(step, exponent))
            step = float(scaled(length, -exponent))
            with np.errstate(over="ignore", invalid="ignore"):
                answer = self._iterate(STEPPED[method](self.design, penalty, w, length), method, penalty, w, observe)
            if not np.isfinite(answer.gap):
                safe = scaled(1 / lipschitz, -exponent)
                raise ValueError(
                    f"step {step:.6g} diverges; a step of at most 1/L = {safe:.6g}, with L = ‖X‖₂², is safe"
                )
        return self._report(answer, lam, step)

    def path(self, lams: Array) -> LassoPath:
        order = np.argsort(-lams, kind="stable")
        answers = list(self._solve(self.units.lasso_penalty(lams[order]), np.zeros(self.data.n), None))
        fits = tuple(self._report(answers[k], float(lam)) for k, lam in zip(np.argsort(order), lams, strict=True))
        if failed := [fit for fit in fits if not fit.converged]:
            warn(
                f"the lasso path did not converge at {len(failed)} of {len(fits)} penalties: at lam = {failed[0].lam:.6g} "
                f"the gap is {failed[0].certificate:.3g}, against a tolerance of {self.tol:.3g}; raise max_iter or tol"
            )
        fields = ([getattr(fit, name) for fit in fits] for name in ("coef", "intercept", "certificate"))
        coefs, intercepts, certificates = map(np.array, fields)
        return LassoPath(lams, coefs, intercepts, certificates, fits)

    def _solve(self, lams: Array, w: Array, observe: Any) -> Iterator[Answer]:
        """The default method at falling penalties. Each way of solving hands what it cannot do to the next."""
        positive, done = lams[lams > 0], 0
        solver, homotopy = WorkingSet(self.problem, self.max_iter, observe), Homotopy(self.problem)
        try:
            if w.any() and len(positive):
                solver.begin_at(w, float(positive[0]))
            for w, gap in solver.descend(positive):  # noqa: B020
                answer = Answer(w, gap, "active set", solver.iterations)
                if not gap <= self.tol and solver.iterations < solver.allowed:
                    other = self._follow(homotopy, float(positive[done]), w, observe)
                    answer = other if not other.gap >= gap else answer
                yield answer
                done += 1
        except TooManyColumns:
            for lam in positive[done:].tolist():
                answer = self._iterate(first_order.restarted_fista(self.problem, lam, w), "fista", lam, w, observe)
                w = answer.w
                yield answer
        if len(positive) < len(lams):
            from numerics.direct import solve

            solution = solve(self.scaled, np.full(self.data.n, self.problem.ridge))
            yield from [Answer(solution.w, solution.backward_error, solution.method, 0)] * (len(lams) - len(positive))

    def _follow(self, homotopy: Homotopy, lam: float, w: Array, observe: Any) -> Answer:
        iterations = 0
        for w in islice(homotopy.descend(lam), self.max_iter):  # noqa: B020
            iterations += 1
            if observe:
                observe(w)
        return Answer(w, self.problem.gap_at(w, lam), "lars", iterations)

    def _iterate(self, iterates: Iterator[Array], method: str, lam: float, w: Array, observe: Any) -> Answer:
        """Run until the gap is small enough. The subgradient method need not descend, so its best iterate is kept."""
        least, iterations = np.inf, 0
        while True:
            correlations, squares = self.problem.measure(w)
            objective = float(squares / 2 + lam * np.abs(w).sum())
            if not np.isfinite(objective):
                return Answer(w, np.nan, method, iterations)
            if method != "subgradient" or objective < least:
                least, best, gap = objective, w, self.problem.gap(w, lam, correlations, squares)
            if gap <= self.tol or iterations == self.max_iter:
                return Answer(best, gap, method, iterations)
            w, iterations = next(iterates), iterations + 1
            if observe:
                observe(w)

    def _intercept_for(self, coef: Array) -> float:
        return float(scaled(self.design.intercept_for(scaled(coef, self.units.x - self.units.y)), self.units.y))

    def _report(self, answer: Answer, lam: float, step: float | None = None) -> LassoFit:
        coef = self.units.original_coef(answer.w)
        return LassoFit(
            coef=coef,
            intercept=self.intercept_for(coef) if self.data.intercept else 0.0,
            certificate=answer.gap,
            tolerance=self.tol,
            method=answer.method,
            iterations=answer.iterations,
            has_intercept=self.data.intercept,
            names=self.data.names,
            lam=lam,
            step=step,
        )
