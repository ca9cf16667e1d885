"""The closed forms of integrals and infinite sums are trusted, so each is compared with a numerical value."""

from math import exp, fsum, inf

import pytest
from scipy.integrate import quad

COEFFICIENTS = (3, 1, 4, 2, 5, 7, 6)
DEGREES = (0, 2, 6)
# The limits, the factor beside the polynomial, and the same two in Python.
INTEGRALS = {
    "polynomial": ("_{-1}^{2}", "", (-1, 2), lambda x: 1),
    "exponential": ("_{-1}^{2}", "e^{1 + x/2}", (-1, 2), lambda x: exp(1 + x / 2)),
    "tail": (r"_{1}^{\infty}", "e^{-3(x - 2)} e^{x}", (1, inf), lambda x: exp(6 - 2 * x)),
    "gaussian": (r"_{-\infty}^{\infty}", "e^{x - (1 - 2x)^2/3}", (-inf, inf), lambda x: exp(x - (1 - 2 * x) ** 2 / 3)),
}


def polynomial(letter, degree):
    return " + ".join(f"{c}{letter}^{k}" if k else str(c) for k, c in enumerate(COEFFICIENTS[: degree + 1]))


def value(x, degree):
    return sum(c * x**k for k, c in enumerate(COEFFICIENTS[: degree + 1]))


def assert_close(verdicts, formula, number):
    """It lies between two bounds just beside the number, and the checker can tell."""
    low, high = (rf"\frac{{{round((number + side * 1e-4 * abs(number)) * 1e8)}}}{{100000000}}" for side in (-1, 1))
    for sign, bound, holds in ((">", low, True), ("<", high, True), (">", high, False)):
        assert (verdicts(f"<!-- verify: assert -->\n$${formula} {sign} {bound}$$") == ["holds"]) == holds


@pytest.mark.parametrize("degree", DEGREES)
@pytest.mark.parametrize("form", INTEGRALS)
def test_an_integral_agrees_with_quadrature(verdicts, form, degree):
    limits, factor, ends, weight = INTEGRALS[form]
    number, _ = quad(lambda x: value(x, degree) * weight(x), *ends)
    assert_close(verdicts, rf"\int{limits} ({polynomial('x', degree)}) {factor} \, dx", number)


@pytest.mark.parametrize("degree", DEGREES)
@pytest.mark.parametrize(("start", "power", "offset"), [(0, "k", 0), (1, "k-1", -1), (2, "k+1", 1)])
def test_an_infinite_sum_agrees_with_its_partial_sums(verdicts, start, power, offset, degree):
    number = fsum(value(k, degree) * (-2 / 5) ** (k + offset) for k in range(start, 200))
    assert_close(verdicts, rf"\sum_{{k={start}}}^\infty ({polynomial('k', degree)}) (-2/5)^{{{power}}}", number)


@pytest.mark.parametrize(
    ("claim", "what", "condition"),
    [
        (r"\int_0^\infty e^{-ax} dx = 1/a", "integral", "a > 0"),
        (r"\int_{-\infty}^\infty e^{-bx^2} dx = \sqrt{\pi/b}", "integral", "b > 0"),
        (r"\sum_{k=0}^\infty q^k = 1/(1-q)", "infinite sum", r"\lvert q \rvert < 1"),
    ],
)
def test_a_result_names_the_table_and_the_condition(results, claim, what, condition):
    (result,) = results(f"$${claim}$$")
    assert f"the {what} is taken from a table of closed forms" in result.reading
    assert condition in result.outcome.hypotheses
    assert not any(r"\partial" in each for each in result.outcome.hypotheses)


def test_a_negative_power_is_no_polynomial(verdicts):
    assert verdicts(r"$$\int_1^2 x^3 x^{-2} (x+1)^{-1} dx = 1/2$$") == ["skipped"]
