"""One call of `verify check`: from its options to the printed report and the exit status."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from verify.cli.discovery import Job, Request
from verify.cli.errors import UsageError, describe_internal
from verify.cli.running import checking
from verify.reading.document import UnreadableError
from verify.reading.files.loading import load
from verify.reporting.output import OutputError, check_ours, check_target, write_files
from verify.reporting.run import Checked, Run, Status
from verify.reporting.terminal import Terminal


class Session:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.request = Request(
            arguments.paths, arguments.macros, arguments.encoding or "utf-8", arguments.strict, arguments.force_exclude
        )
        self.is_text = arguments.format == "text" and not arguments.diff
        self.terminal = Terminal(arguments.verbose, stderr=not self.is_text)

    def check_once(self) -> int:
        if not self.arguments.paths:
            return self._check_catalogue()
        jobs = self.jobs()
        if not jobs:
            self.terminal.line("every path that was given is excluded by [tool.verify]", error=True)
        with checking(jobs, self.arguments.jobs) as parts:
            return self.report(parts, len(jobs), "files", jobs)

    def jobs(self) -> list[Job]:
        """The files to check, once it is known that the macro files and the report's target can be used."""
        jobs = self.request.jobs()
        for path in dict.fromkeys(path for job in jobs for path in job.macros):
            try:
                load(path, self.request.encoding)
            except UnreadableError as error:
                if path in self.request.macros:
                    raise
                settings = next(job.settings.path for job in jobs if path in job.macros)
                raise UnreadableError(f"{error} (named under 'macros' in {settings})") from error
        self._check_report_target(_inputs(jobs))
        return jobs

    def _check_catalogue(self) -> int:
        from derivations.catalogue import entries
        from verify.checking.catalogue import check_entries, check_entry

        self._check_report_target([])
        known = {entry.id for entry in entries()}
        if unknown := [name for name in self.arguments.only if name not in known]:
            raise UsageError(f"no built-in derivation is called {', '.join(unknown)}; 'verify list' gives their ids")
        chosen = entries(self.arguments.only)
        # Its processes are forked here, before the progress bar's thread exists.
        results = map(check_entry, chosen) if self.arguments.jobs == 1 else check_entries(chosen)

        def parts() -> Iterator[Checked]:
            try:
                for result in results:
                    yield Checked(None, (result,), strict=self.arguments.strict)
            except Exception as error:
                yield Checked(None, error=describe_internal(error), internal=True)

        return self.report(parts(), len(chosen), "derivations", [])

    def report(self, parts: Iterable[Checked], total: int, noun: str, jobs: Sequence[Job]) -> int:
        """Show each part as it arrives, then what needs them all."""
        done = []
        with self.terminal.progress(total, noun) as advance:
            for part in parts:
                done.append(part)
                advance()
                (self.terminal.part if self.is_text else self.terminal.problems)(part)
        run = Run(tuple(done))
        if self.arguments.report:
            try:
                self._write_report(run, [*_inputs(jobs), *(path for part in done for path in part.includes)])
            except OutputError as error:
                self.terminal.error(str(error))
                return max(self._print(run), Status.UNUSABLE)
        return self._print(run)

    def _print(self, run: Run) -> Status:
        if self.arguments.diff:
            return self._print_patch(run)
        if self.is_text:
            self.terminal.summary(run)
        else:
            sys.stdout.write(_machine_reports()[self.arguments.format](run))
            sys.stdout.flush()
        return run.status

    def _print_patch(self, run: Run) -> Status:
        """A patch quotes its files byte for byte, so only a terminal gets it with their control characters masked."""
        from verify.reporting.escaping import printable
        from verify.reporting.patch import patch

        content, problems = patch(run)
        if sys.stdout.isatty():
            lines = content.decode(self.request.encoding, "replace").replace("\r\n", "\n").split("\n")
            sys.stdout.write("\n".join(map(printable, lines)))
        else:
            sys.stdout.buffer.write(content)
        sys.stdout.flush()
        for problem in problems:
            self.terminal.error(problem)
        if left := sum(not (result.fix and result.fix.edits) for _, result in run.failures()):
            self.terminal.line(f"{left} with no repair that a patch can hold; run without --diff to see them")
        self.terminal.summary(run)
        return max(run.status, Status.UNUSABLE if problems else Status.OK)

    def _check_report_target(self, inputs: list[str]) -> None:
        path = self.arguments.report
        if path is None:
            return
        from verify.reporting.templating import format_of

        if not format_of(path):
            raise UsageError(f"{path}: a report's name must end in .md, .tex or .html")
        check_target(path, inputs)
        # `verify check --report *.md` would otherwise destroy the first of the notes.
        check_ours(path)

    def _write_report(self, run: Run, inputs: list[str]) -> None:
        from verify.reporting.templating import format_of
        from verify.reporting.written import written_report

        if kind := format_of(self.arguments.report):
            write_files({self.arguments.report: written_report(run, kind).encode()}, inputs)


def _inputs(jobs: Sequence[Job]) -> list[str]:
    return [path for job in jobs for path in (job.path, *job.macros)]


def _machine_reports() -> dict[str, Callable[[Run], str]]:
    from verify.reporting.ci import github_report, sarif_report
    from verify.reporting.json_report import json_report

    return {"json": json_report, "github": github_report, "sarif": sarif_report}
