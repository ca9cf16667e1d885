"""The links of one formula, taken in turn."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from verify.checking.document import records, roles
from verify.checking.document.steps import ORDERS, Step, has_derivative
from verify.reading.context.state import Context, where
from verify.reading.document import Formula
from verify.reading.notation.functions import premise
from verify.reading.notation.tidying import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import Cue
from verify.reading.prose.settings import Setting, cue_of, is_hinted
from verify.reading.syntax.tree import (
    Chain,
    Link,
    Missing,
    Name,
    Node,
    Parsed,
    Script,
    Statement,
    Unreadable,
)
from verify.results import FAULT, InternalError, Outcome, Place, Result, Verdict

_REMEMBERED = 6  # sides of a chain that a link is told of, before it and after it


@dataclass
class Chains:
    """A formula that opens with a relation sign continues the last chain, so its end is kept."""

    tail: list[Node] = field(default_factory=list)
    last: Verdict | None = None

    def formula(self, context: Context, parsed: Parsed, setting: Setting) -> list[Result]:
        """A statement under "where" is taken before those that it explains."""
        parsed = replace(parsed, statements=tuple(part for whole in parsed.statements for part in _arrowed(whole)))
        context.displays += setting.standalone
        found: dict[int, list[Result]] = {}
        for at, statement in sorted(
            enumerate(parsed.statements), key=lambda pair: not (pair[0] and _explains(pair[1]))
        ):
            if isinstance(statement.body, Chain):
                found[at] = self._chain(context, parsed, at, _within(parsed, at, setting))
            else:
                found[at] = self._expression(context, parsed.formula, statement.body, setting)
        return [result for at in sorted(found) for result in found[at]]

    def _chain(self, context: Context, parsed: Parsed, at: int, setting: Setting) -> list[Result]:
        statement = parsed.statements[at]
        links = list(statement.links)
        sides = [tidy(side) for side in (links[0].left, *(link.right for link in links))]
        previous = None
        if isinstance(sides[0], Missing) and self.tail:
            sides[:1], previous = self.tail, self.last
            links[0] = Link(self.tail[-1], links[0].relation, links[0].right)
        signs = ["="] * (len(sides) - len(links) - 1) + [link.relation.sign for link in links]
        next_row = statement.joint == "row" or (setting.continues and not at)
        implied = statement.joint in ("implies", "iff") or (
            next_row and (context.just_imposed() or self._solving(statement))
        )
        conditions, given = tuple(map(tidy, statement.conditions)), premise(parsed.statements[: min(at + 1, 4)])
        results: list[Result] = []
        for number, link in enumerate(links, len(signs) - len(links)):
            later = sides[number + 2 : number + 2 + _equal_run(signs[number + 1 : number + _REMEMBERED])]
            bounding = bool(results) and results[-1].outcome.code == "hypothesis" and signs[number] in ORDERS
            step = Step(
                link,
                parsed.formula,
                setting,
                tuple(_ends(sides, number)),
                tuple(later),
                conditions,
                implied,
                previous,
                bounding,
            )
            results.append(_judged(context, step, given))
            previous = results[-1].outcome.verdict
            if previous is not Verdict.ASSUMED:
                context.undecided = context.undecided + 1 if previous is Verdict.SKIPPED else 0
        if not setting.denied and setting.directed != "ignore":
            for side in sides:
                records.seen(context, side)
            if any(map(has_derivative, (equal := sides[: 1 + _equal_run(signs)])[:2])):
                sound = all(result.outcome.verdict not in (Verdict.REFUTED, Verdict.SKIPPED) for result in results)
                records.differentiated(context, equal, where(parsed.formula, links[-1].span.start), sound=sound)
        self.tail, self.last = _ends(sides, len(sides)), previous
        return results

    def _solving(self, statement: Statement) -> bool:
        """Whether the row before is a sound equation between two expressions, and so a step towards a name."""
        sound = self.last in (Verdict.PROVED, Verdict.TESTED) and len(self.tail) == 2
        return (
            sound
            and statement.joint == "row"
            and not isinstance(self.tail[0], Name | Script)
            and not has_derivative(self.tail[0])
        )

    def _expression(self, context: Context, formula: Formula, body: Node, setting: Setting) -> list[Result]:
        """An expression claims nothing, unless it is a formula that could not be read at all."""
        refused = isinstance(body, Unreadable) and (formula.problem is not None or body.code == "limit")
        if refused and isinstance(body, Unreadable) and setting.directed != "ignore":
            outcome = Outcome("", Verdict.SKIPPED, body.message, body.code)
            return [Result(outcome, Place(formula.source, formula.span, formula.display))]
        if formula.display:
            self.tail, self.last = [tidy(body)], None
        records.seen(context, tidy(body))
        return []


def _ends(sides: list[Node], count: int) -> list[Node]:
    """Of the first few sides, the very first and the last."""
    return sides[:count] if count <= _REMEMBERED else [sides[0], *sides[count - _REMEMBERED + 1 : count]]


def _arrowed(statement: Statement) -> Iterator[Statement]:
    """In `a = 0 → b = c` the arrow means "implies"."""
    chain = statement.body
    signs = [relation.sign for relation in chain.relations] if isinstance(chain, Chain) else []
    start, joint = 0, statement.joint
    for at in range(1, len(signs) - 1):
        if signs[at - 1 : at + 2] == ["=", "->", "="] and isinstance(chain, Chain):
            part = Chain(chain.sides[start : at + 1], chain.relations[start:at], span=chain.span)
            yield replace(statement, body=part, joint=joint)
            start, joint = at + 1, "implies"
    rest = (
        replace(chain, sides=chain.sides[start:], relations=chain.relations[start:])
        if isinstance(chain, Chain)
        else chain
    )
    yield replace(statement, body=rest, joint=joint)


def _judged(context: Context, step: Step, given: Node | None) -> Result:
    """No link, however strange, stops the rest of the document from being checked. A fault fails the run."""
    try:
        return (roles.consequence(context, step, given) if given else None) or roles.judge(context, step)
    except InternalError:
        raise
    except RecursionError:
        return step.skipped("it is nested too deeply", "limit")
    except Exception as error:
        reason = f"internal error ({type(error).__name__}: {str(error)[:500]})"
        advice = "this is a fault of verify, not of the document; `verify: ignore` before the formula passes over it"
        return replace(step.skipped(reason, FAULT, advice), traceback=traceback.format_exc())


def _equal_run(signs: list[str]) -> int:
    return next((at for at, sign in enumerate(signs) if sign != "="), len(signs))


def _within(parsed: Parsed, at: int, setting: Setting) -> Setting:
    """The setting of a statement, with what the words inside its formula say."""
    statement = parsed.statements[at]
    words = f"{statement.before} {statement.after}"
    cue = cue_of(statement.before)
    premise = any(later.joint in ("implies", "iff", "impliedby") for later in parsed.statements[at + 1 : at + 2])
    if cue is Cue.NONE and premise and statement.joint not in ("implies", "iff") and not setting.stationary:
        cue = Cue.ASSUME if len(statement.links) == 1 else Cue.NONE
    return replace(
        setting,
        cue=setting.cue if cue is Cue.NONE else cue,
        bare=setting.bare and cue is Cue.NONE,
        denied=setting.denied or bool(cues.DENIED_BEFORE.search(words) or "exists" in words or "for some" in words),
        rescaled=setting.rescaled or cues.LOOSELY.search(words) is not None,
        approximate=setting.approximate or cues.APPROXIMATELY.search(words) is not None,
        hinted=setting.hinted or is_hinted(words),
    )


def _explains(statement: Statement) -> bool:
    return cue_of(statement.before) is Cue.DEFINE and not has_derivative(statement.body)
