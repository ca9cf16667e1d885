"""Turn what callers pass into checked float64 arrays, or say which argument is wrong and where."""

import numbers
import sys
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
# An Array or a SciPy csr_array, whose stubs lose track of the type across a product.
Matrix: TypeAlias = Any
# Lists, NumPy arrays, pandas objects, sparse matrices and Dask arrays share no static type.
Input: TypeAlias = Any
Names: TypeAlias = tuple[str, ...] | None

EPS = float(np.finfo(np.float64).eps)
# A sparse matrix of no more cells than this is treated as the dense one that it equals.
SMALL_SPARSE = 2**18


@dataclass(frozen=True)
class Data:
    """One regression problem. The arrays may be the caller's own, so nothing writes to them."""

    X: Matrix
    y: Array
    weights: Array | None
    intercept: bool
    names: Names = None

    @property
    def m(self) -> int:
        return int(self.X.shape[0])

    @property
    def n(self) -> int:
        return int(self.X.shape[1])

    @property
    def total_weight(self) -> float:
        return float(self.m if self.weights is None else self.weights.sum())

    def weigh(self, v: Array) -> Array:
        return v if self.weights is None else self.weights * v

    def rows(self, chosen: Indices) -> "Data":
        weights = None if self.weights is None else self.weights[chosen]
        return replace(self, X=self.X[chosen], y=self.y[chosen], weights=weights)

    def without_idle_rows(self) -> "Data":
        """A row of weight zero is no part of the problem."""
        return self if self.weights is None or self.weights.all() else self.rows(np.flatnonzero(self.weights))

    def checked(self) -> "Data":
        """Finish what `read_data(..., defer=True)` left: X becomes contiguous float64 and is known to be finite."""
        data = self.packed()
        require_finite("X", data.X, self.names)
        return data

    def packed(self) -> "Data":
        return replace(self, X=_packed(self.X))

    def split(self, theta: Array) -> tuple[float, Array]:
        return (float(theta[0]), theta[1:]) if self.intercept else (0.0, theta)

    def join(self, b: float, w: Array) -> Array:
        return np.concatenate([[b], w]) if self.intercept else w.copy()


def read_data(X: Input, y: Input, weights: Input, intercept: bool, *, defer: bool = False) -> Data:
    """Check a problem. With `defer`, X is neither copied nor scanned, for a solver that reads it block by block."""
    matrix = _table(X)
    m, n = matrix.shape
    if m * n <= SMALL_SPARSE:
        matrix = dense(matrix)
    data = Data(matrix, read_vector("y", y, m), read_weights(weights, m), read_flag(intercept), column_names(X))
    _require_same_order(X=X, y=y, weights=weights)
    return data if defer else data.checked()


def read_flag(intercept: bool) -> bool:
    if intercept not in (True, False):
        raise ValueError(f"intercept must be True or False, not {intercept!r}")
    return bool(intercept)


def read_matrix(X: Input) -> Matrix:
    """A 1-D X is one column."""
    return _packed(_table(X))


def _table(X: Input) -> Matrix:
    matrix: Input = X if sparse.issparse(X) else _as_numbers("X", X)
    if matrix.ndim == 1:
        matrix = matrix.reshape((matrix.shape[0], 1))
    require_table(matrix.shape)
    if isinstance(matrix, np.ndarray):
        return matrix
    _require_real("X", matrix.dtype)
    # SciPy sorts and merges entries in place as it sees fit, so it works on a copy.
    stored = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    stored.sum_duplicates()
    return stored


def _packed(X: Matrix) -> Matrix:
    if not isinstance(X, np.ndarray):
        return X
    return np.asarray(X, dtype=np.float64, order="F" if X.flags.f_contiguous else "C")


