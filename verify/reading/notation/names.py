r"""Names. A mark on a letter is part of its name (`\hat\beta_{ols}`), an index (`x_j^{(i)}`) or an operation (`X^T`).

Which it is depends on the whole document, whose habits an `alphabet.Alphabet` holds.
"""

from functools import lru_cache
from typing import NamedTuple

from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Node,
    Number,
)

COUNT_LETTERS = ("n", "N", "m", "M")  # of samples
SIZE_LETTERS = (*COUNT_LETTERS, "d", "D", "p", "k", "K")
RATE_LETTERS = (r"\lambda", r"\alpha", r"\eta", r"\gamma")  # step sizes and penalties: positive, though few say so


class Ident(NamedTuple):
    """A name without its indices. `label` is the LaTeX of the scripts that belong to the name."""

    letter: str
    accents: tuple[str, ...] = ()
    label: str = ""
    bold: bool = False

    @property
    def plain(self) -> "Ident":
        """Authors are loose with bold type, so names are filed without it."""
        return _weighted(self, False) if self.bold else self

    @property
    def is_word(self) -> bool:
        return len(self.letter) > 1 and self.letter[0].isalpha() and self.letter[1] != "'"

    @property
    def is_capital(self) -> bool:
        return not self.is_word and self.letter.rpartition(" ")[2].lstrip("\\")[:1].isupper()

    @property
    def is_decorated(self) -> bool:
        return bool(self.accents or self.label)

    @property
    def capital(self) -> "Ident":
        """The matrix that goes with a small letter."""
        return _capital(self)

    @property
    def latex(self) -> str:
        text = rf"\mathrm{{{self.letter}}}" if self.is_word else self.letter
        if self.bold:
            text = rf"\boldsymbol{{{text}}}" if text.startswith("\\") else rf"\mathbf{{{text}}}"
        for accent in self.accents:
            text = rf"\mathrm{{d}}{text}" if accent == "d" else rf"\{accent}{{{text}}}"
        return text + self.label


class Key(NamedTuple):
    """What has one kind and one shape: `x`, the family `x_i`, the family `x^{(i)}` and `x_0` are four keys."""

    ident: Ident
    pattern: str = ""

    @property
    def plain(self) -> "Key":
        return _key(self.ident.plain, self.pattern)

    @property
    def twin(self) -> "Key":
        return _key(_weighted(self.ident, not self.ident.bold), self.pattern)

    @property
    def is_family(self) -> bool:
        return "•" in self.pattern


_key = lru_cache(maxsize=1 << 12)(Key)  # looking a named tuple up costs half of making it


@lru_cache(maxsize=1 << 12)
def _weighted(ident: Ident, bold: bool) -> Ident:
    return ident._replace(bold=bold)


@lru_cache(maxsize=1 << 10)
def _capital(ident: Ident) -> Ident:
    slash = ident.letter.startswith("\\")
    return ident._replace(letter=ident.letter[:slash] + ident.letter[slash:].capitalize())


class Form(NamedTuple):
    """A name as written, with the positions in its subscript and the sample in its superscript."""

    ident: Ident
    sub: tuple[Node, ...] = ()
    sample: Node | None = None

    @property
    def positions(self) -> tuple[Node, ...]:
        return self.sub if self.sample is None else (self.sample, *self.sub)

    @property
    def bare(self) -> "Form":
        return Form(self.ident)

    @property
    def plain(self) -> "Form":
        return Form(self.ident.plain, self.sub, self.sample) if self.ident.bold else self

    @property
    def key(self) -> Key:
        ident, sub, sample = self
        if sample is None and not sub:
            return _key(ident, "")
        pattern = "" if sample is None else f"^{sample.text}" if isinstance(sample, Number) else "^•"
        for position in sub:
            pattern += f"_{position.text}" if isinstance(position, Number) else "_•"
        return _key(ident, pattern)

    @property
    def family(self) -> Key:
        """The key of the same name with indices for its numbers."""
        return _key(self.ident, ("" if self.sample is None else "^•") + "_•" * len(self.sub))

    @property
    def latex(self) -> str:
        text = self.ident.latex
        if self.positions and self.ident.label:
            text = f"{{{text}}}"
        text += f"_{{{','.join(map(spell, self.sub))}}}" if self.sub else ""
        return text + ("" if self.sample is None else f"^{{({spell(self.sample)})}}")
