"""Keeping the hypotheses that words give, and ending those that they replace or deny."""

from dataclasses import replace

from verify.reading.context.construing import FITTED, OF_CHANCE, PROJECTING, meaning_of
from verify.reading.context.declaring import attribute, members, names_in
from verify.reading.context.laws import moments_of
from verify.reading.context.referring import DATA, is_capital, is_family
from verify.reading.context.state import REMEMBERED, Context, Hypothesis, Life
from verify.reading.notation.names import Form
from verify.reading.notation.rewriting import ONE, ZERO, listed, name
from verify.reading.prose.remarks import Remark, together
from verify.reading.syntax.tree import Node, Script

_MOMENTS = (*OF_CHANCE, "distributed as", "with mean", "with variance")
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
    "the Cholesky factor": ("square", "square"),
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
# These say more than is kept of them, or are taken in their usual sense, so a failure under them shows less.
_PARTLY = (
    "a Hessian",
    "the square root",
    "the Cholesky factor",
    "the line",
    *FITTED,
    *PROJECTING,
    "two-valued",
    "stochastic",
    "whitened",
    "the sample variance",
    "a projector",
)


def suppose(context: Context, remark: Remark, subject: Node, life: Life, where: str) -> bool:
    """Take a property as given. False if it was not understood after all."""
    found = [replace(each, life=life) for each in meaning_of(context, remark, subject)]
    if remark.attribute in _PARTLY or not found:
        context.note_unread(names_in(context, subject), where)
    if remark.attribute == "an eigenvector" and isinstance(subject, Script):  # one of several, which may be a basis
        context.note_unread(context.names(subject, *remark.details), where)
    for hypothesis in found:
        _end_rivals(context, hypothesis)
        if hypothesis.property in _MOMENTS:
            _suppose_moment(context, hypothesis, where)
        else:
            _suppose(context, hypothesis)
    if (
        remark.attribute == "centred"
        and remark.noun in DATA
        and not any(each.part for each in found)
        and life is Life.STANDING
    ):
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
            old for old in context.moments if not names & context.names(old.subject) or old.property in OF_CHANCE
        ] + found
        known = independent or any(old.subject == item and old.property in OF_CHANCE for old in context.moments)
        if not found or (is_family(context, item) and not known):
            context.note_unread(names, "its distribution")
    if independent and items:
        suppose(context, Remark(None, "independent", None), together(items), Life.STANDING, "its distribution")


def withdraw(context: Context, remark: Remark, subject: Node) -> None:
    """ "A need not be symmetric" ends that hypothesis."""
    if remark.attribute == "centred":
        context.conventions.discard("centred")
    denied = {(each.subject, each.property) for each in meaning_of(context, remark, subject)}
    context.hypotheses = [old for old in context.hypotheses if (old.subject, old.property) not in denied]
    context.moments = [old for old in context.moments if (old.subject, old.property) not in denied]
