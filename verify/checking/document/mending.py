"""The search for one edit that mends a failing link, and whether finding one shows that the link is a slip."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from derivations.terms import Term
from verify import limits
from verify.checking.document import doubts, gaps
from verify.checking.document.findings import (
    Answers,
    Finding,
    Premises,
    answers_for,
    holding,
    is_costly,
    plainly_fails,
    under,
)
from verify.checking.document.haste import puts_off
from verify.checking.document.records import variables_of
from verify.checking.document.steps import ORDERS, Step, has_derivative
from verify.reading.context.state import Context
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.rewriting import is_zero, mapped, unwrapped
from verify.reading.syntax.tree import Accent, Link, Name, Node, Number, Script, Sum, walk
from verify.repair import CODES, COMMON, Repair, Which, repair
from verify.repair.side import terms_of
from verify.repair.source import Piece
from verify.results import Verdict

EDITS = 60  # tried on a link of little promise
# The slips that no restriction to special values would explain, and that change no shape.
NUMERICAL = ("wrong-sign", "wrong-factor", "extra-factor", "missing-factor", "inverted-fraction")
_LOST = 8  # terms that are tried as the lost one
_UNKNOWNS = ("x", "w", r"\theta", r"\beta")
_THOROUGHLY = 44  # edits that are tried under every reading, and not the likeliest alone
_READINGS = 5
_UNSHARED = 2  # symbols that only one side has, beyond which no single edit can mend a link


@dataclass(frozen=True)
class Search:
    """`certain` says that the link is known to be wrong, so that any repair will do. `codes` None admits all slips."""

    budget: int = EDITS
    certain: bool = False
    codes: Collection[str] | None = None
    beside: Reading | None = None  # under which the left side agrees with a neighbouring row


def _rests_on(context: Context, step: Step, finding: Finding) -> list[Node]:
    nodes = [*step.earlier[-2:], *step.later[:1]]
    nodes += [side for equation in finding.premises.equations[-2:] for side in (equation.left, equation.right)]
    names = sorted(context.reach(context.names(step.left, step.right)))
    nodes += [d.bodies[0] for name in names for d in context.definitions.get(name, [])[:1]]
    nodes += [side for equation in context.equations[-1:] for side in (equation.left, equation.right)]
    return [*(slope.value for slope in context.slopes[-1:] if step.differentiates), *nodes]


def _names_in(context: Context, nodes: Sequence[Node]) -> list[Node]:
    found: dict[Node, None] = {}

    def gather(node: Node) -> Node:
        if isinstance(node, Name | Accent | Script) and context.alphabet.form(node) is not None:
            found[node] = None
            return node
        return mapped(node, gather)

    for node in nodes:
        gather(node)
    return list(found)[:16]


class _Trial(NamedTuple):
    """A reading to try edits under. `failed` is there if the link has a value under it, which makes that quick."""

    answers: Answers
    failed: Reading | None = None


def _trials(finding: Finding, *first: Answers | None) -> list[_Trial]:
    readings = [finding.failed, *finding.others] if finding.failed else []
    trials = [_Trial(answers) for answers in (*first, {} if finding.misfit else None) if answers is not None]
    trials += [_Trial(reading.decided, reading) for reading in readings]
    return list({frozenset(trial.answers.items()): trial for trial in trials}.values())[:_READINGS]


def mend(context: Context, step: Step, finding: Finding, search: Search) -> tuple[Repair, Finding] | None:
    """A repair, with the link's failure under the reading in which the repair holds."""
    most = limits.REPAIR_NODES // sum(1 for side in (step.left, step.right) for _ in walk(side))
    if is_costly(finding.failed) or most < EDITS or puts_off(step):
        return None
    # Where a slip upsets the shapes, the rows around it or its left side show which answers the link needs.
    premises, beside = finding.premises, search.beside
    known = beside.decided if beside else answers_for(context, step, premises) if finding.misfit else None
    likeliest = (under(context, step, premises, known) if known else None) or finding
    trials, failures, asked = _trials(finding, known), list[Finding](), count()

    def holds(link: Link) -> bool:
        edited = step.with_link(link)
        for answers, failed in trials if next(asked) < _THOROUGHLY else trials[:1]:
            if failed and plainly_fails(failed, edited):
                continue
            reading = holding(context, edited, premises, answers)
            if reading is None or _remainders(edited) != _remainders(step):
                continue
            failure = under(context, step, premises, answers)
            if failure is None:
                continue
            settled = _doubts_left(failure, reading) <= {*(beside.scope.unsure if beside else ())}
            if search.certain or (settled and _is_evidence(context, step, failure, edited, reading)):
                failures.append(failure)
                return True
        return False

    shapeless = not likeliest.failed and not finding.failed and not isinstance(step.right, Number)
    losing = likeliest.failed if search.certain or _may_lose_a_term(step, likeliest) else None
    nearby = _rests_on(context, step, finding)
    found = repair(
        step.link,
        step.formula,
        holds,
        _names_in(context, [step.link.left, step.link.right, *nearby]),
        sides=("right",) if beside else _suspects(step, likeliest),
        rarest=COMMON + (2 if search.certain else 1),
        codes={*(search.codes or CODES)} - {*(NUMERICAL if shapeless else ())},
        nearby=nearby,
        lost=_lost(step, nearby, trials) if losing else (),
        focus=likeliest.misfit.span if likeliest.misfit and not likeliest.misfit.within else None,
        budget=2 if step.sign in ORDERS and not search.certain else min(search.budget, most),
    )
    return (found, failures[-1]) if found else None


