"""Superscripts that operate: transposes, inverses, roots and powers."""

from derivations.terms import (
    Term,
    apply,
    definite,
    diag,
    exp,
    expm,
    maximum,
    norm,
    pinv,
    sqrt,
)
from verify.reading.meaning import algebra
from verify.reading.meaning.choices import MisfitError, Option, Trust, UnsupportedError
from verify.reading.meaning.positions import position
from verify.reading.meaning.scope import Scope
from verify.reading.meaning.series import limit
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import MINUS_ONE, halves
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Fraction,
    Mark,
    Name,
    Node,
    Number,
    Product,
    Sum,
)


def exponential(scope: Scope, power: Term) -> Term:
    if power.shape.is_vector:
        return exp(power)
    options = [Option(False, "exp acts entry by entry"), Option(True, "exp is the matrix exponential")]
    if "expm" in scope.context.conventions or scope.choices.choose("expm", options):
        return expm(algebra.squared(scope, power, "exponentiate"))
    return exp(power)


def is_transposition(sup: Node) -> bool:
    return (isinstance(sup, Mark) and sup.text in ("transpose", "'")) or (isinstance(sup, Name) and sup.text == "T")


def raised(scope: Scope, base: Term, sup: Node) -> Term:
    """A superscript: a transpose, an inverse or a power."""
    if _transposes(scope, base, sup):
        return algebra.transposed(base)
    if isinstance(sup, Sum) and sup.signs == ("-",) and _transposes(scope, base, sup.terms[0]):
        return algebra.transposed(algebra.inverse(scope, base))
    if sup == MINUS_ONE and (base.is_scalar or not base.shape.is_vector):
        return algebra.inverse(scope, base)
    if isinstance(sup, Mark):
        if sup.text == "+" and base.is_scalar:
            return maximum(base, 0)
        adjoint = Option(True, "† is the conjugate transpose", 1, Trust.NEVER)
        if sup.text == "dagger" and not base.shape.is_vector and scope.choices.choose("†", [Option(False), adjoint]):
            return base.T
        if sup.text in ("+", "dagger") and not base.shape.is_vector:
            return pinv(base)
        raise UnsupportedError(f"the superscript {spell(sup)} has no known meaning here")
    if isinstance(sup, Product) and isinstance(sup.factors[0], Mark) and sup.factors[0].text == "circ":
        return algebra.paired(scope, "pow", base, scope.value(sup.factors[-1]))
    return _power(scope, base, sup)


def _transposes(scope: Scope, base: Term, sup: Node) -> bool:
    if isinstance(sup, Mark) and sup.text == "'" and base.is_scalar and not scope.alphabet.primes_transpose:
        raise UnsupportedError("a prime on a bracket does not say what varies")
    if isinstance(sup, Name) and sup.text in ("t", "H", "h") and not base.is_scalar:
        if sup.text not in scope.alphabet.transposers | scope.alphabet.indices | scope.alphabet.sizes:
            raise UnsupportedError(f"the superscript {sup.text} may be a transpose or a power")
        return sup.text in scope.alphabet.transposers
    if not isinstance(sup, Name) or sup.text != "T":
        return is_transposition(sup)
    if "T" not in scope.alphabet.sizes and scope.context.specials.get(Ident("T")) != "count":
        return True
    if base.is_scalar:
        return scope.choices.either("T on a scalar", False, "T is a transpose", "T is a power")
    return base.shape.is_vector or scope.choices.either("T on a matrix", True, no="T is a power")


def _power(scope: Scope, base: Term, sup: Node) -> Term:
    if not base.shape.is_vector:
        if isinstance(sup, Sum) and is_transposition(sup.terms[0]) and "T" not in scope.alphabet.sizes:
            raise UnsupportedError(f"the superscript {spell(sup)} may be a transpose and an inverse, or a power")
        if halves(sup) and (root := _matrix_root(scope, base)) is not None:
            return root if halves(sup) > 0 else algebra.inverse(scope, root)
        if any(isinstance(part, Fraction) or "/" in getattr(part, "operators", ()) for part in _pieces(sup)):
            raise UnsupportedError("a fractional power of a matrix is not checked")
        return apply("matrix_power", algebra.squared(scope, base, "raise to a power"), limit(scope, sup))
    if not base.is_scalar and scope.alphabet.is_index(sup):
        scope.notes.append("an index over a vector picks an entry")
        return algebra.entry(scope, base, position(scope, sup))
    exponent = scope.value(sup)
    if not exponent.is_scalar:
        raise MisfitError(f"an exponent cannot be {algebra.shown(scope, exponent)}", (exponent,))
    if base.op == "sqrt" and isinstance(sup, Number) and sup.text in ("2", "4", "6") and base.is_scalar:
        return base.args[0] if sup.text == "2" else base.args[0] ** (int(sup.text) // 2)
    if base.is_scalar:
        return scope.sizes.fresh(base) ** scope.sizes.fresh(exponent)
    options = [Option(""), Option("entries", "a vector is raised entry by entry", 2, Trust.AFTER_MISFIT)]
    options.append(Option("length", "the square of a vector is its squared length", 2, Trust.NEVER))
    how = scope.choices.choose("power of a vector", options)
    if not how:
        raise MisfitError(f"cannot raise {algebra.shown(scope, base)} to a power", (base,))
    return algebra.paired(scope, "pow", base if how == "entries" else norm(base), exponent)


def _matrix_root(scope: Scope, matrix: Term) -> Term | None:
    """Of a diagonal matrix, or of a symbol that was made as the square of its root."""
    while matrix.op == "named":
        matrix = matrix.args[0]
    if matrix.op == "diag":
        return diag(sqrt(matrix.args[0]))
    squares = matrix.op == "mul" and matrix.args[0] == matrix.args[1]
    return matrix.args[0] if squares and definite(matrix.args[0]) in map(scope.sizes.fresh, scope.conventions) else None


def _pieces(node: Node) -> tuple[Node, ...]:
    return (node, *node.terms) if isinstance(node, Sum) else (node,)
