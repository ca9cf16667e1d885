"""Refutations, and the ways to reach one that need more than a failing link and an edit that mends it."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.document import doubts, grounds
from verify.checking.document.evidence import is_far_off, may_lose_a_term
from verify.checking.document.findings import Finding, claim_of, under
from verify.checking.document.mending import EDITS, NUMERICAL, Search, mend
from verify.checking.document.steps import Step, is_derivative
from verify.checking.verdicts import check, probe
from verify.reading.context.state import Context
from verify.reading.meaning.choices import Unknown
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.scope import Scope
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import Name, Number, Product, walk
from verify.repair import Repair
from verify.results import Outcome, Result, Verdict

_SMALLEST = 5  # names and numbers in a link, below which some edit mends almost anything
# The slips that no unstated equation between matrices would explain.
ARITHMETIC = (
    "wrong-sign",
    "wrong-factor",
    "extra-factor",
    "missing-factor",
    "wrong-index",
    "wrong-limit",
    "inverted-fraction",
    "wrong-relation",
    "missing-transpose",
    "extra-transpose",
)


def refutation(context: Context, step: Step, finding: Finding, found: Repair | None) -> Result:
    misfit, reading, fix = finding.misfit, finding.failed, found.fix if found else None
    firm = (
        misfit is not None and finding.obstacle is not None and doubts.is_firm(context, finding.obstacle.scope, misfit)
    )
    if misfit is not None and finding.obstacle is not None and (firm or reading is None):
        outcome = Outcome("", Verdict.REFUTED, f"the shapes cannot fit: {misfit}", "shape-mismatch")
        context.misshapen |= {
            ident for name in misfit.culprits for ident in doubts.idents(finding.obstacle.scope, name)
        }
        notes = tuple(f"{d.form.latex} as defined on {d.where}" for d in finding.obstacle.scope.expanded)
        return step.result(outcome, notes, fix=fix, blame=found.blame if found else misfit.span)
    assert reading is not None
    usual = doubts.believable(reading)
    outcome = check(usual if probe(usual).verdict is Verdict.REFUTED else claim_of(reading))
    if outcome.verdict is not Verdict.REFUTED:
        return step.skipped("a counterexample could not be confirmed", "unconfirmed", reading=reading.notes)
    if found is not None:
        outcome = replace(outcome, reason=f"{outcome.reason}: {found.reason}", code=found.code)
    return step.result(outcome, reading.notes, fix=fix, blame=found.blame if found else None)


def _size(step: Step) -> int:
    return sum(isinstance(part, Name | Number) for side in (step.left, step.right) for part in walk(side))


def is_slight(context: Context, step: Step, finding: Finding) -> bool:
    """Whether a link is so short that some edit would mend it by chance."""
    read = finding.failed or finding.obstacle
    definitions = read.scope.expanded if read else []
    if (
        (step.differentiates or step.setting.cue is Cue.REWRITE)
        and definitions
        and all(map(context.is_fresh, definitions))
    ):
        return False
    return _size(step) + finding.premises.are_solved + 2 * (step.previous is Verdict.PROVED) < _SMALLEST


def is_chain_rule(step: Step, scope: Scope) -> bool:
    products = (node for node in walk(step.right) if isinstance(node, Product))
    counts = (sum(any(map(is_derivative, walk(factor))) for factor in node.factors) for node in products)
    return scope.layouts > 1 and any(count > 1 for count in counts)


def known_wrong(context: Context, step: Step, finding: Finding, beside: Reading | None = None) -> Result:
    """The refutation of a link that needs no repair to show it, with one if it can be found."""
    related = finding.misfit is None or context.names(step.left) & context.names(step.right)
    sought = related or step.differentiates or step.earlier
    mended = mend(context, step, finding, Search(4 * EDITS, certain=True, beside=beside)) if sought else None
    found, failure = mended or (None, finding)
    return refutation(context, step, finding if finding.misfit else failure, found)


def stray_row(context: Context, step: Step, findings: Sequence[Finding]) -> Result | None:
    """The verdict on a row whose neighbours agree with one another, if they do."""
    if any(finding.doubtful for finding in findings) or (found := grounds.bypass(context, step, findings)) is None:
        return None
    finding, beside = found
    failure = under(context, step, finding.premises, beside.decided)
    read = failure and (failure.failed or failure.obstacle)
    if not (failure and read) or is_chain_rule(step, read.scope):
        return None
    sure = {*read.scope.unsure} <= {*beside.scope.unsure}
    if sure and grounds.is_plainly_read(step, failure, beside):
        return known_wrong(context, step, failure, beside)
    mended = mend(context, step, finding, Search(3 * EDITS, beside=beside, codes=None if sure else ("wrong-symbol",)))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def despite_doubts(context: Context, step: Step, finding: Finding, scope: Scope) -> Result | None:
    """What was unsure is no excuse if the link before held in spite of it, or if it goes with one wrong symbol."""
    before = grounds.row_before(context, step, finding)
    if step.setting.loosely or not (before or step.setting.standalone) or is_far_off(context, step, finding):
        return None
    shared = before is not None and {*scope.unsure} <= {*before.scope.unsure}
    codes = (*ARITHMETIC, "missing-square") if shared else ("wrong-symbol",)
    mended = mend(context, step, finding, Search(EDITS // (2 - shared), beside=before, codes=codes))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def miscounted(context: Context, step: Step, finding: Finding) -> Result | None:
    """A wrong sign or factor is no approximation, and is wrong whatever the names that were not read stand for."""
    read = finding.failed
    if read is None or step.setting.rescaled or not step.setting.standalone or is_slight(context, step, finding):
        return None
    if not all(isinstance(doubt, Unknown) for doubt in read.scope.unsure):
        return None
    mended = mend(context, step, finding, Search(EDITS // 2, codes=NUMERICAL))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def truncated(context: Context, step: Step, basis: Finding) -> Result | None:
    """The verdict on a computation that has lost all its terms in some symbols, where these cannot be written down."""
    for reading in (basis.failed, *basis.others) if may_lose_a_term(step, basis) and not basis.premises else ():
        if reading is not None and (lost := grounds.lost_symbols(context, step, reading)):
            result = refutation(context, step, Finding(basis.premises, failed=reading), None)
            if result.outcome.verdict is Verdict.REFUTED:
                reason = f"{result.outcome.reason}: the terms in ${', '.join(s.name for s in lost)}$ are missing"
                return replace(result, outcome=replace(result.outcome, reason=reason, code="missing-term"))
    return None
