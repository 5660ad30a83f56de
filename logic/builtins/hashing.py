"""Hashing a term, to a number that is the same in every run."""

from typing import Final

import cython

from logic.engine.cells import (
    ATOM,
    FLOAT,
    INTEGER,
    NO_CELL,
    RATIONAL_TYPES,
    STRING,
    Cell,
    argument,
    functor_arity,
    functor_of,
    has_type,
    is_compound,
    kind,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.foreign import HELD, MACHINE, builtin, held
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.walks import first_variable
from logic.engine.words import Buffer, Word

STATE_BITS: Final = (1 << 40) - 1  # so that no product overflows
MULTIPLIER: Final = 1_000_003
HASH_BITS: Final = (1 << 24) - 1
MOST_NODES: Final = 1 << 22  # the rest of a larger term, or of a cyclic one, is left out


@builtin("term_hash", MACHINE, HELD, HELD)
def term_hash(machine: Machine) -> bool:
    """Hash is a 24-bit hash of Term, or stays unbound if Term is not ground."""
    if first_variable(machine, held(machine, 0)) != NO_CELL:
        return True
    return unify(machine, held(machine, 1), _hash(machine, held(machine, 0)))


@builtin("$shape_hash", MACHINE, HELD, HELD)
def shape_hash(machine: Machine) -> bool:
    """As term_hash/2 for any term: all variables hash alike."""
    return unify(machine, held(machine, 1), _hash(machine, held(machine, 0)))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _hash(machine: Machine, term: Cell) -> Cell:
    pending: Buffer = machine.scratch
    pending.size = 0
    pending.push(term)
    state: Word = 0
    nodes: Word = 0
    i: Word
    while pending.size and nodes < MOST_NODES:
        pending.size -= 1
        cell: Cell = pending.words[pending.size]
        if is_compound(cell):
            name: Cell = functor_of(machine.words, cell)
            state = _mix_text(_mix(state, functor_arity(name)), machine.symbols.name(name))
            nodes += functor_arity(name)
            for i in range(functor_arity(name) - 1, -1, -1):
                pending.push(argument(machine.words, cell, i))
        elif tag(cell) == INTEGER:
            state = _mix(state, small_value(cell))
        elif tag(cell) == ATOM:
            state = _mix_text(state, machine.symbols.name(cell))
        elif tag(cell) == FLOAT:
            state = _mix(_mix(state, machine.words[target(cell)]), machine.words[target(cell) + 1])
        elif kind(cell) == STRING:
            state = _mix_text(state, machine.symbols.unbox(cell))
        elif has_type(cell, RATIONAL_TYPES):
            state = _mix(state, hash(machine.symbols.unbox(cell)))
    return small((state ^ state >> 20) & HASH_BITS)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(state: Word, value: Word) -> Word:
    return (((state ^ value ^ value >> 32) & STATE_BITS) * MULTIPLIER + 1) & STATE_BITS


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _mix_text(state: Word, text: str) -> Word:
    for character in text:
        state = _mix(state, ord(character))
    return state
