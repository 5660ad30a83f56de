"""Writes instructions as words, choosing the fused and specialised forms."""

from typing import Any

import cython

from logic.engine import opcodes as op
from logic.engine.cells import tag
from logic.engine.compiler.instructions import (
    PLACE_LABEL,
    READ,
    READ_SOURCE,
    TARGET,
    UNASSIGNED,
    WRITE,
    WRITE_SOURCE,
    Instruction,
    Label,
    Operand,
    Register,
)
from logic.engine.opcodes import AT_FAIL, FRESH, KNOWN
from logic.engine.program import Predicate, Program
from logic.engine.words import Word


@cython.final
@cython.cclass
class Assembler:
    """One block of code. Until it is installed, `words` has Labels in place of addresses."""

    program: Program
    words: list[Any]
    loop: list[Any]  # the operands of LOOP, if the predicate's calls to itself can use it

    def __init__(self, program: Program) -> None:
        self.program = program
        self.words = []
        self.loop = []

    @cython.ccall
    def place(self, label: Label) -> None:
        label.offset = len(self.words)

    @cython.ccall
    def add_clause(self, code: list[Instruction], frame_size: Word) -> None:
        if frame_size:
            self.words += [op.ALLOCATE, frame_size]
        moves: list[int] = []
        instruction: Instruction
        for instruction in code:
            if instruction.opcode == op.MOVE:
                source = self.word(instruction.operands[0], 0)
                destination = self.word(instruction.operands[1], 0)
                if source != destination:
                    moves += [source, destination]
                continue
            while moves:
                self.words += [op.MOVE + min(len(moves), 6) // 2 - 1, *moves[:6]]
                del moves[:6]
            if instruction.opcode == PLACE_LABEL:
                self.place(instruction.operands[0])
            elif (
                instruction.opcode == op.EXECUTE
                and not frame_size
                and instruction.operands == self.loop[:1]
            ):
                self.words += [op.LOOP, *self.loop]
            else:
                operands = [self.word(each, frame_size) for each in instruction.operands]
                self.words += [_specialised(instruction.opcode, operands, frame_size), *operands]

    @cython.cfunc
    def word(self, item: Any, frame_size: Word) -> Any:
        if type(item) is not Operand:
            return item
        each: Operand = item
        register: Register
        if each.role == TARGET:
            return each.subject
        if each.role <= WRITE_SOURCE:
            register = each.subject
            place: Word = register.leader().place
            if each.role in (READ, WRITE):
                return place
            return place << 3 | (KNOWN if each.role == READ_SOURCE else FRESH)
        places: set[int] = set()
        for register in each.subject:
            places.add(register.leader().place)
        ordered = sorted(places)
        slots = [number for number in ordered if number < 0]
        return self.program.liveness_record(frame_size, ordered[len(slots) :], slots)

    @cython.ccall
    def install(self, predicate: Predicate) -> Word:
        """Put the block in the store; give its address."""
        address: Word = self.program.add_block(len(self.words), predicate)
        label: Label
        i: Word
        for i in range(len(self.words)):
            word: Word
            if type(self.words[i]) is Label:
                label = self.words[i]
                word = AT_FAIL if label.offset == UNASSIGNED else address + label.offset
            else:
                word = self.words[i]
            self.program.store.words[address + i] = word
        return address


@cython.cfunc
def _specialised(opcode: Word, operands: list[Any], frame_size: Word) -> Word:
    if frame_size and opcode == op.EXECUTE:
        return op.RELEASE_EXECUTE
    if frame_size and opcode == op.PROCEED:
        return op.RELEASE_PROCEED
    if opcode == op.GET_LIST and min(operands) >= 0 and tag(operands[2]) == FRESH:
        if tag(operands[1]) == FRESH:
            return op.GET_LIST_FRESH
        if tag(operands[1]) == KNOWN:
            return op.GET_LIST_KNOWN
    if opcode == op.GET_STRUCTURE and {tag(source) for source in operands[2:]} == {FRESH}:
        return op.GET_STRUCTURE_FRESH
    return opcode
