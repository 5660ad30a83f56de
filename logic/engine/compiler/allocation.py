"""Register allocation: liveness, then coalescing of moves, then greedy colouring.

A clause only ever jumps forward, so one backward pass gives exact liveness. What is live across a
call gets a frame slot to itself: a slot is never reused, because backtracking into that call may
need it again. Everything else gets a register, and where it can, that of the argument that it came
in as or goes out as, so that the move disappears.
"""

from typing import Any

import cython

from logic.engine import opcodes as op
from logic.engine.compiler.instructions import (
    LIVE_AFTER,
    LIVE_AT,
    LIVE_BEFORE,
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
from logic.engine.layout import FIRST_SLOT, FRAME_HEADER, REGISTERS
from logic.engine.words import Word

# These do nothing but write their last operand.
_PURE = {op.MOVE, op.PUT_CONSTANT, op.PUT_VARIABLE, op.PUT_FLOAT, op.GET_BARRIER, op.GET_CHOICE}


@cython.ccall
def allocate(code: list[Instruction]) -> Word:
    """Give every register a place and drop dead code; give the frame's size, 0 if it needs none."""
    written: list[Register] = []
    code[:] = _analyse(code, written)
    instruction: Instruction
    has_call: cython.bint = False
    for instruction in code:
        has_call = has_call or instruction.opcode == op.CALL
        if instruction.opcode == op.MOVE:
            _coalesce(instruction.operands[0].subject, instruction.operands[1].subject)
    slots: Word = 0
    register: Register
    for register in reversed(written):
        register = register.leader()
        if register.place == UNASSIGNED:
            register.place = REGISTERS if register.survives_call else _free_place(register)
            if register.place == REGISTERS:
                register.place = FIRST_SLOT - slots
                slots += 1
    return FRAME_HEADER + slots if slots or has_call else 0


@cython.cfunc
def _analyse(code: list[Instruction], written: list[Register]) -> list[Instruction]:
    live: set[Any] = set()
    kept: list[Instruction] = []
    instruction: Instruction
    register: Register
    label: Label
    for instruction in reversed(code):
        opcode: Word = instruction.opcode
        if opcode in _PURE and instruction.operands[-1].subject not in live:
            continue
        kept.append(instruction)
        if opcode == PLACE_LABEL:
            label = instruction.operands[0]
            label.live = tuple(live)
            continue
        if opcode in (op.FAIL, op.JUMP, op.EXECUTE, op.PROCEED):
            live.clear()
        elif opcode == op.CALL:
            for register in live:
                register.survives_call = True
        _note(instruction, LIVE_AFTER, live)
        _step_back(instruction, live, written)
        live.update(instruction.arguments)
        _note(instruction, LIVE_BEFORE, live)
    kept.reverse()
    return kept


@cython.cfunc
def _note(instruction: Instruction, role: Word, live: set[Any]) -> None:
    each: Operand
    for item in instruction.operands:
        if type(item) is Operand:
            each = item
            if each.role == role:
                each.subject = tuple(live)


@cython.cfunc
def _step_back(instruction: Instruction, live: set[Any], written: list[Register]) -> None:
    """Turn what is live after an instruction into what is live before it."""
    copied = instruction.operands[0].subject if instruction.opcode == op.MOVE else None
    each: Operand
    register: Register
    other: Register
    for item in reversed(instruction.operands):
        if type(item) is not Operand:
            continue
        each = item
        if each.role in (READ, READ_SOURCE):
            live.add(each.subject)
        elif each.role == TARGET:
            live.update(each.subject.live)
        elif each.role == LIVE_AT:
            each.subject = each.subject.live
        elif each.role in (WRITE, WRITE_SOURCE):
            register = each.subject
            live.discard(register)
            written.append(register)
            if not register.survives_call:
                for other in live:
                    if other is not copied and not other.survives_call:
                        register.conflicts.add(other)
                        other.conflicts.add(register)


@cython.cfunc
def _coalesce(first: Register, second: Register) -> None:
    first, second = first.leader(), second.leader()
    if first.place != UNASSIGNED:
        first, second = second, first
    if first is second or first.place != UNASSIGNED or first.survives_call or second.survives_call:
        return
    other: Register
    for other in first.conflicts:
        if other.leader() is second:
            return
    first.merged = second
    second.conflicts |= first.conflicts


@cython.cfunc
def _free_place(register: Register) -> Word:
    other: Register
    taken: set[int] = set()
    for other in register.conflicts:
        taken.add(other.leader().place)
    place: Word = 0
    while place < REGISTERS and place in taken:
        place += 1
    return place
