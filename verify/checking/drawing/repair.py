"""Turning a raw value of one symbol into a value that satisfies the hypotheses that fall to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from flint import fmpq

from derivations.terms import Term, eq
from verify.checking.drawing import structures
from verify.checking.drawing.conditions import EQUATIONS, SUPPORTS, Atom, atoms, bare, is_affine, leaves, simplified
from verify.checking.drawing.equations import System
from verify.checking.drawing.recipes import Recipe, Stream, Style
from verify.checking.evaluator import Scope, Truth, Undefined, Value
from verify.checking.evaluator.arithmetic import add, as_matrix, dimensions, entries, height, is_exact, mul, shaped_like
from verify.checking.evaluator.scope import slot

Move = Callable[[], Value]

_SCALES = tuple(fmpq(*pair) for pair in ((1, 2), (-1, 1), (3, 1), (1, 5), (1, 24), (12, 1), (1, 200), (100, 1)))
_LAST_SCALES = (fmpq(1, 5000), fmpq(5000), fmpq(1, 10**6), fmpq(10**6), fmpq(-12), fmpq(0))
_START_BITS = 200  # a repair can double them, and a local search repairs its own results again and again
_OPEN = ("ne", "invertible", "full_column_rank")  # true of almost every value, or of none


class Repair:
    """Tries moves suited to the hypotheses, each followed by solving those that are affine, until all of them hold."""

    def __init__(self, target: Term, conditions: Sequence[Term]) -> None:
        self.target, self.conditions = target, tuple(conditions)
        self._wanted = [*map(simplified, conditions)]
        found = [leaf for part in self._wanted for leaf in leaves(part, target)]
        self._definite = [leaf for leaf in found if leaf.op.startswith("succ") and target in map(bare, leaf.args)]
        if self._definite and any(leaf.op in EQUATIONS for leaf in found):
            self._wanted.append(eq(target, target.T))
        self._affine = {leaf for part in self._wanted for leaf in leaves(part, target) if is_affine(leaf, target)}
        self._hard = {self._kind(leaf) for leaf in found if leaf not in self._affine and leaf not in self._definite}
        self._has_support = any(leaf.op in SUPPORTS for leaf in found)
        self._solved_outright = [self._is_system(part) for part in conditions]

    def _kind(self, leaf: Term) -> str:
        """Scaling a matrix does not make a product of it definite, any more than it makes it invertible."""
        homogeneous = leaf.op == "succ" and leaf.args[1].op == "zeros" and not self.target.is_scalar
        return "invertible" if homogeneous else leaf.op

    def _is_system(self, statement: Term) -> bool:
        """Whether the statement is just affine equations, which a ball can satisfy by construction."""
        if statement.op == "and" or (statement.op == "forall" and statement.bound[0].op == "index"):
            return all(map(self._is_system, statement.args[len(statement.bound) :]))
        return statement.op == "eq" and self.target in statement.free and statement in self._affine

    def _truth(self, value: Value, scope: Scope, enclosed: bool = False) -> Truth:
        inner, result = scope.bind({slot(self.target): value}), Truth.TRUE
        for condition, outright in zip(self.conditions, self._solved_outright, strict=True):
            truth = inner(condition)
            result = min(result, Truth.TRUE if enclosed and outright and truth is Truth.LIKELY else truth)
            if result < Truth.LIKELY:
                break
        return result

    def __call__(self, start: Value, scope: Scope, recipe: Recipe) -> tuple[Value, Truth] | None:
        """The value, and how sure it is that the hypotheses hold of it. A start that satisfies them is kept."""
        try:
            if not self.conditions or self._truth(start, scope) is Truth.TRUE:
                return start, Truth.TRUE
        except Undefined:
            pass
        if not is_exact(start) or height(start) > _START_BITS:
            return None
        stream = recipe.stream(f"repair {self.target.name}")
        at_start = scope.bind({slot(self.target): start})
        wanted = [atom for part in self._wanted for atom in atoms(part, self.target, at_start, stream, {})]
        system = System(self.target, scope, stream)
        rows = system.rows([atom for atom in wanted if atom.leaf in self._affine], start) if self._affine else []
        equations = [row for atom, row in rows if atom.leaf.op in EQUATIONS]
        bounds = [(atom, row) for atom, row in rows if atom.leaf.op not in EQUATIONS]
        if equations:
            system.satisfy(equations, (), start)  # no move can help if this fails
        moves = self._moves(start, wanted, system)
        if len(equations) == 1 and bounds and (recipe.style is Style.CONSTANT or stream.one_in(2)):
            # Weights that must sum to one keep their proportions.
            moves = chain([partial(system.rescaled, [a for a, _ in rows if a.leaf.op in EQUATIONS], start, 1)], moves)
        for move in moves:
            try:
                value, enclosed = system.satisfy(equations, bounds, move()) if rows else (move(), False)
                if (truth := self._truth(value, scope, enclosed)) >= Truth.LIKELY:
                    return (value, truth) if truth is Truth.TRUE else self._confirmed(value, system)
            except Undefined:
                continue
        return None

    def _confirmed(self, value: Value, system: System) -> tuple[Value, Truth]:
        """A likely root of one scalar equation becomes certain as a ball, if the other hypotheses hold throughout."""
        equations = [part for part in self.conditions if part.op == "eq" and part.args[0].is_scalar]
        if (
            self.target.is_scalar
            and len(equations) == 1
            and (ball := system.enclosure(equations[0], value)) is not None
        ):
            inner = system.scope.bind({slot(self.target): ball})
            if all(inner(part) is Truth.TRUE for part in self.conditions if part not in equations):
                return ball, Truth.TRUE
        return value, Truth.LIKELY

    def _moves(self, start: Value, wanted: Sequence[Atom], system: System) -> Iterator[Move]:
        stream, hard = system.stream, self._hard
        if self._definite:
            start = self._gram(start, system.scope, stream)
        yield from (partial(system.minimiser, atom, start) for atom in wanted[:3] if self._is_about_point(atom.leaf))
        if self._affine or self._definite:
            yield lambda: start
        if hard.intersection(_OPEN):
            shift = shaped_like(start, entries(structures.eye(*dimensions(start))))
            yield from (partial(add, start, shift * k) for k in (1, 3))
        if hard.intersection((*EQUATIONS, "not")):
            yield from self._nonlinear(start, [atom for atom in wanted if atom.leaf.op in EQUATIONS], system)
        if hard and self.target.shape.is_square and not self.target.is_scalar and not self._definite:
            yield partial(structures.gram, start, stream, strictly=True)
        bounded = hard.difference(_OPEN, EQUATIONS) or any(leaf.op in ("le", "lt") for leaf in self._affine)
        if bounded or self._definite or (self.target.is_scalar and self._has_support):
            yield from (partial(mul, scale, start) for scale in (*_SCALES, *_LAST_SCALES))

    def _is_about_point(self, leaf: Term) -> bool:
        if leaf.op not in SUPPORTS or any(self.target in slope.free for slope in leaf.args[3:]):
            return False
        return self.target in leaf.args[2].free or all(symbol.op != "symbol" for symbol in leaf.args[2].free)

    def _gram(self, start: Value, scope: Scope, stream: Stream) -> Value:
        """A ⪰ B is met by B + GGᵀ, and B ⪰ A by B - GGᵀ."""
        leaf = min(self._definite, key=lambda leaf: bare(leaf.args[0]) != self.target)
        above = bare(leaf.args[0]) == self.target
        excess = structures.gram(as_matrix(start), stream, strictly=leaf.op == "succ" or stream.one_in(4))
        other = leaf.args[above]
        if not all(slot(symbol) in scope.values and symbol != self.target for symbol in other.free):
            return shaped_like(start, entries(excess))
        return add(scope(other), shaped_like(start, entries(excess if above else -excess)))

    def _rescalings(self, start: Value, affine: Sequence[Atom], hard: Sequence[Atom], system: System) -> Iterator[Move]:
        """For lengths that are given, as those of standardised columns are."""
        if hard and all(atom.leaf.op == "eq" for atom in hard):
            solved, _ = system.satisfy([row for _, row in system.rows(affine, start)], (), start)
            yield from (partial(system.rescaled, hard, solved, degree) for degree in (2, 1))
            yield partial(system.rescaled, hard, structures.orthonormal(start, system.stream), 2)

    def _nonlinear(self, start: Value, equations: Sequence[Atom], system: System) -> Iterator[Move]:
        def structured(structure: structures.Structure) -> Value:
            return shaped_like(start, entries(structure(as_matrix(start), system.stream)))

        if not self.target.is_scalar and self._hard.intersection(("eq", "not")):
            options = structures.ANY_SHAPE + (structures.SQUARE if self.target.shape.is_square else ())
            yield from (partial(structured, structure) for structure in system.stream.rotated(options))
        if not equations:
            return
        hard = [atom for atom in equations if atom.leaf not in self._affine]
        if not self.target.is_scalar:
            yield partial(system.newton, equations, start)
            yield from self._rescalings(start, [atom for atom in equations if atom not in hard], hard, system)
        if hard and hard[0].leaf.args[0].is_scalar:
            yield from (partial(lambda root: root, root) for root in system.roots(hard, start))
        if self.target.is_scalar:
            yield partial(system.newton, equations, start)
            yield from (partial(fmpq, k) for k in system.stream.rotated((0, 1, -1)))
