"""All that a proof trusts: the normal form, derivatives, conditions, inference rules and lemmas."""

from derivations.kernel import lemmas
from derivations.kernel.polynomials import Unsupported
from derivations.kernel.rules import LEMMAS, Proof, ProofError, Theorem, judge

__all__ = ["LEMMAS", "Proof", "ProofError", "Theorem", "Unsupported", "judge", "lemmas"]
