"""Lists of open goals, on a machine's heap and off it.

An entry holds a goal, the module to call it in, the frontier's length at which a cut in it prunes,
the number of goals from here on, and the next entry. Conjunctions are flattened and `true` is gone.

A left-recursive search has many nodes whose long lists differ only at the front. So the far part
of a long list is shelved: it is written once as an image that all descendants share, and the list
ends instead in a term that holds just the cells which the two parts have in common.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    CONJUNCTION,
    DISJUNCTION,
    IF_THEN,
    NIL,
    QUALIFIED,
    REFERENCE,
    SOFT_IF_THEN,
    STRUCTURE,
    TRUE,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    has_functor,
    is_pointer,
    pointer,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.heap import Heap, begin_walk, revisited
from logic.engine.images import clear_marks, extend_image, load_image
from logic.engine.store import Store
from logic.engine.words import Buffer, Word, Words, copy_words, pop

GOAL: Final = 0
MODULE: Final = 1
BARRIER: Final = 2
LENGTH: Final = 3
REST: Final = 4
FIELDS: Final = 5

UNSEEN: Final = -1  # the barrier of a goal that the program did not write, and that costs nothing
KEPT_IN_FRONT: Final = 8
SHELVED_AT_ONCE: Final = 8


@cython.cfunc
@cython.inline
def is_entry(words: Words, goals: Cell) -> cython.bint:
    """False at the end of a list, and where it goes on in a `Shelf`."""
    return has_functor(words, goals, functor(NIL, FIELDS))


@cython.cfunc
@cython.inline
def field(words: Words, entry: Cell, position: Word) -> Word:
    return small_value(words[first_argument(entry) + position])


@cython.cfunc
@cython.inline
def length_of(words: Words, goals: Cell) -> Word:
    if goals == NIL:
        return 0
    return field(words, goals, LENGTH if is_entry(words, goals) else 0)


@cython.cfunc
def new_entry(heap: Heap, goal: Cell, module: Word, barrier: Word, rest: Cell) -> Cell:
    at: Word = heap.claim(1 + FIELDS) + 1
    words: Words = heap.words
    words[at - 1] = functor(NIL, FIELDS)
    words[at + GOAL] = goal
    words[at + MODULE] = small(module)
    words[at + BARRIER] = small(barrier)
    words[at + LENGTH] = small(length_of(words, rest) + (barrier != UNSEEN))
    words[at + REST] = rest
    return pointer(at - 1, STRUCTURE)


@cython.cfunc
def push_goals(heap: Heap, body: Cell, module: Word, barrier: Word, rest: Cell) -> Cell:
    """The goals of a body, followed by the rest."""
    work: Buffer = heap.work
    work.size = 0
    while True:
        body = deref(heap.words, body)
        if has_functor(heap.words, body, CONJUNCTION):
            work.push(heap.words[first_argument(body)])
            body = heap.words[first_argument(body) + 1]
            continue
        if body != TRUE:
            rest = new_entry(heap, body, module, barrier, rest)
        if work.size == 0:
            return rest
        body = pop(work)


@cython.cfunc
@cython.exceptval(-1, check=False)
def has_cut(heap: Heap, body: Cell) -> cython.bint:
    """Whether a body has a cut that reaches out to its clause."""
    cut: Cell = heap.symbols.atom("!")
    words: Words = heap.words
    work: Buffer = heap.work
    begin_walk(heap)
    work.push(body)
    while work.size:
        body = deref(words, pop(work))
        if body == cut:
            return True
        if tag(body) == STRUCTURE and not revisited(heap, body, body):
            if words[target(body)] in (CONJUNCTION, DISJUNCTION):
                work.push(words[first_argument(body)])
            if words[target(body)] in (CONJUNCTION, DISJUNCTION, IF_THEN, SOFT_IF_THEN, QUALIFIED):
                work.push(words[first_argument(body) + 1])
    return False


@cython.final
@cython.trashcan(True)
@cython.no_gc_clear
@cython.cclass
class Shelf:
    """The far part of a list of goals. The image's last `shared` cells stand for those that it has
    in common with the front. Its own list may go on in `further`."""

    store: Store
    address: Word
    size: Word
    shared: Word
    length: Word
    further: Any

    def __dealloc__(self) -> None:
        if self.size:
            self.store.free(self.address, self.size)


@cython.cfunc
@cython.inline
def is_long(heap: Heap, term: Cell, further: Shelf | None) -> cython.bint:
    """Whether the list in the pair `Answer-Goals` has enough in front of its shelf for another."""
    length: Word = length_of(heap.words, argument(heap.words, term, 1))
    return length - (0 if further is None else further.length) >= KEPT_IN_FRONT + SHELVED_AT_ONCE


@cython.cfunc
def shelve(heap: Heap, store: Store, root: Word, further: Shelf | None) -> Shelf:
    """Shorten the long list in the pair `Answer-Goals` at `heap.words[root]`.

    Give the shelf that the list now ends in.
    """
    last: Cell = argument(heap.words, heap.words[root], 1)
    for _ in range(KEPT_IN_FRONT - 1):
        last = argument(heap.words, last, REST)
    far: Cell = argument(heap.words, last, REST)
    heap.words[first_argument(last) + REST] = NIL
    shelf: Shelf = Shelf.__new__(Shelf)
    shelf.store, shelf.further, shelf.size = store, further, 0
    shelf.length = length_of(heap.words, far)

    # The front is copied first, so what the far part shares with it shows as a pointer below it.
    out: Buffer = heap.scratch
    out.size = heap.work.size = 0
    out.push(heap.words[root])
    out.push(last)
    try:
        extend_image(heap, out, 0, True)
        split: Word = out.push(far)
        extend_image(heap, out, split, True)
    finally:
        clear_marks(heap)
    end: Word = out.size
    slots: dict[Any, Any] = {}
    i: Word
    cell: Cell
    for i in range(split, end):
        cell = out.words[i]
        if is_pointer(cell):
            if target(cell) < split:
                cell = pointer(slots.setdefault(cell, end + len(slots)), REFERENCE)
            out.words[i] = cell - pointer(split, 0)
    shelf.shared = len(slots)
    shelf.address = store.allocate(end - split + shelf.shared)
    shelf.size = end - split + shelf.shared
    copy_words(store.words, shelf.address, out.words, split, end - split)

    base: Word = load_image(heap, out.words, 0, split)
    ending: Cell = heap.new_compound(functor(TRUE, 1 + shelf.shared))
    heap.words[first_argument(ending)] = small(shelf.length)
    for i, cell in enumerate(slots, 1):
        heap.words[first_argument(ending) + i] = cell + pointer(base, 0)
    heap.words[first_argument(heap.words[base + 1]) + REST] = ending
    heap.words[root] = heap.words[base]
    return shelf


@cython.cfunc
def unshelve(heap: Heap, shelf: Shelf, ending: Cell) -> Cell:
    """The goals that a list's ending stands for."""
    base: Word = load_image(heap, shelf.store.words, shelf.address, shelf.size)
    slots: Word = base + shelf.size - shelf.shared
    copy_words(heap.words, slots, heap.words, first_argument(ending) + 1, shelf.shared)
    return heap.words[base]
