"""Run the lasso's methods on one data set, in safe units, and report in the caller's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from numerics import first_order
from numerics.design import safe_design
from numerics.direct import solve
from numerics.duality import LassoProblem
from numerics.fits import Callback, Fit, warn
from numerics.inputs import Array, Data, Input, read_count, read_features, read_number, read_theta
from numerics.lars import Homotopy
from numerics.reduction import Moments
from numerics.units import scaled
from numerics.working_set import TooManyColumns, WorkingSet

STEPPED = {"subgradient": first_order.subgradient, "ista": first_order.ista, "fista": first_order.fista}
# Of a sparse X, the most that is filled in to certify an answer.
MOST_DENSE_CELLS = 2**24

Observer: TypeAlias = Callable[[Array], None] | None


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


class Answer(NamedTuple):
    w: Array
    gap: float
    method: str
    iterations: int


class Task:
    """`data` may be unchecked. Where it is the triangle of taller data, `source` has their moments."""

    def __init__(
        self, data: Data, tol: float, max_iter: int, ridge: float = 0.0, source: Moments | None = None
    ) -> None:
        self.tol, self.max_iter = read_number("tol", tol), read_count("max_iter", max_iter)
        self.data, self.source = data, source
        self.units, self.scaled, self.design = safe_design(replace(data, intercept=False) if source else data)
        self.problem = LassoProblem(self.design, float(self.units.ridge_penalty(ridge)))

    def default_grid(self, count: int = 100, depth: float | None = None) -> Array:
        rows = self.source.rows if self.source else self.design.m
        depth = depth or (1e-3 if rows > self.data.n else 1e-2)
        units = self.units
        top = scaled(self.problem.lam_max, units.x + units.y + 2 * units.root) if self.problem.lam_max else 1.0
        if not 0 < top * depth < np.inf:
            raise ValueError("the penalties that suit X and y are outside the range of float64; rescale them")
        return top * np.geomspace(1, depth, count)

    def fit(
        self,
        lam: float,
        method: str = "auto",
        start: Input = None,
        step: float | None = None,
        callback: Callback = None,
    ) -> LassoFit:
        penalty, w = float(self.units.lasso_penalty(lam)), np.zeros(self.data.n)
        if start is not None:
            w = scaled(self.data.split(read_theta("start", start, self.data))[1], self.units.x - self.units.y)
        observe = self._observer(callback)
        if method == "auto":
            answer = next(self._solve(np.array([penalty]), w, observe))
        elif method == "lars":
            answer = self._follow(Homotopy(self.problem, w), penalty, w, observe)
        elif method == "coordinate":
            answer = self._iterate(first_order.coordinate(self.design, penalty, w), method, penalty, w, observe)
        else:
            answer, step = self._step(method, penalty, w, step, observe)
        return self._report(answer, lam, step)

    def path(self, lams: Array) -> LassoPath:
        order = np.argsort(-lams, kind="stable")
        answers = list(self._solve(self.units.lasso_penalty(lams[order]), np.zeros(self.data.n), None))
        fits = tuple(self._report(answers[k], float(lam)) for k, lam in zip(np.argsort(order), lams, strict=True))
        if failed := [fit for fit in fits if not fit.converged]:
            warn(
                f"the lasso path did not converge at {len(failed)} of {len(fits)} penalties: at lam = "
                f"{failed[0].lam:.6g} the gap is {failed[0].certificate:.3g}, against a tolerance of {self.tol:.3g}; "
                "raise max_iter or tol"
            )
        fields = ([getattr(fit, name) for fit in fits] for name in ("coef", "intercept", "certificate"))
        coefs, intercepts, certificates = map(np.array, fields)
        return LassoPath(lams, coefs, intercepts, certificates, fits)

    def _solve(self, lams: Array, w: Array, observe: Observer) -> Iterator[Answer]:
        """The default method at falling penalties. Each way of solving hands what it cannot do to the next."""
        positive, done = lams[lams > 0].tolist(), 0
        solver, homotopy = WorkingSet(self.problem, self.max_iter, observe), Homotopy(self.problem)
        try:
            if w.any() and positive:
                solver.begin_at(w, positive[0])
            for w, gap in solver.descend(np.array(positive)):
                answer = Answer(w, self._sharpen(w, positive[done], gap), "active set", solver.iterations)
                if not answer.gap <= self.tol and solver.iterations < solver.allowed:
                    other = self._follow(homotopy, positive[done], w, observe)
                    answer = answer if answer.gap <= other.gap else other
                yield answer
                done += 1
        except TooManyColumns:
            for lam in positive[done:]:
                answer = self._iterate(first_order.restarted_fista(self.problem, lam, w), "fista", lam, w, observe)
                w = answer.w
                yield answer
        if len(positive) < len(lams):
            solution = solve(self.scaled, np.full(self.data.n, self.problem.ridge))
            yield from [Answer(solution.w, solution.backward_error, solution.method, 0)] * (len(lams) - len(positive))

    def _follow(self, homotopy: Homotopy, lam: float, start: Array, observe: Observer) -> Answer:
        w, iterations = start, 0
        for w in islice(homotopy.descend(lam), self.max_iter):
            iterations += 1
            if observe:
                observe(w)
        gap = self.problem.gap(w, lam, *self.problem.measure(w))
        return Answer(w, self._sharpen(w, lam, gap), "lars", iterations)

    def _sharpen(self, w: Array, lam: float, gap: float) -> float:
        """The plain gap, unless it fails only for want of a better dual point."""
        affordable = isinstance(self.data.X, np.ndarray) or self.design.m * np.count_nonzero(w) <= MOST_DENSE_CELLS
        if gap > self.tol > 0 and lam and affordable and (sharp := self.problem.sharp_gap(w, lam)) <= self.tol:
            return sharp
        return gap

    def _step(self, method: str, lam: float, w: Array, step: float | None, observe: Observer) -> tuple[Answer, float]:
        exponent = 2 * (self.units.x + self.units.root)
        safe = 1 / (first_order.lipschitz(self.design) or 1)
        length = safe if step is None else float(scaled(step, exponent))
        with np.errstate(over="ignore", invalid="ignore"):
            answer = self._iterate(STEPPED[method](self.design, lam, w, length), method, lam, w, observe)
        if length > safe and not np.isfinite(answer.gap):
            raise ValueError(
                f"step {step:.6g} diverges; a step of at most 1/L = {scaled(safe, -exponent):.6g} is safe, "
                "where L = ‖X‖₂²"
            )
        return answer, float(scaled(length, -exponent))

    def _iterate(self, iterates: Iterator[Array], method: str, lam: float, w: Array, observe: Observer) -> Answer:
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
                return Answer(best, self._sharpen(best, lam, gap), method, iterations)
            w, iterations = next(iterates), iterations + 1
            if observe:
                observe(w)

    def _observer(self, callback: Callback) -> Observer:
        if callback is None:
            return None

        def observe(w: Array) -> None:
            callback(self.data.join(*self._original(w)))

        return observe

    def _original(self, w: Array) -> tuple[float, Array]:
        coef = self.units.original_coef(w)
        if not self.data.intercept:
            return 0.0, coef
        if self.source:
            return self.source.intercept_for(coef), coef
        return float(scaled(self.design.intercept_for(w), self.units.y)), coef

    def _report(self, answer: Answer, lam: float, step: float | None = None) -> LassoFit:
        intercept, coef = self._original(answer.w)
        return LassoFit(
            coef=coef,
            intercept=intercept,
            certificate=answer.gap,
            tolerance=self.tol,
            method=answer.method,
            iterations=answer.iterations,
            has_intercept=self.data.intercept,
            names=self.data.names,
            lam=lam,
            step=step,
        )
