"""Whether an edit that mends a link shows it to be a slip, or may only undo something that was left unsaid."""

from collections import Counter
from collections.abc import Callable

from derivations.terms import Term
from verify.checking.document import doubts, gaps
from verify.checking.document.findings import Finding, claim_of, is_vacuous
from verify.checking.document.records import variables_of
from verify.checking.document.steps import ORDERS, Step, has_derivative
from verify.reading.context.state import Context
from verify.reading.meaning.choices import Unknown
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import is_zero
from verify.reading.syntax.tree import Accent, Script, Sum, walk
from verify.repair.side import terms_of

_UNKNOWNS = ("x", "w", r"\theta", r"\beta")
_UNSHARED = 2  # symbols that only one side has, beyond which no single edit can mend a link


def may_lose_a_term(step: Step, finding: Finding) -> bool:
    """Whether the link is one step of a computation, with no reason given for which a term might go."""
    setting, reading = step.setting, finding.failed
    if reading is None or step.sign != "=" or is_zero(step.right) or has_derivative(step.right):
        return False
    computed = bool(step.earlier or reading.definitions) or step.differentiates or (finding.premises and step.implied)
    return bool(computed) and not (setting.reasoned or setting.confined or setting.loosely or _has_unknowns(reading))


def _has_unknowns(reading: Reading) -> bool:
    """Whether it has unspecified functions, other than values that both sides merely carry along."""
    calls = [{part for part in side.walk() if part.op == "call"} for side in reading.term.args]
    varied = any(part.op == "derivative" for part in reading.term.walk()) and any(calls)
    bound = any(part.op == "call" for hypothesis in reading.given for part in hypothesis.walk())
    return bool(reading.scope.unspecified) and (varied or bound or reading.term.op != "eq" or calls[0] != calls[1])


def is_far_off(context: Context, step: Step, finding: Finding) -> bool:
    """Whether the sides are about such different things that no edit is worth trying."""
    reading = finding.failed
    if reading is None and finding.obstacle and finding.misfit:
        return doubts.rests_on_hearsay(context, finding.obstacle.scope, finding.misfit)
    if reading is not None and _has_unknowns(reading) and finding.premises:
        return True
    if reading is None or finding.premises or finding.misfit or step.sign in ORDERS or len(reading.term.args) != 2:
        return False
    return all(_is_lopsided(step, finding, each) for each in (reading, *finding.others) if len(each.term.args) == 2)


def _is_lopsided(step: Step, finding: Finding, reading: Reading) -> bool:
    left, right = (
        {part.name for part in side.walk() if part.op in ("symbol", "call")} - _bound(side)
        for side in reading.term.args
    )
    if step.differentiates or (right <= left and may_lose_a_term(step, finding)):
        return len(right - left) > 1
    return len(left ^ right) > _UNSHARED or bool((left ^ right) & reading.scope.unspecified and not step.earlier)


def _bound(term: Term) -> set[str]:
    return {variable.name for part in term.walk() for variable in part.bound} - {part.name for part in term.free}


def doubts_left(failure: Finding, mended: Reading) -> set[str]:
    """Why the failure may not be the author's. A doubt that goes away with the slip was part of it."""
    read = failure.failed or failure.obstacle
    doubts = {*(read.scope.unsure if read else ())} & {*mended.scope.unsure}
    if failure.failed is not None and _unknowns(failure.failed) == _unknowns(mended):
        return {doubt for doubt in doubts if not isinstance(doubt, Unknown)}
    return doubts


def _unknowns(reading: Reading) -> Counter[str]:
    """The symbols and the unspecified values of a link, each as often as it stands there."""
    return Counter(part.latex() for part in reading.term.walk() if part.op in ("symbol", "call"))


