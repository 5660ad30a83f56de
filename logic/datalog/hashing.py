"""Arrays of 32-bit codes, the account of their memory, and hash tables on them."""

from typing import Any, Final

import cython
import numpy as np

from logic.engine.errors import resource_error
from logic.engine.words import Buffer, Word, Words

Codes = cython.p_int

BATCH: Final = 512
MOST_ITEMS: Final = (1 << 31) - 1  # an index keeps addresses among its codes
SIGN_BIT: Final = 1 << 31
HALF_MASK: Final = (1 << 32) - 1
MULTIPLIER: Final = 0x4F1BBCDCBFA53E0B  # 2 ** 63 over the golden ratio
HASH_BITS: Final = 63
HASH_MASK: Final = (1 << HASH_BITS) - 1
SPARSE_SLOTS: Final = 1 << 20  # a table up to this size is kept emptier, for speed


@cython.final
@cython.cclass
class Memory:
    """The account of the bytes that one database holds."""

    used: Word
    limit: Word
    places: Buffer  # where the rows of a batch belong in a table
    touched: Word  # the sum of what was read only to fetch it into the cache

    def __init__(self, limit: Word) -> None:
        self.used = self.touched = 0
        self.limit = limit
        self.places = Buffer()
        self.places.extend(BATCH)

    @cython.cfunc
    def take(self, size: Word) -> cython.void:
        if self.used + size > self.limit:
            raise resource_error("datalog_memory")
        self.used += size


@cython.final
@cython.no_gc_clear
@cython.cclass
class Vector:
    """A growing array of codes, at first zero, that numpy shares. `items` moves when it grows."""

    memory: Memory
    array: Any
    items: Codes
    size: Word
    capacity: Word

    def __init__(self, memory: Memory, size: Word = 0) -> None:
        self.memory = memory
        self.size = self.capacity = 0
        self.reserve(max(size, 16))
        self.size = size

    def __dealloc__(self) -> None:
        if self.capacity:
            self.memory.used -= 4 * self.capacity

    @cython.cfunc
    def reserve(self, capacity: Word) -> cython.void:
        if capacity > MOST_ITEMS:
            raise resource_error("datalog_relation_size")
        self.memory.take(4 * (capacity - self.capacity))
        self.capacity = capacity
        array = np.zeros(capacity, np.int32)
        if self.size:
            array[: self.size] = self.array[: self.size]
        self.array = array
        if cython.compiled:
            address: cython.Py_ssize_t = array.__array_interface__["data"][0]
            self.items = cython.cast(Codes, address)
        else:
            self.items = array.data

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def extend(self, count: Word) -> Word:
        """Add items; give the index of the first."""
        if self.size + count > self.capacity:
            self.reserve(max(self.size + count, min(2 * self.capacity, MOST_ITEMS)))
        self.size += count
        return self.size - count


@cython.cfunc
@cython.inline
def signed(half: Word) -> Word:
    """The low 32 bits of a word, as a code."""
    return ((half & HALF_MASK) ^ SIGN_BIT) - SIGN_BIT


@cython.final
@cython.cclass
class Table:
    """An open hash table. A slot holds `width` codes of key and then a value, 0 if it is empty."""

    memory: Memory
    width: Word
    count: Word
    bits: Word
    slots: Vector

    def __init__(self, memory: Memory, width: Word) -> None:
        self.memory = memory
        self.width = width
        self.count = 0
        self.bits = 4
        self.slots = Vector(memory, (width + 1) << self.bits)

    @cython.cfunc
    def make_room(self, more: Word) -> cython.void:
        bits: Word = self.bits
        slots: Word = cython.cast(Word, 1) << bits
        while 10 * (self.count + more) > (7 if slots > SPARSE_SLOTS else 4) * slots:
            step: Word = 2 if 1 << 15 <= slots < SPARSE_SLOTS else 1  # fewer moves, at little cost
            bits += step
            slots <<= step
        if bits == self.bits:
            return
        old: Vector = self.slots
        width: Word = self.width
        self.slots = Vector(self.memory, (width + 1) * slots)
        self.bits = bits
        if width == 2:
            _rehash(self, old, 2)
        else:
            _rehash(self, old, width)

    @cython.cfunc
    def number(self, keys: Codes, count: Word, numbers: Words, add: cython.bint) -> cython.void:
        """Number a batch of keys from 0, in order of arrival. One not known or added gets -1."""
        if add:
            self.make_room(count)
        if self.width == 1:  # a literal lets the C compiler make a loop for this case
            _number(self, keys, count, numbers, 1, add)
        else:
            _number(self, keys, count, numbers, self.width, add)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _number(
    table: Table, keys: Codes, count: Word, numbers: Words, width: Word, add: cython.bint
) -> cython.void:
    slots: Codes = table.slots.items
    bits: Word = table.bits
    i: Word
    for i in range(count):
        numbers[i] = home_of(keys, width * i, width, bits)
    touch(table.slots, numbers, count)
    for i in range(count):
        place: Word = seek(table, keys, width * i, numbers[i], width)
        if add and not slots[place + width]:
            copy_codes(slots, place, keys, width * i, width)
            table.count += 1
            slots[place + width] = table.count
        numbers[i] = slots[place + width] - 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rehash(table: Table, old: Vector, width: Word) -> cython.void:
    """Homes keep their order as a table grows, so this reads and writes in one pass. The full
    slots are packed first, which takes no branch."""
    items: Codes = old.items
    slots: Codes = table.slots.items
    end: Word = 0
    at: Word = 0
    while at < old.size:
        copy_codes(items, end, items, at, width + 1)
        end += (width + 1) * (items[at + width] != 0)
        at += width + 1
    at = 0
    while at < end:
        place: Word = seek(table, items, at, home_of(items, at, width, table.bits), width)
        copy_codes(slots, place, items, at, width + 1)
        at += width + 1


@cython.cfunc
@cython.exceptval(check=False)
def touch(vector: Vector, places: Words, count: Word) -> cython.void:
    """Read items in a loop with no branch, so that their cache misses overlap."""
    total: Word = 0
    i: Word
    if vector.size > 1 << 17:
        for i in range(count):
            total += vector.items[places[i]]
        vector.memory.touched = total


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def home_of(keys: Codes, at: Word, width: Word, bits: Word) -> Word:
    return hash_key(keys, at, width, bits) * (width + 1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def hash_key(keys: Codes, at: Word, width: Word, bits: Word) -> Word:
    mixed: Word = 0
    j: Word
    for j in range(width):
        mixed = ((mixed ^ mixed >> 29) + keys[at + j]) * MULTIPLIER & HASH_MASK
    return mixed >> (HASH_BITS - bits)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def seek(table: Table, keys: Codes, at: Word, place: Word, width: Word) -> Word:
    """From a key's home, the slot that has it, or else the empty one that would."""
    slots: Codes = table.slots.items
    while True:
        difference: Word = 0
        j: Word
        for j in range(width):
            difference |= slots[place + j] ^ keys[at + j]
        if not difference * slots[place + width]:  # one branch for both ends: it is well predicted
            break
        place += width + 1
        if place == table.slots.size:
            place = 0
    return place


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def copy_codes(target: Codes, to: Word, source: Codes, start: Word, count: Word) -> cython.void:
    j: Word
    for j in range(count):
        target[to + j] = source[start + j]
