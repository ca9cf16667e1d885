"""Trying a link: each plausible reading is tested, as an identity or as a consequence of earlier equations."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from derivations.terms import Claim, ShapeError, Term, eq
from verify import limits
from verify.checking.document.haste import first_look
from verify.checking.document.steps import Step, random_names
from verify.checking.verdicts import probe
from verify.reading.context.state import Context, Equation, Slope
from verify.reading.meaning.choices import MisfitError, ReadingError
from verify.reading.meaning.conditions import related
from verify.reading.meaning.hypotheses import closed, qualifying
from verify.reading.meaning.readings import Failure, Reading, Task, attempt, edited, readings
from verify.reading.meaning.scope import Scope, Stance
from verify.reading.meaning.statements import statement
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE, ZERO
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Node, Operator
from verify.repair.side import factors_of
from verify.results import Outcome, Verdict

Answers = Mapping[Hashable, Hashable]  # to the questions that a link's notation raises


@dataclass(frozen=True)
class Premises:
    """The equations that a link may follow from. With `substituting`, names that were solved for are replaced."""

    equations: tuple[Equation, ...] = ()
    substituting: bool = False
    opaque: frozenset[Ident] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.equations) or self.substituting

    @property
    def are_solved(self) -> bool:
        """Whether they have a derivative set to zero or a constraint, from which a step is expected to follow."""
        return any(equation.variables or equation.constraint for equation in self.equations)


@dataclass
class Finding:
    """What the readings of a link showed."""

    premises: Premises
    passed: Reading | None = None
    doubtful: Reading | None = None  # it holds, under a reading that is not trusted
    failed: Reading | None = None  # the likeliest reading, if it has a counterexample
    undecided: tuple[Reading, Outcome] | None = None
    obstacle: Failure | None = None  # why the likeliest reading is no reading
    others: list[Reading] = field(default_factory=list)  # less likely readings that have counterexamples too

    @property
    def misfit(self) -> MisfitError | None:
        error = self.obstacle and self.obstacle.error
        return error if isinstance(error, MisfitError) else None


def claim_of(reading: Reading) -> Claim:
    return Claim(reading.term, reading.given)


def _aliases(context: Context, step: Step, equations: Sequence[Equation]) -> dict[Ident, Ident]:
    """The link's β̂ or w* is the β or w of its premises, where neither speaks of the other's.

    Only an unknown changes its name so. An X̃ or an I′ is not the X or the I of the line before.
    """
    ours = context.names(step.left, step.right)
    theirs = context.names(*(node for e in equations if not e.constraint for node in (e.left, e.right, *e.variables)))
    varied = context.names(*(variable for equation in equations for variable in equation.variables))
    unknowns = {name.letter for name in varied or context.names(step.left)} - {"I"}
    forms, aliases = [form for side in (step.left, step.right) for form in context.alphabet.forms(side)], {}
    for name in sorted(name for name in ours - theirs if name.letter in unknowns):
        places = {form.sub for form in forms if form.ident.plain == name}
        beside = {form.ident.plain for form in forms if form.sub in places}  # a w₀ does not keep w* from being w
        namesakes = (other for other in theirs - beside if other.letter == name.letter)
        if twins := sorted(other for other in namesakes if "bar" not in (*name.accents, *other.accents)):
            aliases[name] = next((twin for twin in twins if twin in varied), twins[0])
    return aliases


def task_for(context: Context, step: Step, premises: Premises) -> Task:
    link = step.comparison

    def build(scope: Scope) -> tuple[Term, list[Term]]:
        term = statement(scope, link)
        given = qualifying(scope, (*step.conditions, *context.qualifiers.values()))
        free = set(scope.free_indices.values())
        for equation in premises.equations:
            try:
                holds = related(scope, "=", scope.value(equation.left), scope.value(equation.right))
            except ReadingError:
                if equation.constraint:
                    continue
                raise
            given.append(closed(scope, holds, free if equation.particular else set()))
            scope.notes.append(f"it follows from {equation.told}")
        return term, given

    sides = [
        step.left,
        step.right,
        *(side for equation in premises.equations for side in (equation.left, equation.right)),
    ]
    random = random_names(context, step.head, *sides[:2])
    stance = Stance(
        premises.substituting,
        bool(premises),
        step.differentiates,
        random,
        _aliases(context, step, premises.equations),
        premises.opaque,
    )
    return Task(sides, build, stance, context.hypotheses)


def _squares_the_data(context: Context, reading: Reading) -> bool:
    """With as many samples as features every residual is zero, so a link that needs that shows nothing."""
    operands = {part.args[0] for part in reading.term.walk() if part.op in ("inverse", "det", "trace")}
    for (form, kind), term in reading.scope.symbols.items():
        data = kind is Kind.MATRIX and form.ident.letter in ("X", r"\Phi") and form.ident.plain in context.oblong
        fitted = any(
            part.op == "inverse" and term in part.free and part.args[0] != term for part in reading.term.walk()
        )
        if data and fitted and term.shape.is_square and term not in operands and not context.declared(form.key):
            return True
    return False


def _coincidence(context: Context, reading: Reading) -> str:
    """Why a link that holds has not passed, if it needs sizes to be equal that the text keeps apart."""
    bounds = reading.scope.sizes.bounds
    if squeezed := next((b.args for b in bounds if b.with_args(*b.args[::-1]) in bounds), None):
        return f"it holds only if ${squeezed[0].latex()} = {squeezed[1].latex()}$, which the text does not say"
    return "its shapes fit only if the data matrix is square" if _squares_the_data(context, reading) else ""


def _squares_a_basis(context: Context, reading: Reading) -> bool:
    """A Q that was declared oblong, with QᵀQ = I, is not made square so that QQᵀ = I too."""
    if reading.decided.get("declared sizes") is not False:
        return False
    grams = (h.args[0] for h in reading.given if h.op == "eq" and h.args[1].op == "identity" and h.args[0].op == "mul")
    squares = (gram.args[-1] for gram in grams if gram.args[-1].op == "symbol" and gram.args[-1].shape.is_square)
    found = (context.declared(key) for matrix in squares for key in reading.scope.sources.get(matrix.name, ()))
    return any(declared and declared.rows != declared.cols for declared in found)


def _is_far_fetched(context: Context, reading: Reading) -> bool:
    return bool(reading.decided) or not all(map(context.is_fresh, reading.definitions))


def is_vacuous(claim: Claim) -> bool:
    """Whether both sides vanish. Under Y = Xθ every multiple of the residual is every other, which shows nothing."""
    term = claim.statement
    if term.op != "eq" or any(side.op in ("zeros", "number") for side in term.args):
        return False
    return probe(Claim(eq(term.args[0], 0), claim.given)).verdict is not Verdict.REFUTED


def _tested(reading: Reading) -> tuple[Reading, Outcome]:
    """Hypotheses that cannot be drawn are left out, if the link holds without them."""
    if _height(reading.term) > limits.POWER_DEPTH:
        reason = f"past the limit of {limits.POWER_DEPTH} powers and sums within one another"
        return reading, Outcome("", Verdict.SKIPPED, reason, "limit")
    outcome = probe(claim_of(reading))
    if outcome.verdict is Verdict.SKIPPED and reading.given and outcome.code != "limit":
        bare = replace(reading, given=())
        if (alone := probe(claim_of(bare))).verdict is Verdict.TESTED:
            reading.scope.unsure.append("no example of its hypotheses could be drawn")
            return bare, alone
    return reading, outcome


def examine(context: Context, step: Step, premises: Premises | None = None, *, briefly: bool = False) -> Finding:
    finding = Finding(premises or Premises())
    attempts, left = (
        (limits.READING_ATTEMPTS // 4, 3) if premises or briefly else (limits.READING_ATTEMPTS, limits.READINGS)
    )
    for number, found in enumerate(readings(context, task_for(context, step, finding.premises), attempts)):
        if isinstance(found, Failure):
            finding.obstacle = finding.obstacle if number else found
            continue
        reading, outcome = _tested(found)
        if outcome.verdict is Verdict.TESTED:
            if premises and is_vacuous(claim_of(reading)):
                return Finding(premises)
            if _is_far_fetched(context, reading) and is_vacuous(claim_of(reading)):
                continue
            if reason := _coincidence(context, reading):
                finding.undecided = reading, Outcome("", Verdict.SKIPPED, reason, "shapes-unclear")
                return finding
            if reading.trusted and not _squares_a_basis(context, reading):
                finding.passed = reading
                return finding
            finding.doubtful = finding.doubtful or reading
        elif (
            finding.failed is None
            and finding.undecided is None
            and reading.trusted
            and not (finding.obstacle and reading.scope.unsure)
        ):
            if outcome.verdict is Verdict.SKIPPED:
                finding.undecided = reading, outcome
                left = min(left, 1 if outcome.code == "limit" else 2)
            else:
                finding.failed = reading
                if finding.misfit is not None and finding.misfit.within is not None:
                    finding.obstacle = None  # a definition that does not fit was rightly passed over
        elif reading.trusted and outcome.verdict is Verdict.REFUTED and not reading.scope.unsure:
            finding.others.append(reading)
        if not (left := left - 1):
            break
    return finding


def under(context: Context, step: Step, premises: Premises, answers: Answers) -> Finding | None:
    """How a link fails under the given answers, if it does."""
    found = attempt(context, task_for(context, step, premises), answers)
    if isinstance(found, Failure):
        return Finding(premises, obstacle=found) if isinstance(found.error, MisfitError) else None
    return failing(found, premises)


def failing(reading: Reading, premises: Premises) -> Finding | None:
    """None if its counterexamples are too rare for a quick test."""
    return Finding(premises, failed=reading) if _tested(reading)[1].verdict is Verdict.REFUTED else None


def answers_for(context: Context, step: Step, premises: Premises) -> Answers | None:
    """Those under which the left side alone can be read."""
    task = task_for(context, step.between(step.left, step.left), premises)
    found = readings(context, task, limits.READING_ATTEMPTS // 2)
    return next((each.decided for each in found if isinstance(each, Reading) and each.trusted), None)


def plainly_fails(reading: Reading, step: Step) -> bool:
    """A cheap way to turn down most edits of a link that has been read."""
    if reading.scope.free_indices and "einstein" in reading.scope.context.conventions:
        return False  # an edit may turn a free index into a summed one
    try:
        term = edited(reading, lambda scope: statement(scope, step.comparison))
    except (ReadingError, ShapeError):
        return True
    return term is not None and probe(Claim(term, reading.given)).verdict is Verdict.REFUTED


def holding(context: Context, step: Step, premises: Premises, decided: Answers) -> Reading | None:
    """A quick trial under the answers that have served already."""
    found = attempt(context, task_for(context, step, premises), decided)
    if isinstance(found, Failure):
        return None
    claim = claim_of(found)
    holds = probe(claim, 2).verdict is Verdict.TESTED and probe(claim).verdict is Verdict.TESTED
    return found if holds and not (premises and is_vacuous(claim)) else None


def premises_for(context: Context, step: Step, opaque: frozenset[Ident] = frozenset()) -> Iterator[Premises]:
    """The sets of equations worth trying, the likeliest first. Nothing imposed enters a derivative."""
    names = context.reach(context.names(step.left, step.right))
    letters = {name.letter.lower() for name in names}

    def bears(equation: Equation) -> bool:
        theirs = context.reach(context.names(equation.left, equation.right, *equation.variables))
        shared = {name.letter.lower() for name in theirs} & letters
        if step.earlier and not equation.constraint and not context.names(equation.left, equation.right) <= names:
            return False  # a later row rests only on equations between its own symbols
        return bool(shared) and (equation.constraint or 2 * len(shared) >= min(len(theirs), len(names)))

    chain = {*step.earlier, step.left} if step.earlier else set()
    live = [
        equation for equation in context.equations if bears(equation) and not {equation.left, equation.right} <= chain
    ]
    fixed = tuple(equation for equation in live if equation.constraint)[-4:]
    imposed = [] if step.differentiates else [equation for equation in live if not equation.constraint]
    sets: list[tuple[Equation, ...]] = []
    slopes = [found for each in _stationary(context, step) if (found := tuple(filter(bears, each)))]
    if imposed and not (slopes and slopes[0][-1].serial > imposed[-1].serial):
        sets.append((imposed[-1],))
    sets += slopes
    roots = [equation for equation in imposed if equation.root]
    for equation in (*imposed[-1:], *roots[:-3:-1]):
        sets.append(
            tuple(other for other in imposed if other.group == equation.group and other.root == equation.root)[-3:]
        )
    sets = [*dict.fromkeys(filter(None, sets))]
    solved = not step.differentiates and any(
        d.solved
        for name in names | context.reach({n for s in sets[:1] for e in s for n in context.names(e.left, e.right)})
        for d in context.definitions.get(name, [])[:1]
        if name not in opaque
    )
    options = [Premises((*fixed, *each), False, opaque) for each in sets]
    if fixed or solved:
        options.insert(0 if not step.implied and not slopes else 1, Premises(fixed, solved, opaque))
    options += [Premises((*fixed, *each), True) for each in sets[:2] if solved]
    distinct: dict[Hashable, Premises] = {}
    for option in options[: limits.PREMISE_SETS]:
        distinct.setdefault(_gist(option), option)
    return iter(distinct.values())


def _gist(premises: Premises) -> Hashable:
    """What they say, wherever they were stated."""
    said = ((e.left, e.right, e.constraint, e.variables, e.particular) for e in premises.equations)
    return *said, premises.substituting, premises.opaque


def _stationary(context: Context, step: Step) -> Iterator[tuple[Equation, ...]]:
    """Derivatives set to zero, where the text leads one to expect that: those worked out, or else those of the loss."""
    if step.differentiates or step.earlier or not (step.setting.stationary or step.is_derived or step.sets_to_zero):
        return
    if not step.setting.stationary and _is_about_any_point(context, step):
        return
    for slopes in (context.slopes[-1:], context.slopes[-3:]):
        yield tuple(_vanishing(slope.value, slope) for slope in slopes)
    if not all(slope.sound for slope in context.slopes[-3:]):
        yield tuple(_vanishing(slope.head, slope) for slope in context.slopes[-3:])
    if context.loss is not None and step.setting.stationary and not context.slopes:
        loss, parameters = context.loss
        subject = {name.letter for name in context.names(step.left)}
        for variable in sorted(parameters[:3], key=lambda node: not subject & {n.letter for n in context.names(node)}):
            gradient = Operator("nabla", variable, None, loss, span=NOWHERE)
            told = f"setting the gradient of {spell(loss)} by {spell(variable)} to zero"
            yield (Equation(gradient, ZERO, told, 0, variables=(variable,)),)


def _is_about_any_point(context: Context, step: Step) -> bool:
    """Whether it gives the value of a function, with no hat or star to show that this is at the optimum."""
    function = context.alphabet.form(factors_of(step.left)[0])
    meanings = context.definitions.get(function.ident.plain, []) if function else []
    called = len(factors_of(step.left)) == 2 and any(d.parameters is not None for d in meanings[:1])
    points = context.names(*factors_of(step.left)[1:])
    return called and not step.sets_to_zero and not any(name.is_decorated for name in points)


def _vanishing(value: Node, slope: Slope) -> Equation:
    told = f"setting the derivative on {slope.where} to zero"
    return Equation(value, ZERO, told, 0, variables=slope.variables, serial=slope.serial)


def is_costly(reading: Reading | None) -> bool:
    """Whether its values grow so fast that each further trial would run into the limit on work."""
    return reading is not None and _height(reading.term) > limits.REPAIR_DEPTH


@lru_cache(maxsize=1 << 12)
def _height(term: Term) -> int:
    return (term.op in ("pow", "matrix_power", "sum", "product")) + max(map(_height, term.args), default=0)


def follows(context: Context, step: Step, opaque: frozenset[Ident] = frozenset()) -> list[Finding]:
    """A finding for each set of premises, ending at the first under which the link holds."""
    findings = []
    for premises in premises_for(context, step, opaque):
        first_look(step, holds=False)
        findings.append(finding := examine(context, step, premises))
        if finding.passed or (finding.undecided and finding.undecided[1].code == "limit"):
            break
    return findings