def read_features(X: Input, n: int, names: Names) -> Matrix:
    """New rows for a model of n columns. Named columns are matched by name; a 1-D X is one row unless n is 1."""
    X = [X] if isinstance(X, numbers.Real) else X
    matrix, given = read_matrix(X), column_names(X)
    if n > 1 and np.ndim(X) == 1 and matrix.shape[0] == n:
        matrix, given = dense(matrix).T, tuple(map(str, X.index)) if _is_pandas(X) else None
    if matrix.shape[1] != n:
        raise ValueError(f"X must have the {n} columns that were fitted, but its shape is {np.shape(X)}")
    require_finite("X", matrix, given)
    if names is None or given is None or given == names:
        return matrix
    if set(given) != set(names) or len(set(names)) < n:
        raise ValueError(f"X has the columns {list(given)}, but the columns fitted were {list(names)}")
    return matrix[:, [given.index(name) for name in names]]


def require_table(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"X must have one or two dimensions, but its shape is {shape}")
    if 0 in shape:
        raise ValueError(f"X is empty: it has {shape[0]} rows and {shape[1]} columns")


def read_vector(name: str, value: Input, length: int, counted: str = "rows") -> Array:
    vector = as_floats(name, value)
    require_length(name, vector.shape, length, counted)
    vector = np.ascontiguousarray(vector.reshape(-1))
    require_finite(name, vector)
    return vector


def require_length(name: str, shape: tuple[int, ...], length: int, counted: str = "rows") -> None:
    if not shape or shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a vector or a single column, but its shape is {shape}")
    if shape[0] != length:
        raise ValueError(f"{name} has {shape[0]} entries but X has {length} {counted}")


def read_weights(weights: Input, m: int) -> Array | None:
    if weights is None:
        return None
    vector = read_vector("weights", weights, m)
    require_not_negative("weights", vector)
    if not vector.any():
        raise ValueError("weights are all zero, which leaves no data")
    with np.errstate(over="ignore"):
        if not np.isfinite(vector.sum()):
            raise ValueError("weights add up to more than float64 can hold; rescale them")
    return vector


def read_theta(name: str, theta: Input, data: Data) -> Array:
    vector = np.atleast_1d(as_floats(name, theta))
    size = data.n + data.intercept
    if vector.shape not in ((size,), (size, 1)):
        layout = "the intercept, then one per column of X" if data.intercept else "one per column of X"
        raise ValueError(f"{name} must have {size} entries ({layout}), but its shape is {vector.shape}")
    return read_vector(name, vector, size).copy()


