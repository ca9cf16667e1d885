"""Every operator, with its meaning and its shape rule."""

from collections.abc import Callable

from derivations.terms.shapes import ONE, SCALAR, Shape, ShapeError, Size
from derivations.terms.term import OPERATORS, SYMBOLS, Operator, Term, as_size

ELEMENTWISE = ("exp", "log", "sqrt", "abs", "sign", "sigmoid", "sin", "cos", "tanh", "sinh", "cosh")
ORDERS = ("le", "lt", "ge", "gt")  # entry by entry; a scalar is compared with every entry
LOEWNER = ("preceq", "prec", "succeq", "succ")  # the difference is symmetric and (semi)definite
RELATIONS = ("eq", "ne", *ORDERS, *LOEWNER)  # two matrices are `ne` when some entry differs


def _need(holds: bool, problem: Callable[[], str]) -> None:
    if not holds:
        raise ShapeError(problem())


def _declared(term: Term) -> Shape:
    return Shape(*term.data[-3:])


def _first(term: Term) -> Shape:
    return term.args[0].shape


def _joined(shapes: list[Shape], verb: str) -> Shape:
    first = shapes[0]
    for other in shapes[1:]:
        if other != first:
            raise ShapeError(f"cannot {verb} shapes {first} and {other}")
    origin = min(shape.origin[0] for shape in shapes), min(shape.origin[1] for shape in shapes)
    return first if origin == first.origin else Shape(first.rows, first.cols, origin)


def _alike(verb: str) -> Callable[[Term], Shape]:
    return lambda term: _joined([arg.shape for arg in term.args], verb)


def _broadcast(term: Term) -> Shape:
    return _joined([arg.shape for arg in term.args if not arg.shape.is_scalar] or [SCALAR], "pair the entries of")


def _product(term: Term) -> Shape:
    left, right = (arg.shape for arg in term.args)
    if left.is_scalar or right.is_scalar:
        return right if left.is_scalar else left
    _need(left.cols == right.rows, lambda: f"cannot multiply shapes {left} and {right}")
    return Shape(left.rows, right.cols, (left.origin[0], right.origin[1]))


def _square(term: Term) -> Shape:
    _need(_first(term).is_square, lambda: f"{term.op.replace('_', ' ')} needs a square matrix, not {_first(term)}")
    return _first(term)


def _vector(term: Term) -> Shape:
    _need(_first(term).is_vector, lambda: f"{term.op} needs a vector, not a {_first(term)} matrix")
    return _first(term)


def _scalar(term: Term, role: str) -> Shape:
    _need(term.shape.is_scalar, lambda: f"{role} must be a scalar, not {term.shape}")
    return SCALAR


def _of_scalars(term: Term) -> Shape:
    for arg in term.args:
        _scalar(arg, f"the argument of a {term.op}")
    return SCALAR


def _to_scalar(rule: Callable[[Term], object]) -> Callable[[Term], Shape]:
    def shape(term: Term) -> Shape:
        rule(term)
        return SCALAR

    return shape


def _to_statement(rule: Callable[[Term], object]) -> Callable[[Term], None]:
    def shape(term: Term) -> None:
        rule(term)

    return shape


def _matrix_power(term: Term) -> Shape:
    as_size(term.args[1])
    return _square(term)


def _diag(term: Term) -> Shape:
    column = _vector(term) if _vector(term).is_column else _first(term).T
    return Shape(column.rows, column.rows, (column.origin[0],) * 2)


def _kron(term: Term) -> Shape:
    left, right = (arg.shape for arg in term.args)
    return Shape((left.rows * right.rows).expand(), (left.cols * right.cols).expand())


def _selection(term: Term) -> Shape:
    for position in term.args[1:]:
        as_size(position)
    whole = _first(term)
    if term.op == "row":
        return Shape(ONE, whole.cols, (1, whole.origin[1]))
    return Shape(whole.rows, ONE, (whole.origin[0], 1)) if term.op == "column" else SCALAR


