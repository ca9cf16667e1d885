"""Output files replace only our own, unedited, and all together or not at all."""

import codecs
import errno

import pytest

from verify.reporting.marks import marked
from verify.reporting.output import OutputError, write_files

TEXT = "Één  \ntwo\n\nthree\n".encode()
PDF = b"%PDF-1.5\n\xff\x00 two\nstartxref\n9\n%%EOF\n"
FILES = {"a.md": TEXT, "a.tex": TEXT, "a.html": TEXT, "a.svg": TEXT, "a.pdf": PDF}
SAVES = {
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "CR": lambda content: content.replace(b"\n", b"\r"),
    "byte order mark": lambda content: codecs.BOM_UTF8 + content,
    "no last line end": bytes.rstrip,
    "trimmed lines": lambda content: content.replace(b"  \n", b"\n"),
}
EDITS = {
    "a word": lambda content: content.replace(b"two", b"too"),
    "a line before": lambda content: b"mine\n" + content,
    "pages after": lambda content: content + b"mine\n" * 1000,
    "beside the mark": lambda content: content.replace(b"Written", b"mine Written"),
    "a paragraph break": lambda content: content.replace(b"two\n", b"two\n\n"),
    "two files joined": lambda content: content * 2,
}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", [name for name in FILES if name != "a.pdf"])
@pytest.mark.parametrize("save", SAVES)
def test_a_file_that_was_only_saved_again_is_replaced(tmp_path, name, save):
    write_files({(target := tmp_path / name): TEXT})
    target.write_bytes(SAVES[save](target.read_bytes()))
    write_files({target: b"new"})
    assert target.read_bytes().startswith(b"new")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_file_is_kept(tmp_path, name, edit):
    write_files({(target := tmp_path / name): FILES[name]})
    target.write_bytes(edited := EDITS[edit](target.read_bytes()))
    with pytest.raises(OutputError, match=f"{name}: has been edited since verify wrote it; move or delete it"):
        write_files({target: FILES[name]})
    assert contents(tmp_path) == {name: edited}


def test_a_file_that_quotes_a_mark_is_judged_by_its_own(tmp_path):
    write_files({(target := tmp_path / "a.md"): marked(TEXT, ".md")})
    write_files({target: b"new"})
    assert target.read_bytes().startswith(b"new")


@pytest.mark.parametrize("obstacle", [lambda path: path.write_text("mine"), lambda path: path.mkdir()])
def test_one_refusal_leaves_every_file_as_it_was(tmp_path, obstacle):
    write_files({tmp_path / "old.md": TEXT})
    obstacle(tmp_path / "last.md")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=r"last\.md"):
        write_files({tmp_path / name: b"new" for name in ("old.md", "new.md", "last.md")})
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), OutputError)],
)
def test_a_write_that_fails_leaves_the_old_files_and_nothing_else(tmp_path, monkeypatch, failure, raised):
    def second_fails(descriptor):
        if next(calls):
            raise failure

    calls, files = iter(range(2)), [tmp_path / "a.md", tmp_path / "b.md"]
    write_files(dict.fromkeys(files, TEXT))
    before = contents(tmp_path)
    monkeypatch.setattr("os.fsync", second_fails)
    with pytest.raises(raised):
        write_files(dict.fromkeys(files, b"new"))
    assert contents(tmp_path) == before


def test_a_file_is_replaced_whole_and_keeps_its_permissions(tmp_path):
    write_files({(target := tmp_path / "out.md"): TEXT})
    target.chmod(0o600)
    write_files({target: b"new"})
    assert (contents(tmp_path), target.stat().st_mode & 0o777) == ({"out.md": marked(b"new", ".md")}, 0o600)


def test_an_input_is_never_written_over_by_any_name(tmp_path):
    source = tmp_path / "notes.md"
    source.write_text("notes")
    (tmp_path / "link.md").symlink_to(source)
    with pytest.raises(OutputError, match="is an input"):
        write_files({tmp_path / "link.md": b"report"}, [source])
    assert source.read_text() == "notes"
