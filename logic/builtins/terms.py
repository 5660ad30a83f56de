"""Taking terms apart, building them, copying them and changing them."""

from typing import Any

import cython

from logic.engine.cells import (
    ATOM,
    INTEGER,
    LIST,
    MAX_ARITY,
    NIL,
    NO_CELL,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    functor_arity,
    functor_name,
    functor_of,
    is_compound,
    is_pointer,
    is_variable,
    small,
    small_value,
    tag,
)
from logic.engine.control import enter_system
from logic.engine.convert import to_term
from logic.engine.errors import (
    PrologError,
    domain_error,
    type_error,
)
from logic.engine.foreign import (
    CELL,
    HELD,
    MACHINE,
    OUT_CELL,
    builtin,
    held,
    input_value,
    proper_list,
    with_context,
)
from logic.engine.foreign import INTEGER as AN_INTEGER
from logic.engine.heap import StackOverflow, unbound
from logic.engine.images import duplicate
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.walks import collect_variables, cycle_entries, first_variable, list_end
from logic.engine.words import Buffer, Word, copy_words


@cython.cfunc
def _compound(machine: Machine, term: Cell) -> Cell:
    """The functor of a term that has to be compound."""
    if not is_compound(term):
        raise type_error("compound", to_term(machine, term))
    return functor_of(machine.words, term)


@cython.cfunc
def _build(machine: Machine, name: Cell, arity: Any) -> Cell:
    """A compound with new variables for arguments."""
    if tag(name) != ATOM:
        raise type_error("atom", to_term(machine, name))
    if arity < 0:
        raise domain_error("not_less_than_zero", arity)
    if arity > MAX_ARITY:
        raise StackOverflow
    term: Cell = machine.new_compound(functor(name, arity))
    i: Word
    for i in range(functor_arity(functor_of(machine.words, term))):
        unbound(machine.words, first_argument(term) + i)
    return term


@cython.cfunc
def _with_arguments(machine: Machine, name: Cell, items: Buffer, start: Word) -> Cell:
    term: Cell = _build(machine, name, items.size - start)
    copy_words(machine.words, first_argument(term), items.words, start, items.size - start)
    return term


@cython.cfunc
def _arguments(machine: Machine, term: Cell, items: Buffer) -> Cell:
    """A list of `items` and then the compound's arguments."""
    arity: Word = functor_arity(functor_of(machine.words, term))
    at: Word = items.extend(arity)
    copy_words(items.words, at, machine.words, first_argument(term), arity)
    return machine.new_list(items, NIL)


@cython.cfunc
def _scratch(machine: Machine) -> Buffer:
    machine.scratch.size = 0
    return machine.scratch


@builtin("$functor", MACHINE, HELD, HELD, HELD)
def general_functor(machine: Machine) -> bool:
    """The modes of functor/3 that the machine does not do itself."""
    term: Cell = held(machine, 0)
    name: Cell = held(machine, 1)
    arity: Cell = held(machine, 2)
    try:
        if is_compound(term) and functor_arity(functor_of(machine.words, term)) == 0:
            raise domain_error("compound_non_zero_arity", to_term(machine, term))
        if not is_variable(term):
            return _name_and_arity(machine, term, name, arity)
        if is_variable(name) or is_compound(name):
            raise type_error("atomic", to_term(machine, name))
        count = input_value(machine, AN_INTEGER, arity)
        return unify(machine, term, _build(machine, name, count) if count else name)
    except PrologError as error:
        raise with_context(error, "functor", 3) from None


@builtin("compound_name_arity", MACHINE, HELD, HELD, HELD)
def compound_name_arity(machine: Machine) -> bool:
    """Term is a compound, perhaps without arguments, of this name and arity."""
    term: Cell = held(machine, 0)
    name: Cell = held(machine, 1)
    arity: Cell = held(machine, 2)
    if is_variable(term):
        count = input_value(machine, AN_INTEGER, arity)
        return unify(machine, term, _build(machine, name, count))
    _compound(machine, term)
    return _name_and_arity(machine, term, name, arity)


@cython.cfunc
def _name_and_arity(machine: Machine, term: Cell, name: Cell, arity: Cell) -> cython.bint:
    if not is_compound(term):
        return unify(machine, name, term) and unify(machine, arity, small(0))
    key: Cell = functor_of(machine.words, term)
    return unify(machine, name, functor_name(key)) and unify(
        machine, arity, small(functor_arity(key))
    )


@builtin("$arg", MACHINE, CELL, CELL, CELL, control=True)
def general_arg(machine: Machine, position: Cell, term: Cell, value: Cell) -> bool:
    """The modes of arg/3 that the machine does not do itself."""
    try:
        arity: Word = functor_arity(_compound(machine, term))
        if is_variable(position):
            enter_system(machine, "$each_arg", (position, small(arity), term, value))
            return True
        if (number := input_value(machine, AN_INTEGER, position)) < 0:
            raise domain_error("not_less_than_zero", number)
    except PrologError as error:
        raise with_context(error, "arg", 3) from None
    return 1 <= number <= arity and unify(machine, value, argument(machine.words, term, number - 1))


@builtin("=..", MACHINE, HELD, HELD)
def univ(machine: Machine) -> bool:
    """Parts is a list of Term's name and arguments."""
    term: Cell = held(machine, 0)
    parts: Cell = held(machine, 1)
    items: Buffer = _scratch(machine)
    if not is_variable(term):
        if not is_variable(parts) and tag(parts) != LIST:
            raise type_error("list", to_term(machine, parts))
        if not is_compound(term):
            items.push(term)
            return unify(machine, parts, machine.new_list(items, NIL))
        if functor_arity(functor_of(machine.words, term)) == 0:
            raise domain_error("compound_non_zero_arity", to_term(machine, term))
        items.push(functor_name(functor_of(machine.words, term)))
        return unify(machine, parts, _arguments(machine, term, items))
    if proper_list(machine, parts, items) == 0:
        raise domain_error("non_empty_list", [])
    name: Cell = items.words[0]
    if items.size > 1:
        return unify(machine, term, _with_arguments(machine, name, items, 1))
    if is_variable(name) or is_compound(name):
        raise type_error("atomic", to_term(machine, name))
    return unify(machine, term, name)


