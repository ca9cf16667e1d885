"""The built-in derivations and known mistakes, in the order of reading."""

from collections.abc import Iterable
from importlib import import_module

from derivations.catalogue.model import Derivation

TOPICS = (
    "least_squares",
    "ridge",
    "pseudo_inverse",
    "descent",
    "features",
    "penalties",
    "leave_one_out",
    "noise",
    "subgradients",
    "lasso",
    "subgradient_method",
    "coordinate_descent",
    "proximal_gradient",
    "lasso_path",
)


def entries(only: Iterable[str] = ()) -> list[Derivation]:
    """Every entry, or those with the given ids. An unknown id raises KeyError."""
    modules = [import_module(f"{__name__}.{topic}") for topic in TOPICS]
    known = {entry.id: entry for module in modules for entry in vars(module).values() if isinstance(entry, Derivation)}
    wanted = {known[id].id for id in only}
    return [entry for entry in known.values() if entry.id in wanted or not wanted]
