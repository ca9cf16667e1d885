"""`verify notes`."""

import argparse
from pathlib import Path

from verify.cli.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="a .md, .tex, .pdf or .html file to write")
    add("--only", nargs="+", action="extend", default=[], metavar="ID", help="a handout: these and what they build on")
    add("--exercises", action="store_true", help="hide the steps, and put solutions at the end")
    add("--templates", type=Path, metavar="DIR", help="a folder of templates that replace the built-in ones")
    parser.epilog = "Every derivation is checked first. If a check fails, the notes say so and the exit status is 1."


def run(arguments: argparse.Namespace) -> int:
    from derivations.catalogue import entries
    from verify.checking.catalogue import check_entries
    from verify.notes.composing import selection
    from verify.notes.evidence import summary
    from verify.notes.rendering import NotesError
    from verify.notes.writing import Edition
    from verify.reporting import wording
    from verify.reporting.terminal import Terminal

    terminal, catalogue, checked = Terminal(), entries(), []
    if unknown := [name for name in arguments.only if name not in {entry.id for entry in catalogue}]:
        raise UsageError(f"no built-in derivation is called {', '.join(unknown)}; 'verify list' gives their ids")
    try:
        edition = Edition(arguments.output, arguments.only, arguments.exercises, arguments.templates)
        chosen = selection(catalogue, arguments.only)
        outcomes = check_entries(chosen)
        checked.append((chosen[0], next(outcomes)))  # this forks, which must come before the progress bar's thread
        with terminal.progress(len(chosen), "derivations") as advance:
            advance()
            for entry, result in zip(chosen[1:], outcomes, strict=True):
                checked.append((entry, result))
                advance()
        edition.write(checked)
    except NotesError as error:
        raise UsageError(str(error)) from error
    results = [result for _, result in checked]
    failed = [result for result in results if result.surprising]
    for result in failed:
        terminal.error(f"{result.id}: {wording.headline(result)}; the notes say so")
    terminal.line(f"wrote {arguments.output}. ", summary(results).replace("**", ""))
    return 1 if failed else 0
