"""Evaluates a term at a point: exactly on rationals, in balls elsewhere, and with no code of the prover's."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from derivations.terms import Term
from verify.checking.evaluator import statements, values
from verify.checking.evaluator.arithmetic import Value, entries, from_entries
from verify.checking.evaluator.comparing import compare
from verify.checking.evaluator.scope import RULES, Scope, compiled_dimensions, slot
from verify.checking.evaluator.truth import LimitExceeded, Truth, Undefined

__all__ = ["RULES", "LimitExceeded", "Scope", "Truth", "Undefined", "Value", "compare", "evaluate", "scope_of"]

RULES.update(values.RULES | statements.RULES)


def _flattened(value: Any) -> list[Value]:
    if isinstance(value, list | tuple):
        return [item for part in value for item in _flattened(part)]
    return [fmpq(*value.as_integer_ratio())] if isinstance(value, int | float | Fraction) else entries(value)


def scope_of(point: Mapping[Term, Any] | Mapping[Term | str, Any]) -> Scope:
    """Values for sizes, indices and symbols: numbers, lists of them, lists of rows, or FLINT's own.

    The name of an unspecified function maps to a `functions.RidgeSum`.
    """
    scope = Scope({})
    for key, value in sorted(point.items(), key=lambda item: isinstance(item[0], Term) and not item[0].is_scalar):
        if isinstance(key, Term):
            items = _flattened(value)
            value = items[0] if key.is_scalar else from_entries(*compiled_dimensions(key)(scope), items)
        scope.values[slot(key)] = value
    return scope


def evaluate(term: Term, point: Mapping[Term, Any] | Mapping[Term | str, Any]) -> Value:
    """The value of a term, or the Truth of a statement. Raises Undefined or LimitExceeded."""
    return scope_of(point)(term)
