"""Declaring modules, and importing from them."""

from collections.abc import Iterator
from typing import Any

from logic.builtins.definitions import indicated, listed, name_and_arity
from logic.builtins.loader import Sources
from logic.engine.clauses import forget_code
from logic.engine.compiler.generator import ASSUMED
from logic.engine.errors import domain_error, permission_error, type_error
from logic.engine.foreign import ATOM, ITEMS, MACHINE, MODULE, OUT, TERM, builtin, maybe
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import solve_once
from logic.syntax.operators import Operators
from logic.syntax.terms import Term, Var, is_compound


@builtin("module", MACHINE, ATOM, ITEMS)
def declare_module(machine: Machine, name: str, exports: list[Any]) -> None:
    """As a file's first directive, puts its clauses in a module that exports these."""
    program = machine.program
    loading = program.state(Sources).loading
    if not loading:
        raise permission_error("create", "module", name)
    load, source = loading[-1], loading[-1].source
    module = program.module(name)
    if source.is_library and module.file not in (None, source):  # the user has taken the name
        module = program.module(f"library({name})")
    elif module.file not in (None, source) and module.file.path is not None:
        if not module.file.is_library or module.is_system:
            raise permission_error("redefine", "module", name)
        module = program.module(f"user({name})")
    if source.is_library:
        module.base, module.is_system = program.system, source.is_system
        module.operators = Operators(program.system.operators)
    module.file, source.module, load.module = source, module, module
    module.exports, module.exported_operators = [], []
    export(machine, module, exports)


@builtin("export", MACHINE, MODULE, TERM)
def export(machine: Machine, module: Module, exports: Any) -> None:
    """Adds predicates or operators to what the module exports."""
    for _, item in listed(machine.program, module, exports):
        if is_compound(item, "op", 3):
            priority, kind, names = item.args
            solve_once(machine.program, module, item, [], machine.budget)
            for name in names if type(names) is list else [names]:
                module.exported_operators.append((priority, kind, name))
        elif name_and_arity(item) not in module.exports:
            module.exports.append(name_and_arity(item))


def import_from(program: Program, origin: Module, into: Module, imports: Any) -> None:
    """Import "all", a list, or `except(List)`. What `into` defines itself stays."""
    if origin is into:
        return
    names, operators = _chosen(origin, imports)
    for (name, arity), local_name in names.items():
        import_predicate(program, program.predicate(origin, name, arity), into, local_name)
    for operator in operators:
        into.operators.define(*operator)


def reexport_from(origin: Module, into: Module, imports: Any) -> None:
    """Export what `import_from` imports."""
    names, operators = _chosen(origin, imports)
    exports = ((local_name, arity) for (_, arity), local_name in names.items())
    into.exports = list(dict.fromkeys([*into.exports, *exports]))
    into.exported_operators = list(dict.fromkeys([*into.exported_operators, *operators]))


def _chosen(origin: Module, imports: Any) -> tuple[dict[tuple[str, int], str], list[Any]]:
    """The predicates that an import list asks for, with their new names, and the operators."""
    excepting = is_compound(imports, "except", 1)
    items = [] if imports == "all" else imports.args[0] if excepting else imports
    if type(items) is not list:
        raise type_error("list", items)
    names = {key: key[0] for key in origin.exports} if items is not imports else {}
    operators = list(origin.exported_operators) if items is not imports else []
    for item in items:
        if is_compound(item, "as", 2):
            if type(item.args[1]) is not str:
                raise type_error("atom", item.args[1])
            names[name_and_arity(item.args[0])] = item.args[1]
        elif is_compound(item, "op", 3):
            matching = [op for op in origin.exported_operators if _fits(item.args, op)]
            operators = [op for op in operators if op not in matching] + (
                [] if excepting else matching
            )
        elif excepting:
            names.pop(name_and_arity(item), None)
        else:
            names[name_and_arity(item)] = name_and_arity(item)[0]
    return names, operators


def _fits(pattern: tuple[Any, ...], operator: tuple[int, str, str]) -> bool:
    return all(type(a) is Var or a == b for a, b in zip(pattern, operator, strict=True))


def _users_definition(predicate: Predicate) -> Predicate | None:
    """The definition that a record leads to, unless there is none or it is a library's."""
    while not predicate.is_defined and predicate.imported is not None:
        predicate = predicate.imported
    is_library = getattr(predicate.module.file, "is_library", False) or predicate.module.is_system
    return predicate if predicate.is_defined and not is_library else None


