"""Time and memory of `verify check`, each from a cold process.

    python benchmarks/checking.py                 everything
    python benchmarks/checking.py notes watch     some of it

The documents are read from ../shared; `notes` also needs the `benchmarks` extra, for SymPy's LaTeX parser.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from verify.reading.document import Formula
from verify.reading.files import read_document

SHARED = Path(__file__).resolve().parents[2] / "shared"
NOTES = SHARED / "notes/linear-regression.zh.md"
VERIFY = [sys.executable, "-m", "verify"]
CHECK = [*VERIFY, "check", "--format", "json"]

PARSE_WITH_SYMPY = """
import json, sys, warnings
from sympy.parsing.latex import parse_latex
warnings.simplefilter("ignore")
parse_latex("x")
for formula in json.loads(sys.argv[1]):
    try:
        parse_latex(formula)
    except Exception:
        pass
"""

Row = tuple[str, str, str]  # what, measured, target


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor_seconds:.2f} s of processor time), {self.megabytes:.0f} MB"


def resident(process: psutil.Process) -> int:
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.rss)


def cost(call: list[object]) -> Cost:
    """Times, and the peak memory of all its processes together (shared pages counted once), sampled every 50 ms."""
    start, spent, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with psutil.Popen(list(map(str, call)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(resident(each) for each in (process, *process.children())))
                process.wait(0.05)
            except psutil.Error:
                continue
        if process.wait() not in (0, 1):
            sys.exit(f"{call[:5]} exited {process.wait()}")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - spent, peak / 1e6)


def median_cost(call: list[object], runs: int = 3) -> Cost:
    return sorted(cost(call) for _ in range(runs))[runs // 2]


def help_page() -> Iterator[Row]:
    yield "verify --help", str(median_cost([*VERIFY, "--help"], 9)), "0.3 s"


def catalogue() -> Iterator[Row]:
    core = re.search(r"^## Core.*?(?=^## (?!Core))", (SHARED / "CATALOGUE.md").read_text("utf-8"), re.S | re.M)
    ids = re.findall(r"^\| `([\w-]+)`", core[0], re.M)
    yield f"core catalogue, {len(ids)} entries", str(median_cost([*CHECK, "--only", *ids])), "10 s, 300 MB"
    yield "whole catalogue", str(cost(CHECK)), "30 s"


def notes() -> Iterator[Row]:
    displays = [block for block in read_document(NOTES).blocks if isinstance(block, Formula) and block.display]
    formulas = json.dumps([block.source.text[slice(*block.span)] for block in displays])
    pairs = [(cost([sys.executable, "-c", PARSE_WITH_SYMPY, formulas]), cost([*CHECK, NOTES])) for _ in range(3)]
    peer, ours = (sorted(costs)[1] for costs in zip(*pairs, strict=True))
    yield f"SymPy parsing the notes' {len(displays)} displays", str(peer), ""
    yield "checking the notes", f"{ours}; {ours.seconds / peer.seconds:.2f} times SymPy", "1.5 times"


def corpus() -> Iterator[Row]:
    """As one folder, and as one call for each repository with that repository's macro files."""
    yield "the corpus as a folder", str(cost([*CHECK, SHARED / "corpus"])), "60 s, 400 MB"
    calls = defaultdict(list)
    with open(SHARED / "corpus/SOURCES.tsv", encoding="utf-8") as sources:
        for row in csv.DictReader(sources, delimiter="\t"):
            calls[row["repo"]] += ["--macros"] * ("macro file" in row["credit"]) + [SHARED / "corpus" / row["file"]]
    costs = [cost([*CHECK, *words]) for words in calls.values()]
    seconds, processor_seconds, megabytes = zip(*costs, strict=True)
    total = Cost(sum(seconds), sum(processor_seconds), max(megabytes))
    yield f"the corpus in {len(costs)} calls, with macro files", str(total), ""


EDITS = {
    "a slip": lambda line, turn: line.replace(r"\frac{1}", [r"\frac{3}", r"\frac{n}", r"-\frac{1}"][turn % 3], 1),
    "its mending": lambda line, turn: line.replace(r"\frac{1}", r"\frac{2 - 1}", 1),
    "a new symbol": lambda line, turn: line.replace(r"\frac{1}", r"\frac{\kappa}", 1),
}
EDITS_OF_PROSE = {
    "reworded prose": lambda line, turn: f"As remark {turn} says, {line}",
    "an inserted line of prose": lambda line, turn: f"This is remark {turn}.\n{line}",
    "an inserted formula": lambda line, turn: f"$$(u + {turn + 2} v)^2 = ({turn + 2} v + u)^2$$\n{line}",
}


