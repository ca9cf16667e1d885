"""What the context learns from a link, once its role is known."""

from dataclasses import replace

from verify.checking.document.findings import Finding
from verify.checking.document.steps import Step, has_derivative, has_expectation, is_derivative, primed_bracket
from verify.reading.context.declaring import declare_map, space
from verify.reading.context.heads import Head
from verify.reading.context.state import FRESH, Context, Equation, Hypothesis, Life, Slope, word
from verify.reading.context.supposing import distribute
from verify.reading.meaning.readings import Reading
from verify.reading.meaning.statements import optimum_variables
from verify.reading.notation.functions import is_about_function
from verify.reading.notation.kinds import Kind, Sign
from verify.reading.notation.names import Form, Ident
from verify.reading.notation.rewriting import NOWHERE, TWO, is_dots, is_zero, listed, unwrapped
from verify.reading.prose.cues import Cue
from verify.reading.syntax.tree import (
    Chain,
    Derivative,
    Group,
    Items,
    Mark,
    Name,
    Node,
    Operator,
    Relation,
    Unreadable,
    walk,
)

CONSTANTS = ("I", "0", "1")
_CODINGS = ("binary", "signs", "two-valued")  # of labels, which a new set of values replaces
_BRIEF = 3  # names in a side
_KEPT = (
    "lines",
    "∇",
    "norm",
    "powers",
    "bars",
    "diag",
    "deviation",
)  # the questions whose answers become habits, with the layouts


def habits(context: Context, reading: Reading, *, confirmed: bool) -> None:
    context.oblong |= {
        form.ident.plain
        for (form, kind), term in reading.scope.symbols.items()
        if kind is Kind.MATRIX and not term.shape.is_square
    }
    among_arrays = any(not term.is_scalar for term in reading.scope.symbols.values())
    for definition in reading.definitions if confirmed else ():
        definition.made = context.displays
    if confirmed:
        _confirm_declarations(context, reading)
    for question, option in reading.scope.choices.taken.items():
        topic = question[0] if isinstance(question, tuple) else question
        if (topic == "entrywise" or (topic == "size of" and confirmed)) and question in reading.decided:
            context.habits[question] = option.answer
        elif topic == "zeroth" and confirmed and option.answer:
            context.habits[topic] = True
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


def _confirm_declarations(context: Context, reading: Reading) -> None:
    """A declaration stays fresh while links hold under it. Old sizes that a link had to do without are over."""
    outgrown = reading.decided.get("declared sizes") is False
    for (_, kind), term in reading.scope.symbols.items():
        for key in reading.scope.sources.get(term.name, ()):
            declared = context.declarations.get(key)
            if declared is None or declared.kind is not kind:
                continue
            if outgrown and (declared.renewed or not context.is_fresh(declared)):
                context.declarations[key] = replace(declared, rows=None, cols=None)
            elif context.is_fresh(declared) and context.displays - declared.made > FRESH // 2:
                context.declarations[key] = replace(declared, made=context.displays, renewed=True)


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
            return step.sign == "in" and old.property in _CODINGS and context.names(old.subject) == names
        rival = (
            old.life is not Life.STANDING
            and step.setting.cue is Cue.CASE
            and not step.earlier
            and context.names(old.subject) == names
        )
        return rival or (set(old.subject.sides) == sides and (life is Life.STANDING or old.life is not Life.STANDING))

    context.hypotheses = [old for old in context.hypotheses if not is_replaced(old)]
    context.suppose(Hypothesis(_chain(step), life=life))
    for side in (step.left, step.right) if step.sign.startswith(("succ", "prec")) else ():
        form = context.alphabet.form(side)
        if form and form.ident.is_capital and len(names - {Ident("I")}) > 1:  # for links that lack the bounds
            context.suppose(Hypothesis(side, "symmetric", life, section=context.section))


def ranged(context: Context, step: Step) -> None:
    """ "For j = 1, …, n" holds to the end of its paragraph."""
    if any(map(is_dots, walk(step.right))) and not step.setting.standalone:
        context.qualifiers[step.left] = _chain(step)
    elif step.setting.cue is Cue.CASE and not isinstance(step.right, Items):
        supposed(context, step)


def declared(context: Context, step: Step) -> None:
    """∈, ∼, → and ≠."""
    if step.sign == "->":
        declare_map(context, _chain(step))
    elif step.sign == "sim":
        independent = step.link.relation.note.replace(".", "").lower().startswith(("iid", "ind"))
        distribute(context, step.left, step.right, independent=independent)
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


def entangled(context: Context, step: Step) -> None:
    """A link that was not decided may say something of the symbols that only one of its sides has.

    One as short as PQ = Q states a property of its matrices, wherever it stands in a chain.
    """
    left, right = context.names(step.left), context.names(step.right)
    lone = {name for name in left ^ right if not context.definitions.get(name)}
    short = [side for side in (left, right) if len(side) == 1]
    context.note_unread(lone & short[0] if short else (), step.where)
    brief = all(len(list(context.alphabet.forms(side))) <= _BRIEF for side in (step.left, step.right))
    matrices = all(name.is_capital for name in left | right)
    if step.sign == "=" and brief and matrices and left & right and step.earlier and not step.differentiates:
        imposed(context, step)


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
            primes = max(len(x.text) for x in walk(part) if isinstance(x, Mark) and not x.text.strip("'"))
            return listed(bracket.body)[:1] * primes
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
    names = {name for name in context.names(step.left, step.right) if name.letter not in CONSTANTS}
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
    group = 0 if variables else step.formula.text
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
        unsolve(context, names)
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
        context.impose(Equation(step.left, step.right, f"the equation on {step.where}", step.formula.text, root=False))


def unsolve(context: Context, names: set[Ident] | None = None) -> None:
    for name in context.definitions if names is None else names & context.definitions.keys():
        context.definitions[name] = [d for d in context.definitions[name] if not d.solved]


def optimum(context: Context, step: Step, head: Head) -> None:
    """At ŵ = argmin f, the gradient of f vanishes."""
    best = unwrapped(step.right)
    assert isinstance(best, Operator)
    context.note_unread([head.form.ident.plain], step.where)
    context.optima = {head.form.ident.plain: best}
    variables = optimum_variables(best)
    if len(variables) == 1 and not isinstance(best.sub, Chain):
        slope = Operator("nabla", variables[0], None, Group("(", best.body, ")", span=NOWHERE), span=NOWHERE)
        context.serial += 1
        context.slopes = [Slope(slope, slope, variables, step.where, context.serial)]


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
