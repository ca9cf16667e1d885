"""From claims to outcomes: test on drawn data, prove for all sizes, and compare with NumPy code."""

from verify.checking.verdicts import check, probe

__all__ = ["check", "probe"]
