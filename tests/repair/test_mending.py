"""The repairs that a check offers."""

import pytest

from verify.checking.document import check_document
from verify.reading.files import read_text


def last(text):
    return check_document(read_text(text))[-1]


def test_a_lone_symbol_whose_factor_should_vanish_is_no_obstacle():
    result = last(r"<!-- verify: assert -->" "\n" r"$$a^2 - b^2 = (a - b)(a + b) + c (a b + b a)$$")
    assert result.outcome.verdict == "refuted"
    assert result.outcome.code == "wrong-sign"


ROOTS = [
    ("x^3 - x^2 - 2x + 2", "1 and ±√2"),
    ("(x - 1)(x^6 - 3)", "1 and two sixth roots"),
    ("(x - 1)(e^x - 5)", "1 and log 5"),
]


@pytest.mark.parametrize(("equation", "roots"), ROOTS)
def test_no_repair_is_offered_that_holds_at_only_one_root(equation, roots):
    """With + for the last −, it would hold at x = 1 alone."""
    result = last(f"Suppose $${equation} = 0.$$ Hence $$x^3 + 2 x^2 = 2 x^2 - x^5$$")
    assert result.fix is None, roots


@pytest.mark.parametrize(("equation", "roots"), ROOTS[:2])
def test_a_step_that_fails_only_at_an_irrational_root_does_not_pass(equation, roots):
    result = last(f"Suppose $${equation} = 0.$$ Hence $$x^3 + 2 x^2 = 2 x^2 + x^5$$")
    assert result.outcome.verdict not in ("tested", "proved"), roots


def test_a_repair_that_holds_at_every_root_is_offered():
    result = last("Suppose $$(x - 1)(x^2 - 2) = 0.$$ Hence $$x^4 - x^3 + 2 x^2 + 2x = 0$$")
    assert result.fix.message == "write `- 2 x^2` in place of `+ 2 x^2`"


@pytest.mark.parametrize("shown", ["1[x > 0]", "1[x^2 > 0]"])
def test_no_repair_is_offered_that_merely_has_no_value_where_the_step_fails(shown):
    """The inverse of an indicator is 1 wherever it exists."""
    result = last(f"<!-- verify: assert -->\n$$(x + 1)^2 - x^2 - 2x = {shown}$$")
    assert (result.outcome.verdict, result.outcome.code != "missing-inverse") == ("refuted", True)
