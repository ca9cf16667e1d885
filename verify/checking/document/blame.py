"""The verdict on a link that did not hold: refuted only if every plausible reading fails and nothing excuses it."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.terms import Term
from verify import limits
from verify.checking.document import doubts
from verify.checking.document.findings import Finding, Premises, claim_of, examine, holding, is_costly, plainly_fails
from verify.checking.document.steps import Step, has_derivative, is_derivative
from verify.checking.verdicts import check, probe
from verify.reading.context.state import Context
from verify.reading.meaning.choices import MisfitError
from verify.reading.meaning.readings import Failure, Reading
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.rewriting import mapped
from verify.reading.syntax.tree import Accent, Link, Name, Node, Number, Product, Script, walk
from verify.repair import COMMON, Repair, Which, repair
from verify.results import Outcome, Result, Verdict

_ASSERT = "state what it rests on with `verify: assume`, or put `verify: assert` before it if it should always hold"
_TIE_BREAKS = 120  # edits tried where only a repair would show that the link is a mistake
_UNSHARED = 2  # symbols that only one side has, beyond which no single edit can mend a link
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
)
# The slips that no restriction to special values would explain.
_NUMERICAL = ("wrong-sign", "wrong-factor", "extra-factor", "missing-factor", "wrong-limit", "inverted-fraction")
_ORDERS = ("<", "<=", ">", ">=", "succ", "succeq", "prec", "preceq")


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
    scope = basis.failed.scope if basis.failed else basis.obstacle.scope if basis.obstacle else None
    if scope is None:
        return step.skipped(
            "it holds only because both sides vanish under the equations before it", "role-unclear", _ASSERT
        )
    if basis.obstacle is not None and not basis.misfit:
        return unread(step, basis.obstacle)
    if scope.unsure:
        return step.skipped(f"it does not hold as read, but {scope.unsure[0]}", "reading-unclear", _ASSERT)
    if step.setting.loosely and not remainders_in(step.right) and not has_constant(step.right):
        return step.skipped("it is not exact, and the text says that something is left out", "approximation", _ASSERT)
    if scope.layouts > 1 and any(map(_chains_derivatives, walk(step.right))):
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
    if basis.failed and (words := doubts.rescue(context, step, basis.failed)) is not None:
        return step.skipped(
            f"it holds if {words}, which the text does not say in words that were understood",
            "missing-hypothesis",
            f"add `verify: assume {words}`",
            basis.failed.notes,
        )
    return None


def _chains_derivatives(node: Node) -> bool:
    return isinstance(node, Product) and sum(any(map(is_derivative, walk(factor))) for factor in node.factors) > 1


def _is_certain(context: Context, step: Step, finding: Finding) -> bool:
    """Whether the failure shows a mistake even if no single edit mends it."""
    setting, reading = step.setting, finding.failed
    if setting.directed == "assert":
        return True
    if finding.obstacle and finding.misfit and doubts.is_firm(context, finding.obstacle.scope, finding.misfit):
        return True
    if reading is None or finding.premises or finding.misfit or reading.scope.unspecified or reading.scope.notes:
        return False
    if not all(map(context.is_fresh, reading.definitions)):
        return False
    scope, names = reading.scope, [symbol.name for symbol in doubts.symbols_of(reading.term)]
    balanced = doubts.same_symbols(reading) and step.sign == "=" and not scope.guessed
    stated = step.differentiates or bool(step.earlier)
    qualified = context.names(*step.conditions)
    if all(doubts.is_plain(context, scope, name) or doubts.idents(scope, name) & qualified for name in names):
        unremarked = not setting.hinted and (setting.bare or stated or (balanced and setting.standalone))
        return (bool(names) or setting.bare) and (unremarked or (balanced and (stated or step.is_derived)))
    if not balanced or any(doubts.is_hiding(context, scope, name) for name in names):
        return False
    continues = step.previous is Verdict.PROVED and not setting.hinted and not reading.decided
    return continues or _is_self_contained(context, step, reading)


def _is_self_contained(context: Context, step: Step, reading: Reading) -> bool:
    """A displayed derivative of something just written down, in matrix notation, with nothing else in play."""
    scope = reading.scope
    if not (step.setting.standalone and has_derivative(step.left)) or step.sets_to_zero or step.earlier:
        return False
    if scope.guessed or scope.free_indices or reading.decided or context.undecided or context.equations:
        return False
    marked = any(ident.accents or "*" in ident.label for name in scope.sources for ident in doubts.idents(scope, name))
    near = all(context.displays - definition.made <= 1 for definition in reading.definitions)
    return near and not marked and not any(part.op in ("sum", "product", "entry") for part in reading.term.walk())


def _budget(step: Step, finding: Finding) -> int:
    """More edits are tried for a link that is surely a claim, and fewer where each costs a new reading.

    The caller halves them for each undecided link just before: there the reading is likelier to be at fault.
    """
    scope = finding.failed.scope if finding.failed else finding.obstacle.scope if finding.obstacle else None
    if scope is None or scope.stance.random or (scope.unspecified and _size(step) > 4 * _SMALLEST):
        return _TIE_BREAKS // 2
    claimed = bool(step.earlier or step.later) or step.differentiates
    return _TIE_BREAKS * (1 + claimed + (claimed and finding.misfit is None))


def _is_far_off(context: Context, step: Step, finding: Finding) -> bool:
    """Whether the sides are about such different things that no edit is worth trying."""
    reading = finding.failed
    if reading is None and finding.obstacle and finding.misfit:
        return doubts.rests_on_hearsay(context, finding.obstacle.scope, finding.misfit)
    if reading is not None and reading.scope.unspecified and finding.premises:
        return True
    if reading is None or finding.premises or step.sign in _ORDERS or len(reading.term.args) != 2:
        return False
    left, right = (
        {part.name for part in side.walk() if part.op in ("symbol", "call")} - _bound(side)
        for side in reading.term.args
    )
    if step.differentiates:
        return len(right - left) > 1
    return len(left ^ right) > _UNSHARED or bool((left ^ right) & reading.scope.unspecified and not step.earlier)


def _bound(term: Term) -> set[str]:
    return {variable.name for part in term.walk() for variable in part.bound} - {part.name for part in term.free}


def _size(step: Step) -> int:
    return sum(isinstance(part, Name | Number) for side in (step.left, step.right) for part in walk(side))


def _in_scope(context: Context, step: Step) -> list[Node]:
    """The names that a repair may bring in: the link's own, then those of what it rests on."""
    nodes = [step.link.left, step.link.right, *step.earlier[-2:], *step.later[:1]]
    nodes += [
        d.bodies[0]
        for name in sorted(context.names(step.left, step.right))
        for d in context.definitions.get(name, [])[:1]
    ]
    nodes += [side for equation in context.equations[-1:] for side in (equation.left, equation.right)]
    nodes += [slope.value for slope in context.slopes[-1:]]
    found: dict[Node, None] = {}

    def gather(node: Node) -> Node:
        if isinstance(node, Name | Accent | Script) and context.alphabet.form(node) is not None:
            found[node] = None
            return node
        return mapped(node, gather)

    for node in nodes:
        gather(node)
    return list(found)[:16]


