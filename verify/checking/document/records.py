"""What the context learns from a link, once its role is known."""

from dataclasses import replace

from derivations.terms import Term
from verify.checking.document.findings import Finding
from verify.checking.document.steps import Step, has_derivative, has_expectation, is_derivative, primed_bracket
from verify.reading.context.declaring import attribute, declare, declare_map, space
from verify.reading.context.heads import Head
from verify.reading.context.state import Context, Definition, Equation, Hypothesis, Life, Slope, word
from verify.reading.meaning.choices import MisfitError
from verify.reading.meaning.readings import Failure, Reading, Task, readings
from verify.reading.meaning.scope import Scope, Stance
from verify.reading.meaning.statements import optimum_variables
from verify.reading.meaning.symbols import kind_of_term
from verify.reading.notation.functions import is_about_function
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import NOWHERE, TWO, is_dots, is_zero, listed, replaced, unwrapped
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import (
    Call,
    Chain,
    Derivative,
    Group,
    Items,
    Name,
    Node,
    Operator,
    Product,
    Relation,
    Sum,
    Unreadable,
    walk,
)

_NOISE = (r"\epsilon", "e", r"\eta", r"\xi", "u", r"\nu")
_LOSSES = ("J", "L", "E", "l", "f", "Q", "R", "S", "C", r"\ell", r"\mathcal{L}", "RSS", "SSE", "MSE")
_MAPS = ("f", "g", "h", "s", r"\sigma", r"\phi")
_CONSTANTS = ("I", "0", "1")
_KEPT = ("kind", "lines", "∇")  # the questions whose answers become habits, with the layouts
_ATTEMPTS = 12


def habits(context: Context, reading: Reading, *, confirmed: bool) -> None:
    among_arrays = any(not term.is_scalar for term in reading.scope.symbols.values())
    for definition in reading.definitions if confirmed else ():
        definition.made = context.displays
    for question, option in reading.scope.choices.taken.items():
        topic = question[0] if isinstance(question, tuple) else question
        if topic == "entrywise" and question in reading.decided:
            context.habits[question] = option.answer
        elif topic == "kind" and isinstance(question, tuple):
            shown = question in reading.decided or reading.scope.evidence.signs.get(question[1]) is Sign.SCALAR
            if option.answer is not Kind.SCALAR or shown or among_arrays:
                context.habits[question] = option.answer
        elif (
            confirmed
            and (topic in _KEPT or (topic in ("layout", "Jacobian") and reading.scope.layouts == 1))
            and (not any(side.op == "zeros" for side in reading.term.args))
        ):
            context.habits[question] = option.answer


def life_of(step: Step) -> Life:
    setting = step.setting
    if setting.directed == "assume" or setting.cue not in (Cue.CASE, Cue.DERIVE):
        return Life.STANDING
    return Life.CASE if setting.labelled_case else Life.PASSING


def _chain(step: Step) -> Chain:
    return Chain((step.left, step.right), (Relation(step.sign, span=NOWHERE),), span=NOWHERE)


def supposed(context: Context, step: Step) -> None:
    """A hypothesis takes the place of an earlier one that compares the same things."""
    sides, life = {step.left, step.right}, life_of(step)
    forms = [context.alphabet.form(item) for side in sides for item in listed(side) if context.names(item)]
    if life is Life.STANDING and not step.setting.directed and any(form is None or form.sub for form in forms):
        life = Life.CASE  # only a bound on a whole symbol outlasts its section
    names = context.names(step.left, step.right)

    def is_replaced(old: Hypothesis) -> bool:
        if not isinstance(old.subject, Chain):
            return False
        rival = (
            old.life is not Life.STANDING
            and step.setting.cue is Cue.CASE
            and not step.earlier
            and context.names(old.subject) == names
        )
        return rival or (set(old.subject.sides) == sides and (life is Life.STANDING or old.life is not Life.STANDING))

    context.hypotheses = [old for old in context.hypotheses if not is_replaced(old)]
    context.suppose(Hypothesis(_chain(step), life=life))


def ranged(context: Context, step: Step) -> None:
    """ "For j = 1, …, n" holds to the end of its paragraph."""
    if any(map(is_dots, walk(step.right))) and not step.setting.standalone:
        context.qualifiers[step.left] = _chain(step)
    elif step.setting.cue is Cue.CASE and not isinstance(step.right, Items):
        supposed(context, step)


def declare_membership(context: Context, subject: Node, where: Node) -> None:
    if (found := space(where)) is not None:
        for name in context.names(subject):
            context.definitions[name] = [
                d for d in context.definitions.get(name, []) if context.is_fresh(d) or name.is_decorated
            ]
        declare(context, subject, found[0])
        if found[1]:
            attribute(context, subject, found[1])


