"""Limits that count work and never time, so that a verdict does not depend on the machine."""

from verify.checking.evaluator.truth import LimitExceeded

MAX_STEPS = 300_000  # operations in one evaluation
MAX_BITS = 1 << 15  # of a numerator or a denominator
MAX_EXPONENT = 100  # of a matrix, or of anything with a symbol in it
MAX_ARGUMENT = 10**12  # of an exponential or a sine: beyond it they say nothing that a reader could check
MAX_EXPM_ENTRY = 10**6
MAX_SIDE = 50  # rows or columns of a matrix
MAX_UNKNOWNS = 400  # entries of a symbol that is differentiated by, or solved for


class Budget:
    """The operations that an evaluation may still make."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = MAX_STEPS

    @property
    def spent(self) -> int:
        return MAX_STEPS - max(self.left, 0)

    def charge(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise LimitExceeded(f"the limit of {MAX_STEPS:,} operations for one example")


def check_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise LimitExceeded(f"the limit of {MAX_BITS:,} bits for a number")


def check_exponent(exponent: int) -> None:
    if abs(exponent) > MAX_EXPONENT:
        raise LimitExceeded(f"the limit of {MAX_EXPONENT} for an exponent")


def check_unknowns(count: int) -> None:
    if count > MAX_UNKNOWNS:
        raise LimitExceeded(f"the limit of {MAX_UNKNOWNS} entries for a variable")


def check_side(length: int) -> None:
    if length > MAX_SIDE:
        raise LimitExceeded(f"the limit of {MAX_SIDE} rows or columns for a matrix")
