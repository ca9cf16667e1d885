"""Sums and products over an index, whether written with Σ and Π or with dots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from derivations.terms import Term, apply, from_size, function, index, indicator, relation
from verify.reading.meaning import algebra, sets
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.positions import position
from verify.reading.meaning.reach import mentions
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.symbols import kind_of, shape_for
from verify.reading.notation.dots import Run, departing, run
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import (
    NOWHERE,
    ONE,
    ZERO,
    bound_letters,
    element_letters,
    is_dots,
    listed,
    name,
    product,
    replaced,
)
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Chain,
    Group,
    Items,
    Link,
    Name,
    Node,
    Number,
    Operator,
    Product,
    Sum,
    walk,
)

ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne", "=": "eq"}
_OPS = {"sum": "sum", "prod": "product", "max": "largest", "min": "smallest"}


@dataclass(frozen=True)
class Limits:
    low: Node | None = None
    high: Node | None = None
    members: Node | None = None  # the set that the index runs over


def operator(scope: Scope, node: Operator) -> Term:
    """Σ, Π, or the largest or smallest over an index."""
    letters = bound_letters(replace(node, name="sum"))
    if node.sub is None and node.name in ("sum", "prod"):
        letters = implied_letters(scope, node.body)
    if not letters or (node.name in ("min", "max") and not all(map(scope.alphabet.is_index, letters))):
        raise UnsupportedError(f"what {spell(replace(node, body=ONE))[:-1].strip()} runs over is not understood")
    if split := _split_at_repeat(node, letters) or _split_at_constants(scope, node, letters):
        return scope.value(split)
    letters += _partner(scope, node)
    limits, conditions = _limits(scope, node, letters)
    body: Callable[[], Term] = partial(_guarded, scope, node, conditions)
    for letter in reversed(letters):
        rule = _over_elements if letter in element_letters(node) else over
        rule = _over_values if isinstance(limits[letter].members, Group) else rule
        body = partial(rule, scope, _OPS[node.name], letter, limits[letter], body)
    return body()


def _compared(node: Node) -> Name | None:
    """The j of Σ_{i<j} and Σ_{i≠j}."""
    match node:
        case Operator(sub=Chain((Name(), Name() as other), (relation,))) if relation.sign in ("<", "<=", ">", "!="):
            return other
    return None


def _partner(scope: Scope, node: Operator) -> tuple[Name, ...]:
    """Σ_{i<j} runs over j too, unless j stands for something outside it."""
    other = _compared(node)
    if (
        other is None
        or other.text in scope.indices
        or not scope.alphabet.is_index(other)
        or not mentions(node.body, other)
    ):
        return ()
    pairs = {part: ZERO for side in scope.written for part in walk(side) if _compared(part) == other}
    outside = any(mentions(replaced(side, pairs), other) for side in scope.written)
    outside |= any(definition.form.positions for definition in scope.expanding)
    both = not outside and scope.choices.either(("pairs", other), True, f"the sum runs over {other.text} too")
    return (other,) if both else ()


def implied_letters(scope: Scope, body: Node) -> tuple[Name, ...]:
    found = {p for form in scope.alphabet.forms(body) for p in form.positions if scope.alphabet.is_index(p)}
    free = [p for p in found if isinstance(p, Name) and p.text not in scope.indices and mentions(body, p)]
    return tuple(free) if len(free) == 1 else tuple(p for p in free if p.text == "i")


def _split_at_repeat(node: Operator, letters: tuple[Name, ...]) -> Node | None:
    """Σᵢ xᵢ Σᵢ yᵢ is a product of two sums."""
    body = node.body
    if (
        isinstance(body, Product)
        and isinstance((last := body.factors[-1]), Operator)
        and (last.name == node.name)
        and ((last.sub is None and node.sub is None) or set(bound_letters(last)) & set(letters))
    ):
        first = replace(node, body=product(body.factors[:-1], body.operators[:-1]))
        return Product((first, last), body.operators[-1:], span=node.span)
    return None


def _split_at_constants(scope: Scope, node: Operator, letters: tuple[Name, ...]) -> Node | None:
    """In Πᵢ p(yᵢ) p(θ), the factors after the last i may stand outside the product."""
    if node.name != "prod" or not isinstance(body := node.body, Product):
        return None
    using = [at for at, factor in enumerate(body.factors) if any(mentions(factor, letter) for letter in letters)]
    end = using[-1] + 1 if using else len(body.factors)
    if end == len(body.factors) or body.operators[end - 1] == "/":
        return None
    first = body.factors[end]
    likely = isinstance(first, Operator) or getattr(first, "text", "") in ("p", "P") or bool(body.operators[end - 1])
    if not scope.choices.either(("constants", node), likely, "the product ends with its index"):
        return None
    inner = replace(node, body=product(body.factors[:end], body.operators[: end - 1]))
    return product((Group("(", inner, ")", span=NOWHERE), *body.factors[end:]), body.operators[end - 1 :])


def _limits(scope: Scope, node: Operator, letters: tuple[Name, ...]) -> tuple[dict[Name, Limits], list[Link]]:
    high = node.sup.sides[-1] if isinstance(node.sup, Chain) else node.sup
    if isinstance(node.sup, Chain) and len(letters) > 1:
        raise UnsupportedError("a sum with several indices names only one in its upper limit")
    limits, conditions = dict.fromkeys(letters, Limits(None, high)), list[Link]()
    shared: list[Name] = []
    for part in () if node.sub is None else listed(node.sub):
        if not isinstance(part, Chain):
            shared += [part] if isinstance(part, Name) else []
            continue
        signs = [link.relation.sign for link in part.links]
        subjects = [subject for side in part.sides[len(signs) > 1 : -1] for subject in listed(side)]
        if all(subject in letters for subject in subjects) and (stated := _stated_limits(scope, part, signs, high)):
            limits |= {subject: stated for subject in (*shared, *subjects) if isinstance(subject, Name)}
            conditions += part.links[1:-1]
            shared = []
        elif (signs == ["notin"] and subjects[0] in letters and sets.names_a_set(scope, part.sides[1])) or (
            all(sign in ORDERS for sign in signs) and not _is_endless(part, high)
        ):
            conditions += part.links
        else:
            raise UnsupportedError(f"a sum over {spell(part)} is not understood")
    return limits, conditions


def _is_endless(chain: Chain, high: Node | None) -> bool:
    """As a sum over k ≥ 0 is."""
    rising = chain.relations[0].sign in (">", ">=") and isinstance(chain.sides[0], Name)
    return rising and high is None and isinstance(chain.sides[-1], Number)


def _stated_limits(scope: Scope, chain: Chain, signs: list[str], high: Node | None) -> Limits | None:
    last = chain.sides[-1]
    items = listed(last.body if isinstance(last, Group) else last)
    if signs in (["="], ["in"]) and any(map(is_dots, items)):
        return Limits(items[0], items[-1])
    if signs == ["="]:
        return Limits(last, high)
    if len(signs) > 1 and signs[0] == signs[-1] == "<=" and all(sign in ORDERS for sign in signs):
        return Limits(chain.sides[0], last)
    if signs == ["in"] and isinstance(last, Group) and last.open == "[" and not isinstance(last.body, Items):
        return Limits(ONE, last.body)
    written_out = isinstance(last, Group) and last.open == "{" and set(getattr(last.body, "separators", "")) == {","}
    return Limits(members=last) if signs == ["in"] and (written_out or sets.names_a_set(scope, last)) else None


def _guarded(scope: Scope, node: Operator, conditions: list[Link]) -> Term:
    body = scope.value(node.body)
    for link in conditions:
        if link.relation.sign == "notin":
            holds = 1 - sets.membership(scope, scope.value(link.left), link.right)
        else:
            sides = (
                position(scope, side) if isinstance(side, Name | Sum) else scope.value(side)
                for side in (link.left, link.right)
            )
            holds = indicator(relation(ORDERS[link.relation.sign], *algebra.alike(scope, "compare", *sides)))
            if link.relation.sign in ("=", "!=") and not isinstance(link.left, Name):
                scope.unsure.append(f"{spell(link.left)} may take only a few values")
        body = _where(scope, _OPS[node.name], holds, body)
    return body


def _where(scope: Scope, op: str, holds: Term, body: Term) -> Term:
    """A term that counts only where an indicator is 1."""
    if op not in ("sum", "product"):
        raise UnsupportedError("a condition under max or min is not checked")
    body = algebra.times(scope, holds, body)
    return body if op == "sum" else body + (1 - scope.sizes.fresh(holds))


def _over_values(scope: Scope, op: str, letter: Name, limits: Limits, body: Callable[[], Term]) -> Term:
    """Over y ∈ {0, 1}."""
    assert isinstance(limits.members, Group)
    values, form = [], scope.alphabet.form(letter)
    for item in listed(limits.members.body):
        if scope.context.names(item) or form is None:
            raise UnsupportedError(f"a sum over {spell(limits.members)} is not understood")
        value = scope.value(item)
        with scope.indexing(letter.text, value) if scope.alphabet.is_index(letter) else scope.binding({form: value}):
            values.append(body())
    join = {"sum": algebra.plus, "product": algebra.times}.get(op)
    if join is None:
        raise UnsupportedError("max and min over listed values are not checked")
    return reduce(partial(join, scope), values)


def _over_elements(scope: Scope, op: str, letter: Name, limits: Limits, body: Callable[[], Term]) -> Term:
    """Over x ∈ C, where x is no index: C's members are numbered, and x is an unspecified function of its number."""
    form, hidden = scope.alphabet.form(letter), name(f"§{len(scope.indices)}")
    assert form is not None
    plain = replace(letter, text=letter.text.rstrip("'"))
    members = limits.members or sets.set_of(scope, plain) or plain

    def each() -> Term:
        kind = kind_of(scope, form.key)
        text = rf"{Form(form.ident._replace(letter=plain.text)).latex}_{{\cdot}}"
        scope.sources.setdefault(text, set()).add(form.key)
        element = function(text, shape_for(scope, form.key, kind, (form.plain, kind)))(scope.indices[hidden.text])
        with scope.binding({form: element}):
            return body()

    return over(scope, op, hidden, Limits(members=members), each)


