"""What is known at one point of a proof, and how much work is left."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from derivations import terms as t
from derivations.kernel import ProofError, Theorem, rules
from derivations.search.proving.steps import at, parts
from derivations.terms import Term

_UNIVERSAL = ("forall", "minimises", "subgradient")


class OutOfWork(Exception):
    """The search has used its budget, which counts work so that results do not depend on the machine."""


@dataclass
class Budget:
    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork


@dataclass(frozen=True)
class Context:
    """`facts` are what was supplied or supposed; `known` adds the conditions under which they are defined."""

    budget: Budget
    facts: tuple[Theorem, ...] = ()
    known: dict[Term, Theorem] = field(default_factory=dict)

    def lookup(self, statement: Term) -> Theorem | None:
        return self.known.get(t.canonical(statement))

    def of(self, *ops: str) -> Iterator[Theorem]:
        return (theorem for theorem in self.known.values() if theorem.conclusion.op in ops)

    def permits(self, hypothesis: Term) -> bool:
        """Whether what is known already rests on this hypothesis."""
        return any(t.same(hypothesis, h) for theorem in self.known.values() for h in theorem.hypotheses)

    def extended(self, theorems: Iterable[Theorem], *, facts: bool = True) -> "Context":
        """With more theorems, and the conclusion of every implication whose premise is then known."""
        new = {t.canonical(part.conclusion): part for theorem in theorems for part in parts(theorem)}
        new = {key: part for key, part in new.items() if not any(key == t.canonical(f.conclusion) for f in self.facts)}
        implied = {t.canonical(c.conclusion): c for part in new.values() for c in rules.defined(part)}
        wider = Context(self.budget, self.facts + (tuple(new.values()) if facts else ()), implied | new | self.known)
        detached = []
        for implication in wider.of("implies"):
            premise, conclusion = implication.conclusion.args
            if not all(map(wider.lookup, t.conjuncts(conclusion))) and (proof := wider._assembled(premise)):
                detached.append(rules.detach(implication, proof))
        return wider.extended(detached) if detached else wider

    def _assembled(self, statement: Term) -> Theorem | None:
        if statement.op != "and":
            return self.lookup(statement)
        found = [theorem for theorem in map(self._assembled, statement.args) if theorem]
        return rules.join(*found) if len(found) == len(statement.args) else None

    def without(self, theorem: Theorem) -> "Context":
        facts = tuple(fact for fact in self.facts if not t.same(fact.conclusion, theorem.conclusion))
        return Context(self.budget, facts, {k: v for k, v in self.known.items() if v is not theorem})

    def entered(self, variable: Term) -> "Context":
        """With each universal statement that fits taken at a new variable."""
        instances: list[Theorem] = []
        for theorem in self.of(*_UNIVERSAL):
            other = theorem.conclusion.args[0]
            if (other.op, other.shape, other.args) == (variable.op, variable.shape, variable.args):
                with suppress(ProofError):
                    instances.append(at(theorem, variable))
        for theorem in self.of(*t.LOEWNER) if variable.op == "symbol" and variable.shape.is_column else ():
            if theorem.conclusion.args[0].shape.rows == variable.shape.rows:
                instances.append(at(theorem, variable))
        return self.extended(instances)

    def fresh(self, variable: Term, goal: Term) -> Term:
        said = [part for theorem in self.known.values() for part in (theorem.conclusion, *theorem.hypotheses)]
        return t.fresh(variable, [goal, *said])
