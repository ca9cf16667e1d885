"""The means and variances of the distributions that are known by name."""

from functools import cache

from verify.reading.context.state import Hypothesis
from verify.reading.files import tokenize
from verify.reading.notation.rewriting import NOWHERE, listed, name, replaced
from verify.reading.notation.tidying import tidy
from verify.reading.syntax import parse
from verify.reading.syntax.tree import Group, Name, Node, Number, Product

# In terms of the parameters a and b. A law whose parameters differ from author to author is left out.
_MOMENTS = {
    (("", "N", "Normal", "Gaussian", "WN", "IID"), 2): ("a", "b"),
    (("Bernoulli", "Bern", "Ber"), 1): ("a", "a (1 - a)"),
    (("Binomial", "Binom", "Bin"), 2): ("a b", "a b (1 - b)"),
    (("Poisson", "Pois", "Poi"), 1): ("a", "a"),
    (("Uniform", "Unif", "U"), 2): (r"\frac{a + b}{2}", r"\frac{(b - a)^2}{12}"),
}


@cache
def _template(latex: str) -> Node:
    return tidy(parse(tokenize(latex)).statements[0].body)


def moments_of(subject: Node, law: Node) -> list[Hypothesis]:
    """What `subject ∼ law` says of its mean and variance, if anything."""
    *heads, bracket = law.factors if isinstance(law, Product) else (law,)
    if not isinstance(bracket, Group) or set(getattr(bracket.body, "separators", ())) - {","}:
        return []
    called, values = "".join(getattr(head, "text", "?") for head in heads), listed(bracket.body)
    found = next((each for (names, count), each in _MOMENTS.items() if called in names and count == len(values)), ())
    table: dict[Node, Node] = {
        name(letter): value if isinstance(value, Name | Number) else Group("(", value, ")", span=NOWHERE)
        for letter, value in zip("ab", values, strict=False)
    }
    return [
        Hypothesis(subject, word, details=(replaced(_template(latex), table),))
        for word, latex in zip(("with mean", "with variance"), found, strict=False)
    ]
