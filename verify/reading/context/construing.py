"""What a remark means: "u and v are orthonormal" is three hypotheses, and "the hat matrix" is that of X."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from verify.reading.context.declaring import is_of_matrices, members
from verify.reading.context.laws import moments_of
from verify.reading.context.referring import FEATURES, is_capital, is_family, written
from verify.reading.context.state import Context, Hypothesis
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Key
from verify.reading.notation.rewriting import NOWHERE, ONE, TWO, ZERO, unwrapped
from verify.reading.prose.phrases import PRONOUNS
from verify.reading.prose.remarks import Remark, together
from verify.reading.syntax.tree import Group, Name, Node, Script

_LONGEST_LIST = 5  # symbols of which each pair may be related
_SYNONYMS = {
    "a covariance matrix": ("positive semidefinite",),
    "a Hessian": ("symmetric",),
    "white noise": ("uncorrelated", "with mean zero"),
    "a precision matrix": ("positive definite",),
    "a rotation": ("orthogonal", "proper"),
    "a projector": ("idempotent",),
    "a permutation": ("orthogonal", "binary"),
    "a probability": ("between 0 and 1",),
    "a probability vector": ("non-negative", "summing to one"),
    "doubly stochastic": ("row-stochastic", "column-stochastic"),
    "iid": ("independent", "identically distributed"),
}
# What is said of several symbols together, and what that says of each pair.
_MUTUAL = {
    "mutually orthogonal": "orthogonal to",
    "commuting": "commuting with",
    "parallel": "parallel to",
    "of equal length": "as long as",
    "uncorrelated": "uncorrelated with",
    "independent": "independent of",
    "identically distributed": "distributed as",
}
OF_CHANCE = ("uncorrelated", "independent", "identically distributed", "uncorrelated with", "independent of")
# Said of "the inputs" these are about each sample, and of "the features" about each feature.
_OF_LINES = ("of unit length", "orthonormal", "orthogonal", "mutually orthogonal", "one-hot", "linearly independent")
_PROJECTORS = {"P", "H", "M", r"\Pi"}
_OF_CAPITALS = ("a covariance matrix", "a Hessian")
FITTED = ("the estimate", "the residuals", "the fitted values")
PROJECTING = ("the hat matrix", "the residual maker")


def eigenvectors(context: Context, said: Sequence[Remark], owners: Sequence[Node]) -> Iterator[Remark]:
    """The remarks of a sentence, with "eigenvector", "of A" and "eigenvalue λ" joined into one.

    `owners` are the formulas that may be the matrix, where no "of" names it.
    """
    parts = [remark for remark in said if "eigen" in remark.attribute and remark.subject and not remark.negated]
    yield from (remark for remark in said if remark not in parts)
    vectors: list[Node] = []
    values: list[Node] = []
    for remark in parts:
        for item in members(unwrapped(remark.subject or ZERO)):
            scalar = _is_greek(item) if remark.attribute == "an eigenpair" else remark.attribute == "an eigenvalue"
            (values if scalar else vectors).append(item)
    details = [detail for remark in parts for detail in remark.details]
    values += (detail for detail in details if not is_capital(context, detail))
    named = [node for node in details if is_capital(context, node)]
    matrices = {*(named or (node for node in owners if values and is_capital(context, node)))}
    features = not values and any(ident.letter == "X" for ident in context.names(*matrices))  # 特征向量 is that too
    if len(matrices) == 1 and vectors and len(values) in (0, len(vectors)) and len(parts) <= 2 and not features:
        for at, vector in enumerate(vectors):
            found = replace(
                parts[0], subject=vector, attribute="an eigenvector", details=(*matrices, *values[at : at + 1])
            )
            yield found
            if any(remark.attribute == "a unit eigenvector" for remark in parts):
                yield replace(found, attribute="of unit length", details=())
    elif parts:
        yield from (
            replace(parts[0], subject=item, attribute="vector") for item in vectors if not is_capital(context, item)
        )
        yield replace(parts[0], subject=together([*vectors, *values, *matrices] or [ZERO]), attribute="described")


def _is_greek(node: Node) -> bool:
    letter = node.base if isinstance(node, Script) else node
    return isinstance(letter, Name) and letter.text.startswith("\\") and letter.font != "bold"


def _is_counter(context: Context, node: Node) -> bool:
    return context.alphabet.is_index(node) and not any(context.declared(Key(ident)) for ident in context.names(node))


def _is_matrix(context: Context, node: Node) -> bool:
    form = context.alphabet.form(node)
    if form is None or not form.ident.is_capital or form.ident.letter == "I":
        return False
    return form.ident.bold or getattr(context.declared(form.key), "kind", None) is Kind.MATRIX


def _is_vector(context: Context, node: Node) -> bool:
    form = context.alphabet.form(node)
    declared = form and context.declared(form.key)
    return declared.kind in (Kind.COLUMN, Kind.ROW) if declared else not is_capital(context, node)


def meaning_of(context: Context, remark: Remark, subject: Node) -> list[Hypothesis]:
    """Empty if the words cannot be made exact."""
    said = Hypothesis(subject, remark.attribute, details=remark.details, part=remark.part, section=context.section)
    if not (items := members(subject)):
        return []
    if remark.noun not in ("", *PRONOUNS) and said.property in _OF_LINES and not said.part and len(items) == 1:
        samples = "samples" if is_capital(context, subject) and not is_family(context, subject) else ""
        said = replace(said, part="features" if remark.noun in FEATURES else samples)
    if said.part == "each":
        said = replace(said, part="" if remark.noun in FEATURES else "samples")
    if said.property == "a projector" and not {name.letter for name in context.names(subject)} <= _PROJECTORS:
        return []  # a layer's "projection matrix" W is any linear map
    if any(_is_counter(context, item) for item in items) and said.property not in (
        "positive",
        "non-negative",
        "non-zero",
    ):
        return []  # "k is a dummy variable", "observation i has variance σ²"
    if said.property in _OF_CAPITALS and not all(is_capital(context, item) for item in items):
        return []  # of two numbers, a covariance may have either sign
    if said.property == "a Hessian" and not all(_is_array(context, item) for item in items):
        return []  # of a function of one number, it is a number
    if is_of_matrices(said.property) and (capitals := [item for item in items if is_capital(context, item)]):
        said = replace(said, subject=together(capitals))
    names = _SYNONYMS.get(said.property, (said.property,))
    return [each for name in names for each in _spelled_out(context, replace(said, property=name))]


def _is_array(context: Context, item: Node) -> bool:
    """Whether it is bold, declared or anywhere used as a vector or matrix is."""
    form = context.alphabet.form(item)
    if form is None or form.ident.bold or context.declared(form.key) is not None:
        return True
    return context.usage.signs.get(form.key) in (Sign.BESIDE, Sign.TRANSPOSED)


def _spelled_out(context: Context, said: Hypothesis) -> Iterator[Hypothesis]:
    word, items = said.property, members(said.subject)
    vectors = not said.part and all(_is_vector(context, item) for item in items)
    if word in ("orthogonal", "orthonormal") and (vectors or said.part):
        names = ("mutually orthogonal", *["of unit length"] * (word == "orthonormal"))
        if len(items) > 1 or (word == "orthogonal" and (said.part or is_family(context, items[0]))):
            for each in names:
                yield from _spelled_out(context, replace(said, property=each))
        elif word == "orthonormal":
            yield replace(said, subject=items[0])
    elif word == "independent" and said.part in ("rows", "columns") and not context.speaks_of_chance:
        yield from (replace(said, subject=item, property="linearly independent") for item in items)
    elif word in _MUTUAL and len(items) > 1 and not said.part:
        for first, second in combinations(items, 2) if len(items) <= _LONGEST_LIST else ():
            yield replace(said, subject=first, property=_MUTUAL[word], details=(second,))
    elif word in _MUTUAL and word not in OF_CHANCE:
        if word == "mutually orthogonal" and (said.part or is_family(context, items[0])):
            yield replace(said, subject=items[0])
    elif word == "the line" or (word == "the estimate" and _is_line(context, items)):
        for item, each in zip(items, ("the intercept", "the slope"), strict=True) if len(items) == 2 else ():
            yield from _of_line(context, replace(said, subject=item, property=each))
    elif word in ("with mean", "with variance") and len(said.details) > 1:
        paired = len(items) == len(said.details)
        for item, detail in zip(items, said.details, strict=False) if paired or len(items) == 1 else ():
            yield from _completed(context, replace(said, subject=item, details=(detail,)))
    elif word.startswith("summing") and len(items) > 1:
        yield said
    elif word in ("orthogonal to", "commuting with", "uncorrelated with", "independent of"):
        yield from (replace(said, subject=item, details=(other,)) for item in items for other in said.details)
    else:
        for item in items:
            yield from _completed(context, replace(said, subject=item))


def _is_line(context: Context, items: Sequence[Node]) -> bool:
    """Whether two estimates are an intercept and a slope: β₀ and β₁, α and β, or a and b."""
    forms = [context.alphabet.form(item) for item in items]
    marks = [form and (form.key.pattern or form.ident.letter) for form in forms]
    return marks in (["_0", "_1"], [r"\alpha", r"\beta"], ["a", "b"])


def _of_line(context: Context, said: Hypothesis) -> Iterator[Hypothesis]:
    inputs, outputs = (written(context, letters, ("_•", "^•")) for letters in ("xX", "yY"))
    if inputs is not None and outputs is not None and not context.names(said.subject) & context.names(inputs, outputs):
        yield replace(said, details=(inputs, outputs))


def _completed(context: Context, said: Hypothesis) -> Iterator[Hypothesis]:
    """With the details that the words leave to be understood."""
    word = said.property
    if word == "standard normal":
        yield from (
            replace(said, property="with mean", details=(ZERO,)),
            replace(said, property="with variance", details=(ONE,)),
        )
    elif word == "with deviation":
        square = Script(Group("(", said.details[0], ")", span=NOWHERE), None, TWO, span=NOWHERE)
        yield replace(said, property="with variance", details=(square,))
    elif word == "a projection" and said.details:
        yield from _completed(context, replace(said, property="the hat matrix"))
    elif word == "with variance" and _is_matrix(context, said.details[0]):
        yield from (said, replace(said, subject=said.details[0], property="positive semidefinite", details=()))
    elif word == "with mean zero":
        yield replace(said, property="with mean", details=(ZERO,))
    elif word == "unbiased for":
        yield replace(said, property="with mean")
    elif word == "the Cholesky factor":
        yield from (said, replace(said, property="lower triangular", details=()))
    elif word == "with law":
        yield from (replace(each, section=said.section) for each in moments_of(said.subject, said.details[0]))
    elif word in FITTED[1:] and written(context, "X") is None:
        yield from _of_line(context, replace(said, property=f"{word} of a line"))
    elif word in (*FITTED, *PROJECTING):
        found = (*(said.details or [written(context, "X")]), *([written(context, "yY")] * (word in FITTED)))
        details = tuple(node for node in found if node is not None)
        if len(details) == len(found) and not context.names(said.subject) & context.names(*details):
            yield replace(said, details=details)
    elif word in ("the mean", "the sample mean", "the sample variance"):
        families = [
            node
            for each in said.details or filter(None, [context.family])
            for node in members(each)
            if is_family(context, node)
        ]
        if families and not (word == "the mean" and context.speaks_of_chance):
            yield replace(said, property=word.replace("the mean", "the sample mean"), details=(families[0],))
    else:
        yield said
