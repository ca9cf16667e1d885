"""The notes as the templates see them. Fields called `text`, `title` or `caption` hold prose (see `prose`)."""

from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

from verify.results import Verdict


@dataclass(frozen=True)
class Paragraph:
    """One that `leads` introduces the block after it, and stays on its page."""

    kind: ClassVar = "paragraph"
    text: str
    leads: bool = False


@dataclass(frozen=True)
class Equation:
    """`result` marks what a section sets out to show. A formula without a number has no anchor either."""

    kind: ClassVar = "equation"
    latex: str
    number: str = ""
    anchor: str = ""
    result: bool = False


@dataclass(frozen=True)
class Evidence:
    """A verdict and its grounds. `detail` is the checker's own message, as plain text."""

    kind: ClassVar = "evidence"
    verdict: Verdict
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Mistake:
    kind: ClassVar = "mistake"
    title: str
    anchor: str
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Figure:
    """`source` is a relative path, or for HTML the image itself as a data URL."""

    kind: ClassVar = "figure"
    number: str
    anchor: str
    source: str
    caption: str


@dataclass(frozen=True)
class Table:
    """Cells are prose. `widths` are shares of the line."""

    kind: ClassVar = "table"
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    widths: tuple[float, ...]


Block: TypeAlias = Paragraph | Equation | Evidence | Mistake | Figure | Table


@dataclass
class Section:
    """A chapter (level 1) or a section of one (level 2). The front matter and the solutions have no number."""

    level: int
    number: str
    title: str
    anchor: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Target:
    """What a reference shows, such as "Section 2.1" or "(2.4)", and where it leads."""

    label: str
    anchor: str


@dataclass
class Notes:
    title: str
    subtitle: str
    summary: str = ""
    sections: list[Section] = field(default_factory=list)
    targets: dict[str, Target] = field(default_factory=dict)

    @property
    def contents(self) -> list[Section]:
        return [section for section in self.sections if section.level == 1 or section.number]
