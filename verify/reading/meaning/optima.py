"""Minima and minimisers over a variable."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.terms import Term, cases, definite, derivative, eq, filled, iff, minimises, substitute
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import parameter_form
from verify.reading.meaning.applying import dummy
from verify.reading.meaning.choices import Option, Overstated, UnsupportedError
from verify.reading.meaning.conditions import related
from verify.reading.meaning.integrals import degree_in
from verify.reading.meaning.names import named_value
from verify.reading.meaning.reach import reaching
from verify.reading.meaning.scope import Scope
from verify.reading.notation.rewriting import listed, unwrapped
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Node, Operator, Sum


def same_extreme(scope: Scope, sign: str, *sides: Node) -> Term | None:
    """min f = min g over the same variable holds if f = g, though not only then."""
    left, right = (
        reaching(scope, side).terms[0]
        if isinstance(side, Sum) and side.signs[0] == "+" and is_extreme(scope, side.terms[0])
        else side
        for side in sides
    )
    if not (isinstance(left, Operator) and isinstance(right, Operator) and is_extreme(scope, left)):
        return None
    if (left.name, left.sub, sign) != (right.name, right.sub, "="):
        return None
    scope.unsure.append("functions that differ may have the same optimum")
    scope.notes.append(f"the functions under {left.name} are compared")
    return related(scope, "=", scope.value(left.body), scope.value(right.body))


def is_extreme(scope: Scope, node: Node) -> bool:
    if not isinstance(node, Operator) or node.name not in ("min", "max", "sup", "inf"):
        return False
    variables = optimum_variables(node)
    sides = (side for variable in variables for side in getattr(variable, "sides", (variable,)))
    return not any(map(scope.alphabet.is_index, sides))


def optimum(scope: Scope, side: Node) -> Operator | None:
    side = unwrapped(side)
    if isinstance(side, Sum) and side.signs[0] == "+" and _is_optimum(side.terms[0]):
        side = reaching(scope, side).terms[0]
    return side if isinstance(side, Operator) and _is_optimum(side) else None


def _is_optimum(node: Node) -> bool:
    return isinstance(node, Operator) and node.name in ("argmin", "argmax")


def optimum_variables(node: Operator) -> tuple[Node, ...]:
    sub = node.sub.sides[0] if isinstance(node.sub, Chain) and node.sub.relations[0].sign == "in" else node.sub
    return () if sub is None else listed(unwrapped(sub))


def _objective(scope: Scope, node: Operator) -> tuple[list[Term], Term]:
    """The variables and what is least at the optimum."""
    whole_space = not isinstance(node.sub, Chain) or r"\mathbb{R}" in spell(node.sub)
    if not optimum_variables(node) or not whole_space:
        raise UnsupportedError("only an optimum over all values of named variables is checked")
    forms = [parameter_form(scope, variable)[0] for variable in optimum_variables(node)]
    outer = scope.stance
    scope.stance = replace(outer, opaque=outer.opaque | {form.ident.plain for form in forms})
    try:
        variables, value = [named_value(scope, form) for form in forms], scope.value(node.body)
    finally:
        scope.stance = outer
    if not value.is_scalar or any(variable.op != "symbol" for variable in variables):
        raise UnsupportedError("only a scalar is minimised, and only over whole symbols")
    return variables, value if node.name in ("argmin", "min", "inf") else -value


def same_optimum(scope: Scope, sign: str, sides: Sequence[Node], optima: Sequence[Operator | None]) -> Term:
    if sign != "=":
        raise UnsupportedError("only the equality of optima is checked")
    scope.notes.append("an optimum is taken over all values")
    objectives = [_objective(scope, node) for node in optima if node is not None]
    fresh = scope.sizes.fresh
    (variables, first), (others, second) = objectives[0], objectives[-1]
    if [fresh(v) for v in variables] != [fresh(v) for v in others]:
        raise UnsupportedError("the two optima are over different variables")
    if len(objectives) == 2:
        exact = Option(True, "the optimum of a quadratic is worked out", 0.1)
        values, variable = (fresh(first), fresh(second)), fresh(variables[0])
        quadratic = len(variables) == 1 and all(_is_quadratic(value, variable) for value in values)
        if quadratic and scope.choices.choose("exact optimum", [Option(False), exact]):
            return eq(*(_vertex(scope, value, variable) for value in values))
        scope.unsure.append(Overstated("functions that rank points differently may have the same optimum"))
        return _increasing_image(scope, list(map(fresh, variables)), *values)
    if len(variables) > 1:
        raise UnsupportedError("an optimum over several variables is not checked")
    variable, point = algebra.alike(scope, "equate", variables[0], scope.value(sides[optima[0] is not None]))
    if variable in point.free:
        scope.unsure.append(f"the optimum is given in terms of {variable.name} itself")
    return minimises(point, fresh(first), variable)


def _increasing_image(scope: Scope, variables: list[Term], first: Term, second: Term) -> Term:
    """Two objectives have the same minimisers if they rank any two points alike."""
    others = {variable: dummy(scope, variable, variable.name) for variable in variables}
    return iff(first <= substitute(first, others), second <= substitute(second, others))


def _is_quadratic(value: Term, variable: Term) -> bool:
    return value.is_scalar and variable.shape.is_column and degree_in(value, variable) == 2


def _vertex(scope: Scope, value: Term, variable: Term) -> Term:
    """Where a quadratic is least, if it has one such point. One step of Newton's method reaches it from anywhere."""
    origin = filled("zeros", variable.shape)
    slope, curvature = derivative(value, variable, origin), derivative(derivative(value, variable), variable, origin)
    point = -algebra.times(scope, algebra.inverse(scope, curvature), slope)
    return cases((point, curvature > 0 if curvature.is_scalar else definite(curvature)))


def of_quadratic(scope: Scope, node: Operator) -> Term:
    """Its least or greatest value, or the point where it takes that."""
    forms = [scope.alphabet.form(variable) for variable in optimum_variables(node)]
    if len(forms) != 1 or forms[0] is None or (isinstance(node.sub, Chain) and r"\mathbb{R}" not in spell(node.sub)):
        raise UnsupportedError(f"only {node.name} over all values of one variable is checked")
    variable = dummy(scope, named_value(scope, forms[0]), forms[0].latex)
    with scope.binding({forms[0]: variable}):
        value = scope.sizes.fresh(scope.value(node.body))
    variable = scope.sizes.fresh(variable)
    if not _is_quadratic(value, variable):
        raise UnsupportedError(f"only {node.name} of a quadratic is checked")
    scope.notes.append("an optimum is taken over all values")
    scope.guessed = True
    lowest = node.name in ("min", "inf", "argmin")
    if _is_optimum(node):
        return _vertex(scope, value if lowest else -value, variable)
    origin = filled("zeros", variable.shape)
    slope, curvature = derivative(value, variable, origin), derivative(derivative(value, variable), variable, origin)
    gain = algebra.chained(scope, [algebra.transposed(slope), algebra.inverse(scope, curvature), slope]) / 2
    bowl = curvature if lowest else -curvature
    return cases((substitute(value, {variable: origin}) - gain, bowl > 0 if bowl.is_scalar else definite(bowl)))
