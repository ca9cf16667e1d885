"""Reasons not to blame an author for a link that fails: an unstated hypothesis, or a symbol that hides a meaning."""

from collections.abc import Iterator, Sequence
from itertools import islice

from derivations.terms import Claim, Term, any_of, eq, filled, ne, shape_of, symmetric
from derivations.terms import from_size as size_term
from verify.checking.document import gaps
from verify.checking.document.findings import claim_of, is_vacuous
from verify.checking.document.steps import Step
from verify.checking.verdicts import probe
from verify.reading.context.state import Context, Equation
from verify.reading.meaning.choices import MisfitError
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.scope import Scope
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import RATE_LETTERS, Ident, Key
from verify.results import Verdict

_ORTHONORMAL = ("Q", "U", "V", "u", "v", "q", "e")
DATA = {"X", r"\Phi"}  # square, if at all, only by accident
_USUAL = {
    *DATA,
    "x",
    "y",
    "Y",
    "w",
    r"\theta",
    r"\beta",
}  # words about these say what they are for, not what they obey
_LABELS = ("y", "t")
_PARTIAL = ("log", "sqrt")
_BY_SIGN = ("abs", "sign", "lt", "gt")  # a result that has these allows for both signs
_RESCUES = 10
_WEAKER = {"lt": "le", "gt": "ge"}


def symbols_of(*terms: Term) -> list[Term]:
    found = {part for term in terms for part in term.free if part.op in ("symbol", "random")}
    return sorted(found, key=lambda part: part.name)


def _keys(scope: Scope, name: str) -> set[Key]:
    return scope.sources.get(name, set())


def idents(scope: Scope, name: str) -> set[Ident]:
    return {key.ident.plain for key in _keys(scope, name)}


def is_declared(context: Context, scope: Scope, name: str) -> bool:
    """Lately, for a name may have changed its meaning since an earlier section."""
    return any(context.is_fresh(context.declared(key)) for key in _keys(scope, name))


def is_marked(ident: Ident) -> bool:
    """A hat, a tilde or a star says that a symbol is some particular thing. So does a bar, but that is read."""
    return bool(set(ident.accents) - {"bar", "vec", "d"}) or "*" in ident.label


def hidden(context: Context, reading: Reading) -> list[Term]:
    """The symbols of a reading that may well have a value, or obey an equation, which it does not use."""
    varied = context.names(*context.variables)

    def hides(symbol: Term, ident: Ident) -> bool:
        solved = any(d.solved for d in context.definitions.get(ident, [])[:1])
        described = ident in context.unread and ident.letter not in _USUAL and not symbol.is_scalar
        return solved or (ident not in varied and (is_marked(ident) or described))

    return [s for s in symbols_of(reading.term) if any(hides(s, ident) for ident in idents(reading.scope, s.name))]


def is_hiding(context: Context, scope: Scope, name: str, used: Sequence[Equation] = ()) -> bool:
    """Whether the document says, or a hat or a star hints, something about a symbol that this reading does not use."""
    bound = context.names(*(side for e in context.equations if e not in used for side in (e.left, e.right)))
    for ident in idents(scope, name):
        marked = bool(ident.accents) or "*" in ident.label
        if ident in context.unread or ident in bound or context.definitions.get(ident):
            return True
        if marked and ident not in context.names(*context.variables):
            return True
    return False


def is_described(context: Context, scope: Scope) -> bool:
    """Whether words that were not understood speak of a vector or matrix, which may then obey some equation."""
    arrays = {
        form.ident.plain
        for (form, _), term in scope.symbols.items()
        if not term.is_scalar or (form.ident.is_capital and term.op == "symbol")
    }
    return any(ident in context.unread and ident.letter not in _USUAL for ident in arrays)


def rests_on_words(step: Step, reading: Reading) -> bool:
    """Whether the text gives a reason, in words that were not understood, why the link need not hold for all values."""
    setting = step.setting
    if step.differentiates or setting.directed:
        return False
    return setting.confined or (setting.argued and not (step.earlier or step.later or reading.definitions))


