"""The general textbook facts that proofs may cite. Each is tested numerically, and named wherever it is used."""

from derivations.kernel.lemmas import convexity, matrices, nonsmooth, order, spectra

__all__ = ["convexity", "matrices", "nonsmooth", "order", "spectra"]
