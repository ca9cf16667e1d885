"""Definitions: whether a name is new, known or solved for, and what the context keeps of it."""

from dataclasses import replace

from derivations.terms import Term
from verify.checking.document.findings import Finding
from verify.checking.document.records import CONSTANTS, derived, habits, imposed, unsolve
from verify.checking.document.steps import (
    Step,
    has_derivative,
    is_contracted,
    random_names,
)
from verify.reading.context.declaring import space
from verify.reading.context.heads import Head, head_of
from verify.reading.context.state import Context, Definition, Hypothesis, Life, word
from verify.reading.meaning.choices import MisfitError
from verify.reading.meaning.readings import Failure, Reading, Task, readings
from verify.reading.meaning.scope import Scope, Stance
from verify.reading.meaning.statements import has_constant
from verify.reading.meaning.symbols import kind_of_term
from verify.reading.notation.kinds import Kind
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE, is_dots, is_zero, replaced, unwrapped
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import (
    Call,
    Case,
    Cases,
    Chain,
    Group,
    Name,
    Node,
    Product,
    Sum,
    walk,
)

_NOISE = (r"\epsilon", "e", r"\eta", r"\xi", "u", r"\nu")


_LOSSES = (
    "J",
    "L",
    "E",
    "l",
    "f",
    "Q",
    "R",
    "S",
    "C",
    "D",
    "F",
    "V",
    "Z",
    r"\ell",
    r"\mathcal{L}",
    "RSS",
    "SSE",
    "MSE",
)


_MAPS = ("f", "g", "h", "s", r"\sigma", r"\phi")


_ATTEMPTS = 12


def is_known(context: Context, head: Head) -> bool:
    """Whether a name has a definition that this use of it would take."""
    name = head.form.ident.plain
    for definition in context.definitions.get(name, []):
        form = definition.form
        if definition.solved or (len(form.sub), form.sample is None) != (len(head.form.sub), head.form.sample is None):
            continue
        if form.key.pattern != head.form.key.pattern and not form.key.is_family:
            continue
        if head.parameters is None:
            return (
                form.ident.bold == head.form.ident.bold
                or form.ident.is_capital
                or (definition.kind is not Kind.SCALAR and not head.form.ident.bold)
            )
        if definition.parameters is not None and _same_arguments(context, definition, head):
            return True
    return False


def _same_arguments(context: Context, definition: Definition, head: Head) -> bool:
    ours, theirs = definition.parameters or (), head.parameters or ()
    if head.form.ident.letter not in ("p", "P", "q") and "|" not in head.separators:
        return len(ours) == len(theirs)
    first, second = (context.alphabet.split(nodes[0])[0] for nodes in (ours, theirs))
    if first is None or second is None:
        return ours[0] == theirs[0]
    return first.ident == second.ident and context.names(*ours) == context.names(*theirs)


def is_particular(context: Context, head: Head) -> bool:
    """R(ŵ), with R and ŵ both known, is a value of R and no new definition of it."""
    defined = {node for d in context.definitions.get(head.form.ident.plain, []) for node in d.parameters or ()}
    for node in head.parameters or ():
        form = context.alphabet.split(node)[0]
        if (
            form is not None
            and node not in defined
            and (context.definitions.get(form.ident.plain) or form.ident.is_decorated)
        ):
            return True
    return False


def is_new(context: Context, head: Head) -> bool:
    name = head.form.ident.plain
    constant = (
        name.letter in (*CONSTANTS, r"\delta", r"\pi")
        or name.letter in context.alphabet.sizes
        or name in context.specials
        or "bar" in name.accents
    )
    forms = [context.alphabet.split(node)[0] for node in head.parameters or ()]
    at_a_point = any(form and (form.positions or context.definitions.get(form.ident.plain)) for form in forms)
    return (
        not constant
        and not (name.letter == r"\sigma" and at_a_point)
        and word(name) not in context.together
        and not context.definitions.get(name)
        and context.declared(head.form.key) is None
    )


def may_be_solved(context: Context, head: Head) -> bool:
    """Whether an equation or a derivative before it has this letter as an unknown."""
    nodes = [
        node for e in context.equations if e.particular or not e.constraint for node in (e.left, e.right, *e.variables)
    ]
    nodes += [variable for slope in context.slopes for variable in slope.variables]
    nodes += context.loss[1] if context.loss else ()
    nodes += [d.bodies[0] for candidates in context.definitions.values() for d in candidates[:1] if d.solved]
    name, names = head.form.ident.plain, context.names(*nodes)
    return name in names or any(other.letter == name.letter and "bar" not in name.accents for other in names)


