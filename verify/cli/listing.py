"""`verify list`."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each line gives an id, for 'verify check --only', and a title."


def run(arguments: argparse.Namespace) -> int:
    from derivations.catalogue import entries
    from verify.reporting.terminal import Terminal

    terminal, listed = Terminal(), entries()
    width = max(len(entry.id) for entry in listed) + 2
    for entry in listed:
        mistake = " (a known mistake)" if entry.expected == "fails" else ""
        terminal.line((entry.id.ljust(width), "bold"), entry.title, (mistake, "magenta"))
    return 0
