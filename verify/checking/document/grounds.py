"""The grounds on which a failing link is known to be a mistake, even if no single edit mends it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derivations.terms import Term
from verify.checking.document import doubts, gaps
from verify.checking.document.findings import Finding, examine
from verify.checking.document.records import variables_of
from verify.checking.document.steps import Step, has_derivative, is_long
from verify.reading.context.state import Context, Equation
from verify.reading.meaning.readings import Reading
from verify.reading.notation.rewriting import is_zero
from verify.results import Verdict


@dataclass(frozen=True)
class _Failure:
    """A link with the reading in which it fails, given the constraints that were stated."""

    context: Context
    step: Step
    reading: Reading
    constraints: tuple[Equation, ...]

    @property
    def names(self) -> list[str]:
        return [symbol.name for symbol in doubts.symbols_of(self.reading.term)]

    @property
    def is_balanced(self) -> bool:
        return doubts.same_symbols(self.reading) and self.step.sign == "=" and not self.reading.scope.guessed

    @property
    def is_open(self) -> bool:
        """Whether the document says no more of any symbol than was read."""
        return not any(doubts.is_hiding(self.context, self.reading.scope, n, self.constraints) for n in self.names)


def _declared(failure: _Failure) -> bool:
    """A statement about symbols that were all declared, with no words around it that could restrict them."""
    context, step, scope, setting = failure.context, failure.step, failure.reading.scope, failure.step.setting
    qualified, balanced = context.names(*step.conditions), failure.is_balanced
    if not all(
        doubts.is_plain(context, scope, name, failure.constraints) or doubts.idents(scope, name) & qualified
        for name in failure.names
    ):
        return False
    stated = step.differentiates or bool(step.earlier)
    unremarked = not setting.hinted and (step.is_outright or stated or (balanced and setting.standalone))
    return bool(failure.names or setting.bare) and (unremarked or (balanced and (stated or step.is_derived)))


def _unremarked(failure: _Failure) -> bool:
    """A step of a computation with the same symbols on both sides, and every word around it understood."""
    step, reading, setting = failure.step, failure.reading, failure.step.setting
    derived = step.is_derived and not setting.stationary and is_long(step.left, step.right) and bool(reading.term.free)
    claimed = step.previous is Verdict.PROVED or (derived and setting.standalone and not failure.context.undecided)
    return claimed and not setting.hinted and not reading.decided and failure.is_balanced and failure.is_open


def _is_closed(failure: _Failure) -> bool:
    """Whether the right side brings in nothing new, no reason is given for it, and no symbol hides a value."""
    context, step, reading, setting = failure.context, failure.step, failure.reading, failure.step.setting
    if reading.term.op != "eq" or step.sets_to_zero or reading.scope.guessed or reading.decided or context.undecided:
        return False
    if not setting.standalone or setting.reasoned or setting.confined or setting.stationary or setting.argued:
        return False
    left, right = (side.free for side in reading.term.args)
    bound = context.names(*(x for e in context.equations if e not in failure.constraints for x in (e.left, e.right)))
    names = {ident for name in failure.names for ident in doubts.idents(reading.scope, name)}
    return bool(failure.names) and right <= left and not names & bound and not doubts.hidden(context, reading)


def _arithmetic(failure: _Failure) -> bool:
    """A computation with a few numbers, of which no plain relation would make it right."""
    step, reading = failure.step, failure.reading
    computed = bool(step.earlier or reading.definitions) and is_long(step.right) and not has_derivative(step.right)
    numbers = all(symbol.is_scalar and symbol.op == "symbol" for symbol in doubts.symbols_of(reading.term))
    return (
        computed and numbers and failure.is_balanced and _is_closed(failure) and not gaps.closes_by_a_relation(reading)
    )


def _self_contained(failure: _Failure) -> bool:
    """A derivative of something just written down, worked out in its own symbols."""
    context, step, reading = failure.context, failure.step, failure.reading
    if not has_derivative(step.left) or has_derivative(step.right) or step.earlier:
        return False
    near = all(context.displays - definition.made <= 2 for definition in reading.definitions)
    symbolic = bool(doubts.symbols_of(reading.term.args[-1]))
    others = {name for name in context.reach(context.names(step.left)) if not context.definitions.get(name)}
    others -= context.names(*variables_of(context, step.left))
    described = any(name in context.unread for name in others)  # and so may depend on the variable
    return near and symbolic and not described and _is_closed(failure) and not gaps.closes_by_a_relation(reading)


_GROUNDS = (_declared, _unremarked, _arithmetic, _self_contained)


def is_certain(context: Context, step: Step, finding: Finding) -> bool:
    reading, premises = finding.failed, finding.premises
    if step.setting.directed == "assert":
        return True
    if finding.obstacle and finding.misfit and doubts.is_firm(context, finding.obstacle.scope, finding.misfit):
        return True
    if (
        reading is None
        or finding.misfit
        or reading.scope.unspecified
        or len(reading.scope.notes) > len(premises.equations)
    ):
        return False
    if premises.substituting or not all(equation.constraint for equation in premises.equations):
        return False
    failure = _Failure(context, step, reading, premises.equations)
    return all(map(context.is_fresh, reading.definitions)) and any(ground(failure) for ground in _GROUNDS)


def lost_symbols(context: Context, step: Step, reading: Reading) -> list[Term]:
    """Those whose terms a computation drops, if these terms can be neither zero nor a constant.

    They have one sign, so no orthogonality makes them vanish, and they vary with all that the step keeps.
    """
    if reading.term.op != "eq" or not reading.term.args[0].is_scalar or reading.scope.unsure:
        return []
    lost, (left, right) = gaps.set_to_zero(reading), reading.term.args
    if not lost or set(lost) & set(doubts.hidden(context, reading)) or not gaps.cannot_vanish(reading, left - right):
        return []
    kept, variables = doubts.symbols_of(right), context.names(*step.comparison.arguments)
    varying = [symbol for symbol in kept if doubts.idents(reading.scope, symbol.name) & variables] or kept
    return lost if varying and all(gaps.depends(reading, left - right, symbol) for symbol in varying) else []


def row_before(context: Context, step: Step, finding: Finding) -> Reading | None:
    """The reading under which the link before this one held."""
    if step.previous not in (Verdict.PROVED, Verdict.TESTED) or not step.earlier:
        return None
    before = replace(step, earlier=step.earlier[:-1]).between(step.earlier[-1], step.left)
    return examine(context, before, finding.premises).passed


def bypass(context: Context, step: Step, findings: Sequence[Finding]) -> tuple[Finding, Reading] | None:
    """A trial that fails this row and yet passes the next against the row before, with the reading that passes.

    The rows around it then need no hypothesis and no other role, so this one is either wrong or misread.
    """
    if not step.later or step.sign != "=" or is_zero(step.later[0]) or step.later[0] == step.left:
        return None
    known = context.reach(context.names(step.left, step.later[0], *step.earlier))
    letters = {name.letter.lower() for name in known} | {"i", "0", "1"}
    if any(
        name not in known
        and not context.definitions.get(name)
        and (name.letter.lower() not in letters or doubts.is_marked(name))
        and name.letter not in context.alphabet.sizes
        for name in context.names(step.right)
    ):
        return None
    around = replace(step, later=step.later[1:]).between(step.left, step.later[0])
    for finding in sorted(findings, key=lambda finding: bool(finding.premises))[:2]:
        if (finding.failed or finding.misfit) and (passed := examine(context, around, finding.premises).passed):
            return finding, passed
    return None


def is_plainly_read(step: Step, finding: Finding, beside: Reading) -> bool:
    """Whether a row takes no more interpreting than the rows around it, which were read so that they agree."""
    reading = finding.failed
    if reading is None or finding.obstacle is not None or (has_derivative(step.right) and reading.scope.layouts):
        return False
    ours, theirs = reading.scope, beside.scope
    return (
        reading.decided.items() <= beside.decided.items()
        and ours.guessed <= theirs.guessed
        and ours.unspecified <= theirs.unspecified
        and ours.free_indices.keys() <= theirs.free_indices.keys()
        and {s.name for s in doubts.symbols_of(reading.term)} <= {s.name for s in doubts.symbols_of(beside.term)}
    )
