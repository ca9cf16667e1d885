"""The role of a link: it defines, updates, supposes, imposes, follows from what was imposed, or asserts an identity."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.document import blame, defining, doubts, records
from verify.checking.document.findings import Finding, examine, follows
from verify.checking.document.naming import assignment, naming
from verify.checking.document.outcomes import defined, imposed, passed
from verify.checking.document.steps import ORDERS, Step, is_long, is_optimum
from verify.reading.context.heads import Head, head_of
from verify.reading.context.state import Context, Hypothesis
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.names import SIZE_LETTERS
from verify.reading.notation.rewriting import is_dots, listed, unwrapped
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import Items, Mark, Missing, Node, Number, Unreadable
from verify.results import Result, Verdict

_EQUALS = ("=", "equiv", "propto")
_SUPPOSING = (Cue.DEFINE, Cue.ASSUME, Cue.CASE)
_UNCLAIMED = {
    "in": ("it says where a symbol lies", "declaration"),
    "sim": ("it gives a distribution", "declaration"),
    "->": ("it names a map or a limit", "declaration"),
    "mapsto": ("it names a map", "declaration"),
    "perp": ("it is a hypothesis", "hypothesis"),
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
        return assignment(context, step)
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
    exhausted = identity.undecided is not None and identity.undecided[1].code == "limit"
    if (
        identity.passed
        or exhausted
        or (identity.failed is None and identity.undecided is None and identity.misfit is None)
    ):
        return [identity]
    # What is called false must not pass on the strength of some earlier equation.
    return [identity] if step.setting.denied else [identity, *follows(context, step)]


def _equation(context: Context, step: Step) -> Result:
    if _is_range(context, step):
        records.ranged(context, step)
        return step.assumed("it gives the values of an index", "declaration")
    inexact = step.sign == "propto" or has_constant(step.right) or remainders_in(step.right)
    if any(_is_growth(context, inside) for _, inside in (*remainders_in(step.left), *remainders_in(step.right))):
        return step.skipped("a rate of growth is not checked", "approximation")
    head = None if inexact else head_of(context, step.left)
    if head is not None and (result := naming(context, step, head)) is not None:
        return result
    if isinstance(step.right, Unreadable) or isinstance(step.left, Unreadable):
        side = step.right if isinstance(step.right, Unreadable) else step.left
        assert isinstance(side, Unreadable)
        records.entangled(context, step)
        return step.skipped(side.message, side.code, blame=side.at)
    if not _is_slope_of_known(context, step.left) and (function := defining.abstracted(context, step)) is not None:
        return defined(context, step, *function)
    if isinstance(unwrapped(step.left), Items) and is_optimum(step.right):
        context.note_unread(context.names(step.left), step.where)
        return step.assumed("it defines the optimum", "definition")
    if step.setting.directed == "assume" or step.link.relation.note == "!":
        return imposed(context, step)
    if (
        (other := head_of(context, step.right)) is not None
        and (not inexact)
        and defining.is_new(context, other)
        and not _is_used(context, other, step.left)
        and (not step.later or other.parameters is None)
    ):
        return defined(context, step, other, step.left)
    findings = _trials(context, step)
    if not findings[0].passed and (earlier := records.repeated(context, step)) is not None:
        return step.assumed(f"it repeats {earlier.told}", "imposed")
    if findings[-1].passed:
        records.derived(context, step, findings[-1])
        return passed(context, step, findings[-1])
    return _failing(context, step, findings)


def _is_growth(context: Context, order: Node) -> bool:
    """Whether an O(·) speaks of counts that grow, and not of something small."""
    return any(name.letter in (*SIZE_LETTERS, "T", *context.alphabet.sizes) for name in context.names(order))


def _is_slope_of_known(context: Context, side: Node) -> bool:
    """f′(x) is worked out, and not defined, where f has been."""
    primed = (name._replace(label=name.label.rstrip("'")) for name in context.names(side) if "'" in name.label)
    return any(context.definitions.get(name) for name in primed)


def _is_used(context: Context, head: Head, side: Node) -> bool:
    """Whether the other side speaks of a name, which QQᵀx = x or eᵢᵀAeⱼ = Aᵢⱼ therefore does not define."""
    return head.parameters is None and head.form.ident.plain in context.names(side)


def _is_range(context: Context, step: Step) -> bool:
    counted = isinstance(step.right, Items) and any(map(is_dots, step.right.items))
    return all(map(context.alphabet.is_index, listed(step.left))) and (
        counted or isinstance(step.right, Items | Number) or context.alphabet.is_index(step.right)
    )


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
        return imposed(context, step)
    fixed = [f for f in consequences if f not in expected]
    ordered = (
        [*expected[:1], identity, *expected[1:], *fixed]
        if follows_on and not firm
        else [*fixed[:1], identity, *expected]
    )
    if setting.stationary and not (step.earlier or step.later or step.differentiates or firm or setting.directed):
        if not follows_on:
            return imposed(context, step)
        ordered.remove(identity)  # a condition for an optimum is not meant to be an identity
    result = blame.judged(context, step, ordered)
    abstract = identity.failed is not None and identity.failed.scope.unspecified
    misshapen = result.outcome.verdict is Verdict.REFUTED and result.outcome.code == "shape-mismatch"
    if not (step.earlier or step.differentiates or misshapen or (abstract and step.is_derived)):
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
        return True
    if step.is_derived or step.later:
        return False
    calls = identity.failed is not None and any(d.parameters is not None for d in identity.failed.definitions)
    return not (setting.standalone and (balanced or calls or is_long(step.left, step.right)))
