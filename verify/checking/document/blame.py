"""The verdict on a link that did not hold: refuted only if every plausible reading fails and nothing excuses it."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.document import doubts, grounds
from verify.checking.document.evidence import is_far_off
from verify.checking.document.excuses import ASSERT, excuse, unread
from verify.checking.document.findings import Finding
from verify.checking.document.haste import first_look
from verify.checking.document.mending import EDITS, NUMERICAL, Search, mend
from verify.checking.document.refuting import ARITHMETIC, is_slight, known_wrong, refutation, stray_row, truncated
from verify.checking.document.steps import Step
from verify.reading.context.state import Context
from verify.reading.meaning.choices import Overstated
from verify.results import Result, Verdict

_CHEAP = 80  # parts of a claim, below which its edits are quickly tried
# The slips that no restriction to special values would explain.
_NUMERICAL = (*NUMERICAL, "wrong-limit")


def _budget(context: Context, step: Step, finding: Finding) -> int:
    """More edits are tried where each is cheap, and fewer after links that were not decided."""
    claimed = bool(step.earlier or step.later) or step.differentiates or finding.premises.are_solved
    claimed |= bool(finding.premises) and step.setting.stationary
    if context.undecided > 2 or not (claimed or step.setting.standalone):
        return EDITS
    if finding.failed is None or finding.misfit:
        return EDITS * (3 if claimed and not context.undecided else 1)
    small = sum(1 for _ in finding.failed.term.walk()) < _CHEAP
    return EDITS * (2 if context.undecided else 6 if claimed or small else 3)


def _admitted(context: Context, step: Step, basis: Finding, *, certain: bool) -> Sequence[str] | None:
    """The slips that would show a mistake where words nearby went unread, or None if any would."""
    read = basis.failed or basis.obstacle
    if basis.misfit or basis.premises.are_solved or (step.implied and basis.premises) or read is None:
        return None
    if basis.failed and doubts.rests_on_words(step, basis.failed):
        return _NUMERICAL
    excusable = not (step.differentiates or step.setting.directed or certain)
    return ARITHMETIC if excusable and doubts.is_described(context, read.scope) else None


def judged(context: Context, step: Step, findings: Sequence[Finding], allowed: Sequence[str] | None = None) -> Result:
    """`findings` are the trials that failed, the likeliest first. `allowed` are the repairs that count, if not all."""
    basis, *rest = findings
    if basis.failed and basis.others and any(isinstance(doubt, Overstated) for doubt in basis.failed.scope.unsure):
        findings = [basis := replace(basis, failed=basis.others[0], others=basis.others[1:]), *rest]
    if (basis.failed or basis.misfit) and not allowed:
        first_look(step, holds=False)
    if (result := stray_row(context, step, findings) or excuse(context, step, findings)) is not None:
        return result
    certain = allowed is None and grounds.is_certain(context, step, basis)
    if (admitted := _admitted(context, step, basis, certain=certain)) is not None:
        allowed, certain = [code for code in admitted if allowed is None or code in allowed], False
    certain &= step.previous is not Verdict.REFUTED
    if certain and basis.failed and not step.is_outright and doubts.fails_only_at_the_edge(basis.failed):
        certain = step.setting.directed == "assert"
    if certain and (basis.failed or basis.misfit):
        return known_wrong(context, step, basis)
    for finding in () if is_slight(context, step, basis) else findings:
        if not (finding.failed or finding.misfit) or is_far_off(context, step, finding):
            continue
        budget = EDITS // 2 if finding is not basis else EDITS if allowed else _budget(context, step, finding)
        mended = mend(context, step, finding, Search(budget, codes=allowed))
        if mended and not (finding.failed and doubts.fails_only_at_the_edge(finding.failed)):
            return refutation(context, step, mended[1], mended[0])
    if allowed is None and (result := truncated(context, step, basis)) is not None:
        return result
    if basis.failed is None and basis.obstacle is not None:
        return unread(step, basis.obstacle)
    reason = "it does not hold for all values, and no small edit mends it: it may rest on something that was not read"
    return step.skipped(reason, "role-unclear", ASSERT, basis.failed.notes if basis.failed else ())
