"""A derivation as text, Markdown, LaTeX or NumPy source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from derivations.terms import Term, from_size
from derivations.terms.breaking import broken
from verify.derive import numpy_code
from verify.derive.numpy_code import Function, symbols_of
from verify.derive.working import Finding, Step
from verify.reporting import wording
from verify.reporting.escaping import printable
from verify.reporting.templating import render
from verify.results import Verdict

if TYPE_CHECKING:
    from verify.derive import Derivation

_ROOM = 42  # ems in a typeset line


def text(derivation: Derivation) -> str:
    lines = [_definition(derivation), *(f"  {line}" for line in _preamble(derivation))]
    for finding in derivation.findings:
        lines += ["", _heading(finding)]
        for step in finding.steps:
            lines += [f"  {step.reason}"] * bool(step.reason)
            lines += [f"      {step.statement.latex()}", f"      [{_evidence(step)}]"]
        lines += [f"  {finding.remark}"] * bool(finding.remark)
    return "".join(printable(line.replace("$", "")) + "\n" for line in lines)


def typeset(derivation: Derivation, kind: Literal["md", "tex"]) -> str:
    written = render(
        "derivation",
        kind,
        derivation=derivation,
        definition=_definition(derivation),
        preamble=list(_preamble(derivation)),
        heading=_heading,
        evidence=_evidence,
        broken=lambda term: broken(term, _ROOM),
    )
    # Jupyter knows only dollars, not the backticks that GitHub allows around mathematics.
    return re.sub(r"(?m)^```(?:math)?$", "$$", re.sub(r"\$`([^`]*)`\$", r"$\1$", written)) if kind == "md" else written


def numpy(derivation: Derivation) -> str:
    """The functions share their arguments, variable first, so that an optimiser can take them together."""
    variable = derivation.variable.args[0] if derivation.variable.op == "entry" else derivation.variable
    others = [symbol for symbol in symbols_of(derivation.loss) if symbol != variable]
    functions = [Function("loss", "The formula as given.", _vectorised(derivation), [variable, *others])]
    for name, finding, first in (
        ("gradient", derivation.gradient, [variable]),
        ("hessian", derivation.hessian, [variable]),
        ("stationary_point", derivation.stationary_point, []),
    ):
        if finding.result is not None:
            parameters = list(dict.fromkeys([*first, *others, *symbols_of(finding.result)]))
            functions.append(Function(name, _heading(finding) + ".", finding.result, parameters))
    steps = (step for finding in derivation.findings[:3] for step in finding.steps[-1:])
    conditions = dict.fromkeys(fact for step in steps for fact in step.conditions)
    comments = [_definition(derivation), *_preamble(derivation), *(f"Needs {fact}." for fact in conditions)]
    header = "".join(f"# {printable(comment.replace('$', ''))}\n" for comment in comments)
    return header + numpy_code.module(functions)


def _vectorised(derivation: Derivation) -> Term:
    """The loss without its sums, if a step proves that form."""
    steps = (step for step in derivation.gradient.steps if step.outcome.verdict is Verdict.PROVED)
    return next(
        (step.statement.args[1] for step in steps if step.statement.args[0] == derivation.loss), derivation.loss
    )


def _definition(derivation: Derivation) -> str:
    return f"{derivation.loss.latex()} = {derivation.loss.args[0].latex()}"


def _preamble(derivation: Derivation) -> Iterator[str]:
    shapes = ", ".join(f"${_shape(symbol)}$" for symbol in symbols_of(derivation.loss) if symbol.op != "index")
    yield f"By ${derivation.variable.latex()}$, with {shapes}."
    if derivation.given:
        yield f"Given {', '.join(f'${fact.latex()}$' for fact in derivation.given)}."
    for note in derivation.reading:
        yield f"Reading: {note}."


def _shape(symbol: Term) -> str:
    sides = (symbol.shape.rows,) if symbol.shape.is_column else (symbol.shape.rows, symbol.shape.cols)
    written = [from_size(side).latex() for side in sides]
    space = r" \times ".join(
        f"({x})" if side.is_Add and sides[1:] else x for x, side in zip(written, sides, strict=True)
    )
    return rf"{symbol.latex()} \in \mathbb{{R}}" + f"^{{{space}}}" * (not symbol.is_scalar)


def _heading(finding: Finding) -> str:
    if not finding.steps:
        return finding.title
    undecided = finding.title == "Convexity" and finding.verdict in (Verdict.TESTED, Verdict.SKIPPED)
    return f"{finding.title}: {'unknown' if undecided else finding.verdict}"


def _evidence(step: Step) -> str:
    outcome = step.outcome
    said = {
        Verdict.PROVED: "proved for all sizes",
        Verdict.TESTED: f"not proved; tested on {wording.count(outcome.examples, 'example')}",
        Verdict.REFUTED: f"refuted: {outcome.counterexample and wording.counterexample_text(outcome.counterexample)}",
    }.get(outcome.verdict, f"not checked: {outcome.reason}")
    conditions = ", ".join(f"${fact}$" for fact in step.conditions)
    return said + f", where {conditions}" * bool(conditions)
