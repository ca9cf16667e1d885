"""Facts about each entry that are not equations, as equations that a certificate can use."""

from collections.abc import Iterator
from functools import partial

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, rules
from derivations.kernel.lemmas import order
from derivations.search.proving.context import Context
from derivations.search.proving.hints import Hint, Prover
from derivations.search.proving.relations import combine
from derivations.search.proving.steps import at, flipped, for_all, rewrite
from derivations.terms import Term


def _body(statement: Term) -> Term:
    return _body(statement.body) if statement.op == "forall" and statement.args[0].op == "index" else statement


def _is_scalar_equation(statement: Term) -> bool:
    return statement.op == "eq" and statement.args[0].is_scalar


def _is_pattern(body: Term) -> bool:
    """i < j ⇒ Aᵢⱼ = 0."""
    if body.op != "implies" or body.args[0].op not in ("ne", *t.ORDERS):
        return False
    return all(side.op == "index" for side in body.args[0].args) and _is_scalar_equation(body.args[1])


def _is_choice(body: Term) -> bool:
    """yᵢ = 0 or yᵢ = 1."""
    return body.op == "or" and len(body.args) == 2 and all(map(_is_scalar_equation, body.args))


def patterned(context: Context) -> dict[Term, str]:
    """The symbols that have a pattern of entries, each with the relation of row to column that picks them."""
    bodies = filter(_is_pattern, (_body(theorem.conclusion) for theorem in context.of("forall")))
    found = ((body.args[1].args[0], body.args[0].op) for body in bodies)
    return {entry.args[0]: op for entry, op in found if entry.op == "entry"}


def _switched(rule: Theorem, context: Context) -> Theorem:
    """From p ⇒ a = b, 1[p] a = 1[p] b."""
    test, (left, right) = rule.conclusion.args[0], rule.conclusion.args[1].args

    def goal(value: Term) -> Term:
        return t.eq(t.indicator(test) * value, t.indicator(test) * right)

    def branch(case: Term) -> Theorem:
        try:
            return rules.suppose(case, rules.certify(goal(left), [rules.assume(case)]))
        except ProofError:
            equation = rules.detach(rule, combine(test, Context(context.budget).extended([rules.assume(case)])))
            return rules.suppose(case, rewrite(flipped(equation), goal, rules.certify(goal(right))))

    cases = order.trichotomy(*test.args)
    return rules.by_cases(cases, goal(left), [*map(branch, cases.conclusion.args)])


def _factored(choice: Theorem, context: Context) -> Theorem:
    """From a = b or c = d, (a - b)(c - d) = 0."""
    first, second = (case.args[0] - case.args[1] for case in choice.conclusion.args)
    goal, blank = t.eq(first * second, 0), Context(context.budget)
    branches = [rules.suppose(c, combine(goal, blank.extended([rules.assume(c)]))) for c in choice.conclusion.args]
    return rules.by_cases(choice, goal, branches)


def entry_equations(goal: Term, context: Context, prove: Prover) -> Iterator[Hint]:
    def converted(theorem: Theorem) -> Theorem:
        indices: list[Term] = []
        while theorem.conclusion.op == "forall":
            indices.append(context.fresh(theorem.conclusion.args[0], theorem.conclusion))
            theorem = at(theorem, indices[-1])
        return for_all(indices, (_factored if theorem.conclusion.op == "or" else _switched)(theorem, context))

    for theorem in context.of("forall"):
        body = _body(theorem.conclusion)
        if (_is_pattern(body) or _is_choice(body)) and any(var.op == "symbol" for var in body.free & goal.free):
            yield partial(converted, theorem)
