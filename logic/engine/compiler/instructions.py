"""Instructions as the compiler holds them, before registers and addresses are known."""

from typing import Any, Final

import cython

from logic.engine.words import Word

UNASSIGNED: Final = 1 << 40
PLACE_LABEL: Final = -1  # a pseudo-instruction

# What an operand is. An instruction's operands take effect in order.
READ: Final = 0
WRITE: Final = 1
READ_SOURCE: Final = 2
WRITE_SOURCE: Final = 3
TARGET: Final = 4
LIVE_BEFORE: Final = 5
LIVE_AFTER: Final = 6
LIVE_AT: Final = 7


@cython.final
@cython.cclass
class Register:
    """A virtual register. On any path through a clause it is written once, unless it is fixed."""

    place: Word
    survives_call: cython.bint
    conflicts: set[Any]
    merged: Register | None  # the register that it shares a place with

    def __init__(self, place: Word = UNASSIGNED) -> None:
        self.place = place
        self.survives_call = False
        self.conflicts = set()
        self.merged = None

    @cython.ccall
    def leader(self) -> Register:
        register: Register = self
        while register.merged is not None:
            register = register.merged
        return register


@cython.final
@cython.cclass
class Label:
    offset: Word  # from the start of the block; a label that is never placed means failure
    live: Any

    def __init__(self) -> None:
        self.offset = UNASSIGNED
        self.live = ()


@cython.final
@cython.cclass
class Operand:
    """Any operand but a literal word. `subject` is a register, a label or a set of registers."""

    role: Word
    subject: Any


@cython.final
@cython.cclass
class Instruction:
    opcode: Word
    operands: list[Any]
    arguments: Any  # the fixed registers that a call reads

    def __init__(self, opcode: Word, operands: list[Any]) -> None:
        self.opcode = opcode
        self.operands = operands
        self.arguments = ()


@cython.ccall
def operand(role: Word, subject: Any) -> Operand:
    made: Operand = Operand.__new__(Operand)
    made.role = role
    made.subject = subject
    return made
