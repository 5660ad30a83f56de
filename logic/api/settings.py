"""All that a program knows besides its clauses and modules, as dictionaries by name."""

from typing import Any

from logic.builtins.flags import Flags, apply_flag
from logic.builtins.formatted_output import MachineHost
from logic.builtins.records import Counters
from logic.builtins.tabling import TableModes, declare
from logic.builtins.term_input import Conversions
from logic.builtins.variables import Globals
from logic.engine.program import Module, Predicate, Program

ABSENT: Any = object()


def settings(program: Program) -> dict[str, dict[Any, Any]]:
    """The program's own dictionaries, not copies."""
    return {
        "flags": program.state(Flags),
        "globals": program.state(Globals).images,
        "counters": program.state(Counters),
        "conversions": program.state(Conversions),
        "format directives": program.state(MachineHost).directives,
        "table modes": program.state(TableModes),
    }


def assign(program: Program, group: str, key: Any, value: Any) -> None:
    """Set one of the `settings`, or remove it if the value is `ABSENT`."""
    if value is ABSENT:
        del settings(program)[group][key]
        return
    settings(program)[group][key] = value
    if group == "flags":
        apply_flag(program, key, value)
    elif group == "table modes":
        declare(program, key, value)


def is_fixed(module: Module) -> bool:
    """Whether it is a library's or the system's, and so the same in every program."""
    return module.is_system or (module.file is not None and module.file.is_library)


def can_change(predicate: Predicate) -> bool:
    """Whether a program may have given it clauses or declarations."""
    if not is_fixed(predicate.module) or predicate.is_dynamic:
        return True
    if "multifile" in predicate.properties:
        return True
    return predicate.file is not None and not predicate.file.is_library