def is_plain(context: Context, scope: Scope, name: str, used: Sequence[Equation] = ()) -> bool:
    """The author said what the symbol is, and all of it was understood."""
    supposed = any(idents(scope, name) & context.names(hypothesis.subject) for hypothesis in context.hypotheses)
    return (supposed or is_declared(context, scope, name)) and not is_hiding(context, scope, name, used)


def _is_sized(context: Context, scope: Scope, name: str) -> bool:
    """Lately declared as it is written here, and if a matrix then with a size: "the Hessian" only suggests a shape."""
    bold = {form.ident.letter for node in scope.written for form in context.alphabet.forms(node) if form.ident.bold}
    keys = _keys(scope, name)
    if any(key.ident.bold and not key.ident.is_capital and key.ident.letter not in bold for key in keys):
        return False
    found = (d for d in map(context.declared, keys) if d and context.is_fresh(d) and not d.renewed)
    return any(d.kind is not Kind.MATRIX or d.rows or d.cols for d in found)


def is_firm(context: Context, scope: Scope, error: MisfitError) -> bool:
    """Shapes that the author declared, and that clash in the link itself."""
    declared = all(_is_sized(context, scope, name) or _is_number(scope, name) for name in error.culprits)
    shaped = any(not _is_number(scope, name) for name in error.culprits)
    blamed = any(idents(scope, name) & context.misshapen for name in error.culprits)
    return (
        not blamed
        and error.plain
        and error.within is None
        and declared
        and shaped
        and not scope.guessed
        and not scope.unsure
    )


def rests_on_hearsay(context: Context, scope: Scope, error: MisfitError) -> bool:
    """Whether something that does not fit was taken for a vector or matrix with nothing in the link to show it."""
    arrays = {term.name for term in scope.symbols.values() if not term.is_scalar} & error.culprits
    return any(
        not any(
            key.ident.bold or key.is_family or key in scope.evidence.signs or context.declared(key)
            for key in _keys(scope, name)
        )
        for name in arrays
    )


def _is_number(scope: Scope, name: str) -> bool:
    """A Greek scalar, which no author would take for a vector."""
    scalar = any(term.name == name and term.is_scalar for term in scope.symbols.values())
    return scalar and name in (*RATE_LETTERS, r"\sigma")


def _standard(context: Context, step: Step, reading: Reading) -> Iterator[tuple[list[Term], str]]:
    """Hypotheses that authors leave unsaid, each with the directive's words for it."""
    scope = reading.scope
    if (step.setting.reasoned or step.setting.confined) and not (reading.given or reading.definitions):
        yield from _special_positions(step, symbols_of(reading.term))
    remarked = step.setting.hinted and not step.setting.general
    loose = [
        symbol
        for symbol in symbols_of(reading.term)
        if not is_plain(context, scope, symbol.name) or remarked or _is_customary(context, scope, symbol)
    ]
    loose = [symbol for symbol in loose if not idents(scope, symbol.name) & context.names(*step.conditions)]
    signed = {part.args[0] for part in reading.term.args[-1].walk() if part.op in _BY_SIGN}
    numbers = [symbol for symbol in loose if symbol.is_scalar and symbol not in signed]
    loose = [symbol for symbol in loose if not any("d" in ident.accents for ident in idents(scope, symbol.name))]
    squares = [symbol for symbol in loose if symbol.shape.is_square and not symbol.is_scalar]
    squares = [symbol for symbol in squares if not {ident.letter for ident in idents(scope, symbol.name)} & DATA]
    triangular = context.names(*(h.subject for h in context.hypotheses if "triangular" in h.property))
    squares = [symbol for symbol in squares if not idents(scope, symbol.name) & triangular]
    for symbol in squares:
        yield [symmetric(symbol)], f"${symbol.name}$ is symmetric"
    if len(squares) > 1:
        yield list(map(symmetric, squares)), f"${', '.join(symbol.name for symbol in squares)}$ are symmetric"
    if any(
        part.op
        in ("abs", "sqrt", "sign", "max", "min", "norm", "le", "lt", "ge", "gt", "succ", "succeq", "cases", "indicator")
        for part in reading.term.walk()
    ):
        for group in ([numbers] if len(numbers) > 1 else []) + [[symbol] for symbol in loose if symbol.shape.is_vector]:
            yield [symbol > 0 for symbol in group], f"${', '.join(symbol.name for symbol in group)} > 0$"
    indices = sorted((part for part in reading.term.free if part.op == "index"), key=lambda part: part.name)
    for index in indices:
        if index.args[0].op == "number" and index.args[0].data == 0:
            yield [ne(index, 0)], rf"${index.name} \ne 0$"
    if len(indices) == 2:
        if step.setting.structured:
            yield [eq(*indices)], rf"${indices[0].name} = {indices[1].name}$"
        yield [ne(*indices)], rf"${indices[0].name} \ne {indices[1].name}$"
    for symbol in loose:
        yield from _structures(context, step, scope, symbol, reading.given)


