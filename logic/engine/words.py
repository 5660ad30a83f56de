"""Arrays of machine words: raw memory when compiled, `array` objects otherwise."""

from typing import Final

import cython

from logic.engine.pages import use_huge_pages

if cython.compiled:
    from cython.cimports.libc.stdlib import calloc, free, realloc
else:
    from array import array

Word = cython.longlong
Words = cython.p_longlong
LARGE: Final = 1 << 20


@cython.cfunc
def allocate(count: Word) -> Words:
    """A new array of zeros."""
    words: Words
    if cython.compiled:
        words = cython.cast(Words, calloc(count, 8))
        if not words:
            raise MemoryError
    else:
        words = array("q", bytes(8 * count))
    return words


@cython.cfunc
def resize(words: Words, count: Word) -> Words:
    """Move the array to one of `count` words. New words are undefined; the old array is gone."""
    moved: Words
    if cython.compiled:
        moved = cython.cast(Words, realloc(words, count * 8))
        if not moved:
            raise MemoryError
        if count >= LARGE:
            use_huge_pages(cython.cast(cython.size_t, moved), 8 * count)
    else:
        moved = array("q", bytes(cython.cast(object, words))[: 8 * count].ljust(8 * count, b"\xfe"))
        release(words)
    return moved


@cython.cfunc
@cython.exceptval(check=False)
def release(words: Words) -> cython.void:
    if cython.compiled:
        free(words)
    else:
        del cython.cast(object, words)[:]  # so that a stale pointer shows as an IndexError


@cython.cfunc
@cython.inline
def copy_words(target: Words, to: Word, source: Words, start: Word, count: Word) -> cython.void:
    i: Word
    for i in range(count):
        target[to + i] = source[start + i]


@cython.final
@cython.cclass
class Buffer:
    """A growing array that is also a stack. `words` moves whenever it grows."""

    words: Words
    size: Word
    capacity: Word

    def __init__(self) -> None:
        self.size = 0
        self.capacity = 32
        self.words = allocate(self.capacity)

    def __dealloc__(self) -> None:
        release(self.words)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def extend(self, count: Word) -> Word:
        """Add undefined words; give the index of the first."""
        if self.size + count > self.capacity:
            self.words = resize(self.words, 2 * self.size + count)
            self.capacity = 2 * self.size + count
        self.size += count
        return self.size - count

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def push(self, word: Word) -> Word:
        index: Word = self.size
        if index == self.capacity:
            self.extend(1)
        self.words[index] = word
        self.size = index + 1
        return index

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def clear(self) -> Word:
        """Empty the buffer, and give back the memory of one that grew large."""
        self.size = 0
        if self.capacity > 1 << 16:
            self.words = resize(self.words, 32)
            self.capacity = 32
        return 0


@cython.cfunc
@cython.inline
def pop(buffer: Buffer) -> Word:
    buffer.size -= 1
    return buffer.words[buffer.size]
