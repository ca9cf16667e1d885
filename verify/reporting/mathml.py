"""LaTeX to MathML, which browsers show with no script and no network."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from verify.reporting.escaping import printable

# latex2mathml garbles `aligned`, and prints the names of commands that it does not know.
_RESPELLINGS = (
    (r"\\(begin|end)\{(?:aligned|align\*?|gathered)\}", r"\\\1{split}"),
    (r"\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag)\b", ""),
    (r"\\(?:symbf|pmb)\b", r"\\boldsymbol"),
    (r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}"),
    (r"\\mathbbm\b", r"\\mathbb"),
)
# No `href`, `style`, `class` or colour: a formula may not link, hide or restyle anything.
_ATTRIBUTES = re.compile(
    r"display(?:style)?|mathvariant|stretchy|fence|form|separator|accent(?:under)?|movablelimits|largeop|[lr]space"
    r"|(?:min|max)size|width|linethickness|scriptlevel|(?:column|row)(?:align|spacing|lines)|notation"
)
_LONGEST = 20_000


def mathml(latex: str, display: bool = False) -> Markup:
    """The formula as a `<math>` element or, if it cannot be converted, its source as `<code>`."""
    source = latex = printable(latex)
    for pattern, replacement in _RESPELLINGS:
        latex = re.sub(pattern, replacement, latex)
    # The converter expands a formula's own definitions without limit.
    if len(latex) <= _LONGEST and not re.search(r"\\(?:def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)\b", latex):
        try:
            tree = convert_to_element(latex, display="block" if display else "inline")
            for element in tree.iter():
                _clean(element)
            return Markup(tostring(tree, encoding="unicode", short_empty_elements=False))
        except Exception:  # the converter's errors have no common base, and include IndexError and StopIteration
            pass
    return Markup("<code>{}</code>").format(source)


def _clean(element: Element) -> None:
    """The converter leaves entities in its text and escapes nothing, so text is decoded here and escaped on writing."""
    element.text = element.text and printable(html.unescape(element.text))
    element.attrib = {name: value for name, value in element.attrib.items() if _ATTRIBUTES.fullmatch(name)}
    if "bold" in element.get("mathvariant", ""):
        element.set("style", "font-weight:bold")  # MathML Core honours no variant but "normal"
