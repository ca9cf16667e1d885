"""Drawing the functions that a claim leaves unspecified: convex, concave or smooth where it says so."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from derivations.terms import Term
from verify.checking.drawing.conditions import bare
from verify.checking.drawing.recipes import Recipe, Style
from verify.checking.evaluator.arithmetic import Value, column, dot, entries
from verify.checking.evaluator.functions import Profile, Ridge, RidgeSum

_AT_POINTS = ("minimises", "subgradient", "differentiable", "directional")


@dataclass(frozen=True)
class Traits:
    curvature: int = 0  # 1 for convex, -1 for concave
    strict: bool = False
    smooth: bool = False


def _calls(term: Term, sign: int = 1) -> Iterator[tuple[str, int]]:
    if term.op == "call":
        yield term.name, sign
    for arg in term.args:
        yield from _calls(arg, -sign if term.op == "neg" else sign)


def _unquantified(statement: Term) -> Term:
    while statement.op == "forall":
        statement = statement.body
    return statement


def is_smoothness(hypothesis: Term) -> bool:
    """Whether it says that an unspecified function is differentiable everywhere, which is then true by construction."""
    inner = _unquantified(hypothesis)
    if hypothesis.op != "forall" or inner.op != "differentiable" or (call := bare(inner.body)).op != "call":
        return False
    return all(arg.op in ("symbol", "index") for arg in (*call.args, inner.args[2]))


def traits_of(name: str, hypotheses: Iterable[Term]) -> Traits:
    curvature, strict, smooth = 0, False, False
    for hypothesis in hypotheses:
        inner = _unquantified(hypothesis)
        if inner.op not in ("convex", "strictly_convex", "differentiable"):
            continue
        for sign in (sign for called, sign in _calls(inner.body) if called == name):
            if inner.op == "differentiable":
                smooth = smooth or inner is not hypothesis
            else:
                curvature, strict = sign, strict or inner.op == "strictly_convex"
    return Traits(curvature, strict, smooth)


def anchors_of(terms: Iterable[Term]) -> frozenset[Term]:
    """The symbols that stand for points at which unspecified functions are examined."""
    parts = [part for term in terms for part in term.walk()]
    points = [arg for part in parts if part.op == "call" for arg in part.args]
    points += [part.args[2] for part in parts if part.op in _AT_POINTS]
    return frozenset(filter(None, map(_leading_symbol, points)))


def _leading_symbol(point: Term) -> Term | None:
    point = bare(point)
    return point if point.op == "symbol" else _leading_symbol(point.args[0]) if point.op == "add" else None


def draw_function(name: str, traits: Traits, recipe: Recipe, anchors: Sequence[Value]) -> RidgeSum:
    """With no traits: a cubic half the time, and otherwise a convex or a concave function.

    Half of those with kinks have them all pass through one of the anchors, since that is where claims break.
    """
    kind = recipe.stream(f"function {name}")
    curvature = traits.curvature or kind.choice((0, 0, 0, 1, 1, -1))
    kinked = bool(curvature) and not traits.smooth and not kind.one_in(4)
    style = Style.UNIT if recipe.style in (Style.UNIT, Style.SPARSE) else Style.SMALL

    def ridges(inputs: int, output: int) -> list[Ridge]:
        stream = recipe.stream(f"function {name} {output}")
        fitting = [column(entries(anchor)) for anchor in anchors if len(entries(anchor)) == inputs]
        anchor = stream.choice(fitting) if fitting and kinked and stream.one_in(2) else None
        tilted = stream.one_in(3) if anchor is None else not stream.one_in(4)
        flat = stream.one_in(6 if tilted else 2)  # a tilted function with no squares seldom has a minimum
        counts: dict[Profile, int] = {
            "square": inputs + 1 if traits.strict or not kinked else stream.below(2) if flat else inputs,
            "abs": 1 + stream.below(3) if kinked else 0,
            "cube": 0 if curvature else 3,
            "linear": tilted,
        }

        def ridge(profile: Profile) -> Ridge:
            normal = stream.matrix(Style.UNIT if profile == "linear" else style, inputs, 1)
            offset = stream.number(style) if anchor is None else -dot(normal, anchor)
            weight = fmpq(1 if profile == "linear" else stream.choice((1, 1, 2, 3)))
            return Ridge(weight * (curvature or 1), profile, column([*entries(normal), offset]))

        return [ridge(profile) for profile, count in counts.items() for _ in range(count)]

    return RidgeSum(ridges, piecewise_quadratic=bool(curvature))
