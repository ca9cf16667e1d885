"""What a written proof is made of. Facts are theorems, or statements to be assumed."""

from collections.abc import Sequence
from contextlib import suppress

from derivations.kernel import ProofError, Theorem, judge, rules
from derivations.kernel.notation import definition
from derivations.search.proving.context import Budget, Context, OutOfWork
from derivations.search.proving.prover import FAILURES, Prover, with_conditions
from derivations.search.proving.steps import cut, rule, settled
from derivations.terms import Claim, Term, instance

AUTOMATIC_WORK = 30_000
WRITTEN_WORK = 300_000


def _context(facts: tuple[Theorem | Term, ...], work: int) -> Context:
    return Context(Budget(work)).extended(rules.assume(fact) if isinstance(fact, Term) else fact for fact in facts)


def show(goal: Term, *facts: Theorem | Term, work: int = WRITTEN_WORK) -> Theorem:
    """Prove the goal from the facts. A condition of the goal that they do not give becomes a hypothesis."""
    try:
        return Prover()(goal, with_conditions(goal, _context(facts, work)))
    except OutOfWork:
        raise ProofError(f"ran out of work on {goal}") from None


def discharge(theorem: Theorem, *facts: Theorem | Term) -> Theorem:
    """Prove from the facts whichever of the theorem's hypotheses they give."""
    for hypothesis in theorem.hypotheses:
        context = _context(facts, AUTOMATIC_WORK)
        if not context.permits(hypothesis):
            with suppress(*FAILURES, OutOfWork):
                theorem = cut(theorem, Prover()(hypothesis, context))
    return theorem


def use(implication: Theorem, *facts: Theorem | Term) -> Theorem:
    """The conclusion of an implication, whose premise and conditions are shown from the facts."""
    if implication.conclusion.op != "implies":
        raise ProofError(f"not an implication: {implication.conclusion}")
    premise = show(implication.conclusion.args[0], *facts)
    return rules.detach(discharge(implication, premise, *facts), premise)


def everywhere(goal: Term, variable: Term, *facts: Theorem | Term) -> Theorem:
    """A "for all", or a property defined by one such as `minimises`, from facts about one arbitrary variable."""
    universal = goal if goal.op == "forall" else definition(goal)
    proof = rules.generalise(variable, show(instance(universal, variable), *facts))
    return proof if goal.op == "forall" else discharge(rules.fold(goal, proof), *facts)


def law(variables: Sequence[Term], premise: Term, conclusion: Term, *facts: Theorem) -> Theorem:
    """For all values of the variables, the premise implies the conclusion."""
    return rule(variables, premise, show(conclusion, premise, *facts))


def justified(theorem: Theorem, *given: Term) -> Theorem:
    """With every other hypothesis, such as that a denominator is not zero, shown from the given ones."""
    return settled(theorem, *(show(hypothesis, *given) for hypothesis in theorem.hypotheses if hypothesis not in given))


def prove(claim: Claim) -> Theorem | None:
    """A theorem that the kernel accepts for the claim, if the search finds one within its budget."""
    try:
        theorem = show(claim.statement, *claim.given, work=AUTOMATIC_WORK)
        judge(theorem, claim)
    except (*FAILURES, RecursionError):
        return None
    return theorem
