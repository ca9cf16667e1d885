"""Checking a Python file of claims. It runs one top-level statement at a time, so that each claim keeps its lines."""

import ast
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from derivations.catalogue.model import Derivation
from derivations.terms import Claim, ShapeError, Term
from verify.checking.asserting import Checkable, ClaimError, result_of
from verify.reading.document import Source, Span, UnreadableError
from verify.results import InternalError, Outcome, Place, Result, Verdict

_MODULE, _NOTE = "__claims__", "__note__"


def _parse(path: str) -> tuple[Source, ast.Module]:
    try:
        text = decode_source(Path(path).read_bytes())
        compile(text, path, "exec", dont_inherit=True)  # some errors show only here
        return Source(path, text), ast.parse(text, path)
    except OSError as error:
        raise UnreadableError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    except SyntaxError as error:
        raise UnreadableError(f"{path}:{error.lineno or 1}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise UnreadableError(f"{path}: not Python that can be read: {error}") from None


@contextmanager
def _running(path: str) -> Iterator[ModuleType]:
    """A module that can import its neighbours afresh, leaves no bytecode, and prints apart from the report."""
    folder, module = Path(path).resolve().parent, ModuleType(_MODULE)
    module.__file__ = path
    search_path, bytecode, loaded = sys.path[:], sys.dont_write_bytecode, set(sys.modules)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode, sys.modules[_MODULE] = True, module
    try:
        with redirect_stdout(sys.stderr):
            yield module
    finally:
        sys.path[:], sys.dont_write_bytecode = search_path, bytecode
        for name in set(sys.modules) - loaded:
            top = name.partition(".")[0]
            if name == _MODULE or (top not in loaded and any((folder / (top + end)).exists() for end in ("", ".py"))):
                del sys.modules[name]


def _claims_in(value: object, depth: int = 2) -> Iterator[Checkable]:
    if isinstance(value, Checkable):
        yield value
    elif depth and isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _claims_in(item, depth - 1)


def _note_values(node: ast.AST) -> None:
    """Pass the value of each assignment and bare expression through `_NOTE`, so that a loop loses no claim."""
    if isinstance(node, ast.Expr | ast.Assign):
        arguments = [node.value, ast.Constant(isinstance(node, ast.Expr))]
        node.value = ast.copy_location(ast.Call(ast.Name(_NOTE, ast.Load()), arguments, []), node.value)
        ast.fix_missing_locations(node)
    elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            _note_values(child)


class _Run:
    def __init__(self, source: Source, module: ModuleType) -> None:
        self._source, self._names = source, vars(module)
        self._seen: dict[int, Checkable] = {}
        self._lost: set[str] = set()  # names whose statements did not finish

    def _place(self, node: ast.stmt) -> Place:
        lines = self._source.text.split("\n")
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        start = sum(len(line) + 1 for line in lines[: first - 1])
        return Place(self._source, Span(start, start + len("\n".join(lines[first - 1 : node.end_lineno]))))

    def _execute(self, node: ast.stmt) -> list[Checkable]:
        """The claims that the statement makes. A statement standing alone is one; an imported claim is not."""
        values: list[object] = []

        def note(value: object, alone: bool) -> object:
            values.append(Claim(value) if alone and isinstance(value, Term) and value.is_statement else value)
            return value

        self._names[_NOTE] = note
        _note_values(node)
        exec(compile(ast.Module([node], []), self._source.path, "exec", dont_inherit=True), self._names)
        values += [item for name, item in self._names.items() if not name.startswith("__")]
        new = {id(claim): claim for item in values for claim in _claims_in(item) if id(claim) not in self._seen}
        self._seen |= new
        if isinstance(node, ast.Import | ast.ImportFrom):
            return []
        return [claim for claim in new.values() if not isinstance(claim, Derivation) or claim.parts is not None]

    def _mishap(self, node: ast.stmt, error: BaseException) -> Result:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self._source.path]
        line = frames[-1].lineno if frames and frames[-1].lineno else node.lineno
        if isinstance(error, ClaimError):
            return Result(error.outcome, self._place(node))
        self._lost.update(n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        inner = [n for n in ast.walk(node) if isinstance(n, ast.stmt) and n.lineno <= line <= (n.end_lineno or line)]
        place = self._place(inner[-1] if inner else node)
        if isinstance(error, ShapeError):
            return Result(Outcome("", Verdict.REFUTED, str(error), "shape-mismatch"), place)
        if isinstance(error, NameError) and error.name in self._lost:
            return Result(Outcome("", Verdict.SKIPPED, f"`{error.name}` comes from a line that failed"), place)
        cause = "the file exits" if isinstance(error, SystemExit) else f"{type(error).__name__}: {error}"
        raise UnreadableError(f"{self._source.path}:{line}: {cause.splitlines()[0]}") from None

    def results(self, node: ast.stmt) -> list[Result]:
        try:
            claims = self._execute(node)
        except InternalError:
            raise
        except (Exception, SystemExit) as error:
            return [self._mishap(node, error)]
        return [replace(result_of(claim), place=self._place(node)) for claim in claims]


def check_claims_file(path: str) -> list[Result]:
    """A result for each Claim, derivation and `implements` at the top level of the file, which is run.

    Shapes that cannot fit are refuted at their line. Any other exception is an UnreadableError that names its line.
    """
    source, tree = _parse(str(path))
    with _running(source.path) as module:
        run = _Run(source, module)
        results = [result for node in tree.body for result in run.results(node)]
    if not results:
        raise UnreadableError(f"{path}: holds no claims; write `name = Claim(statement, given=[...])` at its top level")
    return results
