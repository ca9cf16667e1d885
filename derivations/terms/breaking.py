"""Long formulas as aligned rows. A row ends before an arrow if it can, else before a relation, else before a sign."""

import re
from collections.abc import Iterator

from derivations.terms.operators import RELATIONS
from derivations.terms.printing import Level, latex, with_customary_names
from derivations.terms.term import Term

_TOKEN = re.compile(r"\\text\{[^{}]*\}|\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S")
_LETTER, _SCRIPT = 0.58, 0.75
# In ems, with the space that TeX puts around each.
_WIDTHS = {
    token: width
    for width, tokens in {
        0.0: r"\left \right \bigl \bigr \mathrm \mathbf \mathbb \operatorname \hat \tilde \bar",
        0.2: r"\,",
        0.42: r"( ) [ ] , \lvert \rvert i j t",
        0.9: r"X m D W M H \nabla \top",
        1.3: r"+ - = < > \le \ge \ne \in \succ \succeq \prec \preceq \odot \otimes \dots \cdots & \quad",
        1.6: r"\sum \prod \log \exp \det \max \min \mapsto \leftarrow \sqrt",
        2.8: r"\iff \implies",
    }.items()
    for token in tokens.split()
}


def width(formula: str) -> float:
    """About how many ems the formula takes in a display."""
    stacked = re.sub(r"(\\sum|\\prod)_\{[^{}]*\}\^\{[^{}]*\}", r"\1", formula)  # limits go under and over
    return _run(iter(_TOKEN.findall(stacked)))


def _run(tokens: Iterator[str]) -> float:
    """The widest row, up to the end of the group or environment."""
    rows = [0.0]
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token == r"\\":
            rows.append(0.0)
        else:
            rows[-1] += _one(token, tokens)
    return max(rows)


def _one(token: str, tokens: Iterator[str]) -> float:
    if token == "{" or token.startswith(r"\begin"):
        return _run(tokens) + (token != "{")
    if token in ("^", "_"):
        return _SCRIPT * _one(next(tokens), tokens)
    if token == r"\frac":
        return max(_one(next(tokens), tokens), _one(next(tokens), tokens)) + 0.3
    return 0.46 * (len(token) - len(r"\text{}")) if token.startswith(r"\text{") else _WIDTHS.get(token, _LETTER)


def broken(term: Term, room: float) -> str:
    """The term's LaTeX, in an `aligned` environment if it is wider than `room` ems and has somewhere to break."""
    term = with_customary_names(term)
    whole = latex(term)
    if width(whole) <= room:
        return whole
    rows = _hanging(term, room) or ["& " + row for row in _rows(term, room, Level.QUANTIFIER)]
    return r"\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}" if len(rows) > 1 else whole


def _hanging(term: Term, room: float) -> list[str] | None:
    """A relation with a short left side keeps it on the first row, and the right side runs on beneath itself."""
    if term.op not in RELATIONS or width(left := latex(term.args[0], Level.SUM)) > room / 4:
        return None
    first, *rest = _rows(term.args[1], room - width(left) - 2, Level.SUM)
    return [f"{left} &{_between(term, Level.SUM)} {first}", *(rf"& \quad {row}" for row in rest)]


def _between(term: Term, level: Level) -> str:
    """The sign or word that the printer puts between the arguments."""
    first = latex(term.args[0], level)
    return latex(term.with_args(term.args[0], term.args[0]))[len(first) : -len(first)].strip()


_OPERANDS = {
    **dict.fromkeys(("iff", "implies"), Level.CONNECTIVE),
    **dict.fromkeys(("and", "or"), Level.RELATION),
    **dict.fromkeys(RELATIONS, Level.SUM),
}


def _rows(term: Term, room: float, level: Level) -> list[str]:
    whole = latex(term, level)
    if width(whole) <= room or whole != latex(term):  # brackets cannot span rows
        return [whole]
    if term.op == "add":
        return _summands(term, room)
    if term.op in ("forall", "exists") and whole.startswith(body := latex(term.body, Level.ARROW)):
        return [*_rows(term.body, room, Level.ARROW), rf"\qquad{whole[len(body) :]}"]
    if term.op not in _OPERANDS or (term.op == "and" and r"\text{ and }" not in whole):  # or a chain, a < b < c
        return [whole]
    inner = _OPERANDS[term.op]
    rows = _rows(term.args[0], room, inner)
    for arg in term.args[1:]:
        first, *rest = _rows(arg, room - 4, inner)
        rows += [rf"\quad {_between(term, inner)} {first}", *(rf"\qquad {row}" for row in rest)]
    return rows


def _summands(term: Term, room: float) -> list[str]:
    rows = [latex(term.args[0], Level.SUM)]
    for arg in term.args[1:]:
        signed = f"- {latex(arg.args[0], Level.OPEN)}" if arg.op == "neg" else f"+ {latex(arg, Level.OPEN)}"
        if width(f"{rows[-1]} {signed}") <= room:
            rows[-1] += f" {signed}"
        else:
            rows.append(signed)
    return rows
