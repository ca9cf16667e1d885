"""Plants one slip at a time in the proved steps of real documents, and counts how many are refuted.

    python benchmarks/slips.py                    one slip in each proved display step of ../shared/corpus
    python benchmarks/slips.py --each 3 slr-ols   three in each, in the files whose names hold "slr-ols"

Whether a slip is really wrong is judged from the syntax tree, with none of the reader, prover or evaluator. A slip in
a value must change the step in a model where every symbol is a number, other than by scaling both sides alike. A slip
in a transpose or in the order of factors must involve a capital letter that the step itself transposes.
The model knows no definitions, hypotheses or broadcasting, so each slip that passes is listed to be read. Those of the
default draw that are true in their context stand in STILL_TRUE, model-labelled, and count as not refuted.
Exits with 1 if any other slip passes, or if fewer than 85% are refuted.
"""

import argparse
import csv
import json
import math
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from verify.checking.document.walking import Walk, context_for
from verify.reading.document import Directive, Formula, Heading, Source, Span
from verify.reading.files import read_document
from verify.reading.prose.sentences import Sentence, passages
from verify.reading.syntax import spell, tree
from verify.repair.side import Side, factors_of, is_symbol, terms_of, without_power
from verify.repair.source import Change, Written, is_transpose
from verify.results import Outcome, Result, Verdict

CORPUS = Path(__file__).resolve().parents[2] / "shared/corpus"
TARGET = 0.85
_TERMS = 3
PASSING = {Verdict.PROVED, Verdict.TESTED}
STILL_TRUE = {
    ("pen-and-paper--optimisation.tex::136", "symbol"): "J is the norm that it stands in for",
    ("pen-and-paper--optimisation.tex::548", "order"): "the factors go round inside a trace",
}
Passage = Sentence | Heading | Directive


class Slip(NamedTuple):
    kind: str
    source: Source
    sign: Span
    edits: tuple[tuple[Span, str], ...]
    shown: str


def slips_of(side: Side) -> Iterator[tuple[str, list[Change]]]:
    """The mistakes that a hurried author makes in one side."""
    for term in side.terms:
        if place := side.written.sign_before(term):
            yield "sign", [Change(place, ("+" if side.written.shown(place) == "-" else "-",))]
    for term in terms_of(side.root):
        yield "factor", side.scaled(term, "2")
    if len(terms_of(side.root)) > 1 and (place := side.written.sign_before(side.root.terms[-1])):
        end = side.written.whole(side.root.span).end
        labelled = side.written.text[end : end + 2] in ("_{", "^{")  # a term under a brace goes with its label
        yield "lost term", [Change(side.written.whole(Span(place.start, end + 2 * labelled)), ())]
    for factor in side.factors:
        if isinstance(factor, tree.Number) and factor.text.isdigit():
            yield "factor", [side.put(factor, str(int(factor.text) + 1))]
        if isinstance(factor, tree.Script) and factor.sup and without_power(factor) is not factor:
            yield "transpose" if is_transpose(factor.sup) else "power", [side.remove_script(factor.sup)]
        if is_symbol(factor) and without_power(factor) is factor:
            yield from (("symbol", [side.put(factor, other)]) for other in side.symbols if other != factor)
    for term in side.terms:
        for first, second in pairwise(factors_of(term)):
            yield "order", [side.put(first, second), side.put(second, first)]


