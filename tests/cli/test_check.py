import json
import shutil
import subprocess

import pytest

from verify.checking.document import roles
from verify.results import InternalError

JSON = ("check", "--format", "json", "--jobs", "1")


def test_exit_statuses(project, verify, right, wrong):
    project({"right.md": right, "wrong.md": wrong})
    assert verify("check", "right.md").status == 0
    call = verify("check", "wrong.md")
    assert call.status == 1
    assert "--> wrong.md:3:" in call.out
    assert "1 refuted" in call.out.splitlines()[-1]


def test_a_file_that_cannot_be_read_gets_one_line_and_the_others_are_checked(project, verify, wrong):
    project({"wrong.md": wrong, "picture.md": b"\x89PNG\0", "broken.ipynb": "{"})
    call = verify(*JSON, "gone.md", "picture.md", "broken.ipynb", "wrong.md")
    assert call.status == 2
    assert [line.split(": ")[1] for line in call.err.splitlines()] == ["gone.md", "picture.md", "broken.ipynb"]
    assert "refuted" in call.verdicts


def test_an_internal_error_is_status_3_and_no_traceback(project, verify, right, monkeypatch):
    def disagree(document):
        raise InternalError("the prover and the test disagree")

    monkeypatch.setattr("verify.checking.document.check_document", disagree)
    project({"a.md": right})
    call = verify("check", "a.md")
    assert (call.status, len(call.err.splitlines())) == (3, 1)
    assert "a.md: internal error" in call.err


@pytest.fixture
def faulty(project, wrong, monkeypatch):
    """A document on whose first step our code fails, and whose last step is wrong."""
    judge = roles.judge

    def stumble(context, step):
        if step.formula.span.start < len("$$x + x = 2x$$"):
            raise KeyError("lost")
        return judge(context, step)

    monkeypatch.setattr(roles, "judge", stumble)
    return project({"a.md": "$$x + x = 2x$$\n\n" + wrong})


@pytest.mark.parametrize("options", ["", "-v", "--strict", "--diff", "--format=github", "--format=sarif"])
def test_a_fault_in_one_step_is_status_3_and_said_to_be_ours(faulty, verify, options):
    call = verify("check", "a.md", *options.split())
    assert call.status == 3
    assert call.err.startswith(
        "error: a.md:1:9: internal error (KeyError: 'lost'); the step was skipped through a fault"
    )
    assert "Traceback" not in call.out + call.err
    assert "1 refuted" in call.out + call.err


def test_every_report_keeps_the_results_and_names_the_fault(faulty, verify):
    call = verify(*JSON, "a.md", "--report", "out.md")
    assert (call.status, call.results[0]["code"], call.verdicts[0]) == (3, "reader-fault", "skipped")
    assert call.verdicts[-1] == "refuted"
    assert [error["file"] for error in json.loads(call.out)["errors"]] == ["a.md"]
    assert "**Not checked:** a.md:1:9" in (faulty / "out.md").read_text().replace("\\", "")
    assert verify("check", "a.md").out.endswith("; verify itself failed on 1 step\n")
    assert verify("check", "a.md", "--format=github").out.startswith("::error title=verify::a.md:1:9: internal error")
    [run] = json.loads(verify("check", "a.md", "--format=sarif").out)["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_the_traceback_of_a_fault_is_shown_on_request(faulty, verify, monkeypatch):
    monkeypatch.setenv("VERIFY_TRACEBACK", "1")
    assert "in stumble" in verify("check", "a.md").err


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("check --only no-such-id", "no-such-id"),
        ("check a.md --only x", "--only"),
        ("check a.md --encoding klingon", "klingon"),
        ("check a.md --encoding hex", "hex"),
        ("check a.md --macros gone.tex", "gone.tex"),
        ("check a.md --report out.pdf", "out.pdf"),
        ("check a.md --report gone/out.md", "gone/out.md"),
        ("check a.md --diff --format json", "--diff"),
        ("check --watch", "--watch"),
        ("check empty", "empty"),
        ("prove", "prove"),
    ],
)
def test_a_call_that_cannot_be_used(project, verify, right, words, named):
    project({"a.md": right, "empty/a.txt": ""})
    call = verify(*words.split())
    assert (call.status, len(call.err.splitlines())) == (2, 1)
    assert named in call.err


def test_the_catalogue_is_listed_and_checked_by_id(verify):
    first = verify("list").out.split()[0]
    call = verify(*JSON, "--only", first)
    assert (call.status, [(result["id"], result["verdict"]) for result in call.results]) == (0, [(first, "proved")])


def test_strict_fails_on_a_skipped_step(project, verify):
    project({"a.md": r"$$\unheardof{x} + 1 = 2x$$"})
    call = verify("check", "a.md")
    assert (call.status, "nothing was decided" in call.out) == (0, True)
    assert verify("check", "--strict", "a.md").status == 1


def test_encoding_and_macros(project, verify, wrong):
    project({"a.md": ("转置\n\n" + wrong.replace("^T", r"\T")).encode("gbk"), "m.tex": r"\def\T{^\top}"})
    assert "--encoding" in verify("check", "a.md").err
    assert verify("check", "--encoding", "gbk", "a.md", "--macros", "m.tex").status == 1


