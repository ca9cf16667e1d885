"""Proving one relation: by a certificate, with hints if need be, or by reducing it to others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, Unsupported, rules
from derivations.kernel.certificates import Problem, is_entrywise
from derivations.kernel.lemmas import matrices, order
from derivations.kernel.polynomials import TooLarge
from derivations.search.proving.combining import find_certificate
from derivations.search.proving.context import Context, OutOfWork
from derivations.search.proving.hints import Prover
from derivations.search.proving.steps import at, by_contradiction, congruence, flipped, rewrite
from derivations.terms import Term

Attempt = Callable[[], Theorem]
Tactic = Callable[[Term, Context], Theorem]
_SETUP = 50  # the work of stating a problem, however small
_READABLE = ("symmetric", "succeq", "succ")


def combine(goal: Term, context: Context, hints: Sequence[Theorem] = ()) -> Theorem:
    """By a certificate. Hints that it does not use are left out, so that their lemmas are not cited."""
    facts = [fact for fact in context.facts if is_entrywise(fact.conclusion) or fact.conclusion.op in _READABLE]
    premises = facts + [hint for hint in hints if is_entrywise(hint.conclusion)]
    context.budget.spend(_SETUP)
    try:
        problem = Problem(goal, [premise.conclusion for premise in premises])
    except TooLarge:  # every other way would meet the same terms
        raise OutOfWork from None
    problem.limit = problem.work + context.budget.left // 2  # leaving some for other ways
    try:
        certificate = find_certificate(problem)
    finally:
        context.budget.spend(problem.work)
    if certificate is None:
        raise ProofError(f"found no certificate for {goal}")
    used = {problem.rows[k].premise for row in certificate for k in row}
    kept = [k for k in range(len(premises)) if k < len(facts) or k in used]
    if len(kept) < len(premises):
        numbers = {
            k: new for new, k in enumerate(k for k, row in enumerate(problem.rows) if row.premise in (-1, *kept))
        }
        with suppress(ProofError, Unsupported):
            fewer = [{numbers[k]: multiplier for k, multiplier in row.items()} for row in certificate]
            return rules.certify(goal, [premises[k] for k in kept], fewer)
    return rules.certify(goal, premises, certificate)


def split_cases(disjunction: Theorem, goal: Term, context: Context, prove: Tactic) -> Theorem:
    context = context.without(disjunction)
    branches = [
        rules.suppose(case, prove(goal, context.extended([rules.assume(case)]))) for case in disjunction.conclusion.args
    ]
    return rules.by_cases(disjunction, goal, branches)


def _substitutions(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """Write a symbol out where a fact says what it is, which reaches inside logarithms and inverses."""

    def attempt(equation: Theorem, original: Theorem) -> Theorem:
        symbol, value = equation.conclusion.args

        def written(statement: Term) -> Callable[[Term], Term]:
            return lambda z: t.substitute(statement, {symbol: z})

        others = context.without(original).facts
        facts = [rewrite(equation, written(f.conclusion), f) if symbol in f.conclusion.free else f for f in others]
        conditions = [rewrite(equation, written(c.conclusion), c) for c in context.without(original).known.values()]
        inside = Context(context.budget).extended(facts).extended([*conditions, *rules.defined(equation)], facts=False)
        return rewrite(flipped(equation), written(goal), prove(written(goal)(value), inside))

    for fact in context.of("eq"):
        for side, other in (fact.conclusion.args, fact.conclusion.args[::-1]):
            if side.op in ("symbol", "index") and side in goal.free and side not in other.free:
                yield partial(attempt, fact if side is fact.conclusion.args[0] else flipped(fact), fact)
                return


def replaced(term: Term, old: Term, new: Term) -> Term:
    if t.canonical(term) is t.canonical(old):
        return new
    return term if term.op == "index" else term.with_args(*(replaced(arg, old, new) for arg in term.args))


def rewritten(goal: Term, context: Context, prove: Prover, equations: Sequence[Theorem]) -> Theorem:
    """The goal, from the one that has the right side of each equation in place of its left, in turn."""
    if not equations:
        return prove(goal, context)
    equation, (old, new) = equations[0], equations[0].conclusion.args
    holding = [known for known in context.known.values() if replaced(known.conclusion, old, new) != known.conclusion]
    conditions = [rewrite(equation, partial(replaced, known.conclusion, old), known) for known in holding]
    inside = context.extended(rules.defined(equation), facts=False)
    for condition in conditions:  # the inner ones come first, and the outer ones rest on them
        inside = inside.extended([prove.justified(condition, inside)], facts=False)
    proof = rewritten(replaced(goal, old, new), inside, prove, equations[1:])
    return prove.justified(rewrite(flipped(equation), partial(replaced, goal, old), proof), inside)


def _cancellations(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """A = B follows from MA = MB where M can be cancelled; likewise on the right."""

    def by_inverse(matrix: Term, times: Callable[[Term, Term], Term]) -> Theorem:
        bigger = prove(t.eq(*(times(matrix, side) for side in goal.args)), context)
        undone = congruence(bigger, lambda side: times(matrix.inv(), side))
        return combine(goal, context.extended([undone, matrices.inverse(matrix)]))

    def by_independence(theorem: Theorem) -> Theorem:
        rule = at(theorem, goal.args[0] - goal.args[1])
        vanishing = rules.detach(rule, prove(rule.conclusion.args[0], context.without(theorem)))
        return combine(goal, Context(context.budget).extended([vanishing]))

    shape = goal.args[0].shape
    if shape.is_scalar:
        return
    for side, times, length in ((0, lambda m, a: m * a, shape.rows), (-1, lambda m, a: a * m, shape.cols)):
        for factor in dict.fromkeys(_outer_factor(t.unnamed(arg), side) for arg in goal.args):
            if factor.op == "inverse" and factor.shape.rows == length:
                yield partial(by_inverse, factor.args[0], times)
    for theorem in context.of("full_column_rank", "invertible") if shape.is_column else ():
        if theorem.conclusion.args[0].shape.cols == shape.rows:
            yield partial(by_independence, theorem)


def _outer_factor(term: Term, side: int) -> Term:
    while term.op in ("mul", "neg", "div"):
        term = [arg for arg in term.args if not arg.is_scalar][side] if not term.is_scalar else term.args[side]
    return term


def _vanishing_squares(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    def attempt() -> Theorem:
        rule = order.vanishing_square(goal.args[0] - goal.args[1])
        return combine(
            goal, Context(context.budget).extended([rules.detach(rule, prove(rule.conclusion.args[0], context))])
        )

    def squeezed() -> Theorem:
        return split_cases(order.trichotomy(*goal.args), goal, context, _by_refutation)

    ordered = any(context.of(*t.ORDERS, *t.LOEWNER))
    if goal.args[0].is_scalar and ordered:
        yield squeezed
    if goal.args[0].shape.is_column and "zeros" in (goal.args[0].op, goal.args[1].op):
        yield attempt


def _by_refutation(goal: Term, context: Context) -> Theorem:
    return context.lookup(goal) or rules.by_cases(combine(t.FALSE, context), goal, [])


def _kinks(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """Split on the first disjunction, or else on the sign of the innermost kink that is still open."""
    for theorem in context.of("or"):
        yield partial(split_cases, theorem, goal, context, prove)
        return
    statements = [goal, *(fact.conclusion for fact in context.facts if is_entrywise(fact.conclusion))]
    for whole in statements:
        for part in reversed(list(t.unnamed(whole).walk())):
            for sides in _compared(part) if part.free <= whole.free else ():
                if all(side.is_scalar for side in sides) and not _is_settled(sides, context):
                    yield partial(split_cases, order.trichotomy(*sides), goal, context, _or_absurd(prove))
                    return


def _compared(part: Term) -> list[tuple[Term, ...]]:
    if part.op in ("abs", "sign"):
        return [(part.args[0], t.as_term(0))]
    if part.op in ("max", "min"):
        return [
            (part.args[k], t.apply(part.op, *part.args[:k]) if k > 1 else part.args[0])
            for k in range(1, len(part.args))
        ]
    tests = [arg for arg in part.args if arg.is_statement] if part.op in ("indicator", "cases") else []
    return [test.args for whole in tests for test in whole.walk() if test.op in ("eq", "ne", *t.ORDERS)]


def _is_settled(sides: tuple[Term, ...], context: Context) -> bool:
    return any(context.lookup(t.relation(op, *sides)) for op in ("lt", "eq", "gt"))


def _or_absurd(prove: Prover) -> Tactic:
    def either(goal: Term, context: Context) -> Theorem:
        try:
            return _by_refutation(goal, context)
        except ProofError:
            return prove(goal, context)

    return either


def _strict_sides(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    def attempt(op: str) -> Theorem:
        return combine(goal, Context(context.budget).extended([prove(t.relation(op, *goal.args), context)]))

    yield from (partial(attempt, op) for op in ("gt", "lt") if goal.args[0].is_scalar)


def _negations(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """An order holds where its opposite is denied."""

    def refute(goal: Term, inside: Context) -> Theorem:
        with suppress(ProofError):
            return combine(goal, inside)
        for denial in inside.of("not"):
            with suppress(ProofError):
                absurd = rules.detach(rules.unfold(denial), combine(denial.conclusion.args[0], inside))
                return rules.by_cases(absurd, goal, [])
        raise ProofError(f"cannot show {goal}")

    if any(context.of("not")) and all(side.is_scalar for side in goal.args):
        yield partial(split_cases, order.trichotomy(*goal.args), goal, context, refute)


def _contradictions(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    def attempt(denial: Theorem) -> Theorem:
        rule = rules.unfold(denial)
        return rules.detach(rule, prove(rule.conclusion.args[0], context.without(denial)))

    return (partial(attempt, fact) for fact in context.facts[::-1] if fact.conclusion.op in ("ne", "not"))


def _definite_kernels(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """v = 0 where a definite form would otherwise be positive."""

    def attempt() -> Theorem:
        nonzero = rules.fold(t.ne(*goal.args), rules.unfold(rules.assume(t.negation(goal))))
        forms = [rules.detach(at(theorem, goal.args[0]), nonzero) for theorem in definite]
        return by_contradiction(goal, combine(t.FALSE, context.extended(forms)))

    definite = [fact for fact in context.of("succ") if fact.conclusion.args[0].shape.rows == goal.args[0].shape.rows]
    if definite and goal.args[0].shape.is_column and goal.args[1].op == "zeros":
        yield attempt


Reduction = Callable[[Term, Context, Prover], Iterator[Attempt]]
# Each of these ends by itself, since it uses up a fact or a kink.
FINITE: dict[str, tuple[Reduction, ...]] = {
    "eq": (_substitutions, _kinks),
    "ne": (_strict_sides, _substitutions),
    "or": (_contradictions, _kinks),
    **dict.fromkeys(t.ORDERS, (_negations, _substitutions, _kinks)),
}
# These could go on for ever, so the prover counts how deep they are nested.
OPEN_ENDED: dict[str, tuple[Reduction, ...]] = {"eq": (_cancellations, _definite_kernels, _vanishing_squares)}
