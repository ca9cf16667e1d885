"""Claims as assertions, for a test suite."""

from collections.abc import Iterable

from derivations.catalogue.model import Derivation
from derivations.terms import Claim, TermLike
from verify.checking.catalogue import check_entry
from verify.checking.comparisons import Implementation
from verify.checking.verdicts import THOROUGH, check
from verify.results import Outcome, Result, Shown, Verdict

Checkable = Claim | Derivation | Implementation


class ClaimError(AssertionError):
    """A claim got a weaker verdict than was asked of it."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome

    def __str__(self) -> str:
        outcome, example = self.outcome, self.outcome.counterexample
        lines = [f"{outcome.verdict}: {outcome.reason or 'no proof was found'}", f"  claim: {outcome.statement}"]
        if example:
            sides = {"left side": example.left, "right side": example.right}
            lines += [f"  {name} = {_text(value)}" for name, value in {**example.values, **sides}.items() if value]
        return "\n".join(lines)


def _text(value: Shown) -> str:
    return value if isinstance(value, str) else "[" + "; ".join(" ".join(row) for row in value) + "]"


def result_of(claim: Checkable) -> Result:
    if isinstance(claim, Derivation):
        return check_entry(claim)
    if isinstance(claim, Implementation):
        return Result(claim.check(), solvers=(claim.comparison.solver,))
    return Result(check(claim, None, THOROUGH), title=claim.name)


def assert_holds(claim: "Checkable | TermLike", given: Iterable[TermLike] = (), *, proved: bool = False) -> Outcome:
    """Raise ClaimError unless the claim is proved or, without `proved`, tested. A skipped claim does not pass.

    `claim` is a Claim, a statement with its hypotheses in `given`, a derivation, or what `implements` returns.
    """
    __tracebackhide__ = True
    if not isinstance(claim, Checkable):
        claim = Claim(claim, given)
    elif extra := tuple(given):
        if not isinstance(claim, Claim):
            raise TypeError("`given` goes with a statement or a Claim")
        claim = Claim(claim.statement, (*claim.given, *extra), claim.name)
    outcome = result_of(claim).outcome
    if outcome.verdict is not Verdict.PROVED and (proved or outcome.verdict is not Verdict.TESTED):
        raise ClaimError(outcome)
    return outcome
