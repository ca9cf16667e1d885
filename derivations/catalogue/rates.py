"""Facts behind the rate of descent, proved for any symmetric matrix and any numbers."""

from collections.abc import Callable
from functools import cache

from derivations import terms as t
from derivations.catalogue.notation import I, alpha, eta, n
from derivations.kernel import Theorem, rules
from derivations.kernel.lemmas import determinants, order, spectra
from derivations.search import applied, at, by_contradiction, denial, forwards, justified, parts, rule, show, use
from derivations.terms import Term, eq

A = t.matrix("A", n + 1, n + 1, origin=(0, 0))
a, b, c, q = map(t.scalar, "abcq")
STEP = I - alpha * A
LEAST, GREATEST = EXTREMES = t.eigmin(A), t.eigmax(A)
SYMMETRIC = t.symmetric(A)


def bounded_by(bound: Term, first: Term, second: Term, op: str = "le") -> Term:
    return t.all_of(*(t.relation(op, value, bound) for value in (first, -first, second, -second)))


def rayleigh(matrix: Term, direction: Term, *facts: Term) -> list[Theorem]:
    """μ‖v‖² ≤ vᵀAv ≤ L‖v‖², for the extreme eigenvalues μ and L."""
    return [at(bound, direction) for bound in parts(use(spectra.rayleigh(matrix), *facts))]


@cache
def ordered() -> Theorem:
    """For every A: the least eigenvalue is at most the greatest."""
    return rule([A], SYMMETRIC, show(LEAST <= GREATEST, *rayleigh(A, I[:, 1], SYMMETRIC)))


@cache
def larger_size() -> Theorem:
    """For all a, b and q: max(|a|, |b|) bounds ±a and ±b, is at most any q that does, and is less if that is strict."""
    most, ops = t.maximum(abs(a), abs(b)), ("le", "lt")
    larger = t.maximum(a, b)
    of_two = [t.implies(t.all_of(t.relation(op, a, q), t.relation(op, b, q)), t.relation(op, larger, q)) for op in ops]
    of_one = [t.implies(t.all_of(t.relation(op, a, q), t.relation(op, -a, q)), t.relation(op, abs(a), q)) for op in ops]
    two = show(t.forall([a, b], t.all_of(t.all_of(a <= larger, b <= larger), *of_two)))
    one = show(t.forall(a, t.all_of(t.all_of(a <= abs(a), -a <= abs(a)), *of_one)))
    outer, first, second = map(rules.split, (at(two, abs(a), abs(b)), at(one, a), at(one, b)))
    proofs = [show(bounded_by(most, a, b), outer[0], first[0], second[0])]
    for place, op in enumerate(ops, 1):
        bounds = rules.split(rules.assume(premise := bounded_by(q, a, b, op)))
        sizes = applied(first[place], *bounds[:2]), applied(second[place], *bounds[2:])
        proofs.append(rules.suppose(premise, applied(outer[place], *sizes)))
    return rules.generalise(a, rules.generalise(b, rules.generalise(q, rules.join(*proofs))))


@cache
def square_below_one() -> Theorem:
    """For all q, a and b: a bound q < 1 on sizes is not negative, so its square is less than 1."""
    premise = t.all_of(q < 1, bounded_by(q, a, b))
    return rule([q, a, b], premise, show(q**2 < 1, premise, show(q >= 0, premise)))


@cache
def shrinks() -> Theorem:
    """For all A, α, q and η: if q bounds the two extreme factors of M = I − αA, then ‖Mη‖² ≤ q²‖η‖².

    With Q the quadratic form of M, 4c‖Mη‖² = Q(cη + Mη) − Q(cη − Mη). Take c = q, or c = 1 if q is zero.
    """
    premise = t.all_of(SYMMETRIC, alpha > 0, bounded_by(q, 1 - alpha * LEAST, 1 - alpha * GREATEST))
    M, v = t.symbol("M", A.shape), t.symbol("v", eta.shape)
    image, length = t.norm(M * eta) ** 2, t.norm(eta) ** 2
    sides = v.T * M * v <= q * (v.T * v), v.T * M * v >= -(q * (v.T * v))
    between = t.all_of(t.symmetric(M), *(t.forall(v, side) for side in sides))
    symmetric, above, below = rules.split(rules.assume(between))
    forms = at(above, c * eta + M * eta), at(below, c * eta - M * eta)
    polarised = rule([M, c], between, show(4 * c * image <= 2 * q * (c**2 * length + image), symmetric, *forms))

    facts = rayleigh(A, v, premise)
    bounds = [rules.generalise(v, show(t.substitute(side, {M: STEP}), premise, *facts)) for side in sides]
    choices = (q, t.as_term(1))
    twice = [applied(at(polarised, STEP, choice), show(t.symmetric(STEP), premise), *bounds) for choice in choices]
    both = t.all_of(q >= 0, *(4 * choice * a <= 2 * q * (choice**2 * b + a) for choice in choices))
    either = rule([a, b], both, show(a <= q**2 * b, both, order.trichotomy(q, 0)))
    proof = applied(at(either, t.substitute(image, {M: STEP}), length), show(q >= 0, premise), *twice)
    return rule([A, alpha, q, eta], premise, justified(proof, premise))


