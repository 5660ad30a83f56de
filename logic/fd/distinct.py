"""Variables that all differ: by values alone, by matching, and along one circuit."""

from typing import Final

import cython

from logic.engine.cells import small
from logic.engine.words import Word, Words
from logic.fd.domains import (
    bit_of,
    contains,
    high,
    is_fixed,
    keep_bits,
    low,
    member_after,
    remove,
    size,
)
from logic.fd.holes import WIDTH
from logic.fd.numbers import SUP, Number, add, bit, is_plain, load
from logic.fd.state import BITS, OPERANDS, Solver, assign, end_of, field

# DIFFERENT has pairs from OPERANDS on: a variable, and a constant to add to it.
# DISTINCT has the total size at which it last finished, then pairs: a variable, and the value that
# it was last matched to, which is loose.
TOTAL_SIZE: Final = OPERANDS
MATCHES: Final = OPERANDS + 1

UNMATCHED: Final = SUP
UNSEEN: Final = -1


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_different(solver: Solver, propagator: Word, place: Word) -> cython.bint:
    """Take the value of the variable at one place from the others. Place 0 stands for all."""
    end: Word = end_of(solver, propagator)
    at: Word
    if not place:
        for at in range(propagator + OPERANDS, end, 2):
            if is_fixed(solver, field(solver, at)):  # noqa: SIM102
                if not run_different(solver, propagator, at - propagator):
                    return False
        return True
    place += propagator
    value: Number = add(solver, low(solver, field(solver, place)), load(solver, place + 1))
    solver.machine.fuel -= (end - propagator) >> 5
    for at in range(propagator + OPERANDS, end, 2):
        variable: Word = field(solver, at)
        shift: Number = load(solver, at + 1)
        if field(solver, variable + BITS) and is_plain(value) and is_plain(shift):
            taken: Word = bit_of(solver, variable, value - shift) * (at != place)
            if not keep_bits(solver, variable, ~taken):
                return False
        elif at != place and not remove(solver, variable, add(solver, value, -shift)):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _total_size(solver: Solver, propagator: Word) -> Word:
    """It falls with each change that can matter."""
    count: Word = (end_of(solver, propagator) - propagator - MATCHES) >> 1
    total: Word = 0
    i: Word
    for i in range(count):
        total += min(size(solver, field(solver, propagator + MATCHES + 2 * i)), count + 1)
    return total


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_distinct(solver: Solver, propagator: Word) -> cython.bint:
    """Remove each value that no matching of variables to values gives to its variable.

    DIFFERENT has seen to the fixed variables. Of the others, only a tight one, with fewer values
    than there are such variables, can be part of a set that uses up its values.
    """
    total: Word = _total_size(solver, propagator)
    if total == field(solver, propagator + TOTAL_SIZE):
        return True
    end: Word = end_of(solver, propagator)
    count: Word = 0
    at: Word
    for at in range(propagator + MATCHES, end, 2):
        count += not is_fixed(solver, field(solver, at))
    solver.scratch.size = 0
    solver.scratch.extend(count * (6 + count // WIDTH))
    places: Words = solver.scratch.words  # those of the tight variables first
    tight: Word = 0
    slack: Word = count
    for at in range(propagator + MATCHES, end, 2):
        variable: Word = field(solver, at)
        if is_fixed(solver, variable):
            continue
        is_small: cython.bint = size(solver, variable) < count
        if is_small and is_plain(low(solver, variable)) and is_plain(high(solver, variable)):
            places[tight] = at
            tight += 1
        else:
            slack -= 1
            places[slack] = at
    solver.machine.fuel -= tight * tight >> 3
    if tight > 1:
        if not (_match(solver, count, tight) and _prune(solver, count, tight)):
            return False
        if _has_fixed(solver, count):
            return True  # it is to run again once DIFFERENT has
        total = _total_size(solver, propagator)
    assign(solver, propagator + TOTAL_SIZE, small(total))
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _has_fixed(solver: Solver, count: Word) -> cython.bint:
    i: Word
    for i in range(count):  # noqa: SIM110 - a C function cannot hold a generator
        if is_fixed(solver, field(solver, solver.scratch.words[i])):
            return True
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _owner(table: Words, values: Word, count: Word, value: Number) -> Word:
    i: Word
    for i in range(count):
        if table[values + i] == value:
            return i
    return UNSEEN


@cython.cfunc
@cython.exceptval(-1, check=False)
def _match(solver: Solver, count: Word, tight: Word) -> cython.bint:
    """Give each tight variable a value of its own, in the scratch column after the places."""
    table: Words = solver.scratch.words
    i: Word
    for i in range(tight):
        value: Number = field(solver, table[i] + 1)
        is_free: cython.bint = _owner(table, count, i, value) == UNSEEN
        is_kept: cython.bint = is_free and contains(solver, field(solver, table[i]), value)
        table[count + i] = value if is_kept else UNMATCHED
    for i in range(tight):
        if table[count + i] == UNMATCHED and not _augment(solver, count, tight, i):
            return False
    for i in range(tight):
        solver.words[table[i] + 1] = small(table[count + i])
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _augment(solver: Solver, count: Word, tight: Word, root: Word) -> cython.bint:
    """Search breadth first for a chain of variables, each to take the value of the next."""
    table: Words = solver.scratch.words
    parents: Word = 2 * count
    queue: Word = 3 * count
    i: Word
    for i in range(tight):
        table[parents + i] = UNSEEN
    table[queue] = table[parents + root] = root
    last: Word = queue
    while queue <= last:
        i = table[queue]
        variable: Word = field(solver, table[i])
        value: Number = low(solver, variable)
        while value != SUP:
            owner: Word = _owner(table, count, tight, value)
            if owner == UNSEEN:
                while value != UNMATCHED:
                    table[count + i], value = value, table[count + i]
                    i = table[parents + i]
                return True
            if table[parents + owner] == UNSEEN:
                last += 1
                table[last], table[parents + owner] = owner, i
            value = member_after(solver, variable, value)
        queue += 1
    return False


@cython.cfunc
@cython.exceptval(-1, check=False)
@cython.cdivision(True)
def _prune(solver: Solver, count: Word, tight: Word) -> cython.bint:
    """A variable leads to those whose values it could take, and to `tight` if it has a free one.

    It can have another's value just when that one leads, in any number of steps, to it or to a
    free value.
    """
    table: Words = solver.scratch.words
    rows: Word = 4 * count
    width: Word = tight // WIDTH + 1
    i: Word
    j: Word
    k: Word
    for i in range(tight):
        variable: Word = field(solver, table[i])
        spare: Word = size(solver, variable)
        for k in range(width):
            row: Word = 0
            for j in range(WIDTH * k, min(tight, WIDTH * k + WIDTH)):
                has_it: Word = contains(solver, variable, table[count + j])
                row |= has_it << (j - WIDTH * k)
                spare -= has_it
            table[rows + width * i + k] = row
        if spare:
            table[rows + width * i + width - 1] |= bit(tight % WIDTH)
    for j in range(tight):  # Warshall's closure
        column: Word = rows + j // WIDTH
        position: Word = j % WIDTH
        for i in range(tight):
            leads: Word = -(table[column + width * i] >> position & 1)
            for k in range(width):
                table[rows + width * i + k] |= table[rows + width * j + k] & leads
    for j in range(tight):
        row = rows + width * j
        if table[row + width - 1] & bit(tight % WIDTH):
            continue
        for i in range(count):
            is_reached: cython.bint = i < tight and table[row + i // WIDTH] & bit(i % WIDTH) != 0
            if not (is_reached or remove(solver, field(solver, table[i]), table[count + j])):
                return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_circuit(solver: Solver, propagator: Word) -> cython.bint:
    """Each variable is its node's successor, from 1. No path may close before it has them all."""
    nodes: Word = propagator + OPERANDS - 1
    count: Word = end_of(solver, propagator) - nodes - 1
    solver.scratch.size = 0
    solver.scratch.extend(count + 1)
    is_entered: Words = solver.scratch.words
    node: Word
    for node in range(1, count + 1):
        is_entered[node] = False
    for node in range(1, count + 1):
        if is_fixed(solver, field(solver, nodes + node)):
            is_entered[low(solver, field(solver, nodes + node))] = True
    on_paths: Word = 0
    for node in range(1, count + 1):
        if not is_entered[node]:
            last: Word = field(solver, nodes + node)
            length: Word = 1
            while is_fixed(solver, last) and length <= count:
                last = field(solver, nodes + low(solver, last))
                length += 1
            on_paths += length
            if length > count or (length < count and not remove(solver, last, node)):
                return False
    if on_paths:
        return on_paths >= count
    node = low(solver, field(solver, nodes + 1))
    while node != 1:
        node = low(solver, field(solver, nodes + node))
        on_paths += 1
    return on_paths == count - 1
