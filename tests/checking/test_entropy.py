"""The pool does not depend on which process draws it."""

import subprocess
import sys

import pytest

from verify.entropy import pool

SCRIPT = """
import sys
from verify import entropy
draw = entropy._draw_pool
if sys.argv[1] == "failing":
    entropy._draw_pool = lambda: 1 / 0
with entropy.drawing_meanwhile():
    entropy._draw_pool = draw
print(entropy.pool().hex(), "hypothesis" in sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.parametrize(("child", "drawn_here"), [("working", "False"), ("failing", "True")])
def test_the_pool_is_the_same_from_another_process_or_without_it(child, drawn_here):
    run = subprocess.run([sys.executable, "-c", SCRIPT, child], capture_output=True, text=True, check=True)
    assert (run.stdout.split(), run.stderr) == ([pool().hex(), drawn_here], "")
