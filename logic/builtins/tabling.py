"""Declaring tabled predicates, and looking at and abolishing their tables."""

from collections.abc import Iterator
from typing import Any

from logic.builtins.database import clause_parts
from logic.builtins.definitions import dynamic, indicated, listed, own
from logic.engine.errors import (
    builtin_context,
    domain_error,
    error,
    indicator,
    instantiation_error,
    permission_error,
    type_error,
)
from logic.engine.foreign import CELL, MACHINE, MODULE, OUT, TERM, builtin
from logic.engine.linker import definition, find_definition
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.engine.tabling.tables import COMPLETE, Declaration, Table, space_of
from logic.syntax.terms import Term, Var, is_compound

# Tables always follow the facts and belong to the knowledge base, so only `dynamic` does anything.
_OPTIONS = {
    *("variant", "subsumptive", "incremental", "opaque", "monotonic", "lazy"),
    *("private", "shared", "dynamic"),
}
_JOIN_ARITIES = {"lattice": 3, "po": 2}


class TableModes(dict[tuple[str, str, int], list[Any]]):
    """The declarations as plain data, by module, name and arity: what a copy is given."""


@builtin("table", MACHINE, MODULE, TERM)
def table(machine: Machine, module: Module, specification: Any) -> None:
    """Has these predicates keep their answers: Name/Arity, Name//Arity or a head with modes."""
    program = machine.program
    for scope, term, options in _declared(program, module, specification, []):
        record, modes = _parse(program, scope, term)
        if record.module.is_system and record.file:
            raise permission_error("modify", "static_procedure", record.indicator)
        predicate = own(program, record.module, record.functor)
        if "dynamic" in options:
            dynamic(machine, predicate.module, indicator(predicate.name, predicate.arity))
        if modes_of(program, predicate) != modes:
            predicate.properties.add("tabled")
            declare(program, (predicate.module.name, predicate.name, predicate.arity), modes)


def modes_of(program: Program, predicate: Predicate) -> list[Any] | None:
    """For each argument of a tabled predicate, its mode or None."""
    if "tabled" not in predicate.properties:
        return None
    modes: list[Any] = space_of(program).declarations[predicate].modes
    return modes


def declare(program: Program, name: tuple[str, str, int], modes: list[Any]) -> None:
    """Give a predicate these modes, and no tables."""
    program.state(TableModes)[name] = modes
    predicate, space = program.predicate(program.module(name[0]), *name[1:]), space_of(program)
    joins = [
        program.predicate(program.module(home), join, _JOIN_ARITIES[mode.name])
        for mode in modes
        if type(mode) is Term
        for home, join in [mode.args[0].args]
    ]
    space.declarations[predicate] = Declaration(space.new_number(), predicate, modes, joins)
    program.unlink(predicate)


def _declared(
    program: Program, module: Module, specification: Any, options: list[Any]
) -> Iterator[tuple[Module, Any, list[Any]]]:
    """A declaration's items, each with the options that `as` gives it."""
    for scope, term in listed(program, module, specification, keep_options=True):
        if not is_compound(term, "as", 2):
            yield scope, term, options
            continue
        more = [option for _, option in listed(program, scope, term.args[1])]
        for option in more:
            if type(option) is Var:
                raise instantiation_error()
            if type(option) is not str or option not in _OPTIONS:
                raise domain_error("table_option", option)
        yield from _declared(program, scope, term.args[0], options + more)


def _parse(program: Program, module: Module, term: Any) -> tuple[Predicate, list[Any]]:
    """The predicate that an item names, and its modes."""
    if is_compound(term, "/", 2) or is_compound(term, "//", 2):
        [predicate] = indicated(program, module, term)
        return predicate, [None] * predicate.arity
    if type(term) not in (str, Term):
        raise type_error("table_declaration", term)
    name, arguments = (term, ()) if type(term) is str else (term.name, term.args)
    modes: list[Any] = []
    for mode in arguments:
        match mode:
            case Var() | "index" | "+":
                modes.append(None)
            case "first" | "last" | "min" | "max" | "sum" | "-":
                modes.append("first" if mode == "-" else str(mode))
            case Term("lattice" | "po" as kind, (join,)):
                called = _join(program, module, join, _JOIN_ARITIES[kind])
                modes.append(Term(kind, Term(":", called.module.name, called.name)))
            case _:
                raise domain_error("tabled_mode", mode)
    return program.predicate(module, name, len(modes)), modes


