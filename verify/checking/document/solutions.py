"""Links that give the solution of a problem stated before them: a minimiser, a gradient, or a root."""

from dataclasses import replace

from verify.checking.document import blame, defining, gaps
from verify.checking.document.findings import Finding, Premises, examine, follows
from verify.checking.document.mending import NUMERICAL
from verify.checking.document.outcomes import passed
from verify.checking.document.steps import Step, has_derivative, is_optimum
from verify.reading.context.heads import Head
from verify.reading.context.state import Context, Definition
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE, TWO
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Group, Node, Operator
from verify.repair.side import terms_of
from verify.results import Result, Verdict

# What would not turn a free optimum into a constrained one, as a division by ‖a‖ or a max(a, 0) does.
_SLIPS = (*NUMERICAL, "missing-symbol", "missing-inverse", "missing-transpose", "extra-transpose", "wrong-order")
_DERIVATIVES = {"gradient": ("g", None), "Hessian": ("H", TWO)}  # the usual letter, and the order


def unknown(head: Head) -> frozenset[Ident]:
    """The name that a link solves for, whose earlier value must not be put in its place."""
    return frozenset({head.form.ident.plain} if head.parameters is None else ())


def _last_function(context: Context) -> Definition | None:
    functions = (d for each in context.definitions.values() for d in each[:1] if d.parameters and d.kind is Kind.SCALAR)
    return max(functions, key=lambda definition: definition.serial, default=None)


def _problem(context: Context, step: Step, head: Head) -> Node | None:
    """The argmin that a name was defined as, or what the words say that it is of the last function."""
    if step.earlier or step.setting.denied or head.power is not None or has_derivative(step.right):
        return None
    name, role = head.form.ident.plain, step.setting.derived_as
    stated = [*filter(None, [context.optima.get(name)]), *(d.bodies[0] for d in context.definitions.get(name, [])[:1])]
    if best := next((node for node in stated if is_optimum(terms_of(node)[0])), None):
        return best
    last = _last_function(context) if role and head.parameters is None else None
    if last is None or not context.is_fresh(last) or last.separators or not last.parameters:
        return None
    variable, body = last.parameters[0], Group("(", last.bodies[0], ")", span=NOWHERE)
    if role in _DERIVATIVES:
        letter, order = _DERIVATIVES[role]
        whole = name.letter == letter and not head.form.positions and name not in context.names(body)
        return Operator("nabla", variable, order, body, span=NOWHERE) if whole else None
    varying = context.names(variable)
    if name.letter not in {each.letter for each in varying} or varying & context.names(step.right):
        return None
    return Operator(role, variable, None, body, span=NOWHERE)


def answered(context: Context, step: Step, head: Head) -> Result | None:
    """The verdict on a value that is given as an optimum or a derivative. The bounds of its problem still hold."""
    if is_optimum(terms_of(step.right)[0]) or (problem := _problem(context, step, head)) is None:
        return None
    claim = step.between(problem, step.right)
    posed = replace(context, hypotheses=[*context.hypotheses, *context.lapsed[0]])
    finding = examine(posed, claim, Premises(opaque=unknown(head)), briefly=True)
    if finding.passed:
        result = passed(posed, claim, finding)
    elif finding.failed is None or step.setting.reasoned or step.setting.confined:  # words may constrain it
        return None
    elif claim.differentiates and gaps.is_negated(finding.failed):
        result = step.skipped("it has the other sign, and may be meant of the negated function", "role-unclear")
    else:
        result = blame.judged(posed, claim, [finding], _SLIPS)
    if result.outcome.verdict is Verdict.SKIPPED and (step.implied or step.setting.stationary):
        return None  # it may yet follow from an equation
    defining.defined(context, step, head, step.right)
    reading = (f"{head.form.latex} is given as {spell(problem)}", *result.reading)
    return step.result(result.outcome, reading, result.advice, result.fix, result.place.blame if result.place else None)


def is_outdated(context: Context, step: Step, head: Head) -> bool:
    """Whether a name gets its old formula word for word after the problem has changed, which proves nothing."""
    old = context.definitions[head.form.ident.plain][0]
    if head.parameters is not None or step.right not in old.bodies or step.setting.recalled or step.later:
        return False
    last = _last_function(context) if step.setting.derived_as else None
    return step.setting.changed or (last is not None and last.serial > old.serial)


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