class Numbers:
    """A model in which a symbol is a number drawn by its spelling, a sum has three terms and a bar is a mean."""

    def __init__(self, seed: int) -> None:
        self.seed, self.indices = seed, {}

    def draw(self, *key: object) -> float:
        return random.Random(f"{self.seed} {key}").uniform(0.2, 0.9)

    def __call__(self, node: tree.Node) -> float:
        match node:
            case tree.Number(text):
                return float(text)
            case tree.Sum(terms, signs):
                return sum(-self(term) if sign == "-" else self(term) for term, sign in zip(terms, signs, strict=True))
            case tree.Product(factors, operators):
                return math.prod(
                    self(x) ** (-1 if op == "/" else 1) for x, op in zip(factors, ("", *operators), strict=True)
                )
            case tree.Fraction(above, below):
                return self(above) / self(below)
            case tree.Group("|" | "‖", body) | tree.Script(tree.Group("|" | "‖", body), _, None):
                return abs(self(body))
            case tree.Group(_, body) | tree.Call("tr" | "det", body):
                return self(body)
            case tree.Items(items):
                return sum(self.draw(at) * self(item) for at, item in enumerate(items))
            case tree.Matrix(rows):
                return sum(self.draw(i, j) * self(cell) for i, row in enumerate(rows) for j, cell in enumerate(row))
            case tree.Script(_, _, sup) if without_power(node) is not node:
                power = 1 if is_transpose(sup) else -1 if is_transpose(terms_of(sup)[0]) else self(sup)
                base = self(without_power(node))
                return base**power if power == round(power) else abs(base) ** power
            case tree.Root(body):
                return math.sqrt(abs(self(body)))
            case tree.Call(function, body):
                return self.draw(function) * math.asinh(self(body)) + 1
            case tree.Operator("sum" | "prod" as name, limits, _, body):
                return (sum if name == "sum" else math.prod)(self.each(limits, body))
            case tree.Operator("argmin" | "argmax"):
                return self.draw("an optimum, which many changes leave where it is")
            case tree.Operator(_, _, _, body) | tree.Derivative(body):
                return self.draw("a linear operator") * self(body)
            case tree.Name("n" | "m" | "N", ""):
                return _TERMS
            case tree.Accent("bar", name):
                return sum(self.draw(spell(name), [value]) for value in range(_TERMS)) / _TERMS
        values = [self.indices[part] for part in tree.walk(node) if part in self.indices]
        indexed = isinstance(node, tree.Script) and node.sub in self.indices and node.sup is None
        return self.draw(spell(node.base if indexed else node), values)

    def each(self, limits: tree.Node | None, body: tree.Node) -> Iterator[float]:
        index, outer = limits.sides[0] if isinstance(limits, tree.Chain) else limits, self.indices
        for value in range(_TERMS):
            self.indices = {**outer, index: value}
            yield self(body)
        self.indices = outer


def really_wrong(kind: str, right: tree.Link, slipped: tree.Link) -> bool:
    if kind in ("transpose", "order"):
        return _moves_a_matrix(right, slipped)
    if right.left == tree.Number("0", span=right.left.span) and _same_brackets(right.right, slipped.right):
        return False
    if any(getattr(node, "text", "") in ("O", "o") for node in tree.walk(right.right)):
        return False  # the model has no small quantities
    try:
        gaps = [[model(x.left) - model(x.right) for x in (right, slipped)] for model in map(Numbers, range(3))]
    except (ArithmeticError, ValueError):
        return False
    if any(abs(before) < 1e-9 for before, _ in gaps):
        return any(abs(after) > 1e-6 for _, after in gaps)
    ratios = [after / before for before, after in gaps]
    return max(ratios) - min(ratios) > 1e-6


def _same_brackets(right: tree.Node, slipped: tree.Node) -> bool:
    """Whether a product that is set to zero was changed only in the factors before its bracket or sum."""
    last = factors_of(terms_of(right)[-1])[-1]
    alone = len(terms_of(right)) == 1 and isinstance(last, tree.Group | tree.Operator)
    return alone and last == factors_of(terms_of(slipped)[-1])[-1]


def _moves_a_matrix(right: tree.Link, slipped: tree.Link) -> bool:
    """Whether the transposed capitals, with their neighbours of that kind, no longer stand as they did."""
    scripts = (node for side in (right.left, right.right) for node in tree.walk(side) if isinstance(node, tree.Script))
    matrices = {
        x.base for x in scripts if is_transpose(x.sup) and isinstance(x.base, tree.Name) and x.base.text.isupper()
    }

    def order(link: tree.Link) -> Counter[tuple[tree.Node, ...]]:
        products = (node for node in tree.walk(link.right) if isinstance(node, tree.Product))
        runs = (tuple(x for x in product.factors if without_power(x) in matrices) for product in products)
        return Counter(filter(None, runs))

    return order(right) != order(slipped)


def plant(formula: Formula, result: Result, count: int, draw: random.Random) -> Iterator[Slip]:
    """Up to `count` slips of different kinds in the right side of a step."""
    written = Written(formula)
    links = written.parsed.links
    at = next((at for at, link in enumerate(links) if link.span == result.place.span), None)
    if at is None or links[at].relation.sign != "=":
        return
    by_kind = defaultdict(list)
    for kind, changes in slips_of(Side(written, links[at].right, links[at].left, ())):
        by_kind[kind].append(changes)
    for kind in draw.sample(sorted(by_kind), len(by_kind)):
        for changes in draw.sample(by_kind[kind], len(by_kind[kind])):
            edited = written.read(written.changed(changes))
            readable = len(edited.links) == len(links) and len(edited.problems) == len(written.parsed.problems)
            if count and readable and really_wrong(kind, links[at], edited.links[at]):
                edits = written.edits(changes)
                near = Span(
                    max(edits[0][0].start - 25, links[at].span.start), min(edits[-1][0].end + 25, formula.span.end)
                )
                shown = f"`{written.shown(near)}` -> `{written.shown(near, edits)}`"
                yield Slip(kind, formula.source, links[at].relation.span, edits, shown)
                count -= 1
                break


