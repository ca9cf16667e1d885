"""The gap between the sides of an equation that fails: what it depends on, and whether it could be meant to vanish."""

from functools import lru_cache
from itertools import combinations, permutations

from derivations.search.calculus import gradient
from derivations.search.differentials import NoDerivative
from derivations.search.tidy import expand, multiplied_out
from derivations.terms import Claim, ShapeError, Term, as_term, eq, renamed, substitute, unnamed
from verify.checking.document.findings import is_vacuous
from verify.checking.verdicts import probe
from verify.reading.meaning.readings import Reading
from verify.results import Verdict

_MOST_NUMBERS = 7
_LARGEST = 150  # parts of an equation whose gap is worked out


def _holds(statement: Term, reading: Reading, examples: int = 6) -> bool:
    return probe(Claim(statement, reading.given), examples).verdict is Verdict.TESTED


def depends(reading: Reading, value: Term, symbol: Term) -> bool:
    """Whether a value changes with a symbol. It is taken to, if the hypotheses tie the symbol to others."""
    if symbol not in value.free:
        return False
    other = renamed(symbol, f"{{{symbol.name}}}''")
    return not _holds(eq(value, substitute(value, {symbol: other})), reading)


def annuls(failed: Reading, mended: Reading, symbol: Term) -> bool:
    """Whether an edit left a symbol standing and yet made it count for nothing, as a factor of zero does."""
    twin = next((part for part in mended.term.free if part.name == symbol.name), None)
    if twin is None or failed.term.op != "eq" or mended.term.op != "eq" or any(twin in h.free for h in mended.given):
        return False
    counted = any(depends(failed, side, symbol) for side in failed.term.args)
    return counted and not any(depends(mended, side, twin) for side in mended.term.args)


def idle_brackets(reading: Reading) -> int:
    """The brackets within a side that are always zero, and so switch off what they multiply."""
    inner = (part for side in reading.term.args for arg in side.args for part in arg.walk() if part.op == "add")
    closed = (part for part in dict.fromkeys(inner) if part.free <= reading.term.free)
    return sum(probe(Claim(eq(part, 0)), 3).verdict is Verdict.TESTED for part in closed)


def cannot_vanish(reading: Reading, term: Term) -> bool:
    """Whether a term is a bare symbol, or has one sign as ‖Xw‖² does. No orthogonality makes either zero."""
    if [part.op for part in term.walk() if part.op not in ("neg", "mul", "number")] == ["symbol"]:
        return True
    return term.is_scalar and any(_holds(sign, reading, 24) for sign in (term >= 0, term <= 0))


def _worked_out(side: Term, given: tuple[Term, ...]) -> Term:
    """A side that is a gradient, or one entry of it, with the differentiation done."""
    whole = side.args[0] if side.op == "entry" else side
    if whole.op != "derivative" or whole.args[2].op != "symbol" or not whole.args[1].is_scalar:
        return side
    variable, body, symbol = whole.args
    function = substitute(body, {variable: symbol})
    try:
        return gradient(function, symbol if whole is side else side.with_args(symbol, *side.args[1:]), given).result
    except (NoDerivative, ShapeError):
        return side


@lru_cache(maxsize=64)
def _lost(left: Term, right: Term, given: tuple[Term, ...]) -> Term | None:
    value = unnamed(_worked_out(left, given) - right)
    if sum(1 for _ in value.walk()) > _LARGEST:
        return None
    premises = [unnamed(h.args[0] - h.args[1]) for h in given if h.op == "eq" and h.args[0].shape == value.shape]
    kept = {(term.scalars, term.matrices) for term in multiplied_out(unnamed(right), given)}
    for each in (value, *(value + sign * premise for premise in premises[:2] for sign in (1, -1))):
        terms = multiplied_out(each, given)
        if len(terms) == 1 and (terms[0].scalars, terms[0].matrices) not in kept:
            return expand(each, given)
    return None


def lost_term(reading: Reading) -> Term | None:
    """The one term that the right side lacks, of the left side or of an equation that the link follows from.

    Any gap can be added to a side, so one of several terms, or one that the right side has too, shows nothing.
    """
    try:
        return _lost(*reading.term.args, reading.given) if reading.term.op == "eq" else None
    except ShapeError:
        return None


def closes_by_a_relation(reading: Reading) -> bool:
    """Whether a plain relation between its numbers, such as q = 1 − p or σ = 1, would make an equation hold."""
    numbers = sorted((part for part in reading.term.free if part.op == "symbol" and part.is_scalar), key=str)
    if len(numbers) > _MOST_NUMBERS:
        return True
    values = [{symbol: as_term(value)} for symbol in numbers for value in (0, 1)]
    values += ({a: value} for a, b in combinations(numbers, 2) for value in (b, -b, 1 - b, 1 / b))
    values += ({a: value} for a, b, c in permutations(numbers[:4], 3) for value in (b + c, 1 - b - c))
    claims = (
        Claim(substitute(reading.term, each), tuple(substitute(h, each) for h in reading.given)) for each in values
    )
    return any(probe(claim, 3).verdict is Verdict.TESTED and not is_vacuous(claim) for claim in claims)
