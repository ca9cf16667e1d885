import pytest

from verify.reading.files import tokenize
from verify.reading.syntax import parse, spell
from verify.reading.syntax.tree import Missing, Unreadable


def summary(latex):
    """Each statement as `joint: body ; condition ; ...`."""
    return [
        (f"{statement.joint}: " if statement.joint else "") + " ; ".join(map(spell, (statement, *statement.conditions)))
        for statement in parse(tokenize(latex)).statements
    ]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\begin{aligned} a &= b \\ &= c \\ &\le d. \end{aligned}", [r"a = b = c \le d"]),
        (r"a =& b = \\ =& c", ["a = b = c"]),
        (r"a &=& b \\ &=& c", ["a = b = c"]),
        (r"a &= b \\ &\quad - c \\ &= d", ["a = b - c = d"]),
        (r"a &= b + \\ & + c", ["a = b + c"]),
        (r"a &= b \\ & \cdot c", [r"a = b \cdot c"]),
        (r"a &= (b) \\ & (c)", ["a = (b) (c)"]),
        (r"a &= \left( b \right. \\ & \left. + c \right)", ["a = (b + c)"]),
        (r"& a \\ &= b", ["a = b"]),
        (r"a &= b \\ -c &= d", ["a = b", "row: -c = d"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a = b = e", ",: c = d = f"]),
        (r"a &= b && \text{since } u = v \\ &= c", ["a = b = c", "text: u = v"]),
        (r"a &= b && \text{(Jensen)} \\ &= c \quad (3)", ["a = b = c"]),
        (r"a &= b \quad \big| \; \text{use } u \\ &= c", ["a = b = c"]),
        (r"a = 1, b = 2 \qquad c = 3", ["a = 1", ",: b = 2", ",: c = 3"]),
        (r"a = 0 \Rightarrow b = 1 \iff c = 2", ["a = 0", "implies: b = 1", "iff: c = 2"]),
        (r"a = 0 \to b = 1", ["a = 0", "implies: b = 1"]),
        (r"\implies a = 0", ["implies: a = 0"]),
        (r"a, b \in S, \ c, d > 0", [r"a, b \in S", ",: c, d > 0"]),
        (r"a_j = b \ (j \ne 0)", [r"a_{j} = b ; j \ne 0"]),
        (r"a = P(x > 0)", ["a = P (x > 0)"]),
        (r"a_i = b, \quad i = 1, \dots, n", [r"a_{i} = b ; i = 1, \dots, n"]),
        (r"a b > 0 \quad \forall a \ne 0, b \in S", [r"a b > 0 ; a \ne 0 ; b \in S"]),
        (r"\forall x, y \in C \; f(x) \ge y", [r"f (x) \ge y ; x, y \in C"]),
        (r"\forall x, f(x) = 0", ["f (x) = 0 ; x"]),
        (r"x > 0: |x| = x", ["|x| = x ; x > 0"]),
        (r"a = b \\ \text{for } c > 0 \\ d = e", ["a = b ; c > 0", "row: d = e"]),
        (r"a = 1, 当 b > 0 时", ["a = 1 ; b > 0"]),
        (r"\begin{cases} a = 1 & \text{if } c > 0 \\ b = 2 \end{cases}", ["a = 1 ; c > 0", "row: b = 2"]),
        (r"\min_x \quad f \quad \text{s.t.} \quad A x = b", [r"\min_{x} f", "text: A x = b"]),
        (r"f: A \to B", [r"f : A \to B"]),
        (r"\text{total error} = a + \text{some noise}", [r"\text{total error} = a + \text{some noise}"]),
        (r"y = 3 \text{ apples} + 2", [r"y = 3 \mathrm{apples} + 2"]),
        (r"a = b \quad c", ["a = ?"]),
    ],
)
def test_statements(latex, expected):
    assert summary(latex) == expected


def test_words_notes_and_labels_are_kept():
    parsed = parse(tokenize(r"a \overset{!}{=} 0 \text{ where $b \triangleq c$} \quad \text{(by symmetry)} \label{k}"))
    first, second = parsed.statements
    assert [(link.relation.sign, link.relation.note) for link in parsed.links] == [("=", "!"), (":=", "def")]
    assert (first.after, second.before, second.after, parsed.labels) == ("", "where", "(by symmetry)", ("k",))


def test_a_chain_may_start_and_end_in_other_formulas():
    first, second = parse(tokenize("= a =")).links
    assert isinstance(first.left, Missing)
    assert isinstance(second.right, Missing)


@pytest.mark.parametrize("broken", [r"\foo{x = 1}", "(c", "c)", r"\frac{c}{", "c^", r"\left( c \right]"])
def test_an_unreadable_side_spares_the_other_links(broken):
    links = parse(tokenize(rf"a &= b \\ &= {broken} \\ &= d \\ &= e")).links
    assert [isinstance(link.right, Unreadable) for link in links] == [False, True, False, False]


def test_a_link_runs_from_its_sign_to_the_end_of_its_side():
    formula = tokenize("\\begin{aligned}\na &= b \\\\\n&+ c \\\\\n&= d\n\\end{aligned}")
    lines = [[formula.source.position(at)[0] for at in link.span] for link in parse(formula).links]
    assert lines == [[2, 3], [4, 4]]
