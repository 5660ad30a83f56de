"""Flat images: terms off the heap, as clauses, solutions, exceptions and search nodes are kept.

An image is a run of cells laid out as on the heap, with pointers counted from its own start. Its
first cells are its roots. Sharing, cycles and attributes survive, and loading is one linear pass.

Writing is Cheney's copy: blocks are appended untranslated and a scan translates them in turn. The
first cell of each copied block, and each variable, is overwritten with a FORWARD mark for the
duration. A list cell has no functor to overwrite, so its head gets the mark; a reference that
runs into such a mark goes on in the copy.
"""

from typing import Final

import cython

from logic.engine.cells import (
    ATTRIBUTED,
    FORWARD,
    REFERENCE,
    STRUCTURE,
    Cell,
    functor_arity,
    is_pointer,
    is_variable,
    kind,
    number_of,
    numbered,
    pointer,
    tag,
    target,
)
from logic.engine.heap import Heap, StackOverflow
from logic.engine.store import Store
from logic.engine.words import Buffer, Word, Words, copy_words

MOVED_BLOCK: Final = FORWARD
MOVED_VARIABLE: Final = 1 << 6 | FORWARD
MOVED_ATTRIBUTED: Final = 2 << 6 | FORWARD


@cython.cfunc
@cython.exceptval(-1, check=False)
def write_image(heap: Heap, out: Buffer, scan: Word, attributes: cython.bint) -> Word:
    """Turn the heap cells in `out` from `scan` on into roots of an image, which is all of `out`."""
    heap.work.size = 0
    try:
        extend_image(heap, out, scan, attributes)
    finally:
        clear_marks(heap)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def extend_image(heap: Heap, out: Buffer, scan: Word, attributes: cython.bint) -> Word:
    """`write_image`, leaving its marks in place so that later roots share with earlier ones."""
    while scan < out.size:
        if is_pointer(out.words[scan]) or kind(out.words[scan]) == FORWARD:
            cell: Cell = _translate(heap, out, scan, attributes)
            out.words[scan] = cell
        scan += 1
    if out.size > heap.max_words:
        raise StackOverflow
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def clear_marks(heap: Heap) -> cython.void:
    marks: Words = heap.work.words
    words: Words = heap.words
    at: Word = heap.work.size
    heap.work.size = 0
    while at:
        at -= 2
        words[marks[at]] = marks[at + 1]


@cython.cfunc
@cython.inline
def _translate(heap: Heap, out: Buffer, scan: Word, attributes: cython.bint) -> Cell:
    """The image's cell for the heap cell at `out[scan]`."""
    words: Words = heap.words
    cell: Cell = out.words[scan]
    copy: Word
    while is_variable(cell):
        found: Cell = words[target(cell)]
        if found == cell:
            if tag(cell) == ATTRIBUTED and attributes:
                copy = out.push(numbered(out.size, MOVED_ATTRIBUTED))
                out.push(words[target(cell) + 1])
                _mark(heap, target(cell), numbered(copy, MOVED_ATTRIBUTED))
                return pointer(copy, ATTRIBUTED)
            _mark(heap, target(cell), numbered(scan, MOVED_VARIABLE))
            return pointer(scan, REFERENCE)
        if found == numbered(number_of(found), MOVED_BLOCK):
            copy = number_of(found)
            if copy < scan:
                return out.words[copy]
            found = out.words[copy]
            if found == cell:  # the head is a variable that lives in its list cell
                return pointer(copy, REFERENCE)
        cell = found
    if kind(cell) == FORWARD:
        plain: cython.bint = cell == numbered(number_of(cell), MOVED_VARIABLE)
        return pointer(number_of(cell), REFERENCE if plain else ATTRIBUTED)
    if not is_pointer(cell):
        return cell
    first: Cell = words[target(cell)]
    if first == numbered(number_of(first), MOVED_BLOCK):
        return pointer(number_of(first), tag(cell))
    size: Word = 1 + functor_arity(first) if tag(cell) == STRUCTURE else 2
    copy = _extend(out, size)
    copy_words(out.words, copy, words, target(cell), size)
    _mark(heap, target(cell), numbered(copy, MOVED_BLOCK))
    return pointer(copy, tag(cell))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _mark(heap: Heap, index: Word, mark: Cell) -> Word:
    at: Word = _extend(heap.work, 2)
    marks: Words = heap.work.words
    words: Words = heap.words
    marks[at], marks[at + 1] = index, words[index]
    words[index] = mark
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _extend(buffer: Buffer, count: Word) -> Word:
    """`Buffer.extend`, with no call while there is room."""
    at: Word = buffer.size
    if at + count > buffer.capacity:
        return buffer.extend(count)
    buffer.size = at + count
    return at


@cython.cfunc
@cython.exceptval(-1, check=False)
def load_image(heap: Heap, source: Words, start: Word, size: Word) -> Word:
    """Copy an image to the top of the heap; give the heap index of its first root."""
    base: Word = heap.claim(size)
    words: Words = heap.words
    shift: Word = pointer(base, 0)
    i: Word
    for i in range(size):
        cell: Cell = source[start + i]
        words[base + i] = cell + shift if is_pointer(cell) else cell
    return base


@cython.ccall
def duplicate(heap: Heap, term: Cell, attributes: cython.bint) -> Cell:
    """A copy of the term with new variables."""
    if not is_pointer(term):
        return term
    out: Buffer = heap.scratch
    out.size = 0
    out.push(term)
    write_image(heap, out, 0, attributes)
    root: Word = load_image(heap, out.words, 0, out.size)
    return heap.words[root]


@cython.final
@cython.no_gc_clear
@cython.freelist(8)
@cython.cclass
class Image:
    """A term kept in a program's store, where its atoms are safe, for as long as this object."""

    store: Store
    address: Word
    size: Word

    def __init__(self, store: Store, heap: Heap, term: Cell) -> None:
        self.store = store
        self.size = 0
        out: Buffer = heap.scratch
        out.size = 0
        out.push(term)
        write_image(heap, out, 0, True)
        self.address = store.allocate(out.size)
        self.size = out.size
        copy_words(store.words, self.address, out.words, 0, out.size)

    def __dealloc__(self) -> None:
        if self.size:
            self.store.free(self.address, self.size)

    @cython.ccall
    def load(self, heap: Heap) -> Cell:
        root: Word = load_image(heap, self.store.words, self.address, self.size)
        return heap.words[root]
