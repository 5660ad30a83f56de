"""The instruction set. Each opcode is listed with its operands, in order.

- A *place* is a register (0 and up) or a slot of the current frame (below 0).
- A *source* is a constant cell, a KNOWN place to read, or a FRESH place that gets a new variable.
- *live* is a liveness record. It makes the instruction a safe point, where the machine can stop to
  run other goals (woken ones, cleanup handlers) and carry on afterwards.
- *else* is where to go when a test fails; 0 is the kernel's FAIL.
"""

from typing import Final

import cython

from logic.engine.cells import Cell, tag
from logic.engine.words import Word, Words

FAIL: Final = 0
JUMP: Final = 1  # label
MOVE: Final = 2  # from, to
MOVE_TWO: Final = 3  # from, to, from, to
MOVE_THREE: Final = 4

PUT_CONSTANT: Final = 5  # cell, to
PUT_VARIABLE: Final = 6  # to
PUT_FLOAT: Final = 7  # cell, cell, to
PUT_LIST: Final = 8  # source, source, to
PUT_STRUCTURE: Final = 9  # functor, source..., to
PUT_IMAGE: Final = 10  # size, cell..., to
RESERVE: Final = 11  # renews the heap's margin

GET_CONSTANT: Final = 12  # place, cell
GET_VALUE: Final = 13  # place, place
GET_LIST: Final = 14  # place, source, source
GET_LIST_FRESH: Final = 15  # the same with both sources FRESH, and all in registers
GET_LIST_KNOWN: Final = 16  # the same with a KNOWN head and a FRESH tail, and all in registers
GET_STRUCTURE: Final = 17  # place, functor, source...
GET_STRUCTURE_FRESH: Final = 18  # the same with every source FRESH

ALLOCATE: Final = 19  # size
CALL: Final = 20  # predicate, live
EXECUTE: Final = 21  # predicate
RELEASE_EXECUTE: Final = 22  # predicate
LOOP: Final = 23  # predicate, register, label if it holds a list, entry: a last call to itself
PROCEED: Final = 24
RELEASE_PROCEED: Final = 25
BUILTIN: Final = 26  # live, builtin, module, source...

SWITCH: Final = 27  # register, label by tag (8), mask, (key, label)...
GUARD: Final = 28  # (register, offset) twice, label if less, equal, greater, not integers
TRY: Final = 29  # arity, clause
RETRY: Final = 30  # arity, clause
TRUST: Final = 31  # arity, clause
BRANCH: Final = 32  # live, live at the alternative, alternative, to (the barrier)
RESUME_BRANCH: Final = 33  # live
GET_BARRIER: Final = 34  # to: where this clause's cut goes back to
GET_CHOICE: Final = 35  # live, to: the barrier that keeps every present choice point
CUT: Final = 36  # live, place
NECK_CUT: Final = 37  # live
SOFT_CUT: Final = 38  # live, place

TYPE_TEST: Final = 39  # live, else, place, types
IDENTITY_TEST: Final = 40  # live, else, place, source, outcomes
ORDER_TEST: Final = 41  # live, else, place, source, outcomes
NUMBER_TEST: Final = 42  # live, else, place, source, outcomes
CONSTANT_TEST: Final = 43  # the same with a small integer for source
CLASH: Final = 44  # label, place, source: jumps if the principal functors differ
COMPARE: Final = 45  # live, place, source, to
ARG: Final = 46  # live after, source, place, to
GET_FUNCTOR: Final = 47  # live after, place, to (name), to (arity)
PUT_FUNCTOR: Final = 48  # live after, source (name), source (arity), to

# Arithmetic: live, place, source, function, to. A `_CONSTANT` has a small integer for source,
# which is positive if it divides.
FUNCTION: Final = 49
ADD: Final = 50
SUBTRACT: Final = 51
MULTIPLY: Final = 52
MODULO: Final = 53
ADD_CONSTANT: Final = 54
MODULO_CONSTANT: Final = 55
QUOTIENT_CONSTANT: Final = 56

# Stubs: the entry points that stand inside a predicate record.
RESOLVE: Final = 57
OPEN_CURSOR: Final = 58
ENTER_BUILTIN: Final = 59
QUALIFY: Final = 60
META_CALL: Final = 61
CONTROL: Final = 62