def import_predicate(program: Program, predicate: Predicate, into: Module, name: str) -> None:
    local = program.predicate(into, name, predicate.arity)
    origin: Predicate | None = predicate
    while origin is not None and origin is not local:
        origin = origin.imported
    if local.is_defined or origin is local:  # the second would close a circle
        return
    earlier, later = _users_definition(local), _users_definition(predicate)
    if earlier is not None and later is not None and earlier is not later:
        context = Term("context", Var(), Term("already_from", earlier.module.name))
        action = Term("import_into", into.name)
        ball = Term(
            "error", Term("permission_error", action, "procedure", later.indicator), context
        )
        solve_once(program, program.system, Term("print_message", "error", ball), [], None)
        return
    if name != predicate.name:
        predicate.properties.add("renamed")
    if (name, predicate.arity) in ASSUMED and not getattr(predicate.file, "is_library", False):
        forget_code(program)
    local.imported = predicate
    program.unlink(local)


@builtin("import", MACHINE, MODULE, TERM)
def import_one(machine: Machine, module: Module, specification: Any) -> None:
    """Makes Module:Name/Arity callable here without its qualifier."""
    for predicate in indicated(machine.program, module, specification):
        import_predicate(machine.program, predicate, module, predicate.name)


@builtin("set_module", MACHINE, MODULE, TERM)
def set_module(machine: Machine, module: Module, setting: Any) -> None:
    """With base(Base), the module looks in Base for predicates and operators that it lacks."""
    if is_compound(setting, ":", 2) and type(setting.args[0]) is str:
        module, setting = machine.program.module(setting.args[0]), setting.args[1]
    if not is_compound(setting, "base", 1) or type(setting.args[0]) is not str:
        raise domain_error("module_property", setting)
    base = machine.program.module(setting.args[0])
    ancestor: Module | None = base
    while ancestor is not None and ancestor is not module:
        ancestor = ancestor.base
    if ancestor is module or module.is_system:
        raise permission_error("set_base", "module", module.name)
    if module.base is not base:
        module.base, module.operators = base, Operators(base.operators)
        for predicate in module.predicates.values():
            machine.program.unlink(predicate)


@builtin("add_import_module", MACHINE, ATOM, ATOM, ATOM)
def add_import_module(machine: Machine, name: str, base: str, _: str) -> None:
    """As set_module(Module:base(Base)): a module has one base, whatever End says."""
    set_module(machine, machine.program.module(name), Term("base", base))


@builtin("default_module", MACHINE, ATOM, OUT, solutions=True)
def default_module(machine: Machine, name: str) -> Iterator[str]:
    """Default is Module, or one that it inherits from."""
    module: Module | None = machine.program.module(name)
    while module is not None:
        yield module.name
        module = module.base


@builtin("import_module", MACHINE, ATOM, OUT)
def import_module(machine: Machine, name: str) -> str | None:
    """Module inherits directly from Base."""
    base = machine.program.module(name).base
    return None if base is None else base.name


@builtin("$set_source_module", MACHINE, OUT, ATOM)
def set_source_module(machine: Machine, name: str) -> str:
    """The rest of the text being loaded goes into module New instead of Old."""
    loading = machine.program.state(Sources).loading
    if not loading:
        raise permission_error("enter", "module", name)
    old: Module = loading[-1].module
    loading[-1].module = machine.program.module(name)
    return old.name


@builtin("context_module", MODULE, OUT)
def context_module(module: Module) -> str:
    """Module is the one that this goal is called in."""
    return module.name


@builtin("current_module", MACHINE, OUT, solutions=True)
def current_module(machine: Machine) -> list[str]:
    """Module exists."""
    return [name for name in machine.program.modules if not name.startswith("$")]


@builtin("module_property", MACHINE, maybe(ATOM), OUT, solutions=True)
def module_property(machine: Machine, name: str | None) -> Iterator[tuple[str, Term]]:
    """A module has the property class(C), file(F), exports(List) or exported_operators(List)."""
    modules = [m for m in machine.program.module_list if name in (None, m.name)]
    for module in modules:
        source = module.file
        library = "library" if source and source.is_library else "user"
        yield module.name, Term("class", "system" if module.is_system else library)
        if source and source.path:
            yield module.name, Term("file", str(source.path))
        yield module.name, Term("exports", [Term("/", *key) for key in module.exports])
        if module.exported_operators:
            operators = [Term("op", *operator) for operator in module.exported_operators]
            yield module.name, Term("exported_operators", operators)
