"""Finding source files and libraries, and the builtins that load them."""

from contextlib import ExitStack
from functools import cache
from importlib import import_module
from os.path import isfile
from pathlib import Path
from typing import Any

from logic.builtins.loader import Load, Source, Sources, unload
from logic.builtins.modules import import_from
from logic.engine.errors import error, existence_error, permission_error, type_error
from logic.engine.foreign import ATOM, MACHINE, MODULE, OUT, TERM, builtin
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import Budget, solve_once
from logic.syntax.reader import Reader
from logic.syntax.terms import Term, is_compound

LIBRARY = Path(__file__).resolve().parent.parent / "library"
SYSTEM = LIBRARY / "system"
BUNDLED = LIBRARY.parent.parent / "kb"
NOT_AUTOLOADED = "% Loaded only by use_module/1."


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


def load_text(program: Program, text: str, module: Module, budget: Budget | None = None) -> None:
    """Add the clauses of a text to those that the program has."""
    source = program.state(Sources).add("<text>", None)
    Load(program, source, text, module, budget).run()
    if source.module is not None:
        import_from(program, source.module, module, "all")


def load_file(program: Program, path: Path, module: Module, budget: Budget | None = None) -> Source:
    """Load a file, in place of whatever it gave before."""
    sources: Sources = program.state(Sources)
    name, path = str(path), path.resolve()
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise error(
            Term("syntax_error", "illegal_utf8_sequence"), Term("file", name, line, 0, fault.start)
        ) from None
    except OSError:
        raise permission_error("open", "source_sink", name) from None
    source = sources.files.get(path) or sources.add(name, path)
    if any(load.source is source for load in sources.loading):
        return source
    unload(program, source)
    source.is_library = path.is_relative_to(LIBRARY)
    source.is_system = path.parent == SYSTEM
    with ExitStack() as contexts:
        for savepoint in sources.savepoints if source.is_library else ():
            contexts.enter_context(savepoint.sparing())
        text = "%" + text if text.startswith("#!") else text
        # A library is not left half loaded for want of budget.
        Load(program, source, text, module, None if source.is_library else budget).run()
    return source


def find_file(program: Program, specification: Any) -> Path:
    """The file that a name or `library(Name)` means, looked for beside the one being loaded too."""
    if is_compound(specification, "library", 1):
        candidates = [LIBRARY / _path_text(specification.args[0])]
        if ".." in candidates[0].parts or not candidates[0].is_relative_to(LIBRARY):
            candidates = []
    elif program.sandboxed:
        raise permission_error("load", "sandboxed", specification)
    else:
        loading = program.state(Sources).loading
        folders = [load.source.path.parent for load in loading[-1:] if load.source.path]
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


def _load(machine: Machine, module: Module, files: Any, again: bool, imports: Any = "all") -> None:
    program = machine.program
    if is_compound(files, ":", 2) and type(files.args[0]) is str:
        module, files = program.module(files.args[0]), files.args[1]
    for specification in files if type(files) is list else [files]:
        path = find_file(program, specification)
        source = program.state(Sources).files.get(path.resolve())
        if source is None or (again and not source.is_library):
            source = load_file(program, path, module, machine.budget)
        if source.module is not None:
            import_from(program, source.module, module, imports)


@builtin("consult", MACHINE, MODULE, TERM)
def consult(machine: Machine, module: Module, files: Any) -> None:
    """Loads a file or a list of them. Loading a file again replaces what it defined."""
    _load(machine, module, files, True)


@builtin("[|]", MACHINE, MODULE, TERM, TERM)
def consult_list(machine: Machine, module: Module, first: Any, others: Any) -> None:
    """[File, ...] is short for consult([File, ...])."""
    _load(machine, module, first, True)
    _load(machine, module, others, True)


@builtin("ensure_loaded", MACHINE, MODULE, TERM)
@builtin("use_module", MACHINE, MODULE, TERM)
def use_module(machine: Machine, module: Module, files: Any) -> None:
    """Loads a file unless it has been loaded, and imports all that it exports."""
    _load(machine, module, files, False)


@builtin("use_module", MACHINE, MODULE, TERM, TERM)
def use_module_for(machine: Machine, module: Module, file: Any, imports: Any) -> None:
    """As use_module/1, for a list of predicates (`Name/Arity as Other` renames) or except(List)."""
    _load(machine, module, file, False, imports)


@builtin("$load_builtins", ATOM)
def load_builtins(package: str) -> None:
    """Registers the builtins in `logic/Package/predicates.py`, for that package's library."""
    if not (package.isidentifier() and isfile(LIBRARY.parent / package / "predicates.py")):
        raise existence_error("package", package)
    import_module(f"logic.{package}.predicates")


@builtin("initialization", MACHINE, MODULE, TERM)
def initialization(machine: Machine, module: Module, goal: Any) -> bool:
    """Runs Goal once the file being loaded is complete."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return solve_once(machine.program, module, goal, [], machine.budget) is not None
    reader = loading[-1].reader
    loading[-1].initializations.append((module, goal, reader.line, reader.column))
    return True


@builtin("source_location", MACHINE, OUT, OUT)
def source_location(machine: Machine) -> tuple[str, int] | None:
    """The term being loaded starts in File at Line."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return None
    source = loading[-1].source
    return str(source.path or source.name), loading[-1].reader.line


@builtin("source_file", MACHINE, OUT, solutions=True)
def source_file(machine: Machine) -> list[str]:
    """File has been loaded."""
    return [str(path) for path in machine.program.state(Sources).files]


@builtin("prolog_load_context", MACHINE, OUT, OUT, solutions=True)
def prolog_load_context(machine: Machine) -> list[tuple[str, str]]:
    """While a text is loaded, Key is module, source, file or directory, and has Value."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return []
    context = {"module": loading[-1].module.name}
    if path := loading[-1].source.path:
        context |= {"source": str(path), "file": str(path), "directory": str(path.parent)}
    return list(context.items())
