"""The verdict on one claim. It is tested first, so that a false claim costs no search for a proof."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from derivations import kernel, search
from derivations.terms import ORDERS, RELATIONS, Claim, Term
from derivations.terms.laws import MOVING_LAW, moves_the_law
from verify.checking.counterexamples import describe
from verify.checking.drawing import Point
from verify.checking.drawing.equations import POLYNOMIAL_DEGREE
from verify.checking.evaluator import Truth, Undefined
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.limits import Budget
from verify.checking.second_look import second_look
from verify.checking.shrinking import shrink
from verify.checking.trials import Trial, Witness, evades, run_trials, truth_at
from verify.results import InternalError, Outcome, Verdict

EXAMPLES = 50  # sought by default
THOROUGH = 100  # sought for the catalogue and for claims written in Python
ENOUGH = 30  # needed for `tested`
_AGREEMENT = 5  # needed beside a proof
_PROBE = 12

_FAILURES = {
    "eq": "the two sides differ",
    "ne": "the two sides can be equal",
    "symmetric": "the matrix need not be symmetric",
    "invertible": "the matrix can be singular",
    "full_column_rank": "the columns can be dependent",
    "convex": "the function need not be convex",
    "strictly_convex": "the function need not be strictly convex",
    "differentiable": "the function need not be differentiable there",
    "minimises": "the point need not be a minimiser",
    "subgradient": "that need not be a subgradient",
    "converges": "the iteration need not converge to that limit",
    "exists": "there need not be such a value",
}


def blank(claim: Claim, verdict: Verdict, reason: str = "", code: str = "", examples: int = 0) -> Outcome:
    hypotheses = tuple(part.latex() for part in claim.given)
    return Outcome(claim.statement.latex(), verdict, reason, code, hypotheses, examples=examples)


def _refuted(claim: Claim, witness: Witness, examples: int) -> Outcome:
    part, counterexample = describe(witness)
    reason = _FAILURES.get(part.op, "the inequality can fail" if part.op in RELATIONS else "the statement can fail")
    outcome = blank(claim, Verdict.REFUTED, reason, "counterexample", examples)
    return replace(outcome, counterexample=counterexample)


def _shrunk(witness: Witness) -> Witness:
    statement = witness.sampler.resolved(witness.claim.statement)

    def fails(point: Point, budget: Budget) -> bool:
        return truth_at(statement, point, budget) is Truth.FALSE

    return replace(witness, point=shrink(witness.sampler, witness.point, fails))


def _shortfall(claim: Claim, trial: Trial, needed: int) -> tuple[str, str] | None:
    """The reason and the code, if the trial has too few examples."""
    if trial.examples >= (1 if trial.exhaustive else needed):
        return None
    if trial.limit:
        return f"past {trial.limit}", "limit"
    if not trial.satisfied:
        premises = [part.latex() for part in trial.claim.given[len(claim.given) :]]
        what = f"the hypotheses together with ${', '.join(premises)}$" if premises else "the hypotheses"
        return f"no example was found that satisfies {what}", "no-examples"
    if trial.doubts:
        return _DOUBT
    if not trial.examples:
        return f"no example gives the statement a value: {trial.obstacle or 'it cannot be decided'}", "undefined"
    return f"only {trial.examples} of the {needed} examples needed were found", "too-few-examples"


_DOUBT = "it seems to fail on some examples, but that could not be confirmed exactly", "unconfirmed"
_SPECIAL = "examples were found only where a size is 1 or the sizes are equal", "undefined"


def _weakness(trial: Trial) -> tuple[str, str] | None:
    """Why examples alone, however many, do not support the claim."""
    if trial.doubts:
        return _DOUBT
    return _SPECIAL if trial.reached < trial.attainable else None


def _unproved(claim: Claim, trials: Sequence[Trial], needed: int) -> Outcome:
    examples = min(trial.examples for trial in trials)
    for trial in trials:
        if problem := _shortfall(claim, trial, needed) or _weakness(trial):
            return blank(claim, Verdict.SKIPPED, *problem, examples)
    return blank(claim, Verdict.TESTED, examples=examples)


def _prove(claim: Claim, proof: Callable[[], kernel.Theorem] | None) -> kernel.Proof | str:
    """The kernel's judgement, or what it found wrong with a proof that was offered."""
    try:
        theorem = proof() if proof else search.prove(claim)
        return "" if theorem is None else kernel.judge(theorem, claim)
    except (kernel.ProofError, kernel.Unsupported) as error:
        return f"the proof fails: {error}"


