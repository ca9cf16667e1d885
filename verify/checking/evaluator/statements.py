"""The evaluation rule of each operator that has a truth value."""

from collections.abc import Callable, Iterable
from functools import partial

from derivations.terms import ORDERS, Term
from verify.checking.evaluator import algebra, optimality
from verify.checking.evaluator.arithmetic import Value, sub
from verify.checking.evaluator.comparing import compare
from verify.checking.evaluator.quantifiers import quantifier
from verify.checking.evaluator.scope import Code, Scope, compiled, compiled_matrix
from verify.checking.evaluator.truth import Truth, every, some
from verify.checking.evaluator.values import Rule


def _relation(term: Term) -> Code:
    left, right = map(compiled, term.args)
    return lambda scope: compare(term.op, left(scope), right(scope))


def _loewner(term: Term) -> Code:
    larger, smaller = map(compiled_matrix, term.args if term.op.startswith("succ") else term.args[::-1])
    strictly = not term.op.endswith("eq")
    return lambda scope: algebra.is_definite(sub(larger(scope), smaller(scope)), strictly=strictly)


def _junction(join: Callable[[Iterable[Truth]], Truth]) -> Rule:
    def rule(term: Term) -> Code:
        parts = [*map(compiled, term.args)]
        return lambda scope: join(part(scope) for part in parts)

    return rule


def _implies(parts: Iterable[Truth]) -> Truth:
    return some(part if k else part.negated for k, part in enumerate(parts))


def _iff(parts: Iterable[Truth]) -> Truth:
    left, right = parts
    return min(max(left.negated, right), max(left, right.negated))


def _property(test: Callable[[Value], Truth]) -> Rule:
    def rule(term: Term) -> Code:
        matrix = compiled_matrix(term.args[0])
        return lambda scope: test(matrix(scope))

    return rule


def _global(decide: Callable[[Term, Scope], Truth]) -> Rule:
    return lambda term: partial(decide, term)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("eq", "ne", *ORDERS), _relation),
    **dict.fromkeys(("preceq", "prec", "succeq", "succ"), _loewner),
    "and": _junction(every),
    "or": _junction(some),
    "not": _junction(lambda parts: every(parts).negated),
    "implies": _junction(_implies),
    "iff": _junction(_iff),
    "forall": quantifier,
    "exists": quantifier,
    "symmetric": _property(algebra.is_symmetric),
    "invertible": _property(algebra.has_full_column_rank),
    "full_column_rank": _property(algebra.has_full_column_rank),
    "convex": _global(optimality.convex),
    "strictly_convex": _global(optimality.convex),
    "differentiable": _global(optimality.differentiable),
    "minimises": _global(optimality.supports),
    "subgradient": _global(optimality.supports),
    "converges": _global(optimality.converges),
}