def _over_indices(term: Term) -> Shape:
    _need(all(var.op == "index" for var in term.bound), lambda: f"{term.op} must run over an index")
    return term.body.shape if term.op == "sum" else _scalar(term.body, f"each term of a {term.op}")


def _axis(index: Term) -> tuple[Size, int]:
    low, high = map(as_size, index.args)
    _need(all(var.op == "size" for limit in index.args for var in limit.free), lambda: "a shape cannot vary")
    return high - low + 1, int(low) if low.is_Integer else 1


def _build(term: Term) -> Shape:
    _over_indices(term)
    (rows, first_row), (cols, first_col) = map(_axis, term.bound)
    _need(term.bound[0] != term.bound[1], lambda: "rows and columns need different indices")
    return Shape(rows, cols, (first_row, first_col))


def _stack(term: Term) -> Shape:
    shapes = [arg.shape if term.op == "vstack" else arg.shape.T for arg in term.args]
    _need(
        len({shape.cols for shape in shapes}) == 1, lambda: f"blocks {', '.join(str(a.shape) for a in term.args)} clash"
    )
    stacked = Shape(sum(shape.rows for shape in shapes), shapes[0].cols, (1, shapes[0].origin[1]))
    return stacked if term.op == "vstack" else stacked.T


def _cases(term: Term) -> Shape:
    _need(all(arg.is_statement for arg in term.args[1::2]), lambda: "each case needs a condition")
    return _joined([arg.shape for arg in term.args[::2]], "choose between")


def _at_points(term: Term) -> Shape:
    """For (x, f, *points): x is a real symbol and every point has its shape."""
    _need(term.args[0].op == "symbol", lambda: f"the variable of {term.op} must be a real symbol")
    return _joined([arg.shape for arg in (term.args[0], *term.args[2:])], "use as one variable")


def _of_function(term: Term) -> Shape:
    _at_points(term)
    return _scalar(term.body, "the function")


def _derivative(term: Term) -> Shape:
    variable, value = _at_points(term), term.body.shape
    if value.is_scalar or variable.is_scalar:
        return variable if value.is_scalar else value
    _need(value.is_column and variable.is_column, lambda: f"the derivative of {value} by {variable} is not a matrix")
    return Shape(value.rows, variable.rows, (value.origin[0], variable.origin[0]))


def _covariance(term: Term) -> Shape:
    left, right = (arg.shape for arg in term.args)
    _need(left.is_column and right.is_column, lambda: "a covariance needs column vectors")
    return Shape(left.rows, right.rows, (left.origin[0], right.origin[0]))


def _connective(term: Term) -> None:
    _need(all(var.op in SYMBOLS and var.op != "size" for var in term.bound), lambda: "cannot quantify over that")
    _need(all(arg.is_statement for arg in term.args[len(term.bound) :]), lambda: f"{term.op} needs statements")


def _loewner(term: Term) -> None:
    _alike("compare")(term)
    _square(term)


def _iteration(term: Term) -> None:
    _joined([_at_points(term), term.body.shape], "iterate")


