"""`verify check`: its options."""

import argparse
import codecs

from verify.cli.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0, nothing was unexpectedly refuted; 1, something was; 2, the call or an input could not be "
        "used; 3, internal error. Settings are also read from [tool.verify] in pyproject.toml."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="Markdown, LaTeX or notebook files, folders of them, or Python files of claims (which are run)",
    )
    option = parser.add_argument_group("input").add_argument
    option("--only", nargs="+", action="extend", default=[], metavar="ID", help="just these built-in derivations")
    option("--macros", action="append", default=[], metavar="FILE", help="take macros from FILE (repeatable)")
    option("--encoding", type=_encoding, metavar="NAME", help="the files' encoding (default: utf-8)")
    option("--force-exclude", action="store_true", help="apply the configured exclusions to named files too")
    option = parser.add_argument_group("output").add_argument
    option("--format", choices=("text", "json", "github", "sarif"), default="text", help="default: text")
    option("-v", "--verbose", action="store_true", help="list every step, with its reading, hypotheses and advice")
    option("--diff", action="store_true", help="print the checked repairs as a patch; no file is edited")
    option("--report", metavar="FILE", help="also write every result to FILE, a .md, .tex or .html file")
    option = parser.add_argument_group("running").add_argument
    option("--strict", action="store_true", help="fail on skipped steps too")
    option("--watch", action="store_true", help="check again whenever a file changes")
    option("-j", "--jobs", type=_jobs, metavar="N", help="files to check at once (default: one a core, at most 4)")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"unknown encoding '{name}'") from None
    return codecs.lookup(name).name


def _jobs(written: str) -> int:
    if not written.isdecimal() or int(written) < 1:
        raise argparse.ArgumentTypeError(f"'{written}' is not a positive whole number")
    return int(written)


def run(arguments: argparse.Namespace) -> int:
    if arguments.only and arguments.paths:
        raise UsageError("--only picks built-in derivations, and cannot be used with a path")
    if arguments.diff and arguments.format != "text":
        raise UsageError("--diff and --format both choose what is printed; give one of them")
    for option in ("watch", "diff", "macros"):
        if getattr(arguments, option) and not arguments.paths:
            raise UsageError(f"--{option} needs a file or folder to check")

    from verify.cli.session import Session

    if arguments.watch:
        from verify.cli.watching import watch

        return watch(Session(arguments))
    return Session(arguments).check_once()
