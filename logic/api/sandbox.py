"""What `sandbox=True` sets."""

from typing import Final

from logic.builtins.flags import set_stack_limit
from logic.engine.functions import ArithmeticContext
from logic.engine.program import Program
from logic.engine.sandbox import Quota

SECONDS: Final = 5.0
MEMORY: Final = 256 << 20
STACK_SHARE: Final = 4  # the stacks of one query get this part of the memory
INTEGER_BITS: Final = 1 << 20


def confine(program: Program, memory: int) -> None:
    """Shut a new program off from the host, and limit its memory to so many bytes."""
    if memory <= 0:
        raise ValueError(f"memory_limit cannot be {memory}")
    program.sandboxed = True
    program.states[Quota] = Quota(memory)
    program.state(ArithmeticContext).max_bits = INTEGER_BITS
    set_stack_limit(program, memory // STACK_SHARE)


def memory_limit_of(program: Program) -> int | None:
    quota: Quota | None = program.states.get(Quota)
    return None if quota is None else quota.limit


def accept_growth(program: Program) -> None:
    """Call this once the host has added to a program."""
    if program.sandboxed:
        program.states[Quota].accept(program)
