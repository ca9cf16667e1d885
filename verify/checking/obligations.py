"""A claim, split so that no example is vacuous: each premise becomes a hypothesis that the data must satisfy."""

from collections.abc import Iterator

from derivations.terms import (
    FALSE,
    ORDERS,
    RELATIONS,
    Claim,
    Term,
    all_of,
    conjuncts,
    eq,
    fresh,
    instance,
    minimises,
    negation,
)
from verify.checking.drawing.conditions import ordered
from verify.checking.evaluator.degree import degree
from verify.checking.evaluator.quantifiers import negated

_HUNTS, _ENDS = 4, 2


def _needs_splitting(statement: Term) -> bool:
    if statement.op == "forall":
        return statement.bound[0].op != "index" or _needs_splitting(statement.body)
    if statement.op == "and":
        return any(map(_needs_splitting, statement.args))
    if statement.op == "not":
        return statement.args[0].op == "exists"
    return statement.op in ("implies", "iff")


def obligations(claim: Claim) -> Iterator[Claim]:
    """Claims that together say the same. An `iff` gives one for each direction."""
    statement, given = claim.statement, claim.given
    op, args = statement.op, statement.args
    if not _needs_splitting(statement):
        yield claim
    elif op == "and":
        if plain := [part for part in conjuncts(statement) if not _needs_splitting(part)]:
            yield Claim(all_of(*plain), given)
        for part in filter(_needs_splitting, conjuncts(statement)):
            yield from obligations(Claim(part, given))
    elif op == "forall":
        yield from obligations(Claim(instance(statement, fresh(args[0], [statement, *given])), given))
    elif op == "not":
        yield from obligations(Claim(negated(args[0]), given))
    elif op == "implies" and args[1] == FALSE:
        yield Claim(negation(args[0]), given)
    else:
        for premise, conclusion in (args, args[::-1]) if op == "iff" else (args,):
            yield from obligations(Claim(conclusion, (*given, premise)))


def _ties(statement: Term) -> Iterator[Term]:
    """Equations that put a point on the edge between two cases."""
    for part in statement.walk():
        if part.op in ("indicator", "cases"):
            tests = [test for arg in part.args if arg.is_statement for test in arg.walk() if test.op in RELATIONS]
            yield from (eq(*test.args) for test in tests if all(side.is_scalar for side in test.args))
        elif part.op == "sign":
            yield eq(part.args[0], 0)


def _closed_ends(obligation: Claim) -> Iterator[Term]:
    """λ = 0, where the hypotheses allow λ ≥ 0."""
    for part in (part for hypothesis in obligation.given for part in conjuncts(hypothesis)):
        bounds_scalar = part.op in ("le", "ge") and all(side.is_scalar for side in part.args)
        if bounds_scalar and any(side.op == "symbol" and side in obligation.statement.free for side in part.args):
            yield eq(*part.args)


def _tightest(inequality: Term, given: tuple[Term, ...]) -> list[Term]:
    """That an unconstrained symbol makes the slack least, where the slack is piecewise quadratic in it."""
    left, right = inequality.args
    slack = right - left if inequality.op in ("le", "lt") else left - right
    loose = [s for s in ordered(slack.free) if s.op == "symbol" and not any(s in part.free for part in given)]
    return [minimises(s, slack, s) for s in loose if degree(slack, s, True) == 2][:2]


def hunts(obligation: Claim) -> list[Claim]:
    """The same claim on thin sets where it is likeliest to fail, and which plain draws would miss."""
    statement = obligation.statement
    aims = [tie for tie in _ties(statement) if tie.free <= obligation.free and any(s.op == "symbol" for s in tie.free)]
    for part in conjuncts(statement):
        if part.op in ("lt", "gt") and all(side.is_scalar for side in part.args):
            aims.append(eq(*part.args))
        if part.op in ORDERS and all(side.is_scalar for side in part.args):
            aims += [negated(part), *_tightest(part, obligation.given)]
        if part.op in ("ne", "not", "or"):
            aims.append(negated(part))
    aims = [*dict.fromkeys(aims)][:_HUNTS] + [*_closed_ends(obligation)][:_ENDS]
    return [Claim(statement, (*obligation.given, aim)) for aim in aims]
