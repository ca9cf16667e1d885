"""Checks mathematics the way a compiler checks code.

The names here load on first use, so that the command starts without SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.checking import check
    from verify.checking.asserting import ClaimError, assert_holds
    from verify.checking.comparisons import implements

__all__ = ["ClaimError", "assert_holds", "check", "implements"]

_HOMES = {"ClaimError": "asserting", "assert_holds": "asserting", "check": "verdicts", "implements": "comparisons"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"verify.checking.{_HOMES[name]}"), name)
