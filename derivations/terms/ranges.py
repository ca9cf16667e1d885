"""What the limits of indices say about whole numbers."""

from functools import lru_cache

from derivations.terms.term import Term, as_size


@lru_cache(maxsize=1 << 12)
def never_negative(count: Term) -> bool:
    """Whether a whole number is plainly at least 0 for all sizes and all values of its indices."""
    value = as_size(count).expand()
    indices = [var for var in count.free if var.op == "index"]
    # An index goes before those that its limits mention.
    for var in sorted(indices, key=lambda var: (-len(var.free), var.name)):
        slope = value.diff(as_size(var))
        if not slope.is_Integer or sum(other.name == var.name for other in indices) > 1:
            return False
        value = value.subs(as_size(var), as_size(var.args[int(bool(slope < 0))])).expand()
    from_zero = value.subs({size: size + 1 for size in value.free_symbols}).expand()
    return all(coefficient >= 0 for coefficient in from_zero.as_coefficients_dict().values())
