"""What only a real process shows: imports, signals, pipes, several cores, watching, and the pre-commit hook."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

VERIFY = [sys.executable, "-m", "verify"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@contextmanager
def started(*words):
    """The command in its own process group, killed if it hangs."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*VERIFY, *words], start_new_session=True, **pipes) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()
        try:
            yield process
        finally:
            guard.cancel()
            process.kill()


def summary(process):
    return next(line for line in process.stdout if " tested, " in line)


def test_help_imports_nothing_heavy():
    call = [sys.executable, "-X", "importtime", "-m", "verify", "check", "--help"]
    run = subprocess.run(call, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"sympy", "numpy", "rich", "jinja2", "hypothesis"}


def test_several_processes_give_the_same_report_and_leave_nothing(project, right, wrong):
    folder = project({"a.md": right, "b.md": wrong * 2, "c.md": right})
    alone, together = (
        subprocess.run([*VERIFY, "check", ".", "--format", "json", "-j", jobs], capture_output=True) for jobs in "12"
    )
    assert (together.returncode, together.stdout, together.stderr) == (1, alone.stdout, b"")
    assert sorted(path.name for path in folder.iterdir()) == ["a.md", "b.md", "c.md"]


@posix
@pytest.mark.parametrize("options", [["-v"], ["--format", "json"], ["--diff"]])
def test_a_closed_pipe_ends_quietly(project, wrong, options):
    project({"a.md": wrong})
    with started("check", "a.md", *options) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


@posix
def test_ctrl_c_ends_quietly_with_its_workers(project, wrong):
    long = "".join(f"$$(x + {k} y)^2 = x^2 + {2 * k} x y + {k * k} y^2$$\n\n" for k in range(2, 3000))
    project({"a.md": wrong + " " * len(long), "b.md": long, "c.md": long})
    with started("check", ".", "-j", "2") as process:
        assert process.stdout.readline().startswith("error")
        os.killpg(process.pid, signal.SIGINT)
        # Standard error stays open for as long as any worker lives.
        assert (process.communicate()[1], process.returncode) == ("", 130)


@posix
def test_watch_answers_a_change_to_the_file_or_to_its_macros(project, right, wrong):
    folder = project({"notes/a.md": right.replace("B^T A^T", r"\answer"), "m.tex": r"\def\answer{B^T A^T}"})

    def save(name, text):
        (folder / "draft").write_text(text)
        (folder / "draft").replace(folder / name)

    with started("check", "--watch", "notes", "--macros", "m.tex") as process:
        assert "0 refuted" in summary(process)
        save("m.tex", r"\def\answer{A^T B^T}")
        assert "1 refuted" in summary(process)
        save("notes/a.md", right)
        assert "0 refuted" in summary(process)
        save("notes/new.md", wrong)
        assert "1 refuted" in summary(process)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == 130


@posix
def test_watch_answers_the_edited_line_first_and_gives_way_to_a_newer_save(project, right, wrong):
    long = "# More\n\n" + "".join(f"$$(x + {k} y)^2 = x^2 + {2 * k} x y + {k * k} y^2$$\n\n" for k in range(2, 150))
    folder = project({"a.md": right + long})

    def save(text):
        (folder / "draft").write_text(text)
        (folder / "draft").replace(folder / "a.md")

    with started("check", "--watch", "a.md") as process:
        assert "0 refuted" in summary(process)
        save(wrong + long)
        assert process.stdout.readline() == "the edited lines of a.md:\n"
        assert next(line for line in process.stdout if line.startswith(("error", "0 "))).startswith("error")
        assert next(line for line in process.stderr if line.startswith("rechecking"))
        save(right + long)
        assert any("0 refuted" in summary(process) for _ in range(2))


@posix
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_pre_commit_hook(project, right, wrong, monkeypatch):
    """The published definition, run from this environment so that nothing has to be installed."""
    pytest.importorskip("pre_commit")
    yaml = pytest.importorskip("yaml")
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    folder = project({".pre-commit-config.yaml": yaml.safe_dump(config), "a.md": wrong, "run.py": "open('ran', 'w')"})
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(folder / ".git/pre-commit"))
    subprocess.run("git init -q && git add .", shell=True, check=True)
    call = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
    run = subprocess.run(call, capture_output=True, text=True)
    assert (run.returncode, "--> a.md:3:" in run.stdout) == (1, True)
    project({"a.md": right})
    assert subprocess.run(call, capture_output=True).returncode == 0
    assert not (folder / "ran").exists()
