"""Slips in indices, limits, symbols and terms."""

from dataclasses import replace
from itertools import pairwise, permutations

from verify.reading.document import Span
from verify.reading.notation.names import RATE_LETTERS
from verify.reading.syntax import tree
from verify.reading.syntax.tree import Node
from verify.repair.side import Side, all_factors, factors_of, is_symbol, terms_of, without_power
from verify.repair.slips.parts import (
    as_factor,
    has_transpose,
    index_leaves,
    is_constant,
    is_inverse,
    is_size,
    scalable,
    whole_number,
    without_factor,
)
from verify.repair.slips.table import Proposals, slip
from verify.repair.source import Change, Piece


@slip("wrong-index", "an index is wrong", 2)
def change_index(side: Side) -> Proposals:
    for factor in side.factors:
        for leaves in index_leaves(factor):
            if len(leaves) == 2:
                yield factor, [side.put(leaves[0], leaves[1]), side.put(leaves[1], leaves[0])]
            for leaf in leaves:
                if isinstance(leaf, tree.Name) and any(isinstance(node, tree.Mark) for node in side.nodes):
                    yield factor, [side.put(leaf, "1")]  # the item that starts a run of dots
                yield from ((factor, [side.put(leaf, index)]) for index in side.indices if index != leaf)


@slip("wrong-limit", "a limit of the sum is wrong", 2)
def change_limit(side: Side) -> Proposals:
    for node in side.nodes:
        if not isinstance(node, tree.Operator) or node.name not in ("sum", "prod"):
            continue
        if isinstance(node.sub, tree.Chain) and (start := whole_number(lower := node.sub.sides[-1])) is not None:
            yield from ((node.sub, [side.put(lower, str(other))]) for other in (start - 1, start + 1) if other >= 0)
        if (upper := node.sup) is not None:
            yield from ((upper, [side.put(upper, size)]) for size in side.symbols if is_size(size))
            if isinstance(upper, tree.Sum):
                yield upper, [side.put(upper, upper.terms[0])]
            else:
                yield from ((upper, [side.put(upper, upper, step)]) for step in ("-1", "+1"))


@slip("missing-index", "an index is missing", 3)
def add_index(side: Side) -> Proposals:
    tags = dict.fromkeys(x.sup for x in side.symbols if isinstance(x, tree.Script) and isinstance(x.sup, tree.Group))
    for factor in side.factors:
        base = factor.base if isinstance(factor, tree.Script) and factor.sub is None else factor
        if isinstance(base, tree.Name | tree.Accent):
            yield from ((factor, [side.after(base, "_", x)]) for x in side.indices if isinstance(x, tree.Name))
        if is_symbol(factor) and not (isinstance(factor, tree.Script) and factor.sup):
            yield from ((factor, side.raised(factor, tag)) for tag in tags)


@slip("extra-index", "an index does not belong", 4)
def drop_index(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Script) and factor.sub is not None and is_symbol(factor):
            yield factor, [side.remove_script(factor.sub)]


@slip("wrong-norm", "this is the wrong norm", 4)
def change_norm(side: Side) -> Proposals:
    for factor in side.factors:
        match factor:
            case tree.Script(tree.Group("‖"), Node() as kind):
                yield from ((factor, [side.put(kind, other)]) for other in ("2", "1", "F", r"\infty"))


@slip("missing-symbol", "a symbol is missing", 3)
def fill_numerator(side: Side) -> Proposals:
    for factor in side.factors:
        if isinstance(factor, tree.Fraction) and whole_number(factor.numerator) == 1:
            yield from ((factor, [side.put(factor.numerator, symbol)]) for symbol in side.symbols)


@slip("extra-symbol", "a factor does not belong", 3)
def drop_factor(side: Side) -> Proposals:
    for term in side.terms:
        for factor in factors_of(term):
            if factor is not term and not is_constant(factor):
                yield factor, without_factor(side, term, factor)
            if isinstance(factor, tree.Fraction) and whole_number(factor.numerator) != 1:
                yield factor, [side.put(factor.numerator, "1")]