def counter(scope: Scope, letter: Name, limits: Limits) -> Term:
    """A new bound index."""
    text = scope.index_name(letter.text)
    if limits.members is not None:
        alone = sets.is_alone(scope, limits.members)
        return index(text, 1, sets.size_of(limits.members)) if alone else sets.universe(scope, limits.members, text)
    if limits.low is not None and limits.high is not None:
        return index(text, limit(scope, limits.low), limit(scope, limits.high))
    key = scope.occurrence(("open", letter.text))
    found = scope.sizes.open_index(text, key)
    length = scope.sizes.unknown(key)
    scope.summed.append((length, letter.text))
    for end in (limits.low, limits.high):
        if end is not None:
            scope.sizes.reach(length, limit(scope, end))
    return found


def limit(scope: Scope, node: Node) -> Term:
    """A limit, which may depend on another index."""
    for form in scope.alphabet.forms(node):
        letter = form.ident.letter
        if letter in "ijk" and (letter != "k" or letter not in scope.alphabet.sizes) and form == form.bare:
            return position(scope, node)
    if any(form.ident.letter in scope.indices for form in scope.alphabet.forms(node)):
        scope.size(node)
        return scope.value(node)
    return from_size(scope.size(node))


def over(scope: Scope, op: str, letter: Name, limits: Limits, body: Callable[[], Term]) -> Term:
    if letter.text in scope.local:
        scope.unsure.append(f"the index {letter.text} is bound twice, one sum inside the other")
    bound = counter(scope, letter, limits)
    with scope.indexing(letter.text, bound):
        value = scope.sizes.fresh(body())
        if limits.members is not None and not sets.is_alone(scope, limits.members):
            value = _where(scope, op, sets.membership(scope, bound, limits.members), value)
    if op != "sum" and not value.is_scalar:
        raise (UnsupportedError if op == "product" else MisfitError)(f"each term of this {op} must be a scalar")
    return apply(op, scope.sizes.fresh(bound), value)


