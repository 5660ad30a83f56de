"""Attributed variables.

The cell after an attributed variable holds its chain `att(Module, Value, More)`. A chain is never
changed in place, since a variable may live in one of its cells: the links before the one that
changes are built anew.

Compiled code that keeps its state in an attribute seals it. A seal has the shape of a float whose
first half points to the state. So the collector and images follow it, while Prolog can neither
look inside nor forge one, and no `setarg/3` can hand that code a broken record.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    ATTRIBUTE,
    ATTRIBUTED,
    CONS,
    FLOAT,
    NIL,
    NO_CELL,
    REFERENCE,
    STRUCTURE,
    TRUE,
    Cell,
    argument,
    deref,
    first_argument,
    has_functor,
    is_variable,
    pointer,
    small,
    tag,
    target,
)
from logic.engine.convert import functor_cell, to_term
from logic.engine.errors import type_error, uninstantiation_error
from logic.engine.foreign import CELL, MACHINE, OUT_CELL, builtin
from logic.engine.heap import begin_walk, bind
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.walks import next_variable
from logic.engine.words import Buffer, Word, Words

OWNER: Final = 0
VALUE: Final = 1
MORE: Final = 2


@cython.cfunc
@cython.inline
def write_seal(words: Words, index: Word, structure: Word, purpose: Word) -> Cell:
    """Seal the structure at a heap index, in the two cells at `index`."""
    words[index] = pointer(structure, STRUCTURE)
    words[index + 1] = small(purpose)
    return pointer(index, FLOAT)


@cython.cfunc
@cython.inline
def is_seal(words: Words, cell: Cell) -> cython.bint:
    return tag(cell) == FLOAT and tag(words[target(cell)]) == STRUCTURE


@cython.cfunc
@cython.inline
def unseal(words: Words, cell: Cell, purpose: Word) -> Word:
    """The heap index of what was sealed for this purpose, or 0 for any other term."""
    if is_seal(words, cell) and words[target(cell) + 1] == small(purpose):
        return target(words[target(cell)])
    return 0


@cython.final
@cython.cclass
class Residues:
    """While `call_residue_vars/2` runs, a list of the variables that were given attributes."""

    root: Word  # of a pair whose head is that list, or `true` at other times

    def __init__(self, machine: Machine) -> None:
        self.root = machine.roots.push(machine.new_pair(CONS, TRUE, NIL))
        machine.freeze()

    def release(self) -> None:
        pass


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _note(machine: Machine, variable: Cell) -> Word:
    residues: Residues | None = machine.locals.get(Residues)
    if residues is not None:
        index: Word = target(machine.roots.words[residues.root])
        if machine.words[index] != TRUE:
            machine.assign(index, machine.new_pair(CONS, variable, machine.words[index]))
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _chain(machine: Machine, variable: Cell) -> Cell:
    if tag(variable) != ATTRIBUTED:
        return NIL
    return deref(machine.words, machine.words[target(variable) + 1])


@cython.cfunc
@cython.exceptval(-1, check=False)
def _set_chain(machine: Machine, variable: Cell, chain: Cell) -> Word:
    """Give an unbound variable these attributes. With none it is a plain variable again."""
    if tag(variable) == ATTRIBUTED and chain == NIL:
        plain: Cell = machine.new_variable()
        waking: Word = machine.wake_from
        limit: Word = machine.limit
        machine.assign(target(variable) + 1, NIL)
        bind(machine, machine.words, variable, plain)
        machine.wake_from, machine.limit = waking, limit
    elif tag(variable) == ATTRIBUTED:
        machine.assign(target(variable) + 1, chain)
        _note(machine, variable)
    elif tag(variable) != REFERENCE:
        raise uninstantiation_error(to_term(machine, variable))
    elif chain != NIL:
        index: Word = machine.claim(2)
        machine.words[index] = pointer(index, ATTRIBUTED)
        machine.words[index + 1] = chain
        bind(machine, machine.words, variable, pointer(index, ATTRIBUTED))
        _note(machine, pointer(index, ATTRIBUTED))
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _link(machine: Machine, owner: Cell, value: Cell, more: Cell) -> Cell:
    link: Cell = machine.new_compound(ATTRIBUTE)
    machine.words[first_argument(link) + OWNER] = owner
    machine.words[first_argument(link) + VALUE] = value
    machine.words[first_argument(link) + MORE] = more
    return link


@cython.cfunc
@cython.exceptval(-1, check=False)
def _find(machine: Machine, variable: Cell, owner: Cell) -> Cell:
    """The module's link, or NIL. The links before it are left in `machine.scratch`."""
    if tag(owner) != ATOM:
        raise type_error("atom", to_term(machine, owner))
    machine.scratch.size = 0
    link: Cell = _chain(machine, variable)
    while has_functor(machine.words, link, ATTRIBUTE) and machine.scratch.size < machine.top:
        if argument(machine.words, link, OWNER) == owner:
            return link
        machine.scratch.push(link)
        link = argument(machine.words, link, MORE)
    return NIL


@cython.cfunc
@cython.exceptval(-1, check=False)
def _replace(machine: Machine, variable: Cell, owner: Cell, value: Cell) -> Word:
    """Set one attribute, or remove it if the value is NO_CELL."""
    link: Cell = _find(machine, variable, owner)
    chain: Cell = NIL if link == NIL else argument(machine.words, link, MORE)
    if value != NO_CELL:
        chain = _link(machine, owner, value, chain)
    elif link == NIL:
        return 0
    i: Word
    for i in range(machine.scratch.size - 1, -1, -1):
        at: Word = first_argument(machine.scratch.words[i])
        chain = _link(machine, machine.words[at + OWNER], machine.words[at + VALUE], chain)
    return _set_chain(machine, variable, chain)