@slip("wrong-symbol", "a number stands where a size should", 3)
def count_terms(side: Side) -> Proposals:
    for factor in side.factors:
        if whole_number(factor) == 1:
            yield from ((factor, [side.put(factor, size)]) for size in side.symbols if is_size(size))


@slip("wrong-operation", "a sum stands where a product should", 4)
def multiply_terms(side: Side) -> Proposals:
    for whole in side.expressions:
        if (
            isinstance(whole, tree.Sum)
            and whole.signs == ("+", "+")
            and (plus := side.written.sign_before(whole.terms[1]))
        ):
            yield whole, [Change(plus, (r"\cdot",))]


@slip("wrong-symbol", "a symbol is wrong", 4)
def change_symbol(side: Side) -> Proposals:
    for symbol in side.symbols:
        for factor in side.factors:
            name = without_power(factor)
            if isinstance(name, tree.Script) and name is not factor:  # the power stands between name and index
                name = name.base
            if is_symbol(name) and name != symbol:
                yield name, [side.put(name, symbol)]


@slip("wrong-symbol", "a symbol is wrong", 4)
def change_letter(side: Side) -> Proposals:
    """The entry of one vector for that of another: aₖ for wₖ."""
    letters = dict.fromkeys(replace(symbol, font="") for symbol in side.symbols if isinstance(symbol, tree.Name))
    for factor in side.factors:
        if isinstance(factor, tree.Script) and factor.sub is not None and isinstance(factor.base, tree.Name):
            yield from ((factor, [side.put(factor.base, letter)]) for letter in letters if letter != factor.base)


@slip("wrong-symbol", "a symbol stands where an entry should", 4)
def take_entry(side: Side) -> Proposals:
    """The entry that the link's indices pick of a vector or matrix that it names: xᵢ of x, and Aᵢⱼ of A or aᵢₖ."""
    indices = [index for index in side.indices if isinstance(index, tree.Name)][:3]
    bases = (getattr(symbol, "base", symbol) for symbol in side.symbols if not is_size(symbol))
    letters = [*dict.fromkeys(replace(base, font="") for base in bases if isinstance(base, tree.Name))]
    written = {x.base for x in side.symbols if isinstance(x, tree.Script) and isinstance(x.sub, tree.Product)}
    for letter in (letter for letter in letters[:6] if letter not in indices):
        for places in permutations(indices, 1 + (letter.text.isupper() or letter in written)):
            entry: tuple[Piece, ...] = (letter, "_{", *places, "}")
            others = (factor for factor in side.factors if is_symbol(factor) and letter not in tree.walk(factor))
            yield from ((factor, [side.put(factor, *entry)]) for factor in others)


@slip("missing-symbol", "a symbol is missing", 4)
def prepend_symbol(side: Side) -> Proposals:
    for symbol in side.symbols:
        for part in scalable(side):
            first, *rest = factors_of(part)
            yield (
                part,
                [side.after(first, " ", symbol)] if rest and is_constant(first) else side.scaled(part, symbol, " "),
            )


@slip("missing-symbol", "a weight is missing", 3)
def insert_weight(side: Side) -> Proposals:
    """A matrix that stands after a transpose in one product and not in another, as in (XᵀWX)⁻¹Xᵀy."""
    pairs = [pair for term in side.terms for pair in pairwise(factors_of(term)) if has_transpose(pair[0])]
    for first, second in pairs:
        weights = dict.fromkeys(weight for other, weight in pairs if other == first and weight != second)
        yield from ((first, [side.after(first, " ", weight)]) for weight in weights if is_symbol(weight))


@slip("missing-term", "the penalty is missing", 3)
def add_penalty(side: Side) -> Proposals:
    """The λI of (XᵀX + λI)⁻¹."""
    weights = [symbol for symbol in side.symbols if getattr(symbol, "text", "") in RATE_LETTERS]
    for factor in side.factors:
        match factor:
            case tree.Script(tree.Group("(", tree.Product() as gram), None, Node() as power) if is_inverse(power):
                yield from ((factor, [side.after(gram, " + ", weight, " I")]) for weight in weights)


