"""Theorems, and the only rules that make them.

A theorem says: for all sizes and all values of its free symbols, if its hypotheses are defined and true, then so is its
conclusion. A statement about random symbols means that it holds surely.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from derivations import terms as t
from derivations.kernel.certificates import Certificate, Problem, is_affirmative, is_evident, open_conditions
from derivations.kernel.conditions import at_most, cautions, conditions
from derivations.kernel.notation import definition
from derivations.terms import Claim, Term, TermLike
from derivations.terms.laws import MOVING_LAW, moves_the_law
from derivations.terms.ranges import never_negative


class ProofError(Exception):
    """A rule does not apply. This never means that the statement is false."""


@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    conclusion: Term
    hypotheses: tuple[Term, ...]
    lemmas: frozenset[str]

    def __init__(self, *args: object, **fields: object) -> None:
        raise ProofError("only the kernel's rules make theorems")

    def __repr__(self) -> str:
        return f"{', '.join(map(str, self.hypotheses))} ⊢ {self.conclusion}"

    def _repr_latex_(self) -> str:
        return Claim(self.conclusion, self.hypotheses)._repr_latex_()


def _derive(
    conclusion: Term,
    premises: Sequence[Theorem] = (),
    adds: Iterable[Term] = (),
    *,
    drops: Term | None = None,
    uses: Iterable[Term] = (),
    binds: Term | None = None,
    lemma: str | None = None,
) -> Theorem:
    _need(conclusion.is_statement and all(type(premise) is Theorem for premise in premises), "not a theorem")
    hypotheses = {t.canonical(h): h for h in (*(h for premise in premises for h in premise.hypotheses), *adds)}
    hypotheses.pop(t.canonical(drops) if drops is not None else t.TRUE, None)
    # An index that drops out of sight was still taken to have a value, so its range must not be empty.
    before = [*uses, *(part for premise in premises for part in (premise.conclusion, *premise.hypotheses))]
    lost = {var for part in before for var in part.free if var.op == "index" and var != binds}
    for var in sorted(lost and lost.difference(t.canonical(conclusion).free, *(h.free for h in hypotheses)), key=str):
        hypotheses.update((t.canonical(c), c) for c in at_most(*var.args))
    lemmas = frozenset([lemma] if lemma else []).union(*(premise.lemmas for premise in premises))
    theorem = object.__new__(Theorem)
    theorem.__dict__.update(conclusion=conclusion, hypotheses=tuple(hypotheses.values()), lemmas=lemmas)
    return theorem


def _need(holds: bool, problem: str) -> None:
    if not holds:
        raise ProofError(problem)


def _form(statement: Term, op: str) -> tuple[Term, ...]:
    if statement.op != op:
        raise ProofError(f"expected a statement of the form `{op}`, not {statement}")
    return statement.args


def _match(theorem: Theorem, statement: Term) -> None:
    if not t.same(theorem.conclusion, statement):
        raise ProofError(f"needed {statement}, but the theorem says {theorem.conclusion}")


def _is_random(term: Term) -> bool:
    return term.op == "random" or (term.op not in ("expect", "covariance") and any(map(_is_random, term.args)))


def _sure(term: Term) -> list[Term]:
    """The conditions of a term that stands for one definite value or truth."""
    _need(not _is_random(term), "a random term cannot stand here")
    return open_conditions(term)


def assume(statement: Term) -> Theorem:
    """p ⊢ p."""
    return _derive(statement, adds=[statement])


def suppose(statement: Term, theorem: Theorem) -> Theorem:
    """From p ⊢ q, ⊢ p ⇒ q."""
    return _derive(t.implies(statement, theorem.conclusion), [theorem], drops=statement)


def detach(implication: Theorem, premise: Theorem) -> Theorem:
    """From p ⇒ q and p, q."""
    wanted, conclusion = _form(implication.conclusion, "implies")
    _match(premise, wanted)
    return _derive(conclusion, [implication, premise])


def join(*theorems: Theorem) -> Theorem:
    """From p and q, p ∧ q."""
    return _derive(t.apply("and", *(theorem.conclusion for theorem in theorems)), theorems)


def split(theorem: Theorem) -> list[Theorem]:
    """From p ∧ q, p and q."""
    return [_derive(part, [theorem]) for part in _form(theorem.conclusion, "and")]


def weaken(theorem: Theorem, disjunction: Term) -> Theorem:
    """From p, p ∨ q."""
    _need(any(t.same(theorem.conclusion, part) for part in _form(disjunction, "or")), "not one of the alternatives")
    return _derive(disjunction, [theorem])


def by_cases(disjunction: Theorem, goal: Term, branches: Sequence[Theorem]) -> Theorem:
    """From p ∨ q, p ⇒ r and q ⇒ r, r. With no alternatives, anything follows from falsity."""
    alternatives = _form(disjunction.conclusion, "or")
    _need(not _is_random(disjunction.conclusion), "which alternative holds may depend on the outcome")
    _need(len(alternatives) == len(branches), "each alternative needs its branch")
    for alternative, branch in zip(alternatives, branches, strict=True):
        _match(branch, t.implies(alternative, goal))
    return _derive(goal, [disjunction, *branches])


def excluded_middle(statement: Term) -> Theorem:
    """p ∨ ¬p."""
    return _derive(t.any_of(statement, t.negation(statement)))


def generalise(variable: Term, theorem: Theorem) -> Theorem:
    """From p(x), with x free in no hypothesis, ∀x p(x)."""
    others = [*theorem.hypotheses, *(theorem.conclusion.free - {variable})]
    _need(
        variable.op != "random" and all(variable not in other.free for other in others), f"{variable} is not arbitrary"
    )
    return _derive(t.forall(variable, theorem.conclusion), [theorem], binds=variable)


def _keeps_domains(template: Term, variable: Term, value: Term) -> None:
    """xʰ needs x > 0 and x² does not, so a statement about every exponent says nothing of a number."""
    if not any(var.op == "symbol" for var in t.canonical(value).free):
        powers = [part for part in template.walk() if part.op == "pow" and variable in part.args[1].free]
        _need(not any(conditions(power) for power in powers), f"{variable} is an exponent")


def _admits(quantified: Term, value: Term) -> list[Term]:
    variable = quantified.args[0]
    _keeps_domains(quantified.body, variable, value)
    if variable.op != "index":
        return _sure(value)
    t.as_size(value)
    return at_most(variable.args[0], value) + at_most(value, variable.args[1])


def specialise(theorem: Theorem, value: TermLike) -> Theorem:
    """From ∀x p(x), p(a)."""
    statement, value = theorem.conclusion, t.as_term(value)
    _form(statement, "forall")
    return _derive(t.instance(statement, value), [theorem], _admits(statement, value), uses=[value])


def exhibit(statement: Term, value: TermLike, theorem: Theorem) -> Theorem:
    """From p(a), ∃x p(x)."""
    _form(statement, "exists")
    _match(theorem, t.instance(statement, value := t.as_term(value)))
    return _derive(statement, [theorem], _admits(statement, value), uses=[value])


def choose(existence: Theorem, theorem: Theorem) -> Theorem:
    """From ∃x p(x) and ∀x (p(x) ⇒ q), with x not free in q, q."""
    variable, rule = _form(theorem.conclusion, "forall")
    wanted, conclusion = _form(rule, "implies")
    _match(existence, t.exists(variable, wanted))
    _need(variable not in conclusion.free, f"the conclusion depends on {variable}")
    return _derive(conclusion, [existence, theorem])


def replace(equation: Theorem, hole: Term, template: Term, theorem: Theorem) -> Theorem:
    """From a = b and p(a), p(b), where p is the template as a function of the symbol `hole`."""
    before, after = (t.substitute(template, {hole: side}) for side in _form(equation.conclusion, "eq"))
    _match(theorem, before)
    _need(all(hole not in var.free for var in template.free - {hole}), f"{hole} is the limit of a free index")
    for side in equation.conclusion.args if not is_affirmative(after) else ():
        _keeps_domains(template, hole, side)
    return _derive(after, [equation, theorem], open_conditions(after) if is_affirmative(after) else ())


def unfold(theorem: Theorem) -> Theorem:
    """From a property, its definition."""
    if theorem.conclusion.op not in ("iff", "not", "symmetric"):
        _sure(theorem.conclusion)
    return _derive(definition(theorem.conclusion), [theorem])


def fold(statement: Term, theorem: Theorem) -> Theorem:
    """From the definition of a property, the property."""
    _match(theorem, definition(statement))
    _need(statement.op != "not" or not _is_random(statement), "what does not hold surely need not fail surely")
    return _derive(statement, [theorem], _sure(statement) if is_affirmative(statement) else ())


def defined(theorem: Theorem) -> list[Theorem]:
    """What is true is defined: from log x ≤ y, x > 0."""
    return [_derive(c, [theorem]) for c in conditions(theorem.conclusion)] if is_affirmative(theorem.conclusion) else []


def certify(goal: Term, premises: Sequence[Theorem] = (), certificate: Certificate | None = None) -> Theorem:
    """A relation, or falsity, from premises that the certificate combines into it. None stands for no multipliers."""
    problem = Problem(goal, [premise.conclusion for premise in premises])
    rows = [{}] * len(problem.targets) if certificate is None else certificate
    if len(rows) != len(problem.targets) or not all(map(problem.settles, problem.targets, rows)):
        raise ProofError("the certificate does not give the goal")
    return _derive(goal, premises, open_conditions(goal))


LEMMAS: dict[str, Callable[..., Term]] = {}


def _strands_an_index(term: Term) -> bool:
    """In Σₖ j, with j free and at most k, j is one number. Putting values for k would make it several."""
    return bool(term.bound) and any(var.free & {*term.bound} for var in term.body.free.difference(term.bound))


def cite(name: str, *args: Term) -> Theorem:
    """An instance of a lemma from the table, for matrices that have entries."""
    statement = LEMMAS[name](*args)
    _need(not any(map(_strands_an_index, statement.walk())), "a bound index is the limit of a free one")
    shapes = dict.fromkeys(part.shape for part in statement.walk() if not part.is_statement)
    sides = [t.from_size(side) for shape in shapes for side in (shape.rows, shape.cols)]
    filled = [t.as_term(1) <= side for side in dict.fromkeys(sides) if not never_negative(side - 1)]
    return _derive(statement, adds=_sure(statement) + filled, lemma=name)


@dataclass(frozen=True)
class Proof:
    """A claim is proved where these conditions of its own formulas hold, resting on these lemmas."""

    conditions: tuple[Term, ...]
    lemmas: tuple[str, ...]


def judge(theorem: Theorem, claim: Claim) -> Proof:
    """Accept a theorem for a claim only if it assumes nothing but the claim's hypotheses and its being defined."""
    _need(type(theorem) is Theorem, "not a theorem")
    _match(theorem, claim.statement)
    _need(not moves_the_law(claim), MOVING_LAW)
    given = {t.canonical(part) for whole in claim.given for part in (whole, *t.conjuncts(whole))}
    allowed = {t.canonical(c) for part in (claim.statement, *claim.given) for c in conditions(part)}
    tacit = cautions(t.all_of(*claim.given), assumed=True)
    tacit = [c for c in tacit + cautions(claim.statement, assumed=False) if not is_evident(c, claim.given)]
    allowed.update(map(t.canonical, tacit))
    left = tuple(h for key, h in {t.canonical(h): h for h in (*theorem.hypotheses, *tacit)}.items() if key not in given)
    for hypothesis in left:
        everywhere = any(part.op == "forall" and part.args[0].op != "index" for part in hypothesis.walk())
        if everywhere or t.canonical(hypothesis) not in allowed:
            raise ProofError(f"the proof assumes {hypothesis}, which the claim does not")
    return Proof(left, tuple(sorted(theorem.lemmas)))
