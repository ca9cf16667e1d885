"""Points that satisfy a set of hypotheses. Claims with the same symbols and hypotheses share them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from derivations.terms import RELATIONS, Claim, Term, conjuncts, substitute
from verify.checking.drawing.conditions import AVERAGES, definitions, flattened, is_exposed, is_random, ordered
from verify.checking.drawing.discrete import Discrete, implied_sizes
from verify.checking.drawing.distributions import Moments, covariance_of, mean_of
from verify.checking.drawing.functions import anchors_of, draw_function, is_smoothness, traits_of
from verify.checking.drawing.plans import Plan, plans
from verify.checking.drawing.recipes import Recipe
from verify.checking.drawing.repair import Repair
from verify.checking.evaluator import Scope, Truth, Undefined, Value
from verify.checking.evaluator.arithmetic import is_exact
from verify.checking.evaluator.limits import Budget
from verify.checking.evaluator.piecewise import Piecewise
from verify.checking.evaluator.scope import Distribution, compiled_dimensions, slot
from verify.checking.evaluator.truth import every

_ARITHMETIC = frozenset(
    {"size", "index", "number", "named", "add", "neg", "mul", "div", "pow", "abs", "min", "max", *RELATIONS}
    | {"and", "or", "not", "implies", "iff"}
)

# Values to start from in place of raw ones, by symbol or by the name of a function.
Starts: TypeAlias = Mapping[Term | str, Value]


@dataclass(frozen=True)
class Point:
    """Values for every symbol and function. `truth` is TRUE, or LIKELY where a hypothesis could not be made certain."""

    recipe: Recipe
    values: Mapping[int, Value]
    distribution: Distribution
    truth: Truth
    models: Mapping[Hashable, Piecewise]  # worked out for the hypotheses, and likely to be needed again

    def scope(self, budget: Budget | None = None) -> Scope:
        scope = Scope(dict(self.values), self.distribution, budget)
        scope.memory.update(self.models)
        return scope

    def __getitem__(self, symbol: Term) -> Value:
        return self.values[slot(symbol)]


@dataclass
class _Draft:
    """A point under construction. Its methods raise Undefined where it cannot be completed."""

    recipe: Recipe
    starts: Starts
    scope: Scope
    truth: Truth = Truth.TRUE

    def raw(self, symbol: Term, copy: str = "") -> Value:
        if symbol in self.starts:
            return self.starts[symbol]
        matrix = self.recipe.matrix(symbol.name + copy, *compiled_dimensions(symbol)(self.scope))
        return matrix[0, 0] if symbol.is_scalar else matrix

    def require(self, truth: Truth) -> None:
        self.truth = min(self.truth, truth)
        if truth < Truth.LIKELY:
            raise Undefined("a hypothesis fails")

    def repaired(self, repair: Repair, scope: Scope, copy: str = "") -> Value:
        value, truth = repair(self.raw(repair.target, copy), scope, self.recipe) or (None, Truth.FALSE)
        self.require(truth)
        return value

    def follow(self, plan: Plan) -> None:
        for repair in plan:
            self.scope.values[slot(repair.target)] = self.repaired(repair, self.scope)


class Sampler:
    """Draws in stages: sizes and indices, functions, what moments depend on, outcomes, other symbols, definitions."""

    def __init__(
        self, symbols: frozenset[Term], given: tuple[Term, ...], functions: tuple[str, ...], anchors: frozenset[Term]
    ) -> None:
        stated = flattened(given, symbols)
        self.symbols = ordered(symbols.union(*(part.free for part in stated)))
        self.defined, others = definitions(stated)
        self.functions = {name: traits_of(name, others) for name in functions}
        others = [part for hypothesis in others for part in conjuncts(hypothesis) if not is_smoothness(part)]
        counted = [part for part in others if _is_discrete(part)]
        self.discrete = Discrete(self.symbols, [*counted, *implied_sizes(others)])
        self.drawn = [s for s in self.symbols if s.op == "symbol" and s not in self.defined]
        self._anchors = [s for s in self.drawn if s in anchors]
        self._random = [s for s in self.symbols if s.op == "random" and s not in self.defined]
        self._stage([part for part in others if part not in counted])
        self._points: dict[Recipe, tuple[Point | None, int]] = {}

    def _stage(self, hypotheses: Sequence[Term]) -> None:
        self._moments = Moments.of([*filter(is_random, hypotheses)], self._random)
        early = {moment(v) for v in self._moments.variables for moment in (mean_of, covariance_of)}
        on_outcomes = [*self._moments.hypotheses, *filter(is_exposed, hypotheses)]
        early.update(s for part in on_outcomes for s in part.free if s.op == "symbol")
        late = [s for s in self.drawn if s not in early]
        due = [h for h in hypotheses if not is_exposed(h) and not h.free.isdisjoint(late)]
        first = [h for h in hypotheses if h not in due and not is_random(h) and not h.free.isdisjoint(early)]
        self._early = plans(ordered(early), [*first, *self._moments.hypotheses])
        self._late = plans(late, due)
        self._checks = [h for h in hypotheses if h not in due and h not in first]
        # What must hold of every outcome falls to the last of its random symbols that is not drawn through moments.
        loose = [v for v in self._random if v not in self._moments.variables]
        pointwise = [h for h in hypotheses if is_exposed(h) and not any(p.op in AVERAGES for p in h.walk())]
        self._supports = [
            Repair(v, [h for h in pointwise if v in h.free and h.free.isdisjoint(loose[k + 1 :])])
            for k, v in enumerate(loose)
        ]

    def draw(self, recipe: Recipe) -> tuple[Point | None, int]:
        """The recipe's point, if it has one, and the work that it took."""
        if recipe not in self._points:
            budget = Budget()
            self._points[recipe] = self.build(recipe, {}, {}, budget), budget.spent
        return self._points[recipe]

    def build(self, recipe: Recipe, chosen: Mapping[Term, int], starts: Starts, budget: Budget) -> Point | None:
        """With some sizes and indices chosen, and some values to start from."""
        base = Scope({}, budget=budget)
        if not self.discrete.draw(recipe, base, chosen):
            return None
        variety = max(len(self._early), len(self._late))
        for turn in dict.fromkeys((recipe.number // 2 % variety if recipe.number % 2 else 0, 0, 1 % variety)):
            try:
                return self._complete(_Draft(recipe, starts, Scope(dict(base.values), budget=budget)), turn)
            except Undefined:
                continue
        return None

    def _complete(self, draft: _Draft, turn: int) -> Point:
        scope, anchors = draft.scope, [draft.raw(symbol) for symbol in self._anchors]
        for name, traits in self.functions.items():
            scope.values[slot(name)] = draft.starts.get(name) or draw_function(name, traits, draft.recipe, anchors)
        draft.follow(self._early[turn % len(self._early)])
        if self._random:
            probabilities, outcomes = self._moments.lay_out(scope, draft.recipe)
            for k, outcome in enumerate(outcomes):
                for repair in self._supports:
                    outcome[slot(repair.target)] = draft.repaired(repair, scope.bind(outcome), f" {k}")
            scope.distribution = Distribution(tuple(probabilities), tuple(outcomes))
            scope.values.update(outcomes[0])
        draft.follow(self._late[turn % len(self._late)])
        for check in self._checks:
            draft.require(every(scope.bind(outcome)(check) for outcome in scope.distribution.outcomes))
        scope.values.update({slot(name): scope(value) for name, value in self.defined.items()})
        models = {key: item for key, item in scope.memory.items() if type(item) is Piecewise}
        return Point(draft.recipe, scope.values, scope.distribution, draft.truth, models)

    def starts_at(self, point: Point) -> dict[Term | str, Value]:
        """The starts that build the point again."""
        starts: dict[Term | str, Value] = {name: point.values[slot(name)] for name in self.functions}
        starts.update((symbol, point[symbol]) for symbol in self.drawn if is_exact(point[symbol]))
        return starts

    def resolved(self, term: Term) -> Term:
        """With the definitions that vary from outcome to outcome written out, so that expectations see them vary."""
        return substitute(term, {name: value for name, value in self.defined.items() if is_exposed(value)})


def _is_discrete(term: Term) -> bool:
    """Whether it is arithmetic on sizes and indices, and so cheap to try on many of them."""
    return all(part.op in _ARITHMETIC for part in term.walk())


def function_names(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(sorted({part.name for term in terms for part in term.walk() if part.op == "call"}))


_shared = lru_cache(maxsize=96)(Sampler)


def sampler_for(claim: Claim, symbols: frozenset[Term] | None = None) -> Sampler:
    """For the claim's hypotheses, and for its free symbols unless others are named."""
    terms = [claim.statement, *claim.given]
    functions = function_names(terms)
    anchors = anchors_of(terms) if functions else frozenset()
    return _shared(claim.free if symbols is None else symbols, claim.given, functions, anchors)
