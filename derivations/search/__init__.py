"""Untrusted search: computing derivatives and solutions, and finding proofs for the kernel to check."""

from derivations.search.proving.steps import (
    at,
    by_contradiction,
    congruence,
    equivalence,
    flipped,
    parts,
    rewrite,
    transitive,
)
from derivations.search.proving.tactics import discharge, prove, show, use

__all__ = [
    "at",
    "by_contradiction",
    "congruence",
    "discharge",
    "equivalence",
    "flipped",
    "parts",
    "prove",
    "rewrite",
    "show",
    "transitive",
    "use",
]
