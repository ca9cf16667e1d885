import re
from pathlib import Path

import dask


def test_the_examples_in_the_manual_run():
    manual = (Path(__file__).parents[2] / "docs" / "solvers.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    with dask.config.set(scheduler="synchronous"):
        exec("\n".join(examples), {})
