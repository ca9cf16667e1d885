"""The report for a person at a terminal. It reads like a compiler's: it points, shows, then helps."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from verify.reporting import wording
from verify.reporting.escaping import printable
from verify.reporting.excerpt import excerpt
from verify.reporting.run import Checked, Run, locate, tally
from verify.results import Result, Verdict

if TYPE_CHECKING:
    from rich.progress import Progress

_STYLES = {
    Verdict.PROVED: "green",
    Verdict.TESTED: "cyan",
    Verdict.REFUTED: "red",
    Verdict.ASSUMED: "blue",
    Verdict.SKIPPED: "yellow",
}
_UNREAD = re.compile("limit|cannot include|unknown directive")
_BRIEF_SKIPS = 3  # skipped links that are listed for each file without --verbose


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means that something was refuted


class Terminal:
    """Every piece of text goes through `printable` and reaches Rich as `Text`, never as markup."""

    def __init__(self, verbose: bool = False, stderr: bool = False) -> None:
        self.verbose = verbose
        self._console = _Console(stderr=stderr, soft_wrap=True)
        self._errors = _Console(stderr=True, soft_wrap=True)
        self._progress: Progress | None = None
        self._unlisted = 0
        self._abridged = False  # a skipped link was shown without its advice

    def line(self, *pieces: str | tuple[str, str], error: bool = False) -> None:
        styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
        text = Text.assemble(*((printable(words), style) for words, style in styled))
        (self._errors if error else self._console).print(text)

    def error(self, message: str) -> None:
        self.line(("error: ", "bold red"), message, error=True)

    def clear(self, note: str = "") -> None:
        """Only a screen is cleared, and only there does the note explain why it is empty."""
        self._console.clear()
        if note and self._console.is_terminal:
            self.line((note, "dim"))

    @contextmanager
    def progress(self, total: int, noun: str) -> Iterator[Callable[[], None]]:
        """A bar on standard error, if that is a terminal, which vanishes at the end. Gives the way to advance it."""
        if not self._errors.is_interactive:
            yield lambda: None
            return
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("checking"), BarColumn(), MofNCompleteColumn(), TextColumn(noun), TimeElapsedColumn()
        bar = Progress(
            *columns,
            console=self._errors,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=4,
        )
        task = bar.add_task("", total=total)
        self._progress = bar
        bar.start()
        try:
            yield lambda: bar.advance(task)
        finally:
            bar.stop()
            self._progress = None

    @contextmanager
    def _above_progress(self) -> Iterator[None]:
        if self._progress:
            self._progress.stop()
        yield
        if self._progress:
            self._progress.start()

    def problems(self, part: Checked) -> None:
        for error in part.errors:
            with self._above_progress():
                self.error(error)

    def part(self, part: Checked) -> None:
        """What fails the run in full, the rest in brief; with `verbose`, everything in full."""
        self.problems(part)
        with self._above_progress():
            skipped = []
            for result in part.results:
                if part.fails(result) or self.verbose:
                    self._diagnostic(result, part.fails(result))
                elif result.id or (part.path or "").endswith(".py"):
                    self._entry(result)
                elif result.outcome.verdict is Verdict.SKIPPED and not result.is_fault:
                    skipped.append(result)
            self._skips(skipped)

    def edited(self, part: Checked) -> None:
        """The results of edited lines, ahead of the report: each has a line at least, and there is no tally."""
        self.line((f"the edited lines of {part.path}:", "bold"))
        for result in part.results:
            if part.fails(result) or self.verbose:
                self._diagnostic(result, part.fails(result))
            else:
                self._entry(result)

    def _entry(self, result: Result) -> None:
        """One line for a catalogue entry or a claim: there are few, and each was written to be checked."""
        outcome = result.outcome
        verdict = outcome.verdict
        evidence = [result.title] if result.title else []
        if result.expected == "fails":
            example = outcome.counterexample and wording.counterexample_text(outcome.counterexample)
            evidence.append(f"a known mistake: {example or outcome.reason}")
        elif verdict is Verdict.SKIPPED:
            evidence.append(wording.headline(result))
        elif outcome.examples:
            solvers = f", compared with {', '.join(result.solvers)}" if result.solvers else ""
            evidence.append(wording.count(outcome.examples, "example") + solvers)
        style = "magenta" if result.expected == "fails" else _STYLES[verdict]
        name = result.id or (str(locate(result.place)) if result.place else "")
        self.line((f"{verdict:<8}", style), (name, "bold"), ": " * bool(evidence), "; ".join(evidence))

    def _skips(self, skipped: list[Result]) -> None:
        """Input that was not read at all comes first, since the author may not expect it."""
        skipped.sort(key=lambda result: not _UNREAD.search(f"{result.outcome.code} {result.outcome.reason}"))
        for result in skipped[:_BRIEF_SKIPS]:
            where = f"{locate(result.place)}: " if result.place else ""
            self.line(("skipped ", _STYLES[Verdict.SKIPPED]), where, wording.headline(result))
        self._abridged |= bool(skipped)
        self._unlisted += len(skipped[_BRIEF_SKIPS:])

    def _diagnostic(self, result: Result, fails: bool) -> None:
        verdict = result.outcome.verdict
        style = "bold " + ("red" if fails else _STYLES[verdict])
        code = wording.code(result)
        label = f"error[{code}]" if fails else f"{verdict}[{code}]" if code != verdict else f"{verdict}"
        self.line((label, style), (": " + wording.headline(result), "bold"))
        lines = list(excerpt(result.place)) if result.place else []
        margin = " " * len(str(lines[-1].number if lines else 0))
        if result.place:
            self.line((f"{margin}--> ", "blue"), str(locate(result.place, blame=True)))
            self.line((f"{margin} |", "blue"))
        for line in lines:
            self.line((f"{line.number:>{len(margin)}} | ", "blue"), line.before, (line.marked, style), line.after)
            if line.marked:
                self.line((f"{margin} | ", "blue"), (line.underline, style))
        if result.id:
            self.line((f"{margin}--> ", "blue"), result.id, f": {result.title}" * bool(result.title))
        for label, text in [*self._statements(result), *wording.details(result)]:
            self.line((f"{margin} = ", "blue"), (f"{label}: ", "bold"), text)
        self.line()

    def _statements(self, result: Result) -> Iterator[tuple[str, str]]:
        """The excerpt may not show the left side, which can stand rows above."""
        for theorem in result.theorems:
            if self.verbose or theorem.verdict is result.outcome.verdict:
                yield theorem.verdict.value, theorem.statement
        if not result.theorems and 0 < len(result.outcome.statement) < 400:
            yield "step", result.outcome.statement

    def summary(self, run: Run) -> None:
        results = run.results
        if self._unlisted:
            self.line(("skipped ", _STYLES[Verdict.SKIPPED]), f"{self._unlisted} more")
        if self._abridged:
            self.line(("run with --verbose to see what would settle these", "dim"))
        self._unlisted, self._abridged = 0, False
        unread = sum(bool(part.error) for part in run.parts if part.path)
        if unread and unread == len(run.parts):
            return
        if warning := wording.nothing_decided(results):
            self.line(("warning: ", "bold yellow"), warning)
        pieces: list[str | tuple[str, str]] = []
        for verdict, number in tally(results).items():
            pieces += [", " * bool(pieces), (f"{number} {verdict}", _STYLES[Verdict(verdict)] if number else "")]
        files = sum(not part.error for part in run.parts if part.path)
        known = sum(result.expected == "fails" and not result.surprising for result in results)
        pieces.append(f" in {files} files" * (files > 1))
        pieces.append(f"; {wording.count(unread, 'file')} could not be checked" * bool(unread))
        faults = sum(result.is_fault for result in results)
        pieces.append((f"; verify itself failed on {wording.count(faults, 'step')}" * bool(faults), "bold red"))
        pieces.append(f" ({wording.count(known, 'known mistake')} refuted as expected)" * bool(known))
        self.line(*pieces)
