"""Truth values: of a connective, and of membership in a set."""

from typing import Final

import cython

from logic.engine.words import Word
from logic.fd.domains import (
    add_range,
    fix,
    is_subset,
    low,
    meets,
    member_after,
    mirror,
    restrict,
    run_end,
)
from logic.fd.linear import CONSTANT, TRUTH, UNKNOWN, X, Y, conclude, truth_of
from logic.fd.numbers import INF, SUP, Number, add
from logic.fd.state import Solver, field, retire

# A GATE has a truth table for its CONSTANT, whose bit 2x + y is the value at x and y.
AND: Final = 0b1000
OR: Final = 0b1110
XOR: Final = 0b0110
IFF: Final = 0b1001
IMPLIES: Final = 0b1011
IMPLIED: Final = 0b1101
ALL_ROWS: Final = 0b1111
X_IS_TRUE: Final = 0b1100
Y_IS_TRUE: Final = 0b1010


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rows(solver: Solver, boolean: Word, where_true: Word) -> Word:
    """The rows of a truth table that a variable allows."""
    truth: Word = truth_of(solver, boolean)
    return ALL_ROWS if truth == UNKNOWN else where_true if truth else ALL_ROWS ^ where_true


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _settle(solver: Solver, boolean: Word, where_true: Word, rows: Word) -> cython.bint:
    """Fix a variable if it has the same value in all the rows that are left."""
    if not boolean or (rows & where_true and rows & ~where_true):
        return True
    return fix(solver, boolean, rows & where_true != 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_gate(solver: Solver, propagator: Word) -> cython.bint:
    table: Word = field(solver, propagator + CONSTANT)
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    result: Word = field(solver, propagator + TRUTH)
    inputs: Word = _rows(solver, x, X_IS_TRUE) & _rows(solver, y, Y_IS_TRUE)
    if x == y:
        inputs &= IFF
    if inputs & table == 0 or inputs & ~table == 0:
        return conclude(solver, propagator, inputs & table != 0)
    rows: Word = inputs & _rows(solver, result, table)
    return _settle(solver, x, X_IS_TRUE, rows) and _settle(solver, y, Y_IS_TRUE, rows)


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_member(solver: Solver, propagator: Word) -> cython.bint:
    """X is in the set that is Y's domain, which never changes."""
    x: Word = field(solver, propagator + X)
    members: Word = field(solver, propagator + Y)
    truth: Word = truth_of(solver, field(solver, propagator + TRUTH))
    if truth == UNKNOWN:
        if not meets(solver, x, members, 0):
            return conclude(solver, propagator, 0)
        return not is_subset(solver, x, members) or conclude(solver, propagator, 1)
    retire(solver, propagator)
    if truth:
        return mirror(solver, x, members, 1, 0)
    solver.ranges.size = 0
    outside: Number = INF
    first: Number = low(solver, members)
    while first != SUP:
        add_range(solver, outside, add(solver, first, -1))
        outside = add(solver, run_end(solver, members, first), 1)
        first = member_after(solver, members, outside)
    add_range(solver, outside, SUP)
    return restrict(solver, x)
