"""What each property that is given in words states of its subject."""

from derivations.terms import (
    Term,
    all_of,
    any_of,
    apply,
    definite,
    det,
    eq,
    filled,
    full_column_rank,
    invertible,
    ne,
    semidefinite,
    summation,
    symmetric,
    trace,
)
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.subjects import Property, Subject, upright
from verify.reading.notation.rewriting import listed


def _is_identity(square: Term, multiple: Term | None = None) -> Term:
    identity = filled("identity", square.shape)
    return eq(square, identity if multiple is None else multiple * identity)


def _gram(lines: Term) -> Term:
    return algebra.transposed(lines) * lines


def _orthogonal(it: Subject) -> Term:
    return _is_identity(_gram(it.square))


def _orthonormal(it: Subject) -> Term:
    plain = not it.said.part and it.members(it.said.subject) is None
    return _is_identity(_gram(upright(it.value) if plain else it.lines(usually="samples")))


def _full_rank(it: Subject) -> Term:
    return invertible(it.value) if it.value.shape.is_square else full_column_rank(it.value)


def _each_vector(it: Subject) -> Term:
    """As columns: the subject itself if it is a vector or a family of vectors, or else its rows or columns."""
    value = it.value
    return upright(value) if value.shape.is_vector and not value.is_scalar else it.lines(usually="")


def _total(it: Subject, total: int) -> Term:
    items = [it.of(item) for item in listed(it.said.subject)]
    if len(items) > 1:
        if not all(item.is_scalar and item.op != "entry" for item in items):
            raise UnsupportedError("it is not said whether each has this sum, or all together")
        return eq(sum(items[1:], items[0]), total)
    summed_across = total == 0 and it.said.part not in ("entries", "rows", "columns")
    return _sums(it, it.lines(usually="features") if summed_across else _each_vector(it), total)


def _sums(it: Subject, lines: Term, total: int) -> Term:
    sums = algebra.transposed(lines) * it.ones(lines)
    return eq(sums, it.ones(sums) if total else 0)


def _stochastic(it: Subject, *, by_rows: bool) -> Term:
    return all_of(it.square >= 0, _sums(it, it.square.T if by_rows else it.square, 1))


def _either_stochastic(it: Subject) -> Term:
    options = [
        Option(True, "the rows of a stochastic matrix sum to 1"),
        Option(False, "its columns do", 0.5, Trust.NEVER),
    ]
    return _stochastic(it, by_rows=it.scope.choices.choose("stochastic", options))


def _divisor(it: Subject, lines: Term, *, unbiased: bool) -> Term:
    """n or n − 1. A link that needs the less usual is not passed."""
    options = [Option(unbiased), Option(not unbiased, trust=Trust.NEVER, cost=0.5)]
    notes = {True: "a variance is divided by one less than the count", False: "a variance is divided by the count"}
    less = it.scope.choices.choose("divisor", [Option(o.answer, notes[o.answer], o.cost, o.trust) for o in options])
    count = it.count(lines)
    return count - 1 if less else count


def _unit_variance(it: Subject) -> Term:
    lines = it.lines(usually="features")
    divisor, count = _divisor(it, lines, unbiased=False), it.count(lines)
    if not any(h.property == "centred" and h.subject == it.said.subject for h in it.scope.context.hypotheses):
        sums = algebra.transposed(lines) * it.ones(lines)
        spread = _gram(lines) - sums * algebra.transposed(sums) / count
    else:
        spread = _gram(lines)
    return it.each_diagonal(_gram(lines) if it.said.property == "standardised" else spread, lambda x: eq(x, divisor))


def _centred(it: Subject) -> Term:
    return _sums(it, it.lines(usually="features"), 0)


def _whitened(it: Subject) -> Term:
    lines = it.lines(usually="features")
    return _is_identity(_gram(lines), _divisor(it, lines, unbiased=False))


def _among(it: Subject, *values: int) -> Term:
    return it.each_entry(it.value, lambda entry: any_of(*(eq(entry, value) for value in values)))


def _two_valued(it: Subject) -> Term:
    options = [Option(0, "binary values are 0 and 1"), Option(-1, "binary values are −1 and 1", 0.5, Trust.NEVER)]
    return _among(it, it.scope.choices.choose("binary", options), 1)


def _one_hot(it: Subject) -> Term:
    value = it.value
    lines = upright(value) if value.shape.is_vector and not value.is_scalar else it.lines(usually="samples")
    whole = it.each_entry(lines, lambda entry: any_of(eq(entry, 0), eq(entry, 1)))
    return all_of(whole, _sums(it, lines, 1))