@slip("missing-factor", "a division is missing", 3)
def divide(side: Side) -> Proposals:
    for symbol in side.symbols:
        for part in dict.fromkeys([side.root, *terms_of(side.root)]) if is_size(symbol) else ():
            yield part, side.scaled(part, r"\frac{1}{", symbol, "}")


@slip("missing-factor", "a factor is missing", 5)
def complete_logistic(side: Side) -> Proposals:
    """The derivative of the logistic function is s (1 - s)."""
    for term in side.terms:
        for first, second in pairwise(factors_of(term)):
            if isinstance(first, tree.Name) and isinstance(second, tree.Group):
                yield term, [side.after(second, " (1 - ", first, second, ")")]


@slip("missing-symbol", "a factor is missing", 5)
def insert_factor(side: Side) -> Proposals:
    written = (factor for root in (side.other, side.root) for factor in all_factors(root))
    lost = [factor for factor in written if is_symbol(factor) or isinstance(factor, tree.Group | tree.Call)]
    for factor in dict.fromkeys([*lost, *side.symbols]):
        for term in side.terms:
            yield term, [side.after(term, " ", factor)]
    for factor in dict.fromkeys(lost):
        for term in side.terms:
            yield from ((term, [side.before(place, factor, " ")]) for place in factors_of(term))


@slip("missing-term", "a term is missing", 5)
def add_term(side: Side) -> Proposals:
    """A term that stands in some sum of the formula, as it is or with another of the link's indices."""
    sums = (node for node in side.written.nodes if isinstance(node, tree.Sum) and len(node.terms) > 1)
    lost = list(dict.fromkeys(term for whole in sums for term in whole.terms if not isinstance(term, tree.Mark)))
    indexed = [term for term in lost if isinstance(term, tree.Script) and isinstance(term.sub, tree.Name)]
    lost += [replace(term, sub=index) for term in indexed for index in side.indices if index != term.sub]
    for whole in side.expressions:
        for term in lost:
            yield from ((whole, [side.after(whole, sign, term)]) for sign in (" + ", " - "))


@slip("wrong-function", "this is the wrong function", 5)
def change_function(side: Side) -> Proposals:
    partners = {"min": "max", "max": "min", "sin": "cos", "cos": "sin", "sum": "prod", "prod": "sum"}
    for node in side.nodes:
        name = node.function if isinstance(node, tree.Call) else node.name if isinstance(node, tree.Operator) else ""
        name = name.removeprefix("arg")
        if name in partners and (at := side.written.text.find("\\" + name, node.span.start, node.span.end)) >= 0:
            yield node, [Change(Span(at, at + len(name) + 1), ("\\" + partners[name],))]


@slip("wrong-function", "a function is missing or does not belong", 4)
def toggle_function(side: Side) -> Proposals:
    """Only a function that the link uses elsewhere can have been lost."""
    calls = [node for node in side.written.nodes if isinstance(node, tree.Call)]
    for factor in side.factors:
        if isinstance(factor, tree.Call) and factor.function in ("exp", "log", "ln"):
            yield factor, [side.put(factor, *as_factor(factor.argument))]
        else:
            wrapped = (call for call in calls if getattr(call.argument, "body", call.argument) == factor)
            yield from ((factor, [side.put(factor, call)]) for call in dict.fromkeys(wrapped))


@slip("wrong-relation", "a condition is wrong where its sides are equal", 2)
def change_condition(side: Side) -> Proposals:
    """In an indicator, or in a definition by cases."""
    others = {"<": r"\le", "<=": "<", ">": r"\ge", ">=": ">"}
    for node in side.nodes:
        for relation in node.relations if isinstance(node, tree.Chain) else ():
            if relation.sign in others:
                yield node, [Change(relation.span, (others[relation.sign],))]
