"""Our LaTeX, respelled for the readers that are not TeX. Only the look changes."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from verify.reporting.mathml import mathml

# GitHub refuses \operatorname.
_GITHUB = ((r"\\operatorname\*\{arg\\,(min|max)\}", r"\\arg\\\1"), (r"\\operatorname\{", r"\\mathrm{"))
# What TeX does unasked and the converter does not: thin spaces, and bars that keep their size.
_BROWSER = (
    (r"\\operatorname\*\{arg\\,(min|max)\}", r"\\mathrm{arg}\\,\\\1"),
    (r"\\operatorname\{(\w+)\}", r"\\,\\text{\1}"),
    (r"\\(log|det) ", r"\\,\\text{\1}\\, "),
    (r"\\(log|det|exp|max|min)(?=\(|\\left|\\bigl)", r"\\,\\text{\1}"),
    (r"\\mathrm\{d\}", r"\\text{d}"),
    (r"(?<!\\left)(?<!\\right)\\[lr]Vert", r"\\|"),
    (r"(?<!\\left)(?<!\\right)\\[lr]vert", "|"),
    (r"\\big[lr]", ""),
    (r"([a-zA-Z])'", r"{\1\\prime}"),  # the character is raised already
    (r"^\\,", ""),
)
_LIMITS = ((r"\\(sum|prod|max|min)_", r"\\\1\\limits_"),)
_MARKUP = (
    ("<mi>([⟺⟹⪰⪯])</mi>", r'<mo stretchy="false" lspace="0.28em" rspace="0.28em">\1</mo>'),
    (r'<mo( fence="false")? stretchy="false">([|‖])</mo>', r'<mi mathvariant="normal">\2</mi>'),
    ("<m[io]>:</m[io]><mo>=</mo>", "<mo>≔</mo>"),
    ("([(=≔≤≥⟺;,]</m[io]>|&[lg]t;</mo>)<mo>−</mo>", r'\1<mo form="prefix">−</mo>'),
    (r"<mo>\*</mo>", "<mo>∗</mo>"),
    ("<mo>/</mo>", '<mo lspace="0" rspace="0">/</mo>'),
    ("<mi>([ΛΦ])</mi>", r'<mi mathvariant="normal">\1</mi>'),
)


def respelled(text: str, rules: Sequence[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def for_github(latex: str) -> str:
    return respelled(latex, _GITHUB)


def for_browser(latex: str, display: bool = False) -> Markup:
    """As MathML."""
    return Markup(respelled(str(mathml(respelled(latex, _BROWSER + _LIMITS * display), display)), _MARKUP))
