"""Orders of a sum's bound variables that do not depend on their names. A poor order loses proofs, never truth."""

from collections.abc import Iterator

from derivations.kernel.polynomials import Monomial, Var


def orders(monomial: Monomial, bound: list[Var]) -> Iterator[list[Var]]:
    """Every order that the structure cannot tell apart: refine colours, and branch only on what stays tied."""
    return _branches(monomial, _ranks({var: var.size for var in bound}))


def _ranks(signatures: dict[Var, str]) -> dict[Var, int]:
    ordered = sorted(set(signatures.values()))
    return {var: ordered.index(signature) for var, signature in signatures.items()}


def _refined(monomial: Monomial, colours: dict[Var, int]) -> dict[Var, int]:
    seen: dict[Var, list[str]] = {var: [] for var in colours}
    for atom, exponent in monomial:
        places = [(0 if atom.symmetric else k, var, offset) for k, (var, offset) in enumerate(atom.indices)]
        places += [(-1, var, 0) for var in atom.free if atom.args]
        around = sorted(f"{k}:{colours.get(var, var)}{offset:+}" for k, var, offset in places)
        for k, var, offset in places:
            if var in seen:
                seen[var].append(f"{atom.outline}^{exponent}@{k}{offset:+}{around}")
    return _ranks({var: f"{colours[var]:04}{sorted(seen[var])}" for var in colours})


def _branches(monomial: Monomial, colours: dict[Var, int]) -> Iterator[list[Var]]:
    while len(set(colours.values())) < len(colours):
        refined = _refined(monomial, colours)
        if refined == colours:
            used = list(colours.values())
            tied = min(colour for colour in used if used.count(colour) > 1)
            for chosen in (var for var in colours if colours[var] == tied):
                yield from _branches(monomial, _ranks({var: f"{colours[var]:04}{var != chosen}" for var in colours}))
            return
        colours = refined
    yield sorted(colours, key=colours.__getitem__)
