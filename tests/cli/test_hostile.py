"""Hostile input, in one process with caps on memory and processor time: the limit is named and the rest is checked."""

import json
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

MEMORY, PROCESSOR_SECONDS = 1 << 30, 120
SOUND = "\n\n$$(u + v)^2 = u^2 + 2uv + v^2$$\n"
SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$. "
INDICES = "ijklpqrstuab"
NESTED = "".join(rf"\sum_{{{index}=1}}^n " for index in INDICES)
CYCLE = " ".join(f"A_{{{row},{col}}}" for row, col in zip(INDICES, INDICES[1:] + "i", strict=True))
DOUBLING = "".join(f"Let $f_{{{k + 1}}}(x) = f_{{{k}}}(f_{{{k}}}(x))$.\n" for k in range(30))

PAST_A_LIMIT = {
    "recursion.md": (r"$\def\a{\a}$ $$\a = 1$$", "5,000 calls"),
    "cycle.tex": (r"\input{cycle}", "cycle"),
    "braces.md": ("$$x = " + "{" * 100_000 + "$$", "10,000 tokens"),
    "nesting.md": ("$$x = " + "(" * 300 + "x" + ")" * 300 + "$$", "40"),
    "tower.md": ("$$9^{9^{9^9}} = 9^{9^{9^9}} + 1$$", "32,768 bits"),
    "power.md": (SQUARE + "$$(A+B)^{200} = (B+A)^{200}$$", "100 for an exponent"),
    "sum.md": (r"$$\sum_{i=1}^{10^{12}} i = \frac{10^{12}(10^{12}+1)}{2}$$", "300,000 operations"),
    "entries.md": (r"$$\sum_{i=1}^{10^{12}} x_i = \sum_{j=1}^{10^{12}} x_j$$", "50 rows"),
    "size.md": (r"Let $A, B \in \mathbb{R}^{1000000 \times 1000000}$. $$(AB)^T = B^T A^T$$", "50 rows"),
    "nested-sums.md": (SQUARE + f"$${NESTED}{CYCLE} = \\operatorname{{tr}}(A^{{12}})$$", "operations"),
    "many-sums.md": ("$$" + " + ".join(rf"\sum_{{i=1}}^{{{k}}} i" for k in range(1, 401)) + " = 2 + 3$$", "operations"),
    "derivatives.md": ("$$" + r"\frac{d}{dx}" * 14 + r" e^{x^2} \sin x = e^x + x$$", "operations"),
    "definitions.md": (f"Let $f_0(x) = x^2$.\n{DOUBLING}\n$$f_{{30}}(x) + x = x + f_{{30}}(x)$$", "3,000 parts"),
}
REFUSED = {
    "broken.ipynb": (b'{"cells": [{"cell_type": "markdown", "source": ["$a', "not a valid notebook"),
    "deep.ipynb": (b"[" * 100_000, "nested too deeply"),
    "binary.md": (bytes(range(256)) * 100, "binary"),
    "long.md": (b"words " * 400_000, "2,000,000 bytes"),
}
LARGE_YET_TRUE = {
    "twelve-sums.md": f"$${NESTED} x_i = n^{{11}} \\sum_{{i=1}}^n x_i$$",
    "four-hundred-sums.md": "$$" + " + ".join([r"\sum_{i=1}^n x_i"] * 400) + r" = 400 \sum_{i=1}^n x_i$$",
    "determinant.md": SQUARE + r"Let $B$ be positive semidefinite. Then $$\det(I + B) \ge 1 + \tr B$$",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    for name, text in ({name: text for name, (text, _) in PAST_A_LIMIT.items()} | LARGE_YET_TRUE).items():
        (folder / name).write_text(text + SOUND, "utf-8")
    for name, (content, _) in REFUSED.items():
        (folder / name).write_bytes(content)

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))

    call = [sys.executable, "-m", "verify", "check", "-j1", "--format=json", *PAST_A_LIMIT, *REFUSED, *LARGE_YET_TRUE]
    run = subprocess.run(call, cwd=folder, capture_output=True, text=True, preexec_fn=cap)
    assert (run.returncode, "Traceback" in run.stderr) == (2, False)
    return json.loads(run.stdout)


def claims(report, name):
    return [result for result in report["results"] if result["file"] == name and result["verdict"] != "assumed"]


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_one_step_is_skipped(report, name):
    hostile, sound = claims(report, name)
    assert (hostile["verdict"], sound["verdict"]) == ("skipped", "proved")
    assert PAST_A_LIMIT[name][1] in hostile["reason"]


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(report, name):
    [error] = [str(error) for error in report["errors"] if name in str(error)]
    assert REFUSED[name][1] in error


@pytest.mark.parametrize("name", LARGE_YET_TRUE)
def test_what_is_large_but_within_the_limits_is_decided(report, name):
    assert [result["verdict"] in ("proved", "tested") for result in claims(report, name)] == [True, True]
