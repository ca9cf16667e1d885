"""Choose the lasso penalty by cross-validation."""

import numbers
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from numerics.inputs import Array, Data, Indices, Input, read_count, read_data, read_grid
from numerics.l1 import MAX_ITER, TOLERANCE, path_task
from numerics.lasso_task import LassoFit, Task


@dataclass(frozen=True, kw_only=True, eq=False)
class LassoCVFit(LassoFit):
    """The lasso fit at `lam`, the one of `lams` with the least of `errors`, the mean squared held-out errors."""

    lams: Array = field(repr=False)
    errors: Array = field(repr=False)
    folds_converged: bool = field(repr=False)

    @property
    def converged(self) -> bool:
        return super().converged and self.folds_converged


class FoldErrors(NamedTuple):
    errors: Array  # Mean squared, a row per fold, in multiples of unit², so that they cannot overflow.
    unit: float
    held_out_weights: Array
    converged: bool


def lasso_cv(
    X: Input,
    y: Input,
    lams: Input = None,
    folds: Input = 5,
    tol: float = TOLERANCE,
    *,
    intercept: bool = True,
    weights: Input = None,
    max_iter: int = MAX_ITER,
    seed: int = 0,
) -> LassoCVFit:
    """Fit the lasso at the penalty that best predicts held-out rows. `lams` defaults as in `lasso_path`.

    `folds` is a number of folds, drawn at random from `seed`, or a list of (training rows, test rows). The loss is a
    sum, so each fold's penalty is lam times its share of the total weight.
    """
    data = read_data(X, y, weights, intercept)
    task = Task(data, tol, max_iter)
    lams = task.default_grid() if lams is None else read_grid(lams)
    splits = _random_folds(data, folds, seed) if isinstance(folds, numbers.Real) else folds
    errors, unit, shares, converged = fold_errors(data, lams, splits, tol, max_iter)
    mean = shares @ errors / shares.sum()
    fit = task.fit(float(lams[np.argmin(mean)]))
    fit.warn_unless_converged("lasso_cv", "raise max_iter or tol")
    with np.errstate(over="ignore"):
        return LassoCVFit(**vars(fit), lams=lams, errors=mean * unit * unit, folds_converged=converged)


def fold_errors(data: Data, lams: Array, splits: Input, tol: float, max_iter: int) -> FoldErrors:
    unit = float(np.abs(data.y).max()) or 1.0
    errors, shares, converged = [], [], True
    for number, split in enumerate(splits):
        train, test = (data.rows(rows) for rows in _read_split(split, number, data.m))
        if not (train.total_weight and test.total_weight):
            raise ValueError(f"folds[{number}] must have rows of positive weight both to train on and to test")
        path = path_task(train, lams, tol, max_iter).path(lams * (train.total_weight / data.total_weight))
        squares = ((path.predict(test.X) - test.y) / unit) ** 2
        errors.append(np.average(squares, axis=1, weights=test.weights))
        shares.append(test.total_weight)
        converged &= path.converged
    if not errors:
        raise ValueError("folds is empty")
    return FoldErrors(np.array(errors), unit, np.array(shares), converged)


def _random_folds(data: Data, folds: Input, seed: int) -> list[tuple[Indices, Indices]]:
    count = read_count("folds", folds, least=2)
    rows = np.flatnonzero(data.weigh(np.ones(data.m)))
    if count > len(rows):
        raise ValueError(f"folds is {count}, but X has only {len(rows)} rows of positive weight")
    tests = np.array_split(np.random.default_rng(seed).permutation(rows), count)
    return [(np.setdiff1d(rows, test), test) for test in tests]


def _read_split(split: Input, number: int, m: int) -> tuple[Indices, Indices]:
    try:
        train, test = (np.arange(m)[np.asarray(rows)] for rows in split)
    except (TypeError, ValueError, IndexError):
        raise ValueError(f"folds[{number}] must be a pair (training rows, test rows) of indices below {m}") from None
    return train, test
