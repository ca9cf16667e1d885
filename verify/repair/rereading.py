"""What a side reads as after an edit. Only the part around the edit is parsed again, and the rest keeps its caches."""

from collections.abc import Iterator, Sequence

from verify.reading.document import Token
from verify.reading.notation.rewriting import mapped
from verify.reading.syntax.tree import Chain, Group, Items, Matrix, Node, Sum, Unreadable, children
from verify.repair.source import Change, Written

Path = tuple[Node, ...]  # from the side down to a part of it


class Rereader:
    """For a side that reads as itself when it stands alone, as `stretch` says."""

    def __init__(self, written: Written, side: Node, stretch: range) -> None:
        self._written, self._stretch = written, stretch
        found = ((written.tokens_of(path[-1]), path) for path in _separate((side,)))
        self._parts = sorted(found, key=lambda part: len(part[0]))
        self._stands_alone: dict[range, bool] = {}

    def read(self, changes: Sequence[Change], tokens: Sequence[Token]) -> Node | None:
        """`tokens` are the whole formula's after the changes."""
        touched = [run for change in changes for run in self._written.runs(change.span)]
        start, stop = min((run.start for run in touched), default=0), max((run.stop for run in touched), default=0)
        for inside, path in self._parts:
            if inside.start <= start and stop <= inside.stop and self._is_alone(inside, path[-1]):
                new = self._parsed(inside, tokens)
                joins = isinstance(new, Sum) and isinstance(path[-2], Sum)
                if new is not None and not joins and not isinstance(new, Chain | Items | Matrix | Unreadable):
                    return _grafted(path, new)
        return self._parsed(self._stretch, tokens)

    def _is_alone(self, inside: range, part: Node) -> bool:
        if inside not in self._stands_alone:
            self._stands_alone[inside] = self._written.stretch(part) is not None
        return self._stands_alone[inside]

    def _parsed(self, inside: range, tokens: Sequence[Token]) -> Node | None:
        growth = len(tokens) - len(self._written.tokens)
        read = self._written.read(tokens[inside.start : inside.stop + growth]).statements
        return read[0].body if len(read) == 1 else None


def _separate(path: Path) -> Iterator[Path]:
    """The parts that their neighbours cannot join: terms, cells, and what stands in round or square brackets."""
    whole = path[-1]
    if isinstance(whole, Group) and whole.open in "|‖":
        return  # a new bar within might pair with these
    parted = isinstance(whole, Matrix) or (isinstance(whole, Sum) and len(whole.terms) > 1)
    for child in children(whole):
        if parted or (isinstance(whole, Group) and whole.open in "(["):
            yield *path, child
        yield from _separate((*path, child))


def _grafted(path: Path, new: Node) -> Node:
    """The side with another node at the end of the path."""
    if len(path) == 1:
        return new
    return _grafted(path[:-1], mapped(path[-2], lambda child: new if child is path[-1] else child))
