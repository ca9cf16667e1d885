"""The symbols that words stand for: "the labels", "they", the X that least squares has in mind."""

from collections.abc import Iterator, Mapping

from verify.reading.context.declaring import members, names_in
from verify.reading.context.state import Context
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Ident, Key
from verify.reading.notation.rewriting import NOWHERE, listed, name
from verify.reading.notation.tidying import tidy
from verify.reading.prose import cues
from verify.reading.prose.clauses import hearing
from verify.reading.prose.phrases import PRONOUNS, SORTS
from verify.reading.prose.remarks import Remark, together
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.words import INLINE
from verify.reading.syntax.tree import Accent, Group, Node, Script, walk

FEATURES = ("feature", "predictor", "regressor", "covariate", "特征", "自变量")
DATA = (
    *FEATURES,
    "data",
    "dataset",
    "input",
    "sample",
    "observation",
    "design",
    "point",
    "数据",
    "数据集",
    "输入",
    "样本",
)
# The letters that a noun stands for, where the text has not tied it to a symbol.
_USUAL = {
    DATA: ("x", "X"),
    ("label", "target", "response", "outcome", "标签", "标记", "响应", "因变量"): ("y",),
    ("error", "noise", "disturbance", "innovation", "误差", "误差项", "噪声", "扰动"): (r"\epsilon",),
}
# What plain nouns mean in notes about least squares and no other estimator.
_OF_LEAST_SQUARES = {"residual": "the residuals", "残差": "the residuals", "fitted value": "the fitted values"}


def is_capital(context: Context, node: Node) -> bool:
    return any(ident.is_capital for ident in context.names(node))


def is_family(context: Context, node: Node) -> bool:
    form = context.alphabet.form(node)
    return form is not None and form.key.is_family


def _node(key: Key) -> Node:
    letter, index = name(key.ident.letter, "bold" * key.ident.bold), name("i")
    if key.pattern == "^•":
        return Script(letter, None, Group("(", index, ")", span=NOWHERE), span=NOWHERE)
    return Script(letter, index, span=NOWHERE) if key.pattern else letter


def _is_plain(key: Key) -> bool:
    return not key.ident.is_decorated and key.pattern in ("", "_•", "^•")


def written(context: Context, letters: str, patterns: tuple[str, ...] = ("",)) -> Node | None:
    """The symbol or family with one of these letters that the document uses."""
    keys = (Key(Ident(each, bold=bold), mark) for each in letters for mark in patterns for bold in (True, False))
    return next((_node(key) for key in keys if key in context.usage.present), None)


def referents(context: Context, remark: Remark) -> list[Node]:
    if remark.noun in PRONOUNS:
        topic = context.topic
        several = topic is not None and (len(listed(topic)) > 1 or is_family(context, topic))
        return [topic] if topic is not None and several == (remark.noun == "they") else []
    if remark.noun in SORTS:
        kinds = (Kind.MATRIX,) if remark.noun == "matrix" else (Kind.COLUMN, Kind.ROW)
        known = (key for key, each in context.declarations.items() if each.kind in kinds and context.is_fresh(each))
        return [] if remark.negated else [_node(key) for key in known if _is_plain(key)]
    usual = next((letters for nouns, letters in _USUAL.items() if remark.noun in nouns), ())
    called = context.nouns.get(remark.noun)
    if called is not None and not {ident.letter for ident in context.names(called)} <= set(usual):
        return [called]
    keys = [key for key in context.usage.present if key.ident.letter in usual and not key.ident.is_decorated]
    keys = [key for key in keys if key.pattern in ("_•", "^•") or (not key.pattern and key.ident.letter != "x")]
    return [called] if called is not None and not keys else list(dict.fromkeys(map(_node, sorted(keys))))


def note_names(context: Context, sentence: Sentence, nodes: Mapping[int, Node]) -> Iterator[Remark]:
    """Learn what nouns and "their" stand for from here on. Some nouns have a meaning too."""
    fitting = "least squares" in context.conventions and "other estimators" not in context.conventions
    for words, places in hearing(sentence.plain).called:
        if named := [place for place in places if place in nodes and names_in(context, nodes[place])]:
            context.nouns[words.rpartition(" ")[2]] = subject = together([nodes[place] for place in named])
            if fitting and words in _OF_LEAST_SQUARES:
                yield Remark(subject, _OF_LEAST_SQUARES[words], named[0])
    if fitting and cues.FITTED.search(sentence.text):
        yield from (Remark(node, "the estimate", None) for node in _hatted(context, sentence))
    items = (item for place, node in nodes.items() if sentence.plain[place] == INLINE for item in members(node))
    if families := [item for item in items if is_family(context, item)]:
        context.family = families[0] if len(context.names(*families)) == 1 else None


def _hatted(context: Context, sentence: Sentence) -> set[Node]:
    """In "the OLS residuals are y − Xβ̂", β̂ is the estimate."""
    parts = (part for parsed in sentence.formulas for each in parsed.statements for part in walk(tidy(each)))
    hats = {part for part in parts if isinstance(part, Accent) and part.kind == "hat"}
    return {hat for hat in hats if getattr(hat.body, "text", "") in (r"\beta", r"\theta", "w")}


def topic_of(context: Context, sentence: Sentence, nodes: Mapping[int, Node]) -> Node | None:
    """What "it" or "they" would stand for next: the symbols of a sentence that only brings in a few of one sort."""
    if any(link.relation.sign == "=" for parsed in sentence.formulas for link in parsed.links):
        return None
    symbols = [node for place, node in nodes.items() if sentence.plain[place] == INLINE]
    forms = [context.alphabet.form(item) for node in symbols for item in members(node)]
    sorts = {form and (form.ident.is_capital, getattr(context.declared(form.key), "kind", None)) for form in forms}
    return together(symbols) if len(sorts) == 1 and None not in sorts else None