@builtin("compound_name_arguments", MACHINE, HELD, HELD, HELD)
def compound_name_arguments(machine: Machine) -> bool:
    """Term is a compound, perhaps without arguments, of this name and these arguments."""
    term: Cell = held(machine, 0)
    name: Cell = held(machine, 1)
    arguments: Cell = held(machine, 2)
    items: Buffer = _scratch(machine)
    if is_variable(term):
        proper_list(machine, arguments, items)
        return unify(machine, term, _with_arguments(machine, name, items, 0))
    key: Cell = _compound(machine, term)
    found: Cell = _arguments(machine, term, items)
    return unify(machine, name, functor_name(key)) and unify(machine, arguments, found)


@builtin("copy_term", MACHINE, HELD, HELD)
def copy_term(machine: Machine) -> bool:
    """Copy is Term with new variables, which keep their attributes."""
    term: Cell = held(machine, 0)
    if first_variable(machine, term) != NO_CELL:
        term = duplicate(machine, term, True)
    return unify(machine, held(machine, 1), term)


@builtin("copy_term_nat", MACHINE, HELD, HELD)
def copy_term_nat(machine: Machine) -> bool:
    """Copy is Term with new variables that have no attributes."""
    return unify(machine, held(machine, 1), duplicate(machine, held(machine, 0), False))


@builtin("duplicate_term", MACHINE, CELL, OUT_CELL)
def duplicate_term(machine: Machine, term: Cell) -> Cell:
    """As copy_term/2, but Copy shares no part with Term even if that is ground."""
    return duplicate(machine, term, True)


@builtin("ground", MACHINE, HELD)
def ground(machine: Machine) -> bool:
    """Term has no variable."""
    return first_variable(machine, held(machine, 0)) == NO_CELL


@builtin("nonground", MACHINE, CELL, OUT_CELL)
def nonground(machine: Machine, term: Cell) -> int | None:
    """Variable is the first variable in Term."""
    variable: Cell = first_variable(machine, term)
    return None if variable == NO_CELL else variable


@cython.cfunc
@cython.exceptval(-1, check=False)
def _give_variables(machine: Machine, tail: Cell) -> cython.bint:
    found: Buffer = _scratch(machine)
    collect_variables(machine, held(machine, 0), found)
    return unify(machine, held(machine, 1), machine.new_list(found, tail))


@builtin("term_variables", MACHINE, HELD, HELD, HELD)
def term_variables_up_to(machine: Machine) -> bool:
    """List has the variables of Term from left to right, up to Tail."""
    return _give_variables(machine, held(machine, 2))


@builtin("term_variables", MACHINE, HELD, HELD)
def term_variables(machine: Machine) -> bool:
    """List has the variables of Term from left to right."""
    return _give_variables(machine, NIL)


@builtin("is_list", MACHINE, HELD)
def is_list(machine: Machine) -> bool:
    """Term is a list that ends in []."""
    return list_end(machine, held(machine, 0), None) == NIL


@builtin("cyclic_term", MACHINE, CELL)
def cyclic_term(machine: Machine, term: Cell) -> bool:
    """Term contains itself."""
    return bool(cycle_entries(machine, term))


@builtin("acyclic_term", MACHINE, CELL)
def acyclic_term(machine: Machine, term: Cell) -> bool:
    """Term is finite."""
    return not cycle_entries(machine, term)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _argument_index(machine: Machine) -> Word:
    """The heap index of the argument that Position and Term name, or 0 if there is no such one."""
    given: Cell = held(machine, 0)
    term: Cell = held(machine, 1)
    position: Word = small_value(given) if tag(given) == INTEGER else 0
    if position <= 0 and input_value(machine, AN_INTEGER, given) < 0:
        raise domain_error("not_less_than_zero", to_term(machine, given))
    if not (is_variable(term) or is_compound(term)):
        return 0
    arity: Word = functor_arity(_compound(machine, term))
    return first_argument(term) + position - 1 if 1 <= position <= arity else 0


@builtin("setarg", MACHINE, HELD, HELD, HELD)
def setarg(machine: Machine) -> bool:
    """Replaces the argument at Position in Term with Value, until backtracking."""
    index: Word = _argument_index(machine)
    if index == 0:
        return False
    old: Cell = deref(machine.words, machine.words[index])
    if is_variable(old):
        return unify(machine, old, held(machine, 2))
    machine.assign(index, held(machine, 2))
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _link_argument(machine: Machine, value: Cell) -> cython.bint:
    index: Word = _argument_index(machine)
    if index == 0:
        return False
    if is_pointer(value):
        machine.freeze()
    machine.words[index] = value
    machine.mutations += 1
    return True


@builtin("nb_linkarg", MACHINE, HELD, HELD, HELD)
def nb_linkarg(machine: Machine) -> bool:
    """Replaces the argument at Position in Term for good, with Value itself."""
    return _link_argument(machine, held(machine, 2))


@builtin("nb_setarg", MACHINE, HELD, HELD, HELD)
def nb_setarg(machine: Machine) -> bool:
    """Replaces the argument at Position in Term for good, with a copy of Value."""
    return _link_argument(machine, duplicate(machine, held(machine, 2), True))
