"""The heap's garbage collector: mark, then slide the live cells down in order.

It runs only at a port, where the live registers are the call's arguments and every frame is
described by the liveness record before its continuation. Sliding keeps cells in order of age, so
choice points still divide the heap. Cells are marked one by one, as a variable may outlive the
compound that it lies in.

A word of the map covers 32 cells: their marks in its low half and, once they are counted, the
number of live cells before them in its high half. That is all it takes to relocate a pointer.
"""

from typing import Final

import cython

from logic.engine.cells import (
    ATTRIBUTED,
    FLOAT,
    LIST,
    NO_CELL,
    STRUCTURE,
    Cell,
    functor_arity,
    is_pointer,
    pointer,
    tag,
    target,
)
from logic.engine.layout import (
    CONTINUATION,
    FRAME,
    FRAME_HEADER,
    HEAP_TOP,
    LIVE_PLACES,
    LIVE_REGISTERS,
    LIVE_SLOTS,
    PARENT,
    PREVIOUS,
    RETURN,
    SAVED,
    SAVED_COUNT,
    TRAIL_TOP,
)
from logic.engine.machine import Machine
from logic.engine.words import Buffer, Word, Words, allocate, pop, release

LOW_HALF: Final = (1 << 32) - 1


@cython.cfunc
@cython.exceptval(-1, check=False)
def collect(machine: Machine) -> Word:
    stack_top: Word = max(machine.frame, machine.choice)
    marks: Words = allocate(machine.top // 32 + 1)
    roots: Words = allocate(stack_top // 32 + 1)  # which words of the stack are live cells
    try:
        _tidy_trail(machine, marks)
        _find_roots(machine, roots)
        _mark_all(machine, marks, roots, stack_top)
        live: Word = _count(marks, machine.top)
        _compact_trail(machine, marks)
        _relocate_roots(machine, marks, roots, stack_top)
        _slide(machine.words, marks, machine.top)
        machine.floor = _moved(marks, machine.floor)
        machine.top = live
        machine.boundary = max(machine.stack[machine.choice + HEAP_TOP], machine.floor)
    finally:
        release(marks)
        release(roots)
        machine.work.clear()
    machine.program.collections += 1
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_set(bits: Words, index: Word) -> cython.bint:
    return bits[index >> 5] >> (index & 31) & 1 != 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _set(bits: Words, index: Word) -> cython.bint:
    """Set a bit; false if it was set before."""
    bit: Word = cython.cast(Word, 1) << (index & 31)
    if bits[index >> 5] & bit:
        return False
    bits[index >> 5] |= bit
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ones(bits: Word) -> Word:
    """The number of ones in 32 bits."""
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101) >> 24 & 0xFF


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _moved(marks: Words, index: Word) -> Word:
    """The number of live cells below a heap index."""
    word: Word = marks[index >> 5]
    return (word >> 32) + _ones(word & ((cython.cast(Word, 1) << (index & 31)) - 1))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _relocated(marks: Words, cell: Cell) -> Cell:
    return pointer(_moved(marks, target(cell)), tag(cell)) if is_pointer(cell) else cell


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _location(heap: Words, entry: Cell) -> Word:
    """The cell that a trail entry restores."""
    return target(heap[target(entry)] if tag(entry) == LIST else entry)


@cython.cfunc
@cython.exceptval(check=False)
def _tidy_trail(machine: Machine, seen: Words) -> cython.void:
    """Blank the entries that backtracking does not need.

    Those are for cells that it discards, or that an older entry since the same choice point
    restores. `seen` is left clear.
    """
    trail: Words = machine.trail
    end: Word = machine.trail_top
    choice: Word = machine.choice
    i: Word
    while choice:
        start: Word = machine.stack[choice + TRAIL_TOP]
        kept_below: Word = max(machine.stack[choice + HEAP_TOP], machine.floor)
        for i in range(start, end):
            location: Word = _location(machine.words, trail[i])
            if location >= kept_below or not _set(seen, location):
                trail[i] = NO_CELL
        for i in range(start, end):
            seen[_location(machine.words, trail[i]) >> 5] = 0
        end = start
        choice = machine.stack[choice + PREVIOUS]


@cython.cfunc
@cython.exceptval(check=False)
def _find_roots(machine: Machine, roots: Words) -> cython.void:
    stack: Words = machine.stack
    i: Word
    for i in range(machine.arity):
        _set(roots, i)
    _find_slots(machine, roots, machine.frame, machine.continuation)
    choice: Word = machine.choice
    while choice:
        for i in range(stack[choice + SAVED_COUNT]):
            _set(roots, choice + SAVED - i)
        _find_slots(machine, roots, stack[choice + FRAME], stack[choice + CONTINUATION])
        choice = stack[choice + PREVIOUS]


@cython.cfunc
@cython.exceptval(check=False)
def _find_slots(machine: Machine, roots: Words, frame: Word, continuation: Word) -> cython.void:
    """Note the live slots up a chain of frames, as far as one that has been visited.

    A frame's own bit is in the high half of the map, which the slots leave free.
    """
    code: Words = machine.program.store.words
    i: Word
    while frame:
        live: Word = code[continuation - 1]
        slots: Word = live + LIVE_PLACES + code[live + LIVE_REGISTERS]
        for i in range(code[live + LIVE_SLOTS]):
            _set(roots, frame + code[slots + i])
        visited: Word = cython.cast(Word, 1) << (32 + (frame & 31) // FRAME_HEADER)
        if roots[frame >> 5] & visited:
            return
        roots[frame >> 5] |= visited
        continuation = machine.stack[frame + RETURN]
        frame = machine.stack[frame + PARENT]


@cython.cfunc
@cython.exceptval(-1, check=False)
def _mark_all(machine: Machine, marks: Words, roots: Words, stack_top: Word) -> Word:
    stack: Words = machine.stack
    i: Word
    machine.work.size = 0
    _set(marks, NO_CELL)
    machine.words[NO_CELL] = NO_CELL
    for i in range(stack_top):
        if _is_set(roots, i) and is_pointer(stack[i]):
            _mark(machine, marks, stack[i])
    for i in range(machine.roots.size):
        _mark(machine, marks, machine.roots.words[i])
    for i in range(1, machine.trail_top):
        entry: Cell = machine.trail[i]
        if tag(entry) == LIST or tag(entry) == ATTRIBUTED:  # keep the old value, or the attributes
            _mark(machine, marks, pointer(target(entry), LIST))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _mark(machine: Machine, marks: Words, cell: Cell) -> Word:
    """Mark all that a cell leads to. A compound's last argument is followed without stacking."""
    heap: Words = machine.words
    work: Buffer = machine.work
    while True:
        if is_pointer(cell):
            index: Word = target(cell)
            last: Word = index
            if tag(cell) == STRUCTURE:
                last += functor_arity(heap[index]) if _set(marks, index) else -1
            elif tag(cell) in (LIST, FLOAT) or (tag(cell) == ATTRIBUTED and heap[index] == cell):
                last += 1
            following: Cell = NO_CELL
            while last >= index:
                if _set(marks, last) and is_pointer(heap[last]):
                    if following != NO_CELL:
                        work.push(following)
                    following = heap[last]
                last -= 1
            if following != NO_CELL:
                cell = following
                continue
        if work.size == 0:
            return 0
        cell = pop(work)


@cython.cfunc
@cython.exceptval(check=False)
def _count(marks: Words, top: Word) -> Word:
    live: Word = 0
    i: Word
    for i in range(top // 32 + 1):
        bits: Word = marks[i]
        marks[i] = live << 32 | bits
        live += _ones(bits)
    return live


@cython.cfunc
@cython.exceptval(check=False)
def _compact_trail(machine: Machine, marks: Words) -> cython.void:
    """Drop the blank entries and those of dead cells, and bring the choice points up to date."""
    trail: Words = machine.trail
    stack: Words = machine.stack
    dropped: Word = 0
    i: Word
    for i in range(1, machine.trail_top):
        if trail[i] == NO_CELL or not _is_set(marks, target(trail[i])):
            trail[i] = NO_CELL
            dropped += 1
    choice: Word = machine.choice
    i = machine.trail_top
    while choice:
        while i > stack[choice + TRAIL_TOP]:
            i -= 1
            dropped -= trail[i] == NO_CELL
        stack[choice + TRAIL_TOP] -= dropped
        stack[choice + HEAP_TOP] = _moved(marks, stack[choice + HEAP_TOP])
        choice = stack[choice + PREVIOUS]
    kept: Word = 1
    for i in range(1, machine.trail_top):
        if trail[i] != NO_CELL:
            trail[kept] = _relocated(marks, trail[i])
            kept += 1
    machine.trail_top = kept


@cython.cfunc
@cython.exceptval(check=False)
def _relocate_roots(machine: Machine, marks: Words, roots: Words, stack_top: Word) -> cython.void:
    i: Word
    for i in range(stack_top):
        if _is_set(roots, i):
            machine.stack[i] = _relocated(marks, machine.stack[i])
    for i in range(machine.roots.size):
        machine.roots.words[i] = _relocated(marks, machine.roots.words[i])


@cython.cfunc
@cython.exceptval(check=False)
def _slide(heap: Words, marks: Words, top: Word) -> cython.void:
    to: Word = 0
    block: Word
    for block in range(top // 32 + 1):
        bits: Word = marks[block] & LOW_HALF
        index: Word = block << 5
        while bits:
            while bits & 0xF == 0:
                bits >>= 4
                index += 4
            if bits & 1:
                heap[to] = _relocated(marks, heap[index])
                to += 1
            bits >>= 1
            index += 1
