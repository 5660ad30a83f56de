"""Sets of rows of 32-bit codes, and indexes on them.

Rows are only ever appended, so the rounds of a fixed point are ranges: those before `old` were
known before the last round, those up to `visible` are its news, and the rest are being derived.
All work is done a batch at a time, which lets the cache misses of many rows overlap.
"""

from typing import Any, Final

import cython

from logic.datalog.hashing import (
    BATCH,
    HASH_MASK,
    MOST_ITEMS,
    MULTIPLIER,
    SIGN_BIT,
    Codes,
    Memory,
    Table,
    Vector,
    copy_codes,
    hash_key,
    home_of,
    seek,
    signed,
    touch,
)
from logic.engine.words import Buffer, Word, Words

SPARSEST_RANGE: Final = 4  # codes for each row, of an index that does without hashing
BLOCK_BITS: Final = 5
RUN_PREVIOUS: Final = 0
RUN_LENGTH: Final = 1
RUN_ENTRIES: Final = 2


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
        copy_codes(keys, width * i, rows, width * i, width)
        if width:
            keys[width * i + width - 1] >>= BLOCK_BITS
        places[i] = home_of(keys, width * i, width, bits)
    touch(table.slots, places, count)
    found: Word = 0
    blocks: Word = 0
    for i in range(count):
        place: Word = seek(table, keys, width * i, places[i], width)
        last: Word = rows[width * i + width - 1] if width else 0
        bit: Word = signed(cython.cast(Word, 1) << (last & ((1 << BLOCK_BITS) - 1)))
        block: Word = slots[place + width]
        absent[found] = i
        found += not block & bit
        if add:
            copy_codes(slots, place, keys, width * i, width)
            slots[place + width] = block | bit
            blocks += not block
    if add:
        codes: Codes = relation.codes.items
        end: Word = relation.codes.size
        for i in range(found):
            copy_codes(codes, end + width * i, rows, width * absent[i], width)
        relation.codes.size += found * width
        relation.size += found
        table.count += blocks
    return found


@cython.final
@cython.cclass
class Sieve:
    """A bit for the hash of each row of a finished relation. It is small enough for the cache, and
    tells without a branch that most absent rows are absent."""

    width: Word
    bits: Word
    marks: Vector

    def __init__(self, rows: Rows) -> None:
        self.width = rows.width
        self.bits = (16 * (rows.size + 2) - 1).bit_length()
        self.marks = Vector(rows.memory, cython.cast(Word, 1) << (self.bits - 5))
        i: Word
        for i in range(rows.size):
            bit: Word = hash_key(rows.codes.items, i * self.width, self.width, self.bits)
            self.marks.items[bit >> 5] |= signed(cython.cast(Word, 1) << (bit & 31))

    @cython.cfunc
    @cython.exceptval(check=False)
    def candidates(self, rows: Codes, count: Word, chosen: Words) -> Word:
        """List which rows of a batch may be in the relation, and move them to its front."""
        if self.width == 2:
            return _candidates(self, rows, count, chosen, 2)
        return _candidates(self, rows, count, chosen, self.width)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _candidates(sieve: Sieve, rows: Codes, count: Word, chosen: Words, width: Word) -> Word:
    marks: Codes = sieve.marks.items
    bits: Word = sieve.bits
    found: Word = 0
    i: Word
    for i in range(count):
        bit: Word = hash_key(rows, width * i, width, bits)
        chosen[found] = i
        found += marks[bit >> 5] >> (bit & 31) & 1
    for i in range(found):
        copy_codes(rows, width * i, rows, width * chosen[i], width)
    return found


