"""The cursor over a predicate's stored clauses, which calls, `clause/2` and `retract/1` share.

The head's arguments are in the registers. For INSPECT and RETRACT the body follows, and then a
variable for the clause's reference, or `[]`. The cursor looks ahead to the next clause that may
match, so the last one leaves no choice point.
"""

from typing import Final

import cython

from logic.engine.cells import (
    NIL,
    OPAQUE,
    STRUCTURE,
    Cell,
    deref,
    functor_arity,
    is_variable,
    is_word,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.clauses import erase, reference_to
from logic.engine.compiler.procedures import compile_clause
from logic.engine.images import load_image
from logic.engine.indexes import SHORT_CHAIN, choose_index, key_of
from logic.engine.layout import (
    BIRTH,
    CHAIN_LIVE,
    CLAUSE_COUNT,
    CLAUSES,
    CODE_OF,
    CURSOR_GENERATION,
    CURSOR_KEYED,
    CURSOR_MODE,
    CURSOR_PREDICATE,
    CURSOR_SIZE,
    CURSOR_WILD,
    DEATH,
    FLAT_FACT,
    FUNCTOR,
    IMAGE,
    INDEX_ARGUMENTS,
    INDEX_DEPTH,
    INDEX_TABLE,
    INDEX_WILD,
    NEVER,
    NODE_CLAUSE,
    NODE_NEXT,
    NOT_COMPILED,
    PREVIOUS,
    READ_AT,
    SAVED,
    image_size,
    order_of,
)
from logic.engine.machine import Machine
from logic.engine.opcodes import AT_FAIL, AT_NEXT_CLAUSE, AT_PROCEED, WATCH
from logic.engine.program import Program
from logic.engine.store import find
from logic.engine.tabling.freshness import note_read
from logic.engine.unify import unify, unify_inline
from logic.engine.words import Word, Words

RUN: Final = 0
INSPECT: Final = 1
RETRACT: Final = 2

LOOK_AHEAD: Final = 64  # live clauses to skip before settling for a choice point
FILTERED_ARGUMENTS: Final = 8


@cython.cfunc
@cython.exceptval(-1, check=False)
def open_cursor(machine: Machine, record: Word, mode: Word) -> Word:
    """Start on the predicate's clauses, and set `machine.instruction` to carry on."""
    program: Program = machine.program
    store: Words = program.store.words
    if store[WATCH] and store[record + READ_AT] != store[WATCH] and mode != RETRACT:
        note_read(program, record)
    call: Words = machine.stack
    arity: Word = functor_arity(store[record + FUNCTOR])
    i: Word
    for i in range(arity):
        call[i] = deref(machine.words, call[i])
    keyed: Word = record + CLAUSES
    wild: Word = 0
    if store[record + CLAUSE_COUNT] > SHORT_CHAIN:
        index: Word = choose_index(program, record, machine.words, call, arity)
        store = program.store.words
        if index:
            arguments: Word = store[index + INDEX_ARGUMENTS]
            depth: Word = store[index + INDEX_DEPTH]
            key: Word = key_of(program, machine.words, 0, call, 0, arguments, depth)
            keyed = find(store, index + INDEX_TABLE, key)
            wild = _first_alive(store, index + INDEX_WILD)
    keyed = _first_alive(store, keyed) if keyed else 0
    return _advance(machine, record, mode, program.store.generation, keyed, wild, False)


@cython.cfunc
@cython.exceptval(-1, check=False)
def next_clause(machine: Machine) -> Word:
    """Go on with the cursor in the newest choice point."""
    stack: Words = machine.stack
    choice: Word = machine.choice
    record: Word = small_value(stack[choice + CURSOR_PREDICATE])
    mode: Word = small_value(stack[choice + CURSOR_MODE])
    i: Word
    for i in range(_width(machine.program.store.words, record, mode)):
        stack[i] = stack[choice + SAVED - CURSOR_SIZE - i]
    generation: Word = small_value(stack[choice + CURSOR_GENERATION])
    keyed: Word = small_value(stack[choice + CURSOR_KEYED])
    wild: Word = small_value(stack[choice + CURSOR_WILD])
    machine.barrier = stack[choice + PREVIOUS]
    return _advance(machine, record, mode, generation, keyed, wild, True)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _width(store: Words, record: Word, mode: Word) -> Word:
    return functor_arity(store[record + FUNCTOR]) + (0 if mode == RUN else 2)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _first_alive(store: Words, chain: Word) -> Word:
    node: Word = store[chain + CHAIN_LIVE]
    while node and store[store[node + NODE_CLAUSE] + DEATH] != NEVER:
        node = store[chain + CHAIN_LIVE] = store[node + NODE_NEXT]
    return node


@cython.cfunc
@cython.exceptval(-1, check=False)
def _advance(
    machine: Machine,
    record: Word,
    mode: Word,
    generation: Word,
    keyed: Word,
    wild: Word,
    resumed: cython.bint,
) -> Word:
    store: Words = machine.program.store.words
    arity: Word = functor_arity(store[record + FUNCTOR])
    keyed = _seek(machine, store, keyed, generation, arity, NEVER)
    if wild:
        wild = _seek(machine, store, wild, generation, arity, NEVER)
        if wild and (
            keyed == 0
            or order_of(store, store[wild + NODE_CLAUSE])
            < order_of(store, store[keyed + NODE_CLAUSE])
        ):
            keyed, wild = wild, keyed  # from here on the two chains play the same part
    clause: Word = store[keyed + NODE_CLAUSE] if keyed else 0
    if keyed:
        keyed = _seek(machine, store, store[keyed + NODE_NEXT], generation, arity, LOOK_AHEAD)
    choice: Word = machine.choice
    if keyed or wild:
        if not resumed:
            width: Word = _width(store, record, mode)
            choice = machine.push_choice(AT_NEXT_CLAUSE, CURSOR_SIZE + width)
            machine.stack[choice + CURSOR_PREDICATE] = small(record)
            machine.stack[choice + CURSOR_MODE] = small(mode)
            machine.stack[choice + CURSOR_GENERATION] = small(generation)
            i: Word
            for i in range(width):
                machine.stack[choice + SAVED - CURSOR_SIZE - i] = machine.stack[i]
        machine.stack[choice + CURSOR_KEYED] = small(keyed)
        machine.stack[choice + CURSOR_WILD] = small(wild)
    elif resumed:
        machine.choice = machine.stack[choice + PREVIOUS]
    machine.instruction = _try(machine, record, mode, clause) if clause else AT_FAIL
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _seek(
    machine: Machine, store: Words, node: Word, generation: Word, arity: Word, patience: Word
) -> Word:
    """The first node from this one on whose clause is visible and may match, or 0."""
    while node:
        clause: Word = store[node + NODE_CLAUSE]
        if store[clause + BIRTH] > generation:
            if order_of(store, clause) > 0:
                return 0  # appended since the call, as is all that follows
        elif generation < store[clause + DEATH]:
            patience -= 1
            if patience < 0 or _may_match(machine, store, clause + IMAGE, arity):
                return node
        node = store[node + NODE_NEXT]
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_match(machine: Machine, store: Words, image: Word, arity: Word) -> cython.bint:
    i: Word
    for i in range(min(arity, FILTERED_ARGUMENTS)):
        given: Cell = machine.stack[i]
        stored: Cell = store[image + i]
        if is_variable(given) or is_variable(stored):
            continue
        if tag(given) != tag(stored) or (is_word(given) and given != stored):
            return False
        if (
            tag(given) == STRUCTURE
            and machine.words[target(given)] != store[image + target(stored)]
        ):
            return False
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _try(machine: Machine, record: Word, mode: Word, clause: Word) -> Word:
    """Use one clause; give the address to go on at."""
    program: Program = machine.program
    store: Words = program.store.words
    code: Word = store[clause + CODE_OF]
    if mode == RUN and code >= NOT_COMPILED:
        return code if code else compile_clause(program, program.predicate_at(record), clause)
    arity: Word = functor_arity(store[record + FUNCTOR])
    count: Word = arity if mode == RUN else arity + 1
    i: Word
    if code == FLAT_FACT:
        for i in range(count):
            if not unify_inline(
                machine, machine.words, machine.stack[i], store[clause + IMAGE + i]
            ):
                return AT_FAIL
    else:
        base: Word = load_image(machine, store, clause + IMAGE, image_size(store, clause))
        for i in range(count):
            if not unify(machine, machine.stack[i], machine.words[base + i]):
                return AT_FAIL
    if mode != RUN and machine.stack[count] != NIL:
        reference = reference_to(program, program.predicate_at(record), clause)
        if not unify(machine, machine.stack[count], machine.new_object(reference, OPAQUE)):
            return AT_FAIL
    if mode == RETRACT:
        erase(program, record, clause)
    return AT_PROCEED
