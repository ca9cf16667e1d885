"""The kind and the shape of a name that nothing defines."""

from derivations.terms import Shape, Size, Term, definite, function, named, size, symbol
from verify.reading.context.state import Declaration
from verify.reading.meaning.choices import MisfitError, Option, Trust
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.sizes import ONE
from verify.reading.notation.kinds import CALLED, Kind, Sign
from verify.reading.notation.names import Form, Key
from verify.reading.syntax.tree import Node

_MATRICES = ("A", "B", "M", "P", "Q", "U", "V", "W")  # what these are, in notes that speak of matrices
_HOLDERS = ("X", "A", "W", "U", "V", "Z", r"\Phi")  # with one index, a row or column of the matrix
_ARRAYS = (Sign.BESIDE, Sign.TRANSPOSED)


def kind_of(scope: Scope, key: Key, family: Key | None = None) -> Kind:
    """A declared kind stands. Otherwise use decides, then habit, then the look of the letter."""
    question = "kind", key
    if question in scope.choices.taken:
        return scope.choices.choose(question, [Option(Kind.SCALAR)])
    declared = declaration_of(scope, key, family)
    sign = scope.evidence.signs.get(key) or (scope.evidence.signs.get(key.twin) if key.ident.is_capital else None)
    likely = declared.kind if declared else _likely(scope, key, family, sign)
    settled = scope.context.is_fresh(declared) and not key.is_family
    if not settled and likely is Kind.SCALAR and sign is Sign.TRANSPOSED and key.pattern.count("•") < 2:
        likely = _array(key)
    options = [Option(likely)]
    if settled and declared is not None and declared.rows and declared.cols and key in scope.context.declarations:
        return scope.choices.choose(question, options)  # a matrix whose sizes were just named is nothing else
    for kind, cost in _departures(key, likely, sign).items():
        hearsay = (
            kind is Kind.SCALAR and sign is None and not key.ident.bold and key.ident.letter not in _MATRICES
        )  # nothing in the link says otherwise
        trust = (
            Trust.EXCUSE
            if settled or _is_shrunk(scope, key, likely, kind)
            else Trust.AFTER_MISFIT
            if hearsay
            else Trust.TO_FIT
        )
        known = declared is not None or question in scope.context.habits
        note = f"{_described(key)} is {kind.value}"
        options.append(Option(kind, note, cost + known * (1.5 if settled else 0.6), trust))
    return scope.choices.choose(question, options)


def _is_shrunk(scope: Scope, key: Key, likely: Kind, kind: Kind) -> bool:
    """A matrix that has rows or blocks, or that maps a vector, is not made smaller so that a lost transpose fits."""
    if scope.dependence and key in scope.evidence.mapped:
        return True
    holds_lines = not key.pattern and any(tie.holder.plain == key.ident.plain for tie in scope.context.ties.values())
    maps = key in scope.evidence.mapped and kind is Kind.COLUMN
    return likely is Kind.MATRIX and (holds_lines or maps or key.ident.letter in scope.alphabet.blocks)


def _described(key: Key) -> str:
    pattern = key.pattern.replace("^•", "^{(i)}").replace("•", "i").replace(CALLED, "(…)")
    return key.ident.latex + pattern


def declaration_of(scope: Scope, key: Key, family: Key | None = None) -> Declaration | None:
    found = scope.context.declared(key)
    inherited = scope.context.declared(family) if family and found is None else None
    return found or (inherited if inherited and inherited.kind is not Kind.SCALAR else None)


def _array(key: Key) -> Kind:
    whole = (
        key.ident.is_capital
        and key.ident.letter != "Y"
        and not (key.pattern.startswith("_•") and key.ident.letter in _HOLDERS)
    )
    return Kind.MATRIX if whole else Kind.COLUMN


def _likely(scope: Scope, key: Key, family: Key | None, sign: Sign | None) -> Kind:
    habits = scope.context.habits
    relatives = [key, *([key.twin] if key.ident.is_capital else []), *([family] if family else [])]
    habit = next((kind for k in relatives if isinstance(kind := habits.get(("kind", k)), Kind)), None)
    array = habit if habit and habit is not Kind.SCALAR else _array(key)
    if sign is Sign.SCALAR:
        return Kind.SCALAR
    if sign is not None or (family and scope.evidence.signs.get(family) in _ARRAYS):
        return array
    if habit is not None:
        return habit
    anywhere = any(scope.context.usage.signs.get(k) in _ARRAYS for k in relatives[:2])
    iterate = next((d for d in scope.context.definitions.get(key.ident.plain, [])[:1] if d.form.key == key), None)
    anywhere |= key.is_family and iterate is not None and iterate.kind is Kind.COLUMN and _are_maps(scope)
    anywhere = anywhere or (key in scope.evidence.mapped and not key.ident.bold and _are_maps(scope))
    anywhere |= key.ident.letter in scope.alphabet.blocks and bool(key.ident.label) and not key.pattern
    whole = Key(key.ident)
    matrix = scope.evidence.signs.get(whole) in _ARRAYS or whole in scope.evidence.mapped
    anywhere |= matrix and key.pattern == "_•" and key.ident.letter == "X"
    bold_twin = key.ident.is_capital and not key.pattern and scope.context.usage.has(key) and _is_bold(scope, key)
    usual = key.ident.letter in _MATRICES and not key.pattern and not key.ident.is_decorated
    anywhere |= usual and "matrices" in scope.context.conventions and key.ident.letter not in scope.alphabet.sizes
    return array if key.ident.bold or anywhere or bold_twin else Kind.SCALAR


