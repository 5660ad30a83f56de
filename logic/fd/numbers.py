"""Integers of any size, and the two infinities, in one machine word.

A plain number lies strictly between INF and SUP and is itself. Any other integer is boxed, and its
word is BOXED plus the number of an object of that size, with its sign. So `-n`, a test against a
plain number and one of the sign need no care, while `less`, `equal` and the operations here have
a slow case for the rest. A propagator is written once over these, and never wraps.
"""

from typing import Any, Final

import cython

from logic.engine.arithmetic import DIV, PLUS, TIMES, apply, is_small_product
from logic.engine.cells import (
    BIG_INTEGER,
    INTEGER,
    RATIONAL,
    SMALL_MAX,
    Cell,
    kind,
    number_of,
    numbered,
    small,
    small_value,
    tag,
)
from logic.engine.convert import number_cell
from logic.engine.words import Word, Words
from logic.fd.state import Solver

Number = cython.longlong

SUP: Final = SMALL_MAX
INF: Final = -SUP
BOXED: Final = 1 << 61
# In a record, the kind of a boxed number's cell is its sign.
POSITIVE: Final = BIG_INTEGER
NEGATIVE: Final = RATIONAL

EVERY_OTHER: Final = 0x5555555555555555
EVERY_OTHER_PAIR: Final = 0x3333333333333333
LOW_NIBBLES: Final = 0x0F0F0F0F0F0F0F0F
LOW_BYTES: Final = 0x00FF00FF00FF00FF
LOW_QUARTERS: Final = 0x0000FFFF0000FFFF
LOW_HALF: Final = 0x00000000FFFFFFFF
LOW_BITS: Final = 0x0101010101010101


@cython.cfunc
@cython.inline
def is_plain(n: Number) -> cython.bint:
    return INF < n < SUP


@cython.cfunc
@cython.inline
def is_infinite(n: Number) -> cython.bint:
    return abs(n) == SUP


@cython.cfunc
@cython.inline
def stored(n: Number) -> Cell:
    """The cell that keeps a number in a record."""
    if INF <= n <= SUP:
        return small(n)
    return numbered(abs(n) - BOXED, POSITIVE if n > 0 else NEGATIVE)


@cython.cfunc
@cython.inline
def load(solver: Solver, index: Word) -> Number:
    cell: Cell = solver.words[index]
    if tag(cell) == INTEGER:
        return small_value(cell)
    return BOXED + number_of(cell) if kind(cell) == POSITIVE else -BOXED - number_of(cell)


@cython.cfunc
@cython.inline
@cython.exceptval(-0x7FFFFFFFFFFFFFFF, check=False)
def from_integer(solver: Solver, cell: Cell) -> Number:
    """The number for a Prolog integer."""
    if tag(cell) == INTEGER and is_plain(small_value(cell)):
        return small_value(cell)
    return box(solver, cell)


@cython.cfunc
def box(solver: Solver, cell: Cell) -> Number:
    if tag(cell) == INTEGER:
        cell = solver.machine.new_object(small_value(cell), BIG_INTEGER)
    n: Number = BOXED + number_of(cell)
    return n if solver.machine.symbols.unbox(cell) > 0 else -n


@cython.cfunc
def _unbox(solver: Solver, n: Number) -> Any:
    value = solver.machine.symbols.unbox(stored(n))
    return value if (value > 0) == (n > 0) else -value


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def to_integer(solver: Solver, n: Number) -> Cell:
    """The Prolog integer for a finite number."""
    return small(n) if is_plain(n) else to_large_integer(solver, n)


@cython.cfunc
def to_large_integer(solver: Solver, n: Number) -> Cell:
    return number_cell(solver.machine, _unbox(solver, n))


@cython.cfunc
def to_python(solver: Solver, n: Number) -> Any:
    """A finite number as a Python integer."""
    if is_plain(n):
        return n
    return int(_unbox(solver, n))


@cython.cfunc
def from_python(solver: Solver, value: Any) -> Number:
    return from_integer(solver, number_cell(solver.machine, value))


@cython.cfunc
@cython.exceptval(check=False)
def compare_large(solver: Solver, a: Number, b: Number) -> Word:
    """-1, 0 or 1, where `a` is not plain."""
    if a == b:
        return 0
    if is_plain(b) or (a > 0) != (b > 0) or is_infinite(a):
        return 1 if a > 0 else -1
    if is_infinite(b):
        return -1 if b > 0 else 1
    x, y = _unbox(solver, a), _unbox(solver, b)
    return -1 if x < y else 1 if x > y else 0


