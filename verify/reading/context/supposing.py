"""From what is said of a symbol to the hypotheses that the context keeps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from verify.reading.context.declaring import attribute, members, names_in
from verify.reading.context.state import REMEMBERED, Context, Hypothesis, Life
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Form, Ident, Key
from verify.reading.notation.rewriting import NOWHERE, ONE, TWO, ZERO, listed, name, unwrapped
from verify.reading.prose.clauses import PRONOUN
from verify.reading.prose.remarks import Remark, together
from verify.reading.syntax.tree import Group, Name, Node, Script

_LONGEST_LIST = 5  # symbols of which each pair may be related
_SYNONYMS = {
    "a covariance matrix": ("positive semidefinite",),
    "a precision matrix": ("positive definite",),
    "a rotation": ("orthogonal",),
    "a projector": ("idempotent",),
    "a permutation": ("orthogonal", "binary"),
    "a probability": ("between 0 and 1",),
    "a probability vector": ("non-negative", "summing to one"),
    "summing to zero": ("summing to zero",),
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
# The letters that a noun stands for, where the text has not tied it to a symbol.
_USUAL = {
    "xX": "data dataset feature input sample observation predictor regressor covariate design point"
    " 数据 数据集 特征 输入 样本 自变量",
    "y": "label target response outcome 标签 标记 响应 因变量",
    r"\epsilon": "error noise disturbance innovation 误差 误差项 噪声 扰动",
}
_FEATURES = ("feature", "predictor", "regressor", "covariate", "特征", "自变量")
_NOISE = (r"\epsilon", r"\xi")
_FITTED = ("the estimate", "the residuals", "the fitted values")
_PROJECTING = ("the hat matrix", "the residual maker")
# These say more than is kept of them, or are taken in their usual sense, so a failure under them shows less.
_PARTLY = (*_FITTED, *_PROJECTING, "two-valued", "stochastic", "whitened", "the sample variance", "a projector")


def referents(context: Context, remark: Remark) -> list[Node]:
    """What a noun or a pronoun stands for."""
    if remark.noun == PRONOUN:
        return [] if context.topic is None else [context.topic]
    if (called := context.nouns.get(remark.noun)) is not None:
        return [called]
    letters = next((letters for letters, nouns in _USUAL.items() if remark.noun in nouns.split()), None)
    keys = [key for key in context.usage.present if not key.ident.is_decorated and key.pattern in ("", "_•", "^•")]
    wanted = (letters,) if letters != "xX" else tuple(letters)
    keys = [key for key in keys if key.ident.letter in wanted and (key.pattern or key.ident.letter != "x")]
    return [_node(key) for key in sorted(keys)]


def _node(key: Key) -> Node:
    letter, index = name(key.ident.letter, "bold" * key.ident.bold), name("i")
    if key.pattern == "^•":
        return Script(letter, None, Group("(", index, ")", span=NOWHERE), span=NOWHERE)
    return Script(letter, index, span=NOWHERE) if key.pattern else letter


def _written(context: Context, letters: str) -> Node | None:
    """The symbol with one of these letters that the document uses."""
    keys = (Key(Ident(letter, bold=bold)) for letter in letters for bold in (True, False))
    return next((_node(key) for key in keys if key in context.usage.present), None)


def eigenvectors(context: Context, said: Sequence[Remark], others: Sequence[Node]) -> Iterator[Remark]:
    """The remarks of a sentence, with "eigenvector", "of A" and "eigenvalue λ" joined into one."""
    parts = [remark for remark in said if "eigen" in remark.attribute and remark.subject and not remark.negated]
    yield from (remark for remark in said if remark not in parts)
    vectors: list[Node] = []
    values: list[Node] = []
    for remark in parts:
        items = members(unwrapped(remark.subject or ZERO))
        if remark.attribute == "an eigenpair":
            values += (item for item in items if _is_greek(item))
            vectors += (item for item in items if not _is_greek(item))
        else:
            (values if remark.attribute == "an eigenvalue" else vectors).extend(items)
    details = [detail for remark in parts for detail in remark.details]
    values += (detail for detail in details if not _is_capital(context, detail))
    matrices = [*dict.fromkeys(node for node in details or others if _is_capital(context, node))]
    if not matrices:
        matrices = [*dict.fromkeys(node for node in others if _is_capital(context, node))]
    if len(matrices) == 1 and vectors and len(values) in (0, len(vectors)) and len(parts) <= 2:
        for at, vector in enumerate(vectors):
            yield replace(
                parts[0], subject=vector, attribute="an eigenvector", details=(*matrices, *values[at : at + 1])
            )
            if any(remark.attribute == "a unit eigenvector" for remark in parts):
                yield replace(parts[0], subject=vector, attribute="of unit length", details=())
    elif parts:
        yield replace(parts[0], subject=together([*vectors, *values, *matrices] or [ZERO]), attribute="described")


def _is_greek(node: Node) -> bool:
    letter = node.base if isinstance(node, Script) else node
    return isinstance(letter, Name) and letter.text.startswith("\\") and letter.font != "bold"


def _is_capital(context: Context, node: Node) -> bool:
    return any(ident.is_capital for ident in context.names(node))


def _is_vector(context: Context, node: Node) -> bool:
    form = context.alphabet.form(node)
    declared = form and context.declared(form.key)
    return declared.kind in (Kind.COLUMN, Kind.ROW) if declared else not _is_capital(context, node)


def _is_family(context: Context, node: Node) -> bool:
    form = context.alphabet.form(node)
    return form is not None and form.key.is_family


def hypotheses(context: Context, remark: Remark, subject: Node) -> list[Hypothesis]:
    """Empty if the words cannot be made exact."""
    said = Hypothesis(subject, remark.attribute, details=remark.details, part=remark.part, section=context.section)
    if remark.noun and not said.part and not _is_family(context, subject):
        said = replace(said, part="features" if remark.noun in _FEATURES else "samples" * _is_capital(context, subject))
    names = _SYNONYMS.get(said.property, (said.property,))
    return [each for name in names for each in _spelled_out(context, replace(said, property=name))]


def _spelled_out(context: Context, said: Hypothesis) -> Iterator[Hypothesis]:
    word, items = said.property, members(said.subject)
    vectors = not said.part and all(_is_vector(context, item) for item in items)
    if word in ("orthogonal", "orthonormal") and (vectors or said.part):
        names = ("mutually orthogonal", *["of unit length"] * (word == "orthonormal"))
        if len(items) > 1 or (word == "orthogonal" and (said.part or _is_family(context, items[0]))):
            for each in names:
                yield from _spelled_out(context, replace(said, property=each))
        elif word == "orthonormal":
            yield replace(said, subject=items[0])
    elif word in _MUTUAL and len(items) > 1 and not said.part:
        for first, second in combinations(items, 2) if len(items) <= _LONGEST_LIST else ():
            yield replace(said, subject=first, property=_MUTUAL[word], details=(second,))
    elif word in _MUTUAL and not (said.part or _is_family(context, items[0]) or word in _OF_CHANCE):
        return
    elif word.startswith("summing") and len(items) > 1:
        yield said
    elif word in ("orthogonal to", "commuting with", "uncorrelated with", "independent of"):
        yield from (replace(said, subject=item, details=(other,)) for item in items for other in said.details)
    else:
        for item in items:
            yield from _completed(context, replace(said, subject=item))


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
    elif word in (*_FITTED, *_PROJECTING):
        found = (*(said.details or [_written(context, "X")]), *([_written(context, "yY")] * (word in _FITTED)))
        details = tuple(node for node in found if node is not None)
        if len(details) == len(found) and not context.names(said.subject) & context.names(*details):
            yield replace(said, details=details)
    elif word in ("the mean", "the sample mean", "the sample variance"):
        families = [node for node in said.details or context.families[-1:] if _is_family(context, node)]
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
        if hypothesis.property in _MOMENTS:
            _suppose_moment(context, hypothesis, where)
        else:
            _suppose(context, hypothesis)
    if remark.attribute == "centred" and remark.noun and remark.noun in _USUAL["xX"].split():
        context.conventions.add("centred")
    return bool(found)


def _suppose(context: Context, hypothesis: Hypothesis) -> None:
    for node, kind in zip(hypothesis.nodes(), _KINDS.get(hypothesis.property, ()), strict=False):
        form = context.alphabet.form(node)
        fits = kind == "scalar" or (kind == "vector") != _is_capital(context, node)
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


def withdraw(context: Context, remark: Remark, subject: Node) -> None:
    """ "A need not be symmetric" ends that hypothesis."""
    denied = {(each.subject, each.property) for each in hypotheses(context, remark, subject)}
    context.hypotheses = [old for old in context.hypotheses if (old.subject, old.property) not in denied]
    context.moments = [old for old in context.moments if (old.subject, old.property) not in denied]
