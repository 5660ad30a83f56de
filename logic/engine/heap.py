"""The heap and the trail: where terms live, and how changes to them are undone.

A variable is trailed when it lies below `boundary`. The boundary is set when a choice point is
pushed or resumed and is not lowered by a cut: a needless entry is harmless, and the collector
drops it. A trail entry is the variable's own unbound cell, or a LIST pointer to a heap pair
(location, old value) for a destructive assignment. Each entry thus answers to a heap cell of its
own, so a trail as long as the heap needs no overflow check.

Backtracking never lowers the heap below `floor`, which keeps the terms that `nb_setval/2` and
`nb_setarg/3` made. Binding an attributed variable only notes where on the trail it is; the
machine wakes its goals at the next safe point.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATTRIBUTED,
    CONS,
    LIST,
    REFERENCE,
    STRUCTURE,
    Cell,
    first_argument,
    functor_arity,
    pointer,
    tag,
    target,
    write_float,
)
from logic.engine.symbols import Symbols, object_size
from logic.engine.words import Buffer, Word, Words, allocate, release, resize

# Compiled code checks for room only at calls and returns. It may use this many cells in between.
MARGIN: Final = 512
FIRST_CAPACITY: Final = 4 * MARGIN
SAMPLE_INTERVAL: Final = 256
CYCLES_FAIL: Final = 1
CYCLES_RAISE: Final = 2


class StackOverflow(Exception):
    """The stacks would pass their limit. The machine turns this into a resource error."""


@cython.cclass
class Heap:
    """`words` and `trail` move whenever the heap grows, so reload them after any allocation."""

    symbols: Symbols
    words: Words
    top: Word
    capacity: Word
    limit: Word  # past this the next call stops for service; 0 asks for it at once
    max_words: Word
    boundary: Word
    floor: Word
    mutations: Word  # counts destructive assignments that backtracking does not undo
    trail: Words
    trail_top: Word
    wake_from: Word  # trail index of the first binding not yet woken, or 0
    occurs_check: Word  # 0, or what making a cycle does: CYCLES_FAIL or CYCLES_RAISE
    work: Buffer  # the explicit stack of whichever walk is running
    scratch: Buffer  # where an image is put together
    countdown: Word
    length: Word  # of the list that `list_end` last walked
    sampled: set[Any]
    is_sampling: cython.bint  # whether `sampled` is of this walk
    repeating: cython.bint
    exported: dict[Any, Any]  # variable cell -> Var, for one builtin or answer
    imported: dict[Any, Any]  # Var -> variable cell

    def __init__(self, symbols: Symbols, max_words: Word) -> None:
        self.symbols = symbols
        self.max_words = max_words
        self.capacity = FIRST_CAPACITY
        self.words = allocate(self.capacity)
        self.trail = allocate(self.capacity)
        self.top = self.trail_top = 1
        self.limit = self.boundary = self.floor = self.wake_from = self.countdown = 0
        self.mutations = self.length = 0
        self.occurs_check = 0
        self.is_sampling = self.repeating = False
        self.work = Buffer()
        self.scratch = Buffer()
        self.sampled = set()
        self.exported = {}
        self.imported = {}

    def __dealloc__(self) -> None:
        release(self.words)
        release(self.trail)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def set_capacity(self, capacity: Word) -> Word:
        self.capacity = min(self.capacity, capacity)
        self.words = resize(self.words, capacity)
        self.trail = resize(self.trail, capacity)
        self.capacity = capacity
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def claim(self, count: Word) -> Word:
        """Take undefined cells from the top; give the index of the first. Never collects."""
        if count + MARGIN > self.capacity - self.top:
            self.grow(count)
        self.top += count
        return self.top - count

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def grow(self, count: Word) -> Word:
        if count > self.max_words:
            raise StackOverflow
        if self.top + count > 2 * self.max_words:  # what is below may be garbage
            raise StackOverflow
        return self.set_capacity(self.top + self.top // 2 + count + 2 * MARGIN)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def new_variable(self) -> Cell:
        index: Word = self.claim(1)
        self.words[index] = pointer(index, REFERENCE)
        return pointer(index, REFERENCE)

    @cython.ccall
    def new_float(self, value: float) -> Cell:
        index: Word = self.claim(2)
        return write_float(self.words, index, value)

    @cython.ccall
    def new_object(self, value: object, cell_kind: Word) -> Cell:
        return self.new_sized(value, cell_kind, object_size(value))

    @cython.ccall
    def new_sized(self, value: object, cell_kind: Word, size: Word) -> Cell:
        """As `new_object`, for a caller that knows about how many bytes the object holds."""
        cell: Cell = self.symbols.box_sized(value, cell_kind, size)
        if self.symbols.pressure > self.symbols.threshold:
            self.limit = 0
        return cell

    @cython.ccall
    def new_compound(self, functor: Cell) -> Cell:
        """A compound whose arguments the caller must fill in."""
        if functor == CONS:
            return pointer(self.claim(2), LIST)
        index: Word = self.claim(1 + functor_arity(functor))
        self.words[index] = functor
        return pointer(index, STRUCTURE)

    @cython.ccall
    def new_pair(self, functor: Cell, left: Cell, right: Cell) -> Cell:
        cell: Cell = self.new_compound(functor)
        self.words[first_argument(cell)] = left
        self.words[first_argument(cell) + 1] = right
        return cell

    @cython.cfunc
    def new_list(self, items: Buffer, tail: Cell) -> Cell:
        index: Word = self.claim(2 * items.size)
        i: Word
        for i in range(items.size - 1, -1, -1):
            self.words[index + 2 * i] = items.words[i]
            self.words[index + 2 * i + 1] = tail
            tail = pointer(index + 2 * i, LIST)
        return tail

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def assign(self, index: Word, value: Cell) -> Word:
        """Overwrite a cell until backtracking."""
        if index < self.boundary:
            entry: Cell = self.new_pair(CONS, pointer(index, REFERENCE), self.words[index])
            self.trail[self.trail_top] = entry
            self.trail_top += 1
        self.words[index] = value
        return 0

    @cython.ccall
    def freeze(self) -> None:
        """Keep all that is on the heap now from being discarded by backtracking."""
        self.floor = self.boundary = self.top

    @cython.ccall
    def begin_trial(self) -> Word:
        """Trail every binding from here on, and give the mark to pass to `end_trial`."""
        self.boundary = self.top
        return self.trail_top

    @cython.ccall
    def end_trial(self, mark: Word) -> None:
        undo(self, self.words, mark)
        if self.wake_from >= mark:
            self.wake_from = 0

    @cython.cfunc
    def sample(self, left: Cell, right: Cell) -> cython.bint:
        """The slow part of `revisited`."""
        if not self.is_sampling:
            self.is_sampling = True
            self.sampled.clear()
        key = (left, right)
        seen: cython.bint = key in self.sampled
        self.sampled.add(key)
        self.repeating = self.repeating or seen
        self.countdown = 0 if self.repeating else SAMPLE_INTERVAL
        return seen


@cython.cfunc
@cython.inline
def begin_walk(heap: Heap) -> cython.void:
    """Start a walk that uses `revisited`."""
    heap.work.size = 0
    heap.countdown = SAMPLE_INTERVAL
    heap.is_sampling = heap.repeating = False


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def revisited(heap: Heap, left: Cell, right: Cell) -> cython.bint:
    """Whether this walk has met the pair before. May say no, but not for ever.

    Only a sample of the steps is remembered until one repeats, and all of them afterwards. So a
    walk of a tree pays next to nothing, and one of a cyclic or heavily shared term ends.
    """
    heap.countdown -= 1
    return heap.countdown < 0 and heap.sample(left, right)


@cython.cfunc
@cython.inline
def unbound(words: Words, index: Word) -> Cell:
    """Make the cell at `index` a new variable."""
    words[index] = pointer(index, REFERENCE)
    return pointer(index, REFERENCE)


@cython.cfunc
@cython.inline
def bind(heap: Heap, words: Words, variable: Cell, value: Cell) -> cython.void:
    """Bind an unbound variable, plain or attributed."""
    words[target(variable)] = value
    if target(variable) < heap.boundary or tag(variable) == ATTRIBUTED:
        if tag(variable) == ATTRIBUTED and heap.wake_from == 0:
            heap.wake_from = heap.trail_top
            heap.limit = 0
        heap.trail[heap.trail_top] = variable
        heap.trail_top += 1


@cython.cfunc
@cython.inline
def undo(heap: Heap, words: Words, mark: Word) -> cython.void:
    """Take the trail back to `mark`."""
    index: Word = heap.trail_top
    trail: Words = heap.trail
    while index > mark:
        index -= 1
        entry: Cell = trail[index]
        if tag(entry) == LIST:
            words[target(words[target(entry)])] = words[target(entry) + 1]
        else:
            words[target(entry)] = entry
    heap.trail_top = mark
