"""Prolog variables and their records.

A constrained variable's attribute is its sealed record. When the record is fixed the variable is
bound, and only one that has other attributes too wakes anything.
"""

import cython

from logic.builtins.attributes import MORE, OWNER, attribute_of, set_attribute, unseal, write_seal
from logic.engine.cells import (
    ATTRIBUTE,
    ATTRIBUTED,
    INTEGER_TYPES,
    NIL,
    Cell,
    deref,
    first_argument,
    has_functor,
    has_type,
    is_variable,
    tag,
    target,
)
from logic.engine.convert import to_term
from logic.engine.errors import type_error
from logic.engine.unify import unify
from logic.engine.words import Word, Words
from logic.fd.domains import new_domain
from logic.fd.numbers import INF, SUP, Number, from_integer, to_integer
from logic.fd.state import OF_VARIABLE, TERM, Solver, assign, claim


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def seal(solver: Solver, record: Word, purpose: Word) -> Cell:
    index: Word = claim(solver, 2)
    return write_seal(solver.words, index, record, purpose)


@cython.cfunc
@cython.exceptval(-1, check=False)
def known_record(solver: Solver, cell: Cell) -> Word:
    """The record of a constrained variable, or 0. Without Prolog, a seal stands for one."""
    if tag(cell) == ATTRIBUTED:
        cell = attribute_of(solver.machine, cell, solver.owner)
    elif solver.is_prolog:
        return 0
    return unseal(solver.words, cell, OF_VARIABLE)


@cython.cfunc
@cython.exceptval(-1, check=False)
def adopt(solver: Solver, variable: Cell, record: Word) -> Word:
    """Make a record that of a Prolog variable."""
    set_attribute(solver.machine, variable, solver.owner, seal(solver, record, OF_VARIABLE))
    solver.words = solver.machine.words
    assign(solver, record + TERM, deref(solver.words, variable))
    return record


@cython.cfunc
@cython.exceptval(-1, check=False)
def record_of(solver: Solver, cell: Cell) -> Word:
    """The record for a variable or an integer, made if need be."""
    cell = deref(solver.words, cell)
    record: Word = known_record(solver, cell)
    if record:
        return record
    if is_variable(cell):
        return adopt(solver, cell, new_domain(solver, INF, SUP))
    value: Number = integer_of(solver, cell)
    return new_domain(solver, value, value)


@cython.cfunc
def integer_of(solver: Solver, cell: Cell) -> Number:
    if not has_type(cell, INTEGER_TYPES):
        raise type_error("integer", to_term(solver.machine, cell))
    return from_integer(solver, cell)


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_auxiliary(solver: Solver, first: Number, last: Number) -> Word:
    """A variable that stands for part of a constraint. It has a term, for answers to show."""
    record: Word = new_domain(solver, first, last)
    if solver.is_prolog:
        variable: Cell = solver.machine.new_variable()
        solver.words = solver.machine.words
        adopt(solver, variable, record)
    return record


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def publish(solver: Solver, record: Word, value: Number) -> cython.bint:
    """Bind a fixed record's Prolog variable, if it has one."""
    words: Words = solver.words
    variable: Cell = words[record + TERM]
    if variable == NIL:
        return True
    integer: Cell = to_integer(solver, value)
    if words[target(variable)] == variable:
        chain: Cell = words[target(variable) + 1]
        if (
            has_functor(words, chain, ATTRIBUTE)
            and words[first_argument(chain) + MORE] == NIL
            and words[first_argument(chain) + OWNER] == solver.owner
        ):
            words[target(variable)] = integer
            solver.machine.trail[solver.machine.trail_top] = variable
            solver.machine.trail_top += 1
            return True
    return unify(solver.machine, variable, integer)
