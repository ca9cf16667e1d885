"""Why a link that fails may be no mistake of its author's. Each excuse gives a `skipped` result."""

from collections.abc import Callable, Sequence

from derivations.terms import Claim, eq, substitute
from verify.checking.document import doubts, grounds, refuting
from verify.checking.document.findings import Finding, Premises, examine
from verify.checking.document.steps import Step, has_derivative, is_contracted
from verify.checking.verdicts import probe
from verify.reading.context.state import Context, Equation
from verify.reading.meaning.choices import MisfitError
from verify.reading.meaning.readings import Failure
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.rewriting import NOWHERE, ZERO, is_zero, product
from verify.reading.syntax.tree import Group, Mark, Matrix, Number, Operator, Product, Script, walk
from verify.repair.side import factors_of
from verify.results import Result, Verdict

ASSERT = "state what it rests on with `verify: assume`, or put `verify: assert` before it if it should always hold"

_DENSITIES = ("p", "P", "L", r"\pi")
_STEP_SIZES = (r"\eta", r"\alpha")

Excuse = Callable[[Context, Step, Finding], Result | None]


def unread(step: Step, failure: Failure) -> Result:
    error = failure.error
    advice = error.advice
    if isinstance(error, MisfitError):
        advice = r"state the shapes, as in `verify: declare X \in \mathbb{R}^{m \times n}`"
        return step.skipped(
            f"no reading was found in which the shapes fit: {error}", "shapes-unclear", advice, blame=error.span
        )
    return step.skipped(str(error), error.code, advice, blame=error.span)


def _unsettled(step: Step, findings: Sequence[Finding]) -> Result | None:
    """Some reading holds, or was not decided."""
    basis = findings[0]
    if reading := next((finding.doubtful for finding in findings if finding.doubtful), None):
        reason = f"it holds only if {' and '.join(reading.departures) or 'it is read in an unlikely way'}"
        advice = "declare its symbols with `verify: declare`, or start afresh with `verify: reset`"
        return step.skipped(reason, "other-reading", advice, reading.notes)
    if basis.obstacle is not None and not basis.misfit and basis.failed is None:
        return unread(step, basis.obstacle)
    if undecided := next((finding.undecided for finding in findings if finding.undecided), None):
        reading, outcome = undecided
        return step.skipped(outcome.reason, outcome.code, reading=reading.notes)
    return None


def _because(test: Callable[[Context, Step, Finding], object], reason: str, code: str = "role-unclear") -> Excuse:
    return lambda context, step, basis: step.skipped(reason, code, ASSERT) if test(context, step, basis) else None


def _is_quoted(_: Context, step: Step, __: Finding) -> bool:
    return step.setting.questioned and step.previous is not Verdict.PROVED and len(step.earlier) < 2


def _is_attributed(_: Context, step: Step, finding: Finding) -> bool:
    return step.setting.attributed and finding.premises.are_solved and not step.earlier


def _is_idle(_: Context, __: Step, finding: Finding) -> bool:
    return finding.failed is None and finding.obstacle is None


def _gives_a_size(_: Context, step: Step, finding: Finding) -> bool:
    sizes = finding.failed is not None and {part.op for part in finding.failed.term.free} == {"size"}
    return sizes and isinstance(step.right, Number)


def _is_multiple_of_zero(context: Context, step: Step, finding: Finding) -> bool:
    """In 0 = 2Xᵀ(Xw − y) = Xᵀ(Xw − y) the factor was divided out."""
    zero = any(map(is_zero, (*step.earlier, *step.later)))
    if not zero or finding.failed is None or has_derivative(step.left) or step.sets_to_zero:
        return False
    premises = Premises((Equation(step.left, ZERO, "its chain", 0),))
    return examine(context, step.between(step.right, ZERO), premises, briefly=True).passed is not None


def _is_next_example(context: Context, step: Step, finding: Finding) -> bool:
    """A second f′(x) of a function of x alone, or the f″(x) after it, where words may have changed f."""
    again = any(slope.head == step.left and slope.sound for slope in context.slopes)
    again |= step.differentiates and any(not slope.sound for slope in context.slopes[-1:]) and context.undecided > 0
    alone = finding.failed is not None and len(doubts.symbols_of(finding.failed.term)) == 1
    return again and alone and step.setting.hinted and not step.earlier


def _is_row_for_column(context: Context, step: Step, finding: Finding) -> bool:
    """Many authors tell no row from a column where they list entries or add up rows."""
    listing = any(isinstance(part, Matrix | Operator) for side in (step.left, step.right) for part in walk(side))
    if not listing or step.differentiates or step.sign != "=":
        return False
    if not finding.misfit or grounds.is_certain(context, step, finding):
        return False
    turned = Script(Group("(", step.right, ")", span=NOWHERE), None, Mark("transpose", span=NOWHERE), span=NOWHERE)
    reading = examine(context, step.between(step.left, turned), finding.premises, briefly=True).passed
    return reading is not None and reading.term.op == "eq" and reading.term.args[0].shape.is_vector


def _may_be_summed(context: Context, step: Step, finding: Finding) -> bool:
    free = finding.failed is not None and len(finding.failed.scope.free_indices) > 2
    return free and step.differentiates and any(is_contracted(context, part) for part in walk(step.left))


