"""What the reader has been told so far, so that every name is introduced before it is used."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from derivations.terms import Shape, Term, from_size, same
from verify.notes.prose import listed

_UNIT = "a standard basis vector"


def space(shape: Shape) -> str:
    sides = [from_size(side) for side in ((shape.rows,) if shape.is_column else (shape.rows, shape.cols))]
    shown = [f"({side.latex()})" if side.op == "add" and len(sides) > 1 else side.latex() for side in sides]
    return r"\mathbb{R}" + ("" if shape.is_scalar else "^{" + r" \times ".join(shown) + "}")


def declaration(symbol: Term) -> str:
    if symbol.op == "call":
        marks = "".join(f"_{{{arg.name}}}" for arg in symbol.args[:1] if arg.op == "index")  # one of a family
        domain = r" \times ".join(space(arg.shape) for arg in symbol.args[bool(marks) :])
        return rf"{symbol.name}{marks} : {domain} \to {space(symbol.shape)}"
    return rf"{symbol.name} \in {space(symbol.shape)}"


def _kind(symbol: Term) -> str:
    """Its declaration without its name."""
    return declaration(symbol).partition(" ")[2]


def shown_parts(term: Term) -> Iterator[Term]:
    """The subterms that are printed, which leaves out what a name stands for."""
    yield term
    for arg in term.args[term.op == "named" :]:
        yield from shown_parts(arg)


def ranges(statement: Term) -> list[str]:
    """The values that the statement's free indices take."""
    indices = sorted((part for part in statement.free if part.op == "index"), key=lambda index: index.name)
    return [rf"${index.name} = {index.args[0].latex()}, \dots, {index.args[1].latex()}$" for index in indices]


@dataclass
class Scope:
    declared: dict[str, str] = field(default_factory=dict)
    defined: dict[str, Term] = field(default_factory=dict)

    @contextmanager
    def aside(self) -> Iterator["Scope"]:
        """For a box, which a reader may read or skip: afterwards only what holds either way is known."""
        inside = Scope(dict(self.declared), dict(self.defined))
        yield inside
        self.declared = dict(self.declared.items() & inside.declared.items())
        self.defined = dict(self.defined.items() & inside.defined.items())

    def declare(self, terms: Sequence[Term]) -> str:
        """A sentence that gives the shapes of the symbols which are new, or had another shape when last seen."""
        symbols: dict[str, Term] = {}
        for term in terms:
            for part in term.walk():
                is_free = part.op in ("symbol", "random") and part in term.free
                if part.op == "call" or (is_free and not part.name.startswith(r"\mathrm{d}")):
                    symbols.setdefault(part.name, part)
        new = [symbol for name, symbol in symbols.items() if self.declared.get(name) != _kind(symbol)]
        for symbol in new:
            self.declared[symbol.name] = _kind(symbol)
            self.defined.pop(symbol.name, None)
        fixed = [f"${declaration(symbol)}$" for symbol in new if symbol.op != "random"]
        random = [f"${declaration(symbol)}$" for symbol in new if symbol.op == "random"]
        sentences = [f"Let {listed(fixed)}."] if fixed else []
        sentences += [f"Let {listed(random)} be random."] if random else []
        units = [
            part for term in terms for part in term.walk() if part.op == "column" and part.args[0].op == "identity"
        ]
        if units and self.declared.get("e") != _UNIT:
            self.declared["e"] = _UNIT
            sentences.append(f"As usual, ${units[0].latex()}$ is {_UNIT}, zero but for a single 1.")
        return " ".join(sentences)

    def undefined(self, terms: Iterable[Term]) -> list[Term]:
        """The names in the terms that have no definition yet, each after those that it needs."""
        found: dict[str, Term] = {}
        for part in (part for term in terms for part in shown_parts(term)):
            if part.op == "named" and not self._knows(part) and part.name not in found:
                found |= {inner.name: inner for inner in self.undefined(part.args[:1]) if inner.name != part.name}
                found[part.name] = part
        return list(found.values())

    def _knows(self, name: Term) -> bool:
        """A function is known by its name and its number of arguments; anything else must have the same value."""
        known = self.defined.get(name.name)
        letter, value = name.name.partition("_")[0], name.args[0]
        if value.op in ("entry", "column", "call") and "_" in name.name:  # cⱼ is part of c; x₁ is known once xₜ is
            family = [other.args[0].args[:1] for key, other in self.defined.items() if key.startswith(letter + "_")]
            if value.latex().removeprefix(r"\boldsymbol{").startswith(letter) or value.args[:1] in family:
                return True
        return known is not None and len(known.args) == len(name.args) and (len(name.args) > 1 or same(known, name))

    def define(self, name: Term) -> None:
        self.defined[name.name] = name
        self.declared.pop(name.name, None)
