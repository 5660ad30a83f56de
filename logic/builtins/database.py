"""Adding, inspecting and erasing clauses."""

from typing import Any

import cython

from logic.builtins.definitions import check_may_define, head_key, modifiable
from logic.engine.cells import (
    CONJUNCTION,
    NIL,
    OPAQUE,
    QUALIFIED,
    RULE,
    SINGLE_SIDED,
    TRUE,
    Cell,
    argument,
    first_argument,
    has_functor,
    is_variable,
)
from logic.engine.clauses import (
    ClauseReference,
    add_clause,
    decode,
    erase,
    is_alive,
    reference_to,
    to_body,
)
from logic.engine.compiler import single_sided
from logic.engine.control import strip_module
from logic.engine.convert import to_cell, to_term
from logic.engine.cursors import INSPECT, RETRACT, open_cursor
from logic.engine.errors import (
    permission_error,
    type_error,
    uninstantiation_error,
)
from logic.engine.foreign import CELL, HELD, MACHINE, MODULE, TERM, builtin, held
from logic.engine.linker import definition
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate
from logic.engine.unify import unify
from logic.engine.words import Word, copy_words
from logic.syntax.terms import Term


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class ClauseParts:
    """A clause term taken apart. The head is in `module`, and the body's goals in `body_module`."""

    head: Cell
    body: Cell
    key: Cell
    module: Module
    body_module: Module
    is_single_sided: cython.bint

    @cython.ccall
    def add_to(
        self, machine: Machine, predicate: Predicate, at_front: cython.bint, position: Word
    ) -> Word:
        if self.is_single_sided != _is_single_sided(predicate):
            if machine.program.clause_count(predicate):
                raise permission_error(
                    "define" if position else "assert", "procedure", predicate.indicator
                )
            predicate.properties ^= {single_sided.PROPERTY}
            machine.program.unlink(predicate)
        body: Cell = self.body
        if body != TRUE:
            body = to_body(machine, body)
            if self.body_module is not predicate.module:
                body = machine.new_pair(QUALIFIED, self.body_module.atom, body)
        return add_clause(machine.program, machine, predicate, self.head, body, at_front, position)


@cython.cfunc
@cython.inline
def _is_single_sided(predicate: Predicate) -> cython.bint:
    return len(predicate.properties) > 0 and single_sided.PROPERTY in predicate.properties


@cython.cfunc
@cython.inline
def _caller(machine: Machine) -> Module:
    return machine.program.module_at(machine.context)


@cython.ccall
def clause_parts(machine: Machine, clause: Cell, module: Module) -> ClauseParts:
    parts: ClauseParts = ClauseParts.__new__(ClauseParts)
    parts.head = strip_module(machine, clause, module.record)
    parts.body = TRUE
    parts.body_module = machine.program.module_at(machine.context)
    parts.is_single_sided = has_functor(machine.words, parts.head, SINGLE_SIDED)
    if parts.is_single_sided:
        parts.head = _as_clause(machine, parts.head)
    if has_functor(machine.words, parts.head, RULE):
        parts.body = argument(machine.words, parts.head, 1)
        parts.head = strip_module(machine, argument(machine.words, parts.head, 0), machine.context)
    parts.module = machine.program.module_at(machine.context)
    parts.key = head_key(machine, parts.head)
    return parts


@cython.cfunc
def _as_clause(machine: Machine, rule: Cell) -> Cell:
    head: Cell = argument(machine.words, rule, 0)
    guard = None
    if has_functor(machine.words, head, CONJUNCTION):
        guard = to_term(machine, argument(machine.words, head, 1))
        head = argument(machine.words, head, 0)
    body = single_sided.stored_body(guard, to_term(machine, argument(machine.words, rule, 1)))
    return machine.new_pair(RULE, head, to_cell(machine, body))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _assert(machine: Machine, front: cython.bint, reference: Cell) -> cython.bint:
    parts: ClauseParts = clause_parts(machine, held(machine, 0), _caller(machine))
    if parts.body != TRUE:
        parts.body = to_body(machine, parts.body)
    predicate: Predicate = modifiable(machine.program, parts.module, parts.key)
    address: Word = parts.add_to(machine, predicate, front, 0)
    if reference == NIL:
        return True
    made = reference_to(machine.program, predicate, address)
    return unify(machine, reference, machine.new_object(made, OPAQUE))


@builtin("assert", MACHINE, HELD)
@builtin("assertz", MACHINE, HELD)
def assertz(machine: Machine) -> None:
    """Adds a clause after the others of its predicate."""
    _assert(machine, False, NIL)


@builtin("asserta", MACHINE, HELD)
def asserta(machine: Machine) -> None:
    """Adds a clause before the others of its predicate."""
    _assert(machine, True, NIL)


