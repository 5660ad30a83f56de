"""`op/3` and `current_op/3`."""

from typing import Any

from logic.engine.errors import domain_error, permission_error, type_error
from logic.engine.foreign import ATOM, INTEGER, MACHINE, MODULE, TERM, builtin, maybe
from logic.engine.machine import Machine
from logic.engine.program import Module, Program
from logic.syntax.operators import FIXITIES, INFIX, MAX_PRIORITY
from logic.syntax.terms import LIST_FUNCTOR, Term, Var, is_compound

COMMA_PRIORITY = 1000


def checked_priority(machine: Machine, priority: int) -> int:
    if not 0 <= priority <= MAX_PRIORITY:
        raise domain_error("operator_priority", priority)
    return priority


def _checked_kind(machine: Machine, kind: str) -> str:
    if kind not in FIXITIES:
        raise domain_error("operator_specifier", kind)
    return kind


PRIORITY = INTEGER.refined("priority", checked_priority)
SPECIFIER = ATOM.refined("specifier", _checked_kind)


def _unqualified(program: Program, module: Module, term: Any) -> tuple[Module, Any]:
    while is_compound(term, ":", 2) and type(term.args[0]) is str:
        module, term = program.module(term.args[0]), term.args[1]
    return module, term


@builtin("op", MACHINE, MODULE, PRIORITY, SPECIFIER, TERM)
def op(machine: Machine, context: Module, priority: int, kind: str, qualified: Any) -> None:
    """Makes an operator of a name, or of each in a list. Priority 0 takes it away."""
    module, names = _unqualified(machine.program, context, qualified)
    if module is machine.program.system and module is not context:
        raise permission_error("redefine", "operator", qualified)
    while is_compound(names, LIST_FUNCTOR, 2):  # no proper list, so find the end to blame
        names = names.args[1]
        if type(names) is str:
            raise type_error("list", names)
    if type(names) not in (str, list):
        raise type_error("list", names)
    names = [names] if type(names) is str else [name for name in names if name != []]
    for name in names:
        if type(name) is not str:
            raise type_error("atom", name)
        if name == ",":
            raise permission_error("modify", "operator", name)
        if name == "|" and (FIXITIES[kind] != INFIX or 0 < priority <= COMMA_PRIORITY):
            raise permission_error("create", "operator", name)
    for name in names:
        module.operators.define(priority, kind, name)


@builtin(
    "current_op", MACHINE, MODULE, maybe(PRIORITY), maybe(SPECIFIER), maybe(TERM), solutions=True
)
def current_op(machine: Machine, module: Module, priority: Any, kind: Any, pattern: Any) -> Any:
    """Name is an operator of this priority and kind, such as `xfy`."""
    module, name = _unqualified(machine.program, module, Var() if pattern is None else pattern)
    if type(name) is Var:
        found = list(module.operators)
    elif type(name) is str:
        operators = (module.operators.find(name, fixity) for fixity in set(FIXITIES.values()))
        found = [(each.priority, each.kind, name) for each in operators if each]
    elif name == []:
        found = []
    else:
        raise type_error("atom", name)
    return [
        (each_priority, each_kind, _requalified(pattern, each_name))
        for each_priority, each_kind, each_name in found
        if priority in (None, each_priority) and kind in (None, each_kind)
    ]


def _requalified(pattern: Any, name: Any) -> Any:
    qualifiers = []
    while is_compound(pattern, ":", 2):
        qualifier, pattern = pattern.args
        qualifiers.append(qualifier)
    for qualifier in reversed(qualifiers):
        name = Term(":", qualifier, name)
    return name
