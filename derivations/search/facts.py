"""What hypotheses plainly say about signs and symmetry, and the logarithms that this allows to be taken apart."""

from collections.abc import Sequence

from derivations.terms import Term, as_term, log, summation

Given = Sequence[Term]


def under(binder: Term, given: Given) -> tuple[Term, ...]:
    """The hypotheses that still mean the same in the body of a binder."""
    return tuple(fact for fact in given if fact.free.isdisjoint(binder.bound))


def said_symmetric(matrix: Term, given: Given) -> bool:
    return any(
        (fact.op == "symmetric" and fact.args[0] == matrix)
        or (fact.op == "eq" and {*fact.args} == {matrix, matrix.T})
        or (fact.op in ("succeq", "succ", "preceq", "prec") and [a for a in fact.args if a.op != "zeros"] == [matrix])
        for fact in given
    )


def _said_above_zero(value: Term, given: Given, *, strictly: bool) -> bool:
    for fact in given:
        if fact.op in (("gt", "lt") if strictly else ("gt", "lt", "ge", "le")):
            large, small = fact.args if fact.op in ("gt", "ge") else fact.args[::-1]
            if large == value and small.op in ("number", "zeros"):
                return True
    return False


def plainly_nonnegative(term: Term, given: Given) -> bool:
    if term.op in ("number", "pi", "size", "exp", "sqrt", "abs", "norm", "sigmoid", "cosh"):
        return True
    if term.op == "pow" and term.args[1].op == "number" and term.args[1].data % 2 == 0:
        return True
    if _said_above_zero(term, given, strictly=False):
        return True
    if term.op in ("pow", "named", "entry"):
        return plainly_nonnegative(term.args[0], given)
    if term.op in ("sum", "product"):
        return plainly_nonnegative(term.body, under(term, given))
    return term.op in ("add", "mul", "div") and all(plainly_nonnegative(arg, given) for arg in term.args)


def logarithm(value: Term, given: Given) -> Term:
    """log(value), taken apart as far as signs are known."""
    parts = value.args
    if value.op == "exp":
        return parts[0]
    if not value.is_scalar:
        return log(value)
    if value.op == "named" and len(parts) > 1:
        return logarithm(parts[0], given)
    if value.op == "sqrt":
        return logarithm(parts[0], given) / 2
    if value.op == "product" and plainly_nonnegative(value, given):
        return summation(parts[0], logarithm(value.body, under(value, given)))
    if value.op == "pow" and _said_above_zero(parts[0], given, strictly=True):
        return parts[1] * logarithm(parts[0], given)
    # 2π stays whole, as in every textbook.
    splits = value.op == "div" or (value.op == "mul" and value.free and parts[0].is_scalar)
    if splits and any(plainly_nonnegative(part, given) for part in parts):
        first, second = (logarithm(part, given) for part in parts)
        return first + second if value.op == "mul" else first - second
    return as_term(0) if value == as_term(1) else log(value)