def dotted(scope: Scope, op: str, pattern: Run) -> Term:
    """What is written before the dots is there, so the last index is not less."""
    if (
        pattern.head
        and pattern.low not in (ZERO, ONE)
        and not any(
            form.ident.letter in "ijk" or form.ident.letter in scope.indices
            for form in scope.alphabet.forms(pattern.high)
        )
    ):
        last, first = scope.size(pattern.high), scope.size(pattern.low)
        if not (last - first + 1).is_nonnegative:
            scope.conventions.append(from_size(last) >= from_size(first - 1))
    return over(scope, op, pattern.index, Limits(pattern.low, pattern.high), lambda: scope.value(pattern.template))


def pattern_of(scope: Scope, items: Sequence[Node]) -> Run | None:
    """The pattern of a dotted list. Where its two items disagree, the last is taken to set it."""
    if (pattern := run(items)) is not None or (guesses := departing(items)) is None:
        return pattern
    scope.guessed = True
    options = [
        Option(0, "the dots follow the pattern of the last item"),
        Option(1, "the dots follow the pattern of the first item", 0.5, Trust.NEVER),
    ]
    return guesses[scope.choices.choose(("dots", *items), options)]


def series(scope: Scope, node: Sum) -> Term:
    """A sum written with dots."""
    pattern = pattern_of(scope, node.terms)
    if pattern is None or len(set(node.signs[max(len(pattern.head), 1) : len(node.signs) - len(pattern.tail)])) > 1:
        raise UnsupportedError("the pattern of the dots is not clear")
    first, count = len(pattern.head), len(pattern.tail)
    if first == 0 and node.signs[0] != node.signs[1]:
        raise UnsupportedError("the pattern of the dots is not clear")
    values = [*map(scope.value, pattern.head), dotted(scope, "sum", pattern), *map(scope.value, pattern.tail)]
    signs = (*node.signs[: first + 1], *node.signs[len(node.signs) - count :])
    signed = [value if sign == "+" else -value for sign, value in zip(signs, values, strict=True)]
    return reduce(lambda left, right: algebra.plus(scope, left, right), signed)


def contracted(scope: Scope, factors: Sequence[Node]) -> Name | None:
    """An index that Einstein's convention sums over."""
    if "einstein" not in scope.context.conventions:
        return None
    letters = [part for factor in factors for part in dict.fromkeys(walk(factor)) if scope.alphabet.is_index(part)]
    for letter in letters:
        free = isinstance(letter, Name) and letter.text not in scope.indices and letter.text not in scope.free_indices
        if free and isinstance(letter, Name) and sum(mentions(factor, letter) for factor in factors) > 1:
            if scope.choices.either("einstein", True, "a repeated index is summed over"):
                return letter
            scope.unsure.append("a repeated index may be summed over")
            break
    return None
