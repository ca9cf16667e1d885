"""The verdict on a link that did not hold: refuted only if every plausible reading fails and nothing excuses it."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.document import doubts, grounds
from verify.checking.document.evidence import is_far_off, may_lose_a_term
from verify.checking.document.findings import Finding, Premises, claim_of, examine, under
from verify.checking.document.haste import first_look
from verify.checking.document.mending import EDITS, NUMERICAL, Search, mend
from verify.checking.document.steps import Step, has_derivative, is_derivative
from verify.checking.verdicts import check, probe
from verify.reading.context.state import Context, Equation
from verify.reading.meaning.choices import MisfitError, Overstated, Unknown
from verify.reading.meaning.readings import Failure, Reading
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.rewriting import NOWHERE, ZERO, is_zero
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import Group, Mark, Matrix, Name, Number, Operator, Product, Script, walk
from verify.repair import Repair
from verify.results import Outcome, Result, Verdict

_ASSERT = "state what it rests on with `verify: assume`, or put `verify: assert` before it if it should always hold"
_CHEAP = 80  # parts of a claim, below which its edits are quickly tried
_SMALLEST = 5  # names and numbers in a link, below which some edit mends almost anything
# The slips that no unstated equation between matrices would explain.
_ARITHMETIC = (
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
# The slips that no restriction to special values would explain.
_NUMERICAL = (*NUMERICAL, "wrong-limit")


def unread(step: Step, failure: Failure) -> Result:
    error = failure.error
    advice = error.advice
    if isinstance(error, MisfitError):
        advice = r"state the shapes, as in `verify: declare X \in \mathbb{R}^{m \times n}`"
        return step.skipped(
            f"no reading was found in which the shapes fit: {error}", "shapes-unclear", advice, blame=error.span
        )
    return step.skipped(str(error), error.code, advice, blame=error.span)


def excuse(context: Context, step: Step, findings: Sequence[Finding], basis: Finding) -> Result | None:
    """A `skipped` result, if the failure may not be the author's."""
    for finding in findings:
        if (reading := finding.doubtful) is not None:
            reason = f"it holds only if {' and '.join(reading.departures) or 'it is read in an unlikely way'}"
            return step.skipped(
                reason,
                "other-reading",
                "declare its symbols with `verify: declare`, or start afresh with `verify: reset`",
                reading.notes,
            )
    if basis.obstacle is not None and not basis.misfit and basis.failed is None:
        return unread(step, basis.obstacle)
    for finding in (basis, *findings):
        if finding.undecided is not None:
            reading, outcome = finding.undecided
            return step.skipped(outcome.reason, outcome.code, reading=reading.notes)
    if step.setting.directed == "assert":
        return None
    if step.setting.questioned and step.previous is not Verdict.PROVED and len(step.earlier) < 2:
        return step.skipped(
            "it does not hold, and the text may be quoting it in order to deny it", "role-unclear", _ASSERT
        )
    if step.setting.attributed and _is_solving(basis) and not step.earlier:
        return step.skipped("it does not follow, but the text gives it under another convention", "role-unclear")
    scope = basis.failed.scope if basis.failed else basis.obstacle.scope if basis.obstacle else None
    if scope is None:
        return step.skipped(
            "it holds only because both sides vanish under the equations before it", "role-unclear", _ASSERT
        )
    if basis.obstacle is not None and not basis.misfit:
        return _miscounted(context, step, basis) or unread(step, basis.obstacle)
    if scope.unsure:
        return (
            _despite_doubts(context, step, basis, scope)
            or _miscounted(context, step, basis)
            or step.skipped(f"it does not hold as read, but {scope.unsure[0]}", "reading-unclear", _ASSERT)
        )
    if basis.failed and (variables := doubts.constant_dropped(context, step, basis.failed)):
        reason = f"it holds but for a term that does not depend on ${', '.join(variables)}$"
        return step.skipped(reason, "approximation", r"write `+ \text{const}` for what is left out")
    if basis.failed and {part.op for part in basis.failed.term.free} == {"size"} and isinstance(step.right, Number):
        return step.skipped("it may say what a size is", "role-unclear", _ASSERT)
    if _is_multiple_of_zero(context, step, basis):
        return step.skipped("its chain equals zero, and either side is zero if the other is", "role-unclear", _ASSERT)
    loose = step.setting.loosely and not remainders_in(step.right) and not has_constant(step.right)
    if loose and (basis.failed or grounds.is_certain(context, step, basis)):  # other clashes of shape need a repair
        return _miscounted(context, step, basis) or step.skipped(
            "it is not exact, and the text says that something is left out", "approximation", _ASSERT
        )
    if basis.misfit and not grounds.is_certain(context, step, basis) and _is_row_for_column(context, step, basis):
        return step.skipped("one side is the other as a row: the entries agree", "shapes-unclear", _ASSERT)
    if basis.failed and _is_next_example(context, step, basis.failed):
        return step.skipped("it may be about another function of the same name", "role-unclear", _ASSERT)
    if _is_chain_rule(step, scope):
        return step.skipped(
            "the order and layout of a chain rule are a matter of convention", "reading-unclear", _ASSERT
        )
    if (
        step.previous is Verdict.REFUTED
        and step.earlier
        and examine(context, step.between(step.earlier[-1], step.right)).passed
    ):
        return step.skipped(
            "its left side is the row that was refuted; its right side agrees with the row before",
            "follows-mistake",
            "mend the row before",
        )
    if basis.failed and not basis.misfit and (words := doubts.rescue(context, step, basis.failed)) is not None:
        return step.skipped(
            f"it holds if {words}, which the text does not say in words that were understood",
            "missing-hypothesis",
            f"add `verify: assume {words}`",
            basis.failed.notes,
        )
    return None