def _is_customary(context: Context, scope: Scope, symbol: Term) -> bool:
    """If it was never given a size, an S or a Σ is a covariance as a rule, and a y holds labels."""
    letters = {ident.letter for ident in idents(scope, symbol.name)}
    sized = any(declared and declared.rows for declared in map(context.declared, _keys(scope, symbol.name)))
    return bool(letters & {"S", r"\Sigma", *_LABELS}) and not symbol.is_scalar and not sized


def _special_positions(step: Step, symbols: Sequence[Term]) -> Iterator[tuple[list[Term], str]]:
    """What a reason in words may be saying of the one matrix, or the one pair, that a link is about."""
    matrices = [symbol for symbol in symbols if symbol.shape.is_square and not symbol.is_scalar]
    if len(matrices) == 1:
        yield [symmetric(matrices[0])], f"${matrices[0].name}$ is symmetric"
    if len(symbols) != 2 or step.differentiates or step.sign != "=" or symbols[0].shape != symbols[1].shape:
        return
    first, second = symbols
    if first.is_scalar:
        yield [eq(first, second)], f"${first.name} = {second.name}$"
        yield [any_of(eq(first, 0), eq(second, 0))], f"${first.name} {second.name} = 0$"
    elif first.shape.is_column:
        yield [eq(first.T * second, 0)], rf"${first.name}^\top {second.name} = 0$"
    elif first.shape.is_square:
        yield [eq(first * second, second * first)], f"${first.name} {second.name} = {second.name} {first.name}$"


def _structures(
    context: Context, step: Step, scope: Scope, symbol: Term, given: Sequence[Term]
) -> Iterator[tuple[list[Term], str]]:
    letters = {ident.letter for ident in idents(scope, symbol.name)}
    unread = any(ident in context.unread for ident in idents(scope, symbol.name))
    said = step.setting.structured or (unread and not letters & _USUAL)
    if symbol.is_scalar:
        label = "y" in letters or ("t" in letters and not step.earlier)  # within a computation, t is a step or a time
        if label and not any(symbol in h.free and h.op != "eq" for h in given):
            yield [any_of(eq(symbol, 0), eq(symbol, 1))], rf"${symbol.name} \in \{{0, 1\}}$"
            yield [any_of(eq(symbol, -1), eq(symbol, 1))], rf"${symbol.name} \in \{{-1, 1\}}$"
        return
    if (any(symbol in hypothesis.free for hypothesis in given) and not unread) or (
        symbol.shape.is_square and letters & DATA and idents(scope, symbol.name) & context.oblong
    ):
        return
    if said or letters & set(_ORTHONORMAL):
        gram = symbol.T * symbol
        yield (
            [eq(gram, filled("identity", gram.shape))],
            rf"${symbol.name}^\top {symbol.name} = {'1' if gram.is_scalar else 'I'}$",
        )
    ones = filled("ones", shape_of(size_term(symbol.shape.rows)))
    if (
        said
        and symbol.shape.rows != 1
        and not symbol.shape.is_square
        and not any("bar" in name.accents and name.letter in letters for name in context.names(step.left, step.right))
    ):
        yield [eq(symbol.T * ones, 0)], f"${symbol.name}$ is centred"
    if symbol.shape.is_column and (said or letters & {*_LABELS, "p", "q", r"\pi", r"\alpha"}):
        yield [eq(symbol.T * ones, 1)], rf"$\sum_i {symbol.name}_i = 1$"


