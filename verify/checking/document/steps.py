"""A link with all that its formula and its sentence say about it, and the results that it can be given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from verify.reading.context.state import Context, where
from verify.reading.document import Formula, Span
from verify.reading.meaning.statements import Comparison
from verify.reading.notation.names import Ident
from verify.reading.notation.rewriting import NOWHERE, ZERO, is_zero, listed, replaced, unwrapped
from verify.reading.notation.tidying import tidy
from verify.reading.prose.cues import Cue
from verify.reading.prose.settings import Setting
from verify.reading.syntax import spell
from verify.reading.syntax.tree import (
    Call,
    Chain,
    Derivative,
    Group,
    Link,
    Mark,
    Name,
    Node,
    Operator,
    Product,
    Script,
    walk,
)
from verify.results import Fix, Outcome, Place, Result, Verdict

ORDERS = ("<", "<=", ">", ">=", "succ", "succeq", "prec", "preceq")
_PRIMED = ("f", "g", "h", "l", "J", "L", r"\ell", r"\sigma", r"\phi")


def primed_bracket(node: Node) -> Group | None:
    """The bracket of f′(x) or f″(x)."""
    for head, bracket in pairwise(node.factors if isinstance(node, Product) else ()):
        primed = isinstance(head, Script) and isinstance(head.sup, Mark) and not head.sup.text.strip("'")
        if primed and getattr(getattr(head, "base", None), "text", "") in _PRIMED and isinstance(bracket, Group):
            return bracket
    return None


def is_long(*sides: Node) -> bool:
    return min(len(list(walk(side))) for side in sides) > 6


def is_optimum(node: Node) -> bool:
    node = unwrapped(node)
    return isinstance(node, Operator) and node.name in ("argmin", "argmax")


def is_derivative(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Operator) and node.name in ("nabla", "partial"))


@lru_cache(maxsize=1 << 10)
def has_derivative(node: Node) -> bool:
    return any(is_derivative(part) or primed_bracket(part) is not None for part in walk(node))


@lru_cache(maxsize=1 << 10)
def averaged(node: Node) -> tuple[Node, ...]:
    """What stands under each expectation, variance or covariance."""
    found: list[Node] = []
    for part in walk(node):
        if isinstance(part, Call) and part.function in ("var", "cov"):
            found.append(part.argument)
        for head, bracket in pairwise(part.factors if isinstance(part, Product) else ()):
            head, bracket = getattr(head, "base", head), getattr(bracket, "base", bracket)
            if isinstance(head, Name) and head.text == "E" and isinstance(bracket, Group):
                found.append(bracket)
    return tuple(found)


def has_expectation(node: Node) -> bool:
    return bool(averaged(node))


def is_contracted(context: Context, value: Node) -> bool:
    """Aᵢⱼxᵢxⱼ, in which two indices each stand twice, is a sum though the text may not say so."""
    forms = [context.alphabet.form(factor) for factor in value.factors] if isinstance(value, Product) else []
    counts = Counter(place for form in forms if form for place in form.sub if context.alphabet.is_index(place))
    return len(counts) > 1 and set(counts.values()) == {2}


def random_names(context: Context, *sides: Node) -> frozenset[Ident]:
    """Those said to be random or, if the sides have none of them, those that stand only inside expectations."""
    inside = [part for side in sides for part in averaged(side)]
    stated = frozenset(name for name, special in context.specials.items() if special == "random")
    if not inside:
        return frozenset()
    if stated & context.reach(context.names(*inside)):
        alone = (context.alphabet.form(item) for part in inside for item in listed(getattr(part, "body", part)))
        return stated | {form.ident.plain for form in alone if form and not context.definitions.get(form.ident.plain)}
    outside = context.names(*(replaced(side, dict.fromkeys(inside, ZERO)) for side in sides))
    return frozenset(name for name in context.names(*inside) - outside if name.letter not in context.alphabet.sizes)


@dataclass(frozen=True)
class Step:
    """`earlier` and `later` are the other sides of its chain, and `conditions` what qualifies the chain."""

    link: Link
    formula: Formula
    setting: Setting
    earlier: tuple[Node, ...] = ()
    later: tuple[Node, ...] = ()
    conditions: tuple[Node, ...] = ()
    implied: bool = False  # an arrow or a new row leads to it from an equation
    previous: Verdict | None = None  # of the link before it in the chain
    within_bounds: bool = False  # it continues a hypothesis, as the second sign of 0 < x < 1 does

    @cached_property
    def left(self) -> Node:
        return tidy(self.link.left)

    @cached_property
    def right(self) -> Node:
        return tidy(self.link.right)

    @property
    def sign(self) -> str:
        return self.link.relation.sign

    @property
    def head(self) -> Node:
        return self.earlier[0] if self.earlier else self.left

    @cached_property
    def differentiates(self) -> bool:
        return any(map(has_derivative, (*self.earlier, self.left, self.right)))

    @property
    def sets_to_zero(self) -> bool:
        return is_zero(self.left) or is_zero(self.right)

    @property
    def is_derived(self) -> bool:
        return self.implied or self.setting.cue in (Cue.DERIVE, Cue.REWRITE) or self.setting.directed == "assert"

    @property
    def is_outright(self) -> bool:
        """Whether it is stated as a fact of its own: after "Then", with no word that was not understood."""
        setting = self.setting
        plain = setting.cue is Cue.DERIVE and setting.standalone and not (setting.hinted or setting.stationary)
        return setting.bare or (plain and not self.earlier)

    @property
    def where(self) -> str:
        return where(self.formula, self.link.relation.span.start)

    @cached_property
    def comparison(self) -> Comparison:
        brackets = (part for part in walk(self.head) if isinstance(part, Group) and part.open == "(")
        calls = [part.body for part in brackets] if len(list(walk(self.head))) < 16 else []
        arguments = getattr(calls[0], "items", (calls[0],)) if calls else ()
        given = (
            next((at + 1 for at, mark in enumerate(getattr(calls[0], "separators", ())) if mark != ","), None)
            if calls
            else None
        )
        return Comparison(self.left, self.sign, self.right, tuple(arguments[:given]), tuple(arguments))

    def with_link(self, link: Link) -> "Step":
        return replace(self, link=link)

    def between(self, left: Node, right: Node) -> "Step":
        return self.with_link(Link(left, self.link.relation, right))

    def result(
        self,
        outcome: Outcome,
        reading: Sequence[str] = (),
        advice: str = "",
        fix: Fix | None = None,
        blame: Span | None = None,
    ) -> Result:
        written = spell(Chain((self.link.left, self.link.right), (self.link.relation,), span=NOWHERE))
        inside = blame is not None and self.formula.span.start <= blame.start <= blame.end <= self.formula.span.end
        place = Place(self.formula.source, self.link.span, self.formula.display, blame if inside else None)
        return Result(replace(outcome, statement=written), place, tuple(reading), advice, fix)

    def assumed(self, reason: str, code: str) -> Result:
        return self.result(Outcome("", Verdict.ASSUMED, reason, code))

    def skipped(
        self, reason: str, code: str, advice: str = "", reading: Sequence[str] = (), blame: Span | None = None
    ) -> Result:
        advice = (
            advice or "put `verify: assume` before the formula to take it as given, or `verify: ignore` to pass over it"
        )
        return self.result(Outcome("", Verdict.SKIPPED, reason, code), reading, advice, blame=blame)
