import textwrap

import pytest

from verify.checking.document import check_document
from verify.reading.files import read_text


@pytest.fixture
def results():
    """The results of a document that is given as text, none of which may come from a fault in the reader."""

    def check(text, kind="markdown"):
        found = check_document(read_text(textwrap.dedent(text), kind))
        assert [result.outcome.reason for result in found if result.outcome.code == "reader-fault"] == []
        return found

    return check


@pytest.fixture
def verdicts(results):
    """The verdict on each link that claims something. A pass is "holds", whether proved or tested."""

    def check(text, kind="markdown"):
        names = (result.outcome.verdict.value for result in results(text, kind))
        return ["holds" if name in ("proved", "tested") else name for name in names if name != "assumed"]

    return check
