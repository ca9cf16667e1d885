"""What a catalogue entry is made of. An entry states and argues; only the kernel can call it proved."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from derivations.terms import Claim, Term

if TYPE_CHECKING:
    from derivations.kernel import Theorem


@dataclass(frozen=True)
class Definition:
    """Prose that introduces a `named` term."""

    reason: str
    term: Term


@dataclass(frozen=True)
class Step:
    """One theorem with the reason for it: plain prose, with LaTeX between dollar signs.

    Without a `proof`, the automatic search is asked for one. `result` marks what the entry sets out to show.
    `missing` says what stands in the way of a proof, where there is none.
    """

    reason: str
    claim: Claim
    proof: "Callable[[], Theorem] | None" = None
    result: bool = False
    missing: str = ""


@dataclass(frozen=True)
class Misfit:
    """A known mistake that cannot be stated because its shapes do not fit: `build` raises ShapeError."""

    reason: str
    latex: str
    build: Callable[[], Claim]


@dataclass(frozen=True)
class Comparison:
    """A relation that the output of a `numerics` function must satisfy, up to rounding.

    Data are drawn for the free symbols of `claim` other than `outputs`, so that its hypotheses hold. `run` gets the
    function and the data (floats for scalars, 1-D arrays for columns) and yields values for the outputs: once, or once
    for each iterate. The tolerance grows with the condition number of `conditioning`, and starts from `accuracy`
    where the solver stops short of rounding error.
    """

    solver: str
    claim: Claim
    outputs: tuple[Term, ...]
    run: Callable[[Any, Mapping[Term, Any]], Iterable[Mapping[Term, Any]]]
    conditioning: Term | None = None
    accuracy: float = 0.0


Part = Definition | Step | Misfit | Comparison


@dataclass(frozen=True)
class Derivation:
    """A catalogue entry. `uses` names the entries that it builds on or, for a known mistake, the one it belongs to."""

    id: str
    title: str
    derive: Callable[[], Iterable[Part]]
    uses: tuple[str, ...] = ()
    expected: Literal["holds", "fails"] = "holds"

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(self.derive())

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(part for part in self.parts if isinstance(part, Step))

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return tuple(part for part in self.parts if isinstance(part, Comparison))

    @property
    def results(self) -> tuple[Term, ...]:
        """What the entry shows; each has `.latex()` and `.sympy()`."""
        return tuple(step.claim.statement for step in self.steps if step.result)

    def _repr_latex_(self) -> str:
        return r"$$\begin{gathered}" + r" \\ ".join(result.latex() for result in self.results) + r"\end{gathered}$$"


def derivation(
    id: str, title: str, *, uses: Iterable[str] = ()
) -> Callable[[Callable[[], Iterable[Part]]], Derivation]:
    """Make an entry of a function that yields its parts in the order of reading."""
    return lambda derive: Derivation(id, title, derive, tuple(uses))


def mistake(id: str, title: str, *, about: str) -> Callable[[Callable[[], Iterable[Part]]], Derivation]:
    """Make a known mistake of a function that yields the false claim, with what is wrong with it as the reason."""
    return lambda derive: Derivation(id, title, derive, (about,), "fails")