def mend_by_next(context: Context, step: Step) -> Repair | None:
    """A definition is mended by the edit that makes it equal the next side of its chain."""

    def holds(link: Link) -> bool:
        return holding(context, step.between(link.right, step.later[0]), Premises(), {}) is not None

    nodes = [step.link.left, step.link.right, *_rests_on(context, step, Finding(Premises()))]
    return (
        repair(step.link, step.formula, holds, _names_in(context, nodes), sides=("right",))
        if step.later and not puts_off(step)
        else None
    )


def _suspects(step: Step, finding: Finding) -> tuple[Which, ...]:
    """The sides that may hold the slip. Shapes that clash within one side are that side's fault."""
    misfit = finding.misfit
    if misfit and misfit.span and misfit.within is None and (misfit.plain or finding.failed is None):
        return ("left",) if misfit.span.end <= step.link.relation.span.start else ("right",)
    confirmed = step.previous in (Verdict.PROVED, Verdict.TESTED, Verdict.REFUTED)
    return ("right",) if confirmed else ("right", "left")


def _may_lose_a_term(step: Step, finding: Finding) -> bool:
    """Whether the link is one step of a computation, with no reason given for which a term might go."""
    setting, reading = step.setting, finding.failed
    if reading is None or step.sign != "=" or is_zero(step.right) or has_derivative(step.right):
        return False
    computed = bool(step.earlier or reading.definitions) or step.differentiates or (finding.premises and step.implied)
    return bool(computed) and not (setting.reasoned or setting.confined or setting.loosely or reading.scope.unspecified)


def _lost(step: Step, nearby: Sequence[Node], trials: Sequence[_Trial]) -> list[Piece]:
    """The terms that the link may have lost: those written just before it that it lacks, and the gap worked out."""
    sums = (unwrapped(side) for side in (step.left, *nearby))
    terms = (term for side in sums if isinstance(side, Sum) for term in side.terms if term not in terms_of(step.right))
    written = list(dict.fromkeys(term for term in terms if not has_derivative(term)))[:_LOST]
    computed = (gaps.lost_term(trial.failed) for trial in trials[:3] if trial.failed)
    return [*written, *dict.fromkeys(term.latex().removeprefix("-") for term in computed if term is not None)]


def _remainders(step: Step) -> object:
    return [(remainders_in(side), has_constant(side)) for side in (step.left, step.right)]


def is_far_off(context: Context, step: Step, finding: Finding) -> bool:
    """Whether the sides are about such different things that no edit is worth trying."""
    reading = finding.failed
    if reading is None and finding.obstacle and finding.misfit:
        return doubts.rests_on_hearsay(context, finding.obstacle.scope, finding.misfit)
    if reading is not None and reading.scope.unspecified and finding.premises:
        return True
    if reading is None or finding.premises or finding.misfit or step.sign in ORDERS or len(reading.term.args) != 2:
        return False
    left, right = (
        {part.name for part in side.walk() if part.op in ("symbol", "call")} - _bound(side)
        for side in reading.term.args
    )
    if step.differentiates or (right <= left and _may_lose_a_term(step, finding)):
        return len(right - left) > 1
    return len(left ^ right) > _UNSHARED or bool((left ^ right) & reading.scope.unspecified and not step.earlier)


