"""Variants: terms as runs of words that are equal if the terms are equal up to variable names.

The nodes are in prefix order. A compound is its functor, a variable is a FORWARD cell numbered by
first occurrence, and a float is FLOAT and its two halves. Equal strings and big integers may have
different cells, so hashing and comparing look at their values.

While a run is written, each variable on the heap is overwritten with its numbered cell.
"""

from typing import Final

import cython

from logic.engine.cells import (
    ATTRIBUTED,
    FLOAT,
    FORWARD,
    OBJECT,
    OPAQUE,
    Cell,
    deref,
    first_argument,
    functor_arity,
    functor_of,
    is_compound,
    is_functor,
    is_variable,
    kind,
    number_of,
    numbered,
    pointer,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.convert import to_term
from logic.engine.errors import error
from logic.engine.heap import Heap, StackOverflow, unbound
from logic.engine.store import scatter
from logic.engine.symbols import Symbols
from logic.engine.walks import cycle_entries
from logic.engine.words import Buffer, Word, Words, copy_words, pop
from logic.syntax.terms import Term

MAY_BE_CYCLIC: Final = 1 << 16  # words; a term that gets this long is checked, once


@cython.final
@cython.cclass
class Variant:
    """Writes one run at a time into `run`, and reads runs back."""

    run: Buffer
    variables: Buffer
    pending: Buffer
    position: Word  # of the next word to read

    def __init__(self) -> None:
        self.run, self.variables, self.pending = Buffer(), Buffer(), Buffer()
        self.position = 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def write(self, heap: Heap, term: Cell) -> Word:
        """Append a term. The caller ends with `unmark`, unless this raises."""
        try:
            self._write(heap, term)
        except BaseException:
            self.unmark(heap)
            raise
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _write(self, heap: Heap, term: Cell) -> Word:
        words: Words = heap.words
        run: Buffer = self.run
        pending: Buffer = self.pending
        longest: Word = run.size + MAY_BE_CYCLIC
        cell: Cell = term
        i: Word
        pending.size = 0
        while True:
            cell = deref(words, cell)
            if is_compound(cell):
                run.push(functor_of(words, cell))
                for i in range(functor_arity(functor_of(words, cell)) - 1, -1, -1):
                    pending.push(words[first_argument(cell) + i])
                if run.size + pending.size > longest:
                    if longest == heap.max_words:
                        raise StackOverflow
                    if cycle_entries(heap, term):
                        return self._refuse(heap, "acyclic_term", term)
                    longest = heap.max_words
            elif tag(cell) == ATTRIBUTED:
                return self._refuse(heap, "free_of_attvar", term)
            elif is_variable(cell):
                words[target(cell)] = numbered(self.variables.push(cell), FORWARD)
                run.push(words[target(cell)])
            elif tag(cell) == FLOAT:
                run.push(FLOAT)
                run.push(small(small_value(words[target(cell)])))  # a seal keeps no pointer
                run.push(words[target(cell) + 1])
            else:
                run.push(cell)
            if pending.size == 0:
                return 0
            cell = pop(pending)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _refuse(self, heap: Heap, expected: str, term: Cell) -> Word:
        self.unmark(heap)
        raise error(Term("type_error", expected, to_term(heap, term)))

    @cython.cfunc
    @cython.exceptval(check=False)
    def unmark(self, heap: Heap) -> cython.void:
        """Make the variables unbound again. They stay listed, in order."""
        i: Word
        for i in range(self.variables.size):
            heap.words[target(self.variables.words[i])] = self.variables.words[i]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def read(self, heap: Heap, source: Words) -> Cell:
        """Build the term at `position`. It shares `variables` with those read before it."""
        places: Buffer = self.pending
        root: Word = heap.claim(1)
        place: Word = root
        i: Word
        places.size = 0
        while True:
            cell: Cell = source[self.position]
            self.position += 1
            if is_functor(cell):
                arity: Word = functor_arity(cell)
                cell = heap.new_compound(cell)
                for i in range(arity - 1, -1, -1):
                    places.push(first_argument(cell) + i)
            elif kind(cell) == FORWARD:
                if number_of(cell) == self.variables.size:
                    self.variables.push(unbound(heap.words, place))
                cell = self.variables.words[number_of(cell)]
            elif cell == FLOAT:
                cell = pointer(heap.claim(2), FLOAT)
                copy_words(heap.words, target(cell), source, self.position, 2)
                self.position += 2
            heap.words[place] = cell
            if places.size == 0:
                return heap.words[root]
            place = pop(places)


@cython.cfunc
@cython.inline
def has_value(cell: Cell) -> cython.bint:
    """Whether a Python object stands behind the word."""
    return tag(cell) == OBJECT and kind(cell) <= OPAQUE


@cython.cfunc
@cython.exceptval(-1, check=False)
def hash_run(symbols: Symbols, words: Words, start: Word, size: Word) -> Word:
    """31 bits, best in the high ones."""
    state: Word = 1
    i: Word
    for i in range(start, start + size):
        cell: Cell = words[i]
        if has_value(cell):
            cell = _hash_value(symbols, cell)
        state = scatter(cell ^ (state ^ state >> 15) << 3)
    return state


@cython.cfunc
@cython.exceptval(-1, check=False)
def _hash_value(symbols: Symbols, cell: Cell) -> Cell:
    value = symbols.unbox(cell)
    hashed: Word = hash(id(value) if kind(cell) == OPAQUE else value)
    return small(hashed >> 4 ^ hashed & 15)


@cython.cfunc
@cython.exceptval(-1, check=False)
def same_run(symbols: Symbols, words: Words, other: Words, start: Word, size: Word) -> cython.bint:
    """Whether `other` has these words from `start` on."""
    i: Word
    for i in range(size):
        ours: Cell = words[i]
        theirs: Cell = other[start + i]
        if ours != theirs and not (has_value(ours) and _same_value(symbols, ours, theirs)):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _same_value(symbols: Symbols, ours: Cell, theirs: Cell) -> cython.bint:
    if kind(ours) != kind(theirs):
        return False
    if kind(ours) == OPAQUE:
        return symbols.unbox(ours) is symbols.unbox(theirs)
    return bool(symbols.unbox(ours) == symbols.unbox(theirs))
