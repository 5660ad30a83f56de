"""Reading and narrowing a variable's domain, which is exact at any size.

A narrow domain is one cell: BITS has a bit for each member, counted from LOW, which itself need not
be one. A wide domain has 0 there, its bounds in LOW and HIGH, and HOLES. It turns narrow as soon as
it fits, so a wide one is fixed only at a boxed number, and then both bounds are the same cell.

A function that narrows gives false if nothing is left. It queues the change, and runs nothing.
"""

from typing import Final

import cython

from logic.engine.cells import NIL, Cell, functor, small
from logic.engine.words import Buffer, Word, Words
from logic.fd.holes import (
    FULL,
    WIDTH,
    count_holes,
    is_bitmap,
    new_holes,
    next_hole,
    punch,
    skip_down,
    skip_up,
    span_bits,
)
from logic.fd.numbers import (
    INF,
    SUP,
    Number,
    add,
    bit,
    count_bits,
    equal,
    greater,
    highest_bit,
    is_infinite,
    is_plain,
    less,
    lesser,
    load,
    lowest_bit,
    reverse_bits,
    stored,
)
from logic.fd.state import (
    BITS,
    CHANGED,
    FIXED,
    HIGH,
    HOLES,
    LOW,
    LOWERED,
    NUDGES,
    ON_CHANGE,
    RAISED,
    TERM,
    VARIABLE_FIELDS,
    ZERO,
    Solver,
    assign,
    claim,
    field,
    link,
    notify,
    push,
)

# Propagation over infinite domains need not end, so in one run such a domain wakes its constraints
# only so often. A boxed bound counts for more, as it may double in length each time.
MOST_NUDGES: Final = 64
BOXED_NUDGE: Final = 16


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_domain(solver: Solver, first: Number, last: Number) -> Word:
    """A variable over an interval that is not empty, with no Prolog term."""
    variable: Word = claim(solver, 1 + VARIABLE_FIELDS)
    words: Words = solver.words
    i: Word
    for i in range(1, 1 + VARIABLE_FIELDS):
        words[variable + i] = ZERO
    words[variable] = functor(NIL, VARIABLE_FIELDS)
    words[variable + TERM] = NIL
    words[variable + LOW] = stored(first)
    words[variable + HIGH] = stored(first if equal(solver, first, last) else last)
    if is_plain(first) and is_plain(last) and last - first < WIDTH:
        words[variable + BITS] = small(span_bits(0, last - first))
    return variable


@cython.cfunc
@cython.inline
def low(solver: Solver, variable: Word) -> Number:
    bits: Word = field(solver, variable + BITS)
    if bits:
        return field(solver, variable + LOW) + lowest_bit(bits)
    return load(solver, variable + LOW)


@cython.cfunc
@cython.inline
def high(solver: Solver, variable: Word) -> Number:
    bits: Word = field(solver, variable + BITS)
    if bits:
        return field(solver, variable + LOW) + highest_bit(bits)
    return load(solver, variable + HIGH)


@cython.cfunc
@cython.inline
def least(solver: Solver, variable: Word, sign: Word) -> Number:
    """The lower bound of the variable or, if the sign is negative, of its negation."""
    return low(solver, variable) if sign > 0 else -high(solver, variable)


@cython.cfunc
@cython.inline
def is_fixed(solver: Solver, variable: Word) -> cython.bint:
    bits: Word = field(solver, variable + BITS)
    if bits:
        return bits & (bits - 1) == 0
    return solver.words[variable + LOW] == solver.words[variable + HIGH]


