"""Cells: terms as tagged 64-bit words.

The low three bits are the tag. Pointers hold a heap index, never an address, so stacks can move.

| tag | rest of the word |
|---|---|
| REFERENCE | index of a cell; an unbound variable refers to itself |
| ATTRIBUTED | the same, for a variable whose attributes are in the next cell |
| STRUCTURE | index of a functor cell, followed by the arguments |
| LIST | index of the head, followed by the tail |
| FLOAT | index of two integer cells that hold the halves of a double |
| ATOM | atom number from bit 32; a functor also has FUNCTOR_BIT and its arity |
| INTEGER | 61 bits, signed |
| OBJECT | from bit 32, the number of a Python object; a kind in bits 3 to 5 |

Every word of the heap is a cell, so collecting, copying and loading are plain linear scans. The
low six bits decide every type test: a set of types is a 64-bit mask.
"""

import struct
from typing import Final

import cython

from logic.engine.words import Word, Words

Cell = cython.longlong

REFERENCE: Final = 0
ATTRIBUTED: Final = 1
STRUCTURE: Final = 2
LIST: Final = 3
FLOAT: Final = 4
ATOM: Final = 5
INTEGER: Final = 6
OBJECT: Final = 7

NO_CELL: Final = 0  # heap index 0 is never used
SMALL_MAX: Final = (1 << 60) - 1
SMALL_MIN: Final = -(1 << 60)

# The low six bits of OBJECT cells. The last three kinds have no Python object behind them.
BIG_INTEGER: Final = 0 << 3 | OBJECT
RATIONAL: Final = 1 << 3 | OBJECT
STRING: Final = 2 << 3 | OBJECT
OPAQUE: Final = 3 << 3 | OBJECT
CODE: Final = 4 << 3 | OBJECT  # an address in the store, as in a captured continuation
BARRIER: Final = 5 << 3 | OBJECT  # a height of the stack to cut back to
FORWARD: Final = 6 << 3 | OBJECT  # left on the heap only while a term is being copied

FUNCTOR_BIT: Final = 1 << 3
RESERVED_BIT: Final = 1 << 4  # sets `[]` apart from the atoms
ARITY_SHIFT: Final = 6
MAX_ARITY: Final = (1 << 26) - 1
ARITY_BITS: Final = MAX_ARITY << ARITY_SHIFT | FUNCTOR_BIT
UNARY: Final = 1 << ARITY_SHIFT | FUNCTOR_BIT
BINARY: Final = 2 << ARITY_SHIFT | FUNCTOR_BIT

NIL: Final = 0 << 32 | RESERVED_BIT | ATOM
TRUE: Final = 1 << 32 | ATOM
LESS: Final = 2 << 32 | ATOM
EQUAL: Final = 3 << 32 | ATOM
GREATER: Final = 4 << 32 | ATOM
CONS: Final = 5 << 32 | BINARY | ATOM
CONJUNCTION: Final = 6 << 32 | BINARY | ATOM
DISJUNCTION: Final = 7 << 32 | BINARY | ATOM
IF_THEN: Final = 8 << 32 | BINARY | ATOM
SOFT_IF_THEN: Final = 9 << 32 | BINARY | ATOM
NEGATION: Final = 10 << 32 | UNARY | ATOM
QUALIFIED: Final = 11 << 32 | BINARY | ATOM
RULE: Final = 12 << 32 | BINARY | ATOM
PAIR: Final = 13 << 32 | BINARY | ATOM
CALL_GOAL: Final = 14 << 32 | UNARY | ATOM
SINGLE_SIDED: Final = 15 << 32 | BINARY | ATOM
ATTRIBUTE: Final = 16 << 32 | 3 << ARITY_SHIFT | FUNCTOR_BIT | ATOM
CAPTURED: Final = 17 << 32 | ATOM
DELIMITER: Final = 18 << 32 | BINARY | ATOM
ERROR: Final = 19 << 32 | BINARY | ATOM
CONTEXT: Final = 20 << 32 | BINARY | ATOM
INDICATOR: Final = 21 << 32 | BINARY | ATOM
SYSTEM: Final = 22 << 32 | ATOM
PREDEFINED_ATOMS = {
    NIL: "[]",
    TRUE: "true",
    LESS: "<",
    EQUAL: "=",
    GREATER: ">",
    CONS: "[|]",
    CONJUNCTION: ",",
    DISJUNCTION: ";",
    IF_THEN: "->",
    SOFT_IF_THEN: "*->",
    NEGATION: "\\+",
    QUALIFIED: ":",
    RULE: ":-",
    PAIR: "-",
    CALL_GOAL: "call",
    SINGLE_SIDED: "=>",
    ATTRIBUTE: "att",
    CAPTURED: "$cont",
    DELIMITER: "$delimiter",
    ERROR: "error",
    CONTEXT: "context",
    INDICATOR: "/",
    SYSTEM: "system",
}

