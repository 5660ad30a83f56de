"""Constraints given by listing: an element of a list, a row of a table, a Python test."""

from typing import Any, Final

import cython

from logic.engine.cells import small
from logic.engine.words import Word
from logic.fd.domains import (
    add_members,
    contains,
    is_fixed,
    low,
    meets,
    member_after,
    mirror,
    remove,
    restrict,
    size,
)
from logic.fd.numbers import SUP, Number, load, to_python
from logic.fd.state import OPERANDS, Solver, assign, end_of, field, push, retire

INDEX: Final = OPERANDS  # counted from 1
VALUE: Final = OPERANDS + 1  # the entries follow

ROWS: Final = OPERANDS  # a record of numbers, row after row
STARTS: Final = OPERANDS + 1  # a loose record of where each row starts, the live ones first
LIVE: Final = OPERANDS + 2
COLUMNS: Final = OPERANDS + 3

TEST: Final = OPERANDS  # the variables follow
MOST_TESTED: Final = 4096  # the largest domain that a test is tried on, value by value
TEST_FUEL: Final = 64


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_element(solver: Solver, propagator: Word) -> cython.bint:
    index: Word = field(solver, propagator + INDEX)
    value: Word = field(solver, propagator + VALUE)
    position: Number = low(solver, index)
    entry: Word
    solver.ranges.size = 0
    while position != SUP:
        if meets(solver, value, field(solver, propagator + VALUE + position), 0):
            push(solver.ranges, position)
            push(solver.ranges, position)
        position = member_after(solver, index, position)
    if not restrict(solver, index):
        return False
    position = low(solver, index)
    if is_fixed(solver, index):
        entry = field(solver, propagator + VALUE + position)
        return mirror(solver, value, entry, 1, 0) and mirror(solver, entry, value, 1, 0)
    solver.ranges.size = 0
    while position != SUP:
        add_members(solver, field(solver, propagator + VALUE + position), 1, 0)
        position = member_after(solver, index, position)
    return restrict(solver, value)


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_table(solver: Solver, propagator: Word) -> cython.bint:
    """Set aside the rows that no longer fit; keep the values that the others have."""
    rows: Word = field(solver, propagator + ROWS) + 1
    starts: Word = field(solver, propagator + STARTS) + 1
    live: Word = field(solver, propagator + LIVE)
    width: Word = end_of(solver, propagator) - propagator - COLUMNS
    solver.machine.fuel -= live >> 3
    column: Word
    variable: Word
    i: Word
    for column in range(width):
        variable = field(solver, propagator + COLUMNS + column)
        for i in range(live - 1, -1, -1):
            start: Word = field(solver, starts + i)
            if not contains(solver, variable, load(solver, rows + start + column)):
                live -= 1
                solver.words[starts + i] = solver.words[starts + live]
                solver.words[starts + live] = small(start)
    if live == 0:
        return False
    if live == field(solver, propagator + LIVE) and live < end_of(solver, starts - 1) - starts:
        return True  # every value still has the row that it had
    assign(solver, propagator + LIVE, small(live))
    for column in range(width):
        variable = field(solver, propagator + COLUMNS + column)
        if not is_fixed(solver, variable):
            solver.ranges.size = 0
            solver.ranges.extend(2 * live)
            for i in range(live):
                value: Number = load(solver, rows + field(solver, starts + i) + column)
                solver.ranges.words[2 * i] = solver.ranges.words[2 * i + 1] = value
            if not restrict(solver, variable):
                return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_predicate(solver: Solver, propagator: Word) -> cython.bint:
    """Once a single variable is open, try each of its values."""
    end: Word = end_of(solver, propagator)
    last: Word = 0
    at: Word
    for at in range(propagator + TEST + 1, end):
        if not is_fixed(solver, field(solver, at)):
            if last and last != field(solver, at):
                return True
            last = field(solver, at)
    if not last:
        return _passes(solver, propagator, 0, 0)
    if size(solver, last) > MOST_TESTED:
        return True
    value: Number = low(solver, last)
    while value != SUP:
        if not (_passes(solver, propagator, last, value) or remove(solver, last, value)):
            return False
        value = member_after(solver, last, value)
    return retire(solver, propagator)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _passes(solver: Solver, propagator: Word, variable: Word, value: Number) -> cython.bint:
    arguments: list[Any] = []
    at: Word
    for at in range(propagator + TEST + 1, end_of(solver, propagator)):
        each: Word = field(solver, at)
        arguments.append(to_python(solver, value if each == variable else low(solver, each)))
    solver.machine.fuel -= TEST_FUEL
    return bool(solver.machine.symbols.unbox(solver.words[propagator + TEST])(*arguments))
