"""Clauses in bulk, and taking a program's clauses back to an earlier generation."""

from typing import Any, Final

import cython

from logic.engine.cells import NIL, TRUE, Cell, first_argument
from logic.engine.clauses import add_clause, erase
from logic.engine.convert import forget_variables, to_cell
from logic.engine.heap import Heap
from logic.engine.indexes import chain_for
from logic.engine.layout import (
    BIRTH,
    CHAIN_HEAD,
    CHAIN_LIVE,
    CHANGED,
    CLAUSE_COUNT,
    CLAUSES,
    DEATH,
    INDEX_NEXT,
    INDEXES,
    NEVER,
    NODE_BACK,
    NODE_NEXT,
)
from logic.engine.program import Predicate, Program
from logic.engine.signals import let_others_run
from logic.engine.store import Store
from logic.engine.words import Buffer, Word, Words

ROWS_BETWEEN_SIGNALS: Final = 1 << 16


def add_rows(program: Program, predicate: Predicate, rows: list[Any]) -> None:
    """Add a fact for each row, a tuple of the predicate's arity."""
    heap: Heap = Heap(program.symbols, program.stack_limit // 8)
    number: Word
    for number in range(len(rows)):
        if number % ROWS_BETWEEN_SIGNALS == 0:
            let_others_run()
        add_clause(program, heap, predicate, _head(heap, predicate, rows[number]), TRUE, False, 0)


def add_rule(program: Program, predicate: Predicate, parts: Any, position: Word) -> Word:
    """Add a clause that is given as `decode` gives it."""
    heap: Heap = program.workspace
    head: Cell = _head(heap, predicate, tuple(parts[:-1]))
    body: Cell = to_cell(heap, parts[-1])
    forget_variables(heap)
    return add_clause(program, heap, predicate, head, body, False, position)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _head(heap: Heap, predicate: Predicate, row: tuple[Any, ...]) -> Cell:
    heap.top = 1
    forget_variables(heap)
    if len(row) != predicate.arity:
        raise ValueError(f"{predicate.indicator} cannot take {len(row)} values")
    if not predicate.arity:
        return NIL
    head: Cell = heap.new_compound(predicate.functor)
    place: Word
    for place in range(predicate.arity):
        cell: Cell = to_cell(heap, row[place])
        heap.words[first_argument(head) + place] = cell
    return head


def touch(program: Program, predicate: Predicate) -> None:
    """Move a predicate's generation, as a change to its clauses does."""
    program.store.generation += 1
    program.store.words[predicate.record + CHANGED] = program.store.generation


def changed_since(program: Program, generation: Word) -> list[Predicate]:
    store: Words = program.store.words
    predicate: Predicate
    changed = []
    for predicate in program.predicates:
        if store[predicate.record + CHANGED] > generation:
            changed.append(predicate)
    return changed


def born_since(program: Program, predicate: Predicate, generation: Word) -> list[int]:
    """The clauses added after a generation, which lie at the two ends of the chain."""
    store: Words = program.store.words
    first: Word = store[predicate.record + CLAUSES + CHAIN_HEAD]
    found = []
    clause: Word = first
    while clause and (store[clause + BIRTH] > generation or store[clause + DEATH] != NEVER):
        if store[clause + BIRTH] > generation and store[clause + DEATH] == NEVER:
            found.append(clause)
        clause = store[clause + NODE_NEXT]
    if clause:
        clause = store[first + NODE_BACK]
        while store[clause + BIRTH] > generation:
            if store[clause + DEATH] == NEVER:
                found.append(clause)
            clause = store[clause + NODE_BACK]
    return found


def go_back(
    program: Program, predicates: list[Predicate], generation: Word, spared: Any = ()
) -> None:
    """Give predicates the clauses that they had at a generation, one of the `Checkpoints`.

    Clauses born in one of the `spared` ranges of generations stay.
    """
    predicate: Predicate
    clause: Word
    for predicate in predicates:
        for clause in born_since(program, predicate, generation):
            birth = program.store.words[clause + BIRTH]
            if not (spared and any([birth in span for span in spared])):  # noqa: C419 - no closure
                erase(program, predicate.record, clause)
    records = {predicate.record for predicate in predicates}
    store: Store = program.store
    erased: Buffer = program.erased
    kept: Word = 0
    i: Word
    for i in range(0, erased.size, 2):
        record: Word = erased.words[i]
        clause = erased.words[i + 1]
        was_alive = store.words[clause + BIRTH] <= generation < store.words[clause + DEATH]
        if was_alive and record in records:
            _revive(program, record, clause)
        else:
            erased.words[kept], erased.words[kept + 1] = record, clause
            kept += 2
    erased.size = kept
    for predicate in predicates:
        touch(program, predicate)
        if predicate.code:
            program.unlink(predicate)


@cython.cfunc
def _revive(program: Program, record: Word, clause: Word) -> None:
    """An erased clause is still on its chains, but may lie before their first live node."""
    store: Store = program.store
    store.words[clause + DEATH] = NEVER
    store.words[record + CLAUSE_COUNT] += 1
    chain: Word = record + CLAUSES
    index: Word = store.words[record + INDEXES]
    while True:
        store.words[chain + CHAIN_LIVE] = store.words[chain + CHAIN_HEAD]
        if not index:
            return
        chain = chain_for(program, index, clause)
        index = store.words[index + INDEX_NEXT]