def mend(context: Context, step: Step, finding: Finding, *, certain: bool, budget: int = _TIE_BREAKS) -> Repair | None:
    decided = finding.failed.decided if finding.failed and not finding.misfit else {}
    fallback = finding.failed.decided if finding.failed and finding.misfit else None
    most = limits.REPAIR_NODES // sum(1 for side in (step.left, step.right) for _ in walk(side))
    if is_costly(finding.failed) or most < _TIE_BREAKS // 2:
        return None
    remainders = _remainders(step)

    def holds(link: Link) -> bool:
        edited = step.with_link(link)
        if _remainders(edited) != remainders:
            return False
        if finding.failed and not finding.misfit and plainly_fails(finding.failed, edited):
            return False
        reading = holding(context, edited, finding.premises, decided)
        if reading is None and fallback:
            reading = holding(context, edited, finding.premises, fallback)
        return reading is not None and (certain or _is_evidence(context, step, finding, link, reading))

    confirmed = step.previous in (Verdict.PROVED, Verdict.TESTED, Verdict.REFUTED)
    sides = _suspects(step, finding, confirmed=confirmed)
    options = (
        {"budget": min(2 * _TIE_BREAKS, most)}
        if certain
        else {"rarest": COMMON + 1, "budget": 2 if step.sign in _ORDERS else min(budget, most)}
    )
    return repair(
        step.link,
        step.formula,
        holds,
        _in_scope(context, step),
        sides=sides,
        **options,
    )


def _suspects(step: Step, finding: Finding, *, confirmed: bool) -> tuple[Which, ...]:
    """The sides that may hold the slip. Shapes that clash within one side are that side's fault."""
    misfit = finding.misfit
    if misfit and misfit.span and misfit.within is None and (misfit.plain or finding.failed is None):
        return ("left",) if misfit.span.end <= step.link.relation.span.start else ("right",)
    return ("right",) if confirmed else ("right", "left")