def is_sought(context: Context, head: Head) -> bool:
    """Whether a name is, but for a hat or a star, what some derivative was taken by."""
    nodes = [variable for equation in context.equations for variable in equation.variables]
    nodes += [variable for slope in context.slopes for variable in slope.variables]
    letters = {name.letter for name in context.names(*nodes, *(context.loss[1] if context.loss else ()))}
    return head.form.ident.letter in letters and "bar" not in head.form.ident.accents


def _is_solved(context: Context, step: Step, head: Head, value: Node) -> bool:
    """A name that is already a variable beside the symbols of its value is solved for, not defined."""
    if head.parameters is not None or any(isinstance(position, Sum) for position in head.form.positions):
        return False
    names = {name for name in context.names(value) if name.letter not in CONSTANTS}
    name, cue = head.form.ident.plain, step.setting.cue
    if cue is Cue.CASE or not (names or any(map(is_dots, walk(value))) or len(list(walk(value))) > 6):
        return True
    if cue is Cue.DEFINE and not step.setting.stationary:
        return False
    varies = name in context.names(*(v for slope in context.slopes for v in slope.variables))
    varies |= step.setting.stationary and context.loss is not None and name in context.names(*context.loss[1])
    return varies or bool(context.together.get(word(name), set()) & {word(other) for other in names} - {word(name)})


def _noise(context: Context, head: Head, value: Node) -> Node | None:
    """The ε of y = Xβ + ε."""
    if head.parameters is not None or head.form.ident.letter not in ("y", "Y", "t", "z") or head.form.ident.accents:
        return None
    last = value.terms[-1] if isinstance(value, Sum) and len(value.terms) > 1 and value.signs[-1] == "+" else None
    form = None if last is None else context.alphabet.form(last)
    return last if form is not None and form.ident.letter in _NOISE and not form.ident.is_decorated else None


def defined(context: Context, step: Step, head: Head, value: Node, *, explicit: bool = False) -> Failure | None:
    """Record a definition. If no reading of it has shapes that fit, say why."""
    later = [side for side in step.later if not is_zero(side)] if value is step.right else []
    bodies = [head.solved(body) for body in (value, *later)]
    kind, failure = _shape_of(context, head, bodies)
    solved = not explicit and _is_solved(context, step, head, value)
    definition = Definition(
        head.form, head.parameters, bodies, step.where, context.section, solved, head.separators, kind
    )
    if (noise := _noise(context, head, value)) is not None and isinstance(value, Sum):
        form = context.alphabet.form(noise)
        assert form is not None
        model = Group("(", Sum(value.terms[:-1], value.signs[:-1], span=NOWHERE), ")", span=NOWHERE)
        rest = Sum((step.left, model), ("+", "-"), span=NOWHERE)
        definition = replace(definition, solved=False, noise=form.ident.plain)
        context.define(replace(definition, form=form, bodies=[rest]))
        context.specials.setdefault(form.ident.plain, "random")
    if head.parameters is not None:
        if context.definitions.get(head.form.ident.plain):
            _lapse(context, head.form.ident.plain)
        for name in context.names(*head.parameters):
            kept = (
                d
                for d in context.definitions.get(name, [])
                if d.section == context.section or d.parameters or name.is_decorated
            )
            context.definitions[name] = list(kept)
        for parameter in head.parameters[:1]:
            context.note_variable(parameter)
    if solved and step.setting.cue is Cue.CASE:
        imposed(context, step)
        return failure
    _singular_values(context, value)
    if not head.form.positions and is_contracted(context, value):
        context.conventions.add("einstein")
    _in_pieces(context, step, definition)
    context.define(definition)
    if head.parameters is not None and kind is Kind.SCALAR and head.form.ident.letter in _LOSSES:
        context.loss = step.left, head.parameters
    context.unread.pop(head.form.ident.plain, None)
    return failure


def _in_pieces(context: Context, step: Step, definition: Definition) -> None:
    """ "f(x) = … for x > 0, and f(x) = … otherwise" is one definition."""
    variables = context.names(*(definition.parameters or ()))
    cases = [
        h
        for h in context.hypotheses
        if h.life is not Life.STANDING and not h.property and variables & context.names(h.subject)
    ]
    stated = [node for node in (*step.conditions, *(h.subject for h in cases[-1:])) if isinstance(node, Chain)]
    stated = [node for node in stated if variables & context.names(node) and space(node.sides[-1]) is None]
    older = context.definitions.get(definition.form.ident.plain, [])[:1]
    earlier = next(
        (d.pieces for d in older if d.parameters == definition.parameters and context.displays - d.made <= 1), ()
    )
    if not variables or not (stated or (earlier and step.setting.otherwise)):
        return
    piece = Case(definition.bodies[0], None if step.setting.otherwise else stated[0], span=NOWHERE)
    definition.pieces = (*earlier, piece)
    if earlier:
        definition.bodies = [Cases(definition.pieces, span=NOWHERE)]
        context.hypotheses = [h for h in context.hypotheses if h not in cases]
        del context.definitions[definition.form.ident.plain][0]


