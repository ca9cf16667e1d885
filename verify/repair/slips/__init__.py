"""The slips that people make, each as a rule that proposes the edits which would undo it."""

from verify.repair.slips import constants, matrices, symbols
from verify.repair.slips.table import SLIPS

__all__ = ["SLIPS", "constants", "matrices", "symbols"]
