"""What a sentence tells the context before any of its links is checked."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile, pairwise

from verify.reading.context import supposing
from verify.reading.context.construing import eigenvectors
from verify.reading.context.declaring import attribute, declare, introduce, is_kind, members, names_in, space, take
from verify.reading.context.referring import FEATURES, note_names, referents, topic_of
from verify.reading.context.state import FILLED, FRESH, Context, Definition, Hypothesis, Life, where
from verify.reading.notation.functions import optimum
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.tidying import tidy
from verify.reading.prose import cues
from verify.reading.prose.cues import Cue
from verify.reading.prose.remarks import Remark, remarks, subject_of, subjects
from verify.reading.prose.sentences import Sentence
from verify.reading.prose.settings import Setting
from verify.reading.prose.talk import Tag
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
_MOMENTS = ("with mean", "with variance", "white noise")
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_GLOSSED = ("centred", "standardised", "whitened", "two-valued", "stochastic")  # words with more than one sense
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


def _is_at_hand(context: Context, definition: Definition) -> bool:
    """Whether giving a name a shape may go with its definition, and is no fresh start."""
    return context.is_fresh(definition) and context.displays - definition.made <= FRESH // 2


def _declare_member(context: Context, subject: Node, place: Node) -> None:
    if (found := space(place)) is not None:
        for name in context.names(subject):
            context.definitions[name] = [
                d for d in context.definitions.get(name, []) if _is_at_hand(context, d) or name.is_decorated
            ]
        declare(context, subject, found[0])
        if found[1]:
            attribute(context, subject, found[1])


def hear(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Take in its conventions, shapes and properties. `settings` are those of its formulas, by their places."""
    _conventions(context, sentence.text)
    formulas, nodes = dict(zip(sentence.places, sentence.formulas, strict=True)), subjects(sentence)
    owners = [
        node for at, (place, node) in enumerate(nodes.items()) if not at or sentence.text[:place].endswith(" of ")
    ]
    said = list(eigenvectors(context, list(remarks(sentence)), owners))
    _introduce(context, said, formulas, settings)
    _new_functions(context, sentence)
    said += note_names(context, sentence, nodes)
    said += _perpendiculars(context, {place: each for place, each in formulas.items() if not settings[place].denied})
    if not cues.ALSO.search(sentence.text):
        _end_cases(context, said)
        _end_bounds(context, sentence, settings)
    for remark in sorted(said, key=lambda each: (not is_kind(each.attribute), each.attribute.startswith("with "))):
        told = "an earlier sentence" if remark.place is None else where(formulas[remark.place].formula)
        supposed = remark.place is not None and settings[remark.place].cue in _SUPPOSING
        if remark.attribute in _MOMENTS and cues.CHANCE.search(sentence.text):
            _take(context, replace(remark, attribute="random"), supposed, told)
        if remark.attribute in FILLED and remark.place is not None:
            remark = _of_the_value(context, remark, formulas[remark.place])
        if _is_glossed(remark, sentence, settings):
            remark = replace(remark, attribute="described")
        _take(context, remark, supposed, told)
    _optima(context, sentence, settings)
    if nodes or not any(remark.noun for remark in said):
        context.topic = topic_of(context, sentence, nodes)


def _introduce(
    context: Context, said: list[Remark], formulas: Mapping[int, Parsed], settings: Mapping[int, Setting]
) -> None:
    sets = {place: list(_memberships(parsed)) for place, parsed in formulas.items()}
    shaped = [(r.place, r.subject) for r in said if r.attribute in _INTRODUCTIONS and not (r.negated or r.part)]
    shaped += [(place, subject) for place in formulas for subject, among in sets[place][:1] if space(among)]
    for place, subject in shaped:
        if place is not None and subject is not None and settings[place].introduces:
            introduce(context, subject)
    for subject, among in (member for found in sets.values() for member in found):
        _declare_member(context, subject, among)


def _new_functions(context: Context, sentence: Sentence) -> None:
    """ "For a function J" is not about the J of an earlier example."""
    for place, parsed in zip(sentence.places, sentence.formulas, strict=True):
        subject = None if parsed.links else subject_of(parsed)
        lead = sentence.text[max(place - 120, 0) : place]
        if subject is not None and cues.SOME_FUNCTION.search(lead) and cues.INTRODUCING.search(lead):
            for name in names_in(context, subject):
                if context.definitions.get(name):
                    context.forget(name)


def _of_the_value(context: Context, remark: Remark, parsed: Parsed) -> Remark:
    """In "A = I (the identity matrix)" the words are about I. A is bound only as long as the equation holds."""
    values = [tidy(link.right) for link in parsed.links if link.relation.sign == "="]
    return replace(remark, subject=values[-1]) if values and context.alphabet.form(values[-1]) else remark


def _is_glossed(remark: Remark, sentence: Sentence, settings: Mapping[int, Setting]) -> bool:
    """Whether the sentence gives the words a sense of its own, in a formula or by speaking of another estimator."""
    word = remark.attribute
    if not word.startswith("the ") and word not in _GLOSSED:
        return False
    formulas = zip(sentence.places, sentence.formulas, strict=True)
    equations = [place for place, parsed in formulas if any(link.relation.sign == "=" for link in parsed.links)]
    if word.startswith("the "):
        return remark.place in equations or cues.CONVENTIONS["other estimators"].search(sentence.text) is not None
    inline = [settings[place].cue for place in equations if not settings[place].standalone]
    return any(cue is not Cue.DERIVE or (word != "centred" and cues.GLOSSING.search(sentence.text)) for cue in inline)


