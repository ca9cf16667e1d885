"""The manual's examples run, its links lead somewhere, and what it publishes of the kernel is current."""

import re
import shlex
from pathlib import Path

import pytest

from derivations.kernel import LEMMAS
from verify.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {"__name__": "manual"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_what_the_command_prints(capsys, monkeypatch):
    command, shown = blocks(ROOT / "README.md", "console")[0].split("\n", 1)
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(command)[2:]) == 1
    assert capsys.readouterr().out == shown


def test_the_size_of_the_kernel_and_its_lemmas_are_published():
    page = (ROOT / "docs/verdicts.md").read_text("utf-8")
    lines = sum(len(path.read_text("utf-8").splitlines()) for path in (ROOT / "derivations/kernel").rglob("*.py"))
    assert abs(int(re.search(r"about ([\d,]+) lines", page)[1].replace(",", "")) - lines) <= 100
    assert [name for name in LEMMAS if name not in page] == []
