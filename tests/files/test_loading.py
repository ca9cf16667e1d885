import json
import os

import pytest

from verify import limits
from verify.reading.document import Directive, Source
from verify.reading.files import UnreadableError, read_document


@pytest.fixture
def read(tmp_path, monkeypatch, scanned):
    """Writes files into a project folder, which is the working folder, and reads the first."""
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)

    def read(files, **options):
        for name, content in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return scanned(read_document(next(iter(files)), **options))

    return read


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "named"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16")])
def test_line_ends_and_marks(read, line_end, encoding, named):
    [formula] = read({"a.md": f"# θ{line_end}{line_end}$θ=1$".encode(encoding)}, encoding=named).formulas
    assert formula.source.position(formula.span.start) == (3, 2)


@pytest.mark.parametrize(
    "content", ["é".encode("latin-1"), "a".encode("utf-16"), "a".encode("utf-16-le"), b"\x89PNG\0"]
)
def test_other_bytes_are_refused(read, content):
    with pytest.raises(UnreadableError, match=r"^a\.md: .*--encoding"):
        read({"a.md": content})


def test_missing_oversized_and_irregular_files(read):
    with pytest.raises(UnreadableError, match=r"b\.md: no such file"):
        read_document("b.md")
    with pytest.raises(UnreadableError, match="size limit"):
        read({"a.md": "a" * (limits.FILE_BYTES + 1)})
    with pytest.raises(UnreadableError, match="not a regular file"):
        read_document(os.devnull)


def test_notebook_cells_are_counted_and_share_macros(read):
    cells = ("markdown", r"$\def\a{x}$"), ("code", "'$b$'"), ("markdown", ["text\n", "$\\a=1$"])
    found = read({"a.ipynb": notebook(*cells)})
    [formula] = found.formulas
    assert (found.latex, formula.source.cell, formula.source.position(formula.span.start)[0]) == (["x=1"], 3, 2)


@pytest.mark.parametrize(
    "content",
    ["", "{", "[]", '{"cells": 1}', '{"cells": [1]}', notebook(("markdown", [1])), "[" * 100_000],
    ids=range(7),
)
def test_broken_notebooks(read, content):
    with pytest.raises(UnreadableError, match=r"^a\.ipynb: not a"):
        read({"a.ipynb": content})


def test_includes_bring_macros_and_text(read):
    found = read(
        {
            "main.tex": r"\documentclass{a}\usepackage{amsmath,own}\input defs \begin{document}\include{ch/one} $\b$",
            "own.sty": r"\def\a{x} $ignored$",
            "defs.tex": r"\def\b{y}",
            "ch/one.tex": r"$\a$ \input{ch/two.tex}\input{three}",
            "ch/two.tex": "$2$",
            "ch/three.tex": "$3$",
        }
    )
    assert (found.latex, found.problems) == (["x", "2", "3", "y"], [])
    assert found.formulas[0].source.path == os.path.join("ch", "one.tex")
    assert len(found.document.includes) == 5


@pytest.mark.parametrize("name", ["defs.tex", "defs.sty", "defs.md", "defs"])
def test_macro_files_give_only_macros(read, name):
    assert read({"a.md": r"$\a$", name: r"$\newcommand{\a}{x}$ $b=c$"}, macros=[name]).latex == ["x"]


def test_a_cycle_and_a_missing_file_are_reported_and_the_rest_is_read(read):
    found = read({"a.tex": r"\input{b}\input{gone} $a$", "b.tex": r"$b$\input{a}"})
    assert found.latex == ["b", "a"]
    assert "cycle" in found.problems[0]
    assert "gone: no such file" in found.problems[1]


def test_includes_that_multiply_stop_at_a_limit(read):
    found = read({f"{k}.tex": rf"\input{{{k + 1}}}" * 3 for k in range(30)})
    assert any("depth limit" in problem for problem in found.problems)
    assert any("included files" in problem for problem in found.problems)


def test_unrelated_files_are_never_quoted(read, tmp_path):
    (tmp_path / "private.tex").write_text(r"\def\a{x} secret $secret=1$")
    (tmp_path / "project/key.txt").write_text("secret $secret=1$")
    (tmp_path / "project/link.tex").symlink_to(tmp_path / "private.tex")
    (tmp_path / "project/key.tex").symlink_to("key.txt")
    found = read({"a.tex": r"\input{../private}\input{key.txt}\input{link}\input{key} $\a$"})
    assert found.latex == ["x"]
    assert len(found.problems) == 4
    assert not any("secret" in block.source.text for block in found.blocks)


def test_standing_declarations_lead_and_outlast_a_reset(read):
    standing = [Source("pyproject.toml", r"$A \in S$"), Source("pyproject.toml", "assume $a>0$")]
    found = read({"a.md": "<!-- verify: reset -->"}, declarations=standing)
    verbs = [block.verb for block in found.blocks if isinstance(block, Directive)]
    assert verbs == ["declare", "assume", "reset", "declare", "assume"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("{{< include _defs.qmd >}}", "_defs.qmd"),
        ("```{include} defs.md\n```", "defs.md"),
        (r"\input{defs}", "defs.tex"),
        ("---\noutput:\n  includes:\n    in_header: 'defs.tex'\n---", "defs.tex"),
    ],
)
def test_what_markdown_includes_gives_its_macros(read, line, name):
    assert read({"a.qmd": line + "\n\n$\\a$", name: r"$\newcommand{\a}{x}$ $b=c$"}).latex == ["x"]


def test_the_preamble_may_end_in_an_included_file(read):
    assert read({"a.tex": r"\documentclass{a}\input{b} $a$", "b.tex": r"\begin{document}"}).latex == ["a"]
