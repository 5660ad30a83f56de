"""Finding source files and libraries, and reading them."""

import re
from contextlib import ExitStack
from functools import cache
from io import BytesIO, TextIOWrapper
from os.path import isfile
from pathlib import Path
from typing import Any

from logic.builtins.loader import Load, Source, Sources, unload
from logic.builtins.modules import import_from
from logic.builtins.streams import ENCODINGS
from logic.engine.errors import error, existence_error, permission_error, type_error
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import Budget, solve_once
from logic.syntax.reader import Reader
from logic.syntax.terms import Term, Var, is_compound

LIBRARY = Path(__file__).resolve().parent.parent / "library"
SYSTEM = LIBRARY / "system"
BUNDLED = LIBRARY.parent.parent / "kb"
NOT_AUTOLOADED = "% Loaded only by use_module/1."
ENCODING_DIRECTIVE = re.compile(rb"^:-\s*encoding\((\w+)\)", re.MULTILINE)


@cache
def exporters(folder: Path) -> dict[tuple[str, int], Path]:
    """Which library in a folder exports each predicate that may be called without importing it."""
    found = {}
    for path in sorted(folder.glob("*.pl"), reverse=True):
        text = path.read_text(encoding="utf-8")
        if NOT_AUTOLOADED not in text:
            for export in Reader(text).read().args[0].args[1]:
                if len(export.args) == 2:
                    found[export.args[0], export.args[1] + 2 * (export.name == "//")] = path
    return found


def autoload(program: Program, name: str, arity: int) -> Predicate | None:
    path = exporters(SYSTEM).get((name, arity)) or exporters(LIBRARY).get((name, arity))
    if path is None:
        return None
    source = program.state(Sources).files.get(path) or load_file(program, path, program.system)
    return program.predicate(source.module or program.system, name, arity)


def load_text(
    program: Program, text: str, module: Module, budget: Budget | None = None, name: str = "<text>"
) -> None:
    """Add the clauses of a text to those that the program has."""
    source = program.state(Sources).add(name, None)
    Load(program, source, module, budget).run(text)
    if source.module is not None:
        import_from(program, source.module, module, "all")


def read_source(path: Path) -> str:
    """The text of a file: UTF-8, unless it has an `encoding/1` directive."""
    try:
        data = path.read_bytes()
        declared = ENCODING_DIRECTIVE.search(data)
        codec = ENCODINGS.get(declared[1].decode() if declared else "utf8", ENCODINGS["utf8"])[0]
        text = TextIOWrapper(BytesIO(data), codec).read().removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        place = Term("file", str(path), line, 0, fault.start)
        raise error(Term("syntax_error", "illegal_utf8_sequence"), place) from None
    except OSError:
        raise permission_error("open", "source_sink", str(path)) from None
    return "%" + text if text.startswith("#!") else text


def load_file(program: Program, path: Path, module: Module, budget: Budget | None = None) -> Source:
    """Load a file, in place of whatever it gave before."""
    sources: Sources = program.state(Sources)
    name = str(path.relative_to(BUNDLED.parent) if path.is_relative_to(BUNDLED) else path)
    text, path = read_source(path), path.resolve()
    source = sources.files.get(path) or sources.add(name, path)
    if any(load.source is source for load in sources.loading):
        return source
    unload(program, source)
    source.modified, source.loaded_into = path.stat().st_mtime_ns, module.name
    source.is_library = path.is_relative_to(LIBRARY)
    source.is_system = path.parent == SYSTEM
    with ExitStack() as contexts:
        for savepoint in sources.savepoints if source.is_library else ():
            contexts.enter_context(savepoint.sparing())
        # A library is not left half loaded for want of budget.
        Load(program, source, module, None if source.is_library else budget).run(text)
    return source


def find_file(program: Program, specification: Any) -> Path:
    """The file that a name or `Alias(Name)` means, looked for beside the one being loaded too."""
    candidates: list[Path] = []
    if is_compound(specification, "library", 1):
        path = LIBRARY / _path_text(specification.args[0])
        candidates = [path] if ".." not in path.parts and path.is_relative_to(LIBRARY) else []
        if program.sandboxed or (candidates and isfile(f"{path}.pl")):
            return existing_file(candidates, specification)
    if program.sandboxed:
        raise permission_error("load", "sandboxed", specification)
    if type(specification) is Term and len(specification.args) == 1:
        name, names = Var(), Var()
        goal = Term("findall", name, Term("expand_file_search_path", specification, name), names)
        candidates = [Path(name) for name in solve_once(program, program.system, goal, names, None)]
    else:
        paths = [load.parts[-1].path for load in program.state(Sources).loading[-1:]]
        folders = [path.parent for path in paths if path]
        candidates = candidate_paths(_path_text(specification), folders)
    return existing_file(candidates, specification)


def candidate_paths(name: str, folders: list[Path]) -> list[Path]:
    """Where a file may be. One that is not on disk may be a bundled `kb/NAME.pl`."""
    path = Path(name).expanduser()
    bundled = [BUNDLED.joinpath(*path.parts[1:])] if path.parts[:1] == (BUNDLED.name,) else []
    return [*(folder / path for folder in folders), path, *bundled]


def existing_file(candidates: list[Path], specification: Any) -> Path:
    for candidate in candidates:
        with_suffix = f"{candidate}.pl"
        for name in (candidate, with_suffix) if candidate.suffix else (with_suffix, candidate):
            if isfile(name):
                return Path(name)
    raise existence_error("source_sink", specification)


def _path_text(term: Any) -> str:
    if is_compound(term, "/", 2):
        return f"{_path_text(term.args[0])}/{_path_text(term.args[1])}"
    if not isinstance(term, str):
        raise type_error("source_sink", term)
    return str(term)