def declared(context: Context, step: Step) -> None:
    """∈, ∼, → and ≠."""
    if step.sign == "->":
        declare_map(context, _chain(step))
    elif step.sign == "sim":
        _distributed(context, step.left, step.right)
    elif step.sign == "in" and context.alphabet.is_index(step.left):
        ranged(context, step)
    elif step.setting.denied or any(map(is_dots, walk(step.right))) or space(step.right) is not None:
        return
    elif step.sign == "!=":
        simple = all(context.alphabet.form(side) is not None or is_zero(side) for side in (step.left, step.right))
        if (simple and not context.alphabet.is_index(step.left)) or step.setting.cue is Cue.CASE:
            supposed(context, step)
    elif (
        is_about_function(_chain(step)) and step.setting.cue in (Cue.ASSUME, Cue.CASE) and not step.setting.standalone
    ) or (step.sign == "in" and isinstance(step.right, Group) and not step.earlier):
        supposed(context, step)
    else:
        entangled(context, step)


def _distributed(context: Context, subject: Node, law: Node) -> None:
    """ε ∼ N(μ, Σ) makes ε random, with that mean and that covariance."""
    form = context.alphabet.form(subject)
    bracket = law.factors[-1] if isinstance(law, Product) else law
    if form is None:
        return
    context.specials[form.ident.plain] = "random"
    normal = law is bracket or (isinstance(law, Product) and getattr(law.factors[0], "text", "") in ("N", "Normal"))
    context.moments = [old for old in context.moments if form.ident.plain not in context.names(old.subject)]
    if not (normal and isinstance(bracket, Group) and len(listed(bracket.body)) == 2) or form.positions:
        context.note_unread([form.ident.plain], "its distribution")
        return
    inside = Group("[", subject, "]", span=NOWHERE)
    moments = (
        Product((Name("E", "blackboard", span=NOWHERE), inside), ("",), span=NOWHERE),
        Call("var", inside, span=NOWHERE),
    )
    for moment, value in zip(moments, listed(bracket.body), strict=True):
        context.moments.append(Hypothesis(Chain((moment, value), (Relation("=", span=NOWHERE),), span=NOWHERE)))


def entangled(context: Context, step: Step) -> None:
    """A link that was not decided may say something of the symbols that only one of its sides has."""
    left, right = context.names(step.left), context.names(step.right)
    lone = {name for name in left ^ right if not context.definitions.get(name)}
    short = [side for side in (left, right) if len(side) == 1]
    context.note_unread(lone & short[0] if short else (), step.where)


def updated(context: Context, step: Step) -> None:
    context.note_unread(context.names(step.left), step.where)
    for name in context.names(step.left):
        context.definitions[name] = [d for d in context.definitions.get(name, []) if not d.solved]


def intercept(context: Context, form: Form) -> None:
    context.intercepts.add(form.ident.letter.lower())


def variables_of(context: Context, node: Node) -> tuple[Node, ...]:
    """What the first derivative in a node is taken by."""
    for part in walk(node):
        if isinstance(part, Derivative):
            return part.variables
        if (bracket := primed_bracket(part)) is not None:
            return listed(bracket.body)[:1]
        if is_derivative(part) and isinstance(part, Operator):
            if part.sub is not None and not context.alphabet.is_index(part.sub):
                return listed(unwrapped(part.sub)) * (1 + (part.sup == TWO))
            definitions = (
                d for name in sorted(context.names(part.body)) for d in context.definitions.get(name, [])[:1]
            )
            parameters = next((d.parameters for d in definitions if d.parameters), None)
            return (parameters or tuple(context.variables))[:1] * (1 + (part.sup == TWO))
    return ()


def differentiated(context: Context, sides: list[Node], where: str, *, sound: bool) -> None:
    """After a chain that works out a first derivative, its last form may be set to zero."""
    sides = [side for side in sides if not is_zero(side) and not isinstance(side, Unreadable)]
    variables = variables_of(context, sides[0]) if sides else ()
    for variable in variables:
        context.note_variable(variable)
    if len(variables) != 1 or len(sides) < 2 or has_derivative(sides[-1]):
        return
    name = context.names(*variables)
    older = [
        slope
        for slope in context.slopes
        if slope.variables != variables and not _covers(context, slope.variables, variables, name)
    ]
    context.serial += 1
    context.slopes = [*older[-3:], Slope(sides[0], sides[-1], variables, where, context.serial, sound)]


def _covers(context: Context, old: tuple[Node, ...], new: tuple[Node, ...], names: set[Ident]) -> bool:
    """Whether two derivatives are by the same thing, as those by θ and by θⱼ are."""
    forms = [context.alphabet.split(nodes[0])[0] for nodes in (old, new)]
    return context.names(*old) == names and any(
        form is not None and (not form.positions or form.key.is_family) for form in forms
    )


def _is_constraint(context: Context, step: Step) -> bool:
    """It restricts what is given, as QᵀQ = I does, and is not there to be solved."""
    if step.setting.directed == "assume" or has_expectation(step.left):
        return True
    names = {name for name in context.names(step.left, step.right) if name.letter not in _CONSTANTS}
    names = {name for name in names if name.letter not in context.alphabet.sizes}
    if step.setting.cue is Cue.CASE and not step.setting.standalone:
        return not step.differentiates or any(name.is_decorated for name in names)
    return len(names) == 1 and not step.differentiates and (not step.sets_to_zero or step.setting.cue is Cue.ASSUME)


