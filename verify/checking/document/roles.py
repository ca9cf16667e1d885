"""The role of a link: it defines, updates, supposes, imposes, follows from what was imposed, or asserts an identity."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.document import blame, doubts, records
from verify.checking.document.findings import Finding, Premises, claim_of, examine, follows
from verify.checking.document.steps import Step, has_derivative
from verify.checking.verdicts import check
from verify.reading.context.heads import Head, head_of
from verify.reading.context.layouts import lay_out
from verify.reading.context.state import Context, Hypothesis
from verify.reading.meaning.readings import Failure
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import ONE, ZERO, is_dots, listed, unwrapped
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import Items, Mark, Missing, Node, Number, Operator, Unreadable, walk
from verify.results import Result, Verdict

ORDERS = ("<", "<=", ">", ">=", "succ", "succeq", "prec", "preceq")
_EQUALS = ("=", "equiv", "propto")
_SUPPOSING = (Cue.DEFINE, Cue.ASSUME, Cue.CASE)
# The edits that no author would make on purpose when giving a known name a new meaning.
_SLIPS_ONLY = (
    "wrong-sign",
    "missing-transpose",
    "extra-transpose",
    "misplaced-transpose",
    "wrong-order",
    "wrong-index",
)
_UNCLAIMED = {
    "in": ("it says where a symbol lies", "declaration"),
    "sim": ("it gives a distribution", "declaration"),
    "->": ("it names a map or a limit", "declaration"),
    "mapsto": ("it names a map", "declaration"),
    "!=": ("it rules a case out", "hypothesis"),
}


def judge(context: Context, step: Step) -> Result:
    """The result of a link. The context learns what the link teaches."""
    sign, directed = step.sign, step.setting.directed
    if directed == "ignore":
        return step.assumed("a directive passes over it", "ignored")
    if sign in _UNCLAIMED:
        records.declared(context, step)
        return step.assumed(*_UNCLAIMED[sign])
    if isinstance(step.left, Missing) or isinstance(step.right, Missing | Mark):
        return step.assumed("it has only one side", "fragment")
    if sign == "approx":
        records.entangled(context, step)
        return step.skipped(
            "an approximation is not checked", "approximation", "write the remainder as O(·) to have it checked"
        )
    if sign in ("<-", ":=", "=:"):
        return _assignment(context, step)
    if sign in ORDERS:
        return _inequality(context, step)
    if sign not in _EQUALS:
        return step.skipped("this relation is not checked", "not-understood")
    return _equation(context, step)


def consequence(context: Context, step: Step, premise: Node) -> Result | None:
    """The verdict on a link that an arrow draws from "x minimises f" or from g ∈ ∂f(x), if it does follow."""
    if step.sign not in ("=", *ORDERS) or step.setting.denied or step.setting.directed in ("ignore", "assume"):
        return None
    supposing = replace(context, hypotheses=[*context.hypotheses, Hypothesis(premise)])
    finding = examine(supposing, step)
    result = passed(supposing, step, finding) if finding.passed else None
    return result and replace(result, reading=(*result.reading, "the arrow is checked from left to right only"))


def passed(context: Context, step: Step, finding: Finding) -> Result:
    """The full verdict on the reading that passed the quick test."""
    reading = finding.passed
    assert reading is not None
    outcome = check(claim_of(reading))
    if outcome.verdict is Verdict.REFUTED and step.setting.denied and step.setting.directed != "assert":
        return step.assumed("it is quoted, not asserted", "denied")
    if outcome.verdict is Verdict.REFUTED:
        return blame.judged(context, step, [replace(finding, passed=None, failed=reading, obstacle=None)])
    records.habits(context, reading, confirmed=True)
    if outcome.verdict is Verdict.SKIPPED:
        return step.skipped(outcome.reason, outcome.code, reading=reading.notes)
    return step.result(outcome, reading.notes)


def _assignment(context: Context, step: Step) -> Result:
    step = step.between(step.link.right, step.link.left) if step.sign == "=:" else step
    head = head_of(context, step.left) or (head_of(context, step.right) if step.sign == ":=" else None)
    if head is not None and head_of(context, step.left) is None:
        return _defined(context, step, head, step.left)
    if (
        head is not None
        and step.sign != "<-"
        and (head.parameters is not None or not _recurs(context, head, step.right))
    ):
        return _defined(context, step, head, step.right, explicit=True)
    return _updated(context, step)


def _updated(context: Context, step: Step) -> Result:
    records.updated(context, step)
    return step.assumed("it is an update", "update")


def _recurs(context: Context, head: Head, value: Node) -> bool:
    return head.form.plain in {form.plain for form in context.alphabet.forms(value)}


def _defined(context: Context, step: Step, head: Head, value: Node, *, explicit: bool = False) -> Result:
    """A definition claims nothing, but its shapes must fit."""
    if step.setting.denied:
        return step.assumed("it is quoted, not asserted", "denied")
    failure = records.defined(context, step, head, value, explicit=explicit)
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
    return blame.refutation(context, step, finding, blame.mend_by_next(context, step))


def _is_simple(context: Context, node: Node) -> bool:
    """A free name, a number or a list of them."""
    forms = [context.alphabet.form(item) for item in listed(node) if not isinstance(item, Number)]
    return all(
        form is not None and not any(not d.solved for d in context.definitions.get(form.ident.plain, [])[:1])
        for form in forms
    )


def _inequality(context: Context, step: Step) -> Result:
    setting = step.setting
    sides = (*step.earlier, step.left, step.right, *step.later)
    bounds = (
        any(_is_simple(context, side) and not isinstance(side, Number) for side in sides) and not step.differentiates
    )
    supposed = (
        (setting.cue in _SUPPOSING and not setting.standalone)
        or setting.cue is Cue.ASSUME
        or setting.directed == "assume"
    )
    continued = bool(step.earlier) and step.previous is not None and not step.within_bounds
    if (
        not continued
        and setting.directed != "assert"
        and (supposed or (bounds and not step.is_derived and not setting.standalone))
    ):
        records.supposed(context, step)
        return step.assumed("it is a hypothesis", "hypothesis")
    findings = _trials(context, step)
    if findings[-1].passed:
        return passed(context, step, findings[-1])
    if setting.denied:
        return step.assumed("it is quoted, not asserted", "denied")
    if not continued and not step.is_derived and (bounds or setting.cue in _SUPPOSING):
        records.supposed(context, step)
        return step.assumed("it is a hypothesis", "hypothesis")
    if not (continued or step.is_derived or setting.standalone):
        records.entangled(context, step)
        return step.skipped(
            "it does not hold for all values, and the text does not present it as derived", "role-unclear"
        )
    result = blame.judged(context, step, findings)
    records.entangled(context, step)
    return result


def _trials(context: Context, step: Step) -> list[Finding]:
    """As an identity, and failing that as a consequence. Only the last finding can have passed."""
    identity = examine(context, step)
    if identity.passed or (identity.failed is None and identity.undecided is None and identity.misfit is None):
        return [identity]
    # What is called false must not pass on the strength of some earlier equation.
    return [identity] if step.setting.denied else [identity, *follows(context, step)]


def _equation(context: Context, step: Step) -> Result:
    if _is_range(context, step):
        records.ranged(context, step)
        return step.assumed("it gives the values of an index", "declaration")
    inexact = step.sign == "propto" or has_constant(step.right) or remainders_in(step.right)
    head = None if inexact else head_of(context, step.left)
    if head is not None and (result := _naming(context, step, head)) is not None:
        return result
    if isinstance(step.right, Unreadable) or isinstance(step.left, Unreadable):
        side = step.right if isinstance(step.right, Unreadable) else step.left
        assert isinstance(side, Unreadable)
        records.entangled(context, step)
        return step.skipped(side.message, side.code, blame=side.at)
    if (function := records.abstracted(context, step)) is not None:
        return _defined(context, step, *function)
    if isinstance(unwrapped(step.left), Items) and _is_optimum(step.right):
        context.note_unread(context.names(step.left), step.where)
        return step.assumed("it defines the optimum", "definition")
    if step.setting.directed == "assume" or step.link.relation.note == "!":
        return _imposed(context, step)
    if (
        (other := head_of(context, step.right)) is not None
        and (not inexact)
        and records.is_new(context, other)
        and (not step.later or other.parameters is None)
    ):
        return _defined(context, step, other, step.left)
    findings = _trials(context, step)
    if not findings[0].passed and (earlier := records.repeated(context, step)) is not None:
        return step.assumed(f"it repeats {earlier.told}", "imposed")
    if findings[-1].passed:
        records.derived(context, step, findings[-1])
        return passed(context, step, findings[-1])
    return _failing(context, step, findings)


def _is_optimum(node: Node) -> bool:
    node = unwrapped(node)
    return isinstance(node, Operator) and node.name in ("argmin", "argmax")


def _is_range(context: Context, step: Step) -> bool:
    counted = isinstance(step.right, Items) and any(map(is_dots, step.right.items))
    return all(map(context.alphabet.is_index, listed(step.left))) and (
        counted or isinstance(step.right, Items | Number) or context.alphabet.is_index(step.right)
    )


def _imposed(context: Context, step: Step) -> Result:
    records.imposed(context, step)
    return step.assumed("it is imposed, not derived", "imposed")


def _failing(context: Context, step: Step, findings: Sequence[Finding]) -> Result:
    """An equation that is no identity, and that follows from nothing before it."""
    setting, identity = step.setting, findings[0]
    if setting.denied and setting.directed != "assert":
        return step.assumed("it is quoted, not asserted", "denied")
    consequences = [finding for finding in findings[1:] if finding.failed or finding.misfit or finding.undecided]
    expected = [
        f for f in consequences if any(not e.constraint for e in f.premises.equations) or f.premises.substituting
    ]
    follows_on = bool(expected) and not step.earlier and (step.is_derived or setting.stationary)
    firm = (
        identity.obstacle is not None
        and identity.misfit is not None
        and doubts.is_firm(context, identity.obstacle.scope, identity.misfit)
    )
    if setting.directed != "assert" and not follows_on and not firm and _is_posited(context, step, identity):
        return _imposed(context, step)
    fixed = [f for f in consequences if f not in expected]
    ordered = (
        [*expected[:1], identity, *expected[1:], *fixed]
        if follows_on and not firm
        else [*fixed[:1], identity, *expected]
    )
    result = blame.judged(context, step, ordered)
    abstract = identity.failed is not None and identity.failed.scope.unspecified
    if not step.earlier and not step.differentiates and not (abstract and step.is_derived):
        records.imposed(context, step, root=not follows_on)
    if result.outcome.verdict is Verdict.SKIPPED:
        records.entangled(context, step)
    return result


def _is_posited(context: Context, step: Step, identity: Finding) -> bool:
    setting = step.setting
    if step.differentiates:
        return step.sets_to_zero and not (
            setting.bare
            and not setting.hinted
            and not step.earlier
            and not setting.stationary
            and identity.failed is not None
            and not identity.failed.definitions
        )
    if step.earlier:
        return step.sets_to_zero and not step.later and (setting.cue in _SUPPOSING or setting.stationary)
    if identity.failed is None and identity.misfit is None:
        return (
            setting.cue in _SUPPOSING and not step.later and identity.obstacle is not None and not setting.standalone
        ) or setting.cue is Cue.ASSUME
    balanced = identity.failed is None or doubts.same_symbols(identity.failed)
    if setting.cue in (Cue.ASSUME, Cue.CASE) and not step.later and not step.implied:
        return not (setting.standalone and setting.cue is Cue.CASE and balanced)
    if step.is_derived or step.later:
        return False
    calls = identity.failed is not None and any(d.parameters is not None for d in identity.failed.definitions)
    return not (setting.standalone and (balanced or calls or _is_long(step.left, step.right)))


def _is_long(*sides: Node) -> bool:
    return min(len(list(walk(side))) for side in sides) > 6


def _naming(context: Context, step: Step, head: Head) -> Result | None:
    """A link whose left side is a name, or a function at its parameters. None if it is a claim like any other."""
    setting = step.setting
    if head.parameters is None and head.power is None and not step.earlier and lay_out(context, head.form, step.right):
        for side in step.later:
            lay_out(context, head.form, side)
        return step.assumed(f"it lays out {head.form.latex}", "definition")
    if head.parameters is None and step.right == ONE and head.form.sub == (ZERO,):
        records.intercept(context, head.form)
        return step.assumed("the feature numbered 0 is 1", "definition")
    if _is_optimum(step.right):
        records.optimum(context, step, head)
        return step.assumed(f"it defines {head.form.latex}", "definition")
    if _recurs(context, head, step.right) and head.parameters is None:
        return _recursive(context, step, head)
    if setting.directed == "assume" or isinstance(step.right, Unreadable):
        return _defined(context, step, head, step.right)
    if records.is_known(context, head):
        other = head_of(context, step.right)
        if (
            other is not None
            and not step.later
            and other.parameters is not None
            and not records.is_known(context, other)
        ):
            return _defined(context, step, other, step.left)
        return _restated(context, step, head)
    if step.earlier and not records.is_new(context, head) and head.parameters is None:
        return None
    if (
        head.parameters is None
        and (setting.cue not in (Cue.DEFINE, Cue.CASE) or setting.stationary or step.implied)
        and not has_derivative(step.right)
    ):
        findings = follows(context, step, _unknown(head)) if records.may_be_solved(context, head) else []
        if findings and findings[-1].passed:
            records.derived(context, step, findings[-1])
            records.defined(context, step, head, step.right)
            return passed(context, step, findings[-1])
        findings = [finding for finding in findings if finding.failed or finding.misfit or finding.undecided]
        if findings and not setting.denied and (step.is_derived or setting.stationary):
            result = blame.judged(context, step, findings)
            records.defined(context, step, head, step.right)
            return result
    if setting.directed == "assert":
        return None
    return _defined(context, step, head, step.right)


def _recursive(context: Context, step: Step, head: Head) -> Result | None:
    """A name on both sides: an identity, an update, a constraint such as A = Aᵀ, or a slip in a solution."""
    identity = examine(context, step)
    if identity.passed or step.setting.directed == "assert" or step.earlier:
        return None
    if context.names(step.right) == {head.form.ident.plain} and head.form.ident.is_capital:
        return _imposed(context, step)
    if identity.misfit is not None and step.setting.stationary and step.setting.cue is not Cue.UPDATE:
        findings = [finding for finding in follows(context, step) if finding.misfit is not None]
        if findings and (result := blame.judged(context, step, findings)).outcome.verdict is Verdict.REFUTED:
            return result
    return _updated(context, step)


def _restated(context: Context, step: Step, head: Head) -> Result:
    """A known name, set equal to something: the same thing in another form, a slip, or a new meaning."""
    findings, particular = [examine(context, step)], records.is_particular(context, head)
    if not findings[0].passed and (step.is_derived or step.setting.stationary or particular):
        findings += follows(context, step, _unknown(head))
    if findings[-1].passed:
        result = passed(context, step, findings[-1])
        records.restated(context, step, head, findings[-1])
        return result
    if step.setting.denied:
        return step.assumed("it is quoted, not asserted", "denied")
    verdict = _misstated(context, step, head, findings, particular=particular)
    if verdict is not None and verdict.outcome.verdict is Verdict.REFUTED:
        records.also(context, step, head)
    elif verdict is None or not particular:
        redefined = _defined(context, step, head, step.right)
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
    solving = [finding for finding in others if finding.failed and setting.stationary]
    said_to_be_the_same = setting.cue is Cue.REWRITE or setting.directed == "assert" or bool(step.earlier)
    computed = setting.bare and setting.standalone and head.parameters is None
    if particular or said_to_be_the_same or (recent and step.is_derived and (solving or computed)):
        return blame.judged(context, step, [*solving, identity])
    unannounced = setting.cue is Cue.NONE and setting.standalone and _is_long(step.right)
    if recent and (step.is_derived or unannounced):
        result = blame.judged(context, step, [identity], _SLIPS_ONLY)
        return result if result.outcome.verdict is Verdict.REFUTED else None
    return None


def _unknown(head: Head) -> frozenset[Ident]:
    """The name that a link solves for, whose earlier value must not be put in its place."""
    return frozenset({head.form.ident.plain} if head.parameters is None else ())
