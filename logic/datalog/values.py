"""Constants as 32-bit codes. Two codes are equal exactly when their terms are identical.

An integer below 2 ** 30 is its own code. Any other constant is numbered from there up, and has an
entry: its kind, and a word that holds the integer, the bits of the float, or a place in `terms`.
"""

from collections.abc import Callable
from struct import pack, unpack
from sys import getsizeof
from typing import Any, Final

import cython
import numpy as np

from logic.datalog.hashing import BATCH, HALF_MASK, Codes, Memory, Table, Vector, signed
from logic.datalog.storage import Rows
from logic.engine.cells import (
    FLOAT,
    INTEGER,
    Cell,
    deref,
    is_small,
    pointer,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.heap import Heap
from logic.engine.images import load_image
from logic.engine.layout import (
    CHAIN_LIVE,
    CHANGED,
    CLAUSES,
    CODE_OF,
    DEATH,
    IMAGE,
    NEVER,
    NODE_NEXT,
    POSITION,
    image_size,
)
from logic.engine.program import Predicate, Program
from logic.engine.words import Buffer, Word, Words
from logic.syntax.terms import String, Term, Var

LEAST_CODE: Final = -(1 << 31)
FIRST_ENTRY: Final = 1 << 30
NO_CODE: Final = (1 << 31) - 1
WIDE: Final = 0
REAL: Final = 1
OTHER: Final = 2
ENTRY_SIZE: Final = 3
TERM_BYTES: Final = 120  # about what the list, the dictionary and a key take for one term
LEAST_WORD = -(2**63)


@cython.final
@cython.cclass
class Values:
    memory: Memory
    entries: Vector
    numbers: Table  # the entries of the numbers
    number_codes: Vector  # by their place in that table
    terms: list[Any]
    term_codes: dict[Any, Any]
    key: Vector
    found: Buffer

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.entries = Vector(memory)
        self.numbers = Table(memory, ENTRY_SIZE)
        self.number_codes = Vector(memory)
        self.terms = []
        self.term_codes = {}
        self.key = Vector(memory, ENTRY_SIZE)
        self.found = Buffer()

    def __len__(self) -> int:
        return self.entries.size // ENTRY_SIZE

    @cython.ccall
    def code(self, term: Any) -> Word:
        """The code of a term as the engine gives it, or NO_CODE if it has a variable."""
        key = term
        if type(term) is int and LEAST_WORD <= term < -LEAST_WORD:
            return self.number_code(WIDE, term)
        if type(term) is float:
            return self.number_code(REAL, unpack("q", pack("d", term))[0])
        if type(term) is not str:
            key = _identity(term)
            if key is None:
                return NO_CODE
        known: Word = self.term_codes.get(key, NO_CODE)
        if known != NO_CODE:
            return known
        size: Word = len(term) if type(term) is str else getsizeof(term, 0) + 32 * len(key)
        self.memory.take(TERM_BYTES + size)
        code: Word = self.enter(OTHER, len(self.terms))
        self.terms.append(term)
        self.term_codes[key] = code
        return code

    @cython.cfunc
    def number_code(self, kind: Word, word: Word) -> Word:
        if kind == WIDE and LEAST_CODE <= word < FIRST_ENTRY:
            return word
        _write_entry(self.key.items, 0, kind, word)
        self.numbers.number(self.key.items, 1, self.found.words, True)
        place: Word = self.found.words[0]
        if place >= self.number_codes.size:
            self.number_codes.extend(place + 1 - self.number_codes.size)
        if not self.number_codes.items[place]:
            self.number_codes.items[place] = self.enter(kind, word)
        return self.number_codes.items[place]

    @cython.cfunc
    def enter(self, kind: Word, word: Word) -> Word:
        at: Word = self.entries.extend(ENTRY_SIZE)
        _write_entry(self.entries.items, at, kind, word)
        return FIRST_ENTRY + at // ENTRY_SIZE

    @cython.cfunc
    def code_of_cell(self, heap: Heap, cell: Cell) -> Word:
        if tag(cell) == INTEGER:
            return self.number_code(WIDE, small_value(cell))
        if tag(cell) == FLOAT:
            high: Word = small_value(heap.words[target(cell)])
            return self.number_code(REAL, high << 32 | small_value(heap.words[target(cell) + 1]))
        return self.code(to_term(heap, cell))

    @cython.cfunc
    def cell(self, heap: Heap, code: Word) -> Cell:
        if code < FIRST_ENTRY:
            return small(code)
        word: Word = _word(self, code)
        if _kind(self, code) == WIDE and is_small(word):
            return small(word)
        if _kind(self, code) != REAL:
            return to_cell(heap, self.term(code))
        at: Word = heap.claim(2)
        heap.words[at] = small(word >> 32)
        heap.words[at + 1] = small(word & HALF_MASK)
        return pointer(at, FLOAT)

    @cython.ccall
    def term(self, code: Word) -> Any:
        if code < FIRST_ENTRY:
            return code
        word: Word = _word(self, code)
        if _kind(self, code) != REAL:
            return word if _kind(self, code) == WIDE else self.terms[word]
        return unpack("d", pack("q", word))[0]

    def encode_numbers(self, column: Any) -> Any:
        """The codes of an array of int64 or of float64."""
        kind: Word = REAL if column.dtype == np.float64 else WIDE
        if kind == WIDE and ((column >= LEAST_CODE) & (column < FIRST_ENTRY)).all():
            return column.astype(np.int32)
        words = column.view(np.int64)
        codes: Vector = Vector(self.memory, len(column))
        high: Vector = _vector_of(self.memory, words >> 32)
        low: Vector = _vector_of(self.memory, words.astype(np.int32))
        i: Word
        for i in range(codes.size):
            word: Word = cython.cast(Word, high.items[i]) << 32 | low.items[i] & HALF_MASK
            codes.items[i] = self.number_code(kind, word)
        return codes.array[: codes.size]

    def encode_terms(self, items: list[Any], normal: Callable[[Any], Any]) -> Any:
        """The codes of Python values. `normal` gives the term that an unusual one stands for."""
        codes: Vector = Vector(self.memory, len(items))
        i: Word
        for i in range(codes.size):
            item = items[i]
            is_plain = type(item) is str or type(item) is int or type(item) is float
            codes.items[i] = self.code(item if is_plain else normal(item))
        return codes.array[: codes.size]

    def decode_numbers(self, codes: Any) -> Any:
        """An array of int64 or of float64, or None if the codes are not all of one such kind."""
        words = codes.astype(np.int64)
        entered = codes >= FIRST_ENTRY
        table = self.entries.array[: self.entries.size].reshape(-1, ENTRY_SIZE)
        kinds, high, low = table[codes[entered] - FIRST_ENTRY].T
        words[entered] = high.astype(np.int64) << 32 | low.astype(np.uint32)
        if (kinds == WIDE).all():
            return words
        return words.view(np.float64) if entered.all() and (kinds == REAL).all() else None

    def distinct(self, codes: Any) -> tuple[list[Any], Any]:
        """The different terms of an array of codes, and for each code its place among them."""
        table: Table = Table(self.memory, 1)
        places: Vector = _vector_of(self.memory, codes)
        terms: list[Any] = []
        i: Word
        for i in range(places.size):
            self.key.items[0] = places.items[i]
            table.number(self.key.items, 1, self.found.words, True)
            if self.found.words[0] == len(terms):
                terms.append(self.term(places.items[i]))
            places.items[i] = self.found.words[0]
        return terms, places.array[: places.size]


@cython.cfunc
def _vector_of(memory: Memory, array: Any) -> Vector:
    vector: Vector = Vector(memory, len(array))
    vector.array[: len(array)] = array
    return vector


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _write_entry(entries: Codes, at: Word, kind: Word, word: Word) -> cython.void:
    entries[at] = kind
    entries[at + 1] = word >> 32
    entries[at + 2] = signed(word)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _kind(values: Values, code: Word) -> Word:
    return values.entries.items[(code - FIRST_ENTRY) * ENTRY_SIZE]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _word(values: Values, code: Word) -> Word:
    at: Word = (code - FIRST_ENTRY) * ENTRY_SIZE
    high: Word = values.entries.items[at + 1]
    return high << 32 | values.entries.items[at + 2] & HALF_MASK


def _identity(term: Any) -> tuple[Any, ...] | None:
    """A key that tells apart what `==/2` does, such as f(1) and f(1.0); None for an open term."""
    parts: list[Any] = []
    pending = [term]
    while pending:
        part = pending.pop()
        kind = type(part)
        if kind is Var:
            return None
        if kind is Term or kind is list:
            inner = part.args if kind is Term else part
            parts += (kind, part.name if kind is Term else "", len(inner))
            pending += inner
        elif kind is float:
            parts += (kind, part.hex())
        elif kind in (str, String, int) or kind.__module__ == "fractions":
            parts += (kind, part)
        else:
            parts += (object, id(part))
    return tuple(parts)


@cython.ccall
def last_change(program: Program, predicate: Predicate) -> Word:
    return program.store.words[predicate.record + CHANGED]


@cython.ccall
def read_facts(values: Values, program: Program, predicate: Predicate, rows: Rows) -> list[int]:
    """Add a predicate's ground facts to `rows`, and give its other clauses.

    Rows that are two columns wider than the predicate also get each fact's file number and line.
    """
    heap: Heap = program.workspace
    store: Words = program.store.words
    batch: Vector = Vector(values.memory, BATCH * rows.width)
    absent: Buffer = Buffer()
    absent.extend(BATCH)
    others: list[int] = []
    count: Word = 0
    j: Word
    clause: Word = store[predicate.record + CLAUSES + CHAIN_LIVE]
    while clause:
        if store[clause + DEATH] == NEVER:
            at: Word = count * rows.width
            is_ground: cython.bint = store[clause + CODE_OF] < 0
            if is_ground:
                heap.top = 1
                root: Word = load_image(heap, store, clause + IMAGE, image_size(store, clause))
                for j in range(predicate.arity):
                    code: Word = values.code_of_cell(heap, deref(heap.words, heap.words[root + j]))
                    batch.items[at + j] = code
                    is_ground = is_ground and code != NO_CODE
            if rows.width > predicate.arity:
                batch.items[at + predicate.arity] = store[clause + POSITION] >> 32
                batch.items[at + predicate.arity + 1] = signed(store[clause + POSITION])
            count += is_ground
            if not is_ground:
                others.append(clause)
        clause = store[clause + NODE_NEXT]
        if count == BATCH or not clause:
            rows.sift(batch.items, count, absent.words, True)
            count = 0
    forget_variables(heap)
    return others
