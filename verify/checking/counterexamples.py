"""A witness as a reader sees it: the symbols that matter, and what the two sides come to."""

from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from derivations.terms import RELATIONS, Term
from verify.checking.drawing.conditions import is_exposed, ordered
from verify.checking.drawing.sampler import function_names
from verify.checking.evaluator import Scope, Truth, Undefined, Value
from verify.checking.evaluator.arithmetic import dimensions, entries, is_matrix
from verify.checking.evaluator.functions import Ridge
from verify.checking.evaluator.scope import compiled_range, slot
from verify.checking.trials import Witness
from verify.results import Counterexample, Shown

_DIGITS = 6
_LONGEST = 130  # bits of a fraction that is still shown exactly
_PROFILES = {"linear": "({})", "square": "({})^2", "cube": "({})^3", "abs": "|{}|"}
_UNNAMED = r"\mathrm{dim}_"  # the reader's own names for sizes, which the values' shapes show anyway
_PROPERTIES = ("symmetric", "invertible", "full_column_rank")


def _number(value: Value, digits: int) -> str:
    if type(value) is fmpq and value.height_bits() <= _LONGEST:
        return str(value)
    ball = arb(value)
    if ball.is_exact() and ball.is_integer() and abs(ball) < 10**digits:
        return str(ball.unique_fmpz())
    return "≈" + ("0" if 0 in ball else ball.mid().str(digits, radius=False))


def shown(value: Value, digits: int = _DIGITS) -> Shown:
    """Rationals exactly; anything else as a decimal marked with ≈."""
    items = [_number(item, digits) for item in entries(value)]
    if not is_matrix(value):
        return items[0]
    cols = dimensions(value)[1]
    return [items[start : start + cols] for start in range(0, len(items), cols)]


def _sides(left: Value, right: Value) -> tuple[Shown, Shown]:
    """With as many digits as it takes to tell them apart."""
    for digits in (_DIGITS, 12, 24, 48):
        if (first := shown(left, digits)) != (second := shown(right, digits)):
            return first, second
    return shown(left), shown(right)


def _joined(terms: Sequence[tuple[Value, str]]) -> str:
    parts = [
        f"{'-' if weight < 0 else '+'} {'' if abs(weight) == 1 and text else abs(weight)}{text}"
        for weight, text in terms
        if weight
    ]
    text = " ".join(parts)
    return "0" if not parts else text[2:] if text[0] == "+" else "-" + text[2:]


def _formula(ridges: Sequence[Ridge], inputs: int) -> str:
    names = ["u"] if inputs == 1 else [f"u{k + 1}" for k in range(inputs)]
    terms = []
    for ridge in ridges:
        form = _joined([*zip(entries(ridge.form), [*names, ""], strict=True)])
        terms.append((ridge.weight, _PROFILES[ridge.profile].format(form).replace(f"({form})", form, form in names)))
    return f"{', '.join(names)} ↦ {_joined(terms)}"


def _culprit(statement: Term, scope: Scope) -> tuple[Term, Scope, list[Term]]:
    """The part of a false conjunction that is false, with the indices at which it is."""
    if statement.op == "and":
        for part in statement.args:
            if scope(part) is Truth.FALSE:
                return _culprit(part, scope)
    if statement.op == "forall" and statement.bound[0].op == "index":
        for inner in compiled_range(statement.bound[0])(scope):
            if inner(statement.body) is Truth.FALSE:
                part, inner, indices = _culprit(statement.body, inner)
                return part, inner, [statement.bound[0], *indices]
    return statement, scope, []


def _relevant(part: Term, given: Sequence[Term]) -> list[Term]:
    """The statement, and the hypotheses that are tied to it by a symbol or a function."""

    def handles(term: Term) -> set[object]:
        return {*(s for s in term.free if s.op in ("symbol", "random")), *function_names([term])}

    found, rest = [part], list(given)
    for term in found:
        tied = [other for other in rest if handles(term) & handles(other)]
        found += tied
        rest = [other for other in rest if other not in tied]
    return found


def _values(terms: Sequence[Term], witness: Witness, scope: Scope) -> Iterator[tuple[str, Shown]]:
    symbols = frozenset().union(*(term.free for term in terms))
    outcomes = [scope.bind(outcome) for outcome in scope.distribution.outcomes]
    for symbol in sorted(ordered(symbols), key=lambda symbol: (symbol.op != "size", symbol.op != "index")):
        if symbol.op == "size" and symbol.name.startswith(_UNNAMED):
            continue
        if is_exposed(meaning := witness.sampler.resolved(symbol)):
            rows = [[_number(item, _DIGITS) for item in entries(outcome(meaning))] for outcome in outcomes]
            yield symbol.latex() + r" \text{ by outcome}", [list(row) for row in zip(*rows, strict=True)]
        else:
            yield symbol.latex(), shown(scope(symbol))
    if any(symbol.op == "random" for symbol in symbols):
        yield r"\text{probabilities}", [[*map(str, scope.distribution.probabilities)]]
    for name in function_names(terms):
        used = scope.values[slot(name)].used
        if formulas := [_formula(ridges, inputs) for (inputs, _), ridges in sorted(used.items())]:
            yield name, formulas[0] if len(formulas) == 1 else [[formula] for formula in formulas]


def describe(witness: Witness) -> tuple[Term, Counterexample]:
    """The relation or property that fails, and the counterexample to it."""
    statement = witness.sampler.resolved(witness.claim.statement)
    part, scope, indices = _culprit(statement, witness.point.scope())
    left = right = None
    try:
        if part.op in RELATIONS:
            left, right = _sides(*map(scope, part.args))
        elif part.op in _PROPERTIES:
            left = shown(scope(part.args[0]))
    except Undefined:
        pass  # it took more digits than usual to decide
    terms = [*_relevant(part, witness.claim.given), *indices]
    return part, Counterexample(dict(_values(terms, witness, scope)), left, right)