def passages_with(slip: Slip, document: Path, macros: list[Path]) -> list[Passage]:
    """Read the document with the slip written into its file."""
    path, text = Path(slip.source.path), slip.source.text
    for span, new in reversed(slip.edits):
        text = text[: span.start] + new + text[span.end :]
    original = path.read_bytes()
    if slip.source.cell is not None:
        notebook = json.loads(original)
        notebook["cells"][slip.source.cell - 1]["source"] = text
        text = json.dumps(notebook)
    path.write_text(text, "utf-8")
    try:
        return passages(read_document(document, macros).blocks)
    finally:
        path.write_bytes(original)


def advance(walk: Walk, passage: Passage) -> list[Result]:
    """The results of one more passage."""
    walk.results = []
    {Heading: walk.heading, Directive: walk.directive, Sentence: walk.sentence}[type(passage)](passage)
    return walk.results


def documents(corpus: Path) -> Iterator[tuple[Path, list[Path]]]:
    groups = defaultdict(lambda: ([], []))
    with (corpus / "SOURCES.tsv").open(encoding="utf-8") as sources:
        for row in csv.DictReader(sources, delimiter="\t"):
            groups[row["repo"]]["macro file" in row["credit"]].append(corpus / row["file"])
    return ((path, macros) for paths, macros in groups.values() for path in paths)


def outcomes_in(path: Path, macros: list[Path], each: int, seed: int) -> Iterator[tuple[Slip, Outcome]]:
    """Each slip is checked from a copy of the checker's state before its sentence."""
    found = passages(read_document(path, macros).blocks)
    walk = Walk(context_for([parsed for part in found if isinstance(part, Sentence) for parsed in part.formulas]))
    draw = random.Random(f"{seed} {path.name}")
    for at, passage in enumerate(found):
        displays = [x for x in passage.formulas if x.formula.display] if isinstance(passage, Sentence) else []
        places = {link.span: parsed.formula for parsed in displays for link in parsed.links}
        before = deepcopy(walk) if places else None
        for result in advance(walk, passage):
            if result.outcome.verdict is Verdict.PROVED and result.place.span in places:
                for slip in plant(places[result.place.span], result, each, draw):
                    results = advance(deepcopy(before), passages_with(slip, path, macros)[at])
                    yield slip, next(r.outcome for r in results if r.place.span.start == slip.sign.start)
        walk.results = []


class Trial(NamedTuple):
    where: str
    kind: str
    shown: str
    verdict: Verdict
    reason: str


def trials_in(document: tuple[Path, list[Path]], each: int, seed: int) -> list[Trial]:
    """In a copy of the corpus, since each slip is written into its file."""
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(CORPUS, Path(scratch, "corpus"), copy_function=shutil.copyfile)
        path, *macros = (copy / each.relative_to(CORPUS) for each in (document[0], *document[1]))
        for slip, outcome in outcomes_in(path, macros, each, seed):
            where = f"{path.name}:{slip.source.cell or ''}:{slip.source.position(slip.sign.start)[0]}"
            found.append(Trial(where, slip.kind, slip.shown, outcome.verdict, outcome.reason))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="parts of the names of the files to use (default: all)")
    parser.add_argument("--each", type=int, default=1, help="slips in each step (default: 1)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the slips that were not refuted")
    arguments = parser.parse_args()
    chosen = [x for x in documents(CORPUS) if any(name in x[0].name for name in arguments.names or [""])]
    chosen.sort(key=lambda document: -document[0].stat().st_size)
    counts: dict[str, Counter[Verdict]] = defaultdict(Counter)
    false_passes, read = 0, STILL_TRUE if (arguments.seed, arguments.each) == (0, 1) else {}
    with ProcessPoolExecutor() as pool:
        for trial in chain.from_iterable(
            pool.map(partial(trials_in, each=arguments.each, seed=arguments.seed), chosen)
        ):
            counts[trial.kind][trial.verdict] += 1
            label = read.get((trial.where, trial.kind), "") if trial.verdict in PASSING else trial.reason
            false_passes += trial.verdict in PASSING and not label
            if trial.verdict in PASSING or (arguments.verbose and trial.verdict is not Verdict.REFUTED):
                print(
                    f"{trial.verdict} {trial.where} {trial.kind}: {trial.shown}\n    {label or 'TO READ'}", flush=True
                )
    total = sum(counts.values(), Counter())
    for kind, tally in [*sorted(counts.items()), ("all", total)]:
        print(f"{kind:<10} {tally.total():>4} planted", *(f"{tally[verdict]:>4} {verdict}" for verdict in Verdict))
    refuted = total[Verdict.REFUTED] / max(total.total(), 1)
    print(f"{refuted:.0%} refuted")
    return int(refuted < TARGET or false_passes > 0)


if __name__ == "__main__":
    sys.exit(main())
