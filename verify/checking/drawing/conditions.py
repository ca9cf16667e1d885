"""Hypotheses, taken apart into the relations that a value can be built to satisfy."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from derivations.terms import (
    ORDERS,
    Term,
    as_term,
    conjuncts,
    definite,
    eq,
    filled,
    fresh,
    instance,
    semidefinite,
    substitute,
)
from verify.checking.drawing.recipes import Stream
from verify.checking.evaluator import Scope, Truth, Value
from verify.checking.evaluator.arithmetic import units
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.piecewise import origin_of
from verify.checking.evaluator.quantifiers import negated
from verify.checking.evaluator.sampling import samples
from verify.checking.evaluator.scope import compiled_range, slot

SUPPORTS = ("minimises", "subgradient")
EQUATIONS = ("eq", *SUPPORTS)
AVERAGES = ("expect", "covariance")
KINKED = ("abs", "max", "min", "sign", "cases", "call", "norm")


def bare(term: Term) -> Term:
    while term.op == "named":
        term = term.args[0]
    return term


def is_random(term: Term) -> bool:
    return any(variable.op == "random" for variable in term.free)


def is_exposed(term: Term) -> bool:
    """Whether its value depends on the outcome."""
    if term.op in AVERAGES or not is_random(term):
        return False
    return term.op == "random" or any(map(is_exposed, term.args))


@lru_cache(maxsize=1 << 12)
def _sort_key(symbol: Term) -> tuple[str, ...]:
    return symbol.name, symbol.op, str(symbol.data), str(symbol.args)


def ordered(symbols: Iterable[Term]) -> list[Term]:
    """In an order that is the same in every process."""
    return sorted(symbols, key=_sort_key)


def _bounded(op: str, small: Term, large: Term) -> Term:
    """|u| ≤ c, ‖u‖∞ ≤ c and max(u, v) ≤ c are conjunctions of affine bounds."""
    inner = bare(small)
    if inner.op == "abs" or (inner.op == "norm" and inner.data == "inf" and large.is_scalar):
        return Term("and", (_bounded(op, inner.args[0], large), Term(op, (-inner.args[0], large))))
    if inner.op == "max":
        return Term("and", tuple(_bounded(op, arg, large) for arg in inner.args))
    if inner.op == "largest" and inner.bound[0] not in large.free:
        return Term("forall", (inner.bound[0], _bounded(op, inner.body, large)))
    return Term(op, (small, large))


@lru_cache(maxsize=1 << 12)
def simplified(statement: Term) -> Term:
    """An equivalent statement with negations pushed inwards and every order turned to ≤, < or ⪰, ≻."""
    op, args = statement.op, statement.args
    if op == "not" and (pushed := negated(args[0])) != statement:
        return simplified(pushed)
    if op in ("and", "or"):
        return statement.with_args(*map(simplified, args))
    if op in ("forall", "implies"):
        return statement.with_args(args[0], simplified(args[1]))
    if op == "symmetric":
        return eq(args[0], args[0].T)
    if op in ORDERS:
        return _bounded("l" + op[1], *(args if op[0] == "l" else args[::-1]))
    if op in ("preceq", "prec"):
        return Term(op.replace("prec", "succ"), args[::-1])
    if op == "eq" and bare(args[0]).op == "norm" and args[1].op == "number" and not args[1].data:
        return eq(bare(args[0]).args[0], 0)
    return statement


def _without_eigenvalue(hypothesis: Term) -> Term:
    """λ_min(A) > 0 is A ≻ 0, which takes no search for roots."""
    op, args = hypothesis.op, hypothesis.args
    if op in ("gt", "ge") and (least := bare(args[0])).op == "eigmin" and args[1] == as_term(0):
        return (definite if op == "gt" else semidefinite)(least.args[0])
    return hypothesis


def flattened(hypotheses: Iterable[Term], others: Iterable[Term]) -> list[Term]:
    """The conjuncts, with a new free symbol for whatever is said to exist."""
    result: list[Term] = []
    pending = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
    while pending:
        part = pending.pop(0)
        if part.op == "not" and (pushed := negated(part.args[0])) != part:
            pending[:0] = conjuncts(pushed)
        elif part.op == "exists":
            pending[:0] = conjuncts(instance(part, fresh(part.bound[0], [*others, part, *result, *pending])))
        elif (part := _without_eigenvalue(part)) not in result:
            result.append(part)
    return result


def definitions(hypotheses: Iterable[Term]) -> tuple[dict[Term, Term], list[Term]]:
    """The hypotheses `symbol = term`, written out in undefined symbols, and the others in the same symbols."""
    defined: dict[Term, Term] = {}
    others = []
    for hypothesis in hypotheses:
        for name, value in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
            if name.op in ("symbol", "random") and name not in defined:
                written = substitute(value, defined)
                if name not in written.free and (name.op == "random" or not is_exposed(written)):
                    defined = {key: substitute(old, {name: written}) for key, old in defined.items()} | {name: written}
                    break
        else:
            others.append(hypothesis)
    return defined, [substitute(hypothesis, defined) for hypothesis in others]


def leaves(statement: Term, target: Term) -> Iterator[Term]:
    """The relations and properties of the target that a simplified statement may ask for."""
    if target not in statement.free:
        return
    if statement.op in ("and", "or", "forall", "implies"):
        for part in statement.args[statement.op in ("forall", "implies") :]:
            yield from leaves(part, target)
    else:
        yield statement


def _smoothed(term: Term, target: Term) -> Term:
    """Without the kinks that the target cannot move, whose slopes are constants to it."""
    if target not in term.free and (term.op in KINKED and term.data != 2):
        return filled("ones", term.shape)
    return term.with_args(*(_smoothed(arg, target) for arg in term.args))


@lru_cache(maxsize=1 << 12)
def is_affine(leaf: Term, target: Term) -> bool:
    """For a minimum or a subgradient: whether the first-order condition is, away from the point."""
    if leaf.op in SUPPORTS:
        variable, body, point, *slope = leaf.args
        if target in point.free or any(degree(part, target) > 1 for part in slope):
            return False
        return degree(Term("derivative", (variable, _smoothed(body, target), point)), target) <= 1
    return leaf.op in ("eq", "le", "lt") and all(degree(side, target) <= 1 for side in leaf.args)


@dataclass(frozen=True)
class Atom:
    """A leaf, at values of the variables that are quantified around it."""

    leaf: Term
    bindings: Mapping[int, Value]

    def within(self, scope: Scope) -> Scope:
        return scope.bind(self.bindings) if self.bindings else scope


def atoms(statement: Term, target: Term, scope: Scope, stream: Stream, bindings: Mapping[int, Value]) -> Iterator[Atom]:
    """Enough to make the statement true: one branch of each `or`, and the conclusions whose premises now hold."""
    op, args = statement.op, statement.args
    if target not in statement.free:
        return
    if op == "forall":
        if args[0].op == "index":
            inner = compiled_range(args[0])(scope)
        else:
            origin = origin_of(args[0], scope)
            inner = [scope.bind({slot(args[0]): point}) for point in (*units(origin), *samples(origin)[:3])]
        for instance_ in inner:
            yield from atoms(args[1], target, instance_, stream, {**bindings, **instance_.bound})
    elif op in ("and", "or", "implies"):
        for part in _branches(statement, target, scope, stream):
            yield from atoms(part, target, scope, stream, bindings)
    else:
        yield Atom(statement, bindings)


def _branches(statement: Term, target: Term, scope: Scope, stream: Stream) -> Iterable[Term]:
    if statement.op == "and":
        return statement.args
    if statement.op == "implies":
        return statement.args[1:] if scope(statement.args[0]) > Truth.UNKNOWN else ()
    options = stream.rotated(statement.args)
    return ([part for part in options if scope(part) is Truth.TRUE] or [p for p in options if target in p.free])[:1]
