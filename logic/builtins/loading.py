"""The builtins that load files, and the directives that steer a load."""

from importlib import import_module
from os.path import isfile
from pathlib import Path
from typing import Any

from logic.builtins.clause_text import take_clause
from logic.builtins.loader import TYPED, Load, Source, Sources, hooks, unload
from logic.builtins.modules import import_from, reexport_from
from logic.builtins.sources import LIBRARY, find_file, load_file, load_text, read_source
from logic.builtins.stream_kinds import input_stream
from logic.builtins.stream_table import Streams
from logic.builtins.streams import ENCODINGS
from logic.engine.errors import (
    PrologError,
    domain_error,
    existence_error,
    permission_error,
    type_error,
)
from logic.engine.foreign import ATOM, ITEMS, MACHINE, MODULE, OUT, TERM, builtin, host_builtin
from logic.engine.machine import Machine
from logic.engine.program import Module, Program
from logic.engine.query import solve_once
from logic.syntax.terms import Term, is_compound

# Libraries of SWI-Prolog whose predicates need no loading here.
BUILT_IN = ("apply_macros", "listing", "make", "prolog_stack", "system", "tabling")
STYLES = ("singleton", "discontiguous", "no_effect", "var_branches", "charset", "atom", "dollar")


def _current(program: Program, action: str) -> Load:
    loading: list[Load] = program.state(Sources).loading
    if not loading:
        raise permission_error(action, "outside_a_file", "directive")
    return loading[-1]


def _typed_clauses(program: Program) -> str:
    """The standard input, up to its end or to the clause `end_of_file`."""
    stream = program.state(Streams).find_input("user_input")
    clauses: list[str] = []
    while (text := take_clause(stream)).endswith("."):
        if text.splitlines()[-1].strip() == "end_of_file.":
            return "".join(clauses)
        clauses.append(text)
    return "".join(clauses) + text


def _load(
    machine: Machine, module: Module, files: Any, again: bool, imports: Any = "all"
) -> list[Source]:
    program = machine.program
    if is_compound(files, ":", 2) and type(files.args[0]) is str:
        module, files = program.module(files.args[0]), files.args[1]
    loaded = []
    for specification in files if type(files) is list else [files]:
        if is_compound(specification, "library", 1) and specification.args[0] in BUILT_IN:
            continue
        if specification == "user" and not program.sandboxed:
            load_text(program, _typed_clauses(program), module, machine.budget, TYPED)
            continue
        path = find_file(program, specification)
        source = program.state(Sources).files.get(path.resolve())
        if source is None or (again and not source.is_library):
            source = load_file(program, path, module, machine.budget)
        if source.module is not None:
            import_from(program, source.module, module, imports)
        loaded.append(source)
    return loaded


@builtin("load_files", MACHINE, MODULE, TERM)
@builtin("consult", MACHINE, MODULE, TERM)
def consult(machine: Machine, module: Module, files: Any) -> None:
    """Loads a file or a list of them. Loading a file again replaces what it defined."""
    _load(machine, module, files, True)


@builtin("[|]", MACHINE, MODULE, TERM, TERM)
def consult_list(machine: Machine, module: Module, first: Any, others: Any) -> None:
    """[File, ...] is short for consult([File, ...])."""
    _load(machine, module, first, True)
    _load(machine, module, others, True)


@builtin("autoload", MACHINE, MODULE, TERM)
@builtin("ensure_loaded", MACHINE, MODULE, TERM)
@builtin("use_module", MACHINE, MODULE, TERM)
def use_module(machine: Machine, module: Module, files: Any) -> None:
    """Loads a file unless it has been loaded, and imports all that it exports."""
    _load(machine, module, files, False)


@builtin("autoload", MACHINE, MODULE, TERM, TERM)
@builtin("use_module", MACHINE, MODULE, TERM, TERM)
def use_module_for(machine: Machine, module: Module, file: Any, imports: Any) -> None:
    """As use_module/1, for a list of predicates (`Name/Arity as Other` renames) or except(List)."""
    _load(machine, module, file, False, imports)


