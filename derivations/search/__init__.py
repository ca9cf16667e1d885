"""Untrusted search: computing derivatives and solutions, and finding proofs for the kernel to check."""

from derivations.search.proving.steps import (
    at,
    by_contradiction,
    congruence,
    denial,
    equivalence,
    flipped,
    parts,
    rewrite,
    transitive,
)
from derivations.search.proving.tactics import discharge, everywhere, prove, show, use

__all__ = [
    "at",
    "by_contradiction",
    "congruence",
    "denial",
    "discharge",
    "equivalence",
    "everywhere",
    "flipped",
    "parts",
    "prove",
    "rewrite",
    "show",
    "transitive",
    "use",
]
