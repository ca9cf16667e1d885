"""What a written proof is made of. Facts are theorems, or statements to be assumed."""

from contextlib import suppress

from derivations.kernel import ProofError, Theorem, judge, rules
from derivations.kernel.notation import definition
from derivations.search.proving.context import Budget, Context, OutOfWork
from derivations.search.proving.prover import FAILURES, Prover, with_conditions
from derivations.search.proving.steps import cut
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


def prove(claim: Claim) -> Theorem | None:
    """A theorem that the kernel accepts for the claim, if the search finds one within its budget."""
    try:
        theorem = show(claim.statement, *claim.given, work=AUTOMATIC_WORK)
        judge(theorem, claim)
    except (*FAILURES, RecursionError):
        return None
    return theorem
