"""Facts worth adding when the premises alone do not give a relation, each suggested by the form of the goal."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations, product
from typing import Protocol

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, rules
from derivations.kernel.conditions import conditions
from derivations.kernel.lemmas import analysis, convexity, determinants, matrices, order
from derivations.kernel.notation import expansion
from derivations.kernel.places import extent, widths
from derivations.kernel.polynomials import ONE
from derivations.search.proving.context import Context
from derivations.search.proving.steps import at, by_contradiction, congruence, flipped, parts, rewrite
from derivations.search.proving.words import unit_products
from derivations.terms import Term


class Prover(Hashable, Protocol):
    def __call__(self, goal: Term, context: Context) -> Theorem: ...

    def justified(self, theorem: Theorem, context: Context) -> Theorem: ...


Hint = Callable[[], Theorem]


def visible(goal: Term, context: Context) -> list[Term]:
    """The subterms of the goal and of the facts that depend on no bound symbol."""
    statements = [goal, *(fact.conclusion for fact in context.facts)]
    return list(dict.fromkeys(p for whole in statements for p in t.unnamed(whole).walk() if p.free <= whole.free))


def _inverses(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for theorem in context.of("invertible"):
        yield partial(matrices.inverse, theorem.conclusion.args[0])


def _square_units(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    """From AB = I for square matrices, BA = I and det A det B = 1."""
    for left, right, fact in unit_products(context):
        if left.shape.is_square:
            yield partial(rules.detach, matrices.one_sided(left, right), fact)
            if any(part.op == "det" for part in goal.walk()):
                yield partial(congruence, fact, t.det)


def _powers(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for part in visible(goal, context):
        if part.op == "matrix_power" and part.args[1].free:
            yield partial(matrices.next_power, part.args[0], part.args[1] - 1)


def _angles(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    angles = [part.args[0] for part in visible(goal, context) if part.op in ("sin", "cos") and part.is_scalar]
    for angle in dict.fromkeys(angles):
        yield partial(analysis.circle, angle)
        if angle.op == "add":
            yield partial(analysis.addition, t.apply("add", *angle.args[:-1]), angle.args[-1])
        elif angle.op == "mul" and angle.args[0].op == "number":
            yield partial(analysis.addition, angle - angle.args[1], angle.args[1])


def _pseudo_inverses(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    return (partial(matrices.penrose, part.args[0]) for part in visible(goal, context) if part.op == "pinv")


def _reciprocal(statement: Term) -> Term | None:
    """u (1/u) = 1, for a condition that u is not zero."""
    if statement.op == "forall":
        inner = _reciprocal(statement.body)
        return inner if inner is None else t.forall(statement.args[0], inner)
    value = statement.args[0] if statement.op in ("ne", "gt") else None
    if value is None or not any(part.op in ("add", "sigmoid", "cosh", "norm") for part in value.walk()):
        return None
    value = value.args[0] if value.op == "sqrt" else value**2 if value.op == "norm" else value
    return t.eq(t.hadamard(value, 1 / value), t.filled("ones", value.shape))


def _with_logistic_denominators(term: Term) -> Term:
    term = term.with_args(*map(_with_logistic_denominators, term.args))
    return (expansion(term) or term) if term.op in ("sigmoid", "tanh") else term


def _reciprocals(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    statements = [goal, *(fact.conclusion for fact in context.facts)]
    found = (_reciprocal(c) for whole in statements for c in conditions(_with_logistic_denominators(whole)))
    return (partial(rules.certify, statement) for statement in dict.fromkeys(found) if statement is not None)


def _symmetries(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for theorem in context.of("symmetric", *t.LOEWNER):
        if theorem.conclusion.args[0].op != "symbol" or theorem.conclusion.args[-1].op not in ("symbol", "zeros"):
            yield partial(_symmetry, theorem)


def _symmetry(theorem: Theorem) -> Theorem:
    return rules.unfold(theorem if theorem.conclusion.op == "symmetric" else rules.split(rules.unfold(theorem))[0])


def _stationary_points(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def stationary(minimum: Theorem) -> Theorem:
        x, f, point = minimum.conclusion.args
        return rules.detach(convexity.fermat(f, x, point), minimum)

    return (partial(stationary, theorem) for theorem in context.of("minimises"))


def _squares(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for part in visible(goal, context):
        squared = part.op == "pow" and part.args[1] == t.as_term(2) and part.is_scalar and part.args[0].op == "add"
        gram = part.op == "mul" and part.args[0] == part.args[1].T and part.args[1].op == "add"
        if squared or gram or (part.op == "norm" and part.data == 2):
            yield partial(order.square, part.args[-1 if gram else 0])


def _ranges(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    """1 > 0 along an axis less one entry: its multiples are the sums that leave out an intercept."""
    partly = any(part.op in ("indicator", "sum", "vstack", "hstack", "cases") for part in goal.walk())
    for size in sorted((var for var in goal.free if var.op == "size" and partly), key=str):
        width = widths([goal]).get(extent(t.as_size(size))[0], 0)
        yield partial(rules.certify, t.forall(t.index("j", 2, size + width), t.as_term(1) > 0))


def _chords(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def chord(convex: Theorem, *values: Term) -> Theorem:
        rule = at(convex, *values)
        return rules.detach(rule, prove(rule.conclusion.args[0], context))

    factors = [part.args[0] for part in goal.walk() if part.op == "mul"]
    shares = [factor for factor in factors if factor.is_scalar and factor.free <= goal.free][:2]
    for theorem in context.of("convex"):
        x, f = theorem.conclusion.args
        uses = [
            part for part in goal.walk() if part.op == f.op and part.data == f.data and part.op in ("call", "named")
        ]
        points = [use.args[-1] for use in uses if use.args[-1].shape == x.shape and use.free <= goal.free][:3]
        yield from (partial(chord, theorem, *ends, share) for ends in permutations(points, 2) for share in shares)


def _applications(matrix: Term, column: Term) -> Iterator[tuple[Term, Term]]:
    """Each factor of a matrix, with the column that it meets when the matrix multiplies `column`."""
    yield matrix, column
    if matrix.op in ("add", "neg", "div", "mul"):
        factors = [arg for arg in matrix.args if not arg.is_scalar]
        if matrix.op == "mul" and len(factors) == 2:
            yield from _applications(factors[0], factors.pop() * column)
            factors = [matrix.args[1]]
        for factor in factors:
            yield from _applications(factor, column)


def _quadratic_forms(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def bounded(theorem: Theorem, column: Term) -> Theorem:
        instance = at(theorem, column)
        if instance.conclusion.op != "implies":
            return instance
        with suppress(ProofError):
            if goal.op not in ("le", "ge"):
                return rules.detach(instance, prove(instance.conclusion.args[0], context))
        return at(_weakened(theorem), column)

    products = [p for p in visible(goal, context) if p.op == "mul" and p.args[1].shape.is_column]
    uses = dict.fromkeys(
        use for p in products if not (p.args[0].is_scalar or p.args[1].is_scalar) for use in _applications(*p.args)
    )
    symbols = [part for part in visible(goal, context) if part.op == "symbol" and not part.shape.is_vector]
    for theorem in context.of(*t.LOEWNER) if any(part.op == "derivative" for part in goal.walk()) else ():
        # A Hessian hides its factors, so try each matrix that could stand between the form and the direction.
        columns = dict.fromkeys(column for _, column in uses if column.op == "symbol")
        for matrix, column in product(symbols, columns):
            if matrix.shape == t.Shape(theorem.conclusion.args[0].shape.rows, column.shape.rows):
                yield partial(bounded, theorem, matrix * column)
    for theorem in context.of(*t.LOEWNER):
        sides = [t.canonical(side) for side in theorem.conclusion.args]
        for matrix, column in uses:
            if t.canonical(matrix) in sides:
                yield partial(bounded, theorem, column)
            elif matrix.op == "inverse" and t.canonical(matrix.args[0]) in sides:
                yield partial(bounded, theorem, matrix * column)


def _weakened(definite: Theorem) -> Theorem:
    """A definite form is nowhere negative, since it is 0 at 0."""
    rule = parts(rules.unfold(definite))[-1]
    v = t.fresh(rule.conclusion.args[0], [definite.conclusion, *definite.hypotheses])
    nonzero, positive = at(rule, v).conclusion.args
    zero, goal = t.eq(v, 0), positive.args[0] >= 0
    origin = rules.certify(t.substitute(goal, {v: zero.args[1]}))
    here = rewrite(flipped(rules.assume(zero)), lambda z: t.substitute(goal, {v: z}), origin)
    away = rules.detach(at(rule, v), rules.fold(nonzero, rules.unfold(rules.assume(t.negation(zero)))))
    branches = [rules.suppose(zero, here), rules.suppose(t.negation(zero), rules.certify(goal, [away], [{1: ONE}]))]
    return rules.generalise(v, rules.by_cases(rules.excluded_middle(zero), goal, branches))


def positive_square(nonzero: Theorem, prove: Prover, context: Context) -> Theorem:
    """From v ≠ w, ‖v - w‖² > 0."""
    left, right = nonzero.conclusion.args
    gap = left if right.op == "zeros" else left - right
    goal, blank = t.inner(gap, gap) > 0, Context(context.budget).extended(rules.defined(nonzero))
    small = prove(t.inner(gap, gap) <= 0, blank.extended([rules.assume(t.negation(goal))]))
    equal = prove(t.eq(left, right), blank.extended([rules.detach(order.vanishing_square(gap), small)]))
    return by_contradiction(goal, rules.detach(rules.unfold(nonzero), equal))


def _nonzero_lengths(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def image(independent: Theorem, column: Term) -> Theorem:
        return positive_square(prove(t.ne(independent.conclusion.args[0] * column, 0), context), prove, context)

    for theorem in context.of("ne"):
        if not (column := theorem.conclusion.args[0]).is_scalar:
            yield partial(positive_square, theorem, prove, context)
            for independent in context.of("full_column_rank", "invertible"):
                if column.shape.is_column and independent.conclusion.args[0].shape.cols == column.shape.rows:
                    yield partial(image, independent, column)


def _determinants(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def positive(matrix: Term) -> Theorem:
        return rules.detach(determinants.positive_determinant(matrix), prove(t.definite(matrix), context))

    def nonzero(invertible: Theorem) -> Theorem:
        both = rules.unfold(determinants.nonzero_determinant(invertible.conclusion.args[0]))
        return rules.detach(rules.split(both)[0], invertible)

    matrices_ = [part.args[0] for part in t.unnamed(goal).walk() if part.op == "det" and part.free <= goal.free]
    yield from (partial(positive, matrix) for matrix in matrices_)
    yield from (partial(nonzero, theorem) for theorem in context.of("invertible") if matrices_)


def _rank_updates(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    for part in visible(goal, context):
        if part.op == "det" and part.args[0].op == "add" and len(part.args[0].args) == 2:
            for update in part.args[0].args:
                change = update.args[0] if update.op == "neg" else update
                if change.op == "mul" and not any(factor.is_scalar for factor in change.args):
                    left = -change.args[0] if update.op == "neg" else change.args[0]
                    yield partial(determinants.sylvester, left, change.args[1].T)


def _products_of_norms(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    columns = [p.args[0] for p in goal.walk() if p.op == "norm" and p.data == 2 and p.free <= goal.free]
    for k, u in enumerate(columns[:4]):
        for v in columns[:k]:
            if u.shape == v.shape and u.shape.is_column:
                yield from (partial(order.cauchy_schwarz, u, w) for w in (v, -v))


def _logarithms(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    values = [part.args[0] for part in visible(goal, context) if part.op == "log" and part.is_scalar][:3]
    yield from (partial(order.log_bound, a) for a in values)
    yield from (partial(order.log_bound, a / b) for a in values for b in values if a != b)


Source = Callable[[Term, Context, Prover], Iterator[Hint]]
FOR_EQUATIONS: tuple[Source, ...] = (
    _inverses,
    _square_units,
    _powers,
    _angles,
    _pseudo_inverses,
    _reciprocals,
    _symmetries,
    _stationary_points,
    _rank_updates,
)
FOR_INEQUALITIES: tuple[Source, ...] = (
    *FOR_EQUATIONS,
    _squares,
    _ranges,
    _chords,
    _quadratic_forms,
    _nonzero_lengths,
    _determinants,
    _products_of_norms,
    _logarithms,
)
