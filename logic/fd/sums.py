"""Choosing the propagator for a linear relation, and reading the relation back from one.

A sum is the tail of `solver.terms` from some start: pairs of a coefficient and a variable.
"""

import cython

from logic.engine.cells import NIL, Cell, deref, is_variable, small
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word
from logic.fd.domains import cap, fix, is_fixed, low, new_domain, remove
from logic.fd.linear import (
    AT_MOST,
    BINARY_FIELDS,
    CONSTANT,
    EQUAL,
    RELATION,
    SIGN,
    TERMS,
    TRUTH,
    UNEQUAL,
    X,
    Y,
    Z,
    add_disequality,
)
from logic.fd.numbers import Number, add, equal, floor_divide, is_plain, load, multiply, stored
from logic.fd.state import (
    BOUNDS,
    CHANGED,
    FIXED,
    KIND,
    LINEAR,
    LOWERED,
    MARK,
    OFFSET,
    OPERANDS,
    ORDER,
    RAISED,
    SAME,
    SUM,
    TERM,
    Solver,
    end_of,
    ensure,
    field,
    new_propagator,
    push,
    watch,
)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def add_term(solver: Solver, factor: Number, variable: Word) -> Word:
    push(solver.terms, factor)
    return push(solver.terms, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def scale(solver: Solver, start: Word, factor: Number) -> Word:
    at: Word
    for at in range(start, solver.terms.size, 2):
        solver.terms.words[at] = multiply(solver, solver.terms.words[at], factor)
    return 0


@cython.cfunc
def simplify(solver: Solver, start: Word) -> Number:
    """Leave one term for each open variable that counts; give the sum of the fixed ones."""
    terms: Buffer = solver.terms
    known: Number = 0
    end: Word = start
    at: Word
    for at in range(start, terms.size, 2):
        factor: Number = terms.words[at]
        variable: Word = terms.words[at + 1]
        earlier: Word = field(solver, variable + MARK)
        if is_fixed(solver, variable):
            known = add(solver, known, multiply(solver, factor, low(solver, variable)))
        elif start <= earlier < end and terms.words[earlier + 1] == variable:
            terms.words[earlier] = add(solver, terms.words[earlier], factor)
        else:
            solver.words[variable + MARK] = small(end)
            terms.words[end], terms.words[end + 1] = factor, variable
            end += 2
    terms.size = start
    for at in range(start, end, 2):
        if terms.words[at]:
            add_term(solver, terms.words[at], terms.words[at + 1])
    return known


@cython.cfunc
@cython.exceptval(check=False)
@cython.cdivision(True)
def _common_factor(solver: Solver, start: Word) -> Word:
    divisor: Word = 0
    at: Word
    for at in range(start, solver.terms.size, 2):
        factor: Number = abs(solver.terms.words[at])
        if factor == 1 or not is_plain(factor):
            return 1
        while factor:
            divisor, factor = factor, divisor % factor
    return max(divisor, 1)


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_sum(solver: Solver, start: Word, relation: Word, constant: Number, truth: Word) -> Word:
    """Relate the sum to a constant, or have a Boolean say if they are so related. Drops it."""
    constant = add(solver, constant, -simplify(solver, start))
    if truth and is_fixed(solver, truth):
        if low(solver, truth) == 0:
            if relation == AT_MOST:
                scale(solver, start, -1)
                constant = add(solver, -constant, -1)
            else:
                relation = EQUAL + UNEQUAL - relation
        truth = 0
    divisor: Word = _common_factor(solver, start)
    at: Word
    if divisor > 1:
        quotient: Number = floor_divide(solver, constant, divisor)
        if relation == AT_MOST or equal(solver, multiply(solver, quotient, divisor), constant):
            constant = quotient
            for at in range(start, solver.terms.size, 2):
                solver.terms.words[at] //= divisor
        else:  # no multiple of the divisor is the constant
            solver.terms.size, constant = start, 1
    if solver.terms.size == start:
        holds: Word = (
            constant >= 0 if relation == AT_MOST else (constant == 0) == (relation == EQUAL)
        )
        ensure(solver, fix(solver, truth, holds) if truth else holds != 0)
    elif not _post_special(solver, start, relation, constant, truth):
        _post_general(solver, start, relation, constant, truth)
    solver.terms.size = start
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_general(
    solver: Solver, start: Word, relation: Word, constant: Number, truth: Word
) -> Word:
    length: Word = solver.terms.size - start
    propagator: Word = new_propagator(solver, LINEAR, TERMS - OPERANDS + length)
    solver.words[propagator + CONSTANT] = stored(constant)
    solver.words[propagator + RELATION] = small(relation)
    watch(solver, propagator, TRUTH, truth, FIXED)
    i: Word
    for i in range(0, length, 2):
        factor: Number = solver.terms.words[start + i]
        events: Word = BOUNDS
        if relation != EQUAL and not truth:
            events = FIXED if relation == UNEQUAL else RAISED if factor > 0 else LOWERED
        solver.words[propagator + TERMS + i] = stored(factor)
        watch(solver, propagator, TERMS + i + 1, solver.terms.words[start + i + 1], events)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_special(
    solver: Solver, start: Word, relation: Word, constant: Number, truth: Word
) -> cython.bint:
    """Post a sum of up to three variables with unit coefficients, if there is a way."""
    terms: Buffer = solver.terms
    count: Word = (terms.size - start) >> 1
    balance: Word = 0
    at: Word
    for at in range(start, terms.size, 2):
        if count > 3 or abs(terms.words[at]) != 1:
            return False
        balance += terms.words[at]
    sign: Word = terms.words[start]
    x: Word = terms.words[start + 1]
    if count == 1 and not truth:
        if relation == AT_MOST:
            ensure(solver, cap(solver, x, sign, constant))
        elif relation == EQUAL:
            ensure(solver, fix(solver, x, sign * constant))
        else:
            ensure(solver, remove(solver, x, sign * constant))
        return True
    if count == 3:
        if relation != EQUAL or truth or abs(balance) == 3:
            return False
        _post_addition(solver, start, balance, constant)
        return True
    y: Word = new_domain(solver, 0, 0) if count == 1 else terms.words[start + 3]
    if abs(balance) == 2:
        if relation != EQUAL or truth:
            return False
        post_offset(solver, x, y, -1, sign * constant)
        return True
    if sign < 0:
        x, y = y, x
    if relation == AT_MOST:
        propagator: Word = new_binary(solver, ORDER, constant, truth)
        watch(solver, propagator, X, x, BOUNDS if truth else RAISED)
        watch(solver, propagator, Y, y, BOUNDS if truth else LOWERED)
    elif relation == EQUAL and not truth:
        post_offset(solver, x, y, 1, constant)
    elif not truth and is_plain(constant):
        add_disequality(solver, y, x, constant)
        add_disequality(solver, x, y, -constant)
    else:
        propagator = new_binary(solver, SAME, constant, truth)
        solver.words[propagator + RELATION] = small(relation)
        watch(solver, propagator, X, x, CHANGED)
        watch(solver, propagator, Y, y, CHANGED)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_binary(solver: Solver, kind: Word, constant: Number, truth: Word) -> Word:
    propagator: Word = new_propagator(solver, kind, BINARY_FIELDS)
    solver.words[propagator + CONSTANT] = stored(constant)
    watch(solver, propagator, TRUTH, truth, FIXED)
    return propagator


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_addition(solver: Solver, start: Word, sign: Word, constant: Number) -> Word:
    """Two terms have the sign, and one has not."""
    propagator: Word = new_binary(solver, SUM, sign * constant, 0)
    place: Word = X
    at: Word
    for at in range(start, solver.terms.size, 2):
        if solver.terms.words[at] == sign:
            watch(solver, propagator, place, solver.terms.words[at + 1], BOUNDS)
            place = Y
        else:
            watch(solver, propagator, Z, solver.terms.words[at + 1], BOUNDS)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_offset(solver: Solver, x: Word, y: Word, sign: Word, constant: Number) -> Word:
    """x = sign * y + constant, for different variables. Equal Prolog variables are unified."""
    ours: Cell = deref(solver.words, solver.words[x + TERM])
    theirs: Cell = deref(solver.words, solver.words[y + TERM])
    if sign > 0 and constant == 0 and ours != NIL and is_variable(ours) and is_variable(theirs):
        return unify(solver.machine, ours, theirs)
    propagator: Word = new_binary(solver, OFFSET, constant, 0)
    solver.words[propagator + SIGN] = small(sign)
    watch(solver, propagator, X, x, CHANGED)
    return watch(solver, propagator, Y, y, CHANGED)


@cython.cfunc
@cython.inline
def is_linear(kind: Word) -> cython.bint:
    return ORDER <= kind <= SAME or kind == LINEAR


@cython.cfunc
@cython.exceptval(-1, check=False)
def read_sum(solver: Solver, propagator: Word) -> Word:
    """Add a linear propagator's sum to `solver.terms`; give its relation to CONSTANT."""
    kind: Word = field(solver, propagator + KIND)
    at: Word
    if kind == LINEAR:
        for at in range(propagator + TERMS, end_of(solver, propagator), 2):
            add_term(solver, load(solver, at), field(solver, at + 1))
    else:
        factor: Word = -field(solver, propagator + SIGN) if kind == OFFSET else -1
        add_term(solver, 1, field(solver, propagator + X))
        add_term(solver, 1 if kind == SUM else factor, field(solver, propagator + Y))
        if kind == SUM:
            add_term(solver, -1, field(solver, propagator + Z))
    return AT_MOST if kind == ORDER else field(solver, propagator + RELATION)


@cython.cfunc
@cython.inline
def read_truth(solver: Solver, propagator: Word) -> Word:
    kind: Word = field(solver, propagator + KIND)
    return 0 if OFFSET <= kind <= SUM else field(solver, propagator + TRUTH)
