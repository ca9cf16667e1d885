"""`verify derive`."""

import argparse
import re
import sys

from verify.cli.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        r"Example: verify derive '\|Xw - y\|^2 + \lambda \|w\|^2' --wrt w --given '\lambda > 0'. "
        "Exit status: 0, the gradient was found; 2, the formula could not be read, shaped or differentiated."
    )
    parser.add_argument("formula", metavar="FORMULA", help="a loss in LaTeX, with or without a name and '=' before it")
    parser.add_argument("--wrt", required=True, metavar="SYMBOL", help="the variable, as the formula spells it")
    parser.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="FACT",
        help=r"a shape, a hypothesis or a definition, such as 'X \in \mathbb{R}^{m \times n}' (repeatable)",
    )
    parser.add_argument(
        "--format", choices=("text", "latex", "markdown", "numpy"), default="text", help="default: text"
    )
    # A negative log-likelihood starts with a minus, and argparse has no public way to say that it is no option.
    parser._negative_number_matcher = re.compile(r"-[^-]")


def run(arguments: argparse.Namespace) -> int:
    from verify.derive import FormulaError, derive
    from verify.derive.numpy_code import NoCode
    from verify.reporting.terminal import Terminal

    try:
        derivation = derive(arguments.formula, arguments.wrt, arguments.given)
    except FormulaError as error:
        terminal = Terminal(stderr=True)
        headline, *lines = str(error).split("\n")
        terminal.error(headline)
        for line in lines:
            terminal.line(line)
        return 2
    if derivation.gradient.result is None:
        raise UsageError(f"no gradient: {derivation.gradient.remark.partition(': ')[2].rstrip('.')}")
    try:
        sys.stdout.write(getattr(derivation, arguments.format)())
    except NoCode as error:
        raise UsageError(str(error)) from None
    return 0
