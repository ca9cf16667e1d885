"""What the checker found, in sentences. Nothing is called proved here that its result does not call proved."""

import re
from collections import Counter
from collections.abc import Sequence

from verify.notes.dialects import respelled
from verify.notes.model import Evidence
from verify.notes.prose import listed, spoken
from verify.reporting.wording import count, value_latex
from verify.results import Outcome, Result, Shown, Verdict

_WARNINGS = {
    Verdict.TESTED: "**Tested, not proved.** This step has no proof, though no example contradicts it.",
    Verdict.SKIPPED: "**Not checked.** This step was neither proved nor tested.",
    Verdict.REFUTED: "**This step failed its check.** Do not rely on it.",
}
# From the checker's plain text to LaTeX.
_SPELLINGS = (
    (r"(?<=\d)e\+?(-?\d+)", r" \\cdot 10^{\1}"),
    (r"u(\d+)", r"u_{\1}"),
    ("≈", r"\\approx "),
    ("↦", r"\\mapsto"),
)


def _detail(outcome: Outcome) -> str:
    """The checker's message, unless it quotes LaTeX source, which is of no use on a printed page."""
    reason = "run `verify check` for the details" if "\\" in outcome.reason else outcome.reason
    return reason[:1].upper() + reason[1:] if re.match(r"[a-z]{2,} ", reason) else reason


def warning(outcome: Outcome) -> list[Evidence]:
    """What stands under a step that is not proved."""
    if outcome.verdict is Verdict.PROVED:
        return []
    return [
        Evidence(outcome.verdict, f"{_WARNINGS[outcome.verdict]} {counterexample(outcome)}".strip(), _detail(outcome))
    ]


def verdict(result: Result, outcomes: Sequence[Outcome]) -> Evidence:
    """For the steps of an entry that one section shows."""
    overall = result.outcome
    if overall.verdict not in (Verdict.PROVED, Verdict.TESTED):
        words = "**Failed its check.** Do not rely on this section." if result.surprising else "**Not checked.**"
        return Evidence(overall.verdict, f"{words} {counterexample(overall)}".strip(), _detail(overall))
    unproved = sum(outcome.verdict is not Verdict.PROVED for outcome in outcomes)
    tested = f"tested on {count(overall.examples, 'example')} or more"
    if unproved:
        text = f"**Tested, not proved.** A proof is missing for {unproved} of {count(len(outcomes), 'step')}; each was"
    else:
        text = "**Proved** for all sizes, and"
    text += f" {tested}."
    if lemmas := sorted({lemma for outcome in outcomes for lemma in outcome.lemmas}):
        text += f" Lemmas: {'; '.join(lemmas)}."
    if result.solvers:
        text += f" Agrees with {listed(f'`numerics.{solver}`' for solver in result.solvers)}."
    return Evidence(Verdict.TESTED if unproved else Verdict.PROVED, text)


def refutation(outcome: Outcome) -> Evidence:
    """For a known mistake."""
    if outcome.verdict is not Verdict.REFUTED:
        text = f"**Not refuted.** The checker found no counterexample: the claim came out {outcome.verdict}."
        return Evidence(Verdict.SKIPPED, text, _detail(outcome))
    if example := counterexample(outcome):
        return Evidence(Verdict.REFUTED, f"**Counterexample.** {example}")
    if shapes := re.fullmatch(r"([a-z ]+ shapes) (.+×.+) and (.+×.+)", outcome.reason):
        first, second = (shape.replace("×", r" \times ") for shape in shapes.groups()[1:])
        return Evidence(Verdict.REFUTED, f"**Refuted.** We {shapes[1]} ${first}$ and ${second}$.")
    return Evidence(Verdict.REFUTED, "**Refuted.**", _detail(outcome))


def counterexample(outcome: Outcome) -> str:
    example = outcome.counterexample
    if example is None or not example.values:
        return ""
    values = listed(spoken(_assignment(name, value)) for name, value in example.values.items())
    if example.left is None or (example.right is None and example.left in example.values.values()):
        return f"It fails for {values}."
    if example.right is None:
        return f"With {values}, the matrix is {_side(example.left)}."
    return f"With {values}, the left side is {_side(example.left)} and the right side is {_side(example.right)}."


def _assignment(name: str, value: Shown) -> str:
    if isinstance(value, str) and "↦" in value:
        inputs, _, formula = value.partition(" ↦ ")
        return f"{name}({_value(inputs)}) = {_value(formula)}"
    return f"{name} = {_value(value)}".replace(r"= \approx", r"\approx")


def _side(value: Shown) -> str:
    return f"about ${_value(value[1:])}$" if isinstance(value, str) and value[0] == "≈" else f"${_value(value)}$"


def _value(value: Shown) -> str:
    """A column is written as a row, transposed, so as to fit in a line of text."""
    if not isinstance(value, str) and len(value) > 1 and len(value[0]) == 1:
        return _value([[entry for (entry,) in value]]) + r"^{\top}"
    is_row = not isinstance(value, str) and len(value) == 1
    latex = "[" + r" \;\; ".join(f"{{{entry}}}" for entry in value[0]) + "]" if is_row else value_latex(value)
    return respelled(latex, _SPELLINGS)


def summary(results: Sequence[Result]) -> str:
    """The count of every verdict, for the first page."""
    found = Counter(result.outcome.verdict for result in results if result.expected == "holds")
    mistakes = [result for result in results if result.expected == "fails"]
    words = {
        Verdict.PROVED: "proved for all sizes",
        Verdict.TESTED: "tested but not proved",
        Verdict.SKIPPED: "not checked",
        Verdict.REFUTED: "**failed their check**",
    }
    text = f"Derivations: {listed(f'{found[key]} {said}' for key, said in words.items() if found[key])}."
    if mistakes:
        missed = sum(result.surprising for result in mistakes)
        text += (
            f" Common mistakes: {len(mistakes) - missed} refuted"
            + f" and {missed} **not refuted**" * bool(missed)
            + "."
        )
    return text
