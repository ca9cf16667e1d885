"""The table of notation, cut down to what the notes at hand use."""

from collections.abc import Iterable

from derivations import terms as t
from derivations.catalogue import lasso_notation, notation
from derivations.catalogue.notation import X, i, j, theta
from derivations.catalogue.ridge import e0
from derivations.terms import Term
from verify.notes.model import Table
from verify.notes.scope import declaration, shown_parts

_MEANINGS = notation.MEANINGS | {e0: "the direction of the intercept"} | lasso_notation.MEANINGS
_A, _v, _x = t.matrix("A", notation.n, notation.n), t.vector("v", notation.n), t.scalar("x")
_f = t.named("f", _x, _x)
_GRADIENT = t.derivative(notation.J, theta)

# For each operator that needs explaining, and each kind of norm: how it looks and what it means.
_OPERATORS: dict[object, tuple[str, str]] = {
    "entry": (X[i, j].latex(), "the entry in row $i$ and column $j$"),
    "row": (X[i, :].latex(), "row $i$, which holds the features of one sample"),
    "column": (X[:, j].latex(), "column $j$, which holds one feature of every sample"),
    "transpose": (_A.T.latex(), "the transpose; a vector is a column until it is transposed"),
    "pinv": (t.pinv(_A).latex(), "the pseudo-inverse"),
    "identity": (notation.I.latex(), "the identity matrix, of whatever size fits"),
    "ones": (t.ones(notation.m).latex(), "a column of ones"),
    "diag": (t.diag(_v).latex(), "the diagonal matrix with the entries of $v$"),
    "hadamard": (r"\odot", "the product entry by entry"),
    "eigmax": (f"{t.eigmin(_A).latex()}, {t.eigmax(_A).latex()}", "the least and the greatest eigenvalue"),
    ("norm", 2): (t.norm(_v).latex(), "the Euclidean length"),
    ("norm", 1): (t.norm(_v, 1).latex(), "the sum of the sizes of the entries"),
    ("norm", "inf"): (t.norm(_v, "inf").latex(), "the size of the largest entry"),
    ("norm", "spectral"): (t.norm(_A, "spectral").latex(), "the largest singular value"),
    "derivative": (_GRADIENT.latex(), "the gradient: the column of partial derivatives"),
    "hessian": (t.derivative(_GRADIENT, theta).latex(), "the Hessian: the matrix of second derivatives"),
    "succeq": (r"\succeq", "the left side less the right is positive semidefinite"),
    "succ": (r"\succ", "the left side less the right is positive definite"),
    "subgradient": (rf"\partial {_f.latex()}", "the set of the subgradients of $f$ at $x$"),
    "expect": (t.expect(_v).latex(), "the mean over the noise"),
    "covariance": (t.covariance(_v, _v).latex(), "the covariance matrix over the noise"),
}


def _key(term: Term) -> tuple[str, int]:
    return term.name, len(term.args)


def introduction(name: Term) -> str:
    """The words before a definition that no entry gives."""
    meaning = next((text for term, text in _MEANINGS.items() if _key(term) == _key(name)), None)
    return f"Write ${name.latex()}$ for {meaning}:" if meaning else "Define"


def table(terms: Iterable[Term]) -> Table:
    stated = list(terms)
    parts = [part for term in stated for part in shown_parts(term)] + [part for term in stated for part in term.free]
    names = {_key(part) for part in parts if part.op in ("symbol", "size", "named")}
    operators = {(part.op, part.data) if part.op == "norm" else part.op for part in parts}
    operators |= {"hessian" for part in parts if part.op == "derivative" and part.body.op == "derivative"}
    rows = [
        (declaration(term) if term.op == "symbol" else term.latex(), meaning)
        for term, meaning in _MEANINGS.items()
        if _key(term) in names
    ]
    rows += [row for operator, row in _OPERATORS.items() if operator in operators]
    return Table(("Symbol", "Meaning"), tuple((f"${symbol}$", meaning) for symbol, meaning in rows), (0.24, 0.76))
