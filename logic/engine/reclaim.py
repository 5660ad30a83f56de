"""Freeing the atoms, Python objects and retired code that nothing mentions.

The scan is conservative: any word of the store, a machine or a `Keeper` that looks like an atom or
object cell keeps it, and any word of a stack that lies within a retired block keeps that. So no
part of the engine has to describe itself, and a mistake can only keep something a little longer.
"""

from bisect import bisect_left, bisect_right
from typing import Any

import cython

from logic.engine.cells import (
    ATOM,
    CODE,
    OBJECT,
    OPAQUE,
    PREDEFINED_ATOMS,
    Cell,
    kind,
    number_of,
    numbered,
    tag,
)
from logic.engine.machine import Machine
from logic.engine.program import Program
from logic.engine.symbols import LEAST_THRESHOLD, Symbols, weight
from logic.engine.words import Buffer, Word, Words


@cython.final
@cython.cclass
class Census:
    """What has been seen so far."""

    program: Program
    atoms: bytearray
    objects: bytearray
    retired: list[int]
    running: set[int]  # the retired blocks still in use
    words: Word
    object_bytes: Word

    def __init__(self, program: Program) -> None:
        self.program = program
        self.atoms = bytearray(b"\1" * len(PREDEFINED_ATOMS)).ljust(
            len(program.symbols.names), b"\0"
        )
        self.objects = bytearray(len(program.symbols.objects))
        self.retired = sorted(program.retired)
        self.running = set()
        self.words = self.object_bytes = 0

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def scan(self, words: Words, size: Word) -> None:
        atom_count: Word = len(self.atoms)
        object_count: Word = len(self.objects)
        i: Word
        self.words += size
        atoms: cython.p_uchar = self.atoms
        for i in range(size):
            cell: Cell = words[i]
            if cell & ATOM != ATOM:  # nor is it an OBJECT
                continue
            number: Word = number_of(cell)
            if tag(cell) == ATOM and 0 <= number < atom_count:
                atoms[number] = 1
            elif tag(cell) == OBJECT and cell == numbered(number, kind(cell)):
                if kind(cell) == CODE:
                    self.note_code(number)
                elif (
                    kind(cell) <= OPAQUE and 0 <= number < object_count and not self.objects[number]
                ):
                    self.objects[number] = 1
                    self.object_bytes += weight(self.program.symbols.objects[number])

    @cython.cfunc
    def note_code(self, address: Word) -> None:
        position: Word = bisect_right(self.retired, address)
        if position:
            start = self.retired[position - 1]
            if address <= start + self.program.blocks[start][0]:
                self.running.add(start)

    @cython.cfunc
    def scan_machine(self, machine: Machine) -> None:
        stack_top: Word = max(machine.frame, machine.choice)
        self.scan(machine.words, machine.top)
        self.scan(machine.stack, stack_top)
        buffer: Buffer
        for buffer in [machine.arguments, machine.roots, *machine.bags[: machine.bag_depth]]:
            self.scan(buffer.words, buffer.size)
        if self.retired:
            low: Word = self.retired[0]
            high: Word = self.retired[-1] + self.program.blocks[self.retired[-1]][0]
            self.note_code(machine.instruction)
            self.note_code(machine.continuation)
            i: Word
            for i in range(stack_top):
                if low <= machine.stack[i] <= high:
                    self.note_code(machine.stack[i])


@cython.cclass
class Keeper:
    """A program's state that has cells outside the store."""

    @cython.cfunc
    def show(self, census: Census) -> None:
        """Have the census scan them."""


@cython.ccall
@cython.boundscheck(False)
@cython.wraparound(False)
def reclaim(machine: Machine) -> Word:
    """Sweep the machine's program; give the bytes of the objects that this machine holds."""
    program: Program = machine.program
    symbols: Symbols = program.symbols
    census: Census = Census(program)
    census.scan_machine(machine)
    held: Word = census.object_bytes
    other: Machine
    for other in program.machines:
        if other is not machine:
            census.scan_machine(other)
    census.scan(program.store.words, program.store.top)
    for state in program.states.values():
        if isinstance(state, Keeper):
            cython.cast(Keeper, state).show(census)
    for address in census.retired:
        if address not in census.running:
            program.store.free(address, program.blocks.pop(address)[0])
            del program.block_starts[bisect_left(program.block_starts, address)]
    program.retired = list(census.running)
    symbols.characters.size = 0
    number: Word
    for number in range(len(census.atoms)):
        if not census.atoms[number] and symbols.names[number] is not None:
            del symbols.atoms[symbols.names[number]]
            symbols.names[number] = None
            symbols.free_atoms.push(number)
    dropped: list[Any] = []  # finalisers run last, when the tables are whole again
    for number in range(1, len(census.objects)):
        if not census.objects[number] and symbols.objects[number] is not _VACANT:
            dropped.append(symbols.objects[number])
            symbols.objects[number] = _VACANT
            symbols.free_objects.push(number)
    symbols.pressure = 0
    symbols.threshold = max(LEAST_THRESHOLD, 8 * census.words + census.object_bytes)
    return held


_VACANT = cython.declare(object, object())
