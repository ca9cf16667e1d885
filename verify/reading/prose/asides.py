r"""Hypotheses in words inside a formula, as in `\quad \text{if } A \text{ is symmetric}`.

Each becomes a condition of its statement, `A ∈ "symmetric"`, and so holds for that statement alone.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.reading.files import tokenize
from verify.reading.notation.rewriting import NOWHERE, listed, name
from verify.reading.prose.clauses import hearing
from verify.reading.prose.lexicon import QUALITIES
from verify.reading.prose.words import INLINE, Words
from verify.reading.syntax import parse
from verify.reading.syntax.tree import Chain, Items, Node, Parsed, Relation, Statement, Text, walk

_MATHEMATICS = re.compile(r"\$([^$]+)\$")
_OFF_DIAGONAL = Words(r"off[- ](?:the )?diagonal(?=[^.]{0,40}$)", "非对角(?=[^。]{0,12}$)")
_OPENING = re.compile(r"\W*(?:if|when|where|since|because|provided|assuming|as|with|若|当|其中|因为|由于)\s*")


def with_asides(parsed: Parsed) -> Parsed:
    statements, host = list(parsed.statements), None
    for at, statement in enumerate(parsed.statements):
        host = at if statement.links else host
        if host is not None and (statement.before or statement.after) and (found := tuple(_conditions(statement))):
            statements[host] = replace(statements[host], conditions=(*statements[host].conditions, *found))
    return parsed if statements == list(parsed.statements) else replace(parsed, statements=tuple(statements))


def off_the_diagonal(parsed: Parsed, lead: str) -> Parsed:
    """ "Off the diagonal," before a formula in i and j says that they differ."""
    if len(parsed.statements) != 1 or not _OFF_DIAGONAL.search(lead):
        return parsed
    (statement,), indices = parsed.statements, (name("i"), name("j"))
    if not set(indices) <= set(walk(statement)):
        return parsed
    apart = Chain(indices, (Relation("!=", span=NOWHERE),), span=NOWHERE)
    return replace(parsed, statements=(replace(statement, conditions=(*statement.conditions, apart)),))


def _spoken(statement: Statement) -> tuple[str, list[Node]]:
    """Its words with a mark for each symbol that they speak of, and those symbols."""
    words = (
        f"{statement.before} {statement.after}" if statement.links else f"{statement.before} {INLINE} {statement.after}"
    )
    if quoted := _MATHEMATICS.findall(words):
        bodies = [each.body for latex in quoted for each in parse(tokenize(latex)).statements]
        return _MATHEMATICS.sub(INLINE, words), bodies
    if not statement.links:
        return words, [statement.body]
    names = [node for node in statement.conditions if not isinstance(node, Chain)]
    at = opening.end() if (opening := _OPENING.match(words)) else len(words)
    return f"{words[:at]} {INLINE} {words[at:]}", names


def _conditions(statement: Statement) -> Iterator[Node]:
    words, symbols = _spoken(statement)
    words = " ".join(words.split())
    places = [at for at, char in enumerate(words) if char == INLINE]
    nodes = dict(zip(places, symbols, strict=False)) if len(places) == len(symbols) else {}
    for said in hearing(words).said if nodes else ():
        word, items = said.attribute, tuple(item for place in said.subject.places for item in listed(nodes[place]))
        if items and word.text in QUALITIES and not (word.negated or word.details or said.subject.part):
            subject = Items(items, (",",) * (len(items) - 1), span=NOWHERE) if items[1:] else items[0]
            yield Chain((subject, Text(word.text, span=NOWHERE)), (Relation("in", span=NOWHERE),), span=NOWHERE)