def _join(program: Program, module: Module, join: Any, arity: int) -> Predicate:
    """The predicate of a `lattice` or `po` mode: a name, a head or an indicator."""
    module, join = _unqualified(program, module, join)
    if is_compound(join, "/", 2):
        [predicate] = indicated(program, module, join)
    else:
        name, count = _name_and_arity(join)
        predicate = program.predicate(module, name, count or arity)
    if predicate.arity != arity:
        raise domain_error(Term("arity", arity), join)
    return predicate


def _unqualified(program: Program, module: Module, term: Any) -> tuple[Module, Any]:
    while is_compound(term, ":", 2) and type(term.args[0]) is str:
        module, term = program.module(term.args[0]), term.args[1]
    return module, term


def _name_and_arity(goal: Any) -> tuple[str, int]:
    if type(goal) not in (str, Term):
        raise type_error("callable", goal)
    return (goal, 0) if type(goal) is str else (goal.name, len(goal.args))


def _definition(program: Program, module: Module, goal: Any) -> Predicate | None:
    module, goal = _unqualified(program, module, goal)
    return find_definition(program, module, *_name_and_arity(goal))


@builtin("untable", MACHINE, MODULE, TERM)
def untable(machine: Machine, module: Module, specification: Any) -> None:
    """Undoes table/1: these predicates are plain ones again, and their tables go."""
    program = machine.program
    for scope, term in listed(program, module, specification):
        predicate = _parse(program, scope, term)[0]
        if "tabled" in predicate.properties:
            predicate.properties.remove("tabled")
            program.unlink(predicate)


@builtin("abolish_all_tables", MACHINE)
@builtin("abolish_private_tables", MACHINE)
@builtin("abolish_shared_tables", MACHINE)
def abolish_all_tables(machine: Machine) -> None:
    """Drops every table. One that is being filled goes when its evaluation has ended."""
    space = space_of(machine.program)
    for each in space.tables:
        space.abolish(each)
    space.sweep()


@builtin("$abolish_table", MACHINE, TERM)
def abolish_table(machine: Machine, handle: Any) -> None:
    """Drops the table that '$table_of'/3 gave."""
    if type(handle) is not Table:
        raise type_error("table", handle)
    space_of(machine.program).abolish(handle)


@builtin("$table_of", MACHINE, MODULE, TERM, OUT, OUT, solutions=True)
def table_of(machine: Machine, module: Module, goal: Any) -> list[tuple[Any, Table]]:
    """Variant is the call of a Table of Goal's predicate, or of any that its module sees."""
    program = machine.program
    module, goal = _unqualified(program, module, goal)
    wanted = None if type(goal) is Var else _definition(program, module, goal)
    space = space_of(program)
    space.sweep()
    return [
        (_unqualified(program, module, each.goal(program))[1], each)
        for each in space.tables
        if (predicate := each.declaration.predicate) is wanted
        or (type(goal) is Var and module.visible(predicate.functor) is predicate)
        if each.state == COMPLETE
    ]


@builtin("$must_be_tabled", MACHINE, MODULE, CELL)
def must_be_tabled(machine: Machine, module: Module, goal: int) -> None:
    """Raises the error of tnot/1 unless Goal's predicate is tabled."""
    program = machine.program
    parts = clause_parts(machine, goal, module)
    module, key = parts.module, parts.key
    predicate = definition(program, module, key)
    if predicate is None or "tabled" not in predicate.properties:
        culprit = program.predicate_at(program.predicate_record(module.record, key)).indicator
        formal = Term("permission_error", "tnot", "non_tabled_procedure", culprit)
        raise error(formal, builtin_context("tnot", 1, "table it, or use \\+"))
