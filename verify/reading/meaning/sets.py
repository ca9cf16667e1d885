"""Sets that a sum runs over, and their sizes.

A link about one set takes it for the first |S| indices. Where there are several, each index is in a set or not as an
unspecified function says, so the link is tried on sets that may overlap and need not cover anything.
"""

from derivations.terms import Term, function, indicator, size, summation
from verify.reading.meaning.positions import position
from verify.reading.meaning.scope import Scope
from verify.reading.notation.rewriting import BINDERS, bound_letters, element_letters, listed
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Name, Node, Operator, walk


def _ranges(scope: Scope) -> list[tuple[Name, Node | None, bool]]:
    """The letter of each sum in the link, with its set if it has one, and whether the letter is an element."""
    found = []
    for node in (part for each in scope.reached() for part in walk(each)):
        if isinstance(node, Operator) and node.name in BINDERS and node.sub is not None:
            chains = [part for part in listed(node.sub) if isinstance(part, Chain)]
            within = [chain for chain in chains if chain.relations[0].sign in ("in", "notin")]
            sets = {letter: chain.sides[1] for chain in within for letter in listed(chain.sides[0])}
            found += [(letter, sets.get(letter), letter in element_letters(node)) for letter in bound_letters(node)]
            found += [
                (name, None, False)
                for chain in within
                if chain.relations[0].sign == "notin"
                for name in bound_letters(node)
            ]
    return found


def names_a_set(scope: Scope, node: Node) -> bool:
    form = scope.alphabet.form(node)
    return form is not None and "mathbb" not in form.ident.letter


def is_set(scope: Scope, node: Node) -> bool:
    form = scope.alphabet.form(node)
    if form is None or not (form.ident.is_capital or "mathcal" in form.ident.letter):
        return False
    summed = (scope.alphabet.form(members) for _, members, _ in _ranges(scope) if members is not None)
    return "mathcal" in form.ident.letter or any(other and other.ident == form.ident for other in summed)


def is_alone(scope: Scope, members: Node) -> bool:
    """Whether a set is the only range of the letters that run over it, and is itself no member of a family."""
    ranges = _ranges(scope)
    form = scope.alphabet.form(members)
    letters = {letter for letter, where, _ in ranges if where == members}
    if form is None or form.key.is_family:
        return False
    return all(
        where == members or (element and where is None) for letter, where, element in ranges if letter in letters
    )


def set_of(scope: Scope, letter: Name) -> Node | None:
    """The set that an element runs over elsewhere in the link."""
    sets = {where for other, where, _ in _ranges(scope) if other == letter and where is not None}
    return sets.pop() if len(sets) == 1 else None


def size_of(members: Node) -> Term:
    return size(rf"\lvert {spell(members).rstrip(chr(39))} \rvert")


def universe(scope: Scope, members: Node, text: str) -> Term:
    """An index over everything that a set may hold."""
    form = scope.alphabet.form(members)
    return scope.sizes.open_index(text, ("universe", form and form.ident.plain))


def membership(scope: Scope, index: Term, members: Node) -> Term:
    form = scope.alphabet.form(members)
    assert form is not None
    ranges = _ranges(scope)
    letters = {letter for letter, where, _ in ranges if where is not None}
    forms = [None if where is None else scope.alphabet.form(where) for letter, where, _ in ranges if letter in letters]
    all_summed = any(letter in form.positions for letter, _, _ in ranges) and not scope.stance.differentiating
    if all_summed or any(other is None or other.family != form.family for other in forms):
        scope.unsure.append("its sets may be disjoint or make up a whole")
    places = [position(scope, node) for node in form.positions]
    return indicator(function(form.ident.latex)(scope.sizes.fresh(index), *places) > 0)


def cardinality(scope: Scope, members: Node) -> Term:
    form = scope.alphabet.form(members)
    summed = [
        where
        for _, where, _ in _ranges(scope)
        if where is not None and (other := scope.alphabet.form(where)) and form and other.ident == form.ident
    ]
    if all(is_alone(scope, where) for where in summed) and is_alone(scope, members):
        return size_of(members)
    index = universe(scope, members, scope.index_name("i"))
    return summation(index, membership(scope, index, members))
