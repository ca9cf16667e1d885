import pytest

from verify.reading.document import Formula, Prose
from verify.reading.files import read_text


class Scanned:
    """A document's formulas as text without spaces, or as their problem, and its words."""

    def __init__(self, document):
        self.document = document
        self.blocks = document.blocks
        self.formulas = [block for block in self.blocks if isinstance(block, Formula)]
        self.problems = [formula.problem for formula in self.formulas if formula.problem]
        self.latex = [self.spell(formula) for formula in self.formulas if not formula.problem]
        self.prose = "".join(block.text for block in self.blocks if isinstance(block, Prose))

    @staticmethod
    def spell(formula):
        return "".join(token.text for token in formula.tokens if token.text != " ")


@pytest.fixture(scope="session")
def scanned():
    return Scanned


@pytest.fixture(scope="session")
def markdown():
    return lambda text: Scanned(read_text(text))


@pytest.fixture(scope="session")
def latex():
    return lambda text: Scanned(read_text(text, "latex"))