def one_line_edits(lines: list[str]) -> Iterator[tuple[str, int, str]]:
    """Each kind of edit at nine places through the notes. None leaves its line as it has been seen before."""
    report = json.loads(subprocess.run([*CHECK, NOTES], capture_output=True).stdout)
    steps = sorted({each["line"] - 1 for each in report["results"] if each["verdict"] in ("proved", "tested")})
    steps = [number for number in steps if r"\frac{1}" in lines[number]]
    prose = [number for number, line in enumerate(lines) if re.match("[\u4e00-\u9fff].*[。：]", line)]
    for edits, numbers in (EDITS, steps), (EDITS_OF_PROSE, prose):
        for turn in range(9):
            number = numbers[turn * (len(numbers) - 1) // 8]
            yield from ((kind, number, edit(lines[number], turn)) for kind, edit in edits.items())


def watch() -> Iterator[Row]:
    """From the save to each stage of the answer. An edit with no step in it is answered by the whole report."""
    lines, waits = NOTES.read_text("utf-8").split("\n"), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.md")
        path.write_text("\n".join(lines), "utf-8")
        call = [*VERIFY, "check", "--watch", path]
        with psutil.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:

            def clocks() -> tuple[float, float]:
                return time.perf_counter(), sum(process.cpu_times()[:2])

            def save(text: str) -> list[float]:
                time.sleep(0.5)
                start = clocks()
                path.write_text(text, "utf-8")
                notices = [(process.stderr.readline(), clocks())]
                while not notices[-1][0].startswith("watching"):
                    notices.append((process.stderr.readline() or sys.exit("--watch ended"), clocks()))
                verdict = next(each for each in notices if each[0].startswith(("rechecking", "watching")))
                ends = notices[0], verdict, notices[-1]
                return [now - then for _, end in ends for now, then in zip(end, start, strict=True)]

            process.stderr.readline()
            for kind, number, line in one_line_edits(lines):
                waits[kind].append(save("\n".join([*lines[:number], line, *lines[number + 1 :]])))
                if kind != "a slip":
                    save("\n".join(lines))
            process.kill()
    for kind, found in waits.items():
        told = [
            f"median {statistics.median(each):.2f} s, longest {max(each):.2f} s" for each in zip(*found, strict=True)
        ]
        for at, what in enumerate(["the first answer", "the verdict and fix", "the whole report"]):
            yield f"--watch, {kind}: {what}", f"{told[2 * at]} (processor time: {told[2 * at + 1]})", "0.5 s" * (at < 2)


def scaling() -> Iterator[Row]:
    """Each copy has another letter for the parameters, so that no copy's verdicts serve the next."""
    text = NOTES.read_text("utf-8")
    letters = ["theta", "beta", "gamma", "omega", "phi", "psi", "zeta", "eta", "kappa", "nu"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.md")
        path.write_text("\n\n".join(text.replace("\\theta", "\\" + letter) for letter in letters), "utf-8")
        once, tenfold = median_cost([*CHECK, NOTES]), cost([*CHECK, path])
    yield "the notes ten times over", f"{tenfold}; {tenfold.seconds / once.seconds:.1f} times once", "12 times, 400 MB"


BENCHMARKS = {
    "help": help_page,
    "catalogue": catalogue,
    "notes": notes,
    "corpus": corpus,
    "watch": watch,
    "scaling": scaling,
}


def compile_into(folder: str) -> None:
    """Give both sides bytecode, as an installed package has. A checkout without it is compiled at each start."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = folder
    example = Path(__file__).parents[1] / "examples/ridge.md"
    for call in [*CHECK, example], [*VERIFY, "list"], [sys.executable, "-c", PARSE_WITH_SYMPY, "[]"]:
        subprocess.run(call, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if names != ["help"] and not NOTES.exists():
        parser.error(f"the documents are not at {SHARED}")
    print("| What | Measured | At most |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        compile_into(folder)
        for name in names:
            for row in BENCHMARKS[name]():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
