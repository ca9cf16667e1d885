"""Convexity of functions with kinks, from that of their parts: sums, non-negative multiples, maxima and 1-norms."""

from dataclasses import dataclass
from functools import cache

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, rules
from derivations.kernel.lemmas import order
from derivations.kernel.notation import definition, expansion
from derivations.search.proving.context import Budget, Context
from derivations.search.proving.hints import Prover
from derivations.search.proving.relations import combine
from derivations.search.proving.steps import at, for_all, parts
from derivations.terms import Term

_KINKS = ("abs", "max")


def has_kink(term: Term) -> bool:
    return any(part.op in _KINKS or (part.op == "norm" and part.data == 1) for part in term.walk())


@cache
def _maximum_laws(prove: Prover) -> list[Theorem]:
    """A maximum is above each of its arguments, and below whatever is above both."""
    a, b, bound = map(t.scalar, "abc")
    top = t.maximum(a, b)
    above = t.forall([a, b], t.all_of(top - a >= 0, top - b >= 0))
    least = t.forall([a, b, bound], t.implies(t.all_of(a <= bound, b <= bound), top <= bound))
    return [prove(law, Context(Budget(10_000))) for law in (above, least)]


@dataclass(frozen=True)
class Chord:
    """Shows f(su + (1 - s)v) ≤ s f(u) + (1 - s) f(v) for terms f in x, where the context has 0 ≤ s ≤ 1."""

    prove: Prover
    context: Context
    x: Term
    points: tuple[Term, Term, Term]  # u, v, s

    def statement(self, f: Term) -> Term:
        u, v, s = self.points
        between, *ends = (t.substitute(f, {self.x: point}) for point in (s * u + (1 - s) * v, u, v))
        return between <= s * ends[0] + (1 - s) * ends[1]

    def __call__(self, f: Term) -> Theorem:
        return combine(self.statement(f), self.context.extended(self._reasons(f)))

    def _reasons(self, f: Term) -> list[Theorem]:
        moving = [arg for arg in f.args if self.x in arg.free]
        if not has_kink(f) or not moving:
            convex = self.prove(t.convex(f, self.x), self.context)
            return [self._detached(at(convex, *self.points))]
        if f.op == "add" or (f.op in ("mul", "div") and len(moving) == 1 and moving[0].is_scalar):
            return [*map(self, moving)]
        if f.op == "sum":
            index = self.context.fresh(f.args[0], f)
            return [rules.generalise(index, self(t.instance(f, index)))]
        if f.op == "entry" and f.args[0].op == "abs":
            return [self(abs(f.with_args(f.args[0].args[0], *f.args[1:])))]
        if f.op == "norm" and f.data == 1:
            return [self(expansion(f) or f)]
        if f.op in _KINKS and len(f.args) <= 2:
            return [self._maximum(*(f.args if f.op == "max" else (f.args[0], -f.args[0])))]
        raise ProofError(f"no rule shows that {f} is convex")

    def _detached(self, implication: Theorem, *facts: Theorem) -> Theorem:
        return rules.detach(implication, self.prove(implication.conclusion.args[0], self.context.extended(facts)))

    def _maximum(self, first: Term, second: Term) -> Theorem:
        (above, least), (u, v, s) = _maximum_laws(self.prove), self.points
        facts = [self(first), self(second)]
        for share, end in ((s, u), (1 - s, v)):
            for gap in parts(at(above, *(t.substitute(arg, {self.x: end}) for arg in (first, second)))):
                facts.append(self._detached(order.nonnegative_product(share, gap.conclusion.args[0]), gap))
        between, bound = self.statement(t.maximum(first, second)).args
        return self._detached(at(least, *between.args, bound), *facts)


def by_parts(prove: Prover, goal: Term, context: Context) -> Theorem:
    if not has_kink(f := t.unnamed(goal.body)):
        raise ProofError("a smooth function is left to its Hessian")
    rule, variables = definition(goal), list[Term]()
    while rule.op == "forall":
        variables.append(context.fresh(rule.args[0], t.all_of(rule, t.eq(goal.args[0], goal.args[0]))))
        rule = t.instance(rule, variables[-1])
    u, v, s = variables
    proof = Chord(prove, context.extended([rules.assume(rule.args[0])]), goal.args[0], (u, v, s))(f)
    return rules.fold(goal, for_all(variables, rules.suppose(rule.args[0], proof)))
