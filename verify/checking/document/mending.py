"""The search for one edit that mends a failing link, under each reading that the link may have."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify import limits
from verify.checking.document import doubts, evidence, gaps
from verify.checking.document.findings import (
    Answers,
    Finding,
    Premises,
    answers_for,
    claim_of,
    examine,
    failing,
    holding,
    is_costly,
    is_vacuous,
    plainly_fails,
    under,
)
from verify.checking.document.haste import first_look
from verify.checking.document.steps import ORDERS, Step, has_derivative
from verify.checking.document.strays import occurrences, stray_in
from verify.checking.verdicts import withstands
from verify.reading.context.state import Context
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.statements import has_constant, remainders_in
from verify.reading.notation.rewriting import mapped, unwrapped
from verify.reading.syntax.tree import Accent, Link, Name, Node, Number, Script, Sum, walk
from verify.repair import CODES, COMMON, Repair, Which, repair
from verify.repair.side import terms_of
from verify.repair.source import Piece
from verify.results import Verdict

EDITS = 60  # tried on a link of little promise
# The slips that no restriction to special values would explain, and that change no shape.
NUMERICAL = ("wrong-sign", "wrong-factor", "extra-factor", "missing-factor", "inverted-fraction")
_LOST = 6  # terms that are tried as the lost one
_THOROUGHLY = 50  # edits that are tried under every reading, and not the likeliest alone
_OPENLY = 25  # and under readings that the link did not have
_READINGS = 5
_UNNAMED_LIMITS = re.compile(r"_\{(\w+)=1\}\^\{\\mathrm\{dim\}_\{\d+\}\}")  # of a sum over a size with no name


@dataclass(frozen=True)
class Search:
    """`certain` says that the link is known to be wrong, so that any repair will do. `codes` None admits all slips."""

    budget: int = EDITS
    certain: bool = False
    codes: Collection[str] | None = None
    beside: Reading | None = None  # under which the left side agrees with a neighbouring row


def _rests_on(context: Context, step: Step, finding: Finding) -> list[Node]:
    premised = [side for equation in finding.premises.equations[-2:] for side in (equation.left, equation.right)]
    nodes = [*step.earlier[-2:], *step.later[:1], *premised]
    own = context.reach(context.names(step.left, step.right))
    names = [*sorted(own), *sorted(context.reach(context.names(*premised)) - own)]
    nodes += [body for name in names for d in context.definitions.get(name, [])[:1] for body in d.bodies[:2]]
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


class _ExcusedError(Exception):
    """The link holds without its stray symbol, which may stand for something unsaid. No other edit can show more."""


@dataclass
class _Test:
    """Tries the edits of one link in turn. `failure` is the link's, under the reading in which the last one mended."""

    context: Context
    step: Step
    premises: Premises
    search: Search
    trials: Sequence[_Trial]
    stray: str
    shapeless: bool  # the shapes of its own right side clash, under every reading
    failure: Finding | None = None
    _asked: int = 0
    _failures: dict[int, Finding | None] = field(default_factory=dict)

    def mends(self, link: Link) -> bool:
        self._asked += 1
        strays = occurrences(self.stray, link) if self.stray else None
        edited = self.step.with_link(link)
        for at in range(len(self.trials) if self._asked <= _THOROUGHLY and strays != 1 else min(len(self.trials), 1)):
            if (reading := self._holding(edited, self.trials[at])) is None or (failure := self._failure(at)) is None:
                continue
            if not self._is_telling(failure, edited, reading):
                if strays == 0 and not is_vacuous(claim_of(reading)):
                    raise _ExcusedError
            elif withstands(claim_of(reading), failure.failed.term if failure.failed else None):
                self.failure = failure
                return True
        return self._mends_otherwise(edited)

    def _mends_otherwise(self, edited: Step) -> bool:
        """A link with no value does not show which reading it needs, so the first edits are read afresh."""
        if not self.shapeless or self._asked > _OPENLY:
            return False
        reading = examine(self.context, edited, self.premises, briefly=True).passed
        failure = reading and under(self.context, self.step, self.premises, reading.decided)
        if not (reading and failure and self._is_telling(failure, edited, reading) and withstands(claim_of(reading))):
            return False
        self.failure = failure
        return _remainders(edited) == _remainders(self.step)

    def _holding(self, edited: Step, trial: _Trial) -> Reading | None:
        if trial.failed and plainly_fails(trial.failed, edited):
            return None
        reading = holding(self.context, edited, self.premises, trial.answers)
        return reading if reading and _remainders(edited) == _remainders(self.step) else None

    def _failure(self, at: int) -> Finding | None:
        if at not in self._failures:
            answers, failed = self.trials[at]
            premises = self.premises
            self._failures[at] = (
                failing(failed, premises) if failed else under(self.context, self.step, premises, answers)
            )
        return self._failures[at]

    def _is_telling(self, failure: Finding, edited: Step, reading: Reading) -> bool:
        beside = self.search.beside
        return self.search.certain or (
            evidence.doubts_left(failure, reading) <= {*(beside.scope.unsure if beside else ())}
            and evidence.shows_a_slip(self.context, self.step, failure, edited, reading)
        )


