"""How a lemma is declared: a function from terms to a statement, whose annotations say which terms it takes."""

from collections.abc import Callable
from inspect import signature
from typing import Annotated

from derivations.kernel.rules import LEMMAS, ProofError, Theorem, cite
from derivations.terms import Term, TermLike, as_term

Scalar = Annotated[Term, "a scalar", lambda term: term.is_scalar]
Column = Annotated[Term, "a column", lambda term: term.shape.is_column]
Square = Annotated[Term, "a square matrix", lambda term: term.shape.is_square]
Matrix = Annotated[Term, "a matrix", lambda term: not term.is_statement]
Variable = Annotated[Term, "a column symbol", lambda term: term.op == "symbol" and term.shape.is_column]
Symbol = Annotated[Term, "a symbol", lambda term: term.op == "symbol"]
Function = Annotated[Term, "a scalar function of the variable", lambda term: term.is_scalar]


def lemma(name: str) -> Callable[[Callable[..., Term]], Callable[..., Theorem]]:
    """Enter a general fact in the table. Calling the result cites it."""

    def enter(state: Callable[..., Term]) -> Callable[..., Theorem]:
        kinds = [parameter.annotation.__metadata__ for parameter in signature(state).parameters.values()]

        def checked(*args: Term) -> Term:
            for arg, (kind, fits) in zip(args, kinds, strict=True):
                if not fits(arg):
                    raise ProofError(f"the lemma {name!r} needs {kind}, not {arg}")
            return state(*args)

        def cited(*args: TermLike) -> Theorem:
            return cite(name, *map(as_term, args))

        if not state.__module__.startswith(f"{__package__}.") or name in LEMMAS:
            raise ProofError("lemmas stand in the kernel's table, each under its own name")
        checked.__dict__["kinds"] = [kind for kind, _ in kinds]
        LEMMAS[name] = checked
        return cited

    return enter