def shows_a_slip(context: Context, step: Step, finding: Finding, edited: Step, reading: Reading) -> bool:
    """No edit of a bound shows anything, nor one that may only undo something which the author left unsaid."""
    if step.sign in ORDERS and edited.sign == step.sign:
        return False
    if any(test(context, step, edited) for test in _EMPTY_EDITS) or is_vacuous(claim_of(reading)):
        return False
    basis, tally = finding.obstacle if finding.misfit else finding.failed, _tally(context, step)
    scope = reading.scope if basis is None else basis.scope
    before, after = set(scope.sources), set(reading.scope.sources)
    if isinstance(basis, Reading):
        before, after = ({part.name for part in each.term.free} for each in (basis, reading))
        strangers = (s for s in doubts.unshared(basis) if not doubts.is_plain(context, scope, s.name))
        if any(gaps.annuls(basis, reading, symbol) for symbol in {*doubts.hidden(context, basis), *strangers}):
            return False
        if _acts_on_the_hidden(context, step, finding, edited, basis):
            return False
        if gaps.idle_brackets(reading) > gaps.idle_brackets(basis) or _squared(reading) > _squared(basis):
            return False
        lengthened = len(terms_of(edited.right)) > len(terms_of(step.right))
        shortened = len(terms_of(step.right)) < len(terms_of(step.left)) and tally != _tally(context, edited)
        shortened = shortened and gaps.lost_term(basis) is not None
        if (lengthened or shortened) and _may_vanish(context, step, finding, basis):
            return False
    gone = {name for name in before - after if doubts.idents(scope, name) & tally.keys()}
    return not _drops_a_meaning(context, scope, reading, gone) and scope.unspecified <= reading.scope.unspecified


def _tally(context: Context, step: Step) -> Counter[Ident]:
    """How often each name stands in a link."""
    return Counter(form.ident.plain for side in (step.left, step.right) for form in context.alphabet.forms(side))


def _may_vanish(context: Context, step: Step, finding: Finding, reading: Reading) -> bool:
    """Whether a term that the right side lacks may be a constant left out, or be zero for some unstated reason."""
    value = gaps.lost_term(reading)
    if value is None or any(part.op == "random" for part in value.free):
        return True
    symbols = [symbol for symbol in doubts.symbols_of(value) if gaps.depends(reading, value, symbol)]
    names = {ident for symbol in symbols for ident in doubts.idents(reading.scope, symbol.name)}
    if step.differentiates and names & context.names(*variables_of(context, step.head)):
        return False
    if finding.premises:
        premised = context.names(*(side for e in finding.premises.equations for side in (e.left, e.right)))
        letters = {name.letter for name in context.reach(premised)}
        within = all(name.letter in letters for name in context.names(step.left, step.right))
        return not (within and (step.implied or step.sets_to_zero))
    if set(symbols) & set(doubts.hidden(context, reading)):
        return True
    varying = {name.letter for name in context.names(*step.comparison.variables)} or set(_UNKNOWNS)
    return not step.differentiates and not (
        varying & {name.letter for name in names} and gaps.cannot_vanish(reading, value)
    )


def _is_circular(context: Context, step: Step, edited: Step) -> bool:
    """Any row is mended by the name that its chain is working out, or by a copy of an earlier row."""
    form = context.alphabet.form(step.head)
    gained = context.names(edited.right) - context.names(step.right)
    return (edited.right in step.earlier and step.right not in step.earlier) or bool(
        form and form.ident.plain in gained
    )


def _acts_on_the_hidden(context: Context, step: Step, finding: Finding, edited: Step, reading: Reading) -> bool:
    """Whether an edit adds or drops a factor of a symbol that may well do without it, as a residual does in Mê = ê."""
    if _tally(context, step).total() == _tally(context, edited).total() or step.differentiates or finding.premises:
        return False
    return any(not symbol.is_scalar and gaps.rests_on(reading, symbol) for symbol in doubts.hidden(context, reading))


