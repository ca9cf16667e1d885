"""Characters beyond ASCII, rewritten as the TeX tokens that they stand for."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from verify.reading.document import Span, Token
from verify.reading.syntax.vocabulary import LETTERS

_PAIRS = r"""
    − - – - — - × \times · \cdot ⋅ \cdot ∙ \cdot • \cdot ÷ \div ± \pm ∓ \mp ∗ * ⋆ * ∘ \circ ⊙ \odot ⊗ \otimes ⊕ \oplus
    ≤ \le ≥ \ge ⩽ \le ⩾ \ge ≦ \le ≧ \ge ≠ \ne ≈ \approx ≃ \approx ≡ \equiv ∼ \sim ∝ \propto ≔ \coloneqq ≜ \triangleq
    ∈ \in ∉ \notin ⊂ \subset ⊆ \subset ≻ \succ ⪰ \succeq ≽ \succeq ≺ \prec ⪯ \preceq ≼ \preceq ≪ \ll ≫ \gg ⊥ \perp
    ← \gets → \to ↦ \mapsto ⇒ \implies ⟹ \implies ⇐ \impliedby ⇔ \iff ⟺ \iff ∴ \therefore ∵ \because
    ∑ \sum ∏ \prod ∫ \int ∂ \partial ∇ \nabla √ \sqrt ∞ \infty ∅ \emptyset ∀ \forall ∃ \exists ∪ \cup ∩ \cap
    ‖ \| ∥ \| ∣ | ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil ⊤ \top † \dagger
    … \dots ⋯ \dots ⋮ \vdots ⋱ \ddots ′ ' ’ ' 。 . 、 , ℓ \ell ϵ \epsilon ε \varepsilon ϕ \phi φ \varphi ϑ \vartheta
    ∆ \Delta λ \lambda Λ \Lambda
""".split()  # noqa: SIM905
_SIGNS = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde", "\u0307": r"\dot"}
_ACCENTS["\u20d7"] = r"\vec"
_FONTS = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "SANS-SERIF": r"\mathsf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def respell(tokens: Iterable[Token]) -> list[Token]:
    """Rewrite each character that has a TeX spelling; a run of raised or lowered ones makes one script."""
    written: list[Token] = []
    script, opened = "", 0
    for token in tokens:
        if token.text.isascii() or len(token.text) > 1:
            written.append(token)
            script = ""
            continue
        if token.text in _ACCENTS and written and written[-1].text != "}":
            whole = Span(written[-1].span.start, token.span.end)
            written[-1:] = [token._replace(text=_ACCENTS[token.text], span=whole), written[-1]._replace(span=whole)]
            continue
        previous, script = script, _SCRIPTS.get(unicodedata.decomposition(token.text).partition(" ")[0], "")
        texts = _spelling(token.text)
        if script and script == previous and len(written) > opened:
            written.pop()
            texts = (*texts, "}")
        elif script:
            texts, opened = (script, "{", *texts, "}"), len(written)
        written.extend(token._replace(text=text) for text in texts)
    return written


@cache
def _spelling(char: str) -> tuple[str, ...]:
    name = unicodedata.name(char, "")
    if char in _SIGNS:
        return (_SIGNS[char],)
    if char.isspace() or unicodedata.category(char) == "Cf":
        return (" ",)
    if name.startswith("GREEK"):
        letter = name.split()[-1]
        if (command := "\\" + (letter.title() if "CAPITAL" in name else letter.lower())) in LETTERS:
            return (command,)
    parts = unicodedata.normalize("NFKD", char)
    if len(parts) == 2 and parts[1] in _ACCENTS:
        return (_ACCENTS[parts[1]], *_spelling(parts[0]))
    if name.endswith("PRIME"):
        return ("'",) * len(parts)
    if name.startswith("VULGAR FRACTION") and len(parts) == 3:
        return (r"\frac", parts[0], parts[2])
    if len(parts) == 1 and parts != char:
        font = [command for word, command in _FONTS.items() if word in name.split()]
        return (*font[:1], *_spelling(parts))
    return (char,)
