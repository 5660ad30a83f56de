"""Tables, and the space that holds those of a program.

A table is one array: the call's variant, then the answers in the order in which they were found.
An answer is a header and the variant of the values of the call's variables. Under modes those are
its key, and the values of the moded arguments follow; a better answer is appended, and the one
that it replaces is marked.

An incomplete table is seen only by its own evaluation, so two tables may have the same variant.
A complete one never changes: it is only discarded, and those who are reading it read on.
"""

from typing import Any, Final

import cython

from logic.engine.cells import NO_CELL, OPAQUE, Cell, first_argument, functor, number_of
from logic.engine.convert import forget_variables, to_term
from logic.engine.errors import resource_error
from logic.engine.heap import Heap
from logic.engine.opcodes import LAST_REDEFINITION
from logic.engine.program import Predicate, Program
from logic.engine.reclaim import Census, Keeper
from logic.engine.symbols import Symbols
from logic.engine.tabling.freshness import OUTSIDE, Watch
from logic.engine.tabling.variants import Variant, hash_run, same_run
from logic.engine.words import Buffer, Word, Words, allocate, copy_words, release, resize
from logic.syntax.terms import Term

INCOMPLETE: Final = 0
COMPLETE: Final = 1
DISCARDED: Final = 2

# An answer's header is the size of its key above its whole size, which counts the header.
SIZE_BITS: Final = (1 << 31) - 1
REPLACED: Final = 1 << 31

# How a table with modes joins two answers that have the same key.
NO_MODES: Final = 0
KEEP_FIRST: Final = 1
KEEP_LEAST: Final = 2
KEEP_GREATEST: Final = 3
BY_GOAL: Final = 4

TABLE_WORDS: Final = 32  # about what a table takes besides its array
SPARE_WORDS: Final = 4
LEAST_SWEEP: Final = 1 << 20
LOW_HALF: Final = (1 << 32) - 1
VACATED: Final = -1


