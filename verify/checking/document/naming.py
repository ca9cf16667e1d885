"""Links that set a name equal to something: definitions, updates, solutions and restatements."""

from verify.checking.document import blame, defining, gaps, records, refuting, solutions
from verify.checking.document.findings import Finding, Premises, answers_for, examine, follows
from verify.checking.document.outcomes import defined, imposed, passed, updated
from verify.checking.document.steps import Step, has_derivative, is_long, is_optimum
from verify.reading.context.heads import Head, head_of
from verify.reading.context.layouts import lay_out
from verify.reading.context.state import Context
from verify.reading.notation.rewriting import ONE, ZERO
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import Node, Unreadable
from verify.repair.side import terms_of
from verify.results import Result, Verdict

# The edits that no author would make on purpose when giving a known name a new meaning.
_SLIPS_ONLY = (
    "wrong-sign",
    "missing-transpose",
    "extra-transpose",
    "misplaced-transpose",
    "wrong-order",
    "wrong-index",
)
# With those that would do for a new meaning, but not for one that is said to be the old.
_MISCOPIED = (*_SLIPS_ONLY, "missing-square", "missing-inverse")
_SYMBOLS = ("wrong-symbol", "missing-transpose", "extra-transpose", "misplaced-transpose", "wrong-order")


def assignment(context: Context, step: Step) -> Result:
    step = step.between(step.link.right, step.link.left) if step.sign == "=:" else step
    head = head_of(context, step.left) or (head_of(context, step.right) if step.sign == ":=" else None)
    if head is not None and head_of(context, step.left) is None:
        return defined(context, step, head, step.left)
    if (
        head is not None
        and step.sign != "<-"
        and (head.parameters is not None or not _recurs(context, head, step.right))
    ):
        return defined(context, step, head, step.right, explicit=True)
    return updated(context, step)


def _recurs(context: Context, head: Head, value: Node) -> bool:
    return head.form.plain in {form.plain for form in context.alphabet.forms(value)}


def naming(context: Context, step: Step, head: Head) -> Result | None:
    """A link whose left side is a name, or a function at its parameters. None if it is a claim like any other."""
    setting = step.setting
    if head.parameters is None and head.power is None and not step.earlier and lay_out(context, head.form, step.right):
        for side in step.later:
            lay_out(context, head.form, side)
        return step.assumed(f"it lays out {head.form.latex}", "definition")
    if head.parameters is None and step.right == ONE and head.form.sub == (ZERO,):
        records.intercept(context, head.form)
        return step.assumed("the feature numbered 0 is 1", "definition")
    if is_optimum(step.right):
        records.optimum(context, step, head)
        return step.assumed(f"it defines {head.form.latex}", "definition")
    if _recurs(context, head, step.right) and head.parameters is None:
        return _recursive(context, step, head)
    if setting.directed == "assume" or isinstance(step.right, Unreadable):
        return defined(context, step, head, step.right)
    if (result := solutions.answered(context, step, head)) is not None:
        return result
    if defining.is_known(context, head):
        other = head_of(context, step.right)
        if (
            other is not None
            and not step.later
            and other.parameters is not None
            and not defining.is_known(context, other)
        ):
            return defined(context, step, other, step.left)
        return _restated(context, step, head)
    if step.earlier and not defining.is_new(context, head) and head.parameters is None:
        return None
    if (
        head.parameters is None
        and (setting.cue not in (Cue.DEFINE, Cue.CASE) or setting.stationary or step.implied)
        and not has_derivative(step.right)
    ):
        findings = (
            follows(context, step, solutions.unknown(head))
            if step.implied or defining.may_be_solved(context, head)
            else []
        )
        if findings and findings[-1].passed:
            records.derived(context, step, findings[-1])
            defining.defined(context, step, head, step.right)
            return passed(context, step, findings[-1])
        findings = [finding for finding in findings if finding.failed or finding.misfit or finding.undecided]
        sought = setting.stationary and (setting.cue is not Cue.DEFINE or defining.is_sought(context, head))
        if findings and not setting.denied and (step.is_derived or sought):
            result = blame.judged(context, step, findings)
            defining.defined(context, step, head, step.right)
            return result
    if setting.directed == "assert":
        return None
    return defined(context, step, head, step.right)