@cython.cfunc
@cython.inline
def is_finite(solver: Solver, variable: Word) -> cython.bint:
    return low(solver, variable) != INF and high(solver, variable) != SUP


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def size(solver: Solver, variable: Word) -> Number:
    bits: Word = field(solver, variable + BITS)
    return count_bits(bits) if bits else wide_size(solver, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def wide_size(solver: Solver, variable: Word) -> Number:
    first: Number = load(solver, variable + LOW)
    last: Number = load(solver, variable + HIGH)
    holes: Word = field(solver, variable + HOLES)
    count: Number = add(solver, add(solver, last, -first), 1)
    if holes and count != SUP:
        return add(solver, count, -count_holes(solver, holes, first, last))
    return count


@cython.cfunc
@cython.inline
def bit_of(solver: Solver, variable: Word, value: Number) -> Word:
    """A value's bit in a narrow domain, or 0 if it has no place there."""
    offset: Word = value - field(solver, variable + LOW)
    return bit(offset) if 0 <= offset < WIDTH else 0


@cython.cfunc
@cython.inline
def shifted(bits: Word, by: Word) -> Word:
    """The bits moved up, or down if `by` is negative; those that leave the word are lost."""
    if by < 0:
        return bits >> -by if by > -WIDTH else 0
    return (bits & FULL >> by) << by if by < WIDTH else 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def contains(solver: Solver, variable: Word, value: Number) -> cython.bint:
    bits: Word = field(solver, variable + BITS)
    if bits:
        return bits & bit_of(solver, variable, value) != 0
    return equal(solver, member_from(solver, variable, value), value)


@cython.cfunc
def member_from(solver: Solver, variable: Word, value: Number) -> Number:
    """The least member that is not below a value, or SUP."""
    bits: Word = field(solver, variable + BITS)
    if bits:
        bits &= span_bits(value - field(solver, variable + LOW), WIDTH)
        return field(solver, variable + LOW) + lowest_bit(bits) if bits else SUP
    if not less(solver, load(solver, variable + LOW), value):
        return load(solver, variable + LOW)
    if less(solver, load(solver, variable + HIGH), value):
        return SUP
    holes: Word = field(solver, variable + HOLES)
    return skip_up(solver, holes, value) if holes else value


@cython.cfunc
def member_up_to(solver: Solver, variable: Word, value: Number) -> Number:
    """The greatest member that is not above a value, or INF."""
    bits: Word = field(solver, variable + BITS)
    if bits:
        bits &= span_bits(0, value - field(solver, variable + LOW))
        return field(solver, variable + LOW) + highest_bit(bits) if bits else INF
    if not less(solver, value, load(solver, variable + HIGH)):
        return load(solver, variable + HIGH)
    if less(solver, value, load(solver, variable + LOW)):
        return INF
    holes: Word = field(solver, variable + HOLES)
    return skip_down(solver, holes, value) if holes else value


@cython.cfunc
def member_after(solver: Solver, variable: Word, value: Number) -> Number:
    return member_from(solver, variable, add(solver, value, 1))


@cython.cfunc
def run_end(solver: Solver, variable: Word, member: Number) -> Number:
    """The last of the consecutive members that start at one."""
    bits: Word = field(solver, variable + BITS)
    if bits:
        return member + lowest_bit(~(bits >> (member - field(solver, variable + LOW)))) - 1
    holes: Word = field(solver, variable + HOLES)
    last: Number = add(solver, next_hole(solver, holes, member), -1) if holes else SUP
    return lesser(solver, last, load(solver, variable + HIGH))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def keep_bits(solver: Solver, variable: Word, wanted: Word) -> cython.bint:
    """Narrow a narrow domain."""
    old: Word = field(solver, variable + BITS)
    new: Word = old & wanted
    if new == old:
        return True
    if new == 0:
        return False
    assign(solver, variable + BITS, small(new))
    is_single: cython.bint = new & (new - 1) == 0
    if is_single or solver.words[variable + ON_CHANGE] != ZERO:
        events: Word = CHANGED + FIXED * is_single + LOWERED * (old ^ new > new)
        notify(solver, variable, events + RAISED * (old & -old & new == 0))
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def at_least(solver: Solver, variable: Word, bound: Number) -> cython.bint:
    if solver.words[variable + BITS] == ZERO:
        if not less(solver, load(solver, variable + LOW), bound):
            return True
        return narrow_wide(solver, variable, bound, SUP)
    offset: Word = bound - field(solver, variable + LOW)
    return offset < WIDTH and keep_bits(solver, variable, -bit(max(offset, 0)))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def at_most(solver: Solver, variable: Word, bound: Number) -> cython.bint:
    if solver.words[variable + BITS] == ZERO:
        if not less(solver, bound, load(solver, variable + HIGH)):
            return True
        return narrow_wide(solver, variable, INF, bound)
    offset: Word = bound - field(solver, variable + LOW)
    return offset >= 0 and keep_bits(solver, variable, bit(min(offset + 1, WIDTH)) - 1)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def cap(solver: Solver, variable: Word, sign: Word, bound: Number) -> cython.bint:
    """`at_most` for the variable or, if the sign is negative, for its negation."""
    return at_most(solver, variable, bound) if sign > 0 else at_least(solver, variable, -bound)


@cython.cfunc
@cython.exceptval(-1, check=False)
def within(solver: Solver, variable: Word, first: Number, last: Number) -> cython.bint:
    if solver.words[variable + BITS] == ZERO:
        return narrow_wide(solver, variable, first, last)
    origin: Number = field(solver, variable + LOW)
    return keep_bits(solver, variable, span_bits(first - origin, last - origin))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def fix(solver: Solver, variable: Word, value: Number) -> cython.bint:
    if solver.words[variable + BITS] == ZERO:
        return narrow_wide(solver, variable, value, value)
    return keep_bits(solver, variable, bit_of(solver, variable, value))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def remove(solver: Solver, variable: Word, value: Number) -> cython.bint:
    if solver.words[variable + BITS] == ZERO:
        return remove_wide(solver, variable, value)
    return keep_bits(solver, variable, ~bit_of(solver, variable, value))


@cython.cfunc
@cython.exceptval(-1, check=False)
def remove_wide(solver: Solver, variable: Word, value: Number) -> cython.bint:
    """This may use `solver.ranges`."""
    if not less(solver, load(solver, variable + LOW), value):
        is_bound: cython.bint = equal(solver, load(solver, variable + LOW), value)
        return not is_bound or narrow_wide(solver, variable, add(solver, value, 1), SUP)
    if not less(solver, value, load(solver, variable + HIGH)):
        is_bound = equal(solver, load(solver, variable + HIGH), value)
        return not is_bound or narrow_wide(solver, variable, INF, add(solver, value, -1))
    holes: Word = field(solver, variable + HOLES)
    if holes and is_bitmap(solver, holes):
        if punch(solver, holes, value) and solver.words[variable + ON_CHANGE] != ZERO:
            notify(solver, variable, CHANGED)
        return True
    return not contains(solver, variable, value) or exclude(solver, variable, value, value)


@cython.cfunc
@cython.exceptval(-1, check=False)
def exclude(solver: Solver, variable: Word, first: Number, last: Number) -> cython.bint:
    """Remove an interval. This uses `solver.ranges`."""
    solver.ranges.size = 0
    add_range(solver, INF, add(solver, first, -1))
    add_range(solver, add(solver, last, 1), SUP)
    return restrict(solver, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def narrow_wide(solver: Solver, variable: Word, first: Number, last: Number) -> cython.bint:
    first = member_from(solver, variable, first)
    last = member_up_to(solver, variable, last)
    if first == SUP or last == INF or less(solver, last, first):
        return False
    events: Word = RAISED * less(solver, load(solver, variable + LOW), first)
    events += LOWERED * less(solver, last, load(solver, variable + HIGH))
    return events == 0 or _set_bounds(solver, variable, first, last, events)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _set_bounds(
    solver: Solver, variable: Word, first: Number, last: Number, events: Word
) -> cython.bint:
    """Give a wide domain these of its members for bounds, and queue the change."""
    is_single: cython.bint = equal(solver, first, last)
    if is_plain(first) and is_plain(last) and last - first < WIDTH:
        bits: Word = 0
        start: Number = first
        while start <= last:
            end: Number = min(run_end(solver, variable, start), last)
            bits |= span_bits(start - first, end - first)
            start = SUP if end == last else member_from(solver, variable, end + 1)
        assign(solver, variable + BITS, small(bits))
    elif events & LOWERED or is_single:
        assign(solver, variable + HIGH, stored(first if is_single else last))
    if events & RAISED or is_single:
        assign(solver, variable + LOW, stored(first))
    if is_infinite(first) or is_infinite(last):
        nudges: Word = field(solver, variable + NUDGES) - MOST_NUDGES * 2 * solver.run
        if not 0 <= nudges < 2 * MOST_NUDGES:
            nudges = 0
        if nudges >= MOST_NUDGES:
            return True
        nudges += 1 if first >= INF and last <= SUP and max(first, -last) <= SUP else BOXED_NUDGE
        solver.words[variable + NUDGES] = small(nudges + MOST_NUDGES * 2 * solver.run)
    notify(solver, variable, events + CHANGED + FIXED * is_single)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_range(solver: Solver, first: Number, last: Number) -> Word:
    """Add an interval, which may be empty, to `solver.ranges`."""
    if first != SUP and last != INF and not less(solver, last, first):
        push(solver.ranges, first)
        push(solver.ranges, last)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_members(solver: Solver, variable: Word, sign: Word, offset: Number) -> Word:
    """Add `sign * member + offset` for each member of a domain to `solver.ranges`."""
    first: Number = low(solver, variable)
    while first != SUP:
        last: Number = run_end(solver, variable, first)
        push(solver.ranges, add(solver, first if sign > 0 else -last, offset))
        push(solver.ranges, add(solver, last if sign > 0 else -first, offset))
        first = member_after(solver, variable, last)
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def sort_ranges(solver: Solver) -> cython.void:
    """Shell's sort, by the first of each pair."""
    pairs: Words = solver.ranges.words
    count: Word = solver.ranges.size >> 1
    gap: Word = 1
    i: Word
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, count):
            first: Number = pairs[2 * i]
            last: Number = pairs[2 * i + 1]
            at: Word = 2 * i
            while at >= 2 * gap and less(solver, first, pairs[at - 2 * gap]):
                pairs[at], pairs[at + 1] = pairs[at - 2 * gap], pairs[at - 2 * gap + 1]
                at -= 2 * gap
            pairs[at], pairs[at + 1] = first, last
        gap = cython.cdiv(gap, 3)


@cython.cfunc
@cython.exceptval(-1, check=False)
def restrict(solver: Solver, variable: Word) -> cython.bint:
    """Keep the members that lie in `solver.ranges`, which may overlap and be in any order."""
    ranges: Buffer = solver.ranges
    i: Word
    if solver.words[variable + BITS] != ZERO:
        origin: Number = field(solver, variable + LOW)
        wanted: Word = 0
        for i in range(0, ranges.size, 2):
            wanted |= span_bits(ranges.words[i] - origin, ranges.words[i + 1] - origin)
        return keep_bits(solver, variable, wanted)
    if ranges.size == 2:
        return narrow_wide(solver, variable, ranges.words[0], ranges.words[1])
    _intersect(solver, variable)
    kept: Buffer = solver.kept
    if kept.size == 0:
        return False
    first: Number = kept.words[0]
    last: Number = kept.words[kept.size - 1]
    if _has_runs(solver, variable, kept):
        return narrow_wide(solver, variable, first, last)
    events: Word = RAISED * less(solver, load(solver, variable + LOW), first)
    events += LOWERED * less(solver, last, load(solver, variable + HIGH))
    holes: Cell = link(new_holes(solver, kept))
    assign(solver, variable + HOLES, holes)
    return _set_bounds(solver, variable, first, last, events)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _intersect(solver: Solver, variable: Word) -> Word:
    """Put in `solver.kept` the runs of members that lie in `solver.ranges`."""
    kept: Buffer = solver.kept
    kept.size = 0
    sort_ranges(solver)
    i: Word
    for i in range(0, solver.ranges.size, 2):
        first: Number = solver.ranges.words[i]
        limit: Number = solver.ranges.words[i + 1]
        if kept.size:
            first = greater(solver, first, add(solver, kept.words[kept.size - 1], 1))
        first = member_from(solver, variable, first)
        while first != SUP and not less(solver, limit, first):
            last: Number = lesser(solver, run_end(solver, variable, first), limit)
            if kept.size and equal(solver, add(solver, kept.words[kept.size - 1], 1), first):
                kept.words[kept.size - 1] = last
            else:
                push(kept, first)
                push(kept, last)
            first = member_after(solver, variable, last)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _has_runs(solver: Solver, variable: Word, runs: Buffer) -> cython.bint:
    """Whether no member lies between these runs of members."""
    i: Word
    for i in range(1, runs.size - 1, 2):
        if less(solver, member_after(solver, variable, runs.words[i]), runs.words[i + 1]):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def mirror(solver: Solver, variable: Word, model: Word, sign: Word, offset: Number) -> cython.bint:
    """Keep the values that are `sign * member + offset` for a member of the model."""
    bits: Word = field(solver, model + BITS)
    if bits and solver.words[variable + BITS] != ZERO and is_plain(offset):
        by: Word = sign * field(solver, model + LOW) + offset - field(solver, variable + LOW)
        if sign < 0:
            bits, by = reverse_bits(bits, WIDTH), by - (WIDTH - 1)
        return keep_bits(solver, variable, shifted(bits, by))
    if not bits and solver.words[model + HOLES] == ZERO:
        first: Number = add(solver, least(solver, model, sign), offset)
        return within(solver, variable, first, add(solver, -least(solver, model, -sign), offset))
    solver.ranges.size = 0
    add_members(solver, model, sign, offset)
    return restrict(solver, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def meets(solver: Solver, variable: Word, other: Word, offset: Number) -> cython.bint:
    """Whether some member is a member of the other plus the offset."""
    bits: Word = field(solver, variable + BITS)
    if bits and solver.words[other + BITS] != ZERO and is_plain(offset):
        by: Word = field(solver, other + LOW) + offset - field(solver, variable + LOW)
        return bits & shifted(field(solver, other + BITS), by) != 0
    ours: Number = low(solver, variable)
    while ours != SUP:
        theirs: Number = add(solver, member_from(solver, other, add(solver, ours, -offset)), offset)
        if equal(solver, ours, theirs):
            return True
        ours = member_from(solver, variable, theirs)
    return False


@cython.cfunc
@cython.exceptval(-1, check=False)
def is_subset(solver: Solver, variable: Word, other: Word) -> cython.bint:
    first: Number = low(solver, variable)
    while first != SUP:
        last: Number = run_end(solver, variable, first)
        if not contains(solver, other, first) or less(solver, run_end(solver, other, first), last):
            return False
        first = member_after(solver, variable, last)
    return True