def _drops_a_normaliser(context: Context, step: Step, finding: Finding) -> bool:
    """A density or a likelihood loses a factor that is free of its variable, near words that were not understood."""
    variables, parts = context.names(*step.comparison.variables), factors_of(step.left)
    density = any(name.letter in _DENSITIES for name in context.names(factors_of(step.head)[0]))
    if not (density and step.earlier and step.setting.hinted and finding.failed and isinstance(step.left, Product)):
        return False
    if not variables or not context.names(parts[0]) or context.names(parts[0]) & variables:
        return False
    rest = product(parts[1:], step.left.operators[1:])
    return examine(context, step.between(rest, step.right), finding.premises, briefly=True).passed is not None


def _is_absorbed(_: Context, step: Step, finding: Finding) -> bool:
    """The 2 of a gradient goes into the step size that multiplies it."""
    reading = finding.failed
    if reading is None or reading.term.op != "eq" or step.differentiates:
        return False
    left, right = reading.term.args
    rates = (symbol for symbol in doubts.symbols_of(right) if symbol.name in _STEP_SIZES and symbol in left.free)
    doubled = (Claim(eq(left, substitute(right, {rate: 2 * rate})), reading.given) for rate in rates)
    return any(probe(claim).verdict is Verdict.TESTED for claim in doubled)


def _is_chain_rule(_: Context, step: Step, finding: Finding) -> bool:
    read = finding.failed or finding.obstacle
    return read is not None and refuting.is_chain_rule(step, read.scope)


def _constant_dropped(context: Context, step: Step, finding: Finding) -> Result | None:
    if not (finding.failed and (variables := doubts.constant_dropped(context, step, finding.failed))):
        return None
    reason = f"it holds but for a term that does not depend on ${', '.join(variables)}$"
    return step.skipped(reason, "approximation", r"write `+ \text{const}` for what is left out")


def _follows_a_mistake(context: Context, step: Step, _: Finding) -> Result | None:
    after = step.previous is Verdict.REFUTED and step.earlier
    if not (after and examine(context, step.between(step.earlier[-1], step.right)).passed):
        return None
    reason = "its left side is the row that was refuted; its right side agrees with the row before"
    return step.skipped(reason, "follows-mistake", "mend the row before")


def _lacks_a_hypothesis(context: Context, step: Step, finding: Finding) -> Result | None:
    if not finding.failed or finding.misfit or (words := doubts.rescue(context, step, finding.failed)) is None:
        return None
    reason = f"it holds if {words}, which the text does not say in words that were understood"
    return step.skipped(reason, "missing-hypothesis", f"add `verify: assume {words}`", finding.failed.notes)


# Excuses that lie in what the link is for, and those that lie in its mathematics.
_OF_ROLE = (
    _because(_is_quoted, "it does not hold, and the text may be quoting it in order to deny it"),
    _because(_is_attributed, "it does not follow, but the text gives it under another convention"),
    _because(_is_idle, "it holds only because both sides vanish under the equations before it"),
)
_OF_CONTENT = (
    _constant_dropped,
    _because(_gives_a_size, "it may say what a size is"),
    _because(_is_multiple_of_zero, "its chain equals zero, and either side is zero if the other is"),
    _because(_is_row_for_column, "one side is the other as a row: the entries agree", "shapes-unclear"),
    _because(_is_next_example, "it may be about another function of the same name"),
    _because(_is_chain_rule, "the order and layout of a chain rule are a matter of convention", "reading-unclear"),
    _because(_may_be_summed, "its repeated indices may be summed over", "reading-unclear"),
    _because(_drops_a_normaliser, "it holds but for a constant factor", "approximation"),
    _because(_is_absorbed, "a factor of 2 may have gone into the step size", "approximation"),
    _follows_a_mistake,
    _lacks_a_hypothesis,
)


def _first(excuses: Sequence[Excuse], context: Context, step: Step, basis: Finding) -> Result | None:
    return next(filter(None, (each(context, step, basis) for each in excuses)), None)


def _inexact(context: Context, step: Step, basis: Finding) -> Result | None:
    """The link was not read whole, or is not meant to be exact."""
    if basis.obstacle is not None and not basis.misfit:
        return unread(step, basis.obstacle)
    read = basis.failed or basis.obstacle
    if read is not None and read.scope.unsure:
        doubted = step.skipped(f"it does not hold as read, but {read.scope.unsure[0]}", "reading-unclear", ASSERT)
        return refuting.despite_doubts(context, step, basis, read.scope) or doubted
    loose = step.setting.loosely and not remainders_in(step.right) and not has_constant(step.right)
    if loose and (basis.failed or grounds.is_certain(context, step, basis)):  # other clashes of shape need a repair
        return step.skipped("it is not exact, and the text says that something is left out", "approximation", ASSERT)
    return None


def excuse(context: Context, step: Step, findings: Sequence[Finding]) -> Result | None:
    """A `skipped` result if the failure may not be the author's, or a refutation if a slip shows through a doubt."""
    basis = findings[0]
    if (result := _unsettled(step, findings)) is not None or step.setting.directed == "assert":
        return result
    if (result := _first(_OF_ROLE, context, step, basis)) is not None:
        return result
    if (result := _inexact(context, step, basis)) is None:
        return _first(_OF_CONTENT, context, step, basis)
    if result.outcome.verdict is Verdict.SKIPPED and (refuted := refuting.miscounted(context, step, basis)):
        return _first(_OF_CONTENT, context, step, basis) or refuted
    return result
