"""Stand-ins for the state of a walk, which note what is read of it and hold back what is written.

A cell is one field of an object, one entry of a dictionary or one member of a set, so a link that asks after θ does not
depend on what is known of λ.
"""

from collections.abc import Hashable, Iterable, Iterator, MutableMapping, MutableSet
from functools import cache, cached_property
from typing import Any

from verify.checking.document.carrying import MEMOS, Carrier, Outline
from verify.checking.document.chains import Chains
from verify.reading.context.state import Context
from verify.reading.notation.alphabet import Alphabet
from verify.reading.notation.kinds import Evidence

Cell = tuple[Hashable, ...]  # the way to it from the root
Write = tuple[Cell, Any]

_OBJECTS = (Context, Alphabet, Evidence, Chains)
_ABSENT = ...


def look(root: dict[str, Any], cell: Cell) -> Any:
    value: Any = root
    for step in cell:
        if type(value) in (set, frozenset):
            return step in value
        value = (value if type(value) is dict else vars(value)).get(step, _ABSENT)
    return value


def write(root: dict[str, Any], cell: Cell, value: Any) -> None:
    holder, key = look(root, cell[:-1]), cell[-1]
    if type(holder) is set:
        (holder.add if value else holder.discard)(key)
    elif value is _ABSENT:
        holder.pop(key, None)
    else:
        (holder if type(holder) is dict else vars(holder))[key] = value


class Observer:
    """`view` stands in for `root`, which is left as it is.

    `reads` has True for a cell whose whole value mattered, and False for one that was only passed through.
    """

    def __init__(self, root: dict[str, Any]) -> None:
        self.reads: dict[Cell, bool] = {}
        self._objects: dict[int, Any] = {}
        self.view = _Entries(self, (), root)

    def open(self, cell: Cell, value: Any) -> Any:
        kind: Any = type(value)
        self.reads.setdefault(cell, kind not in (dict, set, frozenset, *_OBJECTS))
        if kind is dict:
            return _Entries(self, cell, value)
        if kind in (set, frozenset):
            return _Members(self, cell, value)
        if kind not in _OBJECTS:
            return Carrier().carried(value)
        if id(value) not in self._objects:
            twin: Any = object.__new__(_stand_in(kind, tuple(vars(value))))
            self._objects[id(value)] = twin
            # Its memos start empty, or what they were worked out from would not be seen to be read.
            vars(twin).update({name: {} for name in MEMOS if name in vars(value)})
            twin._fields = _Entries(self, cell, vars(value))
        return self._objects[id(value)]


@cache
def _stand_in(kind: type, fields: tuple[str, ...]) -> type:
    """A subclass that fetches each field when it is first asked for."""

    def fetcher(name: str) -> cached_property[Any]:
        return cached_property(lambda twin: twin._fields[name])

    return type(kind.__name__, (kind,), {"__module__": "", **{name: fetcher(name) for name in fields}})


class _Entries(MutableMapping[Any, Any]):
    def __init__(self, observer: Observer, cell: Cell, original: dict[Any, Any]) -> None:
        self._observer, self._cell, self._original = observer, cell, original
        self._items = dict(original)
        self._opened: dict[Hashable, Any] = {}  # what was handed out for each key, which may be changed in place
        self._written: set[Hashable] = set()
        self._removed: set[Hashable] = set()

    def __contains__(self, key: Any) -> bool:
        if key not in self._opened and key not in self._written:
            self._opened[key] = value = self._observer.open((*self._cell, key), self._original.get(key, _ABSENT))
            if value is not _ABSENT:
                self._items[key] = value
        return key in self._items

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        return self._items[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self._items.get(key, default) if key in self._opened or key in self else default

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._opened.get(key, _ABSENT) is not value or key in self._removed:
            self._written.add(key)
        self._items[key] = value

    def __delitem__(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self._removed.add(key)
        del self._items[key]

    def __iter__(self) -> Iterator[Any]:
        self._observer.reads[self._cell] = True
        return iter(list(self._items))

    def __len__(self) -> int:
        self._observer.reads[self._cell] = True
        return len(self._items)

    def __or__(self, other: Any) -> dict[Any, Any]:
        return {**self, **other}

    def __ror__(self, other: Any) -> dict[Any, Any]:
        return {**other, **self}

    def __ior__(self, other: Any) -> "_Entries":
        self.update(other)
        return self

    def writes(self) -> Iterator[Write]:
        """In an order that leaves the keys of a dictionary in the order that they have here."""
        yield from (((*self._cell, key), _ABSENT) for key in self._removed)
        for key, value in self._items.items() if self._opened or self._written else ():
            if key in self._written:
                yield (*self._cell, key), value
            elif key not in self._opened or value is self._original[key]:
                continue
            elif isinstance(value, _Entries | _Members):
                yield from value.writes()
            elif isinstance(value, _OBJECTS):
                fields = vars(value)["_fields"]
                fields.update({name: item for name, item in vars(value).items() if name not in ("_fields", *MEMOS)})
                yield from fields.writes()
            elif not Outline.are_equal(value, self._original[key]):
                yield (*self._cell, key), value


class _Members(MutableSet[Any]):
    def __init__(self, observer: Observer, cell: Cell, original: set[Any] | frozenset[Any]) -> None:
        self._observer, self._cell, self._original = observer, cell, original
        self._written: dict[Hashable, bool] = {}

    @classmethod
    def _from_iterable(cls, items: Iterable[Any]) -> set[Any]:
        return set(items)

    def __contains__(self, member: object) -> bool:
        if member in self._written:
            return self._written[member]
        self._observer.reads[(*self._cell, member)] = True
        return member in self._original

    def _whole(self) -> frozenset[Any]:
        self._observer.reads[self._cell] = True
        return frozenset(member for member in (*self._original, *self._written) if self._written.get(member, True))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def add(self, member: Any) -> None:
        self._written[member] = True

    def discard(self, member: Any) -> None:
        self._written[member] = False

    def update(self, members: Iterable[Any]) -> None:
        self._written.update(dict.fromkeys(members, True))

    def writes(self) -> Iterator[Write]:
        if self._written and type(self._original) is frozenset:
            return iter([(self._cell, self._whole())])
        return (((*self._cell, member), present) for member, present in self._written.items())
