"""The `verify` command. Nothing heavy is imported until a subcommand runs, so that `--help` is immediate."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from verify.cli.errors import UsageError, describe_internal
from verify.reading.document import UnreadableError
from verify.reporting.escaping import printable
from verify.reporting.output import OutputError

# Each module has `configure(parser)` and `run(arguments) -> int`, and imports what it needs inside `run`.
SUBCOMMANDS = {
    "check": ("verify.cli.check", "check your notes or claims; with no path, the built-in derivations"),
    "notes": ("verify.cli.notes", "write study notes from the built-in derivations"),
    "derive": ("verify.cli.derive", "work out the gradient, Hessian, minimum and convexity of a loss"),
    "list": ("verify.cli.listing", "list the built-in derivations"),
}

# As a shell reports death by SIGINT and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {printable(message)}; see '{self.prog} --help'\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        sys.stdout.write(f"verify {version('derivation-verifier')}\n")
        parser.exit()


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="verify", description="Checks mathematics the way a compiler checks code.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in SUBCOMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if words and words[0] == name:
            module = import_module(module_name)
            module.configure(command)
            command.set_defaults(run=module.run)
            # Options may stand between paths, which argparse allows only without subparsers.
            return command.parse_intermixed_args(words[1:]) if "--" not in words else command.parse_args(words[1:])
    return parser.parse_args(words or ["--help"])


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The matrices are tiny, so BLAS threads only cost time, and files are checked in forked processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # SymPy's modules and our terms are many small objects with few cycles: tracing them often, and at exit, is waste.
    gc.set_threshold(300_000, 5, 5)
    atexit.register(gc.freeze)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _prepare_process()
    try:
        try:
            arguments = _parse(sys.argv[1:] if argv is None else argv)
            return int(arguments.run(arguments))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except (UsageError, UnreadableError, OutputError) as error:
        return _fail(str(error), 2)
    except OSError as error:  # such as a full disk behind standard output
        _discard_output()
        return _fail(f"{error.filename or 'cannot write the output'}: {(error.strerror or str(error)).lower()}", 2)
    except Exception as error:
        return _fail(describe_internal(error), 3)


def _discard_output() -> None:
    """Python flushes standard output once more at exit, and would report the same failure again."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


def _fail(message: str, status: int) -> int:
    sys.stderr.write(f"error: {printable(message)}\n")
    return status
