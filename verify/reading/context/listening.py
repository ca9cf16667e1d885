"""What a sentence tells the context before any of its links is checked."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from verify.reading.context import supposing
from verify.reading.context.declaring import attribute, declare, introduce, is_kind, members, names_in, space, take
from verify.reading.context.state import Context, Hypothesis, Life, where
from verify.reading.notation.functions import optimum
from verify.reading.notation.rewriting import tidy
from verify.reading.prose import cues
from verify.reading.prose.clauses import hearing
from verify.reading.prose.cues import Cue
from verify.reading.prose.remarks import Remark, remarks, subject_of, subjects, together
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.settings import Setting
from verify.reading.prose.talk import Tag
from verify.reading.prose.words import INLINE
from verify.reading.syntax.tree import Chain, Node, Parsed

# What no standard hypothesis would stand in for, if it is not clear what it is said of.
_CONFINING = (
    "binary",
    "two-valued",
    "signs",
    "one-hot",
    "standardised",
    "whitened",
    "of unit length",
    "orthogonal to",
    "orthogonal",
    "mutually orthogonal",
    "commuting",
    "commuting with",
    "parallel",
    "of equal length",
)
# What is often said of an expression because it follows from how that is made.
_EVIDENT = ("symmetric", "definite", "invertible", "rank", "positive", "negative", "idempotent", "convex", "diagonal")
_INTRODUCTIONS = ("matrix", "vector", "column", "row", "scalar", "shape")


_SUPPOSING = (Cue.DEFINE, Cue.ASSUME, Cue.CASE)


def _memberships(parsed: Parsed) -> Iterator[tuple[Node, Node]]:
    """Each name that is said to lie in a set, with the set. Shapes count for the whole of their sentence."""
    for chain in (node for statement in parsed.statements for node in (statement.body, *statement.conditions)):
        for at, link in enumerate(chain.links) if isinstance(chain, Chain) else ():
            if link.relation.sign == "in" and isinstance(chain, Chain):
                yield from (
                    (tidy(subject), tidy(link.right)) for subject in {0: chain.sides[0], at: link.left}.values()
                )


def _is_conditional(sentence: Sentence, place: int) -> bool:
    return cues.CONDITIONAL.search(sentence.text[max(place - 80, 0) : place]) is not None


def _declare_member(context: Context, subject: Node, place: Node) -> None:
    if (found := space(place)) is not None:
        for name in context.names(subject):
            context.definitions[name] = [
                d for d in context.definitions.get(name, []) if context.is_fresh(d) or name.is_decorated
            ]
        declare(context, subject, found[0])
        if found[1]:
            attribute(context, subject, found[1])


def hear(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Take in its conventions, shapes and properties. `settings` are those of its formulas, by their places."""
    _conventions(context, sentence.text)
    formulas = dict(zip(sentence.places, sentence.formulas, strict=True))
    nodes = subjects(sentence)
    said = list(supposing.eigenvectors(context, list(remarks(sentence)), list(nodes.values())))
    sets = {place: list(_memberships(parsed)) for place, parsed in formulas.items()}
    shaped = [(r.place, r.subject) for r in said if r.attribute in _INTRODUCTIONS and not (r.negated or r.part)]
    shaped += [(place, subject) for place in formulas for subject, among in sets[place][:1] if space(among)]
    for place, subject in shaped:
        if place is not None and subject is not None and settings[place].introduces:
            introduce(context, subject)
    for subject, among in (member for found in sets.values() for member in found):
        _declare_member(context, subject, among)
    _note_names(context, sentence, nodes)
    for remark in sorted(
        said, key=lambda remark: (not is_kind(remark.attribute), remark.attribute.startswith("with "))
    ):
        told = "an earlier sentence" if remark.place is None else where(formulas[remark.place].formula)
        _take(context, remark, remark.place is not None and settings[remark.place].cue in _SUPPOSING, told)
    _optima(context, sentence, settings)
    inline = [node for place, node in nodes.items() if sentence.plain[place] == INLINE]
    if inline or not any(remark.noun for remark in said):
        context.topic = together(inline) if inline and all(names_in(context, node) for node in inline) else None


def _note_names(context: Context, sentence: Sentence, nodes: Mapping[int, Node]) -> None:
    """What nouns and "their" may stand for from here on."""
    for noun, places in hearing(sentence.plain).called:
        if named := [nodes[place] for place in places if place in nodes and names_in(context, nodes[place])]:
            context.nouns[noun] = together(named)
    items = (item for place, node in nodes.items() if sentence.plain[place] == INLINE for item in members(node))
    families = [item for item in items if (form := context.alphabet.form(item)) and form.key.is_family]
    if families:
        context.families = families if len(context.names(*families)) == 1 else []


def _take(context: Context, remark: Remark, supposed: bool, told: str) -> None:
    """A property of a defined name or of an expression is a hypothesis only if it is supposed, or given as a reason."""
    word = remark.attribute
    if remark.subject is not None and word == "described":
        context.note_unread(names_in(context, remark.subject), told)
    elif is_kind(word):
        if remark.subject is not None and not remark.negated:
            take(context, remark, remark.subject)
    else:
        evident = any(part in word for part in _EVIDENT)
        supposed |= remark.mood is Tag.IF or (remark.mood is Tag.SINCE and not evident)
        heard = False
        for subject in [remark.subject] if remark.subject is not None else supposing.referents(context, remark):
            if remark.negated:
                supposing.withdraw(context, remark, subject)
            elif supposed or _is_free(context, subject):
                passing = remark.mood is Tag.IF or (remark.mood is Tag.SINCE and not _is_free(context, subject))
                heard |= supposing.suppose(context, remark, subject, Life.PASSING if passing else Life.STANDING, told)
        if not (heard or remark.negated) and word in _CONFINING:
            context.adrift = word


def _is_free(context: Context, subject: Node) -> bool:
    forms = [context.alphabet.form(item) for item in members(subject)]
    definitions = (d for form in forms if form for d in context.definitions.get(form.ident.plain, ()))
    return all(forms) and not any(d.noise is None for d in definitions)


def _conventions(context: Context, text: str) -> None:
    stated = {name for name, pattern in cues.CONVENTIONS.items() if pattern.search(text)}
    context.conventions |= stated
    if cues.IN_GENERAL.search(text):
        context.lapse(Life.PASSING)
    if cues.SAME_HYPOTHESES.search(text):
        context.revive()
    if len(layouts := stated & {"numerator", "denominator"}) == 1:
        context.habits |= {"layout": "numerator" in layouts, "Jacobian": "denominator" in layouts}


def _optima(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Suppose what "if x minimises f" supposes."""
    for (start, first), (end, second) in pairwise(zip(sentence.places, sentence.formulas, strict=True)):
        point, function = subject_of(first), subject_of(second)
        if point is None or function is None or settings[start].cue not in _SUPPOSING:
            continue
        if (chain := optimum(point, sentence.text[start + 1 : end], function)) is not None:
            context.suppose(Hypothesis(chain, life=Life.PASSING if _is_conditional(sentence, start) else Life.CASE))