# The kernel's own.
DISCARD: Final = 63
EXHAUSTED: Final = 64
CLEANUP_FAILED: Final = 65
NEXT_CLAUSE: Final = 66
NEXT_SOLUTION: Final = 67
ANSWER: Final = 68
RESUME: Final = 69

# Tabling: a stub, and then the kernel's own.
TABLED_CALL: Final = 70
ADD_ANSWER: Final = 71
REPLACE_ANSWER: Final = 72
SCHEDULE: Final = 73
FEED_CONSUMER: Final = 74
NEXT_ANSWER: Final = 75

# Two builtins whose usual case the dispatch loop does itself.
ENTER_CATCH: Final = 76  # the ENTER_BUILTIN of '$catch'/2
EXIT: Final = 77  # the BUILTIN of '$exit'/2

SAVED_AT_ONCE: Final = 4  # TRY makes room for this many arguments, and copies them without a loop
SMALL_FUNCTOR: Final = 8  # the arity up to which PUT_FUNCTOR builds in line

FRESH: Final = 0
KNOWN: Final = 1

# The kernel is the first block of every store. A continuation has a liveness record just before
# it, so those are in the kernel too.
AT_FAIL: Final = 0
AT_PROCEED: Final = 1
AT_DISCARD: Final = 2
AT_CATCH: Final = 3
AT_EXHAUSTED: Final = 4
AT_CLEANUP: Final = 5
AT_NEXT_CLAUSE: Final = 6
AT_NEXT_SOLUTION: Final = 7
THEN_ANSWER: Final = 9
THEN_FAIL: Final = 11
THEN_RESUME: Final = 13
NOTHING_LIVE: Final = 14
ONE_SLOT_LIVE: Final = 17
# It has a cache of the predicates that `call/N` found. Records never move or go stale.
CALL_CACHE: Final = 21
CACHED_CALLS: Final = 128
CACHED_MODULE: Final = 0
CACHED_FUNCTOR: Final = 1
CACHED_PREDICATE: Final = 2
CACHED_SIZE: Final = 3
# Last comes what tabling needs.
WATCH: Final = CALL_CACHE + CACHED_CALLS * CACHED_SIZE  # 0 unless a table is being filled
LAST_REDEFINITION: Final = WATCH + 1  # a generation
AT_SCHEDULE: Final = WATCH + 2
AT_FEED_CONSUMER: Final = WATCH + 3
AT_NEXT_ANSWER: Final = WATCH + 4
THEN_ADD_ANSWER: Final = WATCH + 6
THEN_REPLACE_ANSWER: Final = WATCH + 8
KERNEL = [
    *(FAIL, PROCEED, DISCARD, DISCARD, EXHAUSTED, CLEANUP_FAILED, NEXT_CLAUSE, NEXT_SOLUTION),
    *(NOTHING_LIVE, ANSWER, NOTHING_LIVE, FAIL, ONE_SLOT_LIVE, RESUME),
    *(2, 0, 0),
    *(3, 0, 1, -3),
    *(0,) * CACHED_CALLS * CACHED_SIZE,
    *(0, 0, SCHEDULE, FEED_CONSUMER, NEXT_ANSWER),
    *(ONE_SLOT_LIVE, ADD_ANSWER, ONE_SLOT_LIVE, REPLACE_ANSWER),
]


@cython.cfunc
@cython.inline
def locate(place: Word, frame: Word) -> Word:
    """A place's index in the stack, at whose bottom the registers lie."""
    return place + (frame & (place >> 63))


@cython.cfunc
@cython.inline
def source_place(source: Word) -> Word:
    return source >> 3


@cython.cfunc
@cython.inline
def fetch(stack: Words, frame: Word, source: Word) -> Cell:
    """The value of a source that is not FRESH."""
    return stack[locate(source_place(source), frame)] if tag(source) == KNOWN else source


@cython.cfunc
@cython.inline
def switch_slot(key: Cell, mask: Word) -> Word:
    """Where a SWITCH looks first. Atoms and small integers both come in runs, so this will do."""
    return ((key >> 32) + (key >> 3)) & mask


@cython.cfunc
@cython.inline
def call_cache_entry(module: Cell, key: Cell) -> Word:
    return CALL_CACHE + CACHED_SIZE * switch_slot(key + (module >> 29 << 32), CACHED_CALLS - 1)
