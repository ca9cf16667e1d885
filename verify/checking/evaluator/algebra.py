"""Linear algebra on values: exact on rationals, certified on balls, and differentiable."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from verify.checking.evaluator.arithmetic import (
    ONE,
    ZERO,
    Jet,
    Value,
    add,
    column,
    dimensions,
    divide,
    entries,
    entry,
    from_entries,
    height,
    identity,
    mul,
    neg,
    primal,
    sub,
    total,
    transpose,
)
from verify.checking.evaluator.comparing import compare
from verify.checking.evaluator.limits import MAX_EXPM_ENTRY, check_bits, check_exponent, check_side
from verify.checking.evaluator.truth import Imprecise, Kink, Truth, Undefined, every


def diagonal(matrix: Value) -> list[Value]:
    return [entry(matrix, k, k) for k in range(dimensions(matrix)[0])]


def diag(items: Sequence[Value]) -> Value:
    side = len(items)
    return from_entries(side, side, [items[row] if row == col else ZERO for row in range(side) for col in range(side)])


def trace(matrix: Value) -> Value:
    return total(diagonal(matrix))


def submatrix(matrix: Value, rows: Sequence[int], cols: Sequence[int]) -> Value:
    if type(matrix) is fmpq_mat:
        return fmpq_mat(len(rows), len(cols), [matrix[row, col] for row in rows for col in cols])
    return from_entries(len(rows), len(cols), [entry(matrix, row, col) for row in rows for col in cols])


def vstack(*blocks: Value) -> Value:
    rows = sum(dimensions(block)[0] for block in blocks)
    check_side(rows)
    return from_entries(rows, dimensions(blocks[0])[1], [item for block in blocks for item in entries(block)])


def hstack(*blocks: Value) -> Value:
    return transpose(vstack(*map(transpose, blocks)))


def kron(left: Value, right: Value) -> Value:
    rows, cols = dimensions(left)
    check_side(cols * dimensions(right)[1])
    return vstack(*(hstack(*(mul(entry(left, row, col), right) for col in range(cols))) for row in range(rows)))


def vec(matrix: Value) -> Value:
    items = entries(transpose(matrix))
    check_side(len(items))
    return column(items)


def inverse(matrix: Value) -> Value:
    """d(A⁻¹) = -A⁻¹ dA A⁻¹."""
    if type(matrix) is Jet:
        result = inverse(matrix.value)
        opposite = neg(result)
        return Jet(matrix.tag, result, {key: mul(mul(opposite, part), result) for key, part in matrix.partials.items()})
    try:
        return matrix.inv()
    except ZeroDivisionError:
        raise (Undefined if type(matrix) is fmpq_mat else Imprecise)("the inverse of a singular matrix") from None


def _adjugate(matrix: Value) -> Value:
    """By the Faddeev–LeVerrier recurrence, which divides by whole numbers only."""
    side = dimensions(matrix)[0]
    result = identity(side)
    for step in range(1, side):
        product = mul(matrix, result)
        result = sub(mul(mul(trace(product), fmpq(1, step)), identity(side)), product)
    return result


def _traces(weight: Value, jet: Jet) -> dict[int, Value]:
    return {key: trace(mul(weight, part)) for key, part in jet.partials.items()}


def det(matrix: Value) -> Value:
    """d det A = tr(adj(A) dA), singular or not."""
    if type(matrix) is Jet:
        return Jet(matrix.tag, det(matrix.value), _traces(_adjugate(matrix.value), matrix))
    return matrix.det()


def has_full_column_rank(matrix: Value) -> Truth:
    plain = primal(matrix)
    if type(plain) is fmpq_mat:
        truth = Truth.of(plain.rank() == plain.ncols())
    elif plain.nrows() < plain.ncols():
        truth = Truth.FALSE
    else:
        truth = compare("ne", det(plain.transpose() * plain), ZERO)
    if type(matrix) is Jet and truth is not Truth.TRUE and plain.nrows() >= plain.ncols():
        raise Kink("the rank may jump")
    return truth


def rank(matrix: Value) -> int:
    if type(matrix) is fmpq_mat:
        return int(matrix.rank())
    rows, cols = dimensions(matrix)
    if has_full_column_rank(matrix if rows >= cols else transpose(matrix)) is not Truth.TRUE:
        raise Imprecise("the rank of an inexact matrix")
    return min(rows, cols)


def pivots(reduced: Value, count: int) -> list[int]:
    """The leading columns of a matrix of the given rank in row echelon form."""
    found, col = [], 0
    for row in range(count):
        while not reduced[row, col]:
            col += 1
        found.append(col)
    return found


def pinv(matrix: Value) -> Value:
    """A⁺ = Rᵀ(CᵀARᵀ)⁻¹Cᵀ, where the columns of C and the rows of R are bases of those of A."""
    rows, cols = dimensions(matrix)
    count, flipped = rank(matrix), transpose(matrix)
    if count == cols:
        return mul(inverse(mul(flipped, matrix)), flipped)
    if count == rows:
        return mul(flipped, inverse(mul(matrix, flipped)))
    if not count:
        return flipped
    reduced = matrix.rref()[0]
    left = submatrix(flipped, pivots(reduced, count), range(rows))
    right = submatrix(reduced, range(count), range(cols)).transpose()
    return right * (left * matrix * right).inv() * left


def matrix_power(matrix: Value, exponent: int) -> Value:
    check_exponent(exponent)
    base = inverse(matrix) if exponent < 0 else matrix
    check_bits(height(base) * abs(exponent))
    return reduce(mul, [base] * abs(exponent), identity(dimensions(matrix)[0]))


def expm(matrix: Value) -> Value:
    """The derivative along E is the upper right block of exp [[A, E], [0, A]]."""
    if type(matrix) is not Jet:
        if not all(abs(item) < MAX_EXPM_ENTRY for item in entries(matrix)):
            raise Imprecise(f"the exponential of a matrix with an entry past the limit of {MAX_EXPM_ENTRY:,}")
        return arb_mat(matrix).exp()
    side, inner = dimensions(matrix)[0], matrix.value
    lower = hstack(fmpq_mat(side, side), inner)
    partials = {
        key: submatrix(expm(vstack(hstack(inner, part), lower)), range(side), range(side, 2 * side))
        for key, part in matrix.partials.items()
    }
    return Jet(matrix.tag, expm(inner), partials)


def is_symmetric(matrix: Value) -> Truth:
    if type(matrix) is fmpq_mat:
        return Truth.of(matrix == matrix.transpose())
    side = dimensions(matrix)[0]
    return every(compare("eq", entry(matrix, i, j), entry(matrix, j, i)) for i in range(side) for j in range(i))


def is_definite(matrix: Value, *, strictly: bool) -> Truth:
    """A symmetric A has no negative eigenvalue exactly when det(tI + A) has no negative coefficient."""
    if type(matrix) is Jet:
        raise Kink("definiteness inside a derivative")
    if (symmetric := is_symmetric(matrix)) is Truth.FALSE:
        return symmetric
    coefficients = (-matrix).charpoly().coeffs()
    return min(symmetric, every(compare("gt" if strictly else "ge", item, ZERO) for item in coefficients))


def real_roots(polynomial: Value) -> list[Value]:
    """Each once: rationals exactly, and the others as balls."""
    roots: list[Value] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [root.real for root, _ in factor.complex_roots() if root.imag == 0]
    return roots


@lru_cache(maxsize=1 << 10)
def _eigenvalues(coefficients: tuple[int, ...], precision: int) -> list[Value]:
    return real_roots(fmpq_poly(list(coefficients)))


def eigmax(matrix: Value) -> Value:
    """For a simple eigenvalue λ, dλ = tr(P dA), where P is adj(λI - A) scaled to trace 1."""
    if any(is_symmetric(primal(part)) < Truth.LIKELY for part in (matrix, *getattr(matrix, "partials", {}).values())):
        raise Undefined("the extreme eigenvalue of a matrix that is not symmetric")
    if type(matrix) is Jet:
        result = eigmax(matrix.value)
        adjugate = _adjugate(sub(mul(result, identity(dimensions(matrix)[0])), matrix.value))
        return Jet(matrix.tag, result, _traces(divide(adjugate, trace(adjugate)), matrix))
    if type(matrix) is fmpq_mat:
        # -A has the opposite eigenvalues, so the largest and the smallest share one search for roots.
        flip = -1 if trace(matrix) < 0 else 1
        polynomial = (matrix * flip).charpoly().numer()
        roots = [root * flip for root in _eigenvalues(tuple(map(int, polynomial.coeffs())), ctx.prec)]
    else:
        try:
            roots = [root.real for root in matrix.eig(multiple=True)]
        except ValueError:
            raise Imprecise("eigenvalues too close to tell apart") from None
    return reduce(lambda a, b: a if a > b else b if b > a else arb(a).max(arb(b)), roots)


def contracts(matrix: Value) -> Truth:
    """Whether the powers of a matrix tend to zero."""
    if type(matrix) is fmpq_mat:  # the Schur–Cohn test of the characteristic polynomial
        row = matrix.charpoly().coeffs()
        while len(row) > 1:
            if abs(ratio := row[0] / row[-1]) >= 1:
                return Truth.FALSE
            row = [a - ratio * b for a, b in zip(row, reversed(row), strict=True)][1:]
        return Truth.TRUE
    for _ in range(40):  # ρ(A) ≤ ‖A‖, and |tr A| ≤ nρ(A)
        if total(map(abs, entries(matrix))) < 1:
            return Truth.TRUE
        if abs(trace(matrix)) > matrix.nrows():
            return Truth.FALSE
        matrix *= matrix
    return Truth.UNKNOWN


def solve(rows: Sequence[Sequence[Value]], start: Sequence[Value]) -> tuple[list[Value], int] | None:
    """A solution of Ax = b, from the rows of [A b], with the rank of A; None if there is none.

    Unknowns that the system leaves free keep their values in `start`. With balls the result encloses a true solution
    if the rank is the number of rows; otherwise rows that vanish to within their radius were dropped.
    """
    width = len(start)
    system = from_entries(len(rows), width + 1, [item for row in rows for item in row])
    if type(system) is fmpq_mat:
        reduced, count = system.rref()
        leading = pivots(reduced, count)
    else:
        reduced, leading = _eliminate(system.tolist())
    if width in leading:
        return None
    result = [ZERO if col in leading else item for col, item in enumerate(start)]
    residuals = mul(reduced, column([*result, -ONE]))
    for row, col in enumerate(leading):
        result[col] = -residuals[row, 0]
    return result, len(leading)


def _eliminate(rows: list[list[Value]]) -> tuple[Value, list[int]]:
    """Gauss–Jordan elimination on pivots that are certainly not zero. Only the pivots' own columns are trusted to be
    cleared, which is all that `solve` relies on."""
    leading: list[int] = []
    for col in range(len(rows[0])):
        done = len(leading)
        found = next((k for k in range(done, len(rows)) if rows[k][col] != 0), None)
        if found is not None:
            rows[done], rows[found] = rows[found], rows[done]
            pivot = [item / rows[done][col] for item in rows[done]]
            rows = [[add(a, -row[col] * b) for a, b in zip(row, pivot, strict=True)] for row in rows]
            rows[done] = pivot
            leading.append(col)
    return arb_mat(rows), leading
