"""The results of links that pass, define or impose."""

from dataclasses import replace

from verify.checking.document import blame, defining, doubts, mending, records, refuting
from verify.checking.document.findings import Finding, Premises, claim_of, follows
from verify.checking.document.haste import first_look
from verify.checking.document.steps import Step
from verify.checking.verdicts import check
from verify.reading.context.heads import Head
from verify.reading.context.state import Context
from verify.reading.meaning.readings import Failure
from verify.reading.syntax.tree import Node, Unreadable
from verify.results import Result, Verdict


def passed(context: Context, step: Step, finding: Finding) -> Result:
    """The full verdict on the reading that passed the quick test."""
    reading = finding.passed
    assert reading is not None
    first_look(step, holds=True)
    outcome = check(claim_of(reading))
    if outcome.verdict is Verdict.REFUTED and step.setting.denied and step.setting.directed != "assert":
        return step.assumed("it is quoted, not asserted", "denied")
    if outcome.verdict is Verdict.REFUTED:
        others = [] if finding.premises else follows(context, step)
        if others and others[-1].passed:
            return passed(context, step, others[-1])
        return blame.judged(context, step, [replace(finding, passed=None, failed=reading, obstacle=None)])
    records.habits(context, reading, confirmed=True)
    if outcome.verdict is Verdict.SKIPPED:
        return step.skipped(outcome.reason, outcome.code, reading=reading.notes)
    if step.setting.bare and not step.earlier and (part := doubts.narrowed(context, reading)) is not None:
        reason = f"${part.latex()}$ has no value at some points that the hypotheses allow; elsewhere the sides agree"
        return step.skipped(reason, "undefined", "state where it holds with `verify: assume`", reading.notes)
    return step.result(outcome, reading.notes)


def defined(context: Context, step: Step, head: Head, value: Node, *, explicit: bool = False) -> Result:
    """A definition claims nothing, but its shapes must fit."""
    if step.setting.denied:
        context.note_unread([head.form.ident.plain], step.where)
        return step.assumed("it is quoted, not asserted", "denied")
    failure = defining.defined(context, step, head, value, explicit=explicit)
    if isinstance(value, Unreadable):
        return step.skipped(value.message, value.code, blame=value.at)
    if failure is not None and (result := _misshapen(context, step, failure)) is not None:
        return result
    return step.assumed(f"it defines {head.form.latex}", "definition")


def _misshapen(context: Context, step: Step, failure: Failure) -> Result | None:
    finding = Finding(Premises(), obstacle=failure)
    if (
        finding.misfit is None
        or step.setting.directed == "assume"
        or not doubts.is_firm(context, failure.scope, finding.misfit)
    ):
        return None
    return refuting.refutation(context, step, finding, mending.mend_by_next(context, step))


def imposed(context: Context, step: Step) -> Result:
    records.imposed(context, step)
    return step.assumed("it is imposed, not derived", "imposed")


def updated(context: Context, step: Step) -> Result:
    records.updated(context, step)
    return step.assumed("it is an update", "update")