ANY_PAYLOAD: Final = 0x0101010101010101
VARIABLE_TYPES: Final = ANY_PAYLOAD << REFERENCE | ANY_PAYLOAD << ATTRIBUTED
STRUCTURE_TYPES: Final = ANY_PAYLOAD << STRUCTURE
LIST_TYPES: Final = ANY_PAYLOAD << LIST
COMPOUND_TYPES: Final = STRUCTURE_TYPES | LIST_TYPES
INTEGER_TYPES: Final = ANY_PAYLOAD << INTEGER | 1 << BIG_INTEGER
RATIONAL_TYPES: Final = INTEGER_TYPES | 1 << RATIONAL
FLOAT_TYPES: Final = ANY_PAYLOAD << FLOAT
NUMBER_TYPES: Final = RATIONAL_TYPES | FLOAT_TYPES
ALL_TYPES: Final = (1 << 63) - 1
ATOMIC_TYPES: Final = ALL_TYPES & ~VARIABLE_TYPES & ~COMPOUND_TYPES
TYPE_TESTS = {
    "var": VARIABLE_TYPES,
    "nonvar": ATOMIC_TYPES | COMPOUND_TYPES,
    "attvar": VARIABLE_TYPES & (VARIABLE_TYPES << 1),
    "atom": 1 << ATOM,
    "number": NUMBER_TYPES,
    "integer": INTEGER_TYPES,
    "rational": RATIONAL_TYPES,
    "float": FLOAT_TYPES,
    "string": 1 << STRING,
    "atomic": ATOMIC_TYPES,
    "compound": COMPOUND_TYPES,
    "callable": COMPOUND_TYPES | 1 << ATOM,
}


@cython.cfunc
@cython.inline
def tag(cell: Cell) -> Word:
    return cell & 7


@cython.cfunc
@cython.inline
def kind(cell: Cell) -> Word:
    """The tag and, for an OBJECT cell, its kind."""
    return cell & 63


@cython.cfunc
@cython.inline
def has_type(cell: Cell, types: Word) -> cython.bint:
    return (types >> kind(cell)) & 1 != 0


@cython.cfunc
@cython.inline
def is_variable(cell: Cell) -> cython.bint:
    return cell & 6 == REFERENCE


@cython.cfunc
@cython.inline
def is_compound(cell: Cell) -> cython.bint:
    return cell & 6 == STRUCTURE


@cython.cfunc
@cython.inline
def is_pointer(cell: Cell) -> cython.bint:
    return tag(cell) <= FLOAT


@cython.cfunc
@cython.inline
def is_word(cell: Cell) -> cython.bint:
    """Whether the cell is an atom or small integer: a term that equals no other cell."""
    return ATOM <= tag(cell) <= INTEGER


@cython.cfunc
@cython.inline
def pointer(index: Word, cell_tag: Word) -> Cell:
    return (index << 3) + cell_tag


@cython.cfunc
@cython.inline
def target(cell: Cell) -> Word:
    """The heap index that a pointer holds."""
    return cell >> 3


@cython.cfunc
@cython.inline
def numbered(number: Word, cell_kind: Word) -> Cell:
    """An ATOM or OBJECT cell."""
    return number << 32 | cell_kind


@cython.cfunc
@cython.inline
def number_of(cell: Cell) -> Word:
    return cell >> 32


@cython.cfunc
@cython.inline
def is_small(value: Word) -> cython.bint:
    return SMALL_MIN <= value <= SMALL_MAX


@cython.cfunc
@cython.inline
def small(value: Word) -> Cell:
    return (value << 3) + INTEGER


@cython.cfunc
@cython.inline
def small_value(cell: Cell) -> Word:
    return cell >> 3


@cython.cfunc
@cython.inline
def functor(name: Cell, arity: Word) -> Cell:
    return name | arity << ARITY_SHIFT | FUNCTOR_BIT


@cython.cfunc
@cython.inline
def is_functor(cell: Cell) -> cython.bint:
    return tag(cell) == ATOM and cell & FUNCTOR_BIT != 0


@cython.cfunc
@cython.inline
def functor_name(cell: Cell) -> Cell:
    return cell & ~ARITY_BITS


@cython.cfunc
@cython.inline
def functor_arity(cell: Cell) -> Word:
    return (cell >> ARITY_SHIFT) & MAX_ARITY


@cython.cfunc
@cython.inline
def deref(heap: Words, cell: Cell) -> Cell:
    """Follow references to a value or an unbound variable."""
    while is_variable(cell):
        found: Cell = heap[target(cell)]
        if found == cell:
            break
        cell = found
    return cell


@cython.cfunc
@cython.inline
def functor_of(heap: Words, compound: Cell) -> Cell:
    return CONS if tag(compound) == LIST else heap[target(compound)]


@cython.cfunc
@cython.inline
def has_functor(heap: Words, cell: Cell, expected: Cell) -> cython.bint:
    return tag(cell) == STRUCTURE and heap[target(cell)] == expected


@cython.cfunc
@cython.inline
def first_argument(compound: Cell) -> Word:
    """The heap index of a compound's first argument."""
    return target(compound) + (tag(compound) == STRUCTURE)


@cython.cfunc
@cython.inline
def argument(heap: Words, compound: Cell, position: Word) -> Cell:
    """A compound's argument, counted from 0, dereferenced."""
    return deref(heap, heap[first_argument(compound) + position])


@cython.cfunc
@cython.inline
def float_value(heap: Words, cell: Cell) -> cython.double:
    bits: Word = small_value(heap[target(cell)]) << 32 | small_value(heap[target(cell) + 1])
    value: cython.double
    if cython.compiled:
        value = float(cython.cast(cython.p_double, cython.address(bits))[0])
    else:
        value = float(struct.unpack("d", struct.pack("q", bits))[0])
    return value


@cython.cfunc
@cython.inline
def write_float(heap: Words, index: Word, value: cython.double) -> Cell:
    """Store a float in the two cells at `index`."""
    bits: Word
    if cython.compiled:
        bits = cython.cast(Words, cython.address(value))[0]
    else:
        bits = struct.unpack("q", struct.pack("d", value))[0]
    heap[index] = small(bits >> 32)
    heap[index + 1] = small(bits - (bits >> 32 << 32))
    return pointer(index, FLOAT)