@cython.final
@cython.cclass
class Index:
    """For each value of some columns, the other columns of its rows.

    The rows that one refresh adds under a key lie together as a run, which points to the key's run
    before. A finished relation thus has one run a key, and a growing one needs no moving. Runs
    from address `news` on hold the rows of the last round.

    While the keys are single codes that lie close together, `span` of them from `low` on, a key's
    number is its place in that range, and the table is not used.
    """

    columns: list[int]
    others: list[int]
    table: Table
    heads: Vector  # by the key's number plus one; 0 is the address of no run
    pending: Vector  # likewise, how many rows are about to be added
    runs: Vector
    numbers: Vector  # of the keys of those rows, plus one
    covered: Word
    news: Word
    low: Word
    span: Word

    def __init__(self, memory: Memory, width: Word, columns: tuple[int, ...]) -> None:
        self.columns = list(columns)
        self.others = [column for column in range(width) if column not in columns]
        self.table = Table(memory, len(columns))
        self.heads = Vector(memory, 1)
        self.pending = Vector(memory, 1)
        self.runs = Vector(memory, RUN_ENTRIES)
        self.numbers = Vector(memory)
        self.covered = self.news = self.low = self.span = 0

    @cython.cfunc
    def refresh(self, rows: Rows) -> cython.void:
        if self.covered <= rows.old:
            if self.covered < rows.old:
                self.cover(rows, rows.old)
            self.news = self.runs.size
            if self.covered < rows.visible:
                self.cover(rows, rows.visible)

    @cython.cfunc
    def number(self, keys: Codes, count: Word, numbers: Words, add: cython.bint) -> cython.void:
        low: Word = self.low
        span: Word = self.span
        i: Word
        for i in range(count if span else 0):
            number: Word = keys[i] - low
            numbers[i] = number if (number >= 0) & (number < span) else -1
        if not span:
            self.table.number(keys, count, numbers, add)

    @cython.cfunc
    def choose_numbering(self, rows: Rows, end: Word) -> cython.void:
        """Before the rows up to `end` are added."""
        if self.table.width != 1 or (self.covered and not self.span):
            return
        column: Word = self.columns[0]
        low: Word = MOST_ITEMS
        high: Word = -SIGN_BIT
        i: Word
        for i in range(self.covered, end):
            low = min(low, rows.codes.items[i * rows.width + column])
            high = max(high, rows.codes.items[i * rows.width + column])
        if not self.covered and high - low < SPARSEST_RANGE * end:
            self.low, self.span = low, high - low + 1
        elif self.span and (low < self.low or high >= self.low + self.span):
            key: Vector = Vector(self.table.memory, 1)
            for i in range(self.span):  # in this order the table gives them the same numbers
                key.items[0] = self.low + i
                self.table.number(key.items, 1, self.table.memory.places.words, True)
            self.span = 0

    @cython.cfunc
    def newest_runs(self, keys: Codes, count: Word, runs: Words) -> cython.void:
        self.number(keys, count, runs, False)
        i: Word
        for i in range(count):
            runs[i] = self.heads.items[runs[i] + 1]
        touch(self.runs, runs, count)

    @cython.cfunc
    def cover(self, rows: Rows, end: Word) -> cython.void:
        """Add the rows up to `end`, by a counting sort on their keys."""
        self.choose_numbering(rows, end)
        numbers: Vector = self.numbers
        numbers.size = 0
        numbers.extend(end - self.covered)
        keys: Word = self.count_keys(rows, numbers)
        others: Buffer = buffer_of(self.others)
        width: Word = others.size
        first: Word = self.runs.extend(RUN_ENTRIES * keys + width * numbers.size)
        free: Word = first
        runs: Codes = self.runs.items
        heads: Codes = self.heads.items
        pending: Codes = self.pending.items
        is_dense: cython.bint = self.heads.size < 4 * numbers.size  # then runs go in key order
        i: Word
        j: Word
        for i in range(self.heads.size if is_dense else numbers.size):
            key: Word = i if is_dense else numbers.items[i]
            if pending[key] > 0:
                runs[free + RUN_PREVIOUS], runs[free + RUN_LENGTH] = heads[key], pending[key]
                heads[key] = free
                free += RUN_ENTRIES + width * pending[key]
                pending[key] = -heads[key] - RUN_ENTRIES  # now: where its next row goes, negated
        for i in range(numbers.size):
            entry: Word = -pending[numbers.items[i]]
            pending[numbers.items[i]] -= width
            row: Word = (self.covered + i) * rows.width
            for j in range(width):
                runs[entry + j] = rows.codes.items[row + others.words[j]]
        for i in range(self.heads.size if is_dense else numbers.size):
            pending[i if is_dense else numbers.items[i]] = 0
        self.covered = end
        if numbers.size > 1 << 16:
            self.numbers = Vector(self.table.memory)

    @cython.cfunc
    def count_keys(self, rows: Rows, numbers: Vector) -> Word:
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
            self.number(rows.keys.items, count, batch.words, True)
            self.heads.extend((self.span or self.table.count) + 1 - self.heads.size)
            self.pending.extend(self.heads.size - self.pending.size)
            for i in range(count):
                key: Word = batch.words[i] + 1
                numbers.items[done + i] = key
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
