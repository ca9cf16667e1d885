"""Notation in many authors' styles. Each section of a file in `spellings/` is a short document.

«right¦wrong» marks a slip. With the right text, every claim holds. With the wrong one, a claim is refuted or, where
the heading ends in "(skipped)", at least does not pass. A heading that ends in "(unread)" must only raise no alarm.
"""

import re
from pathlib import Path

import pytest

SLIP = re.compile("«(.*?)¦(.*?)»")
SECTIONS = {
    f"{path.stem}: {heading}": text
    for path in sorted(Path(__file__).with_name("spellings").glob("*.md"))
    for heading, _, text in (section.partition("\n") for section in path.read_text("utf-8").split("\n## ")[1:])
}


@pytest.mark.parametrize("name", SECTIONS)
def test_spelling(verdicts, name):
    right, wrong = (SLIP.sub(side, SECTIONS[name]) for side in (r"\1", r"\2"))
    found = verdicts(right)
    if name.endswith("(unread)"):
        assert set(found) <= {"skipped"}
        return
    assert set(found) == {"holds"}
    if wrong != right:
        slipped = verdicts(wrong)
        assert slipped.count("holds") < len(found)
        assert "refuted" in slipped or name.endswith("(skipped)")
