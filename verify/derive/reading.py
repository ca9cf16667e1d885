"""Reads a typed loss, its variable and what is given, as the same formulas would be read in a document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

import sympy

from derivations.terms import SYMBOLS, Size, Term, as_size, from_size, named, size
from verify.checking.document.walking import Walk, context_for
from verify.derive.numpy_code import symbols_of
from verify.reading.context.heads import head_of
from verify.reading.context.state import Context, Hypothesis
from verify.reading.document import Directive, Formula, Prose, Source, Span, UnreadableError
from verify.reading.files import read_text, tokenize
from verify.reading.meaning.hypotheses import relevant
from verify.reading.meaning.readings import Failure, Reading, Task, readings
from verify.reading.meaning.scope import Scope, Stance
from verify.reading.notation.tidying import tidy
from verify.reading.syntax import parse, spell
from verify.reading.syntax.tree import Chain, Missing, Node, Parsed
from verify.reporting.excerpt import excerpt
from verify.results import Place, Verdict

# `W symmetric`, `A, B are positive definite` and `W \text{ is diagonal}`.
_IN_WORDS = re.compile(
    r"(?P<names>[^=<>]+?)\s*(?:\\text\{\s*|\s)(?:is |are )?(?P<words>[a-z]{2,}(?:[ -][a-z]+)*)\s*\}?"
)


class FormulaError(ValueError):
    """LaTeX that cannot be read or shaped. The message quotes it, with a caret under the place."""

    def __init__(self, cause: str, source: Source, span: Span | None = None, advice: str = "") -> None:
        whole = Span(0, len(source.text))
        lines = [cause]
        for line in excerpt(Place(source, whole, blame=span or whole)):
            lines += [f"  | {line.before}{line.marked}{line.after}", f"  | {line.underline}" + "^" * (not line.marked)]
        super().__init__("\n".join([*lines, *[f"  = help: {advice}"] * bool(advice)]))


class Problem(NamedTuple):
    loss: Term
    variable: Term
    given: tuple[Term, ...]
    reading: tuple[str, ...]


def read_problem(loss: str, wrt: str, given: Sequence[str]) -> Problem:
    formula, by = _parsed(_bare(loss)), _parsed(_bare(wrt))
    head, body = _loss(formula)
    variable = _only(by, "--wrt takes one symbol")
    facts = [_directive(fact) for fact in given]
    stated = [_readable(parse(block)) for fact in facts for block in fact.body if isinstance(block, Formula)]
    walk = Walk(context_for([*stated, formula]))
    for fact in sorted(facts, key=lambda fact: r"\in" not in fact.source.text):
        _suppose(walk, fact)
    walk.context.note_variable(variable)
    reading = _likeliest(walk.context, body, variable, formula.formula.source)
    value, symbol = reading.term.args
    if head is not None and ((found := head_of(walk.context, head)) is None or found.power is not None):
        raise FormulaError("only the name of the formula may stand before `=`", formula.formula.source, head.span)
    whole = symbol.args[0] if symbol.op == "entry" else symbol
    if whole.op != "symbol":
        raise FormulaError("the variable must be a real symbol or one of its entries", by.formula.source)
    if whole not in value.free:
        raise FormulaError("the formula does not depend on this symbol", by.formula.source, advice=_known(value))
    if head is not None and found is not None:
        value = named(found.form.latex, value, whole)
    value, symbol, *hypotheses = _with_plain_sizes([value, symbol, *reading.given])
    defined = len(reading.definitions)
    notes = (
        *reading.notes[defined:],
        *_stacked(value, loss + "".join(given)),
        *_unused(reading),
        *reading.scope.unsure,
    )
    return Problem(value, symbol, tuple(hypotheses), notes)


def _with_plain_sizes(terms: Sequence[Term]) -> list[Term]:
    """Give free letters to the sizes that were inferred, in the order in which the matrices show them."""
    parts = [part for term in terms for part in term.walk()]
    taken = {part.name for term in terms for part in (*term.walk(), *term.free) if part.op in SYMBOLS}
    sides = (side for x in symbols_of(terms[0]) for side in (x.shape.rows, x.shape.cols))
    sizes = [*(size for side in sides for size in from_size(side).free), *(x for part in parts for x in part.free)]
    inferred = dict.fromkeys(x for x in sizes if x.op == "size" and x.name.startswith(r"\mathrm{dim}"))
    letters = (letter for letter in ("mnpkqr" if len(inferred) > 1 else "npmkqr") if letter not in taken)
    table = {as_size(old): as_size(size(letter)) for old, letter in zip(inferred, letters, strict=False)}
    return [_resized(term, table) for term in terms]


def _resized(term: Term, table: Mapping[Size, Size]) -> Term:
    if term.op == "size":
        return from_size(as_size(term).xreplace(table))
    data = term.data
    if isinstance(data, tuple):
        data = tuple(part.xreplace(table) if isinstance(part, sympy.Expr) else part for part in data)
    return Term(term.op, tuple(_resized(arg, table) for arg in term.args), data)


def _unused(reading: Reading) -> Iterator[str]:
    for hypothesis in reading.scope.context.hypotheses:
        if not list(relevant(reading.scope, [hypothesis])):
            said = f"${spell(hypothesis.subject)}$" + f" being {hypothesis.property}" * bool(hypothesis.property)
            yield f"{said} was not used, as it does not fit the symbols of the formula"


def _stacked(loss: Term, typed: str) -> Iterator[str]:
    """The matrices that were not typed, but made of samples that were."""
    for op, name in dict.fromkeys((x.op, x.args[0].latex()) for x in loss.walk() if x.op in ("row", "column")):
        if name not in typed:
            yield f"${name}$ has the samples as its {op}s"


def _bare(latex: str) -> str:
    """Without the delimiters that come along when a formula is pasted."""
    found = re.fullmatch(r"\s*(?:\$+([^$]*)\$+|\\[\[(](.*)\\[\])])\s*", latex, re.DOTALL)
    return (found[1] or found[2] or "") if found else latex


def _parsed(latex: str) -> Parsed:
    return _readable(parse(tokenize(latex)))


def _readable(parsed: Parsed) -> Parsed:
    for problem in parsed.problems[:1]:
        raise FormulaError(problem.message, parsed.formula.source, problem.at)
    return parsed


def _only(parsed: Parsed, expected: str) -> Node:
    source, statements = parsed.formula.source, parsed.statements
    if not statements:
        raise FormulaError(f"there is no formula here: {expected}", source)
    first = statements[0]
    if statements[1:] or first.conditions or first.before or first.after:
        raise FormulaError(expected, source, Span(first.span.end, len(source.text)), "state the rest with --given")
    return tidy(first.body)


def _loss(parsed: Parsed) -> tuple[Node | None, Node]:
    """The name of the loss, if it has one, and its expression."""
    body = _only(parsed, "one expression is expected")
    if not isinstance(body, Chain):
        return None, body
    odd = [sign for at, sign in enumerate(body.relations) if at or sign.sign not in ("=", ":=")]
    if odd or isinstance(body.sides[1], Missing):
        where = (odd or body.relations)[0].span
        raise FormulaError("one expression is expected, with at most its name before it", parsed.formula.source, where)
    return body.sides[0], body.sides[1]


def _directive(fact: str) -> Directive:
    fact = _bare(fact)
    if "$" not in fact and (worded := _IN_WORDS.fullmatch(fact.strip())):
        fact = f"${worded['names']}$ is {worded['words']}"
    formula = tokenize(fact)
    try:
        blocks = read_text(fact).blocks if "$" in fact else (formula,)
    except UnreadableError as error:
        raise FormulaError(str(error), formula.source) from None
    return Directive(formula.source, formula.span, "assume", tuple(x for x in blocks if isinstance(x, Formula | Prose)))


def _suppose(walk: Walk, fact: Directive) -> None:
    """A fact that changes nothing was not understood, and must not be passed over."""
    context = walk.context
    before = _knowledge(context)
    walk.directive(fact)
    if _knowledge(context) == before:  # an equation that defines nothing is a hypothesis
        for block in fact.body:
            for statement in parse(block).statements if isinstance(block, Formula) else ():
                if any(link.relation.sign == "=" for link in statement.links):
                    context.suppose(Hypothesis(tidy(statement.body)))
    for result in walk.results:
        if result.outcome.verdict is Verdict.REFUTED:
            raise FormulaError(result.outcome.reason, fact.source, result.place.blame if result.place else None)
    if _knowledge(context) == before:
        raise FormulaError(
            "this is not understood as a new shape, hypothesis or definition",
            fact.source,
            advice=r"write it as X \in \mathbb{R}^{m \times n}, \lambda > 0, W \succeq 0 or W is symmetric",
        )


def _knowledge(context: Context) -> list[object]:
    parts = context.declarations, context.hypotheses, context.specials, context.ties
    return [*map(copy, parts), [definition for found in context.definitions.values() for definition in found]]


def _likeliest(context: Context, body: Node, variable: Node, source: Source) -> Reading:
    """The first reading in which the loss is a scalar; failing that a vector; failing that the first of all."""

    def build(scope: Scope) -> tuple[Term, list[Term]]:
        value, symbol = scope.value(body), scope.value(variable)
        return named("loss", scope.sizes.fresh(value), scope.sizes.fresh(symbol)), []

    task = Task([body, variable], build, Stance(differentiating=True), list(context.hypotheses))
    found: list[Reading] = []
    failures: list[Failure] = []
    for outcome in readings(context, task):
        if isinstance(outcome, Failure):
            failures.append(outcome)
        elif outcome.trusted:
            if outcome.term.is_scalar and (not found or _is_as_general(outcome, found[0])):
                return outcome
            found.append(outcome)
    if found:
        general = [reading for reading in found if _is_as_general(reading, found[0])]
        return next((reading for reading in general if reading.term.shape.is_vector), found[0])
    error = failures[0].error
    span = error.span if error.span and body.span.start <= error.span.start <= error.span.end <= body.span.end else None
    raise FormulaError(str(error), source, span, "state the shapes with --given" * (error.code == "shape-mismatch"))


def _is_as_general(reading: Reading, first: Reading) -> bool:
    """A formula is not made a scalar by shrinking its variable to one."""
    return first.term.args[1].is_scalar or not reading.term.args[1].is_scalar


def _known(value: Term) -> str:
    return "its symbols are " + ", ".join(sorted(part.name for part in value.free if part.op == "symbol"))