def _singular_values(context: Context, value: Node) -> None:
    """U D Vᵀ, of which nothing else is said, is taken for a thin singular value decomposition."""
    factors = value.factors if isinstance(value, Product) else ()
    forms = [context.alphabet.split(factor)[0] for factor in factors]
    if [form and form.ident.letter for form in forms][::2] != ["U", "V"] or len(forms) != 3:
        return
    said = {name for hypothesis in context.hypotheses for name in context.names(hypothesis.subject)}
    subjects = (*factors[:2], getattr(factors[2], "base", factors[2]))
    if not said & context.names(value) and all(form and context.declared(form.key) is None for form in forms):
        for subject, name in zip(subjects, ("orthonormal", "diagonal", "orthogonal"), strict=True):
            context.suppose(Hypothesis(subject, name))
    context.note_unread(context.names(value), "a decomposition")


def abstracted(context: Context, step: Step) -> tuple[Head, Node] | None:
    """A new function that is defined in passing: by log p(x) = …, or by g(θᵀx) = 1/(1 + exp(−θᵀx))."""
    if isinstance(step.left, Call) and step.left.function in ("log", "ln") and step.left.sub is None:
        head = head_of(context, unwrapped(step.left.argument))
        if head is not None and head.parameters and not is_known(context, head) and not has_constant(step.right):
            return head, Call("exp", Group("(", step.right, ")", span=NOWHERE), span=NOWHERE)
    factors = step.left.factors if isinstance(step.left, Product) and step.left.operators == ("",) else ()
    form = context.alphabet.form(factors[0]) if factors else None
    if form is None or not isinstance(factors[1], Group) or form.ident.plain in context.valued:
        return None
    argument, variable = factors[1].body, Name("z", span=NOWHERE)
    value = replaced(step.right, {argument: variable})
    left_over = context.names(value) - {Ident("z"), Ident("e")}
    if context.definitions.get(form.ident.plain) or left_over or value == step.right or form.ident.letter not in _MAPS:
        return None
    return Head(form, (variable,)), value


def _lapse(context: Context, function: Ident) -> None:
    """When a loss is redefined, what was imposed on the old one and solved from it no longer holds."""
    context.equations = [equation for equation in context.equations if equation.constraint]
    context.slopes = [slope for slope in context.slopes if function not in context.names(slope.head)]
    context.optima = {}
    unsolve(context)


def _shape_of(context: Context, head: Head, bodies: list[Node]) -> tuple[Kind | None, Failure | None]:
    first: Failure | None = None
    for body in bodies[:3]:

        def build(scope: Scope, body: Node = body) -> tuple[Term, list[Term]]:
            value = scope.value(body)
            if value.is_scalar and head.form.ident.bold and head.parameters is None and scope.unspecified:
                raise MisfitError(f"{head.form.latex} is not a scalar", (value,))
            return value, []

        opaque = frozenset(context.names(*(head.parameters or ())))
        stance = Stance(differentiating=has_derivative(body), random=random_names(context, body), opaque=opaque)
        for found in readings(context, Task([body], build, stance), _ATTEMPTS):
            if isinstance(found, Reading):
                if found.trusted:
                    habits(context, found, confirmed=False)
                    if head.parameters is None and not head.form.positions:
                        context.habits["kind", head.form.key] = kind_of_term(found.term)
                fits = first is None or (body is bodies[0] and found.trusted)
                return kind_of_term(found.term), None if fits else first
            if first is None and body is bodies[0] and isinstance(found.error, MisfitError):
                first = found
    return None, first


def also(context: Context, step: Step, head: Head) -> None:
    """Later steps may follow from either side of a refuted link."""
    for definition in context.definitions.get(head.form.ident.plain, [])[:1]:
        if definition.parameters == head.parameters and definition.form.plain == head.form.plain:
            definition.bodies += [head.solved(side) for side in (step.right, *step.later)]
            del definition.bodies[1:-4]


def restated(context: Context, step: Step, head: Head, finding: Finding) -> None:
    """The meaning that a name was shown to have is its newest, whichever definition gave it."""
    reading = finding.passed
    assert reading is not None
    candidates = context.definitions.get(head.form.ident.plain, [])
    if finding.premises:
        derived(context, step, finding)
    if is_particular(context, head) or not candidates:
        return
    if finding.premises or candidates[0] not in reading.definitions:
        later = [head.solved(side) for side in (step.right, *step.later)]
        kind = kind_of_term(reading.term.args[0])
        context.define(
            Definition(head.form, head.parameters, later, step.where, context.section, False, head.separators, kind)
        )
    else:
        candidates[0].section = context.section
        if step.later:
            also(context, step, head)