def test_a_folder_is_walked_but_its_python_is_not_run(project, verify, right):
    folder = project(
        {
            "notes/b.Rmd": right,
            "notes/deep/a.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": right}]}),
            "notes/book.tex": r"\def\T{^T}\input{chapter}",
            "notes/chapter.tex": right.replace("^T", r"\T"),
            "notes/claims.py": "open('ran', 'w')",
            "notes/.hidden/a.md": right,
            "notes/node_modules/a.md": right,
            "private.md": right,
        }
    )
    (folder / "notes/link.md").symlink_to("../private.md")
    (folder / "notes/loop").symlink_to(".")
    call = verify(*JSON, "notes")
    assert call.files == ["notes/b.Rmd", "notes/chapter.tex", "notes/deep/a.ipynb"]
    assert (call.verdicts.count("proved"), "skipped" in call.verdicts) == (3, False)
    assert not (folder / "ran").exists()


def test_files_given_together_are_independent(project, verify, right):
    project({"a.md": r"$\def\T{^T}$" + right, "b.md": right.replace("^T", r"\T")})
    assert verify(*JSON, "a.md", "b.md").verdicts[-1] == "skipped"


def test_settings(project, verify, wrong):
    settings = r"""
        [tool.verify]
        macros = ["macros.tex"]
        exclude = ["drafts", "notes/old-*.md"]
        declarations = ['$S \in \mathbb{R}^{n \times n}$', 'assume $S$ is symmetric']
    """
    step = r"$$(S x)\T y = x\T S y$$"
    files = {"notes/drafts/a.md": wrong, "notes/old-1.md": wrong, "notes/a.md": step}
    project({"pyproject.toml": settings, "macros.tex": r"\def\T{^\top}", **files})
    call = verify(*JSON, "notes")
    assert (call.files, call.verdicts) == (["notes/a.md"], ["proved"])
    assert verify("check", "notes/old-1.md").status == verify("check", "notes/drafts").status == 1
    assert verify("check", "--force-exclude", "notes/old-1.md").status == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[tool.verify]\nmacro = []", "no setting 'macro'"),
        ("[tool.verify]\nexclude = 'a'", "list of strings"),
        ("[tool.verify]\nmacros = ['gone.tex']", "gone.tex"),
        ('[tool.verify]\ndeclarations = ["m \\times n"]', "single quotes"),
        ("[tool.verify", "not valid TOML"),
    ],
)
def test_bad_settings(project, verify, right, settings, cause):
    project({"pyproject.toml": settings, "a.md": right})
    call = verify("check", "a.md")
    assert (call.status, cause in call.err) == (2, True)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_patch_applies_and_the_file_then_passes(project, verify, wrong):
    folder = project({"a.md": wrong})
    call = verify("check", "--diff", "a.md")
    assert (call.status, (folder / "a.md").read_text()) == (1, wrong)
    subprocess.run(["git", "apply"], input=call.out.encode(), check=True)
    assert verify(*JSON, "a.md").verdicts[-1] == "proved"


@pytest.mark.parametrize("name", ["out.md", "out.tex", "out.html"])
def test_a_report_is_replaced_and_never_checked_itself(project, verify, wrong, name):
    folder = project({"a.md": wrong})
    for _ in range(2):
        call = verify(*JSON, ".", "--report", name)
        assert (call.status, call.files) == (1, ["a.md"])
    assert "refuted" in (folder / name).read_text()


@pytest.mark.parametrize(
    "words",
    ["a.md --report ./a.md", "--report a.md b.tex", "b.tex --report c.tex", "a.md --macros c.tex --report c.tex"],
)
def test_a_report_never_replaces_an_input_or_notes(project, verify, right, words):
    files = {"a.md": right, "b.tex": r"\input{c}", "c.tex": "words"}
    folder = project(files)
    assert verify("check", *words.split()).status == 2
    assert {path.name: path.read_text() for path in folder.iterdir()} == files


def test_a_report_replaces_only_an_earlier_one(project, verify, right):
    folder = project({"a.md": right, "words.md": "No formulas."})
    call = verify("check", "a.md", "--report", "words.md")
    assert (call.status, (folder / "words.md").read_text()) == (2, "No formulas.")
    assert "was not written by verify" in call.err
    assert [verify("check", "a.md", "--report", "out.html").status for _ in range(2)] == [0, 0]


def test_messages_name_the_cause(project, verify):
    project({"a.md": "<!-- verify: asume -->\n\n$$(AB)^T = A^T B^T$$\n"})
    directive, step = verify("check", "a.md", "--format", "json").results
    assert (directive["code"], sorted(step["counterexample"])) == ("unknown-directive", ["A", "B"])
    assert "--verbose to see what would settle" in verify("check", "a.md").out
    project({"pyproject.toml": "[tool.verify]\nexclude = ['a.md']\nmacros = ['gone.tex']"})
    assert "is excluded" in verify("check", "--force-exclude", "a.md").err
    assert "named under 'macros' in" in verify("check", "a.md").err


@pytest.mark.parametrize("name", ["out.md", "out.tex", "out.html"])
def test_a_report_is_replaced_until_it_is_edited(project, verify, right, name):
    report = project({"a.md": right}) / name
    verify("check", "a.md", "--report", name)
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    assert verify("check", "a.md", "--report", name).status == 0
    report.write_bytes(edited := report.read_bytes().replace(b"Check report", b"My report"))
    call = verify("check", "a.md", "--report", name)
    assert (call.status, report.read_bytes()) == (2, edited)
    assert f"{name}: has been edited" in call.err