def _by_eigenvector(which: int, goal: Term, argue: Callable[[Term, Term], Theorem]) -> Theorem:
    """The goal, which `argue` shows from Aη = cη and ηᵀη > 0, for the least (0) or greatest (1) eigenvalue c."""
    root = parts(applied(spectra.characteristic(A), rules.assume(SYMMETRIC)))[which]
    shifted = root.conclusion.args[0].args[0]
    null, nonzero = eq(shifted * eta, 0), eta.T * eta > 0
    absurd = rules.detach(rules.unfold(rules.assume(t.negation(goal))), argue(null, nonzero))
    zero = applied(order.vanishing_square(eta), show(eta.T * eta <= 0, denial(nonzero, absurd)))
    invertible = rules.fold(t.invertible(shifted), rule([eta], null, zero))
    determinant = forwards(determinants.nonzero_determinant(shifted), invertible)
    return by_contradiction(goal, rules.detach(rules.unfold(determinant), root))


@cache
def sharp() -> Theorem:
    """For all A, α and q: if MᵀM ⪯ q², then q bounds the two extreme factors of M = I − αA."""
    premise = t.all_of(SYMMETRIC, q >= 0, t.semidefinite(q**2 * I, STEP.T * STEP))
    squared = t.all_of(q >= 0, b > 0, (q**2 - a**2) * b >= 0)
    beyond = show(t.FALSE, q >= 0, a > q, show(a > 0, q >= 0, a > q), show(a**2 <= q**2, squared))
    root = rule([a, b], squared, justified(show(a <= q, denial(a > q, beyond)), squared))
    _, nonnegative, dominates = rules.split(rules.assume(premise))

    def bounds(which: int) -> list[Theorem]:
        factor, length = 1 - alpha * EXTREMES[which], eta.T * eta

        def argue(null: Term, nonzero: Term) -> Theorem:
            form = show((q**2 - factor**2) * length >= 0, null, at(dominates, eta))
            signed = [(value, show((q**2 - value**2) * length >= 0, form)) for value in (factor, -factor)]
            return rules.join(*(applied(at(root, v, length), nonnegative, rules.assume(nonzero), f) for v, f in signed))

        return rules.split(_by_eigenvector(which, t.all_of(factor <= q, -factor <= q), argue))

    return rule([A, alpha, q], premise, justified(rules.join(*bounds(0), *bounds(1)), premise))


@cache
def stuck() -> Theorem:
    """For all A and α: 1 − αL is an eigenvalue of I − αA."""
    invertible = t.invertible(STEP - (1 - alpha * GREATEST) * t.filled("identity", A.shape))

    def argue(null: Term, nonzero: Term) -> Theorem:
        return denial(invertible, show(t.FALSE, use(at(rules.assume(invertible), eta), null), nonzero))

    return rule([A, alpha], SYMMETRIC, justified(_by_eigenvector(1, t.negation(invertible), argue), SYMMETRIC))


@cache
def safe_steps() -> Theorem:
    """For 0 < a ≤ b and all α: steps in (0, 2/b) keep both factors under 1 in size, and no others do."""
    premise, safe = t.all_of(a > 0, a <= b), t.all_of(alpha > 0, alpha < 2 / b)
    positive, sharpest = show(b > 0, premise), 1 - alpha * b
    suffices = t.implies(safe, bounded_by(t.as_term(1), 1 - alpha * a, sharpest, "lt"))
    needed = t.implies(t.all_of(sharpest > -1, sharpest < 1), safe)
    return rule([a, b, alpha], premise, show(t.all_of(positive.conclusion, suffices, needed), premise, positive))


@cache
def balanced() -> Theorem:
    """For 0 < a ≤ b: max(|1 − αa|, |1 − αb|) is (b − a)/(b + a) at α = 2/(b + a), and at no α is it less."""
    premise, best, fastest = t.all_of(a > 0, a <= b), 2 / (b + a), (b - a) / (b + a)
    positive = show(b > 0, premise)
    attained = show(eq(t.maximum(abs(1 - best * a), abs(1 - best * b)), fastest), premise, positive)
    least = show(t.implies(bounded_by(q, 1 - alpha * a, 1 - alpha * b), q >= fastest), premise, positive)
    return rule([a, b, alpha, q], premise, rules.join(attained, least))
