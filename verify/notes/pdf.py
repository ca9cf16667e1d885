"""LaTeX to PDF through latexmk, in a folder of its own and with no shell escape."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify.notes.rendering import NotesError

_INSTALL = (
    "install TeX Live with latexmk (on Debian or Ubuntu: apt install latexmk lmodern texlive-latex-recommended "
    "texlive-fonts-recommended; MacTeX on macOS; MiKTeX on Windows)"
)
_OPTIONS = ("-norc", "-pdf", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")


@dataclass(frozen=True)
class Compiled:
    pdf: bytes
    log: str


def compile_latex(source: str, files: Mapping[str, bytes]) -> Compiled:
    """`files` are what the source includes, by relative path."""
    if missing := [program for program in ("latexmk", "pdflatex") if not shutil.which(program)]:
        raise NotesError(f"{missing[0]} was not found: {_INSTALL}")
    with tempfile.TemporaryDirectory(prefix="verify-notes-") as name:
        folder = Path(name)
        for path, content in {**files, "notes.tex": source.encode()}.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(content)
        command = [str(shutil.which("latexmk")), *_OPTIONS, "notes.tex"]
        run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        log, pdf = folder / "notes.log", folder / "notes.pdf"
        text = (log.read_bytes() if log.exists() else run.stderr).decode(errors="replace")
        if run.returncode or not pdf.exists():
            raise NotesError(f"LaTeX failed: {_first_error(text)}")
        return Compiled(pdf.read_bytes(), text)


def _first_error(log: str) -> str:
    lines = log.strip().splitlines() or ["it gave no reason"]
    error = next((line for line in lines if line.startswith("!")), lines[-1]).lstrip("! ").rstrip(".")
    place = next((f" at {line}" for line in lines if line.startswith("l.") and line[2:3].isdigit()), "")
    return f"{error}; {_INSTALL}" if "not found" in error else error + place
