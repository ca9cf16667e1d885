"""The general textbook facts that proofs may cite. Each is tested numerically, and named wherever it is used."""

from derivations.kernel.lemmas import analysis, convexity, determinants, matrices, nonsmooth, order, spectra

__all__ = ["analysis", "convexity", "determinants", "matrices", "nonsmooth", "order", "spectra"]
