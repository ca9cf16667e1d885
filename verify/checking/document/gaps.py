"""The gap between the sides of an equation that fails: what it depends on, and whether it could be meant to vanish."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import combinations, permutations
from operator import add

from derivations.search.calculus import gradient
from derivations.search.differentials import NoDerivative
from derivations.search.monomials import factors, written
from derivations.search.tidy import expand, multiplied_out
from derivations.terms import SCALAR, Claim, ShapeError, Term, as_term, eq, filled, renamed, substitute, unnamed
from verify.checking.document.findings import claim_of, is_vacuous
from verify.checking.verdicts import probe
from verify.reading.meaning.readings import Reading
from verify.reading.notation.names import RATE_LETTERS
from verify.results import Verdict

_MOST_NUMBERS = 7
_MOST_TERMS = 6  # that a lost term may have when it is multiplied out
_LINEAR = ("add", "neg", "mul", "sum")
_LARGEST = 150  # parts of an equation whose gap is worked out


def _holds(statement: Term, reading: Reading, examples: int = 6) -> bool:
    return probe(Claim(statement, reading.given), examples).verdict is Verdict.TESTED


def _zeroed(term: Term, *symbols: Term) -> Term:
    return substitute(term, {symbol: 0 if symbol.is_scalar else filled("zeros", symbol.shape) for symbol in symbols})


def is_negated(reading: Reading) -> bool:
    return reading.term.op == "eq" and _holds(eq(reading.term.args[0], -reading.term.args[1]), reading)


def rests_on(reading: Reading, symbol: Term) -> bool:
    """Whether an equation would hold if one of its symbols were zero."""
    return _holds(_zeroed(reading.term, symbol), reading)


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
    """The brackets and logarithms within a side that are always zero, and so switch off what they multiply."""
    parts = (part for side in reading.term.args for arg in side.args for part in arg.walk())
    inner = (part for part in parts if part.op in ("add", "log"))
    closed = (part for part in dict.fromkeys(inner) if part.free <= reading.term.free)
    return sum(probe(Claim(eq(part, 0)), 3).verdict is Verdict.TESTED for part in closed)


def cannot_vanish(reading: Reading, term: Term) -> bool:
    """Whether no orthogonality could make a term zero: it has one sign as ‖Xw‖² does, or is a product of numbers."""
    parts = [part for part in term.walk() if part.op not in ("neg", "mul", "div", "pow", "number")]
    kept = len(parts) == 1 or all(part.is_scalar and part in reading.term.args[1].free for part in parts)
    if kept and all(part.op == "symbol" for part in parts):
        return True
    term = substitute(term, {part: 1 for part in term.free if part.is_scalar and part.name.startswith(RATE_LETTERS)})
    return term.is_scalar and any(_holds(sign, reading, 24) for sign in (term >= 0, term <= 0))


def _worked_out(side: Term, given: tuple[Term, ...]) -> Term:
    """With each gradient, or entry of one, differentiated."""
    whole = side.args[0] if side.op == "entry" else side
    if side.op in _LINEAR:
        return side.with_args(*(_worked_out(part, given) for part in side.args))
    if whole.op != "derivative" or whole.args[2].op != "symbol" or not whole.args[1].is_scalar:
        return side
    variable, body, symbol = whole.args
    function = substitute(body, {variable: symbol})
    try:
        return gradient(function, symbol if whole is side else side.with_args(symbol, *side.args[1:]), given).result
    except (NoDerivative, ShapeError):
        return side


def _opened(term: Term) -> Term:
    """With what stands under each Σ multiplied out, so that the sum can be split."""
    if term.op not in _LINEAR:
        return term
    term = term.with_args(*map(_opened, term.args))
    if term.op != "sum" or not (terms := multiplied_out(term.body)):
        return term
    return term.with_args(term.args[0], reduce(add, (written((each,), term.shape) for each in terms)))


@lru_cache(maxsize=64)
def _lost(left: Term, right: Term, given: tuple[Term, ...]) -> Term | None:
    left, right = unnamed(_worked_out(left, given)), unnamed(right)
    if sum(1 for side in (left, right) for _ in side.walk()) > _LARGEST:
        return None
    right = _opened(right)
    value = _opened(left) - right
    equations = (h for h in given if h.op == "eq" and h.args[0].shape == value.shape)
    premises = [_opened(unnamed(_worked_out(h.args[0], given) - h.args[1])) for h in equations][:2]
    kept = multiplied_out(right, given)
    shapes = {(term.scalars, term.matrices) for term in kept}
    for each in (value, *(value - multiple for p in premises for multiple in _multiples(p, value, given))):
        terms = multiplied_out(each, given)
        if terms and not any((term.scalars, term.matrices) in shapes for term in terms):
            gap = expand(each, given)
            if len(terms) == 1 or (len(terms) <= _MOST_TERMS and gap.free - right.free):
                return gap
    return None


def _multiples(premise: Term, value: Term, given: tuple[Term, ...]) -> Iterator[Term]:
    """Those of an equation that cancel a term of the value, as a step in solving it would."""
    yield from (premise, -premise)
    for ours in multiplied_out(value, given)[:1]:
        for theirs in multiplied_out(premise, given):
            if ours.matrices == theirs.matrices:
                yield written((ours.coefficient,), SCALAR) / written((theirs.coefficient,), SCALAR) * premise


def lost_term(reading: Reading) -> Term | None:
    """What the right side lacks, of the left side or of an equation that the link follows from.

    Any gap can be added to a side. It shows something only if the right side has none of its terms, and it is either
    one term or takes a symbol with it.
    """
    if reading.term.op != "eq":
        return None
    left, right = reading.term.args
    try:
        if (gap := _lost(left, right, reading.given)) is not None:
            return gap
    except ShapeError:
        return None
    terms = factors(left, "add")
    return next((term for term in terms[:_MOST_TERMS] if terms[1:] and _holds(eq(left - term, right), reading)), None)


def set_to_zero(reading: Reading) -> list[Term]:
    """The symbols of the left side that the right lacks, if the sides agree where these are zero."""
    left, right = reading.term.args
    lost = sorted((part for part in left.free - right.free if part.op == "symbol"), key=lambda part: part.name)
    if not lost or any(symbol in hypothesis.free for symbol in lost for hypothesis in reading.given):
        return []
    rest = _zeroed(left, *lost)
    return lost if _holds(eq(rest, right), reading, 24) and not is_vacuous(claim_of(reading)) else []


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
