"""`--report FILE`: every result as Markdown, LaTeX or HTML."""

from dataclasses import dataclass

from verify.reporting import wording
from verify.reporting.run import Checked, Run, locate, tally
from verify.reporting.templating import Format, render
from verify.results import Result


@dataclass(frozen=True)
class _Row:
    """A result as the templates show it. `formulas`, `values` and the sides are LaTeX; the rest is plain text."""

    result: Result
    where: str
    fails: bool
    headline: str
    formulas: list[str]
    values: list[str]
    sides: list[str]


def written_report(run: Run, kind: Format) -> str:
    files: dict[str, list[_Row]] = {}
    for part in run.parts:
        for result in part.results:
            name = result.place.source.path if result.place else part.path or "Built-in derivations"
            files.setdefault(name, []).append(_row(part, result))
    return render(
        "report",
        kind,
        files=files,
        errors=run.errors,
        counts=tally(run.results),
        warning=wording.nothing_decided(run.results),
    )


def _row(part: Checked, result: Result) -> _Row:
    example = result.outcome.counterexample
    where = result.id or ""
    if result.place:
        location = locate(result.place)
        where = f"{where} " * bool(where) + f"cell {location.cell}, " * bool(location.cell) + f"line {location.line}"
    return _Row(
        result,
        where,
        part.fails(result),
        wording.headline(result),
        [outcome.statement for outcome in result.theorems or (result.outcome,) if outcome.statement],
        [f"{name} = {wording.value_latex(value)}" for name, value in example.values.items()] if example else [],
        [wording.value_latex(side) for side in (example.left, example.right) if side is not None] if example else [],
    )
