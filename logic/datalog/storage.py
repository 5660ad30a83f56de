"""Sets of rows of 32-bit codes, and indexes on them.

Rows are only ever appended, so the rounds of a fixed point are ranges: those before `old` were
known before the last round, those up to `visible` are its news, and the rest are being derived.
All work is done a batch at a time, which lets the cache misses of many rows overlap.
"""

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
BLOCK_BITS: Final = 5
RUN_PREVIOUS: Final = 0
RUN_LENGTH: Final = 1
RUN_ENTRIES: Final = 2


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
        numbers[i] = _home(keys, width * i, width, bits)
    touch(table.slots, numbers, count)
    for i in range(count):
        place: Word = _seek(table, keys, width * i, numbers[i], width)
        if add and not slots[place + width]:
            _copy(slots, place, keys, width * i, width)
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
        _copy(items, end, items, at, width + 1)
        end += (width + 1) * (items[at + width] != 0)
        at += width + 1
    at = 0
    while at < end:
        place: Word = _seek(table, items, at, _home(items, at, width, table.bits), width)
        _copy(slots, place, items, at, width + 1)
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
def _home(keys: Codes, at: Word, width: Word, bits: Word) -> Word:
    mixed: Word = 0
    j: Word
    for j in range(width):
        mixed = ((mixed ^ mixed >> 29) + keys[at + j]) * MULTIPLIER & HASH_MASK
    return (mixed >> (HASH_BITS - bits)) * (width + 1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _seek(table: Table, keys: Codes, at: Word, place: Word, width: Word) -> Word:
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
def _copy(target: Codes, to: Word, source: Codes, start: Word, count: Word) -> cython.void:
    j: Word
    for j in range(count):
        target[to + j] = source[start + j]


@cython.final
@cython.cclass
class Rows:
    """A set of rows.

    Rows that differ only in the low five bits of the last column share one slot of `blocks`, with
    a bit for each. So the set of a dense relation is small enough to stay in the cache.
    """

    memory: Memory
    width: Word
    size: Word
    old: Word
    visible: Word
    codes: Vector
    blocks: Table
    keys: Vector
    indexes: dict[Any, Any]  # key columns -> Index

    def __init__(self, memory: Memory, width: Word) -> None:
        self.memory = memory
        self.width = width
        self.size = self.old = self.visible = 0
        self.codes = Vector(memory)
        self.blocks = Table(memory, width)
        self.keys = Vector(memory)
        self.indexes = {}

    @cython.cfunc
    def sift(self, rows: Codes, count: Word, absent: Words, add: cython.bint) -> Word:
        """List which rows of a batch are not in the set, and add those if asked. Give how many."""
        self.keys.size = 0
        self.keys.extend(count * self.width)
        if add:
            self.blocks.make_room(count)
            self.codes.size = self.codes.extend(count * self.width)
        if self.width == 2 and add:  # literals let the C compiler make a loop for each common case
            return _sift(self, rows, count, absent, 2, True)
        if self.width == 2:
            return _sift(self, rows, count, absent, 2, False)
        if self.width == 1:
            return _sift(self, rows, count, absent, 1, add)
        if self.width == 3 and add:
            return _sift(self, rows, count, absent, 3, True)
        return _sift(self, rows, count, absent, self.width, add)

    def extended(self, array: Any) -> Any:
        """Add the rows of an array of codes: all or, for lack of memory, none. Give self."""
        batch: Vector = Vector(self.memory, BATCH * self.width)
        absent: Buffer = Buffer()
        absent.extend(BATCH)
        self.blocks.make_room(len(array) + BATCH)
        self.codes.size = self.codes.extend(array.size)
        for start in range(0, len(array), BATCH):
            part = array[start : start + BATCH]
            batch.array[: part.size] = part.ravel()
            self.sift(batch.items, len(part), absent.words, True)
        self.seal()
        return self

    def seal(self) -> None:
        """Make all rows visible, and none new."""
        self.old = self.visible = self.size

    def as_array(self) -> Any:
        return self.codes.array[: self.size * self.width].reshape(self.size, self.width)

    def index(self, columns: tuple[int, ...]) -> Any:
        if columns not in self.indexes:
            self.indexes[columns] = Index(self.memory, self.width, columns)
        return self.indexes[columns]

    def matching(self, key: list[int]) -> Any:
        """The rest of a visible row that starts with these codes, or None."""
        index: Index = self.index(tuple(range(len(key))))
        index.refresh(self)
        keys: Vector = Vector(self.memory, len(key))
        keys.array[: len(key)] = key
        runs: Buffer = Buffer()
        index.newest_runs(keys.items, 1, runs.words)
        start: Word = runs.words[0] + RUN_ENTRIES
        if not runs.words[0]:
            return None
        return [index.runs.items[start + j] for j in range(len(index.others))]

    def fanout(self, columns: tuple[int, ...]) -> float:
        """About how many rows share a row's values in these columns, from a random sample."""
        count: Word = min(BATCH * 8, 16 + 3 * int(self.visible**0.5))
        table: Table = Table(self.memory, len(columns))
        key: Vector = Vector(self.memory, len(columns))
        seen: Vector = Vector(self.memory, count)
        number: Buffer = Buffer()
        state: Word = 1
        pairs: Word = 0
        j: Word
        for _ in range(count if self.visible else 0):
            state = ((state ^ state >> 29) + 1) * MULTIPLIER & HASH_MASK
            row: Word = (state >> 20) % self.visible
            for j in range(table.width):
                key.items[j] = self.codes.items[row * self.width + columns[j]]
            table.number(key.items, 1, number.words, True)
            pairs += seen.items[number.words[0]]
            seen.items[number.words[0]] += 1
        return max(1.0, 2.0 * self.visible * pairs / (count * (count - 1)))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _sift(
    relation: Rows, rows: Codes, count: Word, absent: Words, width: Word, add: cython.bint
) -> Word:
    table: Table = relation.blocks
    keys: Codes = relation.keys.items
    places: Words = relation.memory.places.words
    slots: Codes = table.slots.items
    bits: Word = table.bits
    i: Word
    for i in range(count):
        _copy(keys, width * i, rows, width * i, width)
        if width:
            keys[width * i + width - 1] >>= BLOCK_BITS
        places[i] = _home(keys, width * i, width, bits)
    touch(table.slots, places, count)
    found: Word = 0
    blocks: Word = 0
    for i in range(count):
        place: Word = _seek(table, keys, width * i, places[i], width)
        last: Word = rows[width * i + width - 1] if width else 0
        bit: Word = signed(cython.cast(Word, 1) << (last & ((1 << BLOCK_BITS) - 1)))
        block: Word = slots[place + width]
        absent[found] = i
        found += not block & bit
        if add:
            _copy(slots, place, keys, width * i, width)
            slots[place + width] = block | bit
            blocks += not block
    if add:
        codes: Codes = relation.codes.items
        end: Word = relation.codes.size
        for i in range(found):
            _copy(codes, end + width * i, rows, width * absent[i], width)
        relation.codes.size += found * width
        relation.size += found
        table.count += blocks
    return found


@cython.final
@cython.cclass
class Index:
    """For each value of some columns, the other columns of its rows.

    The rows that one refresh adds under a key lie together as a run, which points to the key's run
    before. A finished relation thus has one run a key, and a growing one needs no moving. Runs
    from address `news` on hold the rows of the last round.
    """

    columns: list[int]
    others: list[int]
    table: Table
    heads: Vector  # by the key's number plus one; 0 is the address of no run
    pending: Vector  # likewise, how many rows are about to be added
    runs: Vector
    covered: Word
    news: Word

    def __init__(self, memory: Memory, width: Word, columns: tuple[int, ...]) -> None:
        self.columns = list(columns)
        self.others = [column for column in range(width) if column not in columns]
        self.table = Table(memory, len(columns))
        self.heads = Vector(memory, 1)
        self.pending = Vector(memory, 1)
        self.runs = Vector(memory, RUN_ENTRIES)
        self.covered = self.news = 0

    @cython.cfunc
    def refresh(self, rows: Rows) -> cython.void:
        if self.covered <= rows.old:
            if self.covered < rows.old:
                self.cover(rows, rows.old)
            self.news = self.runs.size
            if self.covered < rows.visible:
                self.cover(rows, rows.visible)

    @cython.cfunc
    def newest_runs(self, keys: Codes, count: Word, runs: Words) -> cython.void:
        self.table.number(keys, count, runs, False)
        i: Word
        for i in range(count):
            runs[i] = self.heads.items[runs[i] + 1]
        touch(self.runs, runs, count)

    @cython.cfunc
    def cover(self, rows: Rows, end: Word) -> cython.void:
        """Add the rows up to `end`, by a counting sort on their keys."""
        numbers: Buffer = Buffer()
        numbers.extend(end - self.covered)
        keys: Word = self.count_keys(rows, numbers)
        others: Buffer = buffer_of(self.others)
        first: Word = self.runs.extend(RUN_ENTRIES * keys + others.size * numbers.size)
        free: Word = first
        runs: Codes = self.runs.items
        i: Word
        j: Word
        for i in range(numbers.size):
            key: Word = numbers.words[i]
            run: Word = self.heads.items[key]
            if run < first:
                runs[free + RUN_PREVIOUS] = run
                run = self.heads.items[key] = free
                free += RUN_ENTRIES + others.size * self.pending.items[key]
                self.pending.items[key] = 0
            entry: Word = run + RUN_ENTRIES + others.size * runs[run + RUN_LENGTH]
            runs[run + RUN_LENGTH] += 1
            row: Word = (self.covered + i) * rows.width
            for j in range(others.size):
                runs[entry + j] = rows.codes.items[row + others.words[j]]
        self.covered = end

    @cython.cfunc
    def count_keys(self, rows: Rows, numbers: Buffer) -> Word:
        """Number the keys of the rows to come, and fill `pending`. Give how many keys they have."""
        columns: Buffer = buffer_of(self.columns)
        batch: Buffer = Buffer()
        batch.extend(min(BATCH, numbers.size))
        rows.keys.size = 0
        rows.keys.extend(batch.size * columns.size)
        keys: Word = 0
        done: Word = 0
        i: Word
        while done < numbers.size:
            count: Word = min(BATCH, numbers.size - done)
            start: Word = (self.covered + done) * rows.width
            project(rows.keys.items, rows.codes.items, start, rows.width, count, columns)
            self.table.number(rows.keys.items, count, batch.words, True)
            self.heads.extend(self.table.count + 1 - self.heads.size)
            self.pending.extend(self.table.count + 1 - self.pending.size)
            for i in range(count):
                key: Word = batch.words[i] + 1
                numbers.words[done + i] = key
                keys += not self.pending.items[key]
                self.pending.items[key] += 1
            done += count
        return keys


@cython.cfunc
def buffer_of(items: list[int]) -> Buffer:
    buffer: Buffer = Buffer()
    for item in items:
        buffer.push(item)
    return buffer


def constant(code: int) -> int:
    """The operand that stands for a code. Any other operand is the number of a column."""
    return code - SIGN_BIT


@cython.cfunc
@cython.exceptval(check=False)
def project(
    target: Codes, source: Codes, start: Word, width: Word, count: Word, operands: Buffer
) -> cython.void:
    """Write a row of operands for each of `count` rows."""
    size: Word = operands.size
    i: Word
    j: Word
    for j in range(size):
        operand: Word = operands.words[j]
        if operand < 0:
            for i in range(count):
                target[size * i + j] = operand + SIGN_BIT
        else:
            for i in range(count):
                target[size * i + j] = source[start + width * i + operand]
