"""The walk through a document. Each heading, directive, sentence and link leaves its mark on the context."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from verify.checking.document import records, roles
from verify.checking.document.steps import Step, has_derivative, is_derivative
from verify.reading.context.declaring import introduce, space, take
from verify.reading.context.state import Context, Hypothesis, Life
from verify.reading.document import Directive, Document, Formula, Heading
from verify.reading.notation.functions import optimum, premise
from verify.reading.notation.kinds import Evidence
from verify.reading.notation.names import Alphabet, Ident
from verify.reading.notation.rewriting import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import Cue
from verify.reading.prose.remarks import remarks, subject_of
from verify.reading.prose.sentences import Sentence, passages
from verify.reading.prose.settings import Setting, cue_of, reading_order, setting_of
from verify.reading.syntax.tree import (
    Chain,
    Derivative,
    Group,
    Link,
    Missing,
    Node,
    Operator,
    Parsed,
    Product,
    Statement,
    Unreadable,
    children,
)
from verify.results import InternalError, Outcome, Place, Result, Verdict

_FOR_THE_NEXT_FORMULA = ("assume", "assert", "ignore")
_INTRODUCTIONS = ("matrix", "vector", "column", "row", "scalar", "shape")
_SUPPOSING = (Cue.DEFINE, Cue.ASSUME, Cue.CASE)


def context_for(formulas: list[Parsed]) -> Context:
    """An empty context that knows a document's habits of notation."""
    nodes = [tidy(statement) for parsed in formulas for statement in parsed.statements]
    alphabet = Alphabet.of(nodes)
    valued = {
        name
        for node in nodes
        if isinstance(node, Statement) and _is_arithmetic(node)
        for name in _valued(alphabet, node.body)
    }
    return Context(alphabet, Evidence(alphabet, nodes), frozenset(valued))


def _is_arithmetic(statement: Statement) -> bool:
    return isinstance(statement.body, Chain) and statement.body.relations[0].sign not in ("->", "mapsto")


def _valued(alphabet: Alphabet, node: Node) -> Iterator[Ident]:
    """The names that are used as values: not before a bracket, and not as what is differentiated."""
    form = alphabet.split(node)[0]
    inner = list(children(node))
    if form is not None:
        yield form.ident.plain
        return
    if isinstance(node, Product):
        opens = [isinstance(bracket := getattr(b, "base", b), Group) and bracket.open == "(" for b in node.factors[1:]]
        inner = [
            a for a, call in zip(node.factors, [*opens, False], strict=True) if not (call and alphabet.split(a)[0])
        ]
    elif isinstance(node, Derivative | Operator) and is_derivative(node):
        inner = [part for part in inner if part is not node.body or alphabet.split(part)[0] is None]
    for part in inner:
        yield from _valued(alphabet, part)


