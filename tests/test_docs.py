"""The manual's examples run, its links lead somewhere, and what it publishes of the kernel is current."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import dask
import pytest
import yaml

from derivations.kernel import LEMMAS
from verify.checking.document import check_document
from verify.cli import main
from verify.reading.files import read_text

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = (ROOT / "examples/ridge.md").read_text("utf-8")
# The languages of fenced blocks that the tests below run or compare. A block without one is a diagram.
TESTED = {"python", "console", "sh", "text", "toml", "yaml", "latex", ""}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def every(language):
    return [block for page in PAGES for block in blocks(page, language)]


def commands():
    """The calls of `verify` in blocks and in running text. Those that install it are run by .ci/run."""
    lines = [line.removeprefix("$ ") for block in every("console") + every("sh") for line in block.splitlines()]
    lines += [span for page in PAGES for span in re.findall(r"`(verify [a-z]+ [^`]+)`", page.read_text("utf-8"))]
    shown = {block.strip() for block in blocks(ROOT / "docs/derive.md", "sh")}  # these are compared with their output
    return sorted({re.sub(" +#.*", "", line) for line in lines if line.startswith("verify ")} - shown)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with the files that the manual names. Each holds the mistake that the README shows."""
    files = dict.fromkeys(["notes.md", "notes/a.md", "paper.tex", "examples/ridge.md"], EXAMPLE)
    files["lab.ipynb"] = json.dumps({"cells": [{"cell_type": "markdown", "source": EXAMPLE}]})
    files["claims.py"] = blocks(ROOT / "docs/claims.md", "python")[0]
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_block_is_of_a_kind_that_is_tested(page):
    assert set(re.findall(r"^```(\w*)", page.read_text("utf-8"), re.MULTILINE)) <= TESTED


@pytest.mark.parametrize("command", commands())
def test_the_commands_run(command, project, capsysbinary, monkeypatch):
    command, _, then = command.partition(" | ")
    words = shlex.split(command)[1:]
    if (".pdf" in command and not shutil.which("latexmk")) or (then and not shutil.which(then.split()[0])):
        pytest.skip("needs a program that is not installed")
    has_mistake = words[0] == "check" and any(word == "." or word.startswith(("notes", "examples")) for word in words)
    if "--only" not in words and (words[0] == "notes" or (words[0] == "check" and all("-" in w for w in words[1:]))):
        words += ["--only", "gradient"]  # the whole catalogue has tests of its own
    monkeypatch.setattr("watchfiles.watch", lambda *_, **__: [])  # nobody saves a file
    assert main(words) == int(has_mistake and "--watch" not in words)
    printed = capsysbinary.readouterr().out
    assert (project / words[words.index("-o") + 1]).stat().st_size if "-o" in words else printed
    if then:
        subprocess.run(shlex.split(then), input=printed, check=True)
        assert main(words) == 0


def test_derive_prints_what_its_page_shows(capsys):
    page = ROOT / "docs/derive.md"
    worked, refused = blocks(page, "text")
    assert every("text") == [worked, refused]
    assert main(shlex.split(blocks(page, "sh")[0])[1:]) == 0
    printed = iter(capsys.readouterr().out.splitlines())
    assert all(line in printed for line in worked.splitlines() if line.strip() != "...")
    assert main(shlex.split(blocks(page, "sh")[1])[1:]) == 2
    assert capsys.readouterr().err == refused


def test_the_settings_take_effect(project, capsys):
    [settings] = every("toml")
    (project / "pyproject.toml").write_text(settings)
    (project / "tex").mkdir()
    (project / "tex/macros.tex").write_text(r"\newcommand{\gram}{X^T X}")
    (project / "notes/a.md").write_text(r"$$\gram + \lambda I \succ 0$$")
    (project / "notes/old-a.md").write_text(EXAMPLE, "utf-8")
    assert main(["check", "notes"]) == 0
    assert capsys.readouterr().out.startswith("1 proved")


def test_the_hook_that_is_named_is_the_one_that_is_published():
    [configuration] = map(yaml.safe_load, every("yaml"))
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    assert configuration["repos"][0]["hooks"] == [{"id": hook["id"]}]


def test_the_template_changes_the_paper(project):
    [template] = every("latex")
    (project / "notes.tex.j2").write_text(template, "utf-8")
    assert main(["notes", "-o", "out.tex", "--only", "gradient", "--templates", "."]) == 0
    assert all(part in (project / "out.tex").read_text("utf-8") for part in ("letterpaper", "7A1F5C"))


def test_the_directives_in_the_table_are_understood():
    table = (ROOT / "docs/notation.md").read_text("utf-8").split("| Directive | Effect |")[1].split("\n\n")[0]
    directives = re.findall(r"`((?:declare|assume|assert|ignore|reset)[^`]*)`", table)
    assert len(directives) > 5
    for directive in directives:
        results = check_document(read_text(f"<!-- verify: {directive} -->\n\n$$(u + v)^2 = (v + u)^2$$"))
        passes_over = directive == "assume" or directive.startswith("ignore")
        assert [result.outcome.verdict for result in results] == ["assumed" if passes_over else "proved"], directive


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")  # such as a solver that did not converge
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with dask.config.set(scheduler="synchronous"):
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
