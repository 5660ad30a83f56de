"""Walks over one term: its variables, its cycles, and its shape as a list."""

from typing import Any, Final

import cython

from logic.engine.cells import (
    LIST,
    NIL,
    NO_CELL,
    Cell,
    deref,
    first_argument,
    functor_arity,
    functor_of,
    is_compound,
    is_pointer,
    is_variable,
    tag,
    target,
)
from logic.engine.heap import SAMPLE_INTERVAL, Heap, begin_walk, revisited
from logic.engine.words import Buffer, Word, Words, pop

LEAVING: Final = -1


@cython.cfunc
@cython.exceptval(-1, check=False)
def push_arguments(words: Words, work: Buffer, compound: Cell) -> Word:
    """Stack the arguments that may have parts, so that the leftmost is on top."""
    first: Word = first_argument(compound)
    index: Word
    for index in range(first + functor_arity(functor_of(words, compound)) - 1, first - 1, -1):
        if is_pointer(words[index]):
            work.push(words[index])
    return 0


@cython.cfunc
def next_variable(heap: Heap) -> Cell:
    """Go on with the walk on `heap.work` up to the next variable, or NO_CELL at the end."""
    while heap.work.size:
        cell: Cell = deref(heap.words, pop(heap.work))
        if is_variable(cell):
            return cell
        if is_compound(cell) and not revisited(heap, cell, NO_CELL):
            push_arguments(heap.words, heap.work, cell)
    return NO_CELL


@cython.ccall
def first_variable(heap: Heap, term: Cell) -> Cell:
    """The leftmost variable, or NO_CELL if the term is ground."""
    begin_walk(heap)
    heap.work.push(term)
    return next_variable(heap)


@cython.cfunc
@cython.exceptval(-1, check=False)
def collect_variables(heap: Heap, term: Cell, found: Buffer) -> Word:
    """Add the term's variables that are not yet in `found`, left to right."""
    i: Word
    try:
        for i in range(found.size):
            heap.words[target(found.words[i])] = NIL
        variable: Cell = first_variable(heap, term)
        while variable != NO_CELL:
            found.push(variable)
            heap.words[target(variable)] = NIL  # hides it from the rest of the walk
            variable = next_variable(heap)
    finally:
        for i in range(found.size):
            heap.words[target(found.words[i])] = found.words[i]
    return 0


@cython.ccall
def occurs(heap: Heap, variable: Cell, term: Cell) -> cython.bint:
    """Whether the variable is in the term. Safe to call in the middle of another walk."""
    work: Buffer = heap.work
    base: Word = work.size
    steps: Word = 0
    work.push(term)
    while work.size > base and steps < SAMPLE_INTERVAL:  # most terms are small: try with no set-up
        cell: Cell = deref(heap.words, pop(work))
        steps += 1
        if cell == variable:
            work.size = base
            return True
        if is_compound(cell):
            push_arguments(heap.words, work, cell)
    if work.size == base:
        return False
    work.size = base
    outer = heap.work, heap.sampled, heap.countdown, heap.is_sampling, heap.repeating
    heap.work, heap.sampled = Buffer(), set()
    found: Cell = first_variable(heap, term)
    while found != NO_CELL and found != variable:
        found = next_variable(heap)
    heap.work, heap.sampled, heap.countdown, heap.is_sampling, heap.repeating = outer
    return found != NO_CELL


@cython.ccall
def cycle_entries(heap: Heap, term: Cell) -> list[Cell]:
    """The compounds at which the term loops back on itself; none if it is finite."""
    begin_walk(heap)
    work: Buffer = heap.work
    work.push(term)
    cell: Cell
    while work.size and not heap.repeating:
        cell = deref(heap.words, pop(work))
        if is_compound(cell) and not revisited(heap, cell, NO_CELL):
            push_arguments(heap.words, work, cell)
    if not heap.repeating:
        return []
    is_open: dict[Cell, bool] = {}
    entries: dict[Cell, Any] = {}
    work.size = 0
    work.push(term)
    while work.size:
        cell = pop(work)
        if cell == LEAVING:
            is_open[pop(work)] = False
            continue
        cell = deref(heap.words, cell)
        if is_compound(cell) and cell not in is_open:
            is_open[cell] = True
            work.push(cell)
            work.push(LEAVING)
            push_arguments(heap.words, work, cell)
        elif is_compound(cell) and is_open[cell]:
            entries[cell] = None
    return list(entries)


@cython.cfunc
def list_end(heap: Heap, cell: Cell, items: Buffer | None) -> Cell:
    """What ends a list: NIL, a variable, another term or, if it is cyclic, a LIST cell.

    The elements, dereferenced, go into `items`, and their number into `heap.length`.
    """
    words: Words = heap.words
    length: Word = 0
    landmark: Cell = NO_CELL
    cell = deref(words, cell)
    while tag(cell) == LIST and cell != landmark:
        if length & (length - 1) == 0:  # Brent's cycle detection
            landmark = cell
        if items is not None:
            items.push(deref(words, words[target(cell)]))
        length += 1
        cell = deref(words, words[target(cell) + 1])
    heap.length = length
    return cell