def _are_maps(scope: Scope) -> bool:
    """Wx is a matrix times a vector. A rule of backpropagation that holds only for numbers has not passed."""
    numbers = Option(False, "its capitals are numbers", 0.9, Trust.EXCUSE if scope.dependence else Trust.TO_FIT)
    return scope.choices.choose("maps", [Option(True), numbers])


def _is_bold(scope: Scope, key: Key) -> bool:
    return key.twin in scope.context.usage.present and key.ident.letter not in scope.alphabet.sizes


def _departures(key: Key, likely: Kind, sign: Sign | None) -> dict[Kind, float]:
    capital, costs = key.ident.is_capital, dict[Kind, float]()
    if key.ident.is_word:
        return {} if likely is not Kind.SCALAR else {Kind.COLUMN: 3}
    if likely is Kind.SCALAR:
        extra = 1.5 * (sign is Sign.SCALAR)
        return {Kind.COLUMN: 1 + extra + capital, **({Kind.MATRIX: 1 + extra} if capital else {})}
    if sign is not Sign.TRANSPOSED and not (key.ident.bold and not key.pattern) and not (capital and sign):
        costs[Kind.SCALAR] = 1 + (sign is Sign.BESIDE)
    costs |= {Kind.COLUMN: 1.8, Kind.ROW: 2.5}
    if capital or key.ident.letter in (r"\theta", r"\beta", "w"):
        costs[Kind.MATRIX] = 1.5 if capital else 3
    costs.pop(likely, None)
    return costs


def stated_size(scope: Scope, declared: Declaration, node: Node | None) -> Size | None:
    """A declared size. One from an earlier section, or from before an intercept was added, may have been outgrown."""
    if node is None:
        return None
    if not scope.context.is_fresh(declared) or declared.renewed or scope.context.intercepts:
        note = "sizes that were declared earlier no longer apply"
        if not scope.choices.choose("declared sizes", [Option(True), Option(False, note, 0.9, Trust.TO_FIT)]):
            return None
    outer, scope.indices = scope.indices, {}
    try:
        return scope.size(node)
    finally:
        scope.indices = outer


def shape_for(scope: Scope, key: Key, kind: Kind, identity: object, family: Key | None = None) -> Shape:
    """The most general shape of a kind that agrees with what was declared."""
    sizes = scope.sizes
    rows = ONE if kind in (Kind.SCALAR, Kind.ROW) else sizes.unknown((identity, "rows"))
    cols = ONE if kind in (Kind.SCALAR, Kind.COLUMN) else sizes.unknown((identity, "cols"))
    declared = declaration_of(scope, key, family) or scope.context.declarations.get(key.twin)
    if declared is not None and declared.kind is kind:
        for side, node in ((rows, declared.rows), (cols, declared.cols)):
            if side is not ONE and (stated := stated_size(scope, declared, node)) is not None:
                sizes.unify(side, stated)
                number_from(scope, stated, declared.first if side is cols or cols is ONE else None)
        if declared.square:
            sizes.unify(rows, cols)
    return sizes.shape(rows, cols)


def number_from(scope: Scope, length: Size, first: int | None) -> None:
    if first is not None and first != 1:
        scope.sizes.origins.setdefault(scope.sizes.resolved(length), first)


def free_symbol(scope: Scope, form: Form, kind: Kind, *behind: Key) -> Term:
    """The one symbol of this name and kind, whether or not it is written in bold."""
    if kind is Kind.MATRIX and form.ident.plain in scope.evidence.rooted:
        return _square_of_root(scope, form, *behind)
    slot = form.plain, kind
    if scope.dependence and (arguments := scope.dependence.get(form.ident.plain)):
        values = [argument(scope) for argument in arguments]
        scope.sources.setdefault(form.plain.latex, set()).update((form.key, *behind))
        shape = shape_for(scope, form.key, kind, slot, form.family)
        return function(form.plain.latex, shape)(*map(scope.sizes.fresh, values))
    if slot not in scope.symbols:
        text = form.latex
        while text in scope.sources or text in scope.free_indices:
            text = f"{{{text}}}" if kind is Kind.SCALAR else rf"\vec{{{text}}}"
        scope.sources[text] = set()
        if kind is Kind.SCALAR and form.plain in scope.counts:
            scope.symbols[slot] = size(text)
        else:
            shape = shape_for(scope, form.key, kind, slot, form.family)
            random = form.ident.plain in scope.stance.random
            scope.symbols[slot] = symbol(text, shape, random=random)
    scope.sources[scope.symbols[slot].name].update((form.key, *behind))
    return scope.sizes.fresh(scope.symbols[slot])


def kind_of_term(term: Term) -> Kind:
    shape = term.shape
    if shape.is_column:
        return Kind.SCALAR if shape.is_scalar else Kind.COLUMN
    return Kind.ROW if shape.is_vector else Kind.MATRIX


def _square_of_root(scope: Scope, form: Form, *behind: Key) -> Term:
    """Where a link has A^{1/2}, that is the free symbol, positive definite, and A is its square."""
    rooted = form._replace(ident=form.ident._replace(label=form.ident.label + "^{1/2}"))
    root = free_symbol(scope, rooted, Kind.MATRIX, form.key, *behind)
    stated = shape_for(scope, form.key, Kind.MATRIX, (form.plain, Kind.MATRIX), form.family)
    if not all(scope.sizes.unify(root.shape.rows, side) for side in (root.shape.cols, stated.rows, stated.cols)):
        raise MisfitError(f"{form.latex} is not square, and has no square root", (root,))
    root = scope.sizes.fresh(root)
    scope.conventions.append(definite(root))
    return named(form.latex, root * root)
