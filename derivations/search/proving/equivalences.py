"""Making, using and chaining theorems of the form p ⇔ q."""

from functools import reduce

from derivations import terms as t
from derivations.kernel import Theorem, rules
from derivations.search.proving.steps import at, parts
from derivations.search.proving.tactics import show
from derivations.terms import Term


def equivalence(forwards: Theorem, backwards: Theorem) -> Theorem:
    """From p ⇒ q and q ⇒ p, p ⇔ q."""
    return rules.fold(t.iff(*forwards.conclusion.args), rules.join(forwards, backwards))


def forwards(both_ways: Theorem, left: Theorem | None = None) -> Theorem:
    """From p ⇔ q, q. Without a theorem for p, it is assumed."""
    return rules.detach(parts(rules.unfold(both_ways))[0], left or rules.assume(both_ways.conclusion.args[0]))


def backwards(both_ways: Theorem, right: Theorem | None = None) -> Theorem:
    """From p ⇔ q, p. Without a theorem for q, it is assumed."""
    return rules.detach(parts(rules.unfold(both_ways))[1], right or rules.assume(both_ways.conclusion.args[1]))


def each_way(left: Theorem, right: Theorem) -> Theorem:
    """From q ⊢ p and p ⊢ q, p ⇔ q."""
    return equivalence(rules.suppose(left.conclusion, right), rules.suppose(right.conclusion, left))


def mirrored(both_ways: Theorem) -> Theorem:
    """From p ⇔ q, q ⇔ p."""
    return each_way(forwards(both_ways), backwards(both_ways))


def chained(*links: Theorem) -> Theorem:
    """From p ⇔ q and q ⇔ r, p ⇔ r."""
    return reduce(lambda pq, qr: each_way(backwards(pq, backwards(qr)), forwards(qr, forwards(pq))), links)


def at_each(j: Term, both_ways: Theorem) -> Theorem:
    """From p(j) ⇔ q(j), ∀j p(j) ⇔ ∀j q(j)."""
    left, right = (at(rules.assume(t.forall(j, side)), j) for side in both_ways.conclusion.args)
    return each_way(rules.generalise(j, backwards(both_ways, right)), rules.generalise(j, forwards(both_ways, left)))


def restated(left: Term, right: Term, *facts: Theorem | Term) -> Theorem:
    """Two statements, each of which the search can get from the other."""
    return each_way(show(left, right, *facts), show(right, left, *facts))
