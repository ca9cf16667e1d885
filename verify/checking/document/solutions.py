"""Links that give the solution of a problem stated before them: a minimiser, or a name's value in a new equation."""

from dataclasses import replace

from verify.checking.document import blame, defining
from verify.checking.document.findings import Finding, Premises, examine, follows
from verify.checking.document.mending import NUMERICAL
from verify.checking.document.outcomes import passed
from verify.checking.document.steps import Step, has_derivative, is_optimum
from verify.reading.context.heads import Head
from verify.reading.context.state import Context
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Group, Node, Operator
from verify.repair.side import terms_of
from verify.results import Result, Verdict

# What would not turn a free optimum into a constrained one, as a division by ‖a‖ or a max(a, 0) does.
_SLIPS = (*NUMERICAL, "missing-symbol", "missing-inverse", "missing-transpose", "extra-transpose", "wrong-order")


def unknown(head: Head) -> frozenset[Ident]:
    """The name that a link solves for, whose earlier value must not be put in its place."""
    return frozenset({head.form.ident.plain} if head.parameters is None else ())


def _problem(context: Context, step: Step, head: Head) -> Node | None:
    """The argmin that a name was defined as, or that of the last function if the words call it a minimiser."""
    if step.earlier or step.setting.denied or head.power is not None or has_derivative(step.right):
        return None
    name = head.form.ident.plain
    stated = [*filter(None, [context.optima.get(name)]), *(d.bodies[0] for d in context.definitions.get(name, [])[:1])]
    if best := next((node for node in stated if is_optimum(terms_of(node)[0])), None):
        return best
    if not step.setting.optimal or head.parameters is not None:
        return None
    functions = (d for each in context.definitions.values() for d in each[:1] if d.parameters and d.kind is Kind.SCALAR)
    last = max(functions, key=lambda definition: definition.serial, default=None)
    if last is None or not context.is_fresh(last) or last.separators or not last.parameters:
        return None
    variable = last.parameters[0]
    varying = context.names(variable)
    if name.letter not in {each.letter for each in varying} or varying & context.names(step.right):
        return None
    return Operator(step.setting.optimal, variable, None, Group("(", last.bodies[0], ")", span=NOWHERE), span=NOWHERE)


def optimum(context: Context, step: Step, head: Head) -> Result | None:
    """The verdict on a value that is given as an optimum. The bounds under which its problem was set still hold."""
    if is_optimum(terms_of(step.right)[0]) or (problem := _problem(context, step, head)) is None:
        return None
    claim = step.between(problem, step.right)
    posed = replace(context, hypotheses=[*context.hypotheses, *context.lapsed[0]])
    finding = examine(posed, claim, Premises(opaque=unknown(head)), briefly=True)
    if not (finding.passed or finding.failed):
        return None
    constrained = step.setting.reasoned or step.setting.confined
    if finding.failed and constrained:
        return None
    result = passed(posed, claim, finding) if finding.passed else blame.judged(posed, claim, [finding], _SLIPS)
    if result.outcome.verdict is Verdict.SKIPPED and (step.implied or step.setting.stationary):
        return None  # it may yet follow from an equation
    defining.defined(context, step, head, step.right)
    reading = (f"{head.form.latex} is given as {spell(problem)}", *result.reading)
    return step.result(result.outcome, reading, result.advice, result.fix, result.place.blame if result.place else None)


def solved_again(context: Context, step: Step, head: Head, restated: Finding) -> Result | None:
    """A solution answers to the equation before it. That it solved least squares is no proof for ridge."""
    solving = step.implied or (step.setting.stationary and step.is_derived)
    if not solving or head.parameters is not None or step.earlier or step.setting.denied:
        return None
    problems = [slope.serial for slope in context.slopes] + [e.serial for e in context.equations if not e.constraint]
    newer = max(problems, default=0) > context.definitions[head.form.ident.plain][0].serial
    findings = follows(context, step, unknown(head)) if newer or restated.passed else []
    if any(finding.passed for finding in findings):
        return None
    failures = [f for f in findings if f.failed or (not restated.passed and (f.misfit or f.undecided))]
    if not failures:
        return None
    if not newer:
        reason = f"it repeats an earlier value of {head.form.latex}, which does not follow from the equation before it"
        return step.skipped(reason, "role-unclear")
    result = blame.judged(context, step, failures)
    defining.defined(context, step, head, step.right)
    return result