@host_builtin("make", MACHINE)
def make(machine: Machine) -> None:
    """Loads again each file that has changed since it was loaded, or that includes one that has."""
    program = machine.program
    sources: Sources = program.state(Sources)
    latest = {(part.owner, part.path): part for part in sources.numbered}
    changed = {
        owner: None
        for (owner, path), part in latest.items()
        if owner.path and path and not owner.is_library and isfile(path)
        if path.stat().st_mtime_ns != part.modified
    }
    for part in latest.values():
        if part.owner in changed and part.path and isfile(part.path):  # it may be included no more
            part.modified = part.path.stat().st_mtime_ns
    for source in changed:
        if source.path is not None and sources.files.get(source.path) is source:
            _load(machine, program.module(source.loaded_into), str(source.path), True)
            program.state(Streams).error.write(f"% reloaded {source.name}\n")


@builtin("$load_builtins", ATOM)
def load_builtins(package: str) -> None:
    """Registers the builtins in `logic/Package/predicates.py`, for that package's library."""
    if not (package.isidentifier() and isfile(LIBRARY.parent / package / "predicates.py")):
        raise existence_error("package", package)
    import_module(f"logic.{package}.predicates")


@builtin("reexport", MACHINE, MODULE, TERM, TERM)
def reexport_some(machine: Machine, module: Module, files: Any, imports: Any) -> None:
    """As use_module/2, and exports what it imports."""
    for source in _load(machine, module, files, False, imports):
        if source.module is not None:
            reexport_from(source.module, module, imports)


@builtin("reexport", MACHINE, MODULE, TERM)
def reexport(machine: Machine, module: Module, files: Any) -> None:
    """As use_module/1, and exports what it imports."""
    reexport_some(machine, module, files, "all")


@builtin("load_files", MACHINE, MODULE, TERM, ITEMS)
def load_files(machine: Machine, module: Module, files: Any, listed: list[Any]) -> None:
    """As consult/1, with the options if(When), imports(List), module(Into) and stream(From)."""
    program = machine.program
    options = {option.name: option.args[0] for option in listed if _is_option(option)}
    if type(options.get("module")) is str:
        module = program.module(options["module"])
    imports, when = options.get("imports", "all"), options.get("if", "true")
    if "stream" in options:
        _load_stream(machine, module, files, options["stream"], imports)
    elif when != "exists" or exists_source(machine, files):
        _load(machine, module, files, when in ("true", "changed"), imports)


def _is_option(term: Any) -> bool:
    return type(term) is Term and len(term.args) == 1


def _load_stream(machine: Machine, module: Module, name: Any, stream: Any, imports: Any) -> None:
    """A text that has the name of an earlier one takes its place."""
    program = machine.program
    if is_compound(name, ":", 2) and type(name.args[0]) is str:
        module, name = program.module(name.args[0]), name.args[1]
    if type(name) is not str:
        raise type_error("atom", name)
    text = input_stream(machine, stream).read()
    sources: Sources = program.state(Sources)
    earlier = (each for each in sources.numbered[1:] if each.path is None and each.name == name)
    source = next(earlier, None) or sources.add(name, None)
    unload(program, source)
    Load(program, source, module, machine.budget).run(text)
    if source.module is not None:
        import_from(program, source.module, module, imports)


@builtin("include", MACHINE, TERM)
def include(machine: Machine, file: Any) -> None:
    """As a directive, reads the terms of File as if they stood here."""
    load, sources = _current(machine.program, "include"), machine.program.state(Sources)
    path = find_file(machine.program, file)
    key = load.source, path.resolve()
    if any(part.path == key[1] for part in load.parts):
        raise permission_error("include", "file_that_includes_this_one", file)
    earlier = (each for each in sources.numbered if (each.owner, each.path) == key)
    load.read(next(earlier, None) or sources.add(str(path), key[1], key[0]), read_source(path))


@builtin("exists_source", MACHINE, TERM)
def exists_source(machine: Machine, file: Any) -> bool:
    """File, which may be library(Name), can be loaded."""
    return (is_compound(file, "library", 1) and file.args[0] in BUILT_IN) or (
        source_path(machine, file) is not None
    )


@builtin("exists_source", MACHINE, TERM, OUT)
def source_path(machine: Machine, file: Any) -> str | None:
    """File can be loaded, from Path."""
    try:
        return str(find_file(machine.program, file).resolve())
    except PrologError as fault:
        if is_compound(fault.term.args[0], "existence_error", 2):
            return None
        raise


