import pytest

from verify.reading.document import Directive, Heading


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $a=b$ holds", False),
        ("so $ a=b $ holds", False),
        ("so $a =\nb$ holds", False),
        ("所以$a=b$成立", False),
        ("so $`a=b`$ holds", False),
        (r"so \(a=b\) holds", False),
        (r"so \\(a=b\\) holds", False),
        ("so {math}`a=b` holds", False),
        ("so $$a=b$$ holds", False),
        ("| one | $a=b$ |\n|---|---|", False),
        ("**$a=b$**", False),
        ("[$a=b$](http://example.org/$x$)", False),
        ("## Why $a=b$", False),
        ("$$a=b$$", True),
        ("text\n$$\na=b\n$$\ntext", True),
        ("we get: $$a=b$$.", True),
        ("$$\na\n\n=b\n$$", True),
        ("$$\na\n=\nb\n$$ {#eq-one}", True),
        ("$$\na=b\n$$ (label)", True),
        ("\\[\na=b\n\\]", True),
        ("\\\\[ a=b \\\\]", True),
        ("```math\na=b\n```", True),
        ("~~~ math\n$$a=b$$\n~~~", True),
        ("```{math}\n:label: one\n\na=b\n```", True),
        ("```{math} a=b\n```", True),
        (":::{math}\na=b\n:::", True),
        ("```{note}\n$$a=b$$\n```\n\n```\n$c$\n```", True),
        ("````{prf:theorem} Title\n:label: t\n```python\n$c$\n```\n$$a=b$$\n````", True),
        ("::: {.callout-note}\n$$a=b$$\n:::", True),
        ("!!! note\n\n    $$a=b$$", True),
        ("> $$\n> a\n> =b\n> $$", True),
        ("> > ```math\n> > a=b\n> > ```", True),
        ("1. step\n\n    $$\n    a=b\n    $$", True),
        ("- one\n  - two\n\n      $$a=b$$", True),
        ("- ```math\n  a=b\n  ```", True),
        ("<div align=center>\n    $$a=b$$\n</div>", True),
        ("---\ntitle: $c$\n---\n$$a=b$$", True),
        ("\ufeff$$\r\na=b\r\n$$\r", True),
    ],
)
def test_delimiters(markdown, text, display):
    found = markdown(text)
    assert (found.latex, found.problems) == (["a=b"], [])
    assert found.formulas[0].display is display


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and that one $10.",
        "From $5-$10, or $3.50/$4.",
        "Between 5$ and 10$ each.",
        "Pay $20,000 or US$30,000.",
        "价格是$5，另一个是$6。",
        "| $5 | $6 |",
        "Set $HOME and $PATH first.",
        r"Escaped \$a=b\$ dollars.",
        "One $a\n\nand b$ apart.",
        "`$a=b$` and ``a ` $c$``",
        "```python\nx = '$a=b$'\n```",
        "```{r, echo=FALSE}\nfit$a = b$c\n```",
        "```{code-cell} python\n$a=b$\n```",
        "````\n```\n$a=b$\n```\n````",
        "```latex\n$$a=b$$\n```",
        "```\nnever closed $a=b$",
        "text\n\n    $a=b$\n",
        "<!-- $a=b$\n\n$$c$$ -->",
        "% a MyST comment $a=b$",
        "[//]: # ($a=b$)",
        "{::comment}\n$a=b$\n{:/comment}",
        "{% highlight r %}\nx$a = y$b\n{% endhighlight %}",
        "<pre>\n$a=b$\n</pre> <code>$c$</code>",
        "~~$a=b$~~",
        r"As in \[1\] and \[Smith, 2020\] \(see above\).",
        "![plot of $a=b$](plot.png)",
    ],
)
def test_code_prices_and_comments_are_not_mathematics(markdown, text):
    assert markdown(text).formulas == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5, where $x$ is the count.", ["x"]),
        ("价格$5，其中$x$是数量", ["x"]),
        ("For $5 we get $2x = y$ and $2$.", ["2x=y", "2"]),
        ("---\nA rule, then $a$.\n\n---\n", ["a"]),
        ("[Proof]: since $a$", ["a"]),
        ("$$\na\n~~~ = b\n$$", ["a~~~=b"]),
        ("$a$$b$", ["a", "b"]),
        ("$2 xy = 3$ and $2 ab$", ["2xy=3", "2ab"]),
        (r"$a \text{ if $b$} = c$", [r"a\text{if$b$}=c"]),
        ("$$\na\n- b\n> c\n$$", ["a-b>c"]),
        ("```{math}\na=b\n\nc=d\n```", ["a=b", "c=d"]),
        ("text\n\\begin{align*}a&=b\\end{align*}", [r"\begin{align*}a&=b\end{align*}"]),
    ],
)
def test_extents(markdown, text, expected):
    assert markdown(text).latex == expected


