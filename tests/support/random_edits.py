"""One-line edits of a document, as an author makes them."""

import re

from verify.reporting.run import locate

_SWAPS = [
    (r"\+", "-"),
    (r"(?<![\d^])2", "3"),
    (r"(?<![a-zA-Z\\])[a-z](?![a-zA-Z])", r"\kappa "),
    (r"(?<![a-zA-Z\\])[a-z](?![a-zA-Z])", "x_t"),
    (r"(?<![a-zA-Z\\])[A-Z](?![a-zA-Z])", "{T}"),
    (r"\^T|\^\\top", ""),
    ("=", r"\le "),
    (r"\)", ""),
    (" ", "\n"),
    (" ", "  "),
    (r"\b(?:Let|Then|where|is)\b", "Suppose, as on line 3, that"),
]
_LINES = [
    "",
    "",
    "# More",
    "Some words.",
    "Here $A$ is symmetric and $x > 0$.",
    "Let $f(x) = x^3$.",
    "$$(u + v)^2 = u^2 + 2uv + v^2$$",
    r"$$\sum_{t=1}^{d} x_t = 0$$",
    "$X'X = I$",
    r"$$y = x + 1 \quad \text{by line 2}$$",
    "The following is false:",
    "<!-- verify: reset -->",
    "<!-- verify: assume -->",
    r"<!-- verify: declare $x \in \mathbb{R}^n$ -->",
]


def edited(lines, random):
    lines, at = list(lines), random.randrange(len(lines))
    kind = random.choice(["change"] * 4 + ["insert", "insert", "delete", "move", "copy"])
    if kind == "change":
        options = [(k, m, new) for k, line in enumerate(lines) for old, new in _SWAPS for m in re.finditer(old, line)]
        new = random.choice(sorted({new for _, _, new in options}))
        at, match, _ = random.choice([option for option in options if option[2] == new])
        lines[at : at + 1] = (lines[at][: match.start()] + new + lines[at][match.end() :]).split("\n")
    elif kind == "delete":
        del lines[at]
    else:
        line = random.choice(_LINES) if kind == "insert" else lines.pop(at) if kind == "move" else lines[at]
        lines.insert(random.randrange(len(lines) + 1), line)
    return lines


def told(results):
    """All that a report can show of some results."""
    return [{**vars(r), "place": (locate(r.place), locate(r.place, blame=True), r.place.source.text)} for r in results]
