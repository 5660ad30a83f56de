"""Constraints that count: how often each value is taken, and how much of a resource is in use."""

from typing import Final

import cython

from logic.engine.words import Buffer, Word
from logic.fd.domains import (
    at_least,
    at_most,
    cap,
    contains,
    fix,
    high,
    is_fixed,
    least,
    low,
    remove,
    sort_ranges,
    within,
)
from logic.fd.numbers import Number, add, equal, less, load
from logic.fd.state import OPERANDS, Solver, end_of, field, push

# CARDINALITY: the number of variables, those, and then pairs of a value and its count's variable.
COUNTED: Final = OPERANDS

# CUMULATIVE: the limit, and then the tasks. All are variables.
LIMIT: Final = OPERANDS
START: Final = 0
DURATION: Final = 1
END: Final = 2
USE: Final = 3
TASK_SIZE: Final = 4


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_cardinality(solver: Solver, propagator: Word) -> cython.bint:
    first: Word = propagator + COUNTED + 1
    pairs: Word = first + field(solver, propagator + COUNTED)
    pair: Word
    at: Word
    for pair in range(pairs, end_of(solver, propagator), 2):
        value: Number = load(solver, pair)
        count: Word = field(solver, pair + 1)
        certain: Word = 0
        possible: Word = 0
        for at in range(first, pairs):
            if contains(solver, field(solver, at), value):
                possible += 1
                certain += is_fixed(solver, field(solver, at))
        solver.machine.fuel -= (pairs - first) >> 4
        if not within(solver, count, certain, possible):
            return False
        is_full: cython.bint = high(solver, count) == certain
        if certain < possible and (is_full or low(solver, count) == possible):
            for at in range(first, pairs):
                variable: Word = field(solver, at)
                if is_fixed(solver, variable) or not contains(solver, variable, value):
                    continue
                if is_full:
                    remove(solver, variable, value)
                else:
                    fix(solver, variable, value)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_cumulative(solver: Solver, propagator: Word) -> cython.bint:
    """Add up the parts of tasks that are certain, and move each task clear of what is too full."""
    limit: Word = field(solver, propagator + LIMIT)
    end: Word = end_of(solver, propagator)
    profile: Buffer = _profile(solver, propagator)
    i: Word
    for i in range(1, profile.size, 2):
        if not at_least(solver, limit, profile.words[i]):
            return False
    task: Word
    for task in range(propagator + LIMIT + 1, end, TASK_SIZE):
        solver.machine.fuel -= profile.size >> 4
        if low(solver, field(solver, task + DURATION)) > 0 and not (
            at_most(solver, field(solver, task + USE), high(solver, limit))
            and _slide(solver, task, high(solver, limit), 1)
            and _slide(solver, task, high(solver, limit), -1)
        ):
            return False
    return True


@cython.cfunc
def _profile(solver: Solver, propagator: Word) -> Buffer:
    """Pairs in `solver.scratch`: a time, and the certain use from then until the next."""
    changes: Buffer = solver.ranges
    changes.size = 0
    task: Word
    for task in range(propagator + LIMIT + 1, end_of(solver, propagator), TASK_SIZE):
        first: Number = high(solver, field(solver, task + START))
        last: Number = low(solver, field(solver, task + END))
        if less(solver, first, last):
            push(changes, first)
            push(changes, low(solver, field(solver, task + USE)))
            push(changes, last)
            push(changes, -low(solver, field(solver, task + USE)))
    sort_ranges(solver)
    profile: Buffer = solver.scratch
    profile.size = 0
    height: Number = 0
    i: Word
    for i in range(0, changes.size, 2):
        height = add(solver, height, changes.words[i + 1])
        if i + 2 == changes.size or not equal(solver, changes.words[i], changes.words[i + 2]):
            push(profile, changes.words[i])
            push(profile, height)
    return profile


@cython.cfunc
@cython.exceptval(-1, check=False)
def _slide(solver: Solver, task: Word, limit: Number, sign: Word) -> cython.bint:
    """Move a task's start later or, with time running backwards, its end earlier."""
    near: Word = field(solver, task + (START if sign > 0 else END))
    far: Word = field(solver, task + (END if sign > 0 else START))
    duration: Number = low(solver, field(solver, task + DURATION))
    spare: Number = add(solver, limit, -low(solver, field(solver, task + USE)))
    own_first: Number = -least(solver, near, -sign)
    own_last: Number = least(solver, far, sign)
    start: Number = least(solver, near, sign)
    steps: Word = (solver.scratch.size >> 1) - 1
    i: Word
    for i in range(steps):
        at: Word = 2 * (i if sign > 0 else steps - 1 - i)
        first: Number = sign * solver.scratch.words[at + 1 - sign]
        last: Number = sign * solver.scratch.words[at + 1 + sign]
        if not less(solver, first, add(solver, start, duration)):
            break
        is_own: cython.bint = less(solver, own_first, last) and less(solver, first, own_last)
        is_full: cython.bint = less(solver, spare, solver.scratch.words[at + 1])
        if is_full and not is_own and less(solver, start, last):
            start = last
    return cap(solver, near, -sign, -start)