@dataclass
class Walk:
    context: Context
    results: list[Result] = field(default_factory=list)
    directed: str = ""  # the verb that waits for the next formula
    section_setting: str = ""  # "ignore" or "denied", until the next heading
    tail: list[Node] = field(default_factory=list)  # the sides of the last chain, which a formula may continue
    last: Verdict | None = None

    def heading(self, heading: Heading) -> None:
        self.context.end_section()
        self.section_setting = "denied" if cues.DENYING_HEADING.search(heading.text) else ""
        self.tail = []

    def directive(self, directive: Directive) -> None:
        sentences = [passage for passage in passages(directive.body) if isinstance(passage, Sentence)]
        formulas = [parsed for sentence in sentences for parsed in sentence.formulas]
        if directive.verb == "reset":
            self._reset(formulas)
        elif directive.verb == "ignore" and any("section" in sentence.text for sentence in sentences):
            self.section_setting = "ignore"
        elif directive.verb in _FOR_THE_NEXT_FORMULA and not formulas:
            self.directed = directive.verb
        elif directive.verb != "ignore":
            kept, start, waiting = directive.verb == "assert", len(self.results), self.directed
            for sentence in sentences:
                self.sentence(sentence, "assert" if kept else "assume")
            self.results[start:] = [r for r in self.results[start:] if kept or r.outcome.verdict is not Verdict.ASSUMED]
            self.directed = waiting

    def _reset(self, formulas: list[Parsed]) -> None:
        old = self.context
        if not formulas:
            self.context = Context(old.alphabet, old.usage, old.valued, old.section + 1)
        for name in old.names(*(tidy(statement) for parsed in formulas for statement in parsed.statements)):
            old.erase(name)

    def sentence(self, sentence: Sentence, verb: str = "") -> None:
        context, places = self.context, sentence.places
        self._conventions(sentence.text)
        settings = {place: self._setting(sentence, place, verb) for place in places}
        if self.section_setting != "ignore":
            said = list(remarks(sentence)) if places else []
            members = {
                place: list(_memberships(parsed)) for place, parsed in zip(places, sentence.formulas, strict=True)
            }
            shaped = [(remark.place, remark.subject) for remark in said if remark.attribute in _INTRODUCTIONS]
            shaped += [(place, subject) for place in places for subject, where in members[place][:1] if space(where)]
            for place, subject in shaped:
                if settings[place].introduces:
                    introduce(context, subject)
            for subject, where in (member for place in places for member in members[place]):
                records.declare_membership(context, subject, where)
            for remark in said:
                cue = settings[remark.place].cue
                life = (
                    None
                    if cue not in _SUPPOSING
                    else Life.PASSING
                    if _is_conditional(sentence, remark.place)
                    else Life.STANDING
                )
                take(
                    context,
                    remark,
                    Life.STANDING if verb else life,
                    _where(sentence.formulas[places.index(remark.place)].formula),
                )
            self._optima(sentence, settings)
        found: dict[int, list[Result]] = {}
        for at in reading_order(sentence):
            setting, parsed = settings[places[at]], sentence.formulas[at]
            if (
                self.directed
                and parsed.links
                and at == next(k for k, other in enumerate(sentence.formulas) if other.links)
            ):
                setting, self.directed = replace(setting, directed=self.directed), ""
            found[at] = list(self.formula(parsed, setting))
        self.results += [result for at in sorted(found) for result in found[at]]
        if sentence.ends_paragraph and not verb:
            context.end_paragraph()

    def _optima(self, sentence: Sentence, settings: dict[int, Setting]) -> None:
        """Suppose what "if x minimises f" supposes."""
        for (start, first), (end, second) in pairwise(zip(sentence.places, sentence.formulas, strict=True)):
            point, function = subject_of(first), subject_of(second)
            if (
                point
                and function
                and (settings[start].cue in _SUPPOSING)
                and (chain := optimum(point, sentence.text[start + 1 : end], function))
            ):
                life = Life.PASSING if _is_conditional(sentence, start) else Life.CASE
                self.context.suppose(Hypothesis(chain, life=life))

    def _setting(self, sentence: Sentence, place: int, verb: str) -> Setting:
        if verb:
            return Setting(Cue.DERIVE if verb == "assert" else Cue.DEFINE, directed=verb)
        setting = setting_of(sentence, place)
        if self.section_setting == "ignore":
            return replace(setting, directed="ignore")
        return replace(setting, denied=True) if self.section_setting else setting

    def _conventions(self, text: str) -> None:
        stated = {name for name, pattern in cues.CONVENTIONS.items() if pattern.search(text)}
        self.context.conventions |= stated
        if cues.SAME_HYPOTHESES.search(text):
            self.context.revive()
        if len(layouts := stated & {"numerator", "denominator"}) == 1:
            self.context.habits |= {"layout": "numerator" in layouts, "Jacobian": "denominator" in layouts}

    def formula(self, parsed: Parsed, setting: Setting) -> Iterator[Result]:
        statements = parsed.statements
        self.context.displays += setting.standalone
        order = sorted(range(len(statements)), key=lambda at: not (at and _explains(statements[at])))
        found = {at: self.statement(parsed, at, setting) for at in order}
        for at in sorted(found):
            yield from found[at]

    def statement(self, parsed: Parsed, at: int, setting: Setting) -> list[Result]:
        statement, context = parsed.statements[at], self.context
        if not isinstance(statement.body, Chain):
            return self._expression(parsed.formula, statement.body, setting)
        setting = _within(parsed, at, setting)
        links, sides = list(statement.links), [tidy(side) for side in statement.body.sides]
        earlier: list[Node] = []
        previous = None
        if isinstance(sides[0], Missing) and self.tail:
            *earlier, sides[0] = self.tail
            links[0], previous = Link(sides[0], links[0].relation, links[0].right), self.last
        follows = statement.joint in ("implies", "iff") or (
            (statement.joint == "row" or (setting.continues and not at)) and context.just_imposed()
        )
        conditions, results = tuple(map(tidy, statement.conditions)), list[Result]()
        for number, link in enumerate(links):
            signs = [other.relation.sign for other in links]
            step = Step(
                link,
                parsed.formula,
                setting,
                (*earlier, *sides[:number])[-6:] if number < 6 else (sides[0], *sides[number - 5 : number]),
                tuple(sides[number + 2 : number + 2 + _equal_run(signs[number + 1 : number + 7])]),
                conditions,
                follows,
                previous,
                within_bounds=all(sign in roles.ORDERS for sign in signs[: number + 1][-8:])
                and all(r.outcome.code == "hypothesis" for r in results[-1:]),
            )
            results.append(_judged(context, step, premise(parsed.statements[: at + 1])))
            previous = results[-1].outcome.verdict
            if previous is not Verdict.ASSUMED:
                context.undecided = context.undecided + 1 if previous is Verdict.SKIPPED else 0
        if not setting.denied and setting.directed != "ignore":
            for side in sides:
                records.seen(context, side)
            equal = [*earlier, *sides[: 1 + _equal_run([link.relation.sign for link in links])]]
            if any(map(has_derivative, equal[:2])):
                sound = all(result.outcome.verdict not in (Verdict.REFUTED, Verdict.SKIPPED) for result in results)
                records.differentiated(
                    context, equal, _where(parsed.formula, links[-1].relation.span.start), sound=sound
                )
        self.tail, self.last = [*earlier, *sides][:1] + [*earlier, *sides][1:][-5:], previous
        return results

    def _expression(self, formula: Formula, body: Node, setting: Setting) -> list[Result]:
        """An expression claims nothing, unless it is a formula that could not be read at all."""
        if (
            isinstance(body, Unreadable)
            and (formula.problem is not None or body.code == "limit")
            and setting.directed != "ignore"
        ):
            outcome = Outcome("", Verdict.SKIPPED, body.message, body.code)
            return [Result(outcome, Place(formula.source, formula.span, formula.display))]
        if formula.display:
            self.tail, self.last = [tidy(body)], None
        records.seen(self.context, tidy(body))
        return []


