"""The fields of the records on the stack and in the store."""

from typing import Final

import cython

from logic.engine.words import Word, Words

MAX_PREDICATE_ARITY: Final = 1024
REGISTERS: Final = 1280

# Frames and choice points share the stack. Each is named by the index just past its end, so the
# top of the stack is the greater of the two.
PARENT: Final = -1
RETURN: Final = -2
FIRST_SLOT: Final = -3
FRAME_HEADER: Final = 2

PREVIOUS: Final = -1
ALTERNATIVE: Final = -2
FRAME: Final = -3
CONTINUATION: Final = -4
HEAP_TOP: Final = -5
TRAIL_TOP: Final = -6
SAVED_COUNT: Final = -7
SAVED: Final = -8  # saved cell i is at SAVED - i
CHOICE_HEADER: Final = 7

# What a choice point for `catch/3` or a cleanup handler saves.
HANDLER: Final = SAVED
EXITED: Final = SAVED - 1  # a variable, bound while the goal has exited with choices left
OUTER: Final = SAVED - 2  # the depth of `findall/3`, or the previous cleanup choice point
CAUGHT: Final = SAVED - 3
HANDLER_CELLS: Final = 4

# What a cursor over clauses saves, as small integers, before the arguments.
CURSOR_PREDICATE: Final = SAVED
CURSOR_MODE: Final = SAVED - 1
CURSOR_GENERATION: Final = SAVED - 2
CURSOR_KEYED: Final = SAVED - 3
CURSOR_WILD: Final = SAVED - 4
CURSOR_SIZE: Final = 5

# A liveness record: the places that hold terms still needed, registers first.
FRAME_SIZE: Final = 0  # 0 in a clause without a frame
LIVE_REGISTERS: Final = 1
LIVE_SLOTS: Final = 2
LIVE_PLACES: Final = 3

MODULE_PREDICATES: Final = 0  # a table from functor to predicate record
MODULE_NAME: Final = 1
MODULE_NUMBER: Final = 2
MODULE_SIZE: Final = 3

ENTRY: Final = 0
STUB: Final = 1
NUMBER: Final = 2
FUNCTOR: Final = 3
MODULE: Final = 4
TARGET: Final = 5  # the builtin for ENTER_BUILTIN, the meta-predicate's entry for QUALIFY
META_ARGUMENTS: Final = 6  # a bit for each argument that QUALIFY qualifies
CLAUSES: Final = 7  # a chain
CLAUSE_COUNT: Final = 9
INDEXES: Final = 10
PLANS: Final = 11  # a table from the pattern of bound arguments to the index to use
PLANNED_COUNT: Final = 12
CHANGED: Final = 13  # the generation of the last change
CURSOR_STUB: Final = 14  # the entry of a definition whose clauses are not compiled together
TABLE_STUB: Final = 15  # the entry of a tabled definition
REDEFINED: Final = 16  # the generation at which it was last unlinked
READ_AT: Final = 17  # the kernel's WATCH when a cursor last reported reading it
PREDICATE_SIZE: Final = 18

CHAIN_HEAD: Final = 0
CHAIN_LIVE: Final = 1  # no node before this one is alive

NODE_CLAUSE: Final = 0
NODE_NEXT: Final = 1
NODE_BACK: Final = 2  # the head's is the last node
NODE_SIBLING: Final = 3  # the same clause's node in the next index
NODE_SIZE: Final = 4

# A clause is its own node in the predicate's chain. The roots of its image are the head's
# arguments and then the body.
BIRTH: Final = 4
DEATH: Final = 5
CODE_OF: Final = 6
POSITION: Final = 7  # file number << 32 | line
SHAPE: Final = 8  # image size << 1 | whether it was added at the front
IMAGE: Final = 9

NEVER: Final = 1 << 62
NOT_COMPILED: Final = 0
FACT: Final = -1
FLAT_FACT: Final = -2  # no argument points into the image

INDEX_NEXT: Final = 0
INDEX_ARGUMENTS: Final = 1  # a bit for each argument
INDEX_DEPTH: Final = 2  # how many nodes of each argument make the key
INDEX_TABLE: Final = 3
INDEX_WILD: Final = 4  # the chain of clauses that have a variable in the key
INDEX_SIZE: Final = 6


@cython.cfunc
@cython.inline
def image_size(store: Words, clause: Word) -> Word:
    return store[clause + SHAPE] >> 1


@cython.cfunc
@cython.inline
def order_of(store: Words, clause: Word) -> Word:
    """A number that rises along a predicate's clauses."""
    return -store[clause + BIRTH] if store[clause + SHAPE] & 1 else store[clause + BIRTH]


@cython.cfunc
@cython.inline
def is_visible(store: Words, clause: Word, generation: Word) -> cython.bint:
    return store[clause + BIRTH] <= generation < store[clause + DEATH]
