"""Equations whose sides are built alike: what they share need not be looked into."""

from collections.abc import Iterator
from functools import cache, partial

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.search.proving.context import Budget, Context
from derivations.search.proving.hints import Prover
from derivations.search.proving.relations import Attempt, combine
from derivations.search.proving.steps import applied, at, congruence, for_all, reflexive, rewrite, rule
from derivations.terms import Term

_LARGE = 12  # subterms
_SEALED = (*t.ELEMENTWISE, "pow", "inverse", "pinv", "det", "rank", "expm", "call", "max", "min", "norm", "softmax")


def abstractions(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """An identity that holds with a plain symbol for each large named scalar, which is then never multiplied out."""
    symbols: dict[Term, Term] = {}

    def hidden(term: Term) -> Term:
        if term.op == "named" and term.is_scalar and len([*term.walk()]) > _LARGE:
            return symbols.setdefault(term, context.fresh(t.scalar(f"z{len(symbols)}"), goal))
        return term if term.bound else term.with_args(*map(hidden, term.args))

    def attempt() -> Theorem:
        identity = rules.certify(general)
        for condition in identity.hypotheses:
            identity = rules.suppose(condition, identity)
        instance = at(for_all([*symbols.values()], identity), *symbols)
        while instance.conclusion.op == "implies":
            instance = applied(instance, prove(instance.conclusion.args[0], context))
        return instance

    general = hidden(goal)
    if symbols:
        yield attempt


def congruences(goal: Term, context: Context, prove: Prover) -> Iterator[Attempt]:
    """f(a) = f(b) from a = b, where the normal form does not look inside f with the facts in hand."""
    left, right = map(t.unnamed, goal.args)

    def by_arguments() -> Theorem:
        proof, args = reflexive(left), list(left.args)
        for k, other in enumerate(right.args):
            equation = prove(t.eq(args[k], other), context)
            proof = rewrite(equation, partial(_with_argument, left, tuple(args), k), proof)
            args[k] = other
        return proof

    def by_logarithms() -> Theorem:
        return combine(goal, context.extended([congruence(prove(t.eq(t.log(left), t.log(right)), context), t.exp)]))

    def by_squares() -> Theorem:
        law = at(_equal_roots(), left, right)
        return rules.detach(law, prove(law.conclusion.args[0], context))

    if left.op in _SEALED and (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args)):
        yield by_arguments
    products = all(side.op in ("mul", "div", "pow", "exp", "sqrt", "product") for side in (left, right))
    if left.is_scalar and products and all(any(part.op == "exp" for part in side.walk()) for side in (left, right)):
        yield by_logarithms
    if left.is_scalar and {left.op, right.op} & {"norm", "sqrt", "abs"}:
        yield by_squares


@cache
def _equal_roots() -> Theorem:
    """Two numbers that are not negative are equal if their squares are."""
    a, b = t.scalar("a"), t.scalar("b")
    premise = t.all_of(a >= 0, b >= 0, t.eq(a**2, b**2))
    *signs, squares = rules.split(rules.assume(premise))
    equal = combine(t.eq(a, b), Context(Budget(1000)).extended([*signs, congruence(squares, t.sqrt)]))
    return rule([a, b], premise, equal)


def _with_argument(left: Term, args: tuple[Term, ...], k: int, value: Term) -> Term:
    return t.eq(left, left.with_args(*args[:k], value, *args[k + 1 :]))