def rescue(context: Context, step: Step, reading: Reading) -> str | None:
    """A standard hypothesis under which the link would hold."""
    if probe(claim_of(reading)).verdict is not Verdict.REFUTED:
        return None  # its counterexamples are so rare that a quick test would pass it under any hypothesis
    hypotheses = (each for each in _standard(context, step, reading) if not _goes_unused(reading, each[0][0]))
    for extra, words in islice(hypotheses, _RESCUES):
        claim = Claim(reading.term, (*reading.given, *extra))
        holds = all(probe(claim, count).verdict is Verdict.TESTED for count in (4, 24))
        if holds and not is_vacuous(Claim(reading.term, tuple(extra)) if step.differentiates else claim):
            return words
    return None


def _goes_unused(reading: Reading, hypothesis: Term) -> bool:
    """An author who relied on QᵀQ = I would leave neither QᵀQ nor det Q standing on the right."""
    if hypothesis.op != "eq" or hypothesis.args[1].op != "identity" or reading.term.op != "eq":
        return False
    gram, parts = hypothesis.args[0], reading.term.args[1].walk()
    return any(part == gram or (part.op == "det" and part.args[0] == gram.args[-1]) for part in parts)


def constant_dropped(context: Context, step: Step, reading: Reading) -> list[str]:
    """The variables of a function that is being worked out, if a step leaves out a term that is free of them."""
    named = context.names(*step.comparison.variables)
    variables = [symbol for symbol in symbols_of(reading.term) if idents(reading.scope, symbol.name) & named]
    if step.differentiates or not (step.earlier and variables) or (lost := gaps.lost_term(reading)) is None:
        return []
    return [] if any(gaps.depends(reading, lost, symbol) for symbol in variables) else [s.name for s in variables]


def believable(reading: Reading) -> Claim:
    """The claim with its rates and penalties positive, so that a counterexample is one the author would accept."""
    given = {symbol for hypothesis in reading.given for symbol in hypothesis.free}
    rates = [s for s in symbols_of(reading.term) if s.is_scalar and s.name in RATE_LETTERS and s not in given]
    return Claim(reading.term, (*reading.given, *(rate > 0 for rate in rates)))


def fails_only_at_the_edge(reading: Reading) -> bool:
    """A strict inequality whose weak form holds: the author leaves out the case of equality."""
    term = reading.term
    return (
        term.op in _WEAKER and probe(Claim(Term(_WEAKER[term.op], term.args), reading.given)).verdict is Verdict.TESTED
    )


def narrowed(context: Context, reading: Reading) -> Term | None:
    """A logarithm or root on one side that has no value at points which the author allowed, where the other has one."""
    if reading.term.op != "eq":
        return None
    sides = [
        {
            part: part.args[0] > 0 if part.op == "log" else part.args[0] >= 0
            for part in side.walk()
            if part.op in _PARTIAL
        }
        for side in reading.term.args
    ]
    for ours, theirs in (sides, sides[::-1]):
        for part, condition in ours.items():
            plain = all(
                s.op == "symbol" and s.is_scalar and is_plain(context, reading.scope, s.name) for s in part.free
            )
            allowed = (*reading.given, *(each for each in theirs.values() if each.free <= reading.term.free))
            if plain and part.free and probe(Claim(condition, allowed)).verdict is Verdict.REFUTED:
                return part
    return None


def unshared(reading: Reading) -> set[Term]:
    """The symbols that stand on one side only."""
    term = reading.term
    return {*symbols_of(term.args[0])} ^ {*symbols_of(term.args[1])} if len(term.args) == 2 else set()


def same_symbols(reading: Reading) -> bool:
    return not unshared(reading)