def _drops_a_label(_: Context, step: Step, edited: Step) -> bool:
    """The k of β̂ₖ = (XᵀX + kI)⁻¹Xᵀy may say which estimate it is, and be no index."""
    return isinstance(step.left, Script) and isinstance(step.left.base, Accent) and edited.left == step.left.base


def _drops_a_meaning(context: Context, scope: Scope, mended: Reading, gone: set[str]) -> bool:
    """Whether an edit gets rid of a symbol which may stand for something unsaid."""
    kept = {(form.ident.letter.lower(), kind) for form, kind in mended.scope.symbols}
    for (form, kind), term in scope.symbols.items():
        if term.name in gone and term.op != "size" and form.latex not in context.alphabet.sizes:
            letter = form.ident.letter.lower()
            misindexed = not form.ident.is_decorated and (letter, kind) not in kept and letter in dict(kept)
            if not (
                misindexed or (form.positions and letter in dict(kept)) or doubts.is_plain(context, scope, term.name)
            ):
                return True
    return False


def _squared(reading: Reading) -> bool:
    """Whether the data matrix is square, which makes many a wrong formula true and so mends none."""
    data = (term for (form, _), term in reading.scope.symbols.items() if form.ident.letter in doubts.DATA)
    return any(term.shape.is_square and not term.is_scalar for term in data)


def _cancels(_: Context, *steps: Step) -> bool:
    """Whether an edit makes a difference of a term with itself, which mends any a − b = 0."""
    before, after = (
        sum(
            isinstance(part, Sum) and part.signs == ("+", "-") and part.terms[0] == part.terms[1]
            for side in (step.left, step.right)
            for part in walk(side)
        )
        for step in steps
    )
    return after > before


def _undoes_a_special_case(context: Context, step: Step, edited: Step) -> bool:
    """Words that were not understood may have switched off the λ of a term that an edit puts into a bracket."""
    before, after = (
        sum(len(part.terms) for part in walk(each.right) if isinstance(part, Sum)) for each in (step, edited)
    )
    within = after > before and len(terms_of(edited.right)) == len(terms_of(step.right))
    return within and step.setting.hinted and not context.names(edited.right) <= context.names(step.left, step.right)


def _equates_siblings(context: Context, step: Step, edited: Step) -> bool:
    """Near unread words, a σ₁ that only the left side has may have been set equal to σ₀."""
    before, after, right = (set(context.alphabet.forms(side)) for side in (step.left, edited.left, step.right))
    numbered = any(form.sub and not form.key.is_family for form in before - after - right)
    return numbered and step.setting.hinted and not step.differentiates


def _drops_a_given(context: Context, step: Step, edited: Step) -> bool:
    """In a worked example, whose result is a number, a symbol may have its value from the text."""
    worked = not (context.names(step.right) or is_zero(step.right))
    return worked and bool(context.names(step.left) - context.names(edited.left))


def _exchanges_twins(context: Context, step: Step, edited: Step) -> bool:
    """Whether an edit puts ŷ for y where what the mark means was never read, or λ for n just after "λ = n"."""
    before, after = _tally(context, step), _tally(context, edited)
    pairs = [(old, new) for old in before - after for new in after - before]
    twins = (name for old, new in pairs if old.letter == new.letter for name in (old, new))
    equated = [context.names(equation.left, equation.right) for equation in context.equations[-3:]]
    for name in (name for pair in pairs for name in pair):
        equated += ({name, *context.names(d.bodies[0])} for d in context.definitions.get(name, [])[:1] if d.solved)
    return any(doubts.is_marked(name) and not context.definitions.get(name) for name in twins) or any(
        set(pair) in equated for pair in pairs
    )


# Edits that can be told from their text to show nothing.
_EMPTY_EDITS: tuple[Callable[[Context, Step, Step], bool], ...] = (
    _cancels,
    _is_circular,
    _drops_a_label,
    _drops_a_given,
    _equates_siblings,
    _undoes_a_special_case,
    _exchanges_twins,
)
