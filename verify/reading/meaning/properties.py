"""What is said of functions: f is convex, x minimises f, g ∈ ∂f(x)."""

from collections.abc import Iterator, Sequence

from derivations.terms import ShapeError, Term, convex, minimises, strictly_convex, subgradient
from verify.reading.context.state import Hypothesis
from verify.reading.meaning import algebra
from verify.reading.meaning.applications import parameter_form
from verify.reading.meaning.applying import dummy
from verify.reading.meaning.choices import ReadingError, UnsupportedError
from verify.reading.meaning.definitions import matching, visible
from verify.reading.meaning.hypotheses import closed, used_names
from verify.reading.meaning.scope import Scope
from verify.reading.notation.functions import CONVEXITY, is_about_function
from verify.reading.notation.rewriting import NOWHERE
from verify.reading.syntax import spell
from verify.reading.syntax.tree import Chain, Group, Mark, Node, Operator, Product, Script, children

_CONVEXITY = dict(zip(CONVEXITY, (strictly_convex, convex), strict=True))


def of_functions(scope: Scope, hypotheses: Sequence[Hypothesis]) -> list[Term]:
    """The minimisers and subgradients that the link speaks of, and the convexity of the functions in either."""
    used, found = used_names(scope), []
    for hypothesis in hypotheses:
        chain = hypothesis.subject
        if isinstance(chain, Chain) and is_about_function(chain) and scope.context.names(chain.sides[0]) & used:
            scope.unsure.append(f"it may rest on more than {spell(chain)}")
            try:
                found.append(closed(scope, _membership(scope, chain), set(scope.free_indices.values())))
            except (ReadingError, ShapeError):
                continue
    return [*_convexity(scope, hypotheses, [*scope.sides.values(), *found]), *found]


def _convexity(scope: Scope, hypotheses: Sequence[Hypothesis], terms: Sequence[Term]) -> Iterator[Term]:
    calls = {part.name: part for term in terms for part in term.walk() if part.op == "call"}
    for hypothesis in hypotheses:
        subject = hypothesis.subject.factors[0] if isinstance(hypothesis.subject, Product) else hypothesis.subject
        form = scope.alphabet.form(subject) if hypothesis.property in _CONVEXITY else None
        if form is not None and form.ident.plain in used_names(scope):
            scope.unsure.append(f"it may rest on more than the convexity of {form.latex}")
        call = form and calls.get(form.plain.latex)
        if call and call.is_scalar and len(call.args) == 1:
            call = scope.sizes.fresh(call)
            variable = dummy(scope, call.args[0])
            yield _CONVEXITY[hypothesis.property](call.with_args(variable), variable)


def _membership(scope: Scope, chain: Chain) -> Term:
    member, where = chain.sides
    assert isinstance(where, Operator)
    if where.name != "partial":
        variable, value, point = _function(scope, where.body, member)
        return minimises(point, value if where.name == "argmin" else -value, variable)
    variable, value, point = _function(scope, *_applied(where.body))
    slope, point = algebra.alike(scope, "compare", scope.value(member), point)
    return subgradient(slope, scope.sizes.fresh(value), scope.sizes.fresh(variable), point)


def _applied(node: Node) -> tuple[Node, Node]:
    """The function and the point in f(x), |x| or |·|(x)."""
    if isinstance(node, Product) and len(node.factors) == 2 and isinstance(node.factors[1], Group):
        return node.factors[0], node.factors[1].body
    bars = node.base if isinstance(node, Script) else node
    if isinstance(bars, Group) and bars.open in "|‖":
        return node, bars.body
    raise UnsupportedError(f"the subdifferential of {spell(node)} does not say what varies")


def _function(scope: Scope, function: Node, at: Node) -> tuple[Term, Term, Term]:
    """A new variable, the function of it, and the point."""
    point = scope.sizes.fresh(scope.value(at))
    variable, form = dummy(scope, point), scope.alphabet.form(function)
    meanings = [d for d in visible(scope, form.ident) if matching(scope, d.form, form) is not None] if form else []
    known = next((d.parameters for d in meanings if d.parameters), None)
    if known is not None and len(known) > 1:
        raise UnsupportedError(f"{spell(function)} has several variables")
    moving = known[0] if known else at
    if form is not None:
        function = Product((function, Group("(", moving, ")", span=NOWHERE)), ("",), span=NOWHERE)
    if isinstance(function, Group) and function.open == "|" and point.is_scalar and _is_placeholder(function, at):
        return variable, abs(variable), point
    moved, squared = parameter_form(scope, moving)
    if squared:
        raise UnsupportedError(f"{spell(moving)} is not a variable")
    with scope.binding({moved: variable}):
        value = scope.value(function)
    return scope.sizes.fresh(variable), scope.sizes.fresh(value), scope.sizes.fresh(point)


def _is_placeholder(bars: Group, at: Node) -> bool:
    return all(part == at or isinstance(part, Mark) for part in children(bars))
