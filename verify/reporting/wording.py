"""The sentences that every kind of report shares, as plain text."""

from collections.abc import Iterator, Sequence

from verify.reporting.run import tally
from verify.results import Counterexample, Result, Shown, Verdict


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def value_text(value: Shown) -> str:
    """A matrix with its rows apart by semicolons: `[1 0; 0 1]`."""
    return value if isinstance(value, str) else "[" + "; ".join(" ".join(row) for row in value) + "]"


def value_latex(value: Shown) -> str:
    if isinstance(value, str):
        return value
    return r"\begin{bmatrix}" + r" \\ ".join(" & ".join(row) for row in value) + r"\end{bmatrix}"


def counterexample_text(example: Counterexample) -> str:
    values = ", ".join(f"{name} = {value_text(value)}" for name, value in example.values.items())
    if example.left is None or example.right is None:
        return f"it fails at {values}" if values else ""
    sides = f"the left side is {value_text(example.left)} and the right side is {value_text(example.right)}"
    return f"with {values}, {sides}" if values else sides


def code(result: Result) -> str:
    """A stable name for the kind of finding."""
    if result.expected == "fails" and result.surprising:
        return "mistake-not-refuted"
    return result.outcome.code or result.outcome.verdict.value


def headline(result: Result) -> str:
    outcome = result.outcome
    if result.expected == "fails" and result.surprising:
        return f"a known mistake came out {outcome.verdict}, not refuted"
    return (
        outcome.reason
        or {
            Verdict.PROVED: "holds for all sizes",
            Verdict.TESTED: f"no counterexample among {count(outcome.examples, 'example')}",
            Verdict.REFUTED: "this does not hold",
            Verdict.ASSUMED: "nothing is claimed",
            Verdict.SKIPPED: "not decided",
        }[outcome.verdict]
    )


def details(result: Result) -> Iterator[tuple[str, str]]:
    """What is known beyond the headline, each line with its label."""
    outcome = result.outcome
    if outcome.counterexample and (example := counterexample_text(outcome.counterexample)):
        yield "note", example
    for reading in result.reading:
        yield "reading", reading
    if outcome.hypotheses:
        yield "assuming", ", ".join(outcome.hypotheses)
    if outcome.lemmas:
        yield "lemmas", ", ".join(outcome.lemmas)
    if result.solvers:
        yield "compared with", ", ".join(result.solvers)
    if result.fix:
        yield "help", result.fix.message
    if result.advice:
        yield "help", result.advice


def totals(results: Sequence[Result]) -> str:
    return ", ".join(f"{number} {verdict}" for verdict, number in tally(results).items())


def nothing_decided(results: Sequence[Result]) -> str:
    """The warning for a run in which nothing was proved, tested or refuted; otherwise empty."""
    counts = tally(results)
    if counts["proved"] or counts["tested"] or counts["refuted"]:
        return ""
    if not results:
        return "nothing was decided: no equation or inequality was found"
    return "nothing was decided: no step was proved, tested or refuted, so this run does not vouch for any"