@builtin("unload_file", MACHINE, TERM)
def unload_file(machine: Machine, file: Any) -> None:
    """Takes out all that File defined."""
    files, path = machine.program.state(Sources).files, source_path(machine, file)
    source = path and files.get(Path(path))
    if source and not source.is_library:
        unload(machine.program, files.pop(source.path))


@builtin("encoding", ATOM)
def encoding(name: str) -> None:
    """As a directive at the start of a line, names the file's encoding, such as iso_latin_1."""
    if name not in ENCODINGS:
        raise domain_error("encoding", name)


@builtin("style_check", MACHINE, TERM)
def style_check(machine: Machine, changes: Any) -> bool:
    """+Style and -Style turn the warnings singleton and discontiguous on and off; ?(Style) asks."""
    sources = machine.program.state(Sources)
    checks = (sources.loading or [sources])[-1].style_checks
    for change in changes if type(changes) is list else [changes]:
        if not _is_option(change) or change.name not in "+-?":
            raise type_error("style_check", change)
        if change.args[0] not in STYLES:
            raise domain_error("style_name", change.args[0])
        if change.name == "?":
            return change.args[0] in checks
        (checks.add if change.name == "+" else checks.discard)(change.args[0])
    return True


@builtin("initialization", MACHINE, MODULE, TERM)
def initialization(machine: Machine, module: Module, goal: Any) -> bool:
    """Runs Goal once the file being loaded is complete."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return bool(initialization_at(machine, module, goal, "now"))
    load = loading[-1]
    place = load.parts[-1], load.reader.line, load.reader.column
    load.initializations.append((module, goal, *place))
    return True


@builtin("initialization", MACHINE, MODULE, TERM, ATOM)
def initialization_at(machine: Machine, module: Module, goal: Any, when: str) -> bool:
    """When is now or after_load; or program or main, for a goal that the `logic` command runs
    after loading its files. After the main goal it halts, with the status 0 if that succeeded."""
    sources: Sources = machine.program.state(Sources)
    if when == "now":
        return solve_once(machine.program, module, goal, [], machine.budget) is not None
    if when == "after_load":
        return bool(initialization(machine, module, goal))
    if when == "main":
        sources.main = Term(":", module.name, goal)
    elif when == "program":
        sources.programs.append(Term(":", module.name, goal))
    elif when not in ("restore", "restore_state", "prepare_state"):  # there are no saved states
        raise domain_error("initialization_type", when)
    return True


@builtin("compile_aux_clauses", MACHINE, TERM)
def compile_aux_clauses(machine: Machine, clauses: Any) -> None:
    """Adds clauses to the file being loaded, from a goal that expands one of its terms."""
    load = _current(machine.program, "compile")
    previous = load.previous
    for clause in clauses if type(clauses) is list else [clauses]:
        load.take(clause)
    load.previous = previous


@builtin("$expansion_hooks", MACHINE, ATOM, ATOM, OUT)
def expansion_hooks(machine: Machine, module: str, name: str) -> list[Term]:
    """Hooks lists Module/Arity for each hook of this Name that applies in Module."""
    found = hooks(machine.program, machine.program.module(module), name)
    return [Term("/", hook.module.name, hook.arity) for hook in found]


@builtin("source_location", MACHINE, OUT, OUT)
def source_location(machine: Machine) -> tuple[str, int] | None:
    """The term being loaded starts in File at Line."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return None
    part = loading[-1].parts[-1]
    return str(part.path or part.name), loading[-1].reader.line


@builtin("source_file", MACHINE, OUT, solutions=True)
def source_file(machine: Machine) -> list[str]:
    """File has been loaded."""
    return [str(path) for path in machine.program.state(Sources).files]


@builtin("prolog_load_context", MACHINE, OUT, OUT, solutions=True)
def prolog_load_context(machine: Machine) -> list[tuple[str, str]]:
    """While a text is loaded, Key is module, dialect, source, file or directory, and has Value."""
    loading = machine.program.state(Sources).loading
    if not loading:
        return []
    load = loading[-1]
    context = {"module": load.module.name, "dialect": "swi"}
    if path := load.parts[-1].path:
        source = str(load.source.path or load.source.name)
        context |= {"source": source, "file": str(path), "directory": str(path.parent)}
    return list(context.items())
