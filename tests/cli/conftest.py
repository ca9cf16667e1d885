import json
from dataclasses import dataclass

import pytest

from verify.cli import main


@dataclass
class Call:
    status: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]

    @property
    def files(self):
        return list(dict.fromkeys(result["file"] for result in self.results))

    @property
    def verdicts(self):
        return [result["verdict"] for result in self.results]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into the working folder, which starts empty."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return write


@pytest.fixture
def verify(project, capsys):
    def call(*words):
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
        return Call(status, *capsys.readouterr())

    return call


@pytest.fixture
def right():
    return "Let $A, B \\in \\mathbb{R}^{n \\times n}$. Then\n\n$$(AB)^T = B^T A^T$$\n"


@pytest.fixture
def wrong(right):
    return right.replace("B^T A^T", "A^T B^T")
