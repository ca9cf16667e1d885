"""A bar over the letter of a family, or over an expression in such letters, is the mean over the family."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from derivations.terms import Term, from_size, summation
from verify.reading.meaning.definitions import labelled
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import NOWHERE, mapped, name, reindexed
from verify.reading.syntax.tree import Group, Mark, Name, Node, Script

_SLOT = name("§")


def _style(scope: Scope, letter: Ident) -> str | None:
    """How the members of a family are written: as in the link, or else as in the document."""
    styles = [style for style in ("^•", "_•") if scope.evidence.has(Key(letter, style))]
    styles += [style for style in ("_•", "^•") if scope.context.usage.has(Key(letter, style))]
    return styles[0] if styles else None


def _averaged(scope: Scope, key: Hashable, member: Callable[[Name], Term]) -> Term:
    letter = f"§{len(scope.indices)}"
    index = scope.sizes.open_index(scope.index_name("i"), key)
    with scope.indexing(letter, index):
        value = member(name(letter))
    count = scope.sizes.unknown(key)
    scope.summed.append((count, "i"))
    return scope.sizes.fresh(summation(scope.sizes.fresh(index), scope.sizes.fresh(value)) / from_size(count))


def mean_of_name(scope: Scope, form: Form, value_of: Callable[[Scope, Form], Term]) -> Term | None:
    if form.ident.accents != ("bar",) or form.ident.label or len(form.positions) > 2:
        return None
    base = form.ident._replace(accents=())
    member = _in_table(scope, form, base) or _in_list(scope, form, base)
    if member is None or not scope.choices.either(("mean", base.plain), True, f"{form.latex} is the mean", cost=2):
        return None
    axis = next(at for at, place in enumerate(member(_SLOT).positions) if place == _SLOT)
    mean = _averaged(scope, ("mean", base.plain, axis), lambda index: value_of(scope, member(index)))
    return mean if len(member(_SLOT).positions) > 1 else labelled(form.bare, mean)


def _forms(scope: Scope) -> list[Form]:
    return [form for node in scope.reached() for form in scope.alphabet.forms(node)]


def _relatives(scope: Scope, base: Ident) -> list[Form]:
    return [form for form in _forms(scope) if form.ident.plain == base.plain]


def _in_list(scope: Scope, form: Form, base: Ident) -> Callable[[Name], Form] | None:
    """x̄, x̄ₙ and a bar over all of xᵢ are the mean of the xᵢ. x̄₁ and x̄ₖ are of groups, and stay free."""
    if form.positions:
        own = any(other.positions == form.positions for other in _relatives(scope, base)) and form.key.is_family
        if (
            not (own or getattr(form.positions[0], "text", "") in (*scope.alphabet.sizes, "n"))
            or len(form.positions) > 1
        ):
            return None
        if any(len(other.positions) == 2 and form.positions[0] in other.positions for other in _forms(scope)):
            scope.unsure.append(f"{form.latex} may be the mean over another index")
    ones = any(key.ident.letter in ("1", r"\mathbb{1}", r"\iota") for key in scope.evidence.present)
    style = _style(scope, base) or ("_•" if ones and not base.bold and scope.evidence.has(Key(base)) else None)
    if style is None:
        return None
    return lambda index: Form(base, sample=index) if style == "^•" else Form(base, (index,))


def _in_table(scope: Scope, form: Form, base: Ident) -> Callable[[Name], Form] | None:
    """Beside xᵢⱼ, x̄ⱼ is the mean over i. A dot stands for the index that the mean is over."""
    dots = [isinstance(place, Mark) for place in form.sub]
    if len(form.sub) == 2 and sum(dots) == 1:
        return lambda index: Form(base, (index, form.sub[1]) if dots[0] else (form.sub[0], index))
    for other in _relatives(scope, base) if len(form.positions) == 1 else ():
        if len(other.positions) == 2 and other.positions.count(form.positions[0]) == 1:
            (over,) = set(other.positions) - {form.positions[0]}
            return partial(_moved, other, over)
    return None


def _moved(form: Form, old: Node, new: Name) -> Form:
    sub = tuple(new if place == old else place for place in form.sub)
    return Form(form.ident, sub, new if form.sample == old else form.sample)


def mean_of(scope: Scope, body: Node) -> Term | None:
    """The mean of xy or x², where each letter has members."""
    forms = list(scope.alphabet.forms(body))
    if not forms or any(_style(scope, form.ident) is None or len(form.positions) > 1 for form in forms):
        return None

    def indexed(node: Node, index: Name) -> Node:
        if (form := scope.alphabet.form(node)) is None:
            inner = isinstance(node, Script) and node.sub is not None and scope.alphabet.split(node)[0] is not None
            return (
                replace(node, sub=index)
                if inner and isinstance(node, Script)
                else mapped(node, lambda child: indexed(child, index))
            )
        if form.positions:
            return reindexed(node, {form.positions[0]: index})
        if _style(scope, form.ident) == "^•":
            return Script(node, None, Group("(", index, ")", span=NOWHERE), span=NOWHERE)
        return Script(node, index, span=NOWHERE)

    scope.notes.append("a bar is the mean")
    return _averaged(scope, ("mean", forms[0].ident.plain, 0), lambda index: scope.value(indexed(body, index)))