def _intercept(it: Subject) -> Term:
    value, scope = it.value, it.scope
    if value.shape.is_vector:
        raise UnsupportedError("it is not said which entry is 1")
    scope.notes.append("the intercept is the first column")
    first = algebra.ONE_TERM if value.shape.origin[1] else algebra.ZERO
    return it.equals(it.ones(value), algebra.line(scope, value, first, column=True))


def _orthogonal_to(it: Subject) -> Term:
    first = it.lines(usually="") if it.said.part else upright(it.value)
    second = upright(it.detail())
    if first.is_scalar or second.is_scalar:
        first, second = (it.stack(node) or it.of(node) for node in it.said.nodes())
    if first.is_scalar or second.is_scalar:
        raise MisfitError("numbers are not orthogonal")
    return eq(it.times(algebra.transposed(upright(second)), upright(first)), 0)


def _eigenvector(it: Subject) -> Term:
    matrix, vector = algebra.squared(it.scope, it.detail(), "use as a square matrix"), it.value
    value = it.detail(1) if len(it.said.details) > 1 else it.unnamed(r"\lambda")
    if not (vector.shape.is_column and value.is_scalar) or vector.is_scalar:
        raise MisfitError("an eigenvector is a column")
    holds = it.equals(value * vector, it.times(matrix, vector))
    options = [Option(False), Option(True, "the eigenvector has unit length", 0.5, Trust.NEVER)]
    return all_of(
        holds, eq(_gram(it.value), 1) if it.scope.choices.choose("unit eigenvector", options) else ne(it.value, 0)
    )


def _fit(it: Subject) -> Term:
    """(XᵀX)⁻¹Xᵀ."""
    design = it.detail()
    if design.is_scalar:
        raise MisfitError("a design is a matrix")
    return it.times(algebra.inverse(it.scope, _gram(design)), design.T)


def _hat(it: Subject) -> Term:
    return it.times(it.detail(), _fit(it))


def _least_squares(it: Subject, meaning: Term) -> Term:
    it.scope.notes.append(f"least squares fits {it.detail().latex()} with no further term")
    found = it.equals(meaning, it.stack(it.said.subject))
    return all_of(found, full_column_rank(it.detail()))


def _points(it: Subject) -> tuple[Term, Term]:
    inputs, outputs = (it.stack(node) for node in it.said.details)
    if inputs is None or outputs is None or not inputs.shape.is_column:
        raise UnsupportedError("a line is fitted to numbers")
    return algebra.alike(it.scope, "pair", inputs, outputs)


def _line(it: Subject) -> tuple[Term, Term]:
    """The intercept and the slope."""
    it.scope.notes.append("least squares fits a line with an intercept")
    x, y = _points(it)
    ones, count = it.ones(x), it.count(x)
    slope = (count * (x.T * y) - (x.T * ones) * (y.T * ones)) / (count * (x.T * x) - (x.T * ones) ** 2)
    return (y.T * ones - slope * (x.T * ones)) / count, slope


def _on_line(it: Subject) -> Term:
    (intercept, slope), x = _line(it), _points(it)[0]
    return intercept * it.ones(x) + slope * x


def _complement(it: Subject, projection: Term) -> Term:
    return filled("identity", projection.shape) - projection


def _centring(it: Subject) -> Term:
    ones = it.ones(it.square)
    return it.equals(_complement(it, ones * ones.T / it.count(ones)))


def _family(it: Subject) -> tuple[Term, Term, Term]:
    """An index, the member at it, and the mean."""
    found = it.members(it.said.details[0])
    assert found is not None
    index, member = found
    return index, member, summation(index, member) / index.args[1]


def _sample_variance(it: Subject) -> Term:
    stack = it.stack(it.said.details[0])
    if stack is None or not stack.shape.is_column:
        raise UnsupportedError("only numbers have a sample variance")
    count = it.count(stack)
    spread = _gram(stack) - (stack.T * it.ones(stack)) ** 2 / count
    return all_of(it.equals(spread / _divisor(it, stack, unbiased=True)), count > 1)