def read_number(name: str, value: Input, *, positive: bool = False) -> float:
    """One finite number that is not negative."""
    array = as_floats(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but its shape is {array.shape}")
    require_finite(name, array)
    require_not_negative(name, array)
    if positive and array == 0:
        raise ValueError(f"{name} must be positive, but it is 0")
    return float(array)


def read_count(name: str, value: Input, least: int = 0) -> int:
    if not isinstance(value, numbers.Real) or not float(value).is_integer() or float(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(float(value))


def read_penalties(lam: Input, n: int) -> Array:
    """One penalty per column, from a number or a vector."""
    if np.ndim(lam) == 0:
        return np.full(n, read_number("lam", lam))
    vector = read_vector("lam", lam, n, "columns")
    require_not_negative("lam", vector)
    return vector


def read_grid(lams: Input, name: str = "lams") -> Array:
    grid = np.atleast_1d(as_floats(name, lams))
    if grid.ndim != 1 or not grid.size:
        raise ValueError(f"{name} must be a list of one or more penalties, but its shape is {grid.shape}")
    require_finite(name, grid)
    require_not_negative(name, grid)
    return grid.copy()


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def as_floats(name: str, value: Input) -> Array:
    return _as_numbers(name, value).astype(np.float64, copy=False)


def _as_numbers(name: str, value: Input) -> NDArray[Any]:
    """An array of booleans, integers or floats, without a copy where the caller already has one."""
    if value is None:
        raise ValueError(f"{name} must hold numbers, but it is None")
    if is_dask(value):
        raise ValueError(
            f"{name} is a Dask array, which only least_squares, ridge, lasso, lasso_path and elastic_net take, "
            f"and only with a Dask X; pass {name}.compute() if it fits in memory"
        )
    if sparse.issparse(value):
        value = dense(value)
    elif _is_pandas(value):
        value = _from_pandas(name, value)
    elif np.ma.isMaskedArray(value):
        value = np.where(np.ma.getmaskarray(value), np.nan, value.data)
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    _require_real(name, array.dtype)
    try:
        return array if np.can_cast(array.dtype, np.float64) else array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(_first_non_number(name, array.astype(object), None)) from None


def require_finite(name: str, values: Matrix, names: Names = None, first_row: int = 0) -> None:
    stored = values if isinstance(values, np.ndarray) else values.data
    flat = stored.ravel(order="K")
    with np.errstate(all="ignore"):
        if np.isfinite(flat @ flat) or np.isfinite(flat).all():  # The product is quick, but may overflow.
            return
    where = tuple(np.argwhere(~np.isfinite(stored))[0])
    found = "NaN" if np.isnan(stored[where]) else "infinite"
    if not isinstance(values, np.ndarray):
        where = tuple(axis[where] for axis in values.tocoo().coords)
    raise ValueError(f"{name} is {found}{_place(where, names, first_row)}")


def require_not_negative(name: str, values: Array, first_row: int = 0) -> None:
    if (values < 0).any():
        where = tuple(np.argwhere(values < 0)[0])
        raise ValueError(f"{name} must not be negative, but is {values[where]:g}{_place(where, None, first_row)}")


def column_names(X: Input) -> Names:
    if hasattr(X, "columns"):
        return tuple(map(str, X.columns))
    return (str(X.name),) if _is_pandas(X) and X.name is not None else None


def is_dask(value: Input) -> bool:
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(value, module.Array)


def dense(X: Matrix) -> Array:
    return X if isinstance(X, np.ndarray) else np.asarray(X.toarray())


def _is_pandas(value: Input) -> bool:
    module = sys.modules.get("pandas")
    return module is not None and isinstance(value, module.DataFrame | module.Series)


def _from_pandas(name: str, table: Input) -> Input:
    dtypes = list(table.dtypes) if table.ndim == 2 else [table.dtype]
    for label, dtype in zip(column_names(table) or [None], dtypes, strict=False):
        _require_real(name if label is None else f"column {label!r} of {name}", dtype)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes):
        return table.to_numpy()
    try:
        return table.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        cells = table.astype(object).where(table.notna(), np.nan).to_numpy()
    try:
        return cells.astype(np.float64)
    except (TypeError, ValueError):
        raise ValueError(_first_non_number(name, cells, column_names(table))) from None


def _require_real(name: str, dtype: Any) -> None:
    if dtype.kind in "cmMV":
        raise ValueError(f"{name} must hold real numbers, not {dtype}")


def _require_same_order(**arguments: Input) -> None:
    """Rows are paired by position, which is almost surely unmeant if pandas has the same labels in two orders."""
    labelled = [(name, value.index) for name, value in arguments.items() if _is_pandas(value)]
    for name, index in labelled[1:]:
        first, reference = labelled[0]
        if not index.equals(reference) and set(index) == set(reference):
            raise ValueError(
                f"{name} has the row labels of {first} in another order; pass {name}.loc[{first}.index] to pair "
                f"rows by label, or {name}.to_numpy() to pair them by position"
            )


def _first_non_number(name: str, cells: NDArray[np.object_], names: Names) -> str:
    for where, cell in np.ndenumerate(cells):
        try:
            float(cell)
        except (TypeError, ValueError, OverflowError):
            return f"{name} must hold numbers, but is {cell!r:.40}{_place(where, names)}"
    return f"{name} must hold numbers"


def _place(where: tuple[Any, ...], names: Names, first_row: int = 0) -> str:
    if len(where) == 2:
        label = f" ({names[where[1]]!r})" if names else ""
        return f" at row {where[0] + first_row}, column {where[1]}{label}"
    return f" at position {where[0] + first_row}" if where else ""