def mend(context: Context, step: Step, finding: Finding, search: Search) -> tuple[Repair, Finding] | None:
    """A repair, with the link's failure under the reading in which the repair holds."""
    most = limits.REPAIR_NODES // sum(1 for side in (step.left, step.right) for _ in walk(side))
    if is_costly(finding.failed) or most < EDITS:
        return None
    first_look(step, holds=False)
    # Where a slip upsets the shapes, the rows around it or its left side show which answers the link needs.
    premises, beside = finding.premises, search.beside
    known = beside.decided if beside else answers_for(context, step, premises) if finding.misfit else None
    likeliest = (under(context, step, premises, known) if known else None) or finding
    trials, nearby = _trials(finding, known), _rests_on(context, step, finding)
    names = _names_in(context, [step.link.left, step.link.right, *nearby])
    stray = stray_in(context, step, [trial.failed for trial in trials if trial.failed], names)
    shapeless = not likeliest.failed and not finding.failed and not isinstance(step.right, Number)
    test = _Test(context, step, premises, search, trials, stray, shapeless and _suspects(step, likeliest) == ("right",))
    losing = likeliest.failed if search.certain or evidence.may_lose_a_term(step, likeliest) else None
    try:
        found = repair(
            step.link,
            step.formula,
            test.mends,
            names,
            sides=("right",) if beside else _suspects(step, likeliest),
            rarest=COMMON + (2 if search.certain else 1),
            codes={*(search.codes or CODES)} - {*(NUMERICAL if shapeless else ())},
            nearby=nearby,
            lost=_lost(step, nearby, trials) if losing else (),
            wanted=_wanted(context, likeliest.failed, names) if likeliest.failed and not premises else (),
            stray=stray,
            focus=likeliest.misfit.span if shapeless and likeliest.misfit and not likeliest.misfit.within else None,
            budget=2 if step.sign in ORDERS and not search.certain else min(search.budget, most),
        )
    except _ExcusedError:
        return None
    return (found, test.failure) if found and test.failure else None


def mend_by_next(context: Context, step: Step) -> Repair | None:
    """A definition is mended by the edit that makes it equal the next side of its chain."""

    def holds(link: Link) -> bool:
        reading = holding(context, step.between(link.right, step.later[0]), Premises(), {})
        return reading is not None and withstands(claim_of(reading))

    if not step.later:
        return None
    nodes = [step.link.left, step.link.right, *_rests_on(context, step, Finding(Premises()))]
    return repair(step.link, step.formula, holds, _names_in(context, nodes), sides=("right",))


def _suspects(step: Step, finding: Finding) -> tuple[Which, ...]:
    """The sides that may hold the slip. Shapes that clash within one side are that side's fault."""
    misfit = finding.misfit
    if misfit and misfit.span and misfit.within is None and (misfit.plain or finding.failed is None):
        return ("left",) if misfit.span.end <= step.link.relation.span.start else ("right",)
    confirmed = step.previous in (Verdict.PROVED, Verdict.TESTED, Verdict.REFUTED)
    return ("right",) if confirmed else ("right", "left")


def _wanted(context: Context, reading: Reading, names: Sequence[Node]) -> list[Node]:
    """The names of the symbol that the left side depends on and the right side lacks, if there is just one."""
    if reading.term.op != "eq":
        return []
    left, right = reading.term.args
    lacking = [each for each in doubts.symbols_of(left) if each not in right.free][:4]
    lacking = [each for each in lacking if gaps.depends(reading, left, each)]
    idents = doubts.idents(reading.scope, lacking[0].name) if len(lacking) == 1 else set()
    return [name for name in names if context.names(name) & idents]


def _lost(step: Step, nearby: Sequence[Node], trials: Sequence[_Trial]) -> Iterator[Piece]:
    """The terms that the link may have lost: those written just before it that it lacks, and the gap worked out."""
    sums = [unwrapped(side) for side in (step.left, *nearby)]
    terms = (term for side in sums if isinstance(side, Sum) for term in side.terms if term not in terms_of(step.right))
    written = list(dict.fromkeys(term for term in terms if not has_derivative(term)))[:_LOST]
    found = (gaps.lost_term(trial.failed) for trial in trials[:3] if trial.failed)
    computed = [_UNNAMED_LIMITS.sub(r"_{\1}", term.latex()).removeprefix("-") for term in found if term is not None]
    if computed:
        yield from written
        yield from dict.fromkeys(computed)


def _remainders(step: Step) -> object:
    return [(remainders_in(side), has_constant(side)) for side in (step.left, step.right)]
