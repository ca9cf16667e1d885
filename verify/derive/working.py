"""Works out what is to be known of a loss. Search finds each statement, and the checker gives it its verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.search.calculus import Derived, NoDerivative, direction, gradient, hessian
from derivations.search.solving import linear_system
from derivations.terms import Claim, Term
from verify.checking import check
from verify.results import InternalError, Outcome, Verdict


@dataclass(frozen=True)
class Step:
    """`reason` is prose with LaTeX between dollar signs. `conditions` are hypotheses beyond those given, as LaTeX."""

    reason: str
    statement: Term
    outcome: Outcome
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    """One part of a derivation. `remark` is prose like a step's reason; where there is no `result`, it says why."""

    title: str
    steps: tuple[Step, ...] = ()
    result: Term | None = None
    remark: str = ""

    @property
    def verdict(self) -> Verdict:
        """That of the last step, which states the result."""
        return self.steps[-1].outcome.verdict if self.steps else Verdict.SKIPPED

    def _repr_latex_(self) -> str | None:
        rows = r" \\ ".join(step.statement.latex() for step in self.steps)
        return rf"$$\begin{{gathered}}{rows} \\ \text{{{self.verdict}}}\end{{gathered}}$$" if rows else None


def find_gradient(loss: Term, variable: Term, given: Sequence[Term]) -> Finding:
    title = "Gradient" if loss.is_scalar else "Derivative"
    return _worked(title, lambda: gradient(loss, variable, given), given)


def find_hessian(loss: Term, variable: Term, given: Sequence[Term]) -> Finding:
    if not loss.is_scalar:
        return Finding("Hessian", remark="The formula is not a scalar, so it has none.")
    remark = ""
    if not variable.shape.is_column:
        change = direction(variable, loss).latex()
        remark = f"By a matrix it has four indices, so this is its action on a direction ${change}$."
    return _worked("Hessian", lambda: hessian(loss, variable, given=given), given, remark)


def find_stationary_point(slope: Finding, loss: Term, variable: Term, given: Sequence[Term]) -> Finding:
    title = "Stationary point"
    if slope.result is None or not loss.is_scalar or variable.op != "symbol":
        return Finding(title, remark="One is sought only for a scalar formula and a whole symbol.")
    flat = t.eq(slope.result, 0)
    system = linear_system(flat, variable, given)
    if system is None:
        return Finding(title, remark=f"Setting the gradient to zero gives no linear system for ${variable.latex()}$.")
    solvable = t.ne(system.matrix, 0) if system.matrix.is_scalar else t.invertible(system.matrix)
    regular = check(Claim(solvable, given)).verdict is Verdict.PROVED
    vanishes = t.eq(t.derivative(loss, variable, system.solution), 0)
    steps = (
        _step("Set the gradient to zero and collect the terms.", system.equation, [*given, flat]),
        replace(
            _step("Solve; the gradient vanishes there.", vanishes, given, *[solvable] * (not regular)),
            statement=t.eq(variable, system.solution),
        ),
    )
    remark = "It is the only one." if regular else f"It is the only one where ${solvable.latex()}$."
    return Finding(title, steps, system.solution, remark)


def find_convexity(loss: Term, variable: Term, given: Sequence[Term]) -> Finding:
    """The verdict under the hypotheses as given and, if that is no proof, usual further ones that give a proof."""
    if not loss.is_scalar or variable.op != "symbol":
        return Finding("Convexity", remark="It is decided only for a scalar formula and a whole symbol.")
    statement = t.convex(loss, variable)
    fixed = [fact for fact in given if variable not in fact.free]
    step = _checked("", statement, fixed)
    if step.outcome.verdict is Verdict.PROVED:
        return Finding("Convexity", (step,), statement)
    if len(fixed) < len(given):
        step = _on_domain(loss, variable, given)
    needed = ", ".join(f"${fact.latex()}$" for fact in _sufficient(statement, loss, variable, fixed))
    return Finding("Convexity", (step,), step.statement, needed and f"It is proved convex given also {needed}.")


def _on_domain(loss: Term, variable: Term, given: Sequence[Term]) -> Step:
    """Convexity by its definition, between two points that both satisfy what was given of the variable."""
    other, share = t.fresh(variable, [loss, *given]), t.fresh(t.scalar("t"), [loss, *given])
    between = share * variable + (1 - share) * other
    chord = share * loss + (1 - share) * t.substitute(loss, {variable: other})
    domain = [t.substitute(fact, {variable: other}) for fact in given if variable in fact.free]
    reason = f"Only points that satisfy what was given of ${variable.latex()}$ count."
    return _checked(reason, t.substitute(loss, {variable: between}) <= chord, given, *domain, share >= 0, share <= 1)


def _worked(title: str, work: Callable[[], Derived], given: Sequence[Term], remark: str = "") -> Finding:
    try:
        derived = work()
    except (NoDerivative, t.ShapeError) as error:
        return Finding(title, remark=f"It was not found: {error}.")
    steps = tuple(_step(step.reason, step.statement, given) for step in derived.steps)
    return Finding(title, steps, derived.result, remark)


def _checked(reason: str, statement: Term, given: Sequence[Term], *further: Term) -> Step:
    outcome = check(Claim(statement, [*given, *further]))
    known = {fact.latex() for fact in given}
    return Step(reason, statement, outcome, tuple(fact for fact in outcome.hypotheses if fact not in known))


def _step(reason: str, statement: Term, given: Sequence[Term], *further: Term) -> Step:
    step = _checked(reason, statement, given, *further)
    if step.outcome.verdict is Verdict.REFUTED:
        raise InternalError(f"a derived step was refuted: {step.outcome.statement}")
    return step


def _sufficient(statement: Term, loss: Term, variable: Term, given: Sequence[Term]) -> list[Term]:
    """Sign conditions on the other symbols under which a statement is proved, none of which can be spared."""

    def proves(facts: Sequence[Term]) -> bool:
        return check(Claim(statement, [*given, *facts])).verdict is Verdict.PROVED

    needed = [fact for fact in _signs(loss, variable) if fact not in given]
    if not needed or not proves(needed):
        return []
    for fact in list(needed):
        if len(needed) > 1 and proves(fewer := [other for other in needed if other != fact]):
            needed = fewer
    return needed


def _signs(loss: Term, variable: Term) -> Iterator[Term]:
    for symbol in loss.walk():
        if symbol.op == "symbol" and symbol != variable and symbol in loss.free:
            if symbol.shape.is_vector:
                yield symbol >= 0
            elif symbol.shape.is_square:
                yield t.semidefinite(symbol)
