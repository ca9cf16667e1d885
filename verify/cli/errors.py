"""The two kinds of failure that the command tells apart: the caller's and its own."""

import os
import sys
import traceback

from verify.reporting.escaping import printable


class UsageError(Exception):
    """A call that cannot be carried out. The message is printed as one line, and the exit status is 2."""


def show_traceback(text: str) -> None:
    if os.environ.get("VERIFY_TRACEBACK"):
        sys.stderr.write("\n".join(map(printable, text.split("\n"))))


def describe_internal(error: BaseException) -> str:
    show_traceback("".join(traceback.format_exception(error)))
    return f"internal error ({type(error).__name__}: {str(error)[:500]}); set VERIFY_TRACEBACK=1 to see where"
