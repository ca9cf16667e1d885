"""Where a term is evaluated, and how: each is compiled once, by its operator's rule, to a function of a scope."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import Any, TypeAlias

from flint import fmpq

from derivations.terms import Shape, Size, Term, from_size
from verify.checking.evaluator.arithmetic import ONE, Jet, Value, as_matrix, height
from verify.checking.evaluator.limits import MAX_SIDE, Budget, check_bits, check_side
from verify.checking.evaluator.truth import Undefined

Code: TypeAlias = Callable[["Scope"], Any]
RULES: dict[str, Callable[[Term], Code]] = {}

_SLOTS = count()
_CHEAP = frozenset({"named", "neg", "transpose", "entry", "index", "not"})
_SMALL_TERM = 200  # leaves, below which sums and products cannot make a number unmanageable


@cache
def slot(key: Hashable) -> int:
    """The place in a scope of a symbol, or of the unspecified function of a name."""
    return next(_SLOTS)


@dataclass(frozen=True)
class Distribution:
    """Finitely many outcomes, each with its probability and a value for every random symbol."""

    probabilities: tuple[fmpq, ...] = (ONE,)
    outcomes: tuple[Mapping[int, Value], ...] = ({},)


class Scope:
    """Values by slot. Results are remembered in the outermost scope that settles them, so loops do not repeat them."""

    __slots__ = ("bound", "budget", "distribution", "memory", "parent", "values")

    def __init__(
        self,
        values: dict[int, Value],
        distribution: Distribution = Distribution(),
        budget: Budget | None = None,
    ) -> None:
        self.values, self.distribution, self.budget = values, distribution, budget or Budget()
        self.memory: dict[Hashable, Any] = {}
        self.parent: Scope | None = None
        self.bound: Mapping[int, Value] = values

    def bind(self, values: Mapping[int, Value]) -> "Scope":
        inner = Scope({**self.values, **values}, self.distribution, self.budget)
        inner.parent, inner.bound = self, values
        return inner

    def home(self, reads: frozenset[int]) -> "Scope":
        """The outermost scope in which these slots have the values that they have here."""
        scope = self
        while scope.parent is not None and reads.isdisjoint(scope.bound):
            scope = scope.parent
        return scope

    def __call__(self, term: Term) -> Any:
        """The value of a term, or the truth of a statement."""
        return compiled(term)(self)


@lru_cache(maxsize=1 << 15)
def _leaves(term: Term) -> int:
    return sum(map(_leaves, term.args)) or 1


def _literal_entries(shape: Shape) -> int:
    """The entries of a matrix whose sides are numbers. Sides that are symbols are drawn small."""
    return min(int(shape.rows) * int(shape.cols), MAX_SIDE**2) if shape.rows.is_Integer and shape.cols.is_Integer else 0


@lru_cache(maxsize=1 << 15)
def compiled(term: Term) -> Code:
    code = RULES[term.op](term)
    if not term.args or term.op in _CHEAP:
        return code
    reads = frozenset(map(slot, term.free))
    is_matrix = not term.is_statement and not term.is_scalar
    may_swell = not term.is_statement and _leaves(term) > _SMALL_TERM
    base_cost = 1 + sum(_literal_entries(arg.shape) for arg in term.args if not arg.is_statement) // 4

    def remembered(scope: Scope) -> Any:
        home = scope if scope.parent is None or not reads.isdisjoint(scope.bound) else scope.home(reads)
        if (result := home.memory.get(code)) is None:
            plain = result = home.memory[code] = code(home)
            cost = base_cost
            while type(plain) is Jet:
                cost, plain = cost * (2 + len(plain.partials)), plain.value
            if is_matrix:
                cost += cost * plain.nrows() ** 2 * plain.ncols() // (64 * base_cost)
            home.budget.charge(cost)
            if may_swell:
                check_bits(bits := height(result))
                home.budget.charge(cost * (bits >> 8))
        return result

    return remembered


def compiled_matrix(term: Term) -> Code:
    code = compiled(term)
    return (lambda scope: as_matrix(code(scope))) if term.is_scalar else code


def compiled_integer(term: Term) -> Callable[[Scope], int]:
    if term.op == "number":
        number = int(term.data)
        return lambda scope: number
    if term.op in ("index", "size"):
        place = slot(term)
        return lambda scope: int(scope.values[place].p)
    code = compiled(term)
    return lambda scope: int(code(scope).p)


@lru_cache(maxsize=1 << 10)
def compiled_side(size: Size) -> Callable[[Scope], int]:
    code = compiled_integer(from_size(size))

    def side(scope: Scope) -> int:
        if (length := code(scope)) < 1:
            raise Undefined("a matrix with no entries")
        check_side(length)
        return length

    return side


@lru_cache(maxsize=1 << 12)
def compiled_dimensions(term: Term) -> Callable[[Scope], tuple[int, int]]:
    rows, cols = compiled_side(term.shape.rows), compiled_side(term.shape.cols)
    return lambda scope: (rows(scope), cols(scope))


@lru_cache(maxsize=1 << 12)
def compiled_range(index: Term) -> Callable[[Scope], list[Scope]]:
    """An inner scope for each value of an index."""
    place, (low, high) = slot(index), map(compiled_integer, index.args)

    def scopes(scope: Scope) -> list[Scope]:
        first, last = low(scope), high(scope)
        scope.budget.charge(4 * max(last - first + 1, 0))
        return [scope.bind({place: fmpq(k)}) for k in range(first, last + 1)]

    return scopes
