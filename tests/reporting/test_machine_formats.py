import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from verify.reporting.ci import github_report, sarif_report
from verify.reporting.json_report import json_report
from verify.reporting.run import Checked, Run
from verify.results import Outcome, Result, Verdict

SARIF_SCHEMA = os.environ.get("SARIF_SCHEMA")  # the path of the JSON schema of SARIF 2.1.0; .ci/run fetches it


def in_cell(run):
    result = run.results[0]
    place = replace(result.place, source=replace(result.place.source, path="a.ipynb", cell=4))
    return Run((Checked("a.ipynb", (replace(result, place=place),)),))


def test_json_keeps_the_contract(ridge):
    report = json.loads(json_report(ridge))
    assert report["schema"] == 1
    assert report["summary"] == {"proved": 1, "tested": 0, "refuted": 1, "assumed": 0, "skipped": 1}
    assert report["results"][0].items() >= {
        "id": None,
        "file": "ridge.md",
        "cell": None,
        "line": 3,
        "end_line": 3,
        "display": True,
        "statement": r"\nabla f = X^T r",
        "verdict": "refuted",
        "reason": "the two sides differ by a factor of 2",
        "hypotheses": [r"\lambda > 0"],
        "examples": 3,
        "counterexample": {"X": [["1", "0"], ["0", "1/2"]], r"\lambda": "2"},
        "fix": "write `2X^T r`",
    }.items()  # fmt: skip


def test_json_of_a_catalogue_entry():
    theorem = Outcome("a = a", Verdict.PROVED, lemmas=("convexity",))
    entry = Result(theorem, id="one", solvers=("ridge",), theorems=(theorem,))
    [found] = json.loads(json_report(Run((Checked(None, (entry,)),))))["results"]
    assert [found[key] for key in ("id", "file", "expected")] == ["one", None, "holds"]
    assert (found["solvers"], found["lemmas"]) == (["ridge"], ["convexity"])
    assert [(each["statement"], each["verdict"]) for each in found["theorems"]] == [("a = a", "proved")]


def test_json_gives_any_text_back_and_prints_none_of_it_raw(saying):
    text = "\x1b\x9b ##[error] \\##[ 中"
    printed = json_report(saying(text))
    assert json.loads(printed)["results"][0]["reason"] == text
    assert printed.isascii()
    assert "##[" not in printed


def test_github(ridge):
    command, totals = github_report(ridge).splitlines()
    assert command.startswith(
        "::error file=ridge.md,line=3,endLine=3,col=16,endColumn=20,title=verify (missing-factor)"
        "::the two sides differ by a factor of 2%0Anote: with X"
    )
    assert totals.startswith("1 proved")


@pytest.mark.parametrize(("ascii_only", "line_end"), [(False, "\n"), (True, "\r\n")])
def test_a_notebook_is_annotated_and_fixed_on_the_line_of_its_file(ridge, tmp_path, monkeypatch, ascii_only, line_end):
    monkeypatch.chdir(tmp_path)
    source = ridge.results[0].place.source.text.splitlines(keepends=True)
    cells = [*[{"cell_type": "code", "source": source}] * 3, {"cell_type": "markdown", "source": source}]
    text = json.dumps({"cells": cells}, indent=1, ensure_ascii=ascii_only)
    Path("a.ipynb").write_text(text, "utf-8-sig", newline=line_end)
    number, line = [(k, line) for k, line in enumerate(text.split("\n"), 1) if "X^T r" in line][-1]
    column = line.index("X^T r") + 1
    where = f"line={number},endLine={number},col={column},endColumn={column + 4}"
    assert f"file=a.ipynb,{where},title=verify (missing-factor)::cell 4, line 3: " in github_report(in_cell(ridge))
    [result] = json.loads(sarif_report(in_cell(ridge)))["runs"][0]["results"]
    region = {"startLine": number, "startColumn": column, "endLine": number, "endColumn": column + 5}
    assert result["locations"][0]["physicalLocation"]["region"] == region
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {"deletedRegion": region, "insertedContent": {"text": "2X^T r"}}


@pytest.mark.parametrize("now", ["{", "[]", '{"cells": []}', json.dumps({"cells": [{"source": "other"}] * 4})])
def test_a_notebook_that_has_changed_since_is_named_without_a_line(ridge, tmp_path, monkeypatch, now):
    monkeypatch.chdir(tmp_path)
    Path("a.ipynb").write_text(now)
    assert "file=a.ipynb,title=verify (missing-factor)::cell 4, line 3: " in github_report(in_cell(ridge))


def test_text_cannot_start_a_workflow_command(saying):
    lines = github_report(saying("a,line=9::b%0A\r\n::stop-commands::x")).splitlines()
    assert len(lines) == 3
    assert lines[1].startswith("::error file=a%2Cline=9%3A%3Ab%250A")


def test_sarif_locates_and_fixes(ridge):
    [result] = json.loads(sarif_report(ridge))["runs"][0]["results"]
    region = {"startLine": 3, "startColumn": 16, "endLine": 3, "endColumn": 21}
    assert result["locations"] == [{"physicalLocation": {"artifactLocation": {"uri": "ridge.md"}, "region": region}}]
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {"deletedRegion": region, "insertedContent": {"text": "2X^T r"}}


@pytest.mark.skipif(not SARIF_SCHEMA, reason="the SARIF schema is not at hand")
def test_sarif_is_valid(ridge, saying):
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(Path(SARIF_SCHEMA).read_text("utf-8-sig"))
    for run in (ridge, in_cell(ridge), saying("/a b#中"), Run(())):
        jsonschema.validate(json.loads(sarif_report(run)), schema)
