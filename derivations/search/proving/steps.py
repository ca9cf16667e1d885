"""Small inferences, each a few of the kernel's rules."""

from collections.abc import Callable, Sequence
from functools import reduce

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.terms import Term, TermLike


def cut(theorem: Theorem, proof: Theorem) -> Theorem:
    """Replace a hypothesis of the theorem by what its proof assumes."""
    return rules.detach(rules.suppose(proof.conclusion, theorem), proof)


def parts(theorem: Theorem) -> list[Theorem]:
    """The conjuncts of a theorem."""
    return [p for part in rules.split(theorem) for p in parts(part)] if theorem.conclusion.op == "and" else [theorem]


def at(theorem: Theorem, *values: TermLike) -> Theorem:
    """An instance of a "for all", or of the definition of a property: `at(definite, v)` is v ≠ 0 ⇒ vᵀAv > 0."""
    for value in values:
        if theorem.conclusion.op != "forall":
            theorem = parts(rules.unfold(theorem))[-1]
        theorem = rules.specialise(theorem, value)
    return theorem


def reflexive(value: Term) -> Theorem:
    """a = a, whatever a is made of."""
    z = t.symbol("z", value.shape)
    if any(var.op == "random" for var in value.free):
        return rules.certify(t.eq(value, value))
    return rules.specialise(rules.generalise(z, rules.certify(t.eq(z, z))), value)


def _hole(equation: Theorem, around: Callable[[Term], Term]) -> Term:
    side = equation.conclusion.args[0]
    return t.fresh(t.symbol("z", side.shape), [around(side), equation.conclusion])


def rewrite(equation: Theorem, statement: Callable[[Term], Term], theorem: Theorem) -> Theorem:
    """From a = b and statement(a), statement(b)."""
    hole = _hole(equation, statement)
    return rules.replace(equation, hole, statement(hole), theorem)


def congruence(equation: Theorem, function: Callable[[Term], Term]) -> Theorem:
    """From a = b, function(a) = function(b)."""
    before = function(equation.conclusion.args[0])
    return rewrite(equation, lambda z: t.eq(before, function(z)), reflexive(before))


def flipped(equation: Theorem) -> Theorem:
    """From a = b, b = a."""
    left = equation.conclusion.args[0]
    return rewrite(equation, lambda z: t.eq(z, left), reflexive(left))


def transitive(first: Theorem, *rest: Theorem) -> Theorem:
    """From a = b and b = c, a = c."""
    left = first.conclusion.args[0]
    for equation in rest:
        first = rewrite(equation, lambda z: t.eq(left, z), first)
    return first


def by_contradiction(goal: Term, absurdity: Theorem) -> Theorem:
    """From ¬p ⊢ false, p."""
    branches = [
        rules.suppose(goal, rules.assume(goal)),
        rules.suppose(t.negation(goal), rules.by_cases(absurdity, goal, [])),
    ]
    return rules.by_cases(rules.excluded_middle(goal), goal, branches)


def denial(statement: Term, absurdity: Theorem) -> Theorem:
    """From p ⊢ false, ¬p."""
    return rules.fold(t.negation(statement), rules.suppose(statement, absurdity))


def for_all(variables: Sequence[Term], theorem: Theorem) -> Theorem:
    """From p(x, y), with x and y in no hypothesis, ∀x ∀y p(x, y)."""
    return reduce(lambda inner, variable: rules.generalise(variable, inner), reversed(variables), theorem)


def rule(variables: Sequence[Term], premise: Term, theorem: Theorem) -> Theorem:
    """From p ⊢ q, that p ⇒ q for all values of the variables. A rule on plain symbols is quick to prove and to use."""
    return for_all(variables, rules.suppose(premise, theorem))


def applied(implication: Theorem, *premises: Theorem) -> Theorem:
    """The conclusion, from a theorem for each part of the premise."""
    return rules.detach(implication, rules.join(*premises) if len(premises) > 1 else premises[0])


def settled(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Without the hypotheses that are among the conclusions of the proofs. Unlike `discharge`, it does not search."""
    for proof in proofs:
        if any(t.same(proof.conclusion, hypothesis) for hypothesis in theorem.hypotheses):
            theorem = cut(theorem, proof)
    return theorem
