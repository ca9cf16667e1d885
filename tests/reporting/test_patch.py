import json
import shutil
import subprocess

import pytest

from verify.reading.document import Formula, Span
from verify.reading.files import read_document
from verify.reporting.patch import patch
from verify.reporting.run import Checked, Run
from verify.results import Fix, Outcome, Place, Result, Verdict

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def replacing(path, old, new, encoding="utf-8", times=1):
    """A run that repairs `old` to `new` in each formula of a file."""
    results = []
    for formula in read_document(path, encoding=encoding).blocks:
        if isinstance(formula, Formula):
            start = formula.source.text.index(old, formula.span.start)
            fix = Fix("", ((Span(start, start + len(old)), new),))
            results += [Result(Outcome("", Verdict.REFUTED), Place(formula.source, formula.span), fix=fix)] * times
    return Run((Checked(path, tuple(results), encoding=encoding),))


def apply(run):
    content, problems = patch(run)
    assert problems == []
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=content, check=True)


@pytest.mark.parametrize("name", ["a.md", "my notes 中.md", 'a"b.md'])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("one\n$a = b$\n\x0c\n$c = b$\n", "utf-8"),
        ("\ufeff中\r\n\r\n$a = b$\r\nlast $c = b$", "utf-8"),
        ("one\r$a = b$\r", "utf-8"),
        ("中文\n$a = b$\n", "gbk"),
    ],
)
def test_the_patch_changes_nothing_but_the_repairs(folder, name, text, encoding):
    (folder / name).write_bytes(text.encode(encoding))
    apply(replacing(name, "b", r"\beta", encoding, times=2))
    assert (folder / name).read_bytes() == text.replace("b", r"\beta").encode(encoding)


@pytest.mark.parametrize("source", [['😀 "中"\r\n', "$a = b +\n", "c$"], "$a = b +\nc$"])
@pytest.mark.parametrize("options", [{"indent": 1, "ensure_ascii": False}, {}])
def test_a_notebook_is_patched_inside_its_json(folder, source, options):
    cells = [{"cell_type": "code", "source": source}, {"cell_type": "markdown", "source": source}]
    (folder / "a.ipynb").write_text(json.dumps({"cells": cells}, **options), "utf-8")
    apply(replacing("a.ipynb", "b +\nc", r"\beta"))
    code, markdown = (cell["source"] for cell in json.loads((folder / "a.ipynb").read_bytes())["cells"])
    assert code == source
    assert "".join(markdown) == "".join(source).replace("b +\nc", r"\beta")


def test_a_file_that_has_changed_is_not_patched(folder):
    (folder / "a.md").write_text("$a = b$")
    run = replacing("a.md", "b", "c")
    (folder / "a.md").write_text("new $a = b$")
    content, [problem] = patch(run)
    assert (content, "changed" in problem) == (b"", True)
