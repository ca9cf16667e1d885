"""Checking a document again after an edit, with the edited passages answered before the rest.

A passage's results depend on the survey of the whole document and on the passages before it. Where an edit changes
neither, a copy of the last walk as it stood before the passage gives the very results that a new walk will.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from verify.checking.document.walking import Walk, context_for
from verify.reading.context.state import Context
from verify.reading.document import Block, Directive, Document, Formula, Heading
from verify.reading.prose.sentences import Passage, Sentence, passages
from verify.results import Result

_MOST_AHEAD = 12  # passages checked ahead of the walk, which will check them again


class _Key(NamedTuple):
    content: Hashable
    place: Hashable


@dataclass(frozen=True)
class Trail:
    """What a walk leaves for the next: for each passage, what it was and the walk as it stood before it."""

    survey: object
    keys: Sequence[_Key]
    walks: Sequence[Walk]


def recheck(
    document: Document, earlier: Trail | None, answer: Callable[[list[Result]], None], pause: Callable[[], None]
) -> tuple[list[Result], Trail]:
    """The results of `check_document`, from a new walk. `answer` is first given those of the edited passages, if any.

    `pause` is called between passages, and may raise to abandon the work.
    """
    found = passages(document.blocks)
    context = context_for([parsed for each in found if isinstance(each, Sentence) for parsed in each.formulas])
    survey, keys = _survey(context), [_key(passage) for passage in found]
    edited = _edited(earlier.keys, keys) if earlier else range(0)
    if earlier and edited and earlier.survey == survey:
        start = min(_shared(earlier.keys, keys), len(earlier.walks) - 1)
        if start >= 0 and edited.stop - start <= _MOST_AHEAD:
            ahead = _snapshot(earlier.walks[start])
            ahead.take(found[start : edited.start])
            answer(ahead.take(found[edited.start : edited.stop]))
            edited = range(0)
    walk, walks, fresh = Walk(context), [], []
    for at, passage in enumerate(found):
        pause()
        walks.append(_snapshot(walk))
        results = walk.take([passage])
        if at in edited:
            fresh += results
            if at == edited[-1]:
                answer(fresh)
    return walk.results, Trail(survey, keys, walks)


def _shared(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """The length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _edited(old_keys: Sequence[_Key], new_keys: Sequence[_Key]) -> range:
    """From the first passage that says something new to the last. One that has only moved is not edited."""
    old, new = ([key.content for key in keys] for keys in (old_keys, new_keys))
    first = _shared(old, new)
    return range(first, len(new) - _shared(old[first:][::-1], new[first:][::-1]))


def _key(passage: Passage) -> _Key:
    if not isinstance(passage, Sentence):
        return _block_key(passage)
    words = tuple(value for name, value in vars(passage).items() if name != "formulas")
    return _joined(words, [parsed.formula for parsed in passage.formulas])


def _joined(words: Hashable, blocks: Sequence[Block]) -> _Key:
    keys = [_block_key(block) for block in blocks]
    return _Key((words, *(key.content for key in keys)), tuple(key.place for key in keys))


def _block_key(block: Block) -> _Key:
    """Only a formula's place is remembered by the walk, as in "defined on line 12"."""
    if isinstance(block, Directive):
        return _joined(block.verb, block.body)
    if not isinstance(block, Formula):
        return _Key((isinstance(block, Heading), block.text), None)
    source = block.source
    content = source.text[slice(*block.span)], tuple(token.text for token in block.tokens), block.display, block.problem
    return _Key(content, (source.path, source.cell, source.position(block.span.start), block.tokens))


def _survey(context: Context) -> object:
    """All that the first look at the document found, in a form that can be compared."""
    fields = vars(_copied(context, {}))
    return fields | {"usage": vars(fields["usage"])}


def _snapshot(walk: Walk) -> Walk:
    snapshot: Walk = _copied(replace(walk, results=[]), {})
    return snapshot


_MEMOS = ("evidence", "_forms")  # fields that only save work, and are copied as empty


def _copied(value: Any, seen: dict[int, Any]) -> Any:
    """A deep copy that shares what cannot change: syntax, terms and other values that are hashed by content."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind(_copied(item, seen) for item in value)
    if kind is set:
        return set(value)
    if kind is dict:
        return {key: _copied(item, seen) for key, item in value.items()}
    hasher: object = kind.__hash__
    if hasher not in (None, object.__hash__) or not kind.__module__.startswith("verify."):
        return value
    if id(value) not in seen:
        seen[id(value)] = twin = copy(value)
        vars(twin).update({name: {} if name in _MEMOS else _copied(item, seen) for name, item in vars(value).items()})
    return seen[id(value)]