def _despite_doubts(context: Context, step: Step, finding: Finding, scope: Scope) -> Result | None:
    """What was unsure is no excuse if the link before held in spite of it, or if it goes with one wrong symbol."""
    before = grounds.row_before(context, step, finding)
    if step.setting.loosely or not (before or step.setting.standalone) or is_far_off(context, step, finding):
        return None
    shared = before is not None and {*scope.unsure} <= {*before.scope.unsure}
    codes = (*_ARITHMETIC, "missing-square") if shared else ("wrong-symbol",)
    mended = mend(context, step, finding, Search(EDITS // (2 - shared), beside=before, codes=codes))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def _miscounted(context: Context, step: Step, finding: Finding) -> Result | None:
    """A wrong sign or factor is no approximation, and is wrong whatever the names that were not read stand for."""
    read = finding.failed
    if read is None or step.setting.rescaled or not step.setting.standalone or _is_slight(context, step, finding):
        return None
    if not all(isinstance(doubt, Unknown) for doubt in read.scope.unsure):
        return None
    mended = mend(context, step, finding, Search(EDITS // 2, codes=NUMERICAL))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def _as_algebra(context: Context, step: Step, basis: Finding, codes: Sequence[str] | None) -> Result | None:
    """A step that carries its defined names along is also tried with no definition put in their place."""
    left, right = ({n for n in context.names(side) if context.definitions.get(n)} for side in (step.left, step.right))
    if not (step.earlier and left and right <= left) or step.differentiates or _is_solving(basis):
        return None
    finding = examine(context, step, replace(basis.premises, opaque=frozenset(left)), briefly=True)
    mended = mend(context, step, finding, Search(EDITS // 2, codes=codes or _ARITHMETIC)) if finding.failed else None
    return refutation(context, step, mended[1], mended[0]) if mended else None


def _truncated(context: Context, step: Step, basis: Finding) -> Result | None:
    """The verdict on a computation that has lost all its terms in some symbols, where these cannot be written down."""
    for reading in (basis.failed, *basis.others) if may_lose_a_term(step, basis) and not basis.premises else ():
        if reading is not None and (lost := grounds.lost_symbols(context, step, reading)):
            result = refutation(context, step, Finding(basis.premises, failed=reading), None)
            if result.outcome.verdict is Verdict.REFUTED:
                reason = f"{result.outcome.reason}: the terms in ${', '.join(s.name for s in lost)}$ are missing"
                return replace(result, outcome=replace(result.outcome, reason=reason, code="missing-term"))
    return None


def _is_multiple_of_zero(context: Context, step: Step, finding: Finding) -> bool:
    """In 0 = 2Xᵀ(Xw − y) = Xᵀ(Xw − y) the factor was divided out."""
    zero = any(map(is_zero, (*step.earlier, *step.later)))
    if not zero or finding.failed is None or has_derivative(step.left) or step.sets_to_zero:
        return False
    premises = Premises((Equation(step.left, ZERO, "its chain", 0),))
    return examine(context, step.between(step.right, ZERO), premises, briefly=True).passed is not None


def _is_next_example(context: Context, step: Step, reading: Reading) -> bool:
    """A second f′(x) of a function of x alone, or the f″(x) after it, where words may have changed f."""
    again = any(slope.head == step.left and slope.sound for slope in context.slopes)
    again |= step.differentiates and any(not slope.sound for slope in context.slopes[-1:]) and context.undecided > 0
    return again and step.setting.hinted and not step.earlier and len(doubts.symbols_of(reading.term)) == 1


def _is_row_for_column(context: Context, step: Step, finding: Finding) -> bool:
    """Many authors tell no row from a column where they list entries or add up rows."""
    listing = any(isinstance(part, Matrix | Operator) for side in (step.left, step.right) for part in walk(side))
    if not listing or step.differentiates or step.sign != "=":
        return False
    turned = Script(Group("(", step.right, ")", span=NOWHERE), None, Mark("transpose", span=NOWHERE), span=NOWHERE)
    reading = examine(context, step.between(step.left, turned), finding.premises, briefly=True).passed
    return reading is not None and reading.term.op == "eq" and reading.term.args[0].shape.is_vector


def _is_chain_rule(step: Step, scope: Scope) -> bool:
    products = (node for node in walk(step.right) if isinstance(node, Product))
    counts = (sum(any(map(is_derivative, walk(factor))) for factor in node.factors) for node in products)
    return scope.layouts > 1 and any(count > 1 for count in counts)


def _budget(context: Context, step: Step, finding: Finding) -> int:
    """More edits are tried where each is cheap, and fewer after links that were not decided."""
    claimed = bool(step.earlier or step.later) or step.differentiates or _is_solving(finding)
    claimed |= bool(finding.premises) and step.setting.stationary
    if context.undecided > 2 or not (claimed or step.setting.standalone):
        return EDITS
    if finding.failed is None or finding.misfit:
        return EDITS * (3 if claimed and not context.undecided else 1)
    small = sum(1 for _ in finding.failed.term.walk()) < _CHEAP
    return EDITS * (2 if context.undecided else 6 if claimed or small else 3)


def _size(step: Step) -> int:
    return sum(isinstance(part, Name | Number) for side in (step.left, step.right) for part in walk(side))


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


def _admitted(context: Context, step: Step, basis: Finding, *, certain: bool) -> Sequence[str] | None:
    """The slips that would show a mistake where words nearby went unread, or None if any would."""
    read = basis.failed or basis.obstacle
    if basis.misfit or _is_solving(basis) or (step.implied and basis.premises) or read is None:
        return None
    if basis.failed and doubts.rests_on_words(step, basis.failed):
        return _NUMERICAL
    excusable = not (step.differentiates or step.setting.directed or certain)
    return _ARITHMETIC if excusable and doubts.is_described(context, read.scope) else None


def _is_solving(finding: Finding) -> bool:
    return any(equation.variables or equation.constraint for equation in finding.premises.equations)


def _is_slight(context: Context, step: Step, finding: Finding) -> bool:
    """Whether a link is so short that some edit would mend it by chance."""
    read = finding.failed or finding.obstacle
    definitions = read.scope.expanded if read else []
    if (
        (step.differentiates or step.setting.cue is Cue.REWRITE)
        and definitions
        and all(map(context.is_fresh, definitions))
    ):
        return False
    return _size(step) + _is_solving(finding) + 2 * (step.previous is Verdict.PROVED) < _SMALLEST


def _known_wrong(context: Context, step: Step, finding: Finding, beside: Reading | None = None) -> Result:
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
    if not (failure and read) or _is_chain_rule(step, read.scope):
        return None
    sure = {*read.scope.unsure} <= {*beside.scope.unsure}
    if sure and grounds.is_plainly_read(step, failure, beside):
        return _known_wrong(context, step, failure, beside)
    mended = mend(context, step, finding, Search(3 * EDITS, beside=beside, codes=None if sure else ("wrong-symbol",)))
    return refutation(context, step, mended[1], mended[0]) if mended else None


def judged(context: Context, step: Step, findings: Sequence[Finding], allowed: Sequence[str] | None = None) -> Result:
    """`findings` are the trials that failed, the likeliest first. `allowed` are the repairs that count, if not all."""
    basis, *rest = findings
    if basis.failed and basis.others and any(isinstance(doubt, Overstated) for doubt in basis.failed.scope.unsure):
        findings = [basis := replace(basis, failed=basis.others[0], others=basis.others[1:]), *rest]
    if (basis.failed or basis.misfit) and not allowed:
        first_look(step, holds=False)
    if (result := stray_row(context, step, findings) or excuse(context, step, findings, basis)) is not None:
        return result
    certain = allowed is None and grounds.is_certain(context, step, basis)
    if (admitted := _admitted(context, step, basis, certain=certain)) is not None:
        allowed, certain = [code for code in admitted if allowed is None or code in allowed], False
    certain &= step.previous is not Verdict.REFUTED
    if certain and basis.failed and not step.is_outright and doubts.fails_only_at_the_edge(basis.failed):
        certain = step.setting.directed == "assert"
    if certain and (basis.failed or basis.misfit):
        return _known_wrong(context, step, basis)
    for finding in () if _is_slight(context, step, basis) else findings:
        if not (finding.failed or finding.misfit) or is_far_off(context, step, finding):
            continue
        budget = EDITS // 2 if finding is not basis else EDITS if allowed else _budget(context, step, finding)
        mended = mend(context, step, finding, Search(budget, codes=allowed))
        if mended and not (finding.failed and doubts.fails_only_at_the_edge(finding.failed)):
            return refutation(context, step, mended[1], mended[0])
    if allowed is None and (result := _truncated(context, step, basis)) is not None:
        return result
    if not _is_slight(context, step, basis) and (result := _as_algebra(context, step, basis, allowed)) is not None:
        return result
    if basis.failed is None and basis.obstacle is not None:
        return unread(step, basis.obstacle)
    reason = "it does not hold for all values, and no small edit mends it: it may rest on something that was not read"
    return step.skipped(reason, "role-unclear", _ASSERT, basis.failed.notes if basis.failed else ())