def _remainders(step: Step) -> object:
    return [(remainders_in(side), has_constant(side)) for side in (step.left, step.right)]


def mend_by_next(context: Context, step: Step) -> Repair | None:
    """A definition is mended by the edit that makes it equal the next side of its chain."""

    def holds(link: Link) -> bool:
        return holding(context, step.between(link.right, step.later[0]), Premises(), {}) is not None

    return repair(step.link, step.formula, holds, _in_scope(context, step), sides=("right",)) if step.later else None


def _is_evidence(context: Context, step: Step, finding: Finding, link: Link, reading: Reading) -> bool:
    """No edit of a bound shows anything, nor one that gets rid of a symbol which may stand for something unsaid."""
    if step.sign in _ORDERS and link.relation.sign == step.sign:
        return False
    basis = finding.obstacle if finding.misfit else finding.failed
    scope = reading.scope if basis is None else basis.scope
    kept = {(form.ident.letter.lower(), kind) for form, kind in reading.scope.symbols}
    before, after = set(scope.sources), set(reading.scope.sources)
    if isinstance(basis, Reading):
        before, after = ({part.name for part in each.term.free} for each in (basis, reading))
    for (form, kind), term in scope.symbols.items():
        if term.name in before - after and term.op != "size" and form.latex not in context.alphabet.sizes:
            letter = form.ident.letter.lower()
            misindexed = not form.ident.is_decorated and (letter, kind) not in kept and letter in dict(kept)
            if not (
                misindexed or (form.positions and letter in dict(kept)) or doubts.is_plain(context, scope, term.name)
            ):
                return False
    return scope.unspecified <= reading.scope.unspecified


def refutation(context: Context, step: Step, finding: Finding, found: Repair | None) -> Result:
    misfit, reading, fix = finding.misfit, finding.failed, found.fix if found else None
    firm = (
        misfit is not None and finding.obstacle is not None and doubts.is_firm(context, finding.obstacle.scope, misfit)
    )
    mends_shapes = found is not None and holding(context, step.with_link(found.link), finding.premises, {}) is not None
    if misfit is not None and finding.obstacle is not None and (firm or reading is None or mends_shapes):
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


def judged(context: Context, step: Step, findings: Sequence[Finding], allowed: Sequence[str] | None = None) -> Result:
    """`findings` are the trials that failed, the likeliest first. `allowed` are the repairs that count, if not all."""
    basis = findings[0]
    if (excused := excuse(context, step, findings, basis)) is not None:
        return excused
    read = basis.failed or basis.obstacle
    solving = any(equation.variables or equation.constraint for equation in basis.premises.equations)
    excusable = allowed is None and not (
        step.differentiates or solving or step.setting.directed or _is_certain(context, step, basis)
    )
    if excusable and read is not None and doubts.is_described(context, read.scope):
        allowed = _ARITHMETIC
    if basis.failed and not (basis.misfit or solving) and doubts.rests_on_words(step, basis.failed):
        allowed = [code for code in _NUMERICAL if allowed is None or code in allowed]
    certain = allowed is None and step.previous is not Verdict.REFUTED and _is_certain(context, step, basis)
    if certain and basis.failed and not step.setting.bare and doubts.fails_only_at_the_edge(basis.failed):
        certain = step.setting.directed == "assert"
    confirmed = step.previous is Verdict.PROVED
    for finding in findings[: 1 if certain else 2]:
        if (finding.failed is None and finding.misfit is None) or (
            not certain and _size(step) + solving + 2 * confirmed < _SMALLEST
        ):
            continue
        if not certain and _is_far_off(context, step, finding):
            continue
        related = finding.misfit is None or context.names(step.left) & context.names(step.right)
        if certain and not related and not step.differentiates and not step.earlier:
            return refutation(context, step, finding, None)
        budget = _TIE_BREAKS // 2 if allowed else _budget(step, finding) >> min(context.undecided, 0 if solving else 3)
        found = mend(context, step, finding, certain=certain, budget=budget)
        if found and not certain and finding.failed and doubts.fails_only_at_the_edge(finding.failed):
            found = None
        if certain or (found and (allowed is None or found.code in allowed)):
            return refutation(context, step, finding, found)
    if basis.failed is None and basis.obstacle is not None:
        return unread(step, basis.obstacle)
    reason = "it does not hold for all values, and no small edit mends it: it may rest on something that was not read"
    return step.skipped(reason, "role-unclear", _ASSERT, basis.failed.notes if basis.failed else ())
