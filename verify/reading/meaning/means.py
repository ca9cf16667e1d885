"""A bar over the letter of a family, or over an expression in such letters, is the mean over the family."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from derivations.terms import Term, from_size, summation
from verify.reading.meaning.definitions import labelled
from verify.reading.meaning.scope import Scope
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import NOWHERE, mapped, name, reindexed
from verify.reading.syntax.tree import Group, Name, Node, Script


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
    if form.ident.accents != ("bar",) or form.ident.label or len(form.positions) > 1:
        return None
    base = form.ident._replace(accents=())
    style = _style(scope, base)
    if style is None or not scope.choices.either(("mean", base.plain), True, f"{form.latex} is the mean", cost=2):
        return None
    if form.positions and not form.key.is_family:
        scope.unsure.append(f"{form.latex} may be the mean of one group")

    def member(index: Name) -> Term:
        return value_of(scope, Form(base, sample=index) if style == "^•" else Form(base, (index,)))

    return labelled(form.bare, _averaged(scope, ("mean", base.plain), member))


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
    return _averaged(scope, ("mean", forms[0].ident.plain), lambda index: scope.value(indexed(body, index)))
