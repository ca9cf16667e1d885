"""The gradient, Hessian, stationary point and convexity of a loss, each checked as any claim is."""

from collections.abc import Iterable
from dataclasses import dataclass

from derivations.terms import SYMBOLS, Claim, Term, TermLike, as_term, eq, named, symmetric
from verify.derive import working, writing
from verify.derive.reading import FormulaError, read_problem
from verify.derive.working import Finding, Step

__all__ = ["Derivation", "Finding", "FormulaError", "Step", "derive"]


@dataclass(frozen=True, repr=False)
class Derivation:
    """`loss` is a named term, and `reading` holds the conventions by which a typed formula was read."""

    loss: Term
    variable: Term
    given: tuple[Term, ...]
    gradient: Finding
    hessian: Finding
    stationary_point: Finding
    convexity: Finding
    reading: tuple[str, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.gradient, self.hessian, self.stationary_point, self.convexity

    def text(self) -> str:
        return writing.text(self)

    def markdown(self) -> str:
        return writing.typeset(self, "md")

    def latex(self) -> str:
        return writing.typeset(self, "tex")

    def numpy(self) -> str:
        """The source of a module with `loss`, `gradient`, `hessian` and `stationary_point`, as far as they exist."""
        return writing.numpy(self)

    __repr__ = text
    _repr_markdown_ = markdown


def derive(loss: "str | TermLike", wrt: "str | TermLike", given: "Iterable[str | TermLike]" = ()) -> Derivation:
    """Work out a loss by one of its symbols. Give all three as LaTeX, or all as terms or SymPy expressions.

    Raises `FormulaError` for LaTeX that cannot be read or shaped.
    """
    facts = [given] if isinstance(given, str | Term) else list(given)
    typed = [part for part in (loss, wrt, *facts) if isinstance(part, str)]
    reading: tuple[str, ...] = ()
    if len(typed) == len(facts) + 2:
        value, variable, hypotheses, reading = read_problem(typed[0], typed[1], typed[2:])
    elif typed:
        raise TypeError("give the loss, the variable and the hypotheses all as LaTeX or all as terms")
    else:
        value, variable = as_term(loss), as_term(wrt)
        hypotheses = Claim(eq(value, value), facts).given
    hypotheses = tuple(dict.fromkeys(map(_as_symmetry, hypotheses)))
    if value.op != "named":
        taken = {part.name for part in value.walk() if part.op in (*SYMBOLS, "named", "call")}
        name = next(name for name in ("f", "J", "L", r"\mathcal{L}", r"\mathrm{loss}") if name not in taken)
        value = named(name, value, variable.args[0] if variable.op == "entry" else variable)
    slope = working.find_gradient(value, variable, hypotheses)
    return Derivation(
        value,
        variable,
        hypotheses,
        slope,
        working.find_hessian(value, variable, hypotheses),
        working.find_stationary_point(slope, value, variable, hypotheses),
        working.find_convexity(value, variable, hypotheses),
        reading,
    )


def _as_symmetry(fact: Term) -> Term:
    """A = Aᵀ in the form by which search shortens its results."""
    sides = fact.args if fact.op == "eq" else ()
    return next((symmetric(side) for side in sides if side.T in sides), fact)
