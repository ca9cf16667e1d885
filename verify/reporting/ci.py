"""Reports for CI services: GitHub's workflow commands, and SARIF 2.1.0. Both list only what fails the run."""

import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from verify.reading.document import Source, Span
from verify.reporting import wording
from verify.reporting.escaping import printable
from verify.reporting.json_report import dumps
from verify.reporting.run import Checked, Location, Run, locate
from verify.reporting.stored import Stored
from verify.results import Result


def _message(result: Result) -> list[str]:
    where = locate(result.place, blame=True) if result.place else None
    prefix = (
        f"cell {where.cell}, line {where.line}: " if where and where.cell else f"{result.id}: " if result.id else ""
    )
    return [prefix + wording.headline(result), *(f"{label}: {text}" for label, text in wording.details(result))]


class _Files:
    """Places as lines of files. Those of a notebook's cell are looked up in its JSON."""

    def __init__(self) -> None:
        self._stored = cache(Stored)

    def located(self, part: Checked, result: Result) -> tuple[Location | None, list[tuple[Location, str]]]:
        """The offending part and the edits of the fix; neither, for a notebook that has changed since it was read."""
        if not (place := result.place):
            return None, []
        source, edits = place.source, result.fix.edits if result.fix else ()
        if not source.cell:
            return locate(place, blame=True), [(_between(source.path, source, span), text) for span, text in edits]
        try:
            stored = self._stored(source.path, part.encoding)
            where = _between(source.path, stored, stored.span(source, place.blame or place.span))
            changes = [stored.edit(source, *edit) for edit in edits]
        except (OSError, ValueError, LookupError):
            return None, []
        return where, [(_between(source.path, stored, span), text) for span, text in changes]


def _between(path: str, text: Source | Stored, span: Span) -> Location:
    return Location(path, None, *text.position(span.start), *text.position(span.end))


def _path(part: Checked, result: Result) -> str | None:
    return result.place.source.path if result.place else part.path


def relative(path: str) -> Path:
    """Services and patches name files from the checkout's root, which is the working folder."""
    absolute = Path(os.path.abspath(path))
    return absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute


def github_report(run: Run) -> str:
    lines = [_command("error", [error], title="verify") for error in run.errors]
    files = _Files()
    for part, result in run.failures():
        properties: dict[str, object] = {}
        if path := _path(part, result):
            properties["file"] = relative(path).as_posix()
        if where := files.located(part, result)[0]:
            properties |= {"line": where.line, "endLine": where.end_line}
            if where.line == where.end_line:
                properties |= {"col": where.column, "endColumn": where.end_column - 1}
        lines.append(_command("error", _message(result), **properties, title=f"verify ({wording.code(result)})"))
    if warning := wording.nothing_decided(run.results):
        lines.append(_command("warning", [warning], title="verify"))
    return "\n".join([*lines, wording.totals(run.results)]) + "\n"


def _command(level: str, message: list[str], /, **properties: object) -> str:
    def escaped(text: object) -> str:
        return printable(str(text)).replace("%", "%25")

    settings = ",".join(
        f"{name}={escaped(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {settings}::{'%0A'.join(map(escaped, message))}"


def sarif_report(run: Run) -> str:
    failures, files = list(run.failures()), _Files()
    rules = sorted({wording.code(result) for _, result in failures})
    notes = [("error", error) for error in run.errors]
    if warning := wording.nothing_decided(run.results):
        notes.append(("warning", warning))
    driver = {
        "name": "verify",
        "version": version("derivation-verifier"),
        "rules": [{"id": rule, "shortDescription": {"text": rule.replace("-", " ")}} for rule in rules],
    }
    invocation = {
        "executionSuccessful": not run.errors,
        "toolExecutionNotifications": [{"level": level, "message": _text(note)} for level, note in notes],
    }
    return dumps(
        {
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [
                {
                    "tool": {"driver": driver},
                    "invocations": [invocation],
                    "columnKind": "unicodeCodePoints",
                    "results": [_sarif_result(files, part, result) for part, result in failures],
                    "properties": {"summary": wording.totals(run.results)},
                }
            ],
        }
    )


def _text(message: str) -> dict[str, str]:
    """SARIF reads `[text](target)` in a plain message as a link."""
    return {"text": message.replace("](", "] (")}


def _artifact(path: str) -> dict[str, str]:
    place = relative(path)
    return {"uri": place.as_uri() if place.is_absolute() else quote(os.fsencode(place.as_posix()))}


def _region(where: Location) -> dict[str, int]:
    return {
        "startLine": where.line,
        "startColumn": where.column,
        "endLine": where.end_line,
        "endColumn": where.end_column,
    }


def _sarif_result(files: _Files, part: Checked, result: Result) -> dict[str, object]:
    entry: dict[str, object] = {
        "ruleId": wording.code(result),
        "level": "error",
        "message": _text("\n".join(_message(result))),
    }
    path, (where, edits) = _path(part, result), files.located(part, result)
    if path:
        region = _region(where) if where else {"startLine": 1}
        entry["locations"] = [{"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}]
    if where and result.fix and edits:
        replacements = [{"deletedRegion": _region(old), "insertedContent": {"text": new}} for old, new in edits]
        change = {"artifactLocation": _artifact(where.path), "replacements": replacements}
        entry["fixes"] = [{"description": _text(result.fix.message), "artifactChanges": [change]}]
    return entry