def test_an_unclosed_display_does_not_turn_the_rest_inside_out(markdown):
    found = markdown("$$\na=b\n\nThen we find that\n\n$$c=d$$\n\nand so on $e$.")
    assert (found.problems, found.latex) == (["$$ is never closed"], ["c=d", "e"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"a \\\\ b", r"a\\b"),
        ("a \\\\\\\n b", r"a\\b"),
        (r"x\_i + w^\*", "x_i+w^*"),
        (r"x\\_i", "x_i"),
        (r"\text{a\_b}\_i", r"\text{a\_b}_i"),
        ("a &lt; b &amp;= c &#124;", "a<b&=c|"),
        (r"\\{a\\}", r"\{a\}"),
        (r"\\|a\\|\\, b", r"\|a\|\,b"),
        (r"\|\|a\|\|", "||a||"),
        (r"\|a\|\|b\|", r"\|a\|\|b\|"),
        (r"\\frac{\\alpha}{2}", r"\frac{\alpha}{2}"),
        (r"E\[x\]", "E[x]"),
        ("p = 50% + q", r"p=50\%+q"),
        ("a % note\n= b", "a=b"),
        (r"\begin{matrix}a\\{b}\\|c|\\d\end{matrix}", r"\begin{matrix}a\\{b}\\|c|\\d\end{matrix}"),
        (r"a &= b\\[2pt] &= c", r"a&=b\\[2pt]&=c"),
    ],
)
def test_escapes(markdown, written, meant):
    assert markdown(f"$${written}$$").latex == [meant]


def test_an_escape_keeps_its_whole_span(markdown):
    text = "> $$x\\_i &lt; y \\\\\\\\\n> z$$"
    tokens = markdown(text).formulas[0].tokens
    written = {token.text: text[token.span.start : token.span.end] for token in tokens}
    assert (written["_"], written["<"], written["\\\\"], written["z"]) == ("\\_", "&lt;", "\\" * 4, "z")


def test_prose_loses_its_markup_and_keeps_its_paragraphs(markdown):
    found = markdown("A **bold** [link](u) and _more_\nof snake_case &amp; <b>so</b>.\n\n- one\n- two\n\n> quoted")
    paragraphs = [paragraph.strip() for paragraph in found.prose.strip().split("\n\n")]
    assert paragraphs == ["A bold link and more of snake_case & so.", "one", "two", "quoted"]


def test_curly_quotes_are_read_as_straight(markdown):
    assert markdown("it doesn’t “hold”").prose.strip() == 'it doesn\'t "hold"'


def test_headings(markdown):
    found = markdown("One\n===\n\n## *Two* {#two}\ntext\n\nThree\n---\n\n<h4>Four</h4>\n\n#hashtag")
    headings = [(block.text, block.level) for block in found.blocks if isinstance(block, Heading)]
    assert headings == [("One", 1), ("Two", 2), ("Three", 2), ("Four", 4)]


@pytest.mark.parametrize(
    "text",
    [
        "<!-- verify: assume $A = A^T$ -->",
        "<!--verify:assume\n\\(A = A^T\\)-->",
        "<!-- Verify: Assume A = A^T -->",
        "% verify: assume $A = A^T$",
    ],
)
def test_directives(markdown, text):
    found = markdown(text)
    [directive] = [block for block in found.blocks if isinstance(block, Directive)]
    assert (directive.verb, [found.spell(part) for part in directive.body]) == ("assume", ["A=A^T"])


def test_a_misspelt_directive_is_reported(markdown):
    assert "unknown directive 'asume'" in markdown("<!-- verify: asume $a>0$ -->").problems[0]


@pytest.mark.parametrize(
    "definition",
    [
        r"$\newcommand{\v}[1]{\mathbf{#1}}$",
        r"\newcommand{\v}[1]{\mathbf{#1}}",
        "::: {.hidden}\n$$\n\\def\\v#1{\\mathbf{#1}}\n$$\n:::",
        "---\nheader-includes:\n  - \\newcommand{\\v}[1]{\\mathbf{#1}}\n---",
        "---\nmath:\n  '\\v': '\\mathbf{#1}'\n---",
    ],
)
def test_macros(markdown, definition):
    assert markdown(definition + "\n\n$\\v x$").latex == [r"\mathbf{x}"]
