import random

import pytest

from verify.limits import FORMULA_TOKENS
from verify.reading.files import tokenize
from verify.reading.syntax import lexer, parse, spell, tree

COMMON = r"""
    a x d T 1 2.5 + - = = < > , . ; : | \| ( ) [ ] \{ \} { } { } ^ _ ' / & \\ \quad \, \left \right \left. \right.
    \frac \partial \sum \log \min \text{if} \text{ab} \text{a$b$} \forall \Rightarrow \to \in \dots \cdot \over \mathbf
    \begin{cases} \end{cases} \begin{bmatrix} \end{bmatrix} \begin{aligned} \end{aligned} \begin{array} \end{array} ² 当
"""


def soup(seed):
    draw = random.Random(seed)
    common, rare = COMMON.split(), [*lexer._RULES, *lexer._PLAIN]
    return " ".join(draw.choice(rare if draw.random() < 0.15 else common) for _ in range(draw.randint(1, 14)))


def test_any_tokens_give_a_tree_with_spans_in_the_source():
    for seed in range(4000):
        latex = soup(seed)
        for statement in parse(tokenize(latex)).statements:
            spell(statement)
            assert all(0 <= node.span.start <= node.span.end <= len(latex) for node in tree.walk(statement)), latex


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        *[("{", "}"), ("(", ")"), (r"\left|", r"\right|"), ("x^{", "}"), (r"\frac{1}{", "}"), ("(x^{", "})")],
        *[(r"\sum ", ""), (r"\log ", ""), (r"\hat ", ""), ("", "^a"), (r"\sqrt", ""), (r"\mathbf", "")],
        *[(r"\frac{d}{dx}", ""), (r"\begin{matrix}", r"\end{matrix}"), (r"\begin{cases}a=1\\", r"\end{cases}")],
    ],
)
def test_deep_nesting_meets_the_limit(opener, closer):
    parsed = parse(tokenize(opener * 300 + " x " + closer * 300))
    assert "limit" in {problem.code for problem in parsed.problems}


@pytest.mark.parametrize("piece", ["a+", "a=", "a,", r"a\\", "|a|", "a=1,", r"&=a\\", "a "])
def test_the_longest_formula_is_read(piece):
    parsed = parse(tokenize(piece * (FORMULA_TOKENS // len(piece) - 1) + "a"))
    assert parsed.statements
    assert not parsed.problems
