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
from itertools import cycle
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


def watch() -> Iterator[Row]:
    """Each edit puts a wrong number, symbol or sign into one step, so that its answer cannot have been seen before."""
    lines = NOTES.read_text("utf-8").split("\n")
    report = json.loads(subprocess.run([*CHECK, NOTES], capture_output=True).stdout)
    steps = sorted({each["line"] - 1 for each in report["results"] if each["verdict"] in ("proved", "tested")})
    steps = [number for number in steps if "\\frac{1}" in lines[number]][:9]
    early, whole = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.md")
        path.write_text("\n".join(lines), "utf-8")
        call = [*VERIFY, "check", "--watch", path]
        with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            process.stderr.readline()
            for number, slip in zip(steps, cycle([r"\frac{3}", r"\frac{n}", r"-\frac{1}"])):
                edited = lines[number].replace(r"\frac{1}", slip, 1)
                time.sleep(0.3)
                start = time.perf_counter()
                path.write_text("\n".join([*lines[:number], edited, *lines[number + 1 :]]), "utf-8")
                notice = process.stderr.readline()
                early.append(time.perf_counter() - start)
                if notice.startswith("rechecking"):
                    process.stderr.readline()
                whole.append(time.perf_counter() - start)
                path.write_text("\n".join(lines), "utf-8")
                next(notice for notice in process.stderr if notice.startswith("watching"))
            process.kill()
    for what, waits, target in ("the edited line's answer", early, "0.5 s"), ("the whole report", whole, ""):
        measured = f"median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s"
        yield f"--watch, {len(waits)} one-line slips: {what}", measured, target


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