OPERATORS.update(
    # Leaves.
    number=Operator(lambda term: SCALAR),  # data: a Fraction, never negative
    pi=Operator(lambda term: SCALAR),
    symbol=Operator(_declared),  # data: name, rows, cols, origin
    random=Operator(_declared),  # a random variable; the same data
    size=Operator(lambda term: SCALAR),  # a positive integer
    index=Operator(_to_scalar(lambda term: [*map(as_size, term.args)])),  # an integer within (low, high), both included
    identity=Operator(_declared),  # data: rows, cols, origin
    zeros=Operator(_declared),
    ones=Operator(_declared),
    # Arithmetic.
    add=Operator(_alike("add")),
    neg=Operator(_first),
    mul=Operator(_product),  # two factors: the matrix product, or scaling where one is 1×1
    div=Operator(_broadcast),  # entry by entry, like the next four
    pow=Operator(_broadcast),
    hadamard=Operator(_broadcast),
    max=Operator(_broadcast),
    min=Operator(_broadcast),
    **{name: Operator(_first) for name in ELEMENTWISE},
    softmax=Operator(_vector),
    **{name: Operator(_first) for name in ("floor", "ceiling", "arcsin", "arccos", "arctan")},  # entry by entry
    factorial=Operator(_of_scalars),  # of a whole number that is not negative
    binomial=Operator(_of_scalars),  # (n, k): both whole, n not negative; 0 unless 0 ≤ k ≤ n
    # Linear algebra.
    transpose=Operator(lambda term: _first(term).T),
    inverse=Operator(_square),
    pinv=Operator(lambda term: _first(term).T),
    matrix_power=Operator(_matrix_power),  # to a whole number
    expm=Operator(_square),
    trace=Operator(_to_scalar(_square)),
    det=Operator(_to_scalar(_square)),
    rank=Operator(_to_scalar(_first)),
    eigmax=Operator(_to_scalar(_square)),  # the extreme eigenvalues of a symmetric matrix
    eigmin=Operator(_to_scalar(_square)),
    norm=Operator(_to_scalar(_first)),  # data: 1, 2 or "inf" over all entries (2 is Frobenius), or "spectral"
    diag=Operator(_diag),  # vector to matrix
    diagonal=Operator(lambda term: Shape(_square(term).rows, ONE, (_first(term).origin[0], 1))),  # matrix to column
    kron=Operator(_kron),
    vec=Operator(lambda term: Shape((_first(term).rows * _first(term).cols).expand())),  # the columns, stacked
    vstack=Operator(_stack),
    hstack=Operator(_stack),
    # Indices. A selection's data is the origin that its positions count from.
    entry=Operator(_selection),
    row=Operator(_selection),
    column=Operator(_selection),
    build=Operator(_build, binds=2),  # (i, j, the entry at i and j)
    sum=Operator(_over_indices, binds=1),  # 0 over an empty range
    product=Operator(_over_indices, binds=1),
    largest=Operator(_over_indices, binds=1),
    smallest=Operator(_over_indices, binds=1),
    # Functions.
    indicator=Operator(_to_scalar(_connective)),
    cases=Operator(_cases),  # (value, condition, ..., value, condition): the first that holds; undefined if none does
    call=Operator(_declared),  # an unspecified function of its arguments; data: name, rows, cols, origin
    named=Operator(_first),  # (value, *shown arguments): means its value and prints as its name
    derivative=Operator(
        _derivative, binds=1
    ),  # (x, f, point): shaped like x for scalar f; else like f, or the Jacobian
    directional=Operator(_of_function, binds=1),  # (x, f, point, d): the limit of (f(point + t d) - f(point))/t, t ↓ 0
    expect=Operator(_first),  # over every random symbol
    covariance=Operator(_covariance),
    # Statements.
    eq=Operator(_to_statement(_alike("equate"))),
    ne=Operator(_to_statement(_alike("compare"))),
    **{name: Operator(_to_statement(_broadcast)) for name in ORDERS},
    **{name: Operator(_loewner) for name in LOEWNER},
    **{name: Operator(_connective) for name in ("and", "or", "not", "implies", "iff")},  # an empty `or` is falsity
    forall=Operator(_connective, binds=1),
    exists=Operator(_connective, binds=1),
    symmetric=Operator(_to_statement(_square)),
    invertible=Operator(_to_statement(_square)),
    full_column_rank=Operator(_to_statement(_first)),
    convex=Operator(_to_statement(_of_function), binds=1),  # (x, f), over all real x
    strictly_convex=Operator(_to_statement(_of_function), binds=1),
    differentiable=Operator(_to_statement(_at_points), binds=1),  # (x, f, point)
    minimises=Operator(_to_statement(_of_function), binds=1),  # (x, f, point): f(point) ≤ f(x) for all x
    subgradient=Operator(_to_statement(_of_function), binds=1),  # (x, f, point, g): f(x) ≥ f(point) + <g, x - point>
    converges=Operator(_iteration, binds=1),  # (x, step, limit): x ← step tends to the limit from every start
)
