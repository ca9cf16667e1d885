r"""Decides whether a formula may be handed to TeX or MathJax as mathematics.

It must use only commands that set symbols, so that `\input` or `\write18` never runs, and be well formed, so that one
bad formula cannot stop a whole report from compiling. Anything else is shown as source text.
"""

import re

from verify.reporting.escaping import GREEK, MATH_CHARACTERS


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


_DELIMITERS = {
    *"()[]|./<>",
    *_commands("{ } | langle rangle lvert rvert lVert rVert vert Vert lfloor rfloor lceil rceil lbrace rbrace"),
}
_OPERATORS = _commands(
    "sum prod int log ln lg exp sin cos tan tanh sinh cosh det dim ker arg min max sup inf lim Pr bigcup bigcap"
    " arcsin arccos arctan"
)
_SYMBOLS = {
    *GREEK.values(),
    *_DELIMITERS,
    *_OPERATORS,
    *_commands(
        "varepsilon vartheta varphi varrho ell infty partial nabla top intercal perp prime ast star dagger cdot times "
        "div pm mp circ odot otimes oplus cup cap setminus land lor wedge vee neg lnot le leq ge geq leqslant geqslant "
        "ne neq ll gg approx sim simeq equiv propto triangleq succ succeq prec preceq in notin subset subseteq mid to "
        "gets mapsto leftarrow rightarrow Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftrightarrow "
        "longrightarrow implies iff forall exists emptyset dots ldots cdots vdots ddots colon surd quad qquad "
        ", ; : ! % & # _"
    ),
    "\\ ",
}
_STYLES = _commands("displaystyle textstyle")
_SIZES = {"\\" + size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")}
_TEXTS = _commands("text textrm textbf textit")
_ARITY = {
    **dict.fromkeys(_commands("frac dfrac tfrac binom overset underset stackrel"), 2),
    **dict.fromkeys(
        _commands(
            "sqrt hat widehat bar overline underline tilde widetilde vec dot ddot check mathbf mathrm mathsf mathit "
            "mathbb mathcal mathfrak mathtt boldsymbol pmb mathop operatorname operatorname* underbrace overbrace"
        ),
        1,
    ),
}
_COLUMNS = {"cases": 2, "gathered": 1, "aligned": 10, **{kind + "matrix": 10 for kind in ("", "p", "b", "B", "v", "V")}}
_SYNONYMS = {r"\bm": r"\boldsymbol", r"\symbf": r"\boldsymbol", r"\mathds": r"\mathbb", r"\mathbbm": r"\mathbb"}
_TOKEN = re.compile(r"\\(?:begin|end)\{[a-zA-Z]+\}|\\operatorname\*|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_PLAIN = re.compile(r"[a-zA-Z0-9+\-*=,;:!?~]")
_LONGEST = 3_000  # characters; TeX's boxes and groups are finite
_DEEPEST = 40


class _MalformedError(Exception):
    pass


def respelled(latex: str) -> str:
    """The formula on one line, with Unicode symbols and other packages' fonts in amsmath's spelling."""
    tokens = _TOKEN.findall(" ".join(latex.split()))
    return "".join(
        MATH_CHARACTERS[token] + " " if token in MATH_CHARACTERS else _SYNONYMS.get(token, token) for token in tokens
    )


def safe_math(latex: str) -> str | None:
    """The formula in a spelling that amsmath and amssymb can set, or None if that is not certain."""
    formula = respelled(latex)
    if not formula or len(formula) > _LONGEST:
        return None
    try:
        _Checker(formula).row({""}, 0)
    except _MalformedError:
        return None
    return formula


def _require(condition: object) -> None:
    if not condition:
        raise _MalformedError


class _Checker:
    def __init__(self, formula: str) -> None:
        self._tokens = _TOKEN.findall(formula)[::-1]

    def _take(self) -> str:
        while self._tokens and self._tokens[-1] == " ":
            self._tokens.pop()
        return str(self._tokens.pop()) if self._tokens else ""

    def row(self, closers: set[str], depth: int) -> str:
        """Check atoms and their scripts up to a closer, and give that."""
        _require(depth < _DEEPEST)
        scripts, nucleus, previous = "", "", ""
        while (token := self._take()) not in closers:
            if token in ("^", "_", "'"):
                script = "_" if token == "_" else "^"
                _require(script not in scripts or (previous == "'" and script == "^"))
                scripts += script
                if token != "'":
                    self._argument(depth, is_script=True)
            elif token in (r"\limits", r"\nolimits"):
                _require(nucleus in _OPERATORS or nucleus == r"\mathop")
            else:
                self._atom(token, depth)
                scripts, nucleus = "", token
            previous = token if self._tokens[-1:] != [" "] else ""
        return token

    def _argument(self, depth: int, is_script: bool = False) -> None:
        token = self._take()
        is_font = is_script and token.startswith(r"\math") and token != r"\mathop"
        is_letter = token in GREEK.values() or token in _commands("top intercal prime ast star dagger infty ell perp")
        _require(token == "{" or is_font or is_letter or (_PLAIN.fullmatch(token) and token != "~"))
        self._atom(token, depth + 1)

    def _atom(self, token: str, depth: int) -> None:
        _require(depth < _DEEPEST)
        if token == "{":
            self.row({"}"}, depth + 1)
        elif token == r"\left":
            _require(self._take() in _DELIMITERS)
            self.row({r"\right"}, depth + 1)
            _require(self._take() in _DELIMITERS)
        elif token in _SIZES:
            _require(self._take() in _DELIMITERS)
        elif token in _TEXTS:
            _require(self._take() == "{")
            while (word := self._take()) != "}":
                _require(_PLAIN.fullmatch(word) or word in set("().'/"))
        elif token in _ARITY:
            for _ in range(_ARITY[token]):
                self._argument(depth)
        elif token.startswith(r"\begin{"):
            self._environment(token.removeprefix(r"\begin{")[:-1], depth)
        else:
            _require(token in _SYMBOLS or token in _STYLES or _PLAIN.fullmatch(token))

    def _environment(self, name: str, depth: int) -> None:
        _require(name in _COLUMNS)
        column, closer = 1, r"\\"
        while closer in ("&", r"\\"):
            column = column + 1 if closer == "&" else 1
            following = self._take()
            _require(column <= _COLUMNS[name] and following and (following != "[" or closer == "&"))
            self._tokens.append(following)
            closer = self.row({"&", r"\\", rf"\end{{{name}}}"}, depth + 1)