def _is_covered(witness: Witness, conditions: Sequence[Term]) -> bool:
    """Whether a proof with these conditions speaks of the witness."""
    try:
        return all(truth_at(condition, witness.point, Budget()) >= Truth.LIKELY for condition in conditions)
    except Undefined:
        return False


def _check(claim: Claim, proof: Callable[[], kernel.Theorem] | None, examples: int, both: bool) -> Outcome:
    trials = run_trials(claim, max(examples, ENOUGH))
    if witness := trials[-1].witness:
        found = _prove(claim, proof) if both or proof else ""
        if isinstance(found, kernel.Proof) and _is_covered(witness, found.conditions):
            raise InternalError(f"{claim.statement} was proved, yet fails at {dict(describe(witness)[1].values)}")
        return _refuted(claim, _shrunk(witness), trials[-1].examples + 1)
    outcome = _unproved(claim, trials, ENOUGH)
    if any(_shortfall(claim, trial, _AGREEMENT) for trial in trials):
        return outcome
    if isinstance(found := _prove(claim, proof), str):
        if witness := next(filter(None, (second_look(trial.claim) for trial in trials)), None):
            return _refuted(claim, _shrunk(witness), outcome.examples + 1)
        if outcome.verdict is Verdict.TESTED and any(map(_hides_roots, claim.given)):
            return blank(claim, Verdict.SKIPPED, "only some of the roots of a hypothesis could be drawn", "no-examples")
        return replace(outcome, reason=outcome.reason or found)
    hypotheses = tuple(dict.fromkeys([*outcome.hypotheses, *(condition.latex() for condition in found.conditions)]))
    return replace(outcome, verdict=Verdict.PROVED, reason="", code="", hypotheses=hypotheses, lemmas=found.lemmas)


_TOO_DEEP = Outcome("", Verdict.SKIPPED, "past the limit on the nesting of a formula", "limit")
_FAILS = Outcome("", Verdict.REFUTED, "the statement can fail", "counterexample")


@lru_cache(maxsize=1 << 11)
def check(
    claim: Claim, proof: Callable[[], kernel.Theorem] | None = None, examples: int = EXAMPLES, *, both: bool = False
) -> Outcome:
    """Test the claim and, if that finds nothing against it, prove it: by `proof`, or else by search.

    With `both`, a proof is sought even for a refuted claim. Raises InternalError if there turns out to be one.
    """
    if moves_the_law(claim):
        return blank(claim, Verdict.SKIPPED, MOVING_LAW, "undefined")
    try:
        return _check(claim, proof, examples, both)
    except RecursionError:
        return _TOO_DEEP


def withstands(claim: Claim, failed: Term | None = None) -> bool:
    """Whether all the testing that `check` does finds nothing against a claim. A repair must pass this.

    It may not hold merely by having no value where the `failed` statement, which it replaces, is false.
    Where the roots of a hypothesis cannot all be drawn, examples are not enough, and it takes a proof.
    """
    try:
        if failed is not None and evades(claim, failed, EXAMPLES):
            return False
        trials = run_trials(claim, EXAMPLES)
        if any(trial.witness or trial.doubts for trial in trials):
            return False
        needs_proof = any(map(_hides_roots, claim.given))
        is_bound = any(part.op in ORDERS for part in claim.statement.walk())  # whose second look costs more
        if (needs_proof or is_bound) and isinstance(_prove(claim, None), kernel.Proof):
            return True
        return not needs_proof and not any(second_look(trial.claim) for trial in trials)
    except RecursionError:
        return False


def _hides_roots(hypothesis: Term) -> bool:
    """Whether it is an equation between numbers that is a polynomial in none of them."""
    unknowns = [part for part in hypothesis.free if part.op == "symbol"]
    if hypothesis.op != "eq" or not unknowns or not all(unknown.is_scalar for unknown in unknowns):
        return False
    return all(max(degree(side, unknown) for side in hypothesis.args) > POLYNOMIAL_DEGREE for unknown in unknowns)


@lru_cache(maxsize=1 << 12)
def probe(claim: Claim, examples: int = _PROBE) -> Outcome:
    """A quick test for choosing among readings and repairs, with no proof and no counterexample.

    Its `refuted` is certain. Its `tested` rests on fewer examples than that verdict needs, and is not for reporting.
    """
    if moves_the_law(claim):
        return blank(claim, Verdict.SKIPPED, MOVING_LAW, "undefined")
    try:
        trials = run_trials(claim, examples)
        return _FAILS if trials[-1].witness else _unproved(claim, trials, min(examples, _AGREEMENT))
    except RecursionError:
        return _TOO_DEEP