def _end_cases(context: Context, said: list[Remark]) -> None:
    """ "If A is diagonal" ends "if A is orthogonal"."""
    cases = [r.subject for r in said if r.mood is Tag.IF and r.subject and not is_kind(r.attribute)]
    names = context.names(*cases)
    context.hypotheses = [
        h
        for h in context.hypotheses
        if not (h.life is Life.PASSING and h.property and names & context.names(h.subject))
    ]


def _end_bounds(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """ "For x = 0" ends "for x < 0", with the bounds that were stated under it."""
    if not sentence.places or settings[sentence.places[0]].cue is not Cue.CASE:
        return
    links = sentence.formulas[0].links
    if len(links) != 1 or links[0].relation.sign != "=":
        return
    sides = {tidy(links[0].left), tidy(links[0].right)}
    bounds = [h for h in context.hypotheses if h.life is Life.PASSING and isinstance(h.subject, Chain)]
    ended = list(dropwhile(lambda h: set(getattr(h.subject, "sides", ())) != sides, bounds))
    context.hypotheses = [h for h in context.hypotheses if h not in ended]


def _take(context: Context, remark: Remark, supposed: bool, told: str) -> None:
    word = remark.attribute
    meant = [remark.subject] if remark.subject is not None else referents(context, remark)
    # Features that are "uncorrelated" are columns at right angles as often as they are random.
    of_columns = remark.subject is None and remark.noun in FEATURES and word in ("uncorrelated", "independent")
    if word == "described" or (of_columns and "random" not in map(context.specials.get, context.names(*meant))):
        context.note_unread((name for subject in meant for name in names_in(context, subject)), told)
    elif is_kind(word):
        if remark.subject is not None and not remark.negated:
            take(context, remark, remark.subject)
    elif remark.negated:
        for subject in meant:
            supposing.withdraw(context, remark, subject)
    elif not sum(_suppose(context, remark, subject, supposed, told) for subject in meant) and word in _CONFINING:
        context.adrift = word


def _suppose(context: Context, remark: Remark, subject: Node, supposed: bool, told: str) -> bool:
    """A property of a defined name or of an expression is a hypothesis only if it is supposed, or given as a reason."""
    free, evident = _is_free(context, subject), any(part in remark.attribute for part in _EVIDENT)
    passing = remark.mood is Tag.IF or (remark.mood is Tag.SINCE and not (free or evident))
    named = all(context.alphabet.form(item) for item in members(subject))  # only these outlast their section
    life = Life.PASSING if passing else Life.STANDING if named else Life.CASE
    return (supposed or passing or free) and supposing.suppose(context, remark, subject, life, told)


def _is_free(context: Context, subject: Node) -> bool:
    forms = [context.alphabet.form(item) for item in members(subject)]
    definitions = (d for form in forms if form for d in context.definitions.get(form.ident.plain, ()))
    return all(forms) and not any(d.noise is None for d in definitions)


def _conventions(context: Context, text: str) -> None:
    stated = {name for name, pattern in cues.CONVENTIONS.items() if pattern.search(text)}
    context.conventions |= stated
    if cues.IN_GENERAL.search(text):
        context.lapse(Life.PASSING)
    if cues.OTHERWISE.search(text):
        _take_the_other_case(context)
    if cues.SAME_HYPOTHESES.search(text):
        context.revive()
    if len(layouts := stated & {"numerator", "denominator"}) == 1:
        context.habits |= {"layout": "numerator" in layouts, "Jacobian": "denominator" in layouts}


def _take_the_other_case(context: Context) -> None:
    """ "Otherwise" ends a condition and, if that was one inequality, supposes its opposite."""
    cases = [h for h in context.hypotheses if h.life is Life.PASSING]
    alone = not any(equation.life is Life.PASSING for equation in context.equations)
    context.lapse(Life.PASSING)
    chain = cases[0].subject if len(cases) == 1 and alone else None
    if (
        isinstance(chain, Chain)
        and (sign := _OPPOSITES.get(chain.relations[0].sign))
        and _is_of_numbers(context, chain)
    ):
        opposite = replace(chain, relations=(replace(chain.relations[0], sign=sign),))
        context.suppose(Hypothesis(opposite, life=Life.PASSING))


def _is_of_numbers(context: Context, chain: Chain) -> bool:
    """Of two vectors, neither need be the greater."""
    forms = [form for side in chain.sides if (form := context.alphabet.form(side)) is not None]
    kinds = [getattr(context.declared(form.key), "kind", Kind.SCALAR) for form in forms]
    plain = not any(
        form.ident.bold or (form.key in context.usage.signs and context.usage.signs[form.key] is not Sign.SCALAR)
        for form in forms
    )
    return len(chain.relations) == 1 and plain and all(kind is Kind.SCALAR for kind in kinds)


def _perpendiculars(context: Context, formulas: Mapping[int, Parsed]) -> Iterator[Remark]:
    """u ⊥ v, which of random symbols says that they are independent."""
    for place, parsed in formulas.items():
        for link in parsed.links if not parsed.formula.display else ():
            if link.relation.sign == "perp" and context.alphabet.form(other := tidy(link.right)) is not None:
                word = "independent of" if context.speaks_of_chance else "orthogonal to"
                yield Remark(tidy(link.left), word, place, (other,), mood=Tag.IF)


def _optima(context: Context, sentence: Sentence, settings: Mapping[int, Setting]) -> None:
    """Suppose what "if x minimises f" supposes."""
    for (start, first), (end, second) in pairwise(zip(sentence.places, sentence.formulas, strict=True)):
        point, function = subject_of(first), subject_of(second)
        if point is None or function is None or settings[start].cue not in _SUPPOSING:
            continue
        if (chain := optimum(point, sentence.text[start + 1 : end], function)) is not None:
            context.suppose(Hypothesis(chain, life=Life.PASSING if _is_conditional(sentence, start) else Life.CASE))
