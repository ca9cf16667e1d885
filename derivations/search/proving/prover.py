"""The automatic prover: takes a goal apart by its form, and leaves relations to `relations`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, Unsupported, rules
from derivations.kernel.certificates import is_entrywise, is_evident
from derivations.kernel.conditions import conditions
from derivations.kernel.lemmas import convexity
from derivations.kernel.notation import DEFINED, definition
from derivations.search.proving import bounds, chords, hints, likenesses, patterns, relations, series, structures
from derivations.search.proving.context import Budget, Context, OutOfWork
from derivations.search.proving.relations import Attempt, combine
from derivations.search.proving.steps import at, by_contradiction, congruence, cut, denial, parts, reflexive
from derivations.search.proving.words import unit_products
from derivations.terms import Term

FAILURES = (ProofError, Unsupported, t.ShapeError)
CONDITION_WORK = 4_000  # what one condition may take, since failing only means that it is listed
_STRUCTURAL: dict[str, tuple[relations.Reduction, ...]] = {
    "eq": (structures.written_out, structures.characterised, series.closed_forms),
    **dict.fromkeys(t.ORDERS, (structures.written_out,)),
}


@dataclass(frozen=True)
class Prover:
    """`depth` is how many open-ended reductions may still be nested; at -1 there are no hints either."""

    depth: int = 2

    def __call__(self, goal: Term, context: Context) -> Theorem:
        """A theorem that assumes no more than the context does."""
        if known := context.lookup(goal):
            return known
        for attempt in self._attempts(goal, context):
            with suppress(*FAILURES):
                return self.justified(attempt(), context)
        raise ProofError(f"cannot show {goal}")

    @property
    def shallower(self) -> "Prover":
        return Prover(max(self.depth - 1, -1))

    def justified(self, theorem: Theorem, context: Context) -> Theorem:
        """The theorem with each hypothesis that the context does not rest on proved."""
        for hypothesis in theorem.hypotheses:
            if not context.permits(hypothesis):
                theorem = cut(theorem, self.shallower(hypothesis, context))
        return theorem

    def _attempts(self, goal: Term, context: Context) -> Iterator[Attempt]:
        context.budget.spend(1)
        if goal.op == "eq" and t.same(*goal.args):
            yield partial(reflexive, goal.args[0])
        for implication in context.of("implies") if self.depth >= 0 else ():
            if goal != t.FALSE and t.same(implication.conclusion.args[1], goal):
                yield partial(self._backwards, implication, context.without(implication))
        if goal.op == "eq":
            yield from likenesses.abstractions(goal, context, self)
        if is_entrywise(goal) or goal == t.FALSE:
            yield partial(combine, goal, context)
            if self.depth >= 0:
                yield partial(self._with_hints, goal, context)
            for reduction in _STRUCTURAL.get(goal.op, ()) if self.depth > 0 else ():
                yield from reduction(goal, context, self.shallower)
            for reduction in relations.FINITE.get(goal.op, ()):
                yield from reduction(goal, context, self)
            if goal.op == "eq" and self.depth > 0:
                yield from likenesses.congruences(goal, context, self.shallower)
            for reduction in relations.OPEN_ENDED.get(goal.op, ()) if self.depth > 0 else ():
                yield from reduction(goal, context, self.shallower)
            if goal.op in t.ORDERS and self.depth > 1:
                yield partial(self._with_hints, goal, context, bounds.STANDARD)
        for rule in _BY_FORM.get(goal.op, ()) if goal != t.FALSE else ():
            yield partial(rule, self, goal, context)
        if goal.op in DEFINED:
            yield lambda: rules.fold(goal, self(definition(goal), context))

    def _backwards(self, implication: Theorem, context: Context) -> Theorem:
        return rules.detach(implication, self(implication.conclusion.args[0], context))

    def _with_hints(self, goal: Term, context: Context, further: Sequence[hints.Source] = ()) -> Theorem:
        def gathered(sources: Sequence[hints.Source]) -> list[Theorem]:
            found: list[Theorem] = []
            for hint in (hint for source in sources for hint in source(goal, context, self.shallower)):
                with suppress(*FAILURES):
                    found += parts(self.shallower.justified(hint(), context))
            return found

        relation = goal
        while relation.op == "forall":
            relation = relation.body
        usual = (*(hints.FOR_EQUATIONS if relation.op == "eq" else hints.FOR_INEQUALITIES), patterns.entry_equations)
        if not (found := gathered(further or usual)):
            raise ProofError("nothing to add")
        found += gathered(usual) if further else []
        return combine(goal, context, found)


def _conjunction(prove: Prover, goal: Term, context: Context) -> Theorem:
    proofs: list[Theorem] = []
    for part in goal.args:
        proofs.append(prove(part, context.extended(proofs, facts=False)))
    return rules.join(*proofs)


def _implication(prove: Prover, goal: Term, context: Context) -> Theorem:
    premise, conclusion = goal.args
    inside = context.extended([rules.assume(premise)])
    for existence in (fact for fact in inside.facts if fact.conclusion.op == "exists"):
        x = inside.fresh(existence.conclusion.args[0], goal)
        rule = t.forall(x, t.implies(t.instance(existence.conclusion, x), conclusion))
        return rules.suppose(premise, rules.choose(existence, prove(rule, inside.without(existence))))
    return rules.suppose(premise, prove(conclusion, inside))


def _universal(prove: Prover, goal: Term, context: Context) -> Theorem:
    variable = context.fresh(goal.args[0], goal)
    return rules.generalise(variable, prove(t.instance(goal, variable), context.entered(variable)))


def _disjunction(prove: Prover, goal: Term, context: Context) -> Theorem:
    for alternative in goal.args:
        with suppress(*FAILURES):
            return rules.weaken(prove(alternative, context), goal)
    neither = rules.unfold(rules.assume(t.negation(goal)))
    absurd = {part: rules.detach(neither, rules.weaken(rules.assume(part), goal)) for part in goal.args}
    denied = [denial(part, proof) for part, proof in absurd.items()]
    return by_contradiction(goal, prove(t.FALSE, context.extended(denied)))


def _by_hessian(prove: Prover, goal: Term, context: Context) -> Theorem:
    x, f = goal.args
    if goal.op == "strictly_convex":
        rule = convexity.strictly_convex_by_hessian(f, x)
    else:
        rule = (convexity.convex_by_hessian if x.shape.is_column else convexity.convex_along_lines)(f, x)
    return rules.detach(rule, prove(rule.conclusion.args[0], context))


def _by_stationarity(prove: Prover, goal: Term, context: Context) -> Theorem:
    """A convex function is least where its gradient vanishes."""
    x, f, point = goal.args
    flat = prove(t.eq(t.derivative(f, x, point), 0), context)
    above = rules.detach(convexity.tangent(f, x, point), prove(t.convex(f, x), context))
    z = context.fresh(x, goal)
    bound = combine(t.instance(definition(goal), z), Context(context.budget).extended([flat, at(above, z)]))
    return rules.fold(goal, rules.generalise(z, bound))


def _by_definiteness(prove: Prover, goal: Term, context: Context) -> Theorem:
    definite = prove(t.definite(goal.args[0]), context)
    return rules.fold(goal, Prover(1)(definition(goal), Context(context.budget).extended([definite])))


def _by_undoing(prove: Prover, goal: Term, context: Context) -> Theorem:
    """A matrix with a known partner, and the transpose and the inverse of an invertible one, have inverses at hand."""
    matrix = t.unnamed(goal.args[0])
    partners = [(a if b == matrix else b, fact) for a, b, fact in unit_products(context) if matrix in (a, b)]
    if partners:
        undo, facts = partners[0][0], [partners[0][1]]
    elif matrix.op in ("transpose", "inverse"):
        undo = matrix.args[0].inv().T if matrix.op == "transpose" else matrix.args[0]
        facts = [prove(t.invertible(matrix.args[0]), context)]
    else:
        raise ProofError("no inverse is at hand")
    v = context.fresh(definition(goal).args[0], goal)
    null, zero = t.instance(definition(goal), v).args
    facts.append(congruence(rules.assume(null), lambda side: undo * side))
    rule = rules.suppose(null, Prover(0)(zero, Context(context.budget).extended(facts)))
    return rules.fold(goal, rules.generalise(v, rule))


def _by_factors(prove: Prover, goal: Term, context: Context) -> Theorem:
    """If ABv = 0 and neither factor sends anything else to 0, then v = 0."""
    matrix = t.unnamed(goal.args[0])
    if matrix.op != "mul" or any(factor.shape != matrix.shape for factor in matrix.args):
        raise ProofError("not a product of square matrices")
    v = context.fresh(definition(goal).args[0], goal)
    vanishing = rules.assume(null := t.instance(definition(goal), v).args[0])
    for factor, column in zip(matrix.args, (matrix.args[1] * v, v), strict=True):
        rule = at(prove(t.invertible(factor), context), column)
        vanishing = rules.detach(rule, combine(rule.conclusion.args[0], Context(context.budget).extended([vanishing])))
    return rules.fold(goal, rules.generalise(v, rules.suppose(null, vanishing)))


_BY_FORM: dict[str, tuple[Callable[[Prover, Term, Context], Theorem], ...]] = {
    "and": (_conjunction,),
    "or": (_disjunction,),
    "implies": (_implication,),
    "forall": (_universal,),
    "convex": (chords.by_parts, _by_hessian),
    "strictly_convex": (_by_hessian,),
    "minimises": (_by_stationarity,),
    "invertible": (_by_undoing, _by_factors, _by_definiteness),
}


def with_conditions(statement: Term, context: Context) -> Context:
    """The context, where each condition of the statement is proved or, failing that, assumed."""
    for condition in conditions(statement):
        if not context.lookup(condition) and not is_evident(condition):
            try:
                proof = Prover()(condition, Context(Budget(CONDITION_WORK), context.facts, context.known))
            except (*FAILURES, OutOfWork):
                context = context.extended([rules.assume(condition)])
            else:
                context = context.extended([proof], facts=False)
    return context
