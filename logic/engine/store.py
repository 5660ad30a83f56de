"""The store: one array for all that a program keeps off the heap.

Bytecode, predicate records, clauses, indexes and images are blocks in it, named by their index.
So the dispatch loop reaches them all from one pointer, and `reclaim` finds every atom that they
use in one scan. `words` moves whenever a block is allocated.

A table is an open-addressed hash table in the store from a non-zero key to two words. It is named
by its holder, the word that has its address, because growing moves it.
"""

from typing import Final

import cython

from logic.engine.words import Word, Words, allocate, copy_words, release, resize

EXACT_SIZES: Final = 64  # larger blocks are rounded up to an eighth of a power of two
SIZE_CLASSES: Final = EXACT_SIZES + 8 * 32
MAX_WORDS: Final = 1 << 31  # an address must fit in a CODE cell

# As a fraction of 2**31 its continued fraction has no term above 3, so it spreads a run of any
# length evenly. The nearest to the golden ratio does not: it bunches a run of a million.
MULTIPLIER: Final = 0x4E7CD4D7

TABLE_SLOTS: Final = 0
TABLE_USED: Final = 1
TABLE_ENTRIES: Final = 2
ENTRY_SIZE: Final = 3  # the key, then the value


@cython.final
@cython.cclass
class Store:
    words: Words
    top: Word
    capacity: Word
    free_lists: Words
    generation: Word  # counts the changes to clauses, for the logical update view

    def __init__(self) -> None:
        self.top = self.generation = 0
        self.capacity = 4096
        self.words = allocate(self.capacity)
        self.free_lists = allocate(SIZE_CLASSES)

    def __dealloc__(self) -> None:
        release(self.words)
        release(self.free_lists)

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def allocate(self, size: Word) -> Word:
        """A block of zeros."""
        size = _rounded(size)
        address: Word = self.free_lists[_size_class(size)]
        if address:
            self.free_lists[_size_class(size)] = self.words[address]
            self.words[address] = 0
            return address
        if self.top + size > self.capacity:
            if self.top + size > MAX_WORDS:
                raise MemoryError
            self.words = resize(self.words, 2 * self.top + size)
            self.capacity = 2 * self.top + size
        self.top += size
        _wipe(self.words, self.top - size, size)
        return self.top - size

    @cython.ccall
    @cython.exceptval(check=False)
    def free(self, address: Word, size: Word) -> cython.void:
        size = _rounded(size)
        _wipe(self.words, address, size)
        self.words[address] = self.free_lists[_size_class(size)]
        self.free_lists[_size_class(size)] = address

    @cython.ccall
    def write(self, words: list[int]) -> Word:
        """A new block with these contents."""
        address: Word = self.allocate(len(words))
        i: Word
        for i in range(len(words)):
            self.words[address + i] = words[i]
        return address

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def entry(self, holder: Word, key: Word) -> Word:
        """The address of the key's value, made as zeros if new. Valid until the table grows."""
        found: Word = find(self.words, holder, key)
        if found:
            return found
        table: Word = self.words[holder]
        if not table or 4 * self.words[table + TABLE_USED] >= 3 * self.words[table + TABLE_SLOTS]:
            table = self.rebuild(holder, 1)
        at: Word = probe(self.words, table, key)
        self.words[at] = key
        self.words[table + TABLE_USED] += 1
        return at + 1

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def rebuild(self, holder: Word, more: Word) -> Word:
        """Make room for more keys. Keys whose value starts with 0 are dropped."""
        old: Word = self.words[holder]
        end: Word = old + _table_size(self.words[old + TABLE_SLOTS]) if old else 0
        used: Word = 0
        at: Word
        for at in range(old + TABLE_ENTRIES, end, ENTRY_SIZE):
            used += self.words[at + 1] != 0
        slots: Word = 8 + 5 * used // 2 + 3 * more // 2
        table: Word = self.allocate(_table_size(slots))
        self.words[table + TABLE_SLOTS] = slots
        self.words[table + TABLE_USED] = used
        for at in range(old + TABLE_ENTRIES, end, ENTRY_SIZE):
            if self.words[at + 1]:
                to: Word = probe(self.words, table, self.words[at])
                copy_words(self.words, to, self.words, at, ENTRY_SIZE)
        self.drop(holder)
        self.words[holder] = table
        return table

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop(self, holder: Word) -> cython.void:
        """Free a table."""
        table: Word = self.words[holder]
        if table:
            self.free(table, _table_size(self.words[table + TABLE_SLOTS]))
            self.words[holder] = 0


@cython.cfunc
@cython.inline
def scatter(key: Word) -> Word:
    """A hash of 31 bits, best in the high ones. No step overflows, compiled or not."""
    folded: Word = ((key >> 3 & 0x7FFFFFFF) + (key >> 34) * 0x3C6EF35F) & 0x7FFFFFFF
    return folded * MULTIPLIER & 0x7FFFFFFF


@cython.cfunc
@cython.inline
def probe(words: Words, table: Word, key: Word) -> Word:
    """The address of the entry that has the key, or of the empty one where it belongs."""
    slots: Word = words[table + TABLE_SLOTS]
    slot: Word = scatter(key) * slots >> 31
    while True:
        at: Word = table + TABLE_ENTRIES + ENTRY_SIZE * slot
        if words[at] == key or words[at] == 0:
            return at
        slot = slot + 1 if slot + 1 < slots else 0


@cython.cfunc
@cython.inline
def find(words: Words, holder: Word, key: Word) -> Word:
    """The address of the key's value, or 0."""
    if words[holder] == 0:
        return 0
    at: Word = probe(words, words[holder], key)
    return at + 1 if words[at] else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _table_size(slots: Word) -> Word:
    return TABLE_ENTRIES + ENTRY_SIZE * slots


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _wipe(words: Words, start: Word, count: Word) -> cython.void:
    i: Word
    for i in range(count):
        words[start + i] = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _granularity(size: Word) -> Word:
    """The exponent of the step between sizes near this one."""
    exponent: Word = 0
    while size >> exponent >= 16:
        exponent += 1
    return exponent


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rounded(size: Word) -> Word:
    if size < EXACT_SIZES:
        return size
    exponent: Word = _granularity(size)
    return (((size - 1) >> exponent) + 1) << exponent


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _size_class(rounded: Word) -> Word:
    if rounded < EXACT_SIZES:
        return rounded
    exponent: Word = _granularity(rounded)
    return EXACT_SIZES + 8 * exponent + (rounded >> exponent) - 8