@cython.cfunc
def _unbound(machine: Machine, cell: Cell) -> Cell:
    if not is_variable(cell):
        raise uninstantiation_error(to_term(machine, cell))
    return cell


@builtin("assert", MACHINE, HELD, HELD)
@builtin("assertz", MACHINE, HELD, HELD)
def assertz_with_reference(machine: Machine) -> bool:
    """As assertz/1, giving a reference for erase/1 and clause/3."""
    return _assert(machine, False, _unbound(machine, held(machine, 1)))


@builtin("asserta", MACHINE, HELD, HELD)
def asserta_with_reference(machine: Machine) -> bool:
    """As asserta/1, giving a reference for erase/1 and clause/3."""
    return _assert(machine, True, _unbound(machine, held(machine, 1)))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _search(
    machine: Machine, predicate: Predicate, head: Cell, body: Cell, reference: Cell, mode: Word
) -> Word:
    copy_words(machine.stack, 0, machine.words, first_argument(head), predicate.arity)
    machine.stack[predicate.arity] = body
    machine.stack[predicate.arity + 1] = reference
    return open_cursor(machine, predicate.record, mode)


@builtin("retract", MACHINE, HELD, control=True)
def retract(machine: Machine) -> bool:
    """Erases the first clause that unifies with Clause, and on backtracking the next."""
    parts: ClauseParts = clause_parts(machine, held(machine, 0), _caller(machine))
    predicate: Predicate | None = machine.program.visible(parts.module, parts.key)
    if predicate is None:
        check_may_define(machine.program, parts.module, parts.key)
        return False
    if not predicate.is_dynamic:
        raise permission_error("modify", "static_procedure", predicate.indicator)
    if parts.is_single_sided and not _is_single_sided(predicate):
        return False
    _search(machine, predicate, parts.head, parts.body, NIL, RETRACT)
    return True


@builtin("$make_dynamic", MACHINE, HELD)
def make_dynamic(machine: Machine) -> None:
    """Checks that Head's predicate may be changed, and defines it if need be."""
    head: Cell = strip_module(machine, held(machine, 0), machine.context)
    modifiable(machine.program, _caller(machine), head_key(machine, head))


@cython.cfunc
def _clause(machine: Machine, module: Module, head: Cell, body: Cell, reference: Cell) -> bool:
    head = strip_module(machine, head, module.record)
    module = machine.program.module_at(machine.context)
    predicate: Predicate | None = definition(machine.program, module, head_key(machine, head))
    if predicate is None:
        return False
    if (
        predicate.module.is_system
        and not predicate.is_dynamic
        and "multifile" not in predicate.properties
    ):
        raise permission_error("access", "private_procedure", predicate.indicator)
    _search(machine, predicate, head, body, reference, INSPECT)
    return True


@builtin("clause", MACHINE, HELD, HELD, control=True)
def clause(machine: Machine) -> bool:
    """Head :- Body is a clause; a fact's body is true."""
    return _clause(machine, _caller(machine), held(machine, 0), held(machine, 1), NIL)


@builtin("clause", MACHINE, MODULE, CELL, CELL, CELL, control=True)
def clause_with_reference(
    machine: Machine, module: Module, head: Cell, body: Cell, reference: Cell
) -> bool:
    """Head :- Body is the clause with this reference."""
    if is_variable(reference):
        return _clause(machine, module, head, body, reference)
    found: ClauseReference = _reference(to_term(machine, reference))
    if not is_alive(machine.program, found.address):
        return False
    predicate: Predicate = found.predicate
    *arguments, goals = decode(machine.program, predicate, found.address)
    term = Term(predicate.name, *arguments) if arguments else predicate.name
    head = strip_module(machine, head, module.record)
    if has_functor(machine.words, head, QUALIFIED) or (
        machine.program.module_at(machine.context).visible(predicate.functor) is not predicate
    ):
        term = Term(":", predicate.module.name, term)
    return unify(machine, head, to_cell(machine, term)) and unify(
        machine, body, to_cell(machine, goals)
    )


@cython.cfunc
def _reference(term: Any) -> ClauseReference:
    if type(term) is not ClauseReference:
        raise type_error("db_reference", term)
    return term


@builtin("erase", MACHINE, TERM)
def erase_clause(machine: Machine, term: Any) -> bool:
    """Erases the clause or record with this reference, unless that has been done."""
    found: ClauseReference = _reference(term)
    if not is_alive(machine.program, found.address):
        return False
    if not found.predicate.is_dynamic:
        raise permission_error("clause", "static_procedure", found.predicate.indicator)
    erase(machine.program, found.predicate.record, found.address)
    return True
