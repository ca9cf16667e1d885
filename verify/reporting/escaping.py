"""Arbitrary text, made inert for each place that it is written to."""

import re
import unicodedata

# Control characters, direction overrides, line separators, and the halves of pairs that odd file names decode to.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_LATEX_SPECIALS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "…": r"\dots{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
}
GREEK = {
    **{
        unicodedata.lookup(f"greek small letter {name}".replace("lambda", "lamda")): "\\" + name
        for name in re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
            "chi psi omega",
        )
    },
    **{
        unicodedata.lookup(f"greek capital letter {name}".replace("Lambda", "Lamda")): "\\" + name
        for name in re.findall(r"\w+", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
    },
}
MATH_CHARACTERS = {
    **GREEK,
    **dict(
        re.findall(
            r"(\S) (\S+)",
            r"≤ \le ≥ \ge ≠ \ne ≈ \approx ∈ \in × \times · \cdot ⋅ \cdot − - ∇ \nabla ∂ \partial ∑ \sum ∏ \prod "
            r"∞ \infty → \to ← \leftarrow ⇒ \Rightarrow ⇔ \Leftrightarrow ≻ \succ ⪰ \succeq ‖ \| ℝ \mathbb{R} "
            r"± \pm ∀ \forall ∃ \exists √ \surd ⊤ \top ᵀ {}^\top ² {}^2 ³ {}^3 ¹ {}^1 ⁻ {}^- ₀ {}_0 ₁ {}_1 ₂ {}_2 "
            r"ᵢ {}_i ⱼ {}_j ½ \frac12 ′ {}' ℓ \ell ∝ \propto ⊙ \odot ⊗ \otimes",
        )
    ),
}


def printable(text: str) -> str:
    """One line that cannot steer a terminal, nor be taken by a CI runner for a workflow command."""
    text = _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\n" else "\ufffd", text)
    return re.sub(r"^(\s*):(?=:)", r"\1: ", text.replace("##[", "## ["))


def markdown_text(text: str) -> str:
    """Text for a paragraph or a table cell."""
    return re.sub(r"[][\\`*_<>|&$~#{}]|(?<=\w):(?=//)|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", printable(text))


def markdown_code(text: str) -> str:
    """A code span. Not for table cells, where a bar would end the cell."""
    text = printable(text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def latex_text(text: str) -> str:
    """Text that pdflatex sets with T1 fonts alone. A character that they lack is given by its code point."""
    return "".join(map(_latex_character, printable(text)))


def _latex_character(character: str) -> str:
    if character in _LATEX_SPECIALS:
        return _LATEX_SPECIALS[character]
    if character in MATH_CHARACTERS:
        return rf"\ensuremath{{{MATH_CHARACTERS[character]}}}"
    if character.isascii() or ("À" <= character <= "ÿ" and character.isalpha()) or character in "ČčŁłŐőŘřŠšŽž":
        return character
    return rf"{{[}}U+{ord(character):04X}{{]}}\allowbreak{{}}"