def imposed(context: Context, step: Step, *, root: bool = True) -> None:
    if has_expectation(step.left):
        inside = [part for part in walk(step.left) if isinstance(part, Group)]
        if inside and (form := context.alphabet.form(inside[0].body)) is not None:
            context.specials[form.ident.plain] = "random"
        context.moments.append(Hypothesis(_chain(step)))
        return
    variables = (
        variables_of(context, step.head if has_derivative(step.head) else step.right) if step.differentiates else ()
    )
    group = 0 if variables else step.formula.span.start + 1
    if variables:
        names = context.names(*variables)
        context.equations = [
            e
            for e in context.equations
            if e.constraint
            or (
                e.root
                and e.variables
                and e.variables != variables
                and not _covers(context, e.variables, variables, names)
            )
        ]
        _unsolve(context, names)
    case = root and step.setting.cue is Cue.CASE
    equation = Equation(
        step.left, step.right, f"the equation on {step.where}", group, root, variables=variables, particular=case
    )
    context.impose(
        replace(
            equation, constraint=root and _is_constraint(context, step), life=life_of(step) if case else Life.STANDING
        )
    )


def repeated(context: Context, step: Step) -> Equation | None:
    """The equation that a link only says again, which is then the latest."""
    found = next((e for e in context.equations if {e.left, e.right} == {step.left, step.right}), None)
    if found is not None:
        context.equations.remove(found)
        context.impose(found)
    return found


def derived(context: Context, step: Step, finding: Finding) -> None:
    """What followed from an imposed equation can be followed from in turn."""
    if (
        finding.premises
        and (not step.earlier)
        and (not step.differentiates)
        and (finding.premises.substituting or any(not equation.constraint for equation in finding.premises.equations))
    ):
        context.impose(
            Equation(step.left, step.right, f"the equation on {step.where}", step.formula.span.start + 1, root=False)
        )


def _unsolve(context: Context, names: set[Ident] | None = None) -> None:
    for name in context.definitions if names is None else names & context.definitions.keys():
        context.definitions[name] = [d for d in context.definitions[name] if not d.solved]


def optimum(context: Context, step: Step, head: Head) -> None:
    """At ŵ = argmin f, the gradient of f vanishes."""
    best = unwrapped(step.right)
    assert isinstance(best, Operator)
    context.note_unread([head.form.ident.plain], step.where)
    variables = optimum_variables(best)
    if len(variables) == 1 and not isinstance(best.sub, Chain):
        slope = Operator("nabla", variables[0], None, Group("(", best.body, ")", span=NOWHERE), span=NOWHERE)
        context.serial += 1
        context.slopes = [Slope(slope, slope, variables, step.where, context.serial)]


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
        name.letter in (*_CONSTANTS, r"\delta", r"\pi", *context.alphabet.sizes)
        or name in context.specials
        or "bar" in name.accents
    )
    return (
        not constant
        and word(name) not in context.together
        and not context.definitions.get(name)
        and context.declared(head.form.key) is None
    )


def seen(context: Context, node: Node) -> None:
    words = {word(name) for name in context.names(node)}
    for each in words:
        context.together.setdefault(each, set()).update(words if len(words) < 30 else ())
    for part in walk(node):
        if (
            isinstance(part, Operator)
            and isinstance(part.sub, Chain)
            and (part.sup is not None)
            and isinstance((letter := part.sub.sides[0]), Name)
        ):
            context.ranges[letter.text] = part.sub.sides[-1], part.sup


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


def _is_solved(context: Context, step: Step, head: Head, value: Node) -> bool:
    """A name that is already a variable beside the symbols of its value is solved for, not defined."""
    if head.parameters is not None or any(isinstance(position, Sum) for position in head.form.positions):
        return False
    names = {name for name in context.names(value) if name.letter not in _CONSTANTS}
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
    context.define(definition)
    if head.parameters is not None and kind is Kind.SCALAR and head.form.ident.letter in _LOSSES:
        context.loss = step.left, head.parameters
    context.unread.pop(head.form.ident.plain, None)
    return failure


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
    """g(θᵀx) = 1/(1 + exp(−θᵀx)) defines g, if it is new and the value depends on its argument alone."""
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
    _unsolve(context)


def _shape_of(context: Context, head: Head, bodies: list[Node]) -> tuple[Kind | None, Failure | None]:
    first: Failure | None = None
    for body in bodies[:3]:

        def build(scope: Scope, body: Node = body) -> tuple[Term, list[Term]]:
            value = scope.value(body)
            if value.is_scalar and head.form.ident.bold and head.parameters is None and scope.unspecified:
                raise MisfitError(f"{head.form.latex} is not a scalar", (value,))
            return value, []

        opaque = frozenset(context.names(*(head.parameters or ())))
        stance = Stance(differentiating=has_derivative(body), random=has_expectation(body), opaque=opaque)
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
