"""From what is said of a symbol to the hypotheses that the context keeps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from verify.reading.context.declaring import attribute, is_of_matrices, members, names_in
from verify.reading.context.laws import moments_of
from verify.reading.context.referring import DATA, FEATURES, is_capital, is_family, written
from verify.reading.context.state import REMEMBERED, Context, Hypothesis, Life
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Key
from verify.reading.notation.rewriting import NOWHERE, ONE, TWO, ZERO, listed, name, unwrapped
from verify.reading.prose.phrases import PRONOUNS
from verify.reading.prose.remarks import Remark, together
from verify.reading.syntax.tree import Group, Name, Node, Script

_LONGEST_LIST = 5  # symbols of which each pair may be related
_SYNONYMS = {
    "a covariance matrix": ("positive semidefinite",),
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
_OF_CHANCE = ("uncorrelated", "independent", "identically distributed", "uncorrelated with", "independent of")
_MOMENTS = (*_OF_CHANCE, "distributed as", "with mean", "with variance")
_OF_DATA: dict[tuple[str, tuple[Node, ...]], str] = {
    ("with mean", (ZERO,)): "centred",
    ("with variance", (ONE,)): "of unit variance",
}
# The kinds that a property gives to its subject and then to its details, where they have none.
_KINDS = {
    "orthogonal to": ("vector",),
    "parallel to": ("vector", "vector"),
    "as long as": ("vector", "vector"),
    "commuting with": ("square", "square"),
    "an eigenvector": ("vector", "square", "scalar"),
    "in the null space of": ("vector", "matrix"),
    "in the range of": ("vector", "matrix"),
    "the inverse": ("square", "square"),
    "the estimate": ("vector", "matrix", "vector"),
    "the hat matrix": ("square", "matrix"),
    "the residual maker": ("square", "matrix"),
    "the centring matrix": ("square",),
    "of unit length": ("vector",),
}
# Properties that exclude one another, or nearly so.
_RIVALS = (
    (("symmetric", "positive definite", "positive semidefinite", "diagonal", "a projection"), ("skew-symmetric",)),
    (("positive definite", "positive semidefinite"), ("negative definite", "negative semidefinite")),
    (("lower triangular", "strictly lower triangular"), ("upper triangular", "strictly upper triangular")),
    (("positive", "non-negative"), ("negative",)),
    (("binary", "two-valued", "one-hot"), ("signs",)),
    (("summing to one", "with an intercept", "one-hot"), ("summing to zero", "centred", "standardised")),
    (("standardised", "of unit variance", "whitened"), ("of unit length", "orthonormal")),
    (("orthogonal to",), ("parallel to",)),
    (("idempotent", "a projection"), ("orthogonal", "involutory")),
)
_UNIQUE = ("the ", "with ")  # a symbol has one meaning, one mean and one variance
_NOISE = (r"\epsilon", r"\xi")
_FITTED = ("the estimate", "the residuals", "the fitted values")
_PROJECTING = ("the hat matrix", "the residual maker")
# These say more than is kept of them, or are taken in their usual sense, so a failure under them shows less.
_PARTLY = (
    "the line",
    *_FITTED,
    *_PROJECTING,
    "two-valued",
    "stochastic",
    "whitened",
    "the sample variance",
    "a projector",
)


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


def hypotheses(context: Context, remark: Remark, subject: Node) -> list[Hypothesis]:
    """Empty if the words cannot be made exact."""
    said = Hypothesis(subject, remark.attribute, details=remark.details, part=remark.part, section=context.section)
    if not (items := members(subject)):
        return []
    if remark.noun not in ("", *PRONOUNS) and not said.part and len(items) == 1 and not is_family(context, items[0]):
        said = replace(said, part="features" if remark.noun in FEATURES else "samples" * is_capital(context, subject))
    if any(_is_counter(context, item) for item in items) and said.property not in (
        "positive",
        "non-negative",
        "non-zero",
    ):
        return []  # "k is a dummy variable", "observation i has variance σ²"
    if is_of_matrices(said.property) and (capitals := [item for item in items if is_capital(context, item)]):
        said = replace(said, subject=together(capitals))
    names = _SYNONYMS.get(said.property, (said.property,))
    return [each for name in names for each in _spelled_out(context, replace(said, property=name))]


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
    elif word in _MUTUAL and word not in _OF_CHANCE:
        if word == "mutually orthogonal" and (said.part or is_family(context, items[0])):
            yield replace(said, subject=items[0])
    elif word == "the line" or (word == "the estimate" and _is_line(context, items)):
        for item, each in zip(items, ("the intercept", "the slope"), strict=True) if len(items) == 2 else ():
            yield from _of_line(context, replace(said, subject=item, property=each))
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
    elif word == "with law":
        yield from (replace(each, section=said.section) for each in moments_of(said.subject, said.details[0]))
    elif word in _FITTED[1:] and written(context, "X") is None:
        yield from _of_line(context, replace(said, property=f"{word} of a line"))
    elif word in (*_FITTED, *_PROJECTING):
        found = (*(said.details or [written(context, "X")]), *([written(context, "yY")] * (word in _FITTED)))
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


def suppose(context: Context, remark: Remark, subject: Node, life: Life, where: str) -> bool:
    """Take a property as given. False if it was not understood after all."""
    found = [replace(each, life=life) for each in hypotheses(context, remark, subject)]
    if remark.attribute in _PARTLY or not found:
        context.note_unread(names_in(context, subject), where)
    for hypothesis in found:
        _end_rivals(context, hypothesis)
        if hypothesis.property in _MOMENTS:
            _suppose_moment(context, hypothesis, where)
        else:
            _suppose(context, hypothesis)
    if remark.attribute == "centred" and remark.noun in DATA:
        context.conventions.add("centred")
    return bool(found)


def _end_rivals(context: Context, new: Hypothesis) -> None:
    """A matrix that is now skew is no longer symmetric: under both it would be zero, and anything would hold."""
    rivals = {
        word
        for sides in _RIVALS
        for ours in sides
        if new.property in ours
        for theirs in sides
        if theirs is not ours
        for word in theirs
    }

    def stays(old: Hypothesis) -> bool:
        same = old.subject == new.subject and old.part == new.part
        restated = old.property == new.property and old.details != new.details and new.property.startswith(_UNIQUE)
        return not same or not (restated or (old.property in rivals and old.details == new.details))

    context.hypotheses = list(filter(stays, context.hypotheses))
    context.moments = list(filter(stays, context.moments))


def _suppose(context: Context, hypothesis: Hypothesis) -> None:
    for node, kind in zip(hypothesis.nodes(), _KINDS.get(hypothesis.property, ()), strict=False):
        form = context.alphabet.form(node)
        fits = kind == "scalar" or (kind == "vector") != is_capital(context, node)
        if form is not None and fits and context.declared(form.key) is None and not hypothesis.part:
            attribute(context, node, kind)
    if hypothesis.part or hypothesis.details or len(listed(hypothesis.subject)) > 1:
        if hypothesis.part in ("rows", "columns"):
            attribute(context, hypothesis.subject, "matrix")
        context.suppose(hypothesis)
    else:
        attribute(context, hypothesis.subject, hypothesis.property, hypothesis.life)


def _suppose_moment(context: Context, hypothesis: Hypothesis, where: str) -> None:
    """Of data, "mean zero" says that they are centred; of noise, that is only so on average."""
    word, forms = hypothesis.property, [context.alphabet.form(node) for node in hypothesis.nodes()]
    chance = context.speaks_of_chance or (forms[0] is not None and forms[0].ident.letter in _NOISE)
    random = forms if word in ("uncorrelated with", "independent of", "distributed as") else forms[:1]
    if not chance and (of_data := _OF_DATA.get((word, hypothesis.details))):
        _suppose(context, replace(hypothesis, property=of_data, details=()))
    elif all(form is not None and _may_be_random(context, form) for form in random):
        for form in filter(None, random):
            context.specials.setdefault(form.ident.plain, "random")
        context.moments = [*(old for old in context.moments[-REMEMBERED:] if old != hypothesis), hypothesis]
    else:
        context.note_unread(context.names(*hypothesis.nodes()), where)


def _may_be_random(context: Context, form: Form) -> bool:
    """ "Independent of θ" says only that θ does not occur."""
    varied = form.ident.plain in context.names(*context.variables) or form.ident.letter in (r"\theta", r"\beta", "w")
    return not (
        varied or context.alphabet.is_index(name(form.ident.letter)) or form.ident.letter in context.alphabet.sizes
    )


def distribute(context: Context, subject: Node, law: Node, *, independent: bool) -> None:
    """ε ∼ N(μ, Σ) makes ε random, with that mean and that covariance."""
    items = [item for item in members(subject) if context.alphabet.form(item) is not None]
    for item in items:
        names, found = context.names(item), moments_of(item, law)
        context.specials |= dict.fromkeys(names, "random")
        context.moments = [
            old for old in context.moments if not names & context.names(old.subject) or old.property in _OF_CHANCE
        ] + found
        known = independent or any(old.subject == item and old.property in _OF_CHANCE for old in context.moments)
        if not found or (is_family(context, item) and not known):
            context.note_unread(names, "its distribution")
    if independent and items:
        suppose(context, Remark(None, "independent", None), together(items), Life.STANDING, "its distribution")


def withdraw(context: Context, remark: Remark, subject: Node) -> None:
    """ "A need not be symmetric" ends that hypothesis."""
    denied = {(each.subject, each.property) for each in hypotheses(context, remark, subject)}
    context.hypotheses = [old for old in context.hypotheses if (old.subject, old.property) not in denied]
    context.moments = [old for old in context.moments if (old.subject, old.property) not in denied]