def _bound(term: Term) -> set[str]:
    return {variable.name for part in term.walk() for variable in part.bound} - {part.name for part in term.free}


def _doubts_left(failure: Finding, mended: Reading) -> set[str]:
    """Why the failure may not be the author's. What went away with a clash of shapes was part of it."""
    if failure.failed:
        return {*failure.failed.scope.unsure}
    return {*(failure.obstacle.scope.unsure if failure.obstacle else ())} & {*mended.scope.unsure}


def _is_evidence(context: Context, step: Step, finding: Finding, edited: Step, reading: Reading) -> bool:
    """No edit of a bound shows anything, nor one that may only undo something which the author left unsaid."""
    if step.sign in ORDERS and edited.sign == step.sign:
        return False
    basis = finding.obstacle if finding.misfit else finding.failed
    scope = reading.scope if basis is None else basis.scope
    before, after = set(scope.sources), set(reading.scope.sources)
    if isinstance(basis, Reading):
        before, after = ({part.name for part in each.term.free} for each in (basis, reading))
        if any(gaps.annuls(basis, reading, symbol) for symbol in doubts.hidden(context, basis)):
            return False
        if len(terms_of(edited.right)) > len(terms_of(step.right)) and _may_vanish(context, step, finding, basis):
            return False
    return (
        not _drops_a_meaning(context, scope, reading, before - after)
        and not _exchanges_twins(context, step, edited)
        and scope.unspecified <= reading.scope.unspecified
    )


def _may_vanish(context: Context, step: Step, finding: Finding, reading: Reading) -> bool:
    """Whether a term that the right side lacks may be a constant left out, or be zero for some unstated reason."""
    value = gaps.lost_term(reading) or gaps.gap(reading)
    if value is None or any(part.op == "random" for part in value.free):
        return True
    symbols = [symbol for symbol in doubts.symbols_of(value) if gaps.depends(reading, value, symbol)]
    names = {ident for symbol in symbols for ident in doubts.idents(reading.scope, symbol.name)}
    if step.differentiates and names & context.names(*variables_of(context, step.head)):
        return False
    if finding.premises:
        premised = context.names(*(side for e in finding.premises.equations for side in (e.left, e.right)))
        return not (step.implied and context.names(step.left, step.right) <= context.reach(premised))
    if set(symbols) & set(doubts.hidden(context, reading)):
        return True
    varying = {name.letter for name in context.names(*step.comparison.variables)} or set(_UNKNOWNS)
    return not step.differentiates and not (varying & {name.letter for name in names} and gaps.cannot_vanish(reading))


def _drops_a_meaning(context: Context, scope: Scope, mended: Reading, gone: set[str]) -> bool:
    """Whether an edit gets rid of a symbol which may stand for something unsaid."""
    kept = {(form.ident.letter.lower(), kind) for form, kind in mended.scope.symbols}
    for (form, kind), term in scope.symbols.items():
        if term.name in gone and term.op != "size" and form.latex not in context.alphabet.sizes:
            letter = form.ident.letter.lower()
            misindexed = not form.ident.is_decorated and (letter, kind) not in kept and letter in dict(kept)
            if not (
                misindexed or (form.positions and letter in dict(kept)) or doubts.is_plain(context, scope, term.name)
            ):
                return True
    return False


def _exchanges_twins(context: Context, step: Step, edited: Step) -> bool:
    """Whether an edit puts ŷ for y, or the like, where what the mark means was never read."""
    before, after = (
        Counter(form.ident.plain for side in (each.left, each.right) for form in context.alphabet.forms(side))
        for each in (step, edited)
    )
    twins = (
        name for old in before - after for new in after - before if old.letter == new.letter for name in (old, new)
    )
    return any(doubts.is_marked(name) and not context.definitions.get(name) for name in twins)