@cython.final
@cython.cclass
class Slots:
    """An open-addressed hash index. A word is 0, VACATED, or a hash above a number."""

    words: Words
    size: Word
    used: Word

    def __init__(self, size: Word) -> None:
        self.words = allocate(size)
        self.size, self.used = size, 0

    def __dealloc__(self) -> None:
        release(self.words)

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_full(self) -> cython.bint:
        """Whether adding a number will double it."""
        return 8 * self.used >= 5 * self.size

    @cython.cfunc
    @cython.exceptval(check=False)
    def replace(self, hashed: Word, old: Word, new: Word) -> cython.void:
        slot: Word = first_slot(self, hashed)
        while self.words[slot] != hashed << 32 | old:
            slot = next_slot(self, slot)
        self.words[slot] = hashed << 32 | new

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add(self, hashed: Word, number: Word) -> Word:
        if self.is_full():
            old: Words = self.words
            self.words = allocate(2 * self.size)
            self.size *= 2
            slot: Word
            for slot in range(self.size // 2):
                if old[slot] > 0:
                    self._put(old[slot])
            release(old)
        self._put(hashed << 32 | number)
        self.used += 1
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _put(self, word: Word) -> cython.void:
        slot: Word = first_slot(self, word >> 32)
        while self.words[slot] > 0:
            slot = next_slot(self, slot)
        self.words[slot] = word


@cython.cfunc
@cython.inline
def first_slot(slots: Slots, hashed: Word) -> Word:
    return hashed * slots.size >> 31


@cython.cfunc
@cython.inline
def next_slot(slots: Slots, slot: Word) -> Word:
    return (slot + 1) & (slots.size - 1)


@cython.final
@cython.cclass
class Declaration:
    """A tabled predicate."""

    number: Word  # the first word of its calls' variants
    predicate: Predicate
    modes: list[Any]  # for each argument None, or a mode as '$join_answers'/4 takes it
    moded: list[Any]  # those that are not None
    joins: list[Any]  # the predicates that its modes call
    joining: Word
    valid_from: Word  # its tables that were born before this generation are stale
    examined: Word  # the last redefinition that `valid_from` takes into account

    def __init__(
        self, number: Word, predicate: Predicate, modes: list[Any], joins: list[Any]
    ) -> None:
        self.number, self.predicate, self.modes, self.joins = number, predicate, modes, joins
        self.moded = [mode for mode in modes if mode is not None]
        self.valid_from = self.examined = 0
        self.joining = BY_GOAL if self.moded else NO_MODES
        if self.moded == ["first"]:
            self.joining = KEEP_FIRST
        elif self.moded in (["min"], ["max"]):
            self.joining = KEEP_LEAST if self.moded == ["min"] else KEEP_GREATEST


@cython.final
@cython.no_gc
@cython.cclass
class Table:
    declaration: Declaration
    words: Words
    size: Word
    capacity: Word
    start: Word  # of the answers
    hashed: Word
    state: Word
    position: Word  # among its evaluation's subgoals, while it is one
    evaluation: Word  # the number of the one that made it
    query: Word  # the number of the only one that may use it, or 0
    birth: Word  # the generation at which its evaluation began
    checked: Word  # the last generation at which it was found fresh
    reads: Any
    handle: Cell  # stands for it in the choice points of those who read it

    def __dealloc__(self) -> None:
        release(self.words)

    def __repr__(self) -> str:
        return f"<table>({id(self):#x})"

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def drop_replaced(self) -> Word:
        at: Word = self.start
        end: Word = self.size
        self.size = at
        while at < end:
            size: Word = self.words[at] & SIZE_BITS
            if not self.words[at] & REPLACED:
                copy_words(self.words, self.size, self.words, at, size)
                self.size += size
            at += size
        return 0

    @cython.cfunc
    def index_answers(self, symbols: Symbols) -> Slots:
        """An index from the hash of a key to the position of its answer."""
        index: Slots = Slots(32)
        at: Word = self.start
        while at < self.size:
            if not self.words[at] & REPLACED:
                index.add(hash_run(symbols, self.words, at + 1, self.words[at] >> 32), at)
            at += self.words[at] & SIZE_BITS
        return index

    @cython.cfunc
    def has_handle(self, symbols: Symbols) -> cython.bint:
        return self.handle != NO_CELL and symbols.objects[number_of(self.handle)] is self

    @cython.cfunc
    def as_cell(self, heap: Heap) -> Cell:
        if not self.has_handle(heap.symbols):
            self.handle = heap.new_object(self, OPAQUE)
        return self.handle

    @cython.ccall
    def goal(self, program: Program) -> Any:
        """The call that it answers, as a Python value, qualified unless it is in `user`."""
        heap: Heap = program.workspace
        heap.top = 1
        variant: Variant = Variant()
        variant.position = 1
        predicate: Predicate = self.declaration.predicate
        call: Cell = heap.new_compound(functor(program.user.atom, predicate.arity))
        i: Word
        for i in range(predicate.arity):
            is_key: cython.bint = self.declaration.modes[i] is None
            cell: Cell = variant.read(heap, self.words) if is_key else heap.new_variable()
            heap.words[first_argument(call) + i] = cell
        forget_variables(heap)
        goal = (
            Term(predicate.name, *to_term(heap, call).args) if predicate.arity else predicate.name
        )
        forget_variables(heap)
        return goal if predicate.module is program.user else Term(":", predicate.module.name, goal)


@cython.cclass
class Space(Keeper):
    """A program's tables. They have the stack limit for their own; what is complete gives way."""

    program: Program
    watch: Watch
    declarations: dict[Any, Any]  # Predicate -> Declaration
    tables: list[Table]  # the discarded ones too, until the next sweep
    index: Slots  # from the hash of a variant to a place in `tables`, counted from 1
    still_read: list[Table]  # swept tables that a choice point may hold
    evaluations: set[Any]  # the numbers of those under way
    numbers: Word  # the last one given to a declaration, a query or an evaluation
    used: Word  # words, those of the evaluations under way included
    sweep_at: Word
    borrowed: Word  # the words of the atoms and objects that only tables held at the last census

    @cython.ccall
    def new_number(self) -> Word:
        self.numbers += 1
        return self.numbers

    @cython.cfunc
    def show(self, census: Census) -> None:
        symbols: Symbols = self.program.symbols
        table: Table
        self.still_read = [table for table in self.still_read if table.has_handle(symbols)]
        known: bytes = bytes(census.atoms)
        size: Word = -census.object_bytes
        for table in self.tables + self.still_read:
            census.scan(table.words, table.size)
        number: Word
        for number in range(len(known)):
            if census.atoms[number] and not known[number] and symbols.names[number] is not None:
                size += len(symbols.names[number])
        self.borrowed = (size + census.object_bytes) // 8

    def held_bytes(self) -> int:
        return 8 * self.used

    @cython.cfunc
    def find(self, run: Buffer, hashed: Word, query: Word, evaluation: Word) -> Table | None:
        """The table for a variant that this evaluation of this query may use."""
        index: Slots = self.index
        slot: Word = first_slot(index, hashed)
        while index.words[slot]:
            if index.words[slot] >> 32 == hashed:
                table: Table = self.tables[(index.words[slot] & LOW_HALF) - 1]
                if (
                    table.state != DISCARDED
                    and table.start == run.size
                    and same_run(self.program.symbols, run.words, table.words, 0, run.size)
                ):
                    if table.evaluation == evaluation:
                        return table
                    if table.state == COMPLETE:
                        if table.query in (0, query) and self.is_fresh(table):
                            return table
                        table.state = DISCARDED
                if table.state == DISCARDED:
                    index.words[slot] = VACATED
            slot = next_slot(index, slot)
        return None

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def is_fresh(self, table: Table) -> cython.bint:
        """Whether nothing that a complete table stands on has changed."""
        program: Program = self.program
        if table.checked == program.store.generation:
            return True
        declaration: Declaration = table.declaration
        redefinition: Word = program.store.words[LAST_REDEFINITION]
        if redefinition > max(table.birth, declaration.examined):
            start = [declaration.predicate, *declaration.joins]
            latest: Word = self.watch.last_redefinition(program, start)
            declaration.valid_from = max(declaration.valid_from, latest)
            declaration.examined = redefinition
        if max(declaration.valid_from, self.watch.last_change(program, table.reads)) > table.birth:
            return False
        table.checked = program.store.generation
        return True

    @cython.cfunc
    def create(self, declaration: Declaration, run: Buffer, hashed: Word) -> Table:
        """An incomplete table, for which `take` has been asked."""
        table: Table = Table.__new__(Table)
        table.capacity = run.size + SPARE_WORDS
        table.words = allocate(table.capacity)
        copy_words(table.words, 0, run.words, 0, run.size)
        table.declaration, table.hashed, table.state = declaration, hashed, INCOMPLETE
        table.start = table.size = run.size
        table.handle, table.query, table.reads = NO_CELL, 0, 0
        self.tables.append(table)
        self.index.add(hashed, len(self.tables))
        return table

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def take(self, count: Word) -> Word:
        """Account for more words, making room if need be."""
        limit: Word = self.program.stack_limit // 8 - self.borrowed
        if self.used + count > min(limit, self.sweep_at):
            self.sweep()
            if self.used + count > limit:
                table: Table
                for table in self.tables:
                    if table.evaluation not in self.evaluations:
                        table.state = DISCARDED
                count_before: Word = len(self.tables)
                self.sweep()
                if len(self.tables) < count_before:  # what they held is gone with them
                    limit += self.borrowed
                self.borrowed = 0
            if self.used + count > limit - limit // 16:  # or it would do little but sweep
                raise resource_error("private_table_space")
        self.used += count
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def reserve(self, table: Table, count: Word) -> Word:
        """Make room for more words in an incomplete table."""
        capacity: Word = table.size + (table.size - table.start) // 2 + count
        self.take(capacity - table.capacity)
        table.words = resize(table.words, capacity)
        table.capacity = capacity
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def publish(self, table: Table, reads: Any, query: Word) -> Word:
        """Make a table complete."""
        table.state, table.reads = COMPLETE, reads
        table.query = query if reads & OUTSIDE else 0
        if table.capacity > table.size + SPARE_WORDS:
            table.words = resize(table.words, table.size)
            self.used -= table.capacity - table.size
            table.capacity = table.size
        return 0

    @cython.ccall
    def sweep(self) -> None:
        """Free the tables that are discarded or stale."""
        kept: list[Table] = []
        index: Slots = Slots(16)
        freed: Word = 0
        table: Table
        for table in self.tables:
            if table.evaluation in self.evaluations or (
                table.state == COMPLETE and self.is_fresh(table)
            ):
                kept.append(table)
                if table.state != DISCARDED:
                    index.add(table.hashed, len(kept))
                continue
            freed += TABLE_WORDS + table.capacity
            if table.has_handle(self.program.symbols):
                self.still_read.append(table)
                self.program.symbols.pressure += 8 * table.capacity
        self.tables, self.index = kept, index
        self.used -= freed
        self.sweep_at = 2 * self.used + LEAST_SWEEP

    @cython.ccall
    def abolish(self, table: Table) -> None:
        """Discard a table: at once, or if its evaluation is under way, when that has ended."""
        if table.evaluation in self.evaluations:
            table.birth = table.checked = -1
        else:
            table.state = DISCARDED


@cython.ccall
def space_of(program: Program) -> Space:
    space: Space | None = program.states.get(Space)
    if space is None:
        space = program.states[Space] = Space()
        space.program, space.watch = program, program.state(Watch)
        space.declarations, space.evaluations = {}, set()
        space.tables, space.still_read, space.index = [], [], Slots(16)
        space.numbers = space.used = space.borrowed = 0
        space.sweep_at = LEAST_SWEEP
    return space
