"""From the tokens of a formula to its syntax tree: `lexer`, `brackets`, `segments`, `statements`, `expressions`."""

from verify.reading.document import Formula
from verify.reading.syntax.lexer import lex
from verify.reading.syntax.spelling import spell
from verify.reading.syntax.statements import statements
from verify.reading.syntax.tree import Parsed, Statement, Unreadable

__all__ = ["parse", "spell"]


def parse(formula: Formula) -> Parsed:
    """Read all of a formula. What cannot be read becomes an `Unreadable` side, so this never raises."""
    if formula.problem is not None:
        whole = Unreadable(formula.problem_code, formula.problem, formula.span, span=formula.span)
        return Parsed(formula, (Statement(whole, span=formula.span),))
    lexemes, labels = lex(formula.tokens)
    return Parsed(formula, statements(lexemes), tuple(labels))