@cython.cfunc
@cython.inline
def less(solver: Solver, a: Number, b: Number) -> cython.bint:
    return a < b if is_plain(a) else compare_large(solver, a, b) < 0


@cython.cfunc
@cython.inline
def equal(solver: Solver, a: Number, b: Number) -> cython.bint:
    return a == b if is_plain(a) else compare_large(solver, a, b) == 0


@cython.cfunc
@cython.inline
def lesser(solver: Solver, a: Number, b: Number) -> Number:
    return a if less(solver, a, b) else b


@cython.cfunc
@cython.inline
def greater(solver: Solver, a: Number, b: Number) -> Number:
    return b if less(solver, a, b) else a


@cython.cfunc
def calculate(solver: Solver, function: Word, a: Number, b: Number) -> Number:
    """One of the engine's functions on finite numbers, where it gives an integer."""
    cell: Cell = apply(solver.machine, function, to_integer(solver, a), to_integer(solver, b))
    solver.words = solver.machine.words
    return from_integer(solver, cell)


@cython.cfunc
@cython.inline
@cython.exceptval(-0x7FFFFFFFFFFFFFFF, check=False)
def add(solver: Solver, a: Number, b: Number) -> Number:
    """The sum, which is `a` if that is infinite."""
    if is_plain(a) and is_plain(b) and is_plain(a + b):
        return a + b
    return a if is_infinite(a) else b if is_infinite(b) else calculate(solver, PLUS, a, b)


@cython.cfunc
@cython.inline
@cython.exceptval(-0x7FFFFFFFFFFFFFFF, check=False)
def multiply(solver: Solver, a: Number, b: Number) -> Number:
    """The product, where zero times infinity is zero."""
    return a * b if is_small_product(a, b) else multiply_large(solver, a, b)


@cython.cfunc
def multiply_large(solver: Solver, a: Number, b: Number) -> Number:
    if is_infinite(a) or is_infinite(b):
        return SUP if (a > 0) == (b > 0) else INF
    return calculate(solver, TIMES, a, b)


@cython.cfunc
@cython.inline
@cython.exceptval(-0x7FFFFFFFFFFFFFFF, check=False)
def floor_divide(solver: Solver, a: Number, b: Number) -> Number:
    """The quotient by a positive number, rounded down. Infinities give its limit, or zero."""
    return a if b == 1 else divide(solver, a, b)


@cython.cfunc
def divide(solver: Solver, a: Number, b: Number) -> Number:
    if is_plain(a) and is_plain(b):
        return a // b
    if b == SUP:
        return 0 if a >= 0 else -1
    return a if is_infinite(a) else calculate(solver, DIV, a, b)


@cython.cfunc
@cython.inline
def highest_bit(bits: Word) -> Word:
    """The position of the highest one of a positive word."""
    return exponent(bits & ~(bits >> 1))  # with no two ones together, rounding cannot carry


@cython.cfunc
@cython.inline
def lowest_bit(bits: Word) -> Word:
    return exponent(bits & -bits)


@cython.cfunc
@cython.inline
def exponent(bits: Word) -> Word:
    if cython.compiled:
        value: cython.double = bits
        position: Word = (cython.cast(Words, cython.address(value))[0] >> 52) - 1023
    else:
        position = cython.cast(object, bits).bit_length() - 1
    return position


@cython.cfunc
@cython.inline
def count_bits(bits: Word) -> Word:
    """The number of ones in a positive word."""
    bits -= bits >> 1 & EVERY_OTHER
    bits = (bits & EVERY_OTHER_PAIR) + (bits >> 2 & EVERY_OTHER_PAIR)
    return ((bits + (bits >> 4) & LOW_NIBBLES) * LOW_BITS) >> 56 & 0x7F


@cython.cfunc
@cython.inline
def reverse_bits(bits: Word, width: Word) -> Word:
    """The bits of a positive word of this width, in the opposite order."""
    bits = (bits & EVERY_OTHER) << 1 | bits >> 1 & EVERY_OTHER
    bits = (bits & EVERY_OTHER_PAIR) << 2 | bits >> 2 & EVERY_OTHER_PAIR
    bits = (bits & LOW_NIBBLES) << 4 | bits >> 4 & LOW_NIBBLES
    bits = (bits & LOW_BYTES) << 8 | bits >> 8 & LOW_BYTES
    bits = (bits & LOW_QUARTERS) << 16 | bits >> 16 & LOW_QUARTERS
    bits = (bits & LOW_HALF) << 32 | bits >> 32 & LOW_HALF
    return bits >> (64 - width) & (bit(width) - 1)


@cython.cfunc
@cython.inline
def bit(position: Word) -> Word:
    one: Word = 1
    return one << position