@cython.cfunc
@cython.exceptval(-1, check=False)
def set_attribute(machine: Machine, variable: Cell, owner: Cell, value: Cell) -> Word:
    return _replace(machine, variable, owner, value)


@cython.cfunc
@cython.exceptval(-1, check=False)
def attribute_of(machine: Machine, variable: Cell, owner: Cell) -> Cell:
    """A variable's attribute for a module, or NO_CELL."""
    link: Cell = _find(machine, variable, owner)
    return NO_CELL if link == NIL else argument(machine.words, link, VALUE)


@builtin("put_attr", MACHINE, CELL, CELL, CELL)
def put_attr(machine: Machine, variable: Cell, owner: Cell, value: Cell) -> None:
    """Sets Variable's attribute for Module, whose attr_unify_hook/2 runs when it is bound."""
    _replace(machine, variable, owner, value)


@builtin("del_attr", MACHINE, CELL, CELL)
def del_attr(machine: Machine, variable: Cell, owner: Cell) -> None:
    """Removes Variable's attribute for Module, if it has one."""
    _replace(machine, variable, owner, NO_CELL)


@builtin("get_attr", MACHINE, CELL, CELL, OUT_CELL)
def get_attr(machine: Machine, variable: Cell, owner: Cell) -> int | None:
    """Value is Variable's attribute for Module."""
    if tag(variable) != ATTRIBUTED:
        return None
    link: Cell = _find(machine, variable, owner)
    return None if link == NIL else argument(machine.words, link, VALUE)


@builtin("get_attrs", MACHINE, CELL, OUT_CELL)
def get_attrs(machine: Machine, variable: Cell) -> int | None:
    """Attributes are all of Variable's, as att(Module, Value, More) ending in []."""
    return _chain(machine, variable) if tag(variable) == ATTRIBUTED else None


@builtin("put_attrs", MACHINE, CELL, CELL)
def put_attrs(machine: Machine, variable: Cell, chain: Cell) -> None:
    """Replaces all of Variable's attributes."""
    if chain != NIL and not has_functor(machine.words, chain, ATTRIBUTE):
        raise type_error("attributes", to_term(machine, chain))
    _set_chain(machine, variable, chain)


@builtin("del_attrs", MACHINE, CELL)
def del_attrs(machine: Machine, variable: Cell) -> None:
    """Removes all of Variable's attributes."""
    if is_variable(variable):
        _set_chain(machine, variable, NIL)


@builtin("term_attvars", MACHINE, CELL, OUT_CELL)
def term_attvars(machine: Machine, term: Cell) -> Cell:
    """List has the attributed variables in Term, and those in their attributes."""
    found: Buffer = machine.scratch
    found.size = 0
    begin_walk(machine)
    machine.work.push(term)
    i: Word
    try:
        variable: Cell = next_variable(machine)
        while variable != NO_CELL:
            if tag(variable) == ATTRIBUTED:
                found.push(variable)
                machine.words[target(variable)] = NIL  # hides it from the rest of the walk
                _push_attributes(machine, variable)
            variable = next_variable(machine)
    finally:
        for i in range(found.size):
            machine.words[target(found.words[i])] = found.words[i]
    return machine.new_list(found, NIL)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _push_attributes(machine: Machine, variable: Cell) -> Word:
    """Have the walk go through a variable's attributes, sealed or not."""
    link: Cell = _chain(machine, variable)
    machine.work.push(link)
    steps: Word = 0
    while has_functor(machine.words, link, ATTRIBUTE) and steps < machine.top:
        value: Cell = argument(machine.words, link, VALUE)
        if is_seal(machine.words, value):
            machine.work.push(machine.words[target(value)])
        link = argument(machine.words, link, MORE)
        steps += 1
    return 0


@builtin("unifiable", MACHINE, CELL, CELL, OUT_CELL)
def unifiable(machine: Machine, left: Cell, right: Cell) -> Any:
    """Unifier is a list of Variable = Value that would make the two terms the same."""
    if is_variable(left) and left != right and is_variable(right):
        return machine.new_pair(CONS, _equation(machine, left, right), NIL)
    bindings: Buffer = machine.scratch
    bindings.size = 0
    i: Word
    mark: Word = machine.begin_trial()
    try:
        if not unify(machine, left, right):
            return None
        for i in range(mark, machine.trail_top):
            bindings.push(machine.trail[i])
            bindings.push(machine.words[target(machine.trail[i])])
    finally:
        machine.end_trial(mark)
    unifier: Cell = NIL
    for i in range(0, bindings.size, 2):
        equation: Cell = _equation(machine, bindings.words[i], bindings.words[i + 1])
        unifier = machine.new_pair(CONS, equation, unifier)
    return unifier


@cython.cfunc
def _equation(machine: Machine, left: Cell, right: Cell) -> Cell:
    return machine.new_pair(functor_cell(machine, "=", 2), left, right)


@builtin("$swap_residues", MACHINE, OUT_CELL, CELL)
def swap_residues(machine: Machine, new: Cell) -> Cell:
    """Old is the list that `Residues` held, and New is from now on."""
    residues: Residues = machine.local(Residues)
    index: Word = target(machine.roots.words[residues.root])
    old: Cell = machine.words[index]
    machine.assign(index, new)
    return old