def _recursive(context: Context, step: Step, head: Head) -> Result | None:
    """A name on both sides: an identity, an update, a constraint such as A = Aᵀ, or a slip in a solution."""
    identity = examine(context, step)
    if identity.passed or step.setting.directed == "assert" or step.earlier:
        return None
    if step.setting.cue is Cue.ASSUME or (
        context.names(step.right) == {head.form.ident.plain} and head.form.ident.is_capital
    ):
        return imposed(context, step)
    if identity.misfit is not None and step.setting.stationary and step.setting.cue is not Cue.UPDATE:
        findings = [finding for finding in follows(context, step) if finding.misfit is not None]
        if findings and (result := blame.judged(context, step, findings)).outcome.verdict is Verdict.REFUTED:
            return result
    elif (step.implied or step.setting.stationary) and step.setting.cue is not Cue.UPDATE:
        findings = follows(context, step, solutions.unknown(head))
        if findings and all(finding.failed or finding.misfit for finding in findings):
            result = blame.judged(context, step, findings, ("wrong-symbol",))
            if result.outcome.verdict is Verdict.REFUTED:
                return result
    return updated(context, step)


def _restated(context: Context, step: Step, head: Head) -> Result:
    """A known name, set equal to something: the same thing in another form, a slip, or a new meaning."""
    if solutions.is_outdated(context, step, head) and not (step.implied or step.setting.stationary):
        return defined(context, step, head, step.right)
    particular = defining.is_particular(context, head)
    announced = particular or step.setting.cue is Cue.REWRITE or step.setting.bare or bool(step.setting.directed)
    findings = [examine(context, step, briefly=not announced)]
    if (result := solutions.solved_again(context, step, head, findings[0])) is not None:
        return result
    solvable = head.parameters is not None or step.implied or defining.may_be_solved(context, head)
    if not findings[0].passed and solvable and (step.is_derived or step.setting.stationary or particular):
        findings += follows(context, step, solutions.unknown(head))
    if findings[-1].passed:
        result = passed(context, step, findings[-1])
        defining.restated(context, step, head, findings[-1])
        return result
    if step.setting.denied:
        return step.assumed("it is quoted, not asserted", "denied")
    verdict = _misstated(context, step, head, findings, particular=particular)
    if verdict is not None and verdict.outcome.verdict is Verdict.REFUTED:
        defining.also(context, step, head)
    elif verdict is None or not particular:
        redefined = defined(context, step, head, step.right)
        return verdict or redefined
    return verdict


def _misstated(context: Context, step: Step, head: Head, findings: list[Finding], *, particular: bool) -> Result | None:
    """The verdict on a restatement that fails, or None if it gives the name a new meaning."""
    setting, (identity, *others) = step.setting, findings
    own = (
        [d for d in identity.failed.definitions if d.form.ident.plain == head.form.ident.plain]
        if identity.failed
        else []
    )
    recent = bool(own) and all(definition.section == context.section for definition in own)
    if (stray := refuting.stray_row(context, step, findings)) is not None:
        return stray
    if setting.attributed and not (step.earlier or particular or setting.directed):
        return None
    solving = [finding for finding in others if finding.failed and (setting.stationary or step.implied)]
    said_to_be_the_same = (
        setting.cue is Cue.REWRITE
        or (step.implied and head.parameters is None)
        or setting.directed == "assert"
        or bool(step.earlier)
    )
    computed = setting.bare and setting.standalone and head.parameters is None
    elsewhere = step.is_derived and _is_taken_elsewhere(context, step, head)
    if particular or said_to_be_the_same or elsewhere or (recent and step.is_derived and (solving or computed)):
        return blame.judged(context, step, [*solving, identity])
    if _is_malformed(context, step, head, identity):
        result = blame.judged(context, step, [identity], _SYMBOLS)
        if result.outcome.verdict is Verdict.REFUTED:
            return result
    unannounced = setting.cue is Cue.NONE and setting.standalone and is_long(step.right)
    if setting.hinted and identity.failed is not None and gaps.is_negated(identity.failed):
        return None  # a loss for a score: the words may say so
    if (recent and (step.is_derived or unannounced)) or (own and setting.recalled):
        result = blame.judged(context, step, [identity], _MISCOPIED if setting.recalled else _SLIPS_ONLY)
        return result if result.outcome.verdict is Verdict.REFUTED else None
    return None


def _is_taken_elsewhere(context: Context, step: Step, head: Head) -> bool:
    """R(w) = … + R(ŵ) compares two values of the R that is known."""
    calls = (head_of(context, term) for term in terms_of(step.right))
    return any(call and call.form == head.form and defining.is_particular(context, call) for call in calls)


def _is_malformed(context: Context, step: Step, head: Head, identity: Finding) -> bool:
    """Whether it would be no good as a new definition: its shapes clash, or it ignores one of its parameters."""
    own, names = {head.form.ident.plain}, context.names(step.right)
    ignored = any(not context.names(parameter) & context.reach(names - own) for parameter in head.parameters or ())
    if ignored and (is_long(step.right) or own <= names):
        return True
    clashes = identity.misfit is not None and identity.failed is None
    return clashes and answers_for(context, step.between(step.right, step.right), Premises()) is None