def _memberships(parsed: Parsed) -> Iterator[tuple[Node, Node]]:
    """Each name that is said to lie in a set, with the set. Shapes count for the whole of their sentence."""
    for chain in (node for statement in parsed.statements for node in (statement.body, *statement.conditions)):
        for at, link in enumerate(chain.links) if isinstance(chain, Chain) else ():
            if link.relation.sign == "in" and isinstance(chain, Chain):
                yield from (
                    (tidy(subject), tidy(link.right)) for subject in {0: chain.sides[0], at: link.left}.values()
                )


def _explains(statement: Statement) -> bool:
    return cue_of(statement.before) is Cue.DEFINE and not has_derivative(statement.body)


def _equal_run(signs: list[str]) -> int:
    return next((at for at, sign in enumerate(signs) if sign != "="), len(signs))


def _is_conditional(sentence: Sentence, place: int) -> bool:
    return cues.CONDITIONAL.search(sentence.text[max(place - 80, 0) : place]) is not None


def _where(formula: Formula, offset: int | None = None) -> str:
    source = formula.source
    line = source.position(formula.span.start if offset is None else offset)[0]
    return f"line {line}" + ("" if source.cell is None else f" of cell {source.cell}")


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
        loosely=setting.loosely or cues.LOOSELY.search(words) is not None,
        hinted=setting.hinted or cues.HINTS.search(words) is not None,
    )


def _judged(context: Context, step: Step, given: Node | None = None) -> Result:
    """No link, however strange, stops the rest of the document from being checked."""
    try:
        return (given and roles.consequence(context, step, given)) or roles.judge(context, step)
    except InternalError:
        raise
    except RecursionError:
        return step.skipped("it is nested too deeply", "limit")
    except Exception as error:
        return step.skipped(f"reading it went wrong ({type(error).__name__}: {error})", "reader-fault")


def check_document(document: Document) -> list[Result]:
    """A result for each link, in the order of the document."""
    found = passages(document.blocks)
    walk_ = Walk(
        context_for([parsed for passage in found if isinstance(passage, Sentence) for parsed in passage.formulas])
    )
    for passage in found:
        if isinstance(passage, Heading):
            walk_.heading(passage)
        elif isinstance(passage, Directive):
            walk_.directive(passage)
        else:
            walk_.sentence(passage)
    return walk_.results