PROPERTIES: dict[str, Property] = {
    "symmetric": lambda it: symmetric(it.square),
    "skew-symmetric": lambda it: eq(it.square.T, -it.square),
    "positive definite": lambda it: definite(it.square),
    "positive semidefinite": lambda it: semidefinite(it.square),
    "negative definite": lambda it: definite(-it.square),
    "negative semidefinite": lambda it: semidefinite(-it.square),
    "invertible": lambda it: invertible(it.square),
    "idempotent": lambda it: eq(it.square * it.square, it.square),
    "a projection": lambda it: all_of(symmetric(it.square), eq(it.square * it.square, it.square)),
    "involutory": lambda it: _is_identity(it.square * it.square),
    "normal": lambda it: eq(it.square * it.square.T, it.square.T * it.square),
    "traceless": lambda it: eq(trace(it.square), 0),
    "of full column rank": lambda it: full_column_rank(it.value),
    "of full row rank": lambda it: full_column_rank(it.value.T),
    "of full rank": _full_rank,
    "linearly independent": lambda it: full_column_rank(it.lines(usually="")),
    "orthogonal": _orthogonal,
    "proper": lambda it: eq(det(it.square), 1),
    "orthonormal": _orthonormal,
    "mutually orthogonal": lambda it: it.zero_where(_gram(it.lines(usually="samples")), ne),
    "diagonal": lambda it: it.zero_where(it.value, ne),
    "lower triangular": lambda it: it.zero_where(it.value, lambda row, col: row < col),
    "upper triangular": lambda it: it.zero_where(it.value, lambda row, col: row > col),
    "strictly lower triangular": lambda it: it.zero_where(it.value, lambda row, col: row <= col),
    "strictly upper triangular": lambda it: it.zero_where(it.value, lambda row, col: row >= col),
    "positive on its diagonal": lambda it: it.each_diagonal(it.square, lambda entry: entry > 0),
    "row-stochastic": lambda it: _stochastic(it, by_rows=True),
    "column-stochastic": lambda it: _stochastic(it, by_rows=False),
    "stochastic": _either_stochastic,
    "with an intercept": _intercept,
    "of unit length": lambda it: it.each_diagonal(_gram(_each_vector(it)), lambda entry: eq(entry, 1)),
    "summing to one": lambda it: _total(it, 1),
    "summing to zero": lambda it: _total(it, 0),
    "centred": _centred,
    "of unit variance": _unit_variance,
    "of unit mean square": lambda it: it.each_diagonal(
        _gram(rows := it.lines(usually="features")), lambda x: eq(x, it.count(rows))
    ),
    "whole": lambda it: it.each_entry(it.value, lambda entry: eq(apply("floor", entry), entry)),
    "standardised": lambda it: all_of(_centred(it), _unit_variance(it)),
    "whitened": _whitened,
    "one-hot": _one_hot,
    "binary": lambda it: _among(it, 0, 1),
    "two-valued": _two_valued,
    "signs": lambda it: _among(it, -1, 1),
    "between 0 and 1": lambda it: all_of(it.value >= 0, it.value <= 1),
    "non-zero": lambda it: (
        it.each_entry(it.value, lambda x: ne(x, 0)) if it.said.part == "entries" else ne(it.value, 0)
    ),
    "positive": lambda it: it.value > 0,
    "non-negative": lambda it: it.value >= 0,
    "negative": lambda it: it.value < 0,
    "orthogonal to": _orthogonal_to,
    "parallel to": lambda it: it.equals(it.unnamed("c") * it.detail()),
    "as long as": lambda it: eq(_gram(upright(it.value)), _gram(upright(it.detail()))),
    "commuting with": lambda it: it.equals(it.times(it.detail(), it.square), it.times(it.square, it.detail())),
    "in the null space of": lambda it: eq(it.times(it.detail(), it.value), 0),
    "in the range of": lambda it: it.equals(it.detail() * it.unnamed("c", it.detail())),
    "an eigenvector": _eigenvector,
    "the inverse": lambda it: all_of(it.equals(algebra.inverse(it.scope, it.detail())), invertible(it.detail())),
    "the Cholesky factor": lambda it: it.equals(it.detail(), it.times(it.square, it.square.T)),
    "the square root": lambda it: it.equals(it.detail(), it.times(it.square, it.square)),
    "the transpose": lambda it: it.equals(algebra.transposed(it.detail())),
    "the estimate": lambda it: _least_squares(it, it.times(_fit(it), it.detail(1))),
    "the fitted values": lambda it: _least_squares(it, it.times(_hat(it), it.detail(1))),
    "the residuals": lambda it: _least_squares(it, it.times(_complement(it, _hat(it)), it.detail(1))),
    "the intercept": lambda it: it.equals(_line(it)[0]),
    "the slope": lambda it: it.equals(_line(it)[1]),
    "the fitted values of a line": lambda it: it.equals(_on_line(it), it.stack(it.said.subject)),
    "the residuals of a line": lambda it: it.equals(_points(it)[1] - _on_line(it), it.stack(it.said.subject)),
    "the hat matrix": lambda it: all_of(it.equals(_hat(it)), full_column_rank(it.detail())),
    "the residual maker": lambda it: all_of(it.equals(_complement(it, _hat(it))), full_column_rank(it.detail())),
    "the centring matrix": _centring,
    "the sample mean": lambda it: it.equals(_family(it)[2]),
    "the sample variance": _sample_variance,
}
