"""The values that a wide domain lacks between its bounds.

Holes are a record of one of two forms. A bitmap has a bit for each value from its ORIGIN on, and is
changed in place. A domain too wide for that has gaps: the first and last value of each run of
holes, in order. What either says of values outside the bounds means nothing.
"""

from typing import Final

import cython

from logic.engine.cells import NIL, small
from logic.engine.words import Buffer, Word
from logic.fd.numbers import (
    SUP,
    Number,
    add,
    bit,
    count_bits,
    highest_bit,
    is_plain,
    less,
    load,
    lowest_bit,
    stored,
)
from logic.fd.state import Solver, assign, end_of, field, new_block

WIDTH: Final = 60  # the bits of a cell that stand for values
FULL: Final = (1 << WIDTH) - 1
WIDEST_BITMAP: Final = 128 * WIDTH

ORIGIN: Final = 1  # NIL for gaps
CONTENTS: Final = 2


@cython.cfunc
@cython.inline
def is_bitmap(solver: Solver, holes: Word) -> cython.bint:
    return solver.words[holes + ORIGIN] != NIL


@cython.cfunc
@cython.inline
def span_bits(first: Word, last: Word) -> Word:
    """The bits of a word from one position to another, either of which may lie outside it."""
    if first >= WIDTH or last < 0 or first > last:
        return 0
    return (FULL >> (WIDTH - 1 - min(last, WIDTH - 1))) & -bit(max(first, 0))


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_holes(solver: Solver, runs: Buffer) -> Word:
    """The holes between runs of values, which are in order and do not touch."""
    origin: Number = runs.words[0]
    last: Number = runs.words[runs.size - 1]
    holes: Word
    i: Word
    if not (is_plain(origin) and is_plain(last) and last - origin < WIDEST_BITMAP):
        holes = new_block(solver, runs.size - 1)
        solver.words[holes + ORIGIN] = NIL
        for i in range(1, runs.size - 1):
            edge: Number = add(solver, runs.words[i], 1 if i & 1 else -1)
            solver.words[holes + ORIGIN + i] = stored(edge)
        return holes
    holes = new_block(solver, CONTENTS + (last - origin) // WIDTH)
    solver.words[holes + ORIGIN] = small(origin)
    for i in range(1, runs.size - 1, 2):
        first: Word = runs.words[i] + 1 - origin
        last = runs.words[i + 1] - 1 - origin
        word: Word
        for word in range(first // WIDTH, last // WIDTH + 1):
            at: Word = holes + CONTENTS + word
            ones: Word = span_bits(first - WIDTH * word, last - WIDTH * word)
            solver.words[at] = small(field(solver, at) | ones)
    return holes


@cython.cfunc
@cython.exceptval(-1, check=False)
def punch(solver: Solver, bitmap: Word, value: Number) -> cython.bint:
    """Make a hole; false if there was one."""
    offset: Word = value - field(solver, bitmap + ORIGIN)
    at: Word = bitmap + CONTENTS + cython.cdiv(offset, WIDTH)
    one: Word = bit(cython.cmod(offset, WIDTH))
    if field(solver, at) & one:
        return False
    assign(solver, at, small(field(solver, at) | one))
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _gap_from(solver: Solver, gaps: Word, value: Number) -> Word:
    """The index of the first gap that does not end before a value, or that of the record's end."""
    first: Word = 0
    count: Word = (end_of(solver, gaps) - gaps - CONTENTS) >> 1
    while first < count:
        middle: Word = (first + count) >> 1
        if less(solver, load(solver, gaps + CONTENTS + 2 * middle + 1), value):
            first = middle + 1
        else:
            count = middle
    return gaps + CONTENTS + 2 * first


@cython.cfunc
@cython.exceptval(check=False)
def _scan(solver: Solver, bitmap: Word, value: Number, flip: Word) -> Number:
    """The first hole from a value on, or with FULL for `flip` the first member; else SUP."""
    origin: Number = field(solver, bitmap + ORIGIN)
    word: Word = cython.cdiv(value - origin, WIDTH)
    wanted: Word = -bit(cython.cmod(value - origin, WIDTH))
    while bitmap + CONTENTS + word < end_of(solver, bitmap):
        found: Word = (field(solver, bitmap + CONTENTS + word) ^ flip) & wanted
        if found:
            return origin + WIDTH * word + lowest_bit(found)
        word += 1
        wanted = FULL
    return SUP


@cython.cfunc
def skip_up(solver: Solver, holes: Word, value: Number) -> Number:
    """The first member from a value on. Here and below, the value lies within the bounds."""
    if is_bitmap(solver, holes):
        return _scan(solver, holes, value, FULL)
    gap: Word = _gap_from(solver, holes, value)
    if gap == end_of(solver, holes) or less(solver, value, load(solver, gap)):
        return value
    return add(solver, load(solver, gap + 1), 1)


@cython.cfunc
def skip_down(solver: Solver, holes: Word, value: Number) -> Number:
    if is_bitmap(solver, holes):
        origin: Number = field(solver, holes + ORIGIN)
        word: Word = cython.cdiv(value - origin, WIDTH)
        found: Word = ~field(solver, holes + CONTENTS + word)
        found &= span_bits(0, cython.cmod(value - origin, WIDTH))
        while not found:
            word -= 1
            found = field(solver, holes + CONTENTS + word) ^ FULL
        return origin + WIDTH * word + highest_bit(found)
    gap: Word = _gap_from(solver, holes, value)
    if gap == end_of(solver, holes) or less(solver, value, load(solver, gap)):
        return value
    return add(solver, load(solver, gap), -1)


@cython.cfunc
@cython.exceptval(check=False)
def next_hole(solver: Solver, holes: Word, member: Number) -> Number:
    """The first hole above a member, or SUP."""
    if is_bitmap(solver, holes):
        return _scan(solver, holes, member, 0)
    gap: Word = _gap_from(solver, holes, member)
    return SUP if gap == end_of(solver, holes) else load(solver, gap)


@cython.cfunc
def count_holes(solver: Solver, holes: Word, first: Number, last: Number) -> Number:
    """How many lie between two finite members."""
    count: Number = 0
    at: Word
    if is_bitmap(solver, holes):
        first -= field(solver, holes + ORIGIN)
        last -= field(solver, holes + ORIGIN)
        for at in range(cython.cdiv(first, WIDTH), cython.cdiv(last, WIDTH) + 1):
            inside: Word = span_bits(first - WIDTH * at, last - WIDTH * at)
            count += count_bits(field(solver, holes + CONTENTS + at) & inside)
        return count
    for at in range(_gap_from(solver, holes, first), _gap_from(solver, holes, last), 2):
        length: Number = add(solver, load(solver, at + 1), -load(solver, at))
        count = add(solver, count, add(solver, length, 1))
    return count
