import pytest

from verify.reading.files import tokenize
from verify.repair.rereading import Rereader
from verify.repair.side import Side
from verify.repair.slips import SLIPS
from verify.repair.source import Written


def edits_of(latex):
    written = Written(tokenize(latex))
    [link] = written.parsed.links
    stretch, side = written.stretch(link.right), Side(written, link.right, link.left, ())
    reader = Rereader(written, link.right, stretch)
    for slip in SLIPS:
        for _, changes in slip.propose(side):
            tokens = written.changed(changes)
            alone = written.read(tokens[stretch.start : stretch.stop + len(tokens) - len(written.tokens)]).statements
            yield link.right, reader.read(changes, tokens), alone[0].body if len(alone) == 1 else None


@pytest.mark.parametrize(
    "latex",
    [
        r"y = -a + 2 (b - c)^2 - \frac12 \sum_{i=1}^n [x_i - 1] w",
        r"y = \begin{pmatrix} a + b & 1 \\ -c & d^2 \end{pmatrix} v + \log(p) q",
        r"y = \mathbf{A + B} x + f(u, v + 1) - |s - t| + a \cdot -b",
    ],
)
def test_a_part_parsed_alone_gives_what_the_whole_side_does(latex):
    for _, grafted, whole in edits_of(latex):
        assert grafted == whole


def test_the_rest_of_the_side_is_shared():
    side, *_ = next(edits := edits_of("y = (a + b)^2 + c d"))
    assert any(new != old and new.terms[0] is old.terms[0] for old, new, _ in edits if type(new) is type(side))
